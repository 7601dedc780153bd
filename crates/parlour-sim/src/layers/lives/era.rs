//! A history while it is being played: its calendar, whom people meet in it, and what its author has fixed.

use parlour_core::{Cause, CharacterId, Key, Step, Value, Viewpoint};
use parlour_model::{Link, Number, Operation, Sort, Span, narration};
use parlour_rules::Binding;

use super::{age_of, is_child, settle_kin};
use crate::commit::{Commit, Occasion};
use crate::program::{LivesRules, Write};
use crate::record::{Gist, Happening};
use crate::text;
use crate::view::View;

/// In one turn, someone meets so many of their housemates, of their other kin, of those with whom they have some other
/// tie, of their acquaintances, and of the whole town.
const CIRCLE: [usize; 5] = [2, 1, 3, 1, 1];

#[derive(Clone, Debug, Default)]
pub(crate) struct Era {
    /// The step at which the year in hand began, and the one at which the history will end.
    pub year_began: Step,
    pub end: Step,
    year: Step,
    played: Step,
    /// Everything that the fixed scenes will do.
    destined: Vec<(Key, Operation)>,
    /// The facts that they have started or ended so far, which stay so.
    held: Vec<(Key, bool)>,
    /// Those who are yet to be born, or to come to the town.
    awaited: Vec<CharacterId>,
}

impl Era {
    /// The few days that are played stand for the whole year.
    pub fn date_of(&self, step: Step) -> Step {
        let passed = i128::from((step - self.year_began).clamp(0, self.played));
        self.year_began + (passed * i128::from(self.year) / i128::from(self.played)) as Step
    }

    /// Whether the year's days are over, so that people only finish what they have begun.
    pub fn is_winding_down(&self, step: Step) -> bool {
        step >= self.year_began + self.played
    }

    pub(super) fn rules_out(&self, view: View, key: Key, operation: Operation) -> bool {
        let (program, starts) = (view.program, matches!(operation, Operation::Start { .. }));
        if self.destined.is_empty() || !(starts || operation == Operation::End) {
            return false;
        }
        let is_courting = |key: Key| program.lives.as_ref().is_some_and(|rules| rules.is_courting[key.kind.index()]);
        let shared = |fixed: Key| {
            [key.first, key.second].map(|one| one.is_person() && [fixed.first, fixed.second].contains(&one))
        };
        let is_fatal = [program.fates.dead, program.fates.gone].contains(&Some(key.kind));
        let spoils = |&(fixed, how): &(Key, Operation)| match shared(fixed) {
            [true, _] if is_fatal => true,
            [one, other] => one != other && how != Operation::End && is_courting(fixed) && is_courting(key),
        };
        let undoes = |&(fixed, holds): &(Key, bool)| {
            (program.vocabulary.is_same_fact(fixed, key) && holds != starts)
                || (holds && starts && is_rival(view, fixed, key))
        };
        // What is to hold at some time, and has come to hold sooner, stays so.
        let loses = |&(fixed, how): &(Key, Operation)| {
            matches!(how, Operation::Start { .. })
                && program.vocabulary.is_same_fact(fixed, key)
                && view.value(key) == Value::TRUE
        };
        self.destined.iter().any(|fixed| if starts { spoils(fixed) } else { loses(fixed) })
            || self.held.iter().any(undoes)
    }
}

/// Whether two facts would have different people own one thing.
fn is_rival(view: View, one: Key, other: Key) -> bool {
    (one.kind, one.second) == (other.kind, other.second)
        && one.first != other.first
        && view.program.vocabulary.kind(one.kind).link == Some(Link::Owns)
}

/// Whether a history has yet to have someone born, or come to the town.
#[inline]
pub fn is_awaited(view: View, person: CharacterId) -> bool {
    view.era().is_some_and(|era| era.awaited.contains(&person))
}

