//! Sight, hearing and nearness.

use parlour_core::{Pose, Space};
use parlour_model::{Sense, Tile};

use crate::terrain::Terrain;

/// The reach of each, in cells.
pub const SIGHT: u32 = 12;
pub const HEARING: u32 = 6;
pub const NEAR: u32 = 3;
/// Within this, people notice what is behind them, and hear through a wall.
const CLOSE: u32 = 2;

impl Terrain {
    /// Whether no wall stands on the straight line between two cells. It is the same both ways.
    fn is_clear(&self, one: Pose, other: Pose) -> bool {
        let (from, to) = ((one.x, one.y).min((other.x, other.y)), (one.x, one.y).max((other.x, other.y)));
        let count = (to.0 - from.0).abs().max((to.1 - from.1).abs());
        let along = |at: i32, from: i32, to: i32| from + (2 * at * (to - from) + count).div_euclid(2 * count);
        let (is_wall, mut last) = (|cell| self.tile(cell) == Tile::Wall, from);
        (1..=count).all(|at| {
            let cell = (along(at, from.0, to.0), along(at, from.1, to.1));
            let before = std::mem::replace(&mut last, cell);
            // Two walls that touch at a corner leave no gap.
            !(is_wall(cell) || (is_wall((cell.0, before.1)) && is_wall((before.0, cell.1))))
        })
    }
}

impl Space for Terrain {
    fn reaches(&self, sense: Sense, from: Pose, to: Pose) -> bool {
        let within = |cells: u32| from.squared_distance(to) <= i64::from(cells * cells);
        let is_ahead = || i32::from(from.facing.0) * (to.x - from.x) + i32::from(from.facing.1) * (to.y - from.y) >= 0;
        match sense {
            // Only the host knows its walls, and which way people face.
            Sense::Sight if self.is_hosts() => within(SIGHT),
            Sense::Hearing if self.is_hosts() => within(HEARING),
            Sense::Nearness if self.is_hosts() => within(NEAR),
            Sense::Sight => within(SIGHT) && (within(CLOSE) || is_ahead()) && self.is_clear(from, to),
            Sense::Hearing => within(CLOSE) || (within(HEARING) && self.is_clear(from, to)),
            Sense::Nearness => within(NEAR) && self.is_clear(from, to),
        }
    }
}
