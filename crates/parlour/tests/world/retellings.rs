//! How people speak of what has happened, how they argue, and how it is explained.

use std::collections::BTreeSet;

use parlour::{Bundle, Event, EventKind, Options, Question, World};

use crate::{load, play};

const STREET: &str = r#"
use people
label robbed of loot
  summary "{x} took {loot} from {y}, {at dawn|at noon|at dusk}, and {x.subject} ran"
  unnoticed
  news 1
  blameworthy 0.3
thing ring
  called "the ring"
character Ann
  pronouns she
character Bo
  pronouns he
character Cy
  pronouns she
character Di
character Ed
at start
  siblings(Bo, Ann)
exchange rob(x, y)
  accepted
    label robbed(x, y) of ring
    seen by Cy
    seen by Di
    glimpsed by Ed
"#;

fn street(more: &str, seed: u64) -> World {
    load(&Bundle::new().with("w.parlour", [STREET, more].concat()), &Options::new().seed(seed))
}

fn telling(world: &mut World, teller: &str, hearer: &str) -> String {
    let events = world.perform("gossip", teller, hearer).unwrap();
    events.into_iter().find(|event| event.kind == EventKind::Told).unwrap().lines.remove(0).text
}

#[test]
fn a_retelling_has_relations_and_pronouns_and_keeps_its_details() {
    for seed in 1..=6 {
        let mut world = street("character Flo", seed);
        world.perform("rob", "Bo", "Flo").unwrap();
        let (to_sister, to_victim) = (telling(&mut world, "Cy", "Ann"), telling(&mut world, "Ann", "Flo"));
        let hour = ["at dawn", "at noon", "at dusk"].into_iter().find(|hour| to_sister.contains(hour)).unwrap();
        assert!(
            to_sister.contains(&format!("Your brother took the ring from Flo, {hour}, and he ran.")),
            "{to_sister}"
        );
        assert!(to_victim.contains(&format!("My brother took the ring from you, {hour}, and he ran.")), "{to_victim}");
    }
}

#[test]
fn what_the_hearer_knows_is_left_out() {
    let mut world = street("character Flo", 1);
    world.perform("rob", "Bo", "Flo").unwrap();
    let to_a_glimpser = telling(&mut world, "Cy", "Ed");
    assert!(to_a_glimpser.contains("business of the ring") && to_a_glimpser.ends_with("Bo."), "{to_a_glimpser}");
    telling(&mut world, "Cy", "Ann");
    let stale = telling(&mut world, "Di", "Ann");
    assert!(stale.contains("about your brother and Flo") && !stale.contains("ring"), "{stale}");
}

#[test]
fn an_explanation_leads_with_a_lie_and_passes_over_a_feeling() {
    let more = r#"
exchange frame(x, y)
  x prefers +1 because "{x} had nothing better to do"
  accepted
    x tells y robbed(Ed, y) of ring
extend label robbed
  bad for y 0.9
exchange snub(x, y)
  x prefers +3 when x feels anger at y > 0 because "{x} saw red"
  accepted
    summary "{x} snubbed {y}"
"#;
    let mut world = street(more, 1);
    world.perform("frame", "Bo", "Ann").unwrap();
    let snub = world.perform("snub", "Ann", "Ed").unwrap()[0].id;
    let text = world.explain(&Question::Event(snub)).unwrap().text;
    assert!(text.starts_with("Ann snubbed Ed, and all because of a lie. She saw red, because Bo told"), "{text}");
    assert!(text.ends_with("Bo was lying, because he had nothing better to do.") && !text.contains("angry"), "{text}");
}

#[test]
fn an_explanation_leads_with_a_reason_that_was_overridden() {
    let more = r#"
exchange snub(x, y)
  x prefers +3 because "{x} was tired"
  x avoids +2 when liking(x, y) > 0.2 because "{x} was fond of {y}"
  accepted
    summary "{x} snubbed {y}"
"#;
    let mut world = street(more, 1);
    let snub = world.perform("snub", "Ann", "Bo").unwrap()[0].id;
    let text = world.explain(&Question::Event(snub)).unwrap().text;
    assert_eq!(text, "Ann snubbed Bo, although she was fond of him. That was because she was tired.");
}

