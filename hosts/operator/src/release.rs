//! `aileron-operator release`: frees finalizers when the operator is gone for good. It has no Control Plane client.

use std::io::Write;

use aileron_runtime::wit::operator::Role;
use aileron_runtime::{Engine, Limits};
use kube::api::{ListParams, ObjectMeta};

use crate::args::{Release, chosen_kinds};
use crate::cluster::{Cluster, Collection, has_finalizer, in_time};
use crate::error::{Error, unless_gone};

const PAGE: u32 = 500;

pub async fn run(args: Release) -> Result<(), Error> {
    let kinds = chosen_kinds(&Engine::new(Limits::default())?.kinds()?, &args.kinds)?;
    let cluster = Cluster::connect().await?;
    let statuses = kinds.iter().filter(|kind| kind.role == Role::SecretStatus).map(Collection::custom);
    let mut failures = 0;
    let own =
        ["Release", "Blueprint", "ProviderConfig"].map(Collection::own).into_iter().filter(|_| args.kinds.is_empty());
    for collection in kinds.iter().map(Collection::written_by_users).chain(statuses).chain(own) {
        for meta in protected(&cluster, &collection, args.namespace.as_deref()).await? {
            let [namespace, name] = [&meta.namespace, &meta.name].map(|text| text.as_deref().unwrap_or_default());
            let released = if args.dry_run { Ok(()) } else { release(&cluster, &collection, &meta).await };
            let verb = if args.dry_run { "would release" } else { "released" };
            match released {
                Ok(()) => _ = writeln!(std::io::stdout(), "{verb} {} {namespace}/{name}", collection.0.kind),
                Err(error) => {
                    tracing::error!(object = format!("{} {namespace}/{name}", collection.0.kind), "{error}");
                    failures += 1;
                }
            }
        }
    }
    if failures == 0 { Ok(()) } else { Err(Error::NotReleased(failures)) }
}

async fn release(cluster: &Cluster, collection: &Collection, meta: &ObjectMeta) -> Result<(), Error> {
    let [namespace, name] = [&meta.namespace, &meta.name].map(|text| text.as_deref().unwrap_or_default());
    let released = unless_gone(cluster.set_finalizer(&collection.path(namespace, name), meta, false).await)?;
    // A SecretStatus is the only trace of a Secret that lost its label, and kept its finalizer.
    if released.is_some() && meta.owner_references.iter().flatten().any(|owner| owner.kind == "Secret") {
        cluster.release_unseen_secret(namespace, name).await?;
    }
    Ok(())
}

/// The objects that have the finalizer. A kind whose CRD is gone has none.
async fn protected(
    cluster: &Cluster,
    collection: &Collection,
    namespace: Option<&str>,
) -> Result<Vec<ObjectMeta>, Error> {
    let api = cluster.api(collection, namespace);
    let mut params =
        ListParams { label_selector: collection.selector().map(str::to_owned), ..ListParams::default() }.limit(PAGE);
    let mut found = Vec::new();
    while let Some(page) = unless_gone(in_time(api.list_metadata(&params)).await)? {
        let all = page.items.into_iter().map(|item| item.metadata);
        found.extend(all.filter(has_finalizer));
        params.continue_token = page.metadata.continue_.filter(|token| !token.is_empty());
        if params.continue_token.is_none() {
            break;
        }
    }
    Ok(found)
}
