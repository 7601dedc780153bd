//! Kinship, which follows from parentage, and who lives with whom.

use std::collections::BTreeMap;

use parlour_core::{Cause, CharacterId, Key, KindId, Value, Viewpoint};
use parlour_model::{Operation, Span};

use super::today;
use crate::commit::Commit;
use crate::layers::life::head_of;
use crate::program::LivesRules;
use crate::view::View;

/// Those of whom a fact holds toward someone.
pub(super) fn tied_to(view: View<'_>, kind: KindId, second: CharacterId) -> impl Iterator<Item = CharacterId> + '_ {
    let firsts = view.facts().ties_to(kind, second).iter().map(|&(_, first)| first);
    firsts.filter(move |&first| first.is_person() && view.value(Key { kind, first, second }) == Value::TRUE)
}

fn start(commit: &mut Commit, kind: KindId, first: CharacterId, second: CharacterId) {
    if first != second {
        commit.write(Key { kind, first, second }, Operation::START, Cause::given(Span::NOWHERE));
    }
}

/// Takes in the ties that some people have already, and makes housemates of those who were put in one household.
pub(super) fn arrive(commit: &mut Commit, rules: &LivesRules, people: &[CharacterId]) {
    let (view, mut ties, mut households) = (commit.view(), Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for &second in people {
        for kind in [rules.parent, rules.siblings, rules.married] {
            ties.extend(tied_to(view, kind, second).map(|first| Key { kind, first, second }));
        }
        let children = view.facts().ties_from(rules.parent, second).iter().map(|&(kind, child)| Key {
            kind,
            first: second,
            second: child,
        });
        ties.extend(children.filter(|&tie| view.value(tie) == Value::TRUE));
        households.entry(head_of(view.roster(), second)).or_default().push(second);
    }
    for members in households.values() {
        for (at, &member) in members.iter().enumerate() {
            for &other in &members[..at] {
                start(commit, rules.housemates, member, other);
            }
        }
    }
    commit.take_kindred();
    take_in(commit, rules, ties);
}

/// Brings the lineage, and the kinship that follows from it, in line with the ties that have started, and the stage and
/// all courting in line with ages and kinship.
pub(crate) fn settle_kin(commit: &mut Commit) {
    if let Some(rules) = &commit.program.lives {
        let mut changes = commit.take_kindred();
        let mut people =
            Vec::from_iter(changes.iter().flat_map(|key| [key.first, key.second]).filter(|one| one.is_person()));
        changes.retain(|key| {
            [rules.parent, rules.siblings, rules.married].contains(&key.kind)
                && commit.view().value(*key) == Value::TRUE
        });
        people.extend(take_in(commit, rules, changes));
        people.sort_unstable();
        people.dedup();
        for &person in &people {
            super::mind_infancy(commit, rules, person);
        }
        super::end_barred_courting(commit, &people);
    }
}

/// Gives those who may have new kin.
fn take_in(commit: &mut Commit, rules: &LivesRules, mut ties: Vec<Key>) -> Vec<CharacterId> {
    // Parents come first, since they may show that two people are siblings.
    ties.sort_by_key(|tie| tie.kind != rules.parent);
    let (date, mut changed) = (today(commit.view()), Vec::new());
    for Key { kind, first, second } in ties.into_iter().filter(|tie| tie.first.is_person() && tie.second.is_person()) {
        let lineage = commit.lineage();
        if kind == rules.parent {
            changed.extend(lineage.add_parent(first, second).then_some(second));
            continue;
        }
        let is_known = kind == rules.siblings && lineage.siblings(&[first]).contains(&second);
        for (one, other) in [(first, second), (second, first)] {
            match lineage.of_mut(one).filter(|_| !is_known) {
                Some(own) if kind == rules.siblings => {
                    own.siblings.push(other);
                    changed.push(one);
                }
                Some(own) if own.spouses.iter().all(|spouse| spouse.0 != other) => own.spouses.push((other, date)),
                _ => {}
            }
        }
    }
    // A new parent brings new kin to someone's children and grandchildren too.
    for _ in 0..2 {
        changed.extend(commit.view().lineage().children(&changed));
    }
    changed.sort_unstable();
    changed.dedup();
    for &person in &changed {
        take_family_name(commit, person);
        for Key { kind, first, second } in kinships(commit.view(), rules, person) {
            start(commit, kind, first, second);
            start(commit, rules.kin, first, second);
        }
    }
    commit.take_kindred();
    changed
}

/// Someone who has no surname is of their first parent's family.
fn take_family_name(commit: &mut Commit, person: CharacterId) {
    let (view, lineage) = (commit.view(), commit.view().lineage());
    let Some(own) = lineage.of(person).filter(|_| !view.roster().name(person).contains(' ')) else { return };
    if let Some(family) = own.parents.first().and_then(|&parent| lineage.of(parent)).map(|own| own.family.clone())
        && let Some(own) = commit.lineage().of_mut(person)
    {
        own.family = family;
    }
}

/// Someone's elders and equals, out to first cousins, great-aunts and great-grandparents, and their siblings' descendants.
fn kinships(view: View, rules: &LivesRules, me: CharacterId) -> Vec<Key> {
    let lineage = view.lineage();
    let (parents, siblings) = (lineage.parents(&[me]), lineage.siblings(&[me]));
    let (grandparents, aunts, nieces) =
        (lineage.parents(&parents), lineage.siblings(&parents), lineage.children(&siblings));
    let mut cousins = lineage.children(&aunts);
    cousins.retain(|cousin| !siblings.contains(cousin));
    let further = [parents, lineage.parents(&grandparents), lineage.siblings(&grandparents), lineage.children(&nieces)];
    let toward_me = [
        (rules.siblings, siblings),
        (rules.grandparent, grandparents),
        (rules.aunt_or_uncle, aunts),
        (rules.cousins, cousins),
        (rules.kin, further.concat()),
    ];
    let mut keys =
        Vec::from_iter(nieces.into_iter().map(|second| Key { kind: rules.aunt_or_uncle, first: me, second }));
    for (kind, people) in toward_me {
        keys.extend(people.into_iter().map(|first| Key { kind, first, second: me }));
    }
    keys
}

/// The writes by which someone leaves their household, and joins another's if there is a host.
pub(crate) fn moving(
    view: View,
    rules: &LivesRules,
    mover: CharacterId,
    host: Option<CharacterId>,
) -> Vec<(Key, Operation)> {
    let with = |second| Key { kind: rules.housemates, first: mover, second };
    let mut new = Vec::from_iter(host.into_iter().flat_map(|host| tied_to(view, rules.housemates, host).chain([host])));
    new.retain(|&other| other != mover && !view.is_dead(other));
    let old = tied_to(view, rules.housemates, mover).filter(|other| !new.contains(other));
    old.map(|other| (with(other), Operation::End))
        .chain(new.iter().map(|&other| (with(other), Operation::START)))
        .collect()
}
