//! Finding the data key, and running `sops`.

use std::{env, fs};

use aileron_keys::{KeyError, Source, data_key, run_sops};
use aileron_sops::{envelope, graft};

use crate::fixture::{Sops, keyring, parse, parse_plain, values};

fn stanzas(sops: &Sops) -> Vec<String> {
    envelope(&parse(&sops.encrypt("a: b\n", ""))).unwrap().age
}

#[test]
fn keys_are_found_where_sops_finds_them() {
    let Some((sops, stranger)) = Sops::new().zip(Sops::new()) else { return };
    let stanzas = [stanzas(&stranger).remove(0).replace('A', "!"), stanzas(&sops).remove(0)];
    let home = sops.folder.path().to_str().unwrap();
    let file = sops.write("my keys.txt", &sops.key_file);
    for folder in ["", ".config/", "Library/Application Support/"] {
        sops.write(&format!("{folder}sops/age/keys.txt"), &sops.key_file);
    }
    let (both, command) = (format!("{} {}", stranger.key(), sops.key()), format!("cat '{file}'"));
    let places = [
        ("SOPS_AGE_KEY", both.as_str()),
        ("SOPS_AGE_KEY_FILE", &file),
        ("SOPS_AGE_KEY_CMD", &command),
        ("XDG_CONFIG_HOME", home),
        ("HOME", home),
    ];
    for place in places {
        let found = keyring(&[place, ("SOPS_AGE_KEY", "broken"), ("SOPS_AGE_KEY_FILE", "")]).data_key(&stanzas);
        assert_eq!(found.unwrap().unwrap().len(), 32, "{}", place.0);
    }
    let empty_home = ("HOME", stranger.folder.path().to_str().unwrap());
    assert_eq!(keyring(&[empty_home, ("SOPS_AGE_KEY_FILE", "")]).data_key(&stanzas), Ok(None));
    assert_eq!(keyring(&[("SOPS_AGE_KEY", stranger.key())]).data_key(&stanzas[1..]), Ok(None));
    assert_eq!(keyring(&[("SOPS_AGE_KEY", sops.key())]).data_key(&stanzas[..1]), Err(KeyError::DamagedStanza));
}

#[test]
fn a_key_file_is_read_as_people_save_it() {
    let Some((sops, stranger)) = Sops::new().zip(Sops::new()) else { return };
    let stanzas = stanzas(&sops);
    let windows = format!("\u{feff}{}", sops.key_file.replace('\n', "\r\n"));
    let files: [Vec<u8>; 5] = [
        windows.clone().into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        format!("{}\n\n{windows}", stranger.key_file).into(),
        format!("AGE-PLUGIN-YUBIKEY-1ABC\n  {} # staging", sops.key()).into(),
        [b"# caf\xe9\n", sops.key().as_bytes()].concat(),
    ];
    for bytes in files {
        let file = sops.write("keys.txt", bytes);
        assert!(keyring(&[("SOPS_AGE_KEY_FILE", &file)]).data_key(&stanzas).unwrap().is_some());
    }
}

#[test]
fn a_post_quantum_key_needs_no_sops() {
    let Some(sops) = Sops::with_key(&["-pq"]) else { return };
    let encrypted = sops.encrypt("a: b\n", "");
    assert!(!envelope(&parse(&encrypted)).unwrap().has_other_keys);
    sops.agree(&encrypted);
}

#[test]
fn the_command_runs_once_and_only_if_needed() {
    let Some((sops, stranger)) = Sops::new().zip(Sops::new()) else { return };
    let (log, file) = (sops.write("log", ""), sops.write("keys.txt", &sops.key_file));
    let command = format!("sh -c 'echo ran >> {log}; cat {file}'");
    let keyring = keyring(&[("SOPS_AGE_KEY_CMD", &command), ("SOPS_AGE_KEY", stranger.key())]);
    for (owner, runs) in [(&stranger, ""), (&sops, "ran\n"), (&sops, "ran\n")] {
        assert!(keyring.data_key(&stanzas(owner)).unwrap().is_some());
        assert_eq!(fs::read_to_string(&log).unwrap(), runs);
    }
}

