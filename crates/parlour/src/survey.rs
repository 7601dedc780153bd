//! A world at a glance: its kinds of fact, the ties of one kind, and its rules with how often each has counted.

use std::collections::{BTreeMap, BTreeSet};

use parlour_core::{EventId, Viewpoint};
use parlour_model::{Domain, Number, Reach, Sort};
use serde::{Deserialize, Serialize};

use crate::{Error, Source, Value, World};

/// A kind of fact that the world declares, or that a layer brings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Kind {
    /// Its name in the source.
    pub id: String,
    /// `trait`, `status`, `relationship`, `score` or `label`.
    pub sort: String,
    /// Whether it is about one person or two.
    pub people: u32,
    /// Of a score: its lowest value, its usual one and its highest.
    pub range: Option<[f64; 3]>,
    /// It is news or a secret.
    pub can_be_told: bool,
}

/// A fact between two people.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Tie {
    /// The first person's id.
    pub from: String,
    /// The second's.
    pub to: String,
    /// A label is true if it has ever happened.
    pub value: Value,
}

/// A reason, an appraisal or a scene of the source.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Rule {
    /// Its stable id.
    pub id: String,
    /// Its title, or the name of what it belongs to.
    pub name: String,
    /// It is an outcome, a trigger, an action, a goal or a story, and not a reason.
    pub scene: bool,
    /// Where it is written.
    pub source: Option<Source>,
}

impl World {
    /// Each feature of a character's appearance, from 0 to 1, in the order in which they are declared.
    pub fn looks(&self, character: &str) -> Result<Vec<(String, f64)>, Error> {
        let (person, features) = (self.find_character(character)?, &self.simulation.program().model.bodies.features);
        Ok(features.iter().map(|own| (own.name.text.clone(), self.score_of(&own.name, person))).collect())
    }

    /// The kinds of fact, in the order in which they are declared.
    pub fn kinds(&self) -> Vec<Kind> {
        let model = &self.simulation.program().model;
        let describe = |own: &parlour_model::FactKind| Kind {
            id: own.name.text.clone(),
            sort: format!("{:?}", own.sort).to_lowercase(),
            people: if own.reach == Reach::Personal || matches!(own.summaries, [Some(_), None]) { 1 } else { 2 },
            range: if let Domain::Score { low, usually, high } = own.domain {
                Some([low, usually, high].map(Number::to_f64))
            } else {
                None
            },
            can_be_told: model.mind.secrets.iter().any(|secret| secret.name.text == own.name.text),
        };
        model.facts.iter().map(describe).collect()
    }

    /// The facts of one kind between two people that are not at their usual value. A mutual one is given both ways.
    pub fn ties(&self, kind: &str) -> Result<Vec<Tie>, Error> {
        let (program, facts) = (self.simulation.program(), self.view().facts());
        let declared = program.model.facts.iter().find(|own| own.name.text == kind);
        let declared = declared
            .ok_or_else(|| Error::unknown("fact", kind, program.model.facts.iter().map(|own| &*own.name.text)))?;
        let kind = program.vocabulary.fact(&declared.name).map_err(Error::request)?;
        let keys = facts.holders(kind).iter().flat_map(|&(_, first)| {
            facts.ties_from(kind, first).iter().map(move |&(_, second)| parlour_core::Key { kind, first, second })
        });
        let unusual = keys.filter(|&key| declared.sort == Sort::Label || facts.value(key) != facts.kind(kind).usually);
        Ok(unusual
            .map(|key| Tie { from: self.id_of(key.first), to: self.id_of(key.second), value: self.standing_value(key) })
            .collect())
    }

    /// Every rule that can count in an event, in the order of the source.
    pub fn rules(&self) -> Vec<Rule> {
        let (program, mut seen) = (self.simulation.program(), BTreeSet::new());
        // These only say who looks on, or how a label is worded, or happened before the start.
        let is_idle = |id: &str| {
            id == "audience" || id.starts_with("backstory/") || (id.starts_with("fact/") && !id.contains("/appraisal/"))
        };
        let mut all: Vec<_> = program
            .rules
            .iter()
            .map(|own| (&own.credit, false))
            .chain(program.scenes.iter().map(|own| (&own.credit, true)))
            .collect();
        all.retain(|(credit, _)| !is_idle(&credit.id) && seen.insert(&credit.id));
        all.sort_by_key(|own| own.0.span);
        all.into_iter()
            .map(|(own, scene)| Rule {
                id: own.id.clone(),
                name: own.name.clone(),
                scene,
                source: self.source(own.span),
            })
            .collect()
    }

    /// By id: how often each rule was a reason for, or the scene of, the remembered events from `first` on.
    pub fn rule_uses(&self, first: u64) -> BTreeMap<String, u64> {
        let mut uses = BTreeMap::<&str, u64>::new();
        for event in self.view().chronicle().from(EventId(first.try_into().unwrap_or(u32::MAX))) {
            let reasons = event.detail.happening.reasons().map(|own| &own.rule);
            reasons.chain(&event.detail.credit).for_each(|credit| *uses.entry(&credit.id).or_default() += 1);
        }
        uses.into_iter().map(|(id, count)| (id.to_owned(), count)).collect()
    }

    /// The text of a file that a [`Source`] names, which may be one of the engine's own.
    pub fn source_text(&self, file: &str) -> Option<&str> {
        self.sources.named(file).map(|file| file.text.as_str())
    }
}
