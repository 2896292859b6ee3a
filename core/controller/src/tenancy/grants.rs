//! A ProviderConfig, and whether a resource stays within what is granted. What is not listed is not granted.

use std::cmp::Reverse;

use aileron_manifest::json::text;
use aileron_manifest::order::written_links;
use aileron_manifest::resource::Resource;
use aileron_manifest::tags;
use aileron_manifest::translate::names;
use aileron_model::kind::{KINDS, Kind, Scope};
use aileron_model::link::{ResourceId, is_addressable};
use aileron_model::schema::{Field, Format, Shape};
use aileron_policy::{can_both_fit, fits};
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
    pub provider: String,
    pub org: String,
    namespaces: Vec<String>,
    kinds: Vec<String>,
    gvcs: Vec<String>,
    /// Of the resources that are in no GVC, which all tenants of an org have side by side.
    names: Vec<String>,
    /// Links that may be referred to, though not managed.
    shared: Vec<String>,
    /// Without it, any image from outside the org may be run.
    images: Option<Vec<String>>,
    take_over: bool,
    priority: i32,
}

impl Provider {
    /// A mistake in a list grants nothing, and so is no error here: it must not take the rest from a tenant.
    pub fn read(object: &Value) -> Result<Provider, String> {
        let spec = &object["spec"];
        let grant = Grant {
            provider: ObjectMeta::of(object).name.to_owned(),
            ..Grant::deserialize(spec).map_err(|error| format!("spec: {error}"))?
        };
        let credentials = WrittenCredentials::deserialize(&spec["credentials"])
            .map_err(|_| "spec.credentials needs one of `secret` and `file`")?;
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

fn is_by_gvc(kind: &Kind) -> bool {
    kind.cascades || kind.scope == Scope::Gvc
}

/// The server may read these as steps to somewhere else.
fn is_plain(link: &str) -> bool {
    !link.contains(['%', '\\', '?', '#']) && !link.contains("..")
}

/// The images in a value.
fn images<'a>(value: &'a Value, field: &Field, found: &mut Vec<&'a str>) {
    match value {
        Value::Object(entries) => {
            entries.iter().for_each(|(key, child)| images(child, field.child(key, entries), found))
        }
        Value::Array(items) => items.iter().for_each(|item| images(item, field.item(), found)),
        Value::String(image) if matches!(field.shape, Shape::Text(Format::Image)) => found.push(image),
        _ => {}
    }
}

impl Grant {
    /// No org's name has a slash.
    pub fn account(&self) -> String {
        format!("providerconfig/{}", self.provider)
    }

    pub fn is_for(&self, namespace: &str) -> bool {
        any_fits(&self.namespaces, namespace)
    }

    /// Of several grants for one resource, the least by this is used.
    pub fn rank(&self) -> (Reverse<i32>, String) {
        (Reverse(self.priority), self.provider.clone())
    }

    /// A kind of which both grant some resource to some namespace, with no priority to choose between them.
    pub fn overlap(&self, other: &Grant) -> Option<&'static Kind> {
        let meet = |ours: &[String], theirs: &[String]| {
            ours.iter().any(|one| theirs.iter().any(|other| can_both_fit(one, other)))
        };
        let are_rivals = (&self.org, self.priority) == (&other.org, other.priority)
            && self.provider != other.provider
            && meet(&self.namespaces, &other.namespaces);
        KINDS.iter().filter(|_| are_rivals).find(|kind| {
            self.has_kind(kind) && other.has_kind(kind) && meet(self.patterns_for(kind), other.patterns_for(kind))
        })
    }

    /// What it allows in place of a resource that it does not cover.
    fn offer(&self, id: &ResourceId) -> String {
        let (what, allowed) = if id.org != self.org {
            ("the org", std::slice::from_ref(&self.org))
        } else if !self.has_kind(id.kind) {
            ("the kinds", &self.kinds[..])
        } else {
            (if is_by_gvc(id.kind) { "the GVCs" } else { "the names" }, self.patterns_for(id.kind))
        };
        format!("{} grants {what} [{}]", self.provider, allowed.join(", "))
    }

    /// The org's own images are private, so they are granted as its other resources are.
    fn has_image(&self, id: &ResourceId, written: &str) -> bool {
        let (link, org) = (id.expand(written.trim()), &self.org);
        let host = link.split_once('/').filter(|(host, _)| {
            let name = host.split(':').next().unwrap_or_default().trim_end_matches('.');
            name.eq_ignore_ascii_case(&format!("{org}.registry.cpln.io"))
        });
        let Some(own) = link.strip_prefix(&format!("/org/{org}/image/")).or(host.map(|(_, image)| image)) else {
            return self.images.as_ref().map_or(!link.starts_with('/'), |images| any_fits(images, &link));
        };
        let name = own.split([':', '@']).next().unwrap_or_default();
        let is_listed =
            |patterns: &[String]| [own, name].iter().any(|text| any_fits(patterns, &format!("//image/{text}")));
        is_plain(own)
            && (is_listed(&self.shared) || self.images.as_deref().map_or(any_fits(&self.names, name), is_listed))
    }

    fn offer_of_images(&self) -> String {
        let by_name = || self.names.iter().map(|name| format!("//image/{name}")).collect();
        format!("{} grants the images [{}]", self.provider, self.images.clone().unwrap_or_else(by_name).join(", "))
    }

    fn has_kind(&self, kind: &Kind) -> bool {
        self.kinds.iter().any(|name| name == "*" || Kind::named(name) == Some(kind))
    }

    fn patterns_for(&self, kind: &Kind) -> &[String] {
        if is_by_gvc(kind) { &self.gvcs } else { &self.names }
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
        grants.iter().find(|grant| grant.covers(id)).map(Some).ok_or_else(|| {
            format!(
                "no ProviderConfig grants {} to this namespace; {}",
                id.path(),
                self.offers(|grant| grant.offer(id))
            )
        })
    }

    fn offers(&self, offer: impl Fn(&Grant) -> String) -> String {
        let offers: Vec<String> = self.grants.iter().flatten().map(offer).collect();
        if offers.is_empty() { "it is in none's `namespaces`".to_owned() } else { offers.join("; ") }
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
            if (target.is_some() || link.is_typed) && !(is_plain(&link.text) && (is_managed || is_shared)) {
                let offers = self.offers(|grant| {
                    format!("{}, and shares [{}]", grant.offer(target.as_ref().unwrap_or(id)), grant.shared.join(", "))
                });
                let key = link.key;
                return Err(format!(
                    "`{key}` refers to {long}, which no ProviderConfig grants to this namespace; {offers}"
                ));
            }
        }
        let mut written = Vec::new();
        for (key, value) in fields {
            images(value, id.kind.schema().child(key, fields), &mut written);
        }
        // Another grant that lists no images must not undo this one's list.
        if let Some(image) = written.into_iter().find(|image| !grant.has_image(id, image)) {
            return Err(format!("the image {image} is not granted to this namespace; {}", grant.offer_of_images()));
        }
        Ok(())
    }
}
