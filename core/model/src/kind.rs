//! The table of kinds.

use std::sync::OnceLock;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::schema::{self, Field, SchemaError};

/// What a resource's name is unique within.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// The whole platform: only orgs.
    Platform,
    /// One org.
    Org,
    /// One GVC.
    Gvc,
}

/// One kind of resource, and all that sets it apart from the others.
#[derive(Debug)]
pub struct Kind {
    /// The name in the API and in URLs.
    pub name: &'static str,
    /// The `kind` of its custom resource.
    pub crd_kind: &'static str,
    /// The plural of its custom resource.
    pub crd_plural: &'static str,
    /// Where it lives.
    pub scope: Scope,
    /// Whether the API can create one.
    pub creatable: bool,
    /// Whether the API can delete one.
    pub deletable: bool,
    /// Its `data` is secret, and is only returned by `/-reveal`.
    pub has_secret_data: bool,
    /// It runs, and reports its readiness under `/deployment`.
    pub has_deployments: bool,
    /// Deleting it destroys data that no manifest can bring back.
    pub stores_data: bool,
    /// Deleting it deletes every GVC-scoped resource in it.
    pub cascades: bool,
    /// It cannot be deleted while the resource that it links to links back.
    pub held_by_target: bool,
    /// Its name is a DNS name, which needs the resources of its parent names first.
    pub nests_by_name: bool,
    /// A JSON pointer to a value that only the reply to its creation holds.
    pub returned_once: Option<&'static str>,
    /// It is updated by PATCH, since a PUT is known to merge, or could drop what no manifest holds.
    pub patched: bool,
    /// The vendor's clients dry-run it. A server that ignored a dry run of another kind would store it.
    pub honours_dry_run: bool,
    /// It is so recent that a server may lack it, and then has none.
    pub is_recent: bool,
    /// Fields that keep their live value unless a manifest names them. A last `*` is every key.
    pub sticky: &'static [&'static [&'static str]],
    schema_source: &'static str,
}

macro_rules! kind {
    ($name:literal $(, $field:ident: $value:expr)*) => {{
        #[allow(unused_mut)]
        let mut kind = Kind {
            name: $name,
            crd_kind: $name,
            crd_plural: concat!($name, "s"),
            scope: Scope::Org,
            creatable: true,
            deletable: true,
            has_secret_data: false,
            has_deployments: false,
            stores_data: false,
            cascades: false,
            held_by_target: false,
            nests_by_name: false,
            returned_once: None,
            patched: false,
            honours_dry_run: true,
            is_recent: false,
            sticky: &[],
            schema_source: include_str!(concat!("../schemas/", $name, ".schema")),
        };
        $(kind.$field = $value;)*
        kind
    }};
}

/// Every kind. Where references form a cycle, the kind listed first is written first.
pub static KINDS: &[Kind] = &[
    kind!("org", scope: Scope::Platform, creatable: false, deletable: false, patched: true, honours_dry_run: false,
        sticky: &[&["description"], &["tags"], &["spec", "*"]]),
    kind!("auditctx", crd_plural: "auditcontexts", deletable: false),
    kind!("location"),
    kind!("agent", returned_once: Some("/status/bootstrapConfig")),
    kind!("secret", has_secret_data: true),
    kind!("cloudaccount"),
    kind!("serviceaccount", patched: true),
    kind!("group"),
    kind!("mk8s", crd_kind: "mk8scluster", crd_plural: "mk8sclusters", honours_dry_run: false),
    kind!("gvc", cascades: true, sticky: &[&["spec", "endpointNamingFormat"]]),
    kind!("identity", crd_plural: "identities", scope: Scope::Gvc, patched: true),
    kind!("volumeset", scope: Scope::Gvc, stores_data: true),
    kind!("policy", crd_plural: "policies"),
    kind!("workload", scope: Scope::Gvc, has_deployments: true),
    kind!("ipset", held_by_target: true),
    kind!("certificategenerator", is_recent: true, honours_dry_run: false),
    kind!("domain", nests_by_name: true),
];

const SHARED_SCHEMAS: [&str; 3] = [
    include_str!("../schemas/common.schema"),
    include_str!("../schemas/replica.schema"),
    include_str!("../schemas/envoy.schema"),
];

impl Kind {
    /// The kind with this API or CRD name, in any letter case.
    pub fn named(name: &str) -> Option<&'static Kind> {
        KINDS.iter().find(|kind| kind.name.eq_ignore_ascii_case(name) || kind.crd_kind.eq_ignore_ascii_case(name))
    }

    /// The name of the field that [`Kind::returned_once`] points to; empty if there is none.
    pub fn returned_once_field(&self) -> &'static str {
        self.returned_once.and_then(|pointer| pointer.rsplit('/').next()).unwrap_or_default()
    }

    /// Its place in [`KINDS`].
    pub fn rank(&self) -> usize {
        KINDS.iter().position(|kind| std::ptr::eq(kind, self)).unwrap_or_default()
    }

    /// Its fields. They are parsed on first use, so a command pays only for the kinds that it reads.
    pub fn schema(&self) -> &'static Field {
        static SCHEMAS: [OnceLock<Option<Field>>; KINDS.len()] = [const { OnceLock::new() }; KINDS.len()];
        // A test proves that every schema parses. Were one not to, its fields would pass through as unknown.
        SCHEMAS[self.rank()].get_or_init(|| self.parse_schema().ok()).as_ref().unwrap_or(Field::any())
    }

    /// Parses its schema file afresh.
    pub fn parse_schema(&self) -> Result<Field, SchemaError> {
        let kinds: Vec<_> = KINDS.iter().map(|kind| kind.name).collect();
        let [common, replica, envoy] = SHARED_SCHEMAS;
        schema::parse(&[self.schema_source, common, replica, envoy], &kinds)
    }
}

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Kind {}

impl std::hash::Hash for Kind {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl Serialize for Kind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name)
    }
}

impl<'de> Deserialize<'de> for &'static Kind {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        Kind::named(&name).ok_or_else(|| de::Error::custom(format!("unknown kind {name}")))
    }
}
