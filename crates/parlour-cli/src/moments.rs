//! Times as people type them, and as they are shown.

use std::ops::RangeInclusive;

use parlour::{Error, World};

/// `21:00` is the last time that it was that. `day 2 21:00` and a bare step are what they say.
pub fn step_of(world: &World, typed: &str) -> Result<i64, Error> {
    let unreadable =
        || Error::Request(format!("`{typed}` is no time: write it as in `21:00`, `day 2 21:00` or, for a step, `40`"));
    let lowered = typed.to_lowercase();
    let (day, clock) = match lowered.split([' ', ',']).filter(|word| !word.is_empty()).collect::<Vec<_>>()[..] {
        ["day", day, clock] => (Some(day.parse().map_err(|_| unreadable())?), clock),
        [step] | ["step" | "turn", step] if !step.contains(':') => return step.parse().map_err(|_| unreadable()),
        [clock] => (None, clock),
        _ => return Err(unreadable()),
    };
    let parts =
        clock.split_once(':').and_then(|(hour, minute)| Some((hour.parse::<u32>().ok()?, minute.parse::<u32>().ok()?)));
    let (hour, minute) = parts.filter(|&(hour, minute)| hour < 24 && minute < 60).ok_or_else(unreadable)?;
    let minute = 60 * hour + minute;
    let latest = world.time().map_or(1, |now| now.day as u32 - u32::from(minute > now.minute));
    world.step_at(day.unwrap_or(latest), minute)
}

/// In real time, the half hour on each side of it.
pub fn steps_around(world: &World, typed: &str) -> Result<RangeInclusive<i64>, Error> {
    let (step, margin) = (step_of(world, typed)?, world.time().map_or(0, |time| i64::from(time.steps_a_day / 48)));
    Ok(step.saturating_sub(margin)..=step.saturating_add(margin))
}

pub fn text_of(world: &World, step: i64) -> String {
    match world.time_at(step) {
        _ if step < 0 => "before".to_owned(),
        Some(time) => format!("day {}, {time}", time.day),
        None => format!("step {step}"),
    }
}
