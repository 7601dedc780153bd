use parlour::{EventKind, Options, World};

use crate::{bundle, world};

const SOURCE: &str = "\
status broke\n  confidential 0.3\n  told \"{x} {x.is} broke\"\n\
relationship lovers\n  confidential 0.8\n  told \"{x and y} are lovers\"\n\
at start\n  broke(Ann), lovers(Ann, Di), liking(Bo, Ann) = 0.6\n\
exchange open_up(x, y)\n  when x can confide in y\n  accepted\n    x confides in y\n\
exchange pass_on(x, y)\n  when x knows broke(z)\n  accepted\n    x tells y broke(z)\n";

fn said(world: &mut World, exchange: &str, actor: &str, target: &str) -> Option<String> {
    let events = world.perform(exchange, actor, target).ok()?;
    Some(events.into_iter().find(|event| event.kind == EventKind::Told)?.lines.remove(0).text)
}

#[test]
fn more_liking_brings_more_confidential_things_to_be_told() {
    let mut world = world(SOURCE);
    for (liking, words, familiarity) in [
        (0.2, None, 0.0),
        (0.5, Some("I am broke."), 0.15),
        (0.7, None, 0.15),
        (0.8, Some("Di and I are lovers."), 0.475),
    ] {
        world.set(&format!("liking(Ann, Bo) = {liking}")).unwrap();
        assert_eq!(said(&mut world, "open_up", "Ann", "Bo").as_deref(), words);
        assert_eq!(world.relation("Ann", "Bo").unwrap().familiarity, familiarity);
    }
    assert_eq!(world.relation("Bo", "Ann").unwrap().familiarity, 0.0);
    assert!(world.holds("Bo knows lovers(Di), not Cy knows lovers(Di)").unwrap());
    assert_eq!(world.beliefs("Bo").unwrap().len(), 2);
}

#[test]
fn a_belief_has_its_source_and_weakens_as_it_is_passed_on() {
    let mut world = world(SOURCE);
    world.set("liking(Ann, Bo) = 0.3").unwrap();
    said(&mut world, "open_up", "Ann", "Bo");
    assert_eq!(said(&mut world, "pass_on", "Bo", "Cy").as_deref(), Some("Ann is broke."));
    let mut world = World::restore(&bundle(SOURCE), &Options::new(), &world.save()).unwrap().0;
    let [first, second] = ["Bo", "Cy"].map(|who| world.beliefs(who).unwrap().remove(0));
    // 0.75 + 0.25 × 0.6, and then 0.75 of that.
    assert_eq!(
        (&*first.fact, first.source.as_deref(), first.confidence, first.confidentiality),
        ("broke(Ann)", Some("Ann"), 0.9, 0.3)
    );
    assert_eq!((second.source.as_deref(), second.confidence), (Some("Bo"), 0.675));
    assert!(world.why(second.event.unwrap(), 0).unwrap().event.causes.contains(&first.event.unwrap()));
    world.remove("Ann").unwrap();
    assert_eq!(world.beliefs("Bo").unwrap(), [first], "he still knows it of her");
}
