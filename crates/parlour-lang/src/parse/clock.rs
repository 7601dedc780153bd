//! A world's clock. It is read first, since every other length of time depends on it.

use parlour_model::{Clock, DAYS_A_YEAR, Number, Problem, World};

use crate::syntax::{Block, Cursor, Kind, Parsed};

pub(super) const LINES: [&str; 2] = ["a day lasts", "the day starts at"];
pub(crate) const USUAL_CLOCK: Clock =
    Clock { steps_a_day: 4800, steps_a_second: Number::whole(4), start: 6 * 60, days_a_year: DAYS_A_YEAR };
const STEPS_A_DAY: std::ops::RangeInclusive<f64> = 24.0..=5_000_000.0;

/// What follows `a day lasts`, if that is a number of turns.
pub(super) fn day_in_turns(mut cursor: Cursor) -> Option<Parsed<u32>> {
    (cursor.eat(LINES[0]) && (cursor.is(1, "turns") || cursor.is(1, "turn"))).then(|| cursor.turns(1))
}

/// What counts the days, if this is a world of turns that has them.
pub(super) fn find_calendar(blocks: &[Block]) -> Option<Clock> {
    let mut lines = blocks.iter().find(|block| block.tokens[0].is("world"))?.children.iter();
    lines.find_map(|line| day_in_turns(line.cursor())?.ok()).map(Clock::of_turns)
}

pub(super) fn find(blocks: &[Block], problems: &mut Vec<Problem>) -> Option<Clock> {
    let (mut clock, mut day, mut other) = (USUAL_CLOCK, None, None);
    for line in &blocks.iter().find(|block| block.tokens[0].is("world"))?.children {
        let mut read = |cursor: &mut Cursor| -> Parsed<()> {
            if day_in_turns(*cursor).is_some() {
                return Ok(());
            } else if cursor.eat(LINES[0]) {
                let units = [
                    ("seconds", 1.0),
                    ("second", 1.0),
                    ("minutes", 60.0),
                    ("minute", 60.0),
                    ("hours", 3600.0),
                    ("hour", 3600.0),
                ];
                day = Some((cursor.number()?.to_f64() * cursor.expect_choice(&units)?, line.span()));
                return cursor.finish();
            } else if cursor.eat(LINES[1]) {
                clock.start = cursor.time_of_day()?;
            } else if cursor.is_kind(0, Kind::Number) {
                clock.steps_a_second = cursor.number_from(1, 1000, "the number of steps a second")?;
                cursor.expect_choice(&[("steps a second", ()), ("step a second", ())])?;
            } else {
                return Ok(());
            }
            other = Some(line.span());
            cursor.finish()
        };
        if let Err(problem) = read(&mut line.cursor()) {
            // The usual day stands in, so that one slip does not spoil every length of time in the world.
            day = day.or(Some((20.0 * 60.0, line.span())));
            problems.push(Problem { severity: parlour_model::Severity::Fatal, ..problem });
        }
    }
    problems.extend(other.filter(|_| day.is_none()).map(crate::check::no_clock));
    let (seconds, span) = day?;
    match (seconds * clock.steps_a_second.to_f64()).round() {
        steps if STEPS_A_DAY.contains(&steps) => clock.steps_a_day = steps as u32,
        steps => problems.push(Problem::fatal(
            span,
            format!("a day has from {} to {} steps, and this is {steps}", STEPS_A_DAY.start(), STEPS_A_DAY.end()),
        )),
    }
    Some(clock)
}

/// Gives a world its clock, and defaults that suit real time.
pub(super) fn adopt(clock: Clock, world: &mut World) {
    let (settings, habits, hours) =
        (&mut world.settings, &mut world.opinions.habits, |hours: f64| clock.minutes(60.0 * hours));
    (settings.clock, settings.talk_turns) = (Some(clock), hours(1.0));
    (settings.emotion_half_life, settings.mood_half_life) = (hours(2.0), hours(24.0));
    (habits.reading_turns, habits.candour_turns, habits.grouping_turns) = (Some(hours(24.0)), hours(6.0), hours(6.0));
}
