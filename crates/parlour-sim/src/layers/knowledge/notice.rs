//! What people learn by being there.

use parlour_core::{Cause, CharacterId, EventId, Key, Particulars, Privity, Value, Viewpoint};
use parlour_mind::beliefs::{Belief, Way};
use parlour_model::{Link, Number, Sort};

use super::MOST_SHARED;
use super::claims::{current_rules, is_whereabouts, version_of};
use super::disguise::put_together;
use super::memory::{learn, mark_as_known, review_marks};
use crate::circumstances::time_of;
use crate::commit::{Commit, Occasion};
use crate::program::Program;
use crate::record::Happening;
use crate::view::View;

/// Who is there as an event happens, and the labels that it will bear.
pub(crate) struct Sighting {
    present: Vec<CharacterId>,
    principals: Vec<CharacterId>,
    labels: Vec<Key>,
}

/// Whether a rule could ask about a belief of this kind, or anyone could pass it on.
fn is_worth_knowing(program: &Program, key: Key) -> bool {
    let (Some(rules), kind) = (&program.knowledge, program.vocabulary.kind(key.kind)) else { return false };
    // What is in someone's hands is learned as any other state is, where it is not common knowledge.
    (kind.link.is_none() || (kind.link == Some(Link::Has) && rules.is_current))
        && !kind.is_particular()
        && !program.drama.is_upshot(key.kind)
        && (program.vocabulary.secret(key.kind).is_some()
            || (kind.is_label() && !kind.is_exchange() && rules.privity[key.kind.index()] != Privity::Everyone)
            || kind.categories.iter().chain([&key.kind]).any(|kind| rules.indexed[kind.index()]))
}

pub(crate) fn sighting(view: View, occasion: &Occasion) -> Option<Sighting> {
    let written = || occasion.writes.iter().map(|&(key, _)| key).filter(|&key| is_worth_knowing(view.program, key));
    if !view.has_beliefs() || written().next().is_none() || matches!(occasion.happening, Happening::Expiry) {
        return None;
    }
    let mut principals = occasion.engaged(view);
    if !occasion.has_actor() {
        // Nothing says who takes part, so those who are named do. A trigger's changes of state are its own affair.
        let is_outside = matches!(occasion.happening, Happening::Backstory | Happening::Change);
        for key in written().filter(|&key| is_outside || view.is_label(key)) {
            principals.push(key.first);
            if !view.program.vocabulary.is_unnoticed(key.kind) {
                principals.push(key.second);
            }
        }
    }
    occasion.leave_out_sleepers(view, &mut principals);
    let mut present = [principals.as_slice(), &occasion.witnesses].concat();
    view.roster().put_in_order(&mut present);
    Some(Sighting { present, principals, labels: written().filter(|&key| view.is_label(key)).collect() })
}

pub(crate) fn notice(commit: &mut Commit, Sighting { present, principals, labels }: Sighting, id: EventId) {
    let (program, now) = (commit.program, commit.view().now());
    let Some(event) = commit.view().event(id) else { return };
    // One change from outside may hold facts that have nothing to do with each other.
    let is_loose = matches!(event.detail.happening, Happening::Change);
    let (record, since) = (&event.detail, time_of(event));
    let circumstances = record.circumstances().clone();
    let particulars_of = |label| {
        if program.model.is_current() { record.particulars_of(&program.vocabulary, label) } else { Particulars::NONE }
    };
    let mut seen: Vec<_> = labels.into_iter().map(|key| (key, Value::TRUE, particulars_of(key), since)).collect();
    for change in &event.changes {
        if is_worth_knowing(program, change.key) && !program.vocabulary.is_unnoticed(change.key.kind) {
            seen.push((change.key, change.after, Particulars::NONE, now));
        }
    }
    let mut learned = Vec::new();
    for (about, value, particulars, since) in seen {
        // Onlookers take in what an exchange or an action amounts to, which its labels say.
        let mut people = if program.vocabulary.kind(about.kind).is_exchange() { &principals } else { &present }.clone();
        people.retain(|&person| person.is_person() && (!is_loose || [about.first, about.second].contains(&person)));
        for &person in &people {
            let view = commit.view();
            if view.roster().is_present(person) && (view.is_label(about) || !program.vocabulary.is_about(person, about))
            {
                let way = if person == about.first { Way::Did } else { Way::Saw };
                let mut belief = Belief {
                    value,
                    particulars,
                    ..Belief::certain(circumstances.key_seen_by(person, about), way, since, Some(id))
                };
                belief.particulars.0 = particulars.0.map(|particular| circumstances.seen_by(person, particular));
                belief.is_dated = is_whereabouts(view, &belief);
                if !circumstances.masks.is_empty() && !is_worth_seeing(view, person, &belief) {
                    continue;
                }
                // They take those whom they saw to know as much as they do, unless those were fooled and they were not.
                let knows_as_much = |other: &CharacterId| {
                    circumstances.seen_by(person, *other) == *other
                        && (belief.about != about || circumstances.key_seen_by(*other, about) == about)
                };
                let mut shared = Vec::with_capacity(people.len().min(MOST_SHARED));
                shared.extend(people.iter().copied().filter(knows_as_much).take(MOST_SHARED));
                observe(commit, person, belief, shared);
                learned.extend((!program.mind.seers.is_empty() && belief.is_affirmed()).then_some((person, belief)));
            }
        }
    }
    for (person, belief) in learned {
        put_together(commit, person, &belief, id);
    }
}

