//! The engine's exports. All that happens here is conversion between the types of `wit/engine` and the engine's.
#![cfg(target_arch = "wasm32")]

mod lint;
mod manifests;
mod operate;
mod reconcile;

/// Reading is mostly small allocations, at which this is quicker than the default.
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

struct Component;

#[allow(unsafe_code, missing_docs, clippy::all)]
mod bindings {
    use super::Component;

    wit_bindgen::generate!({ path: "../../wit/engine", world: "engine" });
    export!(Component with_types_in self);
}
