//! What people come to believe, and what they cannot: honest witnesses, hearsay, sleepers and the departed.

use parlour::{Bundle, Error, EventKind, Incident, Newcomer, Options, World, samples};

use crate::{load, play, run_tests};

pub fn alone(source: &str) -> World {
    load(&Bundle::new().with("w.parlour", source), &Options::new())
}

#[track_caller]
fn holds_up(source: &str) {
    let results = run_tests(&Bundle::new().with("w.parlour", source), &Options::new(), None);
    let failures: Vec<_> = results.iter().flat_map(|result| &result.failures).map(ToString::to_string).collect();
    assert!(!results.is_empty() && failures.is_empty(), "{failures:#?}");
}

const ROBBERIES: &str = r#"
knowledge
label robbed
  summary "{x} robbed {y}"
  news 0.8
  unnoticed
  blameworthy 0.5
character Una
character Kester
character Gideon
character Wren
character Pip
1 turn ago
  label robbed(Kester, Gideon)
  seen by Wren
exchange frame(x, y)
  accepted
    x tells y robbed(Una, Gideon)
"#;

#[test]
fn two_real_deeds_make_nobody_a_liar_but_a_made_up_one_does() {
    holds_up(&format!(
        "{ROBBERIES}2 turns ago\n  label robbed(Una, Gideon)\n  seen by Pip\n\
         test \"t\"\n  play gossip(Pip, Wren)\n  expect not Wren knows lied(Pip), Wren knows robbed(Una), Pip knows robbed(Una)"
    ));
    holds_up(&format!("{ROBBERIES}test \"t\"\n  play frame(Pip, Wren)\n  expect Wren knows lied(Pip)"));
}

#[test]
fn both_doers_of_one_event_can_be_told_of() {
    holds_up(&format!(
        "{ROBBERIES}3 turns ago\n  label robbed(Una, Gideon), robbed(Una, Kester)\n  seen by Pip\n\
         test \"t\"\n  play gossip(Pip, Wren)\n  play gossip(Pip, Wren)\n  expect not Wren knows lied(Pip)"
    ));
}

#[test]
fn stale_news_of_a_state_that_no_rule_reads_is_no_lie() {
    holds_up(
        "knowledge\nrelationship dating\n  news 0.9\n  told \"{x} is seeing {y}\"\n\
         character Ada\ncharacter Ben\ncharacter Pip\ncharacter Wren\n\
         3 turns ago\n  dating(Ada, Ben)\n  seen by Pip\n1 turn ago\n  not dating(Ada, Ben)\n  seen by Wren\n\
         test \"t\"\n  play gossip(Pip, Wren)\n  expect heard \"Pip told Wren\"\n  expect not Wren knows lied(Pip)",
    );
}

/// Di has the tale from Cy, and tells Eve. `known` is all that could offer her a stand-in.
fn retold(known: &str) -> Vec<String> {
    let source = format!(
        "knowledge\n  common: kin\n  details drift 100%\nrelationship kin\nlabel kissed\n  summary \"{{x}} kissed {{y}}\"\n  news 1\n\
         character Ada\ncharacter Beau\ncharacter Father\ncharacter Stranger\ncharacter Cy\ncharacter Di\ncharacter Eve\n\
         at start\n  kin(Ada, Father), {known}\n1 turn ago\n  label kissed(Ada, Beau)\n  seen by Cy"
    );
    let mut versions: Vec<_> = (1..=12)
        .map(|seed| {
            let mut world = load(&Bundle::new().with("w.parlour", source.clone()), &Options::new().seed(seed));
            world.perform("gossip", "Cy", "Di").unwrap();
            world.perform("gossip", "Di", "Eve").unwrap();
            world.beliefs("Eve").unwrap().into_iter().find(|own| own.text.is_some()).unwrap().fact
        })
        .collect();
    versions.sort();
    versions.dedup();
    versions
}

#[test]
fn hearsay_drifts_but_never_to_known_kin_or_to_its_own_source() {
    assert_eq!(retold("liking(Di, Father) = 0.2"), ["kissed(Ada, Beau)"]);
    assert_eq!(retold("liking(Di, Cy) = 0.2"), ["kissed(Ada, Beau)"]);
    assert!(retold("liking(Di, Stranger) = 0.2").contains(&"kissed(Ada, Stranger)".to_owned()));
}

