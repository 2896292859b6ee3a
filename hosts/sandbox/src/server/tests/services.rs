//! The registry, and the tokens and control paths of jobs, logs and images.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::*;
use crate::image::digest_of;
use crate::{OrgToken, RegistryUrl};

const LOGS: &str = "loki/api/v1/query_range?query=%7Bgvc%3D%22g%22%7D";
const LINK: &str = "/org/demo/gvc/g/workload/w";

fn login(token: &str) -> String {
    format!("Authorization: Basic {}\r\n", STANDARD.encode(format!("<token>:{token}")))
}

fn status(reply: &str) -> u16 {
    reply[9..12].parse().unwrap()
}

fn header<'a>(reply: &'a str, name: &str) -> &'a str {
    reply.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": ")).unwrap()
}

#[test]
fn an_image_is_pushed_and_pulled() {
    let (_runtime, sandbox) = start(Options::default());
    let ask = |line: &str, headers: &str, body: &str| send(&sandbox, line, &(login("t") + headers), body);
    let (config, layer) = (digest_of(b"{}"), digest_of(b"abcdef"));
    let manifest =
        json!({ "schemaVersion": 2, "config": { "digest": config }, "layers": [{ "digest": layer }] }).to_string();
    let put =
        |reference: &str| ask(&format!("PUT /v2/demo/app/manifests/{reference}"), "Content-Type: a/b\r\n", &manifest);

    let whole = format!("POST /v2/demo/app/blobs/uploads/?digest={}", config.replace(':', "%3A"));
    assert_eq!([status(&ask(&whole, "", "other")), status(&ask(&whole, "", "{}"))], [400, 201]);
    assert_eq!(body(&put("1"))["errors"][0]["code"], "MANIFEST_BLOB_UNKNOWN");

    let opened = ask("POST /v2/demo/app/blobs/uploads/", "", "");
    let upload = header(&opened, "location");
    assert_eq!(header(&ask(&format!("PATCH {upload}"), "Content-Range: 0-2\r\n", "abc"), "range"), "0-2");
    assert_eq!(status(&ask(&format!("PATCH {upload}"), "Content-Range: 0-2\r\n", "abc")), 416);
    assert_eq!(status(&ask(&format!("PUT {upload}?digest={layer}"), "", "def")), 201);
    assert_eq!([status(&put(&layer)), status(&put("1"))], [400, 201]);

    let digest = digest_of(manifest.as_bytes());
    assert!(ask(&format!("GET /v2/demo/app/manifests/{digest}"), "", "").ends_with(&manifest));
    let found = ask("HEAD /v2/demo/app/manifests/1", "", "");
    assert_eq!([header(&found, "docker-content-digest"), header(&found, "content-type")], [&digest, "a/b"]);
    let blob = ask(&format!("HEAD /v2/demo/app/blobs/{layer}"), "", "");
    assert!(header(&blob, "content-length") == "6" && blob.ends_with("\r\n\r\n"), "{blob}");
    assert_eq!(status(&ask(&format!("GET /v2/other/app/blobs/{layer}"), "", "")), 404);

    assert_eq!(body(&send(&sandbox, "GET /org/demo/image/app:1", TOKEN, ""))["digest"], digest);
    send(&sandbox, "DELETE /org/demo/image/app:1", TOKEN, "");
    assert_eq!(status(&ask("GET /v2/demo/app/manifests/1", "", "")), 404);
}

#[test]
fn an_org_token_works_only_in_its_org() {
    let (_runtime, sandbox) = start(Options {
        token: Some("t".to_owned()),
        org_tokens: vec!["own=demo".parse().unwrap()],
        images: vec!["demo/app:1".parse().unwrap(), "other/app:1".parse().unwrap()],
        ..Options::default()
    });
    for (org, expected) in [("demo", 200), ("other", 403)] {
        for line in [format!("GET /org/{org}"), format!("GET /logs/org/{org}/{LOGS}")] {
            assert_eq!(status(&send(&sandbox, &line, "Authorization: own\r\n", "")), expected, "{line}");
            assert_eq!(status(&send(&sandbox, &line, "", "")), 401, "{line}");
        }
        assert_eq!(status(&send(&sandbox, &format!("GET /v2/{org}/app/manifests/1"), &login("own"), "")), expected);
        assert_eq!(crate::lock(&sandbox.shared.tokens).may_watch("own", [org].into_iter()), expected == 200);
    }
    assert_eq!(status(&send(&sandbox, "GET /v2/", &login("own"), "")), 200);
    assert_eq!(status(&send(&sandbox, "GET /v2/_catalog", &login("own"), "")), 403);
    for headers in ["", TOKEN, &login("wrong")] {
        assert!(header(&send(&sandbox, "GET /v2/", headers, ""), "www-authenticate").starts_with("Basic"));
    }
    for text in ["token", "=demo", "token=Bad"] {
        assert!(text.parse::<OrgToken>().is_err(), "{text}");
    }
}

