//! Makes an app work on Control Plane, and writes it as manifests.

mod addresses;
mod container;
mod credentials;
mod detect;
mod domains;
mod firewall;
mod mounts;
mod names;
mod ports;
mod resolver;
mod resources;
mod rewrite;
mod secrets;
mod shapes;
mod tags;
mod volume_sets;
mod workload;

use std::collections::BTreeSet;

use aileron_scaffold::project::SOME_LOCATION;
use serde_json::{Value, json};

use crate::Job;
use crate::app::App;
use crate::report::{Place, Report, Rule};
use crate::source::Field;
use detect::Detector;
use names::Names;
use secrets::Secrets;

/// An app as manifests.
pub struct Deployment<'a> {
    pub name: String,
    pub gvc: String,
    pub manifests: Vec<Manifest<'a>>,
    /// Links to what must exist already.
    pub external: BTreeSet<String>,
}

pub struct Manifest<'a> {
    pub kind: &'static str,
    pub name: String,
    /// All but its `kind`, `name` and `gvc`.
    pub fields: Value,
    /// What it was made from.
    pub at: Option<Field<'a>>,
    /// The workload in whose file it belongs.
    pub owner: Option<String>,
    /// It must not be committed.
    pub is_sensitive: bool,
}

impl<'a> Manifest<'a> {
    fn new(kind: &'static str, name: &str, fields: Value, at: Field<'a>) -> Manifest<'a> {
        Manifest { kind, name: name.to_owned(), fields, at: Some(at), owner: None, is_sensitive: false }
    }
}

pub fn adapt<'a>(mut app: App<'a>, job: &Job, report: &Report) -> Deployment<'a> {
    let name = aileron_scaffold::names::project(job.name.as_deref().unwrap_or(&app.name));
    let gvc = job.gvc.clone().unwrap_or_else(|| name.clone());
    if !aileron_scaffold::names::is_legal(&gvc) {
        report.refuse(
            Place::default(),
            format!("{gvc:?} cannot be a GVC's name: use lower-case letters, digits and `-`"),
        );
    }
    let names = Names::of(&app, gvc);

    ports::add_usual(&mut app);
    let detector = Detector::of(&mut app);
    rewrite::rewrite(&mut app, &names);
    credentials::protect(&mut app, &names, &detector);
    let mut secrets = Secrets::of(&app, &names);
    for workload in &mut app.workloads {
        ports::settle(workload);
        mounts::fit(workload, &secrets, &app.stores);
    }
    let volume_sets = volume_sets::plan(&mut app, &names);

    let mut manifests = Vec::new();
    let context = workload::Context { app: &app, names: &names, volume_sets: &volume_sets, detector: &detector };
    let mut policies = names::Allocator::default();
    for index in 0..app.workloads.len() {
        manifests.extend(workload::write(index, &context, &mut secrets, &mut policies));
    }
    manifests.extend(volume_sets);
    manifests.extend(domains::write(&app, &names));
    manifests.extend(write_gvc(&app, &names, &secrets, job));
    let (written, mut external) = secrets.write(&app, &names);
    manifests.extend(written);
    external.extend(job.gvc.iter().map(|gvc| format!("//gvc/{gvc}")));
    Deployment { name, gvc: names.gvc, manifests, external }
}

/// A GVC that the user has named exists, and a manifest would replace its locations.
fn write_gvc<'a>(app: &App<'a>, names: &Names, secrets: &Secrets, job: &Job) -> Option<Manifest<'a>> {
    let links = app.pull_secrets.iter().map(|(store, at)| (format!("//secret/{}", secrets.name(*store)), *at));
    if job.gvc.is_some() {
        for (link, at) in links {
            let message = format!("pull secrets belong to the GVC, and {} is not written here", names.gvc);
            at.error(Rule::Unsupported, message, format!("add {link} to its `pullSecretLinks`"));
        }
        return None;
    }
    let mut spec = json!({"staticPlacement": {"locationLinks": [format!("//location/{SOME_LOCATION}")]}});
    if !app.pull_secrets.is_empty() {
        spec["pullSecretLinks"] = BTreeSet::from_iter(links.map(|(link, _)| link)).into_iter().collect();
    }
    let (name, fields) = (names.gvc.clone(), json!({"spec": spec}));
    Some(Manifest { kind: "gvc", name, fields, at: None, owner: None, is_sensitive: false })
}

/// `amount` within the platform's limits. A change is reported.
fn clamp(at: Field, key: &str, amount: u64, least: u64, most: u64) -> u64 {
    let clamped = amount.clamp(least, most);
    if clamped != amount {
        let message =
            format!("`{key}` is {clamped} in the place of {amount}, since the platform takes {least} to {most}");
        at.warn(Rule::Adjusted, message, "check that this suits the app");
    }
    clamped
}
