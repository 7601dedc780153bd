//! The director, which gives a rest after a peak and brings on a story after a lull. It makes nobody want anything.

use std::sync::Arc;

use parlour_core::{Key, Step};
use parlour_model::{Number, Operation, plot_words};
use parlour_rules::Binding;

use super::{Aim, Plots, worded};
use crate::decision::Move;
use crate::layers::stories::Stories;
use crate::record::{Credit, Event, Reason};
use crate::text::DIRECTED;
use crate::view::View;

/// What the director adds to a desire that someone has already.
pub(crate) struct Cue {
    pub weight: Number,
    /// With none, it is a rest.
    story: Option<String>,
}

/// Whether an event is one of the peaks. Where there are players, it counts only if one of them was there.
pub(crate) fn is_peak(view: View, event: &Event, writes: &[(Key, Operation)]) -> bool {
    let is_listed = |kind| view.program.drama.peaks.contains(kind);
    let has_peak = writes.iter().any(|(key, _)| {
        is_listed(&key.kind) || view.program.vocabulary.kind(key.kind).categories.iter().any(is_listed)
    });
    let mut present = event.actor.into_iter().chain(event.target).chain(event.detail.witnesses.iter().copied());
    has_peak
        && view.now() >= 0
        && (present.any(|person| person.is_person() && view.is_player(person))
            || !view.cast().any(|person| view.is_player(person)))
}

pub(crate) fn direction(view: View, stories: &Stories, made: Move, aim: Option<(&Plots, Aim)>) -> Option<Cue> {
    let (director, drama, last_peak) =
        (view.program.model.drama.director.as_ref()?, &view.program.drama, view.course().last_peak);
    let (labels, quiet) = (&drama.labels[made.exchange], view.now() - last_peak.unwrap_or(0));
    if let Some((_, weight)) = director.rest.filter(|&(rest, _)| last_peak.is_some() && quiet <= Step::from(rest)) {
        return labels.iter().any(|label| drama.peaks.contains(label)).then_some(Cue { weight: -weight, story: None });
    }
    let (_, weight) = director.lull.filter(|&(lull, _)| quiet >= Step::from(lull))?;
    let begun = || Some(view.program.model.stories[stories.awaiting(view, labels, made.pair())?].name.text.clone());
    Some(Cue { weight, story: Some(aim.and_then(|(plots, aim)| plots.title(view, aim)).or_else(begun)?) })
}

impl Cue {
    pub fn reason(&self, view: View, made: Move) -> Reason {
        let phrase = if self.story.is_some() { plot_words::BRINGING_ON } else { plot_words::RESTING };
        let reason = worded(
            view,
            (phrase, &[self.story.as_deref().unwrap_or_default()]),
            Binding::EMPTY,
            self.weight,
            Vec::new(),
        );
        let span = view.program.model.drama.director.as_ref().map_or(reason.rule.span, |director| director.span);
        Reason {
            rule: Arc::new(Credit { id: DIRECTED.to_owned(), span, ..Credit::clone(&reason.rule) }),
            binding: made.binding(),
            ..reason
        }
    }
}
