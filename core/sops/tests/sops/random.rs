//! Random documents, and random edits to them, from a fixed seed.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::fixture::{Sops, decrypted};

const PIECES: [&str; 20] = [
    "a",
    "Z",
    "0",
    "17",
    "1e3",
    ".",
    "-",
    "_",
    "0x",
    " ",
    "\n",
    ": ",
    "#",
    "\"",
    "'",
    "é",
    "🚀",
    "true",
    "null",
    "2001-01-02",
];

fn value(random: &mut Rng, depth: u32) -> Value {
    match random.u8(..if depth < 3 { 10 } else { 7 }) {
        0 => json!(random.bool().then(|| random.bool())),
        1 => json!(random.i64(..) >> random.u32(..64)),
        2 => json!(f64::from_bits(random.u64(..))),
        // Few binary places, so that two shortest spellings are often equally near.
        3 => json!((random.i64(..) >> 11) as f64 / f64::from(1 << random.u32(..8))),
        4..7 => {
            let text: String = (0..random.u8(..4)).filter_map(|_| random.choice(PIECES)).collect();
            // `sops` cannot read back all that it writes for text with leading white space.
            text.trim_start().into()
        }
        7 => (0..random.u8(..6)).map(|_| value(random, depth + 1)).collect(),
        _ => map(random, depth + 1, 5),
    }
}

fn map(random: &mut Rng, depth: u32, size: u32) -> Value {
    let suffixes = ["", "_x", "_unencrypted", ":é"];
    (0..size).map(|index| (format!("k{index}{}", suffixes[random.usize(..4)]), value(random, depth))).collect()
}

#[test]
fn random_documents_decrypt_and_random_edits_are_refused_as_in_sops() {
    let Some(sops) = Sops::new() else { return };
    let mut random = Rng::with_seed(18);
    for case in 0..24 {
        let json = map(&mut random, 0, 30).to_string();
        let is_json = case % 2 == 0;
        let settings = ["", "encrypted_suffix: _x", "unencrypted_regex: '[0-4]$'", "mac_only_encrypted: true"];
        let text = if is_json { json } else { format!("--- {json}") };
        let encrypted = sops.encrypt(&text, settings[random.usize(..settings.len())]);
        sops.agree(&encrypted);

        let data_key = sops.data_key(&encrypted);
        let lines: Vec<&str> = encrypted.split_inclusive('\n').collect();
        // Without such a line the file still parses.
        let is_whole_value = |line: &&&str| line.contains("ENC[") && !line.contains("- k") && !line.contains("- -");
        let candidates: Vec<_> =
            lines.iter().filter(is_whole_value).filter(|line| !is_json || line.ends_with(",\n")).collect();
        for _ in 0..3 {
            let edited = encrypted.replace(candidates[random.usize(..candidates.len())], "");
            let is_refused = sops.run(&["--decrypt"], &edited).is_err();
            assert_eq!(decrypted(&edited, &data_key).is_err(), is_refused, "case {case}");
        }
    }
}
