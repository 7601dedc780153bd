//! The facts, and everything that must hear when one is written.

use std::collections::BTreeSet;
use std::sync::Arc;

use parlour_core::{Cause, CharacterId, Entry, FactChange, Facts, Fade, Key, Roster, Step, Timers, Value, Viewpoint};
use parlour_model::{Domain, Link, Number, Operation, Span, limits};
use parlour_rules::{Evidence, Matches, Overrun, Scores, Strategy};

use super::{Calms, Regards, is_tallied};
use crate::layers::lives::Arrival;
use crate::program::Program;

#[derive(Clone)]
pub(crate) struct Store {
    pub facts: Facts,
    pub expiries: Timers<Key>,
    pub pinned: BTreeSet<Key>,
    pub scores: Scores,
    pub trigger_matches: Matches,
    pub regards: Regards,
    pub calms: Calms,
    /// Those who have died or are to leave, until the layers have been told.
    pub fated: Vec<CharacterId>,
    /// Those whom a scene has given an object or relieved of one, until daily life has been told.
    pub handed: Vec<CharacterId>,
    /// The statuses of schemes that have started, until the plots have been told.
    pub plotted: Vec<Key>,
    /// The ages that have changed, and the ties of family and the courtships that have started, until the lineage has been told.
    pub kindred: Vec<Key>,
    /// Those whom a scene has brought into the world, until the layers have been told.
    pub arrived: Vec<Arrival>,
    /// Those who have moved house, each with whom to, until daily life has been told.
    pub moved: Vec<(CharacterId, Option<CharacterId>)>,
}

impl Store {
    /// A store with no rules yet, so that the backstory costs no upkeep.
    pub fn new(program: &Program, roster: Roster, beginning: Step) -> Result<Self, Overrun> {
        let facts = Facts::new(program.vocabulary.store_kinds(), roster, beginning);
        Ok(Self {
            scores: Scores::new(Arc::new([]), 0, &facts, Strategy::Outward)?,
            trigger_matches: Matches::new(Arc::new([]), &facts)?,
            expiries: Timers::default(),
            pinned: BTreeSet::new(),
            regards: Regards::default(),
            calms: Calms::default(),
            fated: Vec::new(),
            handed: Vec::new(),
            plotted: Vec::new(),
            kindred: Vec::new(),
            arrived: Vec::new(),
            moved: Vec::new(),
            facts,
        })
    }

    pub fn index_rules(&mut self, program: &Program, strategy: Strategy) -> Result<(), Overrun> {
        // In real time, few pairs ever meet. Rows of bits hold the truth, and not what anyone believes.
        let strategy = if program.town.is_some() || program.knowledge.is_some() { Strategy::Outward } else { strategy };
        self.scores = Scores::new(Arc::clone(&program.scored.0), program.tables, &self.facts, strategy)?;
        let patterns = program.triggers.iter().map(|trigger| trigger.watched.clone()).collect();
        self.trigger_matches = Matches::new(patterns, &self.facts)?;
        Ok(())
    }

    pub fn refresh(&mut self) -> Result<(), Overrun> {
        self.trigger_matches.refresh(&self.facts)?;
        self.scores.refresh(&self.facts)
    }

    /// Someone has been put on the roster, and has no facts yet.
    pub fn arrive(&mut self, newcomer: CharacterId) -> Result<(), Overrun> {
        self.scores.recast(&self.facts);
        self.trigger_matches.recast(newcomer, &[], &self.facts)
    }

    pub fn depart(&mut self, program: &Program, leaver: CharacterId) -> Result<(), Overrun> {
        let erased = self.facts.remove_person(leaver, |kind| program.vocabulary.kind(kind).outlasts_its_subject());
        self.regards.depart(leaver);
        for &key in &erased {
            self.regards.clear(key);
        }
        self.pinned.retain(|key| key.first != leaver && key.second != leaver);
        self.scores.recast(&self.facts);
        self.trigger_matches.recast(leaver, &erased, &self.facts)
    }

