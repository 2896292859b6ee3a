//! Lists the files in `tables/`, so that a new table needs no line of code.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=tables");
    let mut entries = Vec::new();
    for file in fs::read_dir("tables")? {
        if let Some(name) = file?.file_name().to_string_lossy().strip_suffix(".map") {
            entries.push(format!("table!({name:?})"));
        }
    }
    entries.sort();
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("tables.rs"), format!("&[{}]", entries.join(", ")))?)
}
