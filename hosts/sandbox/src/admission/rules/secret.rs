//! The values in a secret's data, once it has the shape of its type.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value;

use super::check::Check::*;
use super::check::{ANY, Table};
use super::forms::{is_digits, is_word};
use crate::json::text;

const ECR_REGIONS: &str = "ap-northeast-1 ap-northeast-2 ap-northeast-3 ap-south-1 ap-southeast-1 ap-southeast-2 \
    ca-central-1 eu-central-1 eu-north-1 eu-west-1 eu-west-2 eu-west-3 sa-east-1 us-east-1 us-east-2 \
    us-west-1 us-west-2";

/// No two types give one field different meanings, so they share a table.
const RECORD: Table = &[
    ("accessKey", &[Form(|key| key.starts_with("AKIA"), "an access key that starts with AKIA")]),
    ("roleArn", &[Form(|arn| arn.starts_with("arn:"), "an ARN")]),
    (
        "repos.*",
        &[Respell(respell_repo), Form(is_repo, "ACCOUNT.dkr.ecr.REGION.amazonaws.com[/REPO] in a known region")],
    ),
    ("repos", &[Sort(""), Dedupe(""), Count(1, 20)]),
    ("url", &[Form(|url| url.strip_prefix("https://").is_some_and(|rest| !rest.is_empty()), "an https URL")]),
    ("accountId", &[Form(|id| is_nats_key(id, "A", 56), "the public key of a NATS account")]),
    ("privateKey", &[Form(|seed| is_nats_key(seed, "SA", 58), "the seed of a NATS account")]),
    ("secretKey externalId code username password cert key chain publicKey passphrase", &[Text(ANY)]),
    ("encoding", &[OneOf("plain base64")]),
    // The validator refuses an empty payload, but the vendor's own charts send one.
    ("payload", &[Blank(ANY)]),
    ("", &[Holds(matches_encoding, "must have a payload of valid base64, without line breaks")]),
];

pub(super) fn table(secret_type: &str) -> Table {
    match secret_type {
        "azure-sdk" | "dictionary" | "docker" | "gcp" => &[],
        _ => &[("data", &[Fields(RECORD)])],
    }
}

fn matches_encoding(data: &Value) -> bool {
    data["encoding"] != "base64" || STANDARD.decode(text(&data["payload"])).is_ok()
}

fn respell_repo(repo: &str) -> String {
    match repo.split_once('/').unwrap_or((repo, "")) {
        (host, "") => host.to_ascii_lowercase(),
        (host, path) => format!("{}/{path}", host.to_ascii_lowercase()),
    }
}

fn is_repo(repo: &str) -> bool {
    let host = repo.split_once('/').map_or(repo, |(host, _)| host);
    let [account, "dkr", "ecr", region, "amazonaws", "com"] = host.split('.').collect::<Vec<_>>()[..] else {
        return false;
    };
    account.len() >= 12 && is_digits(account) && ECR_REGIONS.split(' ').any(|known| known == region)
}

fn is_nats_key(key: &str, prefix: &str, length: usize) -> bool {
    key.starts_with(prefix) && key.len() == length && is_word(key, "") && !key.contains(char::is_lowercase)
}