    /// Brings the roster in line with facts that were set down all at once.
    pub fn note_the_dead(&mut self, program: &Program) {
        let Some(dead) = program.fates.dead else { return };
        for (_, person) in self.facts.holders(dead).to_vec() {
            let is_dead = self.facts.value(Key::personal(dead, person)) == Value::TRUE;
            self.facts.roster.set_dead(person, is_dead);
        }
    }

    pub fn pin(&mut self, program: &Program, key: Key) {
        self.pinned.insert(key);
        self.facts.set_expiry(key, None);
        self.refade(program, key);
    }

    /// A status that was pinned starts its usual time from here.
    pub fn unpin(&mut self, program: &Program, key: Key) {
        let was_pinned = self.pinned.contains(&key);
        program.vocabulary.filings(key, |key| {
            self.pinned.remove(&key);
        });
        let is_flag = matches!(program.vocabulary.kind(key.kind).declared.domain, Domain::Flag { .. });
        if was_pinned && is_flag && self.facts.value(key) == Value::TRUE {
            self.apply(program, key, Operation::START, Cause::given(Span::default()));
        } else if was_pinned {
            self.refade(program, key);
        }
    }

    /// Whether a fact is pinned, is of a layer that is off, or is about someone who has left.
    pub fn is_fixed(&self, program: &Program, key: Key) -> bool {
        let roster = &self.facts.roster;
        self.pinned.contains(&key)
            || program.frozen[key.kind.index()]
            || roster.has_left(key.first)
            || (roster.has_left(key.second) && !program.vocabulary.kind(key.kind).outlasts_its_subject())
    }

    /// Whether an operation would change a fact or leave a label.
    pub fn would_show(&self, program: &Program, key: Key, operation: Operation) -> bool {
        !self.is_fixed(program, key)
            && (program.vocabulary.kind(key.kind).is_label()
                || matches!(operation, Operation::Stir(_))
                || self.result(program, key, operation) != self.facts.value(key))
    }

    /// The value that an operation would leave.
    fn result(&self, program: &Program, key: Key, operation: Operation) -> Value {
        let is_object = || program.vocabulary.kind(key.kind).link == Some(Link::Carries);
        let count = |change| (self.facts.value(key).0 + change).min(Number::whole(limits::CARRIED as i64));
        let score = match operation {
            Operation::Start { .. } if is_object() => count(Number::ONE),
            Operation::End if is_object() => count(-Number::ONE),
            Operation::Start { .. } => return Value::TRUE,
            Operation::End => return Value::FALSE,
            Operation::Set(value) | Operation::Stir(value) => value,
            Operation::Add(amount) => self.facts.value(key).0 + amount,
        };
        match program.vocabulary.kind(key.kind).declared.domain {
            Domain::Score { low, high, .. } => Value(score.min(high).max(low)),
            Domain::Flag { .. } => Value(score),
        }
    }

    /// Applies an operation, and returns the change if it made one. A label is no change.
    pub fn apply(&mut self, program: &Program, key: Key, operation: Operation, cause: Cause) -> Option<FactChange> {
        if self.is_fixed(program, key) { None } else { self.put(program, key, operation, cause) }
    }

    /// Marks an event with a label, at a step that has passed.
    pub fn mark_the_past(&mut self, program: &Program, key: Key, step: Step, cause: Cause) {
        if !self.is_fixed(program, key) {
            self.facts.reach_back_to(step);
            program
                .vocabulary
                .filings(key, |key| self.append(program, key, Entry { step, value: Value::TRUE, cause, fade: None }));
        }
    }

    /// Like [`Store::apply`], for a starting value, which even a layer that is off has.
    pub fn give(&mut self, program: &Program, key: Key, operation: Operation, span: Span) -> Option<FactChange> {
        self.put(program, key, operation, Cause::given(span))
    }

    /// Writes a fading fact again as it stands, so that it heeds a pin, or an attitude that has changed.
    fn refade(&mut self, program: &Program, key: Key) {
        let standing = Evidence::of(&self.facts, key).filter(|_| self.facts.kind(key.kind).fades);
        standing.into_iter().for_each(|own| self.write(program, key, own.value, own.cause));
    }

