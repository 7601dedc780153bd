use parlour_model::stable_hash;

/// Random numbers addressed by what they are for.
///
/// A draw depends on the seed, the purpose and the values mixed in (a character, a step, an option), and on no
/// earlier draw. So there is nothing to save, and neither threads nor wording can disturb a decision.
/// The same mixing serves as the running digest of a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stream(u64);

impl Stream {
    pub fn new(seed: u64, purpose: &str) -> Self {
        Self(0).with(seed).with(stable_hash(purpose))
    }

    /// The stream whose [`Stream::draw`] gave this.
    pub fn resume(drawn: u64) -> Self {
        Self(drawn)
    }

    /// One round of SplitMix64 (Steele, Lea and Flood, 2014).
    #[must_use]
    pub fn with(self, value: u64) -> Self {
        let mut mixed = (self.0 ^ value).wrapping_add(0x9e37_79b9_7f4a_7c15);
        mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(mixed ^ (mixed >> 31))
    }

    pub fn draw(self) -> u64 {
        self.0
    }

    /// A number below `count`, or 0 if there is none.
    pub fn below(self, count: usize) -> usize {
        ((u128::from(self.0) * count as u128) >> 64) as usize
    }

    pub fn pick<T>(self, items: &[T]) -> Option<&T> {
        items.get(self.below(items.len()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mixing_gives_the_first_output_of_splitmix64() {
        assert_eq!(Stream::default().with(0).draw(), 0xe220_a839_7b1d_cdaf);
    }

    #[test]
    fn draws_are_even() {
        let mut counts = [0_i32; 6];
        (0..60_000).for_each(|step| counts[Stream::new(1, "die").with(step).below(6)] += 1);
        // Each count has a standard deviation of 91.
        assert!(counts.iter().all(|count| (count - 10_000).abs() < 400), "{counts:?}");
    }
}
