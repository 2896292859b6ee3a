//! Finding and running programs.

use std::io::Write;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use serde_json::Value;

/// One of the workspace's binaries, from the build that this program is part of.
pub fn binary(name: &str) -> PathBuf {
    let this = env::current_exe().unwrap();
    let found = this.ancestors().skip(1).take(2).map(|folder| folder.join(name)).find(|path| path.is_file());
    found.unwrap_or_else(|| panic!("{name} is not built; run `make test`"))
}

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// A program on PATH. Without it the test fails or, under `make test`, is listed as skipped.
pub fn program(name: &str) -> Option<PathBuf> {
    on_path(name).into_iter().next().or_else(|| skip(&format!("{name} is not on PATH")))
}

/// A program that packages name differently, and whose name others share: the first that prints `mark` for `flag`.
pub(crate) fn program_among(names: &[&str], flag: &str, mark: &str) -> Option<PathBuf> {
    for path in names.iter().flat_map(|name| on_path(name)) {
        let ran = run(Command::new(&path).arg(flag), "");
        if ran.stdout.contains(mark) || ran.stderr.contains(mark) {
            return Some(path);
        }
    }
    skip(&format!("{} ({mark}) is not on PATH", names.join(" or ")))
}

fn on_path(name: &str) -> Vec<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path).map(|folder| folder.join(name)).filter(|path| path.is_file()).collect()
}

/// A file or folder below `AILERON_TEST_DATA`, with the same rule.
pub fn test_data(name: &str) -> Option<PathBuf> {
    let found = env::var_os("AILERON_TEST_DATA").map(|folder| PathBuf::from(folder).join(name));
    found.filter(|path| path.exists()).or_else(|| skip(&format!("AILERON_TEST_DATA names no folder with {name}")))
}

/// The file that a variable names, which `scripts/with-test-programs` fetches like a program.
pub fn fetched(variable: &str) -> Option<PathBuf> {
    env::var_os(variable)
        .map(PathBuf::from)
        .filter(|path| path.exists())
        .or_else(|| skip(&format!("{variable} is not set")))
}

/// A peer that no script fetches, at the path in this variable.
pub fn built_by_hand(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).map(PathBuf::from).or_else(|| skip(&format!("{variable} names nothing")))
}

pub(crate) fn skip<T>(reason: &str) -> Option<T> {
    let log = env::var_os("AILERON_SKIP_LOG").unwrap_or_else(|| panic!("{reason}; `make test` would skip this test"));
    let line = format!("{}: {reason}\n", std::thread::current().name().unwrap_or_default());
    fs::OpenOptions::new().append(true).open(log).unwrap().write_all(line.as_bytes()).unwrap();
    None
}

/// Waits until `check` holds. The limit is generous, since it only ends a test that has failed.
#[track_caller]
pub fn eventually(what: &str, mut check: impl FnMut() -> bool) {
    let started = Instant::now();
    loop {
        let asked = Instant::now();
        if check() {
            return;
        }
        assert!(started.elapsed() < Duration::from_secs(300), "gave up waiting until {what}");
        // A costly check must leave the processor to what it waits for.
        let pause = (started.elapsed() / 10).max(asked.elapsed());
        std::thread::sleep(pause.clamp(Duration::from_millis(50), Duration::from_secs(2)));
    }
}

/// A process that we started, and that ends with this value.
pub struct Daemon(pub Child);

impl Daemon {
    pub fn start(command: &mut Command, log: &Path) -> Daemon {
        let log = fs::File::create(log).unwrap();
        Daemon(command.stdin(Stdio::null()).stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap())
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// Ends daemons, and removes their folder, even if no destructor runs: a static has none, nor has a process that is
/// killed. It waits for the end of a pipe that only this process holds.
pub(crate) struct Watchdog(Daemon);

impl Watchdog {
    pub fn start(folder: &Path) -> Watchdog {
        let mut shell = Command::new("sh");
        shell.args(["-c", r#"read -r _; rm -rf "$0"; kill -KILL 0"#]).arg(folder).process_group(0);
        Watchdog(Daemon(shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()))
    }

    /// Has the command join the watchdog's own process group, which is all that it kills.
    pub fn watch(&self, command: &mut Command) {
        command.process_group(self.0.0.id() as i32);
    }
}

/// A finished process.
#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// Runs a command to its end, with this standard input.
pub fn run(command: &mut Command, input: &str) -> Ran {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input.as_bytes()));
        child.wait_with_output().unwrap()
    });
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { code: output.status.code().unwrap_or(-1), stdout, stderr }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Ran {
        assert_eq!(self.code, code, "\nstdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Ran {
        let said = self.stdout.contains(text) || self.stderr.contains(text);
        assert!(said, "expected {text:?}\nstdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}
