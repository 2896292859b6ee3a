//! The `lint` interface.

use aileron_engine::check::{self, Checked, Finding, Fixed, Input, Job, Snippet};
use aileron_engine::policy::Screening;
use aileron_engine::{explain, json_schema};
use aileron_lint::Settings;
use aileron_model::kind::Kind;

use crate::Component;
use crate::bindings::exports::aileron::engine::lint as wit;
use crate::manifests::{lift_defaults, lift_source, lower_origin, lower_problem, lower_severity};
use crate::screening::{lift_screening, lower_calls};

impl wit::Guest for Component {
    fn check(
        job: wit::Job,
        screening: wit::Screening,
    ) -> Result<Result<Result<wit::Checked, wit::Problem>, wit::Calls>, wit::Misuse> {
        Ok(match check::check(lift_job(job, lift_screening(screening)?)) {
            Ok(Checked { calls, .. }) if !calls.is_empty() => Err(lower_calls(calls)),
            checked => Ok(checked.map(lower_checked).map_err(lower_problem)),
        })
    }

    fn check_rules(rules: Vec<String>) -> Result<Option<String>, wit::Misuse> {
        Ok(lift_rules(&rules).err())
    }

    fn explain(topic: Option<String>) -> Result<Result<String, String>, wit::Misuse> {
        Ok(explain::explain(topic.as_deref()).map_err(|error| error.to_string()))
    }

    fn reference() -> Result<String, wit::Misuse> {
        Ok(explain::reference())
    }

    fn json_schema(options: wit::SchemaOptions) -> Result<Option<String>, wit::Misuse> {
        let wit::SchemaOptions { kind: name, kubernetes, strict } = options;
        let kind = name.as_deref().and_then(Kind::named);
        let write = || format!("{:#}\n", json_schema::json_schema(json_schema::Options { kind, kubernetes, strict }));
        Ok((kind.is_some() == name.is_some()).then(write))
    }
}

pub fn lift_rules(rules: &[String]) -> Result<Settings, String> {
    let mut settings = Settings::default();
    settings.assign(rules).map(|()| settings).map_err(|error| error.to_string())
}

fn lift_job(wit::Job { inputs, projects, rules, external, defaults, fix }: wit::Job, screening: Screening) -> Job {
    let input = |it: wit::Input| Input { source: lift_source(it.source), project: it.project.map(|it| it as usize) };
    let (inputs, projects) = (inputs.into_iter().map(input).collect(), projects.into_iter().map(lift_source).collect());
    Job { inputs, projects, rules, external, defaults: lift_defaults(defaults), screening, fix }
}

fn lower_checked(Checked { findings, skipped, resources, fixed, .. }: Checked) -> wit::Checked {
    let lower_fixed = |Fixed { input, bytes, fixes }| wit::Fixed { input: input as u32, bytes, fixes: fixes as u32 };
    wit::Checked {
        findings: findings.into_iter().map(lower_finding).collect(),
        skipped: skipped.into_iter().map(lower_problem).collect(),
        resources: resources as u32,
        fixed: fixed.into_iter().map(lower_fixed).collect(),
    }
}

fn lower_finding(finding: Finding) -> wit::Finding {
    let snippet = |Snippet { text, marked }| wit::Snippet { text, start: marked.start as u32, end: marked.end as u32 };
    wit::Finding {
        fixable: finding.is_fixable(),
        rule: finding.rule,
        summary: finding.summary.to_owned(),
        severity: lower_severity(finding.severity),
        message: finding.message,
        help: finding.help,
        origin: lower_origin(finding.origin),
        end_column: finding.end.column,
        resource: finding.resource,
        path: finding.path,
        snippet: finding.snippet.map(snippet),
    }
}
