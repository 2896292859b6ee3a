//! The real `sops`, with a new age key.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use aileron_keys::Keyring;
use aileron_model::document::{self, Content, Node};
use aileron_sops::{Revealed, SopsError, decrypt, envelope, graft, is_encrypted, protect_merges};
use serde_yaml::Value;
use tempfile::TempDir;

pub struct Sops {
    pub folder: TempDir,
    /// As `age-keygen` wrote it.
    pub key_file: String,
    pub recipient: String,
}

impl Sops {
    /// Without the programs the test fails or, under `make test`, is listed as skipped.
    pub fn new() -> Option<Sops> {
        Sops::with_key(&[])
    }

    pub fn with_key(flags: &[&str]) -> Option<Sops> {
        require("sops")?;
        require("age-keygen")?;
        let key_file = String::from_utf8(Command::new("age-keygen").args(flags).output().unwrap().stdout).unwrap();
        let recipient = key_file.lines().find_map(|line| line.strip_prefix("# public key: ")).unwrap().to_owned();
        Some(Sops { folder: TempDir::new().unwrap(), key_file, recipient })
    }

    pub fn key(&self) -> &str {
        self.key_file.lines().last().unwrap()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> String {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path.to_str().unwrap().to_owned()
    }

    /// A command that sees this key, and none of the developer's.
    pub fn command(&self, program: impl Into<PathBuf>) -> Command {
        let mut command = Command::new(program.into());
        command.env_clear().env("PATH", env::var_os("PATH").unwrap()).current_dir(&self.folder);
        command.env("HOME", self.folder.path()).env("SOPS_AGE_KEY", self.key());
        command
    }

    pub fn run(&self, flags: &[&str], text: &str) -> Result<String, String> {
        let file = self.write(if text.starts_with('{') { "file.json" } else { "file.yaml" }, text);
        let output = self.command("sops").args(flags).arg(file).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        if output.status.success() { Ok(stdout) } else { Err(stderr) }
    }

    /// `settings` are those of a rule in `.sops.yaml`.
    pub fn encrypt(&self, text: &str, settings: &str) -> String {
        self.write(".sops.yaml", format!("creation_rules: [{{age: '{}', {settings}}}]", self.recipient));
        self.run(&["--encrypt"], text).unwrap()
    }

    pub fn data_key(&self, encrypted: &str) -> Vec<u8> {
        let stanzas = envelope(&parse(encrypted)).unwrap().age;
        keyring(&[("SOPS_AGE_KEY", self.key())]).data_key(&stanzas).unwrap().unwrap()
    }

    /// Decrypts, and checks that `sops -d` and grafting its output both agree.
    #[track_caller]
    pub fn agree(&self, encrypted: &str) -> (Vec<Node>, Vec<Revealed>) {
        let printed = self.run(&["--decrypt"], encrypted).unwrap();
        let (documents, revealed) = decrypted(encrypted, &self.data_key(encrypted)).expect(&printed);
        let mut expected = parse_plain(&printed);
        expected.retain(|document| !document.entries().is_empty());
        assert_eq!(values(&documents), values(&expected));

        let mut grafted = parse(encrypted);
        let grafted_revealed = graft(&mut grafted, &parse_plain(&printed)).unwrap();
        assert_eq!(grafted, documents);
        // `sops` also prints what a merge overrides, but parsing drops that.
        assert!(grafted_revealed == revealed || encrypted.contains("!!merge"));
        (documents, revealed)
    }
}

fn require(program: &str) -> Option<()> {
    if env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|folder| folder.join(program).is_file()) {
        return Some(());
    }
    let reason = format!("{program} is not on PATH");
    let log = env::var_os("AILERON_SKIP_LOG").unwrap_or_else(|| panic!("{reason}; `make test` would skip this test"));
    let line = format!("{}: {reason}\n", std::thread::current().name().unwrap_or_default());
    fs::OpenOptions::new().append(true).open(log).unwrap().write_all(line.as_bytes()).unwrap();
    None
}

pub fn keyring(variables: &[(&str, &str)]) -> Keyring {
    Keyring::new(|name| variables.iter().find(|(key, _)| *key == name).map(|(_, value)| OsString::from(value)))
}

pub fn parse(encrypted: &str) -> Vec<Node> {
    parse_plain(&protect_merges(encrypted))
}

pub fn parse_plain(text: &str) -> Vec<Node> {
    let mut documents = Vec::new();
    document::read(text.as_bytes(), |document| documents.push(document)).expect(text);
    documents
}

pub fn decrypted(encrypted: &str, data_key: &[u8]) -> Result<(Vec<Node>, Vec<Revealed>), SopsError> {
    let mut documents = parse(encrypted);
    let result = decrypt(&mut documents, data_key);
    match result {
        Ok(_) => assert!(!is_encrypted(&documents)),
        Err(_) => assert_eq!(documents, parse(encrypted)),
    }
    Ok((documents, result?))
}

/// Keys and scalars in order, as another YAML reader types them.
pub fn values(nodes: &[Node]) -> Vec<String> {
    nodes.iter().map(value).collect()
}

fn value(node: &Node) -> String {
    match &node.content {
        Content::Map(entries) => {
            let entries = entries.iter().map(|entry| format!("{:?}: {}", entry.key, value(&entry.value)));
            format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
        }
        Content::List(items) => format!("[{}]", values(items).join(", ")),
        Content::Quoted(text) => format!("{text:?}"),
        Content::Plain(text) => match serde_yaml::from_str(text) {
            Ok(Value::Null) if node.is_null() => "null".into(),
            Ok(Value::Bool(truth)) => truth.to_string(),
            Ok(Value::Number(number)) if number.is_i64() => number.to_string(),
            Ok(Value::Number(number)) => number.as_f64().unwrap().to_string(),
            // An integer beyond 64 bits.
            Err(_) if let Ok(float) = text.parse::<f64>() => float.to_string(),
            _ => format!("{text:?}"),
        },
    }
}
