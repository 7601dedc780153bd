//! All of a city's step that needs no writing, which threads can share.

use std::cmp::Reverse;

use parlour_core::CharacterId;
use parlour_model::{Layer, Problem};

use super::threads::Threads;
use super::{Slot, Task, quota};
use crate::decision::{Decider, Move};
use crate::layers::life::{Actor, Lookout};
use crate::shared::Calm;

/// A choice of exchange takes about as long as so many glances, and it does not pay to wake threads for fewer than so many.
const GLANCES_TO_A_TALK: usize = 32;
const GLANCES_WORTH_SHARING: usize = 512;

enum Job {
    Talk(CharacterId),
    Glance(CharacterId),
}

enum Found {
    Meeting(CharacterId, Option<Move>),
    /// With what lies ahead of them, if that was not known, and how urgent it is for them to look about.
    Glance(CharacterId, Option<Calm>, Option<u32>),
}

/// Adds the meetings to the tasks. It gives those who have the most urgent cause to look about, in the order of their turns.
pub(super) fn survey(
    threads: &Threads,
    decider: Decider,
    slots: &[Slot],
    tasks: &mut Vec<Task>,
) -> Result<Vec<CharacterId>, Problem> {
    let Decider { view, life, learning, .. } = decider;
    let Some(town) = &view.program.town else { return Ok(Vec::new()) };
    let (lookout, lives) = (Lookout::new(view, town, u64::MAX), !view.is_off(Layer::Life));
    let (mut talkers, mut glances) = (Vec::new(), Vec::new());
    for &Slot { person, .. } in slots.iter().filter(|slot| slot.glances) {
        let calm = view.calm(person);
        if calm.is_none_or(|calm| !calm.is_occupied) && life.is_ready_to_talk(view, person) {
            talkers.push(person);
        }
        if lives && calm.is_none_or(|calm| lookout.could_stir(calm, view.pose(person))) {
            glances.push(Job::Glance(person));
        }
    }
    talkers.sort_by_key(|&person| life.resident(person).talks_at);
    talkers.truncate(view.cast().len().div_ceil(view.program.model.settings.talk_turns as usize));
    let is_worth_sharing = GLANCES_TO_A_TALK * talkers.len() + glances.len() >= GLANCES_WORTH_SHARING;
    // Talk comes first, since it takes longest.
    let jobs = Vec::from_iter(talkers.into_iter().map(Job::Talk).chain(glances));

    let checkpoint = view.checkpoint();
    let found = threads.filter_map(&jobs, is_worth_sharing, |job| {
        // One search that overruns is enough to wait for.
        view.overrun_since(checkpoint).ok()?;
        Some(match *job {
            Job::Talk(person) => {
                let plan = decider.choose(&view.reader(view.facts()), person, decider.company(person));
                Found::Meeting(person, plan.map(|plan| plan.made))
            }
            Job::Glance(person) => {
                let actor = Actor::new(view, life, learning, person)?;
                let calm = view.calm(person).is_none().then(|| actor.foresee());
                let could_stir = calm.is_none_or(|calm| lookout.could_stir(calm, view.pose(person)));
                Found::Glance(person, calm, if could_stir { actor.urge() } else { None })
            }
        })
    });
    view.overrun_since(checkpoint)?;

    let (mut meetings, mut urges) = (Vec::new(), Vec::new());
    for each in found {
        match each {
            Found::Meeting(person, made) => meetings.push(Task::Meet(person, made)),
            Found::Glance(person, calm, urgency) => {
                tasks.extend(calm.map(|calm| Task::Settle(person, calm)));
                urges.extend(urgency.map(|urgency| (Reverse(urgency), urges.len(), person)));
            }
        }
    }
    // A calm is noted before anything is written that might end it.
    tasks.append(&mut meetings);
    urges.sort_unstable();
    urges.truncate(quota(view));
    urges.sort_unstable_by_key(|&(_, turn, _)| turn);
    Ok(urges.into_iter().map(|(.., person)| person).collect())
}
