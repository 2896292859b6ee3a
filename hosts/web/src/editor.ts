// The editor. Its completions, explanations and fixes are the engine's, as in the language server.
import {
  autocompletion,
  startCompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Text } from "@codemirror/state";
import {
  activateHover,
  drawSelection,
  EditorView,
  hoverTooltip,
  keymap,
  placeholder,
  type Tooltip,
} from "@codemirror/view";

import { codeView, yamlIf } from "./code";
import { element, prose } from "./dom";
import {
  pathOf,
  type Diagnostic,
  type EditorAnswer,
  type Position,
  type Question,
  type QuickFix,
  type Span,
  type Suggestion,
} from "./types";
import type { TextFile } from "./work";

const ICONS = { field: "property", choice: "enum", link: "class", variable: "variable" };

/** The engine counts characters, and CodeMirror counts UTF-16 units. */
function offsetOf(doc: Text, { line, column }: Position): number {
  const { from, text } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  return from + [...text].slice(0, Math.max(column - 1, 0)).join("").length;
}

function rangeOf(doc: Text, { start, end }: Span): { from: number; to: number } {
  return { from: offsetOf(doc, start), to: offsetOf(doc, end) };
}

function positionOf(doc: Text, offset: number): Position {
  const { number, from } = doc.lineAt(offset);
  return { line: number, column: [...doc.sliceString(from, offset)].length + 1 };
}

export class Editor {
  readonly #view: EditorView;
  /** Each file keeps its cursor and what can be undone. */
  readonly #others = new Map<string, EditorState>();
  #shown?: TextFile;

  constructor(
    parent: HTMLElement,
    private readonly ask: (question: Question) => Promise<EditorAnswer | undefined>,
    private readonly onEdit: (text: string) => void,
  ) {
    this.#view = new EditorView({ parent });
  }

  show(file: TextFile): void {
    if (this.#shown?.path === file.path && this.#shown.text === file.text) return;
    if (this.#shown) this.#others.set(this.#shown.path, this.#view.state);
    const earlier = this.#others.get(file.path);
    this.#shown = file;
    this.#view.setState(earlier?.doc.toString() === file.text ? earlier : this.#newState(file));
  }

  /** Marks those that are in the file. */
  mark(diagnostics: Diagnostic[]): void {
    const { doc } = this.#view.state;
    // A bare position would be marked by a speck.
    const widened = ({ from, to }: { from: number; to: number }) => {
      const word = /^[^\s:,]*/.exec(doc.sliceString(from, doc.lineAt(from).to))?.[0] ?? "";
      return { from, to: to > from ? to : from + word.length };
    };
    const own = diagnostics.filter(({ location }) => pathOf(location.file) === this.#shown?.path);
    const marks = own.map(({ location, severity, rule, message, help, fix }) => ({
      ...widened(rangeOf(doc, location.span)),
      severity: severity === "error" || severity === "warning" ? severity : ("info" as const),
      source: rule,
      message,
      renderMessage: () => element("span", {}, ...prose(message), element("br"), ...prose(help ?? "")),
      actions: fix && [{ name: fix.title, apply: () => this.#view.state.doc === doc && this.apply(fix) }],
    }));
    this.#view.dispatch(setDiagnostics(this.#view.state, marks));
  }

  reveal(span: Span): void {
    const { from, to } = rangeOf(this.#view.state.doc, span);
    this.#view.dispatch({
      selection: { anchor: from, head: to },
      effects: EditorView.scrollIntoView(from, { y: "center" }),
    });
    this.#view.focus();
  }

  apply({ edits }: QuickFix): void {
    const changes = edits.map(({ location, text }) => ({
      ...rangeOf(this.#view.state.doc, location.span),
      insert: text,
    }));
    this.#view.dispatch({ changes });
  }

  #newState({ path, text }: TextFile): EditorState {
    // CodeMirror drops a tooltip that is still awaited when diagnostics arrive, so one for the keyboard is fetched first.
    let fetched: Tooltip | null = null;
    const explain = (view: EditorView) => {
      const { doc, selection } = view.state;
      void this.#explain(doc, selection.main.head).then((tooltip) => {
        fetched = tooltip;
        if (fetched && view.state.doc === doc) activateHover(view, selection.main.head, 1);
        fetched = null;
      });
      return true;
    };
    const extensions = [
      codeView(`Text of ${path}`),
      yamlIf(path),
      history(),
      drawSelection(),
      lintGutter(),
      placeholder("Paste manifests, or drop files."),
      autocompletion({ override: [(context) => this.#complete(context)] }),
      hoverTooltip((view, offset) => fetched ?? this.#explain(view.state.doc, offset), { hideOnChange: true }),
      keymap.of([{ key: "Mod-i", run: explain }, ...defaultKeymap, ...historyKeymap, ...lintKeymap]),
      // A dropped file is opened, and not pasted.
      EditorView.domEventHandlers({ drop: (event) => event.dataTransfer?.types.includes("Files") }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (!docChanged) return;
        this.#shown = { path, text: state.doc.toString() };
        this.onEdit(this.#shown.text);
      }),
    ];
    return EditorState.create({ doc: text, extensions });
  }

  async #complete({ state: { doc }, pos, explicit }: CompletionContext): Promise<CompletionResult | null> {
    if (!explicit && !/[\w/.({]/.test(doc.sliceString(pos - 1, pos))) return null;
    const answer = await this.ask({ tag: "complete", val: positionOf(doc, pos) });
    if (answer?.tag !== "completions" || answer.val[0] === undefined) return null;
    const { from, to } = rangeOf(doc, answer.val[0].span);
    const option = ({ label, kind, detail, about, text }: Suggestion): Completion => ({
      label,
      detail,
      type: ICONS[kind],
      info: about || undefined,
      apply: (view, _, start, end) => {
        const changes = { from: start, to: Math.min(end + to - pos, view.state.doc.length), insert: text };
        view.dispatch({ changes, selection: { anchor: start + text.length }, userEvent: "input.complete" });
        if (text.endsWith(": ")) startCompletion(view);
      },
    });
    return { from, options: answer.val.map(option) };
  }

  async #explain(doc: Text, offset: number): Promise<Tooltip | null> {
    const answer = await this.ask({ tag: "hover", val: positionOf(doc, offset) });
    if (answer?.tag !== "hover" || answer.val === undefined) return null;
    const { span, title, paragraphs } = answer.val;
    const parts = [element("code", {}, title), ...paragraphs.map((text) => element("p", {}, ...prose(text)))];
    const { from, to } = rangeOf(doc, span);
    return {
      pos: from,
      end: to,
      create: () => ({ dom: element("div", { className: "explanation", role: "status" }, ...parts) }),
    };
  }
}
