//! The exports of `wit/chart`. Its records are the renderer's own types, so little is left to convert.
#![cfg(target_arch = "wasm32")]

use aileron_allocator as _;
use aileron_chart::repository::{self, Listing};
use aileron_chart::{Job, Outcome, Package, Summary};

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
            "renderer/listing": aileron_chart::repository::Listing,
            "renderer/package": aileron_chart::Package,
            "renderer/pin": aileron_chart::Pin,
            "renderer/provenance": aileron_chart::Provenance,
            "renderer/rendered": aileron_chart::Rendered,
            "renderer/schema-check": aileron_chart::SchemaCheck,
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
            Outcome::Done(checks, rendered) => wit::Outcome::Done((checks, rendered.map_err(message))),
        })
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

fn message(error: aileron_chart::ChartError) -> String {
    error.to_string()
}
