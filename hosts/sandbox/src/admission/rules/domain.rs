//! A domain's spec, ports and routes.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::check::Check::*;
use super::check::{ANY, Table, demand};
use super::container::PORT;
use super::forms::is_word;
use crate::json::{at, fields, items, text};
use crate::refusal::Refusal;

const CIPHERS: &str = "ECDHE-ECDSA-AES256-GCM-SHA384 ECDHE-ECDSA-CHACHA20-POLY1305 ECDHE-ECDSA-AES128-GCM-SHA256 \
    ECDHE-RSA-AES256-GCM-SHA384 ECDHE-RSA-CHACHA20-POLY1305 ECDHE-RSA-AES128-GCM-SHA256 AES256-GCM-SHA384 \
    AES128-GCM-SHA256 DES-CBC3-SHA ECDHE-RSA-AES128-SHA ECDHE-RSA-AES256-SHA AES128-SHA AES256-SHA";
const HEADER_VARIABLES: [&str; 3] = ["DOWNSTREAM_REMOTE_ADDRESS_WITHOUT_PORT", "REQUESTED_SERVER_NAME", "START_TIME"];

pub(super) const FIELDS: Table = &[
    ("spec.dnsMode", &[OneOf("cname ns")]),
    ("spec.certChallengeType", &[OneOf("http01 dns01")]),
    ("spec.gvcLink", &[Link("gvc")]),
    ("spec.workloadLink", &[Link("workload")]),
    ("spec.certificateGeneratorLink", &[Link("certificategenerator")]),
    ("spec.acceptAllHosts spec.acceptAllSubdomains", &[Boolean]),
    ("spec", &[AtMostOne("gvcLink workloadLink"), AtMostOne("certificateGeneratorLink certChallengeType")]),
    (
        "spec",
        &[Holds(
            |spec| spec["dnsMode"] != "ns" || spec["certChallengeType"] != "http01",
            "must not use http01 with ns",
        )],
    ),
    ("spec.ports", &[Count(0, 10)]),
    ("spec.ports.*", &[Fields(EXTERNAL_PORT)]),
];

const EXTERNAL_PORT: Table = &[
    ("number", &[Number(f64::MIN, ANY)]),
    ("protocol", &[OneOf("http http2 tcp")]),
    ("routes.*", &[Fields(ROUTE)]),
    ("routes", &[Holds(routes_differ, "must not have two routes for one path and host"), Rewrite(sort_routes)]),
    ("cors.allowOrigins.*", &[ExactlyOne("exact regex")]),
    ("cors.allowMethods.*", &[Text(ANY)]),
    ("cors.allowHeaders.* cors.exposeHeaders.*", &[Text(ANY), Respell(str::to_lowercase)]),
    ("cors.maxAge", &[Form(is_max_age, "a number of h, m or s")]),
    ("cors.allowCredentials", &[Boolean]),
    ("tls.minProtocolVersion", &[OneOf("TLSV1_0 TLSV1_1 TLSV1_2 TLSV1_3")]),
    ("tls.cipherSuites.*", &[Respell(current_cipher), OneOf(CIPHERS)]),
    ("tls.cipherSuites", &[Dedupe("")]),
    ("tls.clientCertificate.secretLink tls.serverCertificate.secretLink", &[Link("secret")]),
];

const ROUTE: Table = &[
    ("prefix replacePrefix", &[Form(|path| path.starts_with('/') && is_word(path, "-._~/"), "a plain path from /")]),
    ("hostPrefix", &[Form(|prefix| is_word(prefix, "-._"), "the start of a host name")]),
    ("regex hostRegex", &[Text(ANY)]),
    ("caseInsensitive", &[Boolean]),
    ("", &[AtMostOne("prefix regex"), AtMostOne("caseInsensitive regex"), AtMostOne("hostPrefix hostRegex")]),
    ("workloadLink mirror.*.workloadLink canaries.*.workloadLink", &[Required, Link("workload")]),
    ("port mirror.*.port canaries.*.port", PORT),
    ("replica", &[Integer(0, ANY)]),
    ("mirror.*.percent", &[Required, Number(0.0, 100)]),
    ("canaries.*.weight", &[Required, Integer(0, 100)]),
    ("canaries", &[Holds(weights_fit, "must not weigh more than 100 together")]),
    ("headers.request.set", &[Holds(are_header_values, "must hold strings, with no unknown %VARIABLE%")]),
];

