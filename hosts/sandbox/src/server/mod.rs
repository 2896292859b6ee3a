//! The state that connections share, and the tasks that serve them.

pub(crate) mod access;
mod connection;
mod control;
mod exchange;
pub(crate) mod fault;
mod rate_limit;
mod registry;
pub(crate) mod request_log;
mod socket;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use tokio::net::TcpListener;
use tokio::sync::{Notify, watch};
use tokio::time::sleep_until;

use self::access::Tokens;
use self::connection::{Cutter, Listener};
use self::fault::Faults;
use self::rate_limit::RateLimit;
use self::request_log::RequestLog;
use self::socket::Watchers;
use crate::api::Api;
use crate::{Error, Options, RegistryUrl};

pub(crate) const STATUS_SOCKET_PATH: &str = "/register";

pub(crate) struct Shared {
    api: Mutex<Api>,
    pub faults: Mutex<Faults>,
    pub log: Mutex<RequestLog>,
    pub tokens: Mutex<Tokens>,
    pub watchers: Mutex<Watchers>,
    rate_limit: Option<Mutex<RateLimit>>,
    latency: Duration,
    real_registry: Option<RegistryUrl>,
    deadline_moved: Notify,
    stop: watch::Receiver<()>,
}

/// Ignores poisoning, so that one failed request cannot take the others with it.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Shared {
    pub(crate) fn new(options: Options, url: String, stop: watch::Receiver<()>) -> Result<Self, Error> {
        Ok(Self {
            api: Mutex::new(Api::new(options.clone(), url, Instant::now())?),
            faults: Mutex::new(Faults::new(options.faults, options.seed)),
            log: Mutex::new(RequestLog::open(options.request_log)?),
            tokens: Mutex::new(Tokens {
                unlimited: options.token,
                for_gvcs: options.gvc_tokens,
                for_orgs: options.org_tokens,
            }),
            watchers: Mutex::default(),
            rate_limit: options.rate_limit.map(|rate| Mutex::new(RateLimit::new(rate, Instant::now()))),
            latency: options.latency,
            real_registry: options.registry,
            deadline_moved: Notify::new(),
            stop,
        })
    }

    /// Runs `action` on the API as it is now, then tells the timer task and the status sockets what changed.
    pub(crate) fn with_api<T>(&self, action: impl FnOnce(&mut Api) -> T) -> T {
        let mut api = lock(&self.api);
        let now = Instant::now();
        api.set_time_of_day(now, SystemTime::now());
        api.advance(now);
        let deadline = api.next_deadline();
        let result = action(&mut api);
        if api.next_deadline() != deadline {
            self.deadline_moved.notify_one();
        }
        let changed = api.take_changed_workloads();
        drop(api);
        lock(&self.watchers).announce(&changed);
        result
    }

    fn within_rate_limit(&self) -> bool {
        self.rate_limit.as_ref().is_none_or(|limit| lock(limit).admits(Instant::now()))
    }

    /// Completes once the sandbox has been dropped.
    async fn stopped(&self) {
        let mut stop = self.stop.clone();
        while stop.changed().await.is_ok() {}
    }
}

pub(crate) fn spawn(listener: TcpListener, shared: &Arc<Shared>) {
    let service = control::routes()
        .fallback(exchange::handle)
        .with_state(Arc::clone(shared))
        .into_make_service_with_connect_info::<Cutter>();
    let for_shutdown = Arc::clone(shared);
    let stopped = async move { for_shutdown.stopped().await };
    tokio::spawn(axum::serve(Listener(listener), service).with_graceful_shutdown(stopped).into_future());
    tokio::spawn(keep_time(Arc::clone(shared)));
}

/// Fires timers while no request does, so that status sockets hear of a rollout when it settles.
async fn keep_time(shared: Arc<Shared>) {
    loop {
        let deadline = shared.with_api(|api| api.next_deadline());
        tokio::select! {
            () = shared.stopped() => return,
            () = shared.deadline_moved.notified() => {}
            () = sleep_until(deadline.unwrap_or_else(Instant::now).into()), if deadline.is_some() => {}
        }
    }
}
