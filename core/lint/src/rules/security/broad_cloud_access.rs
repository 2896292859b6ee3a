use crate::prelude::*;

const BROAD: [&str; 5] = [
    "aws::ReadOnlyAccess",
    "aws::AmazonS3ReadOnlyAccess",
    "aws::AmazonS3FullAccess",
    "aws::PowerUserAccess",
    "aws::AdministratorAccess",
];

pub static RULE: Rule = Rule {
    name: "broad-cloud-access",
    level: Level::Off,
    kinds: &["identity"],
    summary: "An identity has an AWS-managed policy that opens every bucket in the account.",
    reason: "An identity gets all that its `policyRefs` allow together, so a narrow policy beside such a one limits \
             nothing. `ReadOnlyAccess` sounds harmless, but reads every object.",
    example: Example {
        wrong: "
kind: identity
name: backup
aws:
  cloudAccountLink: //cloudaccount/amazon
  policyRefs: ['aws::ReadOnlyAccess', backup-bucket]
",
        change: ("'aws::ReadOnlyAccess', ", ""),
    },
    check: Check::Resource(check),
};

fn check(identity: &Manifest, report: &mut Report) {
    for policy in identity.get("aws.policyRefs").items().filter(|policy| policy.is_one_of(&BROAD)) {
        let message = format!("{policy} lets the identity read every bucket in the AWS account");
        report.add(policy, message, "use a policy of your own that names only what it needs");
    }
}
