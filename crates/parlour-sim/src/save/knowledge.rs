//! Beliefs and unfinished stories in a save.

use parlour_core::{CharacterId, EventId};
use parlour_mind::beliefs::{Belief, Held, Way};
use serde::{Deserialize, Serialize};

use super::capture::{key, value};
use super::clock::Conversion;
use super::events::share;
use super::list::List;
use super::restore::{Checked, LATEST_STEP, Restorer, damage, require};
use super::{Fate, Migration, snapshot as saved};
use crate::layers::knowledge::Knowledge;
use crate::layers::stories::{Stories, Storyline};

use crate::view::View;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedHeld {
    holder: u32,
    belief: saved::Belief,
    until: Option<i64>,
    rank: i64,
    shared: Vec<u32>,
    times_told: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedStoryline {
    story: String,
    /// By role.
    people: Vec<(String, u32)>,
    events: Vec<u32>,
    pub since: i64,
}

impl SavedHeld {
    pub fn convert(&mut self, conversion: &Conversion) {
        conversion.belief(&mut self.belief);
        for step in self.until.iter_mut().chain([&mut self.rank]) {
            conversion.moment(step);
        }
    }
}

pub(super) fn belief(belief: &Belief) -> saved::Belief {
    saved::Belief {
        about: key(belief.about),
        value: value(belief.value),
        since: belief.since,
        way: belief.way as u8,
        source: belief.source.map(|person| person.0),
        origin: belief.origin.map(|person| person.0),
        confidence: belief.confidence.thousandths(),
        confidentiality: belief.confidentiality.thousandths(),
        event: belief.event.map(|id| id.0),
        deed: belief.deed.map(|id| id.0),
    }
}

pub(super) fn saved_beliefs(view: View) -> List<SavedHeld> {
    let save = |(holder, held): (CharacterId, &Held)| SavedHeld {
        holder: holder.0,
        belief: belief(&held.belief),
        until: held.lapses_at(),
        rank: held.rank,
        shared: held.shared.iter().map(|person| person.0).collect(),
        times_told: held.times_told,
    };
    view.knowledge().all().map(save).collect()
}

pub(super) fn saved_storylines(view: View, stories: &Stories) -> Vec<SavedStoryline> {
    let save = |Storyline { story, binding, events, since }: &Storyline| SavedStoryline {
        story: view.program.model.stories[*story].name.text.clone(),
        people: view
            .program
            .roles_of_story(*story)
            .iter()
            .cloned()
            .zip(binding.people().map(|person| person.0))
            .collect(),
        events: events.iter().map(|id| id.0).collect(),
        since: *since,
    };
    stories.storylines(view).into_iter().map(save).collect()
}

impl Restorer<'_> {
    pub(super) fn past_event(&self, id: u32) -> Checked<EventId> {
        require(id < self.snapshot.chronicle.next_id, "something rests on an event yet to come").map(|()| EventId(id))
    }

    /// `None` if its kind is dropped.
    pub(super) fn belief(&self, belief: saved::Belief) -> Checked<Option<Belief>> {
        let Some(about) = self.key(belief.about)? else { return Ok(None) };
        let someone = |person: Option<u32>| person.map(|person| self.person(person)).transpose();
        let event = |id: Option<u32>| id.map(|id| self.past_event(id)).transpose();
        Ok(Some(Belief {
            about,
            value: self.value(belief.value)?,
            // What is only claimed may be of a time before any that the game has.
            since: require(
                (-2 * LATEST_STEP..=self.snapshot.game.now).contains(&belief.since),
                "a belief is of a time to come",
            )
            .map(|()| belief.since)?,
            way: *Way::ALL.get(usize::from(belief.way)).ok_or_else(|| damage("a belief has come from nowhere"))?,
            source: someone(belief.source)?,
            origin: someone(belief.origin)?,
            confidence: share(belief.confidence)?,
            confidentiality: share(belief.confidentiality)?,
            event: event(belief.event)?,
            deed: event(belief.deed)?,
            ..Belief::certain(about, Way::Knew, 0, None)
        }))
    }

    pub fn beliefs(&self, knowledge: &mut Knowledge, migration: &mut Migration) -> Checked<()> {
        for (place, held) in (0..).zip(self.snapshot.beliefs.iter()) {
            let SavedHeld { holder, belief, until, rank, shared, times_told } = held?;
            require(until.is_none_or(|step| step <= 2 * LATEST_STEP), "a belief outlasts the clock")?;
            let (holder, shared) =
                (self.person(holder)?, shared.into_iter().map(|own| self.person(own)).collect::<Checked<_>>()?);
            match self.belief(belief)? {
                Some(belief) => {
                    let mut held = Held { times_told, ..Held::new(belief, until, rank, shared) };
                    self.add_keeping(place, &mut held)?;
                    knowledge.hold(holder, held);
                }
                None => {
                    let name = &self.snapshot.facts.kinds[belief.about.kind as usize].name;
                    migration.note(Fate::Dropped, "belief", name, "is of a fact that has changed or gone", 1);
                }
            }
        }
        Ok(())
    }

    pub fn storylines(&self, migration: &mut Migration) -> Checked<Stories> {
        let mut begun = Vec::new();
        for own in &self.snapshot.stories {
            let story = self.program.model.stories.iter().position(|story| story.name.text == own.story);
            let fits = |&story: &usize| {
                let stages = &self.program.plots[story].stages;
                let roles = own
                    .events
                    .len()
                    .checked_sub(1)
                    .filter(|&last| last + 1 < stages.len())
                    .map(|last| stages[last].1.role_count());
                roles.is_some_and(|roles| {
                    self.program.roles_of_story(story)[..roles].iter().eq(own.people.iter().map(|own| &own.0))
                })
            };
            let Some(story) = story.filter(fits) else {
                migration.note(Fate::Dropped, "story", &own.story, "had begun, and has changed or gone", 1);
                continue;
            };
            begun.push(Storyline {
                story,
                binding: self.binding(&own.people.iter().map(|own| own.1).collect::<Vec<_>>())?,
                events: own.events.iter().map(|&id| self.past_event(id)).collect::<Checked<_>>()?,
                since: self.step(own.since)?,
            });
        }
        Ok(Stories::resume(begun))
    }
}
