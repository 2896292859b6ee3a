//! `Chart.yaml`.

use serde_json::Value as Json;

use crate::go::value::{Map, MapType, Value};
use crate::json;
use crate::semver::Version;

#[derive(Clone, Debug)]
pub struct Metadata {
    /// An alias replaces it.
    pub name: String,
    pub version: String,
    pub dependencies: Vec<Dependency>,
    pub raw: Json,
}

#[derive(Clone, Debug)]
pub struct Dependency {
    pub name: String,
    pub alias: String,
    pub version: String,
    pub repository: String,
    pub condition: String,
    pub tags: Vec<String>,
    pub imports: Vec<Json>,
}

/// A number where text is due is read as a number first, so `1.10` is "1.1".
pub fn text(value: &Json) -> String {
    match value {
        Json::String(text) => text.clone(),
        Json::Number(number) => json::number(number),
        Json::Bool(value) => value.to_string(),
        _ => String::new(),
    }
}

pub fn items(value: &Json) -> &[Json] {
    value.as_array().map_or(&[], Vec::as_slice)
}

impl Metadata {
    pub fn read(raw: Json) -> Result<Metadata, &'static str> {
        let (name, version) = (text(&raw["name"]), text(&raw["version"]));
        let dependencies: Vec<_> = items(&raw["dependencies"]).iter().map(Dependency::read).collect();
        let keys: Vec<&str> = dependencies.iter().map(Dependency::key).collect();
        let is_name = |name: &str| !name.is_empty() && !name.contains(['/', '\\']) && ![".", ".."].contains(&name);
        if !is_name(&name) {
            Err("`name` is missing, or is not a plain name")
        } else if Version::parse(&version).is_none() {
            Err("`version` is missing, or is not a version such as 1.0.0")
        } else if !["", "v1", "v2"].contains(&&*text(&raw["apiVersion"])) {
            Err("`apiVersion` must be v1 or v2")
        } else if !["", "application", "library"].contains(&&*text(&raw["type"])) {
            Err("`type` must be application or library")
        } else if !matches!(raw["dependencies"], Json::Array(_) | Json::Null) {
            Err("`dependencies` must be a list")
        } else if !dependencies.iter().all(|dependency| is_name(&dependency.name) && is_name(dependency.key())) {
            Err("a dependency has no plain `name` or `alias`")
        } else if keys.iter().enumerate().any(|(index, key)| keys[..index].contains(key)) {
            Err("two dependencies have the same name; give one an `alias`")
        } else {
            Ok(Metadata { name, version, dependencies, raw })
        }
    }

    pub fn is_library(&self) -> bool {
        self.raw["type"] == "library"
    }

    /// `.Chart`.
    pub fn to_object(&self, is_root: bool) -> Value {
        let raw = &self.raw;
        let string = |value: &Json| Value::from(text(value));
        let maintainer = |person: &Json| {
            let fields = [("Name", "name"), ("Email", "email"), ("URL", "url")];
            Value::map(fields.map(|(field, key)| (field, string(&person[key]))))
        };
        let annotations = raw["annotations"].as_object().map_or(Map::nil(MapType::Strings), |entries| {
            Map::new(MapType::Strings, entries.iter().map(|(key, value)| (key.as_str(), string(value))))
        });
        let api_version = if raw["apiVersion"] == "v2" { "v2" } else { "v1" };
        let plain =
            ["AppVersion", "Condition", "Description", "Home", "Icon", "KubeVersion", "Tags", "Type", "Version"];
        let plain = plain.map(|field| (field, string(&raw[field[..1].to_lowercase() + &field[1..]])));
        Value::map(plain.into_iter().chain([
            ("APIVersion", api_version.into()),
            ("Name", self.name.as_str().into()),
            ("Annotations", Value::Map(annotations)),
            ("Dependencies", Value::list(self.dependencies.iter().map(Dependency::to_object))),
            ("Deprecated", (raw["deprecated"] == true).into()),
            ("IsRoot", is_root.into()),
            ("Keywords", Value::list(items(&raw["keywords"]).iter().map(string))),
            ("Maintainers", Value::list(items(&raw["maintainers"]).iter().map(maintainer))),
            ("Sources", Value::list(items(&raw["sources"]).iter().map(string))),
        ]))
    }
}

impl Dependency {
    pub fn read(raw: &Json) -> Dependency {
        let [name, alias, version, repository, condition] =
            ["name", "alias", "version", "repository", "condition"].map(|key| text(&raw[key]));
        let tags = items(&raw["tags"]).iter().map(text).collect();
        Dependency { name, alias, version, repository, condition, tags, imports: items(&raw["import-values"]).to_vec() }
    }

    /// Its name in its parent's values.
    pub fn key(&self) -> &str {
        if self.alias.is_empty() { &self.name } else { &self.alias }
    }

    fn to_object(&self) -> Value {
        Value::map([
            ("Name", self.key().into()),
            ("Alias", self.alias.as_str().into()),
            ("Version", self.version.as_str().into()),
            ("Repository", self.repository.as_str().into()),
            ("Condition", self.condition.as_str().into()),
            ("Enabled", true.into()),
            ("Tags", Value::list(self.tags.iter().map(|tag| tag.as_str().into()))),
            ("ImportValues", Value::list(self.imports.iter().map(Value::from))),
        ])
    }
}
