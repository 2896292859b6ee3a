//! Manifests as one stream, or as a project's files.

use std::collections::BTreeMap;

use aileron_lint::{Level, Settings, Subject};
use aileron_manifest::render::{Form, render};
use aileron_manifest::resource::Resource;
use aileron_model::document::{self, Content, Node};
use aileron_model::kind::{Kind, Scope};
use aileron_model::link::ResourceId;
use aileron_model::{Object, sops, yaml};
use aileron_protocol::command::Syntax;
use aileron_scaffold::project::{MANIFESTS, Project, SOME_LOCATION, SOME_ORG};
use serde_json::{Value, json};

use crate::platform::{Deployment, Manifest};
use crate::report::{Location, Place, Report, Rule, Severity};
use crate::{Conversion, File, Job, SecretFile};

/// Each needs only those before it, so that a tool that applies in order succeeds.
const ORDER: [&str; 7] = ["secret", "gvc", "volumeset", "identity", "policy", "workload", "domain"];
const SECRETS: &str = "secrets.yaml";
const ENVIRONMENT: &str = "production";
/// A workload's file cannot have one of these names: they are ours, or would be taken for another tool's.
const TAKEN_STEMS: [&str; 8] =
    ["secrets", "gvc", "domains", "shared", "aileron", "kustomization", "compose", "docker-compose"];

pub fn write(mut deployment: Deployment, job: &Job, report: &Report) -> Option<Conversion> {
    if job.is_crd && job.org.is_none() {
        report.refuse(Place::default(), "the crd form names its org; pass --org");
        return None;
    }
    deployment.manifests.sort_by_key(|manifest| ORDER.iter().position(|kind| *kind == manifest.kind));
    let resources = deployment.manifests.iter_mut().map(|manifest| resource(manifest, &deployment.gvc, job));
    let resources: Vec<Resource> = resources.collect::<Option<_>>()?;
    check(&resources, &deployment.manifests, report);

    let mut by_file = BTreeMap::<String, Vec<Resource>>::new();
    for (resource, manifest) in resources.into_iter().zip(&deployment.manifests) {
        by_file.entry(if job.is_project { file_name(manifest) } else { String::new() }).or_default().push(resource);
    }
    let (mut files, mut secrets) = (Vec::new(), None);
    for (name, resources) in by_file {
        let file = File { path: format!("{MANIFESTS}{name}"), text: text(resources, job, report) };
        if name == SECRETS {
            let ignore_file = File { path: format!("{MANIFESTS}.gitignore"), text: format!("/{SECRETS}\n") };
            secrets = Some(SecretFile { file, ignore_file });
        } else {
            files.push(file);
        }
    }

    let mut notes = Vec::new();
    notes.push(match job.gvc {
        Some(_) => format!("The app goes in the GVC {}, which must exist.", deployment.gvc),
        None => format!(
            "The app gets a new GVC, {}, in {SOME_LOCATION}. To use one that exists, pass --gvc.",
            deployment.gvc
        ),
    });
    if job.is_project {
        let has_placeholder =
            files.iter().chain(secrets.iter().map(|secrets| &secrets.file)).any(|file| file.text.contains("${{"));
        files.insert(0, project(&deployment, job, secrets.is_some(), !has_placeholder));
        if has_placeholder {
            notes.push(
                "A value has `${{` in it, so there is no environment. Write it as `$${{` before you add one."
                    .to_owned(),
            );
        }
        if job.org.is_none() && !has_placeholder {
            notes.push(format!("Replace {SOME_ORG} in aileron.yaml with the name of your org."));
        }
    }
    (!report.is_refused()).then(|| Conversion {
        findings: report.take_findings(),
        inputs: report.inputs(),
        files,
        secrets,
        notes,
    })
}

fn resource(manifest: &mut Manifest, gvc: &str, job: &Job) -> Option<Resource> {
    let (kind, Value::Object(fields)) = (Kind::named(manifest.kind)?, manifest.fields.take()) else { return None };
    let (org, gvc) = (job.org.clone().unwrap_or_default(), (kind.scope == Scope::Gvc).then(|| gvc.to_owned()));
    Some(Resource::new(ResourceId { kind, org, gvc, name: manifest.name.clone() }, fields))
}

