//! Which goal someone takes up, and when they drop one.

use parlour_core::{CharacterId, EventId, KindId, Outlook, Privity, Viewpoint};
use parlour_model::{Number, narration};
use parlour_rules::{Binding, Evidence, Pattern, Reader};

use super::{Actor, Frame, Intention, Progress, foremost};
use crate::decide::Filling;
use crate::program::Node;
use crate::record::Reason;
use crate::simulation::Simulation;

/// So few people are quicker to go through than whoever is near.
const FEW: usize = 16;

/// Why a goal or a plan was chosen.
#[derive(Default)]
pub(super) struct Grounds {
    pub reasons: Vec<Reason>,
    pub evidence: Vec<Evidence>,
    pub cause: Option<EventId>,
    /// The experiences behind a habit.
    pub lessons: Vec<EventId>,
}

impl Simulation {
    /// The best way of meeting a gate's conditions, with its score.
    pub(super) fn opening_of(
        &self,
        reader: &Reader<Outlook>,
        gate: &Node,
        me: CharacterId,
        given: impl Iterator<Item = Binding>,
    ) -> Option<Filling> {
        let fillings =
            given.flat_map(|binding| self.fillings(reader, gate, &[Filling { binding, weight: Number::ZERO }]));
        let fillings: Vec<_> = fillings.collect();
        let best = if fillings.len() > 1 { self.best_filling(&fillings) } else { fillings.first().copied() }?;
        Some(Filling { weight: best.weight + self.fit(gate, me), ..best })
    }

    pub(super) fn add_grounds(&self, gate: &Node, binding: &Binding, grounds: &mut Grounds) {
        let outlook = self.outlook(binding[0]);
        let reader = self.reader(&outlook);
        self.add_node_reasons(&reader, gate, binding, &mut grounds.reasons);
        grounds.evidence.extend(reader.evidence(&gate.pattern, binding));
    }

    /// The people to try some conditions for: someone alone, or with each who is within reach and might fit.
    pub(super) fn castings(&self, me: CharacterId, reach: Option<u32>, pattern: &Pattern) -> Vec<Binding> {
        let Some(reach) = reach else { return vec![Binding::of([me])] };
        let is_public = |kind: &KindId| {
            self.program.knowledge.as_ref().is_none_or(|own| own.privity[kind.index()] == Privity::Everyone)
        };
        let rarest =
            pattern.required_of(1).filter(is_public).map(|kind| self.facts().holders(kind)).min_by_key(|own| own.len());
        let pair = |other: CharacterId| Binding::of([me, other]);
        match rarest.filter(|own| own.len() <= FEW && self.facts().surroundings.reported.is_empty()) {
            Some(few) => {
                few.iter().map(|own| own.1).filter(|&other| self.is_within(me, other, reach)).map(pair).collect()
            }
            None => self.nearby(me, reach).map(pair).collect(),
        }
    }

    /// The goal that someone would take up now, and the people whom it is about.
    pub(super) fn best_goal(
        &self,
        Actor { program, town, me, .. }: Actor,
        intentions: &[Intention],
    ) -> Option<(usize, Binding)> {
        let outlook = self.outlook(me);
        let (reader, rests) = (self.reader(&outlook), &self.life.people[me.index()].rests);
        let (under_way, mut best) = (foremost(intentions).map(|at| intentions[at].priority), None);
        for (at, (goal, written)) in town.goals.iter().zip(&program.model.life.goals).enumerate() {
            if written.is_passive
                || !(written.alongside || under_way.is_none_or(|priority| written.priority > priority))
                || (written.alongside && self.is_asleep(me))
                || rests[at].0 > self.now()
                || intentions.iter().any(|own| own.goal() == Some(at))
            {
                continue;
            }
            let alone = Binding::of([me]);
            let found = match goal.reach {
                // Nearly every goal fails on its conditions, which takes no list to find out.
                None => reader
                    .first(&goal.gate.pattern, &alone)
                    .and_then(|_| self.opening_of(&reader, &goal.gate, me, [alone].into_iter())),
                reach => {
                    self.opening_of(&reader, &goal.gate, me, self.castings(me, reach, &goal.gate.pattern).into_iter())
                }
            };
            if let Some(Filling { binding, weight }) = found.filter(|own| own.weight >= Number::ZERO) {
                let draw = self.own_stream("goal", me).with(goal.gate.fingerprint).draw();
                best = best.max(Some((written.priority, weight, draw, at, binding)));
            }
        }
        best.map(|(.., goal, binding)| (goal, binding))
    }

