//! What every command that reads manifests starts with.

use aileron_client::{Flags, Setting, Settings};
use aileron_runtime::{Engine, Limits, wit};

use crate::args::{Context, Input};
use crate::error::Error;
use crate::{input, terminal};

/// The engine, the settings, and the resources read under them.
pub struct Session {
    pub engine: Engine,
    pub settings: Settings,
    pub resources: Vec<wit::Resource>,
    pub gaps: wit::Gaps,
}

/// Whether every resource must have an org.
#[derive(PartialEq, Eq)]
pub enum Org {
    Required,
    Optional,
}

impl Session {
    /// Reads the input and reports its problems. Empty input is an error: it is more often a failed step before
    /// this one than a wish for nothing.
    pub fn open(input: &Input, context: Context, need: Org) -> Result<Session, Error> {
        let Context { org, gvc, profile, endpoint, token } = context;
        let settings =
            Settings::resolve(Flags { org, gvc, endpoint, token, profile }, |name| std::env::var(name).ok())?;
        let lower = |setting: &Option<Setting>| {
            setting.clone().map(|Setting { value, from_flag }| wit::Setting { value, from_flag })
        };
        let defaults =
            wit::Defaults { org: lower(&settings.org), gvc: lower(&settings.gvc), org_optional: need == Org::Optional };
        let sources = input::sources(input)?;
        let engine = Engine::new(Limits::default())?;
        let wit::Reading { resources, problems, gaps } = engine.read(&sources, &defaults)?;
        terminal::problems(&problems)?;
        if resources.is_empty() { Err(Error::NoResources) } else { Ok(Session { engine, settings, resources, gaps }) }
    }
}
