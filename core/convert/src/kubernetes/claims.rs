//! Claims, claim templates, and the amounts that Kubernetes writes.

use aileron_model::quantity;
use foldhash::HashSet;

use super::objects::{DEFAULT_NAMESPACE, Objects};
use super::{Cluster, Key};
use crate::app::{Disk, Name};
use crate::report::Rule;
use crate::source::{Field, Unsupported};

/// Values among a StorageClass's parameters.
const FAST_DISKS: [&str; 6] = ["io1", "io2", "pd-extreme", "hyperdisk-extreme", "UltraSSD_LRS", "PremiumV2_LRS"];

const UNSUPPORTED: &[Unsupported] = &[
    Unsupported::error(
        "dataSource dataSourceRef",
        "the volume set starts empty",
        "copy the data in after the first deploy",
    ),
    Unsupported::error("volumeMode=Filesystem", "a volume set always has a file system", "have the app use files"),
    Unsupported::warning(
        "selector volumeAttributesClassName resources.limits",
        "the platform makes the disk",
        "check its `performanceClass`",
    ),
];

/// In thousandths.
pub fn quantity(field: Field) -> Option<u128> {
    field.parsed("a quantity, such as 250m or 1Gi", |text| {
        let with_exponent = || text.parse::<f64>().ok().filter(|amount| amount.is_finite() && *amount >= 0.0);
        quantity::thousandths(text).or_else(|| Some((with_exponent()? * 1000.0).ceil() as u128))
    })
}

impl<'a> Cluster<'a, '_> {
    /// What a claim's `spec` asks for.
    pub(super) fn read_claim(&self, name: Name<'a>, spec: Field<'a>, is_per_replica: bool) -> Disk<'a> {
        spec.leave_out(UNSUPPORTED);
        // Whether it is shared follows from what mounts it.
        spec.no_effect("accessModes volumeName");
        let class = spec
            .get("storageClassName")
            .word()
            .and_then(|name| self.objects.find("StorageClass", (DEFAULT_NAMESPACE, name)));
        let mut parameters = class.into_iter().flat_map(|class| class.at.get("parameters").entries());
        let is_fast = parameters.any(|(_, value)| FAST_DISKS.contains(&value.text().unwrap_or_default()));
        let bytes = quantity(spec.get("resources.requests.storage"))
            .map(|amount| u64::try_from(amount / 1000).unwrap_or(u64::MAX));
        Disk { name, bytes, is_fast, is_per_replica }
    }

    fn is_of_template(&self, (namespace, name): Key<'a>) -> bool {
        let stem = name.rsplit_once('-').filter(|(_, ordinal)| ordinal.parse::<u32>().is_ok());
        stem.is_some_and(|(stem, _)| self.claim_stems.contains(&(namespace, stem.to_owned())))
    }

    /// A volume set has no sub-paths, so each gets one of its own.
    pub(super) fn disk(&mut self, key: Key<'a>, subpath: &'a str, user: Field<'a>) -> usize {
        if let Some(disk) = self.claims.get(&(key, subpath)) {
            return *disk;
        }
        if self.is_of_template(key) {
            let message =
                format!("{} is a replica's own disk, which nothing else can mount, so this gets an empty one", key.1);
            user.error(
                Rule::Unsupported,
                message,
                "reach the data over the network, or use the volume set's `snapshots`",
            );
        }
        let text = [key.1, subpath].join("/").trim_end_matches('/').to_owned();
        let claim = self.objects.find("PersistentVolumeClaim", key);
        let name = Name { at: claim.map_or(user, |claim| claim.at), text, scope: key.0.to_owned() };
        let disk = match claim {
            Some(claim) => self.read_claim(name, claim.at.get("spec"), false),
            None => {
                let message = format!("the claim {} is not in the input, so its volume set has the least size", key.1);
                user.warn(Rule::MissingObject, message, "add its manifest, or set `initialCapacity`");
                Disk { name, bytes: None, is_fast: false, is_per_replica: false }
            }
        };
        let disk = self.app.add_disk(disk);
        self.claims.insert((key, subpath), disk);
        disk
    }
}

pub fn stems<'a>(objects: &Objects<'a>) -> HashSet<(&'a str, String)> {
    let mut stems = HashSet::default();
    for set in objects.of_kind("StatefulSet") {
        for template in set.at.get("spec.volumeClaimTemplates").items() {
            stems.insert((
                set.namespace,
                format!("{}-{}", template.get("metadata.name").text().unwrap_or_default(), set.name),
            ));
        }
    }
    stems
}

/// Those that a StatefulSet has made from its templates are carried over already.
pub fn read_unmounted(cluster: &mut Cluster) {
    let mounted: HashSet<Key> = cluster.claims.keys().map(|(key, _)| *key).collect();
    for claim in cluster.objects.of_kind("PersistentVolumeClaim").filter(|claim| !mounted.contains(&claim.key())) {
        if cluster.is_of_template(claim.key()) {
            claim.at.get("spec").ignore();
        } else {
            cluster.disk(claim.key(), "", claim.at);
        }
    }
}
