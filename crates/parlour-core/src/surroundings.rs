//! Where people stand, and how far the story has run, as far as rules need to know.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::Arc;

use parlour_model::Sense;

use crate::CharacterId;

/// A part of the host's space, such as a town, from which no other can be sensed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Area(pub u16);

/// People sense only those who are in the same one. Where they have no cells, they all stand on one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Room {
    #[default]
    Map,
    /// The host has not said where they are, so they are with nobody.
    Nowhere,

    /// Among those of an area who are at no place.
    Open(Area),
    Place(Area, u32),
    /// The host has given them a group, or coordinates, or both. With coordinates alone, the group is 0.
    Group(Area, u32),
}

impl Room {
    /// `None` outside the host's space.
    pub fn area(self) -> Option<Area> {
        match self {
            Self::Map | Self::Nowhere => None,
            Self::Open(area) | Self::Place(area, _) | Self::Group(area, _) => Some(area),
        }
    }
}

/// A cell, and the way that someone in it faces. Rows are counted downward.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pose {
    pub x: i32,
    pub y: i32,
    pub facing: (i8, i8),
    pub asleep: bool,
    pub room: Room,
}

impl Pose {
    /// Turns toward a cell, unless it is their own.
    pub fn face(&mut self, (x, y): (i32, i32)) {
        if (x, y) != (self.x, self.y) {
            self.facing = ((x - self.x).signum() as i8, (y - self.y).signum() as i8);
        }
    }

    #[inline]
    pub fn shares_room(self, other: Self) -> bool {
        self.room == other.room && self.room != Room::Nowhere
    }

    pub fn squared_distance(self, other: Self) -> i64 {
        let (across, down) = (i64::from(self.x - other.x), i64::from(self.y - other.y));
        across * across + down * down
    }
}

/// A map, as the senses meet it.
pub trait Space: Debug + Send + Sync {
    fn reaches(&self, sense: Sense, from: Pose, to: Pose) -> bool;
}

#[derive(Clone, Debug, Default)]
pub struct Surroundings {
    pub space: Option<Arc<dyn Space>>,
    /// By person, in a world that has a map or the host's space.
    pub poses: Vec<Pose>,
    /// The host's word on whom some people can sense, which is taken over the map's.
    pub reported: BTreeMap<CharacterId, Vec<CharacterId>>,
    /// What is so of the story as a whole, each by [`Mark::of`](parlour_model::Mark::of).
    pub marks: Vec<u64>,
}

impl Surroundings {
    #[inline]
    pub fn is_asleep(&self, person: CharacterId) -> bool {
        self.poses.get(person.index()).is_some_and(|pose| pose.asleep)
    }

    #[inline]
    pub fn senses(&self, who: CharacterId, sense: Sense, other: CharacterId, within: Option<u32>) -> bool {
        let Some((&from, &to)) = self.poses.get(who.index()).zip(self.poses.get(other.index())) else { return false };
        if from.asleep && sense != Sense::Nearness {
            return false;
        } else if let Some(near) = self.reported.get(&who) {
            return near.contains(&other);
        }
        from.shares_room(to)
            && within.is_none_or(|cells| from.squared_distance(to) <= i64::from(cells) * i64::from(cells))
            && self.space.as_ref().is_some_and(|space| space.reaches(sense, from, to))
    }
}
