//! What a catalog tells of a chart, without rendering it.

use serde_json::Value;

use crate::metadata::text;
use crate::package::{self, Content, Package};
use crate::{ChartError, table};

/// One version of a chart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    /// The chart's name.
    pub name: String,
    /// Its version.
    pub version: String,
    /// The version of what it runs, or nothing.
    pub app_version: String,
    /// What it is, or nothing.
    pub description: String,
}

impl Summary {
    /// From `Chart.yaml`, or an entry of `index.yaml`.
    pub(crate) fn read(metadata: &Value) -> Summary {
        let [name, version, app_version, description] =
            ["name", "version", "appVersion", "description"].map(|key| text(&metadata[key]));
        Summary { name, version, app_version, description }
    }
}

/// A chart's summary, and its `values.yaml` as it is written.
pub fn describe(Package { name, content, .. }: Package) -> Result<(Summary, String), ChartError> {
    let mut bytes_left = package::MAX_UNPACKED_BYTES;
    let files = match content {
        Content::Folder(files) => files,
        Content::Archive(bytes) => {
            package::unpack(&bytes, &mut bytes_left).map_err(|cause| ChartError::in_file(&name, cause))?
        }
    };
    let file = |path: &str| files.iter().find(|file| file.path == path).map(|file| &file.bytes[..]);
    let path = format!("{name}/Chart.yaml");
    let metadata = file("Chart.yaml").ok_or_else(|| ChartError::in_file(&path, "there is no such file"))?;
    let metadata = table::read_first(&path, metadata.strip_prefix("\u{feff}".as_bytes()).unwrap_or(metadata))?;
    let values = String::from_utf8_lossy(file("values.yaml").unwrap_or_default()).into_owned();
    Ok((Summary::read(&metadata.into()), values))
}
