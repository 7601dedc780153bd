//! Expected values are worked by hand from the formulas in `docs/opinions.md`.

use parlour::{Event, EventKind, Layer, Newcomer, Options, World};

use crate::{assert_problem, bundle, load, passes, play, problems};

const PRESS: &str = "scale side: left, centre, right\ntopic tax\nsource Star rated left\nsource Mail rated right\n\
                     item Cut on tax from Mail\nitem Spend on tax from Star rated -0.5\n";
const QUIET: &str = "opinions\n  people read only in scenes\n  people take 1 source\n";
/// Three who are sure, and Di, who is not and thinks otherwise.
const ROOM: &str = "at start\n  bias(Ann) = 0.6, bias(Bo) = 0.6, bias(Cy) = 0.6, bias(Di) = -0.6\n  uncertainty of Di on tax = 0.4\n\
                    \x20 uncertainty of Ann on tax = 0.1, uncertainty of Bo on tax = 0.1, uncertainty of Cy on tax = 0.1\n";
const EVERYONE: [&str; 4] = ["Ann", "Bo", "Cy", "Di"];

fn world(source: &str) -> World {
    crate::world(&format!("{PRESS}{QUIET}{source}"))
}

fn said(events: &[Event]) -> Vec<&str> {
    events.iter().flat_map(|event| &event.lines).map(|line| &*line.text).collect()
}

#[track_caller]
fn assert_holds(world: &World, conditions: &str) {
    assert!(world.holds(conditions).unwrap(), "{conditions}: {:?}", ["Ann", "Di"].map(|who| world.facts_about(who)));
}

#[test]
fn reading_goes_by_the_rating_the_source_and_the_bias() {
    let after = |start: &str| {
        let mut world =
            world(&format!("at start\n  uncertainty of Ann on tax = 0.6, attitude of Ann on tax = 0, {start}\n"));
        world.read("Ann", Some("Cut")).unwrap();
        world
    };
    // Credit is a half, so the item's view goes 0.3 of the way to 1. The topic's takes half of that.
    let world = after("attitude of Ann on Mail = 0");
    assert_holds(
        &world,
        "attitude of Ann on Cut = 0.3, opinion of Ann on Cut = 0.3, uncertainty of Ann on Cut = 0.625",
    );
    assert_holds(&world, "attitude of Ann on tax = 0.15, knowledge of Ann on tax = 1, attitude of Ann on Mail = -0.12");
    assert_holds(&world, "Ann has heard of Cut, not Bo has heard of Cut, not Ann agrees with Bo on Cut");
    assert_holds(&after("attitude of Ann on Mail = -1"), "attitude of Ann on Cut = 0");
    assert_holds(
        &after("attitude of Ann on Mail = 0, bias(Ann) = -0.4, bias of Ann on tax = -0.4"),
        "attitude of Ann on Cut = 0.16",
    );
}

#[test]
fn people_take_up_and_drop_sources() {
    let mut world = world("at start\n  bias(Ann) = 0.9, Ann subscribes to Star, attitude of Ann on Star = -0.1\n");
    assert_eq!(
        said(&world.fork().read("Ann", Some("Cut")).unwrap()),
        ["Ann gave up on Star.", "Ann started taking Mail."]
    );
    world.set("uncertainty of Ann on tax = 0.1").unwrap();
    assert_eq!(said(&world.read("Ann", None).unwrap()), ["Ann gave up on Star."]);
    assert_holds(&world, "attitude of Ann on Star = -0.37, not Ann subscribes to Star");
}

#[test]
fn a_complier_is_ashamed_and_goes_back_to_their_attitude() {
    let mut world = world(&format!("{ROOM}item Rumour on tax\n"));
    let events = world.discuss("tax", &EVERYONE, 3).unwrap();
    assert_eq!(events[0].text, "Ann, Bo, Cy and Di discussed tax.");
    let lines = said(&events);
    assert!(
        lines[0] == "Di said “left”; Ann, Bo and Cy said “right”."
            && lines.iter().any(|own| own.contains("privately thought “left”"))
    );
    assert!(lines.iter().all(|line| !line.contains(char::is_numeric)));
    // Outnumbered by half the room. Uncertainty goes 0.4, 0.5, 0.575, 0.631.
    assert_holds(&world, "attitude of Di on tax = -0.6, opinion of Di on tax = 0.6, uncertainty of Di on tax = 0.631");
    assert_holds(&world, "Di feels distress = 0.3, Di feels shame, not Ann feels distress, Di agrees with Ann on tax");
    // Ann takes Di at her word, and Di knows better.
    assert_holds(
        &world,
        "solidarity(Ann, Di) = 0.061, liking(Ann, Di) = 0.05, solidarity(Di, Ann) = 0, liking(Di, Ann) = -0.05",
    );
    play(&mut world, 20);
    assert_holds(&world, "Di belongs to centre on tax, Ann sides with Bo on tax, not Di sides with Ann on tax");
    play(&mut world, 30);
    assert_holds(&world, "opinion of Di on tax = 0, not Di agrees with Ann on tax");
    play(&mut world, 550);
    assert_holds(
        &world,
        "opinion of Di on tax = -0.6, Di disagrees with Ann on tax, Di belongs to left on tax, Ann belongs to right on tax",
    );
}

#[test]
fn the_narration_names_whoever_sways_someone_and_can_be_replaced() {
    let start = "at start\n  bias(Bo) = 0.8, uncertainty of Ann on tax = 0.6, uncertainty of Bo on tax = 0.1\n";
    let line =
        |more: &str| said(&world(&format!("{start}{more}")).discuss("tax", &["Ann", "Bo"], 1).unwrap())[1].to_owned();
    assert_eq!(line(""), "Bo sounded so sure that Ann moved toward “right”.");
    assert_eq!(
        line("phrase \"narration.swayed_by_confidence\" \"{y} won {x.them} over to the {other}\"\n"),
        "Bo won her over to the right."
    );
}

