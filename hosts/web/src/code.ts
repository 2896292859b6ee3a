// What the editor and the view of a result have in common.
import { yaml } from "@codemirror/lang-yaml";
import { StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { search, searchKeymap } from "@codemirror/search";
import type { Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

const MODES = {
  cs: async () => (await import("@codemirror/legacy-modes/mode/clike")).csharp,
  go: async () => (await import("@codemirror/legacy-modes/mode/go")).go,
  py: async () => (await import("@codemirror/legacy-modes/mode/python")).python,
  // HCL has no mode of its own, and has the same strings and comments.
  tf: async () => (await import("@codemirror/legacy-modes/mode/python")).python,
  ts: async () => (await import("@codemirror/legacy-modes/mode/javascript")).typescript,
};

export function codeView(label: string): Extension {
  return [
    lineNumbers(),
    search({ top: true }),
    keymap.of(searchKeymap),
    syntaxHighlighting(classHighlighter),
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
  ];
}

export function yamlIf(path: string): Extension {
  return /\.(ya?ml|json)(\.|$)/i.test(path) ? yaml() : [];
}

export async function languageOf(path: string): Promise<Extension> {
  const [, load] = Object.entries(MODES).find(([ending]) => path.endsWith(`.${ending}`)) ?? [];
  return load ? StreamLanguage.define(await load()) : yamlIf(path);
}
