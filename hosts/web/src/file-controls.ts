// Adding, opening, renaming and deleting files.
import { byId, notify, plural } from "./dom";
import { isExample } from "./examples";
import { dropped, picked, TooMuch, type Opened } from "./file-input";
import type { Playground } from "./playground";
import { BLANK, faultOfPath, isTooLarge, TOO_LARGE, type TextFile } from "./work";

function askName(title: string, name: string, others: readonly TextFile[], then: (path: string) => void): void {
  const [dialog, input] = [byId<HTMLDialogElement>("naming"), byId<HTMLInputElement>("file-name")];
  const validate = () => input.setCustomValidity(faultOfPath(input.value.trim(), others) ?? "");
  byId("naming-title").textContent = title;
  byId("naming-cancel").onclick = () => dialog.close();
  dialog.onsubmit = () => then(input.value.trim());
  Object.assign(input, { value: name, oninput: validate });
  validate();
  dialog.showModal();
  input.select();
}

async function open(playground: Playground, reading: Promise<Opened>): Promise<void> {
  try {
    const { files, passedOver, folder } = await reading;
    const note = passedOver.length
      ? ` Left out, as not UTF-8 text or for its name: ${passedOver.slice(0, 5).join(", ")}.`
      : "";
    const isLikely = ({ path }: TextFile) => /\.ya?ml$/i.test(path) && !/(^|\/)\./.test(path);
    const [first = files[0]] = files
      .filter(isLikely)
      .sort((one, other) => one.path.split("/").length - other.path.split("/").length);
    if (first === undefined) return notify(`No file was opened.${note}`);
    // Files join the user's own. A folder is a project by itself.
    const { work } = playground;
    const kept = folder || isExample(work) ? [] : work.files.filter((file) => !faultOfPath(file.path, files));
    if (isTooLarge([...kept, ...files])) return notify(TOO_LARGE);
    const opened = {
      ...work,
      files: [...kept, ...files],
      open: first.path,
      folder: folder ?? (kept.length ? work.folder : ""),
    };
    const beside = kept.length ? `, beside your ${kept.length} other${kept.length > 1 ? "s" : ""}` : "";
    playground.replace(opened, `Opened ${plural(files.length, "file")}${beside}.${note}`, true);
  } catch (error) {
    notify(error instanceof TooMuch ? error.message : "The files could not be read.");
  }
}

export function connectFileControls(playground: Playground): void {
  const others = () => playground.work.files.filter((file) => file.path !== playground.work.open);
  byId("new-file").onclick = () => {
    const { files } = playground.work;
    askName("New file", "new.yaml", files, (path) =>
      playground.update({ files: [...files, { path, text: "" }], open: path }),
    );
  };
  byId("rename-file").onclick = () => {
    const { files, open } = playground.work;
    const renamed = (path: string) => files.map((file) => (file.path === open ? { ...file, path } : file));
    askName("Rename file", open, others(), (path) => playground.update({ files: renamed(path), open: path }));
  };
  byId("delete-file").onclick = () => {
    const files = others().length > 0 ? others() : BLANK.files;
    playground.replace(
      { ...playground.work, files, open: files[0]?.path ?? "" },
      `Deleted ${playground.work.open}.`,
      true,
    );
  };

  const picker = byId<HTMLInputElement>("file-picker");
  byId("open-files").onclick = () => picker.click();
  picker.onchange = () => {
    if (picker.files) void open(playground, picked(picker.files));
    picker.value = "";
  };
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") void open(playground, dropped(event.dataTransfer));
    });
  }
}
