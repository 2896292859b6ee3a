//! Many templates through two runs of Helm: `template` for those that we render, and `lint`, which goes on after an
//! error, for those that we refuse.

use std::fs;
use std::path::Path;
use std::process::Command;

use aileron_chart::{Content, File, Job, Outcome, Package};

use super::generate::{FILES, VALUES};

/// The folder of the one chart that has every template that both render.
pub const ACCEPTED: &str = "accepted";

#[derive(Default)]
pub struct Comparison {
    pub equal: usize,
    pub refused_by_both: usize,
    pub faults: Vec<String>,
    /// What Helm printed for [`ACCEPTED`].
    pub output: String,
}

/// `helm` makes a command that runs in `folder`.
pub fn compare(templates: &[String], folder: &Path, helm: impl Fn() -> Command) -> Comparison {
    let (mut comparison, mut accepted, mut refused) = (Comparison::default(), Vec::new(), Vec::new());
    for (index, template) in templates.iter().enumerate() {
        let files = chart(index, template);
        match render(&files) {
            Ok(text) => {
                write(&folder.join(ACCEPTED), &files);
                accepted.push((index, text));
            }
            Err(error) => {
                write(&folder.join(index.to_string()), &files);
                refused.push((index, error));
            }
        }
    }

    let linted = helm().arg("lint").args(refused.iter().map(|(index, _)| index.to_string())).output().unwrap();
    let linted = String::from_utf8_lossy(&linted.stdout);
    let reports: Vec<&str> = linted.split("==> Linting ").skip(1).collect();
    assert_eq!(reports.len(), refused.len(), "{linted}");
    for ((index, error), report) in refused.iter().zip(reports) {
        if report.contains("[ERROR] templates/") {
            comparison.refused_by_both += 1;
        } else {
            comparison.faults.push(format!("{}\n  only we refuse it: {error}", templates[*index]));
        }
    }

    comparison.output = loop {
        let ran = helm().args(["template", "rel", ACCEPTED]).output().unwrap();
        if ran.status.success() {
            break String::from_utf8(ran.stdout).unwrap();
        }
        let error = String::from_utf8_lossy(&ran.stderr);
        let blamed = accepted.iter().position(|(index, _)| error.contains(&path(*index)));
        let blamed = blamed.unwrap_or_else(|| panic!("{error}"));
        let (index, _) = accepted.remove(blamed);
        fs::remove_file(folder.join(ACCEPTED).join(path(index))).unwrap();
        comparison.faults.push(format!(
            "{}\n  only Helm refuses it: {}",
            templates[index],
            error.trim().lines().last().unwrap()
        ));
    };
    let theirs: Vec<&str> = comparison.output.lines().filter(|line| line.starts_with("out:")).collect();
    assert_eq!(theirs.len(), accepted.len());
    for ((index, ours), theirs) in accepted.iter().zip(theirs) {
        let ours = ours.lines().last().unwrap();
        if ours == theirs {
            comparison.equal += 1;
        } else {
            comparison.faults.push(format!("{}\n  ours {ours}\n  helm {theirs}", templates[*index]));
        }
    }
    comparison
}

fn path(index: usize) -> String {
    format!("templates/{index:06}.yaml")
}

fn chart(index: usize, template: &str) -> Vec<File> {
    // Any bytes may come out, so they are escaped.
    let text = format!(
        r#"{{{{ define "{index}" }}}}{template}{{{{ end }}}}out: {{{{ include "{index}" . | printf "%+q" }}}}"#
    );
    let own = [
        ("Chart.yaml", &b"apiVersion: v2\nname: c\nversion: 1.0.0\n"[..]),
        ("values.yaml", VALUES.as_bytes()),
        (&path(index), text.as_bytes()),
    ];
    own.into_iter().chain(FILES).map(|(path, bytes)| File { path: path.to_owned(), bytes: bytes.into() }).collect()
}

fn write(folder: &Path, files: &[File]) {
    for File { path, bytes } in files {
        let path = folder.join(path);
        if !path.exists() {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
    }
}

fn render(files: &[File]) -> Result<String, String> {
    let package = Package { name: "c".to_owned(), content: Content::Folder(files.to_vec()), answers: None };
    let outcome = aileron_chart::render(Job { packages: vec![package], ..Job::default() });
    match outcome.map_err(|error| error.to_string())? {
        Outcome::Done(rendered) => Ok(rendered.text),
        other => panic!("it is not done: {other:?}"),
    }
}
