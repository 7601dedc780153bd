//! What people do as walls go up and places are added. Only the plans that this touches are made again.

use parlour_core::{CharacterId, Pose};
use parlour_life::{Place, Terrain};

use super::{Life, Progress, Turn};

use crate::view::View;

/// Whether a walk from a cell can no longer be finished as it was planned.
fn is_blocked(terrain: &Terrain, Pose { x, y, .. }: Pose, progress: &Progress) -> bool {
    let cells = || progress.path.iter().rev().copied();
    progress.target.is_some_and(|target| !terrain.is_open(target))
        || std::iter::once((x, y))
            .chain(cells())
            .zip(cells())
            .any(|(from, to)| from != to && !terrain.can_step(from, to))
}

impl Life {
    /// Drops the paths that building has blocked. They are found again at their people's next turns.
    pub(crate) fn drop_blocked_paths(&mut self, view: View) {
        for person in view.cast() {
            for intention in &mut self.people.entry(person).intentions {
                if is_blocked(view.terrain(), view.pose(person), &intention.progress) {
                    intention.progress.stop();
                }
            }
        }
    }

    /// Moves begin again, as they must when someone starts or stops living coarsely.
    /// An action keeps the time that the host has given it.
    pub(crate) fn stop_moving(&mut self, life: &parlour_model::Life, person: CharacterId) {
        for intention in self.people.get_mut(person).into_iter().flat_map(|resident| &mut resident.intentions) {
            if let Some(action) = intention.action().filter(|_| intention.progress.errand.is_some()) {
                let left = intention.progress.left.unwrap_or(life.actions[action].steps);
                intention.progress.left = Some(left.saturating_sub(intention.progress.stride));
            }
            intention.progress.stop();
        }
    }

    /// Those who will use a new place that is for anyone. On a map it must be nearer to their home than the one that they use.
    pub(crate) fn drawn_to(&self, view: View, new: Place) -> Vec<CharacterId> {
        let (space, terrain, kind) = (view.space(), view.terrain(), view.kind_of(new));
        if let Some(area) = space.area_of(new) {
            let people = space.rooms().people_in(area).iter().copied();
            return people.filter(|&person| space.place_for(person, area, kind) == new).collect();
        }
        let home = view.program.model.life.places.iter().position(|place| place.tenant.is_some());
        let is_drawn = |&person: &CharacterId| {
            let (own, pose) = (&self.people[person].own, view.pose(person));
            let (x, y) = home.map_or((pose.x, pose.y), |home| terrain.spot(own[home], 0));
            let distance = |place| super::settle::squared_distance_to(terrain, Pose { x, y, ..pose }, place);
            !space.given_to(person).contains(&own[kind]) && distance(new) < distance(own[kind])
        };
        view.cast().filter(is_drawn).collect()
    }
}

impl Turn<'_> {
    /// Whatever they were doing at their old place of that kind, or were going there for, moves to this one.
    pub fn take_place(&mut self, place: Place) {
        let kind = self.view().kind_of(place);
        if std::mem::replace(&mut self.resident().own[kind], place) == place {
            return;
        }
        self.with_intentions(|turn, intentions| {
            for intention in intentions {
                if turn.town.place_kind_for(intention.step()) == Some(kind) {
                    turn.suspend(intention);
                }
            }
        });
    }

    /// In the host's space, their places are those of the area that they are in.
    pub(super) fn take_own_places(&mut self) {
        self.resident().own = super::settle::places_in_area(self.view(), self.me);
    }
}
