use std::collections::BTreeSet;
use std::sync::Arc;

use parlour_core::{CharacterId, Chronicle, Facts, Key, KindId, Step, Stream, Viewpoint};
use parlour_model::{Number, Problem};
use parlour_rules::{Binding, Checkpoint, Overrun, Overruns, Pattern, Reader, Strategy};

use crate::decide::{Move, Plan};
use crate::host::Standing;
use crate::program::Program;
use crate::record::Record;
use crate::store::Store;
use crate::triggers::Firing;
use crate::turns::Turns;

/// A running world. A copy is a fork: it shares the program and the past events, and nothing that changes.
#[derive(Clone)]
pub struct Simulation {
    pub(crate) program: Arc<Program>,
    pub(crate) seed: u64,
    pub(crate) store: Store,
    pub(crate) chronicle: Chronicle<Record>,
    pub(crate) minds: crate::knowledge::Minds,
    pub(crate) sieve: crate::sift::Sieve,
    pub talk: crate::Talk,
    pub(crate) turns: Turns,
    /// By person, in a world that has temperaments.
    pub(crate) learners: Vec<crate::habits::Learner>,
    pub(crate) life: crate::life::Life,
    pub(crate) crowd: parlour_life::crowd::Crowd,
    /// By outcome: when it was last played.
    pub(crate) last_played: Vec<Option<Step>>,
    /// The latest few exchanges, the last first.
    pub(crate) in_the_air: Vec<usize>,
    pub(crate) standings: Vec<Standing>,
    /// Moves that are ruled out for the next turn.
    pub(crate) vetoes: BTreeSet<Move>,
    /// The id of the event before which there is no need to forget again. In a city, those before it have been gone through.
    pub(crate) forget_at: u32,
    pub(crate) losses: parlour_rules::Losses,
    pub(crate) strategy: Strategy,
    /// How many may share a city's decisions.
    pub threads: usize,
    pub effort: crate::Effort,
    pub(crate) quotas: crate::life::Quotas,
    pub(crate) overruns: Overruns,
}

impl Simulation {
    /// One turn, in which the next character who wants something acts on it. In real time, everyone does.
    pub fn step(&mut self) -> Result<Vec<Firing>, Problem> {
        self.step_watched(&mut |_| {})
    }

    /// A step in which `watch` sees the world as triggers do, before the clock moves on.
    pub fn step_watched(&mut self, watch: &mut dyn FnMut(&Self)) -> Result<Vec<Firing>, Problem> {
        let mut turns = std::mem::take(&mut self.turns);
        let plan = self.decide(&mut turns);
        self.turns = turns;
        let plan = plan.map_err(|overrun| self.program.exploded(overrun))?;
        self.turn(plan.as_ref(), true, watch)
    }

    /// One turn, in which a plan made by the host is carried out, or nobody acts.
    pub fn perform(&mut self, plan: Option<&Plan>) -> Result<Vec<Firing>, Problem> {
        self.turn(plan, false, &mut |_| {})
    }

    /// The stages of a turn after the decision, in order.
    fn turn(
        &mut self,
        plan: Option<&Plan>,
        chosen: bool,
        watch: &mut dyn FnMut(&Self),
    ) -> Result<Vec<Firing>, Problem> {
        let checkpoint = self.checkpoint();
        self.forget();
        if chosen {
            self.live().map_err(|overrun| self.program.exploded(overrun))?;
        }
        self.vetoes.clear();
        if let Some(plan) = plan {
            self.act(plan, chosen).map_err(|overrun| self.program.exploded(overrun))?;
        }
        self.keep_up();
        let fired = self.fire_triggers();
        self.tell_stories();
        // A watcher answers for its own searches.
        let searched = self.overrun_since(checkpoint);
        watch(self);
        let checkpoint = self.checkpoint();
        self.advance_to(self.now() + 1);
        self.refresh()?;
        searched.and(self.overrun_since(checkpoint))?;
        fired
    }

    pub(crate) fn refresh(&mut self) -> Result<(), Problem> {
        self.tell_stories();
        self.store.refresh().map_err(|overrun| self.program.exploded(overrun))
    }

    /// Moves the clock, and ends each status at the step when its time is up.
    pub(crate) fn advance_to(&mut self, step: Step) {
        while let Some(due) = self.store.expiries.next_step().filter(|&due| due <= step) {
            self.store.facts.advance_to(due);
            // The order in which timers were set is not saved, so it must not matter.
            let mut keys = Vec::new();
            self.store
                .expiries
                .take(due)
                .into_iter()
                .for_each(|key| self.program.vocabulary.filings(key, |key| keys.push(key)));
            keys.sort_by_cached_key(|&key| self.mix_key(Stream::default(), key).draw());
            for key in keys {
                if self.facts().cell(key).is_some_and(|cell| cell.expires() == Some(due)) {
                    self.expire(key);
                }
            }
        }
        self.store.facts.advance_to(step);
        self.let_fade();
    }

