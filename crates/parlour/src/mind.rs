//! What a host can ask of a character's feelings, relations and beliefs.

use std::collections::BTreeMap;

use parlour_core::{CharacterId, Key, KindId, Viewpoint};
use parlour_model::{Emotion, LEAST_MOOD, MOODS, Number};
use serde::{Deserialize, Serialize};

use crate::{Error, World};

/// A part of the engine that can be switched off for an experiment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Layer {
    /// Emotions, moods and what is shown of them.
    Emotion,
    /// Liking, dominance, familiarity and solidarity.
    Relations,
    /// Views, reading, discussions and opinion groups.
    Opinions,
    /// Needs, goals and plans. Without it, people stay where they start.
    Life,
    /// Markers. Without it they keep their starting values, and habits go on drawing by those.
    Learning,
    /// Beliefs, gossip and lies. Without it, everyone goes by the truth.
    Knowledge,
}

/// One emotion.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Feeling {
    /// Such as `anger` or `happy_for`.
    pub emotion: String,
    /// From 0 to 1.
    pub intensity: f64,
    /// Who caused it, or whose fortunes it is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub toward: Option<String>,
}

/// A mood, on three axes from -1 to 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Mood {
    /// Such as `hostile`. A mood that is neither pleasant nor unpleasant has none.
    pub name: Option<String>,
    /// From miserable to happy.
    pub pleasure: f64,
    /// From sluggish to agitated.
    pub arousal: f64,
    /// From helpless to in charge.
    pub control: f64,
}

/// A character's personality and emotional state.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Feelings {
    /// Each dimension, from -1 to 1.
    pub personality: BTreeMap<String, f64>,
    /// The strongest first. Each is toward the person who has the greatest part in it, if anyone has.
    pub felt: Vec<Feeling>,
    /// What others can see, the strongest first.
    pub shown: Vec<Feeling>,
    /// The slow background to them.
    pub mood: Mood,
}

/// How one character stands toward another. The other way round may differ.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Relation {
    /// From -1 to 1.
    pub liking: f64,
    /// The power that they think they have over the other, from -1 to 1.
    pub dominance: f64,
    /// How confidential the things are that they have told the other, from 0 to 1.
    pub familiarity: f64,
    /// How like-minded they think the other, from 0 to 1.
    pub solidarity: f64,
}

impl Layer {
    /// Every layer, with its name.
    pub fn all() -> impl Iterator<Item = (Self, &'static str)> {
        [Self::Emotion, Self::Relations, Self::Opinions, Self::Life, Self::Learning, Self::Knowledge]
            .into_iter()
            .map(|layer| (layer, layer.inner().name()))
    }

    #[cfg(feature = "studies")]
    pub(crate) fn of(inner: parlour_model::Layer) -> Option<Self> {
        Self::all().map(|own| own.0).find(|own| own.inner() == inner)
    }

    pub(crate) fn inner(self) -> parlour_model::Layer {
        match self {
            Self::Emotion => parlour_model::Layer::Emotion,
            Self::Relations => parlour_model::Layer::Relations,
            Self::Opinions => parlour_model::Layer::Opinions,
            Self::Life => parlour_model::Layer::Life,
            Self::Learning => parlour_model::Layer::Learning,
            Self::Knowledge => parlour_model::Layer::Knowledge,
        }
    }
}

fn mood(axes: [Number; 3]) -> Mood {
    let octant = MOODS.iter().find(|mood| mood.1 == axes.map(|axis| axis >= Number::ZERO));
    let [pleasure, arousal, control] = axes.map(Number::to_f64);
    Mood {
        name: octant.filter(|_| axes[0].abs() >= LEAST_MOOD).map(|mood| mood.0.to_owned()),
        pleasure,
        arousal,
        control,
    }
}

impl World {
    /// Whether the world's source uses a layer, switched off or not.
    pub fn uses(&self, layer: Layer) -> bool {
        self.simulation.program().model.layers.has(layer.inner())
    }

