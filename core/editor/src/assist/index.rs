//! Every name in the files that belong together.

use aileron_manifest::read::namespaces;
use aileron_model::schema::Field;
use aileron_protocol::editor::Location;
use foldhash::HashMap;

use super::mention::{self, Home, Meaning, Name, Target};
use super::variables;
use crate::document::{Document, documents};
use crate::text::Text;
use crate::workspace::path;

/// What holds for all the files.
#[derive(Default)]
pub(super) struct Setting {
    /// The file that was asked about is, or belongs to a project.
    pub is_ours: bool,
    pub is_chart: bool,
    pub has_environments: bool,
    pub root: String,
    /// The path of the `aileron.yaml`.
    pub project: Option<String>,
    pub gvc: Option<String>,
}

pub(super) struct Index<'a> {
    /// The first is the one that was asked about.
    pub texts: &'a [Text<'a>],
    pub setting: &'a Setting,
    pub members: Vec<Member<'a>>,
    pub mentions: Vec<Mention<'a>>,
}

/// A document, and where its resource is.
#[derive(Clone, Copy)]
pub(super) struct Member<'a> {
    pub file: usize,
    pub document: Document<'a, 'a>,
    pub home: Home<'a>,
}

pub(super) struct Mention<'a> {
    pub name: Name<'a>,
    pub member: Member<'a>,
    pub is_definition: bool,
}

impl<'a> Member<'a> {
    pub fn target(&self) -> Option<Target<'a>> {
        Some(Target::new(self.document.kind?, self.home, self.document.name()?.text))
    }
}

impl<'a> Index<'a> {
    pub fn new(texts: &'a [Text<'a>], setting: &'a Setting) -> Index<'a> {
        let mut index = Index { texts, setting, members: Vec::new(), mentions: Vec::new() };
        let by_file: Vec<Vec<Document>> = texts.iter().map(|text| documents(&text.nodes)).collect();
        let home_of = |document: &Document<'a, 'a>| {
            let settings = document.namespace_settings()?;
            Some((
                document.name()?.text,
                Home { org: settings.text(namespaces::ORG), gvc: settings.text(namespaces::GVC) },
            ))
        };
        let homes: HashMap<&str, Home> = by_file.iter().flatten().filter_map(home_of).collect();
        for (file, all) in by_file.into_iter().enumerate() {
            if !setting.is_ours && all.iter().all(|document| document.kind.is_none()) {
                continue;
            }
            let gvcs = all.iter().filter(|document| document.kind.is_some_and(|kind| kind.cascades));
            let default = match Vec::from_iter(gvcs.filter_map(|gvc| Some(gvc.name()?.text)))[..] {
                [only] => Some(only),
                _ if setting.has_environments => Some("${{ env.gvc }}"),
                _ => setting.gvc.as_deref(),
            };
            for document in all {
                let own = document.name().filter(|_| document.kind.is_some_and(|kind| kind.cascades));
                let namespace =
                    document.node.at(&["metadata"]).text("namespace").and_then(|name| homes.get(name).copied());
                let around = namespace.or(home_of(&document).map(|(_, home)| home)).unwrap_or_default();
                let gvc = own.map(|name| name.text).or(document.node.text("gvc")).or(around.gvc).or(default);
                index.add(Member { file, document, home: Home { org: document.org().or(around.org), gvc } });
            }
        }
        let declared = variables::declared(&index);
        index.mentions.extend(declared);
        index
    }

    fn add(&mut self, member: Member<'a>) {
        let (document, is_project) = (member.document, self.is_project(&member));
        self.members.push(member);
        let mut add = |name, is_definition| self.mentions.push(Mention { name, member, is_definition });
        if let Some((target, name)) = member.target().zip(document.name()) {
            add(Name::whole(Meaning::Resource(target), name), true);
            for key in document.secret_keys() {
                add(Name::whole(Meaning::SecretKey(target, key.text), key), true);
            }
        }
        let given = document.namespace_settings().and_then(|settings| settings.at(&[namespaces::GVC]).token());
        if let Some(name) = given.and_then(|gvc| mention::bare("gvc", gvc, member.home)) {
            add(name, false);
        }
        document.walk(&mut |site| {
            let keys = Vec::from_iter(site.way.iter().rev().take(2).map(|step| step.key));
            // What a server recorded is no reference of the user's.
            if site.way.iter().any(|step| step.field.server) {
                return;
            }
            // An alias may put what has an anchor in any field.
            let field = if site.key_of.is_some() || site.token.has_anchor && !site.field.holds_links {
                Field::any()
            } else {
                site.field
            };
            let mut names = mention::names_in(site.token, field, member.home);
            if is_project
                && site.key_of.is_none()
                && let [kind @ "gvc", ..] | [kind @ "workload", "before"] = keys[..]
            {
                names.extend(mention::bare(kind, site.token, Home::default()));
            }
            for name in names {
                add(name, false);
            }
        });
    }

    pub fn is_project(&self, member: &Member) -> bool {
        self.setting.project.as_deref() == Some(self.text(member).path)
    }

    pub fn text(&self, member: &Member) -> &'a Text<'a> {
        &self.texts[member.file]
    }

    /// The documents of the file that was asked about.
    pub fn own_members(&self) -> impl Iterator<Item = &Member<'a>> {
        self.members.iter().take_while(|member| member.file == 0)
    }

    /// The name that a cursor in that file means.
    pub fn at(&self, offset: usize) -> Option<&Mention<'a>> {
        let is_near = |mention: &&Mention| {
            let Name { reach, token, .. } = &mention.name;
            mention.member.file == 0 && !token.text.is_empty() && (reach.start..=reach.end).contains(&offset)
        };
        let closeness = |Mention { name, .. }: &&Mention| (!name.token.touches(offset), name.token.text.len());
        self.mentions.iter().filter(is_near).min_by_key(closeness)
    }

    pub fn same_as(&self, one: &Mention<'a>) -> impl Iterator<Item = &Mention<'a>> {
        let meaning = one.name.meaning;
        self.mentions.iter().filter(move |other| other.name.meaning.may_be(&meaning))
    }

    pub fn definitions(&self) -> impl Iterator<Item = &Mention<'a>> {
        self.mentions.iter().filter(|mention| mention.is_definition)
    }

    pub fn location(&self, mention: &Mention) -> Location {
        self.text(&mention.member).location(mention.name.token.range())
    }

    /// `FILE:LINE`, for a message.
    pub fn place(&self, mention: &Mention) -> String {
        let Location { file, span } = self.location(mention);
        format!("{}:{}", path::shown(&self.setting.root, &file), span.start.line)
    }
}
