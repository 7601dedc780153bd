//! How often each scene has been worded, so that its variants can be dealt in turn.

use parlour_core::{CharacterId, Stream};
use parlour_model::stable_hash;
use rustc_hash::FxHashMap;

use crate::record::Line;
use crate::view::View;

/// They are no part of a game's hash, since wording never affects what happens.
#[derive(Clone, Debug, Default)]
pub struct Decks(pub(crate) FxHashMap<u64, u32>);

/// A scene or a line has one deck for when a player takes part, and one for when none does.
#[derive(Clone, Copy)]
pub(crate) struct Deck(u64);

impl Deck {
    /// A world of edition 0.1 has none.
    pub fn of(view: View, id: &str, people: impl IntoIterator<Item = CharacterId>) -> Option<Self> {
        let has_a_player = || people.into_iter().any(|person| person.is_person() && view.is_player(person));
        view.program.model.is_current().then(|| Self(stable_hash(id) ^ u64::from(has_a_player())))
    }

    /// Those of the lines that the engine has worded itself.
    pub fn of_lines(view: View, lines: &[Line]) -> Vec<Self> {
        let deck = |line: &Line| match line {
            Line::Worded(line) => Self::of(view, &line.id, [line.speaker?, line.listener?]),
            _ => None,
        };
        lines.iter().filter_map(deck).collect()
    }
}

impl Decks {
    pub(crate) fn next_hand(&self, seed: u64, deck: Deck) -> Stream {
        parlour_rules::text::hand(Stream::new(seed, "deck").with(deck.0), self.0.get(&deck.0).copied().unwrap_or(0))
    }

    pub(crate) fn note_dealt(&mut self, deck: Deck) {
        let count = self.0.entry(deck.0).or_default();
        *count = count.wrapping_add(1);
    }
}