    /// Brings every total for every pair up to date, from nothing if `afresh`. For benchmarks.
    pub fn score_everyone(&mut self, afresh: bool) -> Result<(), Problem> {
        let rescored = if afresh { self.store.scores.rescore() } else { Ok(()) };
        rescored.map_err(|overrun| self.program.exploded(overrun))?;
        self.read(|reader| {
            for table in self.store.scores.lazy_tables() {
                for pair in self.cast().flat_map(|from| self.company(from).into_iter().map(move |to| (from, to))) {
                    std::hint::black_box(self.store.scores.total(reader, table, pair));
                }
            }
        })
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn facts(&self) -> &Facts {
        &self.store.facts
    }

    pub fn chronicle(&self) -> &Chronicle<Record> {
        &self.chronicle
    }

    pub fn now(&self) -> Step {
        self.facts().now()
    }

    pub fn is_dense(&self) -> bool {
        self.store.scores.is_dense()
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Everyone who has not left.
    pub fn cast(&self) -> impl Iterator<Item = CharacterId> {
        self.cast_ids().filter(|&person| self.facts().is_present(person))
    }

    /// How many have not left.
    pub fn cast_count(&self) -> usize {
        self.facts().present_count()
    }

    /// With those who have.
    pub(crate) fn cast_ids(&self) -> impl Iterator<Item = CharacterId> + use<> {
        (0..self.standings.len() as u32).map(CharacterId)
    }

    pub(crate) fn has(&self, kind: KindId, person: CharacterId) -> bool {
        self.number(kind, person, CharacterId::NOBODY) >= Number::ONE
    }

    /// Whether some conditions hold, as far as the first of the people knows.
    pub(crate) fn fits(&self, pattern: &Pattern, people: Binding) -> bool {
        self.reader(&self.outlook(people[0])).first(pattern, &people).is_some()
    }

    /// Every search goes through one of these, so that [`Simulation::overrun_since`] hears of any that overruns.
    #[inline]
    pub(crate) fn reader<'a, V: Viewpoint>(&'a self, facts: &'a V) -> Reader<'a, V> {
        Reader::reporting(facts, &self.overruns)
    }

    pub fn checkpoint(&self) -> Checkpoint {
        self.overruns.checkpoint()
    }

    /// If this fails, whatever was worked out since the checkpoint may be wrong.
    pub fn overrun_since(&self, checkpoint: Checkpoint) -> Result<(), Problem> {
        self.overruns.since(checkpoint).map_err(|overrun| self.program.exploded(overrun))
    }

    pub(crate) fn try_read<T>(&self, read: impl FnOnce(&Reader<Facts>) -> T) -> Result<T, Overrun> {
        let checkpoint = self.checkpoint();
        let answer = read(&self.reader(self.facts()));
        self.overruns.since(checkpoint).map(|()| answer)
    }

    pub(crate) fn read<T>(&self, read: impl FnOnce(&Reader<Facts>) -> T) -> Result<T, Problem> {
        self.try_read(read).map_err(|overrun| self.program.exploded(overrun))
    }

    /// A stream for one purpose at this step.
    pub(crate) fn stream(&self, purpose: &str) -> Stream {
        Stream::new(self.seed, purpose).with(self.now() as u64)
    }

    pub(crate) fn own_stream(&self, purpose: &str, person: CharacterId) -> Stream {
        self.mix_people(self.stream(purpose), [person])
    }

    pub(crate) fn mix_people(&self, stream: Stream, people: impl IntoIterator<Item = CharacterId>) -> Stream {
        let fingerprint = |person: CharacterId| self.program.fingerprints.get(person.index()).copied();
        people.into_iter().fold(stream, |stream, person| stream.with(fingerprint(person).unwrap_or(person.0.into())))
    }

    pub(crate) fn mix_key(&self, stream: Stream, key: Key) -> Stream {
        self.mix_people(stream.with(self.program.vocabulary.kind(key.kind).fingerprint), [key.first, key.second])
    }

    /// Covers the facts, the clock, whose turn is next, what the host has set and every event so far, but no wording.
    pub fn hash(&self) -> u64 {
        let facts = self.facts().cells().filter_map(|(key, cell)| {
            let value = self.facts().value(key);
            let unusual = value != self.facts().kind(key.kind).usually || cell.expires().is_some();
            let mixed = self.mix_key(Stream::default(), key).with(value.0.thousandths() as u64);
            unusual.then(|| mixed.with(cell.expires().unwrap_or(Step::MIN) as u64).draw())
        });
        let pins = self.store.pinned.iter().map(|&key| self.mix_key(Stream::new(0, "pinned"), key));
        let unusual =
            (0..).map(CharacterId).zip(&self.standings).filter(|(_, standing)| **standing != Standing::default());
        let standings = unusual.map(|(person, own)| {
            self.mix_people(Stream::new(own.presence as u64, "standing").with(own.player.into()), [person])
        });
        let vetoes = self.vetoes.iter().map(|made| {
            self.mix_people(Stream::new(0, self.program.exchange_name(made.exchange)), [made.actor, made.target])
        });
        let all = facts
            .chain(pins.chain(standings).chain(vetoes).map(Stream::draw))
            .fold(self.life_digest() ^ self.habits_digest() ^ self.beliefs_digest(), u64::wrapping_add);
        let state = self.stream("state").with(all).with(self.chronicle.digest());
        self.mix_people(state.with(self.turns.round), self.turns.waiting.iter().copied()).draw()
    }
}
