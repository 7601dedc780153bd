//! Roles, scenes and norms.

use parlour::{EventKind, Verdict};

use crate::life::{LANE, assert_holds, lane, source, steps};
use crate::{assert_problem, play, problems, world};

const RITE: &str = "role priest, novice\ncharacter Ada is priest\ncharacter Ben is novice\ncharacter Cy\naction chant(x)\n  at well\naction pray(x)\n  at well\n\
    scene rite at well\n  priest, novice may enter\n  anyone may leave in waiting\n  in waiting, priest may chant, then praying\n  in praying, anyone may pray\n";

#[test]
fn a_scene_keeps_people_out_in_and_in_turn() {
    let mut world = lane(&format!(
        "{RITE}  in praying, after 30 minutes, then waiting\n\
        goal lead(x) when priest(x)\n  at most once in 1 day\n  plan\n    wait 40 minutes\n    do chant\n\
        goal attend(x) when not priest(x)\n  at most once in 1 day\n  plan\n    do pray\n    go to home\n"
    ));
    let events = play(&mut world, 60);
    let [chant, pray] = ["chant", "pray"].map(|name| steps(&events, EventKind::Activity, name));
    assert!(chant.len() == 1 && pray.len() == 1 && (0..=1).contains(&(pray[0] - chant[0])), "{chant:?} {pray:?}");
    assert!(events.iter().any(|own| own.text == "Cy could not attend: it was not allowed."));
    assert_holds(&world, "Ben is in rite during praying, Cy is at home");
    world.order("Cy", "go to well").unwrap();
    assert_eq!(steps(&play(&mut world, 40), EventKind::Breach, "rite").len(), 1);
    assert_holds(&world, "Ben is at home, Ada is in rite during waiting, Ada feels reproach at Cy");
}

#[test]
fn a_scene_begins_in_the_first_state_in_which_something_happens() {
    let world = lane(
        "character Ada\nscene night at home\n  anyone may leave in morning\n  in dark, after 1 hour, then morning\n",
    );
    assert_holds(&world, "Ada is in night during dark");
}

#[test]
fn check_finds_a_scene_with_no_way_out() {
    assert_problem(
        &problems(&source(&format!("{LANE}{RITE}"))),
        "own.parlour:19",
        "the role `priest` has no way out of `rite` once it is in `praying`",
    );
}

#[test]
fn an_obligation_is_met_once_or_breached_on_time() {
    let homage = "role king\ncharacter Ada is king\ncharacter Ben\naction bow(x, y)\nnorm \"homage\"\n  obliges x to bow to y within 10 minutes when king(y), x is near y\n";
    assert_eq!(steps(&play(&mut lane(homage), 50), EventKind::Activity, "bow"), [0]);
    let mut world = lane(homage);
    world.set_player("Ben", true).unwrap();
    assert_eq!(steps(&play(&mut world, 50), EventKind::Breach, "homage"), [10]);
    assert_holds(&world, "Ada feels reproach at Ben, liking(Ada, Ben) < 0");
}

#[test]
fn norms_and_roles_work_in_a_world_of_turns() {
    let mut world = world(
        "role fool\n  related to lord by 0.3\nrole lord\nat start\n  fool(Ann), lord(Bo)\nexchange jeer(x, y)\n  x prefers +1\n  accepted\n    y becomes fool\n\
        norm \"manners\"\n  forbids x to jeer\n  permits x to jeer when x is Ann\n",
    );
    assert_holds(&world.fork(), "Bo relates to Ann by 0.3, not Bo relates to Ann by 0.4, not Cy relates to Di by 0.1");
    assert!(
        play(&mut world.fork(), 12)
            .iter()
            .filter(|own| own.kind == EventKind::Exchange)
            .all(|own| own.actor.as_deref() == Some("Ann"))
    );
    assert_eq!(world.why_not("jeer", "Cy", "Bo").unwrap().verdict, Verdict::Barred);
    assert_eq!(steps(&world.perform("jeer", "Cy", "Bo").unwrap(), EventKind::Breach, "manners"), [0]);
    assert_holds(&world, "fool(Bo), not lord(Bo), Bo relates to Ann by 1, Di feels reproach at Cy");
}

#[test]
fn a_role_flows_from_one_scene_only_into_the_one_that_it_may() {
    let visits = |origin: &str| {
        let mut world = lane(&format!(
            "character Ada\nscene rising at home\n  anyone may enter\nscene rite at well\n  anyone may enter from {origin}\n\
             goal visit(x)\n  at most once in 1 day\n  plan\n    go to well\n"
        ));
        play(&mut world, 60);
        world.holds("Ada is at well").unwrap()
    };
    assert_eq!([visits("rising"), visits("rite")], [true, false]);
}
