//! The other people, as one character finds them.

use parlour_core::{CharacterId, Key, Viewpoint};
use parlour_model::{Case, Domain, Emotion, Number, Reach, Sense};
use parlour_sim::text::emotion_in_words;
use parlour_sim::{knowledge, space};
use serde::{Deserialize, Serialize};

use crate::{Error, World};

/// In a larger cast, a character is not taken to know everyone.
const MOST_KNOWN: usize = 64;
/// A fainter expression goes unremarked.
const FAINT: Number = Number::from_thousandths(150);

/// Someone as they seem to another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Face {
    /// Their id, or that of a guise that they are taken for.
    pub id: String,
    /// What the story calls them.
    pub name: String,
    /// The author's description.
    pub about: Option<String>,
    /// Such as `she`, if the world's language tells people apart so.
    pub pronoun: Option<String>,
    /// They are in sight. With no map, that is everyone who is on stage.
    pub in_sight: bool,
    /// They are near enough to talk to, and awake.
    pub at_hand: bool,
    /// They are seen to be asleep.
    pub asleep: bool,
    /// They are known to be dead.
    pub dead: bool,
    /// The strongest emotion that they show, such as `anger`.
    pub emotion: Option<String>,
    /// That in the world's language, such as "angry".
    pub expression: Option<String>,
    /// Their column and row, if they are in sight on a map.
    pub position: Option<(i32, i32)>,
    /// How they are known to stand toward the viewer.
    pub gauges: Vec<Gauge>,
}

/// A score that one person has toward another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Gauge {
    /// What the story calls it.
    pub name: String,
    /// Its value.
    pub value: f64,
    /// The least that it can be.
    pub low: f64,
    /// The most.
    pub high: f64,
}

impl World {
    /// A character's own face, and then those of the people whom they know or can see.
    pub fn faces(&self, character: &str) -> Result<Vec<Face>, Error> {
        let (view, me) = (self.view(), self.find_character(character)?);
        let in_sight = match view.program.town {
            Some(_) => space::sensed_by(view, me, Sense::Sight),
            None => self.simulation.decider().company(me),
        };
        let near =
            if view.program.town.is_some() { space::sensed_by(view, me, Sense::Nearness) } else { in_sight.clone() };
        let known = if view.cast().len() <= MOST_KNOWN { view.cast().collect() } else { in_sight.clone() };
        let mut faces = vec![self.face_seen_by(me, me, true, false)];
        for other in known.into_iter().filter(|&other| other != me) {
            let is_in_sight =
                (in_sight.contains(&other) || near.contains(&other)) && view.is_onstage(other) && !view.is_dead(other);
            match knowledge::guise_that_fools(view, me, other).filter(|_| is_in_sight) {
                Some(guise) => {
                    faces.extend((view.cast().len() <= MOST_KNOWN).then(|| self.face_seen_by(me, other, false, false)));
                    let position = self.face_seen_by(me, other, true, false).position;
                    faces.push(Face { in_sight: true, position, ..self.stranger(guise) });
                }
                None => faces.push(self.face_seen_by(me, other, is_in_sight, is_in_sight && near.contains(&other))),
            }
        }
        // A guise would otherwise come next to its wearer.
        faces.sort_by_key(|face| view.roster().find(&face.id).is_none());
        Ok(faces)
    }

    fn stranger(&self, one: CharacterId) -> Face {
        Face {
            id: self.id_of(one),
            name: self.view().roster().name(one).to_owned(),
            about: None,
            pronoun: None,
            in_sight: false,
            at_hand: false,
            asleep: false,
            dead: false,
            emotion: None,
            expression: None,
            position: None,
            gauges: Vec::new(),
        }
    }

    fn face_seen_by(&self, me: CharacterId, other: CharacterId, in_sight: bool, is_near: bool) -> Face {
        let (view, program) = (self.view(), self.simulation.program());
        let asleep = in_sight && view.is_asleep(other);
        let emotion = self.strongest_shown(other).filter(|_| in_sight && !asleep);
        let has_heard = || {
            knowledge::beliefs(view, me).any(|belief| {
                belief.about.first == other && belief.is_affirmed() && program.fates.is_death(belief.about)
            })
        };
        Face {
            about: self.description_of(other),
            pronoun: program.lexicon.pronoun(Some(view.roster().person(other)), Case::Subject).map(str::to_owned),
            in_sight,
            at_hand: is_near && !asleep,
            asleep,
            dead: if view.has_beliefs() && other != me { has_heard() } else { view.is_dead(other) },
            emotion: emotion.map(|emotion| emotion.name().to_owned()),
            expression: emotion.map(|emotion| emotion_in_words(view, emotion)),
            position: (in_sight && program.town.is_some()).then(|| (view.pose(other).x, view.pose(other).y)),
            gauges: if other == me { Vec::new() } else { self.gauges(other, me) },
            ..self.stranger(other)
        }
    }

    fn strongest_shown(&self, person: CharacterId) -> Option<Emotion> {
        let shows = self.simulation.program().emotions.iter().flat_map(|rules| rules.shows.iter().copied());
        let all =
            Emotion::ALL.into_iter().zip(shows.map(|kind| self.view().facts().value(Key::personal(kind, person)).0));
        all.filter(|&(_, intensity)| intensity >= FAINT)
            .max_by_key(|&(_, intensity)| intensity)
            .map(|(emotion, _)| emotion)
    }

    /// The scores that are no secret. Hopes are, and of the relations only liking shows.
    fn gauges(&self, first: CharacterId, second: CharacterId) -> Vec<Gauge> {
        let (view, program, mut gauges) = (self.view(), self.simulation.program(), Vec::new());
        for (kind, info) in program.vocabulary.kinds() {
            let Domain::Score { low, high, .. } = info.declared.domain else { continue };
            let is_inward = program.vocabulary.relations.is_some_and(|[_, others @ ..]| others.contains(&kind))
                || program.model.mind.prospects.iter().any(|prospect| prospect.name.text == info.declared.name.text)
                || info.declared.name.text == parlour_model::stock::OWES;
            if info.link.is_none()
                && info.declared.reach != Reach::Personal
                && !is_inward
                && knowledge::is_common(view, kind)
            {
                let (name, value) =
                    (program.lexicon.kind_name(kind).to_owned(), view.facts().value(Key { kind, first, second }));
                gauges.push(Gauge { name, value: value.0.to_f64(), low: low.to_f64(), high: high.to_f64() });
            }
        }
        gauges
    }
}
