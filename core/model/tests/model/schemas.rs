use aileron_model::kind::{KINDS, Kind};
use aileron_model::schema::{Field, Format, Shape};
use serde_json::Value;

fn walk<'a>(path: String, field: &'a Field, all: &mut Vec<(String, &'a Field)>) {
    match &field.shape {
        Shape::Object(fields) | Shape::Variants { variants: fields, .. } => {
            for child in fields {
                walk(format!("{path}.{}", child.name), child, all);
            }
        }
        Shape::List(item) | Shape::Map(item) => walk(format!("{path}[]"), item, all),
        _ => {}
    }
    all.push((path, field));
}

fn all_fields() -> Vec<(String, &'static Field)> {
    let mut all = Vec::new();
    for kind in KINDS {
        walk(kind.name.to_owned(), kind.schema(), &mut all);
    }
    all
}

#[test]
fn every_schema_parses_and_has_the_common_fields() {
    for kind in KINDS {
        let schema = kind.parse_schema().unwrap_or_else(|error| panic!("{}: {error}", kind.name));
        assert!(["name", "description", "tags"].iter().all(|name| schema.known(name).is_some()), "{}", kind.name);
        assert!(["id", "version", "status"].iter().all(|name| schema.known(name).unwrap().server), "{}", kind.name);
    }
}

#[test]
fn every_default_is_a_value_that_its_field_allows() {
    for (path, field) in all_fields() {
        let fits = |value: &Value| match (&field.shape, value) {
            (Shape::Text(_), Value::String(text)) => field.allowed.is_empty() || field.allowed.contains(&text.as_str()),
            (Shape::Int | Shape::Number, Value::Number(number)) => {
                let number = number.as_f64().unwrap();
                field.range.min.is_none_or(|min| min <= number) && field.range.max.is_none_or(|max| number <= max)
            }
            (Shape::Object(_), Value::Object(_))
            | (Shape::Bool, Value::Bool(_))
            | (Shape::List(_), Value::Array(_))
            | (Shape::Scalar | Shape::Any, _) => true,
            _ => false,
        };
        assert!(field.default.iter().chain(&field.usually).all(fits), "{path}");
    }
}

#[test]
fn every_link_is_to_a_kind_and_every_field_is_described() {
    for (path, field) in all_fields() {
        if let Shape::Text(Format::Link(kinds)) = &field.shape {
            assert!(
                kinds.iter().all(|kind| Kind::named(kind).is_some()
                    || ["user", "image", "memcachecluster", "spicedbcluster"].contains(kind)),
                "{path}"
            );
        }
        assert!(field.name.is_empty() || field.description.ends_with('.'), "{path}");
    }
}

#[test]
fn the_data_of_all_twelve_secret_types_is_sensitive() {
    let secret = Kind::named("secret").unwrap().schema();
    let types = &secret.known("type").unwrap().allowed;
    assert_eq!(types.len(), 12);
    for name in types {
        let data = secret.child_by("data", |_| Some(name));
        assert!(data.name == *name && data.sensitive, "{name}");
    }
    assert!(secret.child_by("data", |_| Some("a-future-type")).sensitive);
}

#[test]
fn fields_that_the_upstream_crds_lose_are_known() {
    let all = all_fields();
    for path in [
        "identity.networkResources[].FQDN",
        "identity.networkResources[].IPs",
        "identity.aws.trustPolicy",
        "cloudaccount.data.aws.roleArn",
        "workload.spec.vm",
        "workload.spec.extras.tolerations",
    ] {
        assert!(all.iter().any(|(known, _)| known == path), "{path}");
    }
}
