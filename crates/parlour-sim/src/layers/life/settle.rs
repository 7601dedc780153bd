//! Arriving and leaving: gives people their places, their things and their first needs, and stocks the town.

use std::collections::BTreeMap;

use parlour_core::{CharacterId, Key, Pose, Room, Roster, Stream, Viewpoint};
use parlour_life::{Cell, Place, Terrain};
use parlour_model::{Number, Operation, Tenant};

use super::walk::{free_spot, show_place};
use super::{Hold, Item, Life, Resident, Turn};
use crate::commit::{Commit, Given};
use crate::layers::learning::Learning;
use crate::program::Town;
use crate::view::View;

/// A need starts below this many thousandths.
const FIRST_NEED: usize = 300;
/// Draws of a cell of open street, for someone who has no place to start at.
const STREET_TRIES: u64 = 40;

/// Hands out copies of the map and places in turn.
#[derive(Default)]
struct Dealer {
    /// Where a later round of settling starts, so that newcomers do not all get the first.
    offset: usize,
    /// By kind of household, or else by template.
    by_sort: BTreeMap<(Option<u32>, Option<u32>), usize>,
    by_kind: BTreeMap<(u32, usize), usize>,
    /// By head of household.
    copies: BTreeMap<CharacterId, u32>,
    shared: BTreeMap<(CharacterId, usize), Place>,
    /// Whose household these people join, if the host has said.
    lives_with: Option<CharacterId>,
}

fn next<K: Ord>(counts: &mut BTreeMap<K, usize>, key: K) -> usize {
    let count = counts.entry(key).or_default();
    std::mem::replace(count, *count + 1)
}

/// From a pose to the nearest cell of a place.
pub(super) fn squared_distance_to(terrain: &Terrain, pose: Pose, place: Place) -> Option<i64> {
    terrain.cells_of(place).map(|(x, y)| pose.squared_distance(Pose { x, y, ..pose })).min()
}

/// By kind: someone's own place in the host's space. Someone who is nowhere has those of the first area.
pub(super) fn places_in_area(view: View, me: CharacterId) -> Vec<Place> {
    let area = view.pose(me).room.area().unwrap_or_default();
    (0..view.program.model.life.places.len()).map(|kind| view.space().place_for(me, area, kind)).collect()
}

/// The first place of a kind that lies within one of those that someone has been given.
fn room_in(terrain: &Terrain, given: &[Option<Place>], kind: usize) -> Option<Place> {
    let copy = terrain.copy_of(*given.iter().flatten().next()?);
    terrain.drawn_of(copy, kind).find(|&room| is_housed(terrain, given, room))
}

fn is_housed(terrain: &Terrain, given: &[Option<Place>], room: Place) -> bool {
    terrain.outward_from(room).skip(1).any(|outer| given.contains(&Some(outer)))
}

/// The first, in the cast, of those whom `lives with` leads to.
pub(crate) fn head_of(roster: &Roster, person: CharacterId) -> CharacterId {
    let chain: Vec<_> =
        std::iter::successors(Some(person), |&lodger| roster.person(lodger).lives_with).take(64).collect();
    // A chain that loops ends among the same people for each of them.
    chain.iter().skip(32).min().or(chain.last()).copied().unwrap_or(person)
}

/// An open cell that is no place's, and from which the places can be reached.
fn street(terrain: &Terrain, copy: u32, stream: Stream) -> Cell {
    let first = (terrain.places().len() > 0).then(|| terrain.spot(terrain.place(copy, 0), 0));
    let first = first.filter(|&cell| terrain.is_open(cell));
    let open: Vec<_> = (0..STREET_TRIES).map(|attempt| terrain.open_cell(copy, stream.with(attempt).draw())).collect();
    let is_street = |&cell: &Cell| {
        terrain.place_at(cell).is_none() && first.is_none_or(|first| terrain.path(cell, first, usize::MAX).is_some())
    };
    let anywhere = || (0..terrain.copies()).map(|copy| terrain.open_cell(copy, 0)).find(|&cell| terrain.is_open(cell));
    let drawn = open.iter().copied().find(is_street).or(first).unwrap_or(open[0]);
    if terrain.is_open(drawn) { drawn } else { anywhere().unwrap_or(drawn) }
}

fn first_draws(view: View, me: CharacterId) -> Stream {
    view.mix_people(Stream::new(view.seed(), "start"), [me])
}

