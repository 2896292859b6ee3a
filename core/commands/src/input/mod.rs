//! The files of one command: from bytes and charts to resources that the policies have seen.

mod chart;
mod expand;
mod read;
pub(crate) mod seed;
pub(crate) mod terraform;

use std::cell::Cell;
use std::collections::{BTreeSet, HashSet};

use aileron_manifest::read::Defaults;
use aileron_model::document::Node;
use aileron_policy::PolicyEvaluation;
use aileron_protocol::command::{self, FileRole};
use aileron_protocol::report::Notice;
use aileron_protocol::{Host, Origin, Problem, Setting, Severity, Source};

use crate::error::CommandError;
pub(crate) use chart::{Chart, Rendering};
pub(crate) use read::{Parsed, Read};

pub(crate) struct Input<'a> {
    pub host: &'a Host,
    pub files: Vec<InputFile>,
    pub defaults: Defaults,
    pub policies: PolicyEvaluation,
    /// The `aileron.yaml` files, and the flags that are over them.
    pub projects: Vec<Source>,
    pub rules: Vec<String>,
    pub external: Vec<String>,
    pub seed: Vec<u8>,
    /// A Terraform plan among the files has values that it does not know yet.
    pub is_partial: bool,
    /// The texts that Terraform marks as sensitive.
    pub sensitive: Vec<String>,
    /// The user has heard the warnings on this input, and is told only of errors from now on.
    pub is_warned: bool,
    lasting_seed: Option<Vec<u8>>,
}

pub(crate) struct InputFile {
    /// For a chart, what it was last rendered to.
    pub source: Source,
    pub role: FileRole,
    /// Its Guardrails and Plugins are in force.
    pub is_policy: bool,
    /// Of the host's file that it is, or comes from.
    pub index: u32,
    /// An index into [`Input::projects`].
    pub project: Option<u32>,
    /// That of an input, or of a Release among the files.
    pub chart: Option<Chart>,
    /// Those of `source`, from when it was searched for Releases until it is read.
    documents: Cell<Option<Vec<Node>>>,
}

/// What must be known of a resource in the `cpln` form.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Need {
    Nothing,
    Gvc,
    OrgAndGvc,
}

impl<'a> Input<'a> {
    /// With every chart rendered, and everything that stands for resources expanded.
    pub async fn open(host: &'a Host, given: command::Input, need: Need) -> Result<Input<'a>, CommandError> {
        let expands = given.expands;
        let mut input = Input::unrendered(host, given, need)?;
        input.render_charts(0).await?;
        if expands {
            input.convert_terraform()?;
            input.expand_releases().await?;
        }
        input.let_charts_override_gvc();
        Ok(input)
    }

    /// For a release, whose history says how its chart is to be rendered.
    pub fn unrendered(host: &'a Host, given: command::Input, need: Need) -> Result<Input<'a>, CommandError> {
        let command::Input { files, projects, org, gvc, policies, rules, external, seed, lasting_seed, .. } = given;
        let file = |(command::InputFile { source, role, project, is_policy }, index)| InputFile {
            index,
            is_policy,
            source,
            role,
            project,
            chart: (role == FileRole::Chart).then(|| Chart::of_input(index)),
            documents: Cell::default(),
        };
        Ok(Input {
            host,
            files: files.into_iter().zip(0..).map(file).collect(),
            defaults: Defaults { org, gvc, org_optional: need != Need::OrgAndGvc, gvc_optional: need == Need::Nothing },
            policies: PolicyEvaluation::new(policies)?,
            projects,
            rules,
            external,
            seed,
            is_partial: false,
            sensitive: Vec::new(),
            is_warned: false,
            lasting_seed,
        })
    }

    /// A chart is told the GVC, and may well make one of its own.
    pub fn let_charts_override_gvc(&mut self) {
        if let Some(Setting { from_flag, .. }) = &mut self.defaults.gvc {
            *from_flag &= self.files.iter().any(|file| file.role != FileRole::Chart);
        }
    }

    /// Tells the user of the problems, and fails if one is an error.
    pub fn tell(&self, problems: &[Problem]) -> Result<(), CommandError> {
        // That a policy is not a resource goes without saying when it is in force, and so with an expanded Release.
        let policies: HashSet<_> =
            self.files.iter().filter(|file| file.is_policy).map(|file| &file.source.name).collect();
        let releases = self.files.iter().filter_map(|file| file.chart.as_ref()?.origin());
        let releases: BTreeSet<_> = releases.map(|origin| (&origin.file, origin.position)).collect();
        let is_used =
            |Origin { file, position }: &Origin| policies.contains(file) || releases.contains(&(file, *position));
        let mut news = Vec::new();
        for problem in problems {
            let is_obvious = problem.severity == Severity::Skipped && is_used(&problem.origin);
            if problem.is_error() || !self.is_warned && !is_obvious {
                news.push(problem.clone());
            }
        }
        self.trace(news.iter_mut().map(|problem| &mut problem.origin));
        tell(self.host, news)
    }
}

/// Tells the user of the problems, and fails if one is an error.
pub(crate) fn tell(host: &Host, problems: Vec<Problem>) -> Result<(), CommandError> {
    let has_error = problems.iter().any(Problem::is_error);
    host.tell(Notice::Problems(problems));
    if has_error { Err(CommandError::Reported) } else { Ok(()) }
}
