//! Releases and Blueprints' instances in files, to the resources that the operator would make of them.

use aileron_lint::nearest;
use aileron_manifest::crd_kinds::AILERON_API_VERSION;
use aileron_manifest::json::text;
use aileron_manifest::translate::TOKEN_NAMESPACE;
use aileron_model::document::{self, Node};
use aileron_model::{typing, yaml};
use aileron_protocol::chart::{ReleaseChart, RenderedChart};
use aileron_protocol::operator::ServedKind;
use aileron_protocol::{Origin, Problem, Severity, Source};
use serde::Deserialize;
use serde_json::Value;

use crate::blueprint::revision::{self, Revision};
use crate::blueprint::spec::{Blueprint, PIN};
use crate::crds::KEEP_UNKNOWN;
use crate::meta::ObjectMeta;
use crate::release::members;
use crate::release::spec::{Chart, Input, Spec};

/// One Release to render.
#[derive(Debug)]
pub struct Expansion {
    /// Where it, or its instance, is.
    pub origin: Origin,
    /// Such as `Release db`.
    pub title: String,
    /// The Release.
    pub release: Value,
    /// With no time, and with an org and a GVC only if the Release names them.
    pub chart: ReleaseChart,
    /// For an instance, the schema that its `spec` must meet, and that `spec`.
    pub check: Option<(Value, Value)>,
}

impl Expansion {
    /// Why it has no resources, at its place.
    pub fn refusal(&self, cause: impl std::fmt::Display) -> Problem {
        self.origin.report(Severity::Error, format!("{}: {cause}", self.title).replace('\n', "; "))
    }
}

/// Those among the documents of these named files. Their ConfigMaps, Secrets and Blueprints must be there too.
/// `left_out` gets the instances that are pinned to a revision that is not.
pub fn expansions<'a>(
    files: impl IntoIterator<Item = (&'a str, &'a [Node])>,
    left_out: &mut Vec<Problem>,
) -> Result<Vec<Expansion>, Problem> {
    let mut objects: Vec<(Origin, Value)> = Vec::new();
    for (name, documents) in files {
        for node in documents.iter().filter(|node| node.get("apiVersion").is_some()) {
            objects.push((Origin::new(name, node.position), typing::as_kubectl_reads(node)));
        }
    }
    let is_own = |object: &Value, kind: &str| object["apiVersion"] == AILERON_API_VERSION && object["kind"] == kind;
    let mut blueprints = Vec::new();
    for (origin, object) in objects.iter().filter(|(_, object)| is_own(object, "Blueprint")) {
        blueprints.push((object, Blueprint::read(object).map_err(|cause| origin.report(Severity::Error, cause))?));
    }

    let mut found = Vec::new();
    for (origin, object) in &objects {
        let title = format!("{} {}", text(&object["kind"]), ObjectMeta::of(object).name);
        let refuse = |cause| origin.report(Severity::Error, format_args!("{title}: {cause}"));
        let (release, check) = match blueprint_of(object, &blueprints).map_err(refuse)? {
            Some((written, latest)) => {
                let meta = ObjectMeta::of(object);
                let id = meta.annotations[PIN].as_str().or(latest.rollout.revision.as_deref());
                let earlier = match id.map(|id| (id, earlier_revision(written, latest, id, &objects))) {
                    None | Some((_, Ok(Found::Latest))) => None,
                    Some((_, Ok(Found::Earlier(revision)))) => Some(revision),
                    Some((id, Ok(Found::Missing))) => {
                        let message =
                            format!("{title} is left out: it is held on revision {id}, which is not in the input");
                        left_out.push(origin.report(Severity::Warning, message));
                        continue;
                    }
                    Some((_, Err(cause))) => return Err(refuse(cause)),
                };
                let revision = earlier.as_deref().unwrap_or(latest);
                let misfit = |misfit| refuse(format!("under its revision it would {misfit}"));
                let spec = revision.convert(&object["spec"], latest).map_err(misfit)?;
                let name = latest.release_name(&meta).map_err(refuse)?;
                let release = revision.release_for(&meta, &name, &spec, TOKEN_NAMESPACE).map_err(refuse)?;
                (release, Some((closed(revision.schema.clone()), spec)))
            }
            None if is_own(object, "Release") => (object.clone(), None),
            None => continue,
        };
        let chart = chart_of(&release, &objects).map_err(refuse)?;
        found.push(Expansion { chart, origin: origin.clone(), title, release, check });
    }
    Ok(found)
}

/// A revision, among the input's objects.
enum Found {
    Latest,
    Earlier(Box<Blueprint>),
    Missing,
}

fn earlier_revision(
    written: &Value,
    latest: &Blueprint,
    id: &str,
    objects: &[(Origin, Value)],
) -> Result<Found, String> {
    let [name, _] = revision::config_maps(&latest.served(), id);
    if let Some(config_map) = find(objects, "ConfigMap", &name, TOKEN_NAMESPACE)? {
        let revision = revision::read(config_map).map_err(|cause| format!("the ConfigMap {name}: {cause}"))?;
        return Ok(Found::Earlier(revision.into()));
    }
    let mut archive = None;
    if let Some(input) = Chart::deserialize(&latest.chart).map_err(|error| error.to_string())?.input(TOKEN_NAMESPACE)? {
        archive = input.take_from(find(objects, input.kind, &input.address.name, &input.address.namespace)?).ok();
    }
    Ok(if Revision::of(written, archive).id == id { Found::Latest } else { Found::Missing })
}

