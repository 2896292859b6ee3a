//! What an update does to a running workload that its diff does not show. The figures are the vendor's measurements.

use std::collections::{BTreeSet, HashMap};

use aileron_manifest::change::Change;
use aileron_manifest::health::is_suspended_in;
use aileron_manifest::json::{list, text};
use aileron_manifest::resource::Resource;
use aileron_manifest::wording::first_few;
use aileron_model::Object;
use aileron_model::link::ResourceId;
use aileron_reconcile::rotation::secrets_read;
use serde_json::Value;

pub(super) struct Update<'a> {
    pub resource: &'a Resource,
    pub live: &'a Object,
    pub changes: &'a [Change],
}

impl Update<'_> {
    /// Any write starts a new version. A job has nothing running to restart, and nor has what is suspended.
    pub fn restarts(&self) -> bool {
        let (id, live) = (&self.resource.id, spec(self.live));
        let mut locations = local_names(live).chain([""]);
        id.kind.has_deployments && live["type"] != "cron" && !locations.all(|name| is_suspended_in(id, live, name))
    }

    pub fn restart_note(&self) -> String {
        let is_cosmetic = !self.changes.is_empty() && !self.touches(&["spec"]);
        let start =
            if is_cosmetic { "this restarts it, although its `spec` stays the same" } else { "this restarts it" };
        if spec(self.live)["type"] == "stateful" {
            return format!(
                "{start}; a stateful workload restarts in all its locations at once, and can be down for two minutes"
            );
        }
        start.to_owned()
    }

    fn reads_new_secret(&self) -> bool {
        let [before, after] =
            [self.live, &self.resource.fields].map(|side| secrets_read(&self.resource.id, side, None));
        self.touches(&["spec", "containers"])
            && after.iter().any(|secret| before.binary_search_by(|old| old.name.cmp(&secret.name)).is_err())
    }

    pub fn traps(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if !self.resource.id.kind.has_deployments {
            return notes;
        }
        if self.touches(&["spec", "containers"]) {
            notes.extend(self.swapped_volume_sets());
        }
        if self.touches(&["spec", "localOptions"]) || self.touches(&["spec", "defaultOptions"]) {
            notes.extend(self.suspended_locations());
        }
        if self.touches(&["spec", "firewallConfig"]) {
            notes.push("a change to the firewall takes 30 to 150 seconds to have effect".to_owned());
        }
        if self.reads_new_secret() {
            notes.push("it reads a secret for the first time, which can pause the rollout for ten minutes".to_owned());
        }
        notes
    }

    /// A field that is ignored differs in the manifest, but does not change.
    fn touches(&self, path: &[&str]) -> bool {
        self.changes.iter().any(|change| change.path.0.iter().zip(path).all(|(step, key)| step.name() == Some(key)))
    }

    fn swapped_volume_sets(&self) -> BTreeSet<String> {
        let [before, after] = [self.live, &self.resource.fields].map(|side| self.mounts(side));
        let mut notes = BTreeSet::new();
        for (place, old) in &before {
            if let Some(new) = after.get(place).filter(|new| *new != old) {
                notes.insert(format!(
                    "the data stays behind in {old}: it is not copied to {new}, which starts empty if it is new"
                ));
            }
        }
        notes
    }

    /// By path alone, since a chart that renames a volume set often renames its container too.
    fn mounts<'f>(&self, fields: &'f Object) -> HashMap<&'f str, ResourceId> {
        let volumes = list(&spec(fields)["containers"]).iter().flat_map(|container| list(&container["volumes"]));
        let mount = |volume: &'f Value| {
            let target = self.resource.id.resolve(text(&volume["uri"])).filter(|id| id.kind.stores_data)?;
            Some((text(&volume["path"]).trim_end_matches('/'), target))
        };
        volumes.filter_map(mount).collect()
    }

    /// Those that stop or start while another goes on running.
    fn suspended_locations(&self) -> Option<String> {
        let (before, after) = (spec(self.live), spec(&self.resource.fields));
        let mut locations: BTreeSet<&str> = local_names(before).chain(local_names(after)).collect();
        locations.insert("");
        let is_suspended = |spec: &Value, location: &str| {
            let local = list(&spec["localOptions"]).iter().find(|options| name_in(options) == location);
            local.unwrap_or(&spec["defaultOptions"])["suspend"] == true
        };
        let (switched, same): (Vec<&str>, Vec<&str>) =
            locations.into_iter().partition(|name| is_suspended(before, name) != is_suspended(after, name));
        if before["type"] == "cron" || switched.is_empty() || same.iter().all(|name| is_suspended(after, name)) {
            return None;
        }
        let names: Vec<&str> =
            switched.iter().map(|name| if name.is_empty() { "the other locations" } else { name }).collect();
        Some(format!(
            "suspending and then resuming {} alone cuts it off from the rest until the workload is recreated, while \
             its status stays healthy; set `minScale` and `maxScale` to 0 there instead",
            first_few(&names)
        ))
    }
}

fn spec(fields: &Object) -> &Value {
    fields.get("spec").unwrap_or(&Value::Null)
}

fn local_names(spec: &Value) -> impl Iterator<Item = &str> {
    list(&spec["localOptions"]).iter().map(name_in)
}

fn name_in(options: &Value) -> &str {
    text(&options["location"]).rsplit('/').next().unwrap_or_default()
}
