//! The body of a `-query`: which resources it selects, and in what order.

use std::cmp::Ordering;

use serde::Deserialize;
use serde_json::Value;

use crate::Options;
use crate::guess::Alternative;
use crate::json::{at, items, text};
use crate::refusal::{Refusal, require};

#[derive(Default, Deserialize)]
pub(super) struct Query {
    #[serde(default, rename = "match")]
    quantifier: Quantifier,
    #[serde(default)]
    terms: Vec<Term>,
    pub sort: Option<Sort>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Quantifier {
    #[default]
    All,
    Any,
    None,
}

#[derive(Deserialize)]
struct Term {
    #[serde(default)]
    op: Operator,
    tag: Option<String>,
    property: Option<String>,
    rel: Option<String>,
    #[serde(default)]
    value: Value,
}

#[derive(Default, Deserialize)]
enum Operator {
    #[default]
    #[serde(rename = "=")]
    Equal,
    #[serde(rename = "!=")]
    NotEqual,
    #[serde(rename = ">")]
    Greater,
    #[serde(rename = ">=")]
    AtLeast,
    #[serde(rename = "<")]
    Less,
    #[serde(rename = "<=")]
    AtMost,
    #[serde(rename = "~")]
    Matches,
    #[serde(rename = "contains")]
    Contains,
    #[serde(rename = "exists")]
    Exists,
    #[serde(rename = "!exists")]
    Missing,
}

#[derive(Deserialize)]
pub(super) struct Sort {
    by: String,
    #[serde(default)]
    order: Order,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Order {
    #[default]
    Asc,
    Desc,
}

impl Query {
    pub(super) fn parse(body: &Value, options: &Options) -> Result<Self, Refusal> {
        let mut query = Option::<Self>::deserialize(&body["spec"])
            .map_err(|error| Refusal::Invalid(format!("the query is not valid: {error}")))?
            .unwrap_or_default();
        let subjects = |term: &Term| [&term.tag, &term.property, &term.rel].into_iter().flatten().count();
        require(query.terms.iter().all(|term| subjects(term) == 1), || {
            "each term needs exactly one of tag, property and rel".to_owned()
        })?;
        for term in &mut query.terms {
            if matches!(term.op, Operator::Matches) && options.chose(Alternative::MatchExactly) {
                term.op = Operator::Equal;
            }
        }
        Ok(query)
    }

    pub(super) fn selects(&self, object: &Value) -> bool {
        let mut results = self.terms.iter().map(|term| term.holds_for(object));
        match self.quantifier {
            Quantifier::All => results.all(|holds| holds),
            Quantifier::Any => self.terms.is_empty() || results.any(|holds| holds),
            Quantifier::None => !results.any(|holds| holds),
        }
    }
}

impl Term {
    fn holds_for(&self, object: &Value) -> bool {
        match (&self.tag, &self.property, &self.rel) {
            (Some(tag), ..) => self.accepts(&object["tags"][tag], &self.value),
            (_, Some(property), _) => self.accepts(at(object, property), &self.value),
            (.., Some(rel)) => {
                // A relation may be given by name or by either form of link, so only names are compared.
                let name = |link: &Value| Value::from(link.as_str().and_then(|link| link.rsplit('/').next()));
                let link = items(&object["links"]).iter().find(|link| link["rel"] == *rel).unwrap_or(&Value::Null);
                self.accepts(&name(&link["href"]), &name(&self.value))
            }
            _ => false,
        }
    }

    fn accepts(&self, actual: &Value, wanted: &Value) -> bool {
        let order = || match (actual.as_f64(), wanted.as_f64()) {
            (Some(actual), Some(wanted)) => actual.total_cmp(&wanted),
            _ => spelling(actual).cmp(&spelling(wanted)),
        };
        match self.op {
            Operator::Missing => actual.is_null(),
            Operator::NotEqual => actual.is_null() || order().is_ne(),
            _ if actual.is_null() => false,
            Operator::Exists => true,
            Operator::Equal => order().is_eq(),
            Operator::Greater => order().is_gt(),
            Operator::AtLeast => order().is_ge(),
            Operator::Less => order().is_lt(),
            Operator::AtMost => order().is_le(),
            Operator::Matches | Operator::Contains => spelling(actual).contains(&spelling(wanted)),
        }
    }
}

impl Sort {
    pub(super) fn key<'a>(&self, object: &'a Value) -> &'a Value {
        at(object, &self.by)
    }

    /// A total order even over keys of mixed types: texts, then numbers.
    pub(super) fn compare(&self, a: &Value, b: &Value) -> Ordering {
        let ascending = match (a.as_f64(), b.as_f64()) {
            (Some(a), Some(b)) => a.total_cmp(&b),
            _ => (a.is_number(), text(a)).cmp(&(b.is_number(), text(b))),
        };
        match self.order {
            Order::Asc => ascending,
            Order::Desc => ascending.reverse(),
        }
    }
}

/// Booleans and numbers match the strings that spell them.
fn spelling(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
