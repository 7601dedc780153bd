use std::collections::BTreeMap;

use parlour::{Bundle, EventKind, Options, Verdict, World};

use crate::{bundle, load, passes, play, world};

const GREETING: &str = "consider \"warmth\"\n  x wants trust(y, x) up: +1\n\
                        exchange greet(x, y) to make trust(y, x) up\n  accepted\n";

#[test]
fn a_third_role_counts_once_per_match_unless_the_rule_counts_once() {
    passes(
        r#"
at start
  friends(Ann, Cy), friends(Bo, Cy), friends(Ann, Di), friends(Bo, Di)
consider "each"
  when friends(x, z), friends(y, z)
  x wants trust(y, x) up: +1.5
consider "once"
  when friends(x, z), friends(y, z)
  counts once
  x wants to start friends(x, y): +1.5
test "two friends in common"
  expect Ann wants trust(Bo, Ann) up = 3
  expect Ann wants to start friends(Ann, Bo) = 1.5
  expect Ann wants trust(Ann, Bo) up = 0
"#,
    );
}

#[test]
fn rules_can_name_characters_count_people_and_ask_about_groups_things_and_changes() {
    passes(
        r#"
category moody: sad, angry
thing cider, pie is tasty
thing lute
at start
  friends(Ann, Bo), friends(Ann, Cy), trust(Bo, Di) = 10, trust(Cy, Di) = 31
  Ann likes cider, Bo likes cider, Ann likes lute, Bo likes lute, Cy likes lute
consider "everyone courts Di"
  x wants trust(Di, x) up: +2
test "each kind of condition"
  expect Bo wants trust(Di, Bo) up = 2
  expect Bo wants trust(Cy, Bo) up = 0
  expect exactly 2 z with friends(Ann, z), no z with friends(Di, z)
  expect average trust(z, Di) = 20.5 among z with friends(Ann, z)
  expect not average trust(z, Ann) < 100 among z with friends(Di, z)
  expect something tasty that Ann likes and Bo likes, not something tasty that Cy likes
  expect at least 2 things that Ann likes and Bo likes, not at least 2 things that Cy likes
  expect not moody(Ann), not friends(Ann, Bo) started
  given angry(Ann, Di), not friends(Ann, Bo), not Ann likes cider
  expect moody(Ann), moody(Ann, Di), not moody(Ann, Bo), not Ann likes cider
  wait 2 turns
  expect friends(Bo, Ann) ended within 2 turns, not friends(Bo, Ann) ended within 1 turn
"#,
    );
}

#[test]
fn the_responder_adds_their_own_wish_to_the_rules_of_the_exchange() {
    passes(
        r#"
consider "anger"
  when angry(x, y)
  x wants to start friends(x, y): -3
exchange befriend(x, y) to start friends(x, y)
  y welcomes +3 when kind(x)
  accepted
  rejected
test "-3 + 3 is enough, and -3 is not"
  given angry(Bo, Ann), angry(Bo, Cy)
  play befriend(Ann, Bo)
  expect accepted
  play befriend(Cy, Bo)
  expect rejected
"#,
    );
}

#[test]
fn the_most_specific_outcome_wins_unless_it_was_just_heard() {
    // Plain has 0 points, kind 4 and kind friend 7. One played n turns ago loses 100 - n.
    passes(
        r#"
at start
  friends(Ann, Bo)
exchange greet(x, y)
  accepted "plain"
  accepted "kind friend" when kind(x), friends(x, y)
  accepted "kind" when kind(x)
  accepted "unfit" when hothead(x), kind(x), friends(x, y)
test "in order of salience, and round again"
  play greet(Ann, Bo)
  expect outcome "kind friend"
  play greet(Ann, Bo)
  expect outcome "kind"
  play greet(Ann, Bo)
  expect outcome "plain"
  play greet(Ann, Bo)
  expect outcome "kind friend"
"#,
    );
}

#[test]
fn the_third_party_is_the_one_whom_the_rules_favour() {
    passes(
        r#"
at start
  friends(Ann, Cy), friends(Ann, Di), sad(Di)
exchange introduce(x, y)
  when friends(x, z)
  x prefers +2 when sad(z)
  y resists +1 when angry(y, z)
  accepted
    friends(y, z)
  rejected
test "the sad friend is introduced"
  play introduce(Ann, Bo)
  expect friends(Bo, Di), not friends(Bo, Cy)
test "the answer is about that friend"
  given angry(Bo, Di)
  play introduce(Ann, Bo)
  expect rejected
"#,
    );
}

#[test]
fn everyone_acts_once_a_round_and_ties_fall_evenly() {
    let (mut openers, mut targets) = (BTreeMap::<_, i32>::new(), BTreeMap::<_, i32>::new());
    for seed in 0..600 {
        let events = play(&mut load(&bundle(GREETING), &Options::new().seed(seed)), 8);
        for round in events.chunks(4) {
            let mut actors: Vec<_> = round.iter().map(|event| event.actor.clone().unwrap()).collect();
            actors.sort();
            assert_eq!(actors, ["Ann", "Bo", "Cy", "Di"]);
        }
        *openers.entry(events[0].actor.clone()).or_default() += 1;
        *targets.entry(events[0].target.clone()).or_default() += 1;
    }
    // Each count is 150 on average, with a standard deviation of 10.6.
    assert!(openers.values().chain(targets.values()).all(|count| (count - 150).abs() < 40), "{openers:?} {targets:?}");
}