/// A guise in itself is no news, and nor is a wearer who is known already. A state of nobody in particular is none either.
fn is_worth_seeing(view: View, me: CharacterId, belief: &Belief) -> bool {
    let is_wearing = current_rules(view).is_some_and(|rules| rules.wore == Some(belief.about.kind));
    match is_wearing {
        true => {
            belief.about.first.is_person()
                && version_of(view, me, belief).is_none_or(|held| !held.belief.way.is_first_hand())
        }
        false => view.is_label(belief.about) || !(belief.about.first.is_unknown() || belief.about.second.is_unknown()),
    }
}

fn observe(commit: &mut Commit, person: CharacterId, belief: Belief, shared: Vec<CharacterId>) {
    learn(commit, person, belief, shared);
    mark_as_known(commit, person, &belief, belief.entry().cause);
    review_marks(commit, person, belief.about);
}

/// Two who have an exchange each gather how they stand with the other.
pub(crate) fn take_each_other_in(commit: &mut Commit, one: CharacterId, other: CharacterId, event: EventId) {
    let program = commit.program;
    let Some(rules) = program.knowledge.as_ref().filter(|_| one != other) else { return };
    for kind in program.vocabulary.relations.into_iter().flatten().filter(|kind| rules.indexed[kind.index()]) {
        for (me, first) in [(one, other), (other, one)] {
            let (view, about) = (commit.view(), Key { kind, first, second: me });
            let value = view.facts().value(about);
            let is_fooled =
                view.event(event).is_some_and(|event| event.detail.circumstances().seen_by(me, first) != first);
            if value != view.outlook(me).value(about) && !is_fooled {
                let belief = Belief { value, ..Belief::certain(about, Way::Inferred, view.now(), Some(event)) };
                learn(commit, me, belief, Vec::new());
            }
        }
    }
}

/// At the start, people know how others stand toward them, secrets aside.
pub(crate) fn learn_standing(commit: &mut Commit) {
    let (view, vocabulary, mut known) = (commit.view(), &commit.program.vocabulary, Vec::new());
    let Some(rules) = &view.program.knowledge else { return };
    for (about, cell) in
        view.facts().cells().filter(|(key, _)| key.second.is_person() && rules.indexed[key.kind.index()])
    {
        let (kind, secret) = (vocabulary.kind(about.kind), vocabulary.secret(about.kind));
        let is_open = secret.is_none_or(|secret| !secret.unnoticed && secret.confidentiality == Number::ZERO);
        let given = cell.entries().last().filter(|last| matches!(last.cause, Cause::Given(_)));
        if is_open && kind.link.is_none() && kind.declared.sort != Sort::Label && !vocabulary.is_mutual(about) {
            known.extend(given.map(|last| Belief { value: last.value, ..Belief::certain(about, Way::Knew, 0, None) }));
        }
    }
    known.sort_by_cached_key(|belief| view.mix_key(Default::default(), belief.about).draw());
    for belief in known {
        learn(commit, belief.about.second, belief, Vec::new());
    }
}
