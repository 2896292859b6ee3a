//! A workload's containers, whatever its type.

use serde_json::Value;

use super::check::Check::{self, *};
use super::check::{ANY, Table};
use super::forms::{clean_path, is_digits, is_lowercase, is_name, is_word, trimmed};
use super::quantity::{CPU, MEMORY};
use crate::json::{items, text};

const RESERVED_PORTS: [u16; 11] = [8012, 8022, 9090, 9091, 15000, 15001, 15006, 15020, 15021, 15090, 41000];
const RESERVED_NAMES: [&str; 3] = ["istio-proxy", "istio-validation", "queue-proxy"];
const RESERVED_VARIABLES: [&str; 3] = ["K_CONFIGURATION", "K_REVISION", "K_SERVICE"];
const RESERVED_PATHS: [&str; 6] = ["/", "/dev", "/dev/log", "/tmp", "/var", "/var/log"];
const POD_FIELDS: [&str; 6] =
    ["metadata.name", "metadata.namespace", "spec.nodeName", "status.hostIP", "status.podIP", "status.podIPs"];

pub(super) const PORT: &[Check] =
    &[Integer(80, 65535), Holds(|port| !RESERVED_PORTS.iter().any(|reserved| port == reserved), "is a reserved port")];

pub(super) const ENV: Table = &[
    ("*.name", &[Required, Respell(trimmed), Text(120), Form(is_variable, "a variable name that is not reserved")]),
    ("*.value", &[Blank(4096), Holds(is_variable_value, "is not a valid reference to a secret or to a pod's field")]),
    ("", &[Unique("name"), Sort("name")]),
];

pub(super) const FIELDS: Table = &[
    ("name", &[Required, Form(is_container_name, "a valid name that is not reserved")]),
    ("image", &[Respell(trimmed), Form(is_image, "a link to an image, or NAME[:TAG][@sha256:DIGEST]")]),
    ("workingDir", &[Text(128), Form(|path| path.starts_with('/'), "an absolute path"), Respell(clean_path)]),
    ("command", &[Text(256)]),
    ("args.*", &[Text(ANY)]),
    ("lifecycle.postStart.exec.command lifecycle.preStop.exec.command", &[Count(0, 256), Fields(WORDS)]),
    ("cpu minCpu", CPU),
    ("memory minMemory", MEMORY),
    ("gpu", &[ExactlyOne("nvidia custom")]),
    ("gpu.nvidia.quantity", &[Number(0.0, 4)]),
    ("gpu.custom.quantity", &[Number(0.0, 8)]),
    ("gpu.custom.resource", &[Required, Text(64), Form(|name| is_word(name, "./_-"), "the name of a resource")]),
    ("env", &[Fields(ENV)]),
    ("envFrom.*.secretRef", &[Required]),
    ("envFrom.*.secretRef.name", &[Required, Form(is_name, "the name of a secret")]),
    ("inheritEnv", &[Boolean]),
    ("ports.*.number metrics.port", &[Required]),
    ("port ports.*.number metrics.port", PORT),
    ("ports.*.protocol", &[OneOf("http http2 grpc tcp")]),
    ("", &[AtMostOne("port ports")]),
    ("metrics.path", &[Text(128)]),
    ("readinessProbe livenessProbe", &[Fields(PROBE), ExactlyOne("exec grpc tcpSocket httpGet")]),
    ("volumes.*.uri", &[Required, Respell(without_last_slashes), Form(is_volume, "the URI of a volume")]),
    ("volumes.*.path", &[Respell(clean_path), Form(is_mount_path, "an absolute path that is not reserved")]),
    ("volumes.*.recoveryPolicy", &[OneOf("retain recycle")]),
    ("volumes", &[Count(0, 15), Holds(mounts_are_apart, "must not be mounted at the same path, or inside each other")]),
];

const WORDS: Table = &[("*", &[Text(ANY)])];

