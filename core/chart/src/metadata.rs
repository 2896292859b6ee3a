//! `Chart.yaml`.

use serde_json::{Map, Value as Data};

use crate::go::value::{Map as GoMap, Sort, Value};
use crate::semver::Version;
use crate::{ChartError, json, yaml};

#[derive(Clone, Debug)]
pub struct Metadata {
    /// An alias replaces it.
    pub name: String,
    pub version: String,
    pub dependencies: Vec<Dependency>,
    pub written: Data,
}

#[derive(Clone, Debug)]
pub struct Dependency {
    pub name: String,
    pub alias: String,
    pub version: String,
    pub repository: String,
    pub condition: String,
    pub tags: Vec<String>,
    pub imports: Vec<Data>,
}

/// A number where text is due is read as a number first, so `1.10` is "1.1".
pub fn text(value: &Data) -> String {
    match value {
        Data::String(text) => text.clone(),
        Data::Number(number) => json::number(number),
        Data::Bool(value) => value.to_string(),
        _ => String::new(),
    }
}

pub fn items(value: &Data) -> &[Data] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn first_document(file: &str, bytes: &[u8]) -> Result<Map<String, Data>, ChartError> {
    Ok(yaml::read_file(file, bytes)?.into_iter().next().unwrap_or_default())
}

impl Metadata {
    pub fn read(file: &str, written: Data) -> Result<Metadata, ChartError> {
        let (name, version) = (text(&written["name"]), text(&written["version"]));
        let dependencies: Vec<_> = items(&written["dependencies"]).iter().map(Dependency::read).collect();
        let is_name = |name: &str| !name.is_empty() && !name.contains(['/', '\\']) && ![".", ".."].contains(&name);
        let is_repeated =
            |(index, it): (usize, &Dependency)| dependencies[..index].iter().any(|other| other.key() == it.key());
        let mistakes = [
            (!is_name(&name), "`name` is missing, or is not a plain name"),
            (Version::parse(&version).is_none(), "`version` is missing, or is not a version such as 1.0.0"),
            (!["", "v1", "v2"].contains(&&*text(&written["apiVersion"])), "`apiVersion` must be v1 or v2"),
            (
                !["", "application", "library"].contains(&&*text(&written["type"])),
                "`type` must be application or library",
            ),
            (
                !written["dependencies"].is_array() && !written["dependencies"].is_null(),
                "`dependencies` must be a list",
            ),
            (
                !dependencies.iter().all(|it| is_name(&it.name) && is_name(it.key())),
                "a dependency has no plain `name` or `alias`",
            ),
            (
                dependencies.iter().enumerate().any(is_repeated),
                "two dependencies have the same name; give one an `alias`",
            ),
        ];
        match mistakes.into_iter().find(|(is_made, _)| *is_made) {
            Some((_, cause)) => Err(ChartError::in_file(file, cause)),
            None => Ok(Metadata { name, version, dependencies, written }),
        }
    }

    pub fn is_library(&self) -> bool {
        self.written["type"] == "library"
    }

    /// `.Chart`.
    pub fn object(&self, is_root: bool) -> Value {
        let written = &self.written;
        let texts = |key: &str| Value::list(items(&written[key]).iter().map(|it| text(it).into()));
        let person = |it: &Data| {
            Value::map(
                [("Name", "name"), ("Email", "email"), ("URL", "url")].map(|(key, from)| (key, text(&it[from]).into())),
            )
        };
        let notes = |it: &Map<_, _>| {
            GoMap::of(Sort::Texts, it.iter().map(|(key, value): (&String, _)| (&**key, text(value).into())))
        };
        let api_version = Some(text(&written["apiVersion"])).filter(|it| !it.is_empty()).unwrap_or("v1".to_owned());
        let plain =
            ["AppVersion", "Condition", "Description", "Home", "Icon", "KubeVersion", "Tags", "Type", "Version"];
        let plain = plain.map(|key| (key, text(&written[key[..1].to_lowercase() + &key[1..]]).into()));
        Value::map(plain.into_iter().chain([
            ("APIVersion", api_version.into()),
            ("Name", self.name.as_str().into()),
            ("Annotations", written["annotations"].as_object().map_or(Value::Nil, |it| Value::Map(notes(it)))),
            ("Dependencies", Value::list(self.dependencies.iter().map(Dependency::object))),
            ("Deprecated", (written["deprecated"] == true).into()),
            ("IsRoot", is_root.into()),
            ("Keywords", texts("keywords")),
            ("Maintainers", Value::list(items(&written["maintainers"]).iter().map(person))),
            ("Sources", texts("sources")),
        ]))
    }
}

impl Dependency {
    pub fn read(written: &Data) -> Dependency {
        let [name, alias, version, repository, condition] =
            ["name", "alias", "version", "repository", "condition"].map(|key| text(&written[key]));
        let (tags, imports) =
            (items(&written["tags"]).iter().map(text).collect(), items(&written["import-values"]).to_vec());
        Dependency { name, alias, version, repository, condition, tags, imports }
    }

    /// Its name in its parent's values.
    pub fn key(&self) -> &str {
        if self.alias.is_empty() { &self.name } else { &self.alias }
    }

    fn object(&self) -> Value {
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
