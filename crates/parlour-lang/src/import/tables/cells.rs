//! What one cell says.

/// A cell's text with its spacing made plain, unless it is one of the marks for a missing value.
pub(super) fn text(cell: &str) -> Option<String> {
    let words: Vec<_> =
        cell.split(|c: char| c.is_whitespace() || c == '\u{200b}').filter(|word| !word.is_empty()).collect();
    let text = words.join(" ");
    // What a spreadsheet writes to keep a cell as text.
    let text = text.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).map_or(text.clone(), str::to_owned);
    let is_missing = ["", "NA", "NaN", "-", "–", "—", "?"].contains(&&*text)
        || ["n/a", "#n/a", "null"].contains(&&*text.to_lowercase());
    (!is_missing).then_some(text)
}

pub(super) enum Reading {
    Number(f64),
    /// Such as 1,234 where both a thousand and more, and one and a bit, would do.
    Ambiguous,
    Word,
}

/// A cell as a number, where those from `low` to `high` are expected.
pub(super) fn number(text: &str, (low, high): (f64, f64)) -> Reading {
    let plain = text.trim_start_matches('\'').replace(['−', '–'], "-").replace(' ', "");
    let plain = plain
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'))
        .map_or(plain.clone(), |owed| format!("-{owed}"));
    let (digits, share) =
        plain.strip_suffix('%').map_or((&*plain, 1.0), |rest| (rest, if high.max(low) <= 1.0 { 0.01 } else { 1.0 }));
    let parse = |text: &str| text.parse::<f64>().ok().filter(|number| number.is_finite()).map(|number| number * share);
    let is_expected = |number: &f64| (low.min(high)..=low.max(high)).contains(number);
    let has_groups = digits
        .split('.')
        .next()
        .is_some_and(|whole| whole.contains(',') && whole.split(',').skip(1).all(|group| group.len() == 3));
    let grouped = parse(&digits.replace(',', ""))
        .filter(|number| has_groups && number.abs() >= 1000.0 * share)
        .filter(is_expected);
    match (parse(&digits.replace(',', ".")), grouped) {
        (Some(decimal), Some(_)) if is_expected(&decimal) => Reading::Ambiguous,
        (_, Some(number)) | (Some(number), None) => Reading::Number(number),
        (None, None) => Reading::Word,
    }
}
