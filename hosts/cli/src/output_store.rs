//! Saves what the API returns only once in files that only the user can read. Printing it would put it in CI logs.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use serde_json::{Value, json};

const FORMAT_VERSION: u32 = 1;

#[derive(Default)]
pub struct OutputStore(pub PathBuf);

impl OutputStore {
    /// A new file with a name of its own, so that no earlier value is overwritten.
    fn create(&self, prefix: &str) -> io::Result<tempfile::NamedTempFile> {
        let create = || {
            if !self.0.exists() {
                fs::create_dir_all(&self.0)?;
                fs::write(self.0.join(".gitignore"), "*\n")?;
            }
            tempfile::Builder::new().prefix(prefix).suffix(".json").tempfile_in(&self.0)
        };
        create()
            .map_err(|error| io::Error::other(format!("{}: {error}; choose another with --outputs", self.0.display())))
    }

    /// Makes sure that a value can be stored, before the request that returns one.
    pub fn prepare(&self) -> io::Result<()> {
        self.create("probe.")?.write_all(b"{}")
    }

    /// Stores a JSON value, and says where.
    pub fn store(&self, link: &str, value: &str) -> io::Result<String> {
        let record = json!({"version": FORMAT_VERSION, "link": link, "value": serde_json::from_str::<Value>(value)?});
        let mut file = self.create(&format!("{}.", link.trim_start_matches("/org/").replace('/', ".")))?;
        writeln!(file, "{record:#}")?;
        file.as_file().sync_all()?;
        let (_, path) = file.keep()?;
        Ok(path.display().to_string())
    }
}
