//! Whether the endpoint, the login and its permissions will do. Every request is a GET.

use aileron_model::kind::{KINDS, Scope};
use aileron_model::link::{ResourceId, collection_path, org_path};
use aileron_protocol::api::Request;
use aileron_protocol::command::DoctorTask;
use aileron_protocol::report::{Check, CheckResult, Notice};
use aileron_protocol::{Host, HostError};
use aileron_reconcile::reconcile::{Answer, Api, Failure};

use crate::{cause, check as said};

pub async fn check(host: &Host, task: &DoctorTask) -> Vec<Check> {
    let api = Api { is_interruptible: true, ..Api::new(host, 4) };
    let mut checks = vec![endpoint(api).await];
    if checks[0].result != CheckResult::Failed {
        checks.push(login(api, &task.org).await);
    }
    if checks.iter().any(|check| check.result == CheckResult::Failed) {
        return checks;
    }
    let org = ResourceId::from_long_link(&org_path(&task.org));
    if let Some(name) = &task.gvc {
        let Some(gvc) = org.and_then(|org| org.resolve_name("gvc", name)).filter(|gvc| gvc.name == *name) else {
            checks.push(said("gvc", CheckResult::Failed, "the default GVC's name is not valid; check --gvc"));
            return checks;
        };
        checks.push(match api.get(gvc.path()).await {
            Ok(Some(_)) => said("gvc", CheckResult::Ok, "the default GVC exists"),
            Ok(None) => said("gvc", CheckResult::Warning, "the default GVC does not exist yet"),
            Err(failure) => {
                said("gvc", CheckResult::Warning, format!("cannot read the default GVC: {}", cause(&failure)))
            }
        });
    }
    checks.push(permissions(api, task).await);
    checks.push(match host.check_socket().await {
        Ok(None) => {
            said("status-socket", CheckResult::Skipped, "this endpoint has none; CPLN_WORKLOAD_STATUS_URL names one")
        }
        Ok(Some(101 | 401 | 403)) => said("status-socket", CheckResult::Ok, "it answers"),
        Ok(Some(status)) => {
            said("status-socket", CheckResult::Warning, format!("it answered {status}, so an operator would poll"))
        }
        Err(HostError(_)) => said("status-socket", CheckResult::Warning, "no reply came, so an operator would poll"),
    });
    checks
}

async fn endpoint(api: Api<'_>) -> Check {
    match api.send(Request::get("/discovery".to_owned())).await.and_then(Answer::accepted) {
        Ok(Some(body)) if body.contains_key("endpoints") => said("endpoint", CheckResult::Ok, "the API answers"),
        Err(Failure::Unreachable(reason)) => {
            // It names the host, so it stays out of the report.
            api.host.tell(Notice::Warning(reason));
            said("endpoint", CheckResult::Failed, "no reply came; check --endpoint, HTTPS_PROXY and your login")
        }
        Err(failure @ Failure::Refused { status: 400..500, .. }) => said(
            "endpoint",
            CheckResult::Warning,
            format!("/discovery, which renews a login, is not served: {}", cause(&failure)),
        ),
        Err(failure) => said("endpoint", CheckResult::Failed, cause(&failure)),
        Ok(_) => said("endpoint", CheckResult::Failed, cause(&Failure::Garbled)),
    }
}

async fn login(api: Api<'_>, org: &str) -> Check {
    match api.get(org_path(org)).await {
        Ok(Some(_)) => said("login", CheckResult::Ok, "the token is accepted, and may view the org"),
        Ok(None) => said("login", CheckResult::Failed, "the endpoint has no such org; check --org"),
        Err(Failure::Refused { status: 401, .. }) => {
            said("login", CheckResult::Failed, "the token is refused; set CPLN_TOKEN, or run `cpln login`")
        }
        Err(Failure::Refused { status: 403, .. }) => said(
            "login",
            CheckResult::Warning,
            "the token may not view the org; it is another org's, or is kept to a few GVCs",
        ),
        Err(failure) => said("login", CheckResult::Failed, cause(&failure)),
    }
}

/// The first page of each kind, in the default GVC if the kind is in one.
async fn permissions(api: Api<'_>, task: &DoctorTask) -> Check {
    let kinds: Vec<_> = KINDS.iter().filter(|kind| kind.scope != Scope::Platform).collect();
    let requests =
        kinds.iter().map(|kind| Request::get(collection_path(kind, &task.org, task.gvc.as_deref()))).collect();
    let (mut allowed, mut denied) = (Vec::new(), Vec::new());
    for (kind, reply) in kinds.iter().zip(api.host.send_all(requests, api.concurrency).await) {
        match Answer::of(&reply) {
            Ok(answer) if answer.status == 403 => denied.push(kind.name),
            Ok(answer) if answer.lacks(kind) || kind.scope == Scope::Gvc && answer.is_not_found() => {}
            answer => match answer.and_then(Answer::items) {
                Ok(_) => allowed.push(kind.name),
                Err(failure) => {
                    return said(
                        "permissions",
                        CheckResult::Failed,
                        format!("cannot list the kind {}: {}", kind.name, cause(&failure)),
                    );
                }
            },
        }
    }
    match (&allowed[..], &denied[..]) {
        (_, []) => said("permissions", CheckResult::Ok, "the token may list every kind; only --probe tries to write"),
        ([], _) => said(
            "permissions",
            CheckResult::Failed,
            "the token may list nothing; name its GVC with --gvc, or give it a policy",
        ),
        _ => {
            let detail =
                format!("the token may not list {}, so a delete cannot see what those need", denied.join(", "));
            said("permissions", CheckResult::Warning, detail)
        }
    }
}
