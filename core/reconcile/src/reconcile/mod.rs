//! The reconciler: one attempt at bringing one resource to its goal.
//!
//! An attempt never waits. It ends in [`Verdict::Waiting`], and its caller tries again with the [`Memory`] that it gave.

mod delete;
mod predict;
mod request_body;
mod write;

use aileron_manifest::change::Change;
use aileron_manifest::modes::{Management, Modes};
use aileron_manifest::owner::{self, Owner};
use aileron_manifest::redact::redact;
use aileron_manifest::resource::Resource;
use aileron_manifest::tags;
use aileron_model::Object;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use crate::api::{Answer, Api, BatchError, retag};
pub use crate::failure::Failure;
use crate::generated::ObservedField;
use crate::rotation::Rotation;

/// What is wanted of one resource.
#[derive(Clone, Debug)]
pub struct Task {
    /// The resource.
    pub resource: Resource,
    /// The state to bring it to.
    pub goal: Goal,
    /// Only say what would be done.
    pub preview: bool,
    /// Who is acting.
    pub owner: Option<Owner>,
    /// For a preview, `NAMESPACE/NAME` of the object that is to make the change. Its tag is no other owner's.
    pub on_behalf_of: Option<String>,
    /// Act on it even if it carries another owner's tag.
    pub take_over: bool,
    /// What the owner does with a resource that exists already and has none.
    pub adoption: Adoption,
    /// A live `keep` that the manifest lacks is removed, unless the resource is still someone else's.
    pub lifts_keep: bool,
    /// Which writes may be made.
    pub management: Management,
    /// The tag of an object in another namespace counts as another owner's.
    pub is_apart: bool,
    /// The server's `id` of the resource that the owner has been managing. Nobody else can see that claim, so it
    /// allows a write, but not a delete.
    pub recorded_id: Option<String>,
    /// A resource that stores data may be deleted.
    pub deletes_data: bool,
    /// It is not deleted once this many others have been, as the host counts them.
    pub delete_limit: Option<u32>,
    /// Generated values may replace live ones.
    pub regenerates: bool,
    /// What was live in its generated fields when their values were settled.
    pub observed: Vec<ObservedField>,
    /// By name, the secrets that it reads and whose data has changed at some time.
    pub rotations: Vec<(String, Rotation)>,
    /// A list has just shown that it does not exist, so the first attempt creates it without a read.
    pub is_unlisted: bool,
    /// What its creation returned once is stored.
    pub has_output: bool,
    /// The preview follows a write of the same, so a dry run that is not honoured would do no harm.
    pub follows_write: bool,
    /// From the last outcome of this task.
    pub memory: Memory,
}

impl Task {
    /// A task that writes, for no owner, with nothing remembered.
    pub fn new(resource: Resource, goal: Goal) -> Task {
        let modes = Modes::of(&resource.fields);
        Task {
            management: modes.as_ref().map_or(Management::Paused, Modes::management),
            deletes_data: modes.is_ok_and(|modes| modes.deletes_data()),
            is_apart: false,
            resource,
            goal,
            preview: false,
            owner: None,
            on_behalf_of: None,
            take_over: false,
            adoption: Adoption::Any,
            lifts_keep: true,
            recorded_id: None,
            delete_limit: None,
            regenerates: false,
            observed: Vec::new(),
            rotations: Vec::new(),
            is_unlisted: false,
            has_output: false,
            follows_write: false,
            memory: Memory::default(),
        }
    }

    /// Who else manages `live`, in words.
    pub fn other_owner(&self, live: &Object) -> Option<String> {
        if let Some(Owner::Object { object, .. }) = tags::get(live, tags::OWNER).and_then(Owner::from_tag)
            && self.on_behalf_of == Some(object)
        {
            return None;
        }
        let owner_in_other_namespace =
            || owner::owner_in_other_namespace(live, self.owner.as_ref().filter(|_| self.is_apart)?);
        owner::other(live, &self.resource.fields, self.owner.as_ref()).or_else(owner_in_other_namespace)
    }

    /// Whether the owner has been managing `live`, by its tag or by its own record.
    pub fn is_ours(&self, live: &Object) -> bool {
        let is_recorded =
            self.recorded_id.as_deref().is_some_and(|id| live.get("id").and_then(Value::as_str) == Some(id));
        is_recorded || self.owner.as_ref().is_some_and(|owner| owner.owns(live))
    }

    /// Whether this write would make a resource that has no owner the owner's.
    pub(crate) fn adopts(&self, live: &Object) -> bool {
        self.owner.is_some() && !self.is_ours(live) && !owner::is_marked(live) && self.other_owner(live).is_none()
    }
}

/// What an owner does with a resource that exists already and has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Adoption {
    /// It leaves it alone.
    Never,
    /// It takes it on if it matches the manifest as it is.
    IfEqual,
    /// It takes it on if that unsets no field.
    IfNothingIsUnset,
    /// It takes it on.
    Any,
}

