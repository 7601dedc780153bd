//! People who meet have exchanges, by the same decision as in a world of turns.

use parlour_core::{CharacterId, EventId, Key, Viewpoint};
use parlour_life::looks::impression;
use parlour_model::{Number, Operation, Sense, USUAL_PRIORITY, parts};
use parlour_rules::Overrun;

use super::{Actor, Conversation, foremost};
use crate::decide::Plan;
use crate::simulation::Simulation;

/// In a crowd, someone considers only this many of the nearest.
const CONSIDERED: usize = 6;

/// What keeps someone from talking.
#[derive(Clone, Copy, Debug)]
pub enum Occupation {
    Bulk,
    Conversation(CharacterId),
    /// With none, it is an order.
    Goal(Option<usize>),
    Action(usize),
    /// Others are nearer, and take up all their attention.
    Crowd,
}

impl Simulation {
    #[inline]
    pub(crate) fn occupation(&self, person: CharacterId) -> Option<Occupation> {
        let (own, actions) = (&self.life.people[person.index()], &self.program.model.life.actions);
        if own.is_bulky {
            return Some(Occupation::Bulk);
        } else if let Some((with, ..)) = self.turn_to_speak(person) {
            return Some(Occupation::Conversation(with));
        }
        let urgent =
            foremost(&own.intentions).map(|at| &own.intentions[at]).filter(|own| own.priority > USUAL_PRIORITY);
        let mut under_way = own.intentions.iter().filter_map(super::Intention::action);
        let silent = under_way.find(|&action| actions[action].parts & parts::VOICE != 0);
        silent.map(Occupation::Action).or(urgent.map(|intention| Occupation::Goal(intention.goal())))
    }

    pub(super) fn is_free_to_talk(&self, person: CharacterId) -> bool {
        self.occupation(person).is_none()
    }

    /// Those near someone who are free to talk, and themselves.
    pub(crate) fn company_in_town(&self, me: CharacterId) -> Vec<CharacterId> {
        let near = self.nearest_first(me, self.nearby(me, parlour_life::NEAR)).into_iter();
        let near = near.filter(|&other| self.senses(me, Sense::Nearness, other) && self.is_free_to_talk(other));
        let mut people: Vec<_> = near.take(CONSIDERED).chain([me]).collect();
        people.sort_unstable();
        people
    }

    pub(super) fn is_ready_to_talk(&self, Actor { program, me, .. }: Actor) -> bool {
        self.now() >= self.life.people[me.index()].talks_at
            && !program.exchanges.is_empty()
            && !self.standing(me).player
            && self.is_free_to_talk(me)
    }

    /// With no plan, they try again soon.
    pub(super) fn talk(&mut self, Actor { program, me, .. }: Actor, plan: Option<Plan>) -> Result<(), Overrun> {
        let (now, every) = (self.now(), i64::from(program.model.settings.talk_turns));
        let Some(plan) = plan else {
            self.resident(me).talks_at = now + every / 8;
            return Ok(());
        };
        [me, plan.made.target].into_iter().for_each(|person| self.resident(person).talks_at = now + every);
        self.act(&plan, true)
    }

    /// The two people of an event turn to each other, and take its lines in turn.
    pub(crate) fn converse(&mut self, event: EventId) {
        let Some(event) = self.chronicle.get(event).filter(|_| self.program.town.is_some()) else { return };
        let speakers: Vec<_> = event.detail.lines.iter().filter_map(|line| line.speaker).collect();
        let Some((one, other)) = event.actor.zip(event.target).filter(|_| !speakers.is_empty()) else { return };
        for (me, with) in [(one, other), (other, one)] {
            if self.is_asleep(me) {
                continue;
            }
            self.face(me, with);
            self.resident(me).conversation =
                Some(Conversation { with, since: self.now(), turns: speakers.iter().map(|&own| own == me).collect() });
        }
    }

    /// Where nothing has yet set one person's liking for another, it starts from their looks.
    pub(crate) fn size_up(&mut self, me: CharacterId, other: CharacterId) {
        let (program, features) = (&self.program, &self.program.model.bodies.features);
        let Some(([kind, ..], first)) = program.vocabulary.relations.zip(features.first()).filter(|_| me != other)
        else {
            return;
        };
        let key = Key { kind, first: me, second: other };
        if self.facts().cell(key).is_some() || self.store.is_fixed(program, key) {
            return;
        }
        let each = features.iter().filter_map(|feature| {
            let kind = program.vocabulary.fact(&feature.name).ok()?;
            let [mine, theirs] = [me, other].map(|person| self.number(kind, person, CharacterId::NOBODY).to_f64());
            Some(impression(mine, theirs, feature.impresses.to_f64(), feature.likeness.to_f64()))
        });
        self.give([(key, Operation::Set(Number::rounded(each.sum())), first.name.span)]);
    }
}
