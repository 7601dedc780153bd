//! Budgets, people who live coarsely, and skipped time.

use parlour::{EventKind, Incident, Locations, Options, Question, Stretch, World, samples};

use crate::{assert_refused, load, play, world};

/// A minute is a step.
const WORK: &str = "world\n  edition 0.2\n  a day lasts 6 minutes\npersonal score made from 0 to 1000\n\
                    goal toil(x)\n  plan\n    do make\n    do make\naction make(x)\n  takes 40 minutes\n  made(x) += 1\n";

fn made(world: &World, id: &str) -> f64 {
    world.read_fact(world.fact_handle("made").unwrap(), world.person_handle(id).unwrap(), None).unwrap()
}

#[test]
fn work_takes_as_long_skipped_or_far_off_as_it_does_stepped() {
    let (mut stepped, mut skipped) = (world(WORK), world(WORK));
    stepped.set_far(&["Bo"], true).unwrap();
    play(&mut stepped, 1440);
    skipped.skip(Stretch::days(1)).unwrap();
    assert_eq!(skipped.now(), 1440);
    // A day has room for 36, less the moments between one goal and the next.
    for count in [made(&stepped, "Ann"), made(&stepped, "Bo"), made(&skipped, "Ann")] {
        assert!((35.0..=36.0).contains(&count), "{count}");
    }
}

#[test]
fn a_budget_spreads_a_rush_over_steps_and_nobody_loses_their_time() {
    let mut world = world(&format!("{WORK}template hand\ngenerate 96 hand"));
    world.set_budget(50).unwrap();
    let events = play(&mut world, 30);
    // Taking up a goal is a glance and an event, which count 14, and the turn that passes 50 is the last.
    assert_eq!(events.chunk_by(|one, other| one.step == other.step).map(<[_]>::len).max(), Some(4));
    assert!(world.backlog() > 50);
    play(&mut world, 30);
    assert!(world.holds("at least 60 x with made(x) = 1").unwrap());
    world.set_budget(0).unwrap();
    play(&mut world, 1);
    assert!(world.backlog() == 0 && world.holds("at least 100 x with made(x) >= 1").unwrap());
}

#[test]
fn in_a_world_of_turns_a_budget_limits_how_many_are_asked() {
    let source = "template hand\ngenerate 60 hand\nexchange brood(x)\n  x prefers +9 when kind(x)\n  accepted";
    let (mut free, mut capped) = (
        world(&format!("world\n  repeating costs 0\n{source}")),
        world(&format!("world\n  repeating costs 0\n{source}")),
    );
    capped.set_budget(1).unwrap();
    // Only Ann wants anything, and she is one of 64.
    assert_eq!([play(&mut free, 128).len(), play(&mut capped, 128).len()], [128, 2]);
}

#[test]
fn a_skipped_day_has_meetings_and_gossip_with_their_causes() {
    let start = load(&samples::bundle("uruk").unwrap(), &Options::new().cast(60).parameter("recall", 100_000));
    let (mut stepped, mut skipped) = (start.fork(), start.fork());
    let (close, coarse) = (play(&mut stepped, 4800), skipped.skip(Stretch::days(1)).unwrap());
    for kind in [EventKind::Exchange, EventKind::Activity, EventKind::Relation] {
        let [close, coarse] =
            [&close, &coarse].map(|events| events.iter().filter(|event| event.kind == kind).count() as f64);
        assert!((0.6..1.5).contains(&(coarse / close)), "{kind:?}: {coarse} against {close}");
    }
    let told = coarse.iter().rfind(|event| event.kind == EventKind::Told).unwrap();
    assert!(skipped.explain(&Question::Event(told.id)).unwrap().events.len() > 1);
}

#[test]
fn news_goes_to_another_town_only_with_someone_who_travels() {
    let mut world = world(
        "world\n  edition 0.2\n  a day lasts 6 minutes\nknowledge\nlabel stole\n  summary \"{x} robbed {y}\"\n  news 1\ncharacter Ed",
    );
    world.take_space().unwrap();
    world
        .locate(Locations::of(["Ann", "Bo", "Cy", "Di", "Ed"]).areas(["Ely", "Ely", "Rye", "gaol", "castle"]))
        .unwrap();
    world.raise(Incident::new("stole", "Di").target("Ed").seen_by(["Ann"])).unwrap();
    world.skip(Stretch::hours(5)).unwrap();
    assert!(world.holds("Bo knows stole(Di), not Cy knows stole(Di)").unwrap());
    world.locate(Locations::of(["Bo"]).all_in("Rye")).unwrap();
    world.skip(Stretch::hours(5)).unwrap();
    assert!(world.holds("Cy knows stole(Di)").unwrap());
}

#[test]
fn a_stretch_is_read_as_people_type_it_and_nonsense_is_refused() {
    let mut world = world(WORK);
    world.skip("1 Day, 1.5 hours 2 steps".parse().unwrap()).unwrap();
    assert_eq!(world.now(), 1440 + 90 + 2);
    assert!(["", "3", "three days", "3 weeks", "-1 steps"].iter().all(|text| text.parse::<Stretch>().is_err()));
    for (words, time) in
        [("less than 0", Stretch::days(-1)), ("less than 0", Stretch::days(f64::NAN)), ("at most", Stretch::days(1e9))]
    {
        assert_refused(&mut world, words, |world| world.skip(time));
    }
    assert_refused(&mut crate::world(""), "how many steps", |world| world.skip(Stretch::days(1)));
}

#[test]
fn a_skip_gives_all_that_is_subscribed_to_though_it_has_been_forgotten() {
    let mut world =
        world(&WORK.replace("edition 0.2", "edition 0.2\n  remember 5 recent events\n  remember 0 memorable events"));
    world.subscribe(Some(&[EventKind::Activity])).unwrap();
    let told = world.skip(Stretch::days(3)).unwrap().len();
    assert_eq!(told as f64, ["Ann", "Bo", "Cy", "Di"].map(|id| made(&world, id)).iter().sum::<f64>());
    assert!(world.events(0).count() < told);
}

#[test]
fn the_budget_is_part_of_the_hash() {
    let mut world = world(WORK);
    let before = world.hash();
    world.set_budget(1).unwrap();
    assert_ne!(world.hash(), before);
    world.set_budget(0).unwrap();
    assert_eq!(world.hash(), before);
}

#[test]
fn those_who_are_near_come_first_in_a_tight_budget_and_the_far_still_have_turns() {
    let mut world = world(WORK);
    let extras: Vec<_> = (0..200).map(|number| format!("Extra {number}")).collect();
    for id in &extras {
        world.add(parlour::Newcomer::new(id)).unwrap();
    }
    world.set_far(&extras.iter().map(String::as_str).collect::<Vec<_>>(), true).unwrap();
    // Four who are near need 16 at most to look about. The far would need 53, for 200 turns in 15 steps.
    world.set_budget(24).unwrap();
    play(&mut world, 1440);
    assert!(world.backlog() > 100 && made(&world, "Ann") >= 34.0, "{}", made(&world, "Ann"));
    assert!(extras.iter().all(|id| made(&world, id) > 0.0));
}
