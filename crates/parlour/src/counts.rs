//! The size of a world.

use serde::{Deserialize, Serialize};

/// How much a world holds, not counting what has errors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counts {
    /// The cast.
    pub characters: usize,
    /// Considerations, triggers and the exchanges' own rules.
    pub rules: usize,
    /// Exchanges that are not disabled.
    pub exchanges: usize,
    /// Considerations, in theories or not.
    pub considerations: usize,
    /// Microtheories.
    pub theories: usize,
    /// Triggers.
    pub triggers: usize,
    /// The exchanges' outcomes.
    pub scenes: usize,
    /// The lines that characters speak in those outcomes.
    pub lines: usize,
    /// Story goals.
    pub goals: usize,
    /// Endings, without their epilogues.
    #[serde(default)]
    pub endings: usize,
    /// Chapters, in everyone's stories.
    #[serde(default)]
    pub chapters: usize,
    /// Schemes.
    #[serde(default)]
    pub schemes: usize,
    /// Gatherings.
    #[serde(default)]
    pub gatherings: usize,
}

impl Counts {
    pub(crate) fn of(world: &parlour_model::World) -> Self {
        let outcomes =
            || world.exchanges.iter().flat_map(|e| e.root.descendants()).filter_map(|branch| branch.outcome());
        Self {
            characters: world.characters.len(),
            rules: world.rule_count(),
            exchanges: world.exchanges.iter().filter(|exchange| !exchange.root.disabled).count(),
            considerations: world.considerations.len()
                + world.theories.iter().map(|t| t.considerations.len()).sum::<usize>(),
            theories: world.theories.len(),
            triggers: world.triggers.len(),
            scenes: outcomes().count(),
            lines: outcomes()
                .map(|outcome| outcome.scene.lines.iter().filter(|line| line.speaker.is_some()).count())
                .sum(),
            goals: world.story_goals.len(),
            endings: world.triggers.iter().filter(|trigger| trigger.part == parlour_model::Part::Ending).count(),
            chapters: world.drama.chapters.len(),
            schemes: world.drama.scripts.iter().filter(|script| script.is_scheme()).count(),
            gatherings: world.drama.scripts.iter().filter(|script| !script.is_scheme()).count(),
        }
    }
}
