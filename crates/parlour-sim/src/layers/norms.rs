//! What is forbidden, and the event of a breach. This layer has no state.

use parlour_core::{EventId, KindId};
use parlour_model::{Modality, narration};
use parlour_rules::{Binding, Evidence};

use crate::commit::Occasion;
use crate::program::Program;
use crate::record::{Gist, Happening};
use crate::view::View;

pub(crate) struct Breach {
    pub precept: usize,
    /// Those whom it binds.
    pub people: Binding,
    /// The facts by which it does.
    pub evidence: Vec<Evidence>,
}

/// The breach that it would be for some people to do a deed now.
pub(crate) fn forbidden(view: View, deed: KindId, people: Binding) -> Option<Breach> {
    let outlook = view.outlook(people[0]);
    let reader = view.reader(&outlook);
    let holding = |modality| {
        for (at, precept) in view.program.precepts.iter().enumerate() {
            if precept.deed == deed && precept.modality == modality {
                let people = Binding::of(people.people().take(1 + usize::from(precept.directed)));
                if let Some(found) = reader.first(&precept.pattern, &people) {
                    return Some(Breach { precept: at, people, evidence: reader.evidence(&precept.pattern, &found) });
                }
            }
        }
        None
    };
    holding(Modality::Forbids).filter(|_| holding(Modality::Permits).is_none())
}

impl Breach {
    /// Its norm's place among the model's.
    pub fn norm(&self, program: &Program) -> usize {
        program.precepts[self.precept].norm
    }

    pub fn occasion(self, program: &Program, cause: Option<EventId>) -> Occasion {
        let name = program.model.institution.norms[self.norm(program)].called.as_plain().unwrap_or_default();
        Occasion {
            scene: Some(program.precepts[self.precept].breach),
            evidence: self.evidence,
            causes: cause.into_iter().collect(),
            ..Occasion::new(Happening::Breach, self.people, Gist::handed(narration::BREACH, [name]))
        }
    }
}
