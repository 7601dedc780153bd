//! The chapter, the promises, the goals that are won, what has had its one showing, and the ending, in a save.

use std::collections::BTreeMap;

use parlour_core::Step;
use serde::{Deserialize, Serialize};

use super::clock::Conversion;
use super::restore::{Checked, LATEST_STEP, Restorer, require};
use super::{Fate, Migration};
use crate::shared::{Course, Decks, Pledge};
use crate::view::View;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedCourse {
    spent: Vec<String>,
    ending: Option<(String, u32)>,
    lead: Option<u32>,
    /// The id of its scene, and its first step.
    chapter: Option<(String, i64)>,
    /// Its place, and how many there were, by which it is found if it has been renamed.
    chapter_place: Option<(usize, usize)>,
    is_time_up: bool,
    won: Vec<String>,
    promises: Vec<SavedPledge>,
    last_peak: Option<i64>,
    /// How many hands each deck of variants has dealt.
    decks: BTreeMap<u64, u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedPledge {
    id: String,
    /// Which of those that share its id and its roles it is.
    twin: u32,
    roles: Vec<(String, u32)>,
    since: i64,
    due: i64,
    event: u32,
}

impl SavedCourse {
    pub fn of(view: View) -> Self {
        let (program, course) = (view.program, view.course());
        let saved = |pledge: &Pledge| {
            let (promise, earlier) =
                (&program.drama.promises[pledge.promise], &program.drama.promises[..pledge.promise]);
            SavedPledge {
                id: promise.id.clone(),
                twin: earlier.iter().filter(|own| own.id == promise.id && own.roles == promise.roles).count() as u32,
                roles: promise.roles.iter().cloned().zip(pledge.binding.people().map(|person| person.0)).collect(),
                since: pledge.since,
                due: pledge.due,
                event: pledge.event.0,
            }
        };
        Self {
            spent: course.spent.iter().cloned().collect(),
            ending: course.ending.clone().map(|(name, event)| (name, event.0)),
            lead: course.lead.map(|lead| lead.0),
            chapter_place: course.chapter.map(|(at, _)| (at, program.drama.chapters.len())),
            chapter: course
                .chapter
                .map(|(at, since)| (program.scenes[program.drama.chapters[at].scene].credit.id.clone(), since)),
            is_time_up: course.is_time_up,
            won: course.won.iter().map(|&goal| program.model.story_goals[goal].name.text.clone()).collect(),
            promises: course.pledges().map(saved).collect(),
            last_peak: course.last_peak,
            decks: course.decks.0.iter().map(|(&deck, &count)| (deck, count)).collect(),
        }
    }

    pub fn convert(&mut self, conversion: &Conversion) {
        let pledges = self.promises.iter_mut().flat_map(|pledge| [&mut pledge.since, &mut pledge.due]);
        pledges
            .chain(self.chapter.as_mut().map(|(_, since)| since))
            .chain(&mut self.last_peak)
            .for_each(|step| conversion.moment(step));
    }
}

impl Restorer<'_> {
    /// A step that may be yet to come.
    pub(super) fn any_step(&self, step: i64) -> Checked<Step> {
        require(step.abs_diff(0) <= 2 * LATEST_STEP as u64, "something is due at a time that cannot be").map(|()| step)
    }

    pub(super) fn course(&self, migration: &mut Migration) -> Checked<Course> {
        let (program, saved) = (self.program, &self.snapshot.plot.course);
        let ending =
            saved.ending.as_ref().map(|(name, event)| self.past_event(*event).map(|event| (name.clone(), event)));
        let goals = program.model.story_goals.iter().zip(&program.drama.goals).enumerate();
        let mut course = Course {
            spent: saved.spent.iter().map(|id| self.renames.current_id(id)).collect(),
            ending: ending.transpose()?,
            lead: saved.lead.map(|lead| self.person(lead)).transpose()?,
            is_time_up: saved.is_time_up,
            won: goals
                .filter(|(_, (goal, needs))| needs.is_some() && saved.won.contains(&goal.name.text))
                .map(|(at, _)| at)
                .collect(),
            last_peak: saved.last_peak.map(|step| self.step(step)).transpose()?,
            decks: Decks(saved.decks.iter().map(|(&deck, &count)| (deck, count)).collect()),
            ..Course::default()
        };
        if let Some((id, since)) = &saved.chapter {
            let found =
                program.drama.chapters.iter().position(|chapter| program.scenes[chapter.scene].credit.id == *id);
            let same_place =
                saved.chapter_place.filter(|&(at, count)| at < count && count == program.drama.chapters.len());
            let found = found.or(same_place.map(|(at, _)| at));
            course.chapter = found.zip(Some(self.any_step(*since)?));
            if found.is_none() {
                let name = id.splitn(3, '/').last().unwrap_or(id);
                migration.note(
                    Fate::Dropped,
                    "chapter",
                    name,
                    "is no longer in the source, so the story goes on from its first",
                    1,
                );
            }
        }
        for SavedPledge { id, twin, roles, since, due, event } in &saved.promises {
            let (id, names) = (self.renames.current_id(id), || roles.iter().map(|(role, _)| role));
            let twins = program
                .drama
                .promises
                .iter()
                .enumerate()
                .filter(|(_, own)| own.id == id && own.roles.iter().eq(names()));
            let Some((at, promise)) = twins.take(*twin as usize + 1).last() else {
                migration.note(Fate::Dropped, "promise", id.trim_start_matches("promise/"), "has changed or gone", 1);
                continue;
            };
            let binding = self.binding(&roles.iter().map(|&(_, filler)| filler).collect::<Vec<_>>())?;
            let (by, to) = (binding.person(promise.by), binding.person(promise.to));
            require(by.is_person() && to.is_person(), "a promise is not between people")?;
            let (since, due, event) = (self.step(*since)?, self.any_step(*due)?, self.past_event(*event)?);
            course.promises.entry(by).or_default().push(Pledge { promise: at, binding, by, to, since, due, event });
        }
        Ok(course)
    }
}
