//! What every command that reads manifests starts with.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use aileron_client::{Flags, Setting, Settings};
use aileron_runtime::wit::run::RenderRequest;
use aileron_runtime::{Engine, EngineError, Limits, wit};

use crate::args::{Context, Input, Policy, Rules};
use crate::error::{COULD_NOT_RUN, Error};
use crate::files::{Files, Listed, Manifests};
use crate::findings::text;
use crate::input::from_here;
use crate::policy::{self, InForce};
use crate::project::Shared;
use crate::{charts, terminal};

/// The engine, the settings, and the files to read under them.
pub struct Session {
    pub engine: &'static Engine,
    pub settings: Settings,
    pub files: Files,
    pub policies: InForce,
    /// The user has heard the warnings on this input, and is told only of errors from now on.
    pub is_warned: bool,
    defaults: wit::Defaults,
}

/// What must be known of a resource in the `cpln` form.
#[derive(PartialEq, Eq)]
pub enum Need {
    Nothing,
    Gvc,
    OrgAndGvc,
}

pub fn engine() -> Result<&'static Engine, Error> {
    static ENGINE: LazyLock<Result<Engine, EngineError>> = LazyLock::new(|| {
        Engine::uninterruptible(Limits::default(), |error| {
            terminal::error(error);
            std::process::exit(COULD_NOT_RUN.into());
        })
    });
    Ok(ENGINE.as_ref().map_err(EngineError::clone)?)
}

/// The `aileron.yaml` for `anchor` comes after the variables, and before the profile.
pub fn settings(Context { org, gvc, profile, endpoint, token }: Context, anchor: &Path) -> Result<Settings, Error> {
    let project = Shared::near(anchor)?;
    let variable = |name: &str| {
        let of_project = [("CPLN_ORG", &project.org), ("CPLN_GVC", &project.gvc)].into_iter().find(|it| it.0 == name);
        std::env::var(name).ok().filter(|value| !value.is_empty()).or(of_project.and_then(|it| it.1.clone()))
    };
    Ok(Settings::resolve(Flags { org, gvc, endpoint, token, profile }, variable)?)
}

pub fn lower(setting: &Option<Setting>) -> Option<wit::Setting> {
    setting.clone().map(|Setting { value, from_flag }| wit::Setting { value, from_flag })
}

impl Session {
    /// Without `policy`, none is loaded, not even a project's.
    pub fn open(input: &Input, context: Context, need: Need, policy: Option<Policy>) -> Result<Session, Error> {
        let listed = Files::list(input)?;
        let settings = settings(context, &listed.iter().find_map(Listed::anchor).unwrap_or_default())?;
        let mut job = charts::job(None, &settings)?;
        job.namespace = policy.as_ref().and_then(|it| it.namespace.clone());
        let mut files = Files::read(input, listed, &job)?;
        crate::expand::terraform(&mut files, job.org.as_deref())?;
        crate::expand::releases(&mut files, &job)?;
        Session::over(files, settings, need, policy)
    }

    /// The same, for files that are read already.
    pub fn over(files: Files, settings: Settings, need: Need, policy: Option<Policy>) -> Result<Session, Error> {
        // A chart is told the GVC, and may well make one of its own.
        let gvc = lower(&settings.gvc).map(|it| wit::Setting { from_flag: it.from_flag && !files.are_charts(), ..it });
        let (org_optional, gvc_optional) = (need != Need::OrgAndGvc, need == Need::Nothing);
        let (defaults, engine) =
            (wit::Defaults { org: lower(&settings.org), gvc, org_optional, gvc_optional }, engine()?);
        let shared = Shared::of(&files, policy.is_some())?;
        let policies = match policy {
            Some(Policy { policy, namespace, plugin_logs }) => {
                let of_project =
                    shared.policy.iter().map(|path| Path::new(".").join(from_here(path)).components().collect());
                let paths: Vec<PathBuf> = of_project.chain(policy).collect();
                InForce::load(engine, &policy::loader(), &paths, namespace, plugin_logs)?
            }
            None => InForce::default(),
        };
        Ok(Session { engine, settings, files, policies, is_warned: false, defaults })
    }

    /// Reads the resources, as the plugins leave them, and reports their problems. Empty input is an error: it is more
    /// often a failed step before this one than a wish for nothing.
    pub fn read(&mut self, with_edits: bool) -> Result<wit::Reading, Error> {
        let mut reading = self.read_silently(with_edits)?;
        self.tell(&reading.problems)?;
        self.files.trace(reading.resources.iter_mut().map(|resource| &mut resource.origin));
        if reading.resources.is_empty() { Err(Error::NoResources) } else { Ok(reading) }
    }

