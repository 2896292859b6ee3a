//! The kinds of resource, and the table of how they differ.

use axum::http::StatusCode;

#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(crate) enum Kind {
    Agent,
    AuditContext,
    CertificateGenerator,
    CloudAccount,
    Domain,
    Group,
    Gvc,
    Identity,
    Image,
    IpSet,
    Location,
    Mk8s,
    Org,
    Policy,
    Quota,
    Secret,
    ServiceAccount,
    User,
    VolumeSet,
    Workload,
}

/// Which resources of a kind an operation is open to.
#[derive(Clone, Copy)]
pub(crate) enum OpenTo {
    All,
    /// Those with `provider: byok`.
    Byok,
    None,
}

#[derive(Clone, Copy)]
pub(crate) enum Naming {
    /// Lowercase letters, digits and dashes, up to this length.
    Label(usize),
    Hostname,
    Free,
}

pub(crate) struct Traits {
    pub name: &'static str,
    pub naming: Naming,
    pub in_gvc: bool,
    /// Top-level fields that clients write, besides kind, name, description and tags.
    pub fields: &'static [&'static str],
    /// Top-level fields that the server owns, besides those that it owns on every kind.
    pub server_fields: &'static [&'static str],
    /// Top-level fields and tags that survive a write that omits them.
    pub kept_fields: &'static [&'static str],
    pub kept_tags: &'static [&'static str],
    pub required: &'static [&'static str],
    pub immutable: &'static [(&'static str, StatusCode)],
    /// The `origin` of a resource that a client created.
    pub origin: Option<&'static str>,
    pub creation: OpenTo,
    pub deletion: OpenTo,
    pub deletes_slowly: bool,
}

const PLAIN: Traits = Traits {
    name: "",
    naming: Naming::Label(64),
    in_gvc: false,
    fields: &[],
    server_fields: &[],
    kept_fields: &[],
    kept_tags: &[],
    required: &[],
    immutable: &[],
    origin: None,
    creation: OpenTo::All,
    deletion: OpenTo::All,
    deletes_slowly: false,
};
const WITH_SPEC: Traits = Traits { fields: &["spec"], ..PLAIN };
const WITH_ORIGIN: Traits = Traits { origin: Some("default"), ..PLAIN };
const MADE_ELSEWHERE: Traits = Traits { naming: Naming::Free, creation: OpenTo::None, ..PLAIN };

impl Kind {
    const ALL: [Kind; 20] = [
        Self::Agent,
        Self::AuditContext,
        Self::CertificateGenerator,
        Self::CloudAccount,
        Self::Domain,
        Self::Group,
        Self::Gvc,
        Self::Identity,
        Self::Image,
        Self::IpSet,
        Self::Location,
        Self::Mk8s,
        Self::Org,
        Self::Policy,
        Self::Quota,
        Self::Secret,
        Self::ServiceAccount,
        Self::User,
        Self::VolumeSet,
        Self::Workload,
    ];

    pub(crate) fn named(name: &str) -> Option<Kind> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    pub(crate) fn in_gvcs() -> impl Iterator<Item = Kind> {
        Self::ALL.into_iter().filter(|kind| kind.traits().in_gvc)
    }

