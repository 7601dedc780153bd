//! How emotions move one person's relation to another (Ochs, Sabouret and Corruble, 2008).

use std::f64::consts::FRAC_PI_2;

use parlour_core::CharacterId;
use parlour_model::Emotion::{self, *};
use parlour_model::Number;

use crate::appraisal::Stir;
use crate::feeling::Emotions;

/// The share of a gain in solidarity that goes to liking too.
const SOLIDARITY_TO_LIKING: f64 = 0.5;
/// The share of the way that familiarity goes toward the confidentiality of something told.
const CONFIDING: f64 = 0.5;

/// The result of the paper's f: how hard each variable is pushed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Push {
    pub liking: f64,
    pub dominance: f64,
    pub solidarity: f64,
}

/// The one of the paper's eight emotions that an emotion counts as. Love and hate have none.
fn kin(emotion: Emotion) -> Emotion {
    match emotion {
        Satisfaction | Relief | HappyFor | Gloating => Joy,
        FearsConfirmed | Disappointment | Pity | Resentment => Distress,
        Gratification => Pride,
        Remorse => Shame,
        Gratitude => Admiration,
        Anger => Reproach,
        own => own,
    }
}

/// The paper's f, from what is triggered in me and what `other` expresses.
///
/// An onlooker is not `engaged` with them, and gains no dominance from seeing them afraid.
pub fn push(triggered: &[Stir], other: CharacterId, expressed: &Emotions, engaged: bool) -> Push {
    let (mut caused, mut apart, mut theirs) = (Emotions::default(), Emotions::default(), Emotions::default());
    let mut spite = Emotions::default();
    for stir in triggered {
        // Pity for someone is about them, but is not their doing.
        let is_caused = stir.toward == Some(other) && !matches!(stir.emotion, HappyFor | Pity | Gloating | Resentment);
        (if is_caused { &mut caused } else { &mut apart })[kin(stir.emotion) as usize] += stir.intensity;
        if stir.toward == Some(other) && matches!(stir.emotion, Gloating | Resentment) {
            spite[kin(stir.emotion) as usize] += stir.intensity;
        }
    }
    Emotion::ALL.into_iter().zip(expressed).for_each(|(emotion, shown)| theirs[kin(emotion) as usize] += shown);
    let sum = |of: &Emotions, emotions: &[Emotion]| emotions.iter().map(|&emotion| of[emotion as usize]).sum::<f64>();
    let paired = |pairs: [(Emotion, Emotion); 4]| {
        pairs.iter().map(|&(mine, shown)| apart[mine as usize].min(theirs[shown as usize])).sum::<f64>()
    };

    let hurt = sum(&caused, &[Distress, Fear, Shame, Reproach, Hate]);
    // Gloating over someone is nothing in common with them, however brave their face.
    let congruence: f64 = [Joy, Hope, Distress, Fear]
        .map(|own| own as usize)
        .map(|at| (apart[at] - spite[at]).min(theirs[at]))
        .iter()
        .sum();
    let solidarity = congruence - paired([(Joy, Distress), (Distress, Joy), (Hope, Fear), (Fear, Hope)]) - hurt;
    // Their fear or distress counts only past my own, so that the same in both changes nothing.
    let weakness = (sum(&theirs, &[Fear, Distress]) - sum(&apart, &[Fear, Distress])).max(0.0);
    Push {
        liking: sum(&caused, &[Joy, Hope, Pride, Admiration, Love]) - hurt + SOLIDARITY_TO_LIKING * solidarity.max(0.0),
        dominance: sum(&caused, &[Pride, Reproach]) - sum(&caused, &[Fear, Distress, Shame, Admiration])
            + if engaged { weakness } else { 0.0 },
        solidarity,
    }
}

/// The paper's g: a turn along a sine, which is flat at both ends. A variable that is not `signed` goes from 0 to 1.
pub fn moved(value: Number, signed: bool, angle: f64) -> Number {
    // Less than this is the dust of sums that cancel.
    if angle.abs() < 1e-9 {
        return value;
    }
    let (low, centred) =
        if signed { (-Number::ONE, value.to_f64()) } else { (Number::ZERO, 2.0 * value.to_f64() - 1.0) };
    let turned = libm::sin((libm::asin(centred) + angle).clamp(-FRAC_PI_2, FRAC_PI_2));
    let after = Number::rounded(if signed { turned } else { (turned + 1.0) / 2.0 });
    // Rounding must not leave a relation stuck where the sine is flat.
    let least = Number::from_thousandths(if angle > 0.0 { 1 } else { -1 });
    if after == value { (value + least).clamp(low, Number::ONE) } else { after }
}

/// A push further the way that a variable already leans counts for less, as people get used to each other.
pub fn habituated(push: f64, value: Number, habituation: Number) -> f64 {
    push * (1.0 - habituation.to_f64() * (value.to_f64() * push.signum()).max(0.0))
}

/// Small talk does not undo an intimacy, so familiarity never falls.
pub fn familiarity_after(familiarity: Number, confidentiality: Number) -> Number {
    familiarity + Number::rounded(CONFIDING * (confidentiality - familiarity).to_f64().max(0.0))
}
