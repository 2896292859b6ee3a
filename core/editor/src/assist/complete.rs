//! What may be typed at a position.
//!
//! The file is read again with a character at the cursor, so that there is always a token to ask the schema about.

use std::collections::BTreeSet;
use std::ops::Range;

use aileron_commands::offline::type_of;
use aileron_model::kind::Scope;
use aileron_model::schema::{Field, Format, Shape};
use aileron_protocol::editor::{Suggestion, SuggestionKind};

use super::hover::about;
use super::index::Index;
use super::mention::{Home, Meaning, Target};
use crate::document::{Document, Site, documents, is_secret_key};
use crate::outline::{self, Node, Style};
use crate::text::Text;

const CURSOR: &str = "_";
const OF_ENVIRONMENT: [(&str, &str); 4] = [
    ("env.name", "The environment's name."),
    ("env.org", "The environment's org."),
    ("env.gvc", "The environment's GVC."),
    ("env.suffix", "What the * of the environment's pattern matched."),
];

/// The suggestions that take the place of some bytes.
struct Offers<'i, 'a> {
    index: &'i Index<'a>,
    cursor: usize,
    range: Range<usize>,
    all: Vec<Suggestion>,
}

pub(super) fn suggestions(index: &Index, offset: usize) -> Vec<Suggestion> {
    let Some((before, after)) = index.texts.first().and_then(|own| own.text.split_at_checked(offset)) else {
        return Vec::new();
    };
    let mut offers = Offers { index, cursor: offset, range: offset..offset, all: Vec::new() };
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    let (start, rest) = (before.trim_end_matches(is_in_name), after.trim_start_matches(is_in_name));
    let word = start.len()..offset + after.len() - rest.len();
    if start.trim_end_matches(' ').ends_with("${{") {
        offers.range = word;
        offers
            .placeholders(if start.ends_with(' ') { "" } else { " " }, rest.trim_start_matches(' ').starts_with("}}"));
        return offers.all;
    }
    let text = format!("{before}{CURSOR}{after}");
    let nodes = outline::read(&text);
    for document in documents(&nodes).iter().filter(|document| is_ours(index, document)) {
        document.walk(&mut |site| {
            if !site.token.range().contains(&offset) {
                return;
            }
            if start.ends_with("$(") {
                offers.range = word.clone();
                offers.container_variables(&site, rest.starts_with(')'));
            } else if site.token.style != Style::Block && !site.token.text.contains(['\n', '\r']) {
                offers.range = site.token.start..site.token.range().end - CURSOR.len();
                offers.at(document, &site);
            }
        });
    }
    let mut seen = BTreeSet::new();
    offers.all.retain(|offer| seen.insert(offer.label.clone()));
    offers.all
}

/// Until it has a kind, only a document that starts with `kind` or stands beside ours may be becoming one.
fn is_ours(index: &Index, document: &Document) -> bool {
    let (node, is_settings) = (document.node, index.own_members().any(|member| index.is_project(member)));
    let is_cpln = node.text("apiVersion").is_none_or(|version| version.starts_with("cpln") || version == CURSOR);
    let is_beside_ours = index.own_members().any(|member| member.document.kind.is_some());
    let has_only_ours =
        node.entries().iter().all(|entry| ["kind", "apiVersion", "name", "org", "gvc"].contains(&entry.key.text));
    let is_all_typed = |own: &Text| "kind".starts_with(own.text.trim());
    let is_new =
        has_only_ours && (node.has("kind") || node.has("apiVersion")) || index.texts.first().is_some_and(is_all_typed);
    let names_our_group = node.text("apiVersion").is_some_and(|version| version.starts_with("cpln"));
    document.kind.is_some() || !is_settings && is_cpln && (is_new || is_beside_ours || names_our_group)
}

impl Offers<'_, '_> {
    fn add(&mut self, kind: SuggestionKind, label: &str, detail: String, about: String, text: String) {
        let Some(own) = self.index.texts.first() else { return };
        let (label, span) = (label.to_owned(), own.span(self.range.clone()));
        self.all.push(Suggestion { label, kind, detail, about, span, text });
    }

