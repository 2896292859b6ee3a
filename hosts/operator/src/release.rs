//! `aileron-operator release`: frees finalizers when the operator is gone for good. It has no Control Plane client.

use std::io::Write;

use aileron_runtime::wit::operator::{CrdKind, Role};
use aileron_runtime::{Engine, Limits};
use kube::api::{ListParams, ObjectMeta};
use serde_json::json;

use crate::args::{Release, chosen_kinds};
use crate::cluster::{Cluster, Collection, FINALIZER, in_time};
use crate::error::{Error, unless_gone};
use crate::events::title;
use crate::platform::own_kinds::{KINDS, MADE_FOR, OwnKind, definitions};

const PAGE: u32 = 500;

pub async fn run(args: Release) -> Result<(), Error> {
    let (engine, cluster) = (Engine::new(Limits::default())?, Cluster::connect().await?);
    let mut own = Vec::from(KINDS.map(Collection::own));
    let resources = engine.kinds()?;
    // Someone who names only our kinds may not be allowed to list CRDs.
    if args.kinds.is_empty() || choose(&resources, own.clone(), &args.kinds).is_err() {
        own.extend(blueprint_kinds(&cluster, &engine).await?);
    }
    let mut failures = 0;
    for collection in choose(&resources, own, &args.kinds)? {
        for meta in protected(&cluster, &collection, args.namespace.as_deref()).await? {
            let object = title(&collection.0.kind, &meta);
            let released = if args.dry_run { Ok(()) } else { release(&cluster, &collection, &meta).await };
            let verb = if args.dry_run { "would release" } else { "released" };
            match released {
                Ok(()) => _ = writeln!(std::io::stdout(), "{verb} {object}"),
                Err(error) => {
                    tracing::error!(object, "{error}");
                    failures += 1;
                }
            }
        }
    }
    if failures == 0 { Ok(()) } else { Err(Error::NotReleased(failures)) }
}

/// By their CRDs, since a Blueprint may be gone.
async fn blueprint_kinds(cluster: &Cluster, engine: &Engine) -> Result<Vec<Collection>, Error> {
    let (api, mut kinds) = (cluster.api(&definitions(), None), Vec::new());
    for meta in list(cluster, &definitions(), None).await? {
        if meta.annotations.is_some_and(|annotations| annotations.contains_key(MADE_FOR)) {
            let definition = in_time(api.get_opt(&meta.name.unwrap_or_default())).await?;
            kinds.extend(definition.and_then(|definition| OwnKind::defined_by(&definition, engine)));
        }
    }
    Ok(kinds.into_iter().map(|kind| kind.collection).collect())
}

/// Those that are named, or all.
fn choose(resources: &[CrdKind], mut own: Vec<Collection>, names: &[String]) -> Result<Vec<Collection>, Error> {
    let is_named = |Collection(of): &Collection, name: &str| of.kind.eq_ignore_ascii_case(name) || of.plural == name;
    let is_own = |name: &&String| own.iter().any(|kind| is_named(kind, name.trim()));
    let others: Vec<String> = names.iter().filter(|name| !is_own(name)).cloned().collect();
    let kinds = if others.is_empty() && !names.is_empty() { Vec::new() } else { chosen_kinds(resources, &others)? };
    own.retain(|kind| names.is_empty() || names.iter().any(|name| is_named(kind, name.trim())));
    let statuses = kinds.iter().filter(|kind| kind.role == Role::SecretStatus).map(Collection::custom);
    Ok(kinds.iter().map(Collection::written_by_users).chain(statuses).chain(own).collect())
}

/// A shard's finalizer has the shard's name in it.
fn is_ours(finalizer: &str) -> bool {
    finalizer == FINALIZER || finalizer.starts_with("aileron.cpln.io/")
}

async fn release(cluster: &Cluster, collection: &Collection, meta: &ObjectMeta) -> Result<(), Error> {
    let [namespace, name] = [&meta.namespace, &meta.name].map(|text| text.as_deref().unwrap_or_default());
    let others: Vec<_> = meta.finalizers.iter().flatten().filter(|finalizer| !is_ours(finalizer)).collect();
    let patch = json!([
        {"op": "test", "path": "/metadata/finalizers", "value": meta.finalizers},
        {"op": "replace", "path": "/metadata/finalizers", "value": others},
    ]);
    let released = unless_gone(cluster.edit(&collection.path(namespace, name), &patch).await)?;
    // A SecretStatus is the only trace of a Secret that lost its label, and kept its finalizer.
    if released.is_some() && meta.owner_references.iter().flatten().any(|owner| owner.kind == "Secret") {
        cluster.release_unseen_secret(namespace, name).await?;
    }
    Ok(())
}

/// The objects that have a finalizer of ours.
async fn protected(cluster: &Cluster, of: &Collection, namespace: Option<&str>) -> Result<Vec<ObjectMeta>, Error> {
    let mut all = list(cluster, of, namespace).await?;
    all.retain(|meta| meta.finalizers.iter().flatten().any(|finalizer| is_ours(finalizer)));
    Ok(all)
}

/// A kind whose CRD is gone has no objects.
async fn list(cluster: &Cluster, collection: &Collection, namespace: Option<&str>) -> Result<Vec<ObjectMeta>, Error> {
    let api = cluster.api(collection, namespace);
    let mut params =
        ListParams { label_selector: collection.selector().map(str::to_owned), ..ListParams::default() }.limit(PAGE);
    let mut found = Vec::new();
    while let Some(page) = unless_gone(in_time(api.list_metadata(&params)).await)? {
        found.extend(page.items.into_iter().map(|item| ObjectMeta { managed_fields: None, ..item.metadata }));
        params.continue_token = page.metadata.continue_.filter(|token| !token.is_empty());
        if params.continue_token.is_none() {
            break;
        }
    }
    Ok(found)
}
