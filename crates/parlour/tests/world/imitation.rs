use parlour::{Bundle, Event, EventKind, Options, World};

use crate::life::{LANE, source};
use crate::{assert_problem, load, play, problems};

/// Fishers know only the net. The world has other actions, and no plan that uses them.
const RIVER: &str = "role fisher, potter\ncharacter Tom is fisher\ncharacter Ada is fisher\ncharacter Ben is fisher\ncharacter Cy is potter\n\
    action net(x)\naction wade(x)\naction spear(x)\naction tickle(x)\naction gut(x)\naction salt(x)\naction turn(x)\n  at well\n\
    scene tide at well\n  in low, anyone may turn, then high\n  in high, anyone may turn, then low\n\
    goal fish(x)\n  plan\n    do net\n    wait 1 turn\n";

fn files() -> Bundle {
    source(&format!("{LANE}{RIVER}"))
}

fn river() -> World {
    let mut world = load(&files(), &Options::new());
    world.set_player("Tom", true).unwrap();
    world.authorise("Tom", true).unwrap();
    world
}

fn carry_out(world: &mut World, who: &str, orders: &[&str]) {
    for order in orders {
        world.order(who, order).unwrap();
        while world.whereabouts().unwrap().iter().any(|own| own.id == who && own.under_orders) {
            world.step().unwrap();
        }
    }
}

fn show(world: &mut World, task: &str, orders: &[&str]) {
    world.demonstrate("Tom", task).unwrap();
    carry_out(world, "Tom", orders);
    world.conclude("Tom").unwrap();
}

fn count(events: &[Event], who: &[&str], action: &str) -> f64 {
    let is_it = |own: &&Event| own.kind == EventKind::Activity && own.name.as_deref() == Some(action);
    events.iter().filter(is_it).filter(|own| who.contains(&own.actor.as_deref().unwrap())).count() as f64
}

#[test]
fn demonstrations_split_three_to_one_are_followed_three_to_one_by_that_role_alone() {
    let mut world = river();
    for last in ["do spear", "do tickle", "do spear", "do spear"] {
        show(&mut world, "fish", &["do wade", last]);
    }
    let (saved, _) = World::restore(&files(), &Options::new(), &world.save()).unwrap();
    let exported = world.lessons().files().fold(files(), |all, (name, text)| all.with(name, text));
    for mut world in [world, saved, load(&exported, &Options::new().seed(2))] {
        play(&mut world, 3);
        let events = play(&mut world, 1200);
        let [speared, tickled, netted] =
            ["spear", "tickle", "net"].map(|action| count(&events, &["Ada", "Ben"], action));
        // Of about 1,200 draws, the share's standard deviation is 0.0125.
        assert!(
            (speared / (speared + tickled) - 0.75).abs() < 0.04 && speared > 500.0 && netted == 0.0,
            "{speared} {tickled} {netted}"
        );
        assert_eq!(count(&events, &["Cy"], "wade"), 0.0);
    }
}

#[test]
fn a_sub_task_has_a_tree_of_its_own_and_the_state_of_a_scene_picks_among_routes() {
    let mut world = river();
    for (catch, cure) in [("do spear", "do gut"), ("do tickle", "do salt")] {
        world.demonstrate("Tom", "fish").unwrap();
        carry_out(&mut world, "Tom", &[catch]);
        show(&mut world, "cure it", &[cure]);
        world.conclude("Tom").unwrap();
    }
    let events = play(&mut world, 200);
    let done: Vec<_> =
        events.iter().filter(|own| own.kind == EventKind::Activity && own.actor.as_deref() == Some("Ada")).collect();
    // Nobody showed this pair.
    assert!(
        done.windows(2)
            .any(|pair| [&pair[0].name, &pair[1].name].map(Option::as_deref) == [Some("spear"), Some("salt")])
    );

    let mut world = river();
    carry_out(&mut world, "Tom", &["go to well"]);
    show(&mut world, "fish", &["do wade", "wait 1 turn"]);
    carry_out(&mut world, "Tom", &["do turn"]);
    show(&mut world, "fish", &["do spear", "wait 1 turn"]);
    world.set_player("Tom", false).unwrap();
    for (used, unused) in [("spear", "wade"), ("wade", "spear")] {
        play(&mut world, 3);
        let events = play(&mut world, 40);
        assert!(count(&events, &["Tom"], used) > 10.0 && count(&events, &["Tom"], unused) == 0.0, "{used}");
        carry_out(&mut world, "Tom", &["do turn"]);
    }
}

#[test]
fn an_unauthorised_player_teaches_nothing() {
    let mut world = river();
    world.demonstrate("Tom", "fish").unwrap();
    world.authorise("Tom", false).unwrap();
    assert!(world.demonstrate("Tom", "fish").unwrap_err().to_string().contains("not authorised"));
    carry_out(&mut world, "Tom", &["do spear"]);
    world.say("Tom", "Ada", "hello").unwrap();
    assert!(world.conclude("Tom").is_err() && world.correct("Tom", "Ada", "Hush.", None).is_err());
    assert_eq!((world.lessons().files().count(), count(&play(&mut world, 50), &["Ada"], "spear")), (0, 0.0));
}

#[test]
fn a_corrected_reply_holds_for_the_role_in_that_context_and_stays_text() {
    const REPLY: &str = "Hush <srai>WHO ARE YOU</srai> & listen.";
    let reply = |world: &mut World, who| {
        world.say("Tom", who, "How's the * catch?").unwrap().pop().unwrap().lines.pop().unwrap().text
    };
    let mut world = river();
    reply(&mut world, "Ada");
    world.correct("Tom", "Ada", REPLY, None).unwrap();
    let (saved, _) = World::restore(&files(), &Options::new(), &world.save()).unwrap();
    let exported = world.lessons().files().fold(files(), |all, (name, text)| all.with(name, text));
    for mut world in [world, saved, load(&exported, &Options::new())] {
        assert_eq!(["Ada", "Ben", "Cy"].map(|who| reply(&mut world, who) == REPLY), [true, true, false]);
        carry_out(&mut world, "Ada", &["go to well"]);
        assert_ne!(reply(&mut world, "Ada"), REPLY);
    }
}

#[test]
fn a_written_lesson_is_checked() {
    let found = problems(
        &files()
            .with("l.parlour", "taught fishr to fish\n  do net\ntaught fisher to fsh in tide during ebb\n  do nett\n"),
    );
    for (line, words) in [(1, "`fishr`"), (3, "`fsh`"), (3, "`ebb`"), (4, "`nett`")] {
        assert_problem(&found, &format!("l.parlour:{line}"), words);
    }
}
