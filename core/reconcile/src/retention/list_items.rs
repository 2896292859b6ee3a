//! Reads a list one item at a time. As a tree, that of a large org would take many times the memory of its text.

use std::fmt;

use aileron_model::Object;
use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

/// It gives `None` to refuse an item.
type Each<'a> = &'a mut dyn FnMut(Object) -> Option<()>;

/// How many `items` there are, or `None` if it is no list, or one is refused.
pub(super) fn read(list: &[u8], each: Each) -> Option<usize> {
    let mut json = serde_json::Deserializer::from_slice(list);
    let count = json.deserialize_map(List(each)).ok()??;
    json.end().ok().map(|()| count)
}

struct List<'a>(Each<'a>);
struct Items<'a>(Each<'a>);

impl<'de> Visitor<'de> for List<'_> {
    type Value = Option<usize>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Option<usize>, A::Error> {
        let mut count = None;
        while let Some(key) = entries.next_key::<String>()? {
            if key == "items" {
                count = Some(entries.next_value_seed(Items(self.0))?);
            } else {
                entries.next_value::<IgnoredAny>()?;
            }
        }
        Ok(count)
    }
}

impl<'de> DeserializeSeed<'de> for Items<'_> {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<usize, D::Error> {
        json.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for Items<'_> {
    type Value = usize;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("resources")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<usize, A::Error> {
        let mut count = 0;
        while let Some(item) = items.next_element()? {
            self.0(item).ok_or_else(|| A::Error::custom("an item is refused"))?;
            count += 1;
        }
        Ok(count)
    }
}