pub(super) fn check_relations(domain: &Value) -> Result<(), Refusal> {
    let (name, spec) = (text(&domain["name"]), &domain["spec"]);
    let is_internal = name.ends_with(".internal");
    // Without the list of public suffixes, only a name of two labels is sure to be an apex.
    let needs_cname = is_internal || name.split('.').count() == 2;
    demand(!needs_cname || spec["dnsMode"] != "ns", "spec.dnsMode", "must be cname for an apex or .internal domain")?;
    for field in ["gvcLink", "certChallengeType", "certificateGeneratorLink"] {
        demand(
            !is_internal || spec[field].is_null(),
            &format!("spec.{field}"),
            "is not allowed for a .internal domain",
        )?;
    }
    let accepts_both = spec["acceptAllHosts"] == true && spec["acceptAllSubdomains"] == true;
    demand(!accepts_both, "spec.acceptAllHosts", "is not allowed with acceptAllSubdomains")?;
    let uses_http01 = spec["certChallengeType"] == "http01";
    demand(
        !uses_http01 || spec["workloadLink"].is_null(),
        "spec.certChallengeType",
        "must not be http01 with workloadLink",
    )?;

    for (index, port) in items(&spec["ports"]).iter().enumerate() {
        check_routes(domain, items(&port["routes"]), &format!("spec.ports[{index}].routes"))?;
        let label = format!("spec.ports[{index}].tls.serverCertificate.secretLink");
        if at(port, "tls.serverCertificate.secretLink").is_null() {
            let is_wildcard = spec["dnsMode"] == "cname" && !spec["gvcLink"].is_null();
            let cannot_be_issued = (is_wildcard && uses_http01) || (is_internal && !items(&port["routes"]).is_empty());
            demand(port["tls"].is_null() || !cannot_be_issued, &label, "is required")?;
        } else {
            demand(spec["certificateGeneratorLink"].is_null(), &label, "is not allowed with certificateGeneratorLink")?;
        }
    }
    Ok(())
}

fn check_routes(domain: &Value, routes: &[Value], label: &str) -> Result<(), Refusal> {
    let spec = &domain["spec"];
    let most = if domain["tags"]["cpln/routeLimitOverride"].is_null() { 150 } else { 200 };
    demand(routes.len() <= most, label, &format!("must contain at most {most} items"))?;
    demand(routes.is_empty() || spec["gvcLink"].is_null(), label, "is not allowed with gvcLink")?;
    let only_to_own = matches!(routes, [route] if route["workloadLink"] == spec["workloadLink"]);
    demand(only_to_own || spec["workloadLink"].is_null(), label, "must be one route, to the domain's workloadLink")?;

    let accepts_hosts = spec["acceptAllHosts"] == true || spec["acceptAllSubdomains"] == true;
    let mut gvcs = HashSet::new();
    for route in routes {
        demand(
            accepts_hosts || host(route).is_empty(),
            label,
            "needs acceptAllHosts or acceptAllSubdomains to match hosts",
        )?;
        for target in items(&route["canaries"]).iter().chain([route]) {
            gvcs.insert(text(&target["workloadLink"]).split('/').nth(4));
        }
    }
    demand(gvcs.len() <= 1, label, "must lead to workloads of one GVC")
}

fn path(route: &Value) -> &str {
    route["regex"].as_str().or(route["prefix"].as_str()).unwrap_or("/")
}

fn host(route: &Value) -> &str {
    route["hostPrefix"].as_str().unwrap_or(text(&route["hostRegex"]))
}

fn routes_differ(routes: &Value) -> bool {
    let mut exact = HashSet::new();
    let mut folded = HashMap::new();
    for route in items(routes) {
        let ignores_case = route["caseInsensitive"] == true;
        let earlier = folded.insert((path(route).to_lowercase(), host(route)), ignores_case);
        if !exact.insert((path(route), host(route))) || earlier.is_some_and(|earlier| earlier || ignores_case) {
            return false;
        }
    }
    true
}

/// The most specific first. Which route wins depends on their order once one is a regex, so such a list stays as it is.
fn sort_routes(routes: &mut Value) {
    if let Some(routes) = routes.as_array_mut()
        && routes.iter().all(|route| route["regex"].is_null())
    {
        routes.sort_by_key(|route| {
            Reverse((path(route).len(), text(&route["hostPrefix"]).len(), path(route).ends_with('/')))
        });
    }
}

fn weights_fit(canaries: &Value) -> bool {
    items(canaries).iter().filter_map(|canary| canary["weight"].as_f64()).sum::<f64>() <= 100.0
}

fn are_header_values(headers: &Value) -> bool {
    let is_valid = |value: &str| {
        let closed = value.rsplit_once('%').map_or("", |(closed, _)| closed);
        !value.is_empty()
            && closed.split('%').skip(1).step_by(2).all(|name| name.is_empty() || HEADER_VARIABLES.contains(&name))
    };
    headers.is_object() && fields(headers).all(|(_, value)| is_valid(text(value)))
}

fn is_max_age(age: &str) -> bool {
    let amount = age.trim_end_matches(['h', 'm', 's']);
    amount != age && !amount.is_empty() && amount.chars().all(|c| c.is_ascii_digit() || c == '.')
}

/// The API stores the older names of some suites as newer ones.
fn current_cipher(name: &str) -> String {
    let current = match name {
        "TLS_RSA_WITH_AES_256_GCM_SHA384" | "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384" => "ECDHE-RSA-AES256-GCM-SHA384",
        "TLS_RSA_WITH_AES_128_GCM_SHA256" | "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256" => "ECDHE-RSA-AES128-GCM-SHA256",
        "TLS_CHACHA20_POLY1305_SHA256" | "TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256" => "ECDHE-RSA-CHACHA20-POLY1305",
        "TLS_AES_256_GCM_SHA384" => "AES256-GCM-SHA384",
        "TLS_AES_128_GCM_SHA256" => "AES128-GCM-SHA256",
        _ => name,
    };
    current.to_owned()
}
