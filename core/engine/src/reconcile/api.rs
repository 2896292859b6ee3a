//! The API as the reconciler sees it: requests that are answered from a record of replies.

use aileron_model::Object;
use serde_json::Value;

use super::Failure;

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
pub(crate) enum Stop {
    Send(Request),
    Fail(Failure),
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Stop {
        Stop::Fail(failure)
    }
}

impl Request {
    pub(crate) fn new(method: Method, path: String, body: Option<Value>) -> Request {
        Request { method, path, body, paged: false, returns_once: false }
    }
}

/// A reply from the server, parsed.
pub(crate) struct Answer {
    pub status: u16,
    /// `None` if it is empty, or is not a JSON object.
    pub body: Option<Object>,
}

impl Answer {
    pub fn of(reply: &Reply) -> Result<Answer, Failure> {
        match reply {
            Reply::Answered { status, body } => Ok(Answer { status: *status, body: serde_json::from_slice(body).ok() }),
            Reply::Unanswered(reason) => Err(Failure::Unreachable(reason.clone())),
        }
    }

    /// The API's own "not found". A proxy's, or that of some other server at a mistyped endpoint, proves nothing.
    pub fn is_not_found(&self) -> bool {
        self.status == 404 && self.body.is_some()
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

    /// The resource, or `None` if there is none.
    pub fn resource(self) -> Result<Option<Object>, Failure> {
        if self.is_not_found() {
            return Ok(None);
        }
        self.accepted()?.filter(|body| body.contains_key("name")).map(Some).ok_or(Failure::Garbled)
    }
}

pub(crate) struct Api<'a>(std::slice::Iter<'a, Reply>);

impl Api<'_> {
    pub fn new(replies: &[Reply]) -> Api<'_> {
        Api(replies.iter())
    }

    pub fn send(&mut self, request: Request) -> Result<Answer, Stop> {
        Ok(Answer::of(self.0.next().ok_or(Stop::Send(request))?)?)
    }

    pub fn get(&mut self, path: String) -> Result<Option<Object>, Stop> {
        Ok(self.send(Request::new(Method::Get, path, None))?.resource()?)
    }

    pub fn list(&mut self, path: String) -> Result<Vec<Value>, Stop> {
        Ok(self.send(Request { paged: true, ..Request::new(Method::Get, path, None) })?.items()?)
    }
}
