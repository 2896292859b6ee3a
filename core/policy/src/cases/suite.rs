//! A file of test cases.

use std::fmt;

use aileron_manifest::crd_kinds::AILERON_API_VERSION;
use aileron_manifest::read::file::documents;
use aileron_manifest::read::{Defaults, read_alone};
use aileron_manifest::resource::Resource;
use aileron_manifest::settings_file::{At, Mistake};
use aileron_manifest::translate::error::Located;
use aileron_model::Object;
use aileron_protocol::{Origin, Problem, Setting, Severity, Source};

use super::KIND;
use crate::Action;

const SEVERITIES: [(&str, Action); 3] = [("error", Action::Deny), ("warning", Action::Warn), ("audit", Action::Audit)];

/// One `Test`.
pub struct Suite {
    /// The policy files and folders, relative to the suite's own file.
    pub policy: Vec<String>,
    pub(super) cases: Vec<Case>,
}

pub(super) struct Case {
    pub name: String,
    pub origin: Origin,
    pub input: Resource,
    pub namespace: Option<String>,
    pub output: Option<Object>,
    pub findings: Vec<Finding>,
}

/// A finding as a case writes it. One that is expected may leave parts out.
pub(super) struct Finding {
    pub rule: String,
    pub action: Option<Action>,
    pub path: Option<String>,
    /// In an expected one, a part of it.
    pub message: Option<String>,
}

impl Suite {
    /// Reads a file with one `Test` in it.
    pub fn read(source: &Source) -> Result<Suite, Problem> {
        let (nodes, problems) = documents(source);
        let file = &source.name;
        match (problems.into_iter().next(), &nodes[..]) {
            (Some(problem), _) => Err(problem),
            (_, []) => Err(Origin::default().report(Severity::Error, format!("{file} holds no test"))),
            (_, [only]) => suite(&At::root(only), file).map_err(|mistake| mistake.in_file(file)),
            (_, [_, second, ..]) => Err(At::root(second).mistake("a file holds one Test, and no more").in_file(file)),
        }
    }
}

fn suite(root: &At, file: &str) -> Result<Suite, Mistake> {
    root.required("apiVersion")?.one_of(&[(AILERON_API_VERSION, ())])?;
    root.required("kind")?.one_of(&[(KIND, ())])?;
    root.only(&["apiVersion", "kind", "metadata", "spec"])?;
    let spec = root.required("spec")?;
    spec.only(&["policy", "cases"])?;
    let paths = spec.required("policy")?.some_items()?;
    Ok(Suite {
        policy: paths.iter().map(|path| path.text().map(str::to_owned)).collect::<Result<_, _>>()?,
        cases: spec.required("cases")?.some_items()?.iter().map(|item| case(item, file)).collect::<Result<_, _>>()?,
    })
}

fn case(at: &At, file: &str) -> Result<Case, Mistake> {
    at.only(&["name", "context", "input", "output", "findings"])?;
    if at.get("output").or(at.get("findings")).is_none() {
        return Err(at.mistake("the case expects nothing; give it `output` or `findings`, which may be []"));
    }
    let context = at.get("context");
    if let Some(context) = &context {
        context.only(&["org", "gvc", "namespace"])?;
    }
    let place = |key| context.as_ref().map_or(Ok(None), |context| context.text_at(key));
    let setting = |key| Ok(place(key)?.map(|value| Setting { value, from_flag: true }));
    let defaults = Defaults { org: setting("org")?, gvc: setting("gvc")?, org_optional: true, gvc_optional: true };
    let resource = |at: &At| match read_alone(at.node, &defaults, file) {
        Ok(resource) => Ok(resource),
        Err((Located(position, error), _)) => Err(Mistake { position, ..at.mistake(error) }),
    };

    let input = resource(&at.required("input")?)?;
    let output = at.get("output").map(|output| match resource(&output)? {
        expected if expected.id == input.id => Ok(expected.fields),
        other => Err(output.mistake(format_args!("this is {}, but the input is {}", other.id, input.id))),
    });
    let findings = at.get("findings").map_or(Ok(Vec::new()), |findings| findings.items())?;
    Ok(Case {
        name: at.required("name")?.text()?.to_owned(),
        origin: Origin::new(file, at.node.position),
        namespace: place("namespace")?,
        output: output.transpose()?,
        findings: findings.iter().map(expected).collect::<Result<_, _>>()?,
        input,
    })
}

fn expected(at: &At) -> Result<Finding, Mistake> {
    at.only(&["rule", "severity", "path", "message"])?;
    Ok(Finding {
        rule: at.required("rule")?.text()?.to_owned(),
        action: at.get("severity").map(|severity| severity.one_of(&SEVERITIES)).transpose()?,
        path: at.text_at("path")?,
        message: at.text_at("message")?,
    })
}

/// As a case would write it, so that it can be pasted into one.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{{rule: {}", self.rule)?;
        if let Some((name, _)) = SEVERITIES.iter().find(|(_, action)| Some(*action) == self.action) {
            write!(f, ", severity: {name}")?;
        }
        for (key, text) in [("path", &self.path), ("message", &self.message)] {
            if let Some(text) = text {
                write!(f, ", {key}: {}", serde_json::Value::from(text.as_str()))?;
            }
        }
        f.write_str("}")
    }
}
