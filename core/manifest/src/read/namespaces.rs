//! The org and GVC that a v1 Namespace gives the Kubernetes objects in it.

use std::collections::BTreeMap;

use aileron_model::document::{Node, may_hold};
use aileron_protocol::{Origin, Problem, Source};
use serde_json::{Value, json};

use super::file::{Extent, each_document};
use crate::resource::KubernetesMeta;
use crate::translate::error::Located;
use crate::translate::{ciphertext, optional};

const KIND: &str = "Namespace";
/// On a Namespace, the org of the objects in it.
pub const ORG: &str = "aileron.cpln.io/org";
/// And their GVC.
pub const GVC: &str = "aileron.cpln.io/gvc";

/// What one Namespace's annotations say.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Home {
    pub org: Option<String>,
    pub gvc: Option<String>,
}

/// The Namespaces of an input.
#[derive(Clone, Debug, Default)]
pub struct Namespaces {
    /// By name.
    pub homes: BTreeMap<String, Home>,
    /// The namespace of the objects that name none.
    pub implied: Option<String>,
}

/// One Namespace document.
#[allow(missing_docs)]
pub struct Declared {
    pub name: String,
    pub home: Home,
    pub origin: Origin,
}

impl Namespaces {
    pub(super) fn home_of(&self, object: &KubernetesMeta) -> Option<&Home> {
        self.homes.get(object.namespace.as_ref().or(self.implied.as_ref())?)
    }

    /// A file in which [`declared_in`] finds them again.
    pub fn to_source(&self) -> Source {
        let document = |(name, Home { org, gvc }): (&String, &Home)| {
            let metadata = json!({"name": name, "annotations": {ORG: org, GVC: gvc}});
            json!({"apiVersion": "v1", "kind": KIND, "metadata": metadata})
        };
        Source { name: String::new(), bytes: Value::from_iter(self.homes.iter().map(document)).to_string().into() }
    }
}

/// Most input has no such Namespace, and is spared being parsed for one.
pub fn may_give_home(Source { bytes, .. }: &Source) -> bool {
    may_hold(bytes, KIND) && (may_hold(bytes, ORG) || may_hold(bytes, GVC))
}

/// With or without the annotations. Syntax errors are left to the reading of the file's resources.
pub fn declared_in(source: &Source) -> Vec<Result<Declared, Problem>> {
    let mut found = Vec::new();
    if may_hold(&source.bytes, KIND) {
        each_document(source, Extent::Whole, |node| {
            found.extend(read(&node, &source.name).map_err(|error| error.in_file(&source.name)).transpose());
        });
    }
    found
}

fn read(node: &Node, file: &str) -> Result<Option<Declared>, Located> {
    let text_at = |keys: &[&str]| node.find(keys).and_then(Node::text);
    let (Some("v1"), Some(KIND), Some(name)) =
        (text_at(&["apiVersion"]), text_at(&["kind"]), text_at(&["metadata", "name"]))
    else {
        return Ok(None);
    };
    let annotation = |key| -> Result<_, Located> {
        Ok(optional(node, &["metadata", "annotations", key], key)?.map(|written| written.text))
    };
    let home = Home { org: annotation(ORG)?, gvc: annotation(GVC)? };
    if home != Home::default() {
        ciphertext::refuse(node)?;
    }
    Ok(Some(Declared { name: name.to_owned(), home, origin: Origin::new(file, node.position) }))
}
