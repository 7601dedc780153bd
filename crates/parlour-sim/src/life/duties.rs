//! Obligations: taking them on, meeting them, and letting them lapse.

use parlour_core::{CharacterId, KindId};
use parlour_model::Modality;
use parlour_rules::Reader;

use super::goals::Grounds;
use super::{Actor, Duty, Intention};
use crate::simulation::Simulation;

impl Simulation {
    pub(super) fn mind_duties(&mut self, actor @ Actor { program, me, .. }: Actor, intentions: &mut Vec<Intention>) {
        let (now, mut duties) = (self.now(), std::mem::take(&mut self.resident(me).duties));
        for duty in duties.iter_mut().filter(|own| own.due.is_some_and(|due| due <= now)) {
            duty.due = None;
            let aim = program.precepts[duty.precept].aim;
            intentions
                .iter_mut()
                .filter(|own| own.aim() == aim && own.other == duty.other)
                .for_each(|own| self.end(actor, own));
            if duty.other.is_none_or(|other| self.is_onstage(other)) {
                self.breach((duty.precept, actor.with(duty.other), Vec::new()), None);
            }
        }
        intentions.retain(|own| !own.frames.is_empty());
        // A duty that is over is kept while its conditions hold, so that it does not begin again.
        duties.retain(|own| {
            own.due.is_some() || self.fits(&program.precepts[own.precept].pattern, actor.with(own.other))
        });
        for (at, precept) in program.precepts.iter().enumerate() {
            let (Modality::Obliges(within), Some(aim)) = (precept.modality, precept.aim) else { continue };
            if duties.iter().any(|own| own.precept == at && own.due.is_some()) {
                continue;
            }
            let outlook = self.outlook(me);
            let (reader, mut found) = (Reader::new(&outlook), Vec::new());
            self.castings(me, precept.reach)
                .for_each(|given| reader.each(&precept.pattern, &given, |binding| found.push(*binding)));
            let other_in = |binding: &parlour_rules::Binding| binding.get(1).filter(|_| precept.directed);
            let new = found
                .into_iter()
                .filter(|binding| !duties.iter().any(|own| (own.precept, own.other) == (at, other_in(binding))));
            let Some(binding) = new.min_by_key(|binding| self.mix_people(Default::default(), binding.people()).draw())
            else {
                continue;
            };
            let grounds = Grounds { evidence: reader.evidence(&precept.pattern, &binding), ..Grounds::default() };
            duties.push(Duty { precept: at, other: other_in(&binding), due: Some(now + i64::from(within)) });
            if !self.standing(me).player {
                self.raise_goal(actor, aim, other_in(&binding), grounds, intentions);
            }
        }
        self.resident(me).duties = duties;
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
