// The pane that shows a result, and copies or downloads it.
import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { strToU8, zipSync } from "fflate";

import { codeView, languageOf } from "../code";
import { button, byId, element, notify, plural, select, type Child } from "../dom";
import type { Result } from "../jobs";
import type { Made } from "../types";
import type { TextFile } from "../work";
import { findingList, findingsAsJson, tally, type Actions } from "./findings";
import { picture } from "./graph";

function state(look: string, title: string, ...more: Child[]): HTMLElement {
  return element("div", { className: `state ${look}` }, element("strong", {}, title), ...more);
}

function download(files: TextFile[]): void {
  const only = files.length === 1 ? files[0] : undefined;
  const content = only?.text ?? zipSync(Object.fromEntries(files.map(({ path, text }) => [path, strToU8(text)])));
  const href = URL.createObjectURL(new Blob([content]));
  element("a", { href, download: only?.path.split("/").at(-1) ?? "aileron.zip" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export class ResultPane {
  readonly #pane = byId("result");
  readonly #code = new EditorView();
  /** Of several files, the one that is shown. */
  #chosen = "";

  constructor(private readonly actions: Actions) {}

  /** What was there stays until the next result, so that typing makes nothing flicker. */
  set isBusy(isBusy: boolean) {
    this.#pane.ariaBusy = `${isBusy}`;
  }

  showLoading(): void {
    this.#show([state("loading", "Loading Aileron")], "");
  }

  showFailure(cause: string, retry: () => void): void {
    const why = element("p", {}, `It stopped because ${cause}. Your files are as they were.`);
    this.#show([state("failed", "Aileron did not finish", why, button("Try again", retry))], "Aileron did not finish.");
  }

  async show(result: Result): Promise<void> {
    switch (result.kind) {
      case "empty":
        return this.#show([state("", result.title, element("p", {}, result.hint))], "");
      case "refused": {
        const title = element("h2", { className: "refusal" }, result.title);
        return this.#show([title, findingList(result.diagnostics, this.actions)], `${tally(result.diagnostics)}.`);
      }
      case "findings": {
        const { diagnostics, resources } = result.report;
        const clean = state(
          "clean",
          "No findings",
          element("p", {}, "No rule and no guardrail objects to these resources."),
        );
        const file = { path: "findings.json", text: findingsAsJson(diagnostics) };
        const summary = `${tally(diagnostics)}${resources ? ` in ${plural(resources, "resource")}` : ""}.`;
        return this.#show([diagnostics.length ? findingList(diagnostics, this.actions) : clean], summary, file.text, [
          file,
        ]);
      }
      case "graph": {
        const [svg, { nodes, edges, mermaid }] = [picture(result.layout), result.layout.graph];
        const file = { path: "graph.svg", text: new XMLSerializer().serializeToString(svg) };
        const summary = `${plural(nodes.length, "resource")}, ${plural(edges.length, "reference")}. Dashed ones have no manifest. Copy gives Mermaid.`;
        // A wide one shrinks to fit, but only as far as it can be read.
        svg.style.minWidth = `${result.layout.width * 0.6}px`;
        return this.#show([element("div", { className: "graph" }, svg)], summary, mermaid, [file]);
      }
      case "files":
        return this.#showFiles(result.made);
    }
  }

  async #showFiles(made: Made): Promise<void> {
    const { files, diagnostics } = made;
    const largest = files.reduce((one, other) => (other.text.length > one.text.length ? other : one));
    const { path, text } = files.find((file) => file.path === this.#chosen) ?? largest;
    const extensions = [codeView(`Text of ${path}`), await languageOf(path), EditorState.readOnly.of(true)];
    const parts: HTMLElement[] = [this.#code.dom];
    if (files.length > 1) {
      const choose = (name: string) => {
        this.#chosen = name;
        void this.#showFiles(made).then(() => this.#pane.querySelector("select")?.focus());
      };
      parts.unshift(
        element(
          "div",
          { className: "bar chooser" },
          select(
            "File",
            files.map((file) => [file.path, file.path]),
            path,
            choose,
          ),
        ),
      );
    }
    if (diagnostics.length > 0)
      parts.push(element("div", { className: "below", tabIndex: 0 }, findingList(diagnostics, this.actions)));
    const summary = `${plural(text.split("\n").length - 1, "line")}${diagnostics.length ? `, with ${tally(diagnostics)}` : ""}.`;
    const { scrollTop } = this.#code.scrollDOM;
    this.#code.setState(EditorState.create({ doc: text, extensions }));
    this.#show(parts, summary, text, files);
    this.#code.scrollDOM.scrollTop = scrollTop;
  }

  #show(parts: HTMLElement[], summary: string, copied?: string, files?: TextFile[]): void {
    const hadFocus = this.#pane.contains(document.activeElement);
    this.#pane.replaceChildren(...parts);
    if (hadFocus) this.#pane.focus();
    byId("status").textContent = summary;
    const copy = () =>
      navigator.clipboard.writeText(copied ?? "").then(
        () => (byId("status").textContent = "Copied."),
        () => notify("The browser does not let this page copy. Use Download."),
      );
    Object.assign(byId("copy"), { disabled: copied === undefined, onclick: copy });
    Object.assign(byId("download"), { disabled: files === undefined, onclick: () => download(files ?? []) });
  }
}
