//! What is known of a value before it is there: above all, which fields of which schemas it may be.

use std::rc::Rc;

use aileron_lint::nearest;
use aileron_model::kind::{Kind, Scope};
use aileron_model::schema::{self, Field};

use crate::activation::CONTEXT_KEYS;
use crate::value::Value;

/// Past either, a value may be anything. They keep the work on a contrived expression in proportion to its length.
const MOST_CASES: usize = 200;
const MOST_WRAPPERS: usize = 16;
/// How many fields are listed where none is close to the one that was written.
const MOST_LISTED: usize = 12;

/// Each thing that a value may be. An optional has the shape of its content.
#[derive(Clone, Default)]
pub(super) struct Shape(Vec<Case>);

#[derive(Clone, PartialEq)]
struct Case {
    core: Core,
    /// The lists and maps that the expression has put around it. The outermost is last.
    wrappers: Vec<Wrapper>,
}

#[derive(Clone, Copy)]
enum Core {
    /// It may have any field.
    Any,
    /// Something of the expression's own, with no fields to check.
    Plain,
    Number(Zero),
    Context,
    Resource(&'static Kind),
    /// With the name to call it by, which an item of a list lacks.
    Field(&'static Field, &'static str),
}

#[derive(Clone, PartialEq)]
enum Wrapper {
    List,
    /// With the key, if that is spelt out.
    Map(Option<Rc<str>>),
}

/// The types whose empty sum is not the `int` 0.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Zero {
    Uint,
    Double,
    Duration,
}

impl Shape {
    pub fn any() -> Shape {
        Shape::of(Core::Any)
    }

    pub fn of_context() -> Shape {
        Shape::of(Core::Context)
    }

    pub fn of_kinds(kinds: &[&'static Kind]) -> Shape {
        Shape(kinds.iter().map(|kind| Case { core: Core::Resource(kind), wrappers: Vec::new() }).collect())
    }

    pub fn of_number(zero: Zero) -> Shape {
        Shape::of(Core::Number(zero))
    }

    pub fn of_value(value: &Value) -> Shape {
        match value {
            Value::Uint(_) => Shape::of_number(Zero::Uint),
            Value::Double(_) => Shape::of_number(Zero::Double),
            _ => Shape::default(),
        }
    }

    fn of(core: Core) -> Shape {
        Shape(vec![Case { core, wrappers: Vec::new() }])
    }

    fn of_field(field: &'static Field, name: &'static str) -> Shape {
        match &field.shape {
            schema::Shape::Any => Shape::any(),
            schema::Shape::Object(fields) if fields.is_empty() => Shape::any(),
            schema::Shape::Variants { variants, .. } => {
                variants.iter().map(|variant| Shape::of_field(variant, name)).collect()
            }
            _ => Shape::of(Core::Field(field, name)),
        }
    }

    pub fn or(mut self, other: Shape) -> Shape {
        for case in other.0 {
            if !self.0.contains(&case) {
                self.0.push(case);
            }
        }
        if self.0.len() > MOST_CASES { Shape::any() } else { self }
    }

    pub fn in_list(self) -> Shape {
        self.wrapped(Wrapper::List)
    }

    pub fn in_map(self, key: Option<Rc<str>>) -> Shape {
        // The key is there, whatever it holds.
        if self.0.is_empty() { Shape::of(Core::Plain) } else { self }.wrapped(Wrapper::Map(key))
    }

    fn wrapped(mut self, wrapper: Wrapper) -> Shape {
        for case in &mut self.0 {
            case.wrappers.push(wrapper.clone());
        }
        if self.0.iter().any(|case| case.wrappers.len() > MOST_WRAPPERS) { Shape::any() } else { self }
    }

    /// `None` if it is part of a resource or the context, and nothing that it may be has this field.
    pub fn field(&self, name: &str) -> Option<Shape> {
        let found: Vec<Shape> = self.0.iter().filter_map(|case| case.field(name)).collect();
        (!found.is_empty() || !self.0.iter().any(Case::is_checked)).then(|| found.into_iter().collect())
    }

    /// The items of a list.
    pub fn items(&self) -> Shape {
        self.0.iter().filter(|case| case.may_be_list()).map(Case::values).collect()
    }

    /// The items of a list, or the values of a map.
    pub fn values(&self) -> Shape {
        self.0.iter().map(Case::values).collect()
    }

    /// A list of the items at any depth, since how deep `flatten` goes may not be known yet.
    pub fn flattened(&self) -> Shape {
        let (mut level, mut items) = (self.items(), Shape::default());
        for _ in 0..MOST_WRAPPERS {
            (items, level) = (items.or(level.clone()), level.items());
        }
        items.in_list()
    }

    pub fn may_be_list(&self) -> bool {
        self.0.iter().any(Case::may_be_list)
    }

    /// The sum of no such values.
    pub fn zero(&self) -> Value {
        match self.0.iter().find(|case| matches!(case.core, Core::Number(_))).map(|case| case.core) {
            Some(Core::Number(Zero::Uint)) => Value::Uint(0),
            Some(Core::Number(Zero::Double)) => Value::Double(0.0),
            Some(Core::Number(Zero::Duration)) => Value::Duration(0),
            _ => Value::Int(0),
        }
    }

    /// What to say of a field that it does not have.
    pub fn lacks(&self, name: &str) -> String {
        let checked = || self.0.iter().filter(|case| case.is_checked());
        let mut known: Vec<&str> = checked().flat_map(Case::names).collect();
        known.sort_unstable();
        known.dedup();
        let owner = match checked().next().map(|case| case.core) {
            Some(Core::Field(_, owner)) => owner,
            Some(Core::Context) => return format!("`context` has `{}`, and no `{name}`", known.join("`, `")),
            _ => "object",
        };
        let help = match nearest(name, known.iter().copied()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None if self.may_be_list() => return format!("`{owner}` is a list, so it has no field `{name}`"),
            None if known.is_empty() => return format!("`{owner}` holds one value, so it has no field `{name}`"),
            None if known.len() > MOST_LISTED => "check which kinds `match` names.".to_owned(),
            None => format!("it has `{}`.", known.join("`, `")),
        };
        format!("`{owner}` has no field `{name}`; {help} If the field is newer than Aileron, write `dyn(…).{name}`")
    }
}

impl FromIterator<Shape> for Shape {
    fn from_iter<I: IntoIterator<Item = Shape>>(shapes: I) -> Shape {
        shapes.into_iter().fold(Shape::default(), Shape::or)
    }
}

impl Case {
    fn is_checked(&self) -> bool {
        self.wrappers.is_empty() && matches!(self.core, Core::Context | Core::Resource(_) | Core::Field(..))
    }

