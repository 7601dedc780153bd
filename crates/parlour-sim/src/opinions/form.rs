//! First views: inherited bias, a view of each topic, a regard for each source, and subscriptions.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use parlour_core::{Cause, CharacterId, Key, KindId, Stream, Value, Viewpoint};
use parlour_mind::views::{WORTH_TAKING, agreement};
use parlour_model::{Number, Operation, Span};

use super::set;
use crate::program::OpinionRules;
use crate::simulation::Simulation;

/// A first uncertainty is drawn between these, in thousandths.
const FIRST_UNCERTAINTY: std::ops::Range<usize> = 100..900;

impl Simulation {
    /// Gives everyone whatever views they lack. Someone who is in a topic's groups has had their views of it formed.
    pub(crate) fn form_views(&mut self) {
        let program = Arc::clone(&self.program);
        let Some(opinions) = &program.opinions else { return };
        let lacking =
            |world: &Self, group| world.cast().filter(|&person| !world.is_written(group, person)).collect::<Vec<_>>();
        let mut newcomers: Vec<_> = self.cast().collect();
        newcomers.retain(|&person| opinions.topics.iter().all(|topic| !self.is_written(topic.group, person)));
        self.inherit(opinions, opinions.bias, &newcomers);
        for (at, topic) in opinions.topics.iter().enumerate() {
            let people = lacking(self, topic.group);
            self.inherit(opinions, topic.bias, &people);
            people.iter().for_each(|&person| self.form_view(opinions, at, person));
            if !people.is_empty() {
                let groups = self.find_groups(opinions, at).into_iter();
                groups.for_each(|(person, label)| self.give_if_unset(topic.group, person, label as f64 + 1.0));
            }
        }
        for source in opinions.sources.iter().filter(|source| !source.reviews.is_empty()) {
            for person in lacking(self, source.regard) {
                let attitudes =
                    source.topics.iter().map(|&topic| self.own(opinions.topics[topic].view.attitude, person));
                let regard = agreement(source.rating, attitudes.sum::<f64>() / source.topics.len() as f64);
                self.give_if_unset(source.regard, person, regard);
            }
        }
        newcomers.into_iter().for_each(|person| self.subscribe(opinions, person));
    }

    fn give_own(&mut self, (key, operation): (Key, Operation)) {
        self.give([(key, operation, Span::NOWHERE)]);
    }

    fn give_if_unset(&mut self, kind: KindId, person: CharacterId, value: f64) {
        if !self.is_written(kind, person) {
            self.give_own(set(kind, person, value));
        }
    }

    fn form_view(&mut self, opinions: &OpinionRules, topic: usize, person: CharacterId) {
        let kinds = opinions.topics[topic].view;
        let draw = self.mix_key(Stream::new(self.seed, "uncertainty"), Key::personal(kinds.uncertainty, person));
        let uncertainty = (FIRST_UNCERTAINTY.start + draw.below(FIRST_UNCERTAINTY.len())) as f64 / 1000.0;
        self.give_if_unset(kinds.attitude, person, self.bias(opinions, topic, person));
        self.give_if_unset(kinds.opinion, person, self.own(kinds.attitude, person));
        self.give_if_unset(kinds.uncertainty, person, uncertainty);
    }

    /// Gives each child among some people the mean of their parents' bias, the eldest generation first.
    fn inherit(&mut self, opinions: &OpinionRules, bias: KindId, people: &[CharacterId]) {
        let Some(kind) = opinions.parents.filter(|_| !people.is_empty()) else { return };
        let holds = |first, second| first != second && self.facts().value(Key { kind, first, second }) == Value::TRUE;
        let parents_of = |child| {
            self.facts()
                .ties_to(kind, child)
                .iter()
                .map(|tie| tie.1)
                .filter(|&parent| holds(parent, child))
                .collect::<Vec<_>>()
        };
        let stated = self.stated_outright(bias);
        let children = people.iter().filter(|child| !stated.contains(child)).map(|&child| (child, parents_of(child)));
        let mut waiting: BTreeMap<_, _> = children.filter(|own| !own.1.is_empty()).collect();
        let mut path: Vec<(CharacterId, Vec<CharacterId>)> = Vec::new();
        // Someone who is their own ancestor is no longer waiting when met again, so that ends too.
        while let Some((child, parents)) = path.pop().or_else(|| waiting.pop_first()) {
            match parents.iter().find_map(|parent| waiting.remove_entry(parent)) {
                Some(elder) => path.extend([(child, parents), elder]),
                None => {
                    let sum: Number =
                        parents.iter().map(|&parent| self.number(bias, parent, CharacterId::NOBODY)).sum();
                    self.give_own(set(bias, child, sum.to_f64() / parents.len() as f64));
                }
            }
        }
    }

    /// The written characters whose own value of something the author gives by name.
    fn stated_outright(&self, kind: KindId) -> BTreeSet<CharacterId> {
        let program = &self.program;
        let by_rule: Vec<_> = program
            .mind
            .first_impressions
            .iter()
            .flat_map(|own| &own.1)
            .map(|write| Cause::given(write.span))
            .collect();
        let is_stated = |&person: &CharacterId| {
            let cause = self.evidence_of(kind, person).map(|own| own.cause);
            !program.model.characters[person.index()].unwritten
                && matches!(cause, Some(given @ Cause::Given(_)) if !by_rule.contains(&given))
        };
        self.facts().holders(kind).iter().map(|holder| holder.1).filter(is_stated).collect()
    }

    /// Someone for whom the author names no source takes some that they think well of, or any if choice is not partisan.
    fn subscribe(&mut self, opinions: &OpinionRules, person: CharacterId) {
        let habits = &self.program.model.opinions.habits;
        if opinions.sources.iter().any(|source| self.is_written(source.subscribes, person)) {
            return;
        }
        let mut sources: Vec<_> = opinions.sources.iter().filter(|source| !source.reviews.is_empty()).collect();
        sources.sort_by_cached_key(|source| {
            self.mix_key(Stream::new(self.seed, "subscriptions"), Key::personal(source.regard, person)).draw()
        });
        if habits.partisan {
            // With nothing to their taste, they take the least bad.
            let regard = |kind| self.number(kind, person, CharacterId::NOBODY).min(Number::rounded(WORTH_TAKING));
            sources.sort_by_cached_key(|source| Reverse(regard(source.regard)));
            let best = sources.first().map(|source| regard(source.regard));
            sources.retain(|source| Some(regard(source.regard)) == best);
        }
        sources.truncate(habits.subscriptions as usize);
        sources
            .into_iter()
            .for_each(|source| self.give_own((Key::personal(source.subscribes, person), Operation::START)));
    }
}
