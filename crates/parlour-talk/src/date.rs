//! `<date>`, for a time that the host gives.

const DAYS: [&str; 7] = ["Thursday", "Friday", "Saturday", "Sunday", "Monday", "Tuesday", "Wednesday"];
const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
/// Four hundred years, after which the calendar repeats.
const CYCLE: i64 = 146_097;

/// The year, and the month and the day from 0.
fn calendar(days: i64) -> (i64, usize, i64) {
    let is_leap = |year: i64| i64::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
    let (mut year, mut month, mut day) = (1970 + 400 * days.div_euclid(CYCLE), 0, days.rem_euclid(CYCLE));
    loop {
        let length = [31, 28 + is_leap(year), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month];
        if day < length {
            return (year, month, day);
        }
        (day, year, month) = (day - length, year + i64::from(month == 11), (month + 1) % 12);
    }
}

/// Seconds since 1970 in a format of `strftime`'s, in English.
pub(crate) fn formatted(seconds: i64, format: &str) -> String {
    let (days, second) = (seconds.div_euclid(86_400), seconds.rem_euclid(86_400));
    let ((year, month, day), hour, weekday) = (calendar(days), second / 3600, DAYS[days.rem_euclid(7) as usize]);
    let (mut text, mut letters, two) = (String::new(), format.chars(), |number: i64| format!("{number:02}"));
    while let Some(letter) = letters.next() {
        text += &match letters.clone().next().filter(|_| letter == '%').and_then(|_| letters.next()) {
            Some('A') => weekday.to_owned(),
            Some('a') => weekday[..3].to_owned(),
            Some('B') => MONTHS[month].to_owned(),
            Some('b') => MONTHS[month][..3].to_owned(),
            Some('Y') => year.to_string(),
            Some('y') => two(year % 100),
            Some('m') => two(month as i64 + 1),
            Some('d') => two(day + 1),
            Some('H') => two(hour),
            Some('I') => two((hour + 11) % 12 + 1),
            Some('M') => two(second / 60 % 60),
            Some('S') => two(second % 60),
            Some('p') => if hour < 12 { "AM" } else { "PM" }.to_owned(),
            Some('x') => formatted(seconds, "%m/%d/%y"),
            Some('X') => formatted(seconds, "%H:%M:%S"),
            Some('c') => formatted(seconds, "%a %b %d %X %Y"),
            other => other.unwrap_or(letter).to_string(),
        };
    }
    text
}
