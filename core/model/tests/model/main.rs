//! The model, through its public interface.
#![allow(clippy::unwrap_used, clippy::panic)]

mod documents;
mod properties;
mod scalars;
mod schemas;

use aileron_model::document::{self, DocumentError, Node};
use aileron_model::schema::Field;
use aileron_model::typing;
use serde_json::Value;

fn nodes(bytes: impl AsRef<[u8]>) -> Result<Vec<Node>, DocumentError> {
    let mut nodes = Vec::new();
    document::read(bytes.as_ref(), |node| nodes.push(node)).map(|()| nodes)
}

fn values(bytes: impl AsRef<[u8]>) -> Vec<Value> {
    nodes(bytes).unwrap().iter().map(|node| typing::to_value(node, Field::any()).unwrap()).collect()
}
