//! The front door's calls and records, as every language's writer needs them.

use std::collections::BTreeMap;

#[derive(Clone, PartialEq)]
pub enum Type {
    Text,
    Whole,
    Number,
    Flag,
    /// A number, a flag, or nothing.
    Value,
    /// Plain JSON, of mixed parts.
    Any,
    OneOf(Vec<String>),
    Record(String),
    Maybe(Box<Type>),
    List(Box<Type>),
    Table(Box<Type>),
}

#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub about: String,
    pub kind: Type,
    /// It may be left out of the JSON, and is then empty, zero or false.
    pub has_default: bool,
}

pub struct Record {
    pub about: String,
    pub fields: Vec<Field>,
}

pub struct Call {
    pub name: String,
    pub about: String,
    /// Such as `("query", "why")`.
    pub tag: (&'static str, String),
    pub fields: Vec<Field>,
    /// The key that the fields go under, if they do not stand beside the tag.
    pub under: Option<String>,
    pub gives: Type,
}

#[derive(Default)]
pub struct Api {
    pub records: BTreeMap<String, Record>,
    pub calls: Vec<Call>,
}

impl Field {
    pub fn is_optional(&self) -> bool {
        self.has_default || matches!(self.kind, Type::Maybe(_))
    }

    /// Its type, but for being optional.
    pub fn plain(&self) -> &Type {
        if let Type::Maybe(own) = &self.kind { own } else { &self.kind }
    }
}

impl Call {
    /// Those that may be left out come last.
    pub fn parameters(&self, write: impl Fn(&Field) -> String) -> String {
        let mut fields: Vec<_> = self.fields.iter().collect();
        fields.sort_by_key(|own| own.is_optional());
        fields.into_iter().map(write).collect::<Vec<_>>().join(", ")
    }
}

/// Each of some things in words, one after another.
pub fn each<T>(all: impl IntoIterator<Item = T>, write: impl Fn(T) -> String) -> String {
    all.into_iter().map(write).collect()
}

impl Api {
    /// Whether some call takes a record, so that a game must be able to make one.
    pub fn takes(&self, record: &str) -> bool {
        self.calls.iter().flat_map(|call| &call.fields).any(|field| field.kind == Type::Record(record.to_owned()))
    }
}
