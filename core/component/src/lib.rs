//! The engine as a WebAssembly component, for the CLI's commands and the operator.
#![cfg(target_arch = "wasm32")]

use aileron_allocator as _;
use aileron_commands::exports::{Build, Exports};
use aileron_protocol::{Job, Task};

struct Main;

impl Build for Main {
    fn start(task: Task) -> Job<'static> {
        aileron_commands::start(task)
    }
}

#[allow(unsafe_code)]
const _: () = {
    type Component = Exports<Main>;
    aileron_protocol::bindings::export!(Component);
};
