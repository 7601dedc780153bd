//! Face, posture, gesture and gaze. They are worked out when asked for.

use parlour_core::{CharacterId, Stream};
use parlour_life::SIGHT;
use parlour_life::looks::interest;
use parlour_model::{Emotion, Number, Sense};

use super::{Actor, Intention};
use crate::space;
use crate::view::View;

/// A fainter emotion does not show in the body.
const VISIBLE: Number = Number::from_thousandths(100);
/// The share of a line for which its speaker looks away.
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

fn strongest_shown(view: View, person: CharacterId) -> Option<(Number, Emotion)> {
    let shown =
        view.program.emotions.as_ref()?.shows.iter().map(|&kind| view.number(kind, person, CharacterId::NOBODY));
    shown.zip(Emotion::ALL).filter(|&(intensity, _)| intensity >= VISIBLE).max_by_key(|&(intensity, _)| intensity)
}

impl<'a> Actor<'a> {
    pub fn body(self) -> Body<'a> {
        let (view, me, model) = (self.view, self.me, &self.view.program.model);
        if view.is_asleep(me) || view.is_dead(me) {
            return Body::default();
        }
        let (emotion, line) = (strongest_shown(view, me).map(|(_, emotion)| emotion), self.life.line_in_hand(view, me));
        let is_allowed = |channel: usize, name: &str| {
            let mut taboos = model.bodies.taboos.iter().zip(&self.town.taboos);
            !taboos.any(|(taboo, pattern)| {
                taboo.channel == channel
                    && taboo.names.iter().any(|barred| barred.text == name)
                    && view.fits(pattern, self.with(None))
            })
        };
        let manner = emotion.and_then(|emotion| {
            model.bodies.manners.iter().find(|manner| manner.emotions.iter().any(|name| emotion.answers_to(&name.text)))
        });
        // Each person keeps to their own way of showing an emotion, so that it does not flicker.
        let habit = view.mix_people(Stream::new(view.seed(), emotion.map_or("", Emotion::name)), [me]);
        let mut channels = std::array::from_fn(|channel| {
            let choices = manner?.choices[channel].iter().map(|name| &*name.text);
            let allowed: Vec<_> = choices.filter(|name| is_allowed(channel, name)).collect();
            habit.with(channel as u64).pick(&allowed).copied()
        });

        let action = self.resident().intentions.iter().find_map(Intention::action).map(|at| &model.life.actions[at]);
        let gestures = [
            action.and_then(|action| Some(&*action.gesture.as_ref()?.text)),
            channels[GESTURE],
            line.map(|line| if line.is_theirs { "talk" } else { "listen" }),
        ];
        channels[GESTURE] = gestures.into_iter().flatten().find(|name| is_allowed(GESTURE, name));
        let gaze = match line {
            Some(line) => (!line.is_theirs || line.share_spoken >= AVERTED).then_some(line.with),
            None => {
                self.most_interesting().filter(|&(draw, _)| action.is_none() || draw > WORK).map(|(_, other)| other)
            }
        };
        Body { emotion, channels, gaze }
    }

    fn most_interesting(self) -> Option<(f64, CharacterId)> {
        let (view, me) = (self.view, self.me);
        let seconds = view.now() as f64 / self.town.clock.steps_a_second.to_f64();
        let weigh = |other: CharacterId| {
            let nearness = 1.0 - (view.pose(me).squared_distance(view.pose(other)) as f64).sqrt() / f64::from(SIGHT);
            let moves = self.life.people[other].intentions.iter().any(|intention| intention.progress.target.is_some());
            let shown = strongest_shown(view, other).map_or(0.0, |(intensity, _)| intensity.to_f64());
            let feeling = shown + view.liking(me, other).abs().to_f64();
            let draw = 0.2 + 0.4 * nearness.max(0.0) + 0.2 * f64::from(moves) + 0.5 * feeling;
            (draw * interest(seconds, view.mix_people(Stream::new(view.seed(), "interest"), [me, other])), other)
        };
        space::sensed_by(view, me, Sense::Sight).into_iter().map(weigh).max_by(|one, other| one.0.total_cmp(&other.0))
    }
}
