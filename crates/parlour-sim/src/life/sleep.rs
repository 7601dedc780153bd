//! A sleeper does nothing and notices nothing.

use parlour_core::{CharacterId, Key, Step, Value, Viewpoint};
use parlour_rules::Binding;

use super::{Actor, Intention};
use crate::act::Occasion;
use crate::program::Action;
use crate::simulation::Simulation;

impl Actor<'_> {
    pub(super) fn is_sleep(self, intention: &Intention) -> bool {
        intention.action().is_some_and(|action| self.program.model.life.actions[action].asleep)
    }
}

impl Simulation {
    #[inline]
    pub fn is_asleep(&self, person: CharacterId) -> bool {
        self.facts().surroundings.is_asleep(person)
    }

    /// When the sleep that the facts last said someone was in began.
    pub(super) fn asleep_since(&self, Actor { program, town, me, .. }: Actor) -> Option<Step> {
        let sleeps = town.actions.iter().zip(&program.model.life.actions).filter(|(_, written)| written.asleep);
        let lasts =
            sleeps.filter_map(|(action, _)| self.facts().cell(Key::personal(action.doing, me))?.entries().last());
        lasts.filter(|last| last.value == Value::TRUE).map(|last| last.step).min()
    }

    /// Those who would have to talk in a scene, and are asleep.
    pub(crate) fn sleepers_in(&self, scene: usize, people: Binding) -> impl Iterator<Item = CharacterId> {
        let talkers = self.program.scenes[scene].talkers.iter().map(move |&talker| people.person(talker));
        talkers.filter(|&person| self.is_asleep(person))
    }

    /// An action can be done to a sleeper, unless they have something to say in it.
    pub(super) fn waits_on_sleeper(&self, action: &Action, people: Binding) -> bool {
        self.sleepers_in(action.scene, people).any(|sleeper| sleeper != people[0])
    }

    /// Whoever the author or the host says did a deed knows of it all the same.
    pub(crate) fn leave_out_sleepers(&self, people: &mut Vec<CharacterId>, occasion: &Occasion) {
        let is_doer = |person| occasion.writes.iter().any(|(key, _)| key.first == person && self.is_label(*key));
        people.retain(|&person| !self.is_asleep(person) || is_doer(person));
    }
}
