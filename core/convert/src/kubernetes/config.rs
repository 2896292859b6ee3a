//! Secrets and ConfigMaps. A ConfigMap's values are copied into the variables that read them, so it becomes a secret
//! only if it is mounted, or has a key that nothing reads.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use foldhash::{HashMap, HashSet};

use super::{Cluster, Key};
use crate::app::{Name, Store, StoreKind};
use crate::source::Field;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Secret,
    ConfigMap,
}

#[derive(Default)]
pub struct Configs<'a> {
    stores: HashMap<(Kind, Key<'a>), usize>,
    /// The ConfigMaps that are not stores yet, each with the keys that were copied.
    maps: HashMap<Key<'a>, (Store<'a>, HashSet<String>)>,
}

/// A field that names a Secret or a ConfigMap.
#[derive(Clone, Copy)]
pub struct Reference<'a> {
    pub at: Field<'a>,
    pub kind: Kind,
    pub key: Key<'a>,
    pub is_optional: bool,
}

impl<'a> Reference<'a> {
    pub fn read(at: Field<'a>, name_key: &'static str, kind: Kind, namespace: &'a str) -> Option<Reference<'a>> {
        let name = Some(at).filter(|at| at.exists())?.required(name_key)?;
        Some(Reference { at, kind, key: (namespace, name), is_optional: at.get("optional").is_true() })
    }
}

pub fn read(cluster: &mut Cluster) {
    for object in cluster.objects.of_kind("Secret") {
        object.at.no_effect("immutable");
        let is_registry = object.at.get("type").text() == Some("kubernetes.io/dockerconfigjson");
        let mut store =
            Store::new(object.named(), if is_registry { StoreKind::Registry } else { StoreKind::Dictionary }, true);
        read_data(object.at.get("data"), object.at.get("stringData"), &mut store);
        cluster.configs.stores.insert((Kind::Secret, object.key()), cluster.app.add_store(store));
    }
    for object in cluster.objects.of_kind("ConfigMap") {
        object.at.no_effect("immutable");
        let mut store = Store::new(object.named(), StoreKind::Dictionary, false);
        read_data(object.at.get("binaryData"), object.at.get("data"), &mut store);
        cluster.configs.maps.insert(object.key(), (store, HashSet::default()));
    }
}

/// Of two values for one key, the plain one holds.
fn read_data<'a>(encoded: Field<'a>, plain: Field<'a>, store: &mut Store<'a>) {
    for (key, field) in encoded.entries() {
        let bytes = field.parsed("base64", |text| BASE64.decode(text.replace(['\n', '\r'], "")).ok());
        store.entries.insert(key.to_owned(), (field, bytes.unwrap_or_default()));
    }
    for (key, field) in plain.entries() {
        store.entries.insert(key.to_owned(), (field, field.text().unwrap_or_default().into()));
    }
}

pub fn keep_unused(cluster: &mut Cluster) {
    for object in cluster.objects.of_kind("ConfigMap") {
        if let Some((store, copied)) = cluster.configs.maps.remove(&object.key())
            && copied.len() < store.entries.len()
        {
            cluster.app.add_store(store);
        }
    }
}

impl<'a> Cluster<'a, '_> {
    /// What the input holds under that name.
    pub(super) fn config(&self, Reference { kind, key, .. }: Reference<'a>) -> Option<&Store<'a>> {
        let waiting = self.configs.maps.get(&key).filter(|_| kind == Kind::ConfigMap).map(|(store, _)| store);
        let store = waiting.or_else(|| self.app.stores.get(*self.configs.stores.get(&(kind, key))?));
        store.filter(|store| store.kind != StoreKind::External)
    }

    /// A text value of a ConfigMap, with its own field.
    pub(super) fn copy_config(&mut self, reference: Reference<'a>, key: &str) -> Option<(Field<'a>, String)> {
        let (at, bytes) = self.config(reference).filter(|_| reference.kind == Kind::ConfigMap)?.entries.get(key)?;
        let copy = (*at, str::from_utf8(bytes).ok().filter(|text| at.may_copy(text.len()))?.to_owned());
        if let Some((_, copied)) = self.configs.maps.get_mut(&reference.key) {
            copied.insert(key.to_owned());
        }
        Some(copy)
    }

    /// One that is not in the input is taken to be a secret of the same name, unless it is optional.
    pub(super) fn store(&mut self, reference: Reference<'a>) -> Option<usize> {
        let Reference { at, kind, key, is_optional } = reference;
        if is_optional && self.config(reference).is_none() {
            let message = format!("{} is optional and is not in the input, so it is left out", key.1);
            at.warn(crate::report::Rule::MissingObject, message, "if the app needs it, add its manifest");
            return None;
        }
        if let Some(store) = self.configs.stores.get(&(kind, key)) {
            return Some(*store);
        }
        let waiting = if kind == Kind::ConfigMap { self.configs.maps.remove(&key) } else { None };
        let name = Name { at, text: key.1.to_owned(), scope: key.0.to_owned() };
        let store =
            self.app.add_store(waiting.map_or_else(|| Store::new(name, StoreKind::External, true), |(store, _)| store));
        self.configs.stores.insert((kind, key), store);
        Some(store)
    }
}
