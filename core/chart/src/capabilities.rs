//! `.Capabilities`: what Helm 4.2 assumes without a cluster.

use crate::go::value::{Field, ListType, Value};

const KUBE_VERSION: &str = "v1.36.0";
/// Each group with its versions, in Helm's order. The core group has no name.
const API_VERSIONS: &str = "\
    :v1 admissionregistration.k8s.io:v1,v1alpha1,v1beta1 internal.apiserver.k8s.io:v1alpha1 apps:v1,v1beta1,v1beta2 \
    authentication.k8s.io:v1,v1alpha1,v1beta1 authorization.k8s.io:v1,v1beta1 autoscaling:v1,v2 batch:v1,v1beta1 \
    certificates.k8s.io:v1,v1beta1,v1alpha1 coordination.k8s.io:v1alpha2,v1beta1,v1 discovery.k8s.io:v1,v1beta1 \
    events.k8s.io:v1,v1beta1 extensions:v1beta1 flowcontrol.apiserver.k8s.io:v1,v1beta1,v1beta2,v1beta3 \
    networking.k8s.io:v1,v1beta1 node.k8s.io:v1,v1alpha1,v1beta1 policy:v1,v1beta1 \
    rbac.authorization.k8s.io:v1,v1beta1,v1alpha1 resource.k8s.io:v1,v1beta2,v1beta1,v1alpha3 \
    scheduling.k8s.io:v1alpha2,v1beta1,v1 storage.k8s.io:v1beta1,v1,v1alpha1 storagemigration.k8s.io:v1beta1 \
    apiextensions.k8s.io:v1beta1,v1";
/// Each field of `.HelmVersion`, with its key in JSON. Charts tell Helm 3 and later by its `GoVersion`.
const HELM_VERSION: [(&str, Option<&str>, &str); 5] = [
    ("Version", Some("version"), "v4.2.0"),
    ("GitCommit", Some("git_commit"), "06468084e85c244c712834933d25ea232a4c2093"),
    ("GitTreeState", Some("git_tree_state"), "clean"),
    ("GoVersion", Some("go_version"), "go1.26.3"),
    ("KubeClientVersion", Some("kube_client_version"), "v1.36"),
];

/// Two or more numbers, and then anything, as in `v1.33.4-gke.1245000`.
pub struct KubeVersion {
    whole: String,
    /// With a `v` before them and nothing after, which is what a chart's `kubeVersion` is checked against.
    pub numbers: String,
    major: u64,
    minor: u64,
}

impl KubeVersion {
    pub fn parse(text: Option<&str>) -> Option<KubeVersion> {
        let text = text.unwrap_or(KUBE_VERSION);
        let text = text.strip_prefix('v').unwrap_or(text);
        let start = &text[..text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len())];
        let numbers: Vec<u64> = start.split('.').map_while(|number| number.parse().ok()).collect();
        let [major, minor, ..] = numbers[..] else { return None };
        if !start.starts_with(&format!("{major}.")) {
            return None;
        }
        let numbers = numbers.iter().map(u64::to_string).collect::<Vec<_>>().join(".");
        Some(KubeVersion { whole: format!("v{text}"), numbers: format!("v{numbers}"), major, minor })
    }
}

pub fn object(kube: &KubeVersion, more_api_versions: &[String]) -> Value {
    let kube = [
        Field::new("Version", kube.whole.as_str()),
        Field::new("normalizedVersion", kube.numbers.as_str()),
        Field::new("Major", kube.major.to_string()),
        Field::new("Minor", kube.minor.to_string()),
    ];
    let mut api_versions = Vec::new();
    for (group, versions) in API_VERSIONS.split(' ').filter_map(|entry| entry.split_once(':')) {
        let slash = if group.is_empty() { "" } else { "/" };
        api_versions.extend(versions.split(',').map(|version| Value::from([group, slash, version].concat())));
    }
    api_versions.extend(more_api_versions.iter().map(|version| Value::from(version.as_str())));
    let helm = HELM_VERSION.map(|(name, key, value)| Field { name, key, value: value.into() });
    let fields = [
        Field::new("KubeVersion", Value::structure("common.KubeVersion", kube)),
        Field::new("APIVersions", Value::List(api_versions.into(), ListType::ApiVersions)),
        Field::new("HelmVersion", Value::structure("version.BuildInfo", helm)),
    ];
    Value::structure("*common.Capabilities", fields)
}
