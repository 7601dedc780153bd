//! Puts how someone took an event into words.

use parlour_model::{Emotion, Number, narration};
use parlour_rules::Binding;

use super::Pen;
use crate::record::{Feeling, Triggered};

/// The intensities below and from which an emotion is told with a word for its degree.
const SLIGHT: Number = Number::from_thousandths(250);
const STRONG: Number = Number::from_thousandths(700);
/// From this intensity, a second emotion is told too.
const NOTABLE: Number = Number::from_thousandths(350);

/// The phrase that tells the strongest emotion and what is shown of it, with the words to hand to that.
pub(super) fn in_words(
    pen: Pen,
    feeling: &Feeling,
    people: Binding,
    surfacing: Option<Emotion>,
) -> (&'static str, [String; 2]) {
    pen.draft(people, |writer, telling| {
        let word = |emotion: Emotion, is_directed: bool| {
            writer.fragment(
                &[narration::PREFIX, emotion.name(), if is_directed { "_at" } else { "" }].concat(),
                &[],
                telling,
            )
        };
        let most_shown = feeling.expressed.first().map(|&(emotion, _)| emotion);
        let Some(felt) = feeling.triggered.first() else {
            return match most_shown.or(surfacing) {
                Some(emotion) => (narration::SHOWS, [word(emotion, false), String::new()]),
                None => (narration::COMPOSED, Default::default()),
            };
        };
        let degree = match felt.intensity {
            intensity if intensity < SLIGHT => writer.fragment(narration::SLIGHTLY, &[], telling),
            intensity if intensity >= STRONG => writer.fragment(narration::STRONGLY, &[], telling),
            _ => String::new(),
        };
        let (mut emotions, is_pleasant) = (word(felt.emotion, felt.toward.is_some()), felt.emotion.is_pleasant());
        let is_second = |other: &&Triggered| {
            other.emotion != felt.emotion && other.emotion.is_pleasant() == is_pleasant && other.intensity >= NOTABLE
        };
        if let Some(second) = feeling.triggered.iter().find(is_second)
            && (second.toward.is_none() || second.toward == felt.toward)
        {
            emotions = writer.fragment(narration::ALSO, &[&emotions, &word(second.emotion, false)], telling);
        }
        let clause = || writer.narration(narration::FEELS, &[&emotions, &degree], telling);
        let shown = feeling.expressed.iter().find(|(emotion, _)| *emotion == felt.emotion);
        match most_shown {
            Some(faked)
                if faked.is_pleasant() != is_pleasant && feeling.triggered.iter().all(|felt| felt.emotion != faked) =>
            {
                (narration::FAKED, [clause(), word(faked, false)])
            }
            _ if shown.is_some_and(|(_, shown)| shown.times(2) > felt.intensity) => {
                (narration::FEELS, [emotions, degree])
            }
            _ => (narration::HIDDEN, [clause(), String::new()]),
        }
    })
}
