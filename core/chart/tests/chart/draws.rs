//! What a host needs to keep generated values: the list of draws, pins, and the decoy.

use aileron_chart::{Content, File, Job, Outcome, Package, Pin, render};

const RANDOM: [&str; 10] = [
    "randAlphaNum 12",
    "randAlpha 1",
    "randNumeric 1",
    "randAscii 12",
    "randBytes 12",
    "randInt 0 2",
    "uuidv4",
    r#"shuffle "abcdef""#,
    r#"encryptAES "key" "text""#,
    r#"randAlphaNum 12 | sha256sum"#,
];

/// What the expressions give, and the draws.
fn rendered(file: &str, expressions: &[&str], job: Job) -> (Vec<String>, Vec<String>) {
    let lines: Vec<String> =
        expressions.iter().map(|expression| format!("# gives {{{{ {expression} }}}}|\n")).collect();
    let files = vec![
        File { path: "Chart.yaml".into(), bytes: b"{apiVersion: v2, name: c, version: 1.0.0}".to_vec() },
        File { path: format!("templates/{file}"), bytes: format!("{}kind: a", lines.concat()).into() },
    ];
    let packages = vec![Package { name: "c".into(), content: Content::Folder(files), answers: None }];
    let Outcome::Done(rendered) = render(Job { packages, ..job }).unwrap() else { panic!("it has no dependency") };
    let values = rendered.text.lines().filter_map(|line| line.strip_prefix("# gives ")?.strip_suffix('|'));
    (values.map(str::to_owned).collect(), rendered.draws)
}

fn values(expressions: &[&str], job: Job) -> Vec<String> {
    rendered("a.yaml", expressions, job).0
}

fn seeded(seed: u8) -> Job {
    Job { seed: vec![seed], ..Job::default() }
}

fn pinned(seed: u8, pins: &[Option<Pin>]) -> Job {
    Job { pins: pins.to_vec(), ..seeded(seed) }
}

fn to(value: &str) -> Option<Pin> {
    Some(Pin::Value(value.to_owned()))
}

#[test]
fn each_call_of_a_random_function_is_one_draw() {
    let (values, draws) = rendered("a.yaml", &RANDOM, seeded(1));
    assert_eq!(draws.len(), RANDOM.len());
    assert_eq!(draws[..9], values[..9]);
    assert_eq!(rendered("a.yaml", &["sha256sum `a`"], seeded(1)).1, [""; 0]);
}

#[test]
fn every_draw_of_a_decoy_differs_however_few_values_it_can_take() {
    for seed in 0..50 {
        let decoy = values(&RANDOM, Job { is_decoy: true, ..seeded(seed) });
        for (real, decoy) in values(&RANDOM, seeded(seed)).iter().zip(&decoy) {
            assert!(real != decoy && real.len() == decoy.len(), "{real} {decoy}");
        }
    }
}

#[test]
fn pinning_every_draw_gives_the_same_text_from_any_seed_and_in_a_decoy() {
    let (first, draws) = rendered("a.yaml", &RANDOM, seeded(1));
    let pins: Vec<Option<Pin>> = draws.iter().map(|draw| to(draw)).collect();
    for is_decoy in [false, true] {
        assert_eq!(values(&RANDOM, Job { is_decoy, ..pinned(2, &pins) }), first);
    }
}

#[test]
fn a_pin_moves_no_other_draw() {
    let free = values(&RANDOM, seeded(1));
    for pin in [to("chosen"), Some(Pin::Seed(vec![9]))] {
        let with_pin = values(&RANDOM, pinned(1, &[pin]));
        assert_ne!(with_pin[0], free[0]);
        assert_eq!(with_pin[1..], free[1..]);
    }
}

#[test]
fn a_new_draw_in_the_place_of_a_pinned_one_does_not_repeat_it() {
    let password = values(&["randAlphaNum 16"], seeded(1)).remove(0);
    for new in ["randAlphaNum 8", "randAlphaNum 16", "randAlphaNum 32"] {
        let both = values(&[new, "randAlphaNum 16"], pinned(1, &[None, to(&password)]));
        assert!(!both[0].starts_with(&password[..8]) && both[1] == password, "{new}");
    }
}

#[test]
fn a_pinned_seed_gives_the_same_wherever_the_draw_stands() {
    let pin = Some(Pin::Seed(vec![9]));
    let first = values(&["randAlphaNum 12"], pinned(1, std::slice::from_ref(&pin)));
    let (moved, _) = rendered("renamed.yaml", &["uuidv4", "randAlphaNum 12"], pinned(2, &[None, pin.clone()]));
    assert_eq!(moved[1], first[0]);
    assert_ne!(values(&["randAlphaNum 12"], Job { is_decoy: true, ..pinned(1, &[pin]) }), first);
}

#[test]
fn a_pinned_number_is_still_a_number() {
    assert_eq!(values(&["randInt 0 9 | kindOf"], pinned(1, &[to("5")])), values(&["randInt 0 9 | kindOf"], seeded(1)));
}

#[test]
fn pinned_ciphertext_keeps_only_its_vector_so_that_it_follows_its_text() {
    let sealed = values(&["encryptAES `key` `old`"], seeded(1)).remove(0);
    assert_eq!(values(&["encryptAES `key` `new` | decryptAES `key`"], pinned(2, &[to(&sealed)])), ["new"]);
}

#[test]
fn a_pinned_hash_keeps_only_its_salt_so_that_it_follows_its_password() {
    let hash = values(&["bcrypt `old`"], seeded(1)).remove(0);
    let again = values(&["bcrypt `old`", "bcrypt `new`"], pinned(2, &[to(&hash), to(&hash)]));
    assert_eq!(again[0], hash);
    assert!(again[1] != hash && again[1][..29] == hash[..29]);
}

const KEY: &str = "genPrivateKey `ecdsa` | b64enc";

#[test]
fn a_key_is_two_draws_and_either_pins_it() {
    let (given, draws) = rendered("a.yaml", &[KEY], seeded(1));
    assert!(draws[0].starts_with("-----BEGIN EC PRIVATE KEY-----\n") && draws[0].ends_with("KEY-----"));
    assert_eq!(draws[1..], given);
    assert_eq!(values(&[KEY], seeded(1)), given);
    assert_ne!(values(&[KEY], seeded(2)), given);
    assert_ne!(values(&[KEY], Job { is_decoy: true, ..seeded(1) }), given);
    for pins in [[to(&draws[0]), None], [None, to(&draws[1])]] {
        assert_eq!(values(&[KEY], pinned(2, &pins)), given);
        assert_eq!(values(&[KEY], Job { is_decoy: true, ..pinned(2, &pins) }), given);
    }
}

#[test]
fn a_new_key_in_the_place_of_a_live_one_is_another() {
    let live = values(&[KEY], seeded(1));
    let both = values(&[KEY, KEY], pinned(1, &[None, None, None, to(&live[0])]));
    assert_eq!(both[1], live[0]);
    assert_ne!(both[0], live[0]);
}
