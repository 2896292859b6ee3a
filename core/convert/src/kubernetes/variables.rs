//! A container's `env` and `envFrom`.

use aileron_lint::REPLICA_FIELDS;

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
        let label = path.strip_prefix("metadata.labels['").and_then(|rest| rest.strip_suffix("']"));
        label.map(|label| pod.labels.get(label).copied().unwrap_or_default().to_owned())
    } else {
        resource_amount(Some(resource).filter(|resource| resource.exists())?, container)
    };
    if value.is_none() {
        from.error(
            Rule::Unsupported,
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