/// Most input has no Release or Blueprint, and need not be held as trees. What is not text fails when it is read.
pub fn may_need_expanding(source: &Source) -> bool {
    let may_hold = |word| document::may_hold(&source.bytes, word);
    may_hold(AILERON_API_VERSION) && (may_hold("Release") || may_hold("Blueprint"))
}

/// The Blueprint that the object is an instance of. Skipping one over a slip would get its resources pruned.
fn blueprint_of<'a>(
    object: &Value,
    blueprints: &'a [(&'a Value, Blueprint)],
) -> Result<Option<(&'a Value, &'a Blueprint)>, String> {
    let (written_version, written_kind) = (text(&object["apiVersion"]), text(&object["kind"]));
    let (mut found, mut meant) = (None, None);
    for (written, blueprint) in blueprints {
        let ServedKind { group, version, kind, .. } = blueprint.served();
        let api_version = format!("{group}/{version}");
        let is_served = blueprint.versions().iter().any(|version| object["apiVersion"] == format!("{group}/{version}"));
        if is_served && object["kind"] == kind {
            if found.replace((*written, blueprint)).is_some_and(|(_, other)| other != blueprint) {
                return Err("two Blueprints in the input define its kind; leave one out".to_owned());
            }
        } else if nearest(written_kind, [kind.as_str()]).is_some()
            && nearest(written_version.split('/').next().unwrap_or_default(), [group.as_str()]).is_some()
        {
            meant = Some(format!("no Blueprint defines this; write `apiVersion: {api_version}` and `kind: {kind}`"));
        }
    }
    match meant {
        Some(cause) if found.is_none() => Err(cause),
        _ => Ok(found),
    }
}

/// The object that the operator would find. One that names no namespace may be applied to any.
fn find<'a>(
    objects: &'a [(Origin, Value)],
    kind: &str,
    name: &str,
    namespace: &str,
) -> Result<Option<&'a Value>, String> {
    let is_named =
        |object: &Value| object["apiVersion"] == "v1" && object["kind"] == kind && object["metadata"]["name"] == name;
    let named: Vec<_> = objects.iter().filter(|(_, object)| is_named(object)).collect();
    for wanted in [namespace, ""] {
        let mut there = named.iter().filter(|(_, object)| ObjectMeta::of(object).namespace == wanted);
        let Some((first_origin, first)) = there.next() else { continue };
        return match there.find(|(_, other)| !is_same_input(first, other)) {
            Some((origin, _)) => {
                Err(format!("the {kind} {name} at {first_origin} differs from that at {origin}; leave one out"))
            }
            None => Ok(Some(first)),
        };
    }
    let Some((origin, elsewhere)) = named.first() else { return Ok(None) };
    let theirs = ObjectMeta::of(elsewhere).namespace;
    let ours = if namespace.is_empty() { "the Release's own".to_owned() } else { format!("`{namespace}`") };
    Err(format!(
        "the {kind} {name} at {origin} is in the namespace `{theirs}`, and the operator would look in {ours}; \
         write the same `namespace` in both places"
    ))
}

fn is_same_input(one: &Value, other: &Value) -> bool {
    let is_same = |pointer: &&str| one.pointer(pointer) == other.pointer(pointer);
    ["/data", "/stringData", "/binaryData"].iter().all(is_same)
}

fn chart_of(release: &Value, objects: &[(Origin, Value)]) -> Result<ReleaseChart, String> {
    let (spec, ObjectMeta { name, namespace, .. }) = (Spec::read(release)?, ObjectMeta::of(release));
    let content = |input: Input| {
        let holder = find(objects, input.kind, &input.address.name, &input.address.namespace)?;
        input.take_from(holder).map(|bytes| (input, bytes)).map_err(|cause| format!("{cause} in the input"))
    };

    let contents = spec.inputs(namespace)?.into_iter().map(content).collect::<Result<_, _>>()?;
    Ok(ReleaseChart { org: spec.org.clone(), gvc: spec.gvc.clone(), ..spec.release_chart(name, namespace, contents)? })
}

/// The Release's resources as YAML, given what its chart was rendered to.
pub fn manifests(release: &Value, chart: &ReleaseChart, rendered: &RenderedChart) -> Result<String, String> {
    let spec = Spec::read(release)?;
    let resources = members::resources(&spec, chart, rendered)?;
    Ok(yaml::documents(&match chart.org {
        Some(_) => Vec::from_iter(
            members::objects(&spec, chart, &resources)?.into_iter().filter_map(|(object, link)| link.map(|_| object)),
        ),
        // Only the `cpln` form can do without an org.
        None => resources.iter().map(|resource| resource.manifest().into()).collect(),
    }))
}

/// kubectl refuses a field that the schema does not name.
fn closed(mut schema: Value) -> Value {
    let is_open = schema[KEEP_UNKNOWN] == true;
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        for property in properties.values_mut() {
            *property = closed(property.take());
        }
        schema["additionalProperties"] = is_open.into();
    }
    schema
}
