//! What `aileron.yaml` says of environments, and which of them a name means.

mod read;

use aileron_manifest::settings_file::help_with;
use aileron_model::link::is_addressable;
use aileron_protocol::{Problem, command};

use crate::tree::{Place, Tree};
use crate::variables::Variables;
pub use read::KEYS;

/// As for any release.
const LONGEST_RELEASE: usize = 63;
/// What `*` stands for where a pattern is checked as such.
const SAMPLE: &str = "1";

/// A project that has environments.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Definition {
    pub name: String,
    /// What all environments have.
    pub common: Layer,
    pub environments: Vec<Environment>,
    place: Place,
}

/// A text, which may hold placeholders, and where it stands.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Written {
    pub text: String,
    pub place: Place,
}

/// What both the project and an environment may say.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct Layer {
    pub sources: Vec<Source>,
    pub vars: Option<Tree>,
    pub var_files: Vec<Written>,
    /// `Some(None)` turns off the project's.
    pub before: Option<Option<Job>>,
}

/// Where resources come from.
#[derive(Clone, Debug)]
pub enum Source {
    /// A file or a folder.
    Manifests(Written),
    /// A chart.
    Chart(Chart),
}

/// A chart among the sources.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Chart {
    pub chart: Written,
    pub version: Option<Written>,
    pub repository: Option<String>,
    pub name: Option<Written>,
    pub values: Vec<Written>,
}

/// What runs before a deploy changes anything.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Job {
    pub workload: Written,
    pub container: Option<Written>,
    pub command: Vec<Written>,
    pub args: Vec<Written>,
    pub timeout_ms: Option<u64>,
}

/// One environment, or a pattern for many.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Environment {
    pub name: Written,
    org: Written,
    gvc: Written,
    token_variable: Option<String>,
    profile: Option<String>,
    pub expires_ms: Option<u64>,
    pub own: Layer,
    pub overlays: Vec<Written>,
    /// More files of values, by the chart's `name` as it is written.
    pub values: Vec<(String, Vec<Written>)>,
    pub shared: Vec<Written>,
}

/// One environment by name.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct Target {
    pub name: String,
    /// What the pattern's `*` matched.
    suffix: Option<String>,
    pub release: String,
    pub org: String,
    pub gvc: String,
    /// Into [`Definition::environments`].
    pub index: usize,
}

impl Target {
    /// What `${{ env.NAME }}` gives. The error is the cause.
    pub(crate) fn attribute(&self, name: &str) -> Result<String, String> {
        let value = match name {
            "name" => &self.name,
            "org" => &self.org,
            "gvc" => &self.gvc,
            "suffix" => self.suffix.as_ref().ok_or(format!("{} is from no pattern, so it has no suffix", self.name))?,
            _ => {
                return Err(format!(
                    "there is no `env.{name}`; {}",
                    help_with(name, &["name", "org", "gvc", "suffix"])
                ));
            }
        };
        if value.is_empty() { Err(format!("`env.{name}` is not known yet at this point")) } else { Ok(value.clone()) }
    }
}

impl Environment {
    fn prefix(&self) -> Option<&str> {
        self.name.text.strip_suffix('*')
    }

    /// Whether it stands for many.
    pub fn is_pattern(&self) -> bool {
        self.prefix().is_some()
    }
}

impl Definition {
    /// An exact name wins over a pattern, and a longer pattern over a shorter one.
    pub fn find(&self, name: &str) -> Result<Target, Problem> {
        let fit = |environment: &Environment| match environment.prefix() {
            Some(prefix) => name.strip_prefix(prefix).filter(|suffix| !suffix.is_empty()).map(|_| prefix.len()),
            None => (environment.name.text == name).then_some(usize::MAX),
        };
        let fits = self.environments.iter().enumerate().filter_map(|(index, own)| Some((fit(own)?, index)));
        let Some((_, index)) = fits.max() else {
            let known: Vec<&str> = self.environments.iter().map(|own| own.name.text.as_str()).collect();
            return Err(self
                .place
                .error(format_args!("there is no environment {name:?}; {}", help_with(name, &known))));
        };
        self.target(index, name)
    }

    /// Each environment, and one instance of each pattern.
    pub fn samples(&self) -> Result<Vec<Target>, Problem> {
        (0..self.environments.len()).map(|index| self.sample(index, SAMPLE)).collect()
    }

    /// The environments that share an org with this one, with another instance of each pattern.
    pub fn neighbours(&self, target: &Target) -> Vec<Target> {
        let suffix = if target.suffix.as_deref() == Some("0") { "00" } else { "0" };
        let all = (0..self.environments.len()).filter_map(|index| self.sample(index, suffix).ok());
        all.filter(|other| other.org == target.org && other.name != target.name).collect()
    }

    /// What a host needs to know of it.
    pub fn for_host(&self, Target { name, release, org, gvc, index, .. }: Target) -> command::Environment {
        let own = &self.environments[index];
        let (project, token_variable, profile) = (self.name.clone(), own.token_variable.clone(), own.profile.clone());
        command::Environment {
            project,
            name,
            release,
            org,
            gvc,
            token_variable,
            profile,
            expires: own.expires_ms.is_some(),
        }
    }

    /// Every path that the project names. A folder of manifests leaves out those that are inside it.
    pub fn paths(&self) -> Vec<&str> {
        let mut paths = Vec::new();
        for layer in self.environments.iter().map(|environment| &environment.own).chain([&self.common]) {
            paths.extend(&layer.var_files);
            for source in &layer.sources {
                match source {
                    Source::Manifests(path) => paths.push(path),
                    Source::Chart(chart) => paths.extend(chart.values.iter().chain([&chart.chart])),
                }
            }
        }
        for environment in &self.environments {
            paths.extend(environment.overlays.iter().chain(environment.values.iter().flat_map(|(_, files)| files)));
        }
        paths.into_iter().map(|path| path.text.as_str()).collect()
    }

    fn sample(&self, index: usize, suffix: &str) -> Result<Target, Problem> {
        self.target(index, &self.environments[index].name.text.replace('*', suffix))
    }

    fn target(&self, index: usize, name: &str) -> Result<Target, Problem> {
        let own = &self.environments[index];
        let release = format!("{}-{name}", self.name);
        if !read::is_label(name) {
            return Err(own.name.place.error(format_args!("{name:?} cannot name an environment: {}", read::LABEL)));
        }
        if release.len() > LONGEST_RELEASE {
            let cause = format!("the release's name, {release}, is longer than {LONGEST_RELEASE} characters");
            return Err(own.name.place.error(cause));
        }
        let suffix = own.prefix().and_then(|prefix| name.strip_prefix(prefix)).map(str::to_owned);
        let mut target = Target { name: name.to_owned(), suffix, release, index, ..Target::default() };
        target.org = place_name(&target, &own.org)?;
        target.gvc = place_name(&target, &own.gvc)?;
        Ok(target)
    }
}

/// The org or the GVC. No variable has a say in those.
fn place_name(target: &Target, written: &Written) -> Result<String, Problem> {
    let mut variables = Variables::new(target);
    let name = variables.fill_text(&written.text, &written.place);
    if !variables.problems.is_empty() {
        let cause = "only `${{ env.name }}`, `env.suffix` and, in a GVC, `env.org` can stand in an org or a GVC";
        return Err(written.place.error(cause));
    }
    if is_addressable(&name) { Ok(name) } else { Err(written.place.error(format_args!("{name:?} is not a name"))) }
}