#[test]
fn a_real_registry_is_asked_about_images() {
    let (_registry_runtime, registry) = start(Options { token: Some("t".to_owned()), ..Options::default() });
    let (_runtime, sandbox) = start(Options { registry: registry.url().parse().ok(), ..Options::default() });
    let get = |path: &str| body(&send(&sandbox, &format!("GET {path}"), TOKEN, ""));
    assert_eq!(get("/discovery")["endpoints"]["registry"], registry.url() + "/{org}");
    assert_eq!(get("/org/demo/image/app:1")["status"], 404);
    assert!(matches!(sandbox.add_image("demo/app:1"), Err(Error::ImageForRealRegistry)));

    let digest = start(Options::default()).1.add_image("demo/app:1").unwrap();
    let container = json!({ "name": "main", "image": format!("//image/app:1@{digest}"), "port": 80 });
    send(&sandbox, &format!("PUT {LINK}"), TOKEN, &json!({ "spec": { "containers": [container] } }).to_string());
    let deployment = || get(&format!("{LINK}/deployment/aws-us-east-2"))["status"].take();
    assert!(deployment()["message"].as_str().unwrap().contains("cannot be pulled"));
    registry.add_image("demo/app:1").unwrap();
    registry.add_image("other/tool:1").unwrap();
    eventually(|| deployment()["ready"] == true);
    let listed = get("/org/demo/image");
    assert_eq!(json!([listed["items"][0]["digest"], listed["items"][1]]), json!([digest, null]));
    assert_eq!(get("/org/demo/image/app:1")["digest"], digest);

    registry.add_fault("status=500".parse().unwrap());
    assert_eq!(get("/org/demo/image/app:1")["status"], 502);
    for text in ["http://192.0.2.1:5000", "https://127.0.0.1:5000", "http://127.0.0.1:5000/v2", "127.0.0.1:5000"] {
        assert!(text.parse::<RegistryUrl>().is_err(), "{text}");
    }
}

#[test]
fn scripts_add_images_and_lines_and_see_jobs_without_their_secrets() {
    let (_runtime, sandbox) = start(Options::default());
    let added = body(&send(&sandbox, "POST /-sandbox/images", "", "demo/app:1\n"));
    assert_eq!(added["digest"], sandbox.stored("/org/demo/image/app:1").unwrap()["digest"]);
    send(&sandbox, "POST /-sandbox/logs", "", &json!({ "link": LINK, "line": "hello" }).to_string());
    assert!(send(&sandbox, &format!("GET /logs/org/demo/{LOGS}"), TOKEN, "").contains("hello"));
    for line in ["POST /-sandbox/images", "POST /-sandbox/logs"] {
        assert_eq!(status(&send(&sandbox, line, "", "nonsense")), 400);
    }

    let containers = json!([{ "name": "main", "image": "app" }]);
    let cron = json!({ "spec": { "type": "cron", "job": { "schedule": "* * * * *" }, "containers": containers } });
    send(&sandbox, &format!("PUT {LINK}"), TOKEN, &cron.to_string());
    sandbox.add_fault("path=/-command,effect=lose-reply".parse().unwrap());
    let command = json!({ "type": "runCronWorkload", "spec": { "location": "aws-us-east-2" } });
    assert_eq!(send(&sandbox, &format!("POST {LINK}/-command"), TOKEN, &command.to_string()), "");
    assert_eq!(statuses(&sandbox), [200, 201, 201]);
    eventually(|| sandbox.jobs()[0]["stage"] == "completed");
    let shown = &body(&send(&sandbox, "GET /-sandbox/jobs", "", ""))[0];
    assert!(shown["link"] == LINK && shown.get("secrets").is_none() && sandbox.jobs()[0]["secrets"].is_object());
}
