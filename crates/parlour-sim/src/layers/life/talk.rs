//! Who is free to talk to whom. Their exchanges are chosen by the same decision as in a world of turns.

use parlour_core::{CharacterId, EventId};
use parlour_life::{HEARING, NEAR};
use parlour_model::{Sense, USUAL_PRIORITY, parts};

use super::{Conversation, Intention, Life, foremost};
use crate::commit::Commit;
use crate::space;
use crate::view::View;

/// In a crowd, someone considers only this many of the nearest.
const CONSIDERED: usize = 6;
const CONSIDERED_FAR_OFF: usize = 3;
/// Seconds of play that a line lasts.
pub(crate) const LINE: f64 = 2.0;

/// What keeps someone from talking.
#[derive(Clone, Copy, Debug)]
pub enum Occupation {
    Bulk,
    Gathering,
    Conversation(CharacterId),
    /// With none, it is an order.
    Goal(Option<usize>),
    Action(usize),
    /// Others are nearer, and take up all their attention.
    Crowd,
}

/// The line that is being spoken in someone's conversation.
#[derive(Clone, Copy)]
pub(super) struct LineInHand {
    pub with: CharacterId,
    pub is_theirs: bool,
    pub share_spoken: f64,
}

impl Life {
    pub(super) fn line_in_hand(&self, view: View, person: CharacterId) -> Option<LineInHand> {
        let Conversation { with, since, turns } = self.people[person].conversation.as_ref()?;
        let lines = (view.now() - since) as f64 / f64::from(view.program.town.as_ref()?.clock.seconds(LINE));
        Some(LineInHand { with: *with, is_theirs: *turns.get(lines as usize)?, share_spoken: lines.fract() })
    }

    #[inline]
    pub(crate) fn occupation(&self, view: View, person: CharacterId) -> Option<Occupation> {
        if self.people[person].is_bulky {
            return Some(Occupation::Bulk);
        } else if let Some(line) = self.line_in_hand(view, person) {
            return Some(Occupation::Conversation(line.with));
        }
        self.business(view, person)
    }

    /// What of someone's intentions keeps them from talking.
    pub(super) fn business(&self, view: View, person: CharacterId) -> Option<Occupation> {
        let (resident, actions) = (&self.people[person], &view.program.model.life.actions);
        let first = foremost(&resident.intentions).map(|at| &resident.intentions[at]);
        let urgent = first.filter(|intention| intention.priority > USUAL_PRIORITY);
        let mut under_way = resident.intentions.iter().filter_map(Intention::action);
        let silent = under_way.find(|&action| actions[action].parts & parts::VOICE != 0);
        silent.map(Occupation::Action).or(urgent.map(|intention| Occupation::Goal(intention.goal())))
    }

    pub(crate) fn is_free_to_talk(&self, view: View, person: CharacterId) -> bool {
        match view.calm(person) {
            Some(calm) => {
                !calm.is_occupied && !self.people[person].is_bulky && self.line_in_hand(view, person).is_none()
            }
            None => self.occupation(view, person).is_none(),
        }
    }

    /// Those near someone who are free to talk, and themselves.
    pub(crate) fn company_of(&self, view: View, me: CharacterId) -> Vec<CharacterId> {
        let near = space::nearest_first(view, me, space::nearby(view, me, NEAR).collect()).into_iter();
        let near =
            near.filter(|&other| space::senses(view, me, Sense::Nearness, other) && self.is_free_to_talk(view, other));
        let mut people: Vec<_> = near.take(CONSIDERED).chain([me]).collect();
        people.sort_unstable();
        people
    }

    /// The same for someone who lives coarsely. Since they meet nobody on their way, they look further, and in the
    /// host's space among all of their area who live as they do.
    pub(crate) fn company_far_off(
        &self,
        view: View,
        me: CharacterId,
        is_coarse: impl Fn(CharacterId) -> bool,
    ) -> Vec<CharacterId> {
        let is_free = |other| other != me && view.is_onstage(other) && self.is_free_to_talk(view, other);
        let around = space::nearby(view, me, HEARING).filter(|&other| is_free(other));
        let near = space::nearest_first(view, me, around.collect()).into_iter();
        let can_hear = |&other: &CharacterId| {
            space::senses(view, me, if is_coarse(other) { Sense::Hearing } else { Sense::Nearness }, other)
        };
        let mut people: Vec<_> = near.filter(can_hear).take(CONSIDERED_FAR_OFF).collect();
        if let Some(area) =
            view.pose(me).room.area().filter(|_| people.is_empty() || view.program.model.life.places.is_empty())
        {
            let (all, draws) = (view.space().rooms().people_in(area), view.own_stream("strangers", me));
            let drawn = (0..CONSIDERED_FAR_OFF as u64).filter_map(|at| draws.with(at).pick(all).copied());
            people.extend(drawn.filter(|&other| is_free(other) && is_coarse(other)));
        }
        people.push(me);
        people.sort_unstable();
        people.dedup();
        people
    }

    #[inline]
    pub(crate) fn is_ready_to_talk(&self, view: View, me: CharacterId) -> bool {
        !view.program.exchanges.is_empty()
            && view.now() >= self.people[me].talks_at
            && !view.is_player(me)
            && self.is_free_to_talk(view, me)
    }

    /// Someone has looked for an exchange. If they found nobody to have one with, they try again soon.
    /// Someone whose turns come `late` is ready that much sooner, so that they talk as often.
    pub(crate) fn put_off_talk(&mut self, view: View, me: CharacterId, partner: Option<CharacterId>, late: u32) {
        let every = i64::from(view.program.model.settings.talk_turns);
        let next = view.now() + if partner.is_some() { every } else { every / 8 } - i64::from(late);
        for person in std::iter::once(me).chain(partner) {
            self.people.entry(person).talks_at = next;
        }
    }

    /// The two people of an event turn to each other, and take its lines in turn.
    pub(crate) fn converse(&mut self, commit: &mut Commit, event: EventId) {
        let Some(event) = commit.program.town.as_ref().and_then(|_| commit.view().event(event)) else { return };
        let speakers: Vec<_> = event.detail.voices().filter_map(|(speaker, _)| speaker).collect();
        let Some((one, other)) = event.actor.zip(event.target).filter(|_| !speakers.is_empty()) else { return };
        for (me, with) in [(one, other), (other, one)] {
            if !commit.view().is_asleep(me) && !commit.view().is_dead(me) {
                commit.face(me, with);
                let turns = speakers.iter().map(|&speaker| speaker == me).collect();
                self.people.entry(me).conversation = Some(Conversation { with, since: commit.view().now(), turns });
            }
        }
    }
}
