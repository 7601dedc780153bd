use parlour_core::{CharacterId, Stream};

/// Whose turn it is. Everyone has one turn in each round, in an order drawn afresh for the round.
#[derive(Clone, Debug, Default)]
pub(crate) struct Turns {
    pub round: u64,
    pub waiting: Vec<CharacterId>,
}

impl Turns {
    pub fn next(&mut self, seed: u64, fingerprints: &[u64]) -> Option<CharacterId> {
        if self.waiting.is_empty() {
            self.round = self.round.wrapping_add(1);
            let order = Stream::new(seed, "turn order").with(self.round);
            self.waiting = (0..fingerprints.len() as u32).map(CharacterId).collect();
            self.waiting.sort_by_cached_key(|person| order.with(fingerprints[person.index()]).draw());
        }
        self.waiting.pop()
    }
}
