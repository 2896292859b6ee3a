//! The exports of `wit/convert`. Its records are the converter's own types.
#![cfg(target_arch = "wasm32")]

use aileron_allocator as _;
use aileron_convert::{Job, Outcome};

struct Component;

#[allow(unsafe_code, missing_docs, clippy::all)]
mod wit {
    use super::Component;

    wit_bindgen::generate!({
        path: "../../wit/convert",
        world: "converter",
        with: {
            "converter/conversion": aileron_convert::Conversion,
            "converter/entry": aileron_convert::Entry,
            "converter/file": aileron_convert::File,
            "converter/finding": aileron_convert::Finding,
            "converter/job": aileron_convert::Job,
            "converter/outcome": aileron_convert::Outcome,
            "converter/secret-file": aileron_convert::SecretFile,
            "converter/template": aileron_convert::Template,
            "converter/wants": aileron_convert::Wants,
        },
    });
    export!(Component with_types_in self);
}

impl wit::Guest for Component {
    fn convert(job: Job) -> Outcome {
        aileron_convert::convert(&job)
    }

    fn compose_names() -> Vec<String> {
        aileron_convert::COMPOSE_NAMES.map(str::to_owned).into()
    }

    fn is_encrypted(secrets: String) -> bool {
        aileron_convert::is_encrypted(&secrets)
    }
}
