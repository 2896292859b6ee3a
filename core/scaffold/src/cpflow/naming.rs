//! Names for the project and its environments, from those of the apps.

use super::config::App;
use crate::names::{self, Names, words};

/// These name an environment, even if every app has them.
const STAGES: [&str; 9] = ["production", "prod", "staging", "stage", "review", "qa", "test", "development", "dev"];
const LONGEST: usize = 24;

/// The words that all apps share, and for each app the rest: `shop-staging` is `staging` of `shop`.
pub fn of(apps: &[App]) -> (String, Vec<String>) {
    let mut common = apps.first().map(|app| words(&app.name)).unwrap_or_default();
    common.retain(|word| !STAGES.contains(&word.as_str()) && apps.iter().all(|app| words(&app.name).contains(word)));
    let patterns = apps.iter().filter(|app| app.is_prefix).count();

    let (mut taken, mut environments) = (Names::default(), Vec::new());
    for app in apps {
        let mut own = words(&app.name);
        own.retain(|word| !common.contains(word));
        let wanted = if app.is_prefix && (patterns == 1 || own.is_empty()) {
            "review".to_owned()
        } else if own.is_empty() {
            "main".to_owned()
        } else {
            names::legal(&own.join("-"), LONGEST)
        };
        let name = taken.take(&wanted, '-');
        environments.push(if app.is_prefix { name + "-*" } else { name });
    }
    (common.join("-"), environments)
}
