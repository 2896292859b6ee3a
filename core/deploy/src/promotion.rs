//! Taking the images that one environment runs to another.

use std::collections::HashMap;

use aileron_environment::pins::{self, Pin};
use aileron_manifest::health::Health;
use aileron_manifest::json::{list, text};
use aileron_manifest::resource::Resource;
use aileron_model::link::{ResourceId, org_path};
use aileron_protocol::api::Request;
use aileron_protocol::command::Environment;
use aileron_protocol::report::Notice;
use aileron_protocol::{HostError, Image};
use aileron_reconcile::reconcile::{Answer, Api, BatchError, Failure};
use futures_util::{StreamExt, TryStreamExt, stream};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::discovery;
use crate::observation::{Observation, observe};
use crate::runner::{is_runner, spec};

const DIGEST: &str = "sha256:";
/// So many digits of a digest tell two images with one tag apart.
const SHORT_DIGEST: usize = 12;

/// What an environment runs. A saved plan stores it, under that file's version.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Running {
    name: String,
    org: String,
    gvc: String,
    /// `HOST[/PATH]` of the org's registry.
    registry: String,
    containers: Vec<Container>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Container {
    workload: String,
    name: String,
    image: String,
    /// Known for every image of the org's registry, unless there is trouble.
    digest: Option<String>,
    /// Why it is not to be promoted.
    trouble: Option<String>,
}

/// Why nothing is promoted.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum PromotionError {
    #[error(transparent)]
    Api(#[from] BatchError),
    #[error("{0} runs no workload, so there is nothing to promote; deploy it first")]
    NothingRuns(String),
    #[error("no deploy of {0} has succeeded, so there is nothing to promote")]
    NotDeployed(String),
    #[error("no container in {0} has the same workload and name as one in {1}, so there is nothing to promote")]
    NothingMatches(String, String),
    #[error("the image of {workload} is not promoted from {from}: {trouble}")]
    Unfit { workload: String, from: String, trouble: String },
    #[error("cannot find the digest of {0}: {1}")]
    Unresolved(String, HostError),
    #[error("cannot copy {0}: {1}")]
    Uncopied(String, HostError),
}

/// An image to copy, once the deploy is known to be feasible.
#[derive(Debug, PartialEq)]
pub struct Transfer {
    from: Image,
    to: Image,
}

/// An image in an org's own registry.
struct Own<'a> {
    repository: &'a str,
    tag: Option<&'a str>,
}

impl<'a> Own<'a> {
    fn parse(image: &'a str, org: &str, registry: &str) -> Option<Own<'a>> {
        let starts = ["//image/".to_owned(), format!("/org/{org}/image/"), format!("{registry}/")];
        let name = starts.iter().find_map(|start| without_digest(image).strip_prefix(start))?;
        Some(
            name.split_once(':')
                .map_or(Own { repository: name, tag: None }, |(repository, tag)| Own { repository, tag: Some(tag) }),
        )
    }

    fn tag(&self) -> &str {
        self.tag.unwrap_or("latest")
    }
}

fn without_digest(image: &str) -> &str {
    image.split('@').next().unwrap_or(image)
}

fn digest_in(image: &str) -> Option<String> {
    image.split_once('@').map(|(_, digest)| digest.to_owned()).filter(|digest| digest.starts_with(DIGEST))
}

fn failed(doing: String) -> impl FnOnce(Failure) -> BatchError {
    |failure| BatchError { doing, failure }
}

async fn registry(api: Api<'_>, org: &str) -> Result<String, BatchError> {
    let url = discovery::service(api, "registry").await.map_err(failed("find the registry".to_owned()))?;
    Ok(url.split_once("://").map_or(&*url, |(_, rest)| rest).replace("{org}", org))
}

/// The digest that a tag has in an org's registry, if it is there.
async fn tagged(api: Api<'_>, org: &str, repository: &str, tag: &str) -> Result<Option<String>, BatchError> {
    let name = format!("{repository}:{tag}");
    if !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.:/".contains(&byte)) || name.contains("..") {
        return Ok(None);
    }
    let image =
        api.get(format!("{}/image/{name}", org_path(org))).await.map_err(failed(format!("read the image {name}")))?;
    Ok(image.and_then(|image| Some(image.get("digest")?.as_str()?.to_owned())))
}