    fn may_be_list(&self) -> bool {
        match (self.wrappers.last(), self.core) {
            (Some(wrapper), _) => *wrapper == Wrapper::List,
            (None, Core::Field(field, _)) => matches!(field.shape, schema::Shape::List(_)),
            (None, core) => core == Core::Any,
        }
    }

    fn names(&self) -> Vec<&'static str> {
        let fields = match self.core {
            Core::Context => return CONTEXT_KEYS.to_vec(),
            Core::Resource(kind) => kind.schema().fields(),
            Core::Field(field, _) => field.fields(),
            _ => &[],
        };
        fields.iter().map(|field| field.name).collect()
    }

    fn field(&self, name: &str) -> Option<Shape> {
        let known = |parent: &'static Field, owner| {
            let field = parent.known(name)?;
            Some(Shape::of_field(field, if parent.fields().is_empty() { owner } else { field.name }))
        };
        match (self.wrappers.last(), self.core) {
            (Some(Wrapper::Map(key)), _) if key.as_deref().is_none_or(|key| key == name) => Some(self.values()),
            (Some(_), _) | (None, Core::Plain | Core::Number(_)) => None,
            (None, Core::Any) => Some(Shape::any()),
            (None, Core::Context) => CONTEXT_KEYS.contains(&name).then(Shape::default),
            (None, Core::Resource(kind)) if name == "gvc" && kind.scope == Scope::Gvc => Some(Shape::default()),
            (None, Core::Resource(kind)) => known(kind.schema(), "object"),
            (None, Core::Field(field, owner)) => known(field, owner),
        }
    }

    fn values(&self) -> Shape {
        if let Some((_, inner)) = self.wrappers.split_last() {
            return Shape(vec![Case { core: self.core, wrappers: inner.to_vec() }]);
        }
        match self.core {
            Core::Any => Shape::any(),
            Core::Field(Field { shape: schema::Shape::List(item) | schema::Shape::Map(item), .. }, owner) => {
                Shape::of_field(item, owner)
            }
            _ => self.names().into_iter().filter_map(|name| self.field(name)).collect(),
        }
    }
}

impl PartialEq for Core {
    fn eq(&self, other: &Core) -> bool {
        match (self, other) {
            (Core::Any, Core::Any) | (Core::Plain, Core::Plain) | (Core::Context, Core::Context) => true,
            (Core::Number(left), Core::Number(right)) => left == right,
            (Core::Resource(left), Core::Resource(right)) => left == right,
            (Core::Field(left, _), Core::Field(right, _)) => std::ptr::eq(*left, *right),
            _ => false,
        }
    }
}
