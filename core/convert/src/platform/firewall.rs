//! A workload's `firewallConfig`.

use serde_json::{Value, json};

use super::container::set;
use super::names::Names;
use crate::app::{ANYWHERE, Workload};
use crate::report::Rule;

/// Roughly what one link takes on its way to the output.
const LINK_BYTES: usize = 256;

pub fn write(workload: &Workload, names: &Names) -> Value {
    let mut external = json!({});
    // The firewall is the workload's, so a port that only some may reach must not open with another.
    let narrowest =
        workload.exposures.iter().find(|exposure| !exposure.ranges.is_empty()).or(workload.exposures.first());
    if let Some(narrowest) = narrowest {
        for other in workload.exposures.iter().filter(|other| other.ranges != narrowest.ranges) {
            let message = format!(
                "a workload has one firewall, so only the clients of port {} are let in here too",
                narrowest.port
            );
            other.at.error(Rule::NotPublic, message, "to let others in, widen `inboundAllowCIDR`");
        }
        external["inboundAllowCIDR"] =
            if narrowest.ranges.is_empty() { json!([ANYWHERE]) } else { json!(narrowest.ranges) };
        if !workload.blocked_clients.is_empty() {
            external["inboundBlockedCIDR"] = json!(workload.blocked_clients);
        }
    }
    for (key, ranges) in
        [("outboundAllowCIDR", &workload.outbound.allowed), ("outboundBlockedCIDR", &workload.outbound.blocked)]
    {
        if !ranges.is_empty() {
            external[key] = json!(ranges);
        }
    }
    let internal = match &workload.callers {
        None if workload.job.is_none() => json!({"inboundAllowType": "same-gvc"}),
        Some(callers)
            if workload.job.is_none()
                && !callers.is_empty()
                && workload.name.at.may_copy(callers.len() * LINK_BYTES) =>
        {
            let links: Vec<String> = callers.iter().map(|caller| names.link(*caller)).collect();
            json!({"inboundAllowType": "workload-list", "inboundAllowWorkload": links})
        }
        _ => json!({"inboundAllowType": "none"}),
    };
    let mut firewall = json!({});
    set(&mut firewall, "external", external);
    firewall["internal"] = internal;
    firewall
}
