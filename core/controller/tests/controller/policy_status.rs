use aileron_controller::policy_status;
use aileron_protocol::operator::PolicyStatusTask;
use aileron_protocol::policy::{Capabilities, State};
use serde_json::{Value, json};

use crate::support::{drive, no_effect};

fn status(last: &Value, state: State, violators: usize) -> Option<Value> {
    let object = json!({"metadata": {"generation": 2}, "status": last}).to_string();
    let violators = (0..violators).rev().map(|number| (format!("n/{number:02}"), None)).collect();
    let task = PolicyStatusTask { object, state, problems: Vec::new(), violators };
    drive(async |host| policy_status(host, task), 0, no_effect).unwrap().map(|update| update.status.parse().unwrap())
}

fn ready() -> State {
    State::Ready(Capabilities { code: "sha256:1".to_owned(), transforms: false, checks: true })
}

#[test]
fn it_counts_all_violators_and_names_the_first_twenty() {
    let status = status(&Value::Null, ready(), 25).unwrap();
    assert_eq!([&status["violations"], &status["digest"]], [&json!(25), &json!("sha256:1")]);
    assert_eq!(status["violatingObjects"].as_array().unwrap().last().unwrap(), "n/19");
}

#[test]
fn neither_a_restart_nor_the_same_news_rewrites_it() {
    let last = status(&Value::Null, ready(), 1).unwrap();
    assert_eq!([status(&last, ready(), 1), status(&last, State::Loading, 0)], [None, None]);
    assert_eq!(status(&Value::Null, State::Loading, 0).unwrap()["conditions"][1]["type"], "Reconciling");
    let broken = &status(&last, State::Broken("no".to_owned()), 0).unwrap()["conditions"][1];
    assert_eq!([&broken["type"], &broken["reason"], &broken["message"]], ["Stalled", "LoadFailed", "no"]);
}

#[test]
fn exceptions_are_counted_apart_and_one_that_expires_is_an_event() {
    let exceptions = json!([{"reason": "old", "expires": "1970-01-02"}, {"reason": "new", "expires": "1971-01-01"}]);
    let update = |last: &Value, day: u64| {
        let object = json!({"spec": {"exceptions": exceptions}, "status": last}).to_string();
        let violators = [("a", None), ("b", Some(1)), ("c", Some(1))].map(|(name, by)| (name.to_owned(), by)).into();
        let task = PolicyStatusTask { object, state: ready(), problems: Vec::new(), violators };
        let update = drive(async |host| policy_status(host, task), day * 86_400_000, no_effect).unwrap().unwrap();
        (update.status.parse::<Value>().unwrap(), Vec::from_iter(update.events.into_iter().map(|event| event.reason)))
    };
    let (first, events) = update(&Value::Null, 0);
    assert_eq!((json!([first["violations"], first["excepted"]]), events), (json!([1, 2]), vec!["Loaded".to_owned()]));
    assert_eq!(
        first["exceptions"][1],
        json!({"reason": "new", "expires": "1971-01-01", "expired": false, "objects": 2})
    );
    assert_eq!(update(&first, 1).1, ["ExceptionExpired"]);
}
