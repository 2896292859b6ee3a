//! Templates' outputs to one stream of documents, in Helm's order and layout.

use serde_json::Value;

use crate::{ChartError, Frame, LONGEST_OUTPUT, yaml};

/// Kubernetes' kinds come first, in this order, and others by their names.
const KIND_ORDER: &str = "PriorityClass Namespace NetworkPolicy ResourceQuota LimitRange PodSecurityPolicy \
    PodDisruptionBudget ServiceAccount Secret SecretList ConfigMap StorageClass PersistentVolume PersistentVolumeClaim \
    CustomResourceDefinition ClusterRole ClusterRoleList ClusterRoleBinding ClusterRoleBindingList Role RoleList \
    RoleBinding RoleBindingList Service DaemonSet Pod ReplicationController ReplicaSet Deployment \
    HorizontalPodAutoscaler StatefulSet Job CronJob IngressClass Ingress APIService MutatingWebhookConfiguration \
    ValidatingWebhookConfiguration";

/// What one template rendered to.
pub struct Output {
    /// As Helm names it: `CHART/templates/FILE`.
    pub name: String,
    /// Where it really is.
    pub file: String,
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
    output: &'a Output,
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
    outputs.sort_by(|a, b| a.name.cmp(&b.name));
    let documents = outputs.iter().flat_map(|output| split(&output.text).map(move |it| Document::read(output, it)));
    let mut documents = documents.collect::<Result<Vec<_>, _>>()?;
    let rank = |kind: &str| KIND_ORDER.split(' ').position(|known| known == kind).unwrap_or(usize::MAX);
    documents.sort_by_cached_key(|it| (it.hook.is_some(), rank(&it.kind), it.kind.clone()));

    let (mut stream, mut sources, mut first_line) = (String::new(), Vec::new(), 1);
    for Document { output, text, lines, .. } in
        documents.into_iter().filter(|it| is_shown(&it.output.name, it.hook.as_deref()))
    {
        stream += &format!("---\n# Source: {}\n{text}\n", output.name.replace(char::is_control, "?"));
        if stream.len() > LONGEST_OUTPUT {
            return Err(ChartError::in_file(&output.file, crate::too_much_output()));
        }
        let lines: Vec<u32> = lines.first().into_iter().cycle().take(2).chain(lines).copied().collect();
        let source = Source { file: output.file.clone(), first_line, lines };
        first_line += source.lines.len() as u32;
        sources.push(source);
    }
    Ok((format!("{}\n", stream.trim_end()), sources))
}

/// Each document, with the number of lines before it. As in Helm, any line that starts with `---` divides two.
fn split(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let (mut rest, mut line) = (text, 0);
    let mut pass = move |rest: &mut &str, length: usize| {
        line += rest[..length].matches('\n').count();
        *rest = &rest[length..];
        line
    };
    let documents = std::iter::from_fn(move || {
        let start = rest.trim_start();
        let length = rest.len() - start.strip_prefix("---").unwrap_or(start).trim_start().len();
        let (before, end) =
            (pass(&mut rest, length), if rest.starts_with("---") { Some(0) } else { rest.find("\n---") });
        let document = Some(end.map_or(rest, |end| rest[..end].trim_end())).filter(|_| !rest.is_empty())?;
        pass(&mut rest, document.len());
        Some((before, document))
    });
    documents.filter(|(_, document)| !document.is_empty())
}

impl<'a> Document<'a> {
    fn read(output: &'a Output, (before, text): (usize, &'a str)) -> Result<Document<'a>, ChartError> {
        let lines = output.lines.get(before..=before + text.matches('\n').count()).unwrap_or_default();
        let refuse = |line: u32, cause: String| {
            let line = lines.get(line.saturating_sub(1) as usize).or(lines.last()).copied().unwrap_or_default();
            ChartError::new(format!("in what this renders to: {cause}")).through(Frame {
                file: output.file.clone(),
                line,
                column: 0,
            })
        };
        let value =
            yaml::read(text).map_err(|error| refuse(error.line, error.cause))?.into_iter().next().unwrap_or_default();
        if !matches!(value, Value::Null | Value::Object(_)) {
            return Err(refuse(1, "a document must be a map".to_owned()));
        }
        let kind = value["kind"].as_str().unwrap_or_default().to_owned();
        Ok(Document {
            output,
            text,
            lines,
            kind,
            hook: value["metadata"]["annotations"]["helm.sh/hook"].as_str().map(str::to_owned),
        })
    }
}
