//! The `manifests` interface.

use aileron_engine::problem::{Origin, Problem, Severity};
use aileron_engine::resource::Resource;
use aileron_engine::{order, read, render};

use crate::Component;
use crate::bindings::exports::aileron::engine::manifests as wit;

impl wit::Guest for Component {
    fn read(sources: Vec<wit::Source>, defaults: wit::Defaults) -> Result<wit::Reading, wit::Misuse> {
        let setting = |wit::Setting { value, from_flag }| read::Setting { value, from_flag };
        let wit::Defaults { org, gvc, org_optional } = defaults;
        let defaults = read::Defaults { org: org.map(setting), gvc: gvc.map(setting), org_optional };
        let sources = sources.into_iter().map(|wit::Source { name, bytes }| read::Source { name, bytes });
        let reading = read::read(sources, &defaults);
        let read::Gaps { empty_files, skipped_secrets } = reading.gaps;
        Ok(wit::Reading {
            gaps: wit::Gaps { empty_files, skipped_secrets },
            resources: reading.resources.into_iter().map(lower).collect::<Result<_, _>>()?,
            problems: reading.problems.into_iter().map(problem).collect(),
        })
    }

    fn render(
        resources: Vec<wit::Resource>,
        form: wit::Form,
        syntax: wit::Syntax,
    ) -> Result<wit::Rendering, wit::Misuse> {
        let form = match form {
            wit::Form::Cpln => render::Form::Cpln,
            wit::Form::Crd(namespace) => render::Form::Crd { namespace },
        };
        let syntax = match syntax {
            wit::Syntax::Yaml => render::Syntax::Yaml,
            wit::Syntax::Json => render::Syntax::Json,
        };
        let render::Rendering { text, problems } = render::render(&lift_all(resources)?, &form, syntax);
        Ok(wit::Rendering { text, problems: problems.into_iter().map(problem).collect() })
    }

    fn prerequisites(resources: Vec<wit::Resource>, direction: wit::Direction) -> Result<Vec<Vec<u32>>, wit::Misuse> {
        let direction = match direction {
            wit::Direction::Write => order::Direction::Write,
            wit::Direction::Delete => order::Direction::Delete,
        };
        let prerequisites = order::prerequisites(&lift_all(resources)?, direction);
        Ok(prerequisites.into_iter().map(|indices| indices.into_iter().map(|it| it as u32).collect()).collect())
    }
}

pub fn lift(resource: wit::Resource) -> Result<Resource, wit::Misuse> {
    // The parser's own message could quote a secret.
    serde_json::from_slice(&resource.document).map_err(|_| format!("the document of {} is damaged", resource.id.title))
}

pub fn lift_all(resources: Vec<wit::Resource>) -> Result<Vec<Resource>, wit::Misuse> {
    resources.into_iter().map(lift).collect()
}

pub fn lower(resource: Resource) -> Result<wit::Resource, wit::Misuse> {
    let document = serde_json::to_vec(&resource).map_err(|error| error.to_string())?;
    let Resource { id, origin, .. } = resource;
    let (link, title) = (id.path(), id.to_string());
    let id = wit::Identity { kind: id.kind.name.to_owned(), org: id.org, gvc: id.gvc, name: id.name, link, title };
    Ok(wit::Resource { id, origin: lower_origin(origin), document })
}

fn lower_origin(Origin { file, position }: Origin) -> wit::Origin {
    wit::Origin { file, line: position.line, column: position.column }
}

fn problem(Problem { severity, origin, message }: Problem) -> wit::Problem {
    let severity = match severity {
        Severity::Error => wit::Severity::Error,
        Severity::Warning => wit::Severity::Warning,
        Severity::Skipped => wit::Severity::Skipped,
    };
    wit::Problem { severity, origin: lower_origin(origin), message }
}