    pub(crate) fn name(self) -> &'static str {
        self.traits().name
    }

    pub(crate) fn traits(self) -> &'static Traits {
        match self {
            Self::Agent => &Traits { name: "agent", ..PLAIN },
            Self::AuditContext => &Traits { name: "auditctx", deletion: OpenTo::None, ..WITH_ORIGIN },
            Self::CertificateGenerator => &Traits { name: "certificategenerator", required: &["spec"], ..WITH_SPEC },
            Self::CloudAccount => &Traits {
                name: "cloudaccount",
                fields: &["provider", "data"],
                required: &["provider"],
                immutable: &[("provider", StatusCode::BAD_REQUEST)],
                ..PLAIN
            },
            Self::Domain => &Traits { name: "domain", naming: Naming::Hostname, ..WITH_SPEC },
            Self::Group => {
                &Traits { name: "group", fields: &["memberLinks", "memberQuery", "identityMatcher"], ..WITH_ORIGIN }
            }
            Self::Gvc => &Traits { name: "gvc", server_fields: &["alias"], ..WITH_SPEC },
            Self::Identity => &Traits {
                name: "identity",
                in_gvc: true,
                fields: &[
                    "aws",
                    "gcp",
                    "azure",
                    "ngs",
                    "networkResources",
                    "nativeNetworkResources",
                    "memcacheAccess",
                    "spicedbAccess",
                ],
                ..PLAIN
            },
            Self::Image => {
                &Traits { name: "image", server_fields: &["repository", "tag", "digest", "manifest"], ..MADE_ELSEWHERE }
            }
            Self::IpSet => &Traits { name: "ipset", ..WITH_SPEC },
            Self::Location => &Traits {
                name: "location",
                fields: &["provider", "region", "spec"],
                kept_fields: &["provider", "region"],
                kept_tags: &["cpln/city", "cpln/state", "cpln/country", "cpln/continent"],
                immutable: &[("provider", StatusCode::BAD_REQUEST)],
                origin: Some("custom"),
                creation: OpenTo::Byok,
                deletion: OpenTo::Byok,
                ..PLAIN
            },
            Self::Mk8s => &Traits { name: "mk8s", server_fields: &["alias"], ..WITH_SPEC },
            Self::Org => &Traits { name: "org", creation: OpenTo::None, deletion: OpenTo::None, ..WITH_SPEC },
            Self::Policy => &Traits {
                name: "policy",
                fields: &["targetKind", "targetLinks", "targetQuery", "target", "bindings"],
                required: &["targetKind"],
                immutable: &[("targetKind", StatusCode::BAD_REQUEST)],
                ..WITH_ORIGIN
            },
            Self::Quota => &Traits {
                name: "quota",
                server_fields: &["unit", "dimensions", "max", "current"],
                deletion: OpenTo::None,
                ..MADE_ELSEWHERE
            },
            Self::Secret => &Traits {
                name: "secret",
                fields: &["type", "data"],
                required: &["type", "data"],
                immutable: &[("type", StatusCode::BAD_REQUEST)],
                ..PLAIN
            },
            Self::ServiceAccount => &Traits { name: "serviceaccount", server_fields: &["keys"], ..WITH_ORIGIN },
            Self::User => &Traits { name: "user", server_fields: &["idp", "email"], ..MADE_ELSEWHERE },
            Self::VolumeSet => &Traits {
                name: "volumeset",
                in_gvc: true,
                required: &["spec"],
                immutable: &[
                    ("spec.fileSystemType", StatusCode::BAD_REQUEST),
                    ("spec.performanceClass", StatusCode::BAD_REQUEST),
                ],
                deletes_slowly: true,
                ..WITH_SPEC
            },
            Self::Workload => &Traits {
                name: "workload",
                naming: Naming::Label(49),
                in_gvc: true,
                server_fields: &["health"],
                required: &["spec.containers"],
                immutable: &[("spec.type", StatusCode::METHOD_NOT_ALLOWED)],
                deletes_slowly: true,
                ..WITH_SPEC
            },
        }
    }
}

impl OpenTo {
    pub(crate) fn admits(self, object: &serde_json::Value) -> bool {
        match self {
            Self::All => true,
            Self::Byok => object["provider"] == "byok",
            Self::None => false,
        }
    }
}

impl Naming {
    pub(crate) fn allows(self, name: &str) -> bool {
        match self {
            Self::Label(longest) => {
                name.len() <= longest && name.starts_with(|first: char| first.is_ascii_lowercase()) && is_label(name)
            }
            Self::Hostname => name.len() <= 253 && name.contains('.') && name.split('.').all(is_label),
            Self::Free => !name.is_empty(),
        }
    }
}

fn is_label(name: &str) -> bool {
    !name.is_empty()
        && !name.starts_with('-')
        && !name.ends_with('-')
        && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}
