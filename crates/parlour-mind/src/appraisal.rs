//! Which emotions an event triggers in one person, after Ortony, Clore and Collins.

use parlour_core::CharacterId;
use parlour_model::Emotion::{self, *};

/// An emotion that an event triggers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stir {
    pub emotion: Emotion,
    pub intensity: f64,
    /// Who caused it or, for a feeling about someone else's fortunes, whose they are.
    pub toward: Option<CharacterId>,
}

/// Something good or bad that befalls someone.
#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    pub person: CharacterId,
    pub desirability: f64,
    pub agent: Option<CharacterId>,
}

/// An event as one person sees it. Amounts lie from -1 to 1.
#[derive(Clone, Copy, Debug)]
pub struct Reading<'a> {
    pub outcomes: &'a [Outcome],
    /// How praiseworthy each person's deed is.
    pub deeds: &'a [(CharacterId, f64)],
    pub appeals: &'a [(CharacterId, f64)],
}

fn signed(amount: f64, [good, bad]: [Emotion; 2], toward: Option<CharacterId>) -> Stir {
    Stir { emotion: if amount > 0.0 { good } else { bad }, intensity: amount.abs(), toward }
}

pub fn appraise(me: CharacterId, reading: Reading, liking: impl Fn(CharacterId) -> f64) -> Vec<Stir> {
    let other = |person: CharacterId| Some(person).filter(|person| *person != me);
    let care = |person: CharacterId| other(person).map_or(1.0, &liking);
    let mut stirs = Vec::new();
    for &Outcome { person, desirability, agent } in reading.outcomes {
        let care = care(person);
        stirs.push(match other(person) {
            None => signed(desirability, [Joy, Distress], agent.and_then(other)),
            toward if care > 0.0 => signed(desirability * care, [HappyFor, Pity], toward),
            toward => signed(desirability * care, [Gloating, Resentment], toward),
        });
    }
    for &(agent, praise) in reading.deeds {
        let brought_about = reading.outcomes.iter().filter(|outcome| outcome.agent == Some(agent));
        let stake = brought_about.map(|outcome| outcome.desirability * care(outcome.person)).sum::<f64>();
        // A deed and an outcome of one sign make a compound emotion, which takes up that much of the plain one.
        let compound = (praise * stake.clamp(-1.0, 1.0)).max(0.0).sqrt();
        let plain = (praise.abs() - compound).max(0.0);
        let (plains, compounds) = match other(agent) {
            None => ([Pride, Shame], [Gratification, Remorse]),
            Some(_) => ([Admiration, Reproach], [Gratitude, Anger]),
        };
        stirs.push(signed(compound.copysign(praise), compounds, other(agent)));
        stirs.push(signed(plain.copysign(praise), plains, other(agent)));
    }
    let others = reading.appeals.iter().filter(|(person, _)| *person != me);
    stirs.extend(others.map(|&(person, appeal)| signed(appeal, [Love, Hate], Some(person))));
    stirs.retain(|stir| stir.intensity > 0.0);
    stirs
}

/// The likelihood of a prospect that is still open. One that has come true, or never arose, has none.
pub fn pending(likelihood: f64) -> f64 {
    if likelihood < 1.0 { likelihood } else { 0.0 }
}

/// What someone feels as the likelihood of a prospect of theirs changes. At 1 it is an outcome too.
pub fn anticipate(desirability: f64, before: f64, after: f64, toward: Option<CharacterId>) -> Stir {
    let before = pending(before);
    if after >= 1.0 {
        signed(desirability * before, [Satisfaction, FearsConfirmed], toward)
    } else if after > before {
        signed(desirability * (after - before), [Hope, Fear], toward)
    } else {
        signed(desirability * (after - before), [Relief, Disappointment], toward)
    }
}
