//! The order of turns in real time. A town is one shift, and a city several.

use parlour_core::{CharacterId, Roster};

use super::Detail;
use crate::view::View;

/// Seconds of play between glances, and in a city between turns.
const GLANCE: f64 = 0.5;
const BEAT: f64 = 0.25;
/// How many times less often those who are far off have either.
const FAR: u32 = 8;
/// Minutes between the turns of those who live coarsely.
const COARSE: f64 = 15.0;

/// Someone's turn in this step.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub person: CharacterId,
    /// The steps that it stands for.
    pub span: u32,
    pub glances: bool,
}

#[derive(Clone, Copy)]
struct Member {
    person: CharacterId,
    /// From the clock.
    offset: u32,
    /// The step between one glance and the next at which they have theirs.
    glances_at: u32,
}

#[derive(Clone, Default)]
pub(super) struct Shifts {
    /// With those who have left, since a city's forgetting goes by places in it.
    order: Vec<CharacterId>,
    /// Which it is can change as people come and go.
    is_city: bool,
    /// In steps. The second is a multiple of the first.
    beat: u32,
    glance: u32,
    /// By step of a beat: who has a turn, in order.
    shifts: Vec<Vec<Member>>,
    /// The steps between coarse turns, and everyone with the one of those steps at which they would have theirs, in order.
    coarse_span: u32,
    coarse: Vec<(u32, CharacterId)>,
}

fn rank(roster: &Roster, person: CharacterId) -> (u64, CharacterId) {
    (roster.fingerprint(person), person)
}

impl Shifts {
    pub fn new(view: View) -> Self {
        let Some(town) = &view.program.town else { return Self::default() };
        let (roster, is_city) = (view.roster(), view.is_city());
        let beat = if is_city { town.clock.seconds(BEAT) } else { 1 };
        let glance = town.clock.seconds(GLANCE).next_multiple_of(beat);
        let mut order: Vec<_> = roster.everyone().collect();
        order.sort_unstable_by_key(|&person| rank(roster, person));
        let (shifts, coarse_span) = (vec![Vec::new(); beat as usize], town.clock.minutes(COARSE));
        let mut this = Self { is_city, beat, glance, shifts, coarse_span, ..Self::default() };
        for &person in order.iter().filter(|&&person| roster.is_present(person)) {
            let (shift, member) = this.shift_of(roster, person);
            shift.push(member);
            this.coarse.push((this.coarse_step(roster, person), person));
        }
        this.coarse.sort_by_key(|&(step, _)| step);
        Self { order, ..this }
    }

    pub fn coarse_span(&self) -> u32 {
        self.coarse_span
    }

    fn coarse_step(&self, roster: &Roster, person: CharacterId) -> u32 {
        (roster.fingerprint(person) % u64::from(self.coarse_span)) as u32
    }

    fn find_coarse(&self, roster: &Roster, person: CharacterId) -> Result<usize, usize> {
        let sought = (self.coarse_step(roster, person), rank(roster, person));
        self.coarse.binary_search_by_key(&sought, |&(step, other)| (step, rank(roster, other)))
    }

    pub fn order(&self) -> &[CharacterId] {
        &self.order
    }

    fn shift_of(&mut self, roster: &Roster, person: CharacterId) -> (&mut Vec<Member>, Member) {
        let offset = (roster.fingerprint(person) % u64::from(self.glance * FAR)) as u32;
        let glances_at = (self.glance - offset % self.glance) % self.glance;
        (&mut self.shifts[(glances_at % self.beat) as usize], Member { person, offset, glances_at })
    }

    pub fn arrive(&mut self, view: View, newcomer: CharacterId) {
        if self.shifts.is_empty() {
            return;
        }
        let roster = view.roster();
        let comes_before = |person| rank(roster, person) < rank(roster, newcomer);
        self.order.insert(self.order.partition_point(|&person| comes_before(person)), newcomer);
        if let Err(at) = self.find_coarse(roster, newcomer) {
            self.coarse.insert(at, (self.coarse_step(roster, newcomer), newcomer));
        }
        let (shift, member) = self.shift_of(roster, newcomer);
        shift.insert(shift.partition_point(|other| comes_before(other.person)), member);
    }

    pub fn depart(&mut self, view: View, leaver: CharacterId) {
        if self.shifts.is_empty() {
            return;
        }
        let roster = view.roster();
        if let Ok(at) = self.find_coarse(roster, leaver) {
            self.coarse.remove(at);
        }
        let (shift, _) = self.shift_of(roster, leaver);
        if let Ok(at) = shift.binary_search_by_key(&rank(roster, leaver), |other| rank(roster, other.person)) {
            shift.remove(at);
        }
    }

    /// Everyone on stage whose turn it is, but for those who live coarsely.
    pub fn due(&mut self, view: View, detail: impl Fn(CharacterId) -> Detail) -> Vec<Slot> {
        if self.is_city != view.is_city() {
            *self = Self::new(view);
        }
        let now = view.now() as u64;
        let shift = &self.shifts[(now % u64::from(self.beat)) as usize];
        let (mut slots, glances_now) = (Vec::with_capacity(shift.len()), (now % u64::from(self.glance)) as u32);
        for &Member { person, offset, glances_at } in shift.iter().filter(|member| view.is_onstage(member.person)) {
            let (phase, span) = (now + u64::from(offset), self.beat * FAR);
            match detail(person) {
                Detail::Full => slots.push(Slot { person, span: self.beat, glances: glances_at == glances_now }),
                Detail::Less if phase.is_multiple_of(span.into()) => {
                    slots.push(Slot { person, span, glances: phase.is_multiple_of((self.glance * FAR).into()) });
                }
                Detail::Less | Detail::Coarse => {}
            }
        }
        slots
    }

    /// Everyone on stage whose turn it would be, if they lived coarsely.
    pub fn due_coarsely(&self, view: View) -> impl Iterator<Item = Slot> {
        let now = (view.now() as u64 % u64::from(self.coarse_span)) as u32;
        let later = &self.coarse[self.coarse.partition_point(|&(step, _)| step < now)..];
        let due = later
            .iter()
            .take_while(move |&&(step, _)| step == now)
            .filter(move |&&(_, person)| view.is_onstage(person));
        due.map(|&(_, person)| Slot { person, span: self.coarse_span, glances: true })
    }
}
