//! What the page is sent in bulk, made of the front door's answers.

use std::collections::BTreeMap;
use std::sync::Arc;

use parlour::{Event, EventKind, Layer, World};
use serde_json::{Value, json};

/// No more than these are drawn.
const MOST_SHOWN: usize = 3000;
const MOST_RUMOURS: usize = 60;
const MOST_TELLINGS: usize = 60;
const EXCERPT: usize = 7;

/// What changes only with the source or the cast.
pub fn outline(world: &World) -> Value {
    let cast: Vec<_> = world.characters().into_iter().take(MOST_SHOWN).collect();
    let looks: BTreeMap<_, _> = cast.iter().filter_map(|own| Some((&own.id, world.looks(&own.id).ok()?))).collect();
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
        "kinds": world.kinds(),
    })
}

/// Everyone as they are to be drawn.
pub fn people(world: &World) -> Vec<Value> {
    let Ok(all) = world.whereabouts() else {
        let cast = world.characters().into_iter().filter(|own| !own.offstage).take(MOST_SHOWN);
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
    own
}

pub fn mentions(event: &Event, words: &[String]) -> bool {
    let text = event.lines.iter().fold(event.text.clone(), |all, line| all + " " + &line.text).to_lowercase();
    words.iter().all(|word| text.contains(word))
}

/// The tellings of each tale, the most told first. Versions of one tale share its time and the one whom it is about.
pub fn rumours(world: &World, feed: &[Arc<Event>]) -> Value {
    let mut tales = BTreeMap::<_, Vec<_>>::new();
    for (event, belief) in
        feed.iter().filter(|own| own.kind == EventKind::Told).filter_map(|own| Some((own, own.belief.as_ref()?)))
    {
        tales.entry((-belief.since, belief.fact.split(['(', ',', ')']).nth(1))).or_default().push((event, belief));
    }
    let mut tales: Vec<_> = tales.into_values().collect();
    tales.sort_by_key(|own| std::cmp::Reverse(own.len()));
    let tale = |all: Vec<(&Arc<Event>, &parlour::Belief)>| {
        let tellings: Vec<_> = all.iter().take(MOST_TELLINGS).map(|own| dated(world, own.0)).collect();
        json!({"text": all[0].1.text.as_ref().unwrap_or(&all[0].1.fact), "times": all.len(), "tellings": tellings})
    };
    tales.into_iter().take(MOST_RUMOURS).map(tale).collect()
}

/// Some lines from one of a file that the world was loaded from.
pub fn excerpt(world: &World, file: &str, line: usize) -> Option<Value> {
    let lines = (1..).zip(world.source_text(file)?.lines()).skip(line.saturating_sub(3)).take(EXCERPT);
    Some(json!(lines.collect::<Vec<(usize, &str)>>()))
}
