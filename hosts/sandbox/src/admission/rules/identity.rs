//! An identity's cloud blocks and network resources.

use serde_json::Value;

use super::check::Check::*;
use super::check::{ANY, Table, all_differ, demand};
use super::forms::{is_digits, is_host, is_ipv4, is_name, is_word, trimmed};
use crate::json::items;
use crate::refusal::Refusal;

const AWS_PUNCTUATION: &str = "/+=,.@_-";

pub(super) const FIELDS: Table = &[
    (
        "aws.cloudAccountLink gcp.cloudAccountLink azure.cloudAccountLink ngs.cloudAccountLink",
        &[Required, Link("cloudaccount")],
    ),
    ("aws", &[ExactlyOne("roleName policyRefs"), AtMostOne("roleName trustPolicy")]),
    ("aws.roleName", &[Respell(trimmed), Text(64), Form(|name| is_word(name, AWS_PUNCTUATION), "the name of a role")]),
    ("aws.policyRefs.*", &[Respell(trimmed), Form(is_aws_policy, "the name of a policy, which may start with aws::")]),
    ("gcp", &[ExactlyOne("serviceAccount bindings")]),
    ("gcp.serviceAccount", &[Respell(trimmed), Form(is_gcp_account, "the email address of a service account")]),
    ("gcp.scopes.*", &[Respell(trimmed), Text(ANY)]),
    ("gcp.bindings.*.roles.*", &[Form(is_gcp_role, "roles/NAME or roles/SERVICE.NAME")]),
    ("gcp.bindings.*.roles azure.roleAssignments.*.roles", &[Count(1, ANY)]),
    ("ngs.pub.allow ngs.pub.deny ngs.sub.allow ngs.sub.deny", &[Fields(SUBJECTS), Dedupe("")]),
    ("ngs.subs ngs.data ngs.payload ngs.resp.max", &[Integer(-1, ANY)]),
    ("ngs.resp.ttl", &[Form(is_duration, "a whole number of ms, s, m or h")]),
    ("networkResources.* nativeNetworkResources.*", &[Fields(NETWORK_RESOURCE)]),
    ("networkResources nativeNetworkResources", &[Count(0, 50)]),
    ("networkResources.*", &[ExactlyOne("FQDN IPs")]),
    ("nativeNetworkResources.*", &[ExactlyOne("awsPrivateLink gcpServiceConnect")]),
    ("memcacheAccess.*.clusterLink", &[Required, Link("memcachecluster")]),
    ("memcacheAccess.*.role", &[Required, OneOf("readWrite")]),
    ("spicedbAccess.*.clusterLink", &[Required, Link("spicedbcluster")]),
    ("spicedbAccess.*.role", &[Required, OneOf("checkPermission read write")]),
    ("memcacheAccess spicedbAccess", &[Count(0, 5), Unique("clusterLink")]),
];

const SUBJECTS: Table = &[("*", &[Respell(trimmed), Form(is_subject, "a NATS subject")])];

const NETWORK_RESOURCE: Table = &[
    ("name", &[Required, Form(|name| is_name(name) || is_host(name), "a name or a domain name")]),
    ("agentLink", &[Link("agent")]),
    ("FQDN", &[Respell(str::to_lowercase), Form(is_host, "a domain name")]),
    ("IPs.* resolverIP", &[Form(is_ipv4, "an IPv4 address")]),
    ("IPs", &[Count(1, 5), Dedupe("")]),
    ("ports.*", &[Integer(0, 65535)]),
    ("ports", &[Required, Count(1, 10), Sort(""), Dedupe("")]),
    ("awsPrivateLink.endpointServiceName", &[Required, Text(ANY)]),
    (
        "gcpServiceConnect.targetService",
        &[
            Required,
            Respell(|service| service.trim_matches('/').to_owned()),
            Form(is_attachment, "projects/PROJECT/regions/REGION/serviceAttachments/NAME"),
        ],
    ),
];

pub(super) fn check_relations(identity: &Value) -> Result<(), Refusal> {
    let resources = items(&identity["networkResources"]).iter().chain(items(&identity["nativeNetworkResources"]));
    let names = resources.flat_map(|resource| [&resource["name"], &resource["FQDN"]]);
    demand(all_differ(names), "networkResources", "and \"nativeNetworkResources\" must not repeat a name or an FQDN")
}

fn is_aws_policy(name: &str) -> bool {
    is_word(name.strip_prefix("aws::").unwrap_or(name), AWS_PUNCTUATION)
}

fn is_gcp_account(email: &str) -> bool {
    email.contains('@') && email.ends_with(".gserviceaccount.com")
}

fn is_gcp_role(role: &str) -> bool {
    role.strip_prefix("roles/").is_some_and(|name| name.splitn(2, '.').all(|part| is_word(part, "")))
}

fn is_duration(text: &str) -> bool {
    ["ms", "s", "m", "h"].iter().any(|unit| text.strip_suffix(unit).is_some_and(is_digits))
}

/// The wildcard `>` may only come last.
fn is_subject(subject: &str) -> bool {
    !subject.contains(char::is_whitespace)
        && !subject.split('.').any(str::is_empty)
        && !subject.rsplit('.').skip(1).any(|token| token == ">")
}

fn is_attachment(service: &str) -> bool {
    matches!(service.split('/').collect::<Vec<_>>()[..], ["projects", _, "regions", _, "serviceAttachments", _, ..])
}
