//! Someone new: their name, and what they take from their parents.

use parlour_core::{CharacterId, EventId, Key, Stream};
use parlour_model::{Archetype, Domain, Number, Operation, Span};

use crate::cast::name_from;
use crate::commit::Given;
use crate::view::View;

/// Draws of a name that has been used, before one is used again.
const NAME_TRIES: u64 = 24;
/// In percent: how often a child has one parent's value of something hereditary, and not one drawn afresh.
const TAKING_AFTER: usize = 50;

/// Someone who is on the roster, and has yet to be given their place in each layer.
#[derive(Clone, Debug)]
pub(crate) struct Arrival {
    pub person: CharacterId,
    pub parents: Vec<CharacterId>,
    pub cause: Option<EventId>,
}

pub(crate) struct Christening<'a> {
    /// Nobody has had it before.
    pub id: String,
    pub called: String,
    pub pronouns: Option<&'a str>,
}

/// A child has their first parent's surname.
pub(crate) fn name_for<'a>(
    view: View,
    template: &'a Archetype,
    parent: Option<CharacterId>,
    stream: Stream,
) -> Christening<'a> {
    let (model, roster, naming) = (&view.program.model, view.roster(), stream.pick(&template.naming));
    let is_here =
        |family: &String| view.cast().any(|other| view.lineage().of(other).is_some_and(|own| *own.family == **family));
    let surname = match parent.and_then(|parent| Some((roster.name(parent), view.lineage().of(parent)?))) {
        Some((name, parent)) => Some(parent.family.to_string()).filter(|family| name.contains(&format!(" {family}"))),
        None => template.surnames.as_ref().and_then(|list| {
            let mut drawn = (0..NAME_TRIES).filter_map(|attempt| name_from(model, list, stream.with(1).with(attempt)));
            drawn.clone().find(|family| !is_here(family)).or(drawn.next())
        }),
    };
    let drawn = (0..NAME_TRIES).map(|attempt| {
        let given = naming.and_then(|(list, _)| name_from(model, list, stream.with(2).with(attempt)));
        let given = given.unwrap_or_else(|| template.name.text.replace('_', " "));
        surname.as_ref().map_or(given.clone(), |surname| format!("{given} {surname}"))
    });
    let is_unused = |name: &String| roster.find_named(name).is_none();
    let is_free = |name: &String| view.cast().all(|other| roster.name(other) != name);
    let called = drawn.clone().find(is_unused).or_else(|| drawn.clone().find(is_free)).or(drawn.clone().next());
    let called = called.unwrap_or_default();
    let numbered = (2..).map(|number| format!("{called} {number}"));
    let id = std::iter::once(called.clone()).chain(numbered).find(is_unused).unwrap_or_default();
    Christening { id, called, pronouns: naming.and_then(|(_, pronouns)| Some(&*pronouns.as_ref()?.text)) }
}

/// What a child is born with, over whatever their template has drawn.
pub(crate) fn inborn(view: View, child: CharacterId, parents: &[CharacterId]) -> Vec<Given> {
    let Some(rules) = view.program.lives.as_ref().filter(|_| !parents.is_empty()) else { return Vec::new() };
    let draws = |kind| view.mix_key(Stream::new(view.seed(), "heredity"), Key::personal(kind, child));
    let mut facts = vec![(rules.age, Operation::Set(Number::ZERO))];
    // Each value comes whole from one source, so that the town's spread stays the same over the generations.
    for &kind in rules.hereditary.iter().filter(|&&kind| draws(kind).below(100) < TAKING_AFTER) {
        let parent = parents[draws(kind).with(1).below(parents.len())];
        facts.push((
            kind,
            match view.program.vocabulary.kind(kind).declared.domain {
                Domain::Score { .. } => Operation::Set(view.number(kind, parent, CharacterId::NOBODY)),
                Domain::Flag { .. } if view.has(kind, parent) => Operation::START,
                Domain::Flag { .. } => Operation::End,
            },
        ));
    }
    for &kind in &rules.features {
        let values = [parents[0], parents[parents.len() - 1]].map(|parent| view.score(kind, parent));
        facts.push((kind, Operation::Set(Number::rounded(parlour_life::looks::bred(values, draws(kind))))));
    }
    facts.into_iter().map(|(kind, operation)| (Key::personal(kind, child), operation, Span::NOWHERE)).collect()
}
