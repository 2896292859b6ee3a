use super::{conditions, limits};
use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "unverified-limit",
    level: Level::Warning,
    kinds: &[],
    summary: "A value breaks a limit that the platform probably has.",
    reason: "The vendor's validators have the limit, but it is newer than the vendor's clients, or one of its own charts \
             breaks it. The platform may not enforce it yet.",
    example: Example {
        wrong: "
kind: domain
name: example.com
spec:
  ports:
    - routes: [{regex: /docs/.*, caseInsensitive: true, workloadLink: //gvc/prod/workload/web}]
",
        change: ("/docs/.*, caseInsensitive: true", "(?i)/docs/.*"),
    },
    check: Check::Field(Selector::Unverified, check),
};

fn check(visit: &Visit, report: &mut Report) {
    limits::check_required(visit, report, |field| field.unverified);
    conditions::check_allowed(visit, report, |field| field.unverified);
    if visit.field.unverified {
        limits::check_blank(visit, report);
        limits::check_unique(visit, report);
        limits::check_choice(visit, report);
        limits::check_range(visit, report);
        limits::check_length(visit, report);
        limits::check_pattern(visit, report);
    }
}
