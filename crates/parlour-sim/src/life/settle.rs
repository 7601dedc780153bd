//! Gives people their places, their things and their first needs, and stocks the town.

use std::collections::BTreeMap;
use std::sync::Arc;

use parlour_core::{CharacterId, Key, Pose, Stream, Viewpoint};
use parlour_life::crowd::Crowd;
use parlour_life::{Cell, Place};
use parlour_model::{Name, Number, Operation, Tenant};

use super::{Actor, Hold, Item, Resident};
use crate::program::{Program, Town};
use crate::simulation::Simulation;

/// A need starts below this many thousandths.
const FIRST_NEED: usize = 300;
/// Draws of a cell of open street, for someone who has no place to start at.
const STREET_TRIES: u64 = 40;

/// Hands out copies of the map and places in turn.
#[derive(Default)]
struct Dealer<'a> {
    /// Where a later round of settling starts, so that newcomers do not all get the first.
    offset: usize,
    by_sort: BTreeMap<Option<&'a str>, usize>,
    by_kind: BTreeMap<(u32, usize), usize>,
    /// By head of household.
    copies: BTreeMap<CharacterId, u32>,
    shared: BTreeMap<(CharacterId, usize), Place>,
}

fn next<K: Ord>(counts: &mut BTreeMap<K, usize>, key: K) -> usize {
    let count = counts.entry(key).or_default();
    std::mem::replace(count, *count + 1)
}

fn places_of(town: &Town, copy: u32, kind: usize) -> impl Iterator<Item = Place> + Clone {
    (0..town.kinds.len())
        .filter(move |&patch| town.kinds[patch] == kind)
        .map(move |patch| town.terrain.place(copy, patch))
}

/// The first place of a kind that lies within one of those that someone has been given.
fn room_in(town: &Town, given: &[Option<Place>], kind: usize) -> Option<Place> {
    let copy = town.terrain.split(*given.iter().flatten().next()?).0;
    places_of(town, copy, kind).find(|&room| is_housed(town, given, room))
}

fn is_housed(town: &Town, given: &[Option<Place>], room: Place) -> bool {
    town.outward_from(room).skip(1).any(|outer| given.contains(&Some(outer)))
}

/// The first, in the cast, of those whom `lives with` leads to.
fn head_of(program: &Program, person: CharacterId) -> CharacterId {
    let host = |own: &CharacterId| {
        program.vocabulary.character(program.model.characters[own.index()].lives_with.as_ref()?).ok()
    };
    let chain: Vec<_> = std::iter::successors(Some(person), host).take(64).collect();
    // A chain that loops ends among the same people for each of them.
    chain.iter().skip(32).min().or(chain.last()).copied().unwrap_or(person)
}

