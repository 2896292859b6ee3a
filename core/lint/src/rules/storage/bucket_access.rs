use crate::prelude::*;

/// A URI's scheme, the identity's block for that cloud, and the domain of its hosts.
const CLOUDS: [(&str, &str, &str); 4] = [
    ("s3://", "aws", "amazonaws.com"),
    ("gs://", "gcp", "googleapis.com"),
    ("azureblob://", "azure", "blob.core.windows.net"),
    ("azurefs://", "azure", "file.core.windows.net"),
];

pub static RULE: Rule = Rule {
    name: "bucket-access",
    level: Level::Warning,
    kinds: &["workload"],
    summary: "A workload mounts a bucket that it cannot reach.",
    reason: "It needs an identity with access to that cloud, and a firewall that lets it call the cloud's hosts.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  identityLink: //identity/api
  containers: [{name: api, image: 'api:1', volumes: [{uri: 's3://assets', path: /assets}]}]
  firewallConfig: {external: {outboundAllowHostname: [example.com]}}
",
        change: ("[example.com]", "['*.amazonaws.com']"),
    },
    check: Check::Set(check),
};

fn check(workload: &Manifest, set: &Set, report: &mut Report) {
    let (link, firewall) = (workload.get("spec.identityLink"), workload.get("spec.firewallConfig.external"));
    for uri in workload.volumes().map(|volume| volume.get("uri")) {
        let is_scheme = |scheme| uri.text().is_some_and(|text| text.starts_with(scheme));
        let Some((_, cloud, domain)) = CLOUDS.into_iter().find(|(scheme, ..)| is_scheme(*scheme)) else { continue };
        if !link.is_filled() {
            let help = format!("set `spec.identityLink` to an identity with an `{cloud}` block");
            report.add(uri, "the workload has no identity to open this bucket with", help);
        } else if let Some(identity) = set.target(workload, link, "identity")
            && !identity.get(cloud).exists()
        {
            let help = format!("add an `{cloud}` block to it");
            report.add(uri, format!("{} has no access to this bucket's cloud", identity.id), help);
        }
        let reaches = |host: &str| {
            host.ends_with(domain) || host.strip_prefix('*').is_some_and(|suffix| domain.ends_with(suffix))
        };
        if !firewall.get("outboundAllowCIDR").is_filled()
            && !firewall.get("outboundAllowHostname").texts().any(|(_, host)| reaches(host))
        {
            let help = format!("add `*.{domain}` to `firewallConfig.external.outboundAllowHostname`");
            report.add(uri, "the firewall keeps the workload from this bucket", help);
        }
    }
}
