//! Sets a saved game down in a world, which may have changed since. Nothing in a snapshot is trusted.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use parlour_core::{Cause, CharacterId, Chronicle, Entry, EventId, Facts, Key, KindId, Step, Value, Viewpoint};
use parlour_model::{Number, Problem, Reach, Renamed, Span, World, limits};
use parlour_rules::{Binding, Loss, Strategy};

use super::cast::{belongs, recast};
use super::facts::match_kinds;
use super::renames::Renames;
use super::snapshot::{self as saved, Second, Snapshot};
use super::source::{Cited, SourceLines};
use super::{Fate, Migration, SaveError};
use crate::decide::{IN_THE_AIR, Move};
use crate::program::Program;
use crate::record::{Event, Happening, Record};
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
    pub renames: Renames,
    pub source: &'a dyn SourceLines,
    /// The source is the very one that the game was saved in, and so has nothing to add to it.
    pub is_unedited: bool,
    pub credit_lines: Cited<'a>,
    pub fact_lines: Cited<'a>,
    pub evidence_lines: Cited<'a>,
}

impl Simulation {
    /// Resumes a game in a checked world, whose generated people come from the save and are not made again.
    pub fn restore(
        mut model: World,
        source: &dyn SourceLines,
        snapshot: &Snapshot,
        strategy: Strategy,
        problems: &mut Vec<Problem>,
    ) -> Checked<(Self, Migration)> {
        require(
            (-LATEST_STEP..=0).contains(&snapshot.game.beginning) && (0..=LATEST_STEP).contains(&snapshot.game.now),
            "its clock is out of range",
        )?;
        let converted = snapshot.converted_to(model.settings.clock)?;
        let snapshot = converted.as_ref().unwrap_or(snapshot);
        let (game, renames, mut migration) = (&snapshot.game, Renames::new(&model, snapshot), Migration::default());
        if !belongs(&model, &renames, snapshot) {
            return Err(RestoreError::Save(SaveError::OtherWorld(game.title.clone())));
        }
        let (people, standings) = recast(&mut model, &renames, snapshot, &mut migration)?;
        model.departed = standings.iter().filter(|standing| standing.presence.is_gone()).count();
        crate::generate::copy_map(&mut model, snapshot.town.as_ref().map(|town| town.copies));
        let program = Arc::new(Program::new(model, problems).map_err(RestoreError::World)?);
        let mut this = Self::begin(Arc::clone(&program), game.seed, strategy).map_err(RestoreError::World)?;
        let written = std::mem::replace(
            &mut this.store.facts,
            Facts::new(program.vocabulary.store_kinds(), standings.len(), game.beginning),
        );
        let (kinds, unknown) = (match_kinds(&program, &renames, snapshot, &mut migration)?, Default::default());
        let saved_source = snapshot.source.as_ref().unwrap_or(&unknown);
        let spans = saved_source.spans(source);
        let restorer = Restorer {
            snapshot,
            program: &program,
            written: &written,
            people,
            kinds,
            renames,
            source,
            is_unedited: snapshot.source.as_ref().is_some_and(|saved| saved.digest == source.digest()),
            credit_lines: Cited::new(&spans, &saved_source.credit_lines),
            fact_lines: Cited::new(&spans, &saved_source.fact_lines),
            evidence_lines: Cited::new(&spans, &saved_source.evidence_lines),
        };

        let fresh_backstory = std::mem::replace(&mut this.chronicle, restorer.chronicle()?);
        if !restorer.is_unedited {
            let memorable = program.model.settings.memorable_events as usize;
            note_new_backstory(&fresh_backstory, &this.chronicle, memorable, &mut migration);
        }
        (this.standings, this.forget_at, migration.events) =
            (standings, snapshot.chronicle.forget_at, this.chronicle.from(EventId(0)).len());
        let waiting = snapshot.cast.waiting.iter().map(|&person| restorer.person(person)).collect::<Checked<_>>()?;
        this.turns = Turns { round: snapshot.cast.round, waiting };
        restorer.facts(&mut this, &mut migration)?;
        restorer.losses(&mut this)?;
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
        this.overrun_since(Default::default()).map_err(RestoreError::World)?;
        Ok((this, migration))
    }
}

