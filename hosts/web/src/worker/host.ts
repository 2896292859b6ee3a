// Takes a job of the engine through its steps, and does what each asks for.
import type { Completion, Effect } from "../generated/editor/interfaces/aileron-engine-job";
import { ROOT, type EditorAnswer, type Question } from "../types";
import type { Work } from "../work";
import { checkSchema, renderFor, SEED } from "./charts";
import { engine } from "./components";
import { Folder } from "./folder";
import { call, enforce } from "./guardrails";

export async function ask(work: Work, question: Question): Promise<EditorAnswer> {
  const profile = { org: work.org || undefined, gvc: work.gvc || undefined };
  const workspace = { folder: ROOT, isDedicated: true, variables: {}, profile, rules: [], seed: SEED };
  const folder = new Folder(work.files, `${ROOT}/`);
  using job = new (await engine()).job.Job({
    tag: "editor",
    val: { workspace, file: `${ROOT}/${work.open}`, question },
  });
  let completions: [number, Completion][] = [];
  for (;;) {
    const { effects, end } = job.step(BigInt(Date.now()), completions, false);
    if (end?.tag === "ok" && end.val.tag === "editor") return end.val.val;
    if (end !== undefined || effects.length === 0) throw new Error("the engine gave no answer");
    completions = [];
    for (const [id, effect] of effects) completions.push([id, await perform(effect, folder, question)]);
  }
}

async function perform(effect: Effect, folder: Folder, question: Question): Promise<Completion> {
  const content = (bytes?: Uint8Array) =>
    bytes ? ({ tag: "ok", val: bytes } as const) : ({ tag: "err", val: "there is no such file here" } as const);
  switch (effect.tag) {
    case "list-folders":
      return { tag: "listings", val: effect.val.map((path) => folder.list(path)) };
    case "read-contents":
      return { tag: "contents", val: effect.val.map((path) => content(folder.read(path))) };
    case "enforce-policies":
      return { tag: "loaded", val: await enforce(effect.val[0].definitions) };
    case "call-policies":
      return { tag: "answers", val: await call(effect.val) };
    case "render":
      return renderFor(effect.val, folder);
    case "check-schema":
      return checkSchema(...effect.val);
    case "read-variables": {
      // A page has none. Lint does without them, but an environment is rendered only with them all.
      const standIn = (name: string) => (question.tag === "render" ? `(the variable ${name})` : undefined);
      return { tag: "variables", val: effect.val.map(standIn) };
    }
    case "open-key":
      return { tag: "bytes", val: undefined };
    default:
      return { tag: "failed", val: "that takes the CLI, since the page has no keys and calls no server" };
  }
}
