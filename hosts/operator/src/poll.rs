//! Finds drift in one org, with a paged list per kind. It only wakes objects whose resource changed: what is
//! written or deleted is always decided on a fresh read, so a stale or partial list can do no harm.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use aileron_client::Method;
use aileron_runtime::wit;
use serde_json::Value;
use tokio::time::{Instant, sleep, sleep_until};

use crate::operator::Operator;
use crate::org::{OUTAGE, Org};
use crate::store::Key;

/// The least time between lists that unclear news from the socket asks for.
const NEWS_PAUSE: Duration = Duration::from_secs(2);

/// How many workloads have their deployments read in one round, where neither the socket nor a list shows health.
const SPOT_CHECKS: usize = 50;

/// Settled objects by link, each with its fingerprint when the list began. Observers share a link.
type Watched = HashMap<String, Vec<(Key, String)>>;

/// How a list has been going.
#[derive(Default)]
struct History {
    /// What it cost last time.
    pages: usize,
    /// In a row.
    failures: u32,
}

/// Takes turns among the workloads whose health nothing shows.
#[derive(Default)]
struct SpotChecks {
    /// The link of the last one.
    after: String,
    /// By link, those of this round, each with its list's item.
    candidates: BTreeMap<String, Vec<(Key, String, String)>>,
}

impl SpotChecks {
    fn run(&mut self, operator: &Operator) {
        let mut earlier = std::mem::take(&mut self.candidates);
        let later = earlier.split_off(&format!("{}\0", self.after));
        for (link, objects) in later.into_iter().chain(earlier).take(SPOT_CHECKS) {
            for (key, fingerprint, item) in objects {
                wake(operator, &key, &fingerprint, Some(item), true);
            }
            self.after = link;
        }
    }
}

pub async fn run(operator: Arc<Operator>, org: Arc<Org>) {
    operator.wait_for_start().await;
    let interval = operator.settings.interval();
    // Orgs start at different moments, after the rush of a start, and drift further apart with every round.
    let mut due = Instant::now() + interval.mul_f64(0.25 + fastrand::f64() * 0.75);
    let (mut lists, mut spot_checks, mut is_in_doubt) = (HashMap::new(), SpotChecks::default(), false);
    loop {
        let only_with_interest = tokio::select! {
            biased;
            () = sleep_until(due) => false,
            () = org.unclear_news.notified() => true,
        };
        for (collection, watched) in settled(&operator, &org, only_with_interest) {
            poll(&operator, &org, collection, watched, &mut lists, &mut spot_checks).await;
        }
        spot_checks.run(&operator);
        // A list does not show every change to a deployment, so unclear news has them all read, once an interval.
        if !only_with_interest && is_in_doubt {
            for (_, entry) in operator.store().entries() {
                if entry.summary.org == org.name && entry.summary.interest.is_some() {
                    entry.wake(|wake| (wake.forced, wake.nudged) = (true, true));
                }
            }
        }
        is_in_doubt = only_with_interest;
        if only_with_interest {
            sleep(NEWS_PAUSE).await;
        } else {
            due = Instant::now() + interval.mul_f64(0.9 + fastrand::f64() / 5.0);
        }
    }
}

/// By collection. Objects that are not settled have timers of their own.
fn settled(operator: &Operator, org: &Org, only_with_interest: bool) -> BTreeMap<Option<String>, Watched> {
    let mut groups: BTreeMap<_, Watched> = BTreeMap::new();
    for (key, entry) in operator.store().entries() {
        let summary = &entry.summary;
        let is_wanted = summary.org == org.name
            && if only_with_interest { summary.interest.is_some() } else { summary.interval_ms.is_none() };
        if let (true, Some(link), Some(fingerprint)) = (is_wanted, &summary.link, &summary.settled) {
            let watched = groups.entry(summary.collection.clone()).or_default();
            watched.entry(link.clone()).or_default().push((key.clone(), fingerprint.clone()));
        }
    }
    groups
}

async fn poll(
    operator: &Operator,
    org: &Org,
    collection: Option<String>,
    mut watched: Watched,
    lists: &mut HashMap<String, History>,
    spot_checks: &mut SpotChecks,
) {
    let is_cheaper = |collection: &String| lists.get(collection).map_or(1, |list| list.pages.max(1)) < watched.len();
    if let (Some(collection), Some(login)) = (collection.filter(is_cheaper), org.current_login()) {
        org.wait_out_backoff().await;
        let mut count = 0;
        let each_page = |items| {
            count += 1;
            operator.metrics.requested(&org.name, wit::api::Method::Get, Some(200));
            compare(operator, org, items, &mut watched, spot_checks);
        };
        let reply = login.client.pages(Method::GET, &collection, None, each_page).await;
        let status = reply.as_ref().ok().map(|response| response.status);
        org.note_reply(status);
        if let Some(200..300) = status {
            lists.insert(collection, History { pages: count, failures: 0 });
        } else {
            operator.metrics.requested(&org.name, wit::api::Method::Get, status);
            let cause = reply
                .map_or_else(|error| error.to_string(), |response| format!("the API answered {}", response.status));
            tracing::warn!(org = org.name, collection, "cannot look for drift: {cause}");
            // A token that may not list may still read, and if not, each object will say so.
            if !matches!(status, Some(401 | 403 | 404)) {
                let list = lists.entry(collection).or_default();
                list.failures = list.failures.saturating_add(1);
                if list.failures >= OUTAGE {
                    report_outage(operator, watched, cause.into());
                }
                return;
            }
        }
    }
    for (key, fingerprint) in watched.into_values().flatten() {
        wake(operator, &key, &fingerprint, None, false);
    }
}

/// Each object hears of it once, since it is no longer ready after that.
fn report_outage(operator: &Operator, watched: Watched, cause: Arc<str>) {
    for (key, _) in watched.into_values().flatten() {
        if let Some(entry) = operator.store().get(&key)
            && entry.objects.standing().is_some_and(|standing| standing.is_ready)
        {
            entry.wake(|wake| (wake.forced, wake.outage) = (true, Some(cause.clone())));
        }
    }
}

/// Takes what this page shows out of `watched`.
fn compare(operator: &Operator, org: &Org, items: Vec<Value>, watched: &mut Watched, spot_checks: &mut SpotChecks) {
    let page = operator.poll_engine.fingerprints(&Value::from(items).to_string());
    for listed in page.inspect_err(|error| tracing::error!(org = org.name, "{error}")).unwrap_or_default() {
        for (key, fingerprint) in watched.remove(&listed.link).into_iter().flatten() {
            let is_unheard = listed.lacks_health && !org.socket_up.load(Ordering::Relaxed);
            let is_unchecked = || operator.store().get(&key).is_some_and(|entry| entry.summary.is_unchecked);
            if listed.fingerprint != fingerprint || is_unchecked() {
                wake(operator, &key, &fingerprint, Some(listed.item.clone()), is_unheard);
            } else if is_unheard {
                spot_checks.candidates.entry(listed.link.clone()).or_default().push((
                    key,
                    fingerprint,
                    listed.item.clone(),
                ));
            }
        }
    }
}

/// An object that has been reconciled since the list began knows better than the list.
fn wake(operator: &Operator, key: &Key, fingerprint: &str, seen: Option<String>, reads_deployments: bool) {
    if let Some(entry) = operator.store().get(key)
        && entry.summary.settled.as_deref() == Some(fingerprint)
    {
        entry.wake(|wake| {
            (wake.forced, wake.seen, wake.outage) = (true, seen, None);
            wake.nudged |= reads_deployments;
        });
    }
}
