//! Sets a saved game down in a world, which may have changed since. Nothing in a snapshot is trusted.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use parlour_core::{Cause, CharacterId, Entry, EventId, Facts, Key, KindId, Step, Value, Viewpoint};
use parlour_model::{Number, Problem, Reach, Renamed, Span, World, limits};
use parlour_rules::{Binding, Strategy};

use super::cast::{belongs, recast};
use super::events::current_id;
use super::facts::match_kinds;
use super::snapshot::{self as saved, Second, Snapshot};
use super::{Fate, Migration, SaveError};
use crate::decide::{IN_THE_AIR, Move};
use crate::program::Program;
use crate::simulation::Simulation;
use crate::turns::Turns;

/// Far beyond any game, and far enough from the limits of a step that no window can overflow.
pub(super) const LATEST_STEP: Step = 1 << 53;

#[derive(Debug)]
pub enum RestoreError {
    Save(SaveError),
    World(Problem),
}

pub(super) type Checked<T> = Result<T, RestoreError>;

pub(super) fn damage(what: &str) -> RestoreError {
    RestoreError::Save(SaveError::Inconsistent(what.to_owned()))
}

pub(super) fn require(holds: bool, otherwise: &str) -> Checked<()> {
    if holds { Ok(()) } else { Err(damage(otherwise)) }
}

pub(super) struct Restorer<'a> {
    pub snapshot: &'a Snapshot,
    pub program: &'a Program,
    /// The facts as today's source starts them.
    pub written: &'a Facts,
    people: Vec<CharacterId>,
    pub kinds: Vec<Option<KindId>>,
}

impl Simulation {
    /// Resumes a game in a checked world, whose generated people come from the save and are not made again.
    pub fn restore(
        mut model: World,
        snapshot: &Snapshot,
        strategy: Strategy,
        problems: &mut Vec<Problem>,
    ) -> Checked<(Self, Migration)> {
        let (game, mut migration) = (&snapshot.game, Migration::default());
        require(
            (-LATEST_STEP..=0).contains(&game.beginning) && (0..=LATEST_STEP).contains(&game.now),
            "its clock is out of range",
        )?;
        if !belongs(&model, snapshot) {
            return Err(RestoreError::Save(SaveError::OtherWorld(game.title.clone())));
        }
        let (people, standings) = recast(&mut model, snapshot, &mut migration)?;
        crate::generate::copy_map(&mut model, snapshot.town.as_ref().map(|town| town.copies));
        let program = Arc::new(Program::new(model, problems).map_err(RestoreError::World)?);
        let mut this = Self::begin(Arc::clone(&program), game.seed, strategy).map_err(RestoreError::World)?;
        let written = std::mem::replace(
            &mut this.store.facts,
            Facts::new(program.vocabulary.store_kinds(), standings.len(), game.beginning),
        );
        let kinds = match_kinds(&program, snapshot, &mut migration)?;
        let restorer = Restorer { snapshot, program: &program, written: &written, people, kinds };

        let fresh_backstory = std::mem::replace(&mut this.chronicle, restorer.chronicle()?);
        let told: BTreeSet<_> =
            this.chronicle.from(EventId(0)).map(|event| event.step).filter(|&step| step <= 0).collect();
        for event in
            fresh_backstory.from(EventId(0)).filter(|event| event.detail.authored && !told.contains(&event.step))
        {
            migration.note(Fate::Dropped, "backstory", &event.detail.text, "is not added to a game that has begun", 0);
        }
        (this.standings, this.forget_at, migration.events) =
            (standings, snapshot.chronicle.forget_at, this.chronicle.from(EventId(0)).len());
        let waiting = snapshot.cast.waiting.iter().map(|&person| restorer.person(person)).collect::<Checked<_>>()?;
        this.turns = Turns { round: snapshot.cast.round, waiting };
        restorer.facts(&mut this, &mut migration)?;
        (this.minds, this.sieve) = Default::default();
        this.form_views();
        restorer.town(&mut this, &mut migration)?;
        this.settle_in();
        restorer.habits(&mut this, &mut migration)?;
        this.enrol();
        restorer.talk(&mut this)?;
        restorer.knowledge(&mut this, &mut migration)?;
        this.store.index_rules(&program, strategy).map_err(|overrun| RestoreError::World(program.exploded(overrun)))?;
        restorer.exchanges(&mut this, &mut migration)?;
        Ok((this, migration))
    }
}

