//! Completion and hover, in text that is being typed.

use aileron_protocol::editor::{EditorAnswer, Location, Question, Suggestion, TextEdit};

use crate::checking::ENVIRONMENTS;
use crate::{ACCESS, Folder, ROOT, WEB};

const HEAD: &str = "kind: workload\nname: api\ngvc: shop\n";

fn folder(text: &str) -> Folder {
    Folder::of(&[("manifests/api.yaml", text), ("manifests/access.yaml", ACCESS), ("manifests/web.yaml", WEB)])
}

fn suggestions(folder: &Folder) -> Vec<Suggestion> {
    let EditorAnswer::Completions(all) = folder.ask(Question::Complete(folder.cursor)) else { panic!() };
    all
}

fn labels(text: &str) -> Vec<String> {
    suggestions(&folder(text)).into_iter().map(|each| each.label).collect()
}

/// The cursor's line once the suggestion is taken.
#[track_caller]
fn taken(mut folder: Folder, label: &str) -> String {
    let all = suggestions(&folder);
    let Some(Suggestion { span, text, .. }) = all.iter().find(|each| each.label == label).cloned() else {
        panic!(
            "no {label} in {:?} for {}",
            Vec::from_iter(all.iter().map(|each| &each.label)),
            folder.text(&folder.open)
        )
    };
    folder.apply(&[TextEdit { location: Location { file: format!("{ROOT}{}", folder.open), span }, text }]);
    folder.text(&folder.open).lines().nth(span.start.line as usize - 1).unwrap().trim_start().to_owned()
}

#[test]
fn fields_choices_and_links_are_offered_in_half_typed_text() {
    let container = |rest: &str| format!("spec:\n  containers:\n    - name: main\n{rest}");
    for (rest, label, line) in [
        ("¦", "spec", "spec:"),
        ("sp¦\ndescription: x\n", "spec", "spec:"),
        ("spec:\n  ¦", "type", "type: "),
        ("spec:\n  ty¦\n  containers: []\n", "type", "type: "),
        ("spec:\n  ty¦p: cron\n", "type", "type: cron"),
        ("spec:\n  type: ¦\n", "stateful", "type: stateful"),
        ("spec:\n  type: \"sta¦\n  containers:\n", "stateful", "type: \"stateful"),
        ("spec:\r\n  type: s¦ # é\r\n", "serverless", "type: serverless # é"),
        ("spec:\n  containers:\n    ¦\n", "name", "- name: "),
        ("spec:\n  containers:\n  - ¦\n", "image", "- image: "),
        ("spec:\n  containers:\n  - im¦\n    name: x\n", "image", "- image: "),
        ("spec: {defaultOptions: {capacityAI: ¦", "false", "spec: {defaultOptions: {capacityAI: false"),
        ("spec:\n  identityLink: //id¦\n", "//identity/web", "identityLink: //identity/web"),
        (&container("      me¦\n    - name: other\n"), "memory", "memory: "),
        (&container("      args: [oops,\n      cp¦\n"), "cpu", "cpu: "),
        (&container("      ports: [{number: 80, pro¦\n"), "protocol", "ports: [{number: 80, protocol: "),
        (&container("      ports: [{protocol: ¦}]\n"), "grpc", "ports: [{protocol: grpc}]"),
        (
            &container("      env:\n        - name: A\n          value: cpln://secret/db.¦\n"),
            "cpln://secret/db.username",
            "value: cpln://secret/db.username",
        ),
        (&container("      env: [{name: HOST, value: x}]\n      args: [--to=$(H¦]\n"), "HOST", "args: [--to=$(HOST)]"),
        (
            "spec:\n  firewallConfig:\n    internal:\n      inboundAllowWorkload:\n        - ¦\n",
            "//gvc/shop/workload/web",
            "- //gvc/shop/workload/web",
        ),
    ] {
        assert_eq!(taken(folder(&format!("{HEAD}{rest}")), label), line, "{rest}");
    }
    for (text, label, line) in [
        ("¦", "kind", "kind: "),
        ("kind: ¦\n", "volumeset", "kind: volumeset"),
        ("name: a\nkind: ¦\n", "secret", "kind: secret"),
        ("kind: policy\ntargetKind: secret\nbindings:\n- permissions: [¦]", "reveal", "- permissions: [reveal]"),
        (
            "kind: gvc\nspec:\n  staticPlacement:\n    locationLinks: [¦]",
            "//location/aws-eu-west-1",
            "locationLinks: [//location/aws-eu-west-1]",
        ),
        ("kind: policy\ntargetLinks: [¦]\ntargetKind: secret", "//secret/db", "targetLinks: [//secret/db]"),
        ("kind: secret\ntype: userpass\ndata:\n  pa¦", "password", "password: "),
        ("apiVersion: cpln.io/v1\nkind: identity\nmetadata:\n  ¦", "namespace", "namespace: "),
        ("{\"kind\": \"workload\", \"spec\": {\"t¦\"}}", "type", "{\"kind\": \"workload\", \"spec\": {\"type\"}}"),
    ] {
        assert_eq!(taken(folder(text), label), line, "{text}");
    }
}

