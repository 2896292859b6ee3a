// Holds the work, and keeps the page and the browser's storage in step with it.
import { button, byId, element, notify, select, tabs, type Child } from "./dom";
import { Editor } from "./editor";
import { Engine } from "./engine";
import { isExample } from "./examples";
import * as jobs from "./jobs";
import { save } from "./stored";
import { failure, pathOf, type Diagnostic } from "./types";
import { ResultPane } from "./views/result";
import { isTooLarge, openFile, TARGETS, TOO_LARGE, VIEWS, type View, type Work } from "./work";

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
  #environments: string[] = [];
  #options = "";
  #isRunning = false;
  #hasWarned = false;

  /** `linked` are the files of a link. Only an edit to them writes over the user's own work. */
  constructor(
    public work: Work,
    private readonly linked?: Work["files"],
  ) {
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

  /** For a change that loses files, and so can be undone. */
  replace(work: Work, news: string): void {
    const before = this.work;
    const undo = () => {
      this.update(before);
      byId("notice").replaceChildren();
    };
    this.update(work);
    notify(news, button("Undo", undo));
  }

  /** With the paths of the files that had secret values. */
  async withoutSecrets(work: Work): Promise<[Work, string[]]> {
    if (isExample(work)) return [work, []];
    const answer = await this.#engine.ask(work, {
      tag: "without-secrets",
      val: work.files.map((file) => ({ ...file, isPrivate: false })),
    });
    if (answer.tag !== "files") throw new Error("the engine gave no answer");
    const files = answer.val.map(({ path, text }) => ({ path, text }));
    return [{ ...work, files }, answer.val.filter((file) => file.isPrivate).map((file) => file.path)];
  }

  /** False if the user has typed since, so that its place may be another's now. */
  #goTo({ location }: Diagnostic): boolean {
    const open = pathOf(location.file);
    if (this.#checked.files !== this.work.files || !this.work.files.some((file) => file.path === open)) return false;
    if (open !== this.work.open) this.update({ open });
    return true;
  }

  /** One at a time, and always on the latest work. */
  async #run(): Promise<void> {
    if (this.#isRunning) return;
    this.#isRunning = this.#result.isBusy = true;
    for (let work; work !== this.work;) {
      work = this.work;
      try {
        await this.#store(work);
        const result = await this.#resultOf(work);
        if (work.view === this.work.view) await this.#result.show(result);
      } catch (error) {
        this.#mark(work, []);
        this.#result.showFailure(error instanceof Error ? error.message : "of an unknown error", () => this.update({}));
      }
    }
    this.#isRunning = this.#result.isBusy = false;
  }

  async #store(work: Work): Promise<void> {
    if (work.files === this.linked || isTooLarge(work.files)) return;
    const [stored] = await this.withoutSecrets(work);
    try {
      save(stored);
      history.replaceState(null, "", location.pathname + location.search);
    } catch {
      if (!this.#hasWarned) notify("The browser stores nothing for this page, so a reload loses your work.");
      this.#hasWarned = true;
    }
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
    this.#environments = report.environments;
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
      files.map(({ path }) => [path, counted(path, inFile(path))]),
      open,
      (path) => this.update({ open: path }),
    );
    const owner = view === "convert" ? view : "findings";
    const views = Object.entries(VIEWS).map(([name, label]): [string, Child[]] => [
      name,
      counted(label, name === owner ? diagnostics : []),
    ]);
    tabs(byId("views"), views, view, (name) => this.update({ view: name as View }));
    [byId<HTMLInputElement>("org").value, byId<HTMLInputElement>("gvc").value] = [org, gvc];
    this.#drawOptions();
  }

  #drawOptions(): void {
    const { view, target, environment } = this.work;
    const targets =
      view === "render" || view === "convert"
        ? Object.entries(TARGETS).slice(0, view === "convert" ? 2 : undefined)
        : [];
    const environments = view === "render" || view === "graph" ? this.#environments : [];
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
