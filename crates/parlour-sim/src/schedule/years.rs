//! Whose turn it is in a history in turns.

use parlour_core::CharacterId;

use crate::view::View;

/// Each person has a turn about once in so many of the days that are played.
const DAYS_BETWEEN_TURNS: i64 = 6;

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
