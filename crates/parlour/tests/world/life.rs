//! Expected values are worked by hand from `docs/life.md`. A step is a minute here, and people walk a cell in each.

use parlour::{Bundle, Event, EventKind, Layer, Newcomer, Options, Outcome, World};

use crate::{assert_problem, load, play, problems};

pub const CLOCK: &str = "world\n  a day lasts 12 minutes\n  2 steps a second\n";
/// Ten cells lie between the two places.
pub const LANE: &str = "map\n  \"h.........w\"\n  \"...........\"\n  \"h\" is home\n  \"w\" is well\nplace home for each household\nplace well\n";
const POTTERY: &str = "character Ada\nobject water\n  wears out after 3 uses\n  starts with 1 in each home\nobject pot\nneed boredom fills in 1 hour\n\
    action fetch(x)\n  at well\n  makes water\naction unload(x)\n  at home\n  drops water\n\
    action throw(x)\n  at home\n  uses water there\n  makes pot\n  takes 20 minutes\n  boredom(x) = 0\ngoal work(x)\n  achieve boredom(x) down\n";

pub fn source(own: &str) -> Bundle {
    Bundle::new().with("clock.parlour", CLOCK).with("own.parlour", own)
}

pub fn lane(own: &str) -> World {
    load(&source(&format!("{LANE}{own}")), &Options::new())
}

/// The steps of the events of a kind and a name.
pub fn steps(events: &[Event], kind: EventKind, name: &str) -> Vec<i64> {
    events.iter().filter(|own| own.kind == kind && own.name.as_deref() == Some(name)).map(|own| own.step).collect()
}

#[track_caller]
pub fn assert_holds(world: &World, conditions: &str) {
    assert!(world.holds(conditions).unwrap(), "{conditions}: {:#?}", world.whereabouts());
}

#[test]
fn a_need_rises_steadily_and_raises_its_goal_at_the_threshold() {
    let mut world = lane(
        "character Ada\nneed thirst fills in 100 minutes\nat start\n  thirst(Ada) = 0\n\
        goal drink(x)\n  when thirst(x) >= 0.5\n  urged by thirst 10\n  achieve thirst(x) down\naction sip(x)\n  at well\n  thirst(x) = 0\n",
    );
    let events = play(&mut world, 70);
    assert_eq!([steps(&events, EventKind::Goal, "drink"), steps(&events, EventKind::Activity, "sip")], [[50], [59]]);
    assert_holds(
        &world,
        "thirst(Ada) = 0.11, Ada is at well, Ada is not at home, sip(Ada) within 11 minutes, it is between 7:10 and 7:11",
    );
    let goal = &world.why(events[1].id, 1).unwrap().because[0];
    assert_eq!(
        (&*goal.event.lines[0].text, &*goal.facts[0].fact, goal.desire.as_ref().unwrap().total),
        ("The plan: sip.", "thirst(Ada)", 5.0)
    );
}

#[test]
fn the_water_is_gone_after_every_third_pot_and_is_missed_only_when_needed() {
    let mut world = lane(POTTERY);
    let mut events = play(&mut world, 60);
    assert!(
        world.self_awareness("Ada").unwrap().expectations[0].there
            && world.interaction("Ada").unwrap().objects.iter().all(|own| own.object == "pot")
    );
    events.extend(play(&mut world, 200));
    let story: String = events
        .iter()
        .filter_map(|own| match own.kind {
            EventKind::Setback => Some('!'),
            EventKind::Activity => own.name.as_ref()?.chars().next(),
            _ => None,
        })
        .collect();
    assert!(story.starts_with("ttt!futtt!futtt"), "{story}");
}

#[test]
fn an_interrupted_action_goes_on_from_where_it_was() {
    let mut world = lane(POTTERY);
    play(&mut world, 5);
    world.order("Ada", "go to well").unwrap();
    assert_holds(&world, "Ada is pursuing work, Ada is not doing throw");
    // Ten steps there, ten back, of which the last is also the first of the fifteen that are left.
    assert_eq!(steps(&play(&mut world, 35), EventKind::Activity, "throw"), [38]);
}

#[test]
fn a_goal_out_of_reach_says_why_and_is_tried_less_and_less_often() {
    let mut world = lane(
        "character Ada\nobject flour, loaf\naction bake(x)\n  uses up flour\n  makes loaf\ngoal bake(x)\n  achieve x carries loaf\n",
    );
    let events = play(&mut world, 800);
    assert_eq!(steps(&events, EventKind::Setback, "bake"), [0, 15, 45, 105, 225, 465, 705]);
    assert_eq!(events[0].text, "Ada could not bake: there was no way to come by flour.");
}

