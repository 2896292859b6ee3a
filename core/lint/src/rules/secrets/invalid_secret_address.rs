use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "invalid-secret-address",
    level: Level::Error,
    kinds: &["secret"],
    summary: "A registry or URL in a secret does not have the form that its type asks for.",
    reason: "An ECR secret lists `ID.dkr.ecr.REGION.amazonaws.com`, with or without `/REPO`. An Azure connector's URL \
             is HTTPS.",
    example: Example {
        wrong: "
kind: secret
name: azure
type: azure-connector
data: {url: 'http://example.com/api', code: example}
",
        change: ("http:", "https:"),
    },
    check: Check::Resource(check),
};

fn check(secret: &Manifest, report: &mut Report) {
    let url = super::data_of(secret, &["azure-connector"]).get("url");
    if url.text().is_some_and(|text| !text.starts_with("https://")) {
        report.add(url, "`url` is not an HTTPS URL", "start it with `https://`");
    }
    for (at, _) in super::data_of(secret, &["ecr"]).get("repos").texts().filter(|(_, text)| !is_registry(text)) {
        report.add(at, "an item of `repos` is not an ECR registry", "write `ID.dkr.ecr.REGION.amazonaws.com[/REPO]`");
    }
}

fn is_registry(text: &str) -> bool {
    let host: Vec<&str> = text.split('/').next().unwrap_or_default().split('.').collect();
    matches!(host[..], [id, "dkr", "ecr" | "ecr-fips", _, "amazonaws", "com", ..]
        if !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_digit()))
}
