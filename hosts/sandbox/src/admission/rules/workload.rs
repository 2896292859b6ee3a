//! A workload's spec, and what each type of workload allows.

use serde_json::Value;

use super::check::Check::{self, *};
use super::check::{ANY, Table, all_differ, demand};
use super::container::{self, PORT};
use super::forms::{is_decimal, is_digits, is_ip, is_lowercase, is_word};
use super::quantity::{are_close, mebibytes, millicores};
use super::schedule::SCHEDULE;
use crate::address::Address;
use crate::json::{at, fields, items, take, text};
use crate::refusal::Refusal;

pub(super) const FIELDS: Table = &[
    ("name", &[Holds(|name| !text(name).ends_with("-headless"), "must not end in -headless")]),
    ("spec.type", &[OneOf("serverless standard stateful cron vm")]),
    ("spec.identityLink", &[Link("identity")]),
    ("spec.containers.*", &[Fields(container::FIELDS)]),
    ("spec.containers", &[Count(1, 8), Unique("name")]),
    ("spec.defaultOptions spec.localOptions.*", &[Fields(OPTIONS)]),
    ("spec.localOptions.*.location", &[Required, Link("location")]),
    ("spec.firewallConfig.external", &[Fields(EXTERNAL_FIREWALL)]),
    ("spec.firewallConfig.internal.inboundAllowType", &[OneOf("none same-gvc same-org workload-list")]),
    ("spec.firewallConfig.internal.inboundAllowWorkload.*", &[Link("workload agent internal")]),
    ("spec.firewallConfig.internal.inboundAllowWorkload", &[Sort(""), Dedupe("")]),
    ("spec.job.schedule", &[Required, SCHEDULE]),
    ("spec.job.concurrencyPolicy", &[OneOf("Forbid Replace Allow")]),
    ("spec.job.restartPolicy", &[OneOf("OnFailure Never")]),
    ("spec.job.historyLimit", &[Integer(1, 10)]),
    ("spec.job.activeDeadlineSeconds", &[Number(1.0, 86400)]),
    (
        "spec.rolloutOptions.maxUnavailableReplicas spec.rolloutOptions.maxSurgeReplicas",
        &[Rewrite(number_to_text), Text(5), Form(is_share, "a whole number or a percentage")],
    ),
    ("spec.rolloutOptions.minReadySeconds", &[Integer(i32::MIN, ANY)]),
    ("spec.rolloutOptions.scalingPolicy", &[OneOf("OrderedReady Parallel")]),
    ("spec.rolloutOptions.terminationGracePeriodSeconds", &[Number(0.0, 3600)]),
    ("spec.disruptionBudget.minAvailable spec.disruptionBudget.maxUnavailable", &[Rewrite(number_to_text), Text(5)]),
    ("spec.disruptionBudget", &[AtMostOne("minAvailable maxUnavailable")]),
    ("spec.securityOptions.filesystemGroupId spec.securityOptions.runAsUser", &[Integer(1, 65534)]),
    ("spec.supportDynamicTags spec.rolloutOptions.rolloutOnReferenceChange", &[Boolean]),
    ("spec.loadBalancer", &[Fields(LOAD_BALANCER)]),
    ("spec.requestRetryPolicy.attempts", &[Integer(0, ANY)]),
];

const OPTIONS: Table = &[
    ("timeoutSeconds", &[Number(1.0, 3600)]),
    ("capacityAI debug suspend spot multiZone.enabled", &[Boolean]),
    ("capacityAIUpdateMinutes", &[Integer(2, ANY)]),
    ("autoscaling", &[Fields(AUTOSCALING)]),
    ("", &[Rewrite(|options| drop(take(options, "spot")))]),
];

