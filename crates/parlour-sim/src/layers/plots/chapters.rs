//! Chapters, goals with deadlines, and the end that a story has when its time is up.

use std::sync::Arc;

use parlour_core::{CharacterId, Step};
use parlour_model::{narration, plot_words};
use parlour_rules::{Binding, Evidence};

use crate::commit::{Commit, Occasion};
use crate::record::{Credit, Gist, Happening, PlotSort, Twist};
use crate::view::View;

/// The name of the ending that a story has if none of its author's fits.
const TIME_UP: &str = "Time is up";

/// The first chapter from some place on that is in the lead's story.
fn next_chapter(view: View, from: usize) -> Option<usize> {
    let chapters = &view.program.drama.chapters;
    (from..chapters.len()).find(|&at| {
        chapters[at].is_for(view.course().lead) || (chapters[at].lead.is_none() && !chapters[at].needs_a_lead)
    })
}

/// Begins the story again from its first chapter, unless it is in that already.
pub(crate) fn open_first_chapter(commit: &mut Commit) {
    let (view, in_hand) = (commit.view(), commit.view().course().chapter.map(|(at, _)| at));
    if let Some(first) = next_chapter(view, 0).filter(|&first| Some(first) != in_hand) {
        open(commit, first, view.now(), Vec::new());
    }
}

fn open(commit: &mut Commit, at: usize, since: Step, evidence: Vec<Evidence>) {
    let (program, before) = (commit.program, commit.course().chapter.replace((at, since)));
    let (chapter, written) = (&program.drama.chapters[at], &program.model.drama.chapters[at]);
    if !chapter.cast.is_empty() || before.is_some_and(|(before, _)| !program.drama.chapters[before].cast.is_empty()) {
        let authors = |person: &CharacterId| person.index() < program.model.characters.len();
        for person in commit.view().cast().filter(authors).collect::<Vec<_>>() {
            let is_in = chapter.cast.is_empty() || chapter.cast.contains(&person) || Some(person) == chapter.lead;
            commit.set_offstage(person, !is_in);
        }
    }
    let twist = Twist { is_opening: true, ..Twist::of(PlotSort::Chapter) };
    let gist = Gist::handed(narration::TRIGGER, [written.called.as_plain().unwrap_or(&written.name.text)]);
    commit.happen(Occasion {
        scene: Some(chapter.scene),
        evidence,
        ..Occasion::new(twist.into(), Binding::EMPTY, gist)
    });
}

/// Between two steps, goes on to the next chapter if this one is over. After the last, time is up. If a player has yet to
/// answer, it runs over by one step at most.
pub(crate) fn turn_chapter(commit: &mut Commit, next_step: Step, is_answer_due: bool) {
    let (view, Some((at, _))) = (commit.view(), commit.view().course().chapter) else { return };
    let (reader, end) = (view.reader(view.facts()), view.course().chapter_end(view).unwrap_or(Step::MAX));
    let until = view.program.drama.chapters[at].until.as_ref();
    let met = until.and_then(|until| Some(reader.evidence(until, &reader.first(until, &Binding::EMPTY)?)));
    if met.is_some() || next_step > end || (next_step == end && !is_answer_due) {
        match next_chapter(view, at + 1) {
            Some(next) => open(commit, next, next_step, met.unwrap_or_default()),
            None => commit.course().is_time_up = true,
        }
    }
}

pub(crate) fn is_chapter_overrunning(view: View) -> bool {
    view.course().ending.is_none() && view.course().chapter_end(view).is_some_and(|end| view.now() >= end)
}

/// Ends a story whose time is up, and says whether it had to.
pub(crate) fn end_untold(commit: &mut Commit) -> bool {
    let is_untold = commit.course().is_time_up && commit.course().ending.is_none();
    if is_untold {
        let credit = Credit { id: format!("ending/{TIME_UP}"), name: TIME_UP.to_owned(), ..Credit::default() };
        let occasion = Occasion::new(Happening::Trigger, Binding::EMPTY, Gist::phrase(plot_words::TIME_UP));
        let event = commit.record(Occasion { credit: Some(Arc::new(credit)), ..occasion });
        commit.course().ending = Some((TIME_UP.to_owned(), event));
    }
    is_untold
}

/// Whether a goal's deadline has passed without its being won.
pub fn is_lost(view: View, goal: usize) -> bool {
    view.program.model.story_goals[goal].within.is_some_and(|within| view.now() >= within.into())
        && !view.course().won.contains(&goal)
}

/// A goal is won for as long as its needs hold. One with a deadline stays won.
pub(crate) fn review_goals(commit: &mut Commit) {
    for (at, (needs, goal)) in commit.program.drama.goals.iter().zip(&commit.program.model.story_goals).enumerate() {
        let (view, Some(needs)) = (commit.view(), needs) else { continue };
        // Someone who has chapters of their own has their goals only in those.
        let player = goal.player.as_ref().and_then(|player| view.roster().find_named(&player.text));
        let is_anothers =
            player != view.course().lead && view.program.drama.chapters.iter().any(|chapter| chapter.is_for(player));
        let is_open = !is_anothers && !is_lost(view, at);
        if is_open && needs.iter().all(|need| view.reader(view.facts()).first(need, &Binding::EMPTY).is_some()) {
            commit.course().won.insert(at);
        } else if goal.within.is_none() {
            commit.course().won.remove(&at);
        }
    }
}
