use super::jobs::{cron, message, run, stage};
use super::*;
use crate::json::{items, text};

fn add(api: &mut Fixture, reference: &str) -> String {
    api.0.add_image(&reference.parse().unwrap()).unwrap()
}

#[test]
fn images_are_resources_of_their_org() {
    let mut api = Fixture::with(Options { images: vec!["demo/app:1".parse().unwrap()], ..Options::default() });
    let digest = add(&mut api, "demo/team/app:2");
    let image = api.get("~/image/team/app:2");
    let fields = json!([image["kind"], image["name"], image["repository"], image["tag"], image["digest"]]);
    assert_eq!(fields, json!(["image", "team/app:2", "team/app", "2", digest]));
    assert_ne!(api.get("~/image/app:1")["digest"], digest);
    assert!(!api.exists("~/image/app:2") && !api.exists("/org/other/image/app:1"));
    let query = json!({ "spec": { "terms": [{ "property": "repository", "value": "app" }] } });
    assert_eq!(items(&api.ok("POST", "~/image/-query", query)["items"]).len(), 1);
    assert_eq!(api.0.links(), ["/org/demo/gvc/g"]);
}

#[test]
fn a_pinned_image_must_be_in_the_registry_of_its_org() {
    let digest = add(&mut Fixture::new(), "demo/app:1");
    let image = format!("//image/app:1@{digest}");
    let mut api = Fixture::new();
    api.put(WORKLOAD, cron("//image/unpinned:1"));
    let (pinned, unpinned) = (run(&mut api, json!({ "image": image })), run(&mut api, json!({})));
    let web = "~/gvc/g/workload/web";
    api.put(web, workload(json!({ "containers": [{ "name": "main", "image": image }] })));
    add(&mut api, "other/app:1");
    api.wait(1000);
    assert_eq!([stage(&mut api, &pinned), stage(&mut api, &unpinned)], ["failed", "completed"]);
    let reason = format!("The image cannot be pulled: the registry does not have demo/app@{digest}");
    assert_eq!(message(&mut api, &pinned), reason);
    assert_eq!(text(&api.get(&format!("{web}/deployment/aws-us-east-2"))["status"]["message"]), reason);

    add(&mut api, "demo/app:1");
    api.wait(300);
    assert_eq!(api.get(web)["health"]["readiness"], "ready");
}

#[test]
fn senseless_references_are_refused() {
    for reference in ["", "app:1", "demo/app", "demo/app:", "demo/App:1", "demo/../app:1", "demo/app:1@x", "/app:1"] {
        assert!(reference.parse::<crate::ImageReference>().is_err(), "{reference}");
    }
}
