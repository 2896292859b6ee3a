//! The CLI as a job's host: it sends requests, renders charts, calls policies, and shows what the engine has to say.

use std::cell::{OnceCell, RefCell};
use std::convert::Infallible;
use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::sync::Arc;

use aileron_client::{Client, Settings};
use aileron_runtime::wit::report::Notice;
use aileron_runtime::wit::{Completion, Effect, Output, Task};
use aileron_runtime::{EngineError, Host, json_schema, stop_signal};
use tokio::runtime::Builder;
use tokio::sync::Notify;

use crate::charts::Charts;
use crate::checkers::Checkers;
use crate::engine::engine;
use crate::error::Error;
use crate::input::{is_confined, variable};
use crate::output_store::OutputStore;
use crate::policy::LoadedPolicies;
use crate::progress::Progress;
use crate::report::{self, RunMode};
use crate::{environment, findings, images, terminal};

#[derive(Default)]
pub struct Console {
    /// For a job that sends requests.
    pub api: Option<Api>,
    pub charts: RefCell<Charts>,
    pub checkers: RefCell<Option<Checkers>>,
    pub policies: RefCell<LoadedPolicies>,
    /// For `aileron test`: the file of cases, which the paths in it are relative to.
    pub suite: PathBuf,
    pub outputs: OutputStore,
    pub progress: RefCell<Progress>,
    /// A release command's plan is printed before it is carried out.
    pub shows_plan: bool,
    /// For that plan.
    pub heading: report::Heading,
    /// Findings get one line each, for a log of which little is seen.
    pub is_terse: bool,
    /// The file that an environment's paths are relative to.
    pub project: PathBuf,
    /// The org that a promotion copies images from, and who may read them.
    pub image_source: Option<(String, Settings)>,
    pub log_output: LogOutput,
}

/// Where containers' lines go.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum LogOutput {
    /// They are not the command's result.
    #[default]
    Messages,
    Result,
    /// The same, and the command has no other work once nobody reads them.
    OnlyResult,
}

pub struct Api {
    settings: Settings,
    client: OnceCell<Client>,
    /// With this, an interrupt after the first request ends the work under way, and not the process.
    interrupt: Option<Arc<Notify>>,
}

impl Api {
    pub fn for_reading(settings: Settings) -> Result<Option<Api>, Error> {
        Ok(Some(Api { client: Client::new(settings.connection()?)?.into(), settings, interrupt: None }))
    }

    /// It logs in with the first request, so that lint has its say without a token.
    pub fn for_writing(settings: Settings) -> Option<Api> {
        Some(Api { settings, client: OnceCell::new(), interrupt: Some(Arc::default()) })
    }

    fn client(&self) -> Result<&Client, Error> {
        if let Some(client) = self.client.get() {
            return Ok(client);
        }
        let client = Client::new(self.settings.connection()?)?;
        if let Some(interrupt) = self.interrupt.clone() {
            tokio::spawn(watch_signals(interrupt));
        }
        Ok(self.client.get_or_init(|| client))
    }
}

impl Console {
    /// Only a job that uses the network pays for starting threads.
    pub fn run(self, task: Task) -> Result<Output, Error> {
        let runtime = match self.api {
            Some(_) => Builder::new_multi_thread().enable_all().build(),
            None => Builder::new_current_thread().build(),
        };
        let runtime = runtime.map_err(|cause| Error::Start { what: "threads".to_owned(), cause })?;
        // It lasts until the process ends, since nothing else would act on a signal while the result is printed.
        ManuallyDrop::new(runtime).block_on(engine()?.run(task, &self))
    }

    async fn warn_of_delays(&self, client: &Client) -> Infallible {
        loop {
            self.show(Notice::Warning(client.warning().await));
        }
    }
}

impl Host for Console {
    type Error = Error;

