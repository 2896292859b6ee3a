//! Real editors, set up with the lines that the manual gives.

use std::fs;
use std::process::Command;

use aileron_tests::{World, binary, eventually, program, repository, run};
use serde_json::json;

use super::{ACCESS, WEB};

/// The manual's block in this language.
fn set_up(language: &str) -> String {
    let page = fs::read_to_string(repository("docs/editors.md")).unwrap();
    page.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap().to_owned()
}

fn project() -> World {
    let world = World::default();
    world.write("aileron.yaml", "");
    world.write("access.yaml", ACCESS);
    world.write("web.yaml", WEB.replace("standard", "Standard").replace('\n', "\r\n"));
    world
}

fn with_aileron(world: &World, program: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut command = world.command(program);
    let path = format!("{}:{}", binary("aileron").parent().unwrap().display(), std::env::var("PATH").unwrap());
    command.env("PATH", path).env("LANG", "C.UTF-8");
    command
}

#[test]
fn neovim_gets_diagnostics_a_fix_hover_completion_a_definition_and_a_rename() {
    let (world, Some(neovim)) = (project(), program("nvim")) else { return };
    world.write(".config/nvim/init.lua", set_up("lua"));
    let mut command = with_aileron(&world, neovim);
    command.args(["--headless", "-u", ".config/nvim/init.lua", "-l"]).arg(repository("tests/e2e/editors/neovim.lua"));
    let expected = json!({
        "diagnostic": ["invalid-choice", "Standard"],
        "fixed": "type: standard",
        "hover": "spec.type: text",
        "completed": "memory:",
        "definition": "name: db",
    });
    assert_eq!(run(&mut command, "").exits(0).json(), expected);
    let saved = ["web.yaml", "access.yaml"].map(|name| fs::read_to_string(world.folder().join(name)).unwrap());
    assert_eq!(saved, [WEB.replace('\n', "\r\n"), ACCESS.to_owned()].map(|text| text.replace("db", "store")));
}

/// A tmux server of our own, which ends with this value.
struct Terminal<'w>(&'w World);

impl Terminal<'_> {
    fn tmux(&self, words: &[&str]) -> String {
        run(with_aileron(self.0, "tmux").args(["-f", "/dev/null", "-S", "tmux.socket"]).args(words), "").stdout
    }

    fn await_text(&self, text: &str) {
        eventually(&format!("Helix shows {text}"), || self.tmux(&["capture-pane", "-p"]).contains(text));
    }
}

impl Drop for Terminal<'_> {
    fn drop(&mut self) {
        self.tmux(&["kill-server"]);
    }
}

#[test]
fn helix_shows_a_diagnostic_and_makes_its_fix() {
    let (world, Some((helix, _))) = (project(), program("hx").zip(program("tmux"))) else { return };
    world.write(".config/helix/languages.toml", set_up("toml"));
    let terminal = Terminal(&world);
    terminal.tmux(&["new-session", "-d", "-x", "160", "-y", "30", helix.to_str().unwrap(), "web.yaml:4:10"]);
    terminal.await_text("is not a choice for `type`");
    terminal.tmux(&["send-keys", "Space", "a"]);
    terminal.await_text("Change to `standard`");
    terminal.tmux(&["send-keys", "Enter"]);
    terminal.await_text("type: standard");
}
