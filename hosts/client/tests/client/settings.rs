use aileron_client::{Client, Credentials, Flags, Method, Settings, SettingsError, Token};
use base64::Engine;
use serde_json::json;

use crate::{Server, reply};

/// Resolves with these files in the folder of profiles, and only these variables besides `CPLN_HOME`.
fn resolve(files: &[(&str, &str)], variables: &[(&str, &str)], flags: Flags) -> Result<Settings, SettingsError> {
    let home = tempfile::tempdir().unwrap();
    std::fs::create_dir(home.path().join("profiles")).unwrap();
    for (name, text) in files {
        std::fs::write(home.path().join("profiles").join(name), text).unwrap();
    }
    Settings::resolve(flags, |name| match name {
        "CPLN_HOME" => Some(home.path().display().to_string()),
        _ => variables.iter().find(|(key, _)| *key == name).map(|(_, value)| (*value).to_owned()),
    })
}

const A: (&str, &str) =
    ("a.json", r#"{"context": {"org": "a"}, "request": {"endpoint": "http://127.0.0.1:1", "token": "t"}}"#);
const B: (&str, &str) = ("b.json", r#"{"context": {"org": "b", "gvc": null}}"#);

fn org(files: &[(&str, &str)], variables: &[(&str, &str)], flags: Flags) -> Option<String> {
    resolve(files, variables, flags).unwrap().org.map(|org| org.value)
}

#[test]
fn a_flag_beats_a_variable_which_beats_the_profile_and_empty_is_unset() {
    let flag = |org: &str| Flags { org: Some(org.into()), ..Flags::default() };
    assert_eq!(org(&[A], &[("CPLN_ORG", "variable")], flag("flag")).unwrap(), "flag");
    assert_eq!(org(&[A], &[("CPLN_ORG", "variable")], flag("")).unwrap(), "variable");
    assert_eq!(org(&[A], &[("CPLN_ORG", "")], Flags::default()).unwrap(), "a");
}

#[test]
fn the_profile_is_the_named_the_default_or_the_only_one() {
    let with_default = [A, B, ("default", "b\n")];
    assert_eq!(org(&with_default, &[], Flags::default()).unwrap(), "b");
    assert_eq!(org(&with_default, &[("CPLN_PROFILE", "a")], Flags::default()).unwrap(), "a");
    assert_eq!(org(&[A, B], &[], Flags::default()), None);
    let missing = resolve(&[A], &[("CPLN_PROFILE", "c")], Flags::default());
    assert!(matches!(missing, Err(SettingsError::NoSuchProfile { .. })));
}

#[test]
fn a_broken_profile_is_located_but_not_quoted() {
    let error = resolve(&[("a.json", "{\n\"request\": \"hunter2\"}")], &[], Flags::default()).err().unwrap();
    assert!(error.to_string().ends_with("a.json:2:20: this is not a `cpln` profile"), "{error}");
}

#[test]
fn a_profiles_token_goes_only_to_the_profiles_endpoint() {
    let connection = |variables| resolve(&[A], variables, Flags::default()).unwrap().connection();
    let fixed = |token| Credentials::Fixed(Token::new(token).unwrap());
    assert_eq!(connection(&[("CPLN_ENDPOINT", "http://127.0.0.1:1/")]).unwrap().credentials, fixed("t"));
    let elsewhere = [("CPLN_ENDPOINT", "http://127.0.0.1:2"), ("CPLN_TOKEN", "Bearer own\n")];
    assert!(matches!(connection(&elsewhere[..1]), Err(SettingsError::TokenForAnotherEndpoint { .. })));
    assert_eq!(connection(&elsewhere).unwrap().credentials, fixed("own"));
}

fn jwt(expiry: u64) -> String {
    format!("h.{}.s", base64::prelude::BASE64_URL_SAFE_NO_PAD.encode(json!({"exp": expiry}).to_string()))
}

fn logged_in(api: &Server, identity: &Server, token: &str) -> Client {
    let profile = json!({"request": {"endpoint": api.url}, "authInfo": {"accessToken": token, "refreshToken": "r"}});
    let settings =
        resolve(&[("a.json", &profile.to_string())], &[("AILERON_REFRESH_URL", &identity.url)], Flags::default());
    Client::new(settings.unwrap().connection().unwrap()).unwrap()
}

const DISCOVERY: &str = r#"{"firebase": {"apiKey": "k&1"}}"#;

#[tokio::test]
async fn an_expired_login_is_renewed_once() {
    let fresh = jwt(99_999_999_999);
    let api = Server::start(vec![reply(200, DISCOVERY), reply(200, ""), reply(200, "")]).await;
    let identity = Server::start(vec![reply(200, &json!({"access_token": fresh}).to_string())]).await;
    let client = logged_in(&api, &identity, &jwt(1));
    let (first, second) = tokio::join!(client.send(Method::GET, "/a", None), client.send(Method::GET, "/a", None));
    assert_eq!((first.unwrap().status, second.unwrap().status), (200, 200));
    assert_eq!(identity.seen(), [r#"POST /?key=k%261 - {"grant_type":"refresh_token","refresh_token":"r"}"#]);
    assert_eq!(
        api.seen(),
        ["GET /discovery -".to_owned(), format!("GET /a Bearer {fresh}"), format!("GET /a Bearer {fresh}")]
    );
}

#[tokio::test]
async fn a_login_that_cannot_be_renewed_says_what_to_do() {
    let (api, identity) =
        (Server::start(vec![reply(200, DISCOVERY)]).await, Server::start(vec![reply(400, "{}")]).await);
    let error = logged_in(&api, &identity, &jwt(1)).send(Method::GET, "/a", None).await.unwrap_err();
    assert!(error.to_string().ends_with("run `cpln login`"), "{error}");
}
