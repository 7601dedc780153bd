//! What is forbidden, and the event of a breach.

use std::sync::Arc;

use parlour_core::{EventId, KindId};
use parlour_model::{Modality, narration};
use parlour_rules::{Binding, Evidence};

use crate::act::Occasion;
use crate::record::Happening;
use crate::simulation::Simulation;

/// A precept, the people whom it binds, and the facts by which it does.
pub(crate) type Breach = (usize, Binding, Vec<Evidence>);

impl Simulation {
    /// The breach that it would be for some people to do a deed now.
    pub(crate) fn forbidden(&self, deed: KindId, people: Binding) -> Option<Breach> {
        let outlook = self.outlook(people[0]);
        let (reader, precepts) = (self.reader(&outlook), &self.program.precepts);
        let holding = |modality| {
            precepts.iter().enumerate().filter(|(_, own)| own.deed == deed && own.modality == modality).find_map(
                |(at, own)| {
                    let bound = Binding::of(people.people().take(1 + usize::from(own.directed)));
                    reader.first(&own.pattern, &bound).map(|found| (at, bound, reader.evidence(&own.pattern, &found)))
                },
            )
        };
        holding(Modality::Forbids).filter(|_| holding(Modality::Permits).is_none())
    }

    /// The name of the norm that forbids an exchange, if one does.
    pub fn norm_against(&self, made: crate::Move) -> Option<&str> {
        let (precept, ..) = self.forbidden(self.program.exchanges[made.exchange].label, made.binding())?;
        Some(&self.program.model.institution.norms[self.program.precepts[precept].norm].name.text)
    }

    pub(crate) fn breach(&mut self, (precept, people, evidence): Breach, cause: Option<EventId>) {
        let program = Arc::clone(&self.program);
        let precept = &program.precepts[precept];
        let name = program.model.institution.norms[precept.norm].called.as_plain().unwrap_or_default();
        let occasion = Occasion::new(Happening::Breach, people, (narration::BREACH, name));
        self.happen(Occasion {
            scene: Some(precept.breach),
            evidence,
            causes: cause.into_iter().collect(),
            ..occasion
        });
    }
}