impl Running {
    /// Reads the workloads of an environment's GVC.
    pub async fn read(api: Api<'_>, from: Environment) -> Result<Running, PromotionError> {
        let (Environment { name, org, gvc, .. }, doing) = (from, "read what is to be promoted");
        let collection = format!("{}/gvc/{gvc}/workload", org_path(&org));
        let items = |answer: Answer| if answer.is_not_found() { Ok(Vec::new()) } else { answer.items() };
        let listed = api.send_all(doing, vec![Request::list(collection.clone())], items).await?.concat();
        let with_id = |live: &Value| {
            Some((
                ResourceId::from_long_link(&format!("{collection}/{}", text(&live["name"])))?,
                live.as_object()?.clone(),
            ))
        };
        let workloads: Vec<_> = listed.iter().filter_map(with_id).filter(|(id, _)| !is_runner(&id.name)).collect();
        if workloads.is_empty() {
            return Err(PromotionError::NothingRuns(name));
        }
        let observations =
            stream::iter(&workloads).map(|(id, live)| observe(api, id, live)).buffered(api.concurrency as usize);
        let observations: Vec<Observation> = observations.try_collect().await.map_err(failed(doing.to_owned()))?;
        let mut running = Running { registry: registry(api, &org).await?, name, org, gvc, ..Running::default() };
        let mut digests = HashMap::new();
        for ((id, live), Observation { health, deployments, .. }) in workloads.iter().zip(observations) {
            for container in list(&spec(live)["containers"]) {
                let (name, image) = (text(&container["name"]).to_owned(), text(&container["image"]).to_owned());
                let mut trouble = match &health {
                    Health::NotReady(reason) | Health::Failing(reason) => {
                        Some(format!("it is not up there ({reason})"))
                    }
                    Health::Ready | Health::Suspended => None,
                };
                // A tag may have moved since the deploy, so what a location reports comes first.
                let mut digest = digest_in(&image).or_else(|| reported_digest(&deployments, &name));
                if let (None, Some(own)) = (&digest, Own::parse(&image, &running.org, &running.registry)) {
                    if !digests.contains_key(&image) {
                        digests.insert(image.clone(), tagged(api, &running.org, own.repository, own.tag()).await?);
                    }
                    digest = digests.get(&image).cloned().flatten();
                    trouble = trouble.or(digest.is_none().then(|| format!("the org's registry has no {image}")));
                }
                running.containers.push(Container { workload: id.name.clone(), name, image, digest, trouble });
            }
        }
        Ok(running)
    }

