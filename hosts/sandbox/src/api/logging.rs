//! What workloads log, and the route that reads it.

use std::time::{Instant, SystemTime};

use serde_json::Value;

use super::route::Route;
use super::{Api, Reply, Request};
use crate::address::Address;
use crate::json::{at, items, text};
use crate::kind::Kind;
use crate::logs::{Query, Stream};
use crate::refusal::Refusal;
use crate::{Error, stamp, status};

const CRASH: [&str; 3] =
    ["Error: the sandbox simulates a crash for this image", "    at main (sandbox:1)", "Exited with code 1"];

impl Api {
    /// Says what time of day an instant is. The two clocks drift apart, as when the machine sleeps.
    pub(crate) fn set_time_of_day(&mut self, instant: Instant, time: SystemTime) {
        self.time_of_day = (instant, time);
    }

    /// Logs a line from the first container in the first location. The workload need not exist.
    pub(crate) fn log_for(&mut self, link: &str, line: &str) -> Result<(), Error> {
        let address = match Route::parse(link) {
            Some(Route::Item(address)) if address.kind == Kind::Workload => address,
            _ => return Err(Error::NotAWorkload(link.to_owned())),
        };
        let workload = self.store.get(&address).map_or(&Value::Null, |stored| &stored.object);
        let location = status::locations(self.store.gvc_of(&address)).first().copied().unwrap_or_default();
        let stream = stream(&address, location, &replica(&address, workload), &workload["spec"]["containers"][0]);
        self.log(&stream, line);
        Ok(())
    }

    pub(super) fn log(&mut self, stream: &Stream, line: &str) {
        self.logs.add(stream, line, self.unix_time(), self.now);
    }

    pub(super) fn log_start(&mut self, address: &Address) {
        for (stream, image) in self.running_containers(address) {
            self.log(&stream, &format!("Starting {image}"));
        }
    }

    pub(super) fn log_crashes(&mut self, address: &Address) {
        for (stream, _) in self.running_containers(address).iter().filter(|(_, image)| status::crashes(image)) {
            for line in CRASH {
                self.log(stream, line);
            }
        }
    }

    pub(super) fn query_logs(&self, org: &str, request: &Request) -> Result<Reply, Refusal> {
        let query = Query::parse(request, self.unix_time())?;
        Ok(Reply::ok(self.logs.answer(org, &query, self.now, self.options.log_delay)))
    }

    /// The stream and the image of each container of the latest version, in each location that is not suspended.
    fn running_containers(&self, address: &Address) -> Vec<(Stream, String)> {
        let Some(workload) = self.store.get(address).map(|stored| &stored.object) else { return Vec::new() };
        let replica = replica(address, workload);
        let mut running = Vec::new();
        for location in status::locations(self.store.gvc_of(address)) {
            if status::replicas_in(workload, location) == 0 {
                continue;
            }
            for container in items(at(workload, "spec.containers")) {
                running.push((stream(address, location, &replica, container), text(&container["image"]).to_owned()));
            }
        }
        running
    }

    fn unix_time(&self) -> u128 {
        let (instant, time) = self.time_of_day;
        stamp::unix_nanoseconds(time) + self.now.saturating_duration_since(instant).as_nanos()
    }
}

pub(super) fn stream(workload: &Address, location: &str, replica: &str, container: &Value) -> Stream {
    Stream {
        org: workload.org.clone(),
        gvc: workload.gvc.clone().unwrap_or_default(),
        workload: workload.name.clone(),
        location: location.to_owned(),
        replica: replica.to_owned(),
        container: text(&container["name"]).to_owned(),
    }
}

/// Starts with the name that the version has in a deployment.
fn replica(address: &Address, workload: &Value) -> String {
    format!("{}-{:05}-0", address.name, workload["version"].as_u64().unwrap_or_default())
}
