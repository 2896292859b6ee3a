//! Legal and distinct names.

use aileron_lint::is_reserved_container;
use aileron_scaffold::names::{LONGEST, is_legal, legal};
use foldhash::{HashMap, HashSet};

use crate::app::{App, Name};
use crate::report::Rule;

const LONGEST_WORKLOAD: usize = 49;

/// The names of one kind.
#[derive(Default)]
pub struct Allocator {
    taken: HashSet<String>,
    /// The last number that was put after each stem.
    numbers: HashMap<String, usize>,
}

impl Allocator {
    /// Takes it if it is free.
    pub fn reserve(&mut self, name: &str) -> bool {
        self.taken.insert(name.to_owned())
    }

    /// The nearest name that is legal and free.
    pub fn take(&mut self, wanted: &str, longest: usize) -> String {
        let stem = if is_legal(wanted) && wanted.len() <= longest { wanted.to_owned() } else { legal(wanted, longest) };
        let mut name = stem.clone();
        while !self.reserve(&name) {
            let number = self.numbers.entry(stem.clone()).or_insert(1);
            *number += 1;
            let suffix = format!("-{number}");
            name = legal(&stem, longest - suffix.len()) + &suffix;
        }
        name
    }
}

pub struct Names {
    pub gvc: String,
    pub workloads: Vec<String>,
}

impl Names {
    pub fn of(app: &App, gvc: String) -> Names {
        let names: Vec<&Name> = app.workloads.iter().map(|workload| &workload.name).collect();
        let workloads = distinct(&names, LONGEST_WORKLOAD);
        for (Name { at, text, .. }, name) in names.into_iter().zip(&workloads).filter(|(old, new)| old.text != **new) {
            let message =
                format!("the workload is named {name}, since `{text}` is taken or breaks the platform's rules");
            at.warn(Rule::Renamed, message, "use that name in scripts, and in addresses that were not rewritten");
        }
        Names { gvc, workloads }
    }

    pub fn host(&self, workload: usize) -> String {
        format!("{}.{}.cpln.local", self.workloads[workload], self.gvc)
    }

    pub fn link(&self, workload: usize) -> String {
        format!("//gvc/{}/workload/{}", self.gvc, self.workloads[workload])
    }

    /// Secrets and policies belong to the org, where another app's `db-password` must not be overwritten.
    pub fn in_org(&self, name: &str, allocator: &mut Allocator) -> String {
        let has_prefix = name.strip_prefix(&self.gvc).is_some_and(|rest| rest.starts_with('-'));
        allocator.take(&if has_prefix { name.to_owned() } else { format!("{}-{name}", self.gvc) }, LONGEST)
    }
}

/// One that is legal and unique stays. Equal names of different scopes all get their scope, so that adding an object
/// never hands one's name, and its data, to another.
pub fn distinct(names: &[&Name], longest: usize) -> Vec<String> {
    let mut scopes = HashMap::<&str, HashSet<&str>>::default();
    for name in names {
        scopes.entry(&name.text).or_default().insert(&name.scope);
    }
    let wanted = names.iter().map(|Name { text, scope, .. }| match scopes.get(text.as_str()) {
        Some(scopes) if scopes.len() > 1 => format!("{text}-{scope}"),
        _ => text.clone(),
    });
    let (wanted, mut allocator) = (Vec::from_iter(wanted), Allocator::default());
    let is_fit = |name: &str| is_legal(name) && name.len() <= longest && !name.ends_with("-headless");
    let are_kept: Vec<bool> = wanted.iter().map(|name| is_fit(name) && allocator.reserve(name)).collect();
    let mut rename = |name: &str| allocator.take(legal(name, longest).trim_end_matches("-headless"), longest);
    wanted.into_iter().zip(are_kept).map(|(name, is_kept)| if is_kept { name } else { rename(&name) }).collect()
}

pub fn container(name: &str, allocator: &mut Allocator) -> String {
    let name = legal(name, LONGEST);
    allocator.take(&if is_reserved_container(&name) { format!("app-{name}") } else { name }, LONGEST)
}
