import { gzipSync } from "node:zlib";

import { expect, test } from "./fixtures";

const MOST_BYTES = 2_500_000;

test("the first findings take at most 2.5 MB", async ({ playground, request }) => {
  // The wasm is stored compressed. A static host compresses the rest.
  const sizeSince = async (first: number) => {
    let sum = 0;
    for (const url of new Set(playground.requests.slice(first).filter((url) => url.startsWith("http")))) {
      const body = await (await request.get(url)).body();
      sum += (url.endsWith(".gzip") ? body : gzipSync(body)).length;
    }
    return sum;
  };
  const started = performance.now();
  await playground.open();
  await expect(playground.result).toContainText("invalid-choice");
  const [seconds, first] = [(performance.now() - started) / 1000, await sizeSince(0)];
  console.log(`  the first findings: ${(first / 1e6).toFixed(2)} MB, and ${seconds.toFixed(1)} s on loopback`);
  for (const title of ["Try a guardrail", "Render a chart", "Convert Compose", "Draw the graph"]) {
    const before = playground.requests.length;
    await playground.example(title);
    console.log(`  ${title}: ${((await sizeSince(before)) / 1e6).toFixed(2)} MB more`);
  }
  expect(first).toBeLessThanOrEqual(MOST_BYTES);
});
