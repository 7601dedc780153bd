//! Face, posture, gesture and gaze. They are worked out when asked for.

use parlour_core::{CharacterId, Stream};
use parlour_life::SIGHT;
use parlour_life::looks::interest;
use parlour_model::{Emotion, Number, Sense};
use parlour_rules::Binding;

use super::Intention;
use crate::program::Town;
use crate::simulation::Simulation;

/// A fainter emotion does not show in the body.
const VISIBLE: Number = Number::from_thousandths(100);
/// Seconds of play that a line lasts, and the share of that for which its speaker looks away.
const LINE: f64 = 2.0;
const AVERTED: f64 = 0.3;
/// The interest that the work in hand holds.
const WORK: f64 = 0.5;
const GESTURE: usize = 2;

#[derive(Clone, Debug, Default)]
pub struct Body<'a> {
    pub emotion: Option<Emotion>,
    /// Face, posture and gesture.
    pub channels: [Option<&'a str>; 3],
    pub gaze: Option<CharacterId>,
}

impl Simulation {
    /// In a conversation: with whom, whether the line is their own, and how far through it is.
    pub(super) fn turn_to_speak(&self, person: CharacterId) -> Option<(CharacterId, bool, f64)> {
        let conversation = self.life.people[person.index()].conversation.as_ref()?;
        let lines =
            (self.now() - conversation.since) as f64 / f64::from(self.program.town.as_ref()?.clock.seconds(LINE));
        Some((conversation.with, *conversation.turns.get(lines as usize)?, lines.fract()))
    }

    fn strongest_shown(&self, person: CharacterId) -> Option<(Number, Emotion)> {
        let shown =
            self.program.emotions.as_ref()?.shows.iter().map(|&kind| self.number(kind, person, CharacterId::NOBODY));
        shown.zip(Emotion::ALL).filter(|own| own.0 >= VISIBLE).max_by_key(|own| own.0)
    }

    pub fn body(&self, town: &Town, me: CharacterId) -> Body<'_> {
        let (model, emotion, turn) =
            (&self.program.model, self.strongest_shown(me).map(|own| own.1), self.turn_to_speak(me));
        let is_allowed = |channel: usize, name: &str| {
            let mut taboos = model
                .bodies
                .taboos
                .iter()
                .zip(&town.taboos)
                .filter(|(own, _)| own.channel == channel && own.names.iter().any(|own| own.text == name));
            !taboos.any(|(_, pattern)| self.fits(pattern, Binding::of([me])))
        };
        let manner = emotion.and_then(|emotion| {
            model.bodies.manners.iter().find(|own| own.emotions.iter().any(|name| emotion.answers_to(&name.text)))
        });
        // Each person keeps to their own way of showing an emotion, so that it does not flicker.
        let habit = self.mix_people(Stream::new(self.seed, emotion.map_or("", Emotion::name)), [me]);
        let mut channels = std::array::from_fn(|channel| {
            let choices: Vec<_> = manner?.choices[channel]
                .iter()
                .map(|own| &*own.text)
                .filter(|name| is_allowed(channel, name))
                .collect();
            habit.with(channel as u64).pick(&choices).copied()
        });
        let action = self.life.people[me.index()]
            .intentions
            .iter()
            .find_map(Intention::action)
            .map(|at| &model.life.actions[at]);
        let gestures = [
            action.and_then(|own| Some(&*own.gesture.as_ref()?.text)),
            channels[GESTURE],
            turn.map(|own| if own.1 { "talk" } else { "listen" }),
        ];
        channels[GESTURE] = gestures.into_iter().flatten().find(|name| is_allowed(GESTURE, name));
        let gaze = match turn {
            Some((with, speaks, through)) => (!speaks || through >= AVERTED).then_some(with),
            None => self.most_interesting(town, me).filter(|own| action.is_none() || own.0 > WORK).map(|own| own.1),
        };
        if self.pose(me).asleep { Body::default() } else { Body { emotion, channels, gaze } }
    }

    fn most_interesting(&self, town: &Town, me: CharacterId) -> Option<(f64, CharacterId)> {
        let seconds = self.now() as f64 / town.clock.steps_a_second.to_f64();
        let weigh = |other: CharacterId| {
            let nearness = 1.0 - (self.pose(me).squared_distance(self.pose(other)) as f64).sqrt() / f64::from(SIGHT);
            let moves = self.life.people[other.index()].intentions.iter().any(|own| own.progress.target.is_some());
            let feeling =
                self.strongest_shown(other).map_or(0.0, |own| own.0.to_f64()) + self.liking(me, other).abs().to_f64();
            let draw = 0.2 + 0.4 * nearness.max(0.0) + 0.2 * f64::from(moves) + 0.5 * feeling;
            (draw * interest(seconds, self.mix_people(Stream::new(self.seed, "interest"), [me, other])), other)
        };
        self.sensed_by(me, Sense::Sight).into_iter().map(weigh).max_by(|a, b| a.0.total_cmp(&b.0))
    }
}
