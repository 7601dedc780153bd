//! Matches a save's facts with today's declarations and starting values.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use parlour_core::{Cause, Cell, CharacterId, Entry, Fade, Key, KindId, Particulars, Step, Value};
use parlour_model::{Domain, Link, Name, Span};
use parlour_rules::KindInfo;
use smallvec::SmallVec;

use super::capture::{self, members, shape};
use super::renames::Renames;
use super::restore::{Checked, LATEST_STEP, Restorer, require};
use super::{Fate, Migration, Snapshot, snapshot as saved};
use crate::program::Program;
use crate::shared::Store;

type History = SmallVec<[Entry; 1]>;
type Cells = BTreeMap<Key, (History, Option<Step>)>;

fn set_down(store: &mut Store, key: Key, entries: History, expires: Option<Step>) -> Checked<()> {
    let Some((&first, rest)) = entries.split_first() else { return Ok(()) };
    let mut cell = Cell::new(first);
    rest.iter().for_each(|&entry| cell.push(entry));
    cell.set_expiry(expires);
    expires.into_iter().for_each(|step| store.expiries.set(step, key));
    require(store.facts.set_down(key, cell), "it lists a fact twice")
}

fn note_kind(migration: &mut Migration, fate: Fate, kind: &KindInfo, detail: &str) {
    migration.note(fate, kind.renamed_as().word(), &kind.declared.name.text, detail, 1);
}

pub(super) fn match_kinds(
    program: &Program,
    renames: &Renames,
    snapshot: &Snapshot,
    migration: &mut Migration,
) -> Checked<Vec<Option<KindId>>> {
    let mut unmatched: BTreeMap<_, _> =
        program.vocabulary.kinds().map(|(id, kind)| ((kind.namespace, &*kind.declared.name.text), id)).collect();
    let counts = LazyCell::new(|| {
        let mut counts = BTreeMap::new();
        snapshot.facts.cells.iter().flatten().for_each(|cell| *counts.entry(cell.key.kind).or_default() += 1);
        counts
    });
    let mut matched = Vec::new();
    for (kind, at) in snapshot.facts.kinds.iter().zip(0..) {
        let values = || counts.get(&at).copied().unwrap_or(0);
        let what = KindInfo::renamed_in(&kind.namespace);
        // An emotion keeps its name, though a fact of the same name is renamed.
        let is_emotion = [Link::Feels, Link::Shows].iter().any(|link| link.name() == kind.namespace);
        let name = if is_emotion { &kind.name } else { renames.current(what, &kind.name) };
        let slot = KindInfo::PARTICULAR_NAMESPACES.iter().position(|own| *own == kind.namespace);
        let label = program.vocabulary.fact(&Name::new(name, Span::NOWHERE)).ok().map(|id| program.vocabulary.kind(id));
        let namespace = match slot.filter(|&slot| slot < Particulars::PLACE) {
            Some(slot) => label
                .and_then(|label| snapshot.particulars.slot_today(label, slot, renames))
                .map(|slot| KindInfo::PARTICULAR_NAMESPACES[slot]),
            None => Some(&*kind.namespace),
        };
        let found = namespace.and_then(|namespace| unmatched.remove(&(namespace, name)));
        if slot.is_some() {
            if found.is_none() && label.is_some() {
                migration.note(Fate::Dropped, what.word(), name, "has lost one of its particulars", values());
            }
            matched.push(found);
            continue;
        }
        let new_shape = found.map(|id| shape(program.vocabulary.kind(id)));
        match new_shape {
            None => migration.note(Fate::Dropped, what.word(), &kind.name, "is no longer in the source", values()),
            Some(new) if new != kind.shape => migration.note(
                Fate::Dropped,
                what.word(),
                &kind.name,
                &format!("is now a {new}, and starts afresh"),
                values(),
            ),
            Some(_) if name != kind.name => {
                migration.note(Fate::Renamed, what.word(), &kind.name, &format!("is now `{name}`"), values())
            }
            Some(_) => {}
        }
        let kept = found.filter(|_| new_shape == Some(&kind.shape));
        if kept.is_some_and(|id| capture::value(program.vocabulary.kind(id).usually()) != kind.usually) {
            migration.note(Fate::Adjusted, what.word(), name, "has a new usual value, wherever it was never set", 0);
        }
        matched.push(kept);
    }
    // The further kinds that a thing or a label brings are no news to an author.
    unmatched.retain(|_, &mut id| {
        let kind = program.vocabulary.kind(id);
        !kind.is_particular() && !kind.is_for_made_things() && kind.link != Some(Link::Owns)
    });
    unmatched.into_keys().for_each(|(namespace, name)| {
        migration.note(Fate::Defaulted, KindInfo::renamed_in(namespace).word(), name, "is new", 0)
    });
    Ok(matched)
}

