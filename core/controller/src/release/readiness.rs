//! An owner's readiness, from that of its members.

use aileron_manifest::json::{list, text};
use serde_json::Value;

use super::inventory::InventoryEntry;
use crate::client::Age;
use crate::context::ReconcileContext;
use crate::meta::ObjectMeta;
use crate::status::{Report, State, UNCHECKED, ready_condition, stalled, waiting};
use crate::upstream;

pub(super) struct Readiness {
    /// That of the member that is worst off.
    pub report: Report,
    /// A member has found another generated value live, which the next rendering is to keep.
    pub has_redrawn: bool,
}

impl ReconcileContext<'_> {
    /// Notes each member's own in its entry.
    pub(super) async fn readiness(
        &self,
        members: &mut [InventoryEntry],
        objects: &[Value],
    ) -> Result<Readiness, Report> {
        let (mut reports, mut has_redrawn) = (Vec::new(), false);
        for (member, object) in members.iter_mut().zip(objects) {
            let (status, is_current) = if member.kind != "Secret" {
                let generation = ObjectMeta::of(object).generation;
                (object["status"].clone(), object["status"]["observedGeneration"].as_u64() == generation)
            } else if member.link.is_some() {
                let status = self.secret_status_of(member, Age::Cached).await?["status"].clone();
                let is_current = upstream::has_processed(&status, object);
                (status, is_current)
            } else {
                member.ready = true;
                continue;
            };
            has_redrawn |= ready_condition(&status)["reason"] == "Redrawn";
            let trouble = unreadiness(member, &status, is_current);
            member.ready = trouble.is_none();
            reports.extend(trouble);
        }
        let worst = reports.into_iter().min_by_key(|report| (!report.is_trouble(), report.state == State::Unknown));
        let report = worst.unwrap_or_else(|| Report::new(State::Ready, "Synced", "every resource is ready"));
        Ok(Readiness { report, has_redrawn })
    }
}

fn unreadiness(member: &InventoryEntry, status: &Value, is_current: bool) -> Option<Report> {
    let (ready, about) = (ready_condition(status), |words: &str| format!("{} {}: {words}", member.kind, member.name));
    let is_stalled = list(&status["conditions"]).iter().any(|condition| condition["type"] == "Stalled");
    let message = about(text(&ready["message"]));
    match text(&ready["status"]) {
        _ if !is_current => Some(waiting("Progressing", about("it is not reconciled yet"))),
        "True" => None,
        _ if ready["reason"] == UNCHECKED => Some(Report::unchecked(message)),
        _ if is_stalled => Some(stalled("ResourceStalled", message)),
        _ if status["phase"] == "Unhealthy" => Some(Report::new(State::Unhealthy, "Unhealthy", message)),
        _ => Some(waiting("Progressing", message)),
    }
}
