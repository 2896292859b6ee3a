use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "unsupported-binding",
    level: Level::Warning,
    kinds: &["identity"],
    summary: "An identity has a Google Cloud binding on a Cloud KMS resource.",
    reason: "The platform cannot bind roles there. The identity is stored, and the failure only shows later, in its \
             `status.gcp`.",
    example: Example {
        wrong: "
kind: identity
name: signer
gcp:
  cloudAccountLink: //cloudaccount/google
  bindings: [{resource: //cloudkms.googleapis.com/projects/shop, roles: [roles/viewer]}]
",
        change: ("  bindings: [{resource: //cloudkms.googleapis.com/projects/shop, roles: [roles/viewer]}]\n", ""),
    },
    check: Check::Resource(check),
};

fn check(identity: &Manifest, report: &mut Report) {
    for resource in identity.get("gcp.bindings").items().map(|binding| binding.get("resource")) {
        if resource.text().is_some_and(|text| text.starts_with("//cloudkms.googleapis.com/")) {
            let help = "remove it, and grant the roles in Google Cloud to the account named in `status.objectName`";
            report.add(resource, "a binding on Cloud KMS will fail after the identity is stored", help);
        }
    }
}
