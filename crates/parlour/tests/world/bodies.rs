//! Expected values are worked by hand from `docs/bodies.md`.

use parlour::{Options, World};

use crate::life::{assert_holds, lane, source};
use crate::{load, play, world};

const TALK: &str = "exchange hail(x, y)\n  accepted\n    x: \"Hail.\"\n    y: \"Well met.\"\n";

#[test]
fn a_first_liking_comes_of_looks() {
    let mut world = lane(&format!(
        "feature height from short to tall\n  impresses 0.2\n  likeness impresses 0.1\n\
        character Ada\n  looks height 1\ncharacter Ben\n  looks height 0.25\n{TALK}"
    ));
    world.perform("hail", "Ada", "Ben").unwrap();
    assert_holds(&world, "liking(Ben, Ada) = 0.1, liking(Ada, Ben) = -0.2");
    assert_eq!(world.believability("Ben").unwrap().appearance["height"].label, "short");
}

#[test]
fn a_bred_crowd_is_varied_and_near_its_ancestors() {
    let own = "feature nose from snub to hooked\nancestor A: nose 0.3\nancestor B: nose 0.6\ntemplate kin\n  bred from A, B\ngenerate 200 kin\n";
    let world = load(&source(own), &Options::new());
    assert_holds(&world, "no z with nose(z) < 0.15 or nose(z) > 0.75");
    assert_holds(
        &world,
        "at least 15 z with nose(z) < 0.3, at least 15 z with nose(z) > 0.6, at least 15 z with nose(z) > 0.4 and nose(z) < 0.5",
    );
}

fn channels(world: &World, who: &str) -> [Option<String>; 3] {
    world.body(who).map(|body| [body.face, body.posture, body.gesture]).unwrap()
}

#[test]
fn every_channel_follows_what_is_shown_within_the_constraints() {
    let mut world = lane(
        "trait meek\ncharacter Ada is meek\ncharacter Ben\nnever gesture point when meek(x)\ndisplay \"brave face\" when x is Ben\n  x hides fear\n",
    );
    world.set("Ada feels anger 0.8, Ben feels fear 0.8").unwrap();
    assert_eq!(channels(&world, "Ada"), ["scowl", "squared", "fold arms"].map(|own| Some(own.to_owned())));
    assert_eq!(channels(&world, "Ben"), [None, None, None]);
}

#[test]
fn gaze_and_gesture_follow_the_turns_of_a_conversation() {
    let mut world = lane(&format!("character Ada\ncharacter Ben\ncharacter Cy\n{TALK}"));
    let state = |world: &World| {
        ["Ada", "Ben"]
            .map(|who| world.body(who).unwrap())
            .map(|own| format!("{} {}", own.gesture.unwrap(), own.gaze.unwrap_or_default()))
    };
    world.perform("hail", "Ada", "Ben").unwrap();
    assert_eq!(state(&world), ["talk ", "listen Ada"]);
    play(&mut world, 1);
    assert_eq!(state(&world), ["talk Ben", "listen Ada"]);
    play(&mut world, 2);
    assert_eq!(state(&world), ["listen Ben", "talk "]);
    let gazes: std::collections::BTreeSet<_> =
        (0..200).filter_map(|_| world.step().and_then(|_| world.body("Cy")).unwrap().gaze).collect();
    assert_eq!(gazes.len(), 2, "interest moves from one to the other");
}

#[test]
fn awareness_has_what_is_around_and_check_says_what_is_lacking() {
    let mut world = lane(
        "role priest\ncharacter Ada is priest\ncharacter Ben\nobject rope\n  starts with 2 in each well\n\
        action haul(x)\n  at well\n  uses rope there\n  takes 1 hour\n  gesture heave\nscene queue at well\ngoal work(x)\n  plan\n    do haul\n",
    );
    play(&mut world, 20);
    let (around, own, others) = world.believability("Ada").unwrap().awareness;
    assert_eq!(
        (around.objects[0].count, &*around.objects[0].uses[0], &*around.avatars[0].whereabouts.id),
        (2, "haul", "Ben")
    );
    assert_eq!(around.time.unwrap().to_string(), "06:20");
    assert_eq!(
        [own.goals, own.roles, own.gestures, own.plans[0].steps.clone()].concat(),
        ["work", "priest", "heave", "haul"]
    );
    assert_eq!(
        (own.scene.as_deref(), own.state.as_deref(), own.objects_used[0].count),
        (Some("queue"), Some("open"), 1)
    );
    assert_eq!((&*others.in_scene[0], &*others.actions["Ben"], others.objects.len()), ("Ben", "haul", 0));
    let lacks: Vec<_> = world.lacks().into_iter().map(|own| own.0).collect();
    assert_eq!(lacks, ["appearance", "personality", "social_relationships", "consistency", "change"]);
}

#[test]
fn experience_moves_a_personality_only_so_far() {
    let mut world = world(
        "world\n  personality shifts by at most 0.1\ndimension wariness\n  shaped by hope by 0.16\nat start\n  wariness(Ann) = 0.5, Bo feels joy 0.1\n",
    );
    for expected in [0.54, 0.58, 0.6, 0.6] {
        world.set("Ann feels hope 0.5").unwrap();
        assert_eq!(world.feelings("Ann").unwrap().personality["wariness"], expected);
    }
}
