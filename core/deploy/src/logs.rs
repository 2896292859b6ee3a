//! What a workload's containers have printed, from the platform's Loki.

use std::collections::BTreeSet;

use aileron_manifest::json::{list, text};
use aileron_model::Object;
use aileron_model::link::{ResourceId, org_path};
use aileron_protocol::api::Request;
use aileron_reconcile::reconcile::{Answer, Api, Failure};
use aileron_reconcile::rotation::{inherits, secrets_read};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

use crate::discovery;

/// Loki refuses to give more at once.
const PAGE: usize = 5000;
/// Lines arrive late and out of order, and our clock is not the platform's, so each read goes back this far.
pub const OVERLAP_MS: u64 = 60_000;
const NANOS_PER_MS: u64 = 1_000_000;

/// A time in nanoseconds, the labels of a stream, and the text.
type Line = (u64, String, String);

/// Reads one workload's lines, and gives each once.
pub struct Reader<'a> {
    api: Api<'a>,
    service: Option<String>,
    path: String,
    /// In nanoseconds. Nothing earlier is wanted.
    start: u64,
    /// Those from `start` on.
    seen: BTreeSet<Line>,
}

impl<'a> Reader<'a> {
    /// From this time in milliseconds on. With `replica`, only the replicas whose names hold that.
    pub fn new(api: Api<'a>, workload: &ResourceId, replica: Option<&str>, since: u64) -> Reader<'a> {
        let quoted = |text: &str| Value::from(text).to_string();
        let gvc = workload.gvc.as_deref().unwrap_or_default();
        let mut labels = format!("gvc={},workload={}", quoted(gvc), quoted(&workload.name));
        if let Some(replica) = replica {
            let literal = replica.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', ".");
            labels += &format!(",replica=~{}", quoted(&format!(".*{literal}.*")));
        }
        let query = utf8_percent_encode(&format!("{{{labels}}}"), NON_ALPHANUMERIC).to_string();
        let path = format!("/logs{}/loki/api/v1/query_range?query={query}", org_path(&workload.org));
        Reader { api, service: None, path, start: since.saturating_mul(NANOS_PER_MS), seen: BTreeSet::new() }
    }

    /// So many of the latest lines, oldest first. Earlier ones are never given after that.
    pub async fn last(&mut self, count: usize) -> Result<Vec<String>, Failure> {
        let lines = self.page(self.start, count.clamp(1, PAGE), "backward").await?;
        if lines.len() >= count {
            self.start = lines.first().map_or(self.start, |line| line.0);
        }
        Ok(self.unseen(lines))
    }

    /// Every line that has come since the last call.
    pub async fn next(&mut self) -> Result<Vec<String>, Failure> {
        let (mut new, mut from) = (Vec::new(), self.start);
        loop {
            let page = self.page(from, PAGE, "forward").await?;
            let next = page.last().filter(|_| page.len() >= PAGE).map(|line| line.0.max(from.saturating_add(1)));
            new.extend(self.unseen(page));
            let Some(next) = next else { break };
            from = next;
        }
        // A busy workload gets a shorter overlap, or each read would fetch pages of what is known.
        let by_time = self.seen.last().map_or(0, |line| line.0.saturating_sub(OVERLAP_MS * NANOS_PER_MS));
        let by_count = self.seen.iter().nth_back(PAGE / 2).map_or(0, |line| line.0);
        self.start = self.start.max(by_time).max(by_count);
        self.seen = self.seen.split_off(&(self.start, String::new(), String::new()));
        Ok(new)
    }

    fn unseen(&mut self, lines: Vec<Line>) -> Vec<String> {
        // One reply may have the same line twice at one time, and both count.
        let new: Vec<Line> = lines.into_iter().filter(|line| !self.seen.contains(line)).collect();
        self.seen.extend(new.iter().cloned());
        new.into_iter().map(|(_, _, text)| text).collect()
    }

    async fn page(&mut self, start: u64, limit: usize, direction: &str) -> Result<Vec<Line>, Failure> {
        if self.service.is_none() {
            self.service = Some(discovery::service(self.api, "logs").await?);
        }
        let end = self.api.host.now().saturating_add(OVERLAP_MS).saturating_mul(NANOS_PER_MS);
        let path = format!("{}&start={start}&end={end}&limit={limit}&direction={direction}", self.path);
        let request = Request { service: self.service.clone(), ..Request::get(path) };
        let reply = Value::from(self.api.send(request).await?.accepted()?.unwrap_or_default());
        let mut lines = Vec::new();
        for stream in reply["data"]["result"].as_array().ok_or(Failure::Garbled)? {
            for entry in list(&stream["values"]) {
                let line = entry[1].as_str().unwrap_or_default().trim_end_matches(['\n', '\r']);
                let time = text(&entry[0]).parse().map_err(|_| Failure::Garbled)?;
                lines.push((time, stream["stream"].to_string(), line.to_owned()));
            }
        }
        lines.sort_by_key(|line| line.0);
        Ok(lines)
    }
}

/// The secrets that a workload reads, as far as the token may reveal them. Any of them may turn up in its output.
pub async fn secrets_of(api: Api<'_>, workload: &ResourceId, fields: &Object) -> Vec<(ResourceId, Object)> {
    let gvc = match workload.parent().filter(|_| inherits(workload, fields)) {
        Some(id) => api.get(id.path()).await.ok().flatten().map(|live| (id, live)),
        None => None,
    };
    let ids = secrets_read(workload, fields, gvc.as_ref().map(|(_, live)| live));
    let replies = api.host.send_all(ids.iter().map(Request::reveal).collect(), api.concurrency).await;
    let revealed = replies.iter().map(|reply| Answer::of(reply).and_then(Answer::resource).ok().flatten());
    ids.into_iter().zip(revealed).filter_map(|(id, live)| Some((id, live?))).chain(gvc).collect()
}
