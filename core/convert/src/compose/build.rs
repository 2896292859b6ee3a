//! A service that is built: its image in the org's registry, and what its Dockerfile says.

use std::borrow::Cow;

use aileron_scaffold::names;
use foldhash::HashMap;

use super::{Project, ignore_extensions};
use crate::Entry;
use crate::report::Rule;
use crate::source::{Field, Files, path};

/// `docker compose build` takes care of these.
const FOR_THE_BUILD: [&str; 21] = [
    "additional_contexts",
    "args",
    "cache_from",
    "cache_to",
    "entitlements",
    "extra_hosts",
    "isolation",
    "labels",
    "network",
    "no_cache",
    "no_cache_filter",
    "platforms",
    "privileged",
    "provenance",
    "pull",
    "sbom",
    "secrets",
    "shm_size",
    "ssh",
    "tags",
    "ulimits",
];
const FIRST_TAG: &str = "1";

/// The link to the image, with a finding that says how to push it.
pub fn image(name: &str, service: Field, project: &Project) -> String {
    let build = service.get("build");
    ignore_extensions(build);
    for key in FOR_THE_BUILD {
        build.get(key).ignore();
    }
    build.no_effect("context dockerfile dockerfile_inline target");
    let built = format!("{}-{name}", project.name);
    let pushed = format!("{}:{FIRST_TAG}", names::legal(&built, names::LONGEST));
    let remote = format!("{}.registry.cpln.io/{pushed}", project.org.as_deref().unwrap_or("ORG"));
    let [name, built, remote] = [name, service.get("image").word().unwrap_or(&built), &remote].map(quoted);
    let help = format!(
        "after `cpln image docker-login`, run `DOCKER_DEFAULT_PLATFORM=linux/amd64 docker compose build {name} && \
         docker tag {built} {remote} && docker push {remote}`"
    );
    build.warn(Rule::BuildImage, format!("it runs //image/{pushed}, which must be pushed before it is deployed"), help);
    format!("//image/{pushed}")
}

fn quoted(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:".contains(c));
    if is_plain { word.to_owned() } else { shlex::try_quote(word).map(Cow::into_owned).unwrap_or_default() }
}

/// The stage that is built, as far as its Dockerfile shows.
#[derive(Clone, Default)]
pub struct Stage {
    pub base_image: String,
    /// Those of TCP that it exposes.
    pub ports: Vec<u16>,
}

pub fn stage(build: Field, files: &Files) -> Option<Stage> {
    let text = match build.get("dockerfile_inline").text() {
        Some(inline) => Cow::Borrowed(inline),
        None => {
            let context = build.get("context");
            let folder = files.resolve(&context.base(), context.text().unwrap_or_default());
            let path = path::join(&folder, build.get("dockerfile").word().unwrap_or("Dockerfile"));
            let Entry::File(bytes) = files.entry(&path)? else { return None };
            build.may_copy(bytes.len()).then(|| String::from_utf8_lossy(bytes))?
        }
    };
    let (mut stages, mut name, mut stage) = (HashMap::<&str, Stage>::default(), "", Stage::default());
    for line in text.lines() {
        let mut words = line.split_whitespace().filter(|word| !word.starts_with("--"));
        match words.next().map(str::to_ascii_uppercase).as_deref() {
            Some("FROM") if build.get("target").word() == Some(name) => break,
            Some("FROM") => {
                stages.insert(name, stage);
                let base = words.next().unwrap_or_default();
                stage = stages
                    .get(base)
                    .cloned()
                    .unwrap_or(Stage { base_image: format!("{base:.255}"), ports: Vec::new() });
                name = words.nth(1).unwrap_or_default();
            }
            Some("EXPOSE") => {
                stage.ports.extend(words.filter_map(|word| word.trim_end_matches("/tcp").parse::<u16>().ok()))
            }
            _ => {}
        }
        stage.ports.truncate(super::ports::LONGEST_RANGE);
    }
    Some(stage)
}
