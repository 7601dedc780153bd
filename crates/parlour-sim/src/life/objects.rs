//! Having, claiming and handling objects.

use parlour_core::{CharacterId, KindId};
use parlour_life::Place;
use parlour_model::{Verb, limits};

use super::{Actor, Finding, Going, Hitch, Hold, Item};
use crate::program::{Action, Town};
use crate::simulation::Simulation;

/// The verbs that need an object to be lying at the place, if it is said to be `there`.
fn draws_on_stock(verb: Verb) -> bool {
    matches!(verb, Verb::Uses | Verb::UsesUp | Verb::PicksUp)
}

/// What is worn is the last to be reached for.
fn reach_for(items: &[Item], object: usize, fits: impl Fn(Hold) -> bool) -> Option<usize> {
    (0..items.len())
        .filter(|&at| items[at].object == object && fits(items[at].hold))
        .min_by_key(|&at| items[at].hold == Hold::Worn)
}

/// What there is no room for is lost.
fn put(items: &mut Vec<Item>, item: Item) {
    let room = if matches!(item.hold, Hold::Lying(_)) { limits::STORED } else { limits::CARRIED };
    if items.iter().filter(|own| own.object == item.object).count() < room {
        items
            .iter_mut()
            .filter(|own| own.hold == Hold::Hand && item.hold == Hold::Hand)
            .for_each(|own| own.hold = Hold::Stowed);
        items.push(item);
    }
}

impl Simulation {
    /// The facts of carrying and of wearing an object, with the values that they should have for someone.
    pub(super) fn holdings(&self, town: &Town, person: CharacterId, object: usize) -> [(KindId, usize); 2] {
        let own = || self.life.people[person.index()].items.iter().filter(|own| own.object == object);
        let [carries, wears] = town.objects[object];
        [(carries, own().count()), (wears, own().any(|own| own.hold == Hold::Worn).into())]
    }

    pub(super) fn find(&mut self, person: CharacterId, object: usize, place: usize, was_there: bool) {
        let (step, findings) = (self.now(), &mut self.resident(person).findings);
        findings.retain(|own| (own.object, own.place) != (object, place));
        findings.push(Finding { object, place, was_there, step });
    }

    /// It is `Ok(false)` while what the action needs is there, but claimed by others.
    pub(super) fn has_objects(
        &self,
        Actor { town, me, .. }: Actor,
        action: &Action,
        partner: Option<CharacterId>,
    ) -> Going {
        let (own, mut is_free) = (&self.life.people[me.index()], true);
        for &(verb, object, there) in &action.handlings {
            let holder = match (verb, own.place.zip(action.place)) {
                (Verb::Makes(_), _) => continue,
                (_, Some((place, kind))) if there && draws_on_stock(verb) => {
                    let stock = &self.life.stocks[place.0 as usize];
                    reach_for(stock, object, |_| true).ok_or(Hitch::Missing(object, kind))?;
                    is_free &=
                        reach_for(stock, object, |hold| [None, Some(me)].map(Hold::Lying).contains(&hold)).is_some();
                    continue;
                }
                (Verb::Gets, _) => partner.unwrap_or(me),
                _ => me,
            };
            let fits = |hold| verb != Verb::TakesOff || hold == Hold::Worn;
            reach_for(&self.life.people[holder.index()].items, object, fits)
                .ok_or(Hitch::Lacks(town.objects[object][0]))?;
        }
        Ok(is_free)
    }

    pub(super) fn claim(&mut self, actor: Actor, action: &Action) {
        let Some((place, kind)) = self.resident(actor.me).place.zip(action.place) else { return };
        for &(_, object, _) in action.handlings.iter().filter(|own| own.2 && draws_on_stock(own.0)) {
            let stock = &mut self.life.stocks[place.0 as usize];
            reach_for(stock, object, |hold| hold == Hold::Lying(None))
                .into_iter()
                .for_each(|at| stock[at].hold = Hold::Lying(Some(actor.me)));
            self.find(actor.me, object, kind, true);
        }
    }

    pub(super) fn release(&mut self, person: CharacterId, place: Place, is_meant: impl Fn(usize) -> bool) {
        let claimed = self.life.stocks[place.0 as usize]
            .iter_mut()
            .filter(|own| own.hold == Hold::Lying(Some(person)) && is_meant(own.object));
        claimed.for_each(|own| own.hold = Hold::Lying(None));
    }

    /// Takes each object from where it is, and puts it where the action leaves it.
    pub(super) fn handle(&mut self, Actor { program, me, .. }: Actor, action: &Action, partner: Option<CharacterId>) {
        let (place, partner) = (self.resident(me).place.map(|place| place.0 as usize), partner.unwrap_or(me));
        for &(verb, object, there) in &action.handlings {
            let source = match place {
                Some(place) if there && draws_on_stock(verb) => &mut self.life.stocks[place],
                _ => &mut self.life.people[if verb == Verb::Gets { partner } else { me }.index()].items,
            };
            let fits = |hold| match hold {
                Hold::Lying(claimant) => claimant == Some(me),
                _ => verb != Verb::TakesOff || hold == Hold::Worn,
            };
            let (item, count) = match (verb, reach_for(source, object, fits)) {
                (Verb::Makes(count), _) => (Item { object, used: 0, hold: Hold::Hand }, count),
                (_, None) => continue,
                (Verb::Uses, Some(at)) => {
                    let item = &mut source[at];
                    (item.used, item.hold) =
                        (item.used.saturating_add(1), if there { Hold::Lying(None) } else { item.hold });
                    program.model.life.objects[object]
                        .uses
                        .is_some_and(|uses| item.used >= uses)
                        .then(|| source.remove(at));
                    continue;
                }
                (_, Some(at)) => (source.remove(at), u32::from(verb != Verb::UsesUp)),
            };
            let (target, hold) = match (verb, place.zip(action.place)) {
                (Verb::Makes(_) | Verb::Drops, Some((place, kind))) if there => {
                    self.find(me, object, kind, true);
                    (&mut self.life.stocks[place], Hold::Lying(None))
                }
                (Verb::Gives, _) => (&mut self.resident(partner).items, Hold::Hand),
                (Verb::Wears, _) => (&mut self.resident(me).items, Hold::Worn),
                (Verb::Stows | Verb::TakesOff, _) => (&mut self.resident(me).items, Hold::Stowed),
                _ => (&mut self.resident(me).items, Hold::Hand),
            };
            (0..count).for_each(|_| put(target, Item { hold, ..item }));
        }
    }
}
