//! Volumes and volume sets.

mod bucket_access;
mod capacity_above_maximum;
mod mount_path;
mod mount_resources;
mod performance_class;
mod reserved_mount_path;
mod snapshots_on_shared;
mod volume_set_in_use;
mod volume_set_needs_stateful;

use crate::cursor::Cursor;
use crate::manifest::Manifest;
use crate::rule::Group;
use crate::set::Set;

pub const GROUP: Group = Group {
    name: "storage",
    rules: &[
        &bucket_access::RULE,
        &capacity_above_maximum::RULE,
        &mount_path::RULE,
        &mount_resources::RULE,
        &performance_class::RULE,
        &reserved_mount_path::RULE,
        &snapshots_on_shared::RULE,
        &volume_set_in_use::RULE,
        &volume_set_needs_stateful::RULE,
    ],
};

/// Each volume set among the manifests that a workload mounts and that gives each replica its own disk.
pub(super) fn mounted_disks<'s, 'a>(workload: &Manifest<'a>, set: &Set<'s, 'a>) -> Vec<(Cursor<'a>, &'s Manifest<'a>)> {
    let uris = workload.volumes().map(|volume| volume.get("uri"));
    let mounted = uris.filter_map(|uri| Some((uri, set.target(workload, uri, "volumeset")?)));
    let is_disk = |file_system: Cursor| !file_system.exists() || file_system.is_one_of(&["ext4", "xfs"]);
    mounted.filter(|(_, volume_set)| is_disk(volume_set.get("spec.fileSystemType"))).collect()
}
