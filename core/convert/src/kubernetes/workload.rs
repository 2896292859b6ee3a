//! The kinds that run pods.

use super::objects::{Object, read_metadata};
use super::selector::Selector;
use super::volumes::Volumes;
use super::{Cluster, annotations, pod, schedule};
use crate::app::{MOST_WORKLOADS, Scale, Workload, YEARLY};
use crate::report::{Rule, Severity};
use crate::source::{Field, Unsupported};

pub const KINDS: [&str; 8] =
    ["Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController", "Pod", "Job", "CronJob"];
/// How the labels end that a cluster adds.
const GENERATED_LABELS: [&str; 4] = ["controller-uid", "job-name", "pod-template-hash", "controller-revision-hash"];
const UTC: [&str; 4] = ["UTC", "Etc/UTC", "GMT", "Etc/GMT"];

const UNSUPPORTED: &[Unsupported] = &[
    Unsupported::warning("paused", "every change is rolled out", "hold back the deploy instead"),
    Unsupported::warning(
        "progressDeadlineSeconds=600",
        "the platform sets no deadline for a rollout",
        "pass --timeout to `aileron deploy`",
    ),
];
const UNSUPPORTED_IN_SET: &[Unsupported] = &[
    Unsupported::error("ordinals.start=0", "replicas are numbered from 0", "have the app expect that"),
    Unsupported::warning(
        "persistentVolumeClaimRetentionPolicy.whenDeleted=Retain \
         persistentVolumeClaimRetentionPolicy.whenScaled=Retain",
        "volumes outlive their replicas",
        "delete them when they are no longer needed",
    ),
];
const UNSUPPORTED_IN_JOB: &[Unsupported] = &[
    Unsupported::error(
        "completions=1 parallelism=1 completionMode=NonIndexed",
        "a run has one replica",
        "do all the work in one",
    ),
    Unsupported::warning(
        "backoffLimit=6|0 backoffLimitPerIndex maxFailedIndexes podFailurePolicy successPolicy managedBy suspend",
        "`restartPolicy` and `activeDeadlineSeconds` decide when a run ends",
        "set those under `job`",
    ),
];

pub fn read(cluster: &mut Cluster) {
    let objects = cluster.objects.all.iter().filter(|object| object.is_standard && KINDS.contains(&object.kind));
    for object in objects {
        if cluster.app.workloads.len() == MOST_WORKLOADS {
            return object.at.refuse(format!("there are more than {MOST_WORKLOADS} workloads"));
        }
        let hook = object.at.get("metadata.annotations").entry("helm.sh/hook").text();
        if hook.is_some_and(|hook| hook.starts_with("test")) {
            let help = "to keep it as a job, remove its `helm.sh/hook`";
            object.at.reject(Rule::Skipped, Severity::Warning, "a chart's test is left out", help);
            continue;
        }
        let workload = read_one(*object, cluster);
        cluster.workloads.insert((object.kind, object.key()), cluster.app.workloads.len());
        cluster.app.workloads.push(workload);
    }
}

fn read_one<'a>(object: Object<'a>, cluster: &mut Cluster<'a, '_>) -> Workload<'a> {
    let (mut workload, spec) = (Workload::new(object.named()), object.at.get("spec"));
    let mut volumes = Volumes::new(object);
    let template = match object.kind {
        "Pod" => object.at,
        "Job" => {
            workload.run_by_hand(object.at);
            read_job(spec, &mut workload)
        }
        "CronJob" => {
            read_schedule(spec, &mut workload);
            read_template_metadata(spec.get("jobTemplate"));
            annotations::report_rest(spec.get("jobTemplate.metadata"));
            read_job(spec.get("jobTemplate.spec"), &mut workload)
        }
        _ => read_replicated(object, &mut workload),
    };
    if object.kind == "StatefulSet" {
        spec.leave_out(UNSUPPORTED_IN_SET);
        workload.is_stateful = true;
        volumes.add_templates(spec.get("volumeClaimTemplates"), cluster);
    }
    let metadata = read_template_metadata(template);
    workload.tags = [object.at.get("metadata"), metadata]
        .into_iter()
        .flat_map(|metadata| metadata.get("labels").entries())
        .collect();
    workload.tags.retain(|(key, _)| !GENERATED_LABELS.iter().any(|ending| key.ends_with(ending)));
    let mut pod = pod::read(object, template, volumes, &mut workload, cluster);
    pod.subdomain = if workload.is_stateful { spec.get("serviceName").word() } else { None };
    cluster.pods.add(pod);
    annotations::report_rest(metadata);
    workload
}

