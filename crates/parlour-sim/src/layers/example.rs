//! The small layer that `docs/architecture.md` walks through. It is built only for its tests.

use parlour_core::{ByPerson, CharacterId, EventId, Key, Step};
use parlour_model::{Name, Operation, Span, narration};
use parlour_rules::Binding;

use crate::commit::Occasion;
use crate::record::{Gist, Happening};
use crate::view::View;

/// Steps without an exchange, after which someone is lonely.
const PATIENCE: Step = 50;

#[derive(Clone, Default)]
pub(crate) struct Loneliness {
    /// When, and in which event.
    last_met: ByPerson<(Step, Option<EventId>)>,
}

impl Loneliness {
    pub fn meet(&mut self, view: View, person: CharacterId, event: Option<EventId>) {
        *self.last_met.entry(person) = (view.now(), event);
    }

    pub fn depart(&mut self, leaver: CharacterId) {
        self.last_met.remove(leaver);
    }

    pub fn keep_up(&self, view: View) -> Vec<Occasion> {
        let mut occasions = Vec::new();
        let Ok(lonely) = view.program.vocabulary.fact(&Name::new("lonely", Span::NOWHERE)) else { return occasions };
        // The cast includes the dead, and those who are off stage.
        for person in view.cast().filter(|&person| view.is_onstage(person) && !view.has(lonely, person)) {
            let (step, event) = self.last_met[person];
            if view.now() - step >= PATIENCE {
                occasions.push(Occasion {
                    writes: vec![(Key::personal(lonely, person), Operation::START)],
                    causes: Vec::from_iter(event),
                    ..Occasion::new(Happening::Change, Binding::of([person]), Gist::phrase(narration::CHANGE))
                });
            }
        }
        occasions
    }
}

#[cfg(test)]
mod tests {
    use parlour_model::{Character, FactKind, Reach, Sort, World};

    use super::*;
    use crate::{Simulation, Start};

    #[test]
    fn the_manual_has_it_as_it_is_here() {
        let manual = include_str!("../../../../docs/architecture.md");
        let shown = manual.split("```rust\n").nth(1).and_then(|rest| rest.split("```").next()).unwrap();
        assert!(shown.contains("fn keep_up") && include_str!("example.rs").contains(shown));
    }

    #[test]
    fn each_is_lonely_fifty_steps_after_their_last_exchange() {
        let name = |text| Name::new(text, Span::NOWHERE);
        let model = World {
            facts: vec![FactKind::new(name("lonely"), Sort::Status, Reach::Personal)],
            characters: ["Ada", "Ben", "Cy"].map(|id| Character::new(name(id))).into(),
            ..World::default()
        };
        let start = Start { seed: 1, cast: None, strategy: Default::default() };
        let (mut simulation, mut layer) =
            (Simulation::new(model, start, &mut Vec::new()).unwrap(), Loneliness::default());
        let mut lonely = Vec::new();
        for step in 0..100 {
            if step == 20 {
                layer.meet(simulation.view(), CharacterId(1), None);
                simulation.remove(CharacterId(2), None).unwrap();
                layer.depart(CharacterId(2));
            }
            lonely.extend(layer.keep_up(simulation.view()).iter().map(|occasion| (step, occasion.writes[0].0.first.0)));
            simulation.step().unwrap();
        }
        // Nothing here applies the occasions, so each is offered again until the end.
        assert_eq!(
            [0, 1, 2].map(|id| lonely.iter().find(|found| found.1 == id).map(|found| found.0)),
            [Some(50), Some(70), None]
        );
    }
}
