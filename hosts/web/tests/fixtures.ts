// The built page, served on loopback below a path as GitHub Pages would, and the CLI of the same build.
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { test as base, expect, type Page } from "@playwright/test";
import { preview } from "vite";

export { expect };

export class Playground {
  /** The address of each request, the worker's too. */
  readonly requests: string[] = [];

  constructor(
    readonly page: Page,
    readonly address: string,
  ) {}

  get result() {
    return this.page.locator("#result");
  }

  get editor() {
    return this.page.locator("#editor .cm-content");
  }

  button(name: string | RegExp) {
    return this.page.getByRole("button", { name, exact: true });
  }

  async settled() {
    await expect(this.result).toHaveAttribute("aria-busy", "false");
  }

  async open(fragment = "") {
    await this.page.goto(this.address + fragment);
    await this.settled();
  }

  async example(title: string) {
    await this.button("Examples").click();
    await this.button(new RegExp(`^${title}`)).click();
    await this.settled();
  }

  async tab(name: string) {
    await this.page.getByRole("tab", { name }).click();
    await this.settled();
  }

  /** In the place of all in the open file. */
  async paste(text: string) {
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.editor.press("Control+a");
    await this.editor.press("Control+v");
    await this.settled();
  }

  async pick(files: Record<string, string | Buffer>) {
    await this.page.evaluate(() => document.getElementById("notice").replaceChildren());
    const all = Object.entries(files).map(([name, content]) => ({
      name,
      mimeType: "text/plain",
      buffer: Buffer.from(content),
    }));
    await this.page.locator("#file-picker").setInputFiles(all);
    await expect(this.page.locator("#notice")).not.toBeEmpty();
    await this.settled();
  }

  async copied() {
    await this.button("Copy").click();
    await expect(this.page.locator("#status")).toHaveText("Copied.");
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  async downloaded() {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button("Download").click()]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }

  async link() {
    await this.button("Share").click();
    return this.page.getByLabel("The link").inputValue();
  }
}

interface Cli {
  write(name: string, text: string): void;
  /** Gives its standard output. It runs in the repository if `folder` is given. */
  run(words: string, folder?: string): string;
}

export const test = base.extend<{ playground: Playground; cli: Cli }, { address: string }>({
  address: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern.
    async ({}, use) => {
      const server = await preview({ base: "/aileron/", preview: { host: "127.0.0.1", port: 0 }, logLevel: "error" });
      await use(server.resolvedUrls.local[0]);
      await server.close();
    },
    { scope: "worker" },
  ],

  // Every test also holds that the page throws nothing, and asks no other origin for anything.
  playground: async ({ page, context, address }, use) => {
    const [playground, errors] = [new Playground(page, address), [] as string[]];
    context.on("request", (request) => playground.requests.push(request.url()));
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => /Content.Security.Policy/.test(message.text()) && errors.push(message.text()));
    page.on("dialog", (dialog) => errors.push(dialog.message()));
    await use(playground);
    expect(errors).toEqual([]);
    expect(playground.requests.filter((url) => !url.startsWith(address) && !/^(blob|data):/.test(url))).toEqual([]);
  },

  // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern.
  cli: async ({}, use, info) => {
    const home = info.outputPath("home");
    const env = { HOME: home, CPLN_ENDPOINT: "http://127.0.0.1:1", CPLN_ORG: "demo", CPLN_GVC: "shop" };
    mkdirSync(home, { recursive: true });
    await use({
      write(name, text) {
        mkdirSync(dirname(join(home, name)), { recursive: true });
        writeFileSync(join(home, name), text);
      },
      run(words, folder) {
        const cwd = folder === undefined ? home : join("../..", folder);
        const ran = spawnSync(process.env.AILERON, words.split(" "), {
          cwd,
          env,
          encoding: "utf8",
          maxBuffer: 1 << 28,
        });
        expect(ran.status, ran.stderr).toBeLessThan(2);
        return ran.stdout;
      },
    });
  },
});
