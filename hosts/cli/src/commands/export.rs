//! `aileron export`.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

use aileron_runtime::output;
use aileron_runtime::wit::Task;
use aileron_runtime::wit::command::ExportTask;
use aileron_runtime::wit::report::File;

use crate::args::{Export, Target};
use crate::console::{Api, Console};
use crate::error::Error;
use crate::progress::Progress;
use crate::{session, terminal};

pub fn run(Export { links, to, out_dir, keep, reveal, defaults, namespace, context }: Export) -> Result<(), Error> {
    if namespace.is_some() && to != Target::Crd {
        return Err(Error::NamespaceWithoutCrd);
    }
    // No file is read, so the project is that of the working folder.
    let settings = session::settings(context, Path::new("-"))?;
    let (org, gvc) = (settings.org.as_ref().map(|org| org.value.clone()), session::lower(&settings.gvc));
    let (target, is_folder) = (to.lower(), out_dir.is_some());
    let task = ExportTask { org, gvc, links, target, namespace, is_folder, reveal, with_defaults: defaults, keep };
    let console =
        Console { api: Api::for_reading(settings)?, progress: Progress::with_tally().into(), ..Console::default() };
    deliver(&output!(Files, console.run(Task::Export(task))?), out_dir.as_deref())
}

/// Puts all files in the folder or, without one, prints the first.
pub fn deliver(files: &[File], folder: Option<&Path>) -> Result<(), Error> {
    write(files, folder)?;
    if let Some(folder) = folder {
        tell_written(files.len(), folder);
    }
    Ok(())
}

/// The same, in silence.
pub fn write(files: &[File], folder: Option<&Path>) -> Result<(), Error> {
    let Some(folder) = folder else {
        return terminal::print(files.first().map_or("", |file| &file.text));
    };
    if let Some(taken) = files.iter().map(|file| folder.join(&file.path)).find(|path| path.symlink_metadata().is_ok()) {
        return Err(Error::Exists(taken));
    }
    for (done, file) in files.iter().enumerate() {
        let path = folder.join(&file.path);
        if let Err(cause) = create(&path, file) {
            // Part of an export could pass for the whole.
            for written in &files[..done] {
                _ = fs::remove_file(folder.join(&written.path));
            }
            return Err(Error::Create { path, cause });
        }
    }
    Ok(())
}

pub fn tell_written(count: usize, folder: &Path) {
    let noun = if count == 1 { "file" } else { "files" };
    let place = if folder == Path::new(".") { "here".to_owned() } else { format!("to {}", folder.display()) };
    terminal::say(format_args!("Wrote {count} {noun} {place}."));
}

fn create(path: &Path, file: &File) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if file.is_private { 0o600 } else { 0o666 });
    let mut created = options.write(true).create_new(true).open(path)?;
    created.write_all(file.text.as_bytes()).inspect_err(|_| drop(fs::remove_file(path)))
}
