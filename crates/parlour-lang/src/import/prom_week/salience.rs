//! The original's points for how specific an outcome is.

use parlour_model::Number;

use super::xml::Xml;

const DRAMATIC: [&str; 3] = ["dating", "enemies", "cheating on"];
/// The traits of the two guest characters, whose own scenes always win.
const GUESTS: [&str; 2] = ["trip", "grace"];
/// The lower test of a middle band has the points, so that the band counts once.
const TOP_OF_MIDDLE_BAND: Number = Number::whole(67);
const UNREWARDED_MARKER: &str = "ss1_act1";

fn points(predicate: &Xml) -> i64 {
    let is_among =
        |attribute: &str, names: &[&str]| predicate.word(attribute).is_some_and(|name| names.contains(&name.as_str()));
    let (given, unless_negated) = (
        |attribute| i64::from(predicate.get(attribute).is_some()),
        |points| if predicate.flag("negated") { 1 } else { points },
    );
    match predicate.word("type").unwrap_or_default().as_str() {
        sort @ ("relationship" | "status") => unless_negated(3) + 3 * i64::from(is_among(sort, &DRAMATIC)),
        "trait" => unless_negated(4) + 10_000 * i64::from(is_among("trait", &GUESTS)),
        "network" if is_among("comparator", &["lessthan"]) && predicate.number("value") == Ok(TOP_OF_MIDDLE_BAND) => 0,
        "network" => 2,
        "ckbentry" => 3 + given("first") * given("second") + given("label"),
        _ => 8 + 2 * given("first") * given("second"),
    }
}

pub(super) fn salience(conditions: &[Xml], changes: &[Xml]) -> Number {
    let is_marker = |label: &String| label.starts_with("ss") && label.contains("_act") && label != UNREWARDED_MARKER;
    let markers = changes.iter().filter_map(|change| change.word("label")).filter(is_marker).count() as i64;
    Number::whole(conditions.iter().map(points).sum::<i64>() + 6 * markers)
}