    /// In JSON all text needs quotes, and in `[ ]` a placeholder's braces do.
    fn quoted(&self, site: &Site, text: &str) -> String {
        let is_json = self.index.texts.first().is_some_and(|own| own.path.to_ascii_lowercase().ends_with(".json"));
        let needs_quotes = site.token.style == Style::InFlow && (is_json || text.contains("{{"));
        if needs_quotes { format!("\"{text}\"") } else { text.to_owned() }
    }

    fn at(&mut self, document: &Document, site: &Site) {
        let is_alone =
            |text: &str| text.trim_end_matches([' ', '\t']).ends_with(['\n', '\r', '-']) || text.trim().is_empty();
        let before = self.index.texts.first().and_then(|own| own.text.get(..site.token.start)).unwrap_or_default();
        match (site.key_of, site.way.last(), &site.field.shape) {
            // After a colon, a value needs its space first.
            (Some(_), ..) | (_, _, Shape::Object(_)) if site.token.text.contains(':') => {}
            (Some(entry), Some(step), _) => self.fields(site, step.map_field, step.map, !entry.has_colon, ""),
            // The first key of a map is a scalar until its colon is typed.
            (_, _, Shape::Object(_)) if is_alone(before) => self.fields(site, site.field, &Node::Empty, true, ""),
            (_, _, Shape::List(item)) if is_alone(before) && !item.fields().is_empty() => {
                self.fields(site, item, &Node::Empty, true, "- ");
            }
            _ => self.values(document, site),
        }
    }

    /// Those of `object` that `map` does not have yet, the required first.
    fn fields(&mut self, site: &Site, object: &Field, map: &Node, needs_colon: bool, dash: &str) {
        let mut fields: Vec<&Field> =
            object.fields().iter().filter(|field| !field.server && !field.deprecated && !map.has(field.name)).collect();
        fields.sort_by_key(|field| !field.required);
        for field in fields {
            let colon = match field.shape {
                _ if !needs_colon || site.token.style == Style::Quoted => "",
                Shape::Object(_) | Shape::List(_) | Shape::Map(_) | Shape::Variants { .. }
                    if site.token.style == Style::Plain =>
                {
                    ":"
                }
                _ => ": ",
            };
            let text = [dash, &self.quoted(site, field.name), colon].concat();
            self.add(SuggestionKind::Field, field.name, type_of(field), about(field).join("\n\n"), text);
        }
    }

