//! Shows a player how their story stands.

use parlour::{EventKind, Goal, World};

use crate::failure::Outcome;
use crate::output::{ASIDE, BOLD, DIM, GOOD, Output, PLAIN};
use crate::view::phrases::counted;
use crate::view::story::name;

pub fn show_goal(world: &World, goal: &Goal, won: bool, out: &mut Output) -> Outcome {
    let met = goal.needs.iter().filter(|need| need.met).count();
    let progress = match (won, goal.lost) {
        (true, _) => world.phrase("play.won", &[]),
        (_, true) => world.phrase("play.lost", &[]),
        _ => world.phrase("play.progress", &[&met, &goal.needs.len()]),
    };
    out.line(&[
        (BOLD, &world.phrase("play.goal", &[&goal.name])),
        (if won { GOOD } else { DIM }, &format!("  ({progress})")),
    ])?;
    goal.about.iter().try_for_each(|about| out.wrapped(&[(PLAIN, "  ")], ASIDE, about))?;
    let mark = |met| if met { (GOOD, "  [x] ") } else { (PLAIN, "  [ ] ") };
    goal.needs.iter().try_for_each(|need| out.wrapped(&[mark(need.met)], PLAIN, &need.text))
}

fn by_when(world: &World, step: i64) -> String {
    world.time_at(step).map_or_else(
        || world.phrase("play.within", &[&counted(world, "play.turns", (step - world.now()).max(0) as usize)]),
        |time| world.phrase("play.by_day", &[&world.day_number(time.day), &time]),
    )
}

pub fn show_chapter(world: &World, out: &mut Output) -> Outcome {
    let Some(chapter) = world.course().chapter.filter(|_| world.ending().is_none()) else { return Ok(()) };
    let end = chapter
        .steps_left
        .map(|left| format!(" {}", world.phrase("play.chapter_ends", &[&by_when(world, world.now() + left)])))
        .unwrap_or_default();
    let moves = if chapter.directed { format!(" {}", world.phrase("play.directed", &[])) } else { String::new() };
    out.say(DIM, &world.phrase("play.chapter", &[&chapter.name, &end, &moves]))
}

/// Their deadlines, their own schemes, and the promises that they have made or been made.
pub fn show_commitments(world: &World, player: &str, goals: &[Goal], out: &mut Output) -> Outcome {
    for (goal, deadline) in
        goals.iter().filter(|goal| !goal.won && !goal.lost).filter_map(|goal| Some((goal, goal.deadline?)))
    {
        out.say(DIM, &world.phrase("play.deadline", &[&goal.name, &by_when(world, deadline)]))?;
    }
    for plot in world.plots() {
        let (Some(actor), Some(deadline)) = (&plot.actor, plot.deadline) else { continue };
        let (is_mine, when) = (actor == player, by_when(world, deadline));
        let text = match plot.kind {
            EventKind::Scheme if is_mine => world.phrase("play.out_to", &[&plot.text, &when]),
            EventKind::Promise if is_mine => world.phrase("play.your_promise", &[&when, &plot.text]),
            EventKind::Promise if plot.target.as_deref() == Some(player) => {
                world.phrase("play.their_promise", &[&name(world, actor), &when, &plot.text])
            }
            _ => continue,
        };
        let next = plot
            .next
            .filter(|next| next.actor == player)
            .map(|next| format!(" {}", world.phrase("play.next", &[&next.exchange, &next.target])));
        out.say(PLAIN, &(text + &next.unwrap_or_default()))?;
    }
    Ok(())
}
