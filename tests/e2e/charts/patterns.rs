//! Generated regular expressions, against the real Helm.

use aileron_tests::{World, helm_template, program};
use fastrand::Rng;
use serde_json::json;

use super::{chart, template};

const CASES: usize = 3000;

const ATOMS: &str = r"a a b b . . [ab] [^a] é k \b \B ^ $ \A \z \w \W \d \S \pL \p{^Greek} [\w-.] [[:upper:]] [a&&b] [[] []a]
    \Q.*\E \141 \x{e9} \x{fffd} \n { } , - (?i) (?U) (?s) (?m) (?-i)";
const REPEATS: &str = "* + ? *? +? ?? {2} {0,2} {1,} {0} {,2} {01}";
const OPENERS: &str = "( ( (?: (?i: (?P<n> (?<m>";
/// Each is a mistake in most places.
const STRAYS: &str = r"( ) [ * ** {2,1} {1001} {600} \ \1 \Z \C \x{ \p{Grek} [b-a] [[:word]:] (?= (?<! (?P<> (?-) (?x)";
/// In base64, since the last two are not UTF-8: A, the Kelvin sign, é, α, a line break, `-`, FF, and E2 82.
const RARE_CHARACTERS: [&str; 8] = ["QQ==", "4oSq", "w6k=", "zrE=", "Cg==", "LQ==", "/w==", "4oI="];
const REPLACEMENTS: [&str; 4] = ["<$1|$2|$3>", "<$0$n${m}>", "$$$1x${1}$", "${1"];

/// Helm stops at a pattern that is not valid, except in `regexMatch`. After a `|`, any other matches the empty text.
const TEMPLATE: &str = r#"
{{- range .Files.Get "cases" | fromJsonArray }}
{{- $text := "" }}{{ range .text }}{{ $text = print $text (b64dec .) }}{{ end }}
# {{ quote .pattern }} {{ quote $text }} {{ if regexMatch (print "|" .pattern) "" -}}
  {{ regexMatch .pattern $text }} {{ regexFind .pattern $text | quote }}
  {{- regexFindAll .pattern $text (int .limit) | printf " %q" }}
  {{- regexSplit .pattern $text (int .limit) | printf " %q" }}
  {{- regexReplaceAll .pattern $text .replacement | printf " %q" }}
  {{- regexReplaceAllLiteral .pattern $text "$1" | printf " %q" }}
{{- else }}refused{{ end }}
{{- end }}"#;

fn one_of(rng: &mut Rng, choices: &'static str) -> &'static str {
    rng.choice(Vec::from_iter(choices.split_ascii_whitespace())).unwrap()
}

fn pattern(rng: &mut Rng, depth: u8) -> String {
    let mut text = String::new();
    for _ in 0..rng.usize(..4) {
        match rng.u8(..24) {
            0 => text += one_of(rng, STRAYS),
            1..3 => text += "|",
            3..9 if depth > 0 => text += &format!("{}{})", one_of(rng, OPENERS), pattern(rng, depth - 1)),
            _ => text += one_of(rng, ATOMS),
        }
        if rng.u8(..3) == 0 {
            text += one_of(rng, REPEATS);
        }
    }
    text
}

fn character(rng: &mut Rng) -> &'static str {
    if rng.u8(..5) == 0 { rng.choice(RARE_CHARACTERS).unwrap() } else { rng.choice(["YQ==", "Yg=="]).unwrap() }
}

#[test]
fn each_pattern_finds_splits_and_replaces_as_in_helm() {
    let Some(helm) = program("helm") else { return };
    let mut rng = Rng::with_seed(19);
    let cases = Vec::from_iter((0..CASES).map(|_| {
        let text = Vec::from_iter((0..rng.usize(..8)).map(|_| character(&mut rng)));
        let (limit, replacement) = (rng.choice([-1, -1, 0, 1, 2, 3]), rng.choice(REPLACEMENTS));
        json!({"pattern": pattern(&mut rng, 3), "text": text, "limit": limit, "replacement": replacement})
    }));
    let world = World::default();
    chart(&world, "c", "", &[("cases", &json!(cases).to_string()), ("templates/a.yaml", TEMPLATE)]);

    let (ours, theirs) = (template(&world, &["c"]).exits(0), helm_template(&world, &helm, &["c"]).exits(0));
    for (ours, theirs) in ours.stdout.lines().zip(theirs.stdout.lines()) {
        assert_eq!(ours, theirs);
    }
    assert_eq!(ours.stdout.len(), theirs.stdout.len());
    let refused = theirs.stdout.lines().filter(|line| line.ends_with(" refused")).count();
    assert!((CASES / 20..CASES / 2).contains(&refused), "{refused} of {CASES} were refused");
}
