//! Templates' outputs to one stream of documents, in Helm's order and layout.

use serde_json::Value;

use crate::error::{ChartError, Position, error_at};
use crate::yaml;

/// Kubernetes' kinds come first, in this order, and others by their names.
const KIND_ORDER: &str = "PriorityClass Namespace NetworkPolicy ResourceQuota LimitRange PodSecurityPolicy \
    PodDisruptionBudget ServiceAccount Secret SecretList ConfigMap StorageClass PersistentVolume PersistentVolumeClaim \
    CustomResourceDefinition ClusterRole ClusterRoleList ClusterRoleBinding ClusterRoleBindingList Role RoleList \
    RoleBinding RoleBindingList Service DaemonSet Pod ReplicationController ReplicaSet Deployment \
    HorizontalPodAutoscaler StatefulSet Job CronJob IngressClass Ingress APIService MutatingWebhookConfiguration \
    ValidatingWebhookConfiguration";

/// What one template rendered to.
pub struct Output<'a> {
    /// As Helm names it: `CHART/templates/FILE`.
    pub name: &'a str,
    /// Where it really is.
    pub file: &'a str,
    pub text: String,
    /// For each line of `text`, the template's.
    pub lines: Vec<u32>,
}

/// Where one document of the stream came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// The template's file.
    pub file: String,
    /// The line of the stream on which the document's `---` stands.
    pub first_line: u32,
    /// For that line and each after it, the template's.
    pub lines: Vec<u32>,
}

struct Document<'a> {
    output: &'a Output<'a>,
    text: &'a str,
    lines: &'a [u32],
    kind: String,
    hook: Option<String>,
}

/// `is_shown` is asked with each document's template and hook. Even those that it refuses must be YAML.
pub fn assemble(
    outputs: &mut [Output],
    is_shown: impl Fn(&str, Option<&str>) -> bool,
) -> Result<(String, Vec<Source>), ChartError> {
    outputs.sort_by_key(|output| output.name);
    let mut documents = Vec::new();
    for output in outputs.iter() {
        for (lines_before, text) in split(&output.text) {
            documents.push(Document::read(output, lines_before, text)?);
        }
    }
    documents.retain(|document| is_shown(document.output.name, document.hook.as_deref()));
    let rank = |kind: &str| KIND_ORDER.split(' ').position(|known| known == kind).unwrap_or(usize::MAX);
    documents.sort_by_cached_key(|Document { hook, kind, .. }| (hook.is_some(), rank(kind), kind.clone()));

    let (mut stream, mut sources, mut first_line) = (String::new(), Vec::new(), 1);
    for Document { output, text, lines, .. } in documents {
        stream.extend(["---\n# Source: ", &output.name.replace(char::is_control, "?"), "\n", text, "\n"]);
        if stream.len() > crate::MAX_OUTPUT_BYTES {
            return Err(ChartError::in_file(output.file, crate::output_too_large()));
        }
        // The two lines of the header count as the document's first.
        let lines = lines.first().map_or(Vec::new(), |&first| [&[first, first], lines].concat());
        let source = Source { file: output.file.to_owned(), first_line, lines };
        first_line += source.lines.len() as u32;
        sources.push(source);
    }
    stream.truncate(stream.trim_end().len());
    Ok((stream + "\n", sources))
}

/// Each document, with the number of lines before it. As in Helm, any line that starts with `---` divides two,
/// unless it is the first thing after another: then it starts the document.
fn split(mut rest: &str) -> Vec<(usize, &str)> {
    let (mut documents, mut line) = (Vec::new(), 0);
    while !rest.is_empty() {
        let trimmed = rest.trim_start();
        let start = trimmed.strip_prefix("---").unwrap_or(trimmed).trim_start();
        line += rest[..rest.len() - start.len()].matches('\n').count();
        let document = start.find("\n---").map_or(start, |end| start[..end].trim_end());
        if !document.is_empty() {
            documents.push((line, document));
        }
        line += document.matches('\n').count();
        rest = &start[document.len()..];
    }
    documents
}

impl<'a> Document<'a> {
    fn read(output: &'a Output, lines_before: usize, text: &'a str) -> Result<Document<'a>, ChartError> {
        let lines = output.lines.get(lines_before..=lines_before + text.matches('\n').count()).unwrap_or_default();
        let error = |line: u32, cause: &str| {
            let line = lines.get(line.saturating_sub(1) as usize).or(lines.last()).copied().unwrap_or_default();
            error_at(output.file, Position { line, column: 0 }, format!("in what this renders to: {cause}"))
        };
        let value = yaml::read_keys(text, &["kind", "metadata"]).map_err(|(at, cause)| error(at.line, &cause))?;
        if !matches!(value, Value::Null | Value::Object(_)) {
            return Err(error(1, "a document must be a map"));
        }
        let kind = value["kind"].as_str().unwrap_or_default().to_owned();
        let hook = value["metadata"]["annotations"]["helm.sh/hook"].as_str().map(str::to_owned);
        Ok(Document { output, text, lines, kind, hook })
    }
}
