//! Disks as volume sets, and what their workloads need to use them.

use aileron_scaffold::names::LONGEST;
use serde_json::json;

use super::names::{Names, distinct};
use super::{Manifest, clamp};
use crate::app::{App, Container, Disk, Text, Variable, Volume};
use crate::known;
use crate::report::Rule;

const GIGABYTE: u64 = 1_000_000_000;
/// In GB.
const LEAST: u64 = 10;
const LEAST_FAST: u64 = 200;
const MOST: u64 = 65_536;

/// One for each disk. A workload that has one to itself becomes stateful.
pub fn plan<'a>(app: &mut App<'a>, names: &Names) -> Vec<Manifest<'a>> {
    let users = app.users(app.disks.len(), |volume| if let Volume::Disk(disk) = volume { Some(*disk) } else { None });
    let disk_names = distinct(&Vec::from_iter(app.disks.iter().map(|disk| &disk.name)), LONGEST);
    let mut sets = Vec::new();
    for ((disk, users), name) in app.disks.iter().zip(users).zip(disk_names) {
        // On any other file system each replica has its own files, and only a stateful workload has any.
        let needs_sharing = |index: &usize| app.workloads[*index].scale.max > 1 || app.workloads[*index].job.is_some();
        let is_shared = !disk.is_per_replica && (users.len() > 1 || users.iter().any(needs_sharing));
        for index in &users {
            let workload = &mut app.workloads[*index];
            workload.is_stateful |= !is_shared;
            // A new disk belongs to root.
            workload.file_group = workload.file_group.or(workload.user.filter(|(id, _)| *id > 0));
        }
        let owner = users.first().filter(|_| users.len() == 1).map(|index| names.workloads[*index].clone());
        sets.push(Manifest { owner, ..write(disk, &name, is_shared) });
    }
    for container in app.workloads.iter_mut().flat_map(|workload| &mut workload.containers) {
        move_postgres_below(container);
    }
    sets
}

fn write<'a>(disk: &Disk<'a>, name: &str, is_shared: bool) -> Manifest<'a> {
    let at = disk.name.at;
    let (file_system, class, least) = match (is_shared, disk.is_fast) {
        (true, _) => ("shared", "shared", LEAST),
        (false, true) => ("ext4", "high-throughput-ssd", LEAST_FAST),
        (false, false) => ("ext4", "general-purpose-ssd", LEAST),
    };
    let asked =
        disk.bytes.map(|bytes| if bytes.is_multiple_of(GIGABYTE) { bytes / GIGABYTE } else { bytes.div_ceil(1 << 30) });
    let capacity = clamp(at, "initialCapacity", asked.unwrap_or(least), least, MOST);
    let message = format!(
        "the volume set {name} has {capacity} GB and starts empty, with no old data and none of the image's files"
    );
    at.warn(Rule::EmptyVolume, message, "copy in what is needed after the first deploy, such as with `cpln cp`");
    if is_shared {
        let message =
            "a job or several replicas mount it, so it has the `shared` file system, which is slower than a disk";
        at.warn(Rule::Adjusted, message, "give a database a volume of its own");
    }
    let spec = json!({"initialCapacity": capacity, "fileSystemType": file_system, "performanceClass": class});
    Manifest::new("volumeset", name, json!({"spec": spec}), at)
}

/// A new disk has `lost+found` in it, and Postgres starts only in an empty folder.
fn move_postgres_below(container: &mut Container) {
    let folder = match container.variables.get("PGDATA") {
        Some(Variable::Text(value)) => value.text.trim_end_matches('/'),
        Some(_) => return,
        None => known::POSTGRES_FOLDER,
    };
    let mount = container.mounts.iter().find(|mount| mount.path == folder && matches!(mount.source, Volume::Disk(_)));
    if let Some(at) = mount.map(|mount| mount.at) {
        let below = format!("{folder}/pgdata");
        at.warn(
            Rule::Adjusted,
            format!("PGDATA is {below}, since Postgres does not start at the top of a disk"),
            "restore old data into that folder",
        );
        container.variables.insert("PGDATA".to_owned(), Variable::Text(Text::literal(at, below)));
    }
}
