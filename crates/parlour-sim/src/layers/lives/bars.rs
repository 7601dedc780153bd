//! What may not happen: a child or close kin courting, and in a history, whatever goes against what its author has fixed.

use parlour_core::{CharacterId, Key, Value};
use parlour_mind::beliefs::Belief;
use parlour_model::{Number, Operation, Problem, Span, limits};
use parlour_rules::Binding;

use super::{is_awaited, is_child};
use crate::program::{Matter, Passage};
use crate::view::View;

/// Whether a write would have a child, or two who are close kin, court.
pub fn is_courting_barred(view: View, Key { kind, first, second }: Key, operation: Operation) -> bool {
    let Some(rules) = view.program.lives.as_ref().filter(|rules| rules.is_courting[kind.index()]) else { return false };
    let begins = match operation {
        Operation::Start { .. } => true,
        Operation::Set(amount) | Operation::Add(amount) | Operation::Stir(amount) => amount > Number::ZERO,
        Operation::End => false,
    };
    let holds = |kind, first, second| view.value(Key { kind, first, second }) == Value::TRUE;
    let are_kin = || {
        [rules.kin, rules.siblings, rules.parent]
            .into_iter()
            .any(|kind| holds(kind, first, second) || holds(kind, second, first))
    };
    begins && (is_child(view, first) || is_child(view, second) || (second.is_person() && are_kin()))
}

#[inline]
pub(crate) fn is_barred(view: View, key: Key, operation: Operation) -> bool {
    is_courting_barred(view, key, operation) || view.era().is_some_and(|era| era.rules_out(view, key, operation))
}

/// Whether it is a rumour that nobody would pass on or listen to.
pub(crate) fn is_told_in_vain(view: View, claim: &Belief) -> bool {
    claim.value == Value::TRUE && is_courting_barred(view, claim.about, Operation::START)
}

/// A scene is not played at all if any part of it may not happen.
#[inline]
pub(crate) fn is_scene_barred(view: View, scene: usize, people: &Binding) -> bool {
    if view.program.lives.is_none() {
        return false;
    }
    let scene = &view.program.scenes[scene];
    let mut writes = scene.writes.iter().filter_map(|write| write.bound(view, people));
    let mut claims = scene.disclosures.iter().filter_map(|disclosure| match &disclosure.matter {
        Matter::Assertion(assertion) if !assertion.is_denial => Some(assertion.slot.key(people)),
        _ => None,
    });
    let cannot_arrive = |passage: &Passage| match passage {
        Passage::Arrival { parents, .. } => {
            view.cast().len() >= limits::CAST || parents.iter().any(|&parent| is_child(view, people.person(parent)))
        }
        _ => false,
    };
    people.people().any(|person| is_awaited(view, person))
        || writes.any(|(key, operation)| is_barred(view, key, operation))
        || claims.any(|claim| is_courting_barred(view, claim, Operation::START))
        || scene.passages.iter().any(cannot_arrive)
}

/// The problem with a world that begins with a child, or with close kin, courting.
pub(crate) fn barred_at_start(view: View) -> Option<Problem> {
    let rules = view.program.lives.as_ref()?;
    let mut cells = view.facts().cells().filter(|(key, _)| rules.is_courting[key.kind.index()] && !view.is_label(*key));
    let (key, cell) =
        cells.find(|&(key, _)| view.value(key) == Value::TRUE && is_courting_barred(view, key, Operation::START))?;
    let span = match cell.entries().last()?.cause {
        parlour_core::Cause::Given(origin) => origin.into(),
        parlour_core::Cause::Event(id) => view.event(id)?.detail.credit.as_ref().map_or(Span::NOWHERE, |own| own.span),
    };
    let names = [key.first, key.second].into_iter().filter(|person| CharacterId::is_person(*person));
    let names = Vec::from_iter(names.map(|person| view.roster().id(person))).join(", ");
    let fact = &view.program.vocabulary.kind(key.kind).declared.name.text;
    let message = format!("`{fact}({names})` cannot hold, since no child and no close kin may court");
    Some(Problem::fatal(span, message).help(format!("people come of age at {}", rules.adulthood)))
}
