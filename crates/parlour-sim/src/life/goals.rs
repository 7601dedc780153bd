//! Which goal someone takes up, and when they drop one.

use parlour_core::{CharacterId, EventId, Outlook};
use parlour_model::{Number, narration};
use parlour_rules::{Binding, Evidence, Reader};

use super::{Actor, Frame, Intention, Progress, foremost};
use crate::decide::Filling;
use crate::program::Node;
use crate::record::Reason;
use crate::simulation::Simulation;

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
        let reader = Reader::new(&outlook);
        self.add_node_reasons(&reader, gate, binding, &mut grounds.reasons);
        grounds.evidence.extend(reader.evidence(&gate.pattern, binding));
    }

    /// The people to try some conditions for: someone alone, or with each who is within reach.
    pub(super) fn castings(&self, me: CharacterId, reach: Option<u32>) -> impl Iterator<Item = Binding> {
        let pairs =
            reach.into_iter().flat_map(move |reach| self.nearby(me, reach)).map(move |other| Binding::of([me, other]));
        pairs.chain(reach.is_none().then(|| Binding::of([me])))
    }

    pub(super) fn take_up_goal(&mut self, actor @ Actor { program, town, me }: Actor, intentions: &mut Vec<Intention>) {
        let outlook = self.outlook(me);
        let (reader, rests) = (Reader::new(&outlook), &self.life.people[me.index()].rests);
        let (under_way, mut best) = (foremost(intentions).map(|at| intentions[at].priority), None);
        for (at, (aim, written)) in town.aims.iter().zip(&program.model.life.aims).enumerate() {
            if written.is_passive
                || !(written.alongside || under_way.is_none_or(|priority| written.priority > priority))
                || rests[at].0 > self.now()
                || intentions.iter().any(|own| own.aim() == Some(at))
            {
                continue;
            }
            let found = self.opening_of(&reader, &aim.gate, me, self.castings(me, aim.reach));
            if let Some(Filling { binding, weight }) = found.filter(|own| own.weight >= Number::ZERO) {
                let draw = self.own_stream("goal", me).with(aim.gate.fingerprint).draw();
                best = best.max(Some((written.priority, weight, draw, at, binding)));
            }
        }
        if let Some((.., aim, binding)) = best {
            let mut grounds = Grounds::default();
            self.add_grounds(&town.aims[aim].gate, &binding, &mut grounds);
            self.raise_goal(
                actor,
                aim,
                binding.get(1).filter(|_| program.model.life.aims[aim].roles.len() > 1),
                grounds,
                intentions,
            );
        }
    }

    pub(super) fn raise_goal(
        &mut self,
        actor: Actor,
        aim: usize,
        other: Option<CharacterId>,
        mut grounds: Grounds,
        intentions: &mut Vec<Intention>,
    ) {
        let (written, mut frame) = (&actor.program.model.life.aims[aim], Frame::new(Some(aim)));
        let mut episode = None;
        match self.next_plan(actor, other, &mut frame, &mut episode, &mut grounds) {
            // What is wished for holds already, which is no event.
            Ok(_) if frame.legs.is_empty() => self.rest_from(actor, aim, Some(0)),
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
                self.back_off(actor, aim);
            }
        }
    }

    /// What the new intention interrupts waits for it, or is dropped.
    pub(super) fn adopt(&mut self, actor: Actor, new: Intention, intentions: &mut Vec<Intention>) {
        let outranked =
            intentions.iter_mut().filter(|own| !new.alongside && !own.alongside && own.priority < new.priority);
        outranked.for_each(|own| self.interrupt(actor, own));
        intentions.push(new);
    }

    pub(super) fn interrupt(&mut self, actor: Actor, intention: &mut Intention) {
        self.suspend(actor, intention);
        if intention.aim().is_none_or(|aim| !actor.program.model.life.aims[aim].resumes) {
            self.end(actor, intention);
        }
    }

    pub(super) fn give_up(&mut self, actor: Actor, intentions: &mut Vec<Intention>) {
        for intention in intentions.iter_mut() {
            let pattern = intention.aim().and_then(|aim| actor.town.aims[aim].give_up.as_ref());
            let is_gone = intention.other.is_some_and(|other| !self.is_onstage(other));
            if is_gone || pattern.is_some_and(|pattern| self.fits(pattern, actor.with(intention.other))) {
                self.end(actor, intention);
            }
        }
        intentions.retain(|own| !own.frames.is_empty());
    }

    /// Ends an intention that has not failed.
    pub(super) fn end(&mut self, actor: Actor, intention: &mut Intention) {
        self.suspend(actor, intention);
        if let Some(aim) = intention.aim() {
            // A goal that took no time would be raised at every glance.
            self.rest_from(actor, aim, (intention.since == self.now()).then_some(0));
            let rest = &mut self.resident(actor.me).rests[aim];
            *rest = (rest.0.max(intention.since + i64::from(actor.program.model.life.aims[aim].rest)), 0);
        }
        if let Some((episode, root)) = intention.episode.take().zip(intention.frames.first()) {
            self.judge(actor.me, episode, root.event);
        }
        intention.frames.clear();
    }

    pub(super) fn back_off(&mut self, actor: Actor, aim: usize) {
        let failures = &mut self.resident(actor.me).rests[aim].1;
        let before = std::mem::replace(failures, failures.saturating_add(1));
        self.rest_from(actor, aim, Some(before));
    }

    /// A quarter of an hour, doubled some times.
    fn rest_from(&mut self, actor: Actor, aim: usize, doublings: Option<u8>) {
        if let Some(doublings) = doublings {
            self.resident(actor.me).rests[aim].0 = self.after(actor.town, f64::from(15 << doublings.min(4)));
        }
    }
}
