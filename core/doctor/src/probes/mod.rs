//! The open questions about the API. Their names and answers are those of the sandbox's `--guess`.

mod deletes;
mod stored;
mod writes;

use std::pin::Pin;

use aileron_protocol::report::{Check, CheckResult, Notice};
use aileron_reconcile::reconcile::{Answer, Failure};
use serde_json::{Value, json};

use crate::lab::{Lab, Result};
use crate::{cause, check};

type Ask = for<'a> fn(&'a Lab<'a>) -> Pin<Box<dyn Future<Output = Result<String>> + 'a>>;

struct Probe {
    name: &'static str,
    assumed: &'static str,
    /// What goes wrong with another answer. Empty if Aileron copes.
    harm: &'static str,
    ask: Ask,
}

macro_rules! probe {
    ($name:literal = $assumed:literal, $ask:path $([$argument:expr])? $(, $harm:literal)?) => {
        Probe {
            name: $name,
            assumed: $assumed,
            harm: concat!($($harm)?),
            ask: |lab| Box::pin(async move { Ok($ask(lab $(, $argument)?).await?.to_string()) }),
        }
    };
}

static PROBES: &[Probe] = &[
    probe!("dry-run" = "honoured", writes::dry_run, "`plan` would write"),
    probe!(
        "stale-version" = "refused",
        writes::stale_version,
        "two writers could undo each other, and a release's lock would not hold"
    ),
    probe!(
        "post-existing" = "refused",
        writes::post_existing,
        "a create could overwrite, and a release's lock would not hold"
    ),
    probe!("missing-status" = "404", deletes::missing_status, "`apply` could create nothing"),
    probe!("put-gvc" = "replaces", writes::omitted_field["gvc"]),
    probe!("put-group" = "replaces", writes::omitted_field["group"]),
    probe!("put-identity" = "merges", writes::omitted_field["identity"]),
    probe!("put-policy" = "replaces", writes::omitted_field["policy"]),
    probe!("put-secret" = "replaces", writes::omitted_field["secret"]),
    probe!("put-volumeset" = "replaces", writes::omitted_field["volumeset"]),
    probe!("put-workload" = "replaces", writes::omitted_field["workload"]),
    probe!("put-tags" = "replaces", writes::omitted_tag),
    probe!("put-reply" = "empty", writes::put_reply),
    probe!("version-bump" = "always", writes::version_bump),
    probe!("account-keys" = "named", writes::account_keys),
    probe!("retain" = "named", writes::retain),
    probe!("patch-unnamed" = "matched", writes::patch_unnamed),
    probe!("secret-type" = "fixed", writes::secret_type),
    probe!("policy-target-kind" = "fixed", writes::policy_target_kind),
    probe!("one-letter-name" = "accepted", stored::one_letter_name),
    probe!("query-match" = "substring", stored::query_match),
    probe!("secret-tags" = "added", stored::secret_tags),
    probe!("image-link" = "long", stored::image_link),
    probe!("capacity-ai-stateful" = "off", stored::capacity_ai_stateful),
    probe!("unknown-defaults" = "none", stored::unknown_defaults),
    probe!("list-health" = "shown", stored::list_health),
    probe!("built-ins" = "present", stored::built_ins),
    probe!("protected-delete" = "refused", deletes::protected),
    probe!("mounted-delete" = "refused", deletes::mounted),
    probe!("while-deleting" = "readable", deletes::while_deleting),
    probe!("gvc-delete" = "cascades", deletes::full_gvc),
];

/// What no throwaway resource can show.
const UNTESTED: [(&str, &str); 5] = [
    ("paging", "it takes more than a page of resources"),
    ("route-order", "it takes a domain that you own"),
    ("fixed-kinds", "it takes deleting or changing what is built in"),
    ("invitations", "it would send mail"),
    ("socket-messages", "it takes a running container, as do the words of `health.readiness`"),
];

pub async fn run<'a>(lab: &'a Lab<'a>) -> Vec<Check> {
    let (host, mut checks) = (lab.api.host, Vec::new());
    host.tell(Notice::Stage(("Probing".to_owned(), PROBES.len() as u32)));
    for Probe { name, assumed, harm, ask } in PROBES {
        let (result, answer, detail) = match ask(lab).await {
            Ok(answer) if answer == *assumed => (CheckResult::Ok, Some(answer), String::new()),
            Ok(answer) if harm.is_empty() => (CheckResult::Differs, Some(answer), String::new()),
            Ok(answer) => (CheckResult::Failed, Some(answer), (*harm).to_owned()),
            Err(failure) => (CheckResult::Unknown, None, cause(&failure)),
        };
        checks.push(Check { answer, assumed: Some((*assumed).to_owned()), ..check(name, result, detail) });
        host.tell(Notice::Finished((*name).to_owned()));
    }
    checks.extend(UNTESTED.map(|(name, reason)| check(name, CheckResult::Skipped, reason)));
    checks
}

/// Whether the API objects to the request itself. Any other failure leaves the question open.
fn is_refused(answer: Answer) -> Result<bool> {
    match answer.accepted() {
        Err(Failure::Refused { status: 400 | 405 | 409 | 422, .. }) => Ok(true),
        other => other.map(|_| false),
    }
}

/// Suspended, besides being in a GVC that has no location.
fn workload(workload_type: &str) -> Value {
    json!({"spec": {
        "type": workload_type,
        "containers": [{"name": "main", "image": "busybox:1", "ports": [{"number": 8080, "protocol": "http"}]}],
        "defaultOptions": {"suspend": true},
    }})
}

fn volume_set() -> Value {
    json!({"spec": {"initialCapacity": 10, "performanceClass": "general-purpose-ssd", "fileSystemType": "ext4"}})
}

fn dictionary() -> Value {
    json!({"type": "dictionary", "data": {"first": "made-up", "second": "made-up"}})
}

/// It has no binding, and so grants nothing.
fn policy() -> Value {
    json!({"targetKind": "group", "target": "all"})
}

/// The condition that no user meets.
fn query() -> Value {
    json!({"spec": {"match": "all", "terms": [{"op": "=", "property": "name", "value": "aileron-probe"}]}})
}
