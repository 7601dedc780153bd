//! The arithmetic of digests. Each layer works out its own, and people and kinds of fact count by name, so a new
//! layout of the engine's state need not change any.

use parlour_core::{CharacterId, EventId, Stream};

use crate::view::View;

/// Stands for something that is absent.
pub(crate) const NONE: u64 = u64::MAX;

pub(crate) fn mix(parts: impl IntoIterator<Item = u64>) -> u64 {
    parts.into_iter().fold(Stream::default(), Stream::with).draw()
}

/// For things whose order means nothing.
pub(crate) fn sum(parts: impl IntoIterator<Item = u64>) -> u64 {
    parts.into_iter().fold(0, u64::wrapping_add)
}

pub(crate) fn event(id: Option<EventId>) -> u64 {
    id.map_or(NONE, |id| id.0.into())
}

pub(crate) fn number(value: Option<impl TryInto<i64>>) -> u64 {
    value.and_then(|value| value.try_into().ok()).map_or(NONE, |value| value as u64)
}

pub(crate) fn people(view: View, people: impl IntoIterator<Item = CharacterId>) -> u64 {
    view.mix_people(Stream::default(), people).draw()
}
