//! Argo CD's plugin, and the other tools that run Aileron.

mod argocd;
mod installation;
mod others;

const IDENTITY: &str = "{kind: identity, name: a}\n";
const CONFIG_MAP: &str = "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: other}, data: {a: 'on'}}\n";

fn tags_team(name: &str, more: &str) -> String {
    let patch = format!("source: {{builtin: patch}}, params: {{merge: {{tags: {{team: {name}}}}}}}, {more}");
    aileron_tests::policy("Plugin", "team", &patch)
}

fn denies_all() -> String {
    aileron_tests::policy("Guardrail", "no", "validations: [{expression: 'false', message: Not today.}]")
}
