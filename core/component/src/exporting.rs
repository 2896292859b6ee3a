//! The `exporting` interface.

use aileron_engine::export::{self, File, Format, Halt, Job, Language, Output, Spared};

use crate::Component;
use crate::api::{lift_replies, lower_request};
use crate::bindings::exports::aileron::engine::exporting as wit;
use crate::manifests::{lift_all, lift_form, lift_setting, lift_source, lower, lower_problem};

type Halted<T> = Result<Result<T, wit::Halt>, wit::Misuse>;

impl wit::Guest for Component {
    fn gather(selection: wit::Selection, replies: Vec<wit::Reply>) -> Halted<wit::Gathered> {
        let wit::Selection { org, gvc, links, reveal, with_defaults, target } = selection;
        let spared = match target {
            _ if with_defaults => Spared::Defaults,
            wit::Target::Manifests(_) => Spared::Nothing,
            _ => Spared::EmptyLists,
        };
        let job = Job { org, gvc: gvc.map(lift_setting), links, reveal, spared };
        match export::gather(&job, &lift_replies(replies)) {
            Ok((resources, problems)) => Ok(Ok(wit::Gathered {
                resources: resources.into_iter().map(lower).collect::<Result<_, _>>()?,
                problems: problems.into_iter().map(lower_problem).collect(),
            })),
            Err(halt) => Ok(Err(lower_halt(halt))),
        }
    }

    fn write(resources: Vec<wit::Resource>, output: wit::Output) -> Result<wit::Written, wit::Misuse> {
        let wit::Output { target, is_folder, is_live, reveal, keep } = output;
        let format = match target {
            wit::Target::Manifests(form) => Format::Manifests(lift_form(form)),
            wit::Target::Terraform => Format::Program(Language::Terraform),
            wit::Target::Python => Format::Program(Language::Python),
            wit::Target::Typescript => Format::Program(Language::TypeScript),
            wit::Target::Go => Format::Program(Language::Go),
            wit::Target::Csharp => Format::Program(Language::CSharp),
        };
        let (files, problems) =
            export::write(lift_all(resources)?, &Output { format, is_folder, is_live, reveal, keep });
        Ok(wit::Written {
            files: files
                .into_iter()
                .map(|File { path, text, is_private }| wit::File { path, text, is_private })
                .collect(),
            problems: problems.into_iter().map(lower_problem).collect(),
        })
    }

    fn from_terraform(file: wit::Source, org: Option<String>) -> Result<Option<wit::Converted>, wit::Misuse> {
        Ok(export::from_terraform(&lift_source(file), org.as_deref()).map(
            |export::Converted { sources, problems, is_partial, sensitive }| wit::Converted {
                is_partial,
                sensitive,
                sources: sources.into_iter().map(|it| wit::Source { name: it.name, bytes: it.bytes }).collect(),
                problems: problems.into_iter().map(lower_problem).collect(),
            },
        ))
    }
}

fn lower_halt(halt: Halt) -> wit::Halt {
    match halt {
        Halt::Send(requests) => wit::Halt::Send(requests.into_iter().map(lower_request).collect()),
        Halt::Failed(error) => wit::Halt::Failed(error.to_string()),
    }
}
