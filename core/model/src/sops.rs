//! Recognising what SOPS has encrypted.

/// What to say of an encrypted value, after its place.
pub const REFUSAL: &str = "is encrypted with SOPS; decrypt it first, with `sops -d FILE`";

const START: &str = "ENC[AES256_GCM,data:";

/// Whether an encrypted value is anywhere in the text.
pub fn has_ciphertext(text: &str) -> bool {
    text.len() > START.len() && memchr::memchr(b'[', text.as_bytes()).is_some() && ciphertexts(text).next().is_some()
}

/// Whether the text is a whole encrypted file, in any of SOPS's formats. Only that has the MAC that decrypting needs,
/// and encrypting a manifest never puts one inside a value.
pub fn is_whole_file(text: &str) -> bool {
    let is_mac = |start: usize| text[..start].trim_end_matches([' ', '\t', '"', '\'', ':', '=']).ends_with("mac");
    text.contains("sops") && ciphertexts(text).any(is_mac)
}

/// Where each starts. A script that only mentions the prefix has none.
fn ciphertexts(text: &str) -> impl Iterator<Item = usize> {
    text.match_indices('[').filter_map(|(bracket, _)| {
        let start = bracket.checked_sub("ENC".len())?;
        let mut rest = text.get(start..)?.strip_prefix(START)?;
        for label in [",iv:", ",tag:", ",type:"] {
            rest = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "+/=".contains(c));
            rest = rest.strip_prefix(label)?;
        }
        Some(start)
    })
}
