//! Deals variants as cards are dealt, so that none comes again while fresh ones remain.
//!
//! A scene's random choices hold which deck it is and how many hands have been dealt from it. So an event can be worded
//! long after it has happened, and a stream that is merely random gives a random card.

use std::cell::RefCell;

use parlour_core::{CharacterId, Stream};

use super::Wording;

const COUNT_BITS: u32 = 24;
const COUNT_MASK: u64 = (1 << COUNT_BITS) - 1;

/// The choices for a hand, after `count` others from the same deck.
pub fn hand(deck: Stream, count: u32) -> Stream {
    Stream::resume(deck.draw() << COUNT_BITS | u64::from(count) & COUNT_MASK)
}

/// Deals the lines of one event as they are spoken. Each set of variants is then a deck of its own, wherever it stands.
pub struct Dealer<'a> {
    /// It sets apart the decks of what a player hears.
    pack: u64,
    seed: u64,
    /// How many cards a deck has given before this event.
    given: &'a dyn Fn(u64) -> u32,
    /// What it has chosen stays chosen.
    pub(super) summary: Option<&'a Wording>,
    dealt: RefCell<Vec<(u64, Option<CharacterId>)>>,
}

impl std::fmt::Debug for Dealer<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.dealt.fmt(formatter)
    }
}

impl<'a> Dealer<'a> {
    pub fn new(seed: u64, pack: u64, given: &'a dyn Fn(u64) -> u32, summary: Option<&'a Wording>) -> Self {
        Self { pack, seed, given, summary, dealt: RefCell::default() }
    }

    /// Someone keeps their card for the whole event, and the next person gets another.
    pub(super) fn deal(&self, salt: u64, to: Option<CharacterId>, size: usize) -> usize {
        let (deck, mut dealt) = (salt ^ self.pack, self.dealt.borrow_mut());
        if !dealt.contains(&(deck, to)) {
            dealt.push((deck, to));
        }
        let before = dealt.iter().filter(|card| card.0 == deck).take_while(|card| card.1 != to).count();
        let count = (self.given)(deck).wrapping_add(before as u32);
        card(hand(Stream::new(self.seed, "deck").with(deck), count), salt, size, 1)
    }

    /// The deck of each card that has been dealt.
    pub fn decks(&self) -> Vec<u64> {
        self.dealt.borrow().iter().map(|card| card.0).collect()
    }
}

/// Which of `size` variants comes up. They are reached only in one hand out of `every`.
pub(super) fn card(hand: Stream, salt: u64, size: usize, every: u64) -> usize {
    let (deck, dealt) = (Stream::resume(hand.draw() >> COUNT_BITS).with(salt), (hand.draw() & COUNT_MASK) / every);
    let (round, place) = (dealt / size as u64, dealt as usize % size);
    let shuffled = |round: u64| {
        let mut order = Vec::from_iter(0..size);
        order.sort_by_cached_key(|&card| deck.with(round).with(card as u64).draw());
        order
    };
    if size <= 2 {
        return shuffled(0)[place];
    }
    let mut order = shuffled(round);
    // The last of one round must not be the first of the next.
    if place < 2 && round > 0 && shuffled(round - 1)[size - 1] == order[0] {
        order.swap(0, 1);
    }
    order[place]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_round_has_every_card_and_none_comes_twice_running() {
        for (seed, size) in (0..40).zip((2..9).cycle()) {
            let deal = |count| card(hand(Stream::new(seed, "deck"), count), 7, size, 1);
            let cards: Vec<_> = (0..10 * size as u32).map(deal).collect();
            assert!(cards.chunks(size).all(|round| (0..size).all(|card| round.contains(&card))), "{cards:?}");
            assert!(cards.windows(2).all(|pair| pair[0] != pair[1]), "{cards:?}");
        }
    }
}
