//! Which goal someone takes up, and when they drop one.

use parlour_core::{CharacterId, EventId, KindId, Outlook, Privity, Step, Viewpoint};
use parlour_model::{Number, narration};
use parlour_rules::{Binding, Evidence, Pattern, Reader};
use smallvec::{SmallVec, smallvec};

use super::{Actor, Frame, Intention, Progress, Turn, foremost};
use crate::decision::{Filling, Rank, best_filling, fillings, node_terms};
use crate::program::{Goal, Node};
use crate::record::Reason;
use crate::space;
use crate::view::View;

/// So few people are quicker to go through than whoever is near.
const FEW: usize = 16;

/// Why a goal or a plan was chosen.
#[derive(Default)]
pub(super) struct Motive {
    pub reasons: Vec<Reason>,
    pub evidence: Vec<Evidence>,
    pub cause: Option<EventId>,
    /// The experiences behind a habit.
    pub lessons: Vec<EventId>,
}

impl Motive {
    pub fn after(cause: Option<EventId>) -> Self {
        Self { cause, ..Self::default() }
    }
}

/// Everyone who could fill the second role of some conditions, if anyone could see that they are few.
pub(super) fn few_who_might_fit<'a>(
    view: View<'a>,
    pattern: &Pattern,
) -> Option<impl Iterator<Item = CharacterId> + use<'a>> {
    let facts = view.facts();
    let is_public = |kind: &KindId| {
        view.program.knowledge.as_ref().is_none_or(|rules| rules.privity[kind.index()] == Privity::Everyone)
    };
    let rarest = pattern.required_of(1).filter(is_public).min_by_key(|&kind| facts.holder_count(kind))?;
    let are_few = facts.holder_count(rarest) <= FEW && facts.surroundings.reported.is_empty();
    are_few.then(|| facts.holders(rarest).iter().map(|&(_, other)| other))
}

impl Actor<'_> {
    /// The best way of meeting the conditions of a goal or a plan, with its score.
    pub(super) fn opening_of(
        self,
        reader: &Reader<Outlook>,
        gate: &Node,
        given: impl IntoIterator<Item = Binding>,
    ) -> Option<Filling> {
        let terms = |weight: &mut Number, binding: &Binding| node_terms(weight, self.view, reader, gate, binding);
        best_filling(self.view, &fillings(reader, &gate.pattern, given.into_iter().map(Filling::from), terms))
    }

    pub(super) fn explain(self, gate: &Node, binding: &Binding, motive: &mut Motive) {
        let outlook = self.view.outlook(self.me);
        let reader = self.view.reader(&outlook);
        node_terms(&mut motive.reasons, self.view, &reader, gate, binding);
        motive.evidence.extend(reader.evidence(&gate.pattern, binding));
    }

    /// The people to try some conditions for: they alone, or they with each who is within reach and might fit.
    pub(super) fn castings(self, reach: Option<u32>, pattern: &Pattern) -> SmallVec<[Binding; 1]> {
        let (view, me, pair) = (self.view, self.me, |other| self.with(Some(other)));
        let Some(reach) = reach else { return smallvec![self.with(None)] };
        if !view.reader(&view.outlook(me)).might_hold(pattern, &self.with(None)) {
            return SmallVec::new();
        }
        match few_who_might_fit(view, pattern) {
            Some(few) => few.filter(|&other| space::is_within(view, me, other, reach)).map(pair).collect(),
            None => space::nearby(view, me, reach).map(pair).collect(),
        }
    }

    /// The goals that what they are about would not stop them from taking up.
    pub(super) fn goals_within_reach(self, intentions: &[Intention]) -> impl Iterator<Item = usize> {
        let (under_way, is_asleep) =
            (foremost(intentions).map(|at| intentions[at].priority), self.view.is_asleep(self.me));
        let goals = self.view.program.model.life.goals.iter().enumerate();
        goals.filter_map(move |(at, goal)| {
            let has_room = if goal.alongside { !is_asleep } else { under_way < Some(goal.priority) };
            (has_room && !goal.is_passive && intentions.iter().all(|intention| intention.goal() != Some(at)))
                .then_some(at)
        })
    }

    /// How they would go about a goal, if they are not resting from it and want it.
    pub(super) fn wish_for(self, reader: &Reader<Outlook>, at: usize) -> Option<Filling> {
        let Goal { gate, reach, .. } = &self.town.goals[at];
        if self.resident().rests[at].0 > self.view.now() {
            return None;
        }
        self.opening_of(reader, gate, self.castings(*reach, &gate.pattern)).filter(|found| found.weight >= Number::ZERO)
    }

    /// The goal that they would take up now, and the people whom it is about.
    fn best_goal(self, intentions: &[Intention]) -> Option<(usize, Binding)> {
        let (view, outlook, mut best) = (self.view, self.view.outlook(self.me), None::<(Rank, usize, Binding)>);
        let (reader, ties) = (view.reader(&outlook), view.own_stream("goal", self.me));
        for at in self.goals_within_reach(intentions) {
            let priority = view.program.model.life.goals[at].priority;
            if best.is_none_or(|(most, ..)| priority >= most.priority)
                && let Some(Filling { binding, weight }) = self.wish_for(&reader, at)
                && let rank =
                    (Rank { priority, score: weight, draw: ties.with(self.town.goals[at].gate.fingerprint).draw() })
                && best.is_none_or(|(most, ..)| rank >= most)
            {
                best = Some((rank, at, binding));
            }
        }
        best.map(|(_, goal, binding)| (goal, binding))
    }

    pub(super) fn is_given_up(self, intention: &Intention) -> bool {
        let pattern = intention.goal().and_then(|goal| self.town.goals[goal].give_up.as_ref());
        intention.other.is_some_and(|other| !self.view.is_onstage(other))
            || pattern.is_some_and(|pattern| self.view.fits(pattern, self.with(intention.other)))
    }
}

