//! Reading `controlplane.yml`.

use aileron_model::document::{self, Content, Entry, Node, Position};
use aileron_protocol::{Origin, Problem, Source};

use super::error::{Error, unreadable};
use super::folder::text_of;
use crate::names;

/// Keys that cpflow still reads, and their present names.
const OLD_KEYS: [(&str, &str); 4] = [
    ("org", "cpln_org"),
    ("location", "default_location"),
    ("prefix", "match_if_app_name_starts_with"),
    ("setup", "setup_app_templates"),
];
/// An environment's org and GVC can never be overridden, so nothing is lost with these.
const NEEDLESS_KEYS: [&str; 2] = ["allow_org_override_by_env", "allow_app_override_by_env"];

/// One entry of `apps`.
pub struct App {
    /// Its GVC or, if it `is_prefix`, what its GVCs start with.
    pub name: String,
    pub origin: Origin,
    pub is_prefix: bool,
    pub org: Option<String>,
    pub location: Option<String>,
    /// Each with its place in the list.
    pub templates: Option<Vec<(String, Position)>>,
    pub app_workloads: Vec<String>,
    pub additional_workloads: Vec<String>,
    pub one_off_workload: Option<String>,
    pub release_script: Option<String>,
    pub job_seconds: Option<u32>,
    pub stale_days: Option<u32>,
    pub upstream: Option<String>,
    pub secret: Grant,
    pub skips_secret: bool,
    pub grants: Vec<Grant>,
    /// The keys that have no counterpart.
    pub other_keys: Vec<String>,
}

/// A secret of the org that an app's identity may reveal.
#[derive(Clone)]
pub struct Grant {
    /// Its name in placeholders, in lower case. The app's own secret has none.
    pub name: String,
    pub secret: String,
    /// The policy to which cpflow adds each app's identity.
    pub policy: String,
}

pub fn read(source: &Source) -> Result<Vec<App>, Problem> {
    let (file, mut documents) = (source.name.as_str(), Vec::new());
    if let Some(error) = document::read_text(&text_of(source)?, |node| documents.push(node)).into_iter().next() {
        return Err(unreadable(file, error));
    }
    let root = documents.first().ok_or_else(|| Error::NoApps.at(file, Position::START))?;
    let apps = root.get("apps").map(Node::entries).unwrap_or_default();
    if apps.is_empty() {
        return Err(Error::NoApps.at(file, root.locate(&["apps"])));
    }
    apps.iter().map(|entry| app(file, entry)).collect()
}

fn app(file: &str, entry: &Entry) -> Result<App, Problem> {
    if !names::is_legal(&entry.key) {
        return Err(Error::BadName("an app's name".to_owned()).at(file, entry.position));
    }
    let mut keys = Keys::of(file, &entry.key, &entry.value)?;
    let secret = keys.name("secrets_name")?.unwrap_or_else(|| format!("{}-secrets", entry.key));
    let policy = keys.name("secrets_policy_name")?.unwrap_or_else(|| format!("{secret}-policy"));
    let is_prefix = keys.flag("match_if_app_name_starts_with")?;
    let without_places = |list: Option<Vec<(String, Position)>>| list.into_iter().flatten().map(|(text, _)| text);
    Ok(App {
        name: entry.key.clone(),
        origin: Origin::new(file, entry.position),
        is_prefix,
        org: keys.name("cpln_org")?,
        location: keys.name("default_location")?,
        templates: keys.texts("setup_app_templates")?,
        app_workloads: without_places(keys.texts("app_workloads")?).collect(),
        additional_workloads: without_places(keys.texts("additional_workloads")?).collect(),
        one_off_workload: keys.name("one_off_workload")?,
        release_script: keys.text("release_script")?.filter(|script| !script.trim().is_empty()),
        job_seconds: keys.count("runner_job_timeout")?,
        // A fixed app often has it only through an anchor, and must never expire for that.
        stale_days: if is_prefix { keys.count("stale_app_image_deployed_days")? } else { None },
        upstream: keys.text("upstream")?,
        secret: Grant { name: String::new(), secret, policy },
        skips_secret: keys.flag("skip_secrets_setup")?,
        grants: keys
            .list("shared_secret_grants")?
            .unwrap_or_default()
            .iter()
            .map(|node| grant(file, node))
            .collect::<Result<_, _>>()?,
        other_keys: keys.unread(),
    })
}

