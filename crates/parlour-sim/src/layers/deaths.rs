//! A death, and how word of it gets to those who will mourn. This layer's state is facts.

use parlour_core::{CharacterId, EventId, Key, Step, Value, Viewpoint};
use parlour_mind::beliefs::{Belief, Way};
use parlour_model::{Number, Operation, narration};
use parlour_rules::Binding;

use super::knowledge;
use crate::commit::{Commit, Occasion};
use crate::record::{Gist, Happening};
use crate::view::View;

/// Word is brought to anyone who liked the dead this much.
const CLOSE: Number = Number::from_thousandths(300);

/// Each death that an event has brought about is an event of its own, before those who were there.
pub(crate) fn follow(commit: &mut Commit, cause: EventId) {
    let (view, fates) = (commit.view(), commit.program.fates);
    let Some(event) = fates.dead.and_then(|_| view.event(cause)) else { return };
    let deaths = event.changes.iter().filter(|change| {
        Some(change.key.kind) == fates.dead && change.after == Value::TRUE && change.key.first.is_person()
    });
    let dead: Vec<_> = deaths.map(|change| change.key.first).collect();
    if dead.is_empty() {
        return;
    }
    let mut witnesses = event.detail.witnesses.clone();
    // One change from outside may hold facts that have nothing to do with each other.
    if !matches!(event.detail.happening, Happening::Change) {
        witnesses.extend(event.actor.into_iter().chain(event.target));
    }
    for person in dead {
        let label = fates.died.map(|died| Key::personal(died, person));
        let event = commit.happen(Occasion {
            scene: fates.died.and_then(|died| commit.program.label_scenes.get(&(died, 0)).copied()),
            writes: label
                .map(|label| (label, Operation::START))
                .into_iter()
                .chain(calm(commit.view(), person))
                .collect(),
            causes: vec![cause],
            witnesses: witnesses.clone(),
            ..Occasion::new(Happening::Death, Binding::of([person]), Gist::phrase(narration::DEATH))
        });
        let (view, Some(label)) = (commit.view(), label) else { continue };
        let saw = |other| view.event(event).is_some_and(|event| event.detail.witnesses.contains(&other));
        let mut mourners = view.facts().acquaintances(person);
        mourners.retain(|&other| !saw(other) && !view.is_asleep(other) && is_told(view, other, label));
        view.roster().put_in_order(&mut mourners);
        for mourner in mourners {
            break_news(commit, mourner, label, Some(event));
        }
    }
}

/// The writes that leave someone with no feelings.
fn calm(view: View, person: CharacterId) -> Vec<(Key, Operation)> {
    let stirred = view.facts().cells_of(person).map(|(key, _)| key).filter(|&key| {
        view.program.vocabulary.kind(key.kind).is_emotional() && view.facts().value(key).0 != Number::ZERO
    });
    stirred.map(|key| (key, Operation::Set(Number::ZERO))).collect()
}

/// Whether word of a death is brought to someone. It is to nobody if the author says who sees one, and it does not
/// leave its area by itself.
fn is_told(view: View, mourner: CharacterId, Key { kind, first: dead, .. }: Key) -> bool {
    let is_parent = |first, second| {
        view.program.fates.parent.is_some_and(|kind| view.facts().value(Key { kind, first, second }) == Value::TRUE)
    };
    let is_far_away =
        view.has_beliefs() && view.space().is_hosts() && view.pose(mourner).room.area() != view.pose(dead).room.area();
    (view.liking(mourner, dead) >= CLOSE || is_parent(mourner, dead) || is_parent(dead, mourner))
        && view.program.mind.labels.get(&kind).is_none_or(|impact| impact.audience.is_none())
        && !is_far_away
}

/// Whoever brings word says what was done to the dead, if anyone else saw it.
fn break_news(commit: &mut Commit, mourner: CharacterId, death: Key, event: Option<EventId>) {
    let (view, mut news) = (commit.view(), vec![(death, event)]);
    let cause = event.and_then(|event| view.event(*view.event(event)?.causes.first()?));
    if let Some(cause) = cause.filter(|cause| !cause.detail.witnesses.is_empty()) {
        let deeds = cause.detail.labels.iter().filter(|label| label.second == death.first && label.first != mourner);
        // Word of who did it is only as good as the best witness's.
        let as_seen = |label: Key| {
            let doers = cause
                .detail
                .witnesses
                .iter()
                .map(|&witness| cause.detail.circumstances().seen_by(witness, label.first));
            Key {
                first: doers.min_by_key(|doer| (doer.is_unknown(), doer.is_entity())).unwrap_or(label.first),
                ..label
            }
        };
        news.extend(deeds.map(|&label| (as_seen(label), Some(cause.id))));
    }
    for (about, event) in news {
        match event {
            _ if commit.view().has_beliefs() => knowledge::bring_word(commit, about, mourner, event),
            Some(event) => {
                commit.take_to_heart(mourner, &Belief::certain(about, Way::Told, commit.view().now(), None), event)
            }
            None => {}
        }
    }
}

/// Word of a death that came in the night is brought as they wake.
pub(crate) fn tell_on_waking(commit: &mut Commit, sleeper: CharacterId, slept_from: Step) {
    let (view, Some(died)) = (commit.view(), commit.program.fates.died) else { return };
    let mut missed = Vec::new();
    for &(_, dead) in view.facts().holders(died).iter().filter(|&&(_, dead)| view.is_dead(dead)) {
        let death = Key::personal(died, dead);
        let last = view.facts().cell(death).and_then(|cell| cell.entries().last());
        if let Some(last) = last.filter(|last| last.step >= slept_from && is_told(view, sleeper, death)) {
            missed.push((death, last.cause.event()));
        }
    }
    for (death, event) in missed {
        break_news(commit, sleeper, death, event);
    }
}
