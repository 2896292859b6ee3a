//! The files of one command: from bytes and charts to resources that the policies have seen.

mod chart;
pub(crate) mod decrypt;
mod environment;
mod expand;
mod layers;
mod namespaces;
mod neighbours;
mod read;
pub(crate) mod seed;
pub(crate) mod terraform;

use std::cell::Cell;
use std::collections::{BTreeSet, HashSet};

use aileron_environment::record::Record;
use aileron_environment::writer::SourceMap;
use aileron_manifest::read::Defaults;
use aileron_manifest::read::namespaces::Namespaces;
use aileron_manifest::redact::Secrets;
use aileron_manifest::wording::first_few;
use aileron_model::document::Node;
use aileron_policy::PolicyEvaluation;
use aileron_protocol::chart::ChartRef;
use aileron_protocol::command::{self, FileRole, OtherFile};
use aileron_protocol::report::Notice;
use aileron_protocol::{Host, Origin, Problem, Setting, Severity, Source};

use crate::cache::Cache;
use crate::error::{CommandError, input_error};
pub(crate) use chart::{Chart, Rendering};
pub(crate) use decrypt::syntax_error;
pub(crate) use environment::{Composed, Environment, target};
use layers::Layers;
pub(crate) use read::{Parsed, Read};

pub(crate) struct Input<'a> {
    pub host: &'a Host,
    pub files: Vec<InputFile>,
    /// What was passed over in their folders.
    other_files: Vec<OtherFile>,
    pub defaults: Defaults,
    pub namespaces: Namespaces,
    /// Where those are that give an org or a GVC.
    used_namespaces: Vec<Origin>,
    pub policies: PolicyEvaluation,
    /// The `aileron.yaml` files, and the flags that are over them.
    pub projects: Vec<Source>,
    pub rules: Vec<String>,
    pub external: Vec<String>,
    pub seed: Vec<u8>,
    /// A Terraform plan among the files has values that it does not know yet.
    pub is_partial: bool,
    /// The texts that Terraform marks as sensitive, that were encrypted, or that `${{ secrets.NAME }}` gave.
    pub sensitive: Vec<String>,
    /// If it is an environment's.
    pub environment: Option<Environment>,
    /// Something was left out for want of a key or a value, which only lint and graph allow.
    pub has_unread: bool,
    /// What charts take for now, if not the clock.
    now: Option<u64>,
    layers: Layers,
    has_decrypted: bool,
    /// What the variables start with that `${{ secrets.NAME }}` reads.
    secret_prefix: String,
    /// The user has heard the warnings on this input, and is told only of errors from now on.
    pub is_warned: bool,
    pub lasting_seed: Option<Vec<u8>>,
    cache: Option<Cache>,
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
    /// If `source` was written anew: decrypted, filled in, or laid over.
    pub source_map: Option<SourceMap>,
}

/// What an input is read with besides its files.
#[derive(Clone, Default)]
pub(crate) struct Context {
    /// The variables and the promoted images that an environment keeps from its last deploy.
    pub earlier: Record,
    /// The same as they are recorded, before a promotion is laid over them.
    pub deployed: Record,
    pub pinning: Pinning,
    /// What charts are to take for now.
    pub now: Option<u64>,
    /// It has been read before, so only errors are told.
    pub is_warned: bool,
    /// Only the names of its resources are wanted.
    pub is_neighbour: bool,
    /// What an editor's earlier checks have found.
    pub cache: Option<Cache>,
}

