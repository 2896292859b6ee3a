use aileron_commands::query::read_project;
use aileron_protocol::Source;

const SETTINGS: &str = "policy: [p.yaml]";

#[derive(Debug, PartialEq)]
enum Role {
    Settings,
    /// It only has the name of a project's file.
    Namesake,
    Unrelated,
}

fn role(name: &str, text: &str) -> Result<Role, String> {
    let file = Source { name: format!("a.b/{name}"), bytes: text.into() };
    let project = read_project(&file).map_err(|problem| problem.message)?;
    Ok(match (project.is_settings, project.is_candidate) {
        (true, _) => Role::Settings,
        (_, true) => Role::Namesake,
        _ => Role::Unrelated,
    })
}

#[test]
fn either_ending_is_read_in_any_letter_case() {
    for name in ["aileron.yaml", "aileron.yml", "Aileron.yaml", "AILERON.YML", "aileron.yaml "] {
        assert_eq!(role(name, SETTINGS), Ok(Role::Settings), "{name}");
        assert!(role(name, "policies: [p.yaml]").unwrap_err().contains("unknown key"), "{name}");
    }
}

#[test]
fn settings_under_a_near_miss_are_refused() {
    let names = ".aileron.yaml .aileron.yml aileron.yaml.txt aileron.yaml.yaml aileron.json aileron.yam aileron.ymal \
        aileorn.yaml alieron.yml ailerons.yaml aleron.yaml aileron,yaml aileron_yaml aileron..yaml .aileronrc \
        aileron.config.yaml _aileron.yaml";
    for name in names.split(' ').chain(["aileron .yaml"]) {
        assert!(role(name, SETTINGS).is_err_and(|error| error.contains("rename the file to aileron.yaml")), "{name}");
    }
    for text in ["policy = ['p.yaml']", "{\"polcy\": []}", "{\n  \"policy\": [", "version: 1"] {
        assert!(role("aileron.toml", text).is_err(), "{text}");
    }
}

#[test]
fn manifests_and_other_tools_files_are_left_to_their_readers() {
    for text in
        ["{kind: identity, name: aileron, gvc: g}", "[{kind: gvc, name: a}]", "kind: identity\ngvc: [", "", "# a"]
    {
        for name in ["aileron.yml", "Aileron.yaml", "ailerons.yaml", "aileron.json"] {
            assert_eq!(role(name, text), Ok(Role::Namesake), "{name}: {text}");
        }
    }
    assert_eq!(role("aileron.json", r#"{"version": "2.1.0", "runs": []}"#), Ok(Role::Namesake));
}

#[test]
fn backups_and_other_names_are_unrelated() {
    let names = "aileron.yaml~ aileron.yaml.bak aileron.yaml.orig .aileron.yaml.swp #aileron.yaml# .#aileron.yaml \
        ._aileron.yaml aileron.yaml.example aileron aileron.exe aileron-ci.yaml aileron.test.yaml web.yaml";
    for name in names.split(' ') {
        assert_eq!(role(name, SETTINGS), Ok(Role::Unrelated), "{name}");
    }
}
