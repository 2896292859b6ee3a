//! What `terraform show -json` prints, as files of manifests.

use aileron_manifest::resource::object_at;
use aileron_manifest::tags;
use aileron_model::document::{self, Position};
use aileron_model::path::FieldPath;
use aileron_model::yaml;
use aileron_protocol::{Origin, Problem, Severity, Source};
use aileron_provider::state::Found;
use serde_json::Value;

/// What stands for it.
#[derive(Debug, Default)]
pub struct Converted {
    /// The manifests.
    pub sources: Vec<Source>,
    /// What was left out, or why there are none.
    pub problems: Vec<Problem>,
    /// It is a plan with values that are not known yet. Applying the manifests would remove those.
    pub is_partial: bool,
    /// Texts that Terraform would not print, and so no diff may.
    pub sensitive: Vec<String>,
}

/// A file for each resource, named after its address, so that no finding shows a line with another's secrets. `None`
/// if it is some other JSON, or none, which reading will tell of.
pub fn from_terraform(Source { name, bytes }: &Source, org: Option<&str>) -> Option<Converted> {
    let is_yaml = bytes.trim_ascii_start().first().is_some_and(|first| first.is_ascii_graphic() && *first != b'{');
    if is_yaml || !["terraform_version", "format_version"].iter().any(|key| document::may_hold(bytes, key)) {
        return None;
    }
    let text = document::decode(bytes).ok()?;
    // An empty state has only its format's version.
    let is_terraforms = |json: &Value| json["terraform_version"].is_string() || json["format_version"].is_string();
    let shown =
        serde_json::from_str(&text).ok().filter(|json: &Value| is_terraforms(json) && json["kind"].is_null())?;
    let report = |severity, message: String| Origin::new(name, Position::START).report(severity, message);
    let refuse = |message: &str| {
        Some(Converted { problems: vec![report(Severity::Error, message.to_owned())], ..Converted::default() })
    };
    match shown["format_version"].as_str() {
        None => return refuse("this is Terraform's own state file; give what `terraform show -json` prints of it"),
        Some(version) if !["0.", "1."].iter().any(|known| version.starts_with(known)) => {
            return refuse("this version of Terraform's JSON is too new");
        }
        _ if shown["errored"] == true => return refuse("this plan failed, and so is not whole"),
        _ => {}
    }
    let found = aileron_provider::state::read(&shown, org);
    let mut problems = Vec::new();
    for address in &found.skipped {
        problems.push(report(Severity::Skipped, format!("{address}: no manifest can stand for it")));
    }
    for at in &found.unknown {
        let message = format!("{at} is known only after the plan is applied, and is left out");
        problems.push(report(Severity::Warning, message));
    }
    let source = |Found { address, mut manifest, unmanaged, sensitive, unknown }| {
        let spelt = |paths: Vec<FieldPath>| Vec::from_iter(paths.iter().map(FieldPath::to_string)).join(", ");
        let directives = [
            (tags::IGNORE_FIELDS, unmanaged.join(", ")),
            (tags::SENSITIVE_FIELDS, spelt(sensitive)),
            (tags::UNKNOWN_FIELDS, spelt(unknown)),
        ];
        for (key, paths) in directives.into_iter().filter(|(_, paths)| !paths.is_empty()) {
            if let Some(own) = manifest.as_object_mut().and_then(|fields| object_at(fields, "tags")) {
                own.insert(key.to_owned(), paths.into());
            }
        }
        Source { name: format!("{name} ({address})"), bytes: yaml::to_string(&manifest).into() }
    };
    let sources = found.resources.into_iter().map(source).collect();
    let sensitive = found.sensitive.into_iter().collect();
    Some(Converted { sources, problems, is_partial: !found.unknown.is_empty(), sensitive })
}