    /// The pins for `resources`, which are those of `to` as its files give them, and the copies that those need. A container
    /// that has no counterpart keeps its `earlier` pin.
    pub async fn pins(
        &self,
        api: Api<'_>,
        to: &aileron_environment::definition::Target,
        resources: &[Resource],
        earlier: &[Pin],
    ) -> Result<(Vec<Pin>, Vec<Transfer>), PromotionError> {
        let running: HashMap<_, _> = self.containers.iter().map(|own| ((&*own.workload, &*own.name), own)).collect();
        let (mut wanted, mut by_image, earlier) = (Vec::new(), HashMap::new(), pins::by_workload(earlier));
        for resource in resources.iter().filter(|resource| resource.id.kind.has_deployments) {
            // A chart's workloads often have the environment in their names.
            let name = &resource.id.name;
            let names = [name.clone(), name.replace(&to.gvc, &self.gvc), name.replace(&to.name, &self.name)];
            for container in list(&spec(&resource.fields)["containers"]) {
                let source = names.iter().find_map(|name| running.get(&(name, text(&container["name"]))).copied());
                if let Some(source) = source {
                    by_image.entry(text(&container["image"])).or_insert(source);
                }
                wanted.push((resource, container, source));
            }
        }
        if by_image.is_empty() {
            return Err(PromotionError::NothingMatches(to.name.clone(), self.name.clone()));
        }
        let (mut pins, mut transfers, mut pinned) = (Vec::new(), Vec::new(), HashMap::<&str, String>::new());
        for (resource, container, source) in &wanted {
            let written = text(&container["image"]);
            // A worker that only production has goes with the others that have its image.
            let Some(source) = source.or_else(|| by_image.get(written).copied()) else {
                let mut own = earlier.get(&resource.id.name).into_iter().flatten();
                pins.extend(own.find(|pin| container["name"] == pin.container).cloned());
                api.host.tell(Notice::Warning(format!(
                    "{} has no container like `{}` of {}, so that is not promoted",
                    self.name,
                    text(&container["name"]),
                    resource.id
                )));
                continue;
            };
            let own = Own::parse(&source.image, &self.org, &self.registry);
            if own.is_none() && source.image == written {
                continue;
            }
            if own.is_none() && stores_data(resource) {
                let note = format!(
                    "{} stores data, so it stays on {written}, where {} runs {}",
                    resource.id, self.name, source.image
                );
                api.host.tell(Notice::Warning(note));
                continue;
            }
            if let Some(trouble) = source.trouble.clone() {
                return Err(PromotionError::Unfit {
                    workload: source.workload.clone(),
                    from: self.name.clone(),
                    trouble,
                });
            }
            if !pinned.contains_key(&*source.image) {
                let image = match (own, &source.digest) {
                    (Some(own), Some(digest)) => self.place(api, &to.org, &own, digest, &mut transfers).await?,
                    (_, Some(digest)) => format!("{}@{digest}", without_digest(&source.image)),
                    (_, None) => {
                        let digest = api.host.resolve_image(Image { reference: source.image.clone(), org: None }).await;
                        format!(
                            "{}@{}",
                            source.image,
                            digest.map_err(|cause| PromotionError::Unresolved(source.image.clone(), cause))?
                        )
                    }
                };
                pinned.insert(&source.image, image);
            }
            let (workload, image) = (resource.id.name.clone(), pinned.get(&*source.image).cloned().unwrap_or_default());
            pins.push(Pin {
                workload,
                container: text(&container["name"]).to_owned(),
                image,
                over: written.to_owned(),
            });
        }
        Ok((pins, transfers))
    }

    /// The link that an image of the org's registry has in `org`. A tag that holds another image there is not moved,
    /// since an earlier revision may go by it.
    async fn place(
        &self,
        api: Api<'_>,
        org: &str,
        own: &Own<'_>,
        digest: &str,
        transfers: &mut Vec<Transfer>,
    ) -> Result<String, PromotionError> {
        let (repository, mut tag) = (own.repository, own.tag().to_owned());
        if org != self.org {
            let mut there = tagged(api, org, repository, &tag).await?;
            if there.as_ref().is_some_and(|other| other != digest) {
                tag = format!("{tag}-{}", digest.chars().skip(DIGEST.len()).take(SHORT_DIGEST).collect::<String>());
                there = tagged(api, org, repository, &tag).await?;
            }
            if there.is_none_or(|other| other != digest) {
                let from = Image {
                    reference: format!("{}/{repository}@{digest}", self.registry),
                    org: Some(self.org.clone()),
                };
                let reference = format!("{}/{repository}:{tag}", registry(api, org).await?);
                transfers.push(Transfer { from, to: Image { reference, org: Some(org.to_owned()) } });
            }
        }
        Ok(format!("/org/{org}/image/{repository}:{tag}@{digest}"))
    }
}

impl Transfer {
    /// Has the host copy it.
    pub async fn carry_out(&self, api: Api<'_>) -> Result<(), PromotionError> {
        api.host.tell(Notice::Info(format!("Copying {} to {}", self.from.reference, self.to.reference)));
        let copied = api.host.copy_image(self.from.clone(), self.to.clone()).await;
        copied.map_err(|cause| PromotionError::Uncopied(self.from.reference.clone(), cause))
    }
}

fn reported_digest(deployments: &[Value], container: &str) -> Option<String> {
    let mut statuses = deployments.iter().map(|deployment| &deployment["status"]);
    statuses.find_map(|status| {
        let current =
            list(&status["versions"]).iter().find(|entry| entry["workload"] == status["expectedDeploymentVersion"])?;
        digest_in(text(&current["containers"][container]["image"]))
    })
}

/// A database's version is chosen for its data, and a major upgrade cannot be undone.
fn stores_data(workload: &Resource) -> bool {
    let mut volumes =
        list(&spec(&workload.fields)["containers"]).iter().flat_map(|container| list(&container["volumes"]));
    volumes.any(|volume| workload.id.resolve(text(&volume["uri"])).is_some_and(|id| id.kind.stores_data))
}