const AUTOSCALING: Table = &[
    ("metricPercentile", &[OneOf("p50 p75 p99")]),
    ("multi.*.metric", &[OneOf("cpu memory rps")]),
    ("multi", &[Count(1, ANY), Unique("metric")]),
    ("target multi.*.target", &[Integer(1, 20000)]),
    ("minScale maxScale", &[Integer(0, ANY)]),
    ("scaleToZeroDelay", &[Number(30.0, 3600)]),
    ("maxConcurrency", &[Number(0.0, 30000)]),
    ("keda.triggers.*.type", &[Required, Text(ANY)]),
    ("keda.triggers.*.metricType", &[OneOf("AverageValue Value Utilization")]),
    ("keda.pollingInterval keda.cooldownPeriod keda.initialCooldownPeriod", &[Integer(1, ANY)]),
    ("keda.fallback.failureThreshold keda.fallback.replicas", &[Required, Integer(i32::MIN, ANY)]),
    ("keda", &[Holds(can_fall_back, "needs an AverageValue trigger other than cpu or memory for its fallback")]),
    ("", &[AtMostOne("metric multi"), AtMostOne("target multi"), TARGET]),
    ("multi.*", &[TARGET]),
    ("", &[Holds(scales_upwards, "must not have a minScale above its maxScale")]),
];

const TARGET: Check = Holds(target_suits_metric, "allows a target up to 100 for cpu and memory, and none for keda");

const EXTERNAL_FIREWALL: Table = &[
    (
        "inboundAllowCIDR inboundBlockedCIDR outboundAllowCIDR outboundBlockedCIDR",
        &[Fields(RANGES), Sort(""), Dedupe("")],
    ),
    ("inboundAllowCIDR", &[Count(0, 250)]),
    ("outboundAllowHostname.*", &[Text(128), Form(is_host_pattern, "a lowercase host name, which may start with *")]),
    ("outboundAllowPort.*.protocol", &[OneOf("http https tcp")]),
    ("outboundAllowPort.*.number", &[Required, Integer(80, 65000)]),
    ("outboundAllowPort.*.number", PORT),
    ("http.inboundHeaderFilter.*.key", &[Required, Text(128)]),
    ("http.inboundHeaderFilter.*", &[AtMostOne("allowedValues blockedValues")]),
    ("http.inboundHeaderFilter", &[Dedupe("key")]),
];

const RANGES: Table = &[("*", &[Form(is_ip, "an IP address or a CIDR range")])];

const LOAD_BALANCER: Table = &[
    ("direct.enabled", &[Required, Boolean]),
    ("direct.ipSet", &[Link("ipset")]),
    ("direct.ports.*.externalPort", &[Required, Number(22.0, 32768)]),
    ("direct.ports.*.protocol", &[Required, OneOf("TCP UDP")]),
    ("direct.ports.*.scheme", &[OneOf("http https tcp ws wss")]),
    ("direct.ports.*.containerPort", PORT),
    ("replicaDirect geoLocation.enabled", &[Boolean]),
    ("geoLocation", &[Holds(has_distinct_headers, "needs at least one header when enabled, and no two alike")]),
];

pub(super) fn check_relations(address: &Address, workload: &Value) -> Result<(), Refusal> {
    let spec = &workload["spec"];
    let workload_type = text(&spec["type"]);
    let (is_cron, is_vm) = (workload_type == "cron", workload_type == "vm");
    demand(spec["job"].is_null() != is_cron, "spec.job", "is required for the type cron, and allowed for no other")?;
    demand(spec["vm"].is_null() != is_vm, "spec.vm", "is required for the type vm, and allowed for no other")?;
    let has_budget = !spec["disruptionBudget"].is_null();
    demand(!(has_budget && (is_cron || is_vm)), "spec.disruptionBudget", "is not allowed for this type")?;
    let is_direct = spec["loadBalancer"]["replicaDirect"] == true;
    demand(!is_direct || workload_type == "stateful", "spec.loadBalancer.replicaDirect", "needs the type stateful")?;
    let grace = "spec.rolloutOptions.terminationGracePeriodSeconds";
    let is_brief = at(workload, grace).as_f64() <= Some(900.0);
    demand(is_brief || is_tagged(workload, "cpln/relaxGracePeriodMax"), grace, "must be at most 900")?;
    if let Some(identity) = spec["identityLink"].as_str() {
        demand(
            identity.split('/').nth(4) == address.gvc.as_deref(),
            "spec.identityLink",
            "must be in the workload's GVC",
        )?;
    }

    check_options(workload_type, &spec["defaultOptions"], "spec.defaultOptions")?;
    for (index, options) in items(&spec["localOptions"]).iter().enumerate() {
        check_options(workload_type, options, &format!("spec.localOptions[{index}]"))?;
    }
    for (index, container) in items(&spec["containers"]).iter().enumerate() {
        let label = format!("spec.containers[{index}]");
        let link = text(&container["image"]).strip_prefix("/org/");
        let is_own = link.is_none_or(|link| link.split('/').next() == Some(&address.org));
        demand(is_own, &format!("{label}.image"), "must not be a link into another org")?;
        check_container(workload_type, container, &label)?;
        check_resources(workload, container, &label)?;
    }
    check_containers_together(spec)
}

