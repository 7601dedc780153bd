//! Which events a character is aware of, and which they could be surprised to hear of afterwards.

use parlour_core::{CharacterId, EventId, Key, Value};
use parlour_mind::beliefs::Flaw;
use parlour_model::{Number, Upshot};

use super::claims::beliefs;
use crate::record::{Event, Happening, PlotSort};
use crate::text::screens::is_quiet;
use crate::view::View;

/// Whether someone saw or heard any of an event, or would know of it anyway. Their own plans and feelings are not among these.
pub fn is_aware_of(view: View, me: CharacterId, event: &Event) -> bool {
    let mut voices = event.detail.voices();
    let is_spoken = matches!(
        event.detail.happening,
        Happening::Exchange(_)
            | Happening::Trigger
            | Happening::Raised
            | Happening::Activity
            | Happening::Backstory
            | Happening::Plot(_)
    );
    knows_the_whole_of(view, me, event)
        || (is_spoken
            && !is_quiet(view, event)
            && voices.any(|(speaker, listener)| [speaker, listener].contains(&Some(me))))
}

/// Whether they have more of it than what they said or had said to them.
pub fn knows_the_whole_of(view: View, me: CharacterId, event: &Event) -> bool {
    let record = &event.detail;
    let is_by = record.witnesses.contains(&me);
    let (is_actor, is_target) = (event.actor == Some(me), event.target == Some(me));
    match &record.happening {
        _ if is_quiet(view, event) => false,
        _ if record.credit.as_ref().is_some_and(|credit| credit.id.starts_with("ending/")) => true,
        Happening::Plot(twist) if twist.sort == PlotSort::Chapter => is_in_chapter(view, me, event),
        Happening::Plot(twist) if twist.sort == PlotSort::Scheme => {
            is_actor || is_by || (is_target && twist.outcome == Some(Upshot::FoundOut))
        }
        Happening::Told(..) | Happening::Chat => is_actor || is_target || is_by,
        Happening::Exposure(_) | Happening::Setback | Happening::Reading => is_actor,
        Happening::Discussion(discussion) => discussion.people.contains(&me),
        Happening::Backstory => {
            record.authored && (is_by || ((is_actor || is_target) && !is_kept_from(view, me, event)))
        }
        // Those whom a trigger names need not be there.
        Happening::Trigger => {
            is_by || is_learned_from(view, me, event) || is_own_affair(me, event) || is_open(view, me, event)
        }
        Happening::Exchange(_)
        | Happening::Raised
        | Happening::Activity
        | Happening::Breach
        | Happening::Death
        | Happening::Arrival
        | Happening::Departure
        | Happening::Plot(_) => is_actor || is_by || (is_target && !is_missed(view, event)) || is_open(view, me, event),
        Happening::Expiry
        | Happening::Change
        | Happening::Emotion(_)
        | Happening::Relation
        | Happening::Story(_)
        | Happening::Regrouping
        | Happening::Goal(_)
        | Happening::Habit => false,
    }
}

fn is_in_chapter(view: View, me: CharacterId, event: &Event) -> bool {
    let chapter = view.program.drama.chapters.iter().find(|chapter| Some(chapter.scene) == event.detail.scene);
    chapter.is_none_or(|chapter| chapter.cast.is_empty() || chapter.cast.contains(&me) || chapter.lead == Some(me))
}

/// The facts that an event has made so, and its labels.
fn outcome_of(event: &Event) -> impl Iterator<Item = Key> {
    let begun = event.changes.iter().filter(|change| change.after == Value::TRUE).map(|change| change.key);
    event.detail.labels.iter().copied().chain(begun)
}

fn is_missed(view: View, event: &Event) -> bool {
    event.detail.labels.iter().any(|label| view.program.vocabulary.is_unnoticed(label.kind))
}

fn is_secret(view: View, key: Key) -> bool {
    let secret = view.program.vocabulary.secret(key.kind);
    secret.is_some_and(|secret| secret.unnoticed || secret.confidentiality > Number::ZERO)
}

fn is_kept_from(view: View, me: CharacterId, event: &Event) -> bool {
    outcome_of(event).any(|key| is_secret(view, key) && !view.program.vocabulary.is_about(me, key))
}

fn is_learned_from(view: View, me: CharacterId, event: &Event) -> bool {
    beliefs(view, me).any(|belief| belief.event == Some(event.id) && view.is_label(belief.about))
}

fn is_own_affair(me: CharacterId, event: &Event) -> bool {
    let mut keys = event.detail.labels.iter().copied().chain(event.changes.iter().map(|change| change.key));
    event.actor == Some(me) && keys.all(|key| key.first == me)
}

/// With no knowledge layer and no map, everyone knows all but secrets, and what an author has kept to a few.
fn is_open(view: View, me: CharacterId, event: &Event) -> bool {
    let scene = event.detail.scene.map(|scene| &view.program.scenes[scene]);
    !view.has_beliefs()
        && view.program.town.is_none()
        && scene.is_none_or(|scene| scene.impact.audience.is_none())
        && !outcome_of(event).any(|key| is_secret(view, key))
        && !event.detail.evidence.iter().any(|ground| {
            matches!(event.detail.happening, Happening::Trigger)
                && ground.value == Value::TRUE
                && is_secret(view, ground.key)
        })
        && !was_away_for(view, me, event)
}

/// Whether an event fell in a chapter that had no part for them.
fn was_away_for(view: View, me: CharacterId, event: &Event) -> bool {
    let is_chapter = |own: &&Event| {
        own.id < event.id && matches!(&own.detail.happening, Happening::Plot(twist) if twist.sort == PlotSort::Chapter)
    };
    view.program.drama.chapters.iter().any(|chapter| !chapter.cast.is_empty() && !chapter.cast.contains(&me))
        && view
            .chronicle()
            .from(EventId(0))
            .rev()
            .find(is_chapter)
            .is_some_and(|chapter| !is_in_chapter(view, me, chapter))
}

/// How much it would be worth to tell someone of an event that was kept from them, from 0 to 1. A lie counts though they heard it.
pub fn worth_revealing(view: View, me: CharacterId, event: &Event) -> Option<Number> {
    let record = &event.detail;
    let worth =
        |key: Key| view.program.vocabulary.secret(key.kind).map(|secret| secret.news.max(secret.confidentiality));
    match &record.happening {
        _ if event.actor == Some(me) || is_quiet(view, event) => None,
        Happening::Told(Some(claim), Some(Flaw::Lie)) => worth(claim.about).map(|worth| worth.max(LEAST_LIE)),
        _ if !record.authored || (knows_the_whole_of(view, me, event) && !record.circumstances().fools(me)) => None,
        Happening::Plot(twist) if twist.sort == PlotSort::Scheme => Some(Number::ONE),
        _ if record.happening.reasons().any(|reason| reason.rule.id == crate::text::AIM) => Some(Number::ONE),
        _ => {
            let is_private = record.scene.is_some_and(|scene| view.program.scenes[scene].impact.audience.is_some());
            let most = outcome_of(event).filter_map(worth).max().filter(|&worth| worth > Number::ZERO);
            most.or(is_private.then_some(LEAST_PRIVATE))
        }
    }
}

/// What a lie about something of no moment is still worth.
const LEAST_LIE: Number = Number::from_thousandths(500);
/// The same for a scene that its author has kept to a few.
const LEAST_PRIVATE: Number = Number::from_thousandths(100);
