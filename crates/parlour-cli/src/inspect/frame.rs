//! What the page is sent in bulk, made of the front door's answers.

use std::collections::BTreeMap;

use parlour::{Event, Layer, World, tools};
use serde_json::{Value, json};

/// No more than these are drawn.
const MOST_SHOWN: usize = 3000;

const EXCERPT: usize = 7;

/// What changes only with the source or the cast.
pub fn outline(world: &World) -> Value {
    let (cast, counts, kinds, has_lives) = (world.characters(), world.counts(), world.kinds(), world.year().is_some());
    let looks: BTreeMap<_, _> =
        cast.iter().take(MOST_SHOWN).filter_map(|own| Some((&own.id, world.looks(&own.id).ok()?))).collect();
    json!({
        "title": world.title(),
        "about": world.about(),
        "layers": Layer::all().filter(|own| world.uses(own.0)).map(|own| own.1).collect::<Vec<_>>(),
        "looks": looks,
        "characters": cast,
        "map": world.map().ok(),
        "exchanges": world.exchanges(),
        "topics": world.topics(),
        "stories": world.stories(),
        "has_schemes": counts.schemes > 0,
        "has_plots": counts.schemes + counts.gatherings > 0 || kinds.iter().any(|kind| kind.id == "promised"),
        "has_lives": has_lives,
        "has_families": has_lives || ["parent", "married"].iter().any(|kind| world.ties(kind).is_ok_and(|ties| !ties.is_empty())),
        "kinds": kinds,
        "entities": world.entities().into_iter().take(MOST_SHOWN).collect::<Vec<_>>(),
    })
}

/// Gives `words` to everything in a reply that has a `fact`.
pub fn word_facts(world: &World, reply: &mut Value) {
    match reply {
        Value::Array(items) => {
            for item in items {
                word_facts(world, item);
            }
        }
        Value::Object(fields) => {
            for field in fields.values_mut() {
                word_facts(world, field);
            }
            if let Some(words) = fields.get("fact").and_then(|fact| tools::fact_in_words(world, fact.as_str()?)) {
                fields.insert("words".to_owned(), words.into());
            }
        }
        _ => {}
    }
}

/// Everyone as they are to be drawn.
pub fn people(world: &World) -> Vec<Value> {
    let Ok(all) = world.whereabouts() else {
        let cast = world.characters().into_iter().filter(|own| !own.offstage && !own.dead).take(MOST_SHOWN);
        let shown = |id: &str| {
            world.feelings(id).ok()?.shown.into_iter().find(|own| own.intensity >= 0.1).map(|own| own.emotion)
        };
        return cast.map(|own| json!({"id": own.id, "body": {"emotion": shown(&own.id)}})).collect();
    };
    let with_body = |own: parlour::Whereabouts| {
        let mut person = json!(own);
        person["body"] = json!(world.body(&own.id).ok());
        person
    };
    all.into_iter().take(MOST_SHOWN).map(with_body).collect()
}

/// An event with its time of day, if the world has a clock.
pub fn dated(world: &World, event: &Event) -> Value {
    let mut own = json!(event);
    own["time"] = json!(world.time_at(event.step));
    // A list shows none of them, and they are most of its size.
    own["changes"] = Value::Null;
    own
}

/// Some lines from one of a file that the world was loaded from.
pub fn excerpt(world: &World, file: &str, line: usize) -> Option<Value> {
    let lines = (1..).zip(world.source_text(file)?.lines()).skip(line.saturating_sub(3)).take(EXCERPT);
    Some(json!(lines.collect::<Vec<(usize, &str)>>()))
}