    /// The caller must tell of the problems, and stop at an error.
    pub fn read_silently(&mut self, with_edits: bool) -> Result<wit::Reading, Error> {
        let sources = self.sources();
        self.policies.settle(|screening| self.engine.read(&sources, &self.defaults, screening, with_edits))
    }

    /// The charts, as they were last rendered.
    pub fn charts(&self) -> Vec<wit::RenderedChart> {
        let lower = |file: &Manifests| Some(file.chart.as_ref()?.lower(*file.rendered.clone()?, self.defaults.clone()));
        self.files.manifests.iter().filter_map(lower).collect()
    }

    /// Renders a chart again. Unless that is a trial or a decoy, the result is what is read from then on.
    pub fn render(&mut self, request: RenderRequest) -> Result<wit::RenderedChart, Error> {
        if let Some(value) = request.gvc.clone() {
            self.defaults.gvc = Some(wit::Setting { value, from_flag: false });
        }
        let is_kept = !request.is_trial && !request.drawing.is_decoy;
        let file = self.files.charts().nth(request.chart as usize).ok_or(Error::NotOneChart(0))?;
        let chart = file.chart.as_mut().ok_or(Error::NotOneChart(0))?;
        let rendered = chart.render_as(request)?;
        let lowered = chart.lower(rendered.clone(), self.defaults.clone());
        if is_kept {
            file.take_in(rendered);
            self.policies.forget_answers();
        }
        Ok(lowered)
    }

    pub fn sources(&self) -> Vec<wit::Source> {
        self.files.manifests.iter().map(|file| file.source.clone()).collect()
    }

    /// That a policy is not a resource goes without saying when it is in force, and so with a Release that is expanded.
    pub fn tell(&self, problems: &[wit::Problem]) -> Result<(), Error> {
        let is_used = |origin: &wit::Origin| self.policies.has(&origin.file) || self.files.expanded.contains(origin);
        let is_news = |it: &&wit::Problem| it.severity != wit::Severity::Skipped || !is_used(&it.origin);
        let mut problems: Vec<_> = problems.iter().filter(is_news).cloned().collect();
        problems.retain(|problem| !self.is_warned || problem.severity == wit::Severity::Error);
        self.files.trace(problems.iter_mut().map(|problem| &mut problem.origin));
        terminal::problems(&problems)
    }

    /// Makes lint's safe fixes in memory. They are the same whatever the policies, whose answers they would outdate.
    pub fn fix(&mut self, rules: &Rules) -> Result<Vec<wit::Fixed>, Error> {
        let job = self.job(rules, true, |bytes| bytes.clone());
        let checked = InForce::default().settle(|screening| self.engine.check(&job, screening))?;
        let fixed = checked.map_err(terminal::fatal)?.fixed;
        for wit::Fixed { input, bytes, .. } in &fixed {
            self.files.manifests.get_mut(*input as usize).into_iter().for_each(|it| it.source.bytes.clone_from(bytes));
        }
        Ok(fixed)
    }

    /// Lints the files, and tells of what guardrails only audit. Their bytes go to the engine, so nothing can be read
    /// after this, unless a chart is to be rendered again.
    pub fn check(&mut self, rules: &Rules) -> Result<wit::Checked, Error> {
        let is_read_again = self.files.renderings().any(|rendered| !rendered.draws.is_empty());
        let job = self.job(rules, false, |bytes| if is_read_again { bytes.clone() } else { std::mem::take(bytes) });
        let checked = self.policies.settle(|screening| self.engine.check(&job, screening))?;
        let mut checked = checked.map_err(terminal::fatal)?;
        self.files.trace(checked.findings.iter_mut().map(|finding| &mut finding.origin));
        checked.findings.retain(|finding| !self.is_warned || finding.severity == wit::Severity::Error);
        for audit in checked.findings.extract_if(.., |finding| finding.severity == wit::Severity::Audit) {
            terminal::labelled(terminal::FAINT, "audit", text::in_brief(&audit));
        }
        Ok(checked)
    }

    fn job(&mut self, rules: &Rules, fix: bool, get: impl Fn(&mut Vec<u8>) -> Vec<u8>) -> wit::Job {
        let input = |file: &mut Manifests| {
            let source = wit::Source { name: file.source.name.clone(), bytes: get(&mut file.source.bytes) };
            wit::Input { source, project: file.project }
        };
        let variable = std::env::var("AILERON_RULES").unwrap_or_default();
        wit::Job {
            inputs: self.files.manifests.iter_mut().map(input).collect(),
            projects: self.files.projects.clone(),
            rules: variable.split(',').map(str::to_owned).chain(rules.rule.clone()).collect(),
            external: rules.external.clone(),
            defaults: self.defaults.clone(),
            fix,
        }
    }
}
