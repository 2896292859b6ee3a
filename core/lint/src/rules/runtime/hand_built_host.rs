use super::hosts::lines_with;
use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "hand-built-host",
    level: Level::Warning,
    kinds: &["workload", "gvc"],
    summary: "An address is put together from the platform's variables in a way that does not work.",
    reason: "There is no `CPLN_ORG_ALIAS`, and the form of a `cpln.app` host differs between GVCs. \
             `CPLN_GLOBAL_ENDPOINT` is the workload's whole URL, with its scheme. `CPLN_WORKLOAD` and `CPLN_LOCATION` \
             are links, with slashes in them.",
    example: Example {
        wrong: "
kind: workload
name: api
gvc: prod
spec:
  type: standard
  containers:
    - {name: api, image: 'api:1', env: [{name: SITE_URL, value: 'https://api-$(CPLN_GVC_ALIAS).cpln.app'}]}
",
        change: ("https://api-$(CPLN_GVC_ALIAS).cpln.app", "$(CPLN_GLOBAL_ENDPOINT)"),
    },
    check: Check::Resource(check),
};

fn check(manifest: &Manifest, report: &mut Report) {
    for (at, text) in manifest.texts() {
        if let Some((message, help)) = lines_with(text, "CPLN_").find_map(mistake) {
            report.add(at, message, help);
        }
    }
}

/// What is wrong with a line, and how to mend it.
fn mistake(line: &str) -> Option<(&'static str, &'static str)> {
    let use_endpoint = "use `$(CPLN_GLOBAL_ENDPOINT)`, which is the workload's public URL";
    if has_variable(line, "", "CPLN_ORG_ALIAS", "") {
        return Some(("the platform sets no `CPLN_ORG_ALIAS`, so this will not be filled in", use_endpoint));
    }
    if has_variable(line, "://", "CPLN_GLOBAL_ENDPOINT", "") {
        return Some((
            "this URL will have two schemes",
            "remove the one before `CPLN_GLOBAL_ENDPOINT`, which has its own",
        ));
    }
    for word in line.split([' ', ',']) {
        if word.contains(".cpln.app") && has_variable(word, "", "CPLN_GVC_ALIAS", "") {
            return Some(("a `cpln.app` host that is built from parts may not exist", use_endpoint));
        }
        let has_link = has_variable(word, "", "CPLN_WORKLOAD", ".") || has_variable(word, "", "CPLN_LOCATION", ".");
        if has_link && word.contains(".cpln.") {
            let message =
                "this host will have a link in it, since `CPLN_WORKLOAD` and `CPLN_LOCATION` are not bare names";
            return Some((message, "write the name itself"));
        }
    }
    None
}

/// Whether the platform's `$(NAME)`, or a shell's `${NAME}` or `$NAME`, comes between two texts.
fn has_variable(text: &str, before: &str, name: &str, after: &str) -> bool {
    text.match_indices(name).any(|(start, _)| {
        [("$(", ")"), ("${", "}"), ("$", "")].iter().any(|(open, close)| {
            let (left, right) = (text[..start].strip_suffix(open), text[start + name.len()..].strip_prefix(close));
            left.is_some_and(|left| left.ends_with(before)) && right.is_some_and(|right| right.starts_with(after))
        })
    })
}
