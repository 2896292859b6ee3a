//! A generated value never replaces a live one.

use std::collections::{HashMap, HashSet};

use aileron_protocol::report::{Action, Status};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

use super::command::{Chart, Line, apply_chart, told, upgrade, with_action};
use super::org::Org;
use crate::script::{NOT_FOUND, reply};

const DRAW: &str = "{{- $password := .Values.password | default (randAlphaNum 16) }}\n";
const COMMANDS: [fn(&Chart) -> Line; 3] = [apply_chart, upgrade, |chart| apply_chart(chart).release("r")];

/// A dictionary, whose values are Go expressions.
pub fn secret(name: &str, entries: &[(&str, &str)]) -> String {
    let lines: Vec<String> =
        entries.iter().map(|(key, value)| format!("  {key}: {{{{ {value} | quote }}}}\n")).collect();
    format!("---\nkind: secret\nname: {name}\ntype: dictionary\ndata:\n{}", lines.concat())
}

pub fn url(host: &str) -> String {
    format!(r#"printf "postgres://app:%s@{host}/shop" $password"#)
}

fn database(entries: &[(&str, &str)]) -> Chart {
    Chart::of(&format!("{DRAW}{}", secret("db", entries)))
}

fn plain() -> Chart {
    database(&[("password", "$password")])
}

pub fn value(org: &Org, secret: &str, key: &str) -> String {
    org.get(&format!("secret/{secret}"))["data"][key].as_str().unwrap().to_owned()
}

/// Runs the check for each command that deploys a chart, on an org where that command has deployed `first`.
fn after(first: &Chart, check: impl Fn(&mut Org, fn(&Chart) -> Line)) {
    for command in COMMANDS {
        let mut org = Org::new();
        command(first).succeeds(&mut org);
        org.take_writes();
        check(&mut org, command);
    }
}

#[track_caller]
fn writes_nothing(first: &Chart, second: &Chart) {
    after(first, |org, command| {
        command(second).succeeds(org);
        assert_eq!(org.take_writes(), [""; 0], "{second:?}");
    });
}

#[test]
fn whatever_a_chart_draws_or_derives_stays_as_it_is() {
    for expression in [
        "$password",
        "randAlpha 8",
        "randNumeric 4",
        "randAscii 20",
        "randBytes 16",
        "randInt 1000 9999",
        "uuidv4",
        r#"shuffle "abcdefgh""#,
        "b64enc $password",
        "sha256sum $password",
        "lower $password",
        "trunc 8 $password",
        r#"encryptAES "key" $password"#,
        r#"printf "%s%s" $password (randAlpha 4)"#,
        r#"printf "user=app\npassword=%s\nport=5432" $password"#,
        &url("db"),
    ] {
        let chart = database(&[("password", expression)]);
        writes_nothing(&chart, &chart);
    }
}

#[test]
fn a_renamed_template_keeps_its_password() {
    let renamed = Chart { templates: vec![("renamed.yaml", plain().templates.remove(0).1)], ..plain() };
    writes_nothing(&plain(), &renamed);
}

#[test]
fn a_new_draw_gets_a_value_of_its_own_and_moves_no_other() {
    let more = format!(
        "{{{{- $key := randAlphaNum 16 }}}}{DRAW}{}",
        secret("db", &[("key", "$key"), ("password", "$password")])
    );
    after(&plain(), |org, command| {
        let before = value(org, "db", "password");
        command(&Chart::of(&more)).succeeds(org);
        assert_eq!(value(org, "db", "password"), before);
        assert_ne!(value(org, "db", "key"), before);
    });
}

#[test]
fn a_longer_draw_keeps_the_shorter_password() {
    writes_nothing(&database(&[("password", "randAlphaNum 8")]), &database(&[("password", "randAlphaNum 32")]));
}

#[test]
fn a_password_inside_a_url_stays_while_the_rest_changes() {
    after(&database(&[("url", &url("old"))]), |org, command| {
        let before = value(org, "db", "url");
        command(&database(&[("url", &url("new:5432"))])).succeeds(org);
        assert_eq!(value(org, "db", "url"), before.replace("@old", "@new:5432"));
    });
}

#[test]
fn a_password_that_was_first_given_stays_when_it_no_longer_is() {
    for entries in [&[("password", "$password")][..], &[("url", &url("db"))], &[("a", "$password"), ("b", &url("db"))]]
    {
        for password in ["hunter2", "p@ss:w/rd!", "0123456789abcdef", "0123456789abcdef@home"] {
            let given = Chart { set: vec![format!("password={password}")], ..database(entries) };
            writes_nothing(&given, &database(entries));
        }
    }
}

#[test]
fn a_user_added_to_a_file_gets_a_new_password_and_the_first_keeps_theirs() {
    let both = r#"printf "[app]\npassword = %s\n[backup]\npassword = %s" $password (randAlphaNum 16)"#;
    after(&database(&[("file", r#"printf "[app]\npassword = %s" $password"#)]), |org, command| {
        let before = value(org, "db", "file");
        command(&database(&[("file", both)])).succeeds(org);
        let added = value(org, "db", "file").strip_prefix(&before).unwrap().to_owned();
        assert!(!added.contains(&before[before.len() - 16..]));
    });
}

#[test]
fn a_password_that_is_given_replaces_a_generated_one() {
    after(&plain(), |org, command| {
        command(&Chart { set: vec!["password=hunter2".into()], ..plain() }).succeeds(org);
        assert_eq!(value(org, "db", "password"), "hunter2");
    });
}

#[test]
fn what_is_newly_derived_from_a_password_follows_the_live_one() {
    let client = secret("client", &[("url", &url("db")), ("encoded", "b64enc $password")]);
    after(&plain(), |org, command| {
        org.edit("secret/db")["data"]["password"] = "rotated-by-hand".into();
        command(&Chart::of(&(plain().templates.remove(0).1 + &client))).succeeds(org);
        assert_eq!(value(org, "db", "password"), "rotated-by-hand");
        assert_eq!(value(org, "client", "url"), "postgres://app:rotated-by-hand@db/shop");
        assert_eq!(value(org, "client", "encoded"), BASE64_STANDARD.encode("rotated-by-hand"));
    });
}

#[test]
fn a_password_in_a_workload_or_an_encoded_secret_stays() {
    for manifest in [
        "{kind: workload, name: w, spec: {containers: [{name: c, env: [{name: P, value: '{{ $password }}'}]}]}}",
        "{kind: workload, name: w, spec: {containers: [{name: c, args: [--requirepass, '{{ $password }}', -v]}]}}",
        "{kind: secret, name: s, type: opaque, data: {encoding: base64, payload: '{{ b64enc $password }}'}}",
    ] {
        let chart = Chart::of(&format!("{DRAW}{manifest}"));
        writes_nothing(&chart, &chart);
    }
}

#[test]
fn a_value_that_cannot_be_recognised_stops_the_command_before_any_write() {
    let other = secret("added", &[("a", "1")]);
    let reshaped = secret("db", &[("url", r#"printf "Host=db;Pwd=%s;" $password"#)]);
    after(&database(&[("url", &url("db"))]), |org, command| {
        let live = value(org, "db", "url");
        let told = command(&Chart::of(&format!("{DRAW}{other}{reshaped}"))).fails(org);
        assert!(told.contains("`data.url` of secret db") && told.contains("--regenerate"), "{told}");
        assert!(!told.contains(&live[15..31]));
        assert_eq!(org.take_writes(), [""; 0]);
    });
}

#[test]
fn a_password_whose_key_is_renamed_is_kept_or_stops_the_command() {
    let renamed = database(&[("PASSWORD", "$password")]);
    let mut org = Org::new();
    apply_chart(&plain()).succeeds(&mut org);
    org.take_writes();
    let told = apply_chart(&renamed).fails(&mut org);
    assert!(told.contains("`data.password` of secret db, under another name"), "{told}");
    assert_eq!(org.take_writes(), [""; 0]);

    // A release's seed gives the same value again.
    let mut org = Org::new();
    upgrade(&plain()).succeeds(&mut org);
    let live = value(&org, "db", "password");
    upgrade(&renamed).succeeds(&mut org);
    assert_eq!(value(&org, "db", "PASSWORD"), live);
}

#[test]
fn one_draw_cannot_stand_for_two_live_values() {
    after(&database(&[("a", "randAlphaNum 16"), ("b", "randAlphaNum 16")]), |org, command| {
        assert!(command(&database(&[("a", "$password"), ("b", "$password")])).fails(org).contains("secret db"));
        assert_eq!(org.take_writes(), [""; 0]);
    });
}

#[test]
fn a_live_value_that_an_unquoted_template_would_garble_is_not_written() {
    let chart = Chart::of("kind: secret\nname: db\ntype: dictionary\ndata:\n  password: {{ randAlpha 16 }}\n");
    for password in ["a #b", "a: b", "x\n  injected: y", "'quoted'", "a "] {
        after(&chart, |org, command| {
            org.edit("secret/db")["data"]["password"] = password.into();
            command(&chart).run(org);
            assert_eq!(org.take_writes(), [""; 0], "{password}");
        });
    }
}

#[test]
fn only_regenerate_draws_again() {
    after(&plain(), |org, command| {
        let before = value(org, "db", "password");
        let outcome = command(&plain()).flag("--regenerate").succeeds(org);
        assert_eq!(with_action(&outcome, Action::Update), ["secret db"]);
        let regenerated = value(org, "db", "password");
        assert!(regenerated != before && !format!("{outcome:?}").contains(&regenerated));
        command(&plain()).succeeds(org);
        assert_eq!(value(org, "db", "password"), regenerated);
    });
}

#[test]
fn a_release_that_adopts_what_apply_made_keeps_its_password() {
    let mut org = Org::new();
    apply_chart(&plain()).succeeds(&mut org);
    let before = value(&org, "db", "password");
    upgrade(&plain()).succeeds(&mut org);
    assert_eq!(value(&org, "db", "password"), before);
}

#[test]
fn a_check_that_cannot_run_stops_the_command() {
    for (status, body) in [(403, "{message: denied}"), (500, ""), (404, "{message: no route}"), (0, "timed out")] {
        after(&plain(), |org, command| {
            org.fault = Some(Box::new(move |call| call.ends_with("/db/-reveal").then(|| reply(status, body))));
            assert!(command(&plain()).fails(org).contains("cannot read secret db"));
            assert_eq!(org.take_writes(), [""; 0]);
        });
    }
}

#[test]
fn a_token_that_may_not_reveal_can_still_create_and_plan() {
    let mut org = Org::new();
    org.fault = Some(Box::new(|call| call.ends_with("/-reveal").then(|| reply(403, "{message: denied}"))));
    apply_chart(&plain()).succeeds(&mut org);
    apply_chart(&plain()).flag("--dry-run").succeeds(&mut org);
    assert_eq!(org.take_writes(), ["POST /org/o/secret/db"]);
}

#[test]
fn a_secret_that_was_deleted_is_made_again_with_the_password_that_its_client_has() {
    let both = Chart::of(&(plain().templates.remove(0).1 + &secret("client", &[("url", &url("db"))])));
    let mut org =
        Org::with("{kind: secret, name: client, type: dictionary, data: {url: 'postgres://app:live@db/shop'}}");
    apply_chart(&both).succeeds(&mut org);
    assert_eq!(value(&org, "db", "password"), "live");
}

#[test]
fn a_password_that_appears_after_the_check_is_not_replaced() {
    let mut org = Org::with("{kind: secret, name: db, type: dictionary, data: {password: theirs}}");
    let is_first = std::cell::Cell::new(true);
    let not_yet = move |call: &str| call.ends_with("/-reveal") && is_first.replace(false);
    org.fault = Some(Box::new(move |call| not_yet(call).then(|| reply(404, NOT_FOUND))));
    assert!(apply_chart(&plain()).fails(&mut org).contains("would replace the live one in `data.password`"));
    assert_eq!(value(&org, "db", "password"), "theirs");
}

const SHAPES: [&str; 8] = [
    "%s",
    "postgres://app:%s@db/shop",
    "postgres://other:%s@db:5432",
    "redis://:%s@cache",
    "password=%s",
    "user = app\\npassword = %s\\n",
    "Host=db;Password=%s;Pooling=true",
    "{\\\"password\\\": \\\"%s\\\"}",
];

fn users() -> impl Strategy<Value = Vec<&'static str>> {
    subsequence(vec!["admin", "app", "backup"], 1..=3).prop_shuffle()
}

proptest! {
    #![proptest_config(Config { cases: crate::cases(150), rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_command_keeps_the_live_password_or_writes_nothing(
        password in prop_oneof!["[A-Za-z0-9]{16}", "[A-Za-z0-9]{6,24}", "[a-z]{3}[!-~]{1,20}", "[a-z]{16}@[a-z]{4}"],
        (before, after) in (select(&SHAPES[..]), select(&SHAPES[..])),
        command in select(&COMMANDS[..]),
    ) {
        let chart = |shape| database(&[("value", &format!("printf \"{shape}\" $password"))]);
        let mut org = Org::new();
        command(&Chart { set: vec![format!("password={password}")], ..chart(before) }).succeeds(&mut org);
        org.take_writes();
        let outcome = command(&chart(after)).run(&mut org);
        let live: &Value = &org.get("secret/db")["data"]["value"];
        prop_assert!(live.as_str().unwrap().contains(&password), "{}", live);
        if outcome.status != Status::Succeeded || before == after {
            prop_assert_eq!(org.take_writes(), [""; 0], "{}", told(&outcome));
        }
    }

    #[test]
    fn each_user_in_a_file_keeps_a_password_of_their_own_as_others_come_go_and_move(
        (before, after) in (users(), users()),
        entry in select(&["USER=%s", "[USER]\\npassword = %s", "USER:%s@db", "- {name: USER, password: %s }"][..]),
        command in select(&COMMANDS[..]),
    ) {
        let chart = |users: &[&str]| {
            let lines: Vec<String> = users.iter().map(|user| entry.replace("USER", user)).collect();
            let draws = " (randAlphaNum 16)".repeat(users.len());
            database(&[("file", &format!("printf \"{}\"{draws}", lines.join("\\n")))])
        };
        let passwords = |org: &Org, users: &[&'static str]| -> HashMap<&str, String> {
            let file = value(org, "db", "file");
            let words = file.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() == 16);
            users.iter().copied().zip(words.map(str::to_owned)).collect()
        };
        let mut org = Org::new();
        command(&chart(&before)).succeeds(&mut org);
        let old = passwords(&org, &before);
        org.take_writes();
        if command(&chart(&after)).run(&mut org).status != Status::Succeeded {
            prop_assert!(before != after && org.take_writes().is_empty());
            return Ok(());
        }
        let new = passwords(&org, &after);
        prop_assert_eq!(new.values().collect::<HashSet<_>>().len(), after.len(), "{:?}", new);
        for (user, password) in &new {
            prop_assert!(old.get(user).is_none_or(|old| old == password), "{:?} {:?}", old, new);
        }
    }
}