impl Restorer<'_> {
    pub fn person(&self, person: u32) -> Checked<CharacterId> {
        self.people.get(person as usize).copied().ok_or_else(|| damage("it names a character whom it does not list"))
    }

    pub fn binding(&self, people: &[u32]) -> Checked<Binding> {
        require(people.len() <= limits::ROLES, "a rule has too many roles")?;
        Ok(Binding::of(people.iter().map(|&person| self.person(person)).collect::<Checked<Vec<_>>>()?))
    }

    pub fn step(&self, step: i64) -> Checked<Step> {
        require(
            (self.snapshot.game.beginning..=self.snapshot.game.now).contains(&step),
            "something happens outside the game's time",
        )
        .map(|()| step)
    }

    /// `None` if its kind is dropped.
    pub fn key(&self, key: saved::Key) -> Checked<Option<Key>> {
        let kind =
            self.kinds.get(key.kind as usize).ok_or_else(|| damage("a fact is of a kind that it does not list"))?;
        let Some((kind, info)) = kind.map(|kind| (kind, self.program.vocabulary.kind(kind))) else { return Ok(None) };
        let (second, fits) = match key.second {
            Second::Nobody => {
                (CharacterId::NOBODY, info.is_label() || info.is_emotional() || info.declared.reach == Reach::Personal)
            }
            Second::FromAnyone => (CharacterId::FROM_ANYONE, info.is_label()),
            Second::Person(person) => (self.person(person)?, info.declared.reach != Reach::Personal),
        };
        require(fits, "a fact is about the wrong number of people")?;
        Ok(Some(Key { kind, first: self.person(key.first)?, second }))
    }

    pub fn value(&self, value: saved::Value) -> Checked<Value> {
        require(
            value.is_none_or(|value| value.unsigned_abs() <= 1000 * limits::NUMBER as u64),
            "a value is out of range",
        )?;
        Ok(value.map_or(Value::UNSET, |thousandths| Value(Number::from_thousandths(thousandths))))
    }

    /// A save holds no places in the source, so a fact that was so from the start points at today's line.
    pub fn cause(&self, key: Key, event: Option<u32>) -> Checked<Cause> {
        require(
            event.is_none_or(|event| event < self.snapshot.chronicle.next_id),
            "a fact is caused by an event yet to come",
        )?;
        let given = || self.given(key).last().map_or(Cause::given(Span::NOWHERE), |entry| entry.cause);
        Ok(event.map_or_else(given, |event| Cause::Event(EventId(event))))
    }

    pub fn given(&self, key: Key) -> impl Iterator<Item = &Entry> {
        self.written.cell(key).into_iter().flat_map(|cell| cell.entries()).filter(|entry| entry.cause.event().is_none())
    }

    fn exchanges(&self, game: &mut Simulation, migration: &mut Migration) -> Checked<()> {
        let (program, saved) = (self.program, &self.snapshot.exchanges);
        let exchange = |name: &str| {
            (0..program.exchanges.len())
                .find(|&at| program.exchange_name(at) == program.model.current_name(Renamed::Exchange, name))
        };
        let last_played: BTreeMap<_, _> =
            saved.last_played.iter().map(|(id, step)| (current_id(&program.model, id), *step)).collect();
        game.last_played = program
            .outcomes
            .iter()
            .map(|outcome| last_played.get(&outcome.id).map(|&step| self.step(step)).transpose())
            .collect::<Checked<_>>()?;
        let live: BTreeSet<_> = program.outcomes.iter().map(|outcome| &outcome.id).collect();
        for id in last_played.keys().filter(|id| !live.contains(id)) {
            migration.note(
                Fate::Dropped,
                "outcome",
                id,
                "has changed or gone, so when it was last played is forgotten",
                0,
            );
        }
        game.in_the_air = saved.in_the_air.iter().filter_map(|name| exchange(name)).take(IN_THE_AIR).collect();
        for (name, actor, target) in &saved.vetoes {
            let (actor, target) = (self.person(*actor)?, self.person(*target)?);
            game.vetoes.extend(exchange(name).map(|exchange| Move { exchange, actor, target }));
        }
        let triggers: BTreeMap<_, _> =
            program.triggers.iter().enumerate().map(|(at, own)| (&program.scenes[own.scene].credit.id, at)).collect();
        for (id, people) in &saved.fired {
            let Some(&trigger) = triggers.get(&current_id(&program.model, id)) else {
                migration.note(
                    Fate::Dropped,
                    "trigger",
                    id.strip_prefix("trigger/").unwrap_or(id),
                    "is no longer in the source",
                    1,
                );
                continue;
            };
            let roles = &program.scenes[program.triggers[trigger].scene].credit.roles;
            let cast: Vec<_> =
                roles.iter().filter_map(|role| people.iter().find(|own| own.0 == *role)).map(|own| own.1).collect();
            game.store.trigger_matches.mark(trigger, &self.binding(&cast)?);
        }
        Ok(())
    }
}
