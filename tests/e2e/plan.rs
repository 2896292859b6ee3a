use aileron_tests::{World, binary, run};
use serde_json::json;

use crate::{NO_WRITES, secret, workload};

/// A world in which the plan of the returned manifests has a create, two updates and an unchanged resource.
fn changed() -> (World, String) {
    let world = World::default();
    let before =
        workload("w", "app:1", "defaultOptions: {debug: true}") + &secret("s", "canary-old") + &secret("same", "x");
    world.aileron("apply -", &before).exits(0);
    world.take_writes();
    (
        world,
        workload("w", "app:2", "defaultOptions: {}")
            + &secret("s", "canary-new")
            + &secret("same", "x")
            + &secret("new", "canary"),
    )
}

#[test]
fn text_shows_each_field_and_masks_secrets() {
    let (world, manifests) = changed();
    let expected = r#"~ workload g/w to update
    ~ spec.containers[main].image: "app:1" -> "app:2"
    ~ spec.defaultOptions.debug: true -> false
    note: this restarts it
~ secret s to update
    ~ data.payload: (sensitive) -> (sensitive)
+ secret new to create
    + type: "opaque"
    + data.payload: (sensitive)

Plan: 1 to create, 2 to update, 1 unchanged.
"#;
    assert_eq!(world.aileron("plan -", &manifests).exits(0).stdout, expected);
    assert_eq!(world.take_writes(), NO_WRITES);
}

#[test]
fn json_is_one_array() {
    let (world, manifests) = changed();
    let plan = world.aileron("plan - -o json", &manifests).exits(0).json();
    assert_eq!(
        plan[0]["changes"][0],
        json!({"path": "spec.containers[main].image", "before": "app:1", "after": "app:2", "sensitive": false})
    );
    assert_eq!(
        plan[1],
        json!({"action": "update", "kind": "secret", "org": "o", "gvc": null, "name": "s", "link": "/org/o/secret/s",
            "file": "<stdin>", "line": 4, "message": null, "warnings": [], "restarts": false,
            "changes": [{"path": "data.payload", "before": "(sensitive)", "after": "(sensitive)", "sensitive": true}]})
    );
}

#[test]
fn exit_code_tells_whether_anything_would_change() {
    let (world, manifests) = changed();
    world.aileron("plan - --exit-code", &manifests).exits(1);
    world.aileron("apply -", &manifests).exits(0);
    world.aileron("plan - --exit-code", &manifests).exits(0);
}

#[test]
fn no_output_holds_a_secret_even_when_the_server_quotes_it() {
    for command in ["plan", "apply", "delete"] {
        for format in ["text", "json", "markdown"] {
            let (world, manifests) = changed();
            world.fault("path=/secret/new,status=400,message=canary is not valid");
            let ran = world
                .aileron(&format!("{command} - -o {format}"), &manifests)
                .exits(1)
                .says("(sensitive) is not valid");
            assert!(!format!("{ran:?}").contains("canary"), "{ran:?}");
        }
    }
}

#[test]
fn text_from_a_manifest_stays_text_in_markdown_and_on_a_terminal() {
    let world = World::default();
    let manifest = r#"{kind: gvc, name: g, description: "a\n```\n@everyone \e[2J"}"#;
    let expected = "### Aileron plan: 1 to update

In org `o`.

`gvc g` **to update**

````diff
! description:
-     g
+     a
+     ```
+     @everyone \\u{1b}[2J
````
";
    assert_eq!(world.aileron("plan - -o markdown", manifest).exits(0).stdout, expected);
    let coloured =
        run(world.command(binary("aileron")).args(["plan", "-"]).env("CLICOLOR_FORCE", "1"), manifest).stdout;
    assert!(coloured.contains("\x1b[32m+     a\x1b[0m") && !coloured.contains("\x1b[2J"), "{coloured:?}");
}
