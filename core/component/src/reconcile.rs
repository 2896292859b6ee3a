//! The `reconcile` interface.

use aileron_engine::prune::{Leftover, Search};
use aileron_engine::read::Gaps;
use aileron_engine::reconcile::{Failure, Goal, Method, Outcome, Reply, Request, Step, Task, Verdict, decide};
use aileron_engine::tags::Owner;

use crate::Component;
use crate::bindings::exports::aileron::engine::reconcile as wit;
use crate::manifests::{lift, lift_all, lower, lower_change};

impl wit::Guest for Component {
    fn decide(tasks: Vec<wit::Task>) -> Result<Vec<wit::Step>, wit::Misuse> {
        tasks.into_iter().map(decide_one).collect()
    }

    fn search_requests(search: wit::Search) -> Result<Vec<wit::Request>, wit::Misuse> {
        Ok(lift_search(search)?.requests().into_iter().map(lower_request).collect())
    }

    fn leftovers(
        search: wit::Search,
        replies: Vec<wit::Reply>,
    ) -> Result<Result<Vec<wit::Leftover>, String>, wit::Misuse> {
        match lift_search(search)?.leftovers(&lift_replies(replies)) {
            Ok(found) => lower_leftovers(found).map(Ok),
            Err(error) => Ok(Err(error.to_string())),
        }
    }
}

fn decide_one(task: wit::Task) -> Result<wit::Step, wit::Misuse> {
    let wit::Task { resource, settings, assumed_gone, memory, replies } = task;
    let goal = match settings.goal {
        wit::Goal::Present => Goal::Present,
        wit::Goal::Ready => Goal::Ready,
        wit::Goal::Absent => Goal::Absent,
        wit::Goal::Pruned => Goal::Pruned,
    };
    let task = Task {
        preview: settings.preview,
        owner: settings.owner.map(lift_owner),
        take_over: settings.take_over,
        assumed_gone,
        memory: memory.and_then(|memory| serde_json::from_str(&memory).ok()).unwrap_or_default(),
        ..Task::new(lift(resource)?, goal)
    };
    Ok(match decide(&task, &lift_replies(replies)) {
        Step::Send(request) => wit::Step::Send(lower_request(request)),
        Step::Done(outcome) => wit::Step::Done(lower_outcome(*outcome)),
    })
}

fn lift_owner(owner: wit::Owner) -> Owner {
    match owner {
        wit::Owner::Release(name) => Owner::Release(name),
        wit::Owner::Helm((release, record)) => Owner::Helm { release, record },
    }
}

pub fn lower_owner(owner: Owner) -> Result<wit::Owner, wit::Misuse> {
    match owner {
        Owner::Release(name) => Ok(wit::Owner::Release(name)),
        Owner::Helm { release, record } => Ok(wit::Owner::Helm((release, record))),
        Owner::Object { .. } => Err("an object is no owner for a host to act as".to_owned()),
    }
}

pub fn lower_leftovers(leftovers: Vec<Leftover>) -> Result<Vec<wit::Leftover>, wit::Misuse> {
    leftovers
        .into_iter()
        .map(|Leftover { resource, held }| Ok(wit::Leftover { resource: lower(resource)?, held }))
        .collect()
}

fn lift_search(search: wit::Search) -> Result<Search, wit::Misuse> {
    let wit::Search { owner, members, gaps: wit::Gaps { empty_files, skipped_secrets }, default_gvc, include_data } =
        search;
    let gaps = Gaps { empty_files, skipped_secrets };
    Ok(Search { owner: lift_owner(owner), members: lift_all(members)?, gaps, default_gvc, include_data })
}

pub fn lift_replies(replies: Vec<wit::Reply>) -> Vec<Reply> {
    let lift_one = |reply| match reply {
        wit::Reply::Answered(wit::Answer { status, body }) => Reply::Answered { status, body },
        wit::Reply::Unanswered(reason) => Reply::Unanswered(reason),
    };
    replies.into_iter().map(lift_one).collect()
}

pub fn lower_request(Request { method, path, body, paged, returns_once }: Request) -> wit::Request {
    let method = match method {
        Method::Get => wit::Method::Get,
        Method::Post => wit::Method::Post,
        Method::Put => wit::Method::Put,
        Method::Patch => wit::Method::Patch,
        Method::Delete => wit::Method::Delete,
    };
    wit::Request { method, path, body: body.map(|body| body.to_string()), paged, returns_once }
}

fn lower_outcome(Outcome { verdict, changes, warnings, returned_once, memory, .. }: Outcome) -> wit::Outcome {
    wit::Outcome {
        verdict: lower_verdict(verdict),
        changes: changes.into_iter().map(lower_change).collect(),
        warnings,
        returned_once: returned_once.map(|value| value.to_string()),
        memory: serde_json::json!(memory).to_string(),
    }
}

fn lower_verdict(verdict: Verdict) -> wit::Verdict {
    match verdict {
        Verdict::Unchanged => wit::Verdict::Unchanged,
        Verdict::Created => wit::Verdict::Created,
        Verdict::Updated => wit::Verdict::Updated,
        Verdict::Deleted => wit::Verdict::Deleted,
        Verdict::Absent => wit::Verdict::Absent,
        Verdict::Kept(reason) => wit::Verdict::Kept(reason),
        Verdict::Ready => wit::Verdict::Ready,
        Verdict::Suspended => wit::Verdict::Suspended,
        Verdict::Waiting { reason, after_ms } => wit::Verdict::Waiting(wit::Wait { reason, after_ms }),
        Verdict::Failed(failure) => {
            let kind = match failure {
                Failure::OtherOwner(_) => wit::FailureKind::OtherOwner,
                Failure::Refused { status: 401, .. } => wit::FailureKind::Unauthorized,
                Failure::Unreachable(_) => wit::FailureKind::Unreachable,
                _ => wit::FailureKind::Other,
            };
            wit::Verdict::Failed(wit::Failure { kind, message: failure.to_string() })
        }
    }
}
