//! Having, claiming and handling objects.

use parlour_core::{CharacterId, KindId};
use parlour_life::Place;
use parlour_model::{Verb, limits};

use super::{Actor, Going, Hitch, Hold, Item, Life, Turn};
use crate::layers::knowledge::Finding;
use crate::program::{Action, Handling, Town};
use crate::view::View;

/// Whether it needs an object to be lying at the action's place.
fn draws_on_stock(handling: &Handling) -> bool {
    handling.there && matches!(handling.verb, Verb::Uses | Verb::UsesUp | Verb::PicksUp)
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
    if items.iter().filter(|kept| kept.object == item.object).count() < room {
        for held in items.iter_mut().filter(|held| held.hold == Hold::Hand && item.hold == Hold::Hand) {
            held.hold = Hold::Stowed;
        }
        items.push(item);
    }
}

impl Life {
    /// The facts of carrying and of wearing an object, with the values that they should have for someone.
    pub(super) fn holdings(&self, town: &Town, person: CharacterId, object: usize) -> [(KindId, usize); 2] {
        let items = || self.people[person].items.iter().filter(|item| item.object == object);
        let facts = town.objects[object];
        [(facts.carries, items().count()), (facts.wears, items().any(|item| item.hold == Hold::Worn).into())]
    }

    /// Gives someone the objects that the facts say that they have. Unless it only `tops_up`, it takes the rest away.
    pub(crate) fn match_holdings(&mut self, view: View, town: &Town, person: CharacterId, tops_up: bool) {
        for (object, facts) in town.objects.iter().enumerate() {
            let (items, wanted) = (&mut self.people.entry(person).items, view.score(facts.carries, person) as usize);
            let count = items.iter().filter(|item| item.object == object).count();
            for _ in count..wanted {
                put(items, Item { object, used: 0, hold: Hold::Stowed });
            }
            for _ in (wanted..count).filter(|_| !tops_up) {
                if let Some(at) = reach_for(items, object, |_| true) {
                    items.remove(at);
                }
            }
        }
    }

    /// Ends someone's claims on some sorts of object at a place.
    pub(super) fn release(&mut self, person: CharacterId, place: Place, is_meant: impl Fn(usize) -> bool) {
        for item in &mut self.grounds.stocks[place.0 as usize] {
            if item.hold == Hold::Lying(Some(person)) && is_meant(item.object) {
                item.hold = Hold::Lying(None);
            }
        }
    }
}

impl Actor<'_> {
    /// It is `Ok(false)` while what the action needs is there, but claimed by others.
    pub(super) fn has_objects(self, action: &Action, partner: Option<CharacterId>) -> Going {
        let mut is_free = true;
        for handling @ &Handling { verb, object, .. } in &action.handlings {
            if let Some((place, kind)) = self.resident().place.zip(action.place).filter(|_| draws_on_stock(handling)) {
                let stock = &self.life.grounds.stocks[place.0 as usize];
                reach_for(stock, object, |_| true).ok_or(Hitch::Missing(object, kind))?;
                is_free &=
                    reach_for(stock, object, |hold| [None, Some(self.me)].map(Hold::Lying).contains(&hold)).is_some();
            } else if !matches!(verb, Verb::Makes(_)) {
                let holder = partner.filter(|_| verb == Verb::Gets).unwrap_or(self.me);
                let fits = |hold| verb != Verb::TakesOff || hold == Hold::Worn;
                reach_for(&self.life.people[holder].items, object, fits)
                    .ok_or(Hitch::Lacks(self.town.objects[object].carries))?;
            }
        }
        Ok(is_free)
    }
}

impl Turn<'_> {
    /// Brings the facts of what they carry and wear up to date.
    pub(crate) fn show_holdings(&mut self) {
        for object in 0..self.town.objects.len() {
            for (kind, count) in self.life.holdings(self.town, self.me, object) {
                self.mark(kind, count, None);
            }
        }
    }

    /// They learn whether an object lies at their place of a kind.
    pub(super) fn find(&mut self, object: usize, place: usize, was_there: bool) {
        let finding = Finding { object, place, was_there, step: self.view().now() };
        self.commit.knowledge().find(self.me, finding);
    }

    pub(super) fn claim(&mut self, action: &Action) {
        let Some((place, kind)) = self.resident().place.zip(action.place) else { return };
        for &Handling { object, .. } in action.handlings.iter().filter(|handling| draws_on_stock(handling)) {
            let stock = &mut self.life.grounds.stocks[place.0 as usize];
            if let Some(at) = reach_for(stock, object, |hold| hold == Hold::Lying(None)) {
                stock[at].hold = Hold::Lying(Some(self.me));
            }
            self.find(object, kind, true);
        }
    }

    /// Takes each object from where it is, and puts it where the action leaves it.
    pub(super) fn handle(&mut self, action: &Action, partner: Option<CharacterId>) {
        let (me, place) = (self.me, self.resident().place.map(|place| place.0 as usize));
        let partner = partner.unwrap_or(me);
        for handling @ &Handling { verb, object, there } in &action.handlings {
            let source = match place {
                Some(place) if draws_on_stock(handling) => &mut self.life.grounds.stocks[place],
                _ => &mut self.life.people.entry(if verb == Verb::Gets { partner } else { me }).items,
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
                    if self.program.model.life.objects[object].uses.is_some_and(|uses| item.used >= uses) {
                        source.remove(at);
                    }
                    continue;
                }
                (_, Some(at)) => (source.remove(at), u32::from(verb != Verb::UsesUp)),
            };
            let (target, hold) = match (verb, place.zip(action.place)) {
                (Verb::Makes(_) | Verb::Drops, Some((place, kind))) if there => {
                    self.find(object, kind, true);
                    (&mut self.life.grounds.stocks[place], Hold::Lying(None))
                }
                (Verb::Gives, _) => (&mut self.life.people.entry(partner).items, Hold::Hand),
                (Verb::Wears, _) => (&mut self.resident().items, Hold::Worn),
                (Verb::Stows | Verb::TakesOff, _) => (&mut self.resident().items, Hold::Stowed),
                _ => (&mut self.resident().items, Hold::Hand),
            };
            for _ in 0..count {
                put(target, Item { hold, ..item });
            }
        }
    }
}
