//! What an Application, a KRM function's configuration or `aileron.yaml` asks for.

use aileron_manifest::json::{list, text};
use aileron_manifest::settings_file::{At, Mistake, help_with};
use aileron_manifest::tags::as_text;
use aileron_model::document::{self, Content, Node};
use aileron_protocol::command::Parameters;
use aileron_protocol::{Origin, Problem, Severity, Source};
use aileron_reconcile::release::literal_assignment;
use serde_json::{Value, json};

use crate::error::input_error;
use crate::gitops::build_variables;

const OF_CHARTS: [&str; 4] = ["values-files", "values", "set", "release-name"];
const OF_ENVIRONMENTS: [&str; 2] = ["env", "vars"];
const OF_ALL: [&str; 3] = ["org", "gvc", "policy"];
/// Argo CD has the Application's own fields for these.
const OF_FUNCTIONS: [&str; 2] = ["namespace", "paths"];

/// A parameter's value, in any of the shapes that Argo CD has.
enum Given {
    Text(String),
    List(Vec<String>),
    Map(Vec<(String, String)>),
}

/// These, with `ARGOCD_ENV_*` over them, and `ARGOCD_APP_PARAMETERS` over those.
pub(crate) fn for_application(
    mut parameters: Parameters,
    variables: &[(String, String)],
) -> Result<Parameters, Problem> {
    let variable = |name: &str| {
        variables.iter().find(|(key, value)| key == name && !value.is_empty()).map(|(_, value)| value.clone())
    };
    let known = [&OF_ALL[..], &OF_ENVIRONMENTS, &OF_CHARTS].concat();
    let files_of_project = std::mem::take(&mut parameters.values_files);
    for name in &known {
        let key = format!("ARGOCD_ENV_{}", name.to_uppercase().replace('-', "_"));
        if let Some(text) = variable(&key) {
            take(&mut parameters, name, Given::Text(text)).map_err(|cause| input_error(format!("{key}: {cause}")))?;
        }
    }
    let files_of_variable = std::mem::take(&mut parameters.values_files);
    // The parser's own message could quote a secret.
    let entries = serde_json::from_str(&variable("ARGOCD_APP_PARAMETERS").unwrap_or("null".to_owned()));
    let entries: Option<Vec<Value>> = entries.map_err(|_| input_error("ARGOCD_APP_PARAMETERS is not a JSON array"))?;
    for entry in entries.iter().flatten() {
        let name = text(&entry["name"]);
        // A misspelt `values-files` would render the chart's default passwords.
        if !known.contains(&name) {
            return Err(input_error(format_args!("unknown parameter {name:?}; {}", help_with(name, &known))));
        }
        for given in Given::all_in(entry) {
            take(&mut parameters, name, given)
                .map_err(|cause| input_error(format_args!("the parameter {name}: {cause}")))?;
        }
    }
    let expand = |paths: &[String]| {
        let expanded: Result<Vec<_>, _> = paths.iter().map(|path| build_variables::expand(path, variables)).collect();
        expanded.map_err(|cause| input_error(format_args!("values-files: {cause}")))
    };
    parameters.values_files = match &parameters.values_files[..] {
        [] if files_of_variable.is_empty() => expand(&files_of_project)?,
        // Argo CD has expanded these.
        [] => files_of_variable,
        of_parameter => expand(of_parameter)?,
    };
    parameters.namespace = variable("ARGOCD_APP_NAMESPACE");
    Ok(parameters)
}

/// From the `functionConfig` of a ResourceList: its `spec` or, in a ConfigMap, its `data`.
pub(crate) fn for_function(Source { name, bytes }: &Source) -> Result<Parameters, Problem> {
    let mut documents = Vec::new();
    document::read(bytes, |node| documents.push(node))
        .map_err(|error| Origin::new(name, error.position).report(Severity::Error, error))?;
    let root = match &documents[..] {
        [root] if root.get("kind").and_then(Node::text) == Some("ResourceList") && root.entry("items").is_some() => {
            At::root(root)
        }
        _ => return Err(input_error("the input is not a ResourceList; `aileron krm` is for kustomize and kpt to run")),
    };
    let read = |config: At| {
        config.only(&["apiVersion", "kind", "metadata", "spec", "data"])?;
        let Some(settings) = config.get("spec").or(config.get("data")) else { return Ok(Parameters::default()) };
        read_settings(&settings, &[&OF_ALL[..], &OF_FUNCTIONS, &OF_CHARTS].concat())
    };
    root.get("functionConfig").map_or(Ok(Parameters::default()), read).map_err(|mistake| mistake.in_file(name))
}

/// The `argocd` section of `aileron.yaml`.
pub(crate) fn of_project(section: &At) -> Result<Parameters, Mistake> {
    read_settings(section, &OF_CHARTS)
}

