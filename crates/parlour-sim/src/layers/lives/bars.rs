//! What may not happen: a child or close kin courting, and in a history, whatever goes against what its author has fixed.

use parlour_core::{Cause, CharacterId, Key, Value, Viewpoint};
use parlour_mind::beliefs::Belief;
use parlour_model::{Number, Operation, Problem, Reach, Span, limits};
use parlour_rules::Binding;

use super::{is_awaited, is_child};
use crate::commit::Commit;
use crate::program::{LivesRules, Matter, Passage};
use crate::view::View;

/// Whether a write would have a child, or two who are close kin, court.
pub fn is_courting_barred(view: View, Key { kind, first, second }: Key, operation: Operation) -> bool {
    let Some(rules) = view.program.lives.as_ref().filter(|rules| rules.is_courting[kind.index()]) else { return false };
    let begins = match operation {
        Operation::Start { .. } => true,
        Operation::Set(amount) | Operation::Add(amount) | Operation::Stir(amount) => amount > Number::ZERO,
        Operation::End => false,
    };

    begins && (is_child(view, first) || is_child(view, second) || are_kin(view, rules, first, second))
}

fn are_kin(view: View, rules: &LivesRules, one: CharacterId, other: CharacterId) -> bool {
    let holds = |kind, first, second| view.value(Key { kind, first, second }) == Value::TRUE;
    other.is_person()
        && [rules.kin, rules.siblings, rules.parent]
            .into_iter()
            .any(|kind| holds(kind, one, other) || holds(kind, other, one))
}

/// The states that count as courting and hold of someone, or toward them.
pub(super) fn courtships_of(view: View, rules: &LivesRules, person: CharacterId) -> Vec<Key> {
    let mut keys = Vec::new();
    for (kind, info) in
        view.program.vocabulary.kinds().filter(|(kind, info)| rules.is_courting[kind.index()] && !info.is_label())
    {
        let others =
            view.facts().ties_from(kind, person).iter().map(|&(_, second)| Key { kind, first: person, second });
        let suitors = view.facts().ties_to(kind, person).iter().map(|&(_, first)| Key { kind, first, second: person });
        keys.extend(
            others
                .chain(suitors.filter(|_| info.declared.reach == Reach::Directed))
                .filter(|&key| view.value(key) > Value::FALSE),
        );
    }
    keys
}

/// Ends whatever courting of some people's has come to be barred, since an age or a kinship has changed.
pub(crate) fn end_barred_courting(commit: &mut Commit, people: &[CharacterId]) {
    let Some(rules) = &commit.program.lives else { return };
    for key in Vec::from_iter(people.iter().flat_map(|&person| courtships_of(commit.view(), rules, person))) {
        if is_courting_barred(commit.view(), key, Operation::START) {
            let is_flag = commit.program.vocabulary.kind(key.kind).declared.sort.is_flag();
            commit.write(
                key,
                if is_flag { Operation::End } else { Operation::Set(Number::ZERO) },
                Cause::given(Span::NOWHERE),
            );
            if key.kind == rules.married {
                commit.lineage().annul(key.first, key.second);
            }
        }
    }
}

#[inline]
pub(crate) fn is_barred(view: View, key: Key, operation: Operation) -> bool {
    is_courting_barred(view, key, operation)
        || view.era().is_some_and(|era| era.destiny.rules_out(view, key, operation))
}

/// Whether it is a rumour that nobody would pass on or listen to.
pub(crate) fn is_told_in_vain(view: View, claim: &Belief) -> bool {
    claim.value == Value::TRUE && is_courting_barred(view, claim.about, Operation::START)
}

/// A scene is not played at all if any part of it may not happen.
#[inline]
pub(crate) fn is_scene_barred(view: View, scene: usize, people: &Binding) -> bool {
    let Some(rules) = &view.program.lives else { return false };
    let scene = &view.program.scenes[scene];
    let mut writes = scene.writes.iter().filter_map(|write| write.bound(view, people));
    let mut claims = scene.disclosures.iter().filter_map(|disclosure| match &disclosure.matter {
        Matter::Assertion(assertion) if !assertion.is_denial => Some(assertion.slot.key(people)),
        _ => None,
    });
    let cannot_arrive = |passage: &Passage| match passage {
        Passage::Arrival { parents, .. } => {
            let parents =
                Vec::from_iter(parents.iter().map(|&parent| people.person(parent)).filter(|parent| parent.is_person()));
            let is_unfit = |&one: &CharacterId| {
                is_child(view, one)
                    || parents.iter().any(|&other| other != one && are_kin(view, rules, one, other))
                    || view.lineage().of(one).is_some_and(|own| own.children.len() >= limits::CHILDREN)
            };
            view.cast().len() >= limits::CAST || parents.iter().any(is_unfit)
        }
        _ => false,
    };
    people.people().any(|person| is_awaited(view, person))
        || writes.any(|(key, operation)| is_barred(view, key, operation))
        || claims.any(|claim| is_courting_barred(view, claim, Operation::START))
        || scene.passages.iter().any(cannot_arrive)
}

/// The problem with a world that begins with a child, or with close kin, courting.
pub(crate) fn barred_at_start(view: View) -> Option<Problem> {
    let rules = view.program.lives.as_ref()?;
    let mut cells = view.facts().cells().filter(|(key, _)| rules.is_courting[key.kind.index()]);
    let (key, cell) = cells.find(|&(key, _)| {
        (view.is_label(key) || view.value(key) == Value::TRUE) && is_courting_barred(view, key, Operation::START)
    })?;
    let span = match cell.entries().last()?.cause {
        Cause::Given(origin) => origin.into(),
        Cause::Event(id) => view.event(id)?.detail.credit.as_ref().map_or(Span::NOWHERE, |own| own.span),
    };
    Some(cannot_hold(view, key, span))
}

pub(super) fn cannot_hold(view: View, key: Key, span: Span) -> Problem {
    let adulthood = view.program.lives.as_ref().map_or(0, |rules| rules.adulthood);
    let names = [key.first, key.second].into_iter().filter(|person| CharacterId::is_person(*person));
    let names = Vec::from_iter(names.map(|person| view.roster().id(person))).join(", ");
    let fact = &view.program.vocabulary.kind(key.kind).declared.name.text;
    let message = format!("`{fact}({names})` cannot hold, since no child and no close kin may court");
    Problem::fatal(span, message).help(format!("people come of age at {adulthood}"))
}
