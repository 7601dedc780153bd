//! Who is in a group, and how someone stands with it. This layer's state is facts.

use parlour_core::{CharacterId, Key, Viewpoint};
use parlour_model::{Link, Nature, Number};

use crate::shared::Share;
use crate::view::View;

/// Its living members, in order. Anything but a group has none.
pub fn members(view: View<'_>, group: CharacterId) -> impl Iterator<Item = CharacterId> {
    let vocabulary = &view.program.vocabulary;
    let declared = || vocabulary.link_key(Link::Belongs, group, group).map(|key| (key.kind, 1));
    let membership = group.is_a(Nature::Group).then(|| vocabulary.opinion_group(group).or_else(declared)).flatten();
    membership.into_iter().flat_map(move |(kind, value)| {
        let is_in = move |&person: &CharacterId| {
            view.number(kind, person, CharacterId::NOBODY) == Number::whole(value as i64)
                && view.roster().is_present(person)
                && !view.is_dead(person)
        };
        view.facts().holders(kind).iter().map(|&(_, person)| person).filter(is_in)
    })
}

/// The mean of the other members' liking for someone, and how many those are.
pub fn standing(view: View, group: CharacterId, other: CharacterId) -> (f64, usize) {
    let (mut sum, mut count) = (Number::ZERO, 0);
    for member in members(view, group).filter(|&member| member != other) {
        (sum, count) = (sum + view.liking(member, other), count + 1);
    }
    (sum.to_f64() / count.max(1) as f64, count)
}

/// If a fact is a group's liking for someone, the members' own likings that it is the mean of.
pub fn likings_behind(view: View, fact: Key) -> Option<Vec<Key>> {
    let is_liking = view.program.vocabulary.relations.is_some_and(|[liking, ..]| liking == fact.kind);
    let others = members(view, fact.first).filter(|&member| member != fact.second);
    (is_liking && fact.first.is_a(Nature::Group)).then(|| others.map(|first| Key { first, ..fact }).collect())
}

/// Each deed that has moved the members' liking for someone, with its part in their mean, and then that mean.
/// `times` is how many of them it moved.
pub fn shares(view: View, group: CharacterId, other: CharacterId) -> (Vec<Share>, Number) {
    let mut sums: Vec<Share> = Vec::new();
    let likings =
        members(view, group).filter(|&member| member != other).filter_map(|member| view.liking_key(member, other));
    for share in likings.flat_map(|liking: Key| view.regards().behind(liking)) {
        match sums.iter_mut().find(|sum| sum.deed == share.deed) {
            Some(sum) => (sum.amount, sum.times) = (sum.amount + share.amount, sum.times + 1),
            None => sums.push(Share { times: 1, ..*share }),
        }
    }
    let (mean, count) = standing(view, group, other);
    for sum in &mut sums {
        sum.amount = Number::rounded(sum.amount.to_f64() / count as f64);
    }
    (sums, Number::rounded(mean))
}
