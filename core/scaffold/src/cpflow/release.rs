//! `release_script` as the job that precedes a rollout.

use aileron_protocol::Problem;
use serde_json::{Value, json};

use super::environment::Environment;
use super::folder::{Folder, text_of};
use super::notes::{Note, Notes};
use crate::placeholder::escape;

/// A script with one of these needs to be a file: it looks for its own path, or has a `$$`, which the platform may
/// turn into `$` in an argument.
const SIGNS_OF_A_FILE: [&str; 4] = ["$0", "${0", "BASH_SOURCE", "$$"];

/// The value of `deploy.before`. It has `args` and no `command`, so the image's entrypoint runs, as under cpflow.
pub fn job(environment: &Environment, folder: &Folder, notes: &mut Notes) -> Result<Option<Value>, Problem> {
    let app = environment.app;
    let Some(script) = &app.release_script else { return Ok(None) };
    let model = app.one_off_workload.as_ref().and_then(|name| Some((name, environment.find("workload", name)?)));
    let Some((workload, document)) = model else {
        notes.add(Note::NoJobWorkload, &environment.name);
        return Ok(None);
    };

    let mut job = json!({"workload": workload});
    let containers: Vec<&str> = document.containers().iter().filter_map(|node| node.get("name")?.text()).collect();
    if let [first, _, ..] = containers[..] {
        job["container"] = if containers.contains(&workload.as_str()) { workload.as_str() } else { first }.into();
    }
    job["args"] = args(script, folder, notes)?.iter().map(|arg| escape(arg)).collect();
    if let Some(seconds) = app.job_seconds {
        job["timeout"] = format!("{seconds}s").into();
    }
    notes.add(Note::JobOnEachDeploy, &environment.name);
    Ok(Some(job))
}

/// `script` is a file in the folder, or else a command.
fn args(script: &str, folder: &Folder, notes: &mut Notes) -> Result<Vec<String>, Problem> {
    let through_bash = |flags: &[&str], text: &str| {
        let args = [&["bash"], flags, &["-c", text]].concat();
        args.into_iter().map(str::to_owned).collect()
    };
    let path = script.trim_start_matches("./");
    let Some(source) = folder.file(path) else { return Ok(through_bash(&[], script)) };
    let text = text_of(source)?;
    match shell_flags(&text) {
        Some(flags) if !SIGNS_OF_A_FILE.iter().any(|sign| text.contains(sign)) => {
            notes.add(Note::ScriptCopied, path);
            Ok(through_bash(&flags, &text))
        }
        _ => {
            notes.add(Note::ScriptInImage, path);
            Ok(through_bash(&[], &format!("'.controlplane/{}'", path.replace('\'', r"'\''"))))
        }
    }
}

/// The flags on a shell script's `#!` line, which `bash -c` takes for a comment. Without its `-e`, a failed migration
/// would pass. `None` if it is for another interpreter.
fn shell_flags(text: &str) -> Option<Vec<&str>> {
    let Some(line) = text.lines().next().and_then(|line| line.strip_prefix("#!")) else { return Some(Vec::new()) };
    let mut words = line.split_whitespace().skip_while(|word| word.ends_with("/env") || *word == "-S");
    let program = words.next()?.rsplit('/').next()?;
    matches!(program, "bash" | "sh").then(|| words.filter(|word| !matches!(*word, "-" | "--")).collect())
}