fn read_template_metadata(template: Field) -> Field {
    read_metadata(template.get("metadata"));
    template.get("metadata")
}

/// Gives the pods' template.
fn read_replicated<'a>(Object { at, kind, .. }: Object<'a>, workload: &mut Workload<'a>) -> Field<'a> {
    let spec = at.get("spec");
    spec.leave_out(UNSUPPORTED);
    spec.no_effect("revisionHistoryLimit");
    // It only finds the template's own pods.
    _ = if kind == "ReplicationController" {
        Selector::of_map(spec.get("selector"))
    } else {
        Selector::read(spec.get("selector"))
    };
    if kind == "DaemonSet" {
        let message = "there are no nodes to run on, so it has one replica in each location";
        at.warn(Rule::Adjusted, message, "if it serves the pods on its node, make it a container of their workloads");
    } else {
        workload.scale = Scale::fixed(spec.get("replicas").number().unwrap_or(1));
    }
    let rollout = &mut workload.rollout;
    rollout.extend(
        spec.get("minReadySeconds").number::<u32>().map(|seconds| ("minReadySeconds".to_owned(), seconds.into())),
    );
    if spec.get("podManagementPolicy").choice(&["OrderedReady", "Parallel"]) == Some("Parallel") {
        rollout.insert("scalingPolicy".to_owned(), "Parallel".into());
    }
    let strategy = if kind == "Deployment" { spec.get("strategy") } else { spec.get("updateStrategy") };
    let (mut surge, mut unavailable) =
        (strategy.get("rollingUpdate.maxSurge").word(), strategy.get("rollingUpdate.maxUnavailable").word());
    strategy.leave_out(&[Unsupported::warning(
        "rollingUpdate.partition=0",
        "all replicas are updated",
        "try the change in another GVC first",
    )]);
    match strategy.get("type").choice(&["RollingUpdate", "Recreate", "OnDelete"]) {
        Some("Recreate") => (surge, unavailable) = (Some("0"), Some("100%")),
        Some("OnDelete") => {
            strategy.warn(Rule::Unsupported, "every change is rolled out", "hold back the deploy instead")
        }
        _ => {}
    }
    for (key, amount) in [("maxSurgeReplicas", surge), ("maxUnavailableReplicas", unavailable)] {
        rollout.extend(amount.map(|amount| (key.to_owned(), amount.into())));
    }
    spec.get("template")
}

/// Gives the pods' template.
fn read_job<'a>(spec: Field<'a>, workload: &mut Workload<'a>) -> Field<'a> {
    spec.leave_out(UNSUPPORTED_IN_JOB);
    spec.no_effect("ttlSecondsAfterFinished manualSelector podReplacementPolicy");
    Selector::read(spec.get("selector"));
    if let Some(seconds) = spec.get("activeDeadlineSeconds").number::<u64>() {
        workload.job.get_or_insert_default().insert("activeDeadlineSeconds".to_owned(), seconds.into());
    }
    spec.get("template")
}

fn read_schedule<'a>(spec: Field<'a>, workload: &mut Workload<'a>) {
    let (schedule, zone) = (spec.get("schedule"), spec.get("timeZone"));
    let translated = spec.required("schedule").and_then(schedule::translate);
    workload.is_suspended = spec.get("suspend").is_true() || translated.is_none();
    if translated.is_none() {
        let message = "the platform has no schedule like this, so the workload is suspended";
        schedule.error(Rule::Unsupported, message, "write five fields, as in `0 3 * * *`");
    }
    if zone.word().is_some_and(|name| !UTC.contains(&name)) {
        zone.warn(Rule::Unsupported, "`timeZone` is left out: the schedule runs in UTC", "move its hours");
    }
    spec.leave_out(&[Unsupported::warning(
        "startingDeadlineSeconds",
        "a late run is not skipped",
        "have the job check the time",
    )]);
    let job = workload.job.get_or_insert_default();
    job.insert("schedule".to_owned(), translated.as_deref().unwrap_or(YEARLY).into());
    let policy = spec.get("concurrencyPolicy").choice(&["Allow", "Forbid", "Replace"]);
    job.insert("concurrencyPolicy".to_owned(), policy.unwrap_or("Allow").into());
    let limits = ["successfulJobsHistoryLimit", "failedJobsHistoryLimit"].map(|key| spec.get(key).number::<u64>());
    job.extend(limits.into_iter().flatten().max().map(|limit| ("historyLimit".to_owned(), limit.into())));
}
