//! What an author has fixed for a history, and how it is brought about.

use parlour_core::{Cause, CharacterId, Key, Step, Value, Viewpoint};
use parlour_model::{Link, Number, Operation, Problem, Span, narration};
use parlour_rules::Binding;

use super::bars::{courtships_of, is_courting_barred};
use super::{Era, age_of, is_awaited, settle_kin};
use crate::commit::{Commit, Occasion};
use crate::program::{LivesRules, Write};
use crate::record::{Gist, Happening};
use crate::text;
use crate::view::View;

#[derive(Clone, Debug, Default)]
pub(super) struct Destiny {
    /// Everything that the fixed scenes will do.
    destined: Vec<(Key, Operation)>,
    /// The facts that they have started or ended so far, which stay so.
    held: Vec<(Key, bool)>,
    /// Marriages and the like, which begin as soon as both are here and of age.
    betrothals: Vec<Key>,
    /// Those who are yet to be born, or to come to the town.
    pub awaited: Vec<CharacterId>,
}

impl Destiny {
    pub fn rules_out(&self, view: View, key: Key, operation: Operation) -> bool {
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

fn is_flag(view: View, key: Key) -> bool {
    view.program.vocabulary.kind(key.kind).declared.sort.is_flag()
}

/// A fixed scene cannot be, if it has someone born to a child.
fn refuse_early_births(view: View, rules: &LivesRules, end: Step, ages: &[(CharacterId, i64)]) -> Result<(), Problem> {
    let age =
        |person| ages.iter().rfind(|own| own.0 == person).map_or_else(|| age_of(view, rules, person), |own| own.1);
    for (_, scene) in pending(view, rules, end) {
        let ties =
            writes_of(view, scene).into_iter().filter(|&(key, how)| key.kind == rules.parent && how != Operation::End);
        for (Key { first, second, .. }, _) in ties {
            let (gap, [parent, child]) =
                (age(first) - age(second), [first, second].map(|person| view.roster().id(person)));
            if gap <= 0 || (age(second) < 0 && gap < rules.adulthood) {
                let problem = Problem::fatal(
                    view.program.scenes[scene].credit.span,
                    format!("{parent} would be {gap} when {child} was born"),
                );
                return Err(problem
                    .help(format!("fix both of their ages, and have them at least {} years apart", rules.adulthood)));
            }
        }
    }
    Ok(())
}

/// Begins a history. Those whose ages are fixed are made as much younger, and wait off stage if that is too young.
pub(crate) fn prepare(commit: &mut Commit, rules: &LivesRules, years: u32) -> Result<(), Problem> {
    let (view, now) = (commit.view(), commit.view().now());
    let (mut era, mut ages) = (Era::new(rules, now, years), Vec::new());
    for (step, scene) in pending(view, rules, era.end) {
        for (key, operation) in writes_of(view, scene) {
            era.destiny.destined.push((key, operation));
            match operation {
                Operation::Set(age) if key.kind == rules.age => {
                    ages.push((key.first, age.thousandths().div_euclid(1000) - (step - now).max(0) / rules.year));
                }
                Operation::Start { .. } if key.kind == rules.married && step == era.end => {
                    era.destiny.betrothals.push(key)
                }
                _ => {}
            }
        }
    }
    refuse_early_births(view, rules, era.end, &ages)?;
    for &(person, age) in &ages {
        set(commit, Key::personal(rules.age, person), Operation::Set(Number::whole(age)));
        let has_parents = !parents_of(commit.view(), &era, rules, person).is_empty();
        era.destiny.awaited.extend((age < if has_parents { 0 } else { rules.adulthood }).then_some(person));
        // What holds at the start of those who are now too young for it waits for them.
        for key in courtships_of(commit.view(), rules, person).into_iter().filter(|_| age < rules.adulthood) {
            era.destiny.destined.push((key, Operation::START));
            era.destiny.betrothals.push(key);
        }
        if let Some(own) = commit.lineage().of_mut(person) {
            own.born = own.next_birthday - (age + 1) * rules.year;
        }
    }
    *commit.era() = Some(era);
    settle_kin(commit);
    Ok(())
}

fn parents_of(view: View, era: &Era, rules: &LivesRules, child: CharacterId) -> Vec<CharacterId> {
    let mut parents = view.lineage().of(child).map_or(Vec::new(), |own| own.parents.clone());
    for &(key, operation) in &era.destiny.destined {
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
        era.destiny.awaited.retain(|&other| other != person);
    }
    super::mind_infancy(commit, rules, person);
    commit.happen(Occasion { writes, ..Occasion::new(Happening::Arrival, Binding::of([person]), gist) });
    settle_kin(commit);
    commit.give(crate::simulation::first_impressions(commit.view(), Some(person)));
}

/// As a year begins, and at the end: plays the fixed scenes whose time has come.
pub(crate) fn play_fixed(commit: &mut Commit, rules: &LivesRules) -> Result<(), Problem> {
    let Some(Era { end, destiny, .. }) = commit.view().era().cloned() else { return Ok(()) };
    let now = commit.view().now();
    for &person in destiny.awaited.iter().filter(|_| now >= end) {
        bring_on_if_due(commit, rules, person);
    }
    // Kinship holds from birth.
    for &(key, operation) in &destiny.destined {
        let is_kinship = rules.is_of_family(key.kind) && ![rules.age, rules.housemates].contains(&key.kind);
        if is_kinship
            && operation != Operation::End
            && !is_awaited(commit.view(), key.first)
            && !is_awaited(commit.view(), key.second)
        {
            set(commit, key, operation);
        }
    }
    settle_kin(commit);
    wed_the_betrothed(commit, rules);
    let is_due = |&(step, _): &(Step, usize)| step < now + rules.year && (step <= now || step < end);
    for (_, scene) in Vec::from_iter(pending(commit.view(), rules, end).filter(is_due)) {
        play_scene(commit, scene)?;
    }
    Ok(())
}

/// Nothing else that is fixed stands in the way of an occasion, and the flags that it writes then stay as they are.
fn bring_about(commit: &mut Commit, occasion: Occasion, writes: &[(Key, Operation)]) {
    let held = commit
        .era()
        .as_mut()
        .map(|era| (std::mem::take(&mut era.destiny.held), std::mem::take(&mut era.destiny.destined)));
    commit.happen(occasion);
    let (view, (mut held, destined)) = (commit.view(), held.unwrap_or_default());
    for &(key, operation) in writes.iter().filter(|&&(key, _)| is_flag(view, key)) {
        held.retain(|&(other, _)| !view.program.vocabulary.is_same_fact(other, key) && !is_rival(view, key, other));
        held.push((key, operation != Operation::End));
    }
    if let Some(Era { destiny, .. }) = commit.era() {
        (destiny.held, destiny.destined) = (held, destined);
    }
    settle_kin(commit);
}

fn wed_the_betrothed(commit: &mut Commit, rules: &LivesRules) {
    for key in commit.view().era().map_or(Vec::new(), |era| era.destiny.betrothals.clone()) {
        let (view, couple) = (commit.view(), [key.first, key.second]);
        let is_absent = |&one: &CharacterId| one.is_person() && (is_awaited(view, one) || !super::is_living(view, one));
        if view.value(key) == Value::TRUE
            || is_courting_barred(view, key, Operation::START)
            || couple.iter().any(is_absent)
        {
            continue;
        } else if key.kind != rules.married {
            set(commit, key, Operation::START);
        } else {
            let rivals = couple.into_iter().flat_map(|one| courtships_of(view, rules, one));
            let mut writes = Vec::from_iter(rivals.map(|rival| (rival, Operation::End)));
            writes.push((key, Operation::START));
            let wedding = Occasion::new(Happening::Trigger, Binding::of(couple), Gist::phrase(narration::WED));
            bring_about(commit, Occasion { writes, ..wedding }, &[(key, Operation::START)]);
        }
        if let Some(era) = commit.era() {
            era.destiny.betrothals.retain(|&other| other != key);
        }
    }
}

fn play_scene(commit: &mut Commit, scene: usize) -> Result<(), Problem> {
    let (view, mut dispossessions) = (commit.view(), Vec::new());
    let (writes, span) = (writes_of(view, scene), view.program.scenes[scene].credit.span);
    let is_unborn = |&(key, _): &(Key, Operation)| {
        key.second.is_person() && is_awaited(view, key.second) || is_awaited(view, key.first)
    };
    if writes.iter().any(|write| is_unborn(write) && is_flag(view, write.0)) {
        let problem =
            Problem::fatal(span, "someone in this scene has not been born by then, or has not come to the town");
        return Err(
            problem.help("move it later, or make them older. Someone with no parent comes when they are of age")
        );
    }
    for &(key, _) in writes.iter().filter(|&&(key, operation)| operation != Operation::End && is_flag(view, key)) {
        let owners = view.facts().holders(key.kind).iter().map(|&(_, first)| Key { first, ..key });
        for lost in owners.filter(|&other| is_rival(view, key, other) && view.value(other) == Value::TRUE) {
            dispossessions.push((lost, Operation::End));
            // It changes hands as well.
            let vocabulary = &view.program.vocabulary;
            let Some(thing) = vocabulary.linked_entity(key) else { continue };
            for (holder, operation) in [(lost.first, Operation::End), (key.first, Operation::START)] {
                dispossessions.extend(vocabulary.link_key(Link::Has, holder, thing).map(|has| (has, operation)));
            }
        }
    }
    let occasion = Occasion::new(Happening::Backstory, Binding::EMPTY, Gist::phrase(narration::CHANGE));
    bring_about(commit, Occasion { scene: Some(scene), writes: dispossessions, ..occasion }, &writes);
    match writes.into_iter().find(|&(key, operation)| is_courting_barred(commit.view(), key, operation)) {
        Some((key, _)) => Err(super::bars::cannot_hold(commit.view(), key, span)),
        None => Ok(()),
    }
}