#[test]
fn what_is_there_already_or_does_not_fit_is_not_offered() {
    let fields = labels(&format!("{HEAD}¦"));
    assert!(
        fields.contains(&"spec".to_owned())
            && !["name", "gvc", "status"].iter().any(|name| fields.contains(&name.to_string()))
    );
    assert_eq!(labels("kind: workload\ngvc: other\nspec:\n  identityLink: ¦"), [""; 0]);
    for text in [
        "kind: workload\n# a comment¦",
        "kind: workload\nspec:\n  type:¦",
        "kind: workload\ndescription: |\n  ¦",
        "kind: workload\nspec: {containers: [{env: [{name: A, value: https:/¦}]}]}",
        "services:\n  web:\n    ¦",
        "serv¦",
        "- hosts: all\n- ¦",
        "apiVersion: apps/v1\nkind: Deployment\n¦",
    ] {
        assert_eq!(labels(text), [""; 0], "{text}");
    }
}

#[test]
fn json_stays_json() {
    let json = |rest: &str| Folder::of(&[("a.json", &format!("{{\"kind\": \"workload\",\n{rest}}}"))]);
    assert_eq!(taken(json("¦"), "spec"), "\"spec\": }");
    assert_eq!(taken(json("\"spec\": {\"type\": ¦}"), "cron"), "\"spec\": {\"type\": \"cron\"}}");
}

#[test]
fn a_value_that_has_slipped_into_a_name_is_not_repeated() {
    let opaque = "---\nkind: secret\nname: key\ntype: opaque\ndata:\n  payload: |\n    first\n  canary: x\n";
    for variable in ["- name: DB_PASSWORD=canary", "- name: DB_PASSWORD\n            value canary"] {
        for value in ["$(¦)", "cpln://secret/key.¦other"] {
            let folder = folder(&format!(
                "{}        {variable}\n        - {{name: B, value: '{value}'}}\n{opaque}",
                WEB.replace("name: web", "name: api")
            ));
            let report = folder.check();
            // The secret's own finding points at the line, and has to say what is there.
            let others =
                Vec::from_iter(report.diagnostics.iter().filter(|each| each.resource.as_deref() != Some("secret key")));
            let answers =
                format!("{others:?}{:?}{:?}", suggestions(&folder), folder.ask(Question::Hover(folder.cursor)));
            assert!(!answers.contains("canary"), "{answers}");
        }
    }
}

#[test]
fn an_environments_variables_are_offered_without_their_values() {
    let with = |line: &str| {
        let mut folder = folder(&format!("{HEAD}description: {line}"));
        folder.write("aileron.yaml", &format!("{ENVIRONMENTS}varFiles: [vars.yaml]\n"));
        folder.write("vars.yaml", "token: canary-token\n");
        folder
    };
    assert_eq!(taken(with("${{¦"), "vars.image"), "description: ${{ vars.image }}");
    assert_eq!(taken(with("a-${{ va¦ }}-b"), "vars.token"), "description: a-${{ vars.token }}-b");
    assert_eq!(taken(with("${{ env.¦"), "env.gvc"), "description: ${{ env.gvc }}");
    assert!(!format!("{:?}", suggestions(&with("${{ ¦"))).contains("canary"));
}

fn hover(text: &str) -> Option<String> {
    let folder = folder(text);
    let EditorAnswer::Hover(found) = folder.ask(Question::Hover(folder.cursor)) else { panic!() };
    found.map(|found| format!("{}\n{}", found.title, found.paragraphs.join("\n")))
}

#[test]
fn hover_gives_a_fields_meaning_default_and_limits_and_where_a_link_leads() {
    let field = hover(&format!("{HEAD}spec:\n  defaultOptions: {{time¦outSeconds: 9}}\n  oops [")).unwrap();
    for part in ["spec.defaultOptions.timeoutSeconds: number\n", "Range: 1 to ", "efault: 5."] {
        assert!(field.contains(part), "{field}");
    }
    let link = hover(&WEB.replace("secret/db", "secret/d¦b")).unwrap();
    assert!(link.starts_with("secret db\nDefined at manifests/access.yaml:2.\nKeys: username, password."), "{link}");
    assert_eq!([hover("kind: workload\nnov¦el: 1"), hover("services: {na¦me: x}")], [None, None]);
}

#[test]
fn no_position_in_any_text_panics_or_gives_a_secret_away() {
    let mut random = fastrand::Rng::with_seed(22);
    let pieces = [
        "\n",
        "\r",
        "  ",
        "- ",
        ": ",
        "[",
        "{",
        "}",
        "\"",
        "'",
        "\\",
        "é",
        "😀",
        "${{",
        "}}",
        "&a ",
        "*a",
        "|",
        "#",
        "---",
        ".cpln.local",
    ];
    for _ in 0..400 {
        let mut text = format!("{ACCESS}---\n{WEB}");
        for piece in random.choose_multiple(pieces, 3).into_iter().chain(["¦"]) {
            // Not within the secret's own lines, where a colon would make a key of the value.
            text.insert_str(text.floor_char_boundary(random.usize(ACCESS.find("---").unwrap()..=text.len())), piece);
        }
        let folder = Folder::of(&[("all.yaml", &text)]);
        let at = folder.cursor;
        for question in [
            Question::Check,
            Question::Complete(at),
            Question::Hover(at),
            Question::References((at, true)),
            Question::Rename((at, "new".to_owned())),
            Question::Symbols,
        ] {
            assert!(!format!("{:?}", folder.ask(question)).contains("canary"), "{text}");
        }
    }
}
