//! People who come and go, which redoes only what they touch.

use parlour::{Command, Error, Newcomer, Options, World, samples, tools};
use proptest::prelude::*;

use crate::{assert_problem, bundle, load, play, problems, world};

/// Each trigger notices a change of cast in another way: by a role, by a count of strangers, or by a fact that goes.
const WATCHFUL: &str = r#"
status crowded, alone, known
template guest
  is kind 50%
consider "kindness"
  when kind(y), not friends(x, y)
  x wants to start friends(x, y): +2
exchange befriend(x, y) to start friends(x, y)
  accepted
    friends(x, y)
trigger "a crowd"
  when at least 5 z with not hothead(z), kind(x)
  crowded(x)
  summary "{x} feels crowded"
trigger "room again"
  when crowded(x), not at least 5 z with not hothead(z)
  not crowded(x)
  summary "{x} breathes"
trigger "friendless"
  when not friends(x, anyone)
  summary "{x} has nobody"
trigger "met"
  when kind(x), not hothead(y)
  summary "{x} nods to {y}"
"#;

proptest! {
    #![proptest_config(crate::mutations::costly(6))]

    /// A game that is opened from its save has searched every rule from nothing.
    #[test]
    fn a_change_of_cast_leaves_what_a_search_from_nothing_finds(deeds in prop::collection::vec((0..6_usize, 0..100_usize), 1..40)) {
        let (files, options) = (bundle(WATCHFUL), Options::new());
        let mut kept = load(&files, &options);
        for (turn, (deed, pick)) in deeds.into_iter().enumerate() {
            let cast = kept.characters();
            match deed {
                0 => drop(kept.add(Newcomer::new(format!("Guest{turn}")).template("guest")).unwrap()),
                1 if cast.len() > 2 => drop(kept.remove(&cast[pick % cast.len()].id).unwrap()),
                _ => {}
            }
            let (mut fresh, _) = World::restore(&files, &options, &kept.save()).unwrap();
            prop_assert_eq!(kept.step().unwrap(), fresh.step().unwrap());
            prop_assert_eq!(kept.full_digest(), fresh.full_digest());
        }
    }
}

#[test]
fn rows_of_bits_come_back_once_the_cast_stands_still_and_change_no_story() {
    let market = samples::bundle("market").unwrap();
    let [mut dense, mut outward] =
        [false, true].map(|outward| load(&market, &Options::new().cast(40).outward(outward)));
    assert!(tools::bench::is_dense(&dense));
    for world in [&mut dense, &mut outward] {
        world.remove(&world.characters()[5].id).unwrap();
        world.add(Newcomer::new("Pia").template("householder")).unwrap();
        assert!(!tools::bench::is_dense(world));
    }
    assert_eq!(play(&mut dense, 100), play(&mut outward, 100));
    assert!(tools::bench::is_dense(&dense) && !tools::bench::is_dense(&outward));
}

#[test]
fn a_cast_larger_than_a_room_keeps_no_total_for_every_pair() {
    assert!(!tools::bench::is_dense(&load(&samples::bundle("market").unwrap(), &Options::new().cast(1025))));
}

#[test]
fn a_newcomer_is_refused_if_a_rule_could_not_bear_them() {
    // Three free roles can be filled in 63 × 62 × 61 = 238,266 ways among 65 people, and in 249,984 among 66.
    // Among 67 it is 262,080, which is past the limit of 250,000.
    let source = "template guest\ngenerate 61 guest\nconsider \"loose\"\n  when not kind(a), not kind(b), not kind(c)\n  x wants to start friends(x, y): +1";
    let mut world = load(&bundle(source), &Options::new().outward(true));
    world.add(Newcomer::new("Pia")).unwrap();
    let before = world.full_digest();
    let Err(Error::Request(refusal)) = world.add(Newcomer::new("Quin")) else { panic!("Quin was let in") };
    assert!(refusal.contains("a cast of 67 can fill in 262080 ways"), "{refusal}");
    assert_eq!(world.full_digest(), before);
}

#[test]
fn in_edition_two_a_newcomer_moves_nobody_to_another_opinion_group() {
    let mut world = load(&samples::bundle("town-hall").unwrap(), &Options::new());
    play(&mut world, 37);
    let topic = world.topics()[0].id.clone();
    let before = world.opinions(&topic).unwrap().views;
    world.add(Newcomer::new("Pia")).unwrap();
    let mut after = world.opinions(&topic).unwrap().views;
    let newcomer = after.remove(after.iter().position(|view| view.name == "Pia").unwrap());
    assert_eq!(before, after);
    assert!(before.iter().any(|view| view.group == newcomer.group));
}

#[test]
fn an_edition_that_there_is_none_of_is_an_error() {
    assert_problem(&problems(&bundle("world\n  edition 0.3")), "own.parlour:2", "there is no edition 0.3");
}

#[test]
fn an_event_that_is_worded_late_reads_as_it_did() {
    let source = "exchange greet(x, y)\n  accepted\n    x: \"{if sad(y): Cheer up | Hello}, {y}.\"\n    y: \"Hello, {x}.\"\n    sad(y)";
    let mut world = world(source);
    let first = world.next_event();
    world.execute_quietly(Command::Perform(parlour::Move::new("greet", "Ann", "Bo"))).unwrap();
    world.remove("Ann").unwrap();
    let lines: Vec<_> = world.events(first).next().unwrap().lines.into_iter().map(|line| line.text).collect();
    assert_eq!(lines, ["Hello, Bo.", "Hello, Ann."]);
}

#[test]
fn a_newcomer_who_is_one_too_many_for_a_trigger_is_refused() {
    // 64 people fill three roles in 249,984 ways.
    let source = "template guest\ngenerate 60 guest\ntrigger \"all\"\n  when x is anyone, y is anyone, z is anyone\n  not sad(x)";
    let mut world = world(source);
    let before = world.full_digest();
    assert!(matches!(world.add(Newcomer::new("Pia")), Err(Error::Request(_))));
    assert_eq!(world.full_digest(), before);
    assert!(world.fact("kind(Pia)").is_err());
}

#[test]
fn first_impressions_leave_out_those_who_have_left() {
    let mut world =
        world("template guest\n  is kind 100%\nat start when kind(x)\n  trust(Bo, x) = 80, trust(Cy, x) = 70");
    world.remove("Bo").unwrap();
    world.add(Newcomer::new("Pia").template("guest")).unwrap();
    let ties = world.ties("trust").unwrap();
    assert_eq!(ties.iter().map(|tie| [&*tie.from, &*tie.to]).collect::<Vec<_>>(), [["Cy", "Ann"], ["Cy", "Pia"]]);
}
