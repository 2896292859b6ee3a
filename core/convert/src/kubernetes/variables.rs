//! A container's `env` and `envFrom`.

use aileron_lint::REPLICA_FIELDS;
use foldhash::HashSet;

use super::Cluster;
use super::claims::quantity;
use super::config::{Kind, Reference};
use super::selector::Pod;
use crate::app::{Container, Text, Variable};
use crate::report::{Rule, Severity};
use crate::source::{Field, Unsupported};

pub fn read<'a>(at: Field<'a>, pod: &Pod<'a>, container: &mut Container<'a>, cluster: &mut Cluster<'a, '_>) {
    for item in at.get("envFrom").items() {
        let prefix = item.get("prefix").text().unwrap_or_default();
        let Some(source) = reference(item, ["secretRef", "configMapRef"], pod) else { continue };
        let Some(store) = cluster.config(source) else {
            let severity = if source.is_optional { Severity::Warning } else { Severity::Error };
            let message =
                format!("{} is not in the input, so its variables are not known, and are left out", source.key.1);
            source.at.report(Rule::MissingObject, severity, message, "add its manifest");
            continue;
        };
        for key in Vec::from_iter(store.entries.keys().cloned()) {
            if let Some(variable) = stored(source, &key, cluster)
                .filter(|_| item.may_copy(size_of::<Variable>() + prefix.len() + key.len()))
            {
                container.variables.insert(format!("{prefix}{key}"), variable);
            }
        }
    }
    for item in at.get("env").items() {
        let (name, value, from) = (item.required("name"), item.get("value"), item.get("valueFrom"));
        let text = Text::expanding(value, value.text().unwrap_or_default());
        let variable = if from.exists() { value_from(from, at, pod, cluster) } else { Some(Variable::Text(text)) };
        if let Some((name, variable)) = name.zip(variable) {
            // `$(NAME)` sees only the variables before it.
            let (index, _) = container.variables.insert_full(name.to_owned(), variable);
            container.variables.move_index(index, container.variables.len() - 1);
        }
    }
    expand_cluster_variables(pod, container);
}

/// Fills the namespace into addresses, so that they can be rewritten, and reports what only a cluster would set.
fn expand_cluster_variables(pod: &Pod, container: &mut Container) {
    let is_namespace =
        |variable: &Variable| matches!(variable, Variable::Reference(uri) if uri.ends_with("metadata.namespace"));
    let holder =
        container.variables.iter().find(|(_, variable)| is_namespace(variable)).map(|(name, _)| format!(".$({name})"));
    let defined: HashSet<String> = container.variables.keys().cloned().collect();
    let expand = |Text { at, text, is_literal, .. }: &mut Text| {
        if *is_literal {
            return;
        }
        if let Some(holder) = &holder {
            *text = text.replace(holder, &format!(".{:.63}", pod.namespace));
        }
        let mut names = text.split("$(").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        if let Some(name) = names.find(|name| name.ends_with("_SERVICE_HOST") && !defined.contains(*name)) {
            at.error(
                Rule::UncheckedAddress,
                format!("only a cluster sets {name}"),
                "write the Service's name and port, and convert again",
            );
        }
    };
    for variable in container.variables.values_mut() {
        if let Variable::Text(value) = variable {
            expand(value);
        }
    }
    for word in container.commands().flatten() {
        expand(word);
    }
}

/// `keys` are those for a Secret and for a ConfigMap.
fn reference<'a>(at: Field<'a>, keys: [&'static str; 2], pod: &Pod<'a>) -> Option<Reference<'a>> {
    let mut kinds = keys.into_iter().zip([Kind::Secret, Kind::ConfigMap]);
    kinds.find_map(|(key, kind)| Reference::read(at.get(key), "name", kind, pod.namespace))
}

fn stored<'a>(source: Reference<'a>, key: &str, cluster: &mut Cluster<'a, '_>) -> Option<Variable<'a>> {
    if let Some((at, text)) = cluster.copy_config(source, key) {
        return Some(Variable::Text(Text::literal(at, text)));
    }
    if cluster.config(source).is_some_and(|store| !store.entries.contains_key(key)) {
        if !source.is_optional {
            let message = format!("{} has no key `{key}`, so the variable is left out", source.key.1);
            source.at.error(Rule::MissingObject, message, "add the key");
        }
        return None;
    }
    Some(Variable::Stored(cluster.store(source)?, key.to_owned()))
}

fn value_from<'a>(
    from: Field<'a>,
    container: Field<'a>,
    pod: &Pod<'a>,
    cluster: &mut Cluster<'a, '_>,
) -> Option<Variable<'a>> {
    from.leave_out(&[Unsupported::error(
        "fileKeyRef",
        "a variable cannot come from a file",
        "read the file in the container's command",
    )]);
    if let Some(source) = reference(from, ["secretKeyRef", "configMapKeyRef"], pod) {
        return stored(source, source.at.required("key")?, cluster);
    }
    let (field, resource) = (from.get("fieldRef"), from.get("resourceFieldRef"));
    let value = if field.exists() {
        field.no_effect("apiVersion");
        let path = field.required("fieldPath")?;
        if REPLICA_FIELDS.contains(&path) {
            return Some(Variable::Reference(format!("cpln://reference/{path}")));
        }
        let account = (path == "spec.serviceAccountName").then_some(pod.account);
        let label = path.strip_prefix("metadata.labels['").and_then(|rest| rest.strip_suffix("']"));
        account.or(label.map(|label| pod.labels.get(label).copied().unwrap_or_default())).map(str::to_owned)
    } else {
        resource_amount(Some(resource).filter(|resource| resource.exists())?, container)
    };
    if value.is_none() {
        // With no limit, an amount is the node's, and only tunes the program.
        let severity = if field.exists() { Severity::Error } else { Severity::Warning };
        from.report(
            Rule::Unsupported,
            severity,
            "the platform does not give this value, so the variable is left out",
            "write the value itself",
        );
    }
    Some(Variable::Text(Text::literal(from, value?)))
}

fn resource_amount(at: Field, container: Field) -> Option<String> {
    // A dump has the divisor 0 for none.
    let divisor = quantity(at.get("divisor")).filter(|divisor| *divisor > 0).unwrap_or(1000);
    let is_own = at.get("containerName").word().is_none_or(|name| container.get("name").text() == Some(name));
    let (side, resource) = at.required("resource")?.split_once('.').filter(|_| is_own)?;
    Some(quantity(container.get("resources").entry(side).entry(resource))?.div_ceil(divisor).to_string())
}
