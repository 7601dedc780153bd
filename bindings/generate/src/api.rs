//! Reads the front door's commands, queries and records. A query gives what the `World` method of its name gives.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::path::Path;

use heck::ToSnakeCase;
use syn::{
    Attribute, Expr, ExprLit, GenericArgument, ImplItem, Item, Lit, Meta, PathArguments, ReturnType, TypeParamBound,
};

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

#[derive(Default)]
struct Reader {
    structs: BTreeMap<String, syn::ItemStruct>,
    enums: BTreeMap<String, syn::ItemEnum>,
    methods: BTreeMap<String, syn::ImplItemFn>,
    api: Api,
}

/// The first paragraph of a doc comment, without Rust's links.
fn about(attributes: &[Attribute]) -> String {
    let lines = attributes.iter().filter_map(|own| match &own.meta {
        Meta::NameValue(syn::MetaNameValue { value: Expr::Lit(ExprLit { lit: Lit::Str(line), .. }), .. }) => {
            Some(line.value().trim().to_owned())
        }
        _ => None,
    });
    let text = lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ");
    text.replace("[`World::", "`").replace("[`", "`").replace("`]", "`").replace("`None`", "none")
}

fn has(attributes: &[Attribute], word: &str) -> bool {
    attributes.iter().any(
        |own| matches!(&own.meta, Meta::List(list) if list.tokens.to_string().split([' ', ',']).any(|own| own == word)),
    )
}

fn field(name: &str, about: &str, kind: Type) -> Field {
    Field { name: name.to_owned(), about: about.to_owned(), kind, has_default: false }
}

impl Reader {
    fn kind(&mut self, written: &syn::Type) -> Type {
        match written {
            syn::Type::Path(own) => self.named(&own.path),
            syn::Type::Array(own) => Type::List(Box::new(self.kind(&own.elem))),
            syn::Type::Tuple(own) => match &own.elems.iter().map(|own| self.kind(own)).collect::<Vec<_>>()[..] {
                [first, rest @ ..] if rest.iter().all(|own| own == first) => Type::List(Box::new(first.clone())),
                _ => Type::Any,
            },
            syn::Type::ImplTrait(own) if let Some(TypeParamBound::Trait(bound)) = own.bounds.first() => {
                self.named(&bound.path)
            }
            _ => Type::Any,
        }
    }

    fn named(&mut self, path: &syn::Path) -> Type {
        let Some(last) = path.segments.last() else { return Type::Any };
        let mut within = |at: usize| match &last.arguments {
            PathArguments::AngleBracketed(all) => match &all.args[at] {
                GenericArgument::Type(own) | GenericArgument::AssocType(syn::AssocType { ty: own, .. }) => {
                    self.kind(own)
                }
                _ => Type::Any,
            },
            _ => Type::Any,
        };
        match &*last.ident.to_string() {
            "String" => Type::Text,
            "bool" => Type::Flag,
            "f64" => Type::Number,
            "i8" | "i32" | "i64" | "u32" | "u64" | "usize" => Type::Whole,
            "Value" => Type::Value,
            "Bundle" => Type::Table(Box::new(Type::Text)),
            "Result" => within(0),
            "Option" => Type::Maybe(Box::new(within(0))),
            "Vec" | "DoubleEndedIterator" => Type::List(Box::new(within(0))),
            "BTreeMap" => Type::Table(Box::new(within(1))),
            name if let Some(own) = self.enums.get(name) => {
                Type::OneOf(own.variants.iter().map(|own| own.ident.to_string().to_snake_case()).collect())
            }
            name => self.record(name),
        }
    }

    fn record(&mut self, name: &str) -> Type {
        if !self.api.records.contains_key(name) {
            // Entered before its fields are read, since it may hold others of its own kind.
            let own = self.structs[name].clone();
            self.api.records.insert(name.to_owned(), Record { about: String::new(), fields: Vec::new() });
            let fields = self.fields(&own.fields);
            self.api.records.insert(name.to_owned(), Record { about: about(&own.attrs), fields });
        }
        Type::Record(name.to_owned())
    }

