//! Random expressions, from the rules in `grammar.txt`.

use fastrand::Rng;

const GRAMMAR: &str = include_str!("grammar.txt");
const TYPES: [&str; 10] = ["bool", "bool", "int", "double", "string", "ints", "strings", "other", "parsed", "parsed"];
const SPLINTERS: &str = "0019afzAZeEiKmTv..--++::://%%#?@&=_[] é";

pub fn expression(rng: &mut Rng) -> String {
    let (kind, depth) = (TYPES[rng.usize(..TYPES.len())], rng.u32(1..4));
    expand(kind, depth, rng)
}

fn expand(kind: &str, depth: u32, rng: &mut Rng) -> String {
    if let Some(kind) = kind.strip_prefix('~') {
        let text = expand(kind, 0, rng);
        // Kubernetes refuses some literals at once, and a sum is no literal.
        return format!("'{}' + ''", damaged(text.trim_matches('\''), rng));
    }
    let lines = GRAMMAR.lines().filter_map(|line| line.strip_prefix(kind)?.strip_prefix(": "));
    let (nested, plain): (Vec<_>, Vec<_>) =
        lines.flat_map(|line| line.split(" ¦ ")).partition(|rule| rule.contains('‹'));
    let ends = nested.is_empty() || depth == 0 && !plain.is_empty();
    let mut parts = rng.choice(if ends { plain } else { nested }).unwrap().split('‹');
    let mut text = parts.next().unwrap().to_owned();
    for part in parts {
        let (kind, rest) = part.split_once('›').unwrap();
        let depth = rng.u32(..depth.max(1));
        text += &format!("({}){rest}", expand(kind, depth, rng));
    }
    text
}

/// With up to two characters added, dropped or changed.
fn damaged(text: &str, rng: &mut Rng) -> String {
    let mut characters: Vec<char> = text.chars().collect();
    for _ in 0..rng.usize(..3) {
        let start = rng.usize(..=characters.len());
        let end = characters.len().min(start + rng.usize(..2));
        let splinter = rng.choice(Vec::from_iter(SPLINTERS.chars())).filter(|_| rng.u8(..4) > 0);
        characters.splice(start..end, splinter);
    }
    characters.into_iter().collect()
}