#[test]
fn the_order_of_the_cast_does_not_change_the_story() {
    let story = |cast: &str| {
        let source = format!("score trust\n{cast}\n{GREETING}");
        let mut world = load(&Bundle::new().with("w.parlour", source), &Options::new());
        (play(&mut world, 12), world.hash())
    };
    assert_eq!(story("character A\ncharacter B\ncharacter C"), story("character C\ncharacter A\ncharacter B"));
}

#[test]
fn a_player_never_acts_unasked_and_nobody_acts_without_wanting_to() {
    let mut greeters = world(GREETING);
    greeters.set_player("Ann", true).unwrap();
    assert!(play(&mut greeters, 20).iter().all(|event| event.actor.as_deref() != Some("Ann")));
    assert_eq!(play(&mut world(&GREETING.replace("+1", "-1")), 5), []);
}

#[test]
fn why_gives_the_rules_as_they_counted_then_with_weight_bindings_and_line() {
    let mut world = world(
        r#"2 turns ago
  label mean(Bo, Cy)
consider "defend a friend"
  when friends(x, z), mean(y, z) within 5 turns
  x wants trust(y, x) down: +6
at start
  friends(Ann, Cy)
exchange scold(x, y) to make trust(y, x) down
  accepted
    not friends(x, Cy)
"#,
    );
    let scolding = world.step().unwrap().remove(0);
    assert_eq!((scolding.id, &scolding.causes), (2, &vec![1]));
    let why = world.why(2, 5).unwrap();
    let [reason] = &why.desire.as_ref().unwrap().reasons[..] else { panic!("one rule counts") };
    assert_eq!((&*reason.rule, reason.weight, reason.source.as_ref().unwrap().line), ("defend a friend", 6.0, 3));
    assert_eq!(reason.bindings.values().collect::<Vec<_>>(), ["Ann", "Bo", "Cy"]);
    assert_eq!(reason.facts.iter().map(|ground| ground.event).collect::<Vec<_>>(), [None, Some(1)]);
    assert_eq!(why.because[0].event.kind, EventKind::Backstory);
    assert_eq!(world.why_fact("friends(Cy, Ann)", 0).unwrap().because[0].event, scolding);
}

#[test]
fn why_not_names_the_failed_condition_or_what_outweighs() {
    let world = world(
        "exchange hug(x, y)\n  when kind(x), friends(x, y)\n  accepted\n\
         exchange nod(x, y)\n  x prefers +1\n  accepted\n\
         exchange wave(x, y)\n  x prefers +5 when y is Bo\n  accepted\n\
         exchange sing(x)\n  accepted when sad(x)\n",
    );
    let ask = |exchange, target| world.why_not(exchange, "Ann", target).unwrap();
    assert_eq!(ask("hug", "Bo").text, "hug(Ann, Bo) is not possible: it needs `friends(Ann, Bo)`");
    assert_eq!(ask("nod", "Bo").text, "Ann gives nod(Ann, Bo) +1, but prefers wave(Ann, Bo) at +5");
    let verdicts = [ask("wave", "Cy"), ask("wave", "Bo"), ask("sing", "Ann")].map(|answer| answer.verdict);
    assert_eq!(verdicts, [Verdict::Unwanted, Verdict::Wanted, Verdict::NoOutcome]);
    let choices = world.choices("Ann", Some("Bo")).unwrap();
    assert_eq!(
        choices.iter().map(|choice| (&*choice.exchange, choice.score)).collect::<Vec<_>>(),
        [("wave", 5.0), ("nod", 1.0)]
    );
}

#[test]
fn a_city_runs_outward_along_its_ties() {
    let cast: String = (0..3000).map(|n| format!("character P{n}\n")).collect();
    let ties: String = (0..3000).map(|n| format!("  friends(P{n}, P{})\n", (n + 1) % 3000)).collect();
    let source = format!(
        "relationship friends\nscore trust\n{cast}at start\n{ties}  trust(P0, P2) = 1\n\
         consider \"a friend of a friend\"\n  when friends(x, z), friends(z, y)\n  x wants trust(y, x) up: +2\n\
         consider \"a friend\"\n  when friends(x, y)\n  x wants trust(y, x) up: +1\n\
         exchange greet(x, y) to make trust(y, x) up\n  accepted\n"
    );
    let mut city = World::load(&Bundle::new().with("city.parlour", source), &Options::new()).unwrap();
    assert!(!parlour::tools::bench::is_dense(&city));
    assert_eq!(city.next_move("P0", None).unwrap().unwrap().target, "P2");
    assert_eq!(play(&mut city, 50).len(), 50);
}
