//! The facts that someone in a crowd forgets, which can change what they do.

use parlour_core::{Cause, Cell, CharacterId, Key, Roster, Step, Viewpoint};
use parlour_model::{Link, Operation, Reach, Span};
use parlour_rules::{Loss, Memory};

use super::Forgetting;
use super::important::a_day_ago;
use crate::program::{Program, Town};
use crate::shared::Shared;
use crate::view::View;

/// What it adds to a tie, in thousandths, to have moved just now. After a day it adds half as much.
const FRESHNESS: i64 = 250;
/// A deed that can be told is on record for this many times as long as the least belief lasts.
const HEARSAY: Step = 4;

/// Whether a fact is as good as never written: a label that no rule can reach, or a passing state that has passed.
fn is_spent(program: &Program, memory: &Memory, key: Key, cell: &Cell, now: Step) -> bool {
    let (kind, Some(last)) = (program.vocabulary.kind(key.kind), cell.entries().last()) else { return false };
    if !memory.is_out_of_reach(key.kind, last, now) || cell.expires().is_some() || kind.is_of_opinions() {
        false
    } else if kind.is_label() {
        program.vocabulary.secret(key.kind).is_none()
            || now - last.step > HEARSAY * program.knowledge.as_ref().map_or(0, |rules| rules.minor)
    } else {
        let passes = kind.link.is_some_and(|link| link.is_of_life() || link.is_emotional() || link == Link::Knows);
        passes
            && last.at(now) == kind.usually()
            && last.fade.is_none_or(|fade| i64::from(fade.rest) == kind.usually().0.thousandths())
    }
}

/// A save takes a fact between the author's own characters from the source if it has none, so those always stay.
fn is_authors(program: &Program, key: Key) -> bool {
    [key.first, key.second].iter().all(|person| !person.is_person() || person.index() < program.model.characters.len())
}

impl Forgetting {
    pub(super) fn forget_facts(&mut self, program: &Program, town: &Town, shared: &mut Shared, person: CharacterId) {
        let view = View::new(program, shared);
        let until = if view.important().contains(&person) { a_day_ago(view) } else { view.now() };
        let (strangers, store) = (least_acquaintances(view, town, person), &mut shared.store);
        let is_lost = |key: Key| {
            strangers.contains(&key.second)
                && program.vocabulary.relations.is_some_and(|kinds| kinds.contains(&key.kind))
        };
        // Triggers must hear that these have changed.
        let keys = store.facts.cells_of(person).map(|(key, _)| key).take_while(|_| !strangers.is_empty());
        for key in Vec::from_iter(keys.filter(|&key| is_lost(key))) {
            store.apply(
                program,
                key,
                Operation::Set(store.facts.kind(key.kind).usually.0),
                Cause::given(Span::NOWHERE),
            );
        }
        let (now, memory, pinned) = (store.facts.now(), &*self.memory, &store.pinned);
        store.facts.revise(person, |key, cell| {
            let kind = program.vocabulary.kind(key.kind);
            // A personality shifts only so far from where it began.
            let needs_start =
                kind.link.is_none() && kind.declared.reach == Reach::Personal && !kind.is_label() && !kind.fades();
            let mut lose = |until, is_thorough| self.losses.note(key.kind, Loss { until, is_thorough });
            cell.thin(|entries| match entries.last().copied() {
                Some(last) if !needs_start && memory.is_out_of_reach(key.kind, &last, until) => {
                    entries.drain(..entries.len() - 1);
                    lose(last.step, true);
                }
                _ if let Some(whole_from) = memory.thin(key.kind, entries, now, until) => lose(whole_from, false),
                _ => {}
            });
            let goes = (is_lost(key) || is_spent(program, memory, key, cell, until))
                && !is_authors(program, key)
                && !pinned.contains(&key);
            if let Some(last) = cell.entries().last().filter(|_| goes) {
                // A feeling went on fading after it was last written.
                lose(if last.fade.is_some() { now - 1 } else { last.step }, true);
            }
            !goes
        });
    }
}

/// Those past the number of people whom someone keeps in mind, the faintest and longest unmet first.
fn least_acquaintances(view: View, town: &Town, me: CharacterId) -> Vec<CharacterId> {
    let (program, facts, roster, day): (_, _, &Roster, _) =
        (view.program, view.facts(), view.roster(), i64::from(town.clock.steps_a_day));
    let kinds = || program.vocabulary.relations.into_iter().flatten();
    let mut known: Vec<_> = kinds().flat_map(|kind| facts.ties_from(kind, me)).map(|&(_, other)| other).collect();
    known.sort_unstable();
    known.dedup();
    let excess = known.len().saturating_sub(program.model.settings.acquaintances as usize);
    let keys = |second| kinds().map(move |kind| Key { kind, first: me, second });
    known.retain(|&other| excess > 0 && !keys(other).any(|key| is_authors(program, key) || view.is_fixed(key)));
    known.sort_by_cached_key(|&other| {
        let (mut strength, mut step) = (0, 0);
        for last in keys(other).filter_map(|key| facts.cell(key)?.entries().last()) {
            (strength, step) = (last.value.0.abs().thousandths().max(strength), last.step.max(step));
        }
        (strength + FRESHNESS * day / (day + view.now() - step), roster.fingerprint(other))
    });
    known.truncate(excess);
    known
}
