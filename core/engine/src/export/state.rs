//! What `terraform show -json` prints, as files of manifests.

use aileron_model::document::{self, MAX_FILE_BYTES, Position};
use aileron_model::yaml;
use serde_json::Value;

use crate::problem::{Origin, Problem, Severity};
use crate::read::Source;

/// A file for each resource, named after its address, so that no finding shows a line with another's secrets. `None`
/// if it is some other JSON, or none, which reading will tell of.
pub fn from_terraform(Source { name, bytes }: &Source, org: Option<&str>) -> Option<(Vec<Source>, Vec<Problem>)> {
    let text = document::decode(bytes).ok().filter(|_| bytes.len() <= MAX_FILE_BYTES)?;
    let shown = serde_json::from_str(&text)
        .ok()
        .filter(|it: &Value| it["terraform_version"].is_string() && it["kind"].is_null())?;
    let report = |severity, message: String| Origin::new(name, Position::START).report(severity, message);
    let refuse = |message: &str| Some((Vec::new(), vec![report(Severity::Error, message.to_owned())]));
    match shown["format_version"].as_str() {
        None => return refuse("this is Terraform's own state file; give what `terraform show -json` prints of it"),
        Some(version) if !["0.", "1."].iter().any(|known| version.starts_with(known)) => {
            return refuse("this version of Terraform's JSON is too new");
        }
        _ if shown["errored"] == true => return refuse("this plan failed, and so is not whole"),
        _ => {}
    }
    let found = aileron_provider::state::read(&shown, org);
    let skipped = found
        .skipped
        .iter()
        .map(|address| report(Severity::Skipped, format!("{address}: no manifest can stand for it")));
    let unknown = found
        .unknown
        .iter()
        .map(|at| report(Severity::Warning, format!("{at} is known only after the plan is applied, and is left out")));
    let source = |it: &aileron_provider::state::Found| Source {
        name: format!("{name} ({})", it.address),
        bytes: yaml::to_string(&it.manifest).into(),
    };
    Some((found.resources.iter().map(source).collect(), skipped.chain(unknown).collect()))
}
