//! What a character has learned, and from whom.

use parlour_core::Key;
use parlour_sim::knowledge::{self, Noted};
use parlour_sim::text::screens::claim_as_sentence;
use serde::{Deserialize, Serialize};

use crate::{Error, Learned, World};

/// One line of a notebook. Nothing in it says whether it is true.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Jotting {
    /// It in a sentence.
    pub text: String,
    /// The id of whomever or whatever it is chiefly about, if they can put a name to that. A relationship is about both its people.
    pub about: Vec<String>,
    /// How they came by it.
    pub learned: Learned,
    /// Everyone who has told them so, the earliest first.
    pub sources: Vec<String>,
    /// On whose word it rests in the end, if that is someone else again.
    pub origin: Option<String>,
    /// They still believe it. Otherwise it is crossed out.
    pub believed: bool,
}

impl World {
    /// What a character has seen, been told or worked out, with what they no longer believe.
    pub fn notebook(&self, character: &str) -> Result<Vec<Jotting>, Error> {
        let (view, me) = (self.view(), self.find_character(character)?);
        let jot = |Noted { claim, sources, is_believed }: Noted| Jotting {
            text: self.state_in_words(&claim).unwrap_or_else(|| claim_as_sentence(view, &claim)),
            about: self.subjects_of(claim.about),
            learned: Learned::of(claim.way),
            origin: claim.origin.filter(|origin| !sources.contains(origin)).map(|origin| self.id_of(origin)),
            sources: sources.into_iter().map(|source| self.id_of(source)).collect(),
            believed: is_believed,
        };
        self.searching(|| Ok(knowledge::notebook(view, me).into_iter().map(jot).collect()))
    }

    fn subjects_of(&self, fact: Key) -> Vec<String> {
        let second = self.simulation.program().vocabulary.is_mutual(fact).then_some(fact.second);
        [fact.first].into_iter().chain(second).filter(|one| one.is_known()).map(|one| self.id_of(one)).collect()
    }
}
