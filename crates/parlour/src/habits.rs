//! What characters have learned, as a host sees it.

use std::collections::BTreeMap;

use parlour_lang::print;
use serde::{Deserialize, Serialize};

use crate::{Error, World};

/// How one option has gone for someone, in one context.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Marker {
    /// A plan, an exchange, or `accepting` or `refusing` one.
    pub option: String,
    /// The soft goals that were met.
    pub context: Vec<String>,
    /// From -1 to 1.
    pub value: f64,
    /// How often it has been judged.
    pub times: u32,
    /// The events with the largest shares in it, and those shares.
    pub shaped_by: Vec<(u64, f64)>,
}

/// Someone with no temperament has none of these.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Habits {
    /// How well each is met now, from 0 to 1.
    pub soft_goals: BTreeMap<String, f64>,
    /// The mean of those, by their weights.
    pub achievement: f64,
    /// Only for what has been tried.
    pub markers: Vec<Marker>,
}

impl World {
    /// A character's soft goals and markers.
    pub fn habits(&self, character: &str) -> Result<Habits, Error> {
        let (me, simulation, mut habits) = (self.find_character(character)?, &self.simulation, Habits::default());
        let temperaments = &simulation.program().model.learning.temperaments;
        let checkpoint = simulation.view().checkpoint();
        if let Some(now) = parlour_sim::learning::begin_episode(simulation.view(), me) {
            let names = temperaments[now.context.temperament].goals.iter().map(|own| own.name.text.clone());
            (habits.soft_goals, habits.achievement) = (
                names
                    .zip(parlour_sim::learning::achievements(simulation.view(), me, now.context.temperament))
                    .collect(),
                f64::from(now.before) / 1e6,
            );
        }
        for (&(context, way), marker) in &simulation.learning().learner(me).markers {
            habits.markers.push(Marker {
                option: simulation.program().way_name(way).to_owned(),
                context: context.goals_met(&temperaments[context.temperament]).map(str::to_owned).collect(),
                value: f64::from(marker.value) / 1000.0,
                times: marker.times,
                shaped_by: marker.shaped_by.iter().map(|own| (own.0.0.into(), f64::from(own.1) / 1000.0)).collect(),
            });
        }
        self.checked(simulation.view().overrun_since(checkpoint)).map(|()| habits)
    }

    /// Everyone's markers as source, for a world whose cast is to start with them.
    pub fn habits_as_source(&self) -> String {
        let line = |Marker { option, context, value, .. }: Marker| {
            let met = context.iter().map(|goal| print::name(goal)).collect::<Vec<_>>().join(", ");
            format!("  {} {value}{}{met}\n", print::name(&option), if met.is_empty() { "" } else { " given " })
        };
        let block = |id: String| {
            let lines: String =
                self.habits(&id).ok()?.markers.into_iter().filter(|own| own.value != 0.0).map(line).collect();
            (!lines.is_empty()).then(|| format!("habits of {}\n{lines}", print::name(&id)))
        };
        self.view().cast().map(|own| self.id_of(own)).filter_map(block).collect::<Vec<_>>().join("\n")
    }
}
