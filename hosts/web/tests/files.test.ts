import { resolve } from "node:path";

import { expect, test } from "./fixtures";

test.beforeEach(({ playground }) => playground.open());

test("a dropped folder takes the example's place, with its project and its subfolders", async ({
  playground,
  page,
  context,
}) => {
  const session = await context.newCDPSession(page);
  const data = { items: [], files: [resolve("../../examples/rails-app")], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await session.send("Input.dispatchDragEvent", { type, x: 200, y: 300, data });
  }
  await expect(page.locator("#file-list option")).toContainText([
    "aileron.yaml",
    "manifests/app.yaml",
    "production/web.yaml",
  ]);
  await page.getByLabel("File to edit").selectOption("production/web.yaml");
  await expect(playground.editor).toContainText("kind: workload");
  await playground.settled();
  await expect(page.locator("#status")).toContainText("No findings in");
});

test("files as Windows saves them are read, and what is not text is named", async ({ playground, page }) => {
  const text = "\ufeffkind: identity\r\nname: a\r\ndescripton: é\r\n";
  await playground.pick({
    "wide.yaml": Buffer.from(text, "utf16le"),
    "marked.yaml": text.replace("name: a", "name: b"),
    "latin.yaml": Buffer.from(text.slice(1), "latin1"),
  });
  await expect(page.locator("#notice")).toContainText(/Opened 2 files.*not UTF-8.*latin.yaml/);
  await expect(page.locator(".place")).toHaveText(["marked.yaml:3:1", "wide.yaml:3:1"]);
  await playground.pick({ "large.yaml": "#".repeat(5 << 20) });
  await expect(page.locator("#notice")).toContainText("4 MiB at most");
});

test("files are added, renamed and deleted, and nothing is lost without Undo", async ({ playground, page }) => {
  const names = page.locator("#files [role=tab]");
  await playground.button("New").click();
  for (const name of ["../x.yaml", "web.yaml", "more/x.yaml"]) {
    await page.getByLabel("Name, with").fill(name);
    await page.keyboard.press("Enter");
  }
  await playground.paste("kind: identity\nname: mine\n");
  await playground.button("Rename").click();
  await page.keyboard.type("mine.yaml\n");
  await expect(names).toHaveText([/web.yaml/, "mine.yaml"]);
  for (const lose of [() => playground.button("Delete").click(), () => playground.example("Start empty")]) {
    await lose();
    await expect(playground.editor).not.toContainText("mine");
    await playground.button("Undo").click();
    await expect(playground.editor).toContainText("name: mine");
  }
  // Undo itself loses no edit.
  await playground.paste("kind: identity\nname: later\n");
  await playground.button("Undo").click();
  await playground.button("Undo").click();
  await expect(playground.editor).toContainText("name: later");
});
