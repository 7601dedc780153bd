//! Where people have been. Whom they saw is not kept, but follows from who else was there.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use parlour_core::{ByPerson, CharacterId, Step};

use super::Knowledge;
use super::disguise::sees_through;
use crate::commit::Commit;
use crate::digest::{mix, people};
use crate::program::Program;
use crate::view::View;

/// The most stays that one person remembers, however short they were.
const MOST_STAYS: usize = 200;

/// A stretch of someone's time, which lasts until their next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stay {
    pub from: Step,
    /// `NOBODY` between places.
    pub place: CharacterId,
    /// Which of the places of that kind.
    pub spot: u32,
    /// `NOBODY` if they were in none.
    pub guise: CharacterId,
    pub is_asleep: bool,
    /// They were off stage, or had left.
    pub is_unseen: bool,
    /// They were there all the same, and others saw them.
    pub is_forgotten: bool,
}

#[derive(Clone, Default)]
pub(super) struct Trails {
    stays: ByPerson<Vec<Stay>>,
    /// Those who have left, the earliest first. Others remember seeing them for a while yet.
    leavers: VecDeque<CharacterId>,
}

impl Stay {
    const NOWHERE: Self = Self {
        from: 0,
        place: CharacterId::NOBODY,
        spot: 0,
        guise: CharacterId::NOBODY,
        is_asleep: false,
        is_unseen: false,
        is_forgotten: false,
    };

    pub fn is_with(&self, other: &Self) -> bool {
        self.place.is_known()
            && (self.place, self.spot) == (other.place, other.spot)
            && !self.is_unseen
            && !other.is_unseen
    }
}

impl Knowledge {
    /// Everyone's stays, in order.
    pub fn trails(&self) -> impl Iterator<Item = (CharacterId, &Vec<Stay>)> {
        self.trails.stays.iter()
    }

    /// Takes someone's stays in as they are. Those who have left must come in the order in which they did.
    pub fn resume_trail(&mut self, person: CharacterId, stays: Vec<Stay>, has_left: bool) {
        *self.trails.stays.entry(person) = stays;
        self.trails.leavers.extend(has_left.then_some(person));
    }
}

#[inline]
pub fn keeps_trails(program: &Program) -> bool {
    program.knowledge.as_ref().is_some_and(|rules| rules.whereabouts.is_some())
}

/// The earliest step that anyone remembers being anywhere.
fn horizon(view: View) -> Step {
    view.now() - view.program.knowledge.as_ref().and_then(|rules| rules.whereabouts).unwrap_or(0)
}

/// Begins a new stay, if anything about it has changed.
#[inline]
pub(crate) fn note_stay(commit: &mut Commit, person: CharacterId, change: impl FnOnce(&mut Stay)) {
    if !keeps_trails(commit.program) {
        return;
    }
    let (now, horizon) = (commit.view().now(), horizon(commit.view()));
    let stays = commit.knowledge().trails.stays.entry(person);
    let last = stays.last().copied().unwrap_or(Stay::NOWHERE);
    let mut next = last;
    change(&mut next);
    if next != last {
        stays.pop_if(|last| last.from >= now);
        let over = stays.iter().skip(1).take_while(|stay| stay.from <= horizon).count();
        stays.drain(..over.max((stays.len() + 1).saturating_sub(MOST_STAYS)));
        stays.push(Stay { from: now, is_forgotten: false, ..next });
    }
}

pub(crate) fn end_trail(commit: &mut Commit, leaver: CharacterId) {
    if !keeps_trails(commit.program) {
        return;
    }
    note_stay(commit, leaver, |stay| *stay = Stay { is_unseen: true, ..Stay::NOWHERE });
    let horizon = horizon(commit.view());
    let Trails { stays, leavers } = &mut commit.knowledge().trails;
    while let Some(earlier) =
        leavers.pop_front_if(|earlier| stays[*earlier].last().is_none_or(|last| last.from < horizon))
    {
        stays.remove(earlier);
    }
    leavers.push_back(leaver);
}

/// Someone's stays that touch some steps, each cut down to those and with its last step.
pub(super) fn stays_in<'a>(
    view: View<'a>,
    person: CharacterId,
    steps: &RangeInclusive<Step>,
) -> impl Iterator<Item = (Stay, Step)> + use<'a> {
    let (all, first, last) =
        (&view.knowledge().trails.stays[person], horizon(view).max(*steps.start()), view.now().min(*steps.end()));
    let start = all.partition_point(|stay| stay.from <= first).saturating_sub(1);
    let clipped = (start..all.len()).map(move |at| {
        let until = all.get(at + 1).map_or(last, |next| last.min(next.from - 1));
        (Stay { from: all[at].from.max(first), ..all[at] }, until)
    });
    clipped.take_while(move |(stay, _)| stay.from <= last).filter(|(stay, until)| stay.from <= *until)
}

/// Where someone was at a step, whether or not they remember it.
pub(crate) fn stay_of(view: View, person: CharacterId, step: Step) -> Option<Stay> {
    stays_in(view, person, &(step..=step)).next().map(|(stay, _)| stay)
}

/// Whom someone took another for during a stay of that other's.
pub(super) fn seeming(view: View, me: CharacterId, other: CharacterId, theirs: &Stay) -> CharacterId {
    if theirs.guise.is_known() && !sees_through(view, me, other, theirs.guise) { theirs.guise } else { other }
}

/// Everyone whom someone saw during a stay, as they took them to be, each with the first and the last step of that.
pub(super) fn sightings(view: View, me: CharacterId, (mine, until): (Stay, Step)) -> Vec<(CharacterId, Step, Step)> {
    let mut seen = Vec::new();
    for (other, _) in
        view.knowledge().trails().filter(|&(other, _)| other != me && !mine.is_asleep && mine.place.is_known())
    {
        for (theirs, last) in stays_in(view, other, &(mine.from..=until)).filter(|(theirs, _)| mine.is_with(theirs)) {
            seen.push((seeming(view, me, other, &theirs), theirs.from, last));
        }
    }
    seen
}

/// Has someone forget some steps, within one of their stays.
pub(super) fn forget_stay(commit: &mut Commit, me: CharacterId, steps: RangeInclusive<Step>) {
    let stays = commit.knowledge().trails.stays.entry(me);
    for edge in [*steps.start(), steps.end() + 1] {
        let after = stays.partition_point(|stay| stay.from <= edge);
        if let Some(&stay) = after.checked_sub(1).map(|at| &stays[at]).filter(|stay| stay.from < edge) {
            stays.insert(after, Stay { from: edge, ..stay });
        }
    }
    for stay in stays.iter_mut().filter(|stay| steps.contains(&stay.from)) {
        stay.is_forgotten = true;
    }
}

/// It is 0 in a world where nobody remembers where they were.
pub(super) fn digest(view: View, person: CharacterId) -> u64 {
    let stays = stays_in(view, person, &(Step::MIN..=Step::MAX)).map(|(stay, _)| {
        let flags = [stay.is_asleep, stay.is_unseen, stay.is_forgotten].map(u64::from);
        mix([stay.from as u64, people(view, [stay.place, stay.guise]), stay.spot.into()].into_iter().chain(flags))
    });
    stays.fold(0, u64::wrapping_add)
}
