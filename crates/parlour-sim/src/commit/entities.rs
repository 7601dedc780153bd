//! What an event does with things, places and guises, beyond what its scene says in so many words.

use parlour_core::{CharacterId, FactChange, Key, Particulars, Value};
use parlour_model::{Link, Operation};

use super::{Commit, Occasion};
use crate::cast::entities::make;
use crate::layers::knowledge;
use crate::space::place_of;
use crate::view::View;

impl Commit<'_> {
    pub fn make_thing(&mut self, like: CharacterId, names: [Option<&str>; 2]) -> CharacterId {
        let thing = make(&self.program.model, &mut self.shared.store.facts.roster, like, names);
        self.shared.store.trigger_matches.note_made(thing);
        thing
    }

    pub(super) fn make_things(&mut self, occasion: &mut Occasion) {
        let program = self.program;
        for &(role, like) in occasion.scene.into_iter().flat_map(|scene| &program.scenes[scene].makings) {
            occasion.binding[role] = self.make_thing(like, [None; 2]);
        }
    }

    /// People remember the places that scenes put them in, and who was in what guise there.
    #[inline]
    pub(super) fn note_for_memory(&mut self, &FactChange { key, .. }: &FactChange) {
        if !knowledge::keeps_trails(self.program) || !key.first.is_person() {
            return;
        }
        match self.program.vocabulary.kind(key.kind).link {
            Some(Link::At) if self.program.town.is_none() => {
                let place = self.view().linked_to(Link::At, key.first).unwrap_or(CharacterId::NOBODY);
                knowledge::note_stay(self, key.first, |stay| (stay.place, stay.spot) = (place, 0));
            }
            Some(Link::Disguised) => {
                let guise = self.view().linked_to(Link::Disguised, key.first).unwrap_or(CharacterId::NOBODY);
                knowledge::note_stay(self, key.first, |stay| stay.guise = guise);
            }
            _ => {}
        }
    }
}

/// The facts that a write puts an end to, since nobody is in two places or two guises at once.
pub(super) fn displaced(view: View, key: Key, operation: Operation) -> Vec<Key> {
    let vocabulary = &view.program.vocabulary;
    let (Some(link @ (Link::At | Link::Disguised)), Operation::Start { .. }) =
        (vocabulary.kind(key.kind).link, operation)
    else {
        return Vec::new();
    };
    let others = vocabulary.links(link).filter_map(|(_, kind)| kind).filter(|&other| other != key.kind);
    others.map(|kind| Key { kind, ..key }).filter(|&other| view.value(other) == Value::TRUE).collect()
}

/// Ends what its writes displace, and gives a label that declares its place the event's.
pub(super) fn complete(view: View, occasion: &mut Occasion) {
    let (vocabulary, mut more) = (&view.program.vocabulary, Vec::new());
    for &(key, operation) in &occasion.writes {
        let kind = vocabulary.kind(key.kind);
        more.extend(displaced(view, key, operation).into_iter().map(|other| (other, Operation::End)));
        if let Some(declared) = kind.particulars.iter().find(|particular| particular.slot == Particulars::PLACE) {
            let stated = vocabulary.particulars_among(key, occasion.writes.iter().map(|&(key, _)| key)).place();
            if stated.is_some() {
                occasion.place = occasion.place.or(stated);
            } else if let Some(place) = occasion.place.or_else(|| occasion.where_it_happens(view)) {
                more.push((Key { kind: declared.kind, first: key.first, second: place }, Operation::START));
            }
        }
    }
    occasion.writes.append(&mut more);
}

impl Occasion {
    #[inline]
    pub fn where_it_happens(&self, view: View) -> Option<CharacterId> {
        let person = [self.principals[0], self.principals[1]].into_iter().find(|person| person.is_person())?;
        // A piece of backstory that says where its people are is set there.
        if matches!(self.happening, crate::record::Happening::Backstory) {
            let begun = self
                .writes
                .iter()
                .filter(|(key, operation)| key.first == person && matches!(operation, Operation::Start { .. }));
            if let Some(place) = begun
                .filter_map(|&(key, _)| view.program.vocabulary.linked_entity(key))
                .find(|one| one.is_a(parlour_model::Nature::Place))
            {
                return Some(place);
            }
        }
        match self.circumstances.happened {
            Some(step) => {
                knowledge::stay_of(view, person, step).map(|stay| stay.place).filter(|place| place.is_known())
            }
            None => place_of(view, person),
        }
    }
}
