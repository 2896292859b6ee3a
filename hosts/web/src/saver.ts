// Takes the secret values out of work, and has the browser keep the rest.
import { notify } from "./dom";
import type { Engine } from "./engine";
import { isExample } from "./examples";
import { keep } from "./history";
import { isTooLarge, type TextFile, type Work } from "./work";

export class Saver {
  /** The files as they were opened or last saved, and the stored work that an edit of them takes the place of. */
  #saved: { files: Work["files"]; stored?: Work };
  /** The last files that were masked, and what came of it. */
  #masked?: { files: Work["files"]; answer: (TextFile & { isPrivate: boolean })[] };
  #hasWarned = false;

  constructor(
    private readonly engine: Engine,
    opened: Work,
  ) {
    this.#saved = { files: opened.files, stored: opened };
  }

  /** What comes next is other work, and is kept beside the last. With `isNew` it is kept before any edit. */
  startAnew({ files }: Work, isNew: boolean): void {
    this.#saved = { files: isNew ? [] : files };
  }

  hasSaved(work: Work): boolean {
    return work.files === this.#saved.files;
  }

  /** With the paths of the files that had any. */
  async withoutSecrets(work: Work): Promise<[Work, string[]]> {
    if (isExample(work)) return [work, []];
    if (this.#masked?.files !== work.files) {
      const val = work.files.map((file) => ({ ...file, isPrivate: false }));
      const answer = await this.engine.ask(work, { tag: "without-secrets", val });
      if (answer.tag !== "files") throw new Error("the engine gave no answer");
      this.#masked = { files: work.files, answer: answer.val };
    }
    const { answer } = this.#masked;
    const files = answer.map(({ path, text }) => ({ path, text }));
    return [{ ...work, files }, answer.filter((file) => file.isPrivate).map((file) => file.path)];
  }

  async save(work: Work): Promise<void> {
    if (isTooLarge(work.files)) return;
    const before = this.#saved;
    const [stored] = await this.withoutSecrets(work);
    const isEdited = work.files !== before.files && !isExample(work);
    try {
      keep(stored, isEdited ? { earlier: before.stored } : undefined);
      // The tab has it now, so a reload must not open the link again.
      history.replaceState(null, "", location.pathname + location.search);
      if (this.#saved === before) this.#saved = { files: work.files, stored: isEdited ? stored : before.stored };
    } catch {
      if (!this.#hasWarned) notify("The browser stores nothing for this page, so a reload loses your work.");
      this.#hasWarned = true;
    }
  }
}
