//! Folders of charts, and the real Helm to render them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::Value;

use crate::process::skip;
use crate::{Ran, World, run};

/// The folders that `AILERON_CHARTS` names, with `:` between them.
pub fn chart_folders() -> Option<Vec<PathBuf>> {
    let named = env::var_os("AILERON_CHARTS").filter(|folders| !folders.is_empty());
    named
        .map(|folders| env::split_paths(&folders).collect())
        .or_else(|| skip("AILERON_CHARTS names no folder of charts"))
}

/// `helm template rel`, with the world's org and GVC where `cpln helm` puts them.
pub fn helm_template(world: &World, helm: &Path, arguments: &[&str]) -> Ran {
    run(&mut helm_command(world, helm, arguments), "")
}

/// The same, not yet run.
pub fn helm_command(world: &World, helm: &Path, arguments: &[&str]) -> Command {
    let places = ["cpln", "global.cpln", "globals.cpln"]
        .map(|key| format!("--set={key}.org={},{key}.gvc={}", world.org, world.gvc));
    let mut command = world.command(helm);
    command.args(["template", "rel"]).args(arguments).args(places);
    command
}

pub struct Chart {
    pub folder: PathBuf,
    metadata: Value,
}

/// Every chart below a folder.
pub struct ChartFolder {
    pub charts: Vec<Chart>,
}

impl ChartFolder {
    pub fn of(folder: &Path) -> ChartFolder {
        let charts = match fs::read_to_string(folder.join("Chart.yaml")) {
            Ok(text) => {
                vec![Chart { folder: folder.to_owned(), metadata: serde_yaml::from_str(&text).unwrap_or_default() }]
            }
            Err(_) => entries(folder)
                .iter()
                .filter(|path| path.is_dir())
                .flat_map(|path| ChartFolder::of(path).charts)
                .collect(),
        };
        ChartFolder { charts }
    }

    /// Of each chart, where a folder `versions` holds several.
    pub fn newest(&self) -> Vec<&Chart> {
        let mut charts: Vec<&Chart> = self.charts.iter().collect();
        let numbers =
            |version: &str| version.split('.').map(|number| number.parse().unwrap_or(0)).collect::<Vec<u32>>();
        charts.sort_by_key(|chart| chart.metadata["version"].as_str().map(numbers));
        let by_name = charts.into_iter().map(|chart| {
            (chart.folder.parent().filter(|parent| parent.ends_with("versions")).unwrap_or(&chart.folder), chart)
        });
        by_name.collect::<BTreeMap<_, _>>().into_values().collect()
    }

    /// Its dependencies come from these charts, so that neither tool asks the network for one.
    pub fn copy_with_dependencies(&self, chart: &Chart, to: &Path) {
        copy(&chart.folder, to);
        self.add_dependencies(&chart.folder, to);
    }

    /// To the chart in `folder`, which is a copy of `original` or of a part of it.
    fn add_dependencies(&self, original: &Path, folder: &Path) {
        let vendored = if folder.join("charts").is_dir() { entries(&folder.join("charts")) } else { Vec::new() };
        for inner in &vendored {
            self.add_dependencies(original, inner);
        }
        for file in ["Chart.yaml", "requirements.yaml"].map(|name| folder.join(name)) {
            let text = fs::read_to_string(&file).unwrap_or_default();
            let (mut metadata, mut is_changed): (Value, bool) =
                (serde_yaml::from_str(&text).unwrap_or_default(), false);
            for dependency in metadata.get_mut("dependencies").and_then(Value::as_array_mut).into_iter().flatten() {
                let name = dependency["name"].as_str().unwrap_or_default().to_owned();
                let is_vendored = |path: &PathBuf| {
                    let own = path.file_name().unwrap().to_string_lossy();
                    own == name.as_str() || own.starts_with(&format!("{name}-")) && own.ends_with(".tgz")
                };
                if vendored.iter().any(is_vendored) {
                    continue;
                }
                let is_named = |other: &&Chart| other.metadata["name"] == name && other.folder != original;
                let named: Vec<&Chart> = self.charts.iter().filter(is_named).collect();
                let exact = named.iter().find(|other| other.metadata["version"] == dependency["version"]);
                is_changed |= exact.is_none();
                match exact.or(named.last()) {
                    Some(found) => {
                        self.copy_with_dependencies(found, &folder.join("charts").join(&name));
                        dependency["version"] = found.metadata["version"].clone();
                    }
                    None => dependency["repository"] = "".into(),
                }
            }
            if is_changed {
                fs::write(file, metadata.to_string()).unwrap();
            }
        }
    }
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn copy(from: &Path, to: &Path) {
    if from.is_dir() {
        fs::create_dir_all(to).unwrap();
        for path in entries(from) {
            copy(&path, &to.join(path.file_name().unwrap()));
        }
    } else if from.exists() {
        fs::copy(from, to).unwrap();
    }
}
