//! One Guardrail or Plugin, from its document.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::Path;

use aileron_manifest::digest::digest_of;
use aileron_manifest::json::sorted_text;
use aileron_manifest::settings_file::{At, Mistake};
use aileron_model::document::{Content, Node};
use aileron_model::path::FieldPath;
use aileron_model::schema::Field;
use aileron_model::{quantity, typing};
use aileron_protocol::Origin;
use aileron_protocol::policy::{self, Body, Guardrail, NamedExpression, Plugin, Storage, Validation};
use serde_json::Value;

use crate::exception::Exception;
use crate::selector::Scope;
use crate::{Action, Outline, PolicyKind};

const DEFAULT_TIME_MS: u32 = 2000;
const TIME_MS: RangeInclusive<u128> = 100..=30_000;
const DEFAULT_MEMORY: u64 = 64 << 20;
const MEMORY: RangeInclusive<u128> = 2 << 20..=2 << 30;

/// What the engine keeps of a policy, and what the host is to load.
pub(crate) fn read(kind: PolicyKind, name: &str, root: &At, file: &str) -> (Outline, Body) {
    let spec = root.get("spec");
    let value = spec.as_ref().and_then(|spec| typing::to_value(spec.node, Field::any()).ok());
    let mut outline = Outline {
        kind,
        name: name.to_owned(),
        order: 0,
        // A misspelt `match` or `exclude` is refused below, so it cannot narrow this.
        scope: spec.and_then(|spec| Scope::read(&spec).ok()).unwrap_or_default(),
        action: Action::Deny,
        sees_secrets: false,
        exceptions: Vec::new(),
        digest: digest_of(value.unwrap_or_default()),
    };
    let body = Reader { file, outline: &mut outline }.body(root);
    (outline, body.unwrap_or_else(|mistake| Body::Invalid(mistake.in_file(file))))
}

struct Reader<'a> {
    file: &'a str,
    outline: &'a mut Outline,
}

impl Reader<'_> {
    fn body(&mut self, root: &At) -> Result<Body, Mistake> {
        root.only(&["apiVersion", "kind", "metadata", "spec", "status"])?;
        let spec = root.required("spec")?;
        Scope::read(&spec)?;
        refuse_ambiguous(&spec)?;
        match self.outline.kind {
            PolicyKind::Guardrail => self.guardrail(&spec).map(Body::Guardrail),
            PolicyKind::Plugin => self.plugin(&spec).map(Body::Plugin),
        }
    }

    fn field(&self, text: String, at: &At) -> policy::Field {
        policy::Field { text, origin: Origin::new(self.file, at.node.position), path: at.path.clone() }
    }

    fn guardrail(&mut self, spec: &At) -> Result<Guardrail, Mistake> {
        spec.only(&["match", "exclude", "action", "matchConditions", "variables", "validations", "exceptions"])?;
        let exceptions = spec.get("exceptions").map_or(Ok(Vec::new()), |list| list.items())?;
        self.outline.exceptions = exceptions.iter().map(Exception::read).collect::<Result<_, _>>()?;
        if let Some(action) = spec.get("action") {
            self.outline.action =
                action.one_of(&[("deny", Action::Deny), ("warn", Action::Warn), ("audit", Action::Audit)])?;
        }
        let validations = spec.required("validations")?.some_items()?;
        Ok(Guardrail {
            kinds: self.outline.scope.kinds().map(|kind| kind.name.to_owned()).collect(),
            match_conditions: self.named(spec.get("matchConditions"), |_| Ok(()))?,
            variables: self.named(spec.get("variables"), check_variable_name)?,
            validations: validations.iter().map(|item| self.validation(item)).collect::<Result<_, _>>()?,
        })
    }

    fn named(&self, list: Option<At>, check: fn(&At) -> Result<(), Mistake>) -> Result<Vec<NamedExpression>, Mistake> {
        let (mut named, mut seen) = (Vec::new(), BTreeSet::new());
        for item in list.map_or(Ok(Vec::new()), |list| list.items())? {
            item.only(&["name", "expression"])?;
            let (name, expression) = (item.required("name")?, item.required("expression")?);
            check(&name)?;
            if !seen.insert(name.text()?) {
                return Err(name.mistake("an earlier one has the same name"));
            }
            let expression = self.field(expression.text()?.to_owned(), &expression);
            named.push(NamedExpression { name: name.text()?.to_owned(), expression });
        }
        Ok(named)
    }

    fn validation(&self, at: &At) -> Result<Validation, Mistake> {
        at.only(&["expression", "message", "messageExpression", "path"])?;
        let placed = |at: At| Ok(self.field(at.text()?.to_owned(), &at));
        let expression = placed(at.required("expression")?)?;
        let on_one_line = || expression.text.split_whitespace().collect::<Vec<_>>().join(" ");
        if let Some(path) = at.get("path")
            && !FieldPath::parse_list(path.text()?).is_ok_and(|paths| paths.len() == 1)
        {
            return Err(path.mistake("expected one field, such as spec.containers[main].image"));
        }
        Ok(Validation {
            message: at.text_at("message")?.unwrap_or_else(|| format!("`{}` does not hold", on_one_line())),
            message_expression: at.get("messageExpression").map(placed).transpose()?,
            path: at.text_at("path")?.unwrap_or_default(),
            expression,
        })
    }

    fn plugin(&mut self, spec: &At) -> Result<Plugin, Mistake> {
        spec.only(&["match", "exclude", "source", "params", "order", "grants", "limits"])?;
        if let Some(order) = spec.get("order") {
            self.outline.order = order.text()?.parse().map_err(|_| order.mistake("expected a whole number"))?;
        }
        if let Some(grants) = spec.get("grants") {
            grants.only(&["secretData"])?;
            if let Some(grant) = grants.get("secretData") {
                self.outline.sees_secrets = grant.one_of(&[("true", true), ("false", false)])?;
            }
        }
        let params = match spec.get("params") {
            Some(params) => {
                params.entries()?;
                let value = typing::to_value(params.node, Field::any()).map_err(|error| params.mistake(error))?;
                self.field(sorted_text(value), &params)
            }
            None => policy::Field { path: "spec.params".to_owned(), ..self.field("{}".to_owned(), spec) },
        };
        let source = spec.required("source")?;
        let (time_ms, memory) = limits(spec)?;
        let (storage, code) = code(&source)?;
        Ok(Plugin { storage, code: self.field(code, &source), params, time_ms, memory })
    }
}

