//! The `policy` interface.

use aileron_engine::policy::cases::{Outcome, Suite};
use aileron_engine::policy::{self, Body, Code, ConfigMapFile, Definition, Place, Plugin, PolicyFiles, Validation};
use serde_json::json;

use crate::Component;
use crate::bindings::exports::aileron::engine::policy as wit;
use crate::manifests::{lift_source, lower_origin, lower_problem};
use crate::screening::{lift_screening, lower_calls};

impl wit::Guest for Component {
    fn read_policies(sources: Vec<wit::Source>) -> Result<wit::PolicyFiles, wit::Misuse> {
        let PolicyFiles { definitions, config_maps, problems } =
            policy::read(&sources.into_iter().map(lift_source).collect::<Vec<_>>());
        let lower_file = |ConfigMapFile { name, key, bytes }| wit::ConfigMapFile { name, key, bytes };
        Ok(wit::PolicyFiles {
            definitions: definitions.into_iter().map(lower_definition).collect(),
            config_maps: config_maps.into_iter().map(lower_file).collect(),
            problems: problems.into_iter().map(lower_problem).collect(),
        })
    }

    fn suite_policy(suite: wit::Source) -> Result<Result<Vec<String>, wit::Problem>, wit::Misuse> {
        Ok(Suite::read(&lift_source(suite)).map(|suite| suite.policy).map_err(lower_problem))
    }

    fn run_suite(
        suite: wit::Source,
        screening: wit::Screening,
    ) -> Result<Result<Vec<wit::CaseOutcome>, wit::Calls>, wit::Misuse> {
        let suite = Suite::read(&lift_source(suite)).map_err(|problem| problem.message)?;
        let lower =
            |Outcome { name, origin, failures }| wit::CaseOutcome { name, origin: lower_origin(origin), failures };
        let outcomes = suite.run(&lift_screening(screening)?);
        Ok(outcomes.map(|outcomes| outcomes.into_iter().map(lower).collect()).map_err(lower_calls))
    }
}

fn lower_definition((file, Definition { outline, body }): (usize, Definition)) -> wit::Definition {
    let body = match body {
        Body::Guardrail(validations) => wit::Body::Guardrail(validations.into_iter().map(lower_validation).collect()),
        Body::Plugin(plugin) => wit::Body::Plugin(lower_plugin(plugin)),
        Body::Invalid(problem) => wit::Body::Invalid(lower_problem(problem)),
    };
    wit::Definition { rule: outline.rule(), file: file as u32, outline: json!(outline).to_string(), body }
}

fn lower_validation(Validation { expression, message_expression, message, path }: Validation) -> wit::Validation {
    let message_expression = message_expression.map(lower_placed);
    wit::Validation { expression: lower_placed(expression), message_expression, message, path }
}

fn lower_plugin(Plugin { code: (code, place), params, time_ms, memory }: Plugin) -> wit::Plugin {
    let (storage, text) = match code {
        Code::Builtin(name) => (wit::Storage::Builtin, name),
        Code::Path(path) => (wit::Storage::Path, path),
        Code::Oci(reference) => (wit::Storage::Oci, reference),
        Code::ConfigMap(name, key) => (wit::Storage::ConfigMap(key), name),
    };
    wit::Plugin { storage, code: lower_placed((text, place)), params: lower_placed(params), time_ms, memory }
}

fn lower_placed((text, Place { origin, field }): (String, Place)) -> wit::Placed {
    wit::Placed { text, origin: lower_origin(origin), field }
}
