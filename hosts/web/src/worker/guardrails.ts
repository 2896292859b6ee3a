// Guardrails, compiled and evaluated by the CEL component. Each is kept there under its index.
import type { Fault } from "../generated/cel/cel";
import type { Problem } from "../generated/editor/interfaces/aileron-engine-common";
import type * as policy from "../generated/editor/interfaces/aileron-engine-policy";
import { errorOf, evaluator } from "./components";

/** As in the CLI, one that has run out of steps so often is not called again in that batch. */
const MOST_OVERRUNS = 3;

export async function enforce(definitions: policy.Definition[]): Promise<[policy.PolicySet, Problem[][]]> {
  const problems: Problem[][] = [];
  for (const [index, { body }] of definitions.entries()) {
    if (body.tag === "guardrail") problems.push(await compile(index, body.val));
    else if (body.tag === "invalid") problems.push([body.val]);
    else problems.push([problem(body.val.code, "plugins run in the CLI and in an editor, but not in this page")]);
  }
  const state = { tag: "ready", val: { code: "", transforms: false, checks: true } } as const;
  const policies = definitions.map(({ outline }) => ({ outline, state }));
  return [{ policies, imposed: 0, now: BigInt(Date.now()) }, problems];
}

function problem(field: policy.Field, cause: string): Problem {
  return { severity: "error", origin: field.origin, message: `${field.path}: ${cause}` };
}

async function compile(index: number, guardrail: policy.Guardrail): Promise<Problem[]> {
  const { kinds, matchConditions, variables, validations } = guardrail;
  const named = ({ name, expression }: policy.NamedExpression) => ({ name, expression: expression.text });
  const cel = await evaluator();
  let faults: Fault[];
  try {
    faults = cel.compile(BigInt(index), {
      kinds,
      matchConditions: matchConditions.map(named),
      variables: variables.map(named),
      validations: validations.map((each) => ({
        ...each,
        expression: each.expression.text,
        messageExpression: each.messageExpression?.text,
      })),
    });
  } catch (thrown) {
    faults = errorOf(thrown);
  }
  // In the order that a fault counts them in.
  const fields = [
    ...[...matchConditions, ...variables].map((each) => each.expression),
    ...validations.flatMap((each) => [each.expression, each.messageExpression ?? []].flat()),
  ];
  return faults.flatMap(({ expression, cause }) => (fields[expression] ? [problem(fields[expression], cause)] : []));
}

export async function call(calls: policy.Call[]): Promise<policy.Answer[][]> {
  const cel = await evaluator();
  const overruns = new Map<number, number>();
  const failed = (val: string) => ({ tag: "failed", val }) as const;
  const answer = (index: number): policy.Answer => {
    const count = overruns.get(index) ?? 0;
    if (count >= MOST_OVERRUNS) return failed("it was not run, since it had run out of time on other resources");
    const verdict = cel.evaluate(BigInt(index));
    if (verdict?.tag === "ok")
      return { tag: "messages", val: verdict.val.map((each) => ({ ...each, isWarning: false })) };
    overruns.set(index, count + 1);
    return failed(verdict ? `it took more than its limit of ${verdict.val.steps} steps` : "it is not loaded");
  };
  return calls.map(({ hook, manifest, context: { org = "", gvc = "", namespace = "" } }) => {
    if (hook.tag !== "guardrails") return [failed("it is not loaded")];
    cel.lookAt(manifest, [org, gvc, namespace], hook.val[1]);
    return Array.from(hook.val[0], answer);
  });
}
