//! The tables, which say where in a resource each of the provider's attributes is.

use std::collections::HashMap;
use std::sync::LazyLock;

use aileron_model::kind::Kind;

macro_rules! table {
    ($name:literal) => {
        ($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/tables/", $name, ".map")))
    };
}

/// The name and text of each file in `tables/`, as `build.rs` lists them. A kind need not have one.
const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/tables.rs"));

/// One of the provider's resource types.
#[derive(Debug)]
pub(crate) struct Table {
    pub kind: &'static Kind,
    /// Such as `cpln_volume_set`.
    pub terraform_type: &'static str,
    /// Such as `VolumeSet`.
    pub pulumi_class: &'static str,
    pub options: Options,
    pub lines: Vec<Line>,
}

impl Table {
    /// A field and a list of more of its kind, which are one list to the provider.
    pub fn joined_fields(&self) -> Option<(&'static str, &'static str)> {
        self.options.get("first")?.split_once(':')
    }

    pub fn prefix(&self) -> &'static str {
        self.terraform_type.trim_start_matches("cpln_")
    }
}

/// One attribute or block.
#[derive(Debug)]
pub(crate) struct Line {
    /// In Terraform.
    pub name: &'static str,
    pub shape: Shape,
    /// Below the field of the line above it; `None` if the API has no such field.
    pub path: Option<&'static str>,
    pub options: Options,
    pub lines: Vec<Line>,
}

/// Blocks and objects differ only in HCL's syntax.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Shape {
    String,
    Int,
    Float,
    Bool,
    Strings,
    Ints,
    Map,
    Maps,
    Block,
    Blocks,
    Object,
    Objects,
    ObjectMap,
}

/// Words such as `link` and `name=secret`.
#[derive(Debug)]
pub(crate) struct Options(Vec<&'static str>);

impl Options {
    /// Empty for a word with no `=`.
    pub fn get(&self, key: &str) -> Option<&'static str> {
        self.0.iter().find_map(|word| match word.strip_prefix(key)? {
            "" => Some(""),
            rest => rest.strip_prefix('='),
        })
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    /// The field that a `when=` without `!` asks for, and the value that it must have, if any.
    pub fn implied(&self) -> Option<(&'static str, Option<&'static str>)> {
        let condition = self.get("when").filter(|condition| !condition.starts_with('!'))?;
        Some(condition.split_once(':').map_or((condition, None), |(field, value)| (field, Some(value))))
    }
}

/// In the order of the table of kinds. A test proves that they parse.
pub(crate) fn tables() -> &'static [Table] {
    static TABLES: LazyLock<Vec<Table>> = LazyLock::new(|| parse().unwrap_or_default());
    &TABLES
}

/// The table for a `type` in Terraform's JSON.
pub(crate) fn table_for(terraform_type: &str) -> Option<&'static Table> {
    tables().iter().find(|table| table.terraform_type == terraform_type)
}

/// A row of text, with the rows that are indented below it.
type Section<'a> = (&'static str, &'a [&'static str]);

fn sections<'a>(rows: &'a [&'static str]) -> impl Iterator<Item = Section<'a>> {
    let indent = |row: &str| row.len() - row.trim_start().len();
    let depth = rows.first().map_or(0, |row| indent(row));
    rows.chunk_by(move |_, next| indent(next) > depth).filter_map(|chunk| Some((*chunk.first()?, &chunk[1..])))
}

/// The error is the row that cannot be read.
fn parse() -> Result<Vec<Table>, &'static str> {
    let is_row = |row: &&str| !row.trim().is_empty() && !row.trim_start().starts_with('#');
    let files: Vec<_> =
        SOURCES.iter().map(|(name, text)| (*name, text.lines().filter(is_row).collect::<Vec<_>>())).collect();
    let all = || files.iter().flat_map(|(name, rows)| sections(rows).map(move |section| (*name, section)));
    let types = all().filter_map(|(_, (row, below))| Some((row.strip_prefix("type ")?, below))).collect();
    let mut tables = Vec::new();
    for (file, (row, below)) in all().filter(|(_, (row, _))| !row.starts_with("type ")) {
        let ["resource", terraform_type, pulumi_class, ref options @ ..] = words(row)[..] else { return Err(row) };
        let (kind, options) = (Kind::named(file).ok_or(row)?, Options(options.to_vec()));
        tables.push(Table { kind, terraform_type, pulumi_class, options, lines: lines(below, &types)? });
    }
    tables.sort_by_key(|table| table.kind.rank());
    Ok(tables)
}

fn words(row: &str) -> Vec<&str> {
    row.split_whitespace().collect()
}

fn lines(rows: &[&'static str], types: &HashMap<&str, &[&'static str]>) -> Result<Vec<Line>, &'static str> {
    let mut found = Vec::new();
    for (row, below) in sections(rows) {
        match words(row)[..] {
            [splice] => {
                found.extend(lines(splice.strip_prefix("...").and_then(|name| types.get(name)).ok_or(row)?, types)?)
            }
            [name, shape, path, ref options @ ..] => found.push(Line {
                name,
                shape: serde_json::from_value(shape.into()).map_err(|_| row)?,
                path: Some(path).filter(|path| *path != "-"),
                options: Options(options.to_vec()),
                lines: lines(below, types)?,
            }),
            _ => return Err(row),
        }
    }
    Ok(found)
}

#[cfg(test)]
mod tests {

    use aileron_model::schema::{Field, Shape as FieldShape};

    use super::*;

    /// A variant may be any of its shapes.
    fn fields_at<'a>(field: &'a Field, path: &str) -> Vec<&'a Field> {
        let step = |fields: Vec<&'a Field>, key: &str| {
            let found =
                fields.into_iter().filter_map(|field| if key == "0" { Some(field.item()) } else { field.known(key) });
            let shapes = |field: &'a Field| match &field.shape {
                FieldShape::Variants { variants, .. } => variants.iter().collect(),
                _ => vec![field],
            };
            found.flat_map(shapes).collect()
        };
        path.split('.').fold(vec![field], step)
    }

    fn check(lines: &[Line], parents: &[&Field], at: &str, wrong: &mut Vec<String>) {
        for line in lines {
            let Some(path) = line.path.filter(|path| !["name", "gvc"].contains(path)) else { continue };
            let fields: Vec<_> = parents.iter().flat_map(|parent| fields_at(parent, path)).collect();
            let at = format!("{at}.{}", line.name);
            let is_exposed =
                fields.iter().any(|field| field.sensitive && path != "data") && !line.options.has("secret");
            if fields.is_empty() || is_exposed {
                wrong.push(at.clone());
            }
            let inner = fields.into_iter().flat_map(|field| match (&field.shape, line.options.get("pick")) {
                (FieldShape::List(item), Some(key)) => fields_at(item, key),
                (FieldShape::List(item) | FieldShape::Map(item), _) => vec![&**item],
                _ => vec![field],
            });
            check(&line.lines, &inner.collect::<Vec<_>>(), &at, wrong);
        }
    }

    #[test]
    fn every_tables_paths_are_in_its_schema_and_its_credentials_are_variables() {
        let (tables, mut wrong) = (parse().unwrap(), Vec::new());
        for (file, _) in SOURCES.iter().filter(|(file, _)| *file != "common") {
            assert!(tables.iter().any(|table| table.kind.name == *file), "{file}");
        }
        assert!(tables.is_sorted_by_key(|table| table.kind.rank()) && tables[0].terraform_type == "cpln_org");
        for table in &tables {
            check(&table.lines, &[table.kind.schema()], table.terraform_type, &mut wrong);
        }
        assert_eq!(wrong, [""; 0]);
    }
}
