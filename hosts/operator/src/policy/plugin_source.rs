//! Where the operator finds a plugin's code: its own folder, and its own namespace. Tenants can write to neither.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use aileron_runtime::policy::{LoadError, PluginSource, read_code};
use aileron_runtime::wit::policy::{Body, Definition, Storage};
use k8s_openapi::api::core::v1::ConfigMap;

use super::PolicyStore;
use crate::operator::lock;

impl PolicyStore {
    /// Changes when the code that a definition names may have.
    pub(super) fn code_version(&self, definition: &Definition) -> Option<String> {
        let Body::Plugin(plugin) = &definition.body else { return None };
        match plugin.storage {
            Storage::Builtin | Storage::Oci => None,
            Storage::ConfigMap(_) => self.named_config_map(&plugin.code.text)?.metadata.resource_version.clone(),
            Storage::Path => {
                let metadata = self.inside_folder(&plugin.code.text).ok()?.metadata().ok()?;
                Some(format!("{} {:?}", metadata.len(), metadata.modified().ok()?))
            }
        }
    }

    fn named_config_map(&self, name: &str) -> Option<Arc<ConfigMap>> {
        lock(&self.sources).config_maps.as_ref()?.get(name).cloned()
    }

    fn inside_folder(&self, path: &str) -> Result<PathBuf, LoadError> {
        let below = Path::new(path).strip_prefix(&self.plugin_dir).unwrap_or(Path::new(path));
        match below.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            true => Ok(self.plugin_dir.join(below)),
            false => Err(LoadError::Missing(format!("the file must be inside {}", self.plugin_dir.display()))),
        }
    }
}

impl PluginSource for PolicyStore {
    fn file(&self, path: &str) -> Result<Vec<u8>, LoadError> {
        read_code(&self.inside_folder(path)?)
    }

    fn config_map(&self, name: &str, key: &str) -> Result<Vec<u8>, LoadError> {
        let code = self.named_config_map(name).and_then(|it| Some(it.binary_data.as_ref()?.get(key)?.0.clone()));
        let missing = || format!("the operator's namespace has no ConfigMap `{name}` with `{key}` in its binaryData");
        code.ok_or_else(|| LoadError::Missing(missing()))
    }
}
