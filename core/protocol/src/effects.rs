//! What the engine can ask of its host: one method for each effect, which gives that effect's completion.

use futures_util::{StreamExt, stream};
use serde_json::Value;

use crate::api::{Reply, Request};
use crate::chart::{RenderRequest, RenderedChart};
use crate::command::{Input, OtherFile, Share};
use crate::editor::FolderEntry;
use crate::operator::DeleteCount;
use crate::policy::{Answer, Call, Definition, PolicyFiles, PolicySet};
use crate::report::CheckedShare;
use crate::{Completion, Effect, Host, Image, JobError, Problem, Source};

/// The files that were read and those that were passed over, each with its path below the one that was asked for.
pub type Listing = (Vec<(String, Source)>, Vec<(String, OtherFile)>);

/// Why the host could not do what was asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct HostError(pub String);

impl From<HostError> for JobError {
    fn from(HostError(cause): HostError) -> JobError {
        JobError::Other(cause)
    }
}

/// Performs the effect, and takes the content of this case of [`Completion`].
macro_rules! perform {
    ($host:expr, $effect:expr, $case:ident) => {
        match $host.perform($effect).await {
            Completion::$case(content) => Ok(content),
            Completion::Failed(cause) => Err(HostError(cause)),
            _ => Err(HostError("the host answered another question, which is a bug in Aileron".to_owned())),
        }
    };
}

impl Host {
    /// To Control Plane.
    pub async fn send(&self, request: Request) -> Reply {
        self.request(Effect::Api(request)).await
    }

    /// To Control Plane, `concurrency` at a time. The replies are in the requests' order.
    pub async fn send_all(&self, requests: Vec<Request>, concurrency: u32) -> Vec<Reply> {
        stream::iter(requests).map(|request| self.send(request)).buffered(concurrency.max(1) as usize).collect().await
    }

    /// An effect that ends in a reply. Whatever goes wrong is a reply too.
    pub async fn request(&self, effect: Effect) -> Reply {
        perform!(self, effect, Reply).unwrap_or_else(|HostError(cause)| Reply::Unanswered(cause))
    }

    /// The answers to each call.
    pub async fn call_policies(&self, calls: Vec<Call>) -> Result<Vec<Vec<Answer>>, HostError> {
        perform!(self, Effect::CallPolicies(calls), Answers)
    }

    /// Fetches the chart if need be.
    pub async fn render(&self, request: RenderRequest) -> Result<RenderedChart, HostError> {
        perform!(self, Effect::Render(request), Rendered)
    }

    /// A file, or all YAML and JSON in a folder.
    pub async fn read_files(&self, path: String) -> Result<Listing, HostError> {
        perform!(self, Effect::ReadFiles(path), Files)
    }

    /// A file, or the manifests in a folder.
    pub async fn read_manifests(&self, path: String) -> Result<Listing, HostError> {
        perform!(self, Effect::ReadManifests(path), Files)
    }

    /// What is directly in each folder.
    pub async fn list_folders(&self, folders: Vec<String>) -> Result<Vec<Vec<FolderEntry>>, HostError> {
        perform!(self, Effect::ListFolders(folders), Listings)
    }

    /// Each file's bytes, or why it cannot be read.
    pub async fn read_contents(&self, paths: Vec<String>) -> Result<Vec<Result<Vec<u8>, String>>, HostError> {
        perform!(self, Effect::ReadContents(paths), Contents)
    }

    /// Loads the policies that were read from the files at `paths`, and gives what is wrong with each.
    pub async fn enforce_policies(
        &self,
        files: PolicyFiles,
        paths: Vec<String>,
    ) -> Result<(PolicySet, Vec<Vec<Problem>>), HostError> {
        perform!(self, Effect::EnforcePolicies((files, paths)), Loaded)
    }

    /// Starts other instances, to check shares of this input.
    pub async fn start_checkers(&self, input: Input, count: u32) {
        self.perform(Effect::StartCheckers((input, count))).await;
    }