/// Whatever lint would refuse is reported at the input that it came from.
fn check(resources: &[Resource], manifests: &[Manifest], report: &Report) {
    let mut settings = Settings::default();
    let warnings = aileron_lint::all_rules().filter(|rule| rule.level == Level::Warning);
    _ = settings.set_levels(&Vec::from_iter(warnings.map(|rule| (rule.name, "off"))));
    let subjects = resources.iter().map(|Resource { id, fields, .. }| Subject {
        id,
        fields,
        document: None,
        is_kubernetes: false,
        settings: &settings,
    });
    let subjects: Vec<Subject> = subjects.collect();
    // Across resources, only the mount of a volume set can be an error.
    let has_volume_set = manifests.iter().any(|manifest| manifest.kind == "volumeset");
    let across = if has_volume_set { aileron_lint::check_across(&subjects) } else { Vec::new() };
    let alone = subjects.iter().map(|subject| aileron_lint::check_alone(*subject));
    for (findings, manifest) in alone.zip(manifests).chain(across.into_iter().zip(manifests)) {
        for finding in findings.into_iter().filter(|finding| finding.level == Level::Error) {
            let (Manifest { kind, name, at, .. }, rule) = (manifest, finding.rule.name);
            let message = format!("{kind} {name} breaks the rule {rule}, at {}: {}", finding.path, finding.message);
            report.add(
                at.map(Location::from).unwrap_or_default(),
                Rule::InvalidOutput,
                Severity::Error,
                message,
                finding.help,
            );
        }
    }
}

fn text(resources: Vec<Resource>, job: &Job, report: &Report) -> String {
    if !job.is_crd {
        return yaml::documents(&Vec::from_iter(resources.into_iter().map(|resource| resource.into_manifest().into())));
    }
    let rendering = render(&resources, &Form::Crd { namespace: job.namespace.clone() }, Syntax::Yaml);
    for problem in rendering.problems {
        report.refuse(Place::default(), problem.message);
    }
    rendering.text
}

fn file_name(manifest: &Manifest) -> String {
    match (&manifest.owner, manifest.kind) {
        _ if manifest.is_sensitive => SECRETS.to_owned(),
        // No workload's name has a `_`.
        (Some(owner), _) if TAKEN_STEMS.contains(&owner.as_str()) => format!("workload_{owner}.yaml"),
        (Some(owner), _) => format!("{owner}.yaml"),
        (None, "gvc") => "gvc.yaml".to_owned(),
        (None, "domain") => "domains.yaml".to_owned(),
        (None, _) => "shared.yaml".to_owned(),
    }
}

fn project(deployment: &Deployment, job: &Job, has_secrets: bool, has_environment: bool) -> File {
    let mut defaults = Object::from_iter(job.org.clone().map(|org| ("org".to_owned(), org.into())));
    defaults.insert("gvc".to_owned(), deployment.gvc.as_str().into());
    let external = deployment.external.iter().cloned().collect();
    let mut project = Project { defaults, external, ..Project::default() };
    if has_environment {
        project.name.clone_from(&deployment.name);
        let place = json!({"org": job.org.as_deref().unwrap_or(SOME_ORG), "gvc": deployment.gvc});
        project.environments.insert(ENVIRONMENT.to_owned(), place);
        project.sources.push(MANIFESTS.to_owned());
        // By its name too, so that a checkout without it fails.
        project.sources.extend(has_secrets.then(|| format!("{MANIFESTS}{SECRETS}")));
    }
    let file = project.file();
    File { path: file.path, text: file.text }
}

/// Whether SOPS has left no value of these secrets readable. A rule in `.sops.yaml` may cover only some keys.
pub fn is_encrypted(secrets: &str) -> bool {
    fn is_covered(node: &Node) -> bool {
        match &node.content {
            Content::Map(entries) => entries.iter().all(|entry| is_covered(&entry.value)),
            Content::List(items) => items.iter().all(is_covered),
            Content::Plain(text) | Content::Quoted(text) => text.is_empty() || sops::has_ciphertext(text),
        }
    }
    let mut are_covered = Vec::new();
    let errors = document::read_text(secrets, |document| {
        are_covered.push(["data", "stringData", "spec"].iter().filter_map(|key| document.get(key)).all(is_covered));
    });
    errors.is_empty() && !are_covered.is_empty() && are_covered.into_iter().all(|is_covered| is_covered)
}