#[test]
fn a_discussion_is_argued_in_the_authors_words_by_those_who_hold_each_view() {
    for seed in 1..=10 {
        let views: String = (0..6_u64)
            .map(|at| {
                let (view, doubt) = (if at == 0 { 0.9 } else { -0.9 + ((seed * at) % 7) as f64 * 0.2 }, (seed + at) % 9);
                format!("character P{at}\nat start\n  attitude of P{at} on dam = {view:.1}, opinion of P{at} on dam = {view:.1}, uncertainty of P{at} on dam = 0.{doubt}\n")
            })
            .collect();
        let source = format!(
            "world\n  edition 0.2\ntopic dam\nphrase \"dam.for\" \"Build it.\"\nphrase \"dam.against\" \"Never.\"\n{views}"
        );
        let mut world = load(&Bundle::new().with("w.parlour", source), &Options::new().seed(seed));
        let events = world.discuss("dam", &["P0", "P1", "P2", "P3", "P4", "P5"], 3).unwrap();
        let Event { lines, discussion, .. } = events.into_iter().find(|event| event.discussion.is_some()).unwrap();
        let opinion = |who: &Option<String>| {
            discussion.as_ref().unwrap().start.iter().find(|view| Some(&view.name) == who.as_ref()).unwrap().opinion
        };
        assert_eq!(lines[0].text, "Build it.");
        for (at, line) in lines.iter().enumerate() {
            assert!(!line.text.contains("Build it.") || opinion(&line.speaker) > 0.0, "{lines:?}");
            assert!(!line.text.contains("Never.") || opinion(&line.speaker) < 0.0, "{lines:?}");
            assert!(at == 0 || line.speaker != lines[at - 1].speaker, "{lines:?}");
            assert!(lines.iter().any(|other| other.speaker == line.listener), "{lines:?}");
        }
    }
}

#[test]
fn the_seed_picks_whom_a_trigger_that_fires_once_is_about() {
    let chosen = |seed| {
        let events = play(
            &mut street("trigger \"t\" when x is anyone\n  only once\n  summary \"{x}\"\n  disgraced(x)", seed),
            3,
        );
        let [only] = &Vec::from_iter(events.into_iter().filter(|event| event.kind == EventKind::Trigger))[..] else {
            panic!()
        };
        only.text.clone()
    };
    assert_eq!(BTreeSet::from_iter((1..=40).map(chosen)).len(), 5);
}

#[test]
fn a_phrase_that_leads_back_to_itself_comes_to_an_end() {
    for phrase in [
        "replace phrase \"narration.known_as\" \"{retell robbed(x) | old {x}}\"",
        "phrase \"narration.possessive\" \"{x's}\"",
    ] {
        let mut world =
            street(&format!("character Flo\n{phrase}\nexchange own(x)\n  accepted\n    x: \"{{Bo's}} hat\""), 1);
        world.perform("rob", "Bo", "Flo").unwrap();
        assert!(telling(&mut world, "Cy", "Ann").contains("the ring"));
        assert!(world.perform("own", "Cy", "Cy").unwrap()[0].lines[0].text.to_lowercase().ends_with("hat"));
    }
}

#[test]
fn a_reaction_that_would_name_the_teller_is_passed_over() {
    let more = "character Flo\nextend label robbed\n  on hearing it, when z is Cy: \"I must tell {z}.\"";
    for (teller, is_said) in [("Cy", false), ("Di", true)] {
        let mut world = street(more, 1);
        world.perform("rob", "Bo", "Flo").unwrap();
        let mut lines = world.perform("gossip", teller, "Ann").unwrap().into_iter().flat_map(|event| event.lines);
        assert_eq!(lines.any(|line| line.text.starts_with("I must tell")), is_said);
    }
}
