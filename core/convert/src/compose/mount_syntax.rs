//! The short and the long form of an item of `volumes`.

use crate::source::{Field, path};

pub struct Item<'a> {
    pub at: Field<'a>,
    pub kind: &'a str,
    pub source: &'a str,
    pub subpath: &'a str,
    pub is_read_only: bool,
}

/// With its target.
pub fn read(at: Field<'_>) -> Option<(String, Item<'_>)> {
    if at.is_map() {
        at.no_effect("consistency bind.create_host_path bind.propagation bind.selinux bind.recursive");
        at.no_effect("volume.nocopy tmpfs.size tmpfs.mode");
        at.get("volume.labels").ignore();
        let [source, subpath] = ["source", "volume.subpath"].map(|key| at.get(key).text().unwrap_or_default());
        let item =
            Item { at, kind: at.required("type")?, source, subpath, is_read_only: at.get("read_only").is_true() };
        return Some((path::join("/", at.required("target")?), item));
    }
    let text = at.text()?;
    // The colon of `C:\data` parts nothing.
    let drive =
        if matches!(text.as_bytes(), [letter, b':', b'\\', ..] if letter.is_ascii_alphabetic()) { 2 } else { 0 };
    let (source, target, options) = match text[drive..].split(':').collect::<Vec<_>>()[..] {
        [target] if !target.is_empty() => ("", target, ""),
        [source, target, ref options @ ..] if !source.is_empty() && !target.is_empty() && options.len() < 2 => {
            (&text[..drive + source.len()], target, options.first().copied().unwrap_or_default())
        }
        _ => {
            at.refuse("a mount is SOURCE:TARGET or SOURCE:TARGET:OPTIONS, with no empty part");
            return None;
        }
    };
    let kind = if drive > 0 || source.starts_with(['.', '/', '~']) { "bind" } else { "volume" };
    let is_read_only = options.split(',').any(|option| option == "ro");
    Some((path::join("/", target), Item { at, kind, source, subpath: "", is_read_only }))
}