fn check_options(workload_type: &str, options: &Value, label: &str) -> Result<(), Refusal> {
    let demand = |condition, field, complaint| demand(condition, &format!("{label}.{field}"), complaint);
    let scaling = &options["autoscaling"];
    let metric = text(&scaling["metric"]);
    let metrics = match workload_type {
        "serverless" => "concurrency cpu memory rps disabled",
        "standard" => "cpu memory latency rps keda disabled",
        "vm" => "disabled",
        _ => "concurrency cpu memory latency rps keda disabled",
    };
    let offers = |wanted| metrics.split(' ').any(|metric| metric == wanted);
    let choices = format!("must be one of [{}] for this type", metrics.replace(' ', ", "));
    demand(scaling["metric"].is_null() || offers(metric), "autoscaling.metric", choices.as_str())?;
    demand(scaling["keda"].is_null() || offers("keda"), "autoscaling.keda", "is not allowed for this type")?;
    let runs_steadily = matches!(workload_type, "standard" | "stateful");
    demand(scaling["multi"].is_null() || runs_steadily, "autoscaling.multi", "is not allowed for this type")?;
    demand(metric != "cpu" || options["capacityAI"] != true, "capacityAI", "is not allowed with the metric cpu")?;

    let is_serverless = workload_type == "serverless";
    let is_quick = options["timeoutSeconds"].as_f64() <= Some(600.0);
    demand(is_quick || !is_serverless, "timeoutSeconds", "must be at most 600 for this type")?;
    let wakes = is_serverless || (runs_steadily && matches!(metric, "keda" | "concurrency" | "rps"));
    let sleeps = scaling["minScale"] == 0 && scaling["maxScale"] != 0;
    demand(wakes || !sleeps, "autoscaling.minScale", "must be at least 1 for this type and metric")
}

fn check_container(workload_type: &str, container: &Value, label: &str) -> Result<(), Refusal> {
    let is_vm = workload_type == "vm";
    let complaint = if is_vm { "is not allowed for the type vm" } else { "is required" };
    demand(container["image"].is_null() == is_vm, &format!("{label}.image"), complaint)?;
    for (index, volume) in items(&container["volumes"]).iter().enumerate() {
        demand(volume["path"].is_null() == is_vm, &format!("{label}.volumes[{index}].path"), complaint)?;
        for field in ["name", "bus", "bootOrder"] {
            demand(
                is_vm || volume[field].is_null(),
                &format!("{label}.volumes[{index}].{field}"),
                "needs the type vm",
            )?;
        }
    }
    let port = container["port"].as_u64().or(container["ports"][0]["number"].as_u64());
    if workload_type == "serverless" {
        let variable = items(&container["env"]).iter().find(|variable| variable["name"] == "PORT");
        let agrees = variable.zip(port).is_none_or(|(variable, port)| text(&variable["value"]) == port.to_string());
        return demand(agrees, &format!("{label}.env"), "must not set PORT to another than the container's port");
    }
    for probe in ["readinessProbe", "livenessProbe"] {
        for handler in ["grpc", "httpGet", "tcpSocket"] {
            let given = &container[probe][handler];
            let has_port = port.is_some() || !given["port"].is_null();
            demand(given.is_null() || has_port, &format!("{label}.{probe}.{handler}.port"), "is required")?;
        }
    }
    Ok(())
}

