//! The types of the `api` interface.

use std::fmt::Display;

use aileron_engine::reconcile::{Halt, Method, Reply, Request};

use crate::bindings::exports::aileron::engine::api as wit;

pub fn lift_replies(replies: Vec<wit::Reply>) -> Vec<Reply> {
    replies.into_iter().map(lift_reply).collect()
}

pub fn lift_reply(reply: wit::Reply) -> Reply {
    match reply {
        wit::Reply::Answered(wit::Answer { status, body }) => Reply::Answered { status, body },
        wit::Reply::Unanswered(reason) => Reply::Unanswered(reason),
    }
}

pub fn lower_request(Request { method, path, body, paged, returns_once, is_repeatable }: Request) -> wit::Request {
    let method = match method {
        Method::Get => wit::Method::Get,
        Method::Post => wit::Method::Post,
        Method::Put => wit::Method::Put,
        Method::Patch => wit::Method::Patch,
        Method::Delete => wit::Method::Delete,
    };
    wit::Request { method, path, body: body.map(|body| body.to_string()), paged, returns_once, is_repeatable }
}

pub fn lower_halt(halt: Halt<impl Display>) -> wit::Halt {
    match halt {
        Halt::Send(requests) => wit::Halt::Send(requests.into_iter().map(lower_request).collect()),
        Halt::Failed(error) => wit::Halt::Failed(error.to_string()),
    }
}
