//! How often each scene and each set of variants has been worded, so that its variants can be dealt in turn.

use parlour_core::{CharacterId, Stream};
use parlour_model::stable_hash;
use parlour_rules::text::{Dealer, Wording};
use rustc_hash::FxHashMap;

use crate::view::View;

/// They are no part of a game's hash, since wording never affects what happens.
#[derive(Clone, Debug, Default)]
pub struct Decks(pub(crate) FxHashMap<u64, u32>);

/// There is one set of decks for what a player hears, and one for what none does.
#[derive(Clone, Copy)]
pub(crate) struct Audience {
    has_a_player: bool,
}

impl Audience {
    /// A world of edition 0.1 has no decks.
    pub fn of(view: View, people: impl IntoIterator<Item = CharacterId>) -> Option<Self> {
        let has_a_player = || people.into_iter().any(|person| person.is_person() && view.is_player(person));
        view.program.model.is_current().then(|| Self { has_a_player: has_a_player() })
    }

    pub fn deck_of_scene(self, id: &str) -> u64 {
        stable_hash(id) ^ u64::from(self.has_a_player)
    }
}

/// Words some lines of the next event, and says which decks they drew on.
pub(crate) fn dealing<T>(
    view: View,
    audience: Option<Audience>,
    summary: Option<&Wording>,
    write: impl for<'d> FnOnce(Option<&'d Dealer<'d>>) -> T,
) -> (T, Vec<u64>) {
    let given = |deck| view.course().decks.given(deck);
    let dealer = audience.map(|audience| Dealer::new(view.seed(), audience.has_a_player.into(), &given, summary));
    (write(dealer.as_ref()), dealer.as_ref().map(Dealer::decks).unwrap_or_default())
}

impl Decks {
    fn given(&self, deck: u64) -> u32 {
        self.0.get(&deck).copied().unwrap_or(0)
    }

    pub(crate) fn next_hand(&self, seed: u64, deck: u64) -> Stream {
        parlour_rules::text::hand(Stream::new(seed, "deck").with(deck), self.given(deck))
    }

    pub(crate) fn note_dealt(&mut self, deck: u64) {
        let count = self.0.entry(deck).or_default();
        *count = count.wrapping_add(1);
    }
}
