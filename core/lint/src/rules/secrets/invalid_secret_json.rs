use serde_json::Value;

use crate::prelude::*;
use crate::spelling::one_of;

const GCP_KEYS: [&str; 10] = [
    "type",
    "project_id",
    "private_key_id",
    "private_key",
    "client_email",
    "client_id",
    "auth_uri",
    "token_uri",
    "auth_provider_x509_cert_url",
    "client_x509_cert_url",
];
const AZURE_KEYS: [&str; 4] = ["subscriptionId", "tenantId", "clientId", "clientSecret"];

pub static RULE: Rule = Rule {
    name: "invalid-secret-json",
    level: Level::Warning,
    kinds: &["secret"],
    summary: "A docker, gcp or azure-sdk secret does not hold the JSON that its type asks for.",
    reason: "The platform's documentation asks for a Docker configuration with a registry under `auths`, a whole \
             Google key file, or an Azure service principal's three ids and secret. Its validator takes any text.",
    example: Example {
        wrong: r#"
kind: secret
name: registry
type: docker
data: '{"auths": {}}'
"#,
        change: ("{}", r#"{"registry.example.com": {"auth": "dXNlcjpwYXNz"}}"#),
    },
    check: Check::Resource(check),
};

fn check(secret: &Manifest, report: &mut Report) {
    let data = super::data_of(secret, &["docker", "gcp", "azure-sdk"]);
    let Some(text) = data.text().filter(|text| !text.is_empty()) else { return };
    let (keys, help): (&[&str], _) = match secret.get("type").text() {
        Some("docker") => (&["auths"], "use a Docker config.json that has a registry's login under `auths`"),
        Some("gcp") => (&GCP_KEYS, "use the service account's whole key file"),
        _ => (&AZURE_KEYS, "use what `az ad sp create-for-rbac --json-auth` prints"),
    };
    let Ok(json @ Value::Object(_)) = serde_json::from_str::<Value>(text) else {
        report.add(data, "`data` is not a JSON object", help);
        return;
    };
    let is_valid = |key: &str| match (key, &json[key]) {
        ("auths", registries) => registries.as_object().is_some_and(|logins| !logins.is_empty()),
        (_, Value::String(text)) if key.ends_with("Id") => is_uuid(text),
        (_, Value::String(text)) => !text.is_empty(),
        _ => false,
    };
    let faulty: Vec<&str> = keys.iter().copied().filter(|key| !is_valid(key)).collect();
    if !faulty.is_empty() {
        report.add(data, format!("`data` has no valid {}", one_of(&faulty)), help);
    }
}

fn is_uuid(text: &str) -> bool {
    let digits = || text.chars().filter(|c| !"-{}".contains(*c));
    digits().count() == 32 && digits().all(|c| c.is_ascii_hexdigit())
}
