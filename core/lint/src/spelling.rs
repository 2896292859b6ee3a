//! What was meant by a name that is almost right.

/// A bit for each byte that counts, which is the same for both cases of a letter.
static LETTER_BITS: [u32; 256] = {
    let (mut bits, mut byte) = ([0; 256], 0);
    while byte < bits.len() {
        bits[byte] = if matches!(byte as u8, b'-' | b'_') { 0 } else { 1 << (byte & 31) };
        byte += 1;
    }
    bits
};

/// The candidate that `written` is a typo of. Short names allow fewer typos, since more of them are words of their own.
pub fn nearest<'c>(written: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    let allowed = |candidate: &str| match written.len().max(candidate.len()) {
        0..=3 => 0,
        4..=7 => 1,
        _ => 2,
    };
    let counted = candidates
        .into_iter()
        .filter_map(|candidate| Some((edit_distance(written, candidate, allowed(candidate))?, candidate)));
    counted.min_by_key(|(distance, _)| *distance).map(|(_, candidate)| candidate)
}

/// How many letters are added, lost, changed or swapped between two names, unless that is more than `most`. Letter
/// case, `-` and `_` do not count.
pub fn edit_distance(one: &str, other: &str, most: usize) -> Option<usize> {
    // Cheap tests first, which rule out nearly every pair: each edit adds one letter at most.
    const MAX_SEPARATORS_LOST: usize = 4;
    if one.len().abs_diff(other.len()) > most + MAX_SEPARATORS_LOST {
        return None;
    }
    let set_of = |text: &str| text.bytes().fold(0, |set, byte| set | LETTER_BITS[usize::from(byte)]);
    let (own, theirs) = (set_of(one), set_of(other));
    if (own & !theirs).count_ones().max((theirs & !own).count_ones()) as usize > most {
        return None;
    }
    let mut surplus = [0i32; 64];
    for letter in letters(one) {
        surplus[usize::from(letter & 63)] += 1;
    }
    let mut only_theirs = 0;
    for letter in letters(other) {
        let left = &mut surplus[usize::from(letter & 63)];
        *left -= 1;
        only_theirs += usize::from(*left < 0);
        if only_theirs > most {
            return None;
        }
    }
    let [one, other] =
        [one, other].map(|text| String::from_utf8_lossy(&letters(text).collect::<Vec<_>>()).into_owned());
    Some(strsim::osa_distance(&one, &other)).filter(|distance| *distance <= most)
}

/// Whether one of these keys is a typo of `name`, which then needs no finding for being missing.
pub(crate) fn has_typo_of<'k>(name: &str, keys: impl IntoIterator<Item = &'k str>) -> bool {
    keys.into_iter().any(|key| key != name && nearest(key, [name]).is_some())
}

/// Whether they differ only in letter case, `-` and `_`, so that nothing else can be meant.
pub(crate) fn is_same_word(one: &str, other: &str) -> bool {
    letters(one).eq(letters(other))
}

fn letters(text: &str) -> impl Iterator<Item = u8> {
    text.bytes().filter(|byte| !matches!(byte, b'-' | b'_')).map(|byte| byte.to_ascii_lowercase())
}

/// "`a`, `b` or `c`".
pub(crate) fn one_of(names: &[&str]) -> String {
    match names {
        [] => String::new(),
        [only] => format!("`{only}`"),
        [others @ .., last] => format!("`{}` or `{last}`", others.join("`, `")),
    }
}

/// The help for a name that is none of `choices`.
pub(crate) fn suggestion(written: &str, choices: &[&str]) -> String {
    match nearest(written, choices.iter().copied()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("use {}", one_of(choices)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_typos_are_taken_for_typos() {
        let known = ["cpu", "minCpu", "minScale", "firewallConfig"];
        assert_eq!(nearest("firewalConfg", known), Some("firewallConfig"));
        assert_eq!(nearest("min_scale", known), Some("minScale"));
        assert_eq!(nearest("CPU", known), Some("cpu"));
        assert_eq!([nearest("gpu", known), nearest("maxCpu", known)], [None, None]);
    }
}
