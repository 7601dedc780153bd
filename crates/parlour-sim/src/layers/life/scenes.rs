//! Who may enter, act in and leave a scene, and how it moves on.

use parlour_core::{CharacterId, EventId};
use parlour_life::Place;
use parlour_model::narration;

use super::walk::show_place;
use super::{Actor, Going, Hitch, Intention, Life, Turn};
use crate::commit::{Commit, Occasion};
use crate::layers::norms::forbidden;
use crate::program::{Clause, Destination, Licence, PlanStep, Town};
use crate::record::{Gist, Happening};

#[derive(Clone, Copy, PartialEq)]
enum Leave {
    Granted,
    /// In another state.
    Later,
    Never,
}

impl Life {
    fn is_current(&self, clause: &Clause, place: Place) -> bool {
        clause.state.is_none_or(|state| state == self.scene_at(place).0)
    }

    /// Moves on each scene whose state has had its time.
    pub(crate) fn move_scenes_on(&mut self, commit: &mut Commit, town: &Town) {
        for scene in &town.scenes {
            for place in commit.view().terrain().places_of(scene.place) {
                let age = commit.view().now() - self.scene_at(place).1;
                let is_due = |clause: &&Clause| {
                    matches!(clause.licence, Licence::After(steps) if age >= steps.into())
                        && self.is_current(clause, place)
                };
                if let Some(state) = scene.clauses.iter().filter(is_due).find_map(|clause| clause.then) {
                    self.change_state(commit, town, place, state, None);
                }
            }
        }
    }

    fn change_state(&mut self, commit: &mut Commit, town: &Town, place: Place, state: usize, cause: Option<EventId>) {
        self.grounds.scenes[place.0 as usize] = (state, commit.view().now());
        let present: Vec<CharacterId> =
            commit.view().cast().filter(|&person| self.people[person].place == Some(place)).collect();
        for person in present {
            show_place(commit, self, town, person, cause);
        }
    }
}

impl Actor<'_> {
    fn is_covered_by(self, clause: &Clause) -> bool {
        clause.roles.is_empty() || clause.roles.iter().any(|&role| self.view.has(role, self.me))
    }

    /// `applies` gives `None` for a licence of another sort.
    fn leave(self, place: Place, applies: impl Fn(Licence) -> Option<bool>) -> Leave {
        let mut leave = Leave::Granted;
        for clause in self.view.scene_at(place).into_iter().flat_map(|scene| &self.town.scenes[scene].clauses) {
            match applies(clause.licence) {
                Some(true) if self.is_covered_by(clause) && self.life.is_current(clause, place) => {
                    return Leave::Granted;
                }
                Some(true) if self.is_covered_by(clause) => leave = Leave::Later,
                Some(_) if leave == Leave::Granted => leave = Leave::Never,
                _ => {}
            }
        }
        leave
    }

    fn leave_to_enter(self, place: Place) -> Leave {
        let resident = self.resident();
        let coming_from = resident.place.map_or(resident.last_scene, |place| self.view.scene_at(place));
        self.leave(place, |licence| {
            if let Licence::Enter(from) = licence { Some(from.is_none() || from == coming_from) } else { None }
        })
    }

    fn leave_to_go(self, place: Place, bound_for: Option<Place>) -> Leave {
        let next = bound_for.and_then(|place| self.view.scene_at(place));
        self.leave(
            place,
            |licence| if let Licence::Leave(to) = licence { Some(to.is_none() || to == next) } else { None },
        )
    }

    fn leave_to_do(self, place: Place, action: usize) -> Leave {
        self.leave(place, |licence| matches!(licence, Licence::Do(licensed) if licensed == action).then_some(true))
    }

    pub(super) fn could_enter(self, place: Place) -> bool {
        self.resident().place == Some(place) || self.leave_to_enter(place) != Leave::Never
    }

    /// Whether the scenes and the norms let them take a step now.
    pub fn is_allowed(self, step: PlanStep) -> bool {
        let resident = self.resident();
        let may_go = |to: Option<Place>| {
            (to.is_some() && to == resident.place)
                || (resident.place.is_none_or(|place| self.leave_to_go(place, to) == Leave::Granted)
                    && to.is_none_or(|place| self.leave_to_enter(place) == Leave::Granted))
        };
        match step {
            PlanStep::Go(Destination::Place(kind), _) => may_go(Some(resident.own[kind])),
            PlanStep::Go(..) => may_go(None),
            PlanStep::Do(at, _) => {
                let action = &self.town.actions[at];
                let place = action.place.map(|kind| resident.own[kind]);
                forbidden(self.view, action.label, self.with(None)).is_none()
                    && (place.is_none() || may_go(place))
                    && place.or(resident.place).is_none_or(|place| self.leave_to_do(place, at) == Leave::Granted)
            }
            PlanStep::Wait(_) | PlanStep::Pursue(_) => true,
        }
    }
}

impl Turn<'_> {
    /// Someone under orders goes ahead whatever the scene says, and it is a breach.
    fn heed(&mut self, intention: &mut Intention, place: Place, leave: Leave) -> Going {
        match (leave, self.view().scene_at(place)) {
            (Leave::Granted, _) | (_, None) => Ok(true),
            (_, Some(scene)) if intention.is_order() => {
                let scene = &self.town.scenes[scene];
                let gist = Gist::naming(narration::TRESPASSED, scene.within);
                let occasion = Occasion::new(Happening::Breach, self.actor().with(None), gist);
                self.commit.happen(Occasion {
                    scene: Some(scene.breach),
                    causes: intention.cause().into_iter().collect(),
                    ..occasion
                });
                Ok(true)
            }
            (Leave::Later, _) => self.wait(&mut intention.progress),
            (Leave::Never, _) => Err(Hitch::Barred),
        }
    }

    pub(super) fn may_enter(&mut self, intention: &mut Intention, place: Place) -> Going {
        self.heed(intention, place, self.actor().leave_to_enter(place))
    }

    pub(super) fn may_leave(&mut self, intention: &mut Intention, bound_for: Option<Place>) -> Going {
        let Some(place) = self.resident().place.filter(|&place| Some(place) != bound_for) else { return Ok(true) };
        self.heed(intention, place, self.actor().leave_to_go(place, bound_for))
    }

    pub(super) fn may_do(&mut self, intention: &mut Intention, action: usize) -> Going {
        let Some(place) = self.resident().place else { return Ok(true) };
        self.heed(intention, place, self.actor().leave_to_do(place, action))
    }

    /// Moves on the scene in which they have finished an action, if it says so.
    pub(super) fn follow_action(&mut self, action: usize, event: EventId) {
        let (actor, town) = (self.actor(), self.town);
        let Some((place, scene)) = actor.resident().place.and_then(|place| Some((place, actor.view.scene_at(place)?)))
        else {
            return;
        };
        let is_met = |clause: &&Clause| {
            matches!(clause.licence, Licence::Do(licensed) if licensed == action)
                && actor.is_covered_by(clause)
                && actor.life.is_current(clause, place)
        };
        if let Some(state) = town.scenes[scene].clauses.iter().filter(is_met).find_map(|clause| clause.then) {
            self.life.change_state(&mut self.commit, town, place, state, Some(event));
        }
    }
}