fn first_needs(view: View, people: &[CharacterId]) -> Vec<Given> {
    let (draws, mut needs) = (Stream::new(view.seed(), "needs"), Vec::new());
    for (kind, need) in view.program.vocabulary.kinds().filter(|(_, kind)| kind.declared.fills.is_some()) {
        for key in
            people.iter().map(|&person| Key::personal(kind, person)).filter(|&key| view.facts().cell(key).is_none())
        {
            let drawn = Number::from_thousandths(view.mix_key(draws, key).below(FIRST_NEED) as i64);
            needs.push((key, Operation::Set(drawn), need.declared.name.span));
        }
    }
    needs
}

impl Life {
    /// Puts some people on the map, settles those of them who are not yet, and brings their facts in line with the town.
    pub(crate) fn arrive(
        &mut self,
        commit: &mut Commit,
        learning: &mut Learning,
        people: &[CharacterId],
        lives_with: Option<CharacterId>,
    ) {
        commit.give(first_needs(commit.view(), people));
        let Some(town) = &commit.program.town else { return };
        commit.open_map();
        self.stock_up(commit.view());
        let unsettled = people.iter().filter(|&&person| !self.people[person].is_settled).count();
        let mut dealer = Dealer { offset: commit.view().cast().len() - unsettled, lives_with, ..Dealer::default() };
        for &me in people {
            let pose = if self.people[me].is_settled {
                commit.view().pose(me)
            } else {
                self.house(commit.view(), town, me, &mut dealer)
            };
            self.people.entry(me).rests.resize(town.goals.len(), (0, 0));
            commit.put_on_map(me, pose, self.people[me].is_bulky);
            show_place(commit, self, town, me, None);
            if commit.program.model.is_current() {
                self.match_holdings(commit.view(), town, me, true);
            }
            let Some(mut turn) = Turn::new(commit.reborrow(), self, learning, me) else { continue };
            turn.show_intentions();
            turn.show_holdings();
        }
    }

    /// Has everyone settled afresh at their next arrival, with what they carry, in a space that is new.
    pub(crate) fn unsettle(&mut self) {
        self.grounds.stocks.clear();
        self.grounds.scenes.clear();
        for resident in self.people.rows_mut() {
            (resident.is_settled, resident.place, resident.last_scene) = (false, None, None);
            resident.own.clear();
        }
    }

    /// Gives a stock and a scene to each place that has none yet.
    pub(crate) fn stock_up(&mut self, view: View) {
        let (life, places) = (&view.program.model.life, view.terrain().places().len());
        self.grounds.scenes.resize(places, (0, view.now()));
        for place in self.grounds.stocks.len()..places {
            let (kind, mut stock) = (&life.places[view.kind_of(Place(place as u32))].name.text, Vec::new());
            for (object, written) in life.objects.iter().enumerate() {
                for &(count, _) in written.stocks.iter().filter(|(_, stocked)| stocked.text == *kind) {
                    stock
                        .extend(std::iter::repeat_n(Item { object, used: 0, hold: Hold::Lying(None) }, count as usize));
                }
            }
            self.grounds.stocks.push(stock);
        }
    }

    /// By kind: the place that someone is given, if it is one that has tenants. With those comes their copy of the map.
    fn deal(&self, view: View, me: CharacterId, dealer: &mut Dealer) -> (u32, Vec<Option<Place>>) {
        let (terrain, head) = (view.terrain(), dealer.lives_with.unwrap_or_else(|| head_of(view.roster(), me)));
        let (first, hosts) = (view.roster().person(head), &self.people[head].own);
        let sort = (first.household, first.template.filter(|_| first.household.is_none()));
        let copy = *dealer.copies.entry(head).or_insert_with(|| match (hosts.first(), sort) {
            (Some(&place), _) => terrain.copy_of(place),
            (None, (None, None)) => 0,
            (None, sort) => ((dealer.offset + next(&mut dealer.by_sort, sort)) % terrain.copies() as usize) as u32,
        });
        let mut given = Vec::new();
        for (kind, place) in view.program.model.life.places.iter().enumerate() {
            let mut deal = || {
                let mut all = terrain.drawn_of(copy, kind);
                let turn = (dealer.offset + next(&mut dealer.by_kind, (copy, kind))) % all.clone().count().max(1);
                all.nth(turn).unwrap_or(Place(0))
            };
            given.push(match &place.tenant {
                Some(Tenant::Household) => Some(
                    *dealer.shared.entry((head, kind)).or_insert_with(|| hosts.get(kind).copied().unwrap_or_else(deal)),
                ),
                Some(Tenant::Each(role)) if view.plays(role, me) => Some(deal()),
                _ => None,
            });
        }
        // Whoever is given a house is given the rooms in it, and not another house's.
        for kind in 0..given.len() {
            if given[kind].is_some_and(|room| !is_housed(terrain, &given, room)) {
                given[kind] = room_in(terrain, &given, kind).or(given[kind]);
            }
        }
        (copy, given)
    }

