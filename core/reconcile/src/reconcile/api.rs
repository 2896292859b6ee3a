//! The API as the reconciler sees it: requests that are answered from a record of replies.

use aileron_model::Object;
use aileron_model::link::{ResourceId, org_path};
use serde_json::{Value, json};

use super::Failure;
use aileron_manifest::resource::precondition;

/// Enough for any explanation, and little enough for a status field.
const LONGEST_MESSAGE: usize = 1000;

/// An HTTP method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Method {
    Get,
    Post,
    Put,
    Patch,
    Delete,
}

/// A request for the host to send.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    /// Its method.
    pub method: Method,
    /// Its path and query.
    pub path: String,
    /// Its JSON body.
    pub body: Option<Value>,
    /// The reply is a list: follow its pages, and reply with one `items` that holds them all.
    pub paged: bool,
    /// The reply holds a value that is never returned again, so be ready to store it before sending.
    pub returns_once: bool,
    /// It may be sent again if no reply comes.
    pub is_repeatable: bool,
}

/// What came back, after the host's retries.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    /// The server answered.
    Answered {
        /// The HTTP status.
        status: u16,
        /// The body, which may be empty.
        body: Vec<u8>,
    },
    /// It did not, for this reason.
    Unanswered(String),
}

/// Why the reconciler cannot go on.
pub enum Stop {
    Send(Request),
    Fail(Failure),
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Stop {
        Stop::Fail(failure)
    }
}

impl Request {
    pub fn new(method: Method, path: String, body: Option<Value>) -> Request {
        Request { method, path, body, paged: false, returns_once: false, is_repeatable: true }
    }

    pub fn get(path: String) -> Request {
        Request::new(Method::Get, path, None)
    }

    /// With a secret's data.
    pub fn reveal(id: &ResourceId) -> Request {
        Request::get(if id.kind.has_secret_data { format!("{}/-reveal", id.path()) } else { id.path() })
    }

    pub fn list(collection: String) -> Request {
        Request { paged: true, ..Request::get(collection) }
    }

    /// What meets all the terms. With none, it is a second opinion on a list that came back empty.
    pub fn query(collection: &str, terms: Vec<Value>) -> Request {
        let query = json!({"spec": {"match": "all", "terms": terms}});
        Request { paged: true, ..Request::new(Method::Post, format!("{collection}/-query"), Some(query)) }
    }

    /// Sets these tags, or removes those that are null, unless the resource has changed since it was read.
    pub fn retag(id: &ResourceId, live: &Object, tags: Value) -> Request {
        let mut patch = precondition(live);
        patch.insert("tags".to_owned(), tags);
        Request::new(Method::Patch, id.path(), Some(patch.into()))
    }
}

/// A reply from the server, parsed.
pub struct Answer {
    pub status: u16,
    /// `None` if it is empty, or is not a JSON object.
    pub body: Option<Object>,
}

impl Answer {
    pub fn of(reply: &Reply) -> Result<Answer, Failure> {
        match reply {
            Reply::Answered { status, body: bytes } => match serde_json::from_slice(bytes).ok() {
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
            |body: &Object| body.get("status").is_some_and(|it| it == 404) && body.contains_key("message");
        self.status == 404 && self.body.as_ref().is_some_and(is_the_apis)
    }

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

    pub fn items(self) -> Result<Vec<Value>, Failure> {
        match self.accepted()?.and_then(|mut list| list.remove("items")) {
            Some(Value::Array(items)) => Ok(items),
            _ => Err(Failure::Garbled),
        }
    }

    /// The items, or `None` if the token may not list them.
    pub fn visible_items(self) -> Result<Option<Vec<Value>>, Failure> {
        if self.status == 403 { Ok(None) } else { self.items().map(Some) }
    }

    /// From a read of an org: whether the endpoint has it, without which no "not found" proves anything. A token that
    /// is kept to a few GVCs may not view its org.
    pub fn confirms_org(self, org: &str) -> Result<(), Failure> {
        if self.status == 403 {
            return Ok(());
        }
        self.resource()?.map(drop).ok_or_else(|| Failure::NoOrg(org.to_owned()))
    }

    /// The resource, or `None` if there is none.
    pub fn resource(self) -> Result<Option<Object>, Failure> {
        if self.is_not_found() {
            return Ok(None);
        }
        self.accepted()?.filter(|body| body.contains_key("name")).map(Some).ok_or(Failure::Garbled)
    }
}

pub struct Api<'a>(std::slice::Iter<'a, Reply>);

impl Api<'_> {
    pub fn new(replies: &[Reply]) -> Api<'_> {
        Api(replies.iter())
    }

    pub fn send(&mut self, request: Request) -> Result<Answer, Stop> {
        Ok(Answer::of(self.0.next().ok_or(Stop::Send(request))?)?)
    }

    pub fn get(&mut self, path: String) -> Result<Option<Object>, Stop> {
        Ok(self.send(Request::get(path))?.resource()?)
    }

    pub fn confirm_org(&mut self, org: &str) -> Result<(), Stop> {
        Ok(self.send(Request::get(org_path(org)))?.confirms_org(org)?)
    }

    pub fn list(&mut self, path: String) -> Result<Vec<Value>, Stop> {
        Ok(self.send(Request::list(path))?.items()?)
    }
}

/// Why a function that asks for several requests at a time has no result yet.
#[derive(Debug)]
pub enum Halt<E> {
    /// Send these, and call again with their replies added in this order.
    Send(Vec<Request>),
    /// There will be none.
    Failed(E),
}

impl<E> From<E> for Halt<E> {
    fn from(error: E) -> Halt<E> {
        Halt::Failed(error)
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

/// The replies that are not yet used.
pub struct Batches<'a>(pub &'a [Reply]);

impl Batches<'_> {
    /// `read` takes each answer, and what it refuses stops the whole.
    pub fn send<T, E: From<BatchError>>(
        &mut self,
        doing: &str,
        requests: Vec<Request>,
        read: impl Fn(Answer) -> Result<T, Failure>,
    ) -> Result<Vec<T>, Halt<E>> {
        let Some(replies) = self.0.split_off(..requests.len()) else { return Err(Halt::Send(requests)) };
        let results = replies.iter().map(|reply| Answer::of(reply).and_then(&read)).collect::<Result<_, _>>();
        results.map_err(|failure| Halt::Failed(BatchError { doing: doing.to_owned(), failure }.into()))
    }
}
