//! Tooltips, barks and subscriptions.

use parlour::{EventKind, Incident, Options, Value, World, samples};

use crate::{assert_refused, bundle, load, play, world};

const DEEDS: &str = r#"
world
  remember 5 recent events
  remember 0 memorable events
label rescued
  summary "{x} rescued {y}"
  good for y 0.8
exchange fib(x, y)
  accepted
    summary "{x} fibbed to {y}"
    trust(y, x) -= 7
exchange bail_out(x, y)
  accepted
    label rescued
    trust(y, x) += 40
"#;

fn tooltip(world: &World, from: &str, to: &str, kind: Option<&str>) -> Vec<String> {
    world.regard(from, to, kind).unwrap().shares.iter().map(ToString::to_string).collect()
}

#[test]
fn a_score_is_listed_by_its_deeds_after_they_are_forgotten_and_saved() {
    let mut world = world(DEEDS);
    for exchange in ["fib", "bail_out", "fib", "bail_out"] {
        world.perform(exchange, "Ann", "Bo").unwrap();
    }
    world.set("trust(Bo, Ann) -= 1").unwrap();
    for _ in 0..40 {
        world.perform("fib", "Cy", "Di").unwrap();
    }
    assert!(world.why(1, 0).is_err());
    let (mut world, _) = World::restore(&bundle(DEEDS), &Options::new(), &world.save()).unwrap();
    // From 50 it went to 43, 83 and 76, and then to 100, which is as high as it goes.
    assert_eq!(
        tooltip(&world, "Bo", "Ann", Some("trust")),
        ["+64 Ann rescued me", "-14 Ann fibbed to me", "-1 other things", "+50 from before"]
    );
    let liking = world.regard("Bo", "Ann", None).unwrap();
    assert_eq!(
        (&*liking.shares[0].text, liking.shares[0].times, liking.shares[0].amount),
        ("Ann rescued me", 2, liking.value)
    );
    assert_refused(&mut world, "neither liking nor", |world| world.regard("Bo", "Ann", Some("friends")));
    world.reload(&bundle(DEEDS.split("exchange fib").next().unwrap())).unwrap();
    assert_eq!(
        tooltip(&world, "Bo", "Ann", Some("trust")),
        ["+64 Ann rescued me", "-15 other things", "+50 from before"]
    );
}

#[test]
fn every_liking_in_a_village_is_accounted_for() {
    let start = load(&samples::bundle("village").unwrap(), &Options::new().seed(5));
    let mut world = start.fork();
    play(&mut world, 1500);
    for tie in world.ties("liking").unwrap() {
        let regard = world.regard(&tie.from, &tie.to, None).unwrap();
        assert!(Value::Number(regard.value) == tie.value && regard.shares.len() <= 8);
        assert!(regard.shares.iter().all(|share| !share.text.is_empty() && !share.text.contains('{')));
        let before = |world: &World| {
            let shares = world.regard(&tie.from, &tie.to, None).unwrap().shares;
            shares
                .iter()
                .filter(|share| share.text == "from before")
                .map(|share| (1000.0 * share.amount).round())
                .sum::<f64>()
        };
        // A stranger's first look at someone is no deed, and so is the one thing that can add to this.
        assert!(before(&world) == before(&start) || start.regard(&tie.from, &tie.to, None).unwrap().value == 0.0);
    }
}

const BARKS: &str = r#"
exchange tease(x, y)
  x prefers +2 when kind(y)
  accepted
    x: "Still here, {y}?"
exchange sigh(x)
  only as a bark
  when sad(x)
  accepted when angry(x, z)
    x: "Oh, {z}."
  accepted
    x: "Oh dear."
"#;

#[test]
fn a_bark_suits_the_moment_and_changes_nothing() {
    let mut world = world(BARKS);
    let bark = |world: &World, id, to| world.bark(id, to).unwrap().map(|line| line.text);
    assert_eq!([bark(&world, "Bo", None), bark(&world, "Bo", Some("Cy"))], [Some("Still here, Ann?".to_owned()), None]);
    world.pin("sad(Bo)").unwrap();
    assert_eq!(bark(&world, "Bo", Some("Ann")).unwrap(), "Oh dear.");
    world.set("angry(Bo, Di)").unwrap();
    let before = world.save();
    assert_eq!(bark(&world, "Bo", None).unwrap(), "Oh, Di.");
    assert!(world.save() == before && world.why_not("sigh", "Bo", "Bo").unwrap().text.contains("only a bark"));
    assert!(play(&mut world, 20).iter().all(|event| event.name.as_deref() != Some("sigh")));
}

#[test]
fn a_subscription_picks_what_commands_give_and_changes_no_story() {
    let (mut all, mut some) = (world(DEEDS), world(DEEDS));
    some.subscribe(Some(&[EventKind::Relation])).unwrap();
    let (mut some, _) = World::restore(&bundle(DEEDS), &Options::new(), &some.save()).unwrap();
    let rescue = || Incident::new("rescued", "Ann").target("Bo");
    let mut events = all.raise(rescue()).unwrap();
    events.retain(|event| event.kind == EventKind::Relation);
    assert!(!events.is_empty() && events == some.raise(rescue()).unwrap() && all.hash() == some.hash());
    some.subscribe(None).unwrap();
    assert_eq!(all.raise(rescue()).unwrap(), some.raise(rescue()).unwrap());
}

#[test]
fn a_tooltip_tells_a_deed_as_it_was_told_or_by_what_the_author_calls_it() {
    let source = "label gave\n  summary \"{x} gave {y} a {ring|cake|goat|horse}\"\n  good for y 0.5\n\
                  exchange tip(x, y)\n  accepted\n    summary \"{x} tipped {y} a {penny|crown|groat|florin}\"\n    trust(y, x) += 5\n\
                  exchange snub(x, y)\n  called \"a cold shoulder\"\n  accepted\n    trust(y, x) -= 2\n";
    for seed in 1..=8 {
        let (files, options) = (bundle(source), Options::new().seed(seed));
        let mut world = load(&files, &options);
        let gift = world.raise(Incident::new("gave", "Ann").target("Bo")).unwrap().remove(0);
        let tip = world.perform("tip", "Ann", "Bo").unwrap().remove(0);
        world.perform("snub", "Ann", "Bo").unwrap();
        let world = World::restore(&files, &options, &world.save()).unwrap().0;
        let mine = |text: &str| text.replace("Bo", "me").replace('.', "");
        assert_eq!(
            tooltip(&world, "Bo", "Ann", Some("trust"))[..2],
            [format!("+5 {}", mine(&tip.text)), "-2 a cold shoulder".into()]
        );
        assert_eq!(world.regard("Bo", "Ann", None).unwrap().shares[0].text, mine(&gift.text));
    }
}

#[test]
fn a_bark_cannot_be_performed() {
    let mut world = world("exchange hail(x, y)\n  only as a bark\n  accepted\n    x: \"Ho.\"\n    trust(y, x) += 1\n");
    assert_refused(&mut world, "bark", |world| world.perform("hail", "Ann", "Bo"));
}
