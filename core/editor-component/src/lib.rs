//! The engine's build for editors. With nothing that calls an API, it is small enough for a page to load.
#![cfg(target_arch = "wasm32")]

use aileron_allocator as _;
use aileron_commands::exports::{Build, Exports};
use aileron_editor::Editor;
use aileron_protocol::{Job, Task};

struct ForEditors;

thread_local! {
    static EDITOR: Editor = Editor::default();
}

impl Build for ForEditors {
    fn start(task: Task) -> Job<'static> {
        EDITOR.with(|editor| editor.start(task))
    }
}

#[allow(unsafe_code)]
const _: () = {
    type Component = Exports<ForEditors>;
    aileron_protocol::bindings::export!(Component);
};
