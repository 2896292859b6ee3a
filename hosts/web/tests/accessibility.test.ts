import axe from "axe-core";

import { expect, test } from "./fixtures";

const EXAMPLES = [
  "Find mistakes",
  "Export to Terraform",
  "Draw the graph",
  "Render a chart",
  "Convert Compose",
  "Start empty",
];

for (const [width, height] of [
  [1280, 760],
  [360, 740],
]) {
  for (const colorScheme of ["light", "dark"] as const) {
    test(`each view passes axe and fits ${width} pixels, in ${colorScheme}`, async ({ playground, page }) => {
      await page.setViewportSize({ width, height });
      await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
      await playground.open();
      await page.evaluate(axe.source);
      const check = async (view: string) => {
        const { violations } = await page.evaluate(() => (globalThis as unknown as { axe: typeof axe }).axe.run());
        expect
          .soft(
            violations.map(({ id, nodes }) => [id, nodes.map((node) => node.html)]),
            view,
          )
          .toEqual([]);
        expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), view).toBe(width);
        await page.screenshot({ path: `test-results/screenshots/${width}-${colorScheme}-${view}.png`, fullPage: true });
      };
      for (const title of EXAMPLES) {
        await playground.example(title);
        await check(title);
      }
      await playground.paste("kind: workload\nname: [");
      await playground.tab("Render");
      await playground.link();
      await check("An error and a link");
      await expect(playground.button("Dismiss")).toBeInViewport({ ratio: 1 });
      for (const name of ["Examples", "New"]) {
        await playground.button(name).click();
        await check(name);
        await page.keyboard.press("Escape");
      }
    });
  }
}

test("Tab reaches every control and leaves the editor, and arrows change the view", async ({ playground, page }) => {
  await playground.open();
  const reached = [];
  for (let count = 0; count < 22; count++) {
    await page.keyboard.press("Tab");
    reached.push(await page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent));
  }
  expect(reached).toEqual(
    expect.arrayContaining(["Examples", "Share", "Open", "Text of web.yaml", "Copy", "Change to http"]),
  );
  await page.getByRole("tab", { name: "Findings" }).press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  await playground.settled();
  await expect(page.getByRole("tab", { name: "Graph", selected: true })).toBeFocused();
});

test("the theme is the system's until it is chosen, and the choice lasts", async ({ playground, page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await playground.open();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  await playground.button("Dark").click();
  await page.reload();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(243, 245, 249)");
});
