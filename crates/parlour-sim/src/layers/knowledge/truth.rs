//! Whether a claim is so.

use parlour_core::{CharacterId, Entry, Key, Particulars, Step, Value, Viewpoint};
use parlour_mind::beliefs::Belief;
use parlour_model::Nature;

use super::claims::{current_rules, is_whereabouts, minor};
use super::trail::stay_of;
use crate::circumstances::time_of;
use crate::record::Event;
use crate::view::View;

/// A deed must have been done with those particulars: at its time if that was stated, and otherwise about then or since.
pub fn is_true(view: View, claim: &Belief) -> bool {
    match view.is_label(claim.about) {
        true => was_done(view, claim) == (claim.value == Value::TRUE),
        false => view.facts().value(claim.about) == claim.value,
    }
}

/// Whether it has the right deed and the right people, whatever has become of its particulars in the telling.
pub(super) fn is_true_in_the_main(view: View, claim: &Belief) -> bool {
    let bare = Belief { particulars: Particulars::NONE, ..*claim };
    claim
        .deed
        .and_then(|id| view.event(id))
        .is_some_and(|deed| claim.value == Value::TRUE && bears_out(view, deed, &bare))
}

fn was_done(view: View, claim: &Belief) -> bool {
    // The facts lose a deed when one of its people leaves, and a city's with time. Its event stays while it is believed.
    if claim.deed.and_then(|id| view.event(id)).is_some_and(|deed| bears_out(view, deed, claim)) {
        return true;
    }
    if is_whereabouts(view, claim) && was_there(view, claim) {
        return true;
    }
    let (earliest, latest) = match current_rules(view) {
        Some(rules) if claim.is_dated => (claim.since - rules.moment, claim.since + rules.moment),
        Some(rules) if rules.wore == Some(claim.about.kind) => (Step::MIN, Step::MAX),
        _ if claim.value != Value::TRUE => (Step::MIN, Step::MAX),
        _ => (claim.since - minor(view), Step::MAX),
    };
    occurrences(view, claim).any(|entry| (earliest..=latest).contains(&entry.step))
}

fn was_there(view: View, claim: &Belief) -> bool {
    let Key { first: person, second: place, .. } = claim.about;
    let place = if place.is_unknown() { CharacterId::NOBODY } else { place };
    // Where the host has put a deed of theirs counts for more than where they were thought to be.
    let deeds = super::beliefs(view, person).filter(|deed| deed.about.first == person && deed.since == claim.since);
    let of_deed = deeds.filter(|deed| deed.way.is_first_hand()).find_map(|deed| deed.particulars.place());
    of_deed.or_else(|| stay_of(view, person, claim.since).map(|stay| stay.place)) == Some(place)
}

/// Whether an event is what a claim says, so far as that goes.
fn bears_out(view: View, deed: &Event, claim: &Belief) -> bool {
    let (record, about) = (&deed.detail, claim.about);
    let seems = |real, said: CharacterId| {
        real == said || said.is_unknown() || record.circumstances().guise_of(real) == Some(said)
    };
    let moment = current_rules(view).map_or(0, |rules| rules.moment);
    record.labels.iter().any(|&label| {
        label.kind == about.kind
            && seems(label.first, about.first)
            && seems(label.second, about.second)
            && claim.particulars.are_among(record.particulars_of(&view.program.vocabulary, label))
            && (!claim.is_dated || (time_of(deed) - claim.since).abs() <= moment)
    })
}

/// The times that the facts have of what is claimed, whenever they were.
pub(super) fn occurrences<'a>(view: View<'a>, claim: &Belief) -> impl Iterator<Item = &'a Entry> {
    let (facts, vocabulary, mut about) = (view.facts(), &view.program.vocabulary, claim.about);
    let is_lie = view.program.knowledge.as_ref().is_some_and(|rules| rules.lied == about.kind);
    if is_lie && view.roster().has_left(about.second) {
        about.second = CharacterId::NOBODY;
    }
    let guise = vocabulary.guise_of_deed().filter(|_| about.first.is_a(Nature::Guise));
    let doers = match guise {
        Some(kind) => facts.ties_to(kind, about.first).iter().map(|&(_, doer)| doer).collect(),
        None if about.first.is_unknown() => facts.holders(about.kind).iter().map(|&(_, doer)| doer).collect(),
        None => vec![about.first],
    };
    let (entries, particulars) =
        (move |key| facts.cell(key).into_iter().flat_map(|cell| cell.entries()), claim.particulars);
    doers.into_iter().flat_map(move |first| {
        let label = Key { first, ..about };
        entries(label).filter(move |entry| {
            let as_guise = guise.map(|kind| Key { kind, first, second: about.first });
            let mut further = vocabulary.particular_keys(label, particulars).chain(as_guise);
            further.all(|key| entries(key).any(|other| other.cause == entry.cause))
        })
    })
}
