//! The exports of `wit/chart`. All that happens here is conversion between its types and the renderer's.
#![cfg(target_arch = "wasm32")]

use aileron_allocator as _;
use aileron_chart::repository::{self, Listing};
use aileron_chart::{
    Assignment, ChartError, Content, File, Flag, Job, Outcome, Package, Pin, Provenance, Rendered, SchemaCheck, Source,
    Wanted,
};

struct Component;

#[allow(unsafe_code, missing_docs, clippy::all)]
mod wit {
    use super::Component;

    wit_bindgen::generate!({ path: "../../wit/chart", world: "renderer" });
    export!(Component with_types_in self);
}

impl wit::Guest for Component {
    fn render(job: wit::Job) -> Result<wit::Outcome, String> {
        let lower_wanted = |Wanted { package, folder, name, range, repository }| wit::Wanted {
            package: package as u32,
            folder,
            name,
            range,
            repository,
        };
        let lower_check = |SchemaCheck { file, schema, path, values }| wit::SchemaCheck { file, schema, path, values };
        Ok(match aileron_chart::render(lift_job(job)).map_err(words)? {
            Outcome::Wants(wanted) => wit::Outcome::Wants(wanted.into_iter().map(lower_wanted).collect()),
            Outcome::Done(checks, rendered) => wit::Outcome::Done((
                checks.into_iter().map(lower_check).collect(),
                rendered.map(lower_rendered).map_err(words),
            )),
        })
    }

    fn defaults(chart: wit::Package) -> Result<Vec<(String, String)>, String> {
        aileron_chart::defaults(lift_package(chart)).map_err(words)
    }

    fn kept_paths(helmignore: String, paths: Vec<String>) -> Result<Vec<String>, String> {
        aileron_chart::kept_paths(&helmignore, paths).map_err(words)
    }

    fn is_exact(range: String) -> bool {
        repository::is_exact(&range)
    }

    fn pick(versions: Vec<String>, range: String) -> Result<u32, String> {
        repository::pick(&versions, &range).map(|index| index as u32).map_err(words)
    }

    fn find(index: Vec<u8>, name: String, range: String) -> Result<wit::Listing, String> {
        let Listing { version, url, digest } = repository::find(&index, &name, &range).map_err(words)?;
        Ok(wit::Listing { version, url, digest })
    }
}

fn words(error: ChartError) -> String {
    error.to_string()
}

fn lift_job(job: wit::Job) -> Job {
    let lift_assignment = |wit::Assignment { flag, text }| {
        let flag = match flag {
            wit::Flag::Json => Flag::Json,
            wit::Flag::Typed => Flag::Typed,
            wit::Flag::Text => Flag::Text,
            wit::Flag::Literal => Flag::Literal,
        };
        Assignment { flag, text }
    };
    let lift_pin = |pin| match pin {
        wit::Pin::Value(value) => Pin::Value(value),
        wit::Pin::Seed(seed) => Pin::Seed(seed),
    };
    Job {
        packages: job.packages.into_iter().map(lift_package).collect(),
        name: job.name,
        namespace: job.namespace,
        is_upgrade: job.is_upgrade,
        earlier_values: job.earlier_values,
        earlier_files: lift_files(job.earlier_files),
        earlier_assignments: job.earlier_assignments.into_iter().map(lift_assignment).collect(),
        value_files: lift_files(job.value_files),
        assignments: job.assignments.into_iter().map(lift_assignment).collect(),
        org: job.org,
        gvc: job.gvc,
        shown: job.shown,
        skips_hooks: job.skips_hooks,
        skips_tests: job.skips_tests,
        kube_version: job.kube_version,
        api_versions: job.api_versions,
        now: job.now,
        seed: job.seed,
        pins: job.pins.into_iter().map(|pin| pin.map(lift_pin)).collect(),
        is_decoy: job.is_decoy,
    }
}

fn lift_files(files: Vec<wit::File>) -> Vec<File> {
    files.into_iter().map(|wit::File { path, bytes }| File { path, bytes }).collect()
}

fn lift_package(wit::Package { name, content, answers }: wit::Package) -> Package {
    let content = match content {
        wit::Content::Folder(files) => Content::Folder(lift_files(files)),
        wit::Content::Archive(bytes) => Content::Archive(bytes),
    };
    let lift_wanted = |wit::Wanted { package, folder, name, range, repository }| Wanted {
        package: package as usize,
        folder,
        name,
        range,
        repository,
    };
    Package { name, content, answers: answers.map(lift_wanted) }
}

fn lower_rendered(
    Rendered { text, sources, notes, uses_clock, uses_randomness, draws, provenance }: Rendered,
) -> wit::Rendered {
    let sources =
        sources.into_iter().map(|Source { file, first_line, lines }| wit::Source { file, first_line, lines }).collect();
    let Provenance { metadata, defaults, values } = provenance;
    wit::Rendered {
        text,
        sources,
        notes,
        uses_clock,
        uses_randomness,
        draws,
        provenance: wit::Provenance { metadata, defaults, values },
    }
}
