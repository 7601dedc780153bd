//! Who is where in the host's space, which has no edges: a list for each square of cells that anyone is in.

use parlour_core::{Area, CharacterId, Pose, Room};
use rustc_hash::FxHashMap;

const SQUARE: i32 = 16;
/// For a longer reach, it is quicker to go through everyone in the area.
const LONGEST_REACH: u32 = 64;

#[derive(Clone, Debug, Default)]
pub struct Rooms {
    squares: FxHashMap<(Room, i32, i32), Vec<CharacterId>>,
    /// By area, in order.
    people: Vec<Vec<CharacterId>>,
}

fn square(pose: Pose) -> (Room, i32, i32) {
    (pose.room, pose.x.div_euclid(SQUARE), pose.y.div_euclid(SQUARE))
}

impl Rooms {
    /// Someone who is in no area is not listed.
    pub fn shift(&mut self, person: CharacterId, from: Pose, to: Pose) {
        if square(from) == square(to) {
            return;
        }
        if let Some(people) = self.squares.get_mut(&square(from)) {
            people.retain(|&other| other != person);
            if people.is_empty() {
                self.squares.remove(&square(from));
            }
        }
        let (left, entered) = (from.room.area(), to.room.area());
        if entered.is_some() {
            self.squares.entry(square(to)).or_default().push(person);
        }
        if left == entered {
            return;
        }
        if let Some(people) = left.and_then(|Area(area)| self.people.get_mut(usize::from(area))) {
            people.retain(|&other| other != person);
        }
        if let Some(area) = entered.map(|Area(area)| usize::from(area)) {
            self.people.resize_with(self.people.len().max(area + 1), Vec::new);
            let people = &mut self.people[area];
            people.insert(people.partition_point(|&other| other < person), person);
        }
    }

    /// In order.
    pub fn people_in(&self, Area(area): Area) -> &[CharacterId] {
        self.people.get(usize::from(area)).map_or(&[], Vec::as_slice)
    }

    /// Everyone in the same room within some cells, and some who are not, in no order that means anything.
    #[inline]
    pub fn around(&self, pose: Pose, reach: u32) -> Vec<CharacterId> {
        let reach = match pose.room {
            Room::Map | Room::Nowhere => return Vec::new(),
            Room::Group(area, _) if reach > LONGEST_REACH => return self.people_in(area).to_vec(),
            Room::Group(..) => reach as i32,
            _ => 0,
        };
        let span = |middle: i32| (middle - reach).div_euclid(SQUARE)..=(middle + reach).div_euclid(SQUARE);
        let squares = span(pose.y).flat_map(|row| span(pose.x).map(move |column| (pose.room, column, row)));
        squares.filter_map(|square| self.squares.get(&square)).flatten().copied().collect()
    }
}
