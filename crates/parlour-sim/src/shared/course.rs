//! How far the story has run: its chapter, what has been promised and won, what has had its one showing, and its end.

use std::collections::{BTreeMap, BTreeSet};

use parlour_core::{CharacterId, EventId, Step};
use parlour_model::stable_hash;
use parlour_rules::Binding;

use crate::decision::Move;
use crate::digest::{mix, people, sum};
use crate::program::Scene;
use crate::view::View;

#[derive(Clone, Debug, Default)]
pub struct Course {
    /// The ids of those that are played only once, and have been.
    pub(crate) spent: BTreeSet<String>,
    /// Its name, and its event.
    pub ending: Option<(String, EventId)>,
    /// Whose story it is.
    pub lead: Option<CharacterId>,
    /// Its place among the model's, and its first step.
    pub chapter: Option<(usize, Step)>,
    /// The last chapter is over.
    pub is_time_up: bool,
    /// Of the goals that are kept track of, by their places among the model's.
    pub won: BTreeSet<usize>,
    /// By whoever made them, the earliest first.
    pub(crate) promises: BTreeMap<CharacterId, Vec<Pledge>>,
    /// When there last was one of the director's peaks.
    pub(crate) last_peak: Option<Step>,
    pub(crate) decks: super::Decks,
}

/// A promise that is yet to be kept.
#[derive(Clone, Copy, Debug)]
pub struct Pledge {
    /// Its place among the drama's.
    pub(crate) promise: usize,
    pub(crate) binding: Binding,
    pub by: CharacterId,
    pub to: CharacterId,
    pub since: Step,
    pub due: Step,
    /// In which it was made.
    pub event: EventId,
}

impl Pledge {
    /// The exchange by which whoever made it could keep it.
    pub fn errand(&self, view: View) -> Option<Move> {
        let (exchange, pair) = view.program.drama.promises[self.promise].errand?;
        let [actor, target] = pair.map(|term| self.binding.person(term));
        (actor == self.by && target.is_person()).then_some(Move { exchange, actor, target })
    }
}

impl Course {
    #[inline]
    pub(crate) fn is_spent(&self, scene: &Scene) -> bool {
        scene.once.iter().any(|id| self.spent.contains(id))
    }

    /// The first step after the chapter in hand, if that has a length.
    pub fn chapter_end(&self, view: View) -> Option<Step> {
        let (at, since) = self.chapter?;
        Some(since + Step::from(view.program.model.drama.chapters[at].lasts?))
    }

    pub fn pledges(&self) -> impl Iterator<Item = &Pledge> {
        self.promises.values().flatten()
    }

    /// It is 0 until any of this has happened.
    pub(crate) fn hash(&self, view: View) -> u64 {
        let model = &view.program.model;
        let won = self.won.iter().map(|&goal| &model.story_goals[goal].name.text);
        let names = self.spent.iter().chain(self.ending.iter().map(|(name, _)| name)).chain(won);
        let chapter =
            self.chapter.map(|(at, since)| mix([stable_hash(&model.drama.chapters[at].name.text), since as u64]));
        let pledges = self.pledges().map(|pledge| mix([people(view, [pledge.by, pledge.to]), pledge.due as u64]));
        let rest = [chapter, self.lead.map(|lead| people(view, [lead])), self.last_peak.map(|step| mix([step as u64]))];
        sum(names
            .map(|id| stable_hash(id))
            .chain(pledges)
            .chain(rest.into_iter().flatten())
            .chain([self.is_time_up.into()]))
    }
}
