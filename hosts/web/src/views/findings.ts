// A list of findings, each with the way to its line and its fix.
import { button, element, plural, prose } from "../dom";
import { pathOf, type Diagnostic } from "../types";

/** The rest are in what is copied or downloaded. */
const MOST_SHOWN = 300;

export interface Actions {
  reveal(diagnostic: Diagnostic): void;
  fix(diagnostic: Diagnostic): void;
}

export function findingList(diagnostics: Diagnostic[], actions: Actions): HTMLElement {
  const items = diagnostics.slice(0, MOST_SHOWN).map((diagnostic) => item(diagnostic, actions));
  if (diagnostics.length > MOST_SHOWN) items.push(element("li", {}, `And ${diagnostics.length - MOST_SHOWN} more.`));
  return element("ul", { className: "findings", ariaLabel: "Findings" }, ...items);
}

function item(diagnostic: Diagnostic, actions: Actions): HTMLElement {
  const { location, severity, rule, message, help, fix } = diagnostic;
  const head = element("div", { className: "head" }, element("span", { className: "severity" }, severity));
  if (location.file) {
    const place = `${pathOf(location.file)}:${location.span.start.line}:${location.span.start.column}`;
    head.append(button(place, () => actions.reveal(diagnostic), { className: "place" }));
  }
  if (rule) head.append(element("span", { className: "rule" }, rule));
  const made = element("li", { className: severity }, head, element("p", {}, ...prose(message)));
  if (help) made.append(element("p", { className: "help" }, ...prose(help)));
  if (fix)
    made.append(
      element(
        "button",
        { type: "button", className: "fix", onclick: () => actions.fix(diagnostic) },
        ...prose(fix.title),
      ),
    );
  return made;
}

/** Such as `1 error and 2 warnings`. */
export function tally(diagnostics: Diagnostic[]): string {
  const counts = ["error", "warning", "audit"].map(
    (kind) => [kind, diagnostics.filter((each) => each.severity === kind).length] as const,
  );
  const words = counts.filter(([, count]) => count > 0).map(([kind, count]) => plural(count, kind));
  return new Intl.ListFormat("en").format(words) || "No findings";
}

/** With the fields of `aileron lint -o json`. */
export function findingsAsJson(diagnostics: Diagnostic[]): string {
  const entries = diagnostics.map(
    ({ rule = null, severity, message, help = null, location, resource = null, path, fix }) => {
      const place = { file: pathOf(location.file), ...location.span.start };
      return { rule, severity, message, help, ...place, resource, path, fixable: fix?.isCertain ?? false };
    },
  );
  return `${JSON.stringify(entries, null, 2)}\n`;
}
