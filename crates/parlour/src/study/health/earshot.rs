//! Lines that are spoken to someone who cannot hear them.

use std::collections::BTreeMap;

use parlour_core::{EventId, Viewpoint};
use parlour_model::{Sense, Span};
use parlour_sim::{Happening, Simulation};

use super::{Finding, Symptom};
use crate::World;

/// By the scene's id: its name and place, and the first speaker and listener who were too far apart.
#[derive(Debug, Default)]
pub(super) struct Unheard(BTreeMap<String, (String, Span, [String; 2])>);

impl Unheard {
    /// Goes by where people stand as a step ends, which is when triggers fire.
    pub fn listen(&mut self, simulation: &Simulation, first: u64) {
        let (program, surroundings) = (simulation.program(), simulation.view().facts().surroundings());
        for event in simulation.view().chronicle().from(EventId(first as u32)).filter(|_| program.town.is_some()) {
            let Some(credit) = event.detail.credit.as_ref().filter(|credit| !self.0.contains_key(&credit.id)) else {
                continue;
            };
            let is_approach = match event.detail.happening {
                Happening::Trigger | Happening::Breach => false,
                Happening::Exchange(_) | Happening::Activity => true,
                _ => continue,
            };
            for (speaker, listener) in event.detail.voices().filter_map(|(speaker, listener)| speaker.zip(listener)) {
                // Those two were together as it began, and may have walked on since.
                let have_met = is_approach
                    && [speaker, listener].iter().all(|&own| [event.actor, event.target].contains(&Some(own)));
                let is_close = [Sense::Hearing, Sense::Nearness]
                    .iter()
                    .any(|&sense| surroundings.senses(listener, sense, speaker, None));
                if speaker != listener && !have_met && !is_close {
                    let names = [speaker, listener].map(|person| simulation.view().roster().id(person).to_owned());
                    self.0.entry(credit.id.clone()).or_insert((credit.name.clone(), credit.span, names));
                }
            }
        }
    }

    pub fn add(&mut self, other: Self) {
        for (id, example) in other.0 {
            self.0.entry(id).or_insert(example);
        }
    }

    pub fn findings(&self, world: &World) -> impl Iterator<Item = Finding> {
        self.0.iter().map(|(id, (name, span, [speaker, listener]))| Finding {
            symptom: Symptom::OutOfEarshot,
            id: id.clone(),
            text: format!(
                "in \"{name}\", {speaker} speaks to {listener}, who is out of earshot; add a condition such as `x is near y`"
            ),
            blocked_by: None,
            source: world.source(*span),
        })
    }
}
