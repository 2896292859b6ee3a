use crate::prelude::*;

const ECR_REGIONS: &str = "ap-northeast-1 ap-northeast-2 ap-northeast-3 ap-south-1 ap-southeast-1 ap-southeast-2 \
    ca-central-1 eu-central-1 eu-north-1 eu-west-1 eu-west-2 eu-west-3 sa-east-1 us-east-1 us-east-2 us-west-1 \
    us-west-2";

pub static RULE: Rule = Rule {
    name: "invalid-secret-address",
    level: Level::Error,
    kinds: &["secret"],
    summary: "A registry or URL in a secret does not have the form that its type asks for.",
    reason: "An ECR secret lists `ID.dkr.ecr.REGION.amazonaws.com`, with or without `/REPO`, and the platform \
             knows only 17 regions. An Azure connector's URL is HTTPS.",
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
    // Empty text has a rule of its own.
    let url = super::data_of(secret, &["azure-connector"]).get("url");
    if url.text().is_some_and(|text| !text.is_empty() && !is_https(text)) {
        report.add(url, "`url` is not an HTTPS URL", "write `https://` and a host, with no spaces");
    }
    for (at, text) in super::data_of(secret, &["ecr"]).get("repos").texts().filter(|(_, text)| !text.is_empty()) {
        match region_of(text) {
            None => {
                let help = "write `ID.dkr.ecr.REGION.amazonaws.com[/REPO]`, with the 12 digits of the account's ID";
                report.add(at, "an item of `repos` is not an ECR registry", help);
            }
            Some(region) if !ECR_REGIONS.split(' ').any(|known| known == region) => {
                let help = format!("use one of {}", ECR_REGIONS.replace(' ', ", "));
                report.add(at, "an item of `repos` is in a region that the platform does not take", help);
            }
            Some(_) => {}
        }
    }
}

fn is_https(url: &str) -> bool {
    let Some(rest) = url.strip_prefix("https:") else { return false };
    !rest.trim_start_matches('/').is_empty() && rest.bytes().all(|byte| byte.is_ascii_graphic())
}

/// The region of an ECR registry. The platform ignores a port, and the letter case of the host.
fn region_of(repo: &str) -> Option<String> {
    let host = repo.split(['/', ':']).next()?.to_ascii_lowercase();
    let labels: Vec<&str> = host.split('.').collect();
    let [id, "dkr", "ecr", region, "amazonaws", "com"] = labels[..] else { return None };
    id.split(|c: char| !c.is_ascii_digit()).any(|digits| digits.len() >= 12).then(|| region.to_owned())
}