    fn values(&mut self, document: &Document, site: &Site) {
        let field = site.field;
        let key = site.way.last().map_or("", |step| step.key);
        let choices = match document.node.text("targetKind") {
            _ if matches!(field.shape, Shape::Bool) => vec!["true", "false"],
            Some(kind) if key == "permissions" => aileron_lint::permissions_on(kind),
            _ => field.allowed.clone(),
        };
        for choice in &choices {
            let is_default =
                field.default.as_ref().is_some_and(|default| default.to_string().trim_matches('"') == *choice);
            let detail = if is_default { "default" } else { "" };
            self.add(
                SuggestionKind::Choice,
                choice,
                detail.to_owned(),
                field.description.to_owned(),
                if matches!(field.shape, Shape::Bool) { (*choice).to_owned() } else { self.quoted(site, choice) },
            );
        }
        // The index has this file without the cursor's character, so its documents start at the same bytes or before.
        let start = document.node.range().map_or(0, |range| range.start);
        let own = self
            .index
            .own_members()
            .filter(|member| member.document.node.range().is_some_and(|range| range.start <= start));
        let home = own.last().map(|member| member.home).unwrap_or_default();
        let is_in_gvc = document.kind.is_some_and(|kind| kind.scope == Scope::Gvc || kind.cascades);
        let typed = site.token.text.get(..self.cursor - site.token.start).unwrap_or_default();
        let is_uri = "cpln:".starts_with(typed) || typed.starts_with("cpln:");
        let target_kind = Vec::from_iter(document.node.text("targetKind"));
        let kinds: &[&str] = match &field.shape {
            Shape::Text(Format::Link(kinds)) if kinds.is_empty() => &target_kind,
            Shape::Text(Format::Link(kinds)) => kinds,
            Shape::Text(Format::Name(kind)) => std::slice::from_ref(kind),
            // Most such fields hold other text, which a URI must not offer to replace.
            _ if !field.uri || !is_uri => return,
            _ if key == "uri" => &["volumeset", "secret"],
            _ if key == "volumeSet" => &["volumeset"],
            _ => &["secret"],
        };
        // Only a link that grants access may lead out of its GVC, and it must say which.
        let is_local = is_in_gvc && !field.weak;
        let reach = if is_local { home } else { Home { gvc: None, ..home } };
        for mention in self.index.definitions() {
            let (target, secret_key) = match mention.name.meaning {
                Meaning::Resource(target) => (target, None),
                Meaning::SecretKey(target, key) if field.uri && key != "encoding" => (target, Some(key)),
                _ => continue,
            };
            if kinds.contains(&target.kind.name) && target.home.may_be(&reach) {
                let link = spell(field, &target, secret_key, is_local);
                let text = self.quoted(site, &link);
                self.add(SuggestionKind::Link, &link, self.index.place(mention), String::new(), text);
            }
        }
        for location in aileron_lint::offered_locations().filter(|_| kinds.contains(&"location")) {
            let link = format!("//location/{location}");
            self.add(SuggestionKind::Link, &link, String::new(), String::new(), self.quoted(site, &link));
        }
    }

    fn placeholders(&mut self, space: &str, is_closed: bool) {
        if !self.index.setting.has_environments {
            return;
        }
        let mut all: Vec<(String, String, &str)> = Vec::new();
        for mention in self.index.definitions() {
            if let Meaning::Variable(name) = mention.name.meaning
                && all.iter().all(|(known, ..)| known.strip_prefix("vars.") != Some(name))
            {
                all.push((format!("vars.{name}"), self.index.place(mention), ""));
            }
        }
        all.extend(OF_ENVIRONMENT.map(|(name, about)| (name.to_owned(), String::new(), about)));
        for (name, detail, about) in all {
            let text = [space, &name, if is_closed { "" } else { " }}" }].concat();
            self.add(SuggestionKind::Variable, &name, detail, about.to_owned(), text);
        }
        let about = "A variable of the process that deploys.".to_owned();
        self.add(SuggestionKind::Variable, "secrets.", String::new(), about, format!("{space}secrets."));
    }

    /// For `$(NAME)`: those of the container that the cursor is in.
    fn container_variables(&mut self, site: &Site, is_closed: bool) {
        // What is no name may have a value in it, as `NAME=VALUE` does.
        let own = site.way.last().map(|step| step.map);
        let variables = site.way.iter().flat_map(|step| step.map.at(&["env"]).items());
        let others = variables.filter(|variable| own.is_none_or(|own| !std::ptr::eq(own, *variable)));
        for name in others.filter_map(|variable| variable.text("name")).filter(|name| is_secret_key(name)) {
            let text = [name, if is_closed { "" } else { ")" }].concat();
            self.add(SuggestionKind::Variable, name, "variable".to_owned(), String::new(), text);
        }
    }
}

/// How this field names the resource.
fn spell(field: &Field, Target { kind, home, name }: &Target, key: Option<&str>, is_local: bool) -> String {
    match (&field.shape, home.gvc.filter(|_| !is_local), key) {
        (Shape::Text(Format::Name(_)), ..) => (*name).to_owned(),
        (Shape::Text(Format::Link(_)), Some(gvc), _) => format!("//gvc/{gvc}/{}/{name}", kind.name),
        (Shape::Text(Format::Link(_)), None, _) => format!("//{}/{name}", kind.name),
        (_, _, Some(key)) => format!("cpln://{}/{name}.{key}", kind.name),
        _ => format!("cpln://{}/{name}", kind.name),
    }
}
