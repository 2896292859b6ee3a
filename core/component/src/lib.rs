//! The engine's exports. All that happens here is conversion between the types of
//! `wit/engine` and the engine's.
#![cfg(target_arch = "wasm32")]

mod api;
mod exporting;
mod generated;
mod gitops;
mod lint;
mod manifests;
mod operate;
mod platform;
mod policy;
mod release;
mod run;
mod screening;

use aileron_allocator as _;

struct Component;

#[allow(unsafe_code, missing_docs, clippy::all)]
mod bindings {
    use super::Component;

    wit_bindgen::generate!({ path: "../../wit/engine", world: "engine" });
    export!(Component with_types_in self);
}
