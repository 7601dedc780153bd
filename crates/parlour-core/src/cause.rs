use std::num::NonZeroU32;

use parlour_model::Span;

use crate::EventId;

/// Why a fact has a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The author said that it was so at the start. This counts as no change.
    Given(Origin),
    Event(EventId),
}

/// Where a span starts. With it a cause takes eight bytes, and every write has a cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    /// With [`FLIPPED`] flipped.
    file: NonZeroU32,
    start: u32,
}

/// No file has this number.
const FLIPPED: u32 = 1 << 31;

impl From<Span> for Origin {
    fn from(span: Span) -> Self {
        Self { file: NonZeroU32::new(span.file ^ FLIPPED).unwrap_or(NonZeroU32::MAX), start: span.start }
    }
}

impl From<Origin> for Span {
    fn from(Origin { file, start }: Origin) -> Self {
        Self { file: file.get() ^ FLIPPED, start, end: start }
    }
}

impl Cause {
    pub fn given(span: Span) -> Self {
        Self::Given(span.into())
    }

    pub fn event(self) -> Option<EventId> {
        match self {
            Self::Event(id) => Some(id),
            Self::Given(_) => None,
        }
    }
}
