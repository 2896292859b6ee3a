//! PEM: base 64 between two lines that say what it is.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

const WIDTH: usize = 64;

pub fn encode(label: &str, bytes: &[u8]) -> String {
    let lines: String = bytes.chunks(WIDTH / 4 * 3).map(|line| BASE64_STANDARD.encode(line) + "\n").collect();
    format!("-----BEGIN {label}-----\n{lines}-----END {label}-----\n")
}

/// The label and the bytes of the first block. Any text may come before and after it.
pub fn decode(text: &str) -> Option<(&str, Vec<u8>)> {
    let mut lines = text.lines().map(str::trim_end);
    let label = lines.find_map(|line| line.strip_prefix("-----BEGIN ")?.strip_suffix("-----"))?;
    let mut digits = String::new();
    for line in lines {
        if let Some(rest) = line.strip_prefix("-----END ") {
            let bytes = BASE64_STANDARD.decode(digits).ok()?;
            return (rest.strip_suffix("-----") == Some(label)).then_some((label, bytes));
        }
        digits.extend(line.split_whitespace());
    }
    None
}

/// Whether `output` has this PEM in it, however it is indented or quoted, or in base 64.
pub fn is_within(pem: &str, output: &str) -> bool {
    let own_line = pem.lines().rfind(|line| line.len() == WIDTH);
    // How the end is encoded depends on what follows it.
    let whole_groups = &pem.as_bytes()[..pem.trim_end().len() / 3 * 3];
    own_line.is_some_and(|line| output.contains(line)) || output.contains(&BASE64_STANDARD.encode(whole_groups))
}
