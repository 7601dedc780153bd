//! Entities, the particulars of events and beliefs, and where people have been, in a save.
//!
//! The other sections name an entity by a number past any cast's, which this one says the meaning of. It adds to their
//! events and beliefs by those events' ids, and by those beliefs' places in their list.

use std::collections::BTreeMap;

use parlour_core::{CharacterId, Entity, EventId, Particulars, Roster};
use parlour_mind::beliefs::{Belief, Held};
use parlour_model::{Nature, Renamed, World};
use parlour_rules::KindInfo;
use serde::{Deserialize, Serialize};

use super::capture::key;
use super::clock::Conversion;
use super::renames::Renames;
use super::restore::{Checked, LATEST_STEP, Restorer, damage, require};
use super::snapshot::Key;
use super::{Fate, Migration};
use crate::cast::entities::{entity, renamed_as};
use crate::circumstances::{Circumstances, Mask};
use crate::layers::knowledge::{Knowledge, Stay, keeps_trails};
use crate::record::{Happening, Record};
use crate::view::View;

const SENSELESS: &str = "its particulars are of something that it does not list";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedParticulars {
    entities: Vec<SavedEntity>,
    /// In order. An event that has none of these is left out.
    events: Vec<SavedCircumstances>,
    /// In order. So is a belief.
    beliefs: Vec<SavedKeeping>,
    trails: Vec<(u32, Vec<SavedStay>)>,
    /// Each label that has particulars besides its place, with their words in order.
    words: Vec<(String, Vec<String>)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedEntity {
    number: u32,
    nature: String,
    id: String,
    called: String,
    /// Of a thing that was made: the id of the declared thing that it is like, if there still is one.
    made_like: Option<Option<String>>,
    is_gone: bool,
    /// It is kept only for the past's sake, since the source no longer has it.
    is_cut: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedCircumstances {
    event: u32,
    place: Option<u32>,
    happened: Option<i64>,
    particulars: Vec<Key>,
    /// Each a wearer, a guise and its viewers.
    masks: Vec<(u32, u32, Vec<u32>)>,
    belief: Option<SavedDetail>,
}

/// What a belief has beyond release 0.1's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct SavedDetail {
    particulars: [Option<u32>; 4],
    is_dated: bool,
    is_set_aside: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct SavedKeeping {
    place_in_list: u32,
    detail: SavedDetail,
    /// How often it was told in the hour that is still running, and so many steps after that began.
    lately: (u8, u32),
    is_lifelong: bool,
    is_only_said: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct SavedStay {
    from: i64,
    place: Option<u32>,
    spot: u32,
    guise: Option<u32>,
    is_asleep: bool,
    is_unseen: bool,
    is_forgotten: bool,
}

fn number(named: CharacterId) -> Option<u32> {
    named.is_named().then_some(named.0)
}

fn words_of(label: &KindInfo) -> Vec<String> {
    let named = label.particulars.iter().filter(|particular| particular.slot != Particulars::PLACE);
    named.map(|particular| particular.word.clone()).collect()
}

fn detail(belief: &Belief) -> SavedDetail {
    SavedDetail {
        particulars: belief.particulars.0.map(number),
        is_dated: belief.is_dated,
        is_set_aside: belief.is_set_aside,
    }
}

fn saved_circumstances(id: EventId, record: &Record) -> Option<SavedCircumstances> {
    let (circumstances, belief) = (record.circumstances(), record.happening.belief().map(detail));
    let belief = belief.filter(|belief| *belief != SavedDetail::default());
    let mask = |mask: &Mask| (mask.wearer.0, mask.guise.0, mask.viewers.iter().map(|viewer| viewer.0).collect());
    (record.place.is_some() || !circumstances.is_plain() || belief.is_some()).then(|| SavedCircumstances {
        event: id.0,
        place: record.place.and_then(number),
        happened: circumstances.happened,
        particulars: circumstances.particulars.iter().copied().map(key).collect(),
        masks: circumstances.masks.iter().map(mask).collect(),
        belief,
    })
}

fn saved_entity(view: View, id: CharacterId) -> Option<SavedEntity> {
    let (roster, nature) = (view.roster(), id.nature());
    let (entity, is_declared) =
        (roster.entity(id)?, id.place_among_its_like()? < view.program.vocabulary.declared_count(nature));
    let like = entity.like.map(|like| roster.id(CharacterId::entity(Nature::Thing, like)).to_owned());
    Some(SavedEntity {
        number: id.0,
        nature: nature.word().to_owned(),
        id: entity.names.id.to_string(),
        called: entity.names.called.to_string(),
        made_like: (!is_declared && !entity.is_cut).then_some(like),
        is_gone: entity.is_gone,
        is_cut: entity.is_cut,
    })
}

impl SavedParticulars {
    pub fn of(view: View) -> Self {
        let hour = view.program.knowledge.as_ref().map_or(0, |rules| rules.hour);
        let keeping = |(place_in_list, (_, held)): (u32, (CharacterId, &Held))| {
            let lately = match held.told_within(hour, view.now()) {
                0 => (0, 0),
                times => (times, (view.now() as u32).wrapping_sub(held.lately_from)),
            };
            let (is_lifelong, is_only_said) = (held.is_lifelong, held.is_only_said);
            let saved =
                SavedKeeping { place_in_list: 0, detail: detail(&held.belief), lately, is_lifelong, is_only_said };
            (saved != SavedKeeping::default()).then_some(SavedKeeping { place_in_list, ..saved })
        };
        let stay = |&Stay { from, place, spot, guise, is_asleep, is_unseen, is_forgotten }: &Stay| SavedStay {
            from,
            place: number(place),
            spot,
            guise: number(guise),
            is_asleep,
            is_unseen,
            is_forgotten,
        };
        Self {
            words: view
                .program
                .vocabulary
                .kinds()
                .map(|(_, kind)| (kind.declared.name.text.clone(), words_of(kind)))
                .filter(|(_, words)| !words.is_empty())
                .collect(),
            entities: view.roster().all_entities().filter_map(|id| saved_entity(view, id)).collect(),
            events: view
                .chronicle()
                .from(EventId(0))
                .filter_map(|event| saved_circumstances(event.id, &event.detail))
                .collect(),
            beliefs: (0..).zip(view.knowledge().all()).filter_map(keeping).collect(),
            trails: view
                .knowledge()
                .trails()
                .map(|(person, stays)| (person.0, stays.iter().map(stay).collect()))
                .collect(),
        }
    }

    /// Where a label now has the particular that it had in some place. One whose word has changed keeps its place.
    pub fn slot_today(&self, label: &KindInfo, slot: usize, renames: &Renames) -> Option<usize> {
        let (_, before) =
            self.words.iter().find(|(name, _)| renames.current(Renamed::Fact, name) == label.declared.name.text)?;
        let (word, today) = (before.get(slot)?, words_of(label));
        let is_reworded = today.get(slot).is_some_and(|new| !before.contains(new));
        today.iter().position(|own| own == word).or(is_reworded.then_some(slot))
    }

    pub fn convert(&mut self, conversion: &Conversion) {
        for step in self.events.iter_mut().filter_map(|event| event.happened.as_mut()) {
            conversion.moment(step);
        }
        for belief in &mut self.beliefs {
            conversion.length(&mut belief.lately.1);
        }
        for stay in self.trails.iter_mut().flat_map(|(_, stays)| stays) {
            conversion.moment(&mut stay.from);
        }
    }

    /// Finds each saved entity on a roster of the source's, adding those that are not. Returns them by their numbers,
    /// and those that are gone.
    pub fn recast(
        &self,
        model: &World,
        roster: &mut Roster,
        renames: &Renames,
        migration: &mut Migration,
    ) -> Checked<(BTreeMap<u32, CharacterId>, Vec<CharacterId>)> {
        let (mut found, mut gone) = (BTreeMap::new(), Vec::new());
        found.extend(Nature::OF_ENTITIES.map(CharacterId::unknown).map(|unknown| (unknown.0, unknown)));
        let declared = roster.clone();
        for saved in &self.entities {
            let nature = Nature::named(&saved.nature)
                .filter(|&nature| nature != Nature::Person)
                .ok_or_else(|| damage(SENSELESS))?;
            let find = |id: &str| declared.find_as(nature, renames.current(renamed_as(nature), id));
            let id = match (find(&saved.id), &saved.made_like) {
                (Some(id), _) => id,
                (None, like) => {
                    require(
                        !saved.id.is_empty() && roster.find_as(nature, &saved.id).is_none(),
                        "two of its things have one name",
                    )?;
                    let is_cut = like.is_none() || nature != Nature::Thing;
                    if is_cut && !saved.is_cut && nature != Nature::Thing {
                        migration.note(Fate::Dropped, nature.word(), &saved.id, "is no longer in the source", 0);
                    }
                    let like = like.iter().flatten().find_map(|like| find(like)?.place_among_its_like());
                    let id = roster.add_entity(
                        nature,
                        Entity { like, is_cut, ..entity(model, nature, &saved.id, &saved.called, None) },
                    );
                    gone.extend(is_cut.then_some(id));
                    id
                }
            };
            gone.extend((saved.is_gone && !saved.is_cut).then_some(id));
            require(CharacterId(saved.number).is_entity() && found.insert(saved.number, id).is_none(), SENSELESS)?;
        }
        Ok((found, gone))
    }
}

impl Restorer<'_> {
    fn entity_of(&self, nature: Nature, number: Option<u32>) -> Checked<CharacterId> {
        let found = number.map_or(Ok(CharacterId::NOBODY), |number| self.named(number))?;
        require(!found.is_named() || found.nature() == nature, SENSELESS).map(|()| found)
    }

    fn add_detail(&self, belief: &mut Belief, saved: SavedDetail) -> Checked<()> {
        let label = self.program.vocabulary.kind(belief.about.kind);
        belief.particulars.0[Particulars::PLACE] =
            self.entity_of(Nature::Place, saved.particulars[Particulars::PLACE])?;
        for particular in label.particulars.iter().filter(|particular| particular.slot != Particulars::PLACE) {
            let is_it = |&slot: &usize| {
                self.snapshot.particulars.slot_today(label, slot, self.renames) == Some(particular.slot)
            };
            let number = (0..Particulars::PLACE).find(is_it).and_then(|slot| saved.particulars[slot]);
            let known = number.map(|number| self.named(number)).transpose()?;
            // An edit may have made it a particular of another nature.
            let fits = |known: &CharacterId| {
                known.nature() == particular.nature
                    || (particular.nature == Nature::Person && known.nature() == Nature::Guise)
            };
            belief.particulars.0[particular.slot] = known.filter(fits).unwrap_or(CharacterId::NOBODY);
        }
        (belief.is_dated, belief.is_set_aside) = (saved.is_dated, saved.is_set_aside);
        Ok(())
    }

    pub(super) fn add_circumstances(&self, event: u32, record: &mut Record) -> Checked<()> {
        let all = &self.snapshot.particulars.events;
        let Ok(saved) = all.binary_search_by_key(&event, |saved| saved.event).map(|at| &all[at]) else { return Ok(()) };
        let mut circumstances = Circumstances {
            happened: saved.happened.map(|step| self.step(step)).transpose()?,
            ..Circumstances::default()
        };
        for &particular in &saved.particulars {
            circumstances.particulars.extend(self.key(particular)?);
        }
        for (wearer, guise, viewers) in &saved.masks {
            let viewers = viewers.iter().map(|&viewer| self.person(viewer)).collect::<Checked<_>>()?;
            circumstances.masks.push(Mask {
                wearer: self.person(*wearer)?,
                guise: self.entity_of(Nature::Guise, Some(*guise))?,
                viewers,
            });
        }
        record.place = Some(self.entity_of(Nature::Place, saved.place)?).filter(|place| place.is_known());
        record.unusual = (!circumstances.is_plain()).then(|| Box::new(circumstances));
        if let (Happening::Told(Some(belief), _) | Happening::Exposure(Some(belief)), Some(detail)) =
            (&mut record.happening, saved.belief)
        {
            self.add_detail(belief, detail)?;
        }
        Ok(())
    }

    pub(super) fn add_keeping(&self, place_in_list: u32, held: &mut Held) -> Checked<()> {
        let all = &self.snapshot.particulars.beliefs;
        let Ok(saved) = all.binary_search_by_key(&place_in_list, |saved| saved.place_in_list).map(|at| all[at]) else {
            return Ok(());
        };
        (held.is_lifelong, held.is_only_said) = (saved.is_lifelong, saved.is_only_said);
        (held.told_lately, held.lately_from) =
            (saved.lately.0, (self.snapshot.game.now as u32).wrapping_sub(saved.lately.1));
        self.add_detail(&mut held.belief, saved.detail)
    }

    pub fn trails(&self, knowledge: &mut Knowledge) -> Checked<()> {
        let mut trails: Vec<_> =
            self.snapshot.particulars.trails.iter().filter(|_| keeps_trails(self.program)).collect();
        trails.sort_by_key(|(_, stays)| stays.last().map(|last| last.from));
        for (person, saved) in trails {
            let is_sound = saved.is_sorted_by_key(|stay| stay.from)
                && saved.iter().all(|stay| stay.from.abs_diff(0) <= LATEST_STEP as u64 + 1);
            require(is_sound, "someone's whereabouts are out of order")?;
            let (person, mut stays) = (self.person(*person)?, Vec::new());
            for &SavedStay { from, place, spot, guise, is_asleep, is_unseen, is_forgotten } in saved {
                let (place, guise) = (self.entity_of(Nature::Place, place)?, self.entity_of(Nature::Guise, guise)?);
                stays.push(Stay { from, place, spot, guise, is_asleep, is_unseen, is_forgotten });
            }
            knowledge.resume_trail(person, stays, self.roster.has_left(person));
        }
        Ok(())
    }
}