impl Simulation {
    /// Settles whoever and whatever is not yet, and brings the crowd and the facts in line with the town.
    pub(crate) fn settle_in(&mut self) {
        let program = Arc::clone(&self.program);
        self.draw_needs(&program);
        let Some(town) = &program.town else { return };
        self.life.people.resize_with(self.standings.len(), Resident::default);
        self.life.scenes.resize(town.terrain.places().len(), (0, self.now()));
        let stock = |place| {
            let (kind, objects) = (
                &program.model.life.places[town.kind_of(place)].name.text,
                program.model.life.objects.iter().enumerate(),
            );
            let counts = objects.flat_map(|(object, own)| {
                own.stocks.iter().filter(|own| own.1.text == *kind).map(move |own| (object, own.0))
            });
            counts
                .flat_map(|(object, count)| vec![Item { object, used: 0, hold: Hold::Lying(None) }; count as usize])
                .collect()
        };
        let unstocked = town.terrain.places().skip(self.life.stocks.len());
        self.life.stocks.extend(unstocked.map(stock));
        let surroundings = &mut self.store.facts.surroundings;
        surroundings.poses.resize(self.standings.len(), Pose::default());
        surroundings.space = Some(Arc::clone(&town.terrain) as _);
        self.crowd = Crowd::new(town.terrain.size());
        let mut dealer =
            Dealer { offset: self.life.people.iter().filter(|own| own.is_settled).count(), ..Dealer::default() };
        for me in self.cast().collect::<Vec<_>>() {
            let actor = self.actor(&program, town, me);
            if !self.resident(me).is_settled {
                self.house(actor, &mut dealer);
            }
            self.resident(me).rests.resize(town.goals.len(), (0, 0));
            let (pose, is_bulky) = (self.pose(me), self.resident(me).is_bulky);
            self.crowd.shift(me, is_bulky, None, Some((pose.x, pose.y)));
            self.show_place(actor, None);
            self.show_intentions(actor);
            (0..town.objects.len())
                .flat_map(|object| self.holdings(town, me, object))
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|(kind, count)| self.mark(actor, kind, count, None));
        }
    }

    fn draw_needs(&mut self, program: &Program) {
        for (kind, need) in program.vocabulary.kinds().filter(|own| own.1.declared.fills.is_some()) {
            let keys =
                self.cast().map(|person| Key::personal(kind, person)).filter(|&key| self.facts().cell(key).is_none());
            let drawn = |key| {
                Number::from_thousandths(self.mix_key(Stream::new(self.seed, "needs"), key).below(FIRST_NEED) as i64)
            };
            self.give(keys.map(|key| (key, Operation::Set(drawn(key)), need.declared.name.span)).collect::<Vec<_>>());
        }
    }

    fn house<'a>(&mut self, actor @ Actor { program, town, me, .. }: Actor<'a>, dealer: &mut Dealer<'a>) {
        let (model, terrain, head) = (&program.model, &town.terrain, head_of(program, me));
        let plays = |role: &Name| program.vocabulary.fact(role).is_ok_and(|kind| self.has(kind, me));
        let (first, hosts) = (&model.characters[head.index()], &self.life.people[head.index()].own);
        let copy = *dealer.copies.entry(head).or_insert_with(|| {
            match (hosts.first(), first.household.as_deref().or(first.archetype.as_deref())) {
                (Some(&place), _) => terrain.split(place).0,
                (None, None) => 0,
                (None, sort) => ((dealer.offset + next(&mut dealer.by_sort, sort)) % terrain.copies() as usize) as u32,
            }
        });
        let mut given = Vec::new();
        for (kind, place) in model.life.places.iter().enumerate() {
            let mut deal = || {
                let all = places_of(town, copy, kind);
                all.clone()
                    .nth((dealer.offset + next(&mut dealer.by_kind, (copy, kind))) % all.count().max(1))
                    .unwrap_or(Place(0))
            };
            given.push(match &place.tenant {
                Some(Tenant::Household) => Some(
                    *dealer.shared.entry((head, kind)).or_insert_with(|| hosts.get(kind).copied().unwrap_or_else(deal)),
                ),
                Some(Tenant::Each(role)) if plays(role) => Some(deal()),
                _ => None,
            });
        }
        // Whoever is given a house is given the rooms in it, and not another house's.
        for kind in 0..given.len() {
            if given[kind].is_some_and(|room| !is_housed(town, &given, room)) {
                given[kind] = room_in(town, &given, kind).or(given[kind]);
            }
        }
        let (stream, home) =
            (self.mix_people(Stream::new(self.seed, "start"), [me]), given.iter().flatten().next().copied());
        let (x, y) = home.map_or_else(|| street(town, copy, stream), |home| self.free_spot(town, home, stream));
        let pose = Pose { x, y, facing: (0, 1), asleep: false };
        let distance =
            |place: &Place| terrain.cells_of(*place).map(|(x, y)| pose.squared_distance(Pose { x, y, ..pose })).min();
        let nearest = |kind| room_in(town, &given, kind).or_else(|| places_of(town, copy, kind).min_by_key(distance));
        let own = given.iter().enumerate().filter_map(|(kind, own)| own.or_else(|| nearest(kind))).collect();
        let issued = model.life.objects.iter().enumerate().flat_map(|(object, own)| {
            let issue = own.issued.iter().find(|own| plays(&own.0));
            issue.map(|own| Item { object, used: 0, hold: if own.1 { Hold::Worn } else { Hold::Stowed } })
        });
        let items = if self.life.people[me.index()].rests.is_empty() {
            issued.collect()
        } else {
            self.life.people[me.index()].items.clone()
        };
        let talks_at = self.now() + stream.with(1).below(model.settings.talk_turns as usize) as i64;
        *self.resident(me) = Resident {
            is_settled: true,
            is_far: self.life.people[me.index()].is_far,
            is_bulky: self.has(town.bulky, actor.me),
            own,
            place: home,
            items,
            talks_at,
            ..Resident::default()
        };
        self.store.facts.surroundings.poses[me.index()] = pose;
    }

    /// Lets go of all that someone has claimed, and takes them off the map.
    pub(crate) fn move_out(&mut self, leaver: CharacterId) {
        let Some(resident) = self.life.people.get_mut(leaver.index()).map(std::mem::take) else { return };
        let pose = self.pose(leaver);
        self.crowd.shift(leaver, resident.is_bulky, Some((pose.x, pose.y)), None);
        resident.place.into_iter().for_each(|place| self.release(leaver, place, |_| true));
        self.store.facts.surroundings.reported.remove(&leaver);
    }
}

/// An open cell that is no place's, and from which the places can be reached.
fn street(town: &Town, copy: u32, stream: Stream) -> Cell {
    let (terrain, first) =
        (&town.terrain, (!town.kinds.is_empty()).then(|| town.terrain.spot(town.terrain.place(copy, 0), 0)));
    let open: Vec<_> = (0..STREET_TRIES).map(|attempt| terrain.open_cell(copy, stream.with(attempt).draw())).collect();
    let is_street = |&cell: &Cell| {
        terrain.place_at(cell).is_none() && first.is_none_or(|first| terrain.path(cell, first, usize::MAX).is_some())
    };
    open.iter().copied().find(is_street).or(first).unwrap_or(open[0])
}