/// Where an environment's pins are from.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Pinning {
    #[default]
    Recorded,
    /// A promotion is reading the files, to find what to pin.
    Pending,
    /// It has made them.
    New,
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
        Input::open_in(host, given, need, &Context::default()).await
    }

    /// The same, for a command that knows more.
    pub async fn open_in(
        host: &'a Host,
        mut given: command::Input,
        need: Need,
        context: &Context,
    ) -> Result<Input<'a>, CommandError> {
        let (expands, choice) = (given.expands, given.environment.take());
        let mut input = Input::unrendered(host, given, need)?;
        (input.now, input.is_warned, input.cache) = (context.now, context.is_warned, context.cache.clone());
        match &choice {
            Some(choice) => input.compose(choice, context).await?,
            None => {
                input.refuse_placeholders()?;
                input.decrypt_files().await?;
                input.render_charts(0).await?;
            }
        }
        input.tell_of_other_files()?;
        input.find_namespaces()?;
        if expands {
            input.convert_terraform()?;
            input.expand_releases().await?;
        }
        input.let_charts_override_gvc();
        if choice.is_some() && !context.is_neighbour {
            // Reading the input tells of a manifest that is unsound, and the job's own may be among those.
            if let Some(resources) = input.sound_resources() {
                input.check_job(&resources)?;
                Box::pin(input.check_neighbours(resources)).await?;
            }
        }
        Ok(input)
    }

    /// For a release, whose history says how its chart is to be rendered.
    pub fn unrendered(host: &'a Host, given: command::Input, need: Need) -> Result<Input<'a>, CommandError> {
        let command::Input {
            files,
            other_files,
            projects,
            org,
            gvc,
            policies,
            rules,
            external,
            seed,
            lasting_seed,
            sensitive,
            ..
        } = given;
        let file = |(command::InputFile { source, role, project, is_policy }, index)| InputFile {
            index,
            is_policy,
            source,
            role,
            project,
            chart: (role == FileRole::Chart).then(|| Chart::new(ChartRef::Input(index))),
            documents: Cell::default(),
            source_map: None,
        };
        Ok(Input {
            host,
            files: files.into_iter().zip(0..).map(file).collect(),
            other_files,
            defaults: Defaults { org, gvc, org_optional: need != Need::OrgAndGvc, gvc_optional: need == Need::Nothing },
            namespaces: Namespaces::default(),
            used_namespaces: Vec::new(),
            policies: PolicyEvaluation::new(policies)?,
            projects,
            rules,
            external,
            seed,
            is_partial: false,
            has_decrypted: !sensitive.is_empty(),
            sensitive,
            environment: None,
            has_unread: false,
            secret_prefix: String::new(),
            now: None,
            layers: Layers::default(),
            is_warned: false,
            cache: None,
            lasting_seed,
        })
    }

    fn tell_of_other_files(&self) -> Result<(), CommandError> {
        let names: Vec<&String> = self.other_files.iter().map(|file| &file.name).collect();
        if names.is_empty() {
            return Ok(());
        }
        let note = format!("no manifest is in {}", first_few(&names));
        self.tell(&[Origin::default().report(Severity::Skipped, note)])
    }

    /// Those that were passed over, though nothing showed them to be another tool's.
    fn unknown_files(&self) -> impl Iterator<Item = &String> {
        self.other_files.iter().filter(|file| !file.is_known).map(|file| &file.name)
    }

    /// For output that another tool will prune by. Nothing here can tell whether it is about to.
    pub fn refuse_unknown_files(&self) -> Result<(), Problem> {
        self.unknown_files().next().map_or(Ok(()), |name| Err(input_error(unknown_file(name))))
    }

    /// A chart is told the GVC, and may well make one of its own.
    pub fn let_charts_override_gvc(&mut self) {
        if let Some(Setting { from_flag, .. }) = &mut self.defaults.gvc {
            *from_flag &= self.files.iter().any(|file| file.role != FileRole::Chart);
        }
    }

    /// Only lint and graph do without a key or a secret.
    fn allows_missing(&self) -> bool {
        self.defaults.gvc_optional
    }

    /// Whether it has secret values that are in no file as they are.
    pub fn has_runtime_secrets(&self) -> bool {
        self.has_decrypted || self.environment.is_some() && !self.sensitive.is_empty()
    }

    /// Those that are known to be secret before any manifest is read.
    pub fn secrets(&self) -> Secrets {
        let mut secrets = Secrets::default();
        for text in &self.sensitive {
            secrets.add_text(text);
        }
        secrets
    }

    /// Tells the user of the problems, and fails if one is an error.
    pub fn tell(&self, problems: &[Problem]) -> Result<(), CommandError> {
        // That a policy is not a resource goes without saying when it is in force. So it does with an expanded
        // Release, and with a Namespace that was read.
        let policies: HashSet<_> =
            self.files.iter().filter(|file| file.is_policy).map(|file| &file.source.name).collect();
        let releases = self.files.iter().filter_map(|file| file.chart.as_ref()?.origin());
        let used: BTreeSet<_> =
            releases.chain(&self.used_namespaces).map(|origin| (&origin.file, origin.position)).collect();
        let is_used = |Origin { file, position }: &Origin| policies.contains(file) || used.contains(&(file, *position));
        let mut news = Vec::new();
        for problem in problems {
            let is_obvious = problem.severity == Severity::Skipped && is_used(&problem.origin);
            if problem.is_error() || !self.is_warned && !is_obvious {
                news.push(problem.clone());
            }
        }
        self.trace(news.iter_mut().map(|problem| &mut problem.origin));
        if !self.sensitive.is_empty() && !news.is_empty() {
            self.secrets().mask_problems(&mut news);
        }
        tell(self.host, news)
    }
}

/// Why nothing may be pruned while this file is passed over.
pub(crate) fn unknown_file(name: &str) -> String {
    format!(
        "{name} holds no manifest, as a failed step may leave one; if it is some other file, list it under `exclude` \
         in aileron.yaml"
    )
}

/// Tells the user of the problems, and fails if one is an error.
pub(crate) fn tell(host: &Host, problems: Vec<Problem>) -> Result<(), CommandError> {
    let has_error = problems.iter().any(Problem::is_error);
    host.tell(Notice::Problems(problems));
    if has_error { Err(CommandError::Reported) } else { Ok(()) }
}
