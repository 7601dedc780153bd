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

/// Nobody is in two places or two guises at once, and a label that declares its place is given the event's.
pub(super) fn complete(view: View, occasion: &mut Occasion) {
    let (vocabulary, mut more) = (&view.program.vocabulary, Vec::new());
    for &(key, operation) in &occasion.writes {
        let kind = vocabulary.kind(key.kind);
        if let (Some(link @ (Link::At | Link::Disguised)), Operation::Start { .. }) = (kind.link, operation) {
            let others = vocabulary.links(link).filter_map(|(_, kind)| kind).filter(|&other| other != key.kind);
            let held = others.map(|kind| Key { kind, ..key }).filter(|&other| view.value(other) == Value::TRUE);
            more.extend(held.map(|other| (other, Operation::End)));
        } else if let Some(declared) = kind.particulars.iter().find(|particular| particular.slot == Particulars::PLACE)
        {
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
        match self.circumstances.happened {
            Some(step) => {
                knowledge::stay_of(view, person, step).map(|stay| stay.place).filter(|place| place.is_known())
            }
            None => place_of(view, person),
        }
    }
}
