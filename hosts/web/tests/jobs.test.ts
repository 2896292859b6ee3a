import { readFileSync } from "node:fs";

import { strFromU8, unzipSync } from "fflate";

import { expect, test } from "./fixtures";

test.beforeEach(({ playground }) => playground.open());

test("the first example's findings lead to their lines, and their fixes mend them", async ({ playground, page }) => {
  await expect(page.locator("#status")).toHaveText("2 errors and 1 warning in 4 resources.");
  await expect(page.locator("#editor .cm-lintRange")).toHaveText([
    "HTTP",
    "cpln://secret/database.pasword",
    "min_scale",
  ]);
  await playground.button("web.yaml:15:21").click();
  expect(await page.evaluate(() => getSelection().toString())).toBe("HTTP");
  for (const word of ["http", "password", "minScale"]) {
    await playground.button(`Change to ${word}`).click();
    await playground.settled();
  }
  await expect(playground.result).toContainText("No findings");
  expect((await playground.downloaded()).bytes.toString()).toBe("[]\n");
});

test("a fix lands in the right place after characters that take two units", async ({ playground }) => {
  await playground.paste("{description: '😀😀', kind: policy, name: p, targetKind: Secret, target: all}");
  await playground.button("Change to secret").click();
  await expect(playground.editor).toHaveText(
    "{description: '😀😀', kind: policy, name: p, targetKind: secret, target: all}",
  );
});

test("completion and hover work from the keyboard", async ({ playground, page }) => {
  await playground.paste("{kind: identity, name: web}\n---\nkind: workload\nname: a\nspec:\n  identityL");
  await page.keyboard.press("Control+Space");
  for (const label of ["identityLink", "//identity/web"]) {
    await expect(page.getByRole("option", { name: label, selected: true })).toBeVisible();
    // CodeMirror takes no Enter just after a list has opened.
    await page.waitForTimeout(200);
    await page.keyboard.press("Enter");
  }
  await expect(playground.editor).toContainText("identityLink: //identity/web");
  await page.keyboard.press("Control+i");
  await expect(page.locator(".explanation")).toContainText("Defined at web.yaml:1.");
});

test("each form and each program is the CLI's", async ({ playground, page, cli }) => {
  await playground.example("Change the form");
  for (const form of ["cpln", "crd"]) {
    await page.getByRole("combobox", { name: "As" }).selectOption(form);
    await playground.settled();
    expect(await playground.copied()).toBe(cli.run(`render . --to ${form}`, "examples/shop"));
  }
  for (const [target, flag] of [
    ["terraform", "terraform"],
    ...["typescript", "python", "go", "csharp"].map((name) => [name, `pulumi-${name}`]),
  ]) {
    await page.getByRole("combobox", { name: "As" }).selectOption(target);
    await playground.settled();
    const folder = test.info().outputPath(target);
    cli.run(`render . --to ${flag} --out-dir ${folder}`, "examples/shop");
    const files = Object.entries(unzipSync((await playground.downloaded()).bytes));
    expect(files.length).toBeGreaterThan(1);
    for (const [name, bytes] of files) expect(strFromU8(bytes)).toBe(readFileSync(`${folder}/${name}`, "utf8"));
  }
});

test("each environment is rendered", async ({ playground, page }) => {
  await playground.example("Use environments");
  expect(await playground.copied()).toContain("gvc: shop-staging");
  await page.getByLabel("Environment").selectOption("review-1");
  await playground.settled();
  expect(await playground.copied()).toContain("gvc: shop-review-1");
});

test("the graph is a picture, and Mermaid", async ({ playground, cli }) => {
  await playground.example("Draw the graph");
  await expect(playground.result.getByRole("img")).toContainText("workload web refers to identity shop.");
  expect(await playground.copied()).toBe(cli.run("graph .", "examples/shop"));
  const { name, bytes } = await playground.downloaded();
  expect([name, bytes.toString().slice(0, 39)]).toEqual(["graph.svg", '<svg xmlns="http://www.w3.org/2000/svg"']);
});

test("a guardrail is tried as it is typed", async ({ playground }) => {
  await playground.example("Try a guardrail");
  await expect(playground.result).toContainText("Pin the image of api to a version.");
  await playground.tab("pinned-images.yaml");
  const guardrail = (expression: string) =>
    `{apiVersion: aileron.cpln.io/v1alpha1, kind: Guardrail, metadata: {name: g}, spec: {validations: [{expression: "${expression}"}]}}`;
  await playground.paste(guardrail("object.name == 'api'"));
  await expect(playground.result).toContainText("No findings");
  await playground.paste(guardrail("object.name =="));
  await expect(playground.result).toContainText("guardrail g: spec.validations[0].expression");
});

test("a chart is rendered with its values, and checked at its templates' lines", async ({ playground, cli }) => {
  await playground.example("Render a chart");
  expect(await playground.copied()).toBe(cli.run("template site .", "hosts/web/examples/chart"));
  await playground.paste("{image: 'a:1', replicas: -1, env: {A: b}}");
  expect(await playground.copied()).toContain("minScale: -1");
  await playground.tab("Findings");
  await expect(playground.button(/^templates\/site.yaml:18:/).first()).toBeVisible();
});

test("Compose and Kubernetes are converted as the CLI does", async ({ playground, cli }) => {
  await playground.example("Convert Compose");
  expect(await playground.copied()).toBe(cli.run("convert compose.yaml", "examples/compose-app"));
  await playground.example("Convert Kubernetes");
  expect(await playground.copied()).toBe(cli.run("convert app.yaml", "hosts/web/examples/kubernetes"));
  await playground.pick({ "compose.yaml": "services: {web: {image: 'a:${TAG}', novel: 1}}", ".env": "TAG=7" });
  expect(await playground.copied()).toContain("image: a:7");
  await expect(playground.result).toContainText("novel");
});

test("Compose that is pasted over the first example is pointed to Convert, which takes it", async ({ playground }) => {
  await playground.paste("services:\n  web: {image: 'a:1'}\n");
  await expect(playground.result).toContainText("For Compose or Kubernetes, choose Convert");
  await playground.tab("Convert");
  expect(await playground.copied()).toContain("image: a:1");
});

test("charts, CEL and conversion are loaded on first use", async ({ playground }) => {
  const loaded = () => [
    ...new Set(playground.requests.flatMap((url) => /(\w+)\.core\.wasm/.exec(url)?.slice(1) ?? [])),
  ];
  expect(loaded()).toEqual(["editor"]);
  for (const title of ["Try a guardrail", "Render a chart", "Convert Compose"]) await playground.example(title);
  expect(loaded()).toEqual(["editor", "cel", "chart", "convert"]);
});

test("a job that never ends is stopped, and the page goes on", async ({ playground }) => {
  await playground.example("Render a chart");
  await playground.tab("templates/site.yaml");
  await playground.paste("{{ range until 99999 }}{{ range until 99999 }}{{ end }}{{ end }}");
  await expect(playground.result).toContainText("it was still at work after 10 seconds");
  await playground.paste("kind: identity\nname: {{ .Chart.Name }}\n");
  expect(await playground.copied()).toContain("name: site");
});

test("a download that fails can be tried again", async ({ playground, context }) => {
  await context.route("**/convert.core*", (route) => route.fulfill({ status: 503 }));
  await playground.example("Convert Compose");
  await expect(playground.result).toContainText("a download failed, with status 503");
  await context.unrouteAll();
  await playground.button("Try again").click();
  await expect(playground.result).toContainText("kind: ");
});
