//! The bundled plugin `images`.

use std::collections::BTreeMap;

use aileron_plugin::prelude::*;

const DOCKER_HUB: &str = "docker.io";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Images {
    /// From a registry, with or without a path, to its mirror. The longest that fits is used.
    #[serde(default)]
    mirrors: BTreeMap<String, String>,
    /// From an image's name to the tag, or the `sha256:` digest, that replaces its own.
    #[serde(default)]
    #[schemars(extend("propertyNames" = {"not": {"pattern": "[:@][^/]*$"}}))]
    #[schemars(extend("additionalProperties" = {"type": "string", "pattern": r"^(sha256:)?\w[\w.-]*$"}))]
    tags: BTreeMap<String, String>,
}

impl Transform for Images {
    fn transform(&self, resource: &mut Resource, _: &Context) -> Result {
        for container in resource.containers_mut() {
            if let Some(Value::String(image)) = container.get_mut("image") {
                *image = self.rewrite(image);
            }
        }
        Ok(())
    }
}

impl Images {
    fn rewrite(&self, image: &str) -> String {
        let (name, version) = split_version(image);
        let name = self.mirrored(name).unwrap_or_else(|| name.to_owned());
        // Names are compared as mirrored, so that an image that has been rewritten once is still recognised.
        let is_named = |other: &str| self.mirrored(other).unwrap_or_else(|| full_name(other)) == full_name(&name);
        match self.tags.iter().find(|(other, _)| is_named(other)) {
            Some((_, digest)) if digest.starts_with("sha256:") => format!("{name}@{digest}"),
            Some((_, tag)) => format!("{name}:{tag}"),
            None => name + version,
        }
    }

    fn mirrored(&self, name: &str) -> Option<String> {
        let name = full_name(name);
        if self.mirrors.values().any(|mirror| below(&name, mirror).is_some()) {
            return None;
        }
        let fits = self.mirrors.iter().filter_map(|(source, mirror)| Some((below(&name, source)?, mirror)));
        fits.min_by_key(|(rest, _)| rest.len()).map(|(rest, mirror)| format!("{}{rest}", trimmed(mirror)))
    }
}

/// The name, and the tag and digest with their `:` and `@`. A registry's port has a colon too.
fn split_version(image: &str) -> (&str, &str) {
    let last = image.rfind('/').map_or(0, |slash| slash + 1);
    image.split_at(image[last..].find([':', '@']).map_or(image.len(), |at| last + at))
}

/// With the registry and folder that Docker assumes. A link to the org's own registry stays as it is.
fn full_name(name: &str) -> String {
    let is_registry = |first: &str| first.is_empty() || first.contains(['.', ':']) || first == "localhost";
    let path = match name.split_once('/') {
        Some((DOCKER_HUB | "index.docker.io" | "registry-1.docker.io", path)) => path,
        Some((first, _)) if is_registry(first) => return name.to_owned(),
        _ => name,
    };
    format!("{DOCKER_HUB}/{}{path}", if path.contains('/') { "" } else { "library/" })
}

/// What follows `prefix`, if that is whole segments of `name`. It may be a registry, a folder or an image.
fn below<'a>(name: &'a str, prefix: &str) -> Option<&'a str> {
    let in_folder = full_name(&format!("{}/a/b", trimmed(prefix)));
    let readings = [full_name(trimmed(prefix)), in_folder.strip_suffix("/a/b")?.to_owned()];
    readings.iter().filter_map(|it| name.strip_prefix(it)).find(|rest| rest.is_empty() || rest.starts_with('/'))
}

fn trimmed(prefix: &str) -> &str {
    prefix.trim_end_matches('/')
}

export!(Images);