const DORMITORY: &str = r#"
world
  a day lasts 8 minutes
  1 step a second
knowledge
map
  "hhh"
  "h" is home
place home for each household
topic tolls
source Post rated 0.5
item "Tolls up" on tolls from Post
status tired, greeted
label poked
  summary "{x} poked {y}"
  news 0.9
  bad for y 0.5
character Ada is tired
character Ben
character Cy
goal rest(x)
  when tired(x)
  plan
    do doze
action doze(x)
  asleep
  takes 3 days
  not tired(x)
exchange chat(x, y)
  accepted
    x: "Hello."
"#;

/// Ada is asleep, within reach of Ben and Cy.
fn dormitory(more: &str) -> World {
    let mut world = alone(&format!("{DORMITORY}{more}"));
    play(&mut world, 2);
    assert_eq!(world.holds("Ada is doing doze, Ben is near Ada, Ben sees Ada"), Ok(true));
    world
}

#[test]
fn a_sleeper_reads_the_news_only_on_waking() {
    let mut world = dormitory("");
    let events = play(&mut world, 3 * 480 + 2);
    let woke = events.iter().find(|event| event.kind == EventKind::Activity).unwrap().step;
    let readings = events.iter().filter(|event| event.kind == EventKind::Reading && event.concerns("Ada"));
    assert_eq!(readings.map(|event| event.step).collect::<Vec<_>>(), [woke]);
}

#[test]
fn a_sleeper_takes_no_part_in_anything() {
    let mut world = dormitory("");
    let asleep = Err(Error::Request("Ada is asleep".to_owned()));
    assert_eq!(world.plant("poked(Cy, Ben)", "Ada", Some("Ben")), asleep);
    assert_eq!(world.plant("poked(Cy, Ben)", "Ben", Some("Ada")), asleep);
    assert_eq!(world.say("Ada", "Ben", "hello"), asleep);
    assert_eq!(world.read("Ada", None), asleep);
    assert_eq!(world.discuss("tolls", &["Ben", "Ada"], 1), asleep);
    for (actor, target) in [("Ada", "Ben"), ("Ben", "Ada")] {
        assert!(world.perform("chat", actor, target).unwrap_err().to_string().contains("Ada is asleep"));
        assert_eq!(world.choices(actor, Some(target)), Ok(Vec::new()));
    }
    assert_eq!(world.holds("Ada hears Ben or Ada sees Ben"), Ok(false));
    assert_eq!(world.say("Ben", "Ada", "Go home").unwrap().len(), 1, "words give no order");
}

#[test]
fn a_sleeper_notices_nothing_and_can_be_told_of_it_later() {
    let mut world = dormitory("");
    assert_eq!(world.raise(Incident::new("poked", "Ben").target("Cy").seen_by(["Ada"])).unwrap()[0].witnesses, [""; 0]);
    let events = world.raise(Incident::new("poked", "Ben").target("Ada").seen_by(["Cy"])).unwrap();
    assert!(events.iter().all(|event| event.actor.as_deref() != Some("Ada")), "she feels nothing");
    assert_eq!(world.beliefs("Ada"), Ok(Vec::new()));
    world.order("Ada", "wait 1 hour").unwrap();
    assert!(world.perform("gossip", "Cy", "Ada").is_ok() && world.holds("Ada knows poked(Ben)") == Ok(true));
}

#[test]
fn a_trigger_waits_for_its_speakers_to_wake_unless_it_is_about_their_sleep() {
    let mut world = dormitory(
        "trigger \"thanks\"\n  when greeted(x)\n  x: \"Thank you.\"\n\
         trigger \"murmur\"\n  when greeted(x), x is doing doze\n  x: \"Mm.\"",
    );
    world.set("greeted(Ada)").unwrap();
    let said = |events: Vec<parlour::Event>| -> Vec<_> {
        events.into_iter().filter(|own| own.kind == EventKind::Trigger).map(|own| own.lines[0].text.clone()).collect()
    };
    assert_eq!(said(play(&mut world, 5)), ["Mm."]);
    world.order("Ada", "wait 1 hour").unwrap();
    assert_eq!(said(play(&mut world, 5)), ["Thank you."]);
}

