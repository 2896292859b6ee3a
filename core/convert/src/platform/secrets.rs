//! Stores as secrets.

use std::collections::{BTreeMap, BTreeSet};

use aileron_model::Object;
use aileron_scaffold::names::LONGEST;
use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde_json::json;

use super::Manifest;
use super::names::{Allocator, Names, distinct};
use crate::app::{App, Name, PAYLOAD, Store, StoreKind, Volume, Workload};
use crate::report::Rule;

pub struct Secrets {
    names: Vec<String>,
    /// The secret of each value that a dictionary cannot hold.
    apart: BTreeMap<(usize, String), String>,
    /// Each secret that is read, with its workload if there is only one.
    readers: BTreeMap<String, Option<usize>>,
}

impl Secrets {
    pub fn of(app: &App, names: &Names) -> Secrets {
        let (mut allocator, mut apart) = (Allocator::default(), BTreeMap::new());
        let mut all = vec![String::new(); app.stores.len()];
        for is_external in [true, false] {
            let stores =
                app.stores.iter().enumerate().filter(|(_, store)| (store.kind == StoreKind::External) == is_external);
            let (indices, own): (Vec<usize>, Vec<&Name>) = stores.map(|(index, store)| (index, &store.name)).unzip();
            for (index, wanted) in indices.into_iter().zip(distinct(&own, LONGEST)) {
                all[index] =
                    if is_external { allocator.take(&wanted, LONGEST) } else { names.in_org(&wanted, &mut allocator) };
            }
        }
        for (index, store) in app.stores.iter().enumerate().filter(|(_, store)| store.kind != StoreKind::File) {
            for (key, (_, bytes)) in &store.entries {
                if store.kind == StoreKind::Registry || str::from_utf8(bytes).is_err() {
                    apart.insert((index, key.clone()), allocator.take(&format!("{}-{key}", all[index]), LONGEST));
                }
            }
        }
        Secrets { names: all, apart, readers: BTreeMap::new() }
    }

    pub fn name(&self, store: usize) -> &str {
        &self.names[store]
    }

    /// Whether one mount gives all its keys as files.
    pub fn is_folder(&self, index: usize, store: &Store) -> bool {
        let has_apart = self.apart.range((index, String::new())..(index + 1, String::new())).next().is_some();
        store.kind == StoreKind::External || !has_apart && !store.entries.is_empty()
    }

    pub fn uri(&self, store: usize, key: Option<&str>) -> String {
        match key.map(|key| (key, self.apart.get(&(store, key.to_owned())))) {
            Some((_, Some(own))) => format!("cpln://secret/{own}.{PAYLOAD}"),
            Some((key, None)) => format!("cpln://secret/{}.{key}", self.names[store]),
            None => format!("cpln://secret/{}", self.names[store]),
        }
    }

    pub fn add_reader(&mut self, secret: &str, workload: usize) {
        self.readers.entry(secret.to_owned()).and_modify(|only| *only = None).or_insert(Some(workload));
    }

    /// With the links to those that are read, and not written.
    pub fn write<'a>(mut self, app: &App<'a>, names: &Names) -> (Vec<Manifest<'a>>, BTreeSet<String>) {
        // An opaque secret at `/NAME` would become the folder `/NAME`, with the file in it.
        let mounts = app.workloads.iter().flat_map(Workload::mounts);
        let at_top = mounts.filter(|mount| mount.path.rfind('/') == Some(0));
        let at_top: BTreeSet<usize> = at_top
            .filter_map(|mount| if let Volume::Store(store, _) = mount.source { Some(store) } else { None })
            .collect();
        let (mut manifests, mut external) = (Vec::new(), BTreeSet::new());
        for (index, store) in app.stores.iter().enumerate() {
            let (name, Name { at, text, .. }) = (&self.names[index], &store.name);
            let (mut written, mut data) = (Vec::new(), Object::new());
            for (key, (_, bytes)) in &store.entries {
                match (self.apart.get(&(index, key.clone())), str::from_utf8(bytes)) {
                    (Some(own), Ok(text)) if store.kind == StoreKind::Registry => {
                        written.push((name, json!({"type": "docker", "data": text})));
                        written.extend(self.readers.contains_key(own).then(|| (own, opaque(bytes))));
                    }
                    (Some(own), _) => written.push((own, opaque(bytes))),
                    (None, Ok(text)) if store.kind != StoreKind::File || at_top.contains(&index) => {
                        _ = data.insert(key.clone(), text.into())
                    }
                    (None, _) => written.push((name, opaque(bytes))),
                }
            }
            written.extend((!data.is_empty()).then(|| (name, json!({"type": "dictionary", "data": data}))));
            if store.kind == StoreKind::External {
                let help = format!("supply it and convert again, or create the secret {name} in the org");
                at.error(
                    Rule::MissingObject,
                    format!("the value of {text} is not in the input, and the app will not start without it"),
                    help,
                );
                external.insert(format!("//secret/{name}"));
            } else if written.is_empty() {
                at.warn(
                    Rule::Skipped,
                    "it holds no value, and is left out",
                    "if a controller fills it, write the values here",
                );
            }
            for (name, fields) in written {
                let owner = self.readers.remove(name).flatten().map(|workload| names.workloads[workload].clone());
                manifests.push(Manifest {
                    owner,
                    is_sensitive: store.is_sensitive,
                    ..Manifest::new("secret", name, fields, *at)
                });
            }
        }
        external.extend(self.readers.keys().map(|name| format!("//secret/{name}")));
        (manifests, external)
    }
}

fn opaque(bytes: &[u8]) -> serde_json::Value {
    let (payload, encoding) =
        str::from_utf8(bytes).map_or_else(|_| (BASE64.encode(bytes), "base64"), |text| (text.to_owned(), "plain"));
    json!({"type": "opaque", "data": {"encoding": encoding, PAYLOAD: payload}})
}