/// The fixed scenes that have yet to be played, each with its step.
fn pending<'a>(view: View<'a>, rules: &'a LivesRules, end: Step) -> impl Iterator<Item = (Step, usize)> + 'a {
    let unplayed = rules.fixed.iter().filter(move |(_, scene)| !view.course().is_spent(&view.program.scenes[*scene]));
    unplayed.map(move |&(before_the_end, scene)| (end - before_the_end, scene))
}

fn writes_of(view: View, scene: usize) -> Vec<(Key, Operation)> {
    Write::all_bound(&view.program.scenes[scene].writes, view, &Binding::EMPTY)
}

fn set(commit: &mut Commit, key: Key, operation: Operation) {
    commit.write(key, operation, Cause::given(Span::NOWHERE));
}

/// Begins a history. Those whose ages are fixed are made as much younger, and wait off stage if that is too young.
pub(crate) fn prepare(commit: &mut Commit, rules: &LivesRules, years: u32) {
    let (view, now) = (commit.view(), commit.view().now());
    let end = now + Step::from(years) * rules.year;
    let (mut era, mut ages) =
        (Era { year_began: now, end, year: rules.year, played: rules.played, ..Era::default() }, Vec::new());
    for (step, scene) in pending(view, rules, end) {
        for (key, operation) in writes_of(view, scene) {
            era.destined.push((key, operation));
            if let (Operation::Set(age), true) = (operation, key.kind == rules.age) {
                ages.push((key, age - Number::whole((step - now).max(0) / rules.year)));
            }
        }
    }
    for &(key, age) in &ages {
        set(commit, key, Operation::Set(age));
        let (person, age) = (key.first, age_of(commit.view(), rules, key.first));
        let has_parents = !parents_of(commit.view(), &era, rules, person).is_empty();
        let is_awaited = age < if has_parents { 0 } else { rules.adulthood };
        era.awaited.extend(is_awaited.then_some(person));
        commit.set_offstage(person, is_awaited || age < rules.infancy);
        if let Some(own) = commit.lineage().of_mut(person) {
            own.born = own.next_birthday - (age + 1) * rules.year;
        }
    }
    *commit.era() = Some(era);
}

fn parents_of(view: View, era: &Era, rules: &LivesRules, child: CharacterId) -> Vec<CharacterId> {
    let mut parents = view.lineage().of(child).map_or(Vec::new(), |own| own.parents.clone());
    for &(key, operation) in &era.destined {
        if (key.kind, key.second) == (rules.parent, child)
            && operation != Operation::End
            && !parents.contains(&key.first)
        {
            parents.push(key.first);
        }
    }
    parents
}

/// Someone who is awaited is born at 0 if they have parents, and otherwise arrives when they come of age.
pub(super) fn bring_on_if_due(commit: &mut Commit, rules: &LivesRules, person: CharacterId) {
    let (view, Some(era)) = (commit.view(), commit.view().era()) else { return };
    let (parents, age) = (parents_of(view, era, rules, person), age_of(view, rules, person));
    if age < if parents.is_empty() { rules.adulthood } else { 0 } && view.now() < era.end {
        return;
    }
    let mut writes = super::moving(view, rules, person, parents.first().copied());
    writes.extend(parents.iter().map(|&first| (Key { kind: rules.parent, first, second: person }, Operation::START)));
    let gist = text::arrival(view, &parents);
    if let Some(era) = commit.era() {
        era.awaited.retain(|&other| other != person);
    }
    commit.set_offstage(person, age < rules.infancy);
    commit.happen(Occasion { writes, ..Occasion::new(Happening::Arrival, Binding::of([person]), gist) });
    settle_kin(commit);
    commit.give(crate::simulation::first_impressions(commit.view(), Some(person)));
}

