//! Obligations: taking them on, meeting them, and letting them lapse.

use parlour_core::{CharacterId, KindId};
use parlour_model::Modality;
use parlour_rules::Binding;

use super::goals::Motive;
use super::{Actor, Duty, Intention, Turn};
use crate::layers::norms::Breach;

impl Actor<'_> {
    pub(super) fn has_duty_to_mind(self) -> bool {
        let duties = &self.resident().duties;
        duties.iter().any(|duty| duty.due.is_some_and(|due| due <= self.view.now()) || !self.keeps(duty))
            || (0..self.view.program.precepts.len()).any(|at| self.new_duty(at, duties).is_some())
    }

    /// A duty that is over is kept while its conditions hold, so that it does not begin again.
    fn keeps(self, duty: &Duty) -> bool {
        duty.due.is_some() || self.view.fits(&self.view.program.precepts[duty.precept].pattern, self.with(duty.other))
    }

    /// What a norm now asks of them, with the goal that meets it and the people for whom it holds.
    fn new_duty(self, at: usize, duties: &[Duty]) -> Option<(Duty, usize, Binding)> {
        let (view, precept) = (self.view, &self.view.program.precepts[at]);
        let (Modality::Obliges(within), Some(goal)) = (precept.modality, precept.goal) else { return None };
        if duties.iter().any(|duty| duty.precept == at && duty.due.is_some()) {
            return None;
        }
        let outlook = view.outlook(self.me);
        let (reader, mut found) = (view.reader(&outlook), Vec::new());
        for given in self.castings(precept.reach, &precept.pattern) {
            reader.each(&precept.pattern, &given, |binding| found.push(*binding));
        }
        let other_in = |binding: &Binding| binding.get(1).filter(|_| precept.directed);
        found.retain(|binding| !duties.iter().any(|duty| (duty.precept, duty.other) == (at, other_in(binding))));
        let binding =
            found.into_iter().min_by_key(|binding| view.mix_people(Default::default(), binding.people()).draw())?;
        Some((
            Duty { precept: at, other: other_in(&binding), due: Some(view.now() + i64::from(within)) },
            goal,
            binding,
        ))
    }
}

impl Turn<'_> {
    pub(super) fn mind_duties(&mut self, intentions: &mut Vec<Intention>) {
        let (program, now, mut duties) = (self.program, self.view().now(), std::mem::take(&mut self.resident().duties));
        for duty in duties.iter_mut().filter(|duty| duty.due.is_some_and(|due| due <= now)) {
            duty.due = None;
            let goal = program.precepts[duty.precept].goal;
            for intention in
                intentions.iter_mut().filter(|intention| intention.goal() == goal && intention.other == duty.other)
            {
                self.end(intention);
            }
            if duty.other.is_none_or(|other| self.view().is_onstage(other)) {
                let breach =
                    Breach { precept: duty.precept, people: self.actor().with(duty.other), evidence: Vec::new() };
                self.commit.happen(breach.occasion(program, None));
            }
        }
        intentions.retain(|intention| !intention.frames.is_empty());
        let before = duties.len();
        duties.retain(|duty| self.actor().keeps(duty));

        for (at, precept) in program.precepts.iter().enumerate() {
            let Some((duty, goal, binding)) = self.actor().new_duty(at, &duties) else { continue };
            let view = self.view();
            let evidence = view.reader(&view.outlook(self.me)).evidence(&precept.pattern, &binding);
            duties.push(duty);
            self.end_calm();
            if !self.view().is_player(self.me) {
                self.raise_goal(goal, duty.other, Motive { evidence, ..Motive::default() }, intentions);
            }
        }
        if duties.len() < before {
            self.end_calm();
        }
        self.resident().duties = duties;
    }

    pub(super) fn meet_duties(&mut self, deed: KindId, partner: Option<CharacterId>) {
        let precepts = &self.program.precepts;
        for duty in &mut self.resident().duties {
            if precepts[duty.precept].deed == deed && (duty.other.is_none() || duty.other == partner) {
                duty.due = None;
            }
        }
    }
}
