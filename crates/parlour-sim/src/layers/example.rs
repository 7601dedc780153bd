//! The small layer that `docs/architecture.md` walks through. It is built only for its tests.

use parlour_core::{ByPerson, CharacterId, Key, Step};
use parlour_model::{Name, Operation, Span, narration};
use parlour_rules::Binding;

use crate::commit::Occasion;
use crate::record::{Gist, Happening};
use crate::view::View;

/// Steps without an exchange, after which someone is lonely.
const PATIENCE: Step = 50;

#[derive(Clone, Default)]
pub(crate) struct Loneliness {
    last_met: ByPerson<Step>,
}

impl Loneliness {
    pub fn meet(&mut self, view: View, person: CharacterId) {
        *self.last_met.entry(person) = view.now();
    }

    pub fn depart(&mut self, leaver: CharacterId) {
        self.last_met.remove(leaver);
    }

    pub fn keep_up(&self, view: View) -> Vec<Occasion> {
        let mut occasions = Vec::new();
        let Ok(lonely) = view.program.vocabulary.fact(&Name::new("lonely", Span::NOWHERE)) else { return occasions };
        for person in view.cast() {
            if view.now() - self.last_met[person] == PATIENCE {
                let occasion = Occasion::new(Happening::Change, Binding::of([person]), Gist::phrase(narration::CHANGE));
                occasions
                    .push(Occasion { writes: vec![(Key::personal(lonely, person), Operation::START)], ..occasion });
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
                layer.meet(simulation.view(), CharacterId(1));
                simulation.remove(CharacterId(2), None).unwrap();
                layer.depart(CharacterId(2));
            }
            lonely.extend(layer.keep_up(simulation.view()).iter().map(|occasion| (step, occasion.writes[0].0.first.0)));
            simulation.step().unwrap();
        }
        assert_eq!(lonely, [(50, 0), (70, 1)]);
    }
}
