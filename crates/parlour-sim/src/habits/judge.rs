//! How well soft goals are met, and what a marker learns from a change in that.

use std::sync::Arc;

use parlour_core::{CharacterId, EventId, Key, Value, Viewpoint};
use parlour_life::{NEAR, SIGHT};
use parlour_mind::learning::{RATE, reward, updated};
use parlour_model::{Domain, Layer, Operation, Way, narration};
use parlour_rules::{Binding, Pattern, Slot, Term};

use super::{Context, Episode};
use crate::act::Occasion;
use crate::program::Measure;
use crate::record::Happening;
use crate::simulation::Simulation;

const MILLION: f64 = 1e6;
const REMEMBERED: usize = 3;
/// In thousandths: a marker this high in any context makes a habit, which lasts until none is half as high.
const HABITUAL: i16 = 300;

impl Simulation {
    /// A score's place in its range, as a mean over everyone else for whom it has been set.
    fn share_of_range(&self, slot: Slot, me: CharacterId) -> f64 {
        let Domain::Score { low, high, usually } = self.program.vocabulary.kind(slot.kind).declared.domain else {
            return 0.0;
        };
        let (facts, alone) = (self.outlook(me), Binding::of([me]));
        let others = match (slot.first, slot.second) {
            (Term::Role(1), second) => facts.ties_to(slot.kind, alone.person(second)),
            (first, Term::Role(1)) => facts.ties_from(slot.kind, alone.person(first)),
            _ => &[(slot.kind, CharacterId::NOBODY)],
        };
        let sum: f64 =
            others.iter().map(|&(_, other)| facts.value(slot.key(&Binding::of([me, other]))).0.to_f64()).sum();
        let mean = if others.is_empty() { usually.to_f64() } else { sum / others.len() as f64 };
        if high > low { (mean - low.to_f64()) / (high - low).to_f64() } else { 0.0 }
    }

    /// It is 1 beside the nearest who fits, and falls evenly to 0 at the limit of sight.
    fn nearness(&self, me: CharacterId, pattern: &Pattern) -> f64 {
        if !self.is_on_map(me) {
            return 0.0;
        }
        let mut around: Vec<_> =
            self.within(me, SIGHT).map(|other| (self.pose(other).squared_distance(self.pose(me)), other)).collect();
        around.sort_unstable();
        let nearest = around.into_iter().find(|own| self.fits(pattern, Binding::of([me, own.1]))).map(|own| own.0);
        nearest.map_or(0.0, |squared| (f64::from(SIGHT) - (squared as f64).sqrt()) / f64::from(SIGHT - NEAR)).min(1.0)
    }

    /// How well each of a temperament's soft goals is met for someone, from 0 to 1.
    pub fn achievements(&self, me: CharacterId, temperament: usize) -> impl Iterator<Item = f64> {
        self.program.learning.temperaments[temperament].measures.iter().map(move |measure| match measure {
            Measure::Score(slot, true) => self.share_of_range(*slot, me),
            Measure::Score(slot, false) => 1.0 - self.share_of_range(*slot, me),
            Measure::Holds(pattern) => self.fits(pattern, Binding::of([me])).into(),
            Measure::Nearness(pattern) => self.nearness(me, pattern),
        })
    }

    fn assess_by(&self, me: CharacterId, temperament: usize) -> Episode {
        let (goals, mut met, mut sum) = (&self.program.model.learning.temperaments[temperament].goals, 0, 0.0);
        for (at, (achievement, goal)) in self.achievements(me, temperament).zip(goals).enumerate() {
            (met, sum) = (met | u16::from(achievement >= 0.5) << at, sum + achievement * goal.weight.to_f64());
        }
        let mean = sum / goals.iter().map(|own| own.weight.to_f64()).sum::<f64>();
        Episode { context: Context { temperament, met }, before: (mean * MILLION).round() as u32, ways: Vec::new() }
    }

    /// How things stand now by the first temperament that fits someone.
    pub fn begin_episode(&self, me: CharacterId) -> Option<Episode> {
        self.program
            .learning
            .temperaments
            .iter()
            .position(|own| self.fits(&own.pattern, Binding::of([me])))
            .map(|temperament| self.assess_by(me, temperament))
    }

    pub(crate) fn take_stock(&mut self, me: CharacterId) {
        let context = self.begin_episode(me).map(|own| own.context);
        self.learners.get_mut(me.index()).into_iter().for_each(|own| own.context = context);
    }

    /// An exchange or an answer is judged in the context in which it was chosen.
    pub(crate) fn episode_of(&self, me: CharacterId, way: Way) -> Option<Episode> {
        self.learned(me, way).map(|(context, way)| Episode {
            context,
            ways: vec![way],
            ..self.assess_by(me, context.temperament)
        })
    }

    pub(crate) fn judge(&mut self, me: CharacterId, episode: Episode, experience: EventId) {
        let (program, Episode { context, before, ways }) = (Arc::clone(&self.program), episode);
        if program.model.without.has(Layer::Learning) {
            return;
        }
        let reward = match program.model.learning.temperaments[context.temperament].rewards_at_random {
            true => self.own_stream("reward", me).below(2001) as f64 / 1000.0 - 1.0,
            false => {
                reward(f64::from(before) / MILLION, f64::from(self.assess_by(me, context.temperament).before) / MILLION)
            }
        };
        for way in ways {
            let marker = self.learners[me.index()].markers.entry((context, way)).or_default();
            marker.value = (1000.0 * updated(f64::from(marker.value) / 1000.0, reward)).round() as i16;
            marker.times = marker.times.saturating_add(1);
            marker.shaped_by.iter_mut().for_each(|own| own.1 = (f64::from(own.1) * (1.0 - RATE)) as i16);
            marker.shaped_by.push((experience, (1000.0 * RATE * reward) as i16));
            marker.shaped_by.retain(|own| own.1 != 0);
            marker.shaped_by.sort_by_key(|own| std::cmp::Reverse(own.1.unsigned_abs()));
            marker.shaped_by.truncate(REMEMBERED);
            if let Some((key, operation)) = self.change_of_habit(me, way) {
                let phrase = if operation == Operation::End { narration::WENT_OFF } else { narration::TOOK_TO };
                let occasion =
                    Occasion::new(Happening::Habit, Binding::of([me]), (phrase, program.lexicon.kind_name(key.kind)));
                self.record(Occasion { writes: vec![(key, operation)], causes: vec![experience], ..occasion });
            }
        }
    }

    pub(super) fn change_of_habit(&self, me: CharacterId, way: usize) -> Option<(Key, Operation)> {
        let key = Key::personal(self.program.learning.ways[way].2, me);
        let best = self.learners[me.index()]
            .markers
            .iter()
            .filter(|own| own.0.1 == way)
            .map(|own| own.1.value)
            .max()
            .unwrap_or(0);
        match self.facts().value(key) == Value::TRUE {
            true => (best < HABITUAL / 2).then_some((key, Operation::End)),
            false => (best >= HABITUAL).then_some((key, Operation::START)),
        }
    }
}
