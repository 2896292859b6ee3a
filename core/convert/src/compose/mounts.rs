//! A service's volumes, secrets and configs.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::mount_syntax::{self, Item};
use super::{Project, is_external};
use crate::app::{App, Container, Disk, Name, PAYLOAD, Store, StoreKind, Volume};
use crate::report::{Rule, Severity};
use crate::source::{Field, Files, Unsupported, path};
use crate::{Entry, known};

/// As for a Kubernetes Secret, which is what a mounted secret becomes.
const LARGEST_FILE: usize = 1 << 20;
const DATA_ENDINGS: [&str; 5] = [".db", ".sqlite", ".sqlite3", ".log", "acme.json"];
const CLOCK_FILES: [&str; 2] = ["/etc/localtime", "/etc/timezone"];

const UNSUPPORTED_IN_VOLUME: &[Unsupported] = &[Unsupported::error(
    "driver=local driver_opts",
    "a volume set is the platform's own disk, and holds nothing of what this leads to",
    "copy the data into it, or mount a bucket",
)];
const UNSUPPORTED_IN_FILE: &[Unsupported] = &[Unsupported::error(
    "driver driver_opts template_driver",
    "a secret holds one fixed value",
    "put the value in the secret",
)];
const UNSUPPORTED_IN_USE: &[Unsupported] = &[Unsupported::warning(
    "uid gid mode",
    "the platform sets a mounted file's owner and mode",
    "check that the app can read it",
)];

pub struct Mounts<'a, 'f> {
    project: &'f Project,
    files: &'f Files<'f>,
    /// By their section and their name.
    definitions: HashMap<(&'static str, &'a str), Field<'a>>,
    /// The `name`s that several volumes have.
    repeated: HashSet<&'a str>,
    /// What has been made of each definition or path, so that services share it.
    volumes: HashMap<(&'static str, String), Option<Volume>>,
}

impl<'a, 'f> Mounts<'a, 'f> {
    pub fn new(root: Field<'a>, project: &'f Project, files: &'f Files<'f>) -> Mounts<'a, 'f> {
        let mut definitions = HashMap::default();
        for section in ["volumes", "secrets", "configs"] {
            for (name, definition) in root.get(section).entries() {
                is_external(definition);
                if section == "volumes" {
                    definition.leave_out(UNSUPPORTED_IN_VOLUME);
                } else {
                    definition.leave_out(UNSUPPORTED_IN_FILE);
                    definition.no_effect("file content environment");
                }
                definitions.insert((section, name), definition);
            }
        }
        let mut seen = HashSet::default();
        let names = root.get("volumes").entries().filter_map(|(_, definition)| definition.get("name").word());
        let repeated = names.filter(|name| !seen.insert(*name)).collect();
        Mounts { project, files, definitions, repeated, volumes: HashMap::default() }
    }

    pub fn read(&mut self, name: &str, service: Field<'a>, container: &mut Container<'a>, app: &mut App<'a>) {
        // Of two mounts at one path the later holds, which is how an override replaces one.
        let items: BTreeMap<String, Item> = service.get("volumes").items().filter_map(mount_syntax::read).collect();
        for (target, item) in items {
            if let Some(volume) = self.volume(&item, &target, name, app) {
                container.mount(item.at, &target, volume);
            }
        }
        let scratch = service.get("tmpfs").items().filter_map(|item| Some((item.text()?.split(':').next()?, item)));
        for (target, item) in BTreeMap::from_iter(scratch) {
            container.mount(item, target, Volume::Scratch(target.to_owned()));
        }
        if let Some(folder) = known::data_folder(&container.base_image).filter(|_| container.command.is_empty())
            && !container
                .mounts
                .iter()
                .any(|mount| path::is_within(folder, &mount.path) || path::is_within(&mount.path, folder))
            && !container.variables.contains_key("PGDATA")
        {
            container.mount(service, folder, anonymous(service, name, folder, app));
        }
        for (section, folder) in [("secrets", "/run/secrets"), ("configs", "/")] {
            let uses = service.get(section).items().filter_map(|at| {
                let (source, target) = if at.is_map() {
                    at.leave_out(UNSUPPORTED_IN_USE);
                    (at.required("source")?, at.get("target").word())
                } else {
                    (at.text()?, None)
                };
                Some((path::join(folder, target.unwrap_or(source)), (at, source)))
            });
            for (target, (at, source)) in BTreeMap::from_iter(uses) {
                if let Some(volume) = self.defined_file(section, source, at, app) {
                    container.mount(at, &target, volume);
                }
            }
        }
    }

