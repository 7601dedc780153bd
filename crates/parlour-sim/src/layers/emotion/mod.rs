//! What an event means to people, what they feel and what they show. This layer's state is facts.

mod feel;
mod interpret;

use parlour_core::{Cause, CharacterId, FactChange, Key, Viewpoint};
use parlour_model::{Layer, Number, Operation, Span};

pub(crate) use self::feel::{Reaction, put_on, react, shown_at_first};
pub(crate) use self::interpret::{Meaning, interpret, interpret_news};
use crate::commit::Given;
use crate::program::{EmotionRules, Program};
use crate::view::View;

type Writes = Vec<(Key, Operation)>;

/// `None` unless the world uses this layer, and it is not switched off.
pub(crate) fn rules(program: &Program) -> Option<&EmotionRules> {
    program.emotions.as_ref().filter(|_| !program.model.without.has(Layer::Emotion))
}

/// What keeps an emotion as a whole in step with its parts toward each person, after one of them has changed.
pub(crate) fn knock_on(view: View, &FactChange { key, before, after }: &FactChange) -> Writes {
    if view.program.emotions.as_ref().and_then(|rules| rules.felt_as(key.kind)).is_none() {
        return Vec::new();
    }
    let parts = view.facts().ties_from(key.kind, key.first).iter().map(|&(_, second)| Key { second, ..key });
    let (value, whole) = (|key| view.facts().value(key).0, Key::personal(key.kind, key.first));
    if !key.second.is_named() {
        return parts.filter(|&part| value(part) > after.0).map(|part| (part, Operation::Set(after.0))).collect();
    }
    let eased = value(whole) - (before.0 - after.0).max(Number::ZERO);
    vec![(whole, Operation::Set(parts.map(value).fold(eased, Number::max)))]
}

/// Someone's mood at rest, on each axis that nothing else has set.
pub(crate) fn resting_mood(view: View, person: CharacterId) -> Vec<Given> {
    let (Some(rules), mut mood) = (&view.program.emotions, Vec::new()) else { return Vec::new() };
    for (axis, &kind) in rules.mood.iter().enumerate() {
        let key = Key::personal(kind, person);
        let last = view.facts().cell(key).and_then(|cell| cell.entries().last());
        if last.is_none_or(|last| last.cause == Cause::given(Span::NOWHERE)) {
            mood.push((key, Operation::Set(rules.resting_mood(view.facts(), person, axis)), Span::NOWHERE));
        }
    }
    mood
}
