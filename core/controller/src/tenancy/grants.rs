//! A ProviderConfig, and whether a resource stays within what is granted. What is not listed is not granted.

use aileron_manifest::json::text;
use aileron_manifest::order::written_links;
use aileron_manifest::resource::Resource;
use aileron_manifest::tags;
use aileron_manifest::translate::names;
use aileron_model::kind::{Kind, Scope};
use aileron_model::link::{ResourceId, is_addressable};
use aileron_policy::fits;
use aileron_protocol::operator::{Credentials, Login};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::NamespaceConfig;
use crate::meta::ObjectMeta;

/// A ProviderConfig.
pub(crate) struct Provider {
    pub login: Login,
    pub grant: Grant,
}

/// `spec.credentials`.
#[derive(Deserialize)]
#[serde(remote = "Credentials", rename_all = "camelCase")]
enum WrittenCredentials {
    Secret(String),
    File(String),
}

/// Every list holds patterns, in which `*` is any run of characters.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Grant {
    /// The ProviderConfig's name.
    provider: String,
    pub org: String,
    namespaces: Vec<String>,
    kinds: Vec<String>,
    gvcs: Vec<String>,
    /// Of the resources that are in no GVC, which all tenants of an org have side by side.
    names: Vec<String>,
    /// Links that may be referred to, though not managed.
    shared: Vec<String>,
    take_over: bool,
}

impl Provider {
    /// The error is what is wrong with the object.
    pub fn read(object: &Value) -> Result<Provider, String> {
        let spec = &object["spec"];
        let grant = Grant {
            provider: ObjectMeta::of(object).name.to_owned(),
            ..Grant::deserialize(spec).map_err(|error| format!("spec: {error}"))?
        };
        let credentials = WrittenCredentials::deserialize(&spec["credentials"])
            .map_err(|_| "spec.credentials needs one of `secret` and `file`")?;
        if let Some(unknown) = grant.kinds.iter().find(|kind| *kind != "*" && Kind::named(kind).is_none()) {
            return Err(format!("spec.kinds: {unknown:?} is not a kind"));
        }
        match &credentials {
            _ if !is_addressable(&grant.org) => Err("spec.org is not a name".to_owned()),
            Credentials::File(path) if !path.split('/').all(names::is_secret_key) => {
                Err("spec.credentials.file must be a plain path below the credentials folder".to_owned())
            }
            _ => {
                let endpoint = spec["endpoint"].as_str().map(str::to_owned);
                Ok(Provider { login: Login { account: grant.account(), endpoint, credentials }, grant })
            }
        }
    }
}

fn any_fits(patterns: &[String], text: &str) -> bool {
    patterns.iter().any(|pattern| fits(pattern, text))
}

impl Grant {
    /// No org's name has a slash.
    pub fn account(&self) -> String {
        format!("providerconfig/{}", self.provider)
    }

    pub fn is_for(&self, namespace: &str) -> bool {
        any_fits(&self.namespaces, namespace)
    }

    fn has_kind(&self, kind: &Kind) -> bool {
        self.kinds.iter().any(|name| name == "*" || Kind::named(name) == Some(kind))
    }

    fn patterns_for(&self, kind: &Kind) -> &[String] {
        if kind.cascades || kind.scope == Scope::Gvc { &self.gvcs } else { &self.names }
    }

    fn covers(&self, id: &ResourceId) -> bool {
        id.org == self.org
            && self.has_kind(id.kind)
            && any_fits(self.patterns_for(id.kind), id.gvc.as_ref().unwrap_or(&id.name))
    }

    fn covers_all(&self, kind: &Kind) -> bool {
        self.has_kind(kind) && self.patterns_for(kind).iter().any(|pattern| pattern == "*")
    }

    /// `link` is long.
    fn shares(&self, link: &str) -> bool {
        let Some(rest) = link.strip_prefix(&format!("/org/{}/", self.org)) else { return false };
        let is_own_gvc = rest.strip_prefix("gvc/").is_some_and(|gvc| !gvc.contains('/') && any_fits(&self.gvcs, gvc));
        rest.starts_with("location/") || is_own_gvc || any_fits(&self.shared, &format!("//{rest}"))
    }
}

impl NamespaceConfig {
    /// The grant under which a resource is managed. There is none in cluster mode.
    pub fn grant_for(&self, id: &ResourceId) -> Result<Option<&Grant>, String> {
        let Some(grants) = &self.grants else { return Ok(None) };
        grants
            .iter()
            .find(|grant| grant.covers(id))
            .map(Some)
            .ok_or_else(|| format!("no ProviderConfig grants {} to this namespace", id.path()))
    }

    /// Refuses a resource that is outside the grants, or reaches outside them.
    pub fn permit(&self, resource: &Resource) -> Result<(), String> {
        let (id, fields) = (&resource.id, &resource.fields);
        let Some(grant) = self.grant_for(id)? else { return Ok(()) };
        if !grant.take_over && tags::takes_over(fields) == Ok(true) {
            return Err(format!("the ProviderConfig {} does not allow `{}`", grant.provider, tags::TAKE_OVER));
        }
        let grants = || self.grants.iter().flatten().filter(|grant| grant.org == id.org);
        let is_set = |key: &str| fields.get(key).is_some_and(|value| !value.is_null());
        let target = fields.get("targetKind").map(text).and_then(Kind::named);
        if let Some(key) = ["target", "targetQuery"].into_iter().find(|key| is_set(key))
            && !target.is_some_and(|kind| grants().any(|grant| grant.covers_all(kind)))
        {
            return Err(format!("`{key}` would cover more than this namespace is granted; use `targetLinks`"));
        }
        if let Some(key) = ["memberQuery", "identityMatcher"].into_iter().find(|key| is_set(key))
            && !grants().any(|grant| grant.shared.iter().any(|link| link == "//user/*"))
        {
            return Err(format!("`{key}` can admit any user, and no ProviderConfig shares `//user/*`"));
        }
        // A weak link only lets a caller in.
        for link in written_links(resource).into_iter().filter(|link| !link.weak) {
            let target = id.resolve(&link.text);
            let long = target.as_ref().map_or_else(|| id.expand(&link.text), ResourceId::path);
            let is_managed = target.as_ref().is_some_and(|target| grants().any(|grant| grant.covers(target)));
            // Sharing a secret must not let a tenant hand out the right to reveal it.
            let is_shared = link.key != "targetLinks" && grants().any(|grant| grant.shares(&long));
            // The server may read these as steps to somewhere else.
            let is_plain = !link.text.contains(['%', '\\', '?', '#']) && !link.text.contains("..");
            if (target.is_some() || link.is_typed) && !(is_plain && (is_managed || is_shared)) {
                let key = link.key;
                return Err(format!("`{key}` refers to {long}, which no ProviderConfig grants to this namespace"));
            }
        }
        Ok(())
    }
}
