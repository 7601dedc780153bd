//! What a deed has besides its doer and its target.

use parlour_model::MOST_PARTICULARS;

use crate::CharacterId;

/// Those that its label declares, in order, and last its place. One that is not known is `NOBODY`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Particulars(pub [CharacterId; MOST_PARTICULARS + 1]);

impl Particulars {
    pub const NONE: Self = Self([CharacterId::NOBODY; MOST_PARTICULARS + 1]);
    pub const PLACE: usize = MOST_PARTICULARS;

    pub fn place(self) -> Option<CharacterId> {
        Some(self.0[Self::PLACE]).filter(|place| place.is_known())
    }

    /// Whether nothing that both know differs.
    pub fn agree_with(self, other: Self) -> bool {
        self.0.into_iter().zip(other.0).all(|(mine, theirs)| mine == theirs || !mine.is_known() || !theirs.is_known())
    }

    /// Whether the other has all that these have.
    pub fn are_among(self, other: Self) -> bool {
        other.filled_from(self) == other && self.agree_with(other)
    }

    /// Whether both know the same of something other than the place.
    pub fn share_a_role_with(self, other: Self) -> bool {
        (0..Self::PLACE).any(|slot| self.0[slot].is_known() && self.0[slot] == other.0[slot])
    }

    /// These, with the other's wherever they have none.
    #[must_use]
    pub fn filled_from(self, other: Self) -> Self {
        Self(std::array::from_fn(|slot| if self.0[slot].is_named() { self.0[slot] } else { other.0[slot] }))
    }
}
