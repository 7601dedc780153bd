//! A habit as a term of a decision.

use std::sync::Arc;

use parlour_core::{CharacterId, EventId};
use parlour_mind::learning::{Bucket, draw};
use parlour_model::{Number, Way};
use parlour_rules::Binding;
use smallvec::SmallVec;

use super::{Context, Learning, Marker};
use crate::decision::Move;
use crate::program::Program;
use crate::record::{Credit, Reason};
use crate::text::words;
use crate::view::View;

/// The option that someone's markers have drawn.
#[derive(Clone, Copy)]
pub(crate) struct Pull<'a> {
    person: CharacterId,
    context: Context,
    marker: Option<&'a Marker>,
    bucket: Bucket,
    pub way: usize,
    pub weight: Number,
}

impl Learning {
    /// Draws among the options that someone learns and that are open.
    pub(crate) fn pull(
        &self,
        view: View,
        person: CharacterId,
        context: Context,
        purpose: u64,
        is_open: impl Fn(Way) -> bool,
    ) -> Option<Pull<'_>> {
        let (rules, markers) = (&view.program.learning, &self.learners[person].markers);
        let learned = rules.temperaments[context.temperament].ways.iter().copied();
        let mut open = learned.filter(|&way| is_open(rules.ways[way].way));
        let value = |way| markers.get(&(context, way)).map_or(0.0, |marker| f64::from(marker.value) / 1000.0);
        let values: SmallVec<[_; 16]> = open.clone().map(value).collect();
        let (at, bucket) = draw(&values, view.own_stream("habit", person).with(purpose))?;
        let (way, weight) = (open.nth(at)?, view.program.model.learning.temperaments[context.temperament].weight);
        Some(Pull { person, context, marker: markers.get(&(context, way)), bucket, way, weight })
    }

    /// A way's place among the program's, if it is one that someone learns, with the context that they are in.
    #[inline]
    pub(super) fn learned(&self, program: &Program, person: CharacterId, way: Way) -> Option<(Context, usize)> {
        let (rules, context) = (&program.learning, self.learners[person].context?);
        let mut ways = rules.temperaments[context.temperament].ways.iter().copied();
        Some((context, ways.find(|&at| rules.ways[at].way == way)?))
    }

    /// The actor's habit, if it draws this exchange.
    #[inline(always)]
    pub(crate) fn pull_to_begin(&self, view: View, made: Move) -> Option<Pull<'_>> {
        self.learners[made.actor].context?;
        let exchange = Way::Exchange(view.program.exchanges[made.exchange].source);
        let (context, way) = self.learned(view.program, made.actor, exchange)?;
        self.pull(view, made.actor, context, 0, |way| matches!(way, Way::Exchange(_))).filter(|pull| pull.way == way)
    }

    /// The responder's habit, whose weight is below zero if it draws a refusal.
    pub(crate) fn pull_to_answer(&self, view: View, made: Move) -> Option<Pull<'_>> {
        let exchange = Some(&view.program.exchanges[made.exchange]).filter(|exchange| exchange.refusable)?;
        let (context, accepting) = self.learned(view.program, made.target, Way::Answer(exchange.source, true))?;
        let is_answer = |way| matches!(way, Way::Answer(at, _) if at == exchange.source);
        let pull = self.pull(view, made.target, context, exchange.root.fingerprint, is_answer)?;
        Some(Pull { weight: if pull.way == accepting { pull.weight } else { -pull.weight }, ..pull })
    }
}

impl<'a> Pull<'a> {
    /// The experiences that have shaped its marker most.
    pub fn lessons(self) -> impl Iterator<Item = EventId> + use<'a> {
        self.marker.into_iter().flat_map(|marker| &marker.shaped_by).map(|&(experience, _)| experience)
    }

    pub fn reason(self, view: View) -> Reason {
        let program = view.program;
        let (temperament, way) =
            (&program.model.learning.temperaments[self.context.temperament], program.way_name(self.way));
        let marker = Number::from_thousandths(self.marker.map_or(0, |marker| marker.value.into()));
        let met = self.context.goals_met(temperament).collect::<Vec<_>>().join(", ");
        let verdict = match self.bucket {
            Bucket::Good => "why.good_habit",
            Bucket::Neutral => "why.neutral_habit",
            Bucket::Bad => "why.bad_habit",
        };
        let given = if met.is_empty() { words(view, "why.no_soft_goal", &[]) } else { met };
        let name = words(view, verdict, &[way, &marker.to_string(), &given]);
        let credit = Credit { id: format!("habit/{way}"), name, span: temperament.name.span, ..Credit::default() };
        Reason {
            rule: Arc::new(credit),
            binding: Binding::of([self.person]),
            matches: 1,
            weight: self.weight,
            evidence: Vec::new(),
        }
    }
}
