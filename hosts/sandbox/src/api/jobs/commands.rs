//! A workload's `-command` routes.

use std::time::Duration;

use axum::http::StatusCode;
use serde_json::{Value, json};

use super::job::{Job, Stage, foresee};
use super::{Command, overrides};
use crate::address::Address;
use crate::api::{Api, Reply, Request};
use crate::json::{at, set, text};
use crate::refusal::{Refusal, require};
use crate::{stamp, status};

impl Api {
    pub(in crate::api) fn post_command(
        &mut self,
        address: &Address,
        body: &Value,
        dry_run: bool,
    ) -> Result<Reply, Refusal> {
        if self.find(address)?.departing {
            return Err(Refusal::Conflict(format!("{address} is being deleted")));
        }
        let (spec, tags) = (&body["spec"], &body["tags"]);
        require(tags.is_null() || tags.is_object(), || "\"tags\" must be of type object".to_owned())?;
        let location = text(&spec["location"]);
        require(status::locations(self.store.gvc_of(address)).contains(&location), || {
            format!("\"spec.location\" must name a location in which {address} has a deployment")
        })?;

        let (id, now) = (stamp::uuid(), stamp::timestamp());
        let link = format!("{address}/-command/{id}");
        let object = json!({
            "id": id,
            "kind": "command",
            "type": body["type"],
            "tags": if tags.is_null() { json!({}) } else { tags.clone() },
            "spec": spec,
            "created": now,
            "lastModified": now,
            "lifecycleStage": Stage::Completed,
            "links": [{ "rel": "self", "href": link }, { "rel": "workload", "href": address.to_string() }],
        });
        let job = match text(&body["type"]) {
            "runCronWorkload" => Some(self.prepare_job(address, id, spec)?),
            "stopReplica" if text(&spec["replica"]).is_empty() => {
                return Err(Refusal::Invalid("\"spec.replica\" is required".to_owned()));
            }
            "stopReplica" => None,
            _ => return Err(Refusal::Invalid("\"type\" must be one of runCronWorkload, stopReplica".to_owned())),
        };
        if dry_run {
            return Ok(Reply::empty(StatusCode::OK));
        }
        if job.is_none() {
            self.stop_jobs(address, |job| job.location == location && spec["replica"] == job.replica());
        }
        let job = job.map(|(job, duration)| self.start_job(job, duration));
        self.jobs.commands.entry(address.clone()).or_default().push(Command { object, job });
        Ok(Reply { location: Some(link), ..Reply::empty(StatusCode::CREATED) })
    }

    pub(in crate::api) fn command(&self, address: &Address, id: &str) -> Result<Reply, Refusal> {
        self.find(address)?;
        let command = self.jobs.commands_of(address).iter().find(|command| command.object["id"] == id);
        let command = command.ok_or_else(|| Refusal::NotFound(format!("{address}/-command/{id}")))?;
        Ok(Reply::ok(self.view_command(command)))
    }

    /// Oldest first. Commands are only ever appended, so an offset will do as a cursor.
    pub(in crate::api) fn commands(&self, address: &Address, request: &Request) -> Result<Reply, Refusal> {
        self.find(address)?;
        let cursor = request.parameter("cursor").map_or(Ok(0), str::parse::<usize>);
        let start = cursor.map_err(|_| Refusal::Invalid("the cursor is not valid".to_owned()))?;
        let (all, size) = (self.jobs.commands_of(address), self.options.page_size);
        let items: Value = all.iter().skip(start).take(size).map(|command| self.view_command(command)).collect();
        let mut links = vec![json!({ "rel": "self", "href": format!("{address}/-command") })];
        let next = start.saturating_add(size);
        if next < all.len() {
            links.push(json!({ "rel": "next", "href": format!("{address}/-command?cursor={next}") }));
        }
        Ok(Reply::ok(json!({ "kind": "list", "itemKind": "command", "items": items, "links": links })))
    }

    fn view_command(&self, command: &Command) -> Value {
        let mut object = command.object.clone();
        if let Some(job) = command.job.and_then(|index| self.jobs.all.get(index)) {
            set(&mut object, "lifecycleStage", json!(job.stage()));
            set(&mut object, "lastModified", job.ended.as_ref().unwrap_or(&job.started).as_str());
        }
        object
    }

    /// The job that a command's spec asks for, and how long it will take.
    fn prepare_job(&self, address: &Address, id: String, spec: &Value) -> Result<(Job, Option<Duration>), Refusal> {
        let stored = &self.find(address)?.object;
        require(stored["spec"]["type"] == "cron", || format!("{address} is not a cron workload"))?;
        let own_deadline = &spec["activeDeadlineSeconds"];
        require(own_deadline.is_null() || own_deadline.as_u64().is_some_and(|seconds| seconds > 0), || {
            "\"spec.activeDeadlineSeconds\" must be a positive whole number".to_owned()
        })?;
        let deadline = own_deadline.as_u64().or(at(stored, "spec.job.activeDeadlineSeconds").as_u64());

        let mut workload = stored.clone();
        overrides::apply(&mut workload, &spec["containerOverrides"])?;
        let invalid = |refusal| Refusal::Invalid(format!("with its overrides, the workload is not valid: {refusal}"));
        let mut workload = self.prepare(address, workload).map_err(invalid)?.object;
        set(&mut workload, "version", stored["version"].clone());

        let obstacle = self.obstacle(address, &workload).map(|obstacle| obstacle.to_string());
        let duration = self.options.job_duration.unwrap_or(self.options.ready_after);
        let (ending, duration) = foresee(&workload, obstacle, duration, deadline.map(Duration::from_secs));
        let job = Job {
            id,
            address: address.clone(),
            location: text(&spec["location"]).to_owned(),
            secrets: self.secrets_of(address, &workload),
            workload,
            started: stamp::timestamp(),
            ended: None,
            ending,
        };
        Ok((job, duration))
    }
}