/// As a year begins, and at the end: plays the fixed scenes whose time has come.
pub(crate) fn play_fixed(commit: &mut Commit, rules: &LivesRules) {
    let Some(era) = commit.view().era().cloned() else { return };
    let now = commit.view().now();
    for &person in era.awaited.iter().filter(|_| now >= era.end) {
        bring_on_if_due(commit, rules, person);
    }
    // Nothing stands in the way of these.
    let Some(mut era) = commit.era().take() else { return };
    for (_, scene) in pending(commit.view(), rules, era.end)
        .filter(|&(step, _)| step < now + rules.year && (step <= now || step < era.end))
        .collect::<Vec<_>>()
    {
        let (view, mut dispossessions) = (commit.view(), Vec::new());
        for (key, operation) in writes_of(view, scene).into_iter().filter(|&(key, _)| is_flag(view, key)) {
            era.held
                .retain(|&(other, _)| !view.program.vocabulary.is_same_fact(other, key) && !is_rival(view, key, other));
            era.held.push((key, operation != Operation::End));
            let owners = view.facts().holders(key.kind).iter().map(|&(_, first)| Key { first, ..key });
            dispossessions.extend(owners.filter(|&other| operation != Operation::End && is_rival(view, key, other)));
        }
        let occasion = Occasion::new(Happening::Backstory, Binding::EMPTY, Gist::phrase(narration::BACKSTORY));
        let writes = dispossessions.into_iter().map(|key| (key, Operation::End)).collect();
        commit.happen(Occasion { scene: Some(scene), writes, ..occasion });
    }
    // Kinship holds from birth, and a marriage that is fixed only for the end from when the two have come of age.
    let last = pending(commit.view(), rules, era.end).filter(|&(step, _)| step == era.end);
    let mut early = Vec::from_iter(
        last.flat_map(|(_, scene)| writes_of(commit.view(), scene)).filter(|write| write.0.kind == rules.married),
    );
    early.retain(|(key, _)| !is_child(commit.view(), key.first) && !is_child(commit.view(), key.second));
    early.extend(
        era.destined
            .iter()
            .filter(|(key, _)| key.kind != rules.age && key.kind != rules.housemates && rules.is_of_family(key.kind)),
    );
    for (key, operation) in early {
        if operation != Operation::End && !era.awaited.contains(&key.first) && !era.awaited.contains(&key.second) {
            set(commit, key, operation);
            era.held.extend((!era.held.contains(&(key, true))).then_some((key, true)));
        }
    }
    *commit.era() = Some(era);
    settle_kin(commit);
}

fn is_flag(view: View, key: Key) -> bool {
    view.program.vocabulary.kind(key.kind).declared.sort.is_flag()
}

/// The few whom someone meets in this step of a history, themselves included.
pub(crate) fn circle_of(view: View, rules: &LivesRules, me: CharacterId) -> Vec<CharacterId> {
    let mut pools: [Vec<CharacterId>; 4] = Default::default();
    for (key, _) in view.facts().cells_of(me).filter(|(key, _)| key.second.is_person() && view.is_onstage(key.second)) {
        let kind = view.program.vocabulary.kind(key.kind);
        let pool = match kind.declared.sort {
            _ if key.kind == rules.housemates => 0,
            _ if key.kind == rules.kin => 1,
            _ if rules.is_of_family(key.kind) || key.kind == rules.married || kind.link.is_some() => continue,
            Sort::Label => continue,
            Sort::Score => 3,
            _ => 2,
        };
        if pool == 3 || view.value(key) == Value::TRUE {
            pools[pool].push(key.second);
        }
    }
    let (draws, mut circle) = (view.own_stream("circle", me), vec![me]);
    let pools = pools.iter().map(Vec::as_slice).chain([view.roster().cast()]);
    for ((pool, count), at) in pools.zip(CIRCLE).zip(0..) {
        let mut drawn =
            Vec::from_iter(pool.iter().map(|&other| (view.mix_people(draws.with(at), [other]).draw(), other)));
        drawn.sort_unstable();
        circle.extend(drawn.into_iter().take(count).map(|(_, other)| other));
    }
    circle.retain(|&person| view.is_onstage(person));
    circle.sort_unstable();
    circle.dedup();
    circle
}
