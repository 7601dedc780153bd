//! Reads the front door's JSON Schema.

use heck::ToUpperCamelCase;
use serde_json::Value;

use crate::api::{Api, Call, Field, Record, Type};

type Read<T> = Result<T, String>;

struct Reader<'a> {
    definitions: &'a Value,
    api: Api,
}

/// The first paragraph of a description, without Rust's links.
fn about(schema: &Value) -> String {
    let lines: Vec<_> =
        schema["description"].as_str().unwrap_or_default().lines().take_while(|line| !line.is_empty()).collect();
    lines.join(" ").replace("[`World::", "`").replace("[`", "`").replace("`]", "`").replace("`None`", "none")
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The name of the definition that a schema stands for.
fn referent(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.strip_prefix("#/$defs/")
}

impl Reader<'_> {
    fn kind(&mut self, schema: &Value) -> Read<Type> {
        if let Some(name) = referent(schema) {
            return self.named(name);
        }
        match (list(&schema["anyOf"]), list(&schema["type"])) {
            ([inner, null], _) if null["type"] == "null" => Ok(Type::Maybe(Box::new(self.kind(inner)?))),
            (_, [inner, null]) if null == "null" => Ok(Type::Maybe(Box::new(self.plain(inner, schema)?))),
            _ => self.plain(&schema["type"], schema),
        }
    }

    fn plain(&mut self, type_name: &Value, schema: &Value) -> Read<Type> {
        Ok(match (type_name.as_str(), list(&schema["prefixItems"])) {
            (Some("string"), _) => Type::Text,
            (Some("boolean"), _) => Type::Flag,
            (Some("number"), _) => Type::Number,
            (Some("integer"), _) => Type::Whole,
            (Some("object"), _) => Type::Table(Box::new(self.kind(&schema["additionalProperties"])?)),
            (Some("array"), []) => Type::List(Box::new(self.kind(&schema["items"])?)),
            (Some("array"), [first, rest @ ..]) => {
                let first = self.kind(first)?;
                for other in rest {
                    if self.kind(other)? != first {
                        return Ok(Type::Any);
                    }
                }
                Type::List(Box::new(first))
            }
            _ => return Err(format!("the bindings have no type for {schema}")),
        })
    }

    fn named(&mut self, name: &str) -> Read<Type> {
        let schema = &self.definitions[name];
        if name == "Value" {
            return Ok(Type::Value);
        }
        if schema["type"] != "object" {
            let word = |choice: &Value| choice["const"].as_str().map(str::to_owned);
            let words: Option<Vec<_>> = list(&schema["oneOf"]).iter().map(word).collect();
            return words
                .filter(|words| !words.is_empty())
                .map(Type::OneOf)
                .ok_or(format!("the bindings have no type for `{name}`"));
        }
        if !self.api.records.contains_key(name) {
            // Entered before its fields are read, since it may hold others of its own kind.
            self.api.records.insert(name.to_owned(), Record { about: String::new(), fields: Vec::new() });
            let fields = self.fields(schema)?;
            self.api.records.insert(name.to_owned(), Record { about: about(schema), fields });
        }
        Ok(Type::Record(name.to_owned()))
    }

    /// Without a request's tag. A request that holds one record has that record's fields.
    fn fields(&mut self, schema: &Value) -> Read<Vec<Field>> {
        if let Some(name) = referent(schema) {
            return self.fields(&self.definitions[name]);
        }
        let mut fields = Vec::new();
        for (name, property) in schema["properties"].as_object().into_iter().flatten() {
            if property.get("const").is_none() {
                let has_default = !list(&schema["required"]).iter().any(|required| required == name);
                fields.push(Field {
                    name: name.clone(),
                    about: about(property),
                    kind: self.kind(property)?,
                    has_default,
                });
            }
        }
        Ok(fields)
    }

    fn calls(&mut self, key: &'static str, request: &Value, whole: &Value) -> Read<Vec<Call>> {
        let tag = request["properties"][key]["const"].as_str().ok_or(format!("{request} has no tag"))?;
        let gives =
            self.kind(if key == "query" { &whole["answers"][tag.to_upper_camel_case()] } else { &whole["events"] })?;
        let call = |name: &str, fields, under: Option<&str>| Call {
            name: name.to_owned(),
            about: about(request),
            tag: (key, tag.to_owned()),
            fields,
            under: under.map(str::to_owned),
            gives: gives.clone(),
        };
        let only =
            |name: &str, kind| vec![Field { name: name.to_owned(), about: String::new(), kind, has_default: false }];
        Ok(match tag {
            // Each binding has its own, which takes files as that language holds them.
            "reload" => Vec::new(),
            "explain" => vec![
                call("explain", only("event", Type::Whole), None),
                call("explain_fact", only("fact", Type::Text), None),
                call("explain_not", self.fields(&self.definitions["Move"])?, Some("not")),
            ],
            // Python has `raise` already, and Godot `set`.
            "raise" => vec![call("raise_event", self.fields(request)?, None)],
            "set" => vec![call("set_facts", self.fields(request)?, None)],
            name => vec![call(name, self.fields(request)?, None)],
        })
    }
}

pub fn read(schema: &Value) -> Read<Api> {
    let mut reader = Reader { definitions: &schema["$defs"], api: Api::default() };
    for record in ["problem", "migration"] {
        reader.kind(&schema[record])?;
    }
    for (key, requests) in [("command", "commands"), ("query", "queries")] {
        for request in list(&schema[requests]["oneOf"]) {
            let calls = reader.calls(key, request, schema)?;
            reader.api.calls.extend(calls);
        }
    }
    Ok(reader.api)
}
