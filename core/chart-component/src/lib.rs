//! The exports of `wit/chart`. Its records are the renderer's own types, so little is left to convert.
#![cfg(target_arch = "wasm32")]

use aileron_allocator as _;
use aileron_chart::repository::{self, Listing, Repository};
use aileron_chart::{File, Job, Outcome, Package, Summary};

struct Component;

#[allow(unsafe_code, missing_docs, clippy::all)]
mod wit {
    use super::Component;

    wit_bindgen::generate!({
        path: "../../wit/chart",
        world: "renderer",
        with: {
            "renderer/assignment": aileron_chart::Assignment,
            "renderer/content": aileron_chart::Content,
            "renderer/file": aileron_chart::File,
            "renderer/flag": aileron_chart::Flag,
            "renderer/job": aileron_chart::Job,
            "renderer/left-out": aileron_chart::LeftOut,
            "renderer/listing": aileron_chart::repository::Listing,
            "renderer/package": aileron_chart::Package,
            "renderer/pin": aileron_chart::Pin,
            "renderer/provenance": aileron_chart::Provenance,
            "renderer/rendered": aileron_chart::Rendered,
            "renderer/repository": aileron_chart::repository::Repository,
            "renderer/source": aileron_chart::Source,
            "renderer/summary": aileron_chart::Summary,
            "renderer/wanted": aileron_chart::Wanted,
        },
    });
    export!(Component with_types_in self);

    /// The generated code calls this on an enum, with the index of a case in the WIT.
    trait Lift {
        fn _lift(case: u8) -> Self;
    }

    impl Lift for aileron_chart::Flag {
        fn _lift(case: u8) -> Self {
            [Self::Json, Self::Typed, Self::Text, Self::Literal][usize::from(case)]
        }
    }
}

impl wit::Guest for Component {
    fn render(job: Job) -> Result<wit::Outcome, String> {
        Ok(match aileron_chart::render(job).map_err(message)? {
            Outcome::Wants(wanted) => wit::Outcome::Wants(wanted),
            Outcome::Done(rendered) => wit::Outcome::Done(*rendered),
            Outcome::Malformed(text, error) => wit::Outcome::Malformed((text, message(error))),
        })
    }

    fn release_name(template: String, now: u64, seed: Vec<u8>) -> Result<String, String> {
        aileron_chart::release_name(&template, now, &seed).map_err(message)
    }

    fn check_schema(schema: String, value: String) -> Result<Vec<(String, String)>, String> {
        let read = |text: &str| aileron_json_schema::read(text.as_bytes()).map_err(message);
        let mistakes = aileron_json_schema::check(&read(&schema)?, &read(&value)?).map_err(message)?;
        Ok(mistakes.into_iter().map(|mistake| (mistake.field, mistake.cause)).collect())
    }

    fn repositories(file: File) -> Result<Vec<Repository>, String> {
        repository::added(&file).map_err(message)
    }

    fn defaults(chart: Package) -> Result<Vec<(String, String)>, String> {
        aileron_chart::defaults(chart).map_err(message)
    }

    fn kept_paths(helmignore: String, paths: Vec<String>) -> Result<Vec<String>, String> {
        aileron_chart::kept_paths(&helmignore, paths).map_err(message)
    }

    fn is_exact(range: String) -> bool {
        repository::is_exact(&range)
    }

    fn pick(versions: Vec<String>, range: String) -> Result<u32, String> {
        repository::pick(&versions, &range).map(|index| index as u32).map_err(message)
    }

    fn newest_first(versions: Vec<String>) -> Vec<String> {
        repository::newest_first(&versions)
    }

    fn charts_in(index: Vec<u8>) -> Result<Vec<(Summary, Vec<String>)>, String> {
        repository::charts_in(&index).map_err(message)
    }

    fn describe(chart: Package) -> Result<(Summary, String), String> {
        aileron_chart::describe(chart).map_err(message)
    }

    fn find(index: Vec<u8>, name: String, range: String) -> Result<Listing, String> {
        repository::find(&index, &name, &range).map_err(message)
    }
}

fn message(error: impl ToString) -> String {
    error.to_string()
}
