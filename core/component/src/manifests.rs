//! The `manifests` interface.

use aileron_engine::diff::{Change, Side};
use aileron_engine::policy::Edit;
use aileron_engine::problem::{Origin, Problem, Severity};
use aileron_engine::resource::Resource;
use aileron_engine::{graph, read, render};
use aileron_model::link::ResourceId;

use crate::Component;
use crate::bindings::exports::aileron::engine::manifests as wit;
use crate::screening::{lift_screening, lower_calls};

impl wit::Guest for Component {
    fn read(
        sources: Vec<wit::Source>,
        defaults: wit::Defaults,
        screening: wit::Screening,
        with_edits: bool,
    ) -> Result<Result<wit::Reading, wit::Calls>, wit::Misuse> {
        let reading = read::read(sources.into_iter().map(lift_source), &lift_defaults(defaults));
        let read::Transformed { reading, objections, edits } =
            match reading.screen(&lift_screening(screening)?, with_edits) {
                Ok(transformed) => transformed,
                Err(calls) => return Ok(Err(lower_calls(calls))),
            };
        let read::Gaps { empty_files, skipped_secrets } = reading.gaps;
        let lower_edit =
            |Edit { plugin, changes }| wit::Edit { plugin, changes: changes.into_iter().map(lower_change).collect() };
        Ok(Ok(wit::Reading {
            gaps: wit::Gaps { empty_files, skipped_secrets },
            resources: reading.resources.into_iter().map(lower).collect::<Result<_, _>>()?,
            problems: reading.problems.into_iter().map(lower_problem).collect(),
            objections: objections.into_iter().map(lower_problem).collect(),
            edits: edits.into_iter().map(|edits| edits.into_iter().map(lower_edit).collect()).collect(),
        }))
    }

    fn render(
        resources: Vec<wit::Resource>,
        form: wit::Form,
        syntax: wit::Syntax,
    ) -> Result<wit::Rendering, wit::Misuse> {
        let syntax = match syntax {
            wit::Syntax::Yaml => render::Syntax::Yaml,
            wit::Syntax::Json => render::Syntax::Json,
        };
        Ok(lower_rendering(render::render(&lift_all(resources)?, &lift_form(form), syntax)))
    }

    fn draw(resources: Vec<wit::Resource>, language: wit::Language) -> Result<String, wit::Misuse> {
        let language = match language {
            wit::Language::Mermaid => graph::Language::Mermaid,
            wit::Language::Dot => graph::Language::Dot,
        };
        Ok(graph::draw(&lift_all(resources)?, language))
    }
}

pub fn lift_form(form: wit::Form) -> render::Form {
    match form {
        wit::Form::Cpln => render::Form::Cpln,
        wit::Form::Crd(namespace) => render::Form::Crd { namespace },
    }
}

pub fn lift_source(wit::Source { name, bytes }: wit::Source) -> read::Source {
    read::Source { name, bytes }
}

pub fn lift_defaults(wit::Defaults { org, gvc, org_optional, gvc_optional }: wit::Defaults) -> read::Defaults {
    read::Defaults { org: org.map(lift_setting), gvc: gvc.map(lift_setting), org_optional, gvc_optional }
}

pub fn lift_setting(wit::Setting { value, from_flag }: wit::Setting) -> read::Setting {
    read::Setting { value, from_flag }
}

pub fn lift(resource: wit::Resource) -> Result<Resource, wit::Misuse> {
    // The parser's own message could quote a secret.
    let read: Resource = serde_json::from_slice(&resource.document)
        .map_err(|_| format!("the document of {} is damaged", resource.id.title))?;
    // The host may have traced it back to a chart's template.
    let wit::Origin { file, line, column } = resource.origin;
    Ok(Resource { origin: Origin { file, position: aileron_model::document::Position { line, column } }, ..read })
}

pub fn lift_all(resources: Vec<wit::Resource>) -> Result<Vec<Resource>, wit::Misuse> {
    resources.into_iter().map(lift).collect()
}

pub fn lower(resource: Resource) -> Result<wit::Resource, wit::Misuse> {
    let document = serde_json::to_vec(&resource).map_err(|error| error.to_string())?;
    Ok(wit::Resource { id: lower_id(resource.id), origin: lower_origin(resource.origin), document })
}

pub fn lower_id(id: ResourceId) -> wit::Identity {
    let (link, title) = (id.path(), id.to_string());
    wit::Identity { kind: id.kind.name.to_owned(), org: id.org, gvc: id.gvc, name: id.name, link, title }
}

pub fn lower_rendering(render::Rendering { text, problems }: render::Rendering) -> wit::Rendering {
    wit::Rendering { text, problems: problems.into_iter().map(lower_problem).collect() }
}

pub fn lower_origin(Origin { file, position }: Origin) -> wit::Origin {
    wit::Origin { file, line: position.line, column: position.column }
}

pub fn lower_severity(severity: Severity) -> wit::Severity {
    match severity {
        Severity::Error => wit::Severity::Error,
        Severity::Warning => wit::Severity::Warning,
        Severity::Audit => wit::Severity::Audit,
        Severity::Skipped => wit::Severity::Skipped,
    }
}

pub fn lower_problem(Problem { severity, origin, message }: Problem) -> wit::Problem {
    wit::Problem { severity: lower_severity(severity), origin: lower_origin(origin), message }
}

pub fn lower_change(Change { path, before, after, .. }: Change) -> wit::Change {
    let side = |side| match side {
        Side::Absent => wit::Side::Absent,
        Side::Hidden => wit::Side::Hidden,
        Side::Value(value) => wit::Side::Value(value.to_string()),
    };
    wit::Change { path: path.to_string(), before: side(before), after: side(after) }
}
