//! Leader election on a Lease, with the rules of client-go's.

use std::time::Duration;

use k8s_openapi::api::coordination::v1::{Lease, LeaseSpec};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::MicroTime;
use k8s_openapi::jiff::Timestamp;
use kube::api::{Api, ObjectMeta, PostParams};
use tokio::time::{Instant, sleep, timeout_at};

use crate::args::Settings;
use crate::cluster::{Cluster, NAME, in_time};
use crate::error::Error;

pub struct Election {
    leases: Api<Lease>,
    name: String,
    identity: String,
    seconds: u16,
    /// Another holder's last renewal and when we first saw it. Going by our own clock makes skew harmless.
    observed: Option<(LeaseSpec, Instant)>,
}

impl Election {
    pub fn new(cluster: &Cluster, settings: &Settings) -> Election {
        let leases = Api::namespaced(cluster.client.clone(), &settings.lease_namespace);
        let identity = format!("{}_{:016x}", settings.replica_name, fastrand::u64(..));
        let name = settings.shard.as_ref().map_or(NAME.to_owned(), |shard| format!("{NAME}-{shard}"));
        Election { leases, name, identity, seconds: settings.lease_seconds, observed: None }
    }

    fn duration(&self) -> Duration {
        Duration::from_secs(self.seconds.into())
    }

    /// Waits to become the leader, and gives the time from which the lease counts.
    pub async fn win(&mut self) -> Instant {
        loop {
            let asked = Instant::now();
            match self.try_to_hold().await {
                Ok(true) => return asked,
                Err(error) if !error.is_conflict() => tracing::warn!("cannot take the lease: {error}"),
                _ => {}
            }
            sleep(self.duration() / 7).await;
        }
    }

    /// Renews until that has failed for two thirds of the lease, which leaves a third to stop in.
    pub async fn hold(&mut self, mut renewed: Instant) -> Error {
        loop {
            sleep(self.duration() / 7).await;
            let (asked, deadline) = (Instant::now(), renewed + self.duration() * 2 / 3);
            match timeout_at(deadline, self.try_to_hold()).await {
                Ok(Ok(true)) => renewed = asked,
                Ok(Err(error)) if asked < deadline => tracing::warn!("cannot renew the lease: {error}"),
                _ => return Error::LeaseLost,
            }
        }
    }

    /// Lets the next replica lead without waiting for the lease to run out.
    pub async fn resign(&self) -> Result<(), Error> {
        let mut lease = in_time(self.leases.get(&self.name)).await?;
        if lease.spec.get_or_insert_default().holder_identity.take_if(|holder| *holder == self.identity).is_some() {
            in_time(self.leases.replace(&self.name, &PostParams::default(), &lease)).await?;
        }
        Ok(())
    }

    async fn try_to_hold(&mut self) -> Result<bool, Error> {
        let existing = in_time(self.leases.get_opt(&self.name)).await?;
        let mut spec = existing.as_ref().and_then(|lease| lease.spec.clone()).unwrap_or_default();
        let now = Some(MicroTime(Timestamp::now()));
        if spec.holder_identity.as_ref() != Some(&self.identity) {
            if spec.holder_identity.as_ref().is_some_and(|holder| !holder.is_empty()) && !self.has_run_out(&spec) {
                return Ok(false);
            }
            spec.lease_transitions = Some(spec.lease_transitions.map_or(0, |count| count.saturating_add(1)));
            (spec.holder_identity, spec.acquire_time) = (Some(self.identity.clone()), now.clone());
        }
        let spec = Some(LeaseSpec { renew_time: now, lease_duration_seconds: Some(self.seconds.into()), ..spec });
        let options = PostParams::default();
        if let Some(lease) = existing {
            in_time(self.leases.replace(&self.name, &options, &Lease { spec, ..lease })).await?;
        } else {
            let metadata = ObjectMeta { name: Some(self.name.clone()), ..ObjectMeta::default() };
            in_time(self.leases.create(&options, &Lease { metadata, spec })).await?;
        }
        Ok(true)
    }

    fn has_run_out(&mut self, spec: &LeaseSpec) -> bool {
        self.observed.take_if(|(observed, _)| observed != spec);
        let (_, since) = self.observed.get_or_insert_with(|| (spec.clone(), Instant::now()));
        since.elapsed().as_secs() >= spec.lease_duration_seconds.unwrap_or_default().unsigned_abs().into()
    }
}
