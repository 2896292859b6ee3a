// Holds the work, and keeps the page and the browser's storage in step with it.
import { button, byId, element, notify, select, tabs, type Child } from "./dom";
import { Editor } from "./editor";
import { Engine } from "./engine";
import * as jobs from "./jobs";
import { Saver } from "./saver";
import { failure, pathOf, ROOT, type CheckReport, type Diagnostic } from "./types";
import { ResultPane } from "./views/result";
import { isTooLarge, openFile, TARGETS, TOO_LARGE, VIEWS, type View, type Work } from "./work";

const MOST_TABS = 4;

export class Playground {
  readonly #engine = new Engine((isLoading) => isLoading && this.#result.showLoading());
  readonly #editor = new Editor(
    byId("editor"),
    // The result's pane tells of a failure.
    (question) => this.#engine.ask(this.work, question).catch(() => undefined),
    (text) =>
      this.update({ files: this.work.files.map((file) => (file.path === this.work.open ? { ...file, text } : file)) }),
  );
  readonly #result = new ResultPane({
    reveal: (diagnostic) => this.#goTo(diagnostic) && this.#editor.reveal(diagnostic.location.span),
    fix: (diagnostic) => diagnostic.fix && this.#goTo(diagnostic) && this.#editor.apply(diagnostic.fix),
  });
  /** The latest diagnostics, and the files that they are about. */
  #checked: { files?: Work["files"]; diagnostics: Diagnostic[] } = { diagnostics: [] };
  #report?: CheckReport;
  #options = "";
  #isRunning = false;
  readonly saver: Saver;

  constructor(public work: Work) {
    this.saver = new Saver(this.#engine, work);
    // Saving waits for the engine, which may be loading or busy.
    addEventListener("beforeunload", (event) => this.saver.hasSaved(this.work) || event.preventDefault());
    for (const key of ["org", "gvc"] as const) {
      const input = byId<HTMLInputElement>(key);
      input.oninput = () => this.update({ [key]: input.value });
    }
    this.update({});
  }

  update(changes: Partial<Work>): void {
    this.work = { ...this.work, ...changes };
    this.#editor.show(openFile(this.work));
    this.#draw();
    void this.#run();
  }

  /** Other work takes the place of this, which the browser keeps. `isNew` is for files that it does not have yet. */
  load(work: Work, isNew = false): void {
    this.saver.startAnew(work, isNew);
    this.update(work);
  }

  /** The same, with news of it. What is stored has no secret values, so only Undo brings all of it back. */
  replace(work: Work, news: string, isNew = false): void {
    const before = this.work;
    this.load(work, isNew);
    notify(
      news,
      button("Undo", () => this.replace(before, "Undone.")),
    );
  }

  /** Another file of the same check has the same result. */
  #show(open: string): void {
    if (this.#isRunning || this.work.view === "convert" || !this.#report?.files.includes(`${ROOT}/${open}`)) {
      return this.update({ open });
    }
    this.work = { ...this.work, open };
    this.#editor.show(openFile(this.work));
    this.#mark(this.work, this.#checked.diagnostics);
  }

  /** False if the user has typed since, so that its place may be another's now. */
  #goTo({ location }: Diagnostic): boolean {
    const open = pathOf(location.file);
    if (this.#checked.files !== this.work.files || !this.work.files.some((file) => file.path === open)) return false;
    if (open !== this.work.open) this.#show(open);
    return true;
  }

  /** One at a time, and always on the latest work. */
  async #run(): Promise<void> {
    if (this.#isRunning) return;
    this.#isRunning = this.#result.isBusy = true;
    for (let work; work !== this.work;) {
      work = this.work;
      try {
        await this.saver.save(work);
        const result = await this.#resultOf(work);
        if (work.view === this.work.view) await this.#result.show(result);
      } catch (error) {
        this.#mark(work, []);
        this.#result.showFailure(error instanceof Error ? error.message : "of an unknown error", () => this.update({}));
      }
    }
    this.#isRunning = this.#result.isBusy = false;
  }

  async #resultOf(work: Work): Promise<jobs.Result> {
    if (isTooLarge(work.files))
      return { kind: "refused", title: "That is too much", diagnostics: [failure(TOO_LARGE)] };
    if (work.view === "convert") {
      const result = await jobs.convert(this.#engine, work);
      this.#mark(
        work,
        result.kind === "files" ? result.made.diagnostics : result.kind === "refused" ? result.diagnostics : [],
      );
      return result;
    }
    const report = await jobs.check(this.#engine, work);
    this.#report = report;
    this.#mark(work, report.diagnostics);
    return jobs.view(this.#engine, work, report);
  }

  #mark({ files }: Work, diagnostics: Diagnostic[]): void {
    this.#checked = { files, diagnostics };
    if (files === this.work.files) this.#editor.mark(diagnostics);
    this.#draw();
  }

  #draw(): void {
    const { files, open, view, org, gvc } = this.work;
    const counted = (label: string, diagnostics: Diagnostic[]): Child[] => {
      const className = `count ${diagnostics.some((each) => each.severity === "error") ? "error" : "warning"}`;
      return diagnostics.length ? [label, " ", element("span", { className }, `${diagnostics.length}`)] : [label];
    };
    const { diagnostics } = this.#checked;
    const inFile = (path: string) => diagnostics.filter(({ location }) => pathOf(location.file) === path);
    tabs(
      byId("files"),
      files.slice(0, MOST_TABS).map(({ path }) => [path, counted(path, inFile(path))]),
      open,
      (path) => this.#show(path),
    );
    this.#drawFileList();
    const owner = view === "convert" ? view : "findings";
    const views = Object.entries(VIEWS).map(([name, label]): [string, Child[]] => [
      name,
      counted(label, name === owner ? diagnostics : []),
    ]);
    tabs(byId("views"), views, view, (name) => this.update({ view: name as View }));
    [byId<HTMLInputElement>("org").value, byId<HTMLInputElement>("gvc").value] = [org, gvc];
    this.#drawOptions();
  }

  /** For when there are more files than tabs fit. */
  #drawFileList(): void {
    const [list, { files, open }] = [byId<HTMLSelectElement>("file-list"), this.work];
    list.hidden = files.length <= MOST_TABS;
    byId("files").hidden = !list.hidden;
    const paths = files.map((file) => file.path);
    if ([...list.options].map((option) => option.value).join("\n") !== paths.join("\n")) {
      list.replaceChildren(...paths.map((value) => element("option", { value }, value)));
    }
    Object.assign(list, { value: open, onchange: () => this.#show(list.value) });
  }

  #drawOptions(): void {
    const { view, target, environment } = this.work;
    const targets =
      view === "render" || view === "convert"
        ? Object.entries(TARGETS).slice(0, view === "convert" ? 2 : undefined)
        : [];
    const environments = view === "render" || view === "graph" ? (this.#report?.environments ?? []) : [];
    const bar = byId("options");
    const chosen = [...bar.querySelectorAll("select")].map((list) => list.value);
    // Making them anew would close a list that is open.
    const options = JSON.stringify([targets, environments]);
    if (options === this.#options && (targets.length === 0 || chosen[0] === target)) return;
    this.#options = options;
    bar.replaceChildren();
    if (targets.length > 0)
      bar.append(select("As", targets, target, (value) => this.update({ target: value as Work["target"] })));
    if (environments.length > 0) {
      bar.append(
        select(
          "Environment",
          environments.map((name) => [name, name]),
          environment,
          (name) => this.update({ environment: name }),
        ),
      );
    }
    bar.hidden = bar.childElementCount === 0;
  }
}
