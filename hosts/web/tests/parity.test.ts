import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { expect, test } from "./fixtures";

function textsIn(folder: string) {
  return readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
}

test("each file of the corpus and each mistake has the findings of lint", async ({ playground, cli }) => {
  const texts = ["../../tests/corpus", "../../core/commands/tests/engine/lint/cases"].flatMap(textsIn);
  const outside = process.env.AILERON_TEST_DATA;
  if (outside) {
    texts.push(
      ...textsIn(join(outside, "corpus")),
      ...readFileSync(join(outside, "mistakes.yaml"), "utf8").split("---\n"),
    );
  }
  await playground.open();
  let count = 0;
  for (const text of texts) {
    cli.write("all.yaml", text);
    await playground.pick({ "all.yaml": text });
    const findings = JSON.parse(await playground.copied());
    expect(findings).toEqual(JSON.parse(cli.run("lint all.yaml -o json")));
    count += findings.length;
  }
  expect(count).toBeGreaterThan(100);
  console.log(`${texts.length} files, ${count} findings`);
});

test("a guardrail gives the findings of lint", async ({ playground, cli }) => {
  await playground.open();
  await playground.example("Try a guardrail");
  const findings = JSON.parse(await playground.copied());
  expect(findings.map((finding) => finding.rule)).toEqual(["guardrail/pinned-images"]);
  const policy = "../../../../plugins/guardrails/pinned-images.yaml";
  expect(findings).toEqual(
    JSON.parse(cli.run(`lint api.yaml --policy ${policy} -o json`, "hosts/web/examples/guardrail")),
  );
});
