//! Finds the time that a sentence speaks of.

use parlour_model::Clock;

use super::lexicon::Weight;
use super::tokens::Token;

const NUMBERS: [&str; 12] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];
const DAY: i64 = 24 * 60;
/// Each part of the day, with the minutes at which it begins and ends.
const PARTS: [(&str, i64, i64); 7] = [
    ("morning", 4 * 60, 12 * 60),
    ("afternoon", 12 * 60, 18 * 60),
    ("evening", 17 * 60, 23 * 60),
    ("night", 19 * 60, 29 * 60),
    ("tonight", 17 * 60, DAY),
    ("noon", 12 * 60, 12 * 60),
    ("midnight", DAY, DAY),
];

fn number(word: &str) -> Option<i64> {
    word.parse()
        .ok()
        .filter(|number| (0..1000).contains(number))
        .or((1..).zip(NUMBERS).find(|own| own.1 == word).map(|own| own.0))
}

/// Such as `9`, `9:30` or `9pm`, as minutes.
fn time_of_day(word: &str) -> Option<i64> {
    let bare = word.trim_end_matches("am").trim_end_matches("pm");
    let (hour, minute) = bare.split_once([':', '.']).unwrap_or((bare, "0"));
    let (hour, minute) = (number(hour).filter(|&hour| hour < 24)?, number(minute).filter(|&minute| minute < 60)?);
    Some(60 * (if word.ends_with("pm") { hour % 12 + 12 } else { hour }) + minute)
}

/// The first and the last step of it, if the world has a clock. Its words become plain in any case.
pub fn take(tokens: &mut [Token], clock: Option<Clock>, now: i64) -> Option<(i64, i64)> {
    let (today, minute) = clock.map_or((1, 0), |clock| clock.time(now));
    let (mut days_back, mut minutes, mut is_exact) = (None, None, false);
    let words = Vec::from_iter(
        tokens.iter().map(|token| if token.named.is_empty() { token.word.clone() } else { String::new() }),
    );
    let word = |at: usize| words.get(at).map_or("", String::as_str);
    for at in 0..tokens.len() {
        let (before, mut length) = (at.checked_sub(1).map_or("", word), 1);
        if word(at) == "yesterday" {
            days_back = Some(1);
        } else if let Some(&(_, from, until)) = PARTS.iter().find(|part| part.0 == word(at) && at > 0) {
            minutes = if is_exact { minutes } else { Some((from, until)) };
            days_back = if before == "last" { Some(1) } else { days_back };
        } else if let Some(unit) = [("minute", 1), ("hour", 60), ("day", DAY)]
            .iter()
            .find(|unit| word(at).starts_with(unit.0) && word(at + 1) == "ago")
        {
            let then = i64::from(minute) - unit.1 * number(before).unwrap_or(1);
            (minutes, days_back) = (Some((then - unit.1 / 2, then + unit.1 / 2)), Some(0));
            tokens[at.saturating_sub(1)].weight = Weight::Filler;
        } else if let Some(time) = time_of_day(word(at))
            .filter(|_| ["at", "around", "about"].contains(&before) || word(at).contains([':', 'm']))
        {
            let time = if word(at + 1) == "pm" { time % 720 + 720 } else { time };
            (minutes, is_exact) = (Some((time, time)), true);
            length += words[at + 1..]
                .iter()
                .take_while(|word| ["pm", "be", "o", "clock", "oclock"].contains(&word.as_str()))
                .count();
        } else {
            continue;
        }
        tokens[at..at + length].iter_mut().for_each(|token| token.weight = Weight::Filler);
    }
    let (mut from, mut until) = minutes.or(days_back.map(|_| (0, DAY)))?;
    let is_late = words.iter().any(|word| ["night", "evening", "tonight", "afternoon"].contains(&word.as_str()));
    if is_exact
        && from < 720
        && (from < 5 * 60) != (is_late && from < 5 * 60 && words.iter().any(|word| word == "night"))
        || (is_exact && is_late && (300..720).contains(&from))
    {
        (from, until) = (from + 720, until + 720);
    }
    // A time that has not yet come today is yesterday's.
    let day = today - days_back.unwrap_or(i64::from(from > i64::from(minute)));
    let (clock, start) = (clock?, (day - 1) * DAY);
    let step = |minute: i64| ((start + minute - i64::from(clock.start)) * i64::from(clock.steps_a_day)).div_euclid(DAY);
    Some((step(from).min(now), step(until).min(now)))
}
