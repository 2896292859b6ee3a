//! Running the user's `sops`, to encrypt, and for the keys that only it can use.

use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Output, Stdio};

use crate::{KeyError, text};

/// The most characters of `sops`'s complaint that an error repeats.
const MAX_MESSAGE: usize = 600;

/// What `sops` decrypts a YAML or JSON file to. `name` is only for errors: the bytes go through pipes, and no file is
/// read or written.
pub fn run_sops(name: &str, bytes: &[u8]) -> Result<Vec<u8>, KeyError> {
    let name = name.to_owned();
    // `sops` refuses JSON that has a byte order mark.
    let text = text::decode(bytes);
    // It writes YAML only in block style.
    let format = if text.trim_start().starts_with('{') { "json" } else { "yaml" };
    let mut command = Command::new("sops");
    command.args(["--decrypt", "--input-type", format, "--output-type", format, "/dev/stdin"]);
    command.env("SOPS_DISABLE_VERSION_CHECK", "true");
    match pipe_through(&mut command, text.as_bytes()) {
        Ok(output) if output.status.success() => Ok(output.stdout),
        Ok(output) => Err(KeyError::SopsFailed { name, status: output.status, message: summary(&output.stderr) }),
        Err(error) if error.kind() == ErrorKind::NotFound => Err(KeyError::SopsMissing { name }),
        Err(error) => Err(KeyError::SopsNotRun { name, kind: error.kind() }),
    }
}

/// Manifests as `sops` would encrypt them at `path`, which need not exist. `None` if no `.sops.yaml` above it has a
/// rule for it.
pub fn encrypt(path: &Path, manifests: &str) -> Result<Option<String>, KeyError> {
    let path = real_path(path);
    let Some(rules) = path.ancestors().map(|folder| folder.join(".sops.yaml")).find(|rules| rules.is_file()) else {
        return Ok(None);
    };
    let run = |selector: &[&str]| {
        let mut command = Command::new("sops");
        command.arg("--config").arg(&rules).args(["--encrypt", "--filename-override"]).arg(&path);
        command.args(selector).arg("/dev/stdin").env("SOPS_DISABLE_VERSION_CHECK", "true");
        let output = pipe_through(&mut command, manifests.as_bytes());
        output.map_err(|error| KeyError::CannotEncrypt { rules: rules.clone(), kind: error.kind() })
    };
    // Kinds and names stay readable, for `lint`. `sops` refuses that if the rule chooses its keys in another way.
    let mut output = run(&["--encrypted-regex", "^(data|stringData|spec)$"])?;
    if !output.status.success() {
        output = run(&[])?;
    }
    match summary(&output.stderr) {
        _ if output.status.success() => Ok(Some(text::decode(&output.stdout).into_owned())),
        message if message.contains("no matching creation rules") => Ok(None),
        message => Err(KeyError::NotEncrypted { rules, message }),
    }
}

/// With the links followed in as much of it as exists.
fn real_path(path: &Path) -> PathBuf {
    let mut real = Path::new(".").canonicalize().unwrap_or_default();
    for component in path.components() {
        if component == Component::ParentDir {
            real.pop();
        } else {
            real.push(component);
        }
        real = real.canonicalize().unwrap_or(real);
    }
    real
}

fn pipe_through(command: &mut Command, input: &[u8]) -> io::Result<Output> {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let stdin = child.stdin.take();
    std::thread::scope(|scope| {
        // If the program stops reading, its status says why.
        scope.spawn(move || stdin.map(|mut stdin| stdin.write_all(input)));
        child.wait_with_output()
    })
}

/// One short line, without the keys and values that `sops` quotes.
fn summary(stderr: &[u8]) -> String {
    let stderr = String::from_utf8_lossy(stderr);
    if stderr.contains("does not match sops' data format") {
        return "a value should be encrypted, but is not; restore the file, and change it with `sops edit`".into();
    }
    // The digests that follow are of the secrets, and would let a weak one be guessed.
    if stderr.contains("MAC mismatch") {
        return "the MAC does not match; restore the file, and change it with `sops edit`".into();
    }
    // It draws a margin of bars, and ends with general advice.
    let complaint = stderr.split("Recovery failed because").next().unwrap_or_default();
    let words = complaint.split_whitespace().filter(|word| *word != "|");
    let words: Vec<&str> = words.map(|word| if is_key(word) { "…" } else { word }).collect();
    let line = words.join(" ").replace(char::is_control, "");
    match line.char_indices().nth(MAX_MESSAGE) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None if line.is_empty() => "it gave no reason".into(),
        None => line,
    }
}

fn is_key(word: &str) -> bool {
    let word = word.to_ascii_uppercase();
    word.contains("AGE-SECRET-KEY-") || word.contains("AGE-PLUGIN-") && word.len() > 40
}
