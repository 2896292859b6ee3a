//! The objects that give no resource of their own.

use super::objects::{Object, Objects};
use super::workload;
use crate::report::{DO_WITHOUT, Rule, Severity};

/// Other modules read these.
const READ: [&str; 8] = [
    "Secret",
    "ConfigMap",
    "PersistentVolumeClaim",
    "HorizontalPodAutoscaler",
    "Service",
    "Ingress",
    "HTTPRoute",
    "NetworkPolicy",
];
/// On a ServiceAccount, these give its pods a role in a cloud.
const CLOUD_ROLES: [&str; 3] =
    ["eks.amazonaws.com/role-arn", "iam.gke.io/gcp-service-account", "azure.workload.identity/client-id"];
/// Kinds that an app mostly runs without, what differs, and what to do.
const DISPENSABLE: [(&str, &str, &str); 7] = [
    ("Role ClusterRole RoleBinding ClusterRoleBinding", "there is no Kubernetes API to call", DO_WITHOUT),
    ("PodDisruptionBudget", "the platform's own budget holds", "set the workload's `disruptionBudget`"),
    ("ServiceMonitor PodMonitor PrometheusRule", "no Prometheus reads it", "set the container's `metrics`"),
    (
        "Certificate Issuer ClusterIssuer ManagedCertificate",
        "the platform issues a domain's certificate",
        "put any other in a secret",
    ),
    (
        "Gateway GatewayClass IngressClass ReferenceGrant",
        "the platform serves domains on port 443",
        "check the domains",
    ),
    ("StorageClass PersistentVolume", "the platform makes the disks", "check each volume set's `performanceClass`"),
    (
        "LimitRange ResourceQuota PriorityClass PodSecurityPolicy VerticalPodAutoscaler",
        "it has no effect on workloads",
        "set `cpu` and `memory`, or write a guardrail",
    ),
];

pub fn read(objects: &Objects) {
    for &Object { at, kind, is_standard, .. } in &objects.all {
        match kind {
            _ if is_standard && (READ.contains(&kind) || workload::KINDS.contains(&kind)) => {}
            "Namespace" => at.no_effect("spec.finalizers"),
            "ServiceAccount" => {
                at.no_effect("automountServiceAccountToken");
                for secret in at.get("secrets").items().chain(at.get("imagePullSecrets").items()) {
                    secret.no_effect("name");
                }
                for role in CLOUD_ROLES
                    .map(|key| at.get("metadata.annotations").entry(key))
                    .into_iter()
                    .filter(|role| role.exists())
                {
                    let help = "give the workload an identity with access through a cloud account";
                    role.reject(
                        Rule::Unsupported,
                        Severity::Error,
                        "its workloads do not get this role in the cloud",
                        help,
                    );
                }
            }
            _ => {
                let known = DISPENSABLE.iter().find(|(kinds, ..)| kinds.split(' ').any(|known| known == kind));
                let (severity, effect, help) = match known {
                    Some((_, effect, help)) => (Severity::Warning, *effect, *help),
                    None => (
                        Severity::Error,
                        "the platform has no such kind",
                        "set up what it provides, or remove it from the input",
                    ),
                };
                at.reject(Rule::Unsupported, severity, format!("the {kind} is left out: {effect}"), help);
            }
        }
    }
}
