//! The operator's two sets of threads: one for reconciling, and one for those who are waiting for an answer.

use tokio::runtime::{Builder, Runtime};

use crate::args::Settings;
use crate::error::Error;

const ADMISSION_THREADS: usize = 2;
/// Where both want one processor, this leaves reconciling a tenth of it.
const RECONCILING_NICENESS: i32 = 10;

/// They give way to the webhook, if there is one: a review that waits for a time slice takes ten times as long.
pub fn for_reconciling(settings: &Settings) -> Result<Runtime, Error> {
    let mut builder = Builder::new_multi_thread();
    // Elsewhere, a priority is that of the whole process.
    if cfg!(target_os = "linux") && settings.webhook_bind_address.is_some() {
        let niceness = rustix::process::getpriority_process(None).unwrap_or_default() + RECONCILING_NICENESS;
        builder.on_thread_start(move || _ = rustix::process::setpriority_process(None, niceness));
    }
    builder.enable_all().build().map_err(Error::Threads)
}

/// A call into the engine holds its thread, so slow reconciles could otherwise hold them all. What `start` spawns
/// stays on the new threads, which last as long as the process. They take the caller's priority, so call it from the
/// main thread.
pub async fn for_admission(start: impl Future<Output = Result<(), Error>> + Send + 'static) -> Result<(), Error> {
    let runtime =
        Builder::new_multi_thread().thread_name("admission").worker_threads(ADMISSION_THREADS).enable_all().build();
    let started = Box::leak(Box::new(runtime.map_err(Error::Threads)?)).spawn(start).await;
    started.map_err(|error| Error::Threads(error.into()))?
}
