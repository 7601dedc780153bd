//! The front door as JSON Schema, from which the bindings' typed calls are written.

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Map, Value, json};

use crate::{Command, Error, Event, Migration, Problem, Query, World};

/// `answer` is never called. It is here for its type.
pub(crate) fn schema_of_answer<T: JsonSchema>(
    generator: &mut SchemaGenerator,
    _answer: fn(&World, &Query) -> Result<Option<T>, Error>,
) -> Schema {
    generator.subschema_for::<T>()
}

/// `commands` and `queries` are choices among requests. A command gives `events`, and a query what `answers` says.
pub fn schema() -> Value {
    let mut generator = SchemaGenerator::default();
    let answers = crate::request::answer_schemas(&mut generator);
    json!({
        "commands": Command::json_schema(&mut generator),
        "queries": Query::json_schema(&mut generator),
        "events": generator.subschema_for::<Vec<Event>>(),
        "answers": Map::from_iter(answers.into_iter().map(|(name, schema)| (name.to_owned(), schema.into()))),
        "problem": generator.subschema_for::<Problem>(),
        "migration": generator.subschema_for::<Migration>(),
        "$defs": generator.take_definitions(true),
    })
}