fn check_resources(workload: &Value, container: &Value, label: &str) -> Result<(), Refusal> {
    let spec = &workload["spec"];
    let may_spread = spec["type"] != "stateful" || all_options(spec).all(|options| options["capacityAI"] == true);
    let resources = [
        ("cpu", "minCpu", millicores as fn(&Value) -> f64, 25.0, 4000.0, "m"),
        ("memory", "minMemory", mebibytes, 32.0, 4096.0, "Mi"),
    ];
    for (field, min_field, amount, floor, gap, unit) in resources {
        let most = amount(&container[field]);
        demand(most >= floor, &format!("{label}.{field}"), &format!("must be at least {floor}{unit}"))?;
        if container[min_field].is_null() {
            continue;
        }
        let (least, min_label) = (amount(&container[min_field]), format!("{label}.{min_field}"));
        demand((floor..=most).contains(&least), &min_label, &format!("must be from {floor}{unit} up to {field}"))?;
        let complaint = format!("must be at least a quarter of {field}, and within {gap}{unit} of it, for this type");
        demand(may_spread || are_close(least, most, gap), &min_label, &complaint)?;
    }
    let ratio = if is_tagged(workload, "cpln/relaxMemoryToCpuRatio") { 32.0 } else { 8.0 };
    let is_balanced = mebibytes(&container["memory"]) <= ratio * millicores(&container["cpu"]);
    demand(is_balanced, &format!("{label}.memory"), &format!("must be at most {ratio}Mi for each millicore of cpu"))
}

fn check_containers_together(spec: &Value) -> Result<(), Refusal> {
    let demand = |condition, complaint| demand(condition, "spec.containers", complaint);
    let containers = items(&spec["containers"]);
    let having = |field: &str| containers.iter().filter(|container| !container[field].is_null()).count();
    let ports: Vec<_> = containers.iter().flat_map(|container| items(&container["ports"])).collect();
    demand(all_differ(ports.iter().map(|port| &port["number"])), "must not use a port twice")?;
    let has_one_port = having("port") + having("ports") == 1 && ports.len() <= 1;
    demand(has_one_port || spec["type"] != "serverless", "must expose exactly one port for the type serverless")?;
    demand(containers.len() == 1 || spec["type"] != "vm", "must contain one item for the type vm")?;
    demand(having("gpu") <= 1, "must not have a gpu in more than one container")?;
    let is_resized = all_options(spec).any(|options| options["capacityAI"] == true);
    demand(having("gpu") == 0 || !is_resized, "must not have a gpu while capacityAI is on")
}

fn all_options(spec: &Value) -> impl Iterator<Item = &Value> {
    [&spec["defaultOptions"]].into_iter().chain(items(&spec["localOptions"]))
}

/// The API tests a tag as JavaScript does, so even `"false"` switches it on.
fn is_tagged(workload: &Value, tag: &str) -> bool {
    let value = &workload["tags"][tag];
    !value.is_null() && *value != "" && *value != 0
}

fn number_to_text(value: &mut Value) {
    if value.is_number() {
        *value = value.to_string().into();
    }
}

fn is_share(text: &str) -> bool {
    text.strip_suffix('%').map_or_else(|| text.parse::<i32>().is_ok(), is_decimal)
}

fn is_host_pattern(pattern: &str) -> bool {
    let host = pattern.strip_prefix('*').unwrap_or(pattern);
    is_word(host, "-.") && is_lowercase(host) && !is_digits(pattern) && !host.starts_with('-') && !host.ends_with('-')
}

fn scales_upwards(scaling: &Value) -> bool {
    scaling["minScale"].as_f64() <= scaling["maxScale"].as_f64().or(Some(5.0))
}

fn target_suits_metric(scaling: &Value) -> bool {
    match text(&scaling["metric"]) {
        "cpu" | "memory" => scaling["target"].as_f64() <= Some(100.0),
        "keda" => scaling["target"].is_null(),
        _ => true,
    }
}

fn can_fall_back(keda: &Value) -> bool {
    let averages = |trigger: &Value| {
        matches!(text(&trigger["metricType"]), "" | "AverageValue")
            && !matches!(text(&trigger["type"]), "cpu" | "memory")
    };
    keda["fallback"].is_null() || items(&keda["triggers"]).iter().any(averages)
}

fn has_distinct_headers(geo: &Value) -> bool {
    let headers: Vec<_> = fields(&geo["headers"]).map(|(_, header)| header).collect();
    geo["enabled"] != true || (headers.iter().any(|header| header.is_string()) && all_differ(headers))
}
