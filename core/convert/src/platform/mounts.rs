//! Holds mounts to the platform's rules: none at a reserved path, none inside another, and few enough.

use foldhash::HashMap;

use super::secrets::Secrets;
use crate::app::{Mount, Store, Volume, Workload};
use crate::report::Rule;
use crate::source::path;

const RESERVED: [&str; 6] = ["/", "/dev", "/dev/log", "/tmp", "/var", "/var/log"];
const MOST_MOUNTS: usize = 15;

pub fn fit(workload: &mut Workload, secrets: &Secrets, stores: &[Store]) {
    let mut uses = HashMap::<String, usize>::default();
    for mount in workload.mounts() {
        if let Volume::Scratch(name) = &mount.source {
            *uses.entry(name.clone()).or_default() += 1;
        }
    }
    for container in &mut workload.containers {
        let mut mounts = std::mem::take(&mut container.mounts);
        sort(&mut mounts);
        let (mut fitted, mut last_path) = (Vec::new(), String::new());
        let mut rest = mounts.into_iter().peekable();
        while let Some(mount) = rest.next() {
            let holds_next = rest.peek().is_some_and(|next| path::is_within(&next.path, &mount.path));
            let is_in_the_way = holds_next || mount.path == last_path || RESERVED.contains(&mount.path.as_str());
            last_path.clone_from(&mount.path);
            match &mount.source {
                Volume::Scratch(name) if is_in_the_way && uses.get(name) == Some(&1) => {
                    let message = format!(
                        "scratch space cannot be mounted at {}, so the container's own files serve",
                        mount.path
                    );
                    mount.at.warn(Rule::Adjusted, message, "check that its user may write there");
                }
                &Volume::Store(index, None)
                    if !secrets.is_folder(index, &stores[index])
                        || is_in_the_way && !stores[index].entries.is_empty() =>
                {
                    let keys = stores[index]
                        .entries
                        .keys()
                        .take_while(|key| mount.at.may_copy(size_of::<Mount>() + mount.path.len() + key.len()));
                    let source = |key: &String| Volume::Store(index, Some(key.clone()));
                    fitted.extend(keys.map(|key| Mount {
                        at: mount.at,
                        path: path::join(&mount.path, key),
                        source: source(key),
                    }));
                }
                _ => fitted.push(mount),
            }
        }
        sort(&mut fitted);
        container.mounts = without_conflicts(fitted);
    }
}

/// All that is inside a path then follows it directly.
fn sort(mounts: &mut [Mount]) {
    mounts.sort_by(|one, other| one.path.split('/').cmp(other.path.split('/')));
}

fn without_conflicts(sorted: Vec<Mount>) -> Vec<Mount> {
    let mut kept: Vec<Mount> = Vec::new();
    for mount in sorted {
        match kept.last().filter(|outer| path::is_within(&mount.path, &outer.path)) {
            _ if RESERVED.contains(&mount.path.as_str()) => {
                leave_out(&mount, "the platform keeps that path for itself", "mount it in a folder below")
            }
            Some(outer) => {
                leave_out(&mount, &format!("it would be inside the mount {}", outer.path), "mount them side by side")
            }
            None => kept.push(mount),
        }
    }
    // Data is the last to go.
    kept.sort_by_key(|mount| !matches!(mount.source, Volume::Disk(_)));
    for mount in kept.drain(MOST_MOUNTS.min(kept.len())..) {
        leave_out(
            &mount,
            &format!("a container has at most {MOST_MOUNTS} mounts"),
            "put some of the files in the image",
        );
    }
    kept
}

fn leave_out(mount: &Mount, cause: &str, help: &str) {
    mount.at.error(Rule::Unsupported, format!("nothing is mounted at {}: {cause}", mount.path), help);
}
