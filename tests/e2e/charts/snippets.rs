//! Every action and function, against the real Helm.

use aileron_tests::{World, helm_template, program};

use super::{chart, template};

const FLAGS: [&str; 12] = [
    "c",
    "--kube-version",
    "1.33.2",
    "-a",
    "a/v1",
    "-n",
    "space",
    "--set",
    r"set.int=1000000,set.float=1.5,set.zero=007,set.on=true,set.list={a,1},set.deep[1].a\.b=x\,y,set.blank=",
    "--set-string=set.text=1",
    "--set-json",
    r#"set.json={"n": 1000000}"#,
];

fn snippets(failing: bool) -> Vec<&'static str> {
    let lines = include_str!("snippets.txt").lines().filter(|line| !line.is_empty() && !line.starts_with("# "));
    lines.filter(|line| line.starts_with('!') == failing).collect()
}

fn world_with(snippets: &[&str]) -> World {
    let world = World::default();
    let helpers = r#"{{ define "greet" }}hi {{ . }}{{ end }}{{ define "forever" }}{{ include "forever" . }}{{ end }}"#;
    let files = [
        ("values.yaml", include_str!("snippet-values.yaml")),
        ("templates/_helpers.tpl", helpers),
        ("files/a.txt", "one\ntwo\n"),
        ("files/b.conf", "b"),
        ("files/deep/c.txt", "c"),
        ("ignored.bak", "x"),
        (".helmignore", "*.bak"),
    ];
    chart(&world, "c", "appVersion: 1.10\ndescription: d\nkeywords: [k]\nannotations: {a: b}", &files);
    for (index, snippet) in snippets.iter().enumerate() {
        let text = format!(
            "{{{{ define \"{index}\" }}}}{snippet}{{{{ end -}}}}\nout: {{{{ include \"{index}\" . | quote }}}}"
        );
        world.write(&format!("c/templates/{index:03}.yaml"), text);
    }
    world
}

#[test]
fn each_snippet_prints_what_helm_prints() {
    let Some(helm) = program("helm") else { return };
    let (snippets, outs) = (snippets(false), |text: String| {
        Vec::from_iter(text.lines().filter(|it| it.starts_with("out:")).map(str::to_owned))
    });
    let world = world_with(&snippets);
    let theirs = outs(helm_template(&world, &helm, &FLAGS).exits(0).stdout);
    let ours = outs(template(&world, &FLAGS).exits(0).stdout);
    assert_eq!((ours.len(), theirs.len()), (snippets.len(), snippets.len()));
    let differing = snippets.iter().zip(ours.iter().zip(&theirs)).filter(|(_, (ours, theirs))| ours != theirs);
    let report: String =
        differing.map(|(snippet, (ours, theirs))| format!("{snippet}\n  ours {ours}\n  helm {theirs}\n")).collect();
    assert!(report.is_empty(), "{report}");
}

#[test]
fn what_helm_refuses_we_refuse_and_place() {
    let Some(helm) = program("helm") else { return };
    let is_wrong = |snippet: &&str| {
        let world = world_with(&[snippet]);
        let (theirs, ours) = (helm_template(&world, &helm, &FLAGS), template(&world, &FLAGS));
        theirs.code != 1 || ours.code != 2 || !ours.stdout.is_empty() || !ours.stderr.contains("c/templates/000.yaml:")
    };
    assert_eq!(snippets(true).into_iter().filter(is_wrong).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn every_short_run_of_separators_is_divided_as_helm_divides_it() {
    let Some(helm) = program("helm") else { return };
    let (world, pieces) = (world_with(&[]), ["---\n", "---\r\n", "--- # c\n", "\n", "# c\n"]);
    for number in 0..pieces.len().pow(3) {
        let run: String = (0..3).map(|place| pieces[number / pieces.len().pow(place) % pieces.len()]).collect();
        world.write(&format!("c/templates/{number:03}.yaml"), format!("{run}a: 1\n{run}b: 2\n{run}"));
    }
    assert_eq!(template(&world, &FLAGS).exits(0).stdout, helm_template(&world, &helm, &FLAGS).exits(0).stdout);
}

#[test]
fn every_function_has_a_snippet() {
    let all = [snippets(false), snippets(true)].concat().join(" ");
    let words: Vec<&str> = all.split([' ', '(', ')']).collect();
    let functions = aileron_chart::callables().filter(|callable| callable.receiver.is_none());
    assert_eq!(
        functions.map(|function| function.name).filter(|name| !words.contains(name)).collect::<Vec<_>>(),
        [""; 0]
    );
}