    async fn perform(&self, effect: Effect) -> Result<Completion, Error> {
        let failed = |error: &dyn std::error::Error| Completion::Failed(error.to_string());
        Ok(match (effect, &self.api) {
            (Effect::Api(request), Some(api)) => {
                let on_read = |count| self.progress.borrow().read(count);
                let client = api.client()?;
                tokio::select! {
                    reply = aileron_runtime::send(client, request, on_read) => Completion::Reply(reply),
                    never = self.warn_of_delays(client) => match never {},
                }
            }
            (Effect::CheckSocket, Some(api)) => {
                let status = api.client()?.check_socket(variable("CPLN_WORKLOAD_STATUS_URL").as_deref()).await;
                status.map_or_else(|error| failed(&error), Completion::Socket)
            }
            (Effect::Render(request), _) => {
                self.charts.borrow_mut().render(request).map_or_else(|error| failed(&error), Completion::Rendered)
            }
            (Effect::ReadFiles(path), _) => {
                environment::files(&self.project, &path, false).unwrap_or_else(|error| failed(&error))
            }
            (Effect::ReadManifests(path), _) => {
                environment::files(&self.project, &path, true).unwrap_or_else(|error| failed(&error))
            }
            (Effect::StartCheckers((input, count)), _) => {
                self.checkers.replace(Some(Checkers::start(&input, count)));
                Completion::Started
            }
            (Effect::QueueShares(shares), _) if let Some(checkers) = &*self.checkers.borrow() => {
                Completion::CheckedShares(checkers.queue(shares))
            }
            (Effect::FinishCheckers, _) if let Some(checkers) = self.checkers.take() => {
                Completion::CheckedShares(checkers.finish())
            }
            (Effect::ReadVariables(names), _) => {
                Completion::Variables(names.iter().map(|name| variable(name)).collect())
            }
            (Effect::OpenKey(age_files), _) => {
                aileron_keys::data_key(&age_files).map_or_else(|error| failed(&error), Completion::Bytes)
            }
            // The file says which servers `sops` is to call, with the credentials of whoever runs this.
            (Effect::RunSops(_), _) if is_confined() => failed(&Error::SopsInRepository),
            (Effect::RunSops(file), _) => aileron_keys::run_sops(&file.name, &file.bytes)
                .map_or_else(|error| failed(&error), |text| Completion::Bytes(Some(text))),
            (Effect::ResolveImage(image), _) => {
                images::digest(image).map_or_else(|error| failed(&error), Completion::Digest)
            }
            (Effect::CopyImage((from, to)), Some(api)) => {
                let copied = images::copy(from, self.image_source.as_ref(), to, api.client()?).await;
                copied.map_or_else(|error| failed(&error), |()| Completion::Stored(String::new()))
            }
            (Effect::CallPolicies(calls), _) => Completion::Answers(self.policies.borrow().call(&calls)),
            (Effect::LoadPolicies(paths), _) => {
                let paths: Vec<_> = paths.iter().map(|path| crate::project::beside(&self.suite, path)).collect();
                let mut policies = self.policies.borrow_mut();
                policies.load(&paths)?;
                Completion::Policies(policies.set())
            }
            (Effect::CheckSchema((schema, value)), _) => {
                json_schema::check(&schema, &value).map_or_else(Completion::Failed, Completion::Mistakes)
            }
            (Effect::PrepareOutput, _) => {
                self.outputs.prepare().map_or_else(|error| failed(&error), |()| Completion::Stored(String::new()))
            }
            (Effect::StoreOutput((link, value)), _) => {
                self.outputs.store(&link, &value).map_or_else(|error| failed(&error), Completion::Stored)
            }
            _ => return Err(EngineError::Bug("a command asked for what the CLI does not do".to_owned()).into()),
        })
    }

    fn show(&self, notice: Notice) {
        let mut progress = self.progress.borrow_mut();
        match notice {
            Notice::Stage((activity, total)) => progress.begin(activity, total),
            Notice::Waiting((title, reason)) => progress.waiting(&title, &reason),
            Notice::Finished(title) => progress.finished(&title),
            Notice::Warning(text) => progress.aside(|| terminal::warning(text)),
            Notice::Problems(problems) => progress.aside(|| terminal::problems(&problems)),
            Notice::Findings(findings) => progress.aside(|| findings::tell(&findings, self.is_terse)),
            // If standard output is broken, printing the result tells of it.
            Notice::Plan((entries, jobs)) if self.shows_plan => {
                let heading = report::Heading { jobs, ..self.heading.clone() };
                progress.aside(|| _ = report::print(&entries, crate::args::Format::Text, RunMode::Plan, &heading));
            }
            Notice::Info(text) => progress.aside(|| terminal::say(terminal::printable(&text))),
            Notice::Logs(lines) if self.log_output == LogOutput::Messages => progress.aside(|| {
                for line in lines {
                    terminal::say(format_args!("  | {}", terminal::log_line(&line)));
                }
            }),
            Notice::Logs(lines) => {
                if terminal::print_logs(&lines).is_err() && self.log_output == LogOutput::OnlyResult {
                    std::process::exit(0);
                }
            }
            Notice::Plan(_) => {}
        }
    }

    async fn interrupted(&self) {
        match self.api.as_ref().and_then(|api| api.interrupt.as_ref()) {
            Some(interrupt) => interrupt.notified().await,
            None => std::future::pending().await,
        }
    }
}

/// The first signal lets requests under way finish, and the summary print. The second does not wait.
async fn watch_signals(interrupt: Arc<Notify>) {
    stop_signal().await;
    terminal::say("Stopping once the requests under way are done. Interrupt again to stop now.");
    interrupt.notify_one();
    stop_signal().await;
    std::process::exit(1);
}
