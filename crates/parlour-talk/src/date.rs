//! `<date>` and `<interval>`, in English and for a time that the host gives.

use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::strtime::{BrokenDownTime, Config, Meridiem};
use jiff::tz::Offset;
use jiff::{Timestamp, Unit};

/// What `<interval>` expects if it names no format.
pub(crate) const USUAL_DAY: &str = "%B %d, %Y";

/// A `jformat`, which is a pattern of Java's `SimpleDateFormat`, as a format of `strftime`'s.
pub(crate) fn of_java(pattern: &str) -> String {
    let (mut format, mut rest, mut is_quoted) = (String::new(), pattern, false);
    while let Some(letter) = rest.chars().next() {
        let (run, after) = rest.split_at(rest.len() - rest.trim_start_matches(letter).len());
        rest = after;
        let field = match (letter, run.len()) {
            ('\'', count) => {
                is_quoted ^= count % 2 == 1;
                &run[..count / 2]
            }
            ('%', _) => &run.repeat(2),
            _ if is_quoted => run,
            ('y' | 'Y', 2) => "%y",
            ('y' | 'Y', _) => "%Y",
            ('M' | 'L', count) => ["%-m", "%m", "%b", "%B"][count.min(4) - 1],
            ('E', count) => ["%a", "%A"][usize::from(count > 3)],
            ('d', 1) => "%-d",
            ('H' | 'k', 1) => "%-H",
            ('h' | 'K', 1) => "%-I",
            ('m', 1) => "%-M",
            ('s', 1) => "%-S",
            ('d', _) => "%d",
            ('H' | 'k', _) => "%H",
            ('h' | 'K', _) => "%I",
            ('m', _) => "%M",
            ('s', _) => "%S",
            ('D', _) => "%-j",
            ('w', _) => "%-V",
            ('u', _) => "%u",
            ('a', _) => "%p",
            ('S', _) => "%3f",
            ('z' | 'Z' | 'X', _) => "%z",
            _ => run,
        };
        format += field;
    }
    format
}

/// With the fields that depend on a locale written out.
fn in_english(format: &str) -> String {
    let written_out =
        |part: &str| part.replace("%c", "%a %b %d %X %Y").replace("%x", "%m/%d/%y").replace("%X", "%H:%M:%S");
    format.split("%%").map(written_out).collect::<Vec<_>>().join("%%")
}

fn civil(seconds: i64, offset: Offset) -> Option<DateTime> {
    Some(offset.to_datetime(Timestamp::from_second(seconds).ok()?))
}

/// Seconds since 1970, so many hours east of Greenwich, in a format of `strftime`'s.
pub(crate) fn formatted(seconds: i64, hours: f64, format: &str) -> Option<String> {
    let offset = Offset::from_seconds((3600.0 * hours) as i32).ok()?;
    let mut time = BrokenDownTime::from(civil(seconds, offset)?);
    time.set_offset(Some(offset));
    time.to_string_with_config(&Config::new().lenient(true), in_english(format)).ok()
}

/// What a format leaves out is as it was at the start of 1970.
fn parsed(text: &str, format: &str) -> Option<DateTime> {
    let time = BrokenDownTime::parse(in_english(format).replace("%-", "%"), text.trim()).ok()?;
    let hour = time.hour().unwrap_or(0);
    let hour = time.meridiem().map_or(hour, |half| hour % 12 + if half == Meridiem::PM { 12 } else { 0 });
    let partial = || Date::new(time.year().unwrap_or(1970), time.month().unwrap_or(1), time.day().unwrap_or(1));
    let day = time.to_date().or_else(|_| partial()).ok()?;
    let local = day.to_datetime(Time::new(hour, time.minute().unwrap_or(0), time.second().unwrap_or(0), 0).ok()?);
    Some(Offset::UTC.to_datetime(time.offset().unwrap_or(Offset::UTC).to_timestamp(local).ok()?))
}

/// How many whole years, days or the like lie between two dates.
pub(crate) fn interval(from: &str, to: &str, format: &str, style: &str) -> Option<i64> {
    let (from, to) = (parsed(from, format)?, parsed(to, format)?);
    let seconds = match style.trim().to_lowercase().trim_end_matches('s') {
        "year" => return Some(from.until((Unit::Year, to)).ok()?.get_years().into()),
        "month" => return Some(from.until((Unit::Month, to)).ok()?.get_months().into()),
        "week" => 7 * 86_400,
        "day" => 86_400,
        "hour" => 3600,
        "minute" => 60,
        "second" => 1,
        _ => return None,
    };
    Some(from.duration_until(to).as_secs() / seconds)
}
