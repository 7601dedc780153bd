//! What scores are made of, in a save. A deed that the source no longer has is counted among the other things.

use std::collections::BTreeMap;

use parlour_core::{CharacterId, Stream};
use serde::{Deserialize, Serialize};

use super::capture::key;
use super::restore::{Checked, Restorer, damage, require};
use super::snapshot::{Key, Second};
use crate::shared::{Deed, MOST_DEEDS, Regards, Share, is_tallied};
use crate::view::View;

const SENSELESS: &str = "a score is made of something that it does not list";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedRegards {
    /// Each with its id and its roles.
    scenes: Vec<(String, Vec<String>)>,
    shares: Vec<SavedShare>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedShare {
    score: Key,
    deed: SavedDeed,
    thousandths: i64,
    times: u32,
    choices: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum SavedDeed {
    Fact(Key),
    Scene(u32, [Option<u32>; 3]),
    Discussion,
    Other,
}

impl SavedRegards {
    pub fn of(view: View) -> Self {
        let (mut saved, mut numbers) = (Self::default(), BTreeMap::new());
        for first in view.cast().chain(view.roster().all_entities()) {
            for &Share { kind, toward, deed, amount, times, choices } in view.regards().of(first) {
                let deed = match deed {
                    Deed::Fact(fact) => SavedDeed::Fact(key(fact)),
                    Deed::Scene(scene, people) => {
                        let number = *numbers.entry(scene).or_insert_with(|| {
                            let credit = &view.program.scenes[scene as usize].credit;
                            saved.scenes.push((credit.id.clone(), credit.roles.clone()));
                            saved.scenes.len() as u32 - 1
                        });
                        SavedDeed::Scene(number, people.map(|person| person.is_named().then_some(person.0)))
                    }
                    Deed::Discussion => SavedDeed::Discussion,
                    Deed::Other => SavedDeed::Other,
                };
                let score = Key { kind: kind.0, first: first.0, second: Second::Person(toward.0) };
                saved.shares.push(SavedShare {
                    score,
                    deed,
                    thousandths: amount.thousandths(),
                    times,
                    choices: choices.draw(),
                });
            }
        }
        saved
    }
}

impl Restorer<'_> {
    pub fn regards(&self) -> Checked<Regards> {
        let (saved, mut live) = (&self.snapshot.regards, BTreeMap::new());
        for (scene, at) in self.program.scenes.iter().zip(0..).filter(|_| !saved.scenes.is_empty()) {
            live.entry((&*scene.credit.id, &scene.credit.roles)).or_insert(at);
        }
        let scenes: Vec<_> =
            saved.scenes.iter().map(|(id, roles)| live.get(&(&*self.renames.current_id(id), roles)).copied()).collect();
        let mut regards = Regards::default();
        for share in &saved.shares {
            let Some(score) = self.key(share.score)? else { continue };
            require(score.second.is_named(), SENSELESS)?;
            if !is_tallied(self.program, score.kind)
                || self.roster.has_left(score.first)
                || self.roster.has_left(score.second)
            {
                continue;
            }
            let deed = match share.deed {
                SavedDeed::Fact(fact) => self.key(fact)?.map_or(Deed::Other, Deed::Fact),
                SavedDeed::Scene(scene, people) => {
                    let mut cast = [CharacterId::NOBODY; 3];
                    for (role, person) in cast.iter_mut().zip(people) {
                        *role = person.map_or(Ok(CharacterId::NOBODY), |person| self.named(person))?;
                    }
                    scenes
                        .get(scene as usize)
                        .ok_or_else(|| damage(SENSELESS))?
                        .map_or(Deed::Other, |scene| Deed::Scene(scene, cast))
                }
                SavedDeed::Discussion => Deed::Discussion,
                SavedDeed::Other => Deed::Other,
            };
            require(share.thousandths.unsigned_abs() < 1 << 53, SENSELESS)?;
            let amount = parlour_model::Number::from_thousandths(share.thousandths);
            regards.add(
                score.first,
                Share {
                    kind: score.kind,
                    toward: score.second,
                    deed,
                    amount,
                    times: share.times,
                    choices: Stream::resume(share.choices),
                },
                MOST_DEEDS,
            );
        }
        Ok(regards)
    }
}