#[test]
fn errors_name_the_source_and_never_the_key() {
    let Some(sops) = Sops::new() else { return };
    let (stanzas, key) = (stanzas(&sops), sops.key());
    let locked = sops.write("keys.age", &stanzas[0]);
    for (name, value, expected) in [
        ("SOPS_AGE_KEY", format!("# Cut short.\n{}", &key[..70]), "line 2 of SOPS_AGE_KEY is not an age key"),
        ("SOPS_AGE_KEY_FILE", key.to_owned(), "cannot read the file that SOPS_AGE_KEY_FILE names"),
        ("SOPS_AGE_KEY_FILE", locked, &KeyError::Passphrase(Source::NamedFile).to_string()),
        ("SOPS_AGE_KEY_CMD", key.to_owned(), "cannot start the command"),
        ("SOPS_AGE_KEY_CMD", format!("echo '{key}"), "check its quotes"),
        ("SOPS_AGE_KEY_CMD", format!("sh -c 'echo {key} >&2; exit 3'"), "failed (exit status: 3)"),
    ] {
        let error = keyring(&[(name, &value)]).data_key(&stanzas).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
        assert!(!format!("{error} {error:?}").contains(&key[20..40]));
    }
}

/// Runs the calling test again in a process that has the key in its environment, and gives the files to that one.
fn in_child(variables: &[(&str, &str)], files: impl Fn(&Sops) -> Vec<String>) -> Option<Vec<String>> {
    const FILES: &str = "AILERON_SOPS_TEST_FILES";
    if let Some(path) = env::var_os(FILES) {
        return serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    }
    let sops = Sops::new()?;
    let path = sops.write("files", serde_json::to_vec(&files(&sops)).unwrap());
    let mut command = sops.command(env::current_exe().unwrap());
    command.args(["--exact", std::thread::current().name().unwrap()]).env(FILES, path).envs(variables.iter().copied());
    let printed = String::from_utf8(command.output().unwrap().stdout).unwrap();
    assert!(printed.contains(" 1 passed"), "{printed}");
    None
}

#[test]
fn sops_decrypts_through_pipes() {
    // More than a pipe holds.
    let long = "x".repeat(200_000);
    let files = |sops: &Sops| {
        let (yaml, json) =
            (sops.encrypt(&format!("a: {long}"), ""), sops.encrypt(&format!(r#"{{"a": "{long}"}}"#), ""));
        let group = format!("{{age: [{}]}}", sops.recipient);
        sops.write(".sops.yaml", format!("creation_rules: [{{key_groups: [{group}, {group}]}}]"));
        vec![yaml, format!("\u{feff}{json}"), sops.run(&["--encrypt"], &format!("a: {long}")).unwrap()]
    };
    let Some(files) = in_child(&[], files) else { return };
    for (file, is_shamir) in files.iter().zip([false, false, true]) {
        let mut documents = parse(file);
        let envelope = envelope(&documents).unwrap();
        assert_eq!((envelope.has_other_keys, data_key(&envelope.age).unwrap().is_none()), (is_shamir, is_shamir));
        let printed = String::from_utf8(run_sops("secrets", file.as_bytes()).unwrap()).unwrap();
        graft(&mut documents, &parse_plain(&printed)).unwrap();
        assert_eq!(values(&documents), [format!(r#"{{"a": "{long}"}}"#)]);
    }
}

#[test]
fn a_failure_of_sops_is_one_short_line() {
    let files = |sops: &Sops| {
        let file = sops.encrypt("a: b\n", "");
        let foreign = Sops::new().unwrap().encrypt("a: b\n", "");
        vec![format!("c: hunter2\n{file}"), format!("c_unencrypted: d\n{file}"), foreign]
    };
    let Some(files) = in_child(&[], files) else { return };
    for (file, expected) in
        files.iter().zip(["should be encrypted", "MAC does not match", "Failed to get the data key"])
    {
        let message = run_sops("secrets.yaml", file.as_bytes()).unwrap_err().to_string();
        assert!(message.starts_with("`sops` cannot decrypt secrets.yaml") && message.contains(expected), "{message}");
        assert!(message.len() < 700 && !message.contains('\n') && !message.contains("hunter2"), "{message}");
    }
}

#[test]
fn a_missing_sops_is_named() {
    let Some(_) = in_child(&[("PATH", "/nonexistent")], |_| Vec::new()) else { return };
    assert_eq!(run_sops("secrets.yaml", b""), Err(KeyError::SopsMissing { name: "secrets.yaml".into() }));
}