#[test]
fn a_plan_that_fails_gives_way_to_the_next_and_goals_nest_and_share_the_body() {
    let mut world = lane(
        "character Ada\nobject key\naction unlock(x)\n  uses key\naction knock(x)\n  at well\naction hum(x)\n  needs only voice\n  takes 4 minutes\n\
        action kick(x)\ngoal enter(x)\n  only as a step\n  plan \"key\"\n    x prefers +1\n    do unlock\n  plan \"knock\"\n    do knock\n\
        goal visit(x)\n  at most once in 1 day\n  plan\n    pursue enter\n    wait 5 minutes\n\
        goal sing(x)\n  alongside\n  priority 1\n  at most once in 1 day\n  plan\n    do hum\n    do kick\n",
    );
    let events = play(&mut world, 30);
    let [hum, knock, kick] = ["hum", "knock", "kick"].map(|name| steps(&events, EventKind::Activity, name));
    assert_eq!([hum, knock, kick], [[4], [11], [12]]);
    assert!(events.iter().any(|own| own.text == "Ada made another plan to enter." && own.lines[0].tags == ["knock"]));
}

#[test]
fn two_people_never_take_the_same_object_and_a_tool_is_waited_for() {
    let cast = "character Ada\ncharacter Ben\ncharacter Cy\nobject coin\n  starts with 2 in each well\nobject rope\n  starts with 1 in each well\n";
    let mut world = lane(&format!(
        "{cast}action take(x)\n  at well\n  picks up coin\n  takes 30 minutes\ngoal rich(x)\n  achieve x carries coin\n"
    ));
    play(&mut world, 100);
    assert_holds(&world, "exactly 2 z with z carries coin, no z with z carries coin >= 2");
    let mut world = lane(&format!(
        "{cast}action haul(x)\n  at well\n  uses rope there\n  takes 30 minutes\ngoal haul(x)\n  at most once in 1 day\n  plan\n    do haul\n"
    ));
    let done = steps(&play(&mut world, 120), EventKind::Activity, "haul");
    assert!(done.len() == 3 && done.windows(2).all(|pair| pair[1] - pair[0] >= 29), "{done:?}");
}

#[test]
fn objects_are_worn_stowed_and_passed() {
    let mut world = lane(
        "role smith\ncharacter Ada\ncharacter Ben is smith\nobject hat\n  carried by each smith\nobject cup\n\
        action ask(x, y)\n  gets hat from y\naction don(x)\n  wears hat\naction doff(x)\n  takes off hat\n  makes 2 cup\naction hand(x, y)\n  gives cup to y\n\
        goal dress(x)\n  when not smith(x)\n  at most once in 1 day\n  achieve x wears hat\n",
    );
    play(&mut world, 5);
    assert_holds(&world, "Ada wears hat, Ada carries hat = 1, not Ben carries hat, ask(Ada, Ben)");
    for order in ["do doff", "do hand to Ben"] {
        world.order("Ada", order).and_then(|_| world.step()).unwrap();
    }
    assert_holds(&world, "not Ada wears hat, Ada carries hat, Ada carries cup = 1, Ben carries cup = 1");
    let holds: Vec<_> = world.self_awareness("Ada").unwrap().objects_used.into_iter().map(|own| own.hold).collect();
    assert_eq!(holds.iter().filter(|own| *own == "stowed").count(), 1, "{holds:?}");
}