    pub(crate) fn require(&self, layer: Layer) -> Result<(), Error> {
        let unused = || Error::Request(format!("this world does not use the {} layer", layer.inner().name()));
        self.uses(layer).then_some(()).ok_or_else(unused)
    }

    /// What a character is like, what they feel and what they show. It is all empty in a world that has none of it.
    pub fn feelings(&self, character: &str) -> Result<Feelings, Error> {
        let (person, program, facts) =
            (self.find_character(character)?, self.simulation.program(), self.view().facts());
        let own = |kind: KindId| facts.value(Key::personal(kind, person)).0;
        let dimensions = program.model.mind.dimensions.iter().map(|dimension| &dimension.name);
        let personality =
            dimensions.filter_map(|name| Some((name.text.clone(), own(program.vocabulary.fact(name).ok()?).to_f64())));
        let feelings = Feelings { personality: personality.collect(), ..Feelings::default() };
        let Some(emotions) = program.emotions.as_ref().filter(|_| !self.view().is_dead(person)) else {
            return Ok(feelings);
        };
        let listed = |kinds: &[KindId]| {
            let mut all: Vec<_> =
                Emotion::ALL.into_iter().zip(kinds).filter(|(_, kind)| own(**kind) > Number::ZERO).collect();
            all.sort_by_key(|(_, kind)| -own(**kind));
            let describe = |(emotion, &kind): (Emotion, &KindId)| {
                let parts = facts
                    .ties_from(kind, person)
                    .iter()
                    .map(|tie| (facts.value(Key { kind, first: person, second: tie.1 }).0, tie.1));
                self.feeling(emotion, own(kind), parts.max().filter(|part| part.0 > Number::ZERO).map(|part| part.1))
            };
            all.into_iter().map(describe).collect()
        };
        let mood = mood(std::array::from_fn(|axis| own(emotions.mood[axis])));
        Ok(Feelings { felt: listed(&emotions.feels), shown: listed(&emotions.shows), mood, ..feelings })
    }

    /// How one character stands toward another, or toward a group or a guise.
    pub fn relation(&self, from: &str, to: &str) -> Result<Relation, Error> {
        self.require(Layer::Relations)?;
        let (first, second) = (self.find_character(from)?, self.find_party(to)?);
        let value = |kind| self.view().facts().value(Key { kind, first, second }).0.to_f64();
        let [liking, dominance, familiarity, solidarity] =
            self.simulation.program().vocabulary.relations.map(|kinds| kinds.map(value)).unwrap_or_default();
        Ok(Relation { liking, dominance, familiarity, solidarity })
    }

    pub(crate) fn express_now(&mut self, character: &str, face: Option<&BTreeMap<String, f64>>) -> Result<(), Error> {
        self.require(Layer::Emotion)?;
        let read = |(name, intensity): (&String, &f64)| {
            let emotion =
                Emotion::named(name).ok_or_else(|| Error::unknown("emotion", name, Emotion::ALL.map(Emotion::name)))?;
            let intensity = Number::nearest(*intensity).filter(|_| (0.0..=1.0).contains(intensity));
            Ok((
                emotion,
                intensity.ok_or_else(|| Error::Request(format!("the intensity of `{name}` must be from 0 to 1")))?,
            ))
        };
        let face = face.map(|face| face.iter().map(read).collect::<Result<Vec<_>, Error>>()).transpose()?;
        let done = self.simulation.express(self.find_living(character)?, face.as_deref());
        self.checked(done)
    }

    pub(crate) fn feeling(&self, emotion: Emotion, intensity: Number, toward: Option<CharacterId>) -> Feeling {
        Feeling {
            emotion: emotion.name().to_owned(),
            intensity: intensity.to_f64(),
            toward: toward.map(|person| self.id_of(person)),
        }
    }
}
