//! A chart's files as a host hands them in. An archive is unpacked in memory, so nothing in it can touch a disk.

use std::io::{self, Read};

/// The most bytes that all of a chart's archives may unpack to.
pub const MAX_UNPACKED_BYTES: u64 = 100 << 20;

/// One file of a chart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// From the chart's folder, with `/`.
    pub path: String,
    /// Its content.
    pub bytes: Vec<u8>,
}

/// A chart as a host found it.
#[derive(Clone, Debug)]
pub struct Package {
    /// Where it is, for messages.
    pub name: String,
    /// Its files.
    pub content: Content,
    /// What it was fetched for. The first package, which is the one to render, has none.
    pub answers: Option<Wanted>,
}

/// A chart's files.
#[derive(Clone, Debug)]
pub enum Content {
    /// Those that `.helmignore` keeps.
    Folder(Vec<File>),
    /// A `.tgz`.
    Archive(Vec<u8>),
}

/// A dependency that is not in its chart's `charts/`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wanted {
    /// The index of the package that needs it.
    pub package: u32,
    /// The folder in that package, with a last `/`, or nothing.
    pub folder: String,
    /// Its name.
    pub name: String,
    /// Its versions. One that `Chart.lock` has stands for the range.
    pub range: String,
    /// Where to get it.
    pub repository: String,
}

/// The files of a `.tgz`, without the folder that they are all in. `bytes_left` counts down.
pub fn unpack(archive: &[u8], bytes_left: &mut u64) -> Result<Vec<File>, String> {
    let broken = |_: io::Error| "it is not a whole .tgz archive".to_owned();
    let too_large = || format!("it unpacks to more than {} MiB", MAX_UNPACKED_BYTES >> 20);
    let mut unpacked = Vec::new();
    flate2::read::MultiGzDecoder::new(archive).take(*bytes_left + 1).read_to_end(&mut unpacked).map_err(broken)?;
    *bytes_left = bytes_left.checked_sub(unpacked.len() as u64).ok_or_else(too_large)?;

    let mut files = Vec::new();
    for entry in tar::Archive::new(&unpacked[..]).entries().map_err(broken)? {
        let mut entry = entry.map_err(broken)?;
        let entry_type = entry.header().entry_type();
        let name = String::from_utf8_lossy(&entry.path_bytes()).replace('\\', "/");
        if entry_type.is_dir() || entry_type.is_pax_global_extensions() {
            continue;
        }
        let parts: Vec<&str> = name.split('/').filter(|part| *part != ".").collect();
        if !entry_type.is_file() {
            return Err(format!("{name:?} in it is a link or a device"));
        }
        if parts.len() < 2 || parts.iter().any(|part| ["", ".."].contains(part)) {
            return Err(format!("{name:?} in it is outside the chart's folder"));
        }
        let mut bytes = Vec::new();
        entry.read_to_end(&mut bytes).map_err(broken)?;
        files.push(File { path: parts[1..].join("/"), bytes });
    }
    Ok(files)
}
