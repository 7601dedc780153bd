//! Who looks on at an event.

use parlour_core::{CharacterId, Key};
use parlour_model::{Link, Operation};
use parlour_rules::{Binding, Term};

use super::Occasion;
use crate::layers::knowledge;
use crate::program::{CANDIDATE, Onlookers, Program};
use crate::record::Happening;
use crate::space;
use crate::view::View;

/// In real time, this many of the nearest who can see a deed look on, unless the author says who does.
const BYSTANDERS: usize = 8;

/// Completes the list of witnesses, and marks each as having seen the event's labels.
pub(super) fn witness(view: View, occasion: &mut Occasion) {
    let vocabulary = &view.program.vocabulary;
    let is_sighting = |key: &Key| vocabulary.kind(key.kind).link == Some(Link::Saw);
    let is_past = occasion.circumstances.happened.is_some();
    let mut witnesses = if is_past { Vec::new() } else { audience(view, occasion) };
    witnesses.append(&mut occasion.witnesses);
    if view.has_beliefs() && !is_past {
        let glimpsers = glimpsers(view, occasion);
        occasion.glimpsers.extend(glimpsers.into_iter().filter(|glimpser| !witnesses.contains(glimpser)));
    }
    witnesses.extend(&occasion.glimpsers);
    witnesses.retain(|&witness| occasion.is_there(witness) && !occasion.is_slept_through(view, witness));
    view.roster().put_in_order(&mut witnesses);
    occasion.writes.retain(|(key, _)| !is_sighting(key) || !view.is_asleep(key.first));

    knowledge::put_on_masks(view, occasion, &witnesses);
    let mut marks = Vec::new();
    for (label, _) in occasion.writes.iter().filter(|_| !witnesses.is_empty()) {
        let info = vocabulary.kind(label.kind);
        if info.link.is_none()
            && !info.is_exchange()
            && !info.is_particular()
            && let Ok(kind) = vocabulary.link(Link::Saw, &info.declared.name)
        {
            let others = witnesses.iter().filter(|&&witness| witness != label.first);
            let seen =
                others.map(|&first| Key { kind, first, second: occasion.circumstances.seen_by(first, label.first) });
            marks.extend(
                seen.filter(|key| key.second.is_known() && (key.second == label.first || key.second != label.second))
                    .map(|key| (key, Operation::START)),
            );
        }
    }
    witnesses.extend(occasion.writes.iter().filter(|(key, _)| is_sighting(key)).map(|(key, _)| key.first));
    view.roster().put_in_order(&mut witnesses);
    occasion.writes.extend(marks);
    occasion.witnesses = witnesses;
}

/// Those who see what is done, and not who does it. A scene's own word on them comes before its labels'.
fn glimpsers(view: View, occasion: &Occasion) -> Vec<CharacterId> {
    let Some((impact, people, _)) = occasion.impacts(view.program).find(|(impact, ..)| !impact.glimpses.is_empty())
    else {
        return Vec::new();
    };
    let mut glimpsers =
        onlookers(view, &impact.glimpses, people, occasion.principals.get(0).filter(|actor| actor.is_person()));
    // Its target has only a glimpse if the author names them.
    let is_named = |person| impact.glimpses.iter().any(|(who, _)| people.person(*who) == person);
    glimpsers
        .retain(|&person| person != occasion.principals[0] && (person != occasion.principals[1] || is_named(person)));
    glimpsers
}

/// Those who fit, of the people whom the actor could meet.
pub(crate) fn onlookers(
    view: View,
    onlookers: &[Onlookers],
    mut people: Binding,
    actor: Option<CharacterId>,
) -> Vec<CharacterId> {
    let room = || match actor {
        Some(actor) if view.space().is_on_map(actor) => space::watchers_of(view, actor).chain([actor]).collect(),
        Some(actor) => space::room_of(view, actor),
        None => view.cast().collect(),
    };
    let mut found = Vec::new();
    for (who, guard) in onlookers {
        for person in if *who == Term::Role(CANDIDATE) { room() } else { vec![people.person(*who)] } {
            people[CANDIDATE] = person;
            let fits = guard.as_ref().is_none_or(|guard| view.passes(CharacterId::NOBODY, guard, &people).is_some());
            if fits && person.is_person() && view.is_onstage(person) && !view.is_asleep(person) {
                found.push(person);
            }
        }
    }
    found
}

/// Whether someone is one of those whom an author has described, wherever they are.
pub(crate) fn is_among(view: View, person: CharacterId, described: &[Onlookers], mut people: Binding) -> bool {
    people[CANDIDATE] = person;
    described.iter().any(|(who, guard)| {
        people.person(*who) == person
            && guard.as_ref().is_none_or(|guard| view.passes(person, guard, &people).is_some())
    })
}

/// Plain work leaves no mark on anyone who sees it.
fn is_worth_a_look(program: &Program, occasion: &Occasion) -> bool {
    let mut kinds = occasion.writes.iter().map(|(key, _)| program.vocabulary.kind(key.kind));
    !matches!(occasion.happening, Happening::Activity)
        || kinds.any(|kind| kind.is_label() && !kind.is_exchange())
        || occasion.impacts(program).any(|(impact, ..)| !impact.appraisals.is_empty())
}

/// A scene's own word on who looks on comes before its labels', and theirs before the world's.
fn audience(view: View, occasion: &Occasion) -> Vec<CharacterId> {
    let (happening, actor) = (&occasion.happening, occasion.principals.get(0).filter(|actor| actor.is_person()));
    let is_public = match happening {
        Happening::Exchange(_) => view.program.model.settings.exchanges_public,
        _ => matches!(happening, Happening::Breach),
    };
    let stated = occasion.impacts(view.program).find(|(impact, ..)| impact.audience.is_some());
    let on_map = actor.filter(|&actor| view.space().is_on_map(actor));
    let mut audience = match (stated, on_map) {
        (Some((impact, people, _)), _) => {
            let mut audience = onlookers(view, impact.audience.as_deref().unwrap_or_default(), people, actor);
            if let Some((actor, cells)) = on_map.zip(impact.earshot) {
                audience.extend(space::within(view, actor, cells));
            }
            audience
        }
        (None, _) if let Some(company) = &occasion.company => company.clone(),
        (None, Some(actor))
            if matches!(happening, Happening::Death)
                || (happening.is_deed() && is_worth_a_look(view.program, occasion)) =>
        {
            let others = space::watchers_of(view, actor).filter(|&other| occasion.principals.get(1) != Some(other));
            others.take(BYSTANDERS).collect()
        }
        (None, None) if is_public => onlookers(view, &[(Term::Role(CANDIDATE), None)], Binding::EMPTY, actor),
        _ => Vec::new(),
    };
    // A target who would miss an unnoticed deed sees it if the author names them.
    let is_named = |person| {
        let stated = stated.filter(|_| view.program.model.is_current() && occasion.principals[1] == person);
        stated.is_some_and(|(impact, people, _)| {
            impact.audience.iter().flatten().any(|(who, _)| people.person(*who) == person)
        })
    };
    audience.retain(|&person| is_named(person) || !occasion.principals.people().any(|principal| principal == person));
    audience
}
