//! The front door as JSON Schema, from which the bindings' typed calls are written.

use schemars::generate::SchemaSettings;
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
    // A field that may be null is always there in an answer, and may be left out of a request.
    let mut requests = SchemaSettings::default().for_deserialize().into_generator();
    let mut generator = SchemaSettings::default().for_serialize().into_generator();
    let answers = crate::request::answer_schemas(&mut generator);
    let mut schema = json!({
        "commands": Command::json_schema(&mut requests),
        "queries": Query::json_schema(&mut requests),
        "events": generator.subschema_for::<Vec<Event>>(),
        "answers": Map::from_iter(answers.into_iter().map(|(name, schema)| (name.to_owned(), schema.into()))),
        "problem": generator.subschema_for::<Problem>(),
        "migration": generator.subschema_for::<Migration>(),
    });
    let mut definitions = requests.take_definitions(true);
    definitions.extend(generator.take_definitions(true));
    schema["$defs"] = definitions.into();
    schema
}
