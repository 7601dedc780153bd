use std::sync::Arc;

use parlour_core::{Cause, CharacterId, Chronicle, Facts, Key, Step, Stream, Viewpoint};
use parlour_model::{Effect, Operation, Problem};
use parlour_rules::{Binding, Overrun, Reader, Scope, Strategy};

use crate::decide::Plan;
use crate::program::{Program, Write};
use crate::record::{Happening, Record};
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
    pub(crate) turns: Turns,
    /// By outcome: when it was last played.
    pub(crate) last_played: Vec<Option<Step>>,
    /// The latest few exchanges, the last first.
    pub(crate) in_the_air: Vec<usize>,
    /// By character: they act only when the host says so.
    pub(crate) controlled: Vec<bool>,
}

impl Simulation {
    /// Plays the backstory, and stops at step 0.
    pub fn new(program: Arc<Program>, seed: u64, strategy: Strategy) -> Result<Self, Problem> {
        let beginning = program.backstory.first().and_then(|moment| moment.step).unwrap_or(0);
        let mut this = Self {
            seed,
            store: Store::new(&program, beginning).map_err(|overrun| program.exploded(overrun))?,
            chronicle: Chronicle::default(),
            turns: Turns::default(),
            last_played: vec![None; program.outcomes.len()],
            in_the_air: Vec::new(),
            controlled: vec![false; program.fingerprints.len()],
            program: Arc::clone(&program),
        };
        this.give_characters_their_facts()?;
        for moment in &program.backstory {
            this.advance_to(moment.step.unwrap_or(0));
            if moment.step.is_some() {
                this.play_scene(Happening::Backstory, moment.scene, Binding::EMPTY, Vec::new());
                continue;
            }
            for write in &program.scenes[moment.scene].writes {
                let given = Cause::Given(write.span);
                this.store.apply(&program, write.slot.key(&Binding::EMPTY), write.operation, given, given);
            }
        }
        this.advance_to(0);
        this.store.index_rules(&program, strategy).map_err(|overrun| program.exploded(overrun))?;
        Ok(this)
    }

    fn give_characters_their_facts(&mut self) -> Result<(), Problem> {
        let program = &*self.program;
        for (character, first) in program.model.characters.iter().zip((0..).map(CharacterId)) {
            let traits = character.traits.iter().map(|name| (program.vocabulary.fact(name), name.span));
            let things = character.things.iter().map(|(link, name)| (program.vocabulary.link(*link, name), name.span));
            for (kind, span) in traits.chain(things) {
                let key = Key { kind: kind?, first, second: CharacterId::NOBODY };
                self.store.apply(program, key, Operation::START, Cause::Given(span), Cause::Given(span));
            }
        }
        Ok(())
    }

    /// One turn, in which the next character who wants something acts on it.
    pub fn step(&mut self) -> Result<Vec<Firing>, Problem> {
        let plan = self.decide().map_err(|overrun| self.program.exploded(overrun))?;
        self.turn(plan.as_ref(), true)
    }

    /// One turn, in which a plan made by the host is carried out, or nobody acts.
    pub fn perform(&mut self, plan: Option<&Plan>) -> Result<Vec<Firing>, Problem> {
        self.turn(plan, false)
    }

    /// The stages of a turn after the decision, in order.
    fn turn(&mut self, plan: Option<&Plan>, chosen: bool) -> Result<Vec<Firing>, Problem> {
        if let Some(plan) = plan {
            self.act(plan, chosen).map_err(|overrun| self.program.exploded(overrun))?;
        }
        let fired = self.fire_triggers();
        self.advance_to(self.now() + 1);
        self.refresh()?;
        fired
    }

    /// Changes facts from outside, as an event of its own. The effects name characters and no roles.
    pub fn change(&mut self, effects: &[Effect]) -> Result<(), Problem> {
        let scope = Scope::new(&self.program.vocabulary);
        let writes: Vec<_> = effects.iter().map(|effect| Write::new(effect, &scope, 0)).collect::<Result<_, _>>()?;
        self.record_writes(Happening::Change, &writes, Vec::new());
        self.refresh()
    }

    fn refresh(&mut self) -> Result<(), Problem> {
        self.store.refresh().map_err(|overrun| self.program.exploded(overrun))
    }

    /// Moves the clock, and ends each status at the step when its time is up.
    fn advance_to(&mut self, step: Step) {
        while let Some(due) = self.store.expiries.next_step().filter(|&due| due <= step) {
            self.store.facts.advance_to(due);
            for key in self.store.expiries.take(due) {
                if self.facts().cell(key).is_some_and(|cell| cell.expires == Some(due)) {
                    self.expire(key);
                }
            }
        }
        self.store.facts.advance_to(step);
    }

    pub fn set_controlled(&mut self, character: CharacterId, controlled: bool) {
        self.controlled[character.index()] = controlled;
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

    pub fn cast(&self) -> impl Iterator<Item = CharacterId> + use<> {
        (0..self.program.fingerprints.len() as u32).map(CharacterId)
    }

    pub(crate) fn try_read<T>(&self, read: impl FnOnce(&Reader<Facts>) -> T) -> Result<T, Overrun> {
        let reader = Reader::new(self.facts());
        let answer = read(&reader);
        reader.finish().map(|()| answer)
    }

    pub(crate) fn read<T>(&self, read: impl FnOnce(&Reader<Facts>) -> T) -> Result<T, Problem> {
        self.try_read(read).map_err(|overrun| self.program.exploded(overrun))
    }

    /// A stream for one purpose at this step.
    pub(crate) fn stream(&self, purpose: &str) -> Stream {
        Stream::new(self.seed, purpose).with(self.now() as u64)
    }

    pub(crate) fn mix_people(&self, stream: Stream, people: impl IntoIterator<Item = CharacterId>) -> Stream {
        let fingerprint = |person: CharacterId| self.program.fingerprints.get(person.index()).copied();
        people.into_iter().fold(stream, |stream, person| stream.with(fingerprint(person).unwrap_or(person.0.into())))
    }

    pub(crate) fn mix_key(&self, stream: Stream, key: Key) -> Stream {
        self.mix_people(stream.with(self.program.vocabulary.kind(key.kind).fingerprint), [key.first, key.second])
    }

    /// Covers the facts, the clock, whose turn is next and every event so far, but no wording.
    pub fn hash(&self) -> u64 {
        let facts = self.facts().cells().filter_map(|(key, cell)| {
            let value = self.facts().value(key);
            let unusual = value != self.facts().kind(key.kind).usually || cell.expires.is_some();
            let mixed = self.mix_key(Stream::default(), key).with(value.0.thousandths() as u64);
            unusual.then(|| mixed.with(cell.expires.unwrap_or(Step::MIN) as u64).draw())
        });
        let state = self.stream("state").with(facts.fold(0, u64::wrapping_add)).with(self.chronicle.digest());
        self.mix_people(state.with(self.turns.round), self.turns.waiting.iter().copied()).draw()
    }
}
