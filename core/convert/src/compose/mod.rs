//! Docker Compose. [`load`] puts a project's files together, and [`read`] says what app they describe.

mod build;
mod command;
mod deploy;
mod dotenv;
mod extends;
mod interpolate;
mod load;
mod merge;
mod mount_syntax;
mod mounts;
mod networks;
mod ports;
mod project;
mod service;
mod units;

use foldhash::HashMap;

use crate::app::{App, MOST_WORKLOADS};
use crate::source::{Field, Files, Unsupported};
use mounts::Mounts;
pub use project::{COMPOSE_NAMES, Paths, Project, is_project, load};

const UNSUPPORTED: &[Unsupported] =
    &[Unsupported::error("models", "the platform runs no models for Compose", "serve the model from a workload")];

/// The services in name order, which is also that of their workloads.
type Services<'a> = [(&'a str, Field<'a>)];

pub fn read<'a>(root: Field<'a>, project: &Project, files: &Files) -> App<'a> {
    let mut app = App { name: project.name.clone(), private_values: project.private_values.clone(), ..App::default() };
    root.no_effect("version name");
    root.leave_out(UNSUPPORTED);
    ignore_extensions(root);
    let mut services: Vec<_> = root.get("services").entries().collect();
    services.sort_by_key(|(name, _)| *name);
    match services.len() {
        0 => root.get("services").refuse("there is no service to convert"),
        1..=MOST_WORKLOADS => {}
        _ => {
            root.get("services").refuse(format!("there are more than {MOST_WORKLOADS} services"));
            return app;
        }
    }
    let mut mounts = Mounts::new(root, project, files);
    for (name, field) in &services {
        field.name_subject(format!("service {name}"));
        let mut workload = service::read(name, *field, project, files);
        if let Some(container) = workload.containers.first_mut() {
            mounts.read(name, *field, container, &mut app);
        }
        app.workloads.push(workload);
    }
    let indices: HashMap<&str, usize> = services.iter().map(|(name, _)| *name).zip(0..).collect();
    service::read_dependencies(&services, &indices, &mut app);
    networks::read(root, &services, &indices, &mut app);
    app
}

/// Compose gives `x-` keys no meaning. They mostly hold anchors.
fn ignore_extensions(map: Field) {
    for key in map.keys().filter(|key| key.starts_with("x-") && *key != "x-cpln") {
        map.entry(key).ignore();
    }
}

/// A volume's, a network's, a secret's or a config's definition, and whether it is `external`.
fn is_external(definition: Field) -> bool {
    ignore_extensions(definition);
    definition.get("labels").ignore();
    definition.no_effect("name");
    let external = definition.get("external");
    if external.is_map() { external.get("name").text().is_some() } else { external.is_true() }
}