fn read_settings(settings: &At, known: &[&str]) -> Result<Parameters, Mistake> {
    settings.only(known)?;
    let mut parameters = Parameters::default();
    for (name, at) in settings.entries()?.into_iter().filter(|(_, value)| !value.node.is_null()) {
        let scalar = |value: &At| value.node.text().map(str::to_owned).ok_or_else(|| value.mistake("expected text"));
        let given = match &at.node.content {
            Content::Map(_) if name == "values" => {
                Given::Text(aileron_model::yaml::documents(&[aileron_model::typing::as_kubectl_reads(at.node)]))
            }
            Content::Map(_) => Given::Map(
                at.entries()?
                    .iter()
                    .map(|(key, value)| Ok(((*key).to_owned(), scalar(value)?)))
                    .collect::<Result<_, _>>()?,
            ),
            Content::List(_) => Given::List(at.items()?.iter().map(scalar).collect::<Result<_, _>>()?),
            _ => Given::Text(scalar(&at)?),
        };
        take(&mut parameters, name, given).map_err(|cause| at.mistake(cause))?;
    }
    Ok(parameters)
}

/// `policy` and `set` add to what is there. The others replace it, unless they are empty.
fn take(parameters: &mut Parameters, name: &str, given: Given) -> Result<(), &'static str> {
    let texts = |given| match given {
        Given::Text(text) => {
            Ok(text.split(',').map(|path| path.trim().to_owned()).filter(|path| !path.is_empty()).collect())
        }
        Given::List(items) => Ok(items),
        Given::Map(_) => Err("expected a list of paths"),
    };
    match (name, given) {
        (_, Given::Text(text)) if text.trim().is_empty() => {}
        (_, Given::List(items)) if items.is_empty() => {}
        ("policy", given) => parameters.policy.extend(texts(given)?),
        ("paths", given) => parameters.paths = texts(given)?,
        ("values-files", given) => parameters.values_files = texts(given)?,
        ("set", Given::Text(text)) => parameters.set.push(text),
        ("set", Given::List(items)) => parameters.set.extend(items),
        ("set", Given::Map(entries)) => {
            parameters.set.extend(entries.iter().map(|(key, value)| assignment(key, value)))
        }
        ("vars", Given::Text(text)) => parameters.vars.push(text),
        ("vars", Given::List(items)) => parameters.vars.extend(items),
        ("vars", Given::Map(entries)) => {
            parameters.vars.extend(entries.iter().map(|(key, value)| format!("{key}={value}")))
        }
        ("env", Given::Text(text)) => parameters.environment = Some(text),
        ("org", Given::Text(text)) => parameters.org = Some(text),
        ("gvc", Given::Text(text)) => parameters.gvc = Some(text),
        ("namespace", Given::Text(text)) => parameters.namespace = Some(text),
        ("release-name", Given::Text(text)) => parameters.release_name = Some(text),
        ("values", Given::Text(text)) => parameters.values = Some(text),
        _ => return Err("expected a string"),
    }
    Ok(())
}

/// For Argo CD's form, as JSON. `chart` has a chart's own values, if the folder is one.
pub(crate) fn announce(parameters: &Parameters, chart: &[(String, String)]) -> String {
    let string = |name, title, tooltip, default: &Option<String>| json!({"name": name, "title": title, "tooltip": tooltip, "string": default.as_deref().unwrap_or_default()});
    let array = |name, title, tooltip, default: &[String]| json!({"name": name, "title": title, "tooltip": tooltip, "collectionType": "array", "array": default});
    let defaults = chart.iter().filter(|(_, value)| !is_list(value));
    let defaults: Value = defaults.map(|(key, value)| (key.as_str(), value.as_str())).collect();
    let announced = [
        string("org", "Org", "The org of the resources that name none.", &parameters.org),
        string("gvc", "GVC", "The GVC of the resources that name none.", &parameters.gvc),
        array(
            "values-files",
            "Values files",
            "For a chart. Paths from the Application's folder.",
            &parameters.values_files,
        ),
        string("values", "Values", "For a chart. YAML, laid over the files.", &None),
        json!({"name": "set", "title": "Single values", "tooltip": "For a chart. As --set, over all other values.", "collectionType": "map", "map": defaults}),
        string(
            "release-name",
            "Release name",
            "For a chart. The default is the Application's name.",
            &parameters.release_name,
        ),
        string("env", "Environment", "One of the environments in aileron.yaml.", &None),
        json!({"name": "vars", "title": "Variables", "tooltip": "For an environment. As --var.", "collectionType": "map", "map": {}}),
        array("policy", "Policy", "Files or folders of Guardrails and Plugins, besides aileron.yaml's.", &[]),
    ];
    format!("{:#}\n", json!(announced))
}

fn is_list(value: &str) -> bool {
    value.starts_with('{') && value.ends_with('}')
}

/// One value stays one value, whatever commas it holds, unless it is a list in `--set`'s braces.
fn assignment(key: &str, value: &str) -> String {
    if is_list(value) { format!("{key}={value}") } else { literal_assignment(key, value) }
}

impl Given {
    fn all_in(entry: &Value) -> Vec<Given> {
        let mut all = Vec::new();
        if !entry["string"].is_null() {
            all.push(Given::Text(as_text(&entry["string"])));
        }
        all.push(Given::List(list(&entry["array"]).iter().map(as_text).collect()));
        if let Some(map) = entry["map"].as_object().filter(|map| !map.is_empty()) {
            all.push(Given::Map(map.iter().map(|(key, value)| (key.clone(), as_text(value))).collect()));
        }
        all
    }
}
