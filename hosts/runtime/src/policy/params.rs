//! A Plugin's `params` against its plugin's schema.

use boon::{Compiler, ErrorKind, Schemas, SchemeUrlLoader, ValidationError};
use serde_json::Value;

use super::load::LoadError;

const ADDRESS: &str = "urn:aileron:params";

/// Each way in which `params` break the schema, after the field at fault.
pub(super) fn check(schema: &Value, params: &Value) -> Result<Vec<(String, String)>, LoadError> {
    let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
    // The default one would read any file that the schema refers to.
    compiler.use_loader(Box::new(SchemeUrlLoader::new()));
    let compiled =
        compiler.add_resource(ADDRESS, schema.clone()).and_then(|()| compiler.compile(ADDRESS, &mut schemas));
    let compiled = compiled.map_err(|error| LoadError::Schema(format!("{error:#}").replace('\n', " ")))?;
    Ok(schemas.validate(params, compiled).err().iter().flat_map(leaves).collect())
}

fn leaves(error: &ValidationError) -> Vec<(String, String)> {
    if !error.causes.is_empty() && !matches!(error.kind, ErrorKind::AnyOf | ErrorKind::OneOf(_)) {
        return error.causes.iter().flat_map(leaves).collect();
    }
    let alternatives: Vec<String> = error.causes.iter().flat_map(leaves).map(|(_, cause)| cause).collect();
    let cause = if alternatives.is_empty() { error.kind.to_string() } else { alternatives.join(", or ") };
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
        assert!(matches!(check(&schema, &json!({})), Err(LoadError::Schema(_))));
    }

    #[test]
    fn each_mistake_comes_with_its_field() {
        let schema = json!({"required": ["a"], "properties": {"b": {"items": {"type": "string"}}}});
        let found = check(&schema, &json!({"b": ["x", 1]})).unwrap();
        let expected = [("", "missing properties 'a'"), (".b.1", "want string, but got number")];
        assert_eq!(found, expected.map(|(field, cause)| (field.to_owned(), cause.to_owned())));
    }
}
