//! Labels as tags.

use aileron_model::Object;

use super::detect::Detector;
use crate::app::Workload;
use crate::report::Rule;

const MOST_TAGS: usize = 50;
/// How the labels start that set up a proxy or Aileron itself. They may hold hashes of passwords.
const DIRECTIVES: [&str; 4] = ["traefik.", "caddy", "aileron.cpln.io/", "cpln/"];

pub fn write(workload: &Workload, detector: &Detector) -> Object {
    let mut tags = Object::new();
    for (key, at) in &workload.tags {
        let value = at.text().unwrap_or_default();
        let (cause, help) = if DIRECTIVES.iter().any(|start| key.starts_with(start)) {
            (
                "it is an instruction to another tool",
                "route requests with a domain, and set the platform's tags yourself",
            )
        } else if !detector.find(key, value).is_empty() {
            ("it may hold a credential", "if it does not, add it to `tags`")
        } else if tags.len() == MOST_TAGS && !tags.contains_key(*key) {
            ("a workload has at most 50 tags", "remove some")
        } else {
            tags.insert((*key).to_owned(), value.into());
            continue;
        };
        at.warn(Rule::Unsupported, format!("a label is left out: {cause}"), help);
    }
    tags
}
