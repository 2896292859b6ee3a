//! From a field's path to the keys and indices that lead to it.

use aileron_lint::PathSegment;
use aileron_model::Object;
use aileron_model::path::{FieldPath, Step};
use aileron_model::schema::Field;
use serde_json::Value;

/// The way to a field, and whether all of it exists. If not, the way ends with the first turn that leads nowhere.
pub fn route_to(path: &FieldPath, fields: &Object, schema: &Field) -> (Vec<PathSegment>, bool) {
    let (mut route, mut field) = (Vec::new(), schema);
    let (mut object, mut list) = (Some(fields), None::<&Vec<Value>>);
    for name in path.0.iter().map_while(Step::name) {
        let value = match list {
            Some(items) => {
                let keyed = items.iter().position(|item| field.key_of(item).as_deref() == Some(name));
                let index = keyed.or(name.parse().ok()).unwrap_or(usize::MAX);
                route.push(PathSegment::Index(index));
                field = field.item();
                items.get(index)
            }
            None => {
                route.push(PathSegment::Key(name.to_owned()));
                field = object.map_or(Field::any(), |object| field.child(name, object));
                object.and_then(|object| object.get(name))
            }
        };
        let Some(value) = value else { return (route, false) };
        (object, list) = (value.as_object(), value.as_array());
    }
    (route, true)
}
