//! Where the operator finds a plugin's code: its own folder, and its own namespace. Tenants can write to neither.

use std::path::{Component, Path, PathBuf};

use aileron_runtime::policy::{LoadError, PluginSource, read_code};
use aileron_runtime::wit::policy::{Body, Definition, Storage};
use k8s_openapi::ByteString;
use serde::Deserialize;

use super::PolicyStore;

impl PolicyStore {
    /// Changes when the code that a definition names may have.
    pub(super) fn code_version(&self, definition: &Definition) -> Option<String> {
        let Body::Plugin(plugin) = &definition.body else { return None };
        match plugin.storage {
            Storage::Builtin | Storage::Oci => None,
            Storage::ConfigMap(_) => self.config_maps.get(&plugin.code.text)?.metadata.resource_version.clone(),
            Storage::Path => {
                let metadata = self.inside_folder(&plugin.code.text).ok()?.metadata().ok()?;
                Some(format!("{} {:?}", metadata.len(), metadata.modified().ok()?))
            }
        }
    }

    fn inside_folder(&self, path: &str) -> Result<PathBuf, LoadError> {
        let below = Path::new(path).strip_prefix(&self.plugin_dir).unwrap_or(Path::new(path));
        if !below.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            return Err(LoadError::Missing(format!("the file must be inside {}", self.plugin_dir.display())));
        }
        Ok(self.plugin_dir.join(below))
    }
}

impl PluginSource for PolicyStore {
    fn file(&self, path: &str) -> Result<Vec<u8>, LoadError> {
        read_code(&self.inside_folder(path)?)
    }

    fn config_map(&self, name: &str, key: &str) -> Result<Vec<u8>, LoadError> {
        let code =
            self.config_maps.get(name).and_then(|map| ByteString::deserialize(&map.data["binaryData"][key]).ok());
        let missing = || format!("the operator's namespace has no ConfigMap `{name}` with `{key}` in its binaryData");
        code.map(|code| code.0).ok_or_else(|| LoadError::Missing(missing()))
    }
}
