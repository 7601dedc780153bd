//! Obligations: taking them on, meeting them, and letting them lapse.

use parlour_core::{CharacterId, KindId};
use parlour_model::Modality;
use parlour_rules::Binding;

use super::goals::Grounds;
use super::{Actor, Duty, Intention};
use crate::simulation::Simulation;

impl Simulation {
    pub(super) fn mind_duties(&mut self, actor @ Actor { program, me, .. }: Actor, intentions: &mut Vec<Intention>) {
        let (now, mut duties) = (self.now(), std::mem::take(&mut self.resident(me).duties));
        for duty in duties.iter_mut().filter(|own| own.due.is_some_and(|due| due <= now)) {
            duty.due = None;
            let goal = program.precepts[duty.precept].goal;
            intentions
                .iter_mut()
                .filter(|own| own.goal() == goal && own.other == duty.other)
                .for_each(|own| self.end(actor, own));
            if duty.other.is_none_or(|other| self.is_onstage(other)) {
                self.breach((duty.precept, actor.with(duty.other), Vec::new()), None);
            }
        }
        intentions.retain(|own| !own.frames.is_empty());
        duties.retain(|own| self.is_kept(actor, own));
        for at in 0..program.precepts.len() {
            let Some((duty, goal, binding)) = self.new_duty(actor, at, &duties) else { continue };
            let evidence = self.reader(&self.outlook(me)).evidence(&program.precepts[at].pattern, &binding);
            duties.push(duty);
            if !self.standing(me).player {
                self.raise_goal(actor, goal, duty.other, Grounds { evidence, ..Grounds::default() }, intentions);
            }
        }
        self.resident(me).duties = duties;
    }

    pub(super) fn has_duty_to_mind(&self, actor: Actor, duties: &[Duty]) -> bool {
        duties.iter().any(|own| own.due.is_some_and(|due| due <= self.now()) || !self.is_kept(actor, own))
            || (0..actor.program.precepts.len()).any(|at| self.new_duty(actor, at, duties).is_some())
    }

    /// A duty that is over is kept while its conditions hold, so that it does not begin again.
    fn is_kept(&self, actor: Actor, duty: &Duty) -> bool {
        duty.due.is_some() || self.fits(&actor.program.precepts[duty.precept].pattern, actor.with(duty.other))
    }

    /// What a norm now asks of someone, with the goal that meets it and the people for whom it holds.
    fn new_duty(&self, Actor { program, me, .. }: Actor, at: usize, duties: &[Duty]) -> Option<(Duty, usize, Binding)> {
        let precept = &program.precepts[at];
        let (Modality::Obliges(within), Some(goal)) = (precept.modality, precept.goal) else { return None };
        if duties.iter().any(|own| own.precept == at && own.due.is_some()) {
            return None;
        }
        let outlook = self.outlook(me);
        let (reader, mut found) = (self.reader(&outlook), Vec::new());
        for given in self.castings(me, precept.reach, &precept.pattern) {
            reader.each(&precept.pattern, &given, |binding| found.push(*binding));
        }
        let other_in = |binding: &Binding| binding.get(1).filter(|_| precept.directed);
        found.retain(|binding| !duties.iter().any(|own| (own.precept, own.other) == (at, other_in(binding))));
        let binding = found.into_iter().min_by_key(|own| self.mix_people(Default::default(), own.people()).draw())?;
        Some((
            Duty { precept: at, other: other_in(&binding), due: Some(self.now() + i64::from(within)) },
            goal,
            binding,
        ))
    }

    pub(super) fn meet_duties(&mut self, actor: Actor, deed: KindId, partner: Option<CharacterId>) {
        let duties = self.resident(actor.me).duties.iter_mut();
        duties
            .filter(|own| {
                actor.program.precepts[own.precept].deed == deed && (own.other.is_none() || own.other == partner)
            })
            .for_each(|own| own.due = None);
    }
}
