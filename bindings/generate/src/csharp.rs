use heck::{ToLowerCamelCase, ToUpperCamelCase};

use crate::NOTICE;
use crate::api::{Api, Call, Field, Record, Type, each};

/// Unity has an `Event` and a `Time`, and .NET an `Environment`.
fn class(name: &str) -> String {
    if matches!(name, "Event" | "Time" | "Environment") { format!("World{name}") } else { name.to_owned() }
}

fn written(kind: &Type) -> String {
    match kind {
        Type::Text | Type::OneOf(_) => "string".to_owned(),
        Type::Whole => "long".to_owned(),
        Type::Number => "double".to_owned(),
        Type::Flag => "bool".to_owned(),
        Type::Value | Type::Any => "object?".to_owned(),
        Type::Record(name) => class(name),
        Type::Maybe(own) => format!("{}?", written(own)),
        Type::List(own) => format!("IReadOnlyList<{}>", written(own)),
        Type::Table(own) => format!("IReadOnlyDictionary<string, {}>", written(own)),
    }
}

/// Code that makes a typed value of the JSON in `json`.
fn read(kind: &Type, json: &str, depth: usize) -> String {
    let each = |own: &Type| format!("x{depth} => {}", read(own, &format!("x{depth}"), depth + 1));
    match kind {
        Type::Text | Type::OneOf(_) => format!("(string){json}!"),
        Type::Whole => format!("(long)(double){json}!"),
        Type::Number => format!("(double){json}!"),
        Type::Flag => format!("{json} is true"),
        Type::Value | Type::Any => json.to_owned(),
        Type::Record(name) => format!("new {}({json})", class(name)),
        Type::Maybe(own) => format!("{json} is object some ? {} : ({})null", read(own, "some", depth), written(kind)),
        Type::List(own) => format!("Json.List({json}, {})", each(own)),
        Type::Table(own) => format!("Json.Table({json}, {})", each(own)),
    }
}

fn summary(about: &str) -> String {
    format!("        /// <summary>{}</summary>\n", about.replace('&', "&amp;").replace('<', "&lt;"))
}

fn variable(field: &Field) -> String {
    format!("@{}", field.name.to_lower_camel_case())
}

fn parameter(field: &Field) -> String {
    match field.is_optional() {
        true => format!("{}? {} = null", written(field.plain()), variable(field)),
        false => format!("{} {}", written(field.plain()), variable(field)),
    }
}

/// For a record that a call takes. Its numbers are kept as they would be read from JSON.
fn constructor(name: &str, fields: &[Field]) -> String {
    let parameters = Vec::from_iter(fields.iter().map(parameter)).join(", ");
    let cast = |own: &Field| if *own.plain() == Type::Whole { "(double?)" } else { "" };
    let pairs = each(fields, |own| format!("[{:?}] = {}{}, ", own.name, cast(own), variable(own)));
    format!(
        "        internal object? AsJson => json;\n\n{}        public {name}({parameters}) => json = new Fields {{ {pairs}}};\n",
        summary("Whatever is left out is none.")
    )
}

fn record(api: &Api, (name, Record { about, fields }): (&String, &Record)) -> String {
    let (is_taken, name) = (api.takes(name), class(name));
    let property = |own: &Field| {
        let title = own.name.to_upper_camel_case();
        // A member cannot bear its class's name.
        let title = if title == name { format!("{title}Of") } else { title };
        let value = read(&own.kind, &format!("Json.Field(json, {:?})", own.name), 0);
        format!("\n{}        public {} {title} => {value};\n", summary(&own.about), written(&own.kind))
    };
    format!(
        "{}    public sealed class {name}\n    {{\n        readonly object? json;\n        internal {name}(object? json) => this.json = json;\n{}{}    }}\n\n",
        &summary(about)[4..],
        if is_taken { constructor(&name, fields) } else { String::new() },
        each(fields, property)
    )
}

fn call(call: &Call) -> String {
    let Call { name, about, tag: (key, tag), gives, .. } = call;
    let parameters = call.parameters(parameter);
    let value = |own: &Field| variable(own) + if matches!(own.kind, Type::Record(_)) { ".AsJson" } else { "" };
    let fields = format!("new Fields {{ {} }}", call.parameters(|own| format!("[{:?}] = {}", own.name, value(own))));
    let fields = call.under.iter().fold(fields, |fields, under| format!("new Fields {{ [{under:?}] = {fields} }}"));
    format!(
        "\n{}        public {} {}({parameters}) =>\n            {};\n",
        summary(about),
        written(gives),
        name.to_upper_camel_case(),
        read(gives, &format!("Call({key:?}, {tag:?}, {fields})"), 0)
    )
}

pub fn calls(api: &Api) -> String {
    format!(
        "// {NOTICE}\n#nullable enable\nusing System.Collections.Generic;\nusing Fields = System.Collections.Generic.Dictionary<string, object?>;\n\n\
        namespace Parlour\n{{\n{}    public sealed partial class World\n    {{{}    }}\n}}\n",
        each(&api.records, |own| record(api, own)),
        each(&api.calls, call)
    )
}
