//! A resource and its context, as the variables of an expression.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use crate::value::{IgnoredKey, Map, Value};

pub(crate) const CONTEXT_KEYS: [&str; 3] = ["org", "gvc", "namespace"];

/// The variables that guardrails are evaluated with, which CEL calls an activation.
pub struct Activation {
    pub(crate) object: Value,
    pub(crate) context: Value,
}

/// A field that is left as it is live or is not known yet, so that the manifest does not tell what is written there.
#[derive(Debug)]
pub struct Ignored {
    /// The keys and indices that lead to it. The last is a key; none at all stands for every field.
    pub route: Vec<String>,
    /// How the manifest names it.
    pub name: String,
}

impl Activation {
    /// `context` is the org, the GVC and the namespace. `None` if `object` is not JSON.
    pub fn new(object: &str, context: [String; 3], ignored: &[Ignored]) -> Option<Activation> {
        let seed = ValueSeed { ignored: ignored.iter().map(|field| (&field.route[..], &*field.name)).collect() };
        let object = seed.deserialize(&mut serde_json::Deserializer::from_str(object)).ok()?;
        let entries = CONTEXT_KEYS.into_iter().zip(context).map(|(key, value)| (key.into(), value.into()));
        let unknown_gvc = ignored.iter().filter(|field| field.route == ["gvc"]);
        let unknown_gvc = unknown_gvc.map(|field| IgnoredKey { key: Some("gvc".into()), name: (*field.name).into() });
        Some(Activation { object, context: Map::of_fields(entries.collect(), unknown_gvc.collect()).into() })
    }
}

/// Reads one place in the JSON, with the rest of each ignored route that passes through it.
struct ValueSeed<'a> {
    ignored: Vec<(&'a [String], &'a str)>,
}

impl<'a> ValueSeed<'a> {
    fn below(&self, is_step: impl Fn(&str) -> bool) -> ValueSeed<'a> {
        let follow = |(route, name): &(&'a [String], &'a str)| {
            let (step, rest) = route.split_first()?;
            (is_step(step) && !rest.is_empty()).then_some((rest, *name))
        };
        ValueSeed { ignored: self.ignored.iter().filter_map(follow).collect() }
    }
}

impl<'de> DeserializeSeed<'de> for ValueSeed<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for ValueSeed<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E: Error>(self) -> Result<Self::Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<Self::Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<Self::Value, E> {
        Ok(value.into())
    }

    /// CEL does not mix `int` and `uint` in arithmetic, and `2` in an expression is an `int`.
    fn visit_u64<E: Error>(self, value: u64) -> Result<Self::Value, E> {
        Ok(i64::try_from(value).map_or(Value::Uint(value), Value::Int))
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<Self::Value, E> {
        Ok(value.into())
    }

    fn visit_str<E: Error>(self, value: &str) -> Result<Self::Value, E> {
        Ok(value.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut source: A) -> Result<Self::Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = source.next_element_seed(self.below(|step| step.parse() == Ok(items.len())))? {
            items.push(item);
        }
        Ok(items.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut source: A) -> Result<Self::Value, A::Error> {
        let mut entries = Vec::new();
        while let Some(key) = source.next_key::<String>()? {
            let value = source.next_value_seed(self.below(|step| step == key))?;
            entries.push((key.into(), value));
        }
        let here = self.ignored.iter().filter(|(route, _)| route.len() <= 1);
        let ignored = here.map(|(route, name)| IgnoredKey { key: route.first().cloned(), name: (*name).into() });
        Ok(Map::of_fields(entries, ignored.collect()).into())
    }
}
