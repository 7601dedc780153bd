//! JSON to Godot's values and back.

use godot::prelude::*;
use serde_json::{Value, json};

/// No request nests deeper, and an array can hold itself.
const DEEPEST: usize = 2;

/// A cell must be in whole numbers, and a position may be.
fn json_of_point(point: &Vector2) -> Value {
    [point.x, point.y].map(|part| if part.fract() == 0.0 { json!(part as i64) } else { json!(part) }).into()
}

/// Of keys and values by turns. A key with no value gets an empty one, which the engine refuses by name.
pub fn table_of(pairs: &PackedStringArray) -> Variant {
    let mut table = VarDictionary::new();
    for pair in pairs.as_slice().chunks(2) {
        table.set(&pair[0], &pair.get(1).cloned().unwrap_or_default());
    }
    table.to_variant()
}

pub fn variant_of(json: &Value) -> Variant {
    match json {
        Value::Null => Variant::nil(),
        Value::Bool(own) => own.to_variant(),
        Value::Number(own) => {
            own.as_i64().map_or_else(|| own.as_f64().unwrap_or_default().to_variant(), |own| own.to_variant())
        }
        Value::String(own) => own.to_variant(),
        Value::Array(all) => all.iter().map(variant_of).collect::<VarArray>().to_variant(),
        Value::Object(all) => {
            let mut table = VarDictionary::new();
            all.iter().for_each(|(key, own)| table.set(key.as_str(), &variant_of(own)));
            table.to_variant()
        }
    }
}

pub fn json_of(value: &Variant, depth: usize) -> Value {
    match value.get_type() {
        VariantType::NIL => Value::Null,
        VariantType::BOOL => json!(value.to::<bool>()),
        VariantType::INT => json!(value.to::<i64>()),
        VariantType::FLOAT => json!(value.to::<f64>()),
        VariantType::PACKED_STRING_ARRAY => {
            value.to::<PackedStringArray>().to_vec().iter().map(GString::to_string).collect()
        }
        VariantType::PACKED_INT64_ARRAY => value.to::<PackedInt64Array>().as_slice().into(),
        VariantType::PACKED_VECTOR2_ARRAY => {
            value.to::<PackedVector2Array>().as_slice().iter().map(json_of_point).collect()
        }
        VariantType::ARRAY if depth < DEEPEST => {
            value.to::<AnyArray>().iter_shared().map(|own| json_of(&own, depth + 1)).collect()
        }
        VariantType::DICTIONARY if depth < DEEPEST => value
            .to::<AnyDictionary>()
            .iter_shared()
            .map(|(key, own)| (key.to_string(), json_of(&own, depth + 1)))
            .collect(),
        _ => json!(value.to_string()),
    }
}
