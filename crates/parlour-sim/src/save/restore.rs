//! Sets a saved game down in a world, which may have changed since. Nothing in a snapshot is trusted.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use parlour_core::{Cause, CharacterId, Chronicle, Entry, EventId, Facts, Key, KindId, Roster, Step, Value, Viewpoint};
use parlour_model::{Number, Problem, Reach, Renamed, Span, World, limits};
use parlour_rules::{Binding, Loss, Vocabulary};

use super::cast::{belongs, recast};
use super::facts::match_kinds;
use super::renames::Renames;
use super::snapshot::{self as saved, Second, Snapshot};
use super::source::{Cited, SavedSource, SourceLines};
use super::{Fate, Migration, SaveError};
use crate::decision::Move;
use crate::forgetting::Forgetting;
use crate::layers::exchanges::Exchanges;
use crate::program::Program;
use crate::record::{Event, Gist, Happening, Record};
use crate::schedule::Rounds;
use crate::shared::Store;
use crate::text::text_of;
use crate::view::View;

/// Far beyond any game, and far enough from the limits of a step that no window can overflow.
pub(super) const LATEST_STEP: Step = 1 << 53;

#[derive(Debug)]
pub enum RestoreError {
    Save(SaveError),
    World(Problem),
}

impl From<Problem> for RestoreError {
    fn from(problem: Problem) -> Self {
        Self::World(problem)
    }
}

pub(super) type Checked<T> = Result<T, RestoreError>;

pub(super) fn damage(what: &str) -> RestoreError {
    RestoreError::Save(SaveError::Inconsistent(what.to_owned()))
}

pub(super) fn require(holds: bool, otherwise: &str) -> Checked<()> {
    if holds { Ok(()) } else { Err(damage(otherwise)) }
}

/// A save whose clock and people have been matched with today's source.
pub(crate) struct Opened<'a> {
    snapshot: Cow<'a, Snapshot>,
    source: &'a dyn SourceLines,
    /// The lines that it cites, where they are today.
    spans: Vec<Option<Span>>,
    renames: Renames,
    /// By their numbers in the save.
    people: Vec<CharacterId>,
    entities: BTreeMap<u32, CharacterId>,
    pub roster: Roster,
    /// The same people, none of whom has left.
    pub roster_at_start: Roster,
}

/// A part of the backstory, as today's source tells it.
pub(crate) struct Moment {
    step: Step,
    text: String,
    is_backstory: bool,
}

/// Gives each part of a world its state from a save.
pub(crate) struct Restorer<'a> {
    pub(super) snapshot: &'a Snapshot,
    pub(super) program: &'a Program,
    pub(super) roster: &'a Roster,
    /// The facts as today's source starts them.
    pub(super) written: &'a Facts,
    people: &'a [CharacterId],
    entities: &'a BTreeMap<u32, CharacterId>,
    pub(super) kinds: Vec<Option<KindId>>,
    pub(super) renames: &'a Renames,
    pub(super) source: &'a dyn SourceLines,
    /// The source is the very one that the game was saved in, and so has nothing to add to it.
    pub(super) is_unedited: bool,
    pub(super) credit_lines: Cited<'a>,
    pub(super) fact_lines: Cited<'a>,
    pub(super) evidence_lines: Cited<'a>,
}

impl<'a> Opened<'a> {
    pub fn new(
        model: &World,
        vocabulary: &Vocabulary,
        snapshot: &'a Snapshot,
        source: &'a dyn SourceLines,
        migration: &mut Migration,
    ) -> Checked<Self> {
        let saved::Game { beginning, now, title, .. } = &snapshot.game;
        require(
            (-LATEST_STEP..=0).contains(beginning) && (0..=LATEST_STEP).contains(now),
            "its clock is out of range",
        )?;
        let snapshot = snapshot.converted_to(model.settings.clock)?.map_or(Cow::Borrowed(snapshot), Cow::Owned);
        let renames = Renames::new(model, &snapshot);
        if !belongs(model, &renames, &snapshot) {
            return Err(RestoreError::Save(SaveError::OtherWorld(title.clone())));
        }
        let mut roster_at_start = crate::cast::written(model, vocabulary);
        let (people, standings) = recast(model, &mut roster_at_start, &renames, &snapshot, migration)?;
        let spans = snapshot.source.as_ref().map_or_else(Vec::new, |saved| saved.spans(source));
        let mut roster = roster_at_start.with_standings(standings);
        let (entities, gone) = snapshot.particulars.recast(model, &mut roster, &renames, migration)?;
        for entity in gone {
            roster.remove_entity(entity);
        }
        Ok(Self { snapshot, source, spans, renames, people, entities, roster, roster_at_start })
    }

