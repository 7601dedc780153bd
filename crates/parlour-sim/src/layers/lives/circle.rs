//! Whom someone meets in a history.

use parlour_core::{CharacterId, Value};
use parlour_model::Sort;

use crate::program::LivesRules;
use crate::view::View;

/// In one turn, someone meets so many of their housemates, of their other kin, of those with whom they have some other
/// tie, of their acquaintances, and of the whole town.
const HOUSEMATES: usize = 2;
const KIN: usize = 1;
const TIES: usize = 3;
const ACQUAINTANCES: usize = 1;
const ANYONE: usize = 1;

/// The few whom someone meets in this step, themselves included.
pub(crate) fn circle_of(view: View, rules: &LivesRules, me: CharacterId) -> Vec<CharacterId> {
    let [mut housemates, mut kin, mut ties, mut acquaintances] = <[Vec<CharacterId>; 4]>::default();
    for (key, _) in view.facts().cells_of(me).filter(|(key, _)| key.second.is_person() && view.is_onstage(key.second)) {
        let kind = view.program.vocabulary.kind(key.kind);
        match kind.declared.sort {
            Sort::Label => {}
            _ if kind.link.is_some() => {}
            Sort::Score => acquaintances.push(key.second),
            _ if view.value(key) != Value::TRUE => {}
            _ if key.kind == rules.housemates => housemates.push(key.second),
            _ if key.kind == rules.kin => kin.push(key.second),
            _ if rules.is_of_family(key.kind) || key.kind == rules.married => {}
            _ => ties.push(key.second),
        }
    }
    let (draws, mut circle) = (view.own_stream("circle", me), vec![me]);
    let pools = [
        (&*housemates, HOUSEMATES),
        (&kin, KIN),
        (&ties, TIES),
        (&acquaintances, ACQUAINTANCES),
        (view.roster().cast(), ANYONE),
    ];
    for ((pool, count), at) in pools.into_iter().zip(0..) {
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
