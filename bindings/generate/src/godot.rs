use crate::NOTICE;
use crate::api::{Api, Call, Field, Type, each};

/// A dictionary cannot have a default, so one that may be left out is a list of keys and values by turns.
fn is_pairs(field: &Field) -> bool {
    field.has_default && matches!(field.kind, Type::Table(_))
}

/// Godot has no optional types, so an empty value stands for none.
fn parameter(field: &Field) -> String {
    let (kind, empty) = match field.plain() {
        Type::Whole if matches!(field.kind, Type::Maybe(_)) => ("i64", "crate::NO_NUMBER"),
        Type::Whole => ("i64", "0"),
        Type::Flag => ("bool", "false"),
        Type::Number => ("f64", "0.0"),
        Type::List(item) if **item == Type::Whole => ("PackedInt64Array", "&PackedInt64Array::new()"),
        Type::List(item) if matches!(**item, Type::List(_)) => ("PackedVector2Array", "&PackedVector2Array::new()"),
        Type::List(_) => ("PackedStringArray", "&PackedStringArray::new()"),
        Type::Table(_) if is_pairs(field) => ("PackedStringArray", "&PackedStringArray::new()"),
        Type::Table(_) | Type::Record(_) => ("Variant", ""),
        _ => ("GString", "\"\""),
    };
    // Here none means something other than empty, so it is asked for outright.
    let kind = if matches!(&field.kind, Type::Maybe(own) if matches!(**own, Type::List(_))) { "Variant" } else { kind };
    let default =
        if field.is_optional() && kind != "Variant" { format!("#[opt(default = {empty})] ") } else { String::new() };
    format!("{default}{}: {kind}", field.name)
}

fn call(call: &Call) -> String {
    let Call { name, about, tag: (key, tag), under, .. } = call;
    let fields = call.parameters(|own| {
        let name = &own.name;
        if is_pairs(own) {
            format!("({name:?}, crate::table_of(&{name}))")
        } else {
            format!("({name:?}, {name}.to_variant())")
        }
    });
    let parameters = call.parameters(parameter);
    format!(
        "\n    /// {about}\n    #[func]\n    fn {name}(&mut self, {parameters}) -> Variant {{\n        \
        self.send(({key:?}, {tag:?}), {under:?}, &[{fields}])\n    }}\n"
    )
}

pub fn calls(api: &Api) -> String {
    format!(
        "// {NOTICE}\n#![allow(clippy::too_many_arguments)]\nuse godot::prelude::*;\n\nuse crate::ParlourWorld;\n\n\
        #[godot_api(secondary)]\nimpl ParlourWorld {{{}}}\n",
        each(&api.calls, call)
    )
}
