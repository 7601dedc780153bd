use parlour_model::Problem;

/// Longer names are not typing slips, and comparing them is slow.
const LONGEST: usize = 80;

/// The known name that is most like `name`, if any is close enough to be what was meant.
pub fn closest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let simplify = |text: &str| text.to_lowercase().replace([' ', '-'], "_");
    let wanted = simplify(name);
    let allowed = (wanted.chars().count() / 3).max(1);
    let plausible =
        known.into_iter().filter(|other| name.len() <= LONGEST && other.len().abs_diff(name.len()) <= 4 * allowed);
    let measured = plausible.map(|other| (strsim::osa_distance(&wanted, &simplify(other)), other));
    measured
        .filter(|(distance, _)| *distance <= allowed && *distance < wanted.chars().count())
        .min()
        .map(|(_, other)| other)
}

/// Adds "did you mean", if one of the known names is close.
pub(crate) fn suggest<'a>(problem: Problem, name: &str, known: impl IntoIterator<Item = &'a str>) -> Problem {
    match closest(name, known) {
        Some(meant) => problem.help(format!("did you mean `{meant}`?")),
        None => problem,
    }
}