    pub fn seed(&self) -> u64 {
        self.snapshot.game.seed
    }

    pub fn beginning(&self) -> Step {
        self.snapshot.game.beginning
    }

    pub fn map_copies(&self) -> Option<u32> {
        self.snapshot.town.as_ref().map(|town| town.copies).filter(|_| !self.snapshot.space.is_hosts())
    }

    fn is_unedited(&self) -> bool {
        self.snapshot.source.as_ref().is_some_and(|saved| saved.digest == self.source.digest())
    }

    /// What the author has written of the past in a world that has just begun, if any of it can be new.
    pub fn backstory(&self, today: View) -> Vec<Moment> {
        let authored = today.chronicle().from(EventId(0)).filter(|event| !self.is_unedited() && event.detail.authored);
        authored
            .map(|event| Moment {
                step: event.step,
                text: text_of(today, event).into_owned(),
                is_backstory: is_backstory(&event),
            })
            .collect()
    }

    /// `written` are the facts as today's source starts them.
    pub fn restorer<'r>(
        &'r self,
        program: &'r Program,
        written: &'r Facts,
        migration: &mut Migration,
    ) -> Checked<Restorer<'r>> {
        let cited = |lines: fn(&SavedSource) -> &[u32]| {
            Cited::new(&self.spans, self.snapshot.source.as_ref().map_or(&[], lines))
        };
        Ok(Restorer {
            snapshot: &self.snapshot,
            program,
            roster: &self.roster,
            written,
            people: &self.people,
            entities: &self.entities,
            kinds: match_kinds(program, &self.renames, &self.snapshot, migration)?,
            renames: &self.renames,
            source: self.source,
            is_unedited: self.is_unedited(),
            credit_lines: cited(|saved| &saved.credit_lines),
            fact_lines: cited(|saved| &saved.fact_lines),
            evidence_lines: cited(|saved| &saved.evidence_lines),
        })
    }
}

fn is_backstory(event: &&Event) -> bool {
    matches!(event.detail.happening, Happening::Backstory) && !event.detail.faded
}

/// Where some of a game's backstory is forgotten, there is no telling whether a part of today's is new.
fn note_new_backstory(today: &[Moment], played: &Chronicle<Record>, memorable: usize, migration: &mut Migration) {
    let told: Vec<_> = played.from(EventId(0)).map(|event| event.step).take_while(|&step| step <= 0).collect();
    let first_of_play = played.from(EventId(0)).nth(told.len()).map_or(played.next_id(), |event| event.id);
    let is_whole = first_of_play.index() == told.len() + 1;
    // Backstory is the last thing to be forgotten, so none of it has been while there is room for more.
    if !is_whole && played.from(EventId(0)).filter(is_backstory).count() >= memorable {
        return;
    }
    // A new clock gives the same backstory other steps.
    let was_told = |text: &str| {
        let mut events = played.from(EventId(0)).take(told.len());
        events.any(|event| matches!(&event.detail.gist, Gist::Sentence(words) if **words == *text))
    };
    for Moment { step, text, is_backstory } in today {
        if !told.contains(step) && !was_told(text) && (is_whole || *is_backstory) {
            migration.note(Fate::Dropped, "backstory", text, "is not added to a game that has begun", 0);
        }
    }
}

