//! What every command that reads manifests starts with.

use aileron_client::{Flags, Setting, Settings};
use aileron_runtime::{Engine, Limits, wit};

use crate::args::{Context, Input, Rules};
use crate::error::{COULD_NOT_RUN, Error};
use crate::input::{Files, Manifests};
use crate::terminal;

/// The engine, the settings, and the files to read under them.
pub struct Session {
    pub engine: Engine,
    pub settings: Settings,
    pub files: Files,
    defaults: wit::Defaults,
}

/// What must be known of a resource in the `cpln` form.
#[derive(PartialEq, Eq)]
pub enum Need {
    Nothing,
    Gvc,
    OrgAndGvc,
}

pub fn engine() -> Result<Engine, Error> {
    Ok(Engine::uninterruptible(Limits::default(), |error| {
        terminal::error(error);
        std::process::exit(COULD_NOT_RUN.into());
    })?)
}

impl Session {
    pub fn open(input: &Input, context: Context, need: Need) -> Result<Session, Error> {
        let Context { org, gvc, profile, endpoint, token } = context;
        let settings =
            Settings::resolve(Flags { org, gvc, endpoint, token, profile }, |name| std::env::var(name).ok())?;
        let lower = |setting: &Option<Setting>| {
            setting.clone().map(|Setting { value, from_flag }| wit::Setting { value, from_flag })
        };
        let (org_optional, gvc_optional) = (need != Need::OrgAndGvc, need == Need::Nothing);
        let defaults =
            wit::Defaults { org: lower(&settings.org), gvc: lower(&settings.gvc), org_optional, gvc_optional };
        Ok(Session { files: Files::read(input)?, engine: engine()?, settings, defaults })
    }

    /// Reads the resources and reports their problems. Empty input is an error: it is more often a failed step before
    /// this one than a wish for nothing.
    pub fn read(&self) -> Result<wit::Reading, Error> {
        // A manifest that is named like a project's file must be refused, and not left out in silence.
        if !self.files.projects.is_empty() {
            self.run(Vec::new(), &Rules::default(), false)?;
        }
        let sources: Vec<_> = self.files.manifests.iter().map(|file| file.source.clone()).collect();
        let reading = self.engine.read(&sources, &self.defaults)?;
        terminal::problems(&reading.problems)?;
        if reading.resources.is_empty() { Err(Error::NoResources) } else { Ok(reading) }
    }

    /// Lints the files. Their bytes go to the engine, so nothing can be read after this.
    pub fn check(&mut self, rules: &Rules, fix: bool) -> Result<wit::Checked, Error> {
        let input = |file: &mut Manifests| {
            let source = wit::Source { name: file.source.name.clone(), bytes: std::mem::take(&mut file.source.bytes) };
            wit::Input { source, project: file.project }
        };
        let inputs = self.files.manifests.iter_mut().map(input).collect();
        self.run(inputs, rules, fix)
    }

    fn run(&self, inputs: Vec<wit::Input>, rules: &Rules, fix: bool) -> Result<wit::Checked, Error> {
        let variable = std::env::var("AILERON_RULES").unwrap_or_default();
        let levels = variable.split(',').map(str::to_owned).chain(rules.rule.clone());
        let (projects, defaults) = (self.files.projects.clone(), self.defaults.clone());
        let job =
            wit::Job { inputs, projects, rules: levels.collect(), external: rules.external.clone(), defaults, fix };
        self.engine.check(&job)?.or_else(|problem| terminal::problems(&[problem]).and(Err(Error::Reported)))
    }
}
