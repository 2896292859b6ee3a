use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::json;

use crate::{problems, reading, resources};

const ENCRYPTED: &str = "ENC[AES256_GCM,data:c2VjcmV0,iv:aXY+/w==,tag:dGFn,type:str]";
const SECRET: &str =
    "apiVersion: v1\nkind: Secret\nmetadata: {name: s, labels: {app.kubernetes.io/managed-by: cpln-operator}}";

/// With ciphertext for `@`, and its base64 for `%`.
fn filled(text: &str) -> String {
    text.replace('@', ENCRYPTED).replace('%', &BASE64_STANDARD.encode(ENCRYPTED))
}

#[test]
fn ciphertext_is_refused_with_its_place_and_the_way_on() {
    for (text, place) in [
        ("kind: secret\nname: s\ndata:\n  a: @\nsops:\n  mac: @".to_owned(), "4:6 `data.a`"),
        ("kind: secret\nname: s\ndata: {encoding: base64, payload: %}".into(), "3:35 `data.payload`"),
        ("kind: gvc\nname: g\nspec:\n  env:\n  - value: pg://u:@/db".into(), "5:12 `spec.env[0].value`"),
        ("apiVersion: cpln.io/v1\nkind: gvc\nmetadata: {name: g}\ndescription: @".into(), "4:14 `description`"),
        (format!("{SECRET}\ndata: {{a: %}}"), "4:11 `data.a`"),
        (format!("{SECRET}\ndata:\n  a: @\nsops: {{}}"), "5:6 `data.a`"),
        (SECRET.replace("cpln-operator", "'@'"), "3:60 `metadata.labels"),
        ("apiVersion: @\nkind: @".into(), "1:13 `apiVersion`"),
        (r#"{"data": "@", "sops": {"mac": "@"}}"#.into(), "1:10 `data`"),
    ] {
        let found = problems(&reading(&filled(&text)));
        assert!(found.len() == 1 && found[0].starts_with(place) && found[0].contains("sops -d"), "{text}\n{found:?}");
    }
}

#[test]
fn a_secret_may_hold_a_whole_encrypted_file() {
    for file in ["a: @\nsops:\n    mac: @\n", r#"{"data": "@", "sops": {"mac": "@"}}"#, "A=@\nsops_mac=@\n"].map(filled)
    {
        resources(&json!({"kind": "secret", "name": "s", "type": "opaque", "data": {"payload": file}}).to_string());
        resources(&format!("{SECRET}\ndata: {{a: {}}}", BASE64_STANDARD.encode(file)));
    }
}

#[test]
fn what_is_not_deployed_or_not_ciphertext_is_no_error() {
    resources("{kind: gvc, name: g, description: 'é[ grep ENC[AES256_GCM,data: in it'}");
    resources(&filled(
        "{apiVersion: cpln.io/v1, kind: gvc, status: {a: '@'},
          metadata: {name: g, annotations: {kubectl.kubernetes.io/last-applied-configuration: '@'}}}",
    ));
}
