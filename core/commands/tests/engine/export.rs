//! `aileron export`, from an org in memory.

use aileron_commands::start;
use aileron_protocol::command::{ExportTask, Target};
use aileron_protocol::report::File;
use aileron_protocol::{Completion, Effect, JobError, Output, Setting, Task};
use serde_json::json;

use crate::driver::drive;
use crate::safety::org::Org;
use crate::yaml;

const LIVE: &str = "
- {kind: gvc, name: other}
- {kind: identity, name: i, gvc: g, description: i, tags: {team: a}}
- {kind: secret, name: db, type: dictionary, data: {password: Canary-93kd}}
";

fn task(links: &[&str]) -> ExportTask {
    let links = links.iter().map(|link| (*link).to_owned()).collect();
    let (is_folder, reveal, with_defaults, keep) = (true, false, false, false);
    ExportTask {
        org: Some("o".into()),
        gvc: None,
        links,
        target: Target::Cpln,
        namespace: None,
        is_folder,
        reveal,
        with_defaults,
        keep,
    }
}

fn export(org: &mut Org, task: ExportTask) -> Result<Vec<File>, String> {
    let perform = |effect| {
        let Effect::Api(request) = effect else { panic!("it asks for {effect:?}") };
        Completion::Reply(org.answer(&request))
    };
    match drive(start(Task::Export(task)), 0, perform).0 {
        Ok(Output::Files(files)) => Ok(files),
        Err(JobError::Other(cause)) => Err(cause),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_link_selects_a_kind_a_resource_or_all_that_a_gvc_holds() {
    let paths = |task| {
        let mut paths: Vec<String> =
            export(&mut Org::with(LIVE), task).unwrap().into_iter().map(|file| file.path).collect();
        paths.sort();
        paths
    };
    let (gvc, identity) = ("gvc/g/gvc.yaml", "gvc/g/identity/i.yaml");
    assert_eq!(paths(task(&[])), [gvc, identity, "gvc/other/gvc.yaml", "secret/db.yaml"]);
    assert_eq!(paths(task(&["//gvc/g"])), [gvc, identity]);
    assert_eq!(paths(task(&["identity", "//gvc/g/identity/i"])), [identity]);
    let flag = Some(Setting { value: "other".into(), from_flag: true });
    assert_eq!(paths(ExportTask { gvc: flag, ..task(&[]) }), ["gvc/other/gvc.yaml"]);
}

#[test]
fn what_the_server_adds_is_left_out() {
    let mut org = Org::with(LIVE);
    org.edit("identity/i")["tags"]["aileron.cpln.io/owner"] = json!("v1/release/r");
    org.edit("identity/i")["status"] = json!({"objectName": "i"});
    let files = export(&mut org, task(&["identity"])).unwrap();
    assert_eq!(yaml(&files[0].text), yaml("{kind: identity, name: i, gvc: g, tags: {team: a}}"));
}

#[test]
fn a_secret_is_not_even_read_unless_it_is_to_be_revealed() {
    let mut org = Org::with(LIVE);
    let withheld = export(&mut org, task(&["secret"])).unwrap().remove(0);
    assert_eq!(yaml(&withheld.text), yaml("{kind: secret, name: db, type: dictionary}"));
    assert!(!withheld.is_private && !org.calls.iter().any(|call| call.contains("-reveal")));

    let revealed = export(&mut org, ExportTask { reveal: true, ..task(&["secret"]) }).unwrap().remove(0);
    assert_eq!(yaml(&revealed.text)["data"], json!({"password": "Canary-93kd"}));
    assert!(revealed.is_private);
}

#[test]
fn one_link_that_leads_nowhere_fails_the_whole_export() {
    for (link, cause) in [
        ("//secret/gone", "secret gone does not exist"),
        ("//gvc/gone/identity", "gvc gone does not exist"),
        ("//identity/i", "//identity/i needs a GVC"),
        ("/org/p/secret/db", "/org/p/secret/db is not in the org o"),
        ("secrte", "\"secrte\" is not a kind"),
    ] {
        let error = export(&mut Org::with(LIVE), task(&["//secret/db", link])).unwrap_err();
        assert!(error.starts_with(cause), "{error}");
    }
}
