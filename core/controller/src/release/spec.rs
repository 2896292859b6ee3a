//! A Release's `spec`, and the chart that it names.

use std::collections::BTreeMap;

use aileron_manifest::translate::names;
use aileron_model::Object;
use aileron_protocol::Source;
use aileron_protocol::chart::{ChartSource, ReleaseChart, RemoteChart};
use serde::Deserialize;
use serde_json::Value;

use crate::client::{self, Address};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Spec {
    pub chart: Chart,
    #[serde(default)]
    pub values: Object,
    #[serde(default)]
    pub values_from: Vec<ValuesFrom>,
    pub release_name: Option<String>,
    #[serde(default)]
    pub tags: BTreeMap<String, String>,
    pub org: Option<String>,
    pub gvc: Option<String>,
    #[serde(default)]
    pub delete_volume_sets: bool,
    pub connection: Option<Connection>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Chart {
    catalog: Option<String>,
    oci: Option<String>,
    repository: Option<String>,
    name: Option<String>,
    pub config_map: Option<ChartConfigMap>,
    version: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ChartConfigMap {
    name: String,
    key: String,
    namespace: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct ValuesFrom {
    secret: Option<String>,
    config_map: Option<String>,
    key: Option<String>,
    /// The one value that the key's text becomes. Without it, the text is a file of values.
    path: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Connection {
    pub secret: String,
    pub keys: BTreeMap<String, String>,
}

/// One key of a Secret or a ConfigMap.
pub(crate) struct Input {
    pub address: Address,
    pub kind: &'static str,
    key: String,
}

impl Input {
    fn new(kind: &'static str, namespace: &str, name: &str, key: &str) -> Result<Input, String> {
        let is_sound = names::is_object_name(name) && (namespace.is_empty() || names::is_namespace(namespace));
        let input = Input { address: Address::core(kind, namespace, name), kind, key: key.to_owned() };
        if is_sound { Ok(input) } else { Err(format!("{name:?} cannot be the name of a {kind}")) }
    }

    pub fn is_secret(&self) -> bool {
        self.kind == "Secret"
    }

    /// The error says what is missing.
    pub fn take_from(&self, holder: Option<&Value>) -> Result<Vec<u8>, String> {
        let value = holder.and_then(|holder| client::entry(holder, &self.key, self.is_secret()));
        value.ok_or_else(|| format!("there is no {self}"))
    }
}

impl std::fmt::Display for Input {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "key {} in the {} {}", self.key, self.kind, self.address.name)
    }
}

impl Spec {
    /// serde's message names a key or a type, and may quote a value of the Release, which is no secret.
    pub fn read(release: &Value) -> Result<Spec, String> {
        let spec = Spec::deserialize(&release["spec"]).map_err(|error| format!("spec: {error}"))?;
        if let Some(Connection { secret, keys }) = &spec.connection
            && !(names::is_object_name(secret) && keys.keys().all(|key| names::is_secret_key(key)))
        {
            return Err("spec.connection has a name or a key that no Secret can have".to_owned());
        }
        if spec.release_name.as_ref().is_some_and(|name| !names::is_object_name(name)) {
            return Err("spec.releaseName must be a lower-case name".to_owned());
        }
        Ok(spec)
    }

    /// All that must be read before it can be rendered: the chart's ConfigMap, if it is in one, and then `valuesFrom`.
    pub fn inputs(&self, namespace: &str) -> Result<Vec<Input>, String> {
        let mut inputs = Vec::from_iter(self.chart.input(namespace)?);
        for from in &self.values_from {
            let key = from.key.as_deref().unwrap_or("values.yaml");
            inputs.push(match (&from.secret, &from.config_map) {
                (Some(name), None) => Input::new("Secret", namespace, name, key)?,
                (None, Some(name)) => Input::new("ConfigMap", namespace, name, key)?,
                _ => return Err("each of spec.valuesFrom needs one of `secret` and `configMap`".to_owned()),
            });
        }
        Ok(inputs)
    }

    /// `contents` are those of [`Spec::inputs`]. The chart has no org, GVC or time yet.
    pub fn release_chart(
        &self,
        name: &str,
        namespace: &str,
        contents: Vec<(Input, Vec<u8>)>,
    ) -> Result<ReleaseChart, String> {
        let mut contents = contents.into_iter();
        let archive = self.chart.config_map.as_ref().and_then(|_| contents.next()).map(|(_, bytes)| bytes);
        let (mut value_files, mut literals) = (Vec::new(), Vec::new());
        for (from, (input, bytes)) in self.values_from.iter().zip(contents) {
            match &from.path {
                Some(path) => {
                    let value = str::from_utf8(&bytes).map_err(|_| format!("the {input} is not text"))?;
                    literals.push(format!("{path}={value}"));
                }
                None => value_files.push(Source { name: format!("the {input}"), bytes }),
            }
        }
        let bytes = aileron_model::yaml::documents(&[self.values.clone().into()]).into();
        value_files.push(Source { name: "spec.values".to_owned(), bytes });
        let name = self.release_name.as_deref().unwrap_or(name).to_owned();
        let namespace = Some(namespace.to_owned()).filter(|name| !name.is_empty());
        let source = self.chart.source(archive)?;
        Ok(ReleaseChart { source, name, namespace, value_files, literals, org: None, gvc: None, now: 0 })
    }
}

impl Chart {
    /// Its ConfigMap, if it is in one.
    pub fn input(&self, default_namespace: &str) -> Result<Option<Input>, String> {
        let Some(ChartConfigMap { name, key, namespace }) = &self.config_map else { return Ok(None) };
        Input::new("ConfigMap", namespace.as_deref().unwrap_or(default_namespace), name, key).map(Some)
    }

    pub fn source(&self, archive: Option<Vec<u8>>) -> Result<ChartSource, String> {
        let oci = self.oci.as_ref().and_then(|reference| reference.rsplit_once('/'));
        let (repository, name) = match (&self.catalog, oci, &self.repository, &self.name, &self.config_map) {
            (None, None, None, None, Some(_)) => return Ok(ChartSource::Archive(archive.unwrap_or_default())),
            (Some(name), None, None, None, None) => (None, name.as_str()),
            (None, Some((base, name)), None, None, None) => {
                (Some(format!("oci://{}", base.trim_start_matches("oci://"))), name)
            }
            (None, None, Some(url), Some(name), None) => (Some(url.clone()), name.as_str()),
            _ => Err("spec.chart needs one of `catalog`, `oci`, `configMap`, and `repository` with `name`")?,
        };
        // A range would upgrade a database whenever someone publishes.
        let is_exact = |version: &&String| {
            let numbers: Vec<&str> =
                version.trim_start_matches('v').split(['-', '+']).next().unwrap_or_default().split('.').collect();
            numbers.len() == 3
                && numbers.iter().all(|number| number.parse::<u64>().is_ok())
                && !version.contains([' ', '|', ','])
        };
        let version =
            self.version.as_ref().filter(is_exact).ok_or("spec.chart.version must be one version, such as 1.2.3")?;
        Ok(ChartSource::Remote(RemoteChart { repository, name: name.to_owned(), version: version.clone() }))
    }
}
