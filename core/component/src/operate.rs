//! The `operate` interface.

use aileron_engine::crds::{self, CrdKind, Role};
use aileron_engine::operate::{self, Action, Child, Event, Move, Plan, Sighting, Situation, Subject, Summary};
use serde_json::json;

use crate::Component;
use crate::bindings::exports::aileron::engine::operate as wit;
use crate::lint::lift_rules;
use crate::reconcile::{lift_replies, lower_request};

impl wit::Guest for Component {
    fn kinds() -> Result<Vec<wit::CrdKind>, wit::Misuse> {
        Ok(crds::kinds().map(lower_kind).collect())
    }

    fn definitions() -> Result<String, wit::Misuse> {
        Ok(crds::definitions())
    }

    fn survey(subject: wit::Subject) -> Result<wit::Summary, wit::Misuse> {
        let Summary { org, link, claim, synced, needs, settled, collection, interest } =
            operate::survey(&lift_subject(&subject)?);
        let (claim, interest) = (json!(claim).to_string(), interest.map(|interest| interest.to_string()));
        Ok(wit::Summary { org, link, claim, synced, needs, settled, collection, interest })
    }

    fn sightings(items: String, socket_up: bool) -> Result<Vec<wit::Sighting>, wit::Misuse> {
        let items = serde_json::from_str(&items).map_err(|_| "a page of a list is not a JSON array")?;
        let lower = |Sighting { link, fingerprint, item }| wit::Sighting { link, fingerprint, item: item.to_string() };
        Ok(operate::sightings(items, socket_up).into_iter().map(lower).collect())
    }

    fn operate(
        subject: wit::Subject,
        situation: wit::Situation,
        replies: Vec<wit::Reply>,
    ) -> Result<wit::Move, wit::Misuse> {
        Ok(match operate::operate(&lift_subject(&subject)?, &lift_situation(situation)?, &lift_replies(replies)) {
            Move::Protect => wit::Move::Protect,
            Move::Send(request) => wit::Move::Send(lower_request(request)),
            Move::Done(Plan { actions, again_after_ms, reason, memory }) => wit::Move::Done(wit::Plan {
                actions: actions.into_iter().map(lower_action).collect(),
                again_after_ms,
                reason: reason.to_owned(),
                memory: json!(memory).to_string(),
            }),
        })
    }

    fn review(body: Vec<u8>, rules: Vec<String>) -> Result<Option<wit::Admission>, wit::Misuse> {
        let admission = operate::review(&body, &lift_rules(&rules)?);
        Ok(admission.map(|it| wit::Admission { allowed: it.allowed, response: it.response.to_string() }))
    }
}

fn lift_subject(wit::Subject { object, companion, cluster, rules }: &wit::Subject) -> Result<Subject, wit::Misuse> {
    let [object, companion] = [object, companion].map(|json| json.as_deref().map(str::as_bytes));
    Ok(Subject::new(object, companion, cluster, &lift_rules(rules)?))
}

fn lift_situation(situation: wit::Situation) -> Result<Situation, wit::Misuse> {
    let rivals = situation.rivals.iter().map(|claim| serde_json::from_str(claim)).collect::<Result<_, _>>();
    Ok(Situation {
        now: situation.now,
        interval_ms: situation.interval_ms,
        adopt: situation.adopt,
        has_token: situation.has_token,
        socket_up: situation.socket_up,
        definition_terminating: situation.definition_terminating,
        rivals: rivals.map_err(|_| "a claim is damaged")?,
        pending: situation.pending,
        seen: situation.seen.and_then(|item| serde_json::from_str(&item).ok()),
        nudged: situation.nudged,
        memory: situation.memory.and_then(|memory| serde_json::from_str(&memory).ok()).unwrap_or_default(),
    })
}

fn lower_kind(CrdKind { kind, plural, role, .. }: CrdKind) -> wit::CrdKind {
    let role = match role {
        Role::Managed => wit::Role::Managed,
        Role::Companion => wit::Role::Companion,
        Role::Child => wit::Role::Child,
        Role::Inert => wit::Role::Inert,
    };
    wit::CrdKind { kind: kind.to_owned(), plural: plural.to_owned(), role }
}

fn lower_action(action: Action) -> wit::Action {
    match action {
        Action::Save(secret) => wit::Action::Save(secret.to_string()),
        Action::Event(Event { warning, reason, message }) => {
            wit::Action::Event(wit::Event { warning, reason: reason.to_owned(), message })
        }
        Action::Children(children) => wit::Action::Children(children.into_iter().map(lower_child).collect()),
        Action::Companion(companion) => wit::Action::Companion(companion.to_string()),
        Action::Status(status) => wit::Action::Status(status.to_string()),
        Action::Release => wit::Action::Release,
        Action::DropCompanion => wit::Action::DropCompanion,
    }
}

fn lower_child(Child { kind, name, parent, fields, status, digest }: Child) -> wit::Child {
    let (fields, status, parent) = (fields.to_string(), status.to_string(), parent.map(|index| index as u32));
    wit::Child { kind: kind.to_owned(), name, parent, fields, status, digest }
}
