//! The parts of a believable character, after equation 1 of I²B.

use std::collections::BTreeMap;

use parlour_core::{Key, Viewpoint};
use parlour_model::{Layer, Number};
use serde::{Deserialize, Serialize};

use crate::{Body, Environment, Error, Feelings, Interaction, Relation, SelfAwareness, World};

/// One feature of an appearance.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Look {
    /// From 0 to 1.
    pub value: f64,
    /// The word for the nearer end.
    pub label: String,
}

/// Equation 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Believability {
    /// By feature.
    pub appearance: BTreeMap<String, Look>,
    /// By dimension.
    pub personality: BTreeMap<String, f64>,
    /// What they feel and show.
    pub emotion: Feelings,
    /// Their body, which with their goals gives the illusion of life.
    pub liveness: Body,
    /// Toward each person with whom they have any tie.
    pub social_relationships: BTreeMap<String, Relation>,
    /// The constraints on bodies, as written.
    pub consistency: Vec<String>,
    /// How far experience may move their personality.
    pub change: f64,
    /// Equations 12, 13 and 14.
    pub awareness: (Environment, SelfAwareness, Interaction),
}

impl World {
    /// All the parts of a believable character.
    pub fn believability(&self, character: &str) -> Result<Believability, Error> {
        let ((me, _), model, emotion) =
            (self.resident(character)?, &self.simulation.program().model, self.feelings(character)?);
        let look = |own: &parlour_model::Feature| {
            let value = self.score_of(&own.name, me);
            (own.name.text.clone(), Look { value, label: own.ends[usize::from(value >= 0.5)].text.clone() })
        };
        let constraint = |own: &parlour_model::Taboo| {
            let (names, when) = (
                own.names.iter().map(|own| &*own.text).collect::<Vec<_>>().join(", "),
                parlour_lang::print::Inline { casting: &[], as_written: true }.conditions(&own.conditions),
            );
            format!(
                "never {} {names}{}{when}",
                parlour_model::CHANNELS[own.channel],
                if when.is_empty() { "" } else { " when " }
            )
        };
        let known = self
            .simulation
            .view()
            .facts()
            .acquaintances(me)
            .into_iter()
            .filter(|&other| other != me)
            .map(|other| self.id_of(other));
        Ok(Believability {
            appearance: model.bodies.features.iter().map(look).collect(),
            personality: emotion.personality.clone(),
            liveness: self.body(character)?,
            social_relationships: known
                .filter_map(|other| Some((other.clone(), self.relation(character, &other).ok()?)))
                .collect(),
            consistency: model.bodies.taboos.iter().map(constraint).collect(),
            change: model.settings.personality_shift.to_f64(),
            awareness: (self.environment(character)?, self.self_awareness(character)?, self.interaction(character)?),
            emotion,
        })
    }

    /// The parts of [`Believability`] that this world's characters lack, each with what would give it.
    #[doc(hidden)]
    pub fn lacks(&self) -> Vec<(&'static str, &'static str)> {
        let (program, facts) = (self.simulation.program(), self.view().facts());
        let model = &program.model;
        let anyone_has = |name| {
            program
                .vocabulary
                .fact(name)
                .is_ok_and(|kind| self.view().cast().any(|own| facts.cell(Key::personal(kind, own)).is_some()))
        };
        let parts = [
            (
                model.bodies.features.iter().any(|own| anyone_has(&own.name)),
                "appearance",
                "declare a `feature`, and give people `looks` or have them `bred`",
            ),
            (
                model.mind.dimensions.iter().any(|own| anyone_has(&own.name)),
                "personality",
                "give a character a `personality` line",
            ),
            (program.stirs_emotion(), "emotion", "appraise something, as with `good for y 0.5`"),
            (!model.life.goals.is_empty(), "liveness", "give people a `goal` of their own"),
            (
                model.layers.has(Layer::Relations) && !model.exchanges.is_empty(),
                "social_relationships",
                "write an `exchange` that stirs an emotion",
            ),
            (
                !model.bodies.taboos.is_empty(),
                "consistency",
                "rule something out, as with `never gesture point when agreeableness(x) > 0`",
            ),
            (
                model.settings.personality_shift > Number::ZERO,
                "change",
                "put `personality shifts by at most 0.3` under `world`",
            ),
            (model.settings.clock.is_some(), "awareness", "put `a day lasts 20 minutes` under `world`"),
        ];
        parts.into_iter().filter(|own| !own.0).map(|own| (own.1, own.2)).collect()
    }
}