#[test]
fn a_sleeper_does_nothing_alongside() {
    let mut world = dormitory("goal fidget(x)\n  alongside\n  when greeted(x)\n  plan\n    wait 5 minutes");
    world.set("greeted(Ada), greeted(Ben)").unwrap();
    let events = play(&mut world, 20);
    let fidgets = |id| events.iter().any(|event| event.name.as_deref() == Some("fidget") && event.concerns(id));
    assert_eq!([fidgets("Ada"), fidgets("Ben")], [false, true]);
}

const MURDER: &str = "knowledge\nlabel killed\n  summary \"{x} killed {y}\"\n  news 1\n  blameworthy 1\n\
                      character Ann\ncharacter Bo\ncharacter Cy\ncharacter Di\nat start\n  liking(Ann, Di) = 0.6";

#[test]
fn the_departed_are_remembered_and_talked_about_through_a_save() {
    for leaver in ["Bo", "Di"] {
        let mut world = alone(MURDER);
        world.raise(Incident::new("killed", "Di").target("Bo").seen_by(["Ann"])).unwrap();
        world.remove(leaver).unwrap();
        let bundle = Bundle::new().with("w.parlour", MURDER);
        let (mut world, migration) = World::restore(&bundle, &Options::new(), &world.save()).unwrap();
        assert_eq!((world.holds("Ann knows killed(Di)"), migration.notes), (Ok(true), Vec::new()), "{leaver}");
        assert_eq!(world.perform("gossip", "Ann", "Cy").unwrap()[1].text, "Ann told Cy that Di killed Bo.");
        assert_eq!(world.holds("Cy knows killed(Di)"), Ok(true), "{leaver}");
    }
}

#[test]
fn a_deed_stays_true_when_its_victim_has_gone() {
    let mut world = alone(MURDER);
    world.raise(Incident::new("killed", "Di").target("Bo").seen_by(["Ann"])).unwrap();
    world.perform("gossip", "Ann", "Cy").unwrap();
    world.remove("Bo").unwrap();
    world.set("liking(Cy, Di) = 0.9, liking(Di, Cy) = 0.9").unwrap();
    assert_eq!(world.perform("have_it_out", "Cy", "Di").unwrap()[0].accepted, Some(true), "Di owns up");
}

#[test]
fn a_visitor_who_has_left_does_not_make_a_town_a_city() {
    let options = Options::new().cast(1024).parameter("rate", 60);
    let mut plain = load(&samples::bundle("uruk").unwrap(), &options);
    let mut visited = plain.fork();
    visited.add(Newcomer::new("Pedlar")).unwrap();
    visited.remove("Pedlar").unwrap();
    let goals = |world: &mut World| play(world, 30).iter().filter(|event| event.kind == EventKind::Goal).count();
    let (usual, after) = (goals(&mut plain), goals(&mut visited));
    assert!(usual > 500 && after * 10 > usual * 9, "{usual} {after}");
}

#[test]
fn the_departed_do_not_count_toward_a_rules_limit_or_a_round() {
    // With 8 people, 6 free roles have 6! = 720 fillings. With 14 they would have 12!/6! = 665,280.
    let cast: String = (1..=8).map(|at| format!("character P{at}\n")).collect();
    let mut world = alone(&format!(
        "{cast}trait odd\nexchange nod(x, y)\n  x prefers +1 once when a is anyone, b is anyone, c is anyone, d is anyone, \
         e is anyone, f is anyone\n  accepted"
    ));
    world.perform("nod", "P1", "P2").unwrap();
    for visitor in 0..10 {
        world.add(Newcomer::new(format!("V{visitor}"))).unwrap();
        world.remove(&format!("V{visitor}")).unwrap();
    }
    // Six rounds of eight are over. What is left is for its being the last thing that anyone did.
    (0..49).for_each(|_| drop(world.wait().unwrap()));
    assert_eq!(world.why_not("nod", "P1", "P2").unwrap().repeat_cost, 3.0);
}