fn grant(file: &str, node: &Node) -> Result<Grant, Problem> {
    let mut keys = Keys::of(file, "shared_secret_grants[]", node)?;
    let missing = |key| Error::Missing(key).at(file, node.position);
    let name = keys.text("name")?.ok_or_else(|| missing("name"))?;
    if name.contains('-') || !names::is_legal(&name.replace('_', "-")) {
        return Err(keys.wrong_type("name", "lower-case letters, digits and `_`", node));
    }
    Ok(Grant {
        name,
        secret: keys.name("secret_name")?.ok_or_else(|| missing("secret_name"))?,
        policy: keys.name("policy_name")?.ok_or_else(|| missing("policy_name"))?,
    })
}

/// A map whose keys are taken out as they are read.
struct Keys<'a> {
    file: &'a str,
    entries: Vec<(&'a str, &'a Node)>,
}

impl<'a> Keys<'a> {
    fn of(file: &'a str, name: &str, node: &'a Node) -> Result<Keys<'a>, Problem> {
        let mut keys = Keys { file, entries: Vec::new() };
        let Content::Map(entries) = &node.content else { return Err(keys.wrong_type(name, "a map", node)) };
        for Entry { key, value, .. } in entries.iter().filter(|entry| !entry.value.is_null()) {
            let renamed = OLD_KEYS.iter().find(|(old, _)| old == key).map(|(_, new)| *new);
            keys.entries.push((renamed.unwrap_or(key), value));
        }
        Ok(keys)
    }

    fn take(&mut self, key: &str) -> Option<&'a Node> {
        self.entries.extract_if(.., |(name, _)| *name == key).last().map(|(_, node)| node)
    }

    fn unread(self) -> Vec<String> {
        let keys = self.entries.into_iter().map(|(key, _)| key);
        keys.filter(|key| !NEEDLESS_KEYS.contains(key)).map(str::to_owned).collect()
    }

    fn wrong_type(&self, key: &str, expected: &'static str, node: &Node) -> Problem {
        Error::WrongType { key: key.to_owned(), expected }.at(self.file, node.position)
    }

    fn scalar<T>(
        &mut self,
        key: &str,
        expected: &'static str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, Problem> {
        let Some(node) = self.take(key) else { return Ok(None) };
        node.text().and_then(parse).map(Some).ok_or_else(|| self.wrong_type(key, expected, node))
    }

    fn text(&mut self, key: &str) -> Result<Option<String>, Problem> {
        self.scalar(key, "text", |text| Some(text.to_owned()))
    }

    fn name(&mut self, key: &str) -> Result<Option<String>, Problem> {
        let Some(node) = self.take(key) else { return Ok(None) };
        match node.text().map(str::trim) {
            Some(name) if names::is_legal(name) => Ok(Some(name.to_owned())),
            _ => Err(Error::BadName(format!("`{key}`")).at(self.file, node.position)),
        }
    }

    fn count(&mut self, key: &str) -> Result<Option<u32>, Problem> {
        self.scalar(key, "a whole number above 0", |text| text.parse().ok().filter(|count| *count > 0))
    }

    /// Ruby reads YAML 1.1.
    fn flag(&mut self, key: &str) -> Result<bool, Problem> {
        let parse = |text: &str| match text.to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" => Some(true),
            "false" | "no" | "off" => Some(false),
            _ => None,
        };
        Ok(self.scalar(key, "true or false", parse)?.unwrap_or_default())
    }

    fn list(&mut self, key: &str) -> Result<Option<&'a [Node]>, Problem> {
        match self.take(key) {
            None => Ok(None),
            Some(Node { content: Content::List(items), .. }) => Ok(Some(items)),
            Some(node) => Err(self.wrong_type(key, "a list", node)),
        }
    }

    fn texts(&mut self, key: &str) -> Result<Option<Vec<(String, Position)>>, Problem> {
        let Some(items) = self.list(key)? else { return Ok(None) };
        let mut texts = Vec::new();
        for item in items {
            let text = item.text().ok_or_else(|| self.wrong_type(key, "a list of names", item))?;
            texts.push((text.to_owned(), item.position));
        }
        Ok(Some(texts))
    }
}