    fn volume(&mut self, item: &Item<'a>, target: &str, service: &str, app: &mut App<'a>) -> Option<Volume> {
        let &Item { at, kind, source, subpath, is_read_only } = item;
        match kind {
            "tmpfs" => return Some(Volume::Scratch(target.to_owned())),
            "bind" => return self.bind(item, target, service, app),
            "volume" if source.is_empty() && known::is_data_folder(target) => {
                return Some(anonymous(at, service, target, app));
            }
            "volume" if source.is_empty() => {
                let message = format!(
                    "the anonymous volume at {target} is left out, so what is written there goes with its replica"
                );
                at.warn(Rule::Unsupported, message, "to keep it, give the volume a name");
            }
            "volume" => {
                let definition = self.definition("volumes", source, at)?;
                if is_read_only {
                    at.warn(
                        Rule::Unsupported,
                        "a volume set cannot be mounted read-only",
                        "check that the app does not write there",
                    );
                }
                // Two definitions with one `name` are one volume.
                let own = definition.get("name").word().filter(|name| self.repeated.contains(name)).unwrap_or(source);
                return self
                    .once("volumes", format!("{own}/{subpath}"), |_, text| Some(disk(definition, text, false, app)));
            }
            _ => at.reject(
                Rule::Unsupported,
                Severity::Error,
                "a mount of this type is left out",
                "put its files in the image",
            ),
        }
        None
    }

    fn definition(&self, section: &'static str, name: &'a str, at: Field) -> Option<Field<'a>> {
        let definition = self.definitions.get(&(section, name)).copied();
        if definition.is_none() {
            at.refuse(format!("`{name}` is not defined under `{section}`"));
        }
        definition
    }

    fn once(
        &mut self,
        section: &'static str,
        key: String,
        make: impl FnOnce(&Files, &str) -> Option<Volume>,
    ) -> Option<Volume> {
        self.volumes.entry((section, key)).or_insert_with_key(|(_, key)| make(self.files, key)).clone()
    }

