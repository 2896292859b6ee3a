//! Kubernetes objects. All namespaces become one GVC.

mod access;
mod annotations;
mod autoscaler;
mod claims;
mod config;
mod container;
mod http_route;
mod ingress;
mod network_policy;
mod objects;
mod others;
mod pod;
mod probe;
mod routes;
mod schedule;
mod selector;
mod service;
mod variables;
mod volumes;
mod workload;

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use crate::app::App;
use crate::source::{Files, Tree, path};
use crate::{Entry, Job};
use objects::{DEFAULT_NAMESPACE, Objects};

/// How the names start of folders that say what they hold, and not whose it is.
const GENERIC_FOLDERS: [&str; 7] = ["k8s", "kube", "manifest", "deploy", "release", "yaml", "config"];

/// A namespace and a name.
type Key<'a> = (&'a str, &'a str);

/// The app so far, and what the objects that are read later refer to.
struct Cluster<'a, 'o> {
    app: App<'a>,
    objects: &'o Objects<'a>,
    configs: config::Configs<'a>,
    /// The disk of each claim, by its sub-path too.
    claims: HashMap<(Key<'a>, &'a str), usize>,
    pods: selector::Pods<'a>,
    /// By kind too.
    workloads: HashMap<(&'a str, Key<'a>), usize>,
    services: HashMap<Key<'a>, service::Service<'a>>,
    /// The workloads behind a route that may check a login.
    guarded: BTreeSet<usize>,
    /// Those behind a route for a private network, and those behind a public one for `/`.
    private: BTreeSet<usize>,
    open_at_root: BTreeSet<usize>,
    /// The namespace and the name of each claim template's claims, without their number.
    claim_stems: HashSet<(&'a str, String)>,
}

pub fn read<'a>(tree: &'a Tree<'a>, job: &Job, files: &Files) -> App<'a> {
    let objects = Objects::read(tree);
    let mut cluster = Cluster {
        app: App { name: name(&objects, job, files), ..App::default() },
        objects: &objects,
        configs: Default::default(),
        claims: Default::default(),
        pods: Default::default(),
        workloads: Default::default(),
        services: Default::default(),
        guarded: Default::default(),
        private: Default::default(),
        open_at_root: Default::default(),
        claim_stems: claims::stems(&objects),
    };
    config::read(&mut cluster);
    workload::read(&mut cluster);
    claims::read_unmounted(&mut cluster);
    config::keep_unused(&mut cluster);
    autoscaler::read(&mut cluster);
    service::read(&mut cluster);
    ingress::read(&mut cluster);
    http_route::read(&mut cluster);
    routes::close_guarded(&mut cluster);
    network_policy::read(&mut cluster);
    others::read(&objects);
    for object in objects.all.iter().filter(|object| !object.at.is_settled()) {
        annotations::report_rest(object.at.get("metadata"));
    }
    if objects.all.is_empty() && !tree.report.is_refused() {
        tree.report
            .refuse(crate::report::Place::default(), "the input holds no Kubernetes object, and is no compose file");
    }
    cluster.app
}

/// The objects' one namespace, the chart, or else the first path's folder.
fn name(objects: &Objects, job: &Job, files: &Files) -> String {
    let mut namespaces = objects.all.iter().map(|object| object.namespace).filter(|name| *name != DEFAULT_NAMESPACE);
    if let Some(first) = namespaces.next()
        && namespaces.all(|other| other == first)
    {
        return first.to_owned();
    }
    if let Some(namespace) = job.namespace.as_ref().filter(|_| !job.templates.is_empty()) {
        return namespace.clone();
    }
    let first = job.paths.first().map_or("", String::as_str);
    if let Some((_, templates)) = job.templates.first()
        && let Some(chart) = templates.first().and_then(|template| template.file.rsplit_once("/templates/"))
    {
        return path::file_name(chart.0.split("/charts/").next().unwrap_or_default()).to_owned();
    }
    let is_folder = matches!(files.entry(first), Some(Entry::Folder));
    let folder = files.absolute(&if is_folder { first.to_owned() } else { path::parent(first) });
    let is_telling = |name: &&str| !GENERIC_FOLDERS.iter().any(|start| name.starts_with(start));
    // A pipe is in /dev.
    let folder = if path::is_within(&folder, "/dev") { files.absolute(".") } else { folder };
    folder.rsplit('/').find(is_telling).unwrap_or_default().to_owned()
}
