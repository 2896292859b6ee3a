//! A new plugin's folder, from the templates in `plugins/templates`.

use std::path::Path;
use std::{fs, io};

use crate::args::PluginLanguage;
use crate::error::Error;
use crate::terminal;

/// What the templates call the plugin, and where their Rust one finds the SDK.
const TEMPLATE_NAME: &str = "team-tags";
const TEMPLATE_SDK: &str = "../../sdk";
/// The SDK is in no registry, so each plugin gets a copy, laid out as it is in Aileron's repository.
const COPIED_SDK: &str = "aileron/plugins/sdk";
/// What the template cannot say, as a member of Aileron's own workspace.
const CARGO_ENDING: &str = "
# Small enough for a ConfigMap.
[profile.release]
lto = true
strip = true

# It is no part of any workspace around it.
[workspace]
";

/// Where a file goes, and its content.
type File = (&'static str, &'static str);

macro_rules! files {
    ($from:literal to $to:literal: $($name:literal),+) => {
        [$((concat!($to, $name), include_str!(concat!("../../../../../", $from, $name)))),+]
    };
}

pub fn run(folder: &Path, language: PluginLanguage) -> Result<(), Error> {
    let name = folder.file_name().and_then(|name| name.to_str()).filter(|name| is_name(name));
    let name = name.ok_or_else(|| Error::UnfitPluginName(folder.to_owned()))?;
    let world = files!("wit/plugin/v1/" to "wit/": "plugin.wit");
    let (templates, verbatim): (&[File], Vec<File>) = match language {
        PluginLanguage::Rust => (&files!("plugins/templates/rust/" to "": "Cargo.toml", "src/lib.rs"), {
            let sdk = files!("plugins/sdk/" to "aileron/plugins/sdk/": "Cargo.toml", "src/lib.rs", "src/glue.rs", "src/resource.rs");
            [&sdk[..], &files!("wit/plugin/v1/" to "aileron/wit/plugin/v1/": "plugin.wit")].concat()
        }),
        PluginLanguage::Python => (&files!("plugins/templates/python/" to "": "app.py"), world.to_vec()),
        PluginLanguage::Javascript => (&files!("plugins/templates/javascript/" to "": "plugin.js"), world.to_vec()),
    };
    let shared = files!("plugins/templates/" to "": "policy.yaml", "policy.test.yaml");
    let fill = |(path, text): &File| {
        let ending = if *path == "Cargo.toml" { CARGO_ENDING } else { "" };
        (*path, text.replace(TEMPLATE_NAME, name).replace(TEMPLATE_SDK, COPIED_SDK) + ending)
    };
    let copy = |(path, text): File| (path, text.to_owned());
    let ignored = (".gitignore", "/target\n__pycache__\n");
    let files = templates.iter().chain(&shared).map(fill).chain(verbatim.into_iter().chain([ignored]).map(copy));

    write_all(folder, files).map_err(|cause| Error::Create { path: folder.to_owned(), cause })?;
    terminal::say(format_args!(
        "Made {}. In it, run `aileron plugin build` and then `aileron test`.",
        folder.display()
    ));
    Ok(())
}

/// Good for a crate, a Kubernetes object and a file alike. YAML would not take some words for text.
fn is_name(name: &str) -> bool {
    name.len() <= 63
        && name.starts_with(|c: char| c.is_ascii_lowercase())
        && !name.ends_with('-')
        && name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-')
        && !["aileron-plugin", "null", "true", "false", "yes", "no", "on", "off", "y", "n"].contains(&name)
}

fn write_all(folder: &Path, files: impl Iterator<Item = (&'static str, String)>) -> io::Result<()> {
    if folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(io::Error::other("the folder is not empty"));
    }
    for (path, content) in files {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, content)?;
    }
    Ok(())
}