/// Where some of a game's backstory is forgotten, there is no telling whether a part of today's is new.
fn note_new_backstory(
    today: &Chronicle<Record>,
    played: &Chronicle<Record>,
    memorable: usize,
    migration: &mut Migration,
) {
    let told: Vec<_> = played.from(EventId(0)).map(|event| event.step).take_while(|&step| step <= 0).collect();
    let first_of_play = played.from(EventId(0)).nth(told.len()).map_or(played.next_id(), |event| event.id);
    let is_whole = first_of_play.index() == told.len() + 1;
    // Backstory is the last thing to be forgotten, so none of it has been while there is room for more.
    let is_backstory = |event: &&Event| matches!(event.detail.happening, Happening::Backstory) && !event.detail.faded;
    if !is_whole && played.from(EventId(0)).filter(is_backstory).count() >= memorable {
        return;
    }
    // A new clock gives the same backstory other steps.
    let texts: Vec<_> = played.from(EventId(0)).take(told.len()).map(|event| &event.detail.text).collect();
    let is_new = |event: &&Event| !told.contains(&event.step) && !texts.contains(&&event.detail.text);
    for event in today.from(EventId(0)).filter(|event| event.detail.authored).filter(is_new) {
        if is_whole || is_backstory(&event) {
            migration.note(Fate::Dropped, "backstory", &event.detail.text, "is not added to a game that has begun", 0);
        }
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

    /// A fact that no event caused points at the line that it did, or if that has changed, at the one that gives it today.
    pub fn cause(&self, key: Key, event: Option<u32>, line: Option<Span>) -> Checked<Cause> {
        require(
            event.is_none_or(|event| event < self.snapshot.chronicle.next_id),
            "a fact is caused by an event yet to come",
        )?;
        let today = || self.given(key).last().map_or(Cause::given(Span::NOWHERE), |entry| entry.cause);
        let given = || line.map_or_else(today, Cause::given);
        Ok(event.map_or_else(given, |event| Cause::Event(EventId(event))))
    }

    pub fn given(&self, key: Key) -> impl Iterator<Item = &Entry> {
        self.written.cell(key).into_iter().flat_map(|cell| cell.entries()).filter(|entry| entry.cause.event().is_none())
    }

    fn losses(&self, game: &mut Simulation) -> Checked<()> {
        let Some(losses) = &self.snapshot.forgotten else {
            assume_losses(game);
            return Ok(());
        };
        for &saved::Loss { kind, until, is_thorough } in losses {
            let kind =
                self.kinds.get(kind as usize).ok_or_else(|| damage("it has forgotten a kind that it does not list"))?;
            if let Some(kind) = *kind {
                game.losses.note(kind, Loss { until: self.step(until)?, is_thorough });
            }
        }
        Ok(())
    }

    fn exchanges(&self, game: &mut Simulation, migration: &mut Migration) -> Checked<()> {
        let (program, saved) = (self.program, &self.snapshot.exchanges);
        let exchange = |name: &str| {
            (0..program.exchanges.len())
                .find(|&at| program.exchange_name(at) == self.renames.current(Renamed::Exchange, name))
        };
        let last_played: BTreeMap<_, _> =
            saved.last_played.iter().map(|(id, step)| (self.renames.current_id(id), *step)).collect();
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
            let Some(&trigger) = triggers.get(&self.renames.current_id(id)) else {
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

/// A save of release 0.1 does not say what it has forgotten, so it may be all that could have been.
fn assume_losses(game: &mut Simulation) {
    let (program, is_thorough) = (Arc::clone(&game.program), game.is_city());
    let first_recent = EventId(game.chronicle.next_id().0.saturating_sub(program.model.settings.recent_events));
    let floor = match game.chronicle.from(first_recent).next() {
        _ if !is_thorough && game.forget_at == 0 => return,
        Some(event) if !is_thorough => event.step,
        _ => game.now(),
    };
    for (kind, _) in program.vocabulary.kinds() {
        let until = program.memory.horizon(kind, game.now()).map(|horizon| horizon.min(floor) - 1);
        if let Some(until) = until.filter(|&until| until >= game.facts().beginning()) {
            game.losses.note(kind, Loss { until, is_thorough });
        }
    }
}
