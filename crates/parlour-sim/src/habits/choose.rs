//! A habit as a term of a decision.

use std::sync::Arc;

use parlour_core::{CharacterId, EventId};
use parlour_mind::learning::{Bucket, draw};
use parlour_model::{Number, Way};
use parlour_rules::Binding;

use super::Context;
use crate::decide::Move;
use crate::record::{Credit, Reason};
use crate::simulation::Simulation;

/// The option that someone's markers have drawn.
#[derive(Clone, Copy)]
pub(crate) struct Pull {
    person: CharacterId,
    pub context: Context,
    pub way: usize,
    bucket: Bucket,
    pub weight: Number,
}

impl Simulation {
    /// Draws among the options that someone learns and that are `open`.
    pub(crate) fn pull(
        &self,
        person: CharacterId,
        context: Context,
        purpose: u64,
        is_open: impl Fn(Way) -> bool,
    ) -> Option<Pull> {
        let (learning, markers) = (&self.program.learning, &self.learner(person)?.markers);
        let ways = learning.temperaments[context.temperament]
            .ways
            .iter()
            .copied()
            .filter(|&way| is_open(learning.ways[way].0));
        let values: Vec<_> = ways
            .clone()
            .map(|way| markers.get(&(context, way)).map_or(0.0, |own| f64::from(own.value) / 1000.0))
            .collect();
        let (at, bucket) = draw(&values, self.own_stream("habit", person).with(purpose))?;
        Some(Pull {
            person,
            context,
            way: ways.clone().nth(at)?,
            bucket,
            weight: self.program.model.learning.temperaments[context.temperament].weight,
        })
    }

    /// A way's place among the tutor's, if it is one that someone learns, with the context that they are in.
    pub(crate) fn learned(&self, person: CharacterId, way: Way) -> Option<(Context, usize)> {
        let (learning, context) = (&self.program.learning, self.learner(person)?.context?);
        Some((
            context,
            learning.temperaments[context.temperament].ways.iter().copied().find(|&own| learning.ways[own].0 == way)?,
        ))
    }

    /// The actor's habit, if it draws this exchange.
    pub(crate) fn pull_to_begin(&self, made: Move) -> Option<Pull> {
        let (context, way) = self.learned(made.actor, Way::Exchange(self.program.exchanges[made.exchange].source))?;
        self.pull(made.actor, context, 0, |own| matches!(own, Way::Exchange(_))).filter(|own| own.way == way)
    }

    /// The responder's habit, whose weight is below zero if it draws a refusal.
    pub(crate) fn pull_to_answer(&self, made: Move) -> Option<Pull> {
        let exchange = Some(&self.program.exchanges[made.exchange]).filter(|own| own.refusable)?;
        let (context, accepting) = self.learned(made.target, Way::Answer(exchange.source, true))?;
        let pull = self.pull(
            made.target,
            context,
            exchange.root.fingerprint,
            |own| matches!(own, Way::Answer(at, _) if at == exchange.source),
        )?;
        Some(Pull { weight: if pull.way == accepting { pull.weight } else { -pull.weight }, ..pull })
    }

    /// The experiences that have shaped a pull's marker most.
    pub(crate) fn lessons(&self, pull: Pull) -> impl Iterator<Item = EventId> {
        self.learners[pull.person.index()]
            .markers
            .get(&(pull.context, pull.way))
            .into_iter()
            .flat_map(|own| &own.shaped_by)
            .map(|own| own.0)
    }

    pub(crate) fn pull_reason(&self, pull: Pull) -> Reason {
        let (temperament, way) =
            (&self.program.model.learning.temperaments[pull.context.temperament], &self.way_name(pull.way).text);
        let marker =
            self.learners[pull.person.index()].markers.get(&(pull.context, pull.way)).map_or(0, |own| own.value);
        let (marker, met) = (
            Number::from_thousandths(marker.into()),
            pull.context.goals_met(temperament).collect::<Vec<_>>().join(", "),
        );
        let verdict = match pull.bucket {
            Bucket::Good => "has gone well",
            Bucket::Neutral => "is as good as anything",
            Bucket::Bad => "has gone badly, but is worth another try",
        };
        let name = format!(
            "habit: \"{way}\" {verdict} (marker {marker}, given {})",
            if met.is_empty() { "no soft goal met" } else { &met }
        );
        let credit = Credit { id: format!("habit/{way}"), name, span: temperament.name.span, ..Credit::default() };
        Reason {
            rule: Arc::new(credit),
            binding: Binding::of([pull.person]),
            matches: 1,
            weight: pull.weight,
            evidence: Vec::new(),
        }
    }
}