    fn write(&mut self, program: &Program, key: Key, value: Value, cause: Cause) {
        let fades = self.facts.kind(key.kind).fades && !self.is_fixed(program, key);
        let fade = fades.then(|| match program.vocabulary.attitude_behind(key.kind) {
            Some(kind) => Some(Fade::new(
                program.model.opinions.habits.candour_turns.into(),
                self.facts.value(Key { kind, ..key }).0,
            )),
            None if let Some(steps) = program.vocabulary.kind(key.kind).declared.fills => Some(Fade::rising(steps)),
            None => program.emotions.as_ref()?.fade(&self.facts, &program.model.settings, key),
        });
        let fade = fade.flatten();
        self.append(program, key, Entry { step: self.facts.now(), value, cause, fade });
    }

    fn append(&mut self, program: &Program, key: Key, entry: Entry) {
        if program.stirring[key.kind.index()] {
            self.calms.end(key.first);
        }
        self.facts.append(key, entry);
        self.scores.written(key, &entry);
        self.trigger_matches.written(key, &entry);
    }

    fn put(&mut self, program: &Program, key: Key, operation: Operation, cause: Cause) -> Option<FactChange> {
        let (kind, now) = (program.vocabulary.kind(key.kind), self.facts.now());
        if kind.link == Some(Link::Carries) && !matches!(operation, Operation::Set(_)) {
            self.handed.push(key.first);
        }
        let (before, after) = (self.facts.value(key), self.result(program, key, operation));
        let expires = match (operation, kind.declared.domain) {
            (Operation::Start { renews: false, .. }, _) if before == after && !kind.is_label() => return None,
            (Operation::Start { lasts, .. }, Domain::Flag { lasts: usual, .. }) => {
                lasts.or(usual).map(|turns| now + Step::from(turns))
            }
            _ => {
                let lasts = program.mind.prospects.get(&key.kind).and_then(|prospect| prospect.0);
                lasts.filter(|_| Value::FALSE < after && after < Value::TRUE).map(|turns| now + Step::from(turns))
            }
        };
        program.vocabulary.filings(key, |key| {
            let last = self.facts.cell(key).and_then(|cell| cell.entries().last()).copied();
            let written = if kind.is_label() {
                // Two labels of one category on one event are one occurrence of the category.
                last.is_none_or(|last| last.cause != cause).then_some(cause)
            } else if before != after {
                Some(cause)
            } else {
                // To have a view of exactly the usual value is not the same as to have none.
                let needed = program.sequenced[key.kind.index()]
                    || (last.is_none()
                        && (expires.is_some() || kind.is_of_opinions() || kind.declared.fills.is_some()));
                needed.then(|| last.map_or(cause, |last| last.cause))
            };
            if let Some(cause) = written {
                self.write(program, key, after, cause);
            }
            self.facts.set_expiry(key, expires);
        });
        if before != after && [program.fates.dead, program.fates.gone].contains(&Some(key.kind)) {
            if program.fates.dead == Some(key.kind) && key.first.is_person() {
                self.facts.roster.set_dead(key.first, after == Value::TRUE);
            }
            self.fated.push(key.first);
        } else if before != after && cause.event().is_none() && is_tallied(program, key.kind) {
            program.vocabulary.filings(key, |key| self.regards.clear(key));
        }
        if before != after && program.lives.as_ref().is_some_and(|rules| rules.has_consequences(key.kind, after)) {
            self.kindred.push(key);
        }
        if let Some(step) = expires {
            self.expiries.set(step, key);
            self.plotted.extend(program.drama.scheme_of(key.kind).map(|_| key));
        }
        if let Some(kind) = program
            .vocabulary
            .opinion_voicing(key.kind)
            .filter(|_| kind.link == Some(Link::Attitude) && before != after)
        {
            self.refade(program, Key { kind, ..key });
        }
        (before != after && !kind.is_label()).then_some(FactChange { key, before, after })
    }
}
