//! What each layer does as people arrive and leave. It costs the same however many others there are.

use parlour_core::CharacterId;
use parlour_model::{Edition, Problem, narration};
use parlour_rules::Binding;

use super::start::first_impressions;
use super::{Simulation, commit};
use crate::cast::{self, Newcomer};
use crate::commit::Occasion;
use crate::layers::emotion;
use crate::layers::opinions::Grouping;
use crate::record::{Gist, Happening};

impl Simulation {
    /// Gives some people, who are in order, their place in each layer.
    pub(super) fn arrive(&mut self, people: &[CharacterId], grouping: Grouping) {
        let mut commit = commit!(self);
        self.opinions.arrive(&mut commit, people, grouping);
        self.life.arrive(&mut commit, &mut self.learning, people);
        commit.give(self.learning.arrive(commit.view(), people));
    }

    /// Whether one more person could well give a trigger too many ways to fill its roles.
    pub fn is_nearly_full(&self) -> bool {
        self.shared.store.trigger_matches.is_near_the_limit()
    }

    /// Adds a character, with the facts that their template draws. [`Program::refusal`](crate::Program::refusal) says
    /// beforehand whether there is room.
    pub fn add(&mut self, newcomer: Newcomer) -> Result<(), Problem> {
        let (model, store) = (&self.program.model, &mut self.shared.store);
        let person = cast::add(model, &mut store.facts.roster, newcomer);
        let indexed = store.arrive(person).map_err(|overrun| self.program.exploded(overrun));
        let mut commit = commit!(self);
        self.schedule.arrive(commit.view(), person);
        self.forgetting.allow_for_cast(commit.view());

        let (view, program) = (commit.view(), commit.program);
        let drawn = cast::drawn_for((model, &program.vocabulary), view.roster(), person, view.seed());
        commit.happen(Occasion {
            writes: drawn.into_iter().map(|(key, operation, _)| (key, operation)).collect(),
            ..Occasion::new(Happening::Arrival, Binding::of([person]), Gist::phrase(narration::ARRIVAL))
        });
        commit.give(first_impressions(commit.view(), Some(person)));
        commit.give(emotion::resting_mood(commit.view(), person));
        if model.settings.edition >= Edition::V0_2 {
            self.arrive(&[person], Grouping::Nearest);
        } else {
            // In release 0.1 an arrival went through the whole cast, and that is part of its stories.
            self.arrive(&[person], Grouping::Afresh);
            let mut commit = commit!(self);
            commit.give(self.learning.arrive(commit.view(), commit.view().roster().cast()));
        }
        indexed.and(self.commit().finish())
    }

    /// Takes a character out for good, with their facts. The past still names them, and so do others' beliefs.
    pub fn remove(&mut self, leaver: CharacterId) -> Result<(), Problem> {
        let mut commit = commit!(self);
        commit.happen(Occasion::new(Happening::Departure, Binding::of([leaver]), Gist::phrase(narration::DEPARTURE)));
        self.schedule.depart(commit.view(), leaver);
        self.exchanges.depart(leaver);
        self.opinions.depart(commit.view(), leaver);
        self.life.depart(&mut commit, leaver);
        self.learning.depart(commit.view(), leaver);
        commit.knowledge().depart(leaver);
        self.stories.depart(leaver);
        self.chat.depart(leaver);
        self.shared.store.depart(&self.program, leaver).map_err(|overrun| self.program.exploded(overrun))
    }
}
