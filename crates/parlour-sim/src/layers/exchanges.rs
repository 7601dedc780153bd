//! What is remembered of the exchanges that have been played, and what the host has ruled out.

use std::collections::BTreeSet;

use parlour_core::{CharacterId, Key, Step, Stream, Viewpoint};
use parlour_model::{Number, Settings, stable_hash};

use crate::decision::{Move, Plan};
use crate::digest::{mix, sum};
use crate::program::Program;
use crate::view::View;

/// How long a character remembers having done something, for the cost of repeating it.
const REPEAT_ROUNDS: u32 = 6;
/// How many of the latest exchanges, whoever did them, the audience still has in mind.
const IN_THE_AIR: usize = 6;

/// In real time, a round is the time between one person's exchanges.
pub(crate) fn repeat_window(settings: &Settings, cast: usize) -> u32 {
    REPEAT_ROUNDS.saturating_mul(settings.clock.map_or(cast as u32, |_| settings.talk_turns))
}

#[derive(Clone)]
pub(crate) struct Exchanges {
    /// By outcome: when it was last played.
    last_played: Vec<Option<Step>>,
    /// The latest few exchanges, the last first.
    in_the_air: Vec<usize>,
    /// Moves that are ruled out for the next turn.
    vetoes: BTreeSet<Move>,
}

impl Exchanges {
    pub fn new(program: &Program) -> Self {
        Self::resume(vec![None; program.outcomes.len()], Vec::new(), BTreeSet::new())
    }

    pub fn resume(last_played: Vec<Option<Step>>, mut in_the_air: Vec<usize>, vetoes: BTreeSet<Move>) -> Self {
        in_the_air.truncate(IN_THE_AIR);
        Self { last_played, in_the_air, vetoes }
    }

    /// Each outcome that has been played, by its id, and when it last was.
    pub fn played<'a>(&'a self, program: &'a Program) -> impl Iterator<Item = (&'a str, Step)> {
        program.outcomes.iter().zip(&self.last_played).filter_map(|(outcome, step)| Some((&*outcome.id, (*step)?)))
    }

    pub fn in_the_air(&self) -> &[usize] {
        &self.in_the_air
    }

    pub fn vetoes(&self) -> &BTreeSet<Move> {
        &self.vetoes
    }

    pub fn veto(&mut self, made: Move) {
        self.vetoes.insert(made);
    }

    pub fn lift_vetoes(&mut self) {
        self.vetoes.clear();
    }

    pub fn note_played(&mut self, plan: &Plan, now: Step) {
        self.last_played[plan.outcome] = Some(now);
        self.in_the_air.insert(0, plan.made.exchange);
        self.in_the_air.truncate(IN_THE_AIR);
    }

    pub fn note_reply(&mut self, outcome: usize, now: Step) {
        self.last_played[outcome] = Some(now);
    }

    pub fn depart(&mut self, leaver: CharacterId) {
        self.vetoes.retain(|made| made.actor != leaver && made.target != leaver);
    }

    /// The cost is paid for each recent time that the actor did this, again for each time it was to this person, and
    /// for each time that anyone did it just now.
    #[inline]
    pub fn repeat_cost(&self, view: View, made: Move) -> Number {
        let settings = &view.program.model.settings;
        let since = view.now() - Step::from(repeat_window(settings, view.cast().len()));
        let recent = |second| {
            let key = Key { kind: view.program.exchanges[made.exchange].label, first: made.actor, second };
            let entries = view.facts().cell(key).map_or(&[][..], |cell| cell.entries());
            entries.iter().rev().take_while(|entry| entry.step >= since).count()
        };
        let mut times = match recent(CharacterId::NOBODY) {
            0 => 0,
            to_anyone if made.actor == made.target => 2 * to_anyone,
            to_anyone => to_anyone + recent(made.target),
        };
        // Where people know only what reaches them, what others have just done elsewhere cannot put them off.
        if !view.has_beliefs() {
            times += self.in_the_air.iter().filter(|&&exchange| exchange == made.exchange).count();
        }
        settings.repeat_cost.times(times as i64)
    }

    /// An outcome's salience, less a point for each turn until it is no longer stale.
    pub fn fresh_salience(&self, view: View, outcome: usize) -> Number {
        let stale_for = Step::from(view.program.model.settings.stale_turns);
        let staleness = self.last_played[outcome].map_or(0, |played| (played + stale_for - view.now()).max(0));
        view.program.outcomes[outcome].salience - Number::whole(staleness)
    }

    /// Its part of the hash of a game.
    pub fn hash(&self, view: View) -> u64 {
        sum(self.vetoes.iter().map(|made| {
            let exchange = Stream::new(0, view.program.exchange_name(made.exchange));
            view.mix_people(exchange, [made.actor, made.target]).draw()
        }))
    }

    /// What the hash leaves out.
    pub fn digest(&self, program: &Program) -> [u64; 2] {
        [
            sum(self.played(program).map(|(id, step)| mix([stable_hash(id), step as u64]))),
            mix(self.in_the_air.iter().map(|&exchange| stable_hash(program.exchange_name(exchange)))),
        ]
    }
}