const PROBE: Table = &[
    ("exec.command", &[Count(1, ANY), Fields(WORDS)]),
    ("grpc.port tcpSocket.port httpGet.port", PORT),
    ("httpGet.path", &[Text(256)]),
    ("httpGet.scheme", &[OneOf("HTTP HTTPS")]),
    ("httpGet.httpHeaders.*.name httpGet.httpHeaders.*.value", &[Required, Text(128)]),
    ("httpGet.httpHeaders", &[Sort("name"), Dedupe("name")]),
    ("initialDelaySeconds", &[Integer(0, 600)]),
    ("periodSeconds timeoutSeconds", &[Integer(1, 600)]),
    ("successThreshold failureThreshold", &[Integer(1, 20)]),
];

fn is_container_name(name: &str) -> bool {
    is_name(name) && !RESERVED_NAMES.contains(&name) && !name.starts_with("cpln-") && !name.starts_with("debugger-")
}

fn is_variable(name: &str) -> bool {
    let reserved = name.starts_with("CPLN_") || RESERVED_VARIABLES.contains(&name);
    is_word(name, "-._") && !name.starts_with(|first: char| first.is_ascii_digit()) && !reserved
}

fn is_variable_value(value: &Value) -> bool {
    let Some(reference) = text(value).strip_prefix("cpln://") else { return true };
    match reference.split('/').collect::<Vec<_>>()[..] {
        _ if reference.ends_with(' ') => false,
        ["secret", name, ..] => is_name(name.split_once('.').map_or(name, |(name, _)| name)),
        ["reference", field, ..] => POD_FIELDS.contains(&field),
        _ => false,
    }
}

fn is_image(image: &str) -> bool {
    if image.starts_with('/') {
        let is_link = matches!(
            image.split('/').collect::<Vec<_>>()[..],
            ["", "", "image", name, ..] | ["", "org", _, "image", name, ..] if !name.is_empty()
        );
        return is_link && !image.contains(char::is_whitespace);
    }
    let image = match image.split_once("@sha256:") {
        Some((image, digest)) if is_digest(digest) => image,
        _ => image,
    };
    // A colon before a slash belongs to the registry's port.
    let (name, tag) = image.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).unwrap_or((image, "latest"));
    let port = name.split_once(':').and_then(|(_, rest)| rest.split_once('/')).map(|(port, _)| port);
    let is_name = is_word(name, "-./_:")
        && is_lowercase(name)
        && !is_digits(name)
        && name.len() <= 128
        && name.matches(':').count() == usize::from(port.is_some_and(is_digits));
    is_name && is_word(tag, "-._") && !tag.starts_with(['-', '.']) && tag.len() <= 128
}

fn is_digest(digest: &str) -> bool {
    digest.len() == 64 && digest.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

fn without_last_slashes(uri: &str) -> String {
    uri.trim_end_matches('/').to_owned()
}

fn is_volume(uri: &str) -> bool {
    let Some((scheme, rest)) = uri.split_once("://") else { return false };
    match (scheme, &rest.split('/').collect::<Vec<_>>()[..]) {
        ("cpln", ["secret" | "volumeset", name, ..]) => !name.is_empty() && !uri.ends_with(' '),
        ("k8s", ["secret", ..]) | ("s3" | "gs" | "scratch" | "azureblob", [_]) | ("azureblob" | "azurefs", [_, _]) => {
            true
        }
        _ => false,
    }
}

fn is_mount_path(path: &str) -> bool {
    path.starts_with('/') && !RESERVED_PATHS.contains(&path)
}

fn mounts_are_apart(volumes: &Value) -> bool {
    let mut paths: Vec<_> =
        items(volumes).iter().filter_map(|volume| Some(format!("{}/", volume["path"].as_str()?))).collect();
    paths.sort();
    paths.is_sorted_by(|outer, inner| !inner.starts_with(outer.as_str()))
}
