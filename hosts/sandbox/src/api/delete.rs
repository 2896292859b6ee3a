//! DELETE, and what blocks it.

use axum::http::StatusCode;

use super::timers::Event;
use super::{Api, Reply};
use crate::address::Address;
use crate::guess::Alternative;
use crate::image::ImageReference;
use crate::kind::Kind;
use crate::refusal::{Refusal, require};

impl Api {
    pub(super) fn delete(&mut self, address: &Address, dry_run: bool) -> Result<Reply, Refusal> {
        self.check_deletable(address)?;
        if dry_run {
            return Ok(Reply::empty(StatusCode::ACCEPTED));
        }
        self.stalled.remove(address);
        self.stop_all_jobs(address);
        match self.store.get_mut(address) {
            Some(resource) if address.kind.traits().deletes_slowly => {
                resource.departing = true;
                self.schedule(address, Event::Disappear, self.options.delete_after);
            }
            _ => self.remove(address),
        }
        Ok(Reply::empty(StatusCode::ACCEPTED))
    }

    /// Removes a resource now, and a GVC with all that is in it.
    pub(super) fn remove(&mut self, address: &Address) {
        match address.kind {
            Kind::Gvc => {
                for kind in Kind::in_gvcs() {
                    for child in self.store.addresses(&address.children(kind)) {
                        self.remove(&child);
                    }
                }
            }
            Kind::Workload => {
                self.remove_commands(address);
                self.changed_workloads.push(address.clone());
            }
            Kind::Image => {
                if let Some(image) = ImageReference::at(address) {
                    self.registry.untag(&image);
                }
            }
            _ => {}
        }
        let bound = self.bound_ip_set(address);
        self.timers.cancel(address);
        self.stalled.remove(address);
        self.store.remove(address);
        self.unbind_if_released(bound);
    }

    fn check_deletable(&self, address: &Address) -> Result<(), Refusal> {
        let resource = self.find(address)?;
        if resource.departing {
            return Err(Refusal::NotFound(address.to_string()));
        }
        if !address.kind.traits().deletion.admits(&resource.object) {
            return Err(Refusal::NotAllowed(format!("{address} cannot be deleted")));
        }
        require(!resource.is_built_in(), || format!("{address} is built in and cannot be deleted"))?;
        let protection = &resource.object["tags"]["cpln/protected"];
        let protected = *protection == true || protection == "true";
        require(!protected || self.options.chose(Alternative::DeleteProtected), || {
            format!("{address} is tagged cpln/protected and cannot be deleted")
        })?;
        match address.kind {
            Kind::IpSet => self.check_unbound(address),
            Kind::VolumeSet => self.check_unmounted(address),
            Kind::Gvc if self.options.chose(Alternative::KeepFullGvc) => {
                let is_empty = Kind::in_gvcs().all(|kind| self.store.addresses(&address.children(kind)).is_empty());
                require(is_empty, || format!("{address} is not empty and cannot be deleted"))
            }
            Kind::Gvc => {
                let volume_sets = self.store.addresses(&address.children(Kind::VolumeSet));
                volume_sets.iter().try_for_each(|volume_set| self.check_unmounted(volume_set))
            }
            _ => Ok(()),
        }
    }

    fn check_unmounted(&self, volume_set: &Address) -> Result<(), Refusal> {
        match self.store.workloads_mounting(volume_set).next() {
            Some(_) if self.options.chose(Alternative::DeleteMounted) => Ok(()),
            Some(workload) => Err(Refusal::Invalid(format!("{volume_set} is in use by {workload}"))),
            None => Ok(()),
        }
    }
}
