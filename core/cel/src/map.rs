//! The maps that expressions see. The library's own are walked in an order that differs from one evaluation to the
//! next, are copied whole by every `all` and `?.`, and cannot tell which of their keys were read.

use std::cell::RefCell;
use std::sync::Arc;

use cel::ExecutionError;
use cel::common::traits::{self, Container, Indexer, Iterable, Sizer, Zeroer};
use cel::common::types::{CelInt, CelMapKey, CelString, MAP_TYPE, Type};
use cel::common::value::{CowVal, Val};

type Entry<'v> = (CelMapKey<'v>, Box<dyn Val + 'v>);

#[derive(Clone, Debug)]
pub(crate) struct Map<'v>(Arc<Content<'v>>);

#[derive(Debug)]
struct Content<'v> {
    entries: Vec<Entry<'v>>,
    ignored: Vec<IgnoredKey>,
}

/// A key whose live value is written, whatever the manifest has.
#[derive(Debug)]
pub(crate) struct IgnoredKey {
    /// `None` for every key.
    pub key: Option<String>,
    pub name: String,
}

thread_local!(static IGNORED_READ: RefCell<Option<String>> = RefCell::default());

/// Runs `evaluate`, and gives the name of the first ignored field that it read. An error would not do: `has`, `?.`
/// and `||` swallow those.
pub(crate) fn track_ignored_reads<T>(evaluate: impl FnOnce() -> T) -> (T, Option<String>) {
    IGNORED_READ.take();
    (evaluate(), IGNORED_READ.take())
}

impl<'v> Map<'v> {
    pub fn new(mut entries: Vec<Entry<'v>>, ignored: Vec<IgnoredKey>) -> Map<'v> {
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        Map(Arc::new(Content { entries, ignored }))
    }

    /// Notes a read of one key, or of all.
    fn track_read(&self, key: Option<&str>) {
        let is_read = |field: &&IgnoredKey| field.key.is_none() || key.is_none() || field.key.as_deref() == key;
        if let Some(ignored) = self.0.ignored.iter().find(is_read) {
            IGNORED_READ.with_borrow_mut(|first| _ = first.get_or_insert_with(|| ignored.name.clone()));
        }
    }

    fn all(&self) -> &[Entry<'v>] {
        self.track_read(None);
        &self.0.entries
    }

    fn find(&self, key: &dyn Val) -> Option<&(dyn Val + 'v)> {
        let entries = &self.0.entries;
        let index = match key.downcast_ref::<CelString>() {
            Some(text) => {
                self.track_read(Some(text.inner()));
                let key = CelMapKey::String(text.inner().into());
                entries.binary_search_by(|(other, _)| other.cmp(&key)).ok()
            }
            None => entries.iter().position(|(other, _)| other.inner().equals(key)),
        };
        Some(entries.get(index?)?.1.as_ref())
    }
}

impl Val for Map<'_> {
    fn get_type(&self) -> &Type {
        &MAP_TYPE
    }

    fn cel_type() -> &'static Type {
        &MAP_TYPE
    }

    fn as_container(&self) -> Option<&dyn Container> {
        Some(self)
    }

    fn as_indexer<'b, 'w>(&'b self) -> Option<&'b (dyn Indexer + 'w)>
    where
        Self: 'w,
    {
        Some(self)
    }

    fn as_iterable<'b, 'w>(&'b self) -> Option<&'b (dyn Iterable + 'w)>
    where
        Self: 'w,
    {
        Some(self)
    }

    fn as_sizer(&self) -> Option<&dyn Sizer> {
        Some(self)
    }

    fn as_zeroer(&self) -> Option<&dyn Zeroer> {
        Some(self)
    }

    fn equals(&self, other: &dyn Val) -> bool {
        let (Some(sizer), Some(indexer)) = (other.as_sizer(), other.as_indexer()) else { return false };
        let is_there =
            |(key, value): &Entry| indexer.get(key.inner()).is_ok_and(|theirs| value.equals(theirs.as_ref()));
        *other.get_type() == MAP_TYPE && sizer.size() == self.size() && self.all().iter().all(is_there)
    }

    fn clone_as_boxed<'w>(&self) -> Box<dyn Val + 'w>
    where
        Self: 'w,
    {
        Box::new(self.clone())
    }
}

impl Container for Map<'_> {
    fn contains(&self, key: &dyn Val) -> Result<bool, ExecutionError> {
        Ok(self.find(key).is_some())
    }
}

impl Indexer for Map<'_> {
    fn get<'b, 'w>(&'b self, key: &dyn Val) -> Result<CowVal<'b, 'w>, ExecutionError>
    where
        Self: 'w,
    {
        let name = || key.downcast_ref::<CelString>().map_or("?", CelString::inner);
        self.find(key).map(CowVal::Borrowed).ok_or_else(|| ExecutionError::no_such_key(name()))
    }

    fn steal<'w>(self: Box<Self>, key: &dyn Val) -> Result<Box<dyn Val + 'w>, ExecutionError>
    where
        Self: 'w,
    {
        self.get(key).map(CowVal::into_owned)
    }
}

impl Iterable for Map<'_> {
    fn iter<'b, 'w>(&'b self) -> Box<dyn traits::Iterator<'b, 'w> + 'b>
    where
        Self: 'w,
    {
        Box::new(Keys(self.all().iter()))
    }
}

struct Keys<'b, 'v>(std::slice::Iter<'b, Entry<'v>>);

impl<'b, 'v: 'w, 'w> traits::Iterator<'b, 'w> for Keys<'b, 'v> {
    fn next(&mut self) -> Option<&'b (dyn Val + 'w)> {
        self.0.next().map(|(key, _)| key.inner())
    }
}

impl Sizer for Map<'_> {
    fn size(&self) -> CelInt {
        (self.all().len() as i64).into()
    }
}

impl Zeroer for Map<'_> {
    fn is_zero_value(&self) -> bool {
        self.all().is_empty()
    }
}
