// Starts the page, from a link, the last work or the first example.
import { byId, element, notify, plural } from "./dom";
import { EXAMPLES, FIRST, isExample } from "./examples";
import { connectFileControls } from "./file-controls";
import { Playground } from "./playground";
import { decode, encode } from "./format";
import { lastWork, recentWork } from "./history";
import { connectTheme } from "./theme";
import type { Work } from "./work";

/** What the engine puts in the place of a secret value. */
const MASK = "(sensitive)";
const MASK_NOTE = `Secret values were left out, and read ${MASK}.`;

function linked(): Work | undefined {
  try {
    return decode(location.hash.slice(1));
  } catch (error) {
    notify(`This link cannot be opened. ${(error as Error).message}`);
    return undefined;
  }
}

const maskNote = ({ files }: Work) => (files.some((file) => file.text.includes(MASK)) ? MASK_NOTE : "");

connectTheme();
const playground = new Playground(linked() ?? lastWork() ?? FIRST.work);
connectFileControls(playground);
if (maskNote(playground.work)) notify(MASK_NOTE);

addEventListener("hashchange", () => {
  const work = linked();
  if (work) playground.replace(work, `Opened the link. ${maskNote(work)}`);
});

function choice(title: string, about: string, work: Work): HTMLElement {
  const onclick = () => {
    byId("example-list").hidePopover();
    if (isExample(playground.work) && !maskNote(work)) playground.load(work);
    else playground.replace(work, maskNote(work) || "Your work is kept under Examples.");
  };
  return element("button", { type: "button", onclick }, element("strong", {}, title), element("span", {}, about));
}

byId("example-list").onbeforetoggle = () => {
  const name = ({ files }: Work) => /^\s*name: *(.+)/m.exec(files[0]?.text ?? "")?.[1] ?? "";
  const own = recentWork().map((work) =>
    choice(work.folder || work.open, [plural(work.files.length, "file"), name(work) || []].flat().join(", "), work),
  );
  const examples = EXAMPLES.map(({ title, about, work }) => choice(title, about, work));
  byId("example-list").replaceChildren(
    ...examples,
    ...(own.length ? [element("h2", {}, "Your recent work"), ...own] : []),
  );
};

async function share(): Promise<void> {
  const [work, masked] = await playground.saver.withoutSecrets(playground.work);
  const link = new URL(`#${encode(work)}`, location.href).href;
  const field = element("input", { value: link, readOnly: true, ariaLabel: "The link", onfocus: () => field.select() });
  const copied = await navigator.clipboard?.writeText(link).then(
    () => "The link is copied.",
    () => undefined,
  );
  const secrets = masked.length
    ? `Secret values in ${masked.join(", ")} are left out.`
    : "Aileron found no secret value in your files.";
  notify(`${copied ?? "Here is the link."} ${secrets}`, field);
}

byId("share").onclick = () =>
  share().catch(() => notify("There is no link, since the secret values could not be taken out."));
