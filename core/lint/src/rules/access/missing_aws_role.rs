use crate::prelude::*;
use crate::spelling::has_typo_of;

pub static RULE: Rule = Rule {
    name: "missing-aws-role",
    level: Level::Warning,
    kinds: &["identity"],
    summary: "An identity's `aws` has neither `policyRefs` nor a `roleName`.",
    reason: "The vendor's validators want one of them, though one of its own charts has neither. If the platform takes \
             it, the identity may do nothing in AWS.",
    example: Example {
        wrong: "
kind: identity
name: api
aws:
  cloudAccountLink: //cloudaccount/shop
---
kind: cloudaccount
name: shop
provider: aws
data: {roleArn: 'arn:aws:iam::123456789012:role/shop'}
",
        change: ("aws:\n", "aws:\n  policyRefs: [read-orders]\n"),
    },
    check: Check::Resource(check),
};

// In the schema this would need `unverified`, which would make a warning of each field's other limits too.
fn check(identity: &Manifest, report: &mut Report) {
    let aws = identity.get("aws");
    let is_absent = |field: &str| !aws.get(field).exists() && !has_typo_of(field, aws.entries().map(|(key, _)| key));
    if aws.is_object() && is_absent("policyRefs") && is_absent("roleName") {
        report.add(aws, "`aws` names no policy and no role", "add `policyRefs` or a `roleName`").on_key();
    }
}
