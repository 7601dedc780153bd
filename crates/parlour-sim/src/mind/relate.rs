//! Moves relations by the emotions of one event.

use parlour_core::{CharacterId, EventId, Key, Viewpoint};
use parlour_mind::feeling::Emotions;
use parlour_mind::relations::{habituated, moved, push};
use parlour_model::{Number, Operation, RELATIONS, narration};
use parlour_rules::Binding;

use super::feel::Reaction;
use crate::act::Occasion;
use crate::record::Happening;
use crate::simulation::Simulation;

impl Simulation {
    /// Each person's relations move toward those who took part, and toward whoever caused an emotion of theirs.
    pub(crate) fn relate(&mut self, reactions: &[Reaction], source: EventId) {
        let Some([liking, dominance, _, solidarity]) = self.program.vocabulary.relations else { return };
        let engaged: Vec<_> = reactions.iter().filter(|own| own.engaged).collect();
        for mine in reactions {
            let mut others: Vec<_> = engaged
                .iter()
                .map(|own| own.person)
                .chain(mine.triggered.iter().filter_map(|own| own.toward))
                .collect();
            self.put_in_order(&mut others);
            for other in others.into_iter().filter(|other| *other != mine.person) {
                let theirs = engaged.iter().find(|own| own.person == other);
                let push_by = |expressed: &Emotions| push(&mine.triggered, other, expressed, mine.engaged);
                let (pushed, alone) =
                    (push_by(&theirs.map(|own| own.expressed).unwrap_or_default()), push_by(&Emotions::default()));
                let turned = |kind, signed, push| {
                    Some(self.turned(Key { kind, first: mine.person, second: other }, signed, push))
                };
                let after = [
                    turned(liking, true, pushed.liking),
                    turned(dominance, true, pushed.dominance),
                    None,
                    turned(solidarity, false, pushed.solidarity),
                ];
                // Their expression is a cause only if it made a difference.
                let seen = theirs.filter(|_| pushed != alone).map(|own| own.event.unwrap_or(source));
                let causes = mine.event.filter(|_| !mine.triggered.is_empty()).into_iter().chain(seen).collect();
                self.record_relation(mine.person, other, after, causes);
            }
        }
    }

    /// A variable of a relation, after a push.
    pub(crate) fn turned(&self, key: Key, signed: bool, push: f64) -> Number {
        let (value, settings) = (self.facts().value(key).0, &self.program.model.settings);
        moved(value, signed, settings.relation_rate.to_f64() * habituated(push, value, settings.habituation))
    }

    /// Sets some of the variables of a relation, in the order of [`RELATIONS`]. It is an event if any changes.
    pub(crate) fn record_relation(
        &mut self,
        first: CharacterId,
        second: CharacterId,
        after: [Option<Number>; 4],
        causes: Vec<EventId>,
    ) {
        let (mut writes, mut greatest) = (Vec::new(), (Number::ZERO, 0));
        for (at, (kind, after)) in self.program.vocabulary.relations.into_iter().flatten().zip(after).enumerate() {
            let key = Key { kind, first, second };
            if let Some(after) = after.filter(|&after| self.store.would_show(&self.program, key, Operation::Set(after)))
            {
                let change = after - self.facts().value(key).0;
                // Liking comes first, and is what the event tells unless another moved far more.
                greatest = if change.abs() > greatest.0.abs().times(2) { (change, at) } else { greatest };
                writes.push((key, Operation::Set(after)));
            }
        }
        if !writes.is_empty() {
            let phrase =
                [narration::PREFIX, RELATIONS[greatest.1], if greatest.0 > Number::ZERO { "_up" } else { "_down" }]
                    .concat();
            self.record(Occasion {
                writes,
                causes,
                ..Occasion::new(Happening::Relation, Binding::of([first, second]), (&phrase, ""))
            });
        }
    }
}