    /// Gives what they have checked since it was last asked.
    pub async fn queue_shares(&self, shares: Vec<Share>) -> Result<Vec<CheckedShare>, HostError> {
        perform!(self, Effect::QueueShares(shares), CheckedShares)
    }

    /// The same, once they have checked all.
    pub async fn finish_checkers(&self) -> Result<Vec<CheckedShare>, HostError> {
        perform!(self, Effect::FinishCheckers, CheckedShares)
    }

    /// For one of those instances: hands in the last share, and takes another.
    pub async fn next_share(&self, last: Option<CheckedShare>) -> Result<Option<Share>, HostError> {
        perform!(self, Effect::NextShare(last), Share)
    }

    /// The value of each variable of the process, unless it is unset or empty.
    pub async fn read_variables(&self, names: Vec<String>) -> Result<Vec<Option<String>>, HostError> {
        perform!(self, Effect::ReadVariables(names), Variables)
    }

    /// The key that one of these age files holds, if the user's identities open any.
    pub async fn open_key(&self, age_files: Vec<String>) -> Result<Option<Vec<u8>>, HostError> {
        perform!(self, Effect::OpenKey(age_files), Bytes)
    }

    /// What the user's `sops` decrypts the file to.
    pub async fn run_sops(&self, file: Source) -> Result<Vec<u8>, HostError> {
        perform!(self, Effect::RunSops(file), Bytes).map(Option::unwrap_or_default)
    }

    /// The digest that its registry has for an image.
    pub async fn resolve_image(&self, image: Image) -> Result<String, HostError> {
        perform!(self, Effect::ResolveImage(image), Digest)
    }

    /// From one registry to another, with its digest kept.
    pub async fn copy_image(&self, from: Image, to: Image) -> Result<(), HostError> {
        perform!(self, Effect::CopyImage((from, to)), Stored).map(drop)
    }

    /// Those that a file of test cases names.
    pub async fn load_policies(&self, paths: Vec<String>) -> Result<PolicySet, HostError> {
        perform!(self, Effect::LoadPolicies(paths), Policies)
    }

    /// Why the policy cannot be loaded.
    pub async fn check_policy(&self, definition: Definition) -> Result<Vec<String>, HostError> {
        let mistakes = perform!(self, Effect::CheckPolicy(definition), Mistakes)?;
        Ok(mistakes.into_iter().map(|(_, cause)| cause).collect())
    }

    /// Each field of `value` that breaks the schema, and how. The error is the schema's own fault.
    pub async fn check_schema(&self, schema: &Value, value: &Value) -> Result<Vec<(String, String)>, HostError> {
        perform!(self, Effect::CheckSchema((schema.to_string(), value.to_string())), Mistakes)
    }

    /// Makes sure that [`Host::store_output`] will work.
    pub async fn prepare_output(&self) -> Result<(), HostError> {
        perform!(self, Effect::PrepareOutput, Stored).map(drop)
    }

    /// Stores a value that the API returns only once, and says where.
    pub async fn store_output(&self, link: String, value: &Value) -> Result<String, HostError> {
        perform!(self, Effect::StoreOutput((link, value.to_string())), Stored)
    }

    /// The status of a handshake with the status socket, or `None` if the endpoint has none.
    pub async fn check_socket(&self) -> Result<Option<u16>, HostError> {
        perform!(self, Effect::CheckSocket, Socket)
    }

    /// Gives the object as it then is.
    pub async fn add_finalizer(&self) -> Result<String, HostError> {
        perform!(self, Effect::AddFinalizer, Object)
    }

    /// Whether anything needs the resource of the object that is being reconciled.
    pub async fn find_dependents(&self) -> Result<String, HostError> {
        perform!(self, Effect::FindDependents, Dependents)
    }

    /// The operator's recent deletes.
    pub async fn count_deletes(&self) -> Result<DeleteCount, HostError> {
        perform!(self, Effect::CountDeletes, Deletes)
    }
}
