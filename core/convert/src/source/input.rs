//! What the user's paths stand for.

use aileron_manifest::read::identify;
use aileron_model::document;
use aileron_protocol::Source;
use aileron_protocol::command::FileContent;

use super::{Files, Node, parse, path};
use crate::compose::{self, Paths};
use crate::report::{Place, Report, Rule, Severity};
use crate::{Entry, Job};

const KUSTOMIZATIONS: [&str; 2] = ["kustomization.yaml", "kustomization.yml"];
/// Keys at the top of a compose file, or of one that overrides it.
const COMPOSE_KEYS: [&str; 6] = ["services", "include", "volumes", "networks", "secrets", "configs"];

pub enum Input {
    Compose(Paths),
    Kubernetes(Vec<Node>),
}

impl Input {
    pub fn find(job: &Job, files: &Files, report: &Report) -> Option<Input> {
        let (mut named, mut projects, mut manifests) = (Vec::new(), Vec::new(), Vec::new());
        for path in &job.paths {
            if !matches!(files.entry(path), Some(Entry::Folder)) {
                match files.required(path, Place::default(), report) {
                    Some(bytes) if is_compose(path, bytes) => named.push(path.clone()),
                    _ => manifests.push(path.clone()),
                }
            } else if compose::is_project(path, files)? {
                projects.push(path.clone());
            } else {
                manifests.extend(manifests_in(path, files, report)?);
            }
        }
        if files.has_wants() || report.is_refused() {
            return None;
        }
        let cause = match (&named[..], &projects[..], &manifests[..]) {
            ([], [], _) => return Some(Input::Kubernetes(read_manifests(manifests, job, files, report))),
            (_, [], []) => return Some(Input::Compose(Paths::Files(named))),
            ([], [folder], []) => return Some(Input::Compose(Paths::Folder(folder.clone()))),
            (.., []) => "a Compose project is one folder, or a list of files; convert each project by itself".into(),
            (.., [manifest, ..]) => format!(
                "{manifest} is not a compose file, and {} is Compose; convert each by itself",
                named.iter().chain(&projects).next()?
            ),
        };
        report.refuse(Place::default(), cause);
        None
    }
}

fn is_compose(path: &str, bytes: &[u8]) -> bool {
    // This spares parsing nearly every manifest twice.
    if bytes.split(|byte| *byte == b'\n').any(|line| line.starts_with(b"kind:")) {
        return false;
    }
    let Ok(text) = document::decode(bytes) else { return false };
    if text.lines().any(|line| line.starts_with("services:")) {
        return true;
    }
    let (mut has_key, mut has_kind) = (false, false);
    document::read_compose(&text, |node| {
        has_key |= COMPOSE_KEYS.iter().any(|key| node.entry(key).is_some());
        has_kind |= node.entry("kind").is_some();
    });
    !has_kind && (has_key || path::file_name(path).contains("compose"))
}

/// What is left out is reported.
fn manifests_in(folder: &str, files: &Files, report: &Report) -> Option<Vec<String>> {
    let mut manifests = Vec::new();
    for path in files.listing(folder)?.iter().filter(|path| !path.contains("/node_modules/")) {
        let Some(bytes) = files.required(path, Place::default(), report) else { continue };
        let (name, place) = (path::file_name(path), || report.add_file(path, "", &[]).start());
        let source = || Source { name: path.clone(), bytes: bytes.to_vec() };
        if KUSTOMIZATIONS.contains(&name) {
            let cause = "the files of a kustomization mean something else by themselves; run `kustomize build` on it";
            report.refuse(place(), format!("{cause}, and pipe that to `aileron convert -`"));
        } else if name == "Chart.yaml" {
            report.refuse(place(), "a chart is not read as part of a folder; name it as a PATH of its own");
        } else if !document::may_hold(bytes, "apiVersion") || identify(&source()) != FileContent::Manifests {
            let message = "this file holds no Kubernetes object, and is left out".to_owned();
            let help = "if it is a compose file, convert it by itself".to_owned();
            report.add(place(), Rule::Skipped, Severity::Warning, message, help);
        } else {
            manifests.push(path.clone());
        }
    }
    Some(manifests)
}

fn read_manifests(paths: Vec<String>, job: &Job, files: &Files, report: &Report) -> Vec<Node> {
    let (mut documents, mut seen) = (Vec::new(), foldhash::HashSet::default());
    for path in paths.iter().filter(|path| seen.insert(files.absolute(path))) {
        let templates = job.templates.iter().find(|(chart, _)| chart == path).map_or(&[][..], |(_, all)| all);
        let bytes = files.required(path, Place::default(), report).unwrap_or_default();
        documents.extend(parse(bytes, report.add_file(path, "", templates), false, report));
    }
    documents
}
