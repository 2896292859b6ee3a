import { readFileSync } from "node:fs";
import { deflateRawSync, inflateRawSync } from "node:zlib";

import { expect, Playground, test } from "./fixtures";

const SECRET = "kind: secret\nname: mine\ntype: opaque\ndata: {payload: canary-hunter2}\n";

const unpacked = (stored: string) => inflateRawSync(Buffer.from(stored.split("v1=")[1], "base64url")).toString();
const fragment = (json: unknown) => `#v1=${deflateRawSync(JSON.stringify(json)).toString("base64url")}`;

test("a link has the files and the view, and no secret value", async ({ playground, page }) => {
  await playground.open();
  await playground.paste(SECRET);
  await playground.tab("Graph");
  const link = await playground.link();
  await expect(page.locator("#notice")).toContainText("Secret values in web.yaml are left out");
  expect(unpacked(link)).not.toContain("canary");
  expect(link.split("#")[0]).toBe(playground.address);

  await playground.example("Start empty");
  await page.goto("about:blank");
  await playground.open(new URL(link).hash);
  await expect(playground.editor).toContainText("data: {payload: (sensitive)}");
  await expect(playground.result.getByRole("img")).toContainText("mine");
});

test("work survives a reload and a new tab, without its secret values", async ({ playground, page, context }) => {
  await playground.open();
  await playground.paste(SECRET);
  const stored = await page.evaluate(() => [localStorage, sessionStorage].map((each) => each["aileron-playground"]));
  expect(stored.map(unpacked).join()).not.toContain("canary");
  await page.reload();
  await expect(playground.editor).toContainText("name: mine");
  await expect(page.locator("#notice")).toContainText("Secret values were left out");
  const other = new Playground(await context.newPage(), playground.address);
  await other.open();
  await expect(other.editor).toContainText("name: mine");
});

test("no link, example or other tab writes over work", async ({ playground, page, context }) => {
  await playground.open();
  await playground.paste("kind: identity\nname: first\n");
  const other = new Playground(await context.newPage(), playground.address);
  await other.open();
  await playground.paste("kind: identity\nname: second\n");
  await other.tab("Graph");
  await page.reload();
  await expect(playground.editor).toContainText("name: second");

  await playground.open(fragment({ files: [{ path: "a.yaml", text: "# theirs" }] }));
  await expect(playground.editor).toHaveText("# theirs");
  await playground.paste("kind: identity\nname: third\n");
  await playground.example("Draw the graph");
  await playground.paste("kind: identity\nname: fourth\n");
  await page.reload();
  await playground.button("Examples").click();
  await expect(page.locator("#example-list h2 ~ button")).toContainText(["fourth", "third", "second"]);
  await playground.button(/second/).click();
  await expect(playground.editor).toContainText("name: second");
});

test("a link of format 1 opens", async ({ playground, page }) => {
  await playground.open(readFileSync("tests/link-1.txt", "utf8").trim());
  await expect(page.locator("#files [role=tab]")).toHaveText(["a.yaml", "more/é.yaml"]);
  expect(await playground.copied()).toMatch(/name: second\norg: acme\ngvc: live\n/);
});

test("all that a link brings stays text", async ({ playground, page }) => {
  const markup = `"'><img src=x onerror=alert(1)><script>alert(1)<script>`;
  const name = JSON.stringify(markup);
  const files = [
    { path: `${markup}.yaml`, text: `kind: workload\nname: ${name}\n${name}: 1\nspec: {type: ${name}}` },
    {
      path: "b.yaml",
      text: `{kind: policy, name: p, targetKind: secret, targetLinks: [${JSON.stringify(`//secret/${markup}`)}]}`,
    },
  ];
  await playground.open(
    fragment({ files, org: markup, gvc: markup, view: "__proto__", target: markup, environment: markup }),
  );
  await expect(playground.result).toContainText("<img src=x");
  for (const view of ["Render", "Graph", "Convert", "Findings"]) {
    await playground.tab(view);
    await expect(page.locator("main img:not(.cm-widgetBuffer), main script")).toHaveCount(0);
    if (view === "Graph") await expect(playground.result.getByRole("img")).toContainText("<img src=x");
  }
});

test("a link that cannot be read says why, and the page still works", async ({ playground, page }) => {
  const whole = fragment({ files: [{ path: "a.yaml", text: SECRET }] });
  for (const [link, cause] of [
    [whole.slice(0, -9), "cut short"],
    [whole.replace("v1", "v2"), "later version"],
    [fragment({ files: [{ path: "../a", text: "" }] }), "damaged"],
    [fragment({ files: [{ path: "a.yaml", text: " ".repeat(100 << 20) }] }), "damaged"],
    [fragment(null), "damaged"],
  ]) {
    await page.goto("about:blank");
    await playground.open(link);
    await expect(page.locator("#notice")).toContainText(cause);
    await expect(playground.editor).toContainText("kind: workload");
  }
});
