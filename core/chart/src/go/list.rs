//! The items of a list, which every copy of it shares.

use std::cell::OnceCell;
use std::ops::Deref;
use std::rc::Rc;

use super::value::Value;

#[derive(Clone, Debug, Default)]
pub struct Items(Rc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    made: Vec<Value>,
    /// Sorting is the only change that a template can make to a list.
    sorted: OnceCell<Vec<Value>>,
}

impl Items {
    pub fn sort_texts(&self) {
        self.0.sorted.get_or_init(|| {
            let mut sorted = self.0.made.clone();
            sorted.sort_by(|one, other| one.as_text().cmp(&other.as_text()));
            sorted
        });
    }
}

impl Deref for Items {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        self.0.sorted.get().unwrap_or(&self.0.made)
    }
}

impl From<Vec<Value>> for Items {
    fn from(made: Vec<Value>) -> Items {
        Items(Rc::new(Shared { made, sorted: OnceCell::new() }))
    }
}

impl FromIterator<Value> for Items {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Items {
        Vec::from_iter(items).into()
    }
}