impl Turn<'_> {
    pub(super) fn take_up_goal(&mut self, intentions: &mut Vec<Intention>) {
        let Some((goal, binding)) = self.actor().best_goal(intentions) else { return };
        let mut motive = Motive::default();
        self.actor().explain(&self.town.goals[goal].gate, &binding, &mut motive);
        let other = binding.get(1).filter(|_| self.program.model.life.goals[goal].roles.len() > 1);
        self.raise_goal(goal, other, motive, intentions);
    }

    /// They go and find someone, unless they have better to do or have only just tried.
    pub fn look_for(&mut self, goal: usize, other: CharacterId, reason: Reason) {
        self.with_intentions(|turn, intentions| {
            let priority = turn.program.model.life.goals[goal].priority;
            if turn.view().now() >= turn.resident().rests[goal].0
                && foremost(intentions).is_none_or(|at| intentions[at].priority < priority)
            {
                turn.raise_goal(goal, Some(other), Motive { reasons: vec![reason], ..Motive::default() }, intentions);
                turn.rest_from(goal, 1);
            }
        });
    }

    pub(super) fn raise_goal(
        &mut self,
        goal: usize,
        other: Option<CharacterId>,
        mut motive: Motive,
        intentions: &mut Vec<Intention>,
    ) {
        let (written, mut frame, mut episode) = (&self.program.model.life.goals[goal], Frame::new(Some(goal)), None);
        match self.actor().next_plan(other, &mut frame, &mut episode, &mut motive) {
            // What is wished for holds already, which is no event.
            Ok(_) if frame.steps.is_empty() => self.rest_from(goal, 0),
            Ok(plan) => {
                frame.event = self.tell_plan(other, &frame, narration::SET_OUT, plan, motive);
                let (priority, alongside, since) = (written.priority, written.alongside, self.view().now());
                let intention = Intention {
                    priority,
                    alongside,
                    other,
                    since,
                    frames: vec![frame],
                    progress: Progress::default(),
                    episode,
                };
                self.adopt(intention, intentions);
            }
            Err(hitch) => {
                self.tell_failure(other, &frame, hitch, motive);
                self.back_off(goal);
            }
        }
    }

    /// What the new intention interrupts waits for it, or is dropped.
    pub(super) fn adopt(&mut self, new: Intention, intentions: &mut Vec<Intention>) {
        for outranked in
            intentions.iter_mut().filter(|old| !new.alongside && !old.alongside && old.priority < new.priority)
        {
            self.interrupt(outranked);
        }
        intentions.reserve_exact(1);
        intentions.push(new);
    }

    pub(super) fn interrupt(&mut self, intention: &mut Intention) {
        self.suspend(intention);
        if intention.goal().is_none_or(|goal| !self.program.model.life.goals[goal].resumes) {
            self.end(intention);
        }
    }

    pub(super) fn give_up(&mut self, intentions: &mut Vec<Intention>) {
        for intention in intentions.iter_mut() {
            if self.actor().is_given_up(intention) {
                self.end(intention);
            }
        }
        intentions.retain(|intention| !intention.frames.is_empty());
    }

    /// Ends an intention that has not failed.
    pub(super) fn end(&mut self, intention: &mut Intention) {
        self.suspend(intention);
        if let Some(goal) = intention.goal() {
            // A goal that took no time would be raised at every glance.
            if intention.since == self.view().now() {
                self.rest_from(goal, 0);
            }
            let rested = intention.since + Step::from(self.program.model.life.goals[goal].rest);
            let (until, failures) = &mut self.resident().rests[goal];
            (*until, *failures) = (rested.max(*until), 0);
        }
        self.judge(intention, intention.frames.first().map(|root| root.event));
        intention.frames.clear();
    }

    /// Learns from an intention that is over, if any plan of it was chosen by habit.
    pub(super) fn judge(&mut self, intention: &mut Intention, experience: Option<EventId>) {
        if let Some((episode, experience)) = intention.episode.take().zip(experience) {
            let habits = self.learning.judge(self.commit.view(), self.me, episode, experience);
            self.commit.record_all(habits);
        }
    }

    pub(super) fn back_off(&mut self, goal: usize) {
        let (_, failures) = &mut self.resident().rests[goal];
        let before = std::mem::replace(failures, failures.saturating_add(1));
        self.rest_from(goal, before);
    }

    /// A quarter of an hour, doubled some times.
    fn rest_from(&mut self, goal: usize, doublings: u8) {
        let until = self.view().now() + Step::from(self.town.clock.minutes(f64::from(15 << doublings.min(4))));
        self.resident().rests[goal].0 = until;
        self.end_calm();
    }
}
