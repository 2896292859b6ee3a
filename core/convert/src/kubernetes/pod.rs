//! A pod's `spec`.

use super::config::{Kind, Reference};
use super::objects::{Object, labels};
use super::selector::Pod;
use super::volumes::Volumes;
use super::{Cluster, container};
use crate::app::Workload;
use crate::report::{DO_WITHOUT, Rule, Severity};
use crate::source::{Field, Unsupported};

const DEFAULT_ACCOUNT: &str = "default";

const UNSUPPORTED: &[Unsupported] = &[
    Unsupported::error(
        "hostNetwork hostPID hostIPC resourceClaims",
        "a replica gets nothing of its machine",
        "run it without, or elsewhere",
    ),
    Unsupported::error("hostAliases", "these host names will not resolve", "use names that DNS knows"),
    Unsupported::error("os.name=linux", "the platform runs Linux containers only", "build it as one"),
    Unsupported::warning(
        "nodeName nodeSelector affinity topologySpreadConstraints schedulerName=default-scheduler \
         schedulingGates priority=0 priorityClassName preemptionPolicy=PreemptLowerPriority",
        "the platform chooses the machines",
        "choose locations in the GVC, and set `multiZone` to spread the replicas",
    ),
    Unsupported::warning(
        "dnsPolicy=ClusterFirst dnsConfig hostname subdomain setHostnameAsFQDN",
        "the platform runs the network",
        DO_WITHOUT,
    ),
    Unsupported::warning(
        "runtimeClassName overhead shareProcessNamespace readinessGates ephemeralContainers resources",
        "the platform has no such setting",
        DO_WITHOUT,
    ),
];

/// What only narrows the rights of a pod or a container.
const HARDENING: [&str; 13] = [
    "runAsGroup",
    "runAsNonRoot",
    "allowPrivilegeEscalation",
    "readOnlyRootFilesystem",
    "capabilities.drop",
    "seccompProfile",
    "seLinuxOptions",
    "appArmorProfile",
    "procMount",
    "supplementalGroups",
    "supplementalGroupsPolicy",
    "sysctls",
    "windowsOptions",
];

pub fn read<'a>(
    object: Object<'a>,
    template: Field<'a>,
    mut volumes: Volumes<'a>,
    workload: &mut Workload<'a>,
    cluster: &mut Cluster<'a, '_>,
) -> Pod<'a> {
    let (spec, namespace) = (template.get("spec"), object.namespace);
    let labels = labels(template.get("metadata.labels")).into_iter().collect();
    let [account, older] = ["serviceAccountName", "serviceAccount"].map(|key| spec.get(key).word());
    let account = account.or(older).unwrap_or(DEFAULT_ACCOUNT);
    let mut pod = Pod { namespace, labels, account, named_ports: Default::default(), subdomain: None };
    spec.leave_out(UNSUPPORTED);
    for toleration in spec.get("tolerations").items() {
        toleration.ignore();
        // A cluster gives every pod those for the faults of its node.
        if !toleration.get("key").text().is_some_and(|key| key.starts_with("node.kubernetes.io/")) {
            let message = "this toleration is left out: the platform chooses the machines";
            toleration.warn(Rule::Unsupported, message, "on clusters of your own, set `extras.tolerations`");
        }
    }
    spec.no_effect("automountServiceAccountToken enableServiceLinks hostUsers");
    read_lifetime(object, spec, workload);
    volumes.add(spec.get("volumes"));

    let mut containers: Vec<Field> = spec.get("containers").items().collect();
    if containers.is_empty() {
        spec.get("containers").refuse("there is no container; a patch must first be applied to what it patches");
    }
    for init in spec.get("initContainers").items() {
        if init.get("restartPolicy").text() == Some("Always") && workload.job.is_none() {
            containers.push(init);
            continue;
        }
        let message = format!("the init container {} does not run", init.get("name").text().unwrap_or_default());
        let help = "run its command before the main one, or as the job that `deploy.before` names";
        init.reject(Rule::InitContainer, Severity::Error, message, help);
    }

    let context = spec.get("securityContext");
    let pod_user = read_security(context);
    context.no_effect("fsGroupChangePolicy");
    workload.file_group = context.get("fsGroup").number().map(|id| (id, context.get("fsGroup")));
    let mut users = Vec::new();
    for field in containers {
        users.push(read_security(field.get("securityContext")).or(pod_user));
        workload.containers.push(container::read(field, &mut pod, &mut volumes, cluster));
    }
    workload.user = users.iter().find_map(|user| *user);
    if let Some((id, at)) = workload.user
        && users.iter().any(|user| user.is_none_or(|(other, _)| other != id))
    {
        at.warn(
            Rule::Unsupported,
            "a workload has one user, so each container runs as its image's",
            "set the user in each image",
        );
        workload.user = None;
    }
    read_metrics(template.get("metadata.annotations"), workload);
    read_pull_secrets(spec, &pod, cluster);
    pod
}

