//! How well soft goals are met, and what a marker learns from a change in that.

use std::cmp::Reverse;

use parlour_core::{CharacterId, EventId, Key, Value, Viewpoint};
use parlour_life::{NEAR, SIGHT};
use parlour_mind::learning::{RATE, reward, updated};
use parlour_model::{Domain, Layer, Operation, Way, narration};
use parlour_rules::{Binding, Pattern, Slot, Term};

use super::{Context, Episode, Learning, Marker};
use crate::commit::Occasion;
use crate::program::Measure;
use crate::record::{Gist, Happening};
use crate::space;
use crate::view::View;

const MILLION: f64 = 1e6;
const REMEMBERED: usize = 3;
/// In thousandths: a marker this high in any context makes a habit, which lasts until none is half as high.
const HABITUAL: i16 = 300;

/// A score's place in its range, as a mean over everyone else for whom it has been set.
fn share_of_range(view: View, slot: Slot, me: CharacterId) -> f64 {
    let Domain::Score { low, high, usually } = view.program.vocabulary.kind(slot.kind).declared.domain else {
        return 0.0;
    };
    let (facts, alone) = (view.outlook(me), Binding::of([me]));
    let others = match (slot.first, slot.second) {
        (Term::Role(1), second) => facts.ties_to(slot.kind, alone.person(second)),
        (first, Term::Role(1)) => facts.ties_from(slot.kind, alone.person(first)),
        _ => &[(slot.kind, CharacterId::NOBODY)],
    };
    let sum: f64 = others.iter().map(|&(_, other)| facts.value(slot.key(&Binding::of([me, other]))).0.to_f64()).sum();
    let mean = if others.is_empty() { usually.to_f64() } else { sum / others.len() as f64 };
    if high > low { (mean - low.to_f64()) / (high - low).to_f64() } else { 0.0 }
}

/// It is 1 beside the nearest who fits, and falls evenly to 0 at the limit of sight.
fn nearness(view: View, me: CharacterId, pattern: &Pattern) -> f64 {
    if !view.space().is_on_map(me) {
        return 0.0;
    }
    let mut around: Vec<_> =
        space::within(view, me, SIGHT).map(|other| (view.pose(other).squared_distance(view.pose(me)), other)).collect();
    around.sort_unstable();
    let Some((squared, _)) = around.into_iter().find(|&(_, other)| view.fits(pattern, Binding::of([me, other]))) else {
        return 0.0;
    };
    ((f64::from(SIGHT) - (squared as f64).sqrt()) / f64::from(SIGHT - NEAR)).min(1.0)
}

/// How well each of a temperament's soft goals is met for someone, from 0 to 1.
pub fn achievements(view: View, me: CharacterId, temperament: usize) -> impl Iterator<Item = f64> {
    view.program.learning.temperaments[temperament].measures.iter().map(move |measure| match measure {
        Measure::Score(slot, true) => share_of_range(view, *slot, me),
        Measure::Score(slot, false) => 1.0 - share_of_range(view, *slot, me),
        Measure::Holds(pattern) => view.fits(pattern, Binding::of([me])).into(),
        Measure::Nearness(pattern) => nearness(view, me, pattern),
    })
}

fn assess(view: View, me: CharacterId, temperament: usize) -> Episode {
    let (goals, mut met, mut sum) = (&view.program.model.learning.temperaments[temperament].goals, 0, 0.0);
    for (at, (achievement, goal)) in achievements(view, me, temperament).zip(goals).enumerate() {
        met |= u16::from(achievement >= 0.5) << at;
        sum += achievement * goal.weight.to_f64();
    }
    let mean = sum / goals.iter().map(|goal| goal.weight.to_f64()).sum::<f64>();
    Episode { context: Context { temperament, met }, before: (mean * MILLION).round() as u32, ways: Vec::new() }
}

/// How things stand now by the first temperament that fits someone.
pub fn begin_episode(view: View, me: CharacterId) -> Option<Episode> {
    let mut temperaments = view.program.learning.temperaments.iter();
    temperaments
        .position(|temperament| view.fits(&temperament.pattern, Binding::of([me])))
        .map(|at| assess(view, me, at))
}

impl Marker {
    fn learn(&mut self, reward: f64, experience: EventId) {
        self.value = (1000.0 * updated(f64::from(self.value) / 1000.0, reward)).round() as i16;
        self.times = self.times.saturating_add(1);
        for (_, share) in &mut self.shaped_by {
            *share = (f64::from(*share) * (1.0 - RATE)) as i16;
        }
        self.shaped_by.push((experience, (1000.0 * RATE * reward) as i16));
        self.shaped_by.retain(|&(_, share)| share != 0);
        self.shaped_by.sort_by_key(|(_, share)| Reverse(share.unsigned_abs()));
        self.shaped_by.truncate(REMEMBERED);
    }
}

impl Learning {
    pub(crate) fn take_stock(&mut self, view: View, me: CharacterId) {
        let context = begin_episode(view, me).map(|episode| episode.context);
        if self.learners[me].context != context {
            self.learners.entry(me).context = context;
        }
    }

    /// An exchange or an answer is judged in the context in which it was chosen.
    pub(crate) fn episode_of(&self, view: View, me: CharacterId, way: Way) -> Option<Episode> {
        let (context, way) = self.learned(view.program, me, way)?;
        Some(Episode { context, ways: vec![way], ..assess(view, me, context.temperament) })
    }

    /// Moves the markers of what someone chose, and gives an event for each habit that this forms or ends.
    pub(crate) fn judge(
        &mut self,
        view: View,
        me: CharacterId,
        episode: Episode,
        experience: EventId,
    ) -> Vec<Occasion> {
        let (Episode { context, before, ways }, mut changes) = (episode, Vec::new());
        if view.is_off(Layer::Learning) {
            return changes;
        }
        let reward = if view.program.model.learning.temperaments[context.temperament].rewards_at_random {
            view.own_stream("reward", me).below(2001) as f64 / 1000.0 - 1.0
        } else {
            reward(f64::from(before) / MILLION, f64::from(assess(view, me, context.temperament).before) / MILLION)
        };
        for way in ways {
            self.learners.entry(me).markers.entry((context, way)).or_default().learn(reward, experience);
            if let Some((key, operation)) = self.change_of_habit(view, me, way) {
                let phrase = if operation == Operation::End { narration::WENT_OFF } else { narration::TOOK_TO };
                let occasion = Occasion::new(Happening::Habit, Binding::of([me]), Gist::naming(phrase, key.kind));
                changes.push(Occasion { writes: vec![(key, operation)], causes: vec![experience], ..occasion });
            }
        }
        changes
    }

    pub(super) fn change_of_habit(&self, view: View, me: CharacterId, way: usize) -> Option<(Key, Operation)> {
        let key = Key::personal(view.program.learning.ways[way].habit, me);
        let markers = self.learners[me].markers.iter().filter(|((_, marked), _)| *marked == way);
        let best = markers.map(|(_, marker)| marker.value).max().unwrap_or(0);
        match view.facts().value(key) == Value::TRUE {
            true => (best < HABITUAL / 2).then_some((key, Operation::End)),
            false => (best >= HABITUAL).then_some((key, Operation::START)),
        }
    }
}
