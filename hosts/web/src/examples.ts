// One for each job. Those that the repository has already are its own.
import { BLANK, type Work } from "./work";

const TEXTS = import.meta.glob<string>(
  [
    "../examples/**/*.yaml",
    "../../../examples/{shop,compose-app,rails-app}/**/*.yaml",
    "../../../plugins/guardrails/pinned-images.yaml",
  ],
  { query: "?raw", import: "default", eager: true },
);

export interface Example {
  readonly title: string;
  readonly about: string;
  readonly work: Work;
}

function example(
  title: string,
  about: string,
  folders: string[],
  choices: Partial<Work> & Pick<Work, "open">,
): Example {
  const files = Object.entries(TEXTS).flatMap(([name, text]) => {
    const path = folders.map((folder) => name.split(`/${folder}/`)[1]).find(Boolean);
    return path === undefined ? [] : [{ path, text }];
  });
  files.sort((one, other) => Number(other.path === choices.open) - Number(one.path === choices.open));
  return { title, about, work: { ...BLANK, files, ...choices } };
}

export const FIRST = example("Find mistakes", "Findings at their lines, with fixes", ["examples/manifests"], {
  open: "web.yaml",
});

export const EXAMPLES: readonly Example[] = [
  FIRST,
  example("Change the form", "The same resources for kubectl or Argo CD", ["shop"], {
    open: "web.yaml",
    view: "render",
  }),
  example("Export to Terraform", "Or to Pulumi, in four languages", ["shop"], {
    open: "database.yaml",
    view: "render",
    target: "terraform",
  }),
  example("Draw the graph", "What refers to what", ["shop"], { open: "database.yaml", view: "graph" }),
  example("Try a guardrail", "A rule of your own, in CEL", ["guardrail", "guardrails"], { open: "api.yaml" }),
  example("Render a chart", "A Helm chart with its values", ["chart"], { open: "values.yaml", view: "chart" }),
  example("Use environments", "Staging, production and review apps", ["rails-app"], {
    open: "aileron.yaml",
    view: "render",
    target: "cpln",
  }),
  example("Convert Compose", "From compose.yaml", ["compose-app"], {
    open: "compose.yaml",
    view: "convert",
    target: "cpln",
  }),
  example("Convert Kubernetes", "From a Deployment and a Service", ["kubernetes"], {
    open: "app.yaml",
    view: "convert",
    target: "cpln",
  }),
  { title: "Start empty", about: "One blank file", work: BLANK },
];

/** An example's passwords are no secret. */
export function isExample({ files }: Work): boolean {
  const isSame = ({ work }: Example) =>
    work.files.length === files.length &&
    work.files.every((file, index) => file.path === files[index]?.path && file.text === files[index].text);
  return EXAMPLES.some(isSame);
}