fn read_lifetime<'a>(object: Object<'a>, spec: Field<'a>, workload: &mut Workload<'a>) {
    let policy =
        spec.get("restartPolicy").choice(&["Always", "OnFailure", "Never"]).filter(|policy| *policy != "Always");
    if object.kind == "Pod" && policy.is_some() {
        workload.run_by_hand(object.at);
    }
    let deadline = spec.get("activeDeadlineSeconds");
    if let Some(job) = &mut workload.job {
        job.extend(policy.map(|policy| ("restartPolicy".to_owned(), policy.into())));
        if let Some(seconds) = deadline.number::<u64>() {
            job.entry("activeDeadlineSeconds").or_insert(seconds.into());
        }
    } else {
        spec.leave_out(&[Unsupported::warning(
            "activeDeadlineSeconds restartPolicy=Always",
            "it runs until it is stopped",
            "make it a Job",
        )]);
    }
    if let Some(seconds) = spec.get("terminationGracePeriodSeconds").number::<u64>() {
        workload.rollout.insert("terminationGracePeriodSeconds".to_owned(), seconds.into());
    }
}

/// Gives its user.
fn read_security(context: Field) -> Option<(u32, Field)> {
    let effect = "a container gets no more of its machine than the default";
    // Images that are not root ask for this one, to listen on port 80.
    let is_modest = context.get("capabilities.add").texts().iter().all(|name| *name == "NET_BIND_SERVICE");
    let keys = if is_modest { "privileged" } else { "privileged capabilities.add" };
    context.leave_out(&[Unsupported::error(keys, effect, "run it without, or elsewhere")]);
    let mut lost = Vec::new();
    for key in HARDENING.into_iter().filter(|key| context.get(key).is_filled()) {
        context.get(key).ignore();
        lost.push(format!("`{key}`"));
    }
    lost.extend((is_modest && context.get("capabilities.add").is_filled()).then(|| "`capabilities.add`".to_owned()));
    if !lost.is_empty() {
        let message = format!("the platform's own security settings hold, in the place of {}", lost.join(", "));
        context.warn(Rule::Unsupported, message, DO_WITHOUT);
    }
    context.get("runAsUser").number().map(|id| (id, context.get("runAsUser")))
}

fn read_metrics<'a>(annotations: Field<'a>, workload: &mut Workload<'a>) -> Option<()> {
    let port = annotations.entry("prometheus.io/port");
    if !port.exists() || annotations.entry("prometheus.io/scrape").text()? != "true" {
        return None;
    }
    let metrics = (port.number()?, annotations.entry("prometheus.io/path").word().unwrap_or("/metrics"));
    workload.container_for(metrics.0)?.metrics = Some(metrics);
    Some(())
}

/// The pod's own, or else its ServiceAccount's.
fn read_pull_secrets<'a>(
    spec: Field<'a>,
    &Pod { namespace, account: name, .. }: &Pod<'a>,
    cluster: &mut Cluster<'a, '_>,
) {
    let account = cluster.objects.find("ServiceAccount", (namespace, name));
    if account.is_none() && name != DEFAULT_ACCOUNT {
        let message = "this ServiceAccount is not in the input, so its pull secrets and cloud roles are not known";
        spec.get("serviceAccountName").warn(Rule::MissingObject, message, "add its manifest");
    }
    let own = Some(spec.get("imagePullSecrets")).filter(|own| own.is_filled());
    for at in own.or(account.map(|account| account.at.get("imagePullSecrets"))).into_iter().flat_map(Field::items) {
        if let Some(store) =
            Reference::read(at, "name", Kind::Secret, namespace).and_then(|secret| cluster.store(secret))
        {
            cluster.app.pull_secrets.entry(store).or_insert(at);
        }
    }
}
