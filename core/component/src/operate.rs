//! The `operate` interface.

use aileron_engine::crds::{self, CrdKind, Role};
use aileron_engine::operate::{
    self, Action, Admission, Child, Event, Move, Plan, Review, Sighting, Situation, Standards, Subject, Summary,
    Unanswered,
};
use serde_json::json;

use crate::Component;
use crate::api::{lift_replies, lower_request};
use crate::bindings::exports::aileron::engine::operate as wit;
use crate::lint::lift_rules;
use crate::screening::{lift_screening, lift_state, lower_calls};

impl wit::Guest for Component {
    fn kinds() -> Result<Vec<wit::CrdKind>, wit::Misuse> {
        Ok(crds::kinds().map(lower_kind).collect())
    }

    fn definitions() -> Result<String, wit::Misuse> {
        Ok(crds::definitions())
    }

    fn survey(subject: wit::Subject, screening: wit::Screening) -> Result<wit::Summary, wit::Misuse> {
        let Summary {
            org,
            link,
            claim,
            synced,
            needs,
            settled,
            collection,
            interest,
            policy,
            violated,
            interval_ms,
            is_held,
            passes_brake,
            leaving,
            admits_secrets,
        } = operate::survey(&lift_subject(&subject, screening)?.0);
        let (claim, interest) = (json!(claim).to_string(), interest.map(|interest| interest.to_string()));
        Ok(wit::Summary {
            org,
            link,
            claim,
            synced,
            needs,
            settled,
            collection,
            interest,
            policy,
            violated,
            interval_ms,
            is_held,
            passes_brake,
            leaving: leaving.map(|leaving| json!(leaving).to_string()),
            admits_secrets,
        })
    }

    fn screen(subject: wit::Subject, screening: wit::Screening) -> Result<wit::Calls, wit::Misuse> {
        let (mut subject, standards) = lift_subject(&subject, screening)?;
        Ok(lower_calls(subject.screen(&standards).err().unwrap_or_default()))
    }

    fn sightings(items: String, socket_up: bool) -> Result<Vec<wit::Sighting>, wit::Misuse> {
        let items = serde_json::from_str(&items).map_err(|_| "a page of a list is not a JSON array")?;
        let lower = |Sighting { link, fingerprint, item }| wit::Sighting { link, fingerprint, item: item.to_string() };
        Ok(operate::sightings(items, socket_up).into_iter().map(lower).collect())
    }

    fn operate(
        subject: wit::Subject,
        screening: wit::Screening,
        situation: wit::Situation,
        replies: Vec<wit::Reply>,
    ) -> Result<wit::Move, wit::Misuse> {
        let (mut subject, standards) = lift_subject(&subject, screening)?;
        subject.screen(&standards).map_err(|_| "an object was not screened")?;
        Ok(match operate::operate(&subject, &lift_situation(situation)?, &lift_replies(replies)) {
            Move::Protect => wit::Move::Protect,
            Move::Survey => wit::Move::Survey,
            Move::Send(request) if request.is_for_cluster() => wit::Move::Call(lower_request(request)),
            Move::Send(request) => wit::Move::Send(lower_request(request)),
            Move::Done(Plan { actions, again_after_ms, reason, memory }) => wit::Move::Done(wit::Plan {
                actions: actions.into_iter().map(lower_action).collect(),
                again_after_ms,
                reason: reason.to_owned(),
                memory: json!(memory).to_string(),
            }),
        })
    }

    fn needed(
        link: String,
        leaving: Vec<String>,
        wanted: Vec<String>,
        replies: Vec<wit::Reply>,
    ) -> Result<Result<Vec<(String, String)>, Vec<wit::Request>>, wit::Misuse> {
        let leaving = leaving.iter().map(|it| serde_json::from_str(it)).collect::<Result<_, _>>();
        let leaving = leaving.map_err(|_| "a summary is damaged")?;
        Ok(match operate::needed(&link, leaving, &wanted, &lift_replies(replies)) {
            Ok(all) => Ok(all.into_iter().map(|(link, needed)| (link, json!(needed).to_string())).collect()),
            Err(requests) => Err(requests.into_iter().map(lower_request).collect()),
        })
    }

    fn review(
        body: Vec<u8>,
        rules: Vec<String>,
        precinct: String,
        screening: wit::Screening,
    ) -> Result<Result<wit::Reviewed, wit::Calls>, wit::Misuse> {
        let standards = lift_standards(&rules, &precinct, screening)?;
        Ok(match Review::read(&body).and_then(|review| review.judge(&standards)) {
            Ok(admission) => Ok(lower_admission(admission)),
            Err(Unanswered::NotAReview) => Ok(wit::Reviewed::NotAReview),
            Err(Unanswered::Loading) => Ok(wit::Reviewed::Loading),
            Err(Unanswered::Calls(calls)) => Err(lower_calls(calls)),
        })
    }

    fn policy_in_review(body: Vec<u8>) -> Result<Option<String>, wit::Misuse> {
        let review = Review::read(&body).ok().filter(|review| review.with_same_content().is_none());
        Ok(review.and_then(|review| Some(review.written()?.to_string())))
    }

    fn answer_review(body: Vec<u8>, errors: Vec<String>) -> Result<wit::Reviewed, wit::Misuse> {
        Ok(Review::read(&body).map_or(wit::Reviewed::NotAReview, |review| lower_admission(review.answer(&errors))))
    }

    fn policy_status(
        object: String,
        state: wit::State,
        violators: Vec<String>,
        now: u64,
    ) -> Result<Option<String>, wit::Misuse> {
        let object = serde_json::from_str(&object).map_err(|_| "a policy is not JSON")?;
        Ok(operate::policy_status(&object, &lift_state(state), violators, now).map(|status| status.to_string()))
    }
}

fn lift_standards(rules: &[String], precinct: &str, screening: wit::Screening) -> Result<Standards, wit::Misuse> {
    Ok(Standards {
        lint: lift_rules(rules)?,
        screening: lift_screening(screening)?,
        precinct: crate::platform::lift_precinct(precinct)?,
    })
}

fn lift_subject(subject: &wit::Subject, screening: wit::Screening) -> Result<(Subject, Standards), wit::Misuse> {
    let [object, companion] = [&subject.object, &subject.companion].map(|json| json.as_deref().map(str::as_bytes));
    let standards = lift_standards(&subject.rules, &subject.precinct, screening)?;
    Ok((Subject::new(object, companion, &subject.cluster, &standards), standards))
}

fn lower_admission(Admission { allowed, response }: Admission) -> wit::Reviewed {
    wit::Reviewed::Answered(wit::Admission { allowed, response: response.to_string() })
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
        braked: situation.braked,
        needed: situation.needed.and_then(|needed| serde_json::from_str(&needed).ok()),
        has_neighbour: situation.has_neighbour,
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
        Action::Edit(patch) => wit::Action::Edit(patch.to_string()),
        Action::Release => wit::Action::Release,
        Action::DropCompanion => wit::Action::DropCompanion,
    }
}

fn lower_child(Child { kind, name, parent, fields, status, digest }: Child) -> wit::Child {
    let (fields, status, parent) = (fields.to_string(), status.to_string(), parent.map(|index| index as u32));
    wit::Child { kind: kind.to_owned(), name, parent, fields, status, digest }
}