impl Restorer<'_> {
    pub fn chronicle(&self, backstory: &[Moment], migration: &mut Migration) -> Checked<Chronicle<Record>> {
        let chronicle = self.events()?;
        note_new_backstory(backstory, &chronicle, self.program.model.settings.memorable_events as usize, migration);
        migration.events = chronicle.count_from(EventId(0));
        Ok(chronicle)
    }

    pub fn rounds(&self) -> Checked<Rounds> {
        let saved::Cast { round, waiting, .. } = &self.snapshot.cast;
        Ok(Rounds {
            round: *round,
            waiting: waiting.iter().map(|&person| self.person(person)).collect::<Checked<_>>()?,
        })
    }

    pub fn person(&self, person: u32) -> Checked<CharacterId> {
        self.people.get(person as usize).copied().ok_or_else(|| damage("it names a character whom it does not list"))
    }

    /// A person or an entity.
    pub fn named(&self, number: u32) -> Checked<CharacterId> {
        self.entities.get(&number).copied().map_or_else(|| self.person(number), Ok)
    }

    pub fn binding(&self, people: &[u32]) -> Checked<Binding> {
        require(people.len() <= limits::ROLES, "a rule has too many roles")?;
        Ok(Binding::of(people.iter().map(|&person| self.named(person)).collect::<Checked<Vec<_>>>()?))
    }

    pub fn step(&self, step: i64) -> Checked<Step> {
        require(
            (self.snapshot.game.beginning..=self.snapshot.game.now).contains(&step),
            "something happens outside the game's time",
        )
        .map(|()| step)
    }

    /// `None` if its kind is dropped.
    pub(super) fn key(&self, key: saved::Key) -> Checked<Option<Key>> {
        let kind =
            self.kinds.get(key.kind as usize).ok_or_else(|| damage("a fact is of a kind that it does not list"))?;
        let Some((kind, info)) = kind.map(|kind| (kind, self.program.vocabulary.kind(kind))) else { return Ok(None) };
        let (second, fits) = match key.second {
            Second::Nobody => {
                (CharacterId::NOBODY, info.is_label() || info.is_emotional() || info.declared.reach == Reach::Personal)
            }
            Second::FromAnyone => (CharacterId::FROM_ANYONE, info.is_label()),
            Second::Person(person) => (self.named(person)?, info.declared.reach != Reach::Personal),
        };
        require(fits, "a fact is about the wrong number of people")?;
        Ok(Some(Key { kind, first: self.named(key.first)?, second }))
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

    pub fn forgetting(&self, view: View) -> Checked<Forgetting> {
        let mut forgetting = Forgetting::new(view, self.snapshot.chronicle.forget_at);
        let Some(losses) = &self.snapshot.forgotten else {
            forgetting.assume_losses(view);
            return Ok(forgetting);
        };
        for &saved::Loss { kind, until, is_thorough } in losses {
            let kind =
                self.kinds.get(kind as usize).ok_or_else(|| damage("it has forgotten a kind that it does not list"))?;
            if let Some(kind) = *kind {
                forgetting.note_loss(kind, Loss { until: self.step(until)?, is_thorough });
            }
        }
        Ok(forgetting)
    }

    /// It also marks the triggers that have fired, so the store's rules must be indexed.
    pub fn exchanges(&self, store: &mut Store, migration: &mut Migration) -> Checked<Exchanges> {
        let (program, saved) = (self.program, &self.snapshot.exchanges);
        let exchange = |name: &str| {
            (0..program.exchanges.len())
                .find(|&at| program.exchange_name(at) == self.renames.current(Renamed::Exchange, name))
        };
        let last_played: BTreeMap<_, _> =
            saved.last_played.iter().map(|(id, step)| (self.renames.current_id(id), *step)).collect();
        let played = program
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
        let (in_the_air, mut vetoes) =
            (saved.in_the_air.iter().filter_map(|name| exchange(name)).collect(), BTreeSet::new());
        for (name, actor, target) in &saved.vetoes {
            let (actor, target) = (self.person(*actor)?, self.person(*target)?);
            vetoes.extend(exchange(name).map(|exchange| Move { exchange, actor, target }));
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
            store.trigger_matches.mark(trigger, &self.binding(&cast)?);
        }
        Ok(Exchanges::resume(played, in_the_air, vetoes))
    }
}
