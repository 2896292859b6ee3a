//! Go's structs, of which charts meet a few.

use super::value::Value;

#[derive(Debug)]
pub struct Struct {
    /// With `*` first, for a pointer to one.
    pub type_name: &'static str,
    pub fields: Vec<Field>,
    /// It was reached through a pointer, so it has the methods that need one. A function gets a copy, which is not.
    pub is_addressable: bool,
}

#[derive(Clone, Debug)]
pub struct Field {
    /// One that starts in lower case is printed, but cannot be asked for.
    pub name: &'static str,
    /// Its key in JSON, if it has one.
    pub key: Option<&'static str>,
    pub value: Value,
}

impl Field {
    pub fn new(name: &'static str, value: impl Into<Value>) -> Field {
        Field { name, key: Some(name).filter(|name| name.starts_with(char::is_uppercase)), value: value.into() }
    }

    pub fn is_public(&self) -> bool {
        self.name.starts_with(char::is_uppercase)
    }
}

impl Struct {
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.fields.iter().find(|field| field.name == name).map(|field| &field.value)
    }
}
