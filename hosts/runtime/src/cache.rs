//! Compiled plugins, and downloaded plugins and charts, kept between runs. Whatever goes wrong here only costs time.
//!
//! An entry may be machine code that will be run, so only a file that no other user can have written is read.

use std::fs::{self, DirBuilder, File, Metadata};
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use sha2::{Digest, Sha256};

const CHECKSUM_BYTES: usize = 32;
const KEPT_UNUSED: Duration = Duration::from_secs(30 * 86_400);

/// A private folder, or nothing at all. Its name has the version of the format: an entry is a SHA-256 of its key and
/// content, and then the content.
#[derive(Clone, Debug, Default)]
pub struct Cache(Option<PathBuf>);

impl Cache {
    /// Plugins' code.
    pub fn of_plugins() -> Cache {
        Cache::named("plugins-v1")
    }

    /// Charts' archives.
    pub fn of_charts() -> Cache {
        Cache::named("charts-v1")
    }

    /// Below `AILERON_CACHE`, or else `aileron` in the user's cache folder.
    fn named(name: &str) -> Cache {
        let folder = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let users = || folder("XDG_CACHE_HOME").or_else(|| Some(std::env::home_dir()?.join(".cache")));
        Cache(folder("AILERON_CACHE").or_else(|| Some(users()?.join("aileron"))).map(|root| root.join(name)))
    }

    /// What was put under `key`, if it is whole.
    pub fn get(&self, key: &str) -> Option<Vec<u8>> {
        let mut file = File::open(self.private_folder()?.join(file_name(key))).ok()?;
        let (mut stored, mut content) = ([0; CHECKSUM_BYTES], Vec::new());
        file.metadata().ok().filter(is_private)?;
        file.read_exact(&mut stored).and_then(|()| file.read_to_end(&mut content)).ok()?;
        _ = file.set_modified(SystemTime::now());
        (stored == checksum(key, &content)).then_some(content)
    }

    /// Stores it if it can.
    pub fn put(&self, key: &str, content: &[u8]) {
        _ = self.try_put(key, content);
    }

    fn try_put(&self, key: &str, content: &[u8]) -> io::Result<()> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        let Some(folder) = &self.0 else { return Ok(()) };
        builder.recursive(true).create(folder)?;
        let Some(folder) = self.private_folder() else { return Ok(()) };
        for entry in fs::read_dir(folder)?.flatten() {
            let modified = entry.metadata().and_then(|metadata| metadata.modified());
            if modified.is_ok_and(|used| used + KEPT_UNUSED < SystemTime::now()) {
                _ = fs::remove_file(entry.path());
            }
        }
        let mut new = tempfile::NamedTempFile::new_in(folder)?;
        new.write_all(&checksum(key, content)).and_then(|()| new.write_all(content))?;
        new.persist(folder.join(file_name(key)))?;
        Ok(())
    }

    fn private_folder(&self) -> Option<&PathBuf> {
        self.0.as_ref().filter(|folder| folder.metadata().is_ok_and(|metadata| is_private(&metadata)))
    }
}

fn file_name(key: &str) -> String {
    format!("{:x}", Sha256::digest(key))
}

fn checksum(key: &str, content: &[u8]) -> [u8; CHECKSUM_BYTES] {
    Sha256::new().chain_update(Sha256::digest(key)).chain_update(content).finalize().into()
}

#[cfg(unix)]
fn is_private(metadata: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    // SAFETY: it takes nothing, and cannot fail.
    #[allow(unsafe_code)]
    let user = unsafe { libc::geteuid() };
    metadata.uid() == user && metadata.mode() & 0o077 == 0
}

#[cfg(not(unix))]
fn is_private(_: &Metadata) -> bool {
    true
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn an_entry_that_is_damaged_moved_or_open_to_others_is_not_read() {
        let root = tempfile::tempdir().unwrap();
        let (folder, cache) = (root.path().join("a/b"), Cache(Some(root.path().join("a/b"))));
        let entry = folder.join(file_name("key"));
        let spoilers: [&dyn Fn(); 5] = [
            &|| fs::write(&entry, "short").unwrap(),
            &|| fs::write(&entry, [fs::read(&entry).unwrap(), vec![0]].concat()).unwrap(),
            &|| fs::rename(folder.join(file_name("other")), &entry).unwrap(),
            &|| fs::set_permissions(&entry, PermissionsExt::from_mode(0o666)).unwrap(),
            &|| fs::set_permissions(&folder, PermissionsExt::from_mode(0o777)).unwrap(),
        ];
        for spoil in spoilers {
            for key in ["key", "other"] {
                cache.put(key, b"content");
            }
            assert_eq!(cache.get("key").as_deref(), Some(&b"content"[..]));
            spoil();
            assert_eq!(cache.get("key"), None);
        }
    }

    #[test]
    fn what_has_long_been_unused_makes_way() {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache(Some(root.path().join("cache")));
        for key in ["old", "used"] {
            cache.put(key, b"");
        }
        for entry in fs::read_dir(root.path().join("cache")).unwrap() {
            File::open(entry.unwrap().path()).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        }
        cache.get("used");
        cache.put("new", b"");
        assert_eq!(["old", "used", "new"].map(|key| cache.get(key).is_some()), [false, true, true]);
    }
}