/// The state to bring a resource to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// It exists, as its manifest says.
    Present,
    /// It has been deployed since its secrets changed. Nothing else is written.
    Redeployed,
    /// It is gone, because the user named it.
    Absent,
    /// It is gone, provided that it is provably the owner's.
    Pruned,
}

/// What one attempt at a task hands to the next.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Memory {
    /// How many attempts have ended in waiting.
    pub waits: u32,
    /// How often the operator has looked, and found the same thing to wait for.
    pub looks: u32,
    /// The server's `id` of the resource, once its deletion has been accepted.
    pub deleting: Option<String>,
    /// A create was refused as a duplicate. It may have been our own, whose reply was lost.
    pub create_conflicted: bool,
    /// The same, of an update that was refused as stale.
    pub update_conflicted: bool,
}

/// How an attempt ended.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// What happened or, in a preview, would.
    pub verdict: Verdict,
    /// The fields written.
    pub changes: Vec<Change>,
    /// What the user should know besides.
    pub warnings: Vec<String>,
    /// A value that the server will never return again. It is secret, and the host must store it.
    pub returned_once: Option<Value>,
    /// The resource as it was read before any write, without a secret's data.
    pub live: Option<Object>,
    /// That data, so that it can be masked wherever else it recurs.
    pub revealed: Option<Value>,
    /// A secret's live data could not be revealed, so it was not compared.
    pub data_unseen: bool,
    /// The resource had no owner, and is the owner's now.
    pub is_adopted: bool,
    /// For a secret, when it got the data that it now has.
    pub rotation: Option<Rotation>,
    /// For a workload, the secrets for whose sake alone it was written.
    pub redeployed_for: Vec<String>,
    /// For the next attempt.
    pub memory: Memory,
}

/// What happened.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// It already was as wanted.
    Unchanged,
    /// It was created.
    Created,
    /// It was changed.
    Updated,
    /// It was deleted, and is gone.
    Deleted,
    /// There was nothing to delete.
    Absent,
    /// It was rightly not deleted, for this reason.
    Kept(String),
    /// Try again later.
    Waiting {
        /// What for.
        reason: String,
        /// When, in milliseconds.
        after_ms: u32,
    },
    /// Trying again would not help.
    Failed(Failure),
}

/// One run through a task.
pub async fn attempt(task: &Task, api: Api<'_>) -> Outcome {
    let (changes, warnings, returned_once, live, data_unseen, is_adopted) = Default::default();
    let memory = task.memory.clone();
    let (rotation, redeployed_for) = Default::default();
    let mut attempt = Attempt {
        task,
        api,
        changes,
        warnings,
        returned_once,
        live,
        data_unseen,
        is_adopted,
        rotation,
        redeployed_for,
        memory,
    };
    let unmanaged = format!("its management mode is `{}`", task.management.word());
    let result = match task.goal {
        Goal::Absent | Goal::Pruned if task.management != Management::Full => Ok(Verdict::Kept(unmanaged)),
        Goal::Present if matches!(task.management, Management::Observe | Management::Paused) => {
            attempt.warnings.push(unmanaged);
            Ok(Verdict::Unchanged)
        }
        Goal::Present => attempt.write().await,
        Goal::Redeployed => attempt.redeploy().await,
        Goal::Absent | Goal::Pruned => attempt.delete().await,
    };
    let Attempt {
        changes,
        warnings,
        returned_once,
        mut live,
        data_unseen,
        is_adopted,
        rotation,
        redeployed_for,
        mut memory,
        ..
    } = attempt;
    let clean = |text: &str| {
        let holders = live.iter().chain([&task.resource.fields]);
        holders.fold(text.to_owned(), |text, holder| redact(&text, holder, task.resource.id.kind))
    };
    let verdict = result.unwrap_or_else(|failure| Verdict::Failed(failure.with_server_text(clean)));
    let is_secret = task.resource.id.kind.has_secret_data;
    let revealed = if is_secret && let Some(live) = &mut live { live.shift_remove("data") } else { None };
    memory.waits += u32::from(matches!(verdict, Verdict::Waiting { .. }));
    Outcome {
        verdict,
        changes,
        warnings,
        returned_once,
        live,
        revealed,
        data_unseen,
        is_adopted,
        rotation,
        redeployed_for,
        memory,
    }
}

/// What a run through a task gathers for its [`Outcome`].
struct Attempt<'a> {
    task: &'a Task,
    api: Api<'a>,
    changes: Vec<Change>,
    warnings: Vec<String>,
    returned_once: Option<Value>,
    live: Option<Object>,
    data_unseen: bool,
    is_adopted: bool,
    rotation: Option<Rotation>,
    redeployed_for: Vec<String>,
    memory: Memory,
}

impl Attempt<'_> {
    /// Waits briefly at first, since most things settle at once, and then for longer.
    fn wait(&self, reason: impl Into<String>) -> Verdict {
        Verdict::Waiting { reason: reason.into(), after_ms: 100 << self.memory.waits.min(5) }
    }
}
