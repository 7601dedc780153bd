//! What the inspector asks of a world, besides its queries.

use std::collections::BTreeMap;

use parlour_core::{EventId, Key};
use parlour_mind::beliefs::{Belief, Way};
use parlour_model::{Link, Reach, Sort};
use parlour_sim::text::claims::fact_in_its_own_words;

use crate::{Event, World};

/// The remembered events that came of one, in order, each with how many causes lie between, up to `depth`.
pub fn sequels(world: &World, event: u64, depth: usize) -> impl Iterator<Item = (usize, Event)> {
    let first = EventId(event.try_into().unwrap_or(u32::MAX));
    let mut removes = BTreeMap::from([(first, 0)]);
    world.view().chronicle().from(first).filter_map(move |later| {
        let remove = *later.causes.iter().filter_map(|cause| removes.get(cause)).min()?;
        if remove < depth {
            removes.insert(later.id, remove + 1);
        }
        Some((remove, world.event(later)))
    })
}

/// A fact such as `trust(Tom, Mara)` in English, without its value. It has its author's own words if there are any.
pub fn fact_in_words(world: &World, fact: &str) -> Option<String> {
    Some(words_of(world, world.find_fact(fact).ok()?).replace('_', " "))
}

fn words_of(world: &World, key: Key) -> String {
    let (view, program) = (world.view(), world.view().program);
    let (kind, called) = (program.vocabulary.kind(key.kind), program.lexicon.kind_name(key.kind));
    let name =
        |person: parlour_core::CharacterId| if person.is_named() { view.roster().name(person) } else { "someone" };
    let (one, other, is_pair) = (name(key.first), name(key.second), key.second.is_named());
    let toward = |word: &str| if is_pair { format!(" {word} {other}") } else { String::new() };
    if kind.link.is_none()
        && let Some(own) = fact_in_its_own_words(view, &Belief::certain(key, Way::Saw, 0, None), None)
    {
        return own;
    }
    let declared = &kind.declared.name.text;
    match (kind.link, kind.declared.sort) {
        (Some(Link::Feels), _) => format!("{one}'s {declared}{}", toward("toward")),
        (Some(Link::Shows), _) => format!("the {declared} that {one} shows"),
        (Some(link @ (Link::Saw | Link::Knows)), _) => {
            let deed = program.vocabulary.fact(&kind.declared.name).ok().filter(|_| is_pair);
            let deed = deed.map_or_else(|| declared.clone(), |kind| words_of(world, Key::personal(kind, key.second)));
            format!("{one} {} that {deed}", link.name())
        }
        (Some(Link::Subscribes), _) => format!("{one} subscribes to {called}"),
        (Some(Link::Heard), _) => format!("{one} has heard of {called}"),
        (Some(link), _) if link.is_of_opinions() => format!("{one}'s {} on {called}", link.name()),
        (Some(link), _) if let Some(nature) = link.leads_to() => {
            let called = view.roster().find_as(nature, declared).map_or(called, name);
            format!("{one} {} {}", parlour_lang::print::link_words(link), if is_pair { other } else { called })
        }
        (Some(Link::Habit), _) => format!("{one}'s habit of {declared}"),
        (Some(link), _) if Link::STANDINGS.contains(&link) => format!("{one} is {} {called}", link.name()),
        (Some(link), _) => format!("{one} {} {called}", link.name()),
        (None, Sort::Score) => format!("{one}'s {called}{}", toward(if called == "liking" { "for" } else { "toward" })),
        (None, Sort::Label) if kind.is_exchange() => {
            format!("{one} chose to {}", [called, if is_pair { other } else { "" }].join(" ").trim())
        }
        (None, Sort::Label) => format!("{one}: “{called}”{}", toward("to")),
        (None, _) if kind.declared.reach == Reach::Mutual => format!("{one} and {other} are {called}"),
        (None, _) if is_pair && (called.contains(['_', ' ']) || called.ends_with("ing")) => {
            format!("{one} is {called} {other}")
        }
        (None, _) if is_pair => format!("{one}: “{called}” toward {other}"),
        (None, _) => format!("{one} is {called}"),
    }
}