#[test]
fn a_discussion_is_an_option_that_rules_on_views_can_choose() {
    passes(&format!(
        "{PRESS}{QUIET}{ROOM}exchange argue(x, y)\n  x prefers +1 when x disagrees with y on tax\n  accepted\n    x reads Mail\n\
         \x20   discuss the news for 2 rounds with z when kind(z)\n\
         exchange sneer(x, y)\n  seen by everyone\n  accepted\n    blameworthy 0.5 to z when z belongs to left on tax\n\
         test \"t\"\n  expect choice argue(Bo, Di)\n  play argue(Bo, Di)\n  expect heard \"Bo, Di and Ann discussed “Cut”, from Mail\"\n\
         \x20 expect Di has heard of Cut, not Cy has heard of Cut\n\
         test \"a norm\"\n  play sneer(Ann, Bo)\n  expect Di feels reproach at Ann, not Cy feels reproach\n\
         test \"off\" without opinions\n  play argue(Bo, Di)\n  expect opinion of Di on tax = -0.6, not Bo has heard of Cut\n"
    ));
}

#[test]
fn why_follows_a_view_back_to_the_scene() {
    let mut world = world(&format!("{ROOM}exchange argue(x, y)\n  accepted\n    discuss tax with everyone\n"));
    world.perform("argue", "Ann", "Di").unwrap();
    let why = world.why_fact("opinion of Di on tax", 1).unwrap();
    assert_eq!(
        [why.because[0].event.kind, why.because[0].because[0].event.kind],
        [EventKind::Discussion, EventKind::Exchange]
    );
}

#[test]
fn bias_passes_down_the_generations_and_a_loop_of_parents_ends() {
    let family = "directed trait parent\nopinions\n  children inherit through parent\ncharacter Ed\ncharacter Flo\n\
                  at start when kind(x)\n  bias(x) = 0.8\nat start\n  bias(Bo) = -0.4, bias(Flo) = 1\n";
    let line = world(&format!(
        "{family}  parent(Di, Ed), parent(Cy, Di), parent(Flo, Di), parent(Ann, Cy), parent(Bo, Cy), parent(Ann, Flo)\n"
    ));
    assert_holds(&line, "bias(Cy) = 0.2, bias(Di) = 0.6, attitude of Ed on tax = 0.6, bias(Flo) = 1");
    assert_holds(&world(&format!("{family}  parent(Cy, Di), parent(Di, Cy)\n")), "bias(Cy) = 0");
}

#[test]
fn newcomers_and_new_topics_get_views_and_saves_keep_drawn_ones() {
    let source = format!(
        "{PRESS}template voter\n  bias from -1 to 1\ngenerate 6 voter\nat start when not kind(x), kind(y)\n  liking(y, x) = 0.3\n"
    );
    let mut world = load(&bundle(&source), &Options::new());
    world.add(Newcomer::new("Ed").template("voter")).unwrap();
    let biases: Vec<_> = world.opinions("tax").unwrap().views.iter().map(|own| own.attitude).collect();
    assert!(biases.len() == 11 && biases[4..].iter().all(|bias| bias.fract() != 0.0));
    play(&mut world, 45);
    world.discuss("Cut", &["Ed", "Ann", "Bo"], 2).unwrap();
    let (same, changes) = World::restore(&bundle(&source), &Options::new(), &world.save()).unwrap();
    assert!(same.save() == world.save() && changes.notes.is_empty(), "{changes:?}");
    world.reload(&bundle(&format!("{source}topic roads\n"))).unwrap();
    assert_eq!(world.opinions("roads").unwrap().views.iter().map(|own| own.attitude).collect::<Vec<_>>(), biases);
}

#[test]
fn senseless_requests_and_mistakes_are_refused() {
    let mut world = world("");
    for (subject, people, rounds) in [
        ("tax", &["Ann", "Ann"][..], 1),
        ("tax", &[], 1),
        ("tax", &["Ann"], 0),
        ("Star", &["Ann"], 1),
        ("vat", &["Ann"], 1),
    ] {
        assert!(world.discuss(subject, people, rounds).is_err());
    }
    assert!(!crate::world("").uses(Layer::Opinions) && crate::world("").read("Ann", None).is_err());
    for (source, words) in [
        ("item X on tax from Star rated lefft", "did you mean `left`"),
        ("item X on tax rated 1.5", "goes from -1 to 1"),
        ("item X on taxs", "did you mean `tax`"),
        ("item X on tax from Sun", "no source named `Sun`"),
        ("source tax", "already a topic"),
        ("topic vat on tilt", "no scale named `tilt`"),
        ("scale one: only", "from 2 to 21 labels"),
        ("trigger \"t\" when x belongs to middle on tax", "choose from: left, centre, right"),
        ("trigger \"t\" when opinion of x on Star > 0", "no topic or item named `Star`"),
        ("trigger \"t\" when kind(x)\n  uncertainty of x on tax = 2", "goes from 0 to 1"),
        ("trigger \"t\" when kind(x)\n  discuss tax for 101 rounds", "100 at most"),
        ("opinions\n  sway 2", "goes from 0 to 1"),
        ("opinions\n  children inherit through kind", "no directed trait"),
        ("3 turns ago\n  discuss tax", "need a scene with roles"),
    ] {
        let place = format!("own.parlour:{}", source.lines().count());
        assert_problem(&problems(&bundle(source).with("a.parlour", PRESS)), &place, words);
    }
}
