// Turns the components in a folder, which the CLI's build has left there, into modules for the page.
// With no folder it writes only their types, from the WIT, which is all that lint needs.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { gzipSync } from "node:zlib";

const WIT = { editor: "engine", cel: "cel", chart: "chart", convert: "convert" };
const folder = process.argv[2];

/** @param {string[]} words */
function jco(...words) {
  execFileSync("jco", [...words, "--instantiation", "async", "--quiet"], { stdio: "inherit" });
}

for (const [name, wit] of Object.entries(WIT)) {
  const out = join("src/generated", name);
  rmSync(out, { recursive: true, force: true });
  if (folder === undefined) {
    jco("types", join("../../wit", wit), "--name", name, "--out-dir", out);
    continue;
  }
  jco("transpile", join(folder, `${name}.wasm`), "--out-dir", out, "--no-nodejs-compat", "--no-wasi-shim");
  // Not every static host compresses wasm. Some would unpack a `.gz` on the way, so the ending is another.
  for (const core of readdirSync(out).filter((file) => file.endsWith(".wasm"))) {
    writeFileSync(join(out, `${core}.gzip`), gzipSync(readFileSync(join(out, core)), { level: 9 }));
    rmSync(join(out, core));
  }
}
