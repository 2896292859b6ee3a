use aileron_model::link::ResourceId;

use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "missing-apex",
    level: Level::Warning,
    kinds: &["domain"],
    summary: "A domain in `ns` mode has no resource for its apex.",
    reason: "The platform refuses it until the apex exists. This is only a warning, since it may exist already; then \
             declare it under `lint.external`.",
    example: Example {
        wrong: "
kind: domain
name: apps.example.com
spec: {dnsMode: ns}
",
        change: ("kind: domain\n", "kind: domain\nname: example.com\n---\nkind: domain\n"),
    },
    check: Check::Set(check),
};

fn check(domain: &Manifest, set: &Set, report: &mut Report) {
    let apex = ResourceId { name: super::apex(&domain.id.name).to_owned(), ..domain.id.clone() };
    let needs_apex = super::is_delegated(domain) && !domain.id.name.ends_with(".internal");
    if needs_apex && set.find(&apex).is_none() && !domain.settings.is_declared(&apex) {
        let help = format!(
            "define it or, if it exists already, add `//domain/{}` to `lint.external` in aileron.yaml",
            apex.name
        );
        report.add(domain.name, format!("`ns` mode needs {apex}, which is not among the manifests"), help);
    }
}
