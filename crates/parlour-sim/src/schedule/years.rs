//! Whose turn it is in a history.

use parlour_core::CharacterId;

use crate::view::View;

/// Each person has a turn about once in so many of the days that are played.
const DAYS_BETWEEN_TURNS: i64 = 6;

/// On a map, someone looks for a person to talk to about once in so many hours. They are often asleep or alone.
const HOURS_BETWEEN_TALKS: i64 = 12;

/// Whether they do in a turn that comes once in `span` steps.
pub(super) fn may_talk(view: View, person: CharacterId, span: u32) -> bool {
    let apart =
        view.program.lives.as_ref().map_or(1, |rules| HOURS_BETWEEN_TALKS * rules.hour / i64::from(span.max(1)));
    view.own_stream("talk", person).below(apart.max(1) as usize) == 0
}

pub(super) fn due(view: View) -> Vec<CharacterId> {
    let Some((rules, _)) = view.program.lives.as_ref().zip(view.era().filter(|era| !era.is_winding_down(view.now())))
    else {
        return Vec::new();
    };
    let (draws, hours) = (view.stream("turn"), (DAYS_BETWEEN_TURNS * rules.day / rules.hour) as usize);
    let mut due = Vec::from_iter(view.cast().filter(|&person| view.mix_people(draws, [person]).below(hours) == 0));
    view.roster().put_in_order(&mut due);
    due
}