    pub(super) fn take_up_goal(&mut self, actor @ Actor { program, town, .. }: Actor, intentions: &mut Vec<Intention>) {
        if let Some((goal, binding)) = self.best_goal(actor, intentions) {
            let mut grounds = Grounds::default();
            self.add_grounds(&town.goals[goal].gate, &binding, &mut grounds);
            self.raise_goal(
                actor,
                goal,
                binding.get(1).filter(|_| program.model.life.goals[goal].roles.len() > 1),
                grounds,
                intentions,
            );
        }
    }

    pub(super) fn raise_goal(
        &mut self,
        actor: Actor,
        goal: usize,
        other: Option<CharacterId>,
        mut grounds: Grounds,
        intentions: &mut Vec<Intention>,
    ) {
        let (written, mut frame) = (&actor.program.model.life.goals[goal], Frame::new(Some(goal)));
        let mut episode = None;
        match self.next_plan(actor, other, &mut frame, &mut episode, &mut grounds) {
            // What is wished for holds already, which is no event.
            Ok(_) if frame.legs.is_empty() => self.rest_from(actor, goal, Some(0)),
            Ok(name) => {
                frame.event = self.tell_plan(actor, other, &frame, narration::SET_OUT, name, grounds);
                let (priority, alongside, since) = (written.priority, written.alongside, self.now());
                self.adopt(
                    actor,
                    Intention {
                        priority,
                        alongside,
                        other,
                        since,
                        frames: vec![frame],
                        progress: Progress::default(),
                        episode,
                    },
                    intentions,
                );
            }
            Err(hitch) => {
                self.tell_failure(actor, other, &frame, hitch, grounds);
                self.back_off(actor, goal);
            }
        }
    }

    /// What the new intention interrupts waits for it, or is dropped.
    pub(super) fn adopt(&mut self, actor: Actor, new: Intention, intentions: &mut Vec<Intention>) {
        let outranked =
            intentions.iter_mut().filter(|own| !new.alongside && !own.alongside && own.priority < new.priority);
        outranked.for_each(|own| self.interrupt(actor, own));
        intentions.reserve_exact(1);
        intentions.push(new);
    }

    pub(super) fn interrupt(&mut self, actor: Actor, intention: &mut Intention) {
        self.suspend(actor, intention);
        if intention.goal().is_none_or(|goal| !actor.program.model.life.goals[goal].resumes) {
            self.end(actor, intention);
        }
    }

    pub(super) fn is_given_up(&self, actor: Actor, intention: &Intention) -> bool {
        let pattern = intention.goal().and_then(|goal| actor.town.goals[goal].give_up.as_ref());
        intention.other.is_some_and(|other| !self.is_onstage(other))
            || pattern.is_some_and(|pattern| self.fits(pattern, actor.with(intention.other)))
    }

    pub(super) fn give_up(&mut self, actor: Actor, intentions: &mut Vec<Intention>) {
        for intention in intentions.iter_mut() {
            if self.is_given_up(actor, intention) {
                self.end(actor, intention);
            }
        }
        intentions.retain(|own| !own.frames.is_empty());
    }

    /// Ends an intention that has not failed.
    pub(super) fn end(&mut self, actor: Actor, intention: &mut Intention) {
        self.suspend(actor, intention);
        if let Some(goal) = intention.goal() {
            // A goal that took no time would be raised at every glance.
            self.rest_from(actor, goal, (intention.since == self.now()).then_some(0));
            let rest = &mut self.resident(actor.me).rests[goal];
            *rest = (rest.0.max(intention.since + i64::from(actor.program.model.life.goals[goal].rest)), 0);
        }
        if let Some((episode, root)) = intention.episode.take().zip(intention.frames.first()) {
            self.judge(actor.me, episode, root.event);
        }
        intention.frames.clear();
    }

    pub(super) fn back_off(&mut self, actor: Actor, goal: usize) {
        let failures = &mut self.resident(actor.me).rests[goal].1;
        let before = std::mem::replace(failures, failures.saturating_add(1));
        self.rest_from(actor, goal, Some(before));
    }

    /// A quarter of an hour, doubled some times.
    fn rest_from(&mut self, actor: Actor, goal: usize, doublings: Option<u8>) {
        if let Some(doublings) = doublings {
            self.resident(actor.me).rests[goal].0 = self.after(actor.town, f64::from(15 << doublings.min(4)));
        }
    }
}