#[test]
fn a_host_can_do_the_navigating() {
    let mut world = lane(
        "character Ada\ncharacter Ben\naction sip(x)\n  at well\ngoal drink(x)\n  when x is Ada\n  at most once in 1 day\n  plan\n    do sip\n",
    );
    world.set_navigation(true).unwrap();
    play(&mut world, 30);
    let asked = |world: &World| world.errands().unwrap().pop().unwrap();
    let answer =
        |world: &mut World, outcome| world.report(asked(world).id, outcome).and_then(|()| world.step()).unwrap();
    assert_eq!(
        (asked(&world).to, asked(&world).place.as_deref(), world.interaction("Ada").unwrap().position),
        (Some((10, 0)), Some("well"), (0, 0))
    );
    answer(&mut world, Outcome::Interrupted);
    world.step().unwrap();
    answer(&mut world, Outcome::Done);
    assert_eq!(asked(&world).action.as_deref(), Some("sip"));
    assert_eq!(answer(&mut world.fork(), Outcome::Failed)[0].text, "Ada could not drink: the game would not have it.");
    assert_eq!(answer(&mut world, Outcome::Done)[0].kind, EventKind::Activity);
    assert_holds(&world, "Ada is at well, not Ada is near Ben");
    world.set_near("Ada", Some(&["Ben"])).unwrap();
    assert_holds(&world, "Ada is near Ben, Ada sees Ben");
    let refused = [
        world.report(1, Outcome::Done),
        world.place("Ada", (11, 0)),
        world.place("Ada", (i32::MAX, i32::MAX)),
        world.order("Ada", "go to moon").map(drop),
    ];
    assert!(refused.iter().all(Result::is_err) && crate::world("").whereabouts().is_err());
}

#[test]
fn a_save_goes_on_the_same_and_an_edit_keeps_what_people_carry() {
    let (bundle, mut world) = (source(&format!("{LANE}{POTTERY}")), lane(POTTERY));
    for _ in 0..40 {
        play(&mut world, 3);
        let (mut copy, migration) = World::restore(&bundle, &Options::new(), &world.save()).unwrap();
        assert_eq!((play(&mut copy, 30), migration.notes), (play(&mut world.fork(), 30), vec![]));
    }
    for edited in [
        format!("{LANE}object hat\naction nap(x)\n{POTTERY}"),
        format!("{}{POTTERY}", LANE.replace("h.....", "....h.")),
    ] {
        let mut copy = world.fork();
        assert!(!copy.reload(&source(&edited)).unwrap().notes.is_empty());
        assert_holds(&copy, "Ada carries pot = 4, Ada is not doing throw");
        play(&mut copy, 60);
        assert_holds(&copy, "Ada carries pot > 4");
    }
}

#[test]
fn newcomers_move_in_and_leavers_let_go() {
    let mut world = lane(POTTERY);
    play(&mut world, 5);
    world.add(Newcomer::new("Ben")).and_then(|_| world.remove("Ada")).unwrap();
    assert_eq!(steps(&play(&mut world, 21), EventKind::Activity, "throw"), [24]);
    let mut still = load(&source(&format!("{LANE}{POTTERY}")), &Options::new().without(Layer::Life));
    let before = still.fact("boredom(Ada)").unwrap();
    assert!(play(&mut still, 50).is_empty() && still.fact("boredom(Ada)").unwrap() == before);
}

#[test]
fn check_finds_what_would_stop_a_day() {
    for (own, line, words) in [
        ("object pot\ngoal g(x)\n  achieve x carries pot\n", 4, "no action achieves this"),
        ("goal g(x)\n  priority 1\n", 2, "this goal has no plan"),
        ("object pot\naction a(x)\n  drops pot\n", 4, "does not say where"),
        ("goal g(x)\n  plan\n    go to moon\n", 4, "no place named `moon`"),
        ("goal g(x)\n  plan\n    flee from y\n", 4, "expected the second role"),
        ("need glory fills in 0 hours\n", 2, "more than nothing"),
        ("object ink\naction a(x)\n  uses ink\n", 4, "nothing makes `ink`"),
        (
            "place inn\naction a(x)\nscene s at inn\n  in one, anyone may a, then twoo\n  in two, after 1 hour, then one\n",
            6,
            "is `twoo` meant",
        ),
        ("need glory\n", 2, "how fast it rises"),
        ("place inn\nat start\n  Ada is at inn\n", 4, "only by what people do"),
        ("trigger \"t\" when it is between 25:00 and 3:00\n", 2, "from 0:00 to 24:00"),
    ] {
        assert_problem(&problems(&source(&format!("character Ada\n{own}"))), &format!("own.parlour:{line}"), words);
    }
    for own in ["place inn\n", "status tipsy lasts 2 hours\n", "trigger \"t\" when x sees y\n"] {
        assert_problem(&problems(&crate::bundle(own)), "own.parlour:1", "runs in real time");
    }
}

#[test]
fn an_action_with_only_an_end_lasts_until_then() {
    let mut world = lane(
        "character Ada\naction watch(x)\n  until it is between 7:00 and 7:01\ngoal keep_watch(x)\n  plan\n    do watch\n",
    );
    assert_eq!(steps(&play(&mut world, 100), EventKind::Activity, "watch"), [60]);
}
