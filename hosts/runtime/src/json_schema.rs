//! A value against a JSON Schema: a Plugin's `params`, or a chart's values.

use boon::{Compiler, ErrorKind, Schemas, SchemeUrlLoader, ValidationError};
use serde_json::Value;

const ADDRESS: &str = "urn:aileron:schema";

/// Each way in which `value` breaks the schema, after the field at fault. The error is the schema's own fault.
pub(crate) fn check(schema: &Value, value: &Value) -> Result<Vec<(String, String)>, String> {
    let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
    // The default one would read any file that the schema refers to.
    compiler.use_loader(Box::new(SchemeUrlLoader::new()));
    let describe = |error: boon::CompileError| format!("{error:#}").replace('\n', " ");
    compiler.add_resource(ADDRESS, schema.clone()).map_err(describe)?;
    let compiled = compiler.compile(ADDRESS, &mut schemas).map_err(describe)?;
    Ok(schemas.validate(value, compiled).err().iter().flat_map(leaves).collect())
}

/// The same, for both as JSON.
pub fn check_text(schema: &[u8], value: &str) -> Result<Vec<(String, String)>, String> {
    let read = |bytes: &[u8]| serde_json::from_slice(bytes).map_err(|error| error.to_string());
    check(&read(schema)?, &read(value.as_bytes())?)
}

fn leaves(error: &ValidationError) -> Vec<(String, String)> {
    let is_leaf = matches!(error.kind, ErrorKind::AnyOf | ErrorKind::OneOf(_) | ErrorKind::PropertyName { .. });
    if !error.causes.is_empty() && !is_leaf {
        return error.causes.iter().flat_map(leaves).collect();
    }
    let alternatives: Vec<String> = error.causes.iter().flat_map(leaves).map(|(_, cause)| cause).collect();
    let cause = match &error.kind {
        // The library's own words would quote the value, which may be a password.
        ErrorKind::Pattern { want, .. } => format!("does not match the pattern '{want}'"),
        ErrorKind::Format { want, .. } => format!("is not a valid {want}"),
        ErrorKind::PropertyName { prop } => format!("'{prop}' is not allowed as a key"),
        kind if alternatives.is_empty() => kind.to_string(),
        _ => alternatives.join(", or "),
    };
    vec![(error.instance_location.to_string().replace('/', "."), cause)]
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_schema_cannot_have_a_file_read() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "true").unwrap();
        let schema = json!({"$ref": format!("file://{}", file.path().display())});
        assert!(check(&schema, &json!({})).is_err());
    }

    #[test]
    fn each_mistake_comes_with_its_field_and_without_its_value() {
        let schema = json!({"required": ["a"], "properties": {"b": {"items": {"type": "string", "pattern": "^x"}}}});
        let found = check(&schema, &json!({"b": ["canary", 1]})).unwrap();
        let expected = [
            ("", "missing properties 'a'"),
            (".b.0", "does not match the pattern '^x'"),
            (".b.1", "want string, but got number"),
        ];
        assert_eq!(found, expected.map(|(field, cause)| (field.to_owned(), cause.to_owned())));
    }
}
