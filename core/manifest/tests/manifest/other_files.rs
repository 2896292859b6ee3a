use aileron_manifest::read::identify;
use aileron_protocol::Source;
use aileron_protocol::command::FileContent::{self, Manifests, OtherTool, Unknown};

fn content(name: &str, text: &str) -> FileContent {
    identify(&Source { name: format!("some/folder/{name}"), bytes: text.into() })
}

#[test]
fn only_a_file_with_no_sign_of_a_manifest_is_passed_over() {
    for (expected, name, text) in [
        (OtherTool, "package.json", r#"{"name": "web", "description": "A site", "type": "module"}"#),
        (OtherTool, "package-lock.json", r#"{"name": "web", "packages": {"kind-of": {"kind": "x"}}}"#),
        (OtherTool, "tsconfig.build.json", "{\n  /* strict */ \"extends\": \"./x\", // why\n  \"a\": [,]\n}"),
        (OtherTool, "compose.yaml", "name: shop\nservices:\n  web: {image: x}\n"),
        (OtherTool, "api.yaml", "openapi: 3.1.0\n"),
        (OtherTool, "mkdocs.yml", "site_name: x\nemoji: !!python/name:x.y\n"),
        (Unknown, "stack.yaml", "Resources:\n  A: !Ref B\n"),
        (Unknown, "database.yml", "Error: not logged in\n"),
        (Unknown, "web.json", r#"{"status": 401, "message": "expired"}"#),
        (Unknown, "rows.json", r#"[{"name": "Ada", "age": 36, "city": "London"}]"#),
        (Unknown, "renovate.yaml", r#"{"status": 401}"#),
        (Unknown, "package.yaml", r#"{"status": 401}"#),
        (Manifests, "a.json", r#"{"$schema": "x", "name": "db", "type": "opaque", "data": {}}"#),
        (OtherTool, "action.yml", "name: a\ndescription: b\nruns: {}\n"),
        (Unknown, "bind.yaml", "bind: 0.0.0.0\n"),
        (Manifests, "a.yaml", "Kind: anything\n"),
        (Manifests, "a.yaml", "knid: worklaod\n"),
        (Manifests, "a.yaml", "name: web\n"),
        (Manifests, "a.yaml", "name: db\ntype: opaque\ndata: {}\n"),
        (Manifests, "a.yaml", "spec:\n  containers: []\n"),
        (Manifests, "a.yaml", "debug: true\n---\n{name: a, kind: group}\n"),
        (Manifests, "a.json", r#"[{"name": "a", "kind": "group"}]"#),
        (Manifests, "a.json", r#"{"kind": "list", "items": [{"a": 1}]}"#),
        (Manifests, "a.json", r#"{"format_version": "1.0", "values": {}}"#),
        (Manifests, "a.json", r#"{"$schema": "aileron.json", "kind": "group", "name": "a"}"#),
        (Manifests, "a.yaml", "command not found\n"),
        (Manifests, "a.yaml", "a: [\n"),
        (Manifests, "a.yaml", "- name: !x a\n  kind: group\n"),
        (Manifests, "a.yaml", "# Nothing yet.\n"),
        (Manifests, "a.json", "[]"),
        (Manifests, "a.json", "{}"),
        (Manifests, "package.yaml", ""),
        (Manifests, "renovate.yaml", "name: renovate\nspec: {}\n"),
        (Manifests, "package.json", "{\n  \"kind\": \"group\",\n  \"name\": \"a\"\n"),
    ] {
        assert_eq!(content(name, text), expected, "{name}: {text}");
    }
}

#[test]
fn no_cut_or_slip_makes_a_manifest_another_tools_file() {
    let manifests = [
        "description: The site\ngvc: shop\nkind: workload\nname: web\nspec:\n  type: standard\n",
        r#"{"name": "db", "kind": "secret", "type": "opaque", "data": {"payload": "x"}}"#,
    ];
    for text in manifests {
        for at in 0..text.len() {
            assert_ne!(content("web.yaml", &text[..at]), OtherTool, "{}", &text[..at]);
            let slipped = [&text[..at], &text[at + 1..]].concat();
            assert_eq!(content("web.yaml", &slipped), Manifests, "{slipped}");
        }
    }
}
