//! A `.tgz`, unpacked in memory. Nothing in it can touch a disk.

use std::io::{self, Read};

use crate::File;

/// The most bytes that all of a chart's archives may unpack to.
pub const MOST_UNPACKED: u64 = 100 << 20;

/// Its files, without the folder that they are all in. `room` counts down.
pub fn unpack(bytes: &[u8], room: &mut u64) -> Result<Vec<File>, String> {
    let broken = |_: io::Error| "it is not a whole .tgz archive".to_owned();
    let mut unpacked = Vec::new();
    flate2::read::MultiGzDecoder::new(bytes).take(*room + 1).read_to_end(&mut unpacked).map_err(broken)?;
    *room = room
        .checked_sub(unpacked.len() as u64)
        .ok_or(format!("it unpacks to more than {} MiB", MOST_UNPACKED >> 20))?;

    let mut files = Vec::new();
    for entry in tar::Archive::new(&unpacked[..]).entries().map_err(broken)? {
        let mut entry = entry.map_err(broken)?;
        let (sort, name) =
            (entry.header().entry_type(), String::from_utf8_lossy(&entry.path_bytes()).replace('\\', "/"));
        if sort.is_dir() || sort.is_pax_global_extensions() {
            continue;
        }
        let parts: Vec<&str> = name.split('/').filter(|part| *part != ".").collect();
        if !sort.is_file() {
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
