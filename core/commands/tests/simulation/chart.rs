//! The one chart that every history deploys: a database with a drawn password, and all that goes with it.
//!
//! ```text
//! workload db ──▶ identity, volume set, secret      policy ──▶ secret, identity
//! workload web has the password in a URL            everything is in one GVC, or is the org's
//! ```

use std::hash::{DefaultHasher, Hash, Hasher};

use aileron_manifest::read::{self, Defaults};
use aileron_manifest::resource::Resource;
use aileron_manifest::tags::{REGENERATE, RESOURCE_POLICY, TAKE_OVER};
use aileron_protocol::chart::{Pin, RenderRequest, RenderedChart};
use aileron_protocol::{Setting, Source};
use fastrand::Rng;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub const GVC: &str = "/org/o/gvc/prod";
pub const SECRET: &str = "/org/o/secret/password";
pub const IDENTITY: &str = "/org/o/gvc/prod/identity/app";
pub const POLICY: &str = "/org/o/policy/reveal";
pub const VOLUME_SET: &str = "/org/o/gvc/prod/volumeset/data";
pub const DATABASE: &str = "/org/o/gvc/prod/workload/db";
pub const WEB: &str = "/org/o/gvc/prod/workload/web";
pub const LINKS: [&str; 7] = [GVC, SECRET, IDENTITY, POLICY, VOLUME_SET, DATABASE, WEB];

pub const DELETE_DATA: &str = "aileron.cpln.io/delete-data";
const URL: &str = "/spec/containers/0/env/0/value";

/// What the chart is given. Each array has an item for each of [`LINKS`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Values {
    pub included: [bool; 7],
    /// It has its optional fields, which a later edit may drop.
    pub detailed: [bool; 7],
    pub kept: [bool; 7],
    /// These three are annotations, and so are only for clusters.
    pub regeneration: Option<u64>,
    pub takes_over: bool,
    pub deletes_data: bool,
}

impl Values {
    pub fn random(rng: &mut Rng) -> Values {
        let mut values = Values::default();
        let share = rng.u8(3..8);
        for index in 0..LINKS.len() {
            values.included[index] = rng.u8(..8) < share;
            values.detailed[index] = rng.bool();
            values.kept[index] = rng.u8(..12) == 0;
        }
        values.included[0] = rng.u8(..4) > 0;
        values.included[1] |= rng.bool() || !values.included.contains(&true);
        values
    }

    /// The next commit.
    pub fn edited(&self, rng: &mut Rng) -> Values {
        let mut values = self.clone();
        for _ in 0..rng.u8(..4) {
            let index = rng.usize(..LINKS.len());
            match rng.u8(..10) {
                0..6 => values.included[index] ^= true,
                6..9 => values.detailed[index] ^= true,
                _ => values.kept[index] ^= true,
            }
        }
        values.included[1] |= !values.included.contains(&true);
        values
    }

    /// Leaves out what is the org's.
    pub fn limit_to_gvc(&mut self) {
        self.included.iter_mut().zip(LINKS).for_each(|(is_included, link)| *is_included &= is_in_gvc(link));
        self.included[6] |= !self.included.contains(&true);
    }

    /// Each manifest, with its link.
    pub fn manifests(&self, password: &str) -> Vec<(&'static str, Value)> {
        let mut manifests = Vec::new();
        for (index, link) in LINKS.into_iter().enumerate().filter(|(index, _)| self.included[*index]) {
            let mut manifest = manifest(link, self.detailed[index], password);
            if self.kept[index] {
                manifest["tags"][RESOURCE_POLICY] = "keep".into();
            }
            if let Some(number) = self.regeneration {
                manifest["tags"][REGENERATE] = number.to_string().into();
            }
            if self.takes_over {
                manifest["tags"][TAKE_OVER] = "true".into();
            }
            if self.deletes_data && link == VOLUME_SET {
                manifest["tags"][DELETE_DATA] = "true".into();
            }
            manifests.push((link, manifest));
        }
        manifests
    }