    /// Where someone starts on a map, their own places, and the one that they start at.
    fn find_home(&self, view: View, me: CharacterId, dealer: &mut Dealer) -> (Pose, Vec<Place>, Option<Place>) {
        let ((copy, given), terrain) = (self.deal(view, me, dealer), view.terrain());
        let (stream, home) = (first_draws(view, me), given.iter().flatten().next().copied());
        let cell = home.map(|home| free_spot(view, home, stream)).filter(|&cell| terrain.is_open(cell));
        let (x, y) = cell.unwrap_or_else(|| street(terrain, copy, stream));
        let pose = Pose { x, y, facing: (0, 1), ..Pose::default() };
        let nearest = |kind: usize| {
            let is_for_anyone = view.program.model.life.places[kind].tenant.is_none();
            let added = terrain.added_places().filter(|(_, added)| is_for_anyone && added.kind == kind);
            let all = terrain.drawn_of(copy, kind).chain(added.map(|(place, _)| place));
            room_in(terrain, &given, kind)
                .or_else(|| all.min_by_key(|&place| squared_distance_to(terrain, pose, place)))
        };
        let own: Vec<_> =
            given.iter().enumerate().filter_map(|(kind, place)| place.or_else(|| nearest(kind))).collect();
        (pose, own, home.filter(|_| cell.is_some()))
    }

    /// Gives someone their places and their things, and says where they start.
    fn house(&mut self, view: View, town: &Town, me: CharacterId, dealer: &mut Dealer) -> Pose {
        let (pose, own, place) = match view.pose(me) {
            pose @ Pose { room: Room::Place(_, place), .. } => (pose, places_in_area(view, me), Some(Place(place))),
            pose if view.space().is_hosts() => (pose, places_in_area(view, me), None),
            _ => self.find_home(view, me, dealer),
        };
        let (model, resident) = (&view.program.model, self.people.entry(me));
        // Someone who has lived on another map keeps what they had there.
        if resident.rests.is_empty() {
            for (object, written) in model.life.objects.iter().enumerate() {
                if let Some(&(_, is_worn)) = written.issued.iter().find(|(role, _)| view.plays(role, me)) {
                    resident.items.push(Item {
                        object,
                        used: 0,
                        hold: if is_worn { Hold::Worn } else { Hold::Stowed },
                    });
                }
            }
        }
        *resident = Resident {
            is_settled: true,
            is_bulky: view.has(town.bulky, me),
            own,
            place,
            talks_at: view.now() + first_draws(view, me).with(1).below(model.settings.talk_turns as usize) as i64,
            ..std::mem::take(resident)
        };
        pose
    }

    /// On a map, someone takes the places of another's household, or with no host those of the emptiest house.
    pub(crate) fn rehouse(&mut self, view: View, me: CharacterId, host: Option<CharacterId>) {
        let Some(&home) = self.people[me].own.first().filter(|_| !view.space().is_hosts()) else { return };
        let (terrain, kinds) = (view.terrain(), &view.program.model.life.places);
        let (copy, Some(kind)) =
            (terrain.copy_of(home), kinds.iter().position(|kind| matches!(kind.tenant, Some(Tenant::Household))))
        else {
            return;
        };
        let tenants = |house| view.cast().filter(|&other| self.people[other].own.get(kind) == Some(&house)).count();
        let offset =
            terrain.drawn_of(copy, kind).enumerate().min_by_key(|&(_, house)| tenants(house)).map_or(0, |(at, _)| at);
        let mut dealer =
            Dealer { offset, lives_with: host.or(Some(me)), copies: [(me, copy)].into(), ..Dealer::default() };
        self.people.entry(me).own.clear();
        self.people.entry(me).own = self.find_home(view, me, &mut dealer).1;
    }

    /// Lets go of all that someone has claimed, and takes them off the map.
    pub(crate) fn depart(&mut self, commit: &mut Commit, leaver: CharacterId) {
        self.drop_demonstrations(leaver);
        let Some(resident) = self.people.remove(leaver) else { return };
        commit.take_off_map(leaver, resident.is_bulky);
        commit.set_near(leaver, None);
        if let Some(place) = resident.place {
            self.release(leaver, place, |_| true);
        }
    }
}
