//! A release's records: what is written, and what is read back.

use std::io::{Read, Write};

use aileron_protocol::{Completion, Effect, Job};
use aileron_reconcile::reconcile::Api;
use aileron_reconcile::release::{
    self, ChartRecord, Draft, Intent, Phase, Proposal, ReleaseError, ReleaseHistory, ReleaseResult,
};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use crate::driver::drive;
use crate::org::Org;
use crate::resources;

/// `cpln helm`'s name for the records of `My_Shop`: a legal name, and the start of its SHA-1 in Crockford's base 32.
const STEM: &str = "cpln-helm-release-my-shop-jacnjayd";

fn record(number: u32) -> String {
    format!("secret/{STEM}-v{number}")
}

fn run<T>(org: &mut Org, work: impl AsyncFnOnce(Api<'_>) -> T) -> T {
    let perform = |effect| {
        let Effect::Api(request) = effect else { panic!("it asks for {effect:?}") };
        Completion::Reply(org.answer(&request))
    };
    drive(Job::new(async |host| work(Api::new(host, 1)).await), 0, perform).0
}

fn open(org: &mut Org) -> Result<ReleaseHistory, ReleaseError> {
    run(org, async |api| ReleaseHistory::open(api, "o", "My_Shop").await)
}

/// Records a revision that holds only this group, and gives the links of what it would prune.
fn deploy(org: &mut Org, group: &str, result: ReleaseResult) -> Vec<String> {
    let chart = ChartRecord {
        metadata: r#"{"name": "shop", "version": "1.2.3"}"#.into(),
        values: r#"{"ratio":1.0}"#.into(),
        gvc: Some("g".into()),
        seed: group.into(),
        ..ChartRecord::default()
    };
    let resources = resources(&format!("{{kind: group, name: {group}}}"));
    let proposal =
        Proposal { intent: Intent::Deploy(Box::new(chart)), resources, prunes: true, description: None, now: 0 };
    let history = open(org).unwrap();
    run(org, async |api| {
        let draft = Draft::new(api, &history, proposal).await.unwrap();
        draft.record(api, &Phase::Begin).await.unwrap();
        draft.record(api, &Phase::End(result)).await.unwrap();
        draft.prune_candidates.iter().map(|candidate| candidate.id.path()).collect()
    })
}

fn deployed(groups: &[&str]) -> Org {
    let mut org = Org::new();
    for group in groups {
        deploy(&mut org, group, ReleaseResult::default());
    }
    org
}

fn statuses(org: &mut Org) -> Vec<String> {
    open(org).unwrap().rows().unwrap().iter().map(|row| format!("{} {}", row.number, row.status)).collect()
}

fn payload(org: &Org, number: u32) -> Value {
    let packed = BASE64_STANDARD.decode(org.get(&record(number))["data"]["payload"].as_str().unwrap()).unwrap();
    let mut text = String::new();
    flate2::read::GzDecoder::new(&packed[..]).read_to_string(&mut text).unwrap();
    text.parse().unwrap()
}

fn pack(body: &Value) -> String {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(body.to_string().as_bytes()).unwrap();
    BASE64_STANDARD.encode(packer.finish().unwrap())
}

#[test]
fn what_is_recorded_is_read_back() {
    let mut org = deployed(&["a"]);
    let result = ReleaseResult { now: 1500, ..ReleaseResult::default() };
    assert_eq!(deploy(&mut org, "b", result), ["/org/o/group/a"]);
    assert_eq!(statuses(&mut org), ["1 superseded", "2 deployed"]);

    let history = open(&mut org).unwrap();
    let base = history.render_base(false, true, None).unwrap();
    assert_eq!((base.gvc.as_deref(), base.earlier.values.as_deref()), (Some("g"), Some(r#"{"ratio":1.0}"#)));
    assert_eq!(history.seed().unwrap(), b"b");
    let listed = run(&mut org, async |api| release::list(api, "o").await).unwrap();
    let [row] = &listed[..] else { panic!("{listed:?}") };
    assert_eq!([&row.name, &row.chart, &row.version], ["My_Shop", "shop", "1.2.3"]);
    assert_eq!([&row.updated, &row.description], ["1970-01-01T00:00:01.500Z", "Upgrade complete"]);
}

#[test]
fn a_record_has_the_name_tags_and_versions_of_cpln_helm() {
    let org = deployed(&["a"]);
    let tags = json!({"schemaVersion": "4", "owner": "cpln", "name": "My_Shop", "version": 1, "status": "deployed",
        "cpln/cli-generated": true, "cpln/helm": true});
    assert_eq!(org.get(&record(1))["tags"], tags);
    let body = payload(&org, 1);
    assert_eq!((&body["schemaVersion"], &body["aileron"]["version"]), (&json!("4"), &json!(1)));
    assert_eq!(body["info"]["resources"][0]["link"], "/org/o/group/a");
}

#[test]
fn a_rollback_goes_to_the_last_revision_that_worked_before() {
    let target = |org: &mut Org, number| open(org).unwrap().rollback_manifests(number);
    let mut org = deployed(&["a"]);
    assert!(matches!(target(&mut org, None), Err(ReleaseError::NothingToRestore(_))));
    deploy(&mut org, "b", ReleaseResult::default());
    assert_eq!(target(&mut org, None).unwrap().name, "revision 1");

    deploy(&mut org, "c", ReleaseResult { failure: Some("no".into()), ..ReleaseResult::default() });
    assert_eq!(statuses(&mut org), ["1 superseded", "2 deployed", "3 failed"]);
    assert_eq!(target(&mut org, None).unwrap().name, "revision 2");
    assert!(matches!(target(&mut org, Some(3)), Err(ReleaseError::NoSuchRevision(_, 3))));
    let first = String::from_utf8(target(&mut org, Some(1)).unwrap().bytes).unwrap();
    assert_eq!(resources(&first)[0].id.path(), "/org/o/group/a");
}

#[test]
fn the_limit_drops_old_revisions_unless_they_list_what_is_still_to_be_deleted() {
    let limited = |remaining| ReleaseResult { most_revisions: 2, remaining, ..ReleaseResult::default() };
    let mut org = deployed(&["a", "b", "c"]);
    deploy(&mut org, "d", limited(Vec::new()));
    assert_eq!(statuses(&mut org), ["3 superseded", "4 deployed"]);
    for group in ["e", "f"] {
        deploy(&mut org, group, limited(vec!["/org/o/group/d".into()]));
    }
    assert_eq!(statuses(&mut org), ["4 superseded", "5 superseded", "6 deployed"]);
}

#[test]
fn a_record_that_is_damaged_or_of_an_unknown_version_stops_the_release() {
    let mut org = deployed(&["a"]);
    let with = |key: &str, value: Value| {
        let mut body = payload(&org, 1);
        body[key] = value;
        pack(&body)
    };
    let older = with("schemaVersion", json!("3"));
    for unreadable in [
        "not base64".into(),
        "bm90IGd6aXA=".into(),
        with("schemaVersion", json!("5")),
        with("version", json!(2)),
        with("info", json!({})),
    ] {
        org.edit(&record(1))["data"]["payload"] = unreadable.into();
        assert!(matches!(open(&mut org), Err(ReleaseError::Unreadable(name)) if name == format!("{STEM}-v1")));
    }
    org.edit(&record(1))["data"]["payload"] = older.into();
    assert_eq!(statuses(&mut org), ["1 deployed"]);
}
