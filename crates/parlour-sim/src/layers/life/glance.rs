//! Whether looking about would come to anything, and for how long it is sure not to.

use parlour_core::{Pose, Step};
use parlour_model::Modality;
use parlour_rules::Pattern;
use smallvec::SmallVec;

use super::Actor;
use super::goals::few_who_might_fit;
use crate::program::Town;
use crate::shared::Calm;
use crate::view::View;

/// The last bit stands for whatever has none of its own.
const ANYTHING: u64 = 1 << 63;

/// Of a goal or a duty, by its place among the goals and then the precepts.
fn bit(at: usize) -> u64 {
    1 << at.min(63)
}

/// Where a goal or a duty that needs someone rare, such as a king, could come up.
pub(crate) struct Lookout {
    /// Those that could anywhere.
    anywhere: u64,
    /// Each with where that someone is, and the square of its reach.
    near: SmallVec<[(u64, Pose, i64); 4]>,
}

impl Lookout {
    /// For those of the goals and duties that are `wanted`, as things stand.
    pub fn new(view: View, town: &Town, wanted: u64) -> Self {
        let mut this = Self { anywhere: ANYTHING, near: SmallVec::new() };
        let goals = town.goals.iter().map(|goal| (goal.reach, &goal.gate.pattern));
        let all = goals.chain(view.program.precepts.iter().map(|precept| (precept.reach, &precept.pattern)));
        for (at, (reach, pattern)) in all.enumerate().filter(|&(at, _)| wanted & bit(at) != 0) {
            match reach.and_then(|reach| Some((i64::from(reach).pow(2), few_who_might_fit(view, pattern)?))) {
                Some((reach, few)) => this.near.extend(few.map(|other| (bit(at), view.pose(other), reach))),
                None => this.anywhere |= bit(at),
            }
        }
        this
    }

    /// Whether anything could come of a glance by someone who is calm.
    #[inline]
    pub fn could_stir(&self, calm: Calm, pose: Pose) -> bool {
        calm.open & self.anywhere != 0
            || self
                .near
                .iter()
                .any(|&(bit, there, reach)| calm.open & bit != 0 && pose.squared_distance(there) <= reach)
    }
}

impl Actor<'_> {
    /// What could come up before their intentions or their own facts next change.
    pub(crate) fn foresee(self) -> Calm {
        let (view, resident, outlook) = (self.view, self.resident(), self.view.outlook(self.me));
        let (reader, now) = (view.reader(&outlook), view.now());
        let is_occupied = !view.program.exchanges.is_empty() && self.life.business(view, self.me).is_some();
        let mut calm = Calm { until: Step::MAX, open: 0, is_occupied };
        let mut watch = |bit: u64, pattern: &Pattern, rests_until: Step| {
            let earliest = if rests_until > now { rests_until } else { reader.not_before(pattern, self.me) };
            if earliest > now {
                calm.until = calm.until.min(earliest);
            } else {
                calm.open |= bit;
            }
        };
        for at in self.goals_within_reach(&resident.intentions) {
            watch(bit(at), &self.town.goals[at].gate.pattern, resident.rests[at].0);
        }
        for (at, precept) in view.program.precepts.iter().enumerate() {
            if matches!(precept.modality, Modality::Obliges(_)) {
                watch(bit(self.town.goals.len() + at), &precept.pattern, now);
            }
        }
        for goal in resident.intentions.iter().filter_map(|intention| intention.goal()) {
            if let Some(pattern) = &self.town.goals[goal].give_up {
                watch(ANYTHING, pattern, now);
            }
        }
        if !resident.duties.is_empty()
            || resident.intentions.iter().any(|intention| intention.other.is_some())
            || resident.is_bulky != view.has(self.town.bulky, self.me)
        {
            calm.open |= ANYTHING;
        }
        calm
    }

    /// If looking about would come to anything, how urgent that is.
    pub(crate) fn urge(self) -> Option<u32> {
        let resident = self.resident();
        let is_pressed = resident.is_bulky != self.view.has(self.town.bulky, self.me)
            || self.has_duty_to_mind()
            || resident.intentions.iter().any(|intention| self.is_given_up(intention));
        if is_pressed {
            return Some(u32::MAX);
        } else if self.view.is_player(self.me) {
            return None;
        }
        let (outlook, mut highest) = (self.view.outlook(self.me), None);
        for at in self.goals_within_reach(&resident.intentions) {
            let priority = Some(self.view.program.model.life.goals[at].priority);
            if priority > highest && self.wish_for(&self.view.reader(&outlook), at).is_some() {
                highest = priority;
            }
        }
        highest
    }
}