fn check_variable_name(at: &At) -> Result<(), Mistake> {
    let name = at.text()?;
    if name.starts_with(|c: char| c.is_ascii_digit()) || name.contains(|c: char| !c.is_ascii_alphanumeric() && c != '_')
    {
        return Err(at.mistake("use letters, digits and `_`, and do not start with a digit"));
    }
    Ok(())
}

/// In milliseconds and in bytes.
fn limits(spec: &At) -> Result<(u32, u64), Mistake> {
    let Some(limits) = spec.get("limits") else { return Ok((DEFAULT_TIME_MS, DEFAULT_MEMORY)) };
    limits.only(&["time", "memory"])?;
    let within = |key, read: fn(&str) -> Option<u128>, range: RangeInclusive<u128>, expected| {
        let Some(limit) = limits.get(key) else { return Ok(None) };
        read(limit.text()?).filter(|amount| range.contains(amount)).map(Some).ok_or_else(|| limit.mistake(expected))
    };
    let milliseconds = |text: &str| Some(humantime::parse_duration(text).ok()?.as_millis());
    let bytes = |text: &str| Some(quantity::thousandths(text)? / 1000);
    let time_ms = within("time", milliseconds, TIME_MS, "expected a time from 100ms to 30s")?;
    let memory = within("memory", bytes, MEMORY, "expected an amount from 2Mi to 2Gi")?;
    Ok((time_ms.map_or(DEFAULT_TIME_MS, |time| time as u32), memory.map_or(DEFAULT_MEMORY, |bytes| bytes as u64)))
}

fn code(source: &At) -> Result<(Storage, String), Mistake> {
    source.only(&["builtin", "path", "oci", "configMap"])?;
    let entries = source.entries()?;
    let [(key, at)] = &entries[..] else {
        return Err(source.mistake("expected exactly one of `builtin`, `path`, `oci` and `configMap`"));
    };
    Ok(match *key {
        "builtin" => (Storage::Builtin, at.text()?.to_owned()),
        "path" if Path::new(at.text()?).file_name().is_none() => return Err(at.mistake("expected a file")),
        "path" => (Storage::Path, at.text()?.to_owned()),
        "oci" if at.text()?.rsplit_once("@sha256:").is_some_and(|(_, hex)| is_sha256(hex)) => {
            (Storage::Oci, at.text()?.to_owned())
        }
        "oci" => {
            return Err(at.mistake("a tag can be moved, so end it in `@sha256:` and the 64 digits of its digest"));
        }
        _ => {
            at.only(&["name", "key"])?;
            let name = at.required("name")?.text()?.to_owned();
            (Storage::ConfigMap(at.required("key")?.text()?.to_owned()), name)
        }
    })
}

fn is_sha256(hex: &str) -> bool {
    hex.len() == 64 && hex.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
}

/// kubectl reads `yes` as true and `1.10` as 1.1, so the cluster would hold another policy than the file does.
fn refuse_ambiguous(at: &At) -> Result<(), Mistake> {
    let is_stable = |text: &str| text.parse::<Value>().is_ok_and(|value| value.to_string().as_str() == text);
    match at.node {
        Node { content: Content::Plain(text), .. } if typing::is_not_text_to_kubectl(text) && !is_stable(text) => {
            Err(at.mistake(format_args!("kubectl does not read `{text}` as it is written; put it in quotes")))
        }
        Node { content: Content::List(_), .. } => at.items()?.iter().try_for_each(refuse_ambiguous),
        Node { content: Content::Map(_), .. } => {
            at.entries()?.iter().try_for_each(|(_, value)| refuse_ambiguous(value))
        }
        _ => Ok(()),
    }
}
