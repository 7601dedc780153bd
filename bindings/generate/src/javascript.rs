use heck::ToLowerCamelCase;

use crate::NOTICE;
use crate::api::{Api, Call, Type, each};

fn written(kind: &Type) -> String {
    match kind {
        Type::Text => "string".to_owned(),
        Type::Whole | Type::Number => "number".to_owned(),
        Type::Flag => "boolean".to_owned(),
        Type::Value => "number | boolean | null".to_owned(),
        Type::Any => "unknown".to_owned(),
        Type::OneOf(words) => words.iter().map(|own| format!("{own:?}")).collect::<Vec<_>>().join(" | "),
        Type::Record(name) => name.clone(),
        Type::Maybe(own) => format!("{} | null", written(own)),
        Type::List(own) => format!("Array<{}>", written(own)),
        Type::Table(own) => format!("Record<string, {}>", written(own)),
    }
}

pub fn types(api: &Api) -> String {
    let records = each(&api.records, |(name, record)| {
        let fields = each(&record.fields, |own| {
            format!(
                "  /** {} */\n  {}{}: {};\n",
                own.about,
                own.name,
                if own.has_default { "?" } else { "" },
                written(&own.kind)
            )
        });
        format!("\n/** {} */\nexport interface {name} {{\n{fields}}}\n", record.about)
    });
    let calls = each(&api.calls, |call| {
        let parameters = call.parameters(|own| {
            format!("{}{}: {}", own.name, if own.is_optional() { "?" } else { "" }, written(&own.kind))
        });
        format!(
            "  /** {} */\n  {}({parameters}): {};\n",
            call.about,
            call.name.to_lower_camel_case(),
            written(&call.gives)
        )
    });
    format!(
        "// {NOTICE}\n{records}\n/** Every command and query of a world. */\nexport abstract class Calls {{\n  \
        abstract request(request: object): unknown;\n{calls}}}\n"
    )
}

pub fn calls(api: &Api) -> String {
    let calls = each(&api.calls, |call @ Call { tag: (key, tag), .. }| {
        let names = call.parameters(|own| own.name.clone());
        let fields = call.under.iter().fold(names.clone(), |fields, under| format!("{under}: {{ {fields} }}"));
        let comma = if fields.is_empty() { "" } else { ", " };
        format!(
            "  {}({names}) {{ return this.request({{ {key}: {tag:?}{comma}{fields} }}); }}\n",
            call.name.to_lower_camel_case()
        )
    });
    format!("// {NOTICE}\nexport class Calls {{\n{calls}}}\n")
}
