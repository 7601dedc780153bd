//! People skip the glances and the turns that could come to nothing, and miss nothing by it.

use parlour::{Bundle, EventKind, Options, World};
use proptest::prelude::*;

use crate::{load, play};

/// An hour is 20 steps, and a glance comes at every other.
const TOWN: &str = "world\n  edition 0.2\n  a day lasts 2 minutes\n  the day starts at 6:00\n\
                    map\n  \"ww..........\"\n  \"............\"\n  \"..........ff\"\n  \"w\" is well\n  \"f\" is field\n\
                    place well\nplace field\nneed thirst fills in 10 hours\nstatus sore lasts 2 hours\nrole king\n\
                    character Ann\ncharacter Bo\ncharacter Cy is king\n\
                    action draw(x)\n  at well\n  takes 10 minutes\n  thirst(x) = 0\n\
                    action dig(x)\n  at field\n  takes 3 hours\n  until it is between 12:00 and 12:30\n  sore(x)\n\
                    action sit(x)\n  takes 1 hour\n";

const CONDITIONS: [&str; 14] = [
    "thirst(x) > 0.3",
    "thirst(x) < 0.2",
    "sore(x)",
    "not sore(x)",
    "dig(x) within 2 hours",
    "not draw(x) within 90 minutes",
    "draw(x) at least 2 times within 5 hours",
    "it is between 9:00 and 13:00",
    "not it is between 22:00 and 8:00",
    "(thirst(x) > 0.5 or it is between 15:00 and 16:00)",
    "x is at well",
    "not sore(Bo)",
    "sore(x) ended within 1 hour",
    "x sees z within 3, king(z)",
];

fn files(source: &str) -> Bundle {
    Bundle::new().with("town.parlour", format!("{TOWN}{source}"))
}

#[test]
fn someone_sets_out_within_half_a_second_of_a_need_or_an_hour_coming() {
    // Thirst gains 0.005 in a step, and 15:00 is nine hours after the start.
    for (condition, due) in [("thirst(x) > 0.5", 101), ("it is between 15:00 and 16:00", 180)] {
        let goal =
            format!("at start\n  thirst(Ann) = 0\ngoal go(x)\n  when x is Ann, {condition}\n  plan\n    do draw\n");
        let events = play(&mut load(&files(&goal), &Options::new()), 200);
        let set_out = events.iter().find(|event| event.kind == EventKind::Goal).unwrap().step;
        assert!((due..due + 2).contains(&set_out), "{condition}: {set_out}");
    }
}

#[test]
fn an_action_stands_still_during_a_gathering_whether_or_not_the_game_is_saved() {
    let talk = "  then\n    a: \"Hear me.\"\n  then\n    b: \"No.\"\n".repeat(3);
    let files = files(&format!(
        "goal toil(x)\n  plan\n    do dig\ngathering vote at field, each day at 7:30\n  cast a when a is Ann\n  cast b when b is Bo\n{talk}"
    ));
    let mut world = load(&files, &Options::new());
    let events = play(&mut world.fork(), 200);
    let opening = events.iter().find(|event| event.kind == EventKind::Gathering).unwrap().step as usize;
    play(&mut world, opening + 2);
    let mut restored = World::restore(&files, &Options::new(), &world.save()).unwrap().0;
    assert_eq!(play(&mut world, 150), play(&mut restored, 150));
}

fn goal() -> impl Strategy<Value = String> {
    let conditions = prop::sample::subsequence(&CONDITIONS[..], 1..3);
    let action = prop::sample::select(&["do draw", "do dig", "do sit", "wander"][..]);
    (conditions, 0..4, action, any::<bool>()).prop_map(|(conditions, priority, action, is_about_a_king)| {
        let (other, seen) = if is_about_a_king { (", y", ", x sees y within 4, king(y)") } else { ("", "") };
        format!("(x{other})\n  when {}{seen}\n  priority {priority}\n  plan\n    {action}\n", conditions.join(", "))
    })
}

proptest! {
    #![proptest_config(crate::mutations::costly(16))]

    /// A save has nothing of what has been foreseen, so a game that is opened afresh every few steps skips little.
    #[test]
    fn foresight_changes_no_story(goals in prop::collection::vec(goal(), 2..6), seed in 1..100_u64) {
        let files = files(&String::from_iter(goals.iter().zip(0..).map(|(goal, at)| format!("goal g{at}{goal}"))));
        let mut world = load(&files, &Options::new().seed(seed));
        let mut forgetful = world.fork();
        for step in 0..300 {
            if step == 77 {
                for each in [&mut world, &mut forgetful] {
                    each.set("thirst(Ann) = 0.9, sore(Cy)").unwrap();
                }
            }
            if step % 7 == 0 {
                forgetful = World::restore(&files, &Options::new(), &forgetful.save()).unwrap().0;
            }
            prop_assert_eq!(world.step().unwrap(), forgetful.step().unwrap());
        }
        prop_assert_eq!(world.full_digest(), forgetful.full_digest());
    }
}