    /// As the chart engine would.
    pub fn render(&self, request: &RenderRequest, reports_draws: bool) -> RenderedChart {
        let (seed, is_decoy) = (&request.seed, request.is_decoy);
        let password = match request.pins.first() {
            Some(Some(Pin::Value(value))) => value.clone(),
            Some(Some(Pin::Seed(seed))) => draw(seed, is_decoy),
            _ => draw(seed, is_decoy),
        };
        let text: String = self.manifests(&password).iter().map(|(_, manifest)| format!("---\n{manifest}\n")).collect();
        let draws = if reports_draws && text.contains(&password) { vec![password] } else { Vec::new() };
        let (metadata, values) = (json!({"name": "shop", "version": "1.0.0"}).to_string(), json!(self).to_string());
        RenderedChart { text, draws, metadata, values, ..RenderedChart::default() }
    }
}

pub fn is_in_gvc(path: &str) -> bool {
    path.strip_prefix(GVC).is_some_and(|rest| rest.starts_with('/'))
}

fn draw(seed: &[u8], is_decoy: bool) -> String {
    let mut hasher = DefaultHasher::new();
    (seed, is_decoy).hash(&mut hasher);
    let mut rng = Rng::with_seed(hasher.finish());
    (0..16).map(|_| rng.alphabetic()).collect()
}

pub fn manifest(link: &str, is_detailed: bool, password: &str) -> Value {
    let container = |variable: &str, value: &str| json!({"name": "main", "image": "app:1", "env": [{"name": variable, "value": value}]});
    let mut manifest = match link {
        GVC => json!({"spec": {"staticPlacement": {"locationLinks": ["/org/o/location/aws-us-east-2"]}}}),
        SECRET => json!({"type": "dictionary", "data": {"password": password}}),
        POLICY => json!({
            "targetKind": "secret",
            "targetLinks": [SECRET],
            "bindings": [{"permissions": ["reveal"], "principalLinks": [IDENTITY]}],
        }),
        VOLUME_SET => json!({"spec": {"initialCapacity": 10, "performanceClass": "general-purpose-ssd"}}),
        DATABASE => {
            let mut container = container("PASSWORD", "cpln://secret/password.password");
            container["volumes"] = json!([{"uri": "cpln://volumeset/data", "path": "/data"}]);
            json!({"spec": {"type": "stateful", "identityLink": IDENTITY, "containers": [container]}})
        }
        WEB => {
            let container = container("DATABASE", &format!("postgres://app:{password}@db:5432/shop"));
            json!({"spec": {"type": "standard", "containers": [container]}})
        }
        _ => json!({}),
    };
    let segments: Vec<&str> = link.rsplit('/').collect();
    (manifest["kind"], manifest["name"]) = (segments[1].into(), segments[0].into());
    if is_in_gvc(link) {
        manifest["gvc"] = "prod".into();
    }
    if is_detailed {
        match link {
            SECRET => manifest["data"]["user"] = "admin".into(),
            IDENTITY => manifest["aws"] = json!({"cloudAccountLink": "/org/o/cloudaccount/aws", "roleName": "app"}),
            VOLUME_SET => manifest["spec"]["snapshots"] = json!({"retentionDuration": "7d"}),
            DATABASE | WEB => manifest["spec"]["supportDynamicTags"] = true.into(),
            _ => manifest["tags"] = json!({"team": "shop"}),
        }
    }
    manifest
}

/// The drawn password, if this resource holds it.
pub fn password_in(resource: &Value) -> Option<&str> {
    let in_url = || resource.pointer(URL)?.as_str()?.strip_prefix("postgres://app:")?.split('@').next();
    resource["data"]["password"].as_str().or_else(in_url)
}

/// The manifest with another password, if it has one and one is given.
pub fn with_password(manifest: &Value, password: Option<&str>) -> Value {
    match password_in(manifest).zip(password) {
        Some((old, new)) => serde_json::from_str(&manifest.to_string().replace(old, new)).unwrap(),
        None => manifest.clone(),
    }
}

/// What a Kubernetes object asks for.
pub fn manifest_in(object: &Value) -> Value {
    read(object.to_string())[0].manifest().into()
}

fn defaults() -> Defaults {
    let setting = |value: &str| Some(Setting { value: value.to_owned(), from_flag: false });
    Defaults { org: setting("o"), gvc: setting("prod"), ..Defaults::default() }
}

fn read(bytes: impl Into<Vec<u8>>) -> Vec<Resource> {
    let reading = read::read([Source { name: "shop.yaml".to_owned(), bytes: bytes.into() }], &defaults());
    assert!(reading.problems.is_empty(), "{:?}", reading.problems);
    reading.resources
}
