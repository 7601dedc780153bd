//! Who is near whom.

use parlour_core::CharacterId;
use parlour_life::{NEAR, SIGHT};
use parlour_model::{Sense, limits};

use crate::view::View;

/// In a cast larger than a room, someone meets so many strangers besides those whom they have ties with.
const STRANGERS: u64 = 8;

/// The others on stage within some cells, in no order that means anything.
pub(crate) fn within(view: View, me: CharacterId, cells: u32) -> impl Iterator<Item = CharacterId> {
    let here = view.pose(me);
    let around = view.space().crowd.around((here.x, here.y), cells).chain(view.space().rooms.around(here, cells));
    around.filter(move |&other| is_within(view, me, other, cells))
}

#[inline]
pub(crate) fn is_within(view: View, me: CharacterId, other: CharacterId, cells: u32) -> bool {
    other != me
        && view.pose(other).squared_distance(view.pose(me)) <= i64::from(cells).saturating_mul(cells.into())
        && view.pose(other).shares_room(view.pose(me))
        && view.is_onstage(other)
}

/// Those whom someone could sense within some cells. The host's word is taken over the map's.
pub(crate) fn nearby(view: View, me: CharacterId, cells: u32) -> impl Iterator<Item = CharacterId> {
    let reported = view.facts().surroundings.reported.get(&me);
    let said = reported.into_iter().flatten().copied().filter(move |&other| view.is_onstage(other));
    said.chain(reported.is_none().then(|| within(view, me, cells)).into_iter().flatten())
}

#[inline]
pub(crate) fn senses(view: View, who: CharacterId, sense: Sense, other: CharacterId) -> bool {
    view.facts().surroundings.senses(who, sense, other, None) && (sense == Sense::Nearness || !view.is_dead(who))
}

pub(crate) fn nearest_first(view: View, me: CharacterId, mut people: Vec<CharacterId>) -> Vec<CharacterId> {
    // Ties fall afresh at each step, so that nobody is always picked first.
    let ties = view.own_stream("nearest", me);
    people.sort_by_cached_key(|&other| {
        (view.pose(other).squared_distance(view.pose(me)), view.mix_people(ties, [other]).draw())
    });
    people
}

/// Whom someone senses, the nearest first.
pub fn sensed_by(view: View, me: CharacterId, sense: Sense) -> Vec<CharacterId> {
    let reach = if sense == Sense::Nearness { NEAR } else { SIGHT };
    nearest_first(view, me, nearby(view, me, reach).filter(|&other| senses(view, me, sense, other)).collect())
}

/// Who can see someone, the nearest first.
pub(crate) fn watchers_of(view: View, me: CharacterId) -> impl Iterator<Item = CharacterId> {
    let reported = &view.facts().surroundings.reported;
    let mut others: Vec<_> = within(view, me, SIGHT).filter(|other| !reported.contains_key(other)).collect();
    others.extend(reported.keys().filter(|&&other| other != me && view.is_onstage(other)));
    // A line of sight costs more than a place in the order, and most callers want only the first few.
    nearest_first(view, me, others).into_iter().filter(move |&other| senses(view, other, Sense::Sight, me))
}

/// Whom someone who is on no map can meet now, themselves included.
pub(crate) fn room_of(view: View, me: CharacterId) -> Vec<CharacterId> {
    if let Some(rules) = view.era().and(view.program.lives.as_ref()) {
        return crate::layers::lives::circle_of(view, rules, me);
    } else if view.space().is_hosts() {
        let mut people = nearest_first(view, me, within(view, me, NEAR).collect());
        people.truncate(limits::ROOM);
        people.extend(Some(me).filter(|&me| view.is_onstage(me)));
        people.sort_unstable();
        return people;
    } else if view.cast().len() <= limits::ROOM {
        return view.cast().filter(|&person| view.is_onstage(person)).collect();
    }
    let (roster, meetings) = (view.roster(), view.own_stream("strangers", me));
    let mut people = view.facts().acquaintances(me);
    for at in 0..STRANGERS {
        let draws = std::iter::successors(Some(meetings.with(at)), |draw| Some(draw.with(0)));
        let mut strangers = draws.map(|draw| CharacterId(draw.below(roster.everyone().len()) as u32));
        people.extend(strangers.find(|&person| roster.is_present(person)));
    }
    people.push(me);
    people.retain(|&person| view.is_onstage(person));
    people.sort_unstable();
    people.dedup();
    people
}
