//! Requests to Control Plane, and what its replies mean.

use aileron_manifest::resource::precondition;
use aileron_model::Object;
use aileron_model::kind::Kind;
use aileron_model::link::{ResourceId, org_path};
use aileron_protocol::api::{Method, Reply, Request, Response};
use aileron_protocol::{Host, HostError};
use serde_json::Value;

use crate::failure::Failure;

/// Enough for any explanation, and little enough for a status field.
const LONGEST_MESSAGE: usize = 1000;

/// Sets these tags, or removes those that are null, unless the resource has changed since it was read.
pub fn retag(id: &ResourceId, live: &Object, tags: Value) -> Request {
    let mut patch = precondition(live);
    patch.insert("tags".to_owned(), tags);
    Request::new(Method::Patch, id.path(), Some(patch.into()))
}

/// A reply from the server, parsed.
pub struct Answer {
    /// The HTTP status.
    pub status: u16,
    /// `None` if it is empty, or is not a JSON object.
    pub body: Option<Object>,
}

impl Answer {
    /// A request that got no answer is a failure.
    pub fn of(reply: &Reply) -> Result<Answer, Failure> {
        match reply {
            Reply::Answered(Response { status, body: bytes, .. }) => match serde_json::from_slice(bytes).ok() {
                // Such as a gateway's sign-in page.
                None if (200..300).contains(status) && !bytes.trim_ascii().is_empty() => Err(Failure::Garbled),
                body => Ok(Answer { status: *status, body }),
            },
            Reply::Unanswered(reason) => Err(Failure::Unreachable(reason.clone())),
        }
    }

    /// The API's own "not found". A proxy's, or that of some other server at a mistyped endpoint, proves nothing.
    pub fn is_not_found(&self) -> bool {
        let is_the_apis =
            |body: &Object| body.get("status").is_some_and(|status| status == 404) && body.contains_key("message");
        self.status == 404 && self.body.as_ref().is_some_and(is_the_apis)
    }

    /// Whether this reply to a list of `kind` means that the server has no such kind yet.
    pub fn lacks(&self, kind: &Kind) -> bool {
        kind.is_recent && matches!(self.status, 400 | 404 | 405)
    }

    /// What the server says is wrong.
    pub fn message(&self) -> String {
        let message = self.body.as_ref().and_then(|body| body.get("message")?.as_str());
        message.unwrap_or("no reason given; is the endpoint the API's?").chars().take(LONGEST_MESSAGE).collect()
    }

    /// The body, if the request succeeded.
    pub fn accepted(self) -> Result<Option<Object>, Failure> {
        match self.status {
            200..300 => Ok(self.body),
            status => Err(Failure::Refused { status, message: self.message() }),
        }
    }

    /// Those of a list.
    pub fn items(self) -> Result<Vec<Value>, Failure> {
        match self.accepted()?.and_then(|mut list| list.remove("items")) {
            Some(Value::Array(items)) => Ok(items),
            _ => Err(Failure::Garbled),
        }
    }

    /// The resource, or `None` if there is none.
    pub fn resource(self) -> Result<Option<Object>, Failure> {
        if self.is_not_found() {
            return Ok(None);
        }
        self.stored()?.map(Some).ok_or(Failure::Garbled)
    }

    /// The resource, if the request succeeded and the reply has one.
    pub(crate) fn stored(self) -> Result<Option<Object>, Failure> {
        Ok(self.accepted()?.filter(|body| body.contains_key("name")))
    }
}

/// Control Plane, through the host.
#[derive(Clone, Copy)]
pub struct Api<'a> {
    /// Sends the requests.
    pub host: &'a Host,
    /// How many requests of a batch may be under way.
    pub concurrency: u32,
    /// After an interrupt, [`Api::send`] fails and sends nothing.
    pub is_interruptible: bool,
    /// The host is asked to get ready for a value that is returned only once, before the request for it.
    pub prepares_output: bool,
    /// What [`Api::send`] sends goes first under a rate limit.
    pub is_urgent: bool,
}

impl<'a> Api<'a> {
    /// One that sends whatever it is given.
    pub fn new(host: &'a Host, concurrency: u32) -> Api<'a> {
        Api { host, concurrency, is_interruptible: false, prepares_output: false, is_urgent: false }
    }

    /// Any status is an answer.
    pub async fn send(&self, request: Request) -> Result<Answer, Failure> {
        if self.is_interruptible && self.host.is_interrupted() {
            return Err(Failure::Interrupted);
        }
        if self.prepares_output && request.returns_once {
            self.host.prepare_output().await.map_err(|HostError(cause)| Failure::Unsavable(cause))?;
        }
        Answer::of(&self.host.send(Request { is_urgent: self.is_urgent, ..request }).await)
    }

    /// The resource, or `None` if there is none.
    pub async fn get(&self, path: String) -> Result<Option<Object>, Failure> {
        self.send(Request::get(path)).await?.resource()
    }

    /// Fails unless the endpoint has the org, without which no "not found" proves anything. A token that is kept to a
    /// few GVCs may not view its org.
    pub async fn confirm_org(&self, org: &str) -> Result<(), Failure> {
        let answer = self.send(Request::get(org_path(org))).await?;
        if answer.status == 403 || answer.resource()?.is_some() { Ok(()) } else { Err(Failure::NoOrg(org.to_owned())) }
    }

    /// Every item of a collection.
    pub async fn list(&self, path: String) -> Result<Vec<Value>, Failure> {
        self.send(Request::list(path)).await?.items()
    }

    /// Sends all the requests. Then `read` takes each answer, and what it refuses stops the whole.
    pub async fn send_all<T>(
        &self,
        doing: &str,
        requests: Vec<Request>,
        read: impl Fn(Answer) -> Result<T, Failure>,
    ) -> Result<Vec<T>, BatchError> {
        let replies = self.host.send_all(requests, self.concurrency).await;
        let results = replies.into_iter().map(|reply| Answer::of(&reply).and_then(&read));
        results.collect::<Result<_, _>>().map_err(|failure| BatchError { doing: doing.to_owned(), failure })
    }

    /// The same, for one request.
    pub(crate) async fn send_one<T>(
        &self,
        doing: &str,
        request: Request,
        read: impl Fn(Answer) -> Result<T, Failure>,
    ) -> Result<T, BatchError> {
        self.send(request).await.and_then(read).map_err(|failure| BatchError { doing: doing.to_owned(), failure })
    }
}

/// A request of a batch that failed.
#[derive(Debug, thiserror::Error)]
#[error("cannot {doing}: {failure}")]
pub struct BatchError {
    /// What the batch was for.
    pub doing: String,
    /// What went wrong.
    pub failure: Failure,
}