    /// A record that is flattened, or is all that a variant holds, gives its own fields.
    fn fields(&mut self, written: &syn::Fields) -> Vec<Field> {
        let one = |own: &syn::Field| match (&own.ident, &own.ty) {
            (name, syn::Type::Path(inner)) if name.is_none() || has(&own.attrs, "flatten") => {
                self.fields(&self.structs[&inner.path.segments[0].ident.to_string()].fields.clone())
            }
            (name, kind) => {
                let name = name.as_ref().map(ToString::to_string).unwrap_or_default();
                vec![Field {
                    has_default: has(&own.attrs, "default"),
                    ..field(&name, &about(&own.attrs), self.kind(kind))
                }]
            }
        };
        written.iter().flat_map(one).collect()
    }

    fn call(&mut self, key: &'static str, variant: &syn::Variant) -> Vec<Call> {
        let tag = variant.ident.to_string().to_snake_case();
        let method = self.methods.get(&tag).cloned();
        let gives = match method.as_ref().map(|own| &own.sig.output) {
            _ if key == "command" => Type::List(Box::new(self.record("Event"))),
            Some(ReturnType::Type(_, kind)) => self.kind(kind),
            _ => Type::Record("State".to_owned()),
        };
        let about = about(method.as_ref().filter(|_| key == "query").map_or(&variant.attrs, |own| &own.attrs));
        let call = |name: &str, fields, under: Option<&str>| Call {
            name: name.to_owned(),
            about: about.clone(),
            tag: (key, tag.clone()),
            fields,
            under: under.map(str::to_owned),
            gives: gives.clone(),
        };
        match &*tag {
            // Each binding has its own, which takes files as that language holds them.
            "reload" => Vec::new(),
            "explain" => vec![
                call("explain", vec![field("event", "", Type::Whole)], None),
                call("explain_fact", vec![field("fact", "", Type::Text)], None),
                call("explain_not", self.fields(&self.structs["Move"].fields.clone()), Some("not")),
            ],
            // Python has `raise` already, and Godot `set`.
            "raise" => vec![call("raise_event", self.fields(&variant.fields), None)],
            "set" => vec![call("set_facts", self.fields(&variant.fields), None)],
            name => vec![call(name, self.fields(&variant.fields), None)],
        }
    }
}

pub fn read(folder: &Path) -> Result<Api, Box<dyn Error>> {
    let mut reader = Reader::default();
    for path in fs::read_dir(folder)?.flatten().map(|own| own.path()).filter(|own| own.is_file()) {
        for item in syn::parse_file(&fs::read_to_string(path)?)?.items {
            match item {
                Item::Struct(own) if has(&own.attrs, "Serialize") => {
                    drop(reader.structs.insert(own.ident.to_string(), own))
                }
                Item::Enum(own) => drop(reader.enums.insert(own.ident.to_string(), own)),
                Item::Impl(own) if matches!(&*own.self_ty, syn::Type::Path(of) if of.path.is_ident("World")) => {
                    let methods = own
                        .items
                        .into_iter()
                        .filter_map(|own| if let ImplItem::Fn(own) = own { Some(own) } else { None });
                    reader.methods.extend(methods.map(|own| (own.sig.ident.to_string(), own)));
                }
                _ => {}
            }
        }
    }
    let fields = vec![
        field("step", "How many steps have been played.", Type::Whole),
        field("hash", "Equal for two games that have gone the same way.", Type::Text),
        field("next_event", "The id that the next event will have.", Type::Whole),
    ];
    reader.api.records.insert("State".to_owned(), Record { about: "Where a game stands.".to_owned(), fields });
    for name in ["Problem", "Migration"] {
        reader.record(name);
    }
    for (key, name) in [("command", "Command"), ("query", "Query")] {
        for variant in reader.enums[name].variants.clone() {
            let calls = reader.call(key, &variant);
            reader.api.calls.extend(calls);
        }
    }
    Ok(reader.api)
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
