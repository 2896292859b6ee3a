//! A pod's volumes, and its containers' mounts.

use foldhash::HashMap;

use super::config::{Kind, Reference};
use super::objects::{Object, read_metadata};
use super::{Cluster, annotations};
use crate::app::{Container, Disk, Name, Volume};
use crate::report::{DO_WITHOUT, Rule, Severity};
use crate::source::{Field, Unsupported, path};

const HOST_FOLDERS: [&str; 2] = ["hostPath", "nfs"];
const EXECUTABLE: u32 = 0o111;

pub struct Volumes<'a> {
    object: Object<'a>,
    sources: HashMap<&'a str, Source<'a>>,
    /// The disks of claim templates, by name and sub-path.
    disks: HashMap<(&'a str, &'a str), usize>,
}

enum Source<'a> {
    Scratch,
    Claim(Field<'a>, &'a str),
    Template(Disk<'a>),
    Files(Vec<Projection<'a>>),
    /// It is reported if it is mounted.
    Unsupported(Field<'a>),
    /// The token that a cluster gives every pod.
    Nothing,
}

struct Projection<'a> {
    source: Reference<'a>,
    /// Keys with their paths; none for all.
    items: Vec<(String, String)>,
}

impl<'a> Volumes<'a> {
    pub fn new(object: Object<'a>) -> Volumes<'a> {
        Volumes { object, sources: HashMap::default(), disks: HashMap::default() }
    }

    pub fn add_templates(&mut self, templates: Field<'a>, cluster: &Cluster<'a, '_>) {
        for at in templates.items() {
            at.no_effect("apiVersion kind");
            at.get("status").ignore();
            read_metadata(at.get("metadata"));
            annotations::report_rest(at.get("metadata"));
            let Some(name) = at.required("metadata.name") else { continue };
            let disk_name =
                Name { at, text: format!("{}-{name}", self.object.name), scope: self.object.namespace.to_owned() };
            self.sources.insert(name, Source::Template(cluster.read_claim(disk_name, at.get("spec"), true)));
        }
    }

    /// A claim template of the same name holds over a volume.
    pub fn add(&mut self, volumes: Field<'a>) {
        for at in volumes.items() {
            if let Some(name) = at.required("name") {
                let source = self.source(at, name);
                self.sources.entry(name).or_insert(source);
            }
        }
    }

    fn source(&self, at: Field<'a>, name: &str) -> Source<'a> {
        let kinds = ["emptyDir", "ephemeral", "persistentVolumeClaim", "secret", "configMap", "projected"];
        let known = kinds.into_iter().find(|kind| at.get(kind).exists());
        let other = || at.keys().find(|key| *key != "name" && at.entry(key).exists());
        let Some(kind) = known.or_else(other) else { return Source::Scratch };
        let field = at.entry(kind);
        match kind {
            "emptyDir" => {
                field.no_effect("sizeLimit");
                field.leave_out(&[Unsupported::warning(
                    "medium",
                    "scratch space is on disk",
                    "keep secrets out of it",
                )]);
                Source::Scratch
            }
            "ephemeral" => {
                field.reject(
                    Rule::Adjusted,
                    Severity::Warning,
                    "it is scratch space, of the platform's size",
                    "for more, use a claim",
                );
                Source::Scratch
            }
            "persistentVolumeClaim" => {
                field.leave_out(&[Unsupported::warning(
                    "readOnly",
                    "a volume set is always writable",
                    "check that the app does not write there",
                )]);
                field.required("claimName").map_or(Source::Nothing, |claim| Source::Claim(field, claim))
            }
            "secret" => Source::Files(self.projection(field, "secretName", Kind::Secret).into_iter().collect()),
            "configMap" => Source::Files(self.projection(field, "name", Kind::ConfigMap).into_iter().collect()),
            "projected" if name.starts_with("kube-api-access-") => {
                field.ignore();
                Source::Nothing
            }
            "projected" => {
                read_mode(field.get("defaultMode"));
                let projections = field.get("sources").items().flat_map(|source| {
                    let keys = "downwardAPI serviceAccountToken clusterTrustBundle podCertificate";
                    source.leave_out(&[Unsupported::error(
                        keys,
                        "there is no cluster to give these files",
                        "use variables, or the workload's identity",
                    )]);
                    [("secret", Kind::Secret), ("configMap", Kind::ConfigMap)]
                        .map(|(key, kind)| self.projection(source.get(key), "name", kind))
                });
                Source::Files(projections.flatten().collect())
            }
            _ => {
                field.ignore();
                Source::Unsupported(field)
            }
        }
    }

    fn projection(&self, at: Field<'a>, name_key: &'static str, kind: Kind) -> Option<Projection<'a>> {
        read_mode(at.get("defaultMode"));
        let items = at.get("items").items().filter_map(|item| {
            read_mode(item.get("mode"));
            Some((item.required("key")?.to_owned(), item.required("path")?.to_owned()))
        });
        Some(Projection { items: items.collect(), source: Reference::read(at, name_key, kind, self.object.namespace)? })
    }

    pub fn mount(&mut self, at: Field<'a>, container: &mut Container<'a>, cluster: &mut Cluster<'a, '_>) -> Option<()> {
        at.leave_out(&[
            Unsupported::error("subPathExpr", "the whole volume is mounted", "have the app use a folder in it"),
            Unsupported::warning(
                "mountPropagation=None recursiveReadOnly=Disabled",
                "mounts are the platform's",
                DO_WITHOUT,
            ),
        ]);
        let (name, target) = at.required("name").zip(at.required("mountPath"))?;
        let (subpath, is_read_only) = (at.get("subPath").text().unwrap_or_default(), at.get("readOnly").is_true());
        let Some(source) = self.sources.get(name) else {
            at.refuse(format!("there is no volume `{name}`"));
            return None;
        };
        let volume = match source {
            Source::Nothing => return None,
            Source::Unsupported(field) => {
                let rule = if HOST_FOLDERS.contains(&field.key()) { Rule::DirectoryMount } else { Rule::Unsupported };
                let message =
                    format!("a volume of the type `{}` is left out, and nothing is mounted at {target}", field.key());
                field.error(rule, message, "put its files in the image or in a ConfigMap; for data, use a claim");
                return None;
            }
            Source::Files(projections) => {
                let has_file = |projection: &&Projection<'a>| {
                    cluster.config(projection.source).is_some_and(|config| config.entries.contains_key(subpath))
                };
                // A sub-path is in only one of them.
                let holder = projections.iter().filter(|projection| projection.items.is_empty()).find(has_file);
                for projection in
                    projections.iter().filter(|other| holder.is_none_or(|holder| std::ptr::eq(holder, *other)))
                {
                    mount_files(projection, at, (target, subpath), container, cluster);
                }
                return Some(());
            }
            Source::Scratch => Volume::Scratch(path::join(name, subpath)),
            Source::Claim(user, claim) => Volume::Disk(cluster.disk((self.object.namespace, claim), subpath, *user)),
            Source::Template(disk) => Volume::Disk(*self.disks.entry((name, subpath)).or_insert_with(|| {
                let name = Name { text: path::join(&disk.name.text, subpath), ..disk.name.clone() };
                cluster.app.add_disk(Disk { name, ..*disk })
            })),
        };
        if !subpath.is_empty() && matches!(volume, Volume::Disk(_)) {
            let message = "volumes have no sub-paths, so this has a volume set of its own";
            at.get("subPath").warn(Rule::Adjusted, message, "check that no other mount needs these files");
        }
        if is_read_only {
            at.get("readOnly").warn(
                Rule::Unsupported,
                "`readOnly` is left out: this volume is writable",
                "check that the app does not write there",
            );
        }
        container.mount(at, target, volume);
        Some(())
    }
}

fn mount_files<'a>(
    Projection { source, items }: &Projection<'a>,
    at: Field<'a>,
    (target, subpath): (&str, &str),
    container: &mut Container<'a>,
    cluster: &mut Cluster<'a, '_>,
) -> Option<()> {
    let store = cluster.store(*source)?;
    if items.is_empty() && subpath.is_empty() {
        container.mount(at, target, Volume::Store(store, None));
        return Some(());
    }
    let only = [(subpath.to_owned(), subpath.to_owned())];
    for (key, file) in if items.is_empty() { &only[..] } else { items } {
        let Some(below) = file.strip_prefix(subpath).filter(|_| subpath.is_empty() || path::is_within(file, subpath))
        else {
            continue;
        };
        if cluster.config(*source).is_none_or(|config| config.entries.contains_key(key)) {
            container.mount(at, &format!("{target}/{below}"), Volume::Store(store, Some(key.clone())));
        } else if !source.is_optional {
            at.error(
                Rule::MissingObject,
                format!("{} has no key `{key}`, so it is not mounted", source.key.1),
                "add the key",
            );
        }
    }
    Some(())
}

fn read_mode(field: Field) {
    let mode =
        field.parsed("a file's mode, such as 0644", |text| match text.strip_prefix("0o").or(text.strip_prefix('0')) {
            Some(octal) if !octal.is_empty() => u32::from_str_radix(octal, 8).ok(),
            _ => text.parse().ok(),
        });
    if let Some(mode) = mode.filter(|mode| *mode != 0o644) {
        let help = if mode & EXECUTABLE == 0 {
            "check that the app accepts the file"
        } else {
            "run a script with its interpreter, such as `sh FILE`"
        };
        field.warn(Rule::Unsupported, "the platform sets a mounted file's mode", help);
    }
}