    /// A file is read only if it is the project's, and not one of this machine's.
    fn bind(&mut self, item: &Item<'a>, target: &str, service: &str, app: &mut App<'a>) -> Option<Volume> {
        let &Item { at, source, is_read_only, .. } = item;
        let path = self.files.resolve(&at.base(), source);
        let is_projects = source.starts_with('.') || path::is_within(&self.files.absolute(&path), &self.project.folder);
        if CLOCK_FILES.contains(&target) {
            at.warn(
                Rule::Unsupported,
                format!("{target} is not mounted, so the clock is in UTC"),
                "set the variable TZ",
            );
        } else if source.ends_with(".sock") {
            at.error(
                Rule::Unsupported,
                format!("{target} is not mounted: there is no host with such a socket"),
                "set the app up without it",
            );
        } else if is_projects && let Entry::File(bytes) = self.files.entry(&path)? {
            let (message, help) = if bytes.starts_with(b"#!") {
                ("which is read-only, and may not be executable", "run it with its interpreter, such as `sh FILE`")
            } else {
                ("which is read-only", "after you change the file, change the secret too")
            };
            fits(bytes, at)?;
            // A database, or a file that starts empty, is there to be written.
            if !is_read_only
                && (matches!(bytes.trim_ascii(), b"" | b"{}")
                    || DATA_ENDINGS.iter().any(|ending| target.ends_with(ending)))
            {
                let message = format!("{target} is now a copy in a secret, so the app cannot write to it");
                at.error(Rule::FileMount, message, "mount a named volume, and keep the file in that");
            } else {
                at.warn(Rule::FileMount, format!("{target} is now a copy in a secret, {message}"), help);
            }
            // Nothing says that the file may be committed.
            let name = Name { at, text: path::file_name(&path).to_owned(), scope: service.to_owned() };
            return self.once("bind", self.files.absolute(&path), |_, _| {
                Some(file(Store::file(name, bytes.clone(), true), app))
            });
        } else if known::is_data_folder(target) && !is_read_only {
            let message =
                format!("the host's files at {target} are not carried over; an empty volume set takes their place");
            at.error(Rule::DirectoryMount, message, "copy the data in after the first deploy, such as with `cpln cp`");
            let text = format!("{service}-{}", path::file_name(target));
            return self.once("bind", self.files.absolute(&path), |_, _| Some(disk(at, &text, false, app)));
        } else if is_projects && matches!(self.files.entry(&path), Some(Entry::Missing)) {
            at.error(
                Rule::DirectoryMount,
                format!("{path} does not exist, so nothing is mounted at {target}"),
                "create the file, or for data use a named volume",
            );
        } else {
            let help = "put the files in the image, or mount them one by one; for data, use a named volume";
            at.error(
                Rule::DirectoryMount,
                format!("the host's files at {target} are not carried over, and nothing is mounted there"),
                help,
            );
        }
        None
    }

    fn defined_file(
        &mut self,
        section: &'static str,
        source: &'a str,
        user: Field,
        app: &mut App<'a>,
    ) -> Option<Volume> {
        let at = self.definition(section, source, user)?;
        self.once(section, source.to_owned(), |files, _| {
            let name = Name { at, text: source.to_owned(), scope: String::new() };
            let is_sensitive = section == "secrets" || at.get("environment").exists();
            let bytes = match (at.get("content").text(), at.get("file").word()) {
                (Some(content), _) => Some(content.as_bytes()),
                (None, Some(written)) => match files.entry(&files.resolve(&at.get("file").base(), written))? {
                    Entry::File(bytes) => Some(bytes.as_slice()),
                    _ => None,
                },
                (None, None) => None,
            };
            let Some(bytes) = bytes else {
                let text = at.get("name").word().filter(|_| is_external(at)).unwrap_or(source).to_owned();
                let store = app.add_store(Store::new(Name { text, ..name }, StoreKind::External, true));
                return Some(Volume::Store(store, None));
            };
            fits(bytes, at)?;
            Some(file(Store::file(name, bytes.to_vec(), is_sensitive), app))
        })
    }
}

fn fits(bytes: &[u8], at: Field) -> Option<()> {
    if bytes.len() > LARGEST_FILE {
        at.error(Rule::FileMount, "the file is larger than 1 MiB, and is not mounted", "put it in the image");
        return None;
    }
    Some(())
}

fn file<'a>(store: Store<'a>, app: &mut App<'a>) -> Volume {
    Volume::Store(app.add_store(store), Some(PAYLOAD.to_owned()))
}

fn disk<'a>(at: Field<'a>, name: &str, is_per_replica: bool, app: &mut App<'a>) -> Volume {
    let name = Name { at, text: name.trim_end_matches('/').to_owned(), scope: String::new() };
    Volume::Disk(app.add_disk(Disk { name, bytes: None, is_fast: false, is_per_replica }))
}

/// Docker keeps a container's own volume across restarts, where a replica's files would be lost.
fn anonymous<'a>(at: Field<'a>, service: &str, target: &str, app: &mut App<'a>) -> Volume {
    at.warn(
        Rule::Adjusted,
        format!("{target} is on a volume set, since Docker kept it on an anonymous volume"),
        "if the data may be lost, remove that",
    );
    disk(at, &format!("{service}-{}", path::file_name(target)), true, app)
}
