//! Shows a player how their story stands.

use parlour::{EventKind, Goal, World};

use crate::failure::Outcome;
use crate::output::{ASIDE, BOLD, DIM, GOOD, Output, PLAIN, counted};
use crate::view::story::name;

pub fn show_goal(goal: &Goal, won: bool, out: &mut Output) -> Outcome {
    let met = goal.needs.iter().filter(|need| need.met).count();
    let progress = match (won, goal.lost) {
        (true, _) => "won".to_owned(),
        (_, true) => "lost".to_owned(),
        _ => format!("{met} of {}", goal.needs.len()),
    };
    out.line(&[(BOLD, &format!("Goal: {}", goal.name)), (if won { GOOD } else { DIM }, &format!("  ({progress})"))])?;
    goal.about.iter().try_for_each(|about| out.wrapped(&[(PLAIN, "  ")], ASIDE, about))?;
    let mark = |met| if met { (GOOD, "  [x] ") } else { (PLAIN, "  [ ] ") };
    goal.needs.iter().try_for_each(|need| out.wrapped(&[mark(need.met)], PLAIN, &need.text))
}

fn by_when(world: &World, step: i64) -> String {
    world.time_at(step).map_or_else(
        || format!("within {}", counted((step - world.now()).max(0) as usize, "turn")),
        |time| format!("by day {}, {time}", time.day),
    )
}

pub fn show_chapter(world: &World, out: &mut Output) -> Outcome {
    let Some(chapter) = world.course().chapter.filter(|_| world.ending().is_none()) else { return Ok(()) };
    let end =
        chapter.steps_left.map(|left| format!(" It ends {}.", by_when(world, world.now() + left))).unwrap_or_default();
    let moves = if chapter.directed { " You make everyone's moves: type `as NAME`." } else { "" };
    out.say(DIM, &format!("The chapter is \"{}\".{end}{moves}", chapter.name))
}

/// Their deadlines, their own schemes, and the promises that they have made or been made.
pub fn show_commitments(world: &World, player: &str, goals: &[Goal], out: &mut Output) -> Outcome {
    for (goal, deadline) in
        goals.iter().filter(|goal| !goal.won && !goal.lost).filter_map(|goal| Some((goal, goal.deadline?)))
    {
        out.say(DIM, &format!("\"{}\" must be won {}.", goal.name, by_when(world, deadline)))?;
    }
    for plot in world.plots() {
        let (Some(actor), Some(deadline)) = (&plot.actor, plot.deadline) else { continue };
        let (is_mine, when) = (actor == player, by_when(world, deadline));
        let text = match plot.kind {
            EventKind::Scheme if is_mine => format!("You are out to {}, {when}.", plot.text),
            EventKind::Promise if is_mine => format!("You have a promise to keep {when}: {}", plot.text),
            EventKind::Promise if plot.target.as_deref() == Some(player) => {
                format!("{} has a promise to keep {when}: {}", name(world, actor), plot.text)
            }
            _ => continue,
        };
        let next = plot
            .next
            .filter(|next| next.actor == player)
            .map(|next| format!(" Next: `{} {}`.", next.exchange, next.target));
        out.say(PLAIN, &(text + &next.unwrap_or_default()))?;
    }
    Ok(())
}
