//! A service's `extends`.

use foldhash::HashMap;

use super::interpolate::Variables;
use super::load::Loader;
use super::merge::{apply_tags, merge, untagged};
use crate::source::{Map, Node, Value, path};

const MAX_DEPTH: usize = 32;

/// Resolves the services of one file.
pub struct Extender<'a> {
    loader: &'a Loader<'a>,
    variables: &'a Variables,
    /// The services of each file that has been read. The key of the one in hand is empty.
    files: HashMap<String, Map>,
}

impl<'a> Extender<'a> {
    pub fn resolve(services: &mut Map, loader: &'a Loader<'a>, variables: &'a Variables) {
        let extending =
            services.iter_mut().filter_map(|(name, service)| untagged(service).get("extends").map(|_| name.clone()));
        let names: Vec<String> = extending.collect();
        let files = HashMap::from_iter([(String::new(), std::mem::take(services))]);
        let mut extender = Extender { loader, variables, files };
        for name in names {
            extender.extend("", &name, 0);
        }
        *services = extender.files.remove("").unwrap_or_default();
    }

    fn service(&mut self, file: &str, name: &str) -> Option<&mut Node> {
        self.files.get_mut(file)?.get_mut(name).map(untagged)
    }

    /// It keeps its `extends` until it is resolved, so a cycle reaches the limit.
    fn extend(&mut self, file: &str, name: &str, depth: usize) -> Option<()> {
        let report = self.loader.report;
        let Some(extends) = self.service(file, name)?.get("extends").cloned() else { return Some(()) };
        let refuse = |cause: String| report.refuse(extends.place, cause);
        if let Value::Map(keys) = &extends.value
            && let Some((key, node)) =
                keys.iter().find(|(key, node)| !["service", "file"].contains(&key.as_str()) || node.text().is_none())
        {
            report
                .refuse(node.place, format!("`extends` takes a `service` and a `file`, as text, and not this `{key}`"));
            return None;
        }
        let Some(base_name) = extends.text().or_else(|| extends.get("service")?.text()) else {
            refuse("`extends` names no service".to_owned());
            return None;
        };
        if depth > MAX_DEPTH {
            refuse(format!("`extends` goes in a circle, or is more than {MAX_DEPTH} deep"));
            return None;
        }
        let base_file = match extends.get("file").and_then(Node::text) {
            Some(written) => self.open(&extends, written)?,
            None => file.to_owned(),
        };
        if self.service(&base_file, base_name).is_none() {
            refuse(format!("there is no service `{base_name}` to extend"));
            return None;
        }
        self.extend(&base_file, base_name, depth + 1)?;
        let base = self.service(&base_file, base_name)?;
        let mut merged = report.may_copy(extends.place, base.size()).then(|| base.clone())?;
        apply_tags(&mut merged);
        let service = self.service(file, name)?;
        service.take("extends");
        merged.place = service.place;
        merge(&mut merged, std::mem::take(service));
        *service = merged;
        Some(())
    }

    /// The relative paths in that file start from its own folder.
    fn open(&mut self, extends: &Node, written: &str) -> Option<String> {
        let path = self.loader.files.resolve(&self.loader.report.base(extends.place.file), written);
        if !self.files.contains_key(&path) {
            let documents = self.loader.documents(&path, &path::parent(&path), extends.place, self.variables)?;
            let mut services =
                documents.into_iter().find_map(|mut document| document.take("services")).unwrap_or_default();
            self.files.insert(path.clone(), services.map_mut().map(std::mem::take).unwrap_or_default());
        }
        Some(path)
    }
}