impl Restorer<'_> {
    fn entries(&self, key: Key, cell: &saved::Cell, is_pinned: bool, migration: &mut Migration) -> Checked<History> {
        require(
            !cell.entries.is_empty() && cell.entries.is_sorted_by_key(|entry| entry.step),
            "a fact's history is out of order",
        )?;
        let (kind, mut entries) = (self.program.vocabulary.kind(key.kind), History::new());
        for (at, entry) in cell.entries.iter().enumerate() {
            let saved = self.value(entry.value)?;
            let value = match kind.declared.domain {
                Domain::Score { low, high, .. } => Value(saved.0.clamp(low, high)),
                Domain::Flag { .. } => require(
                    saved == Value::TRUE || (saved == Value::FALSE && !kind.is_label()),
                    "a flag is neither true nor false",
                )
                .map(|()| saved)?,
            };
            if value != saved && at + 1 == cell.entries.len() {
                if is_pinned {
                    self.require_in_range(cell.key, key, saved)?;
                }
                note_kind(migration, Fate::Adjusted, kind, "is brought within its new range");
            }
            require(
                entry.fade.is_none_or(|(_, rest)| (-1000..=1000).contains(&rest)),
                "a fact fades toward a value that is out of range",
            )?;
            // An edit may have made a score a need, or a need a score.
            let is_fixed = is_pinned || self.program.frozen[key.kind.index()];
            let fade = match (entry.fade, kind.declared.fills) {
                (None, Some(steps)) if at + 1 == cell.entries.len() && !is_fixed => Some(Fade::rising(steps)),
                (fade, fills) => fade.filter(|_| kind.fades()).map(|(half_life, rest)| Fade {
                    half_life,
                    rest,
                    steady: fills.is_some(),
                }),
            };
            let line = if entry.event.is_none() { self.fact_lines.take() } else { None };
            entries.push(Entry {
                step: self.step(entry.step)?,
                value,
                cause: self.cause(key, entry.event, line)?,
                fade,
            });
        }
        Ok(entries)
    }

    pub fn facts(&self, store: &mut Store, migration: &mut Migration) -> Checked<()> {
        let (vocabulary, (beginning, now)) =
            (&self.program.vocabulary, (self.snapshot.game.beginning, self.snapshot.game.now));
        let is_gone = |person: CharacterId| self.roster.has_left(person);
        let stays = |key: &Key| {
            !is_gone(key.first) && (!is_gone(key.second) || vocabulary.kind(key.kind).outlasts_its_subject())
        };
        let (mut cells, mut untouched) = (Cells::new(), BTreeMap::new());
        // Today's source has not drawn the traits of the generated people, so what it gives them would be wrong.
        let is_generated: Vec<_> = self.roster.everyone().map(|person| self.roster.is_unwritten(person)).collect();
        let is_written = |person: CharacterId| is_generated.get(person.index()) != Some(&true);
        let (changed, pins) = (self.changed_categories(), self.pins()?);
        store.pinned = pins.iter().map(|pin| pin.1).collect();
        let mut unwritten_pins = store.pinned.clone();
        for cell in self.snapshot.facts.cells.iter() {
            let cell = &cell?;
            let Some(key) = self.key(cell.key)?.filter(stays) else {
                for _ in cell.entries.iter().filter(|entry| entry.event.is_none()) {
                    self.fact_lines.take();
                }
                continue;
            };
            require(key.first.is_known() && !key.second.is_unknown(), "a fact is about nobody in particular")?;
            require(
                cell.expires.is_none_or(|step| step > now && step <= 2 * LATEST_STEP),
                "a status should have ended already",
            )?;
            let entries = self.entries(key, cell, unwritten_pins.remove(&key), migration)?;
            migration.facts += 1;
            if cell.as_written && !self.is_unedited {
                untouched.insert(key, cell.entries.last().map(|entry| entry.value));
            } else if changed.is_empty() && !is_written(key.first) {
                // The source has no say in these, and they are most of a city.
                set_down(store, key, entries, cell.expires)?;
            } else {
                cells.insert(key, (entries, cell.expires));
            }
        }
        for &(pin, key) in pins.iter().filter(|pin| !self.is_unedited && unwritten_pins.contains(&pin.1)) {
            if let Some(value) = self.value_to_hold(pin, key)? {
                let entry = Entry { step: beginning, value, cause: Cause::given(Span::NOWHERE), fade: None };
                cells.insert(key, (History::from([entry]), None));
            }
        }
        let follows_source =
            |key: &Key| !self.is_unedited && stays(key) && is_written(key.first) && is_written(key.second);
        for (key, cell) in self.written.cells().filter(|(key, _)| follows_source(key)) {
            let entries: History =
                self.given(key).map(|entry| Entry { step: entry.step.max(beginning), ..*entry }).collect();
            let Some(last) = entries.last().filter(|_| !cells.contains_key(&key)) else { continue };
            match untouched.remove(&key) {
                None => note_kind(migration, Fate::Defaulted, vocabulary.kind(key.kind), "has new starting values"),
                Some(saved) if saved != Some(capture::value(last.value)) => untouched.extend([(key, saved)]),
                Some(_) => {}
            }
            cells.insert(key, (entries, cell.expires().map(|step| now + step)));
        }
        for key in untouched.keys() {
            note_kind(
                migration,
                Fate::Adjusted,
                vocabulary.kind(key.kind),
                "follows the source where play had not touched it",
            );
        }
        changed.into_iter().for_each(|category| self.refile(category, &mut cells));
        cells.into_iter().try_for_each(|(key, (entries, expires))| set_down(store, key, entries, expires))?;
        store.facts.index();
        store.facts.advance_to(now);

        Ok(())
    }

    /// The categories of labels that are new, or have new members.
    fn changed_categories(&self) -> Vec<KindId> {
        let is_changed = |&category: &KindId| {
            let members = members(&self.program.vocabulary, category);
            let unchanged = |(saved, now): (&saved::Kind, &Option<KindId>)| {
                let then = || {
                    saved
                        .members
                        .iter()
                        .map(|&member| self.kinds.get(member as usize).copied().flatten())
                        .collect::<BTreeSet<_>>()
                };
                *now == Some(category) && then() == members.iter().copied().map(Some).collect()
            };
            !members.is_empty() && !self.snapshot.facts.kinds.iter().zip(&self.kinds).any(unchanged)
        };
        self.program.vocabulary.kinds().map(|own| own.0).filter(is_changed).collect()
    }

    /// A category gets its history from its members'.
    fn refile(&self, category: KindId, cells: &mut Cells) {
        let members = members(&self.program.vocabulary, category);
        cells.retain(|key, _| key.kind != category);
        let filed: Vec<_> = cells
            .iter()
            .filter(|(key, _)| members.contains(&key.kind))
            .map(|(key, cell)| (*key, cell.0.clone()))
            .collect();
        for (key, entries) in filed {
            let (merged, _) = cells.entry(Key { kind: category, ..key }).or_default();
            merged.extend(entries);
            merged.sort_by_key(|entry| (entry.step, entry.cause.event()));
            merged.dedup();
        }
    }
}
