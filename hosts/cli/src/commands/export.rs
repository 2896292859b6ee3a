//! `aileron export`.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use aileron_client::Client;
use aileron_runtime::{Conversation, wit};

use crate::args::{Export, Pace, Target};
use crate::error::Error;
use crate::progress::Tally;
use crate::{session, terminal};

pub async fn run(
    Export { links, to, out_dir, keep, reveal, defaults, namespace, context }: Export,
) -> Result<ExitCode, Error> {
    if namespace.is_some() && to != Target::Crd {
        return Err(Error::NamespaceWithoutCrd);
    }
    // No file is read, so the project is that of the working folder.
    let (engine, settings) = (session::engine()?, session::settings(context, Path::new("-"))?);
    let (org, gvc) = (settings.org.as_ref().map(|org| org.value.clone()), session::lower(&settings.gvc));
    let client = Client::new(settings.connection()?)?;
    let conversation = Conversation { engine, client: &client, concurrency: Pace::default().concurrency.into() };
    let target = to.lower(namespace);
    let (selection, tally) =
        (wit::Selection { org, gvc, links, reveal, with_defaults: defaults, target: target.clone() }, Tally::new());
    let gathered = conversation.gather(&selection, &|count| tally.add(count)).await?;
    drop(tally);
    terminal::problems(&gathered.problems)?;
    let output = wit::Output { target, is_folder: out_dir.is_some(), is_live: true, reveal, keep };
    deliver(&engine.write(&gathered.resources, &output)?, out_dir.as_deref())
}

/// Puts all files in the folder or, without one, prints the first.
pub fn deliver(wit::Written { files, problems }: &wit::Written, folder: Option<&Path>) -> Result<ExitCode, Error> {
    terminal::problems(problems)?;
    let Some(folder) = folder else {
        return terminal::print(files.first().map_or("", |file| &file.text)).map(|()| ExitCode::SUCCESS);
    };
    if let Some(taken) = files.iter().map(|file| folder.join(&file.path)).find(|path| path.symlink_metadata().is_ok()) {
        return Err(Error::Exists(taken));
    }
    for (done, file) in files.iter().enumerate() {
        let path = folder.join(&file.path);
        if let Err(cause) = create(&path, file) {
            // Part of an export could pass for the whole.
            files[..done].iter().for_each(|file| drop(fs::remove_file(folder.join(&file.path))));
            return Err(Error::Create { path, cause });
        }
    }
    terminal::say(format_args!(
        "Wrote {} to {}.",
        if files.len() == 1 { "1 file".to_owned() } else { format!("{} files", files.len()) },
        folder.display()
    ));
    Ok(ExitCode::SUCCESS)
}

fn create(path: &Path, file: &wit::File) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if file.is_private { 0o600 } else { 0o666 });
    options
        .write(true)
        .create_new(true)
        .open(path)?
        .write_all(file.text.as_bytes())
        .inspect_err(|_| drop(fs::remove_file(path)))
}
