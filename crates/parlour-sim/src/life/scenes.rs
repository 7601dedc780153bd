//! Who may enter, act in and leave a scene, and how it moves on.

use parlour_core::{CharacterId, EventId};
use parlour_life::Place;
use parlour_model::narration;

use super::{Actor, Bound, Going, Hitch, Intention, Leg};
use crate::act::Occasion;
use crate::program::{Clause, Licence, Town};
use crate::record::Happening;
use crate::simulation::Simulation;

#[derive(Clone, Copy, PartialEq)]
enum Leave {
    Granted,
    /// In another state.
    Later,
    Never,
}

impl Simulation {
    fn covers(&self, clause: &Clause, person: CharacterId) -> bool {
        clause.roles.is_empty() || clause.roles.iter().any(|&role| self.has(role, person))
    }

    fn is_current(&self, clause: &Clause, place: Place) -> bool {
        clause.state.is_none_or(|state| state == self.life.scenes[place.0 as usize].0)
    }

    /// `applies` gives `None` for a licence of another sort.
    fn leave(&self, actor: Actor, place: Place, applies: impl Fn(Licence) -> Option<bool>) -> Leave {
        let clauses = actor.town.scene_at(place).into_iter().flat_map(|scene| &actor.town.scenes[scene].clauses);
        let mut of_the_sort = clauses.filter(|own| applies(own.licence).is_some());
        let mut own =
            of_the_sort.clone().filter(|own| applies(own.licence) == Some(true) && self.covers(own, actor.me));
        match of_the_sort.next() {
            None => Leave::Granted,
            _ if own.clone().any(|own| self.is_current(own, place)) => Leave::Granted,
            _ => own.next().map_or(Leave::Never, |_| Leave::Later),
        }
    }

    /// Someone under orders goes ahead whatever the scene says, and it is a breach.
    fn heed(&mut self, actor: Actor, intention: &mut Intention, place: Place, leave: Leave) -> Going {
        match (leave, actor.town.scene_at(place)) {
            (Leave::Granted, _) | (_, None) => Ok(true),
            (_, Some(scene)) if intention.is_order() => {
                let place_scene = &actor.town.scenes[scene];
                let occasion = Occasion::new(
                    Happening::Breach,
                    actor.with(None),
                    (narration::TRESPASSED, actor.program.lexicon.kind_name(place_scene.within)),
                );
                self.happen(Occasion {
                    scene: Some(place_scene.breach),
                    causes: intention.cause().into_iter().collect(),
                    ..occasion
                });
                Ok(true)
            }
            (Leave::Later, _) => actor.wait(&mut intention.progress),
            (Leave::Never, _) => Err(Hitch::Barred),
        }
    }

    fn entry(&self, actor: Actor, place: Place) -> Leave {
        let own = &self.life.people[actor.me.index()];
        let coming_from = own.place.map_or(own.last_scene, |place| actor.town.scene_at(place));
        self.leave(actor, place, |licence| {
            if let Licence::Enter(from) = licence { Some(from.is_none() || from == coming_from) } else { None }
        })
    }

    pub(super) fn could_enter(&self, actor: Actor, place: Place) -> bool {
        self.life.people[actor.me.index()].place == Some(place) || self.entry(actor, place) != Leave::Never
    }

    /// Whether the scenes and the norms let someone take a step now.
    pub fn is_allowed(&self, me: CharacterId, leg: Leg) -> bool {
        let (program, Some((town, own))) =
            (&*self.program, self.program.town.as_ref().zip(self.life.people.get(me.index())))
        else {
            return false;
        };
        let actor = self.actor(program, town, me);
        let may_go = |to: Option<Place>| {
            let next = to.and_then(|place| town.scene_at(place));
            let leaving =
                |licence| if let Licence::Leave(to) = licence { Some(to.is_none() || to == next) } else { None };
            (to.is_some() && to == own.place)
                || (own.place.is_none_or(|place| self.leave(actor, place, leaving) == Leave::Granted)
                    && to.is_none_or(|place| self.entry(actor, place) == Leave::Granted))
        };
        match leg {
            Leg::Go(Bound::Place(kind), _) => may_go(Some(own.own[kind])),
            Leg::Go(..) => may_go(None),
            Leg::Do(at, _) => {
                let (action, doing) =
                    (&town.actions[at], |licence| matches!(licence, Licence::Do(own) if own == at).then_some(true));
                let place = action.place.map(|kind| own.own[kind]);
                self.forbidden(action.label, actor.with(None)).is_none()
                    && (place.is_none() || may_go(place))
                    && place.or(own.place).is_none_or(|place| self.leave(actor, place, doing) == Leave::Granted)
            }
            Leg::Wait(_) | Leg::Pursue(_) => true,
        }
    }

    pub(super) fn may_enter(&mut self, actor: Actor, intention: &mut Intention, place: Place) -> Going {
        self.heed(actor, intention, place, self.entry(actor, place))
    }

    pub(super) fn may_leave(&mut self, actor: Actor, intention: &mut Intention, bound_for: Option<Place>) -> Going {
        let Some(place) = self.resident(actor.me).place.filter(|&place| Some(place) != bound_for) else {
            return Ok(true);
        };
        let next = bound_for.and_then(|place| actor.town.scene_at(place));
        let leave = self.leave(actor, place, |licence| {
            if let Licence::Leave(to) = licence { Some(to.is_none() || to == next) } else { None }
        });
        self.heed(actor, intention, place, leave)
    }

    pub(super) fn may_do(&mut self, actor: Actor, intention: &mut Intention, action: usize) -> Going {
        let Some(place) = self.resident(actor.me).place else { return Ok(true) };
        let leave =
            self.leave(actor, place, |licence| matches!(licence, Licence::Do(own) if own == action).then_some(true));
        self.heed(actor, intention, place, leave)
    }

    /// Moves on the scene in which someone has finished an action, if it says so.
    pub(super) fn follow_action(&mut self, Actor { town, me, .. }: Actor, action: usize, event: EventId) {
        let Some((place, scene)) = self.resident(me).place.and_then(|place| Some((place, town.scene_at(place)?)))
        else {
            return;
        };
        let is_met = |own: &&Clause| {
            matches!(own.licence, Licence::Do(own) if own == action)
                && self.covers(own, me)
                && self.is_current(own, place)
        };
        if let Some(state) = town.scenes[scene].clauses.iter().filter(is_met).find_map(|own| own.then) {
            self.change_state(town, place, state, Some(event));
        }
    }

    pub(super) fn move_scenes_on(&mut self, town: &Town) {
        for place_scene in &town.scenes {
            let patches = (0..town.kinds.len()).filter(|&patch| town.kinds[patch] == place_scene.place);
            for place in
                patches.flat_map(|patch| (0..town.terrain.copies()).map(move |copy| town.terrain.place(copy, patch)))
            {
                let age = self.now() - self.life.scenes[place.0 as usize].1;
                let is_due = |own: &&Clause| {
                    matches!(own.licence, Licence::After(steps) if age >= steps.into()) && self.is_current(own, place)
                };
                if let Some(state) = place_scene.clauses.iter().filter(is_due).find_map(|own| own.then) {
                    self.change_state(town, place, state, None);
                }
            }
        }
    }

    fn change_state(&mut self, town: &Town, place: Place, state: usize, cause: Option<EventId>) {
        let program = std::sync::Arc::clone(&self.program);
        self.life.scenes[place.0 as usize] = (state, self.now());
        for me in self.cast_ids() {
            (self.resident(me).place == Some(place)).then(|| self.show_place(self.actor(&program, town, me), cause));
        }
    }
}
