//! What someone recalls, what they answer when another asks, and making them forget.

use std::ops::{Bound, RangeBounds};

use parlour_core::CharacterId;
use parlour_sim::knowledge::{self, Question, Scope};
use parlour_sim::text::memories::memory_in_words;
use serde::{Deserialize, Serialize};

use crate::{Belief, Command, Error, Event, Layer, World};

/// One thing that someone recalls: a belief, or a stay somewhere.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Memory {
    /// It as a clause. If it is told to someone, it is in the teller's own voice.
    pub text: String,
    /// What it claims. That of a stay is `was_at`, from its first step.
    pub belief: Belief,
    /// Of a stay: its last step.
    pub until: Option<i64>,
    /// Of a stay: the characters and the guises that they saw.
    pub saw: Vec<String>,
    /// Of a stay: they slept through it.
    pub asleep: bool,
    /// It is so in fact, which is for the game to know and not for the hearer.
    pub correct: bool,
}

/// The first and the last step of a range, where it has them.
pub(crate) fn ends(steps: &impl RangeBounds<i64>) -> (Option<i64>, Option<i64>) {
    let end = |bound: Bound<&i64>, inward| match bound {
        Bound::Included(&step) => Some(step),
        Bound::Excluded(&step) => Some(step.saturating_add(inward)),
        Bound::Unbounded => None,
    };
    (end(steps.start_bound(), 1), end(steps.end_bound(), -1))
}

impl World {
    /// What a character recalls of some steps, the earliest first: all of it, or what names one subject.
    ///
    /// With `told_to`, it is what they would tell that character, with their lies and without what they hide.
    pub fn recall(
        &self,
        character: &str,
        about: Option<&str>,
        steps: impl RangeBounds<i64>,
        told_to: Option<&str>,
    ) -> Result<Vec<Memory>, Error> {
        let (view, me, scope) = (self.view(), self.find_character(character)?, self.find_scope(about, ends(&steps))?);
        let listener = told_to.map(|listener| self.find_character(listener)).transpose()?;
        let describe = |memory: knowledge::Recalled| Memory {
            text: memory_in_words(view, &memory, listener.map(|listener| (me, Some(listener)))),
            belief: self.belief(&memory.belief),
            until: memory.until,
            saw: memory.saw.iter().map(|&seen| self.id_of(seen)).collect(),
            asleep: memory.is_asleep,
            correct: knowledge::is_true(view, &memory.belief),
        };
        self.searching(|| Ok(knowledge::recall(view, me, &scope, listener).into_iter().map(describe).collect()))
    }

    /// Has a character forget some steps: all of them, or what names one subject. What they have come to feel stays.
    pub fn forget(&mut self, character: &str, about: Option<&str>, steps: impl RangeBounds<i64>) -> Result<(), Error> {
        let (from, until) = ends(&steps);
        self.execute_quietly(Command::Forget { character: character.into(), about: about.map(Into::into), from, until })
    }

    /// Has one character ask another what they know of a person, a thing, a place, a group or a guise. It takes no turn.
    pub fn ask(&mut self, asker: &str, asked: &str, about: &str) -> Result<Vec<Event>, Error> {
        self.execute(Command::Ask { asker: asker.into(), asked: asked.into(), about: about.into() })
    }

    /// Has one character ask another where someone was at a step, or else when the deed that is on their mind was done.
    pub fn ask_where(&mut self, asker: &str, asked: &str, who: &str, when: Option<i64>) -> Result<Vec<Event>, Error> {
        self.execute(Command::AskWhere { asker: asker.into(), asked: asked.into(), who: who.into(), when })
    }

    fn find_scope(&self, about: Option<&str>, (from, until): (Option<i64>, Option<i64>)) -> Result<Scope, Error> {
        let steps = from.unwrap_or(i64::MIN)..=until.unwrap_or(i64::MAX);
        if steps.is_empty() {
            return Err(Error::Request(format!("step {} comes after step {}", steps.start(), steps.end())));
        }
        Ok(Scope { subject: about.map(|about| self.find_anything(about)).transpose()?, steps })
    }

    pub(crate) fn forget_now(
        &mut self,
        character: &str,
        about: Option<&str>,
        ends: (Option<i64>, Option<i64>),
    ) -> Result<(), Error> {
        self.require(Layer::Knowledge)?;
        let done = self.simulation.forget(self.find_character(character)?, self.find_scope(about, ends)?);
        self.checked(done)
    }

    fn find_asking(&self, asker: &str, asked: &str) -> Result<[CharacterId; 2], Error> {
        self.require(Layer::Knowledge).and(self.require_edition("asking"))?;
        if asker == asked {
            return Err(Error::Request("nobody can ask themself anything".to_owned()));
        }
        Ok([self.find_awake(asker)?, self.find_awake(asked)?])
    }

    pub(crate) fn ask_now(&mut self, asker: &str, asked: &str, about: &str) -> Result<(), Error> {
        let [asker, asked] = self.find_asking(asker, asked)?;
        let done = self.simulation.ask(asker, asked, Question::About(self.find_anything(about)?));
        self.checked(done)
    }

    pub(crate) fn ask_where_now(
        &mut self,
        asker: &str,
        asked: &str,
        who: &str,
        when: Option<i64>,
    ) -> Result<(), Error> {
        let ([asker, asked], who) = (self.find_asking(asker, asked)?, self.find_character(who)?);
        if !knowledge::keeps_trails(self.simulation.program()) {
            let help = "add `people remember where they were for 2 days` under `knowledge`";
            return Err(Error::Request(format!("nobody in this world remembers where they were; {help}")));
        }
        let step = when.map_or_else(
            || Ok(knowledge::time_to_ask_about(self.view(), [asker, asked], who)),
            |step| self.find_past_step(step),
        )?;
        let done = self.simulation.ask(asker, asked, Question::Whereabouts(who, step));
        self.checked(done)
    }
}
