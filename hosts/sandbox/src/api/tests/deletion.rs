use super::*;

const VOLUME_SET: &str = "~/gvc/g/volumeset/v";

#[test]
fn a_deleted_workload_lingers() {
    let mut api = Fixture::new();
    api.put(WORKLOAD, workload(json!({})));
    assert_eq!([api.delete(WORKLOAD), api.delete(WORKLOAD)], [202, 404]);
    assert_eq!(api.status("PUT", WORKLOAD, workload(json!({}))), 409);
    api.wait(99);
    assert!(api.exists(WORKLOAD));
    api.wait(1);
    assert!(!api.exists(WORKLOAD));
}

#[test]
fn a_mounted_volume_set_blocks_its_own_deletion_and_its_gvcs() {
    let mut api = Fixture::new();
    api.put(WORKLOAD, mounting("v"));
    api.put(VOLUME_SET, volume_set());
    assert_eq!([api.delete(VOLUME_SET), api.delete("~/gvc/g")], [400, 400]);
    api.put(WORKLOAD, mounting("other"));
    assert_eq!([api.delete(VOLUME_SET), api.delete("~/gvc/g")], [202, 202]);
    assert!(api.0.links().is_empty());
}

#[test]
fn a_timer_does_not_outlive_its_resource() {
    let mut api = Fixture::new();
    api.put(VOLUME_SET, volume_set());
    assert_eq!([api.delete(VOLUME_SET), api.delete("~/gvc/g")], [202, 202]);
    api.put("~/gvc/g", json!({}));
    api.put(VOLUME_SET, volume_set());
    api.wait(1000);
    assert!(api.exists(VOLUME_SET));
}

#[test]
fn some_resources_cannot_be_deleted() {
    let mut api = Fixture::new();
    api.put("~/gvc/a", json!({ "tags": { "cpln/protected": true } }));
    api.put("~/gvc/b", json!({ "tags": { "cpln/protected": "true" } }));
    api.put("~/auditctx/a", json!({}));
    api.put("~/location/mine", json!({ "provider": "byok" }));
    let cases = [
        ("~", 405),
        ("~/auditctx/a", 405),
        ("~/location/aws-us-east-2", 405),
        ("~/group/superusers", 400),
        ("~/policy/viewers-org", 400),
        ("~/gvc/a", 400),
        ("~/gvc/b", 400),
        ("~/gvc/missing", 404),
        ("~/location/mine", 202),
    ];
    for (target, expected) in cases {
        assert_eq!(api.delete(target), expected, "{target}");
    }
}

#[test]
fn an_ip_set_stays_while_it_is_bound_and_a_little_longer() {
    let balanced = workload(json!({ "loadBalancer": { "direct": { "enabled": true, "ipSet": "//ipset/a" } } }));
    let dedicated = json!({ "spec": { "loadBalancer": { "dedicated": true, "ipSet": "//ipset/a" } } });
    let cases = [
        (WORKLOAD, &balanced, ("PUT", WORKLOAD, workload(json!({})))),
        (WORKLOAD, &balanced, ("PUT", "~/ipset/a", json!({}))),
        (WORKLOAD, &balanced, ("DELETE", "~/gvc/g", Value::Null)),
        ("~/gvc/g", &dedicated, ("PUT", "~/gvc/g", json!({}))),
    ];
    for (user, body, (method, target, release)) in cases {
        let mut api = Fixture::new();
        api.put(user, body.clone());
        for ip_set in ["~/ipset/a", "~/ipset/one-way"] {
            api.put(ip_set, json!({ "spec": { "link": user.replace('~', "/") } }));
        }
        api.wait(1000);
        assert_eq!([api.delete("~/ipset/a"), api.delete("~/ipset/one-way")], [400, 202]);
        api.ok(method, target, release);
        api.wait(99);
        assert_eq!(api.delete("~/ipset/a"), 400);
        api.wait(1);
        assert_eq!(api.delete("~/ipset/a"), 202);
    }
}
