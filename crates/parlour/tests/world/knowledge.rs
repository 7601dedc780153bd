//! Expected values are worked by hand from `docs/knowledge.md`.

use parlour::{Belief, EventKind, Incident, Layer, Learned, Options, World};
use proptest::prelude::*;

use crate::life::assert_holds;
use crate::{assert_problem, bundle, load, play, problems, world};

pub const NEWS: &str = "knowledge\n  details drift 0%\n  minor things fade in 10 turns\ncharacter Ed\n\
    label stole\n  summary \"{x} robbed {y}\"\n  unnoticed\n  news 0.8\n  bad for y 0.6\n  blameworthy 0.5\n\
    label mocked\n  summary \"{x} mocked {y}\"\n  news 0.5\n  grows into stole\n  bad for y 0.5\n  blameworthy 0.4\n\
    relationship dating\n  confidential 0.6\n  news 0.7\n  told \"{x} {x.is} seeing {y}\"\n";
const WARY: &str = "consider \"a thief\" when stole(y, anyone)\n  x wants trust(x, y) down: +3\n\
    consider \"taken\" when dating(y, z)\n  x wants trust(x, y) up: +2\n\
    consider \"robbed\" when stole(anyone, y)\n  x wants to start friends(x, y): +1\n\
    consider \"a meanie\" when mean(y, z) within 500 turns\n  x wants to be mean(x, y): +4\n";

pub fn town(more: &str) -> World {
    world(&format!("{NEWS}{more}"))
}

pub fn rob(world: &mut World, witnesses: &[&str]) -> u64 {
    world.raise(Incident::new("stole", "Bo").target("Cy").seen_by(witnesses.iter().copied())).unwrap()[0].id
}

fn belief(world: &World, who: &str, fact: &str) -> Option<Belief> {
    world.beliefs(who).unwrap().into_iter().find(|own| own.fact == fact)
}

fn wish(world: &World, from: &str, to: &str) -> f64 {
    world.volitions(from).unwrap().iter().filter(|own| own.to == to).map(|own| own.weight).sum()
}

#[test]
fn only_those_who_were_there_go_by_a_deed_and_its_victim_may_miss_it() {
    let mut world = town(WARY);
    rob(&mut world, &["Ann"]);
    assert_eq!(["Ann", "Cy", "Di"].map(|who| wish(&world, who, "Bo")), [3.0, 0.0, 0.0]);
    assert_eq!(["Ann", "Bo", "Di"].map(|who| wish(&world, who, "Cy")), [1.0, 1.0, 0.0]);
    assert_eq!(
        ["Ann", "Bo"].map(|who| belief(&world, who, "stole(Bo, Cy)").unwrap().learned),
        [Learned::Saw, Learned::Did]
    );
    assert_holds(&world, "Ann knows stole(Bo), not Cy knows stole(Bo), Cy feels distress = 0");
    let mut control = load(&bundle(&format!("{NEWS}{WARY}")), &Options::new().without(Layer::Knowledge));
    rob(&mut control, &[]);
    assert_eq!(wish(&control, "Di", "Bo"), 3.0);
}

#[test]
fn an_affair_does_not_leak_unless_it_is_told_or_common() {
    let mut world = town(&format!("{WARY}at start\n  dating(Bo, Cy)\n"));
    assert_eq!(wish(&world, "Ann", "Bo"), 0.0);
    world.plant("dating(Cy, Bo)", "Ann", Some("Cy")).unwrap();
    assert_eq!(["Ann", "Di"].map(|who| wish(&world, who, "Bo")), [2.0, 0.0]);
    // She does not hear that it is over.
    world.set("not dating(Bo, Cy)").unwrap();
    assert_eq!(wish(&world, "Ann", "Bo"), 2.0);
    let open = "consider \"popular\" when friends(y, z)\n  x wants trust(x, y) up: +2\nat start\n  friends(Bo, Cy)\n";
    assert_eq!(
        [wish(&town(open), "Ann", "Bo"), wish(&town(&format!("{open}knowledge\n  common: friends\n")), "Ann", "Bo")],
        [0.0, 2.0]
    );
}

#[test]
fn neither_an_outcome_nor_a_line_nor_an_appraisal_knows_more_than_its_person() {
    let mut world = town(
        "at start\n  dating(Bo, Cy)\nexchange probe(x, y)\n  accepted \"knowing\" when dating(y, z)\n    x: \"How is {z}?\"\n  \
         accepted\n    x: \"{if stole(y, anyone): So {retell stole(y, anyone)}.|Hello.}\"\n\
         label flirted\n  blameworthy 0.8 when dating(x, z)\n",
    );
    let said = |world: &World| world.fork().perform("probe", "Ann", "Bo").unwrap()[0].lines[0].text.clone();
    let flirt = |world: &World| {
        let events = world.fork().raise(Incident::new("flirted", "Bo").target("Di").seen_by(["Ann"])).unwrap();
        events.iter().any(|own| own.kind == EventKind::Emotion && own.actor.as_deref() == Some("Ann"))
    };
    rob(&mut world, &[]);
    assert_eq!((said(&world), flirt(&world)), ("Hello.".to_owned(), false));
    world.plant("stole(Bo, Ed)", "Ann", None).unwrap();
    assert_eq!(said(&world), "So you robbed Ed.");
    world.plant("dating(Bo, Cy)", "Ann", None).unwrap();
    assert_eq!((said(&world), flirt(&world)), ("How is Cy?".to_owned(), true));
}

#[test]
fn news_is_a_term_of_the_decision_and_is_believed_by_trust_and_felt() {
    let mut world = town("at start\n  liking(Di, Ann) = 0.6, liking(Ed, Di) = -1\n");
    rob(&mut world, &["Ann"]);
    // Ten times 0.8, and half as much again for the victim, less the stock exchange's 1.5.
    let desire = |world: &World, to| {
        world.choices("Ann", Some(to)).unwrap().into_iter().find(|own| own.exchange == "gossip").map(|own| own.desire)
    };
    assert_eq!(["Di", "Cy", "Bo"].map(|to| desire(&world, to)), [Some(6.5), Some(10.5), None]);
    let events = world.perform("gossip", "Ann", "Di").unwrap();
    let told = events.iter().find(|own| own.kind == EventKind::Told).unwrap();
    assert_eq!((&*told.text, told.belief.as_ref().unwrap().confidence), ("Ann told Di that Bo robbed Cy.", 0.9));
    let felt = events.iter().find(|own| own.kind == EventKind::Emotion).unwrap();
    assert_eq!(
        (&felt.causes[..], &*felt.triggered[0].emotion, felt.triggered[0].intensity),
        (&[told.id][..], "reproach", 0.45)
    );
    assert!(desire(&world, "Di").is_none() && world.relation("Di", "Bo").unwrap().liking < 0.0);
    world.perform("gossip", "Di", "Ed").unwrap();
    let heard = belief(&world, "Ed", "stole(Bo, Cy)").unwrap();
    assert_eq!((heard.confidence, heard.source.as_deref(), heard.origin.as_deref()), (0.45, Some("Di"), Some("Ann")));
    // A second account, on another's word: 1 - 0.55 × 0.25.
    world.plant("stole(Bo, Cy)", "Ed", None).unwrap();
    assert!((belief(&world, "Ed", "stole(Bo, Cy)").unwrap().confidence - 0.8625).abs() < 0.001);
}

#[test]
fn nobody_readily_believes_ill_of_a_friend() {
    let mut world = town(&format!("{WARY}at start\n  liking(Di, Bo) = 1\n"));
    world.plant("stole(Bo, Cy)", "Di", None).unwrap();
    let heard = belief(&world, "Di", "stole(Bo, Cy)").unwrap();
    assert_eq!((heard.confidence, heard.believed, wish(&world, "Di", "Bo")), (0.3, false, 0.0));
}

#[test]
fn a_secret_goes_only_to_the_close_and_its_owner_learns_who_betrayed_it() {
    let mut world = town("at start\n  dating(Bo, Cy), liking(Ann, Di) = 0.6, liking(Ann, Ed) = 0.5\n");
    world.plant("dating(Bo, Cy)", "Ann", Some("Bo")).unwrap();
    // It takes a closeness of 0.3, which is half of 0.6.
    assert!(world.perform("gossip", "Ann", "Ed").is_err());
    world.perform("gossip", "Ann", "Di").unwrap();
    assert_holds(&world, "betrayed(Ann, Bo), not Bo knows betrayed(Ann)");
    let events = world.plant("dating(Bo, Cy)", "Bo", Some("Di")).unwrap();
    assert!(events.iter().any(|own| own.text == "Bo found out that Ann gave away Bo's secret."), "{events:#?}");
    assert_holds(&world, "Bo feels anger at Ann > 0.5, liking(Bo, Ann) < 0");
}

#[test]
fn a_lie_is_exposed_by_confrontation_and_costs_the_liar() {
    let mut world = town("at start\n  liking(Ann, Cy) = 0.8, liking(Ann, Ed) = 0.6\n");
    world.plant("mocked(Ed, Cy)", "Di", Some("Bo")).unwrap();
    assert_holds(&world, "lied(Bo, Ed), not mocked(Ed, Cy), Di knows mocked(Ed)");
    world.plant("mocked(Ed, Cy)", "Ann", Some("Bo")).unwrap();
    let events = world.perform("have_it_out", "Ann", "Ed").unwrap();
    assert_eq!(events[0].accepted, Some(false));
    assert_holds(
        &world,
        "exposed(Ed, Bo), exposed(Ann, Bo), not Ann knows mocked(Ed), liking(Ann, Bo) < 0, Ed feels anger at Bo",
    );
    // Whoever hears of the lie drops what rested on it, and takes the liar's word at 0.35 of what they did.
    world.perform("gossip", "Ann", "Di").unwrap();
    assert!(belief(&world, "Di", "mocked(Ed, Cy)").is_none());
    world.set("liking(Di, Bo) = 0").unwrap();
    world.plant("stole(Cy, Ann)", "Di", Some("Bo")).unwrap();
    assert!((belief(&world, "Di", "stole(Cy, Ann)").unwrap().confidence - 0.2625).abs() < 0.001);
}

#[test]
fn a_witness_contradicts_a_lie_and_a_guilty_denial_can_cost_an_honest_one() {
    let mut world = town("at start\n  liking(Di, Cy) = 0.9, liking(Di, Ann) = -0.6\n");
    rob(&mut world, &["Ann"]);
    let mut framed = world.fork();
    framed.plant("stole(Ed, Cy)", "Ann", Some("Bo")).unwrap();
    assert_holds(&framed, "exposed(Ann, Bo), not Ann knows stole(Ed)");
    world.perform("gossip", "Ann", "Di").unwrap();
    // She is 0.6 sure, and his word counts for 0.9 × 0.75.
    world.set("liking(Di, Bo) = 0").unwrap();
    let events = world.perform("have_it_out", "Di", "Bo").unwrap();
    assert!(events.iter().any(|own| own.text == "Di concluded, wrongly, that Ann lied about Bo."), "{events:#?}");
    assert_holds(&world, "lied(Bo), denied(Bo, Di), not exposed(Di, Ann), not Di knows stole(Bo)");
}

#[test]
fn hearsay_drifts_and_what_was_seen_does_not() {
    let mut world = world(&NEWS.replace("drift 0%", "drift 100%"));
    world.raise(Incident::new("mocked", "Bo").target("Cy").seen_by(["Ann"])).unwrap();
    world.perform("gossip", "Ann", "Di").unwrap();
    world.perform("gossip", "Di", "Ed").unwrap();
    assert!(belief(&world, "Di", "mocked(Bo, Cy)").is_some() && belief(&world, "Ed", "stole(Bo, Cy)").is_some());
    assert_holds(&world, "not lied(Di)");
}

#[test]
fn minor_things_fade_first_and_memory_is_bounded() {
    let mut world = town(WARY);
    world.raise(Incident::new("mean", "Di").target("Ed").seen_by(["Ann"])).unwrap();
    rob(&mut world, &["Ann"]);
    let mut after = |turns: usize| {
        (0..turns).for_each(|_| drop(world.wait().unwrap()));
        [wish(&world, "Ann", "Di"), wish(&world, "Ann", "Bo")]
    };
    // 10 turns, and 10 × 2^4.8, which is 279.
    assert_eq!([after(9), after(1), after(268), after(1)], [[4.0, 3.0], [0.0, 3.0], [0.0, 3.0], [0.0, 0.0]]);
    assert_holds(&world, "not Ann knows stole(Bo)");
    let mut small = town("knowledge\n  people remember 3 things\n");
    rob(&mut small, &["Ann"]);
    (0..9).for_each(|_| drop(small.raise(Incident::new("mean", "Di").seen_by(["Ann"])).unwrap()));
    assert!(small.beliefs("Ann").unwrap().len() == 3 && belief(&small, "Ann", "stole(Bo, Cy)").is_some());
}

#[test]
fn beliefs_outlast_a_save_and_whoever_they_are_about() {
    let source = bundle(&format!("{NEWS}{WARY}"));
    let mut world = load(&source, &Options::new());
    rob(&mut world, &["Ann"]);
    play(&mut world, 3);
    let (mut again, _) = World::restore(&source, &Options::new(), &world.save()).unwrap();
    assert_eq!((play(&mut again, 300), again.hash()), (play(&mut world, 300), world.hash()));
    rob(&mut world, &["Ann"]);
    world.remove("Bo").unwrap();
    assert!(belief(&world, "Ann", "stole(Bo, Cy)").is_some());
    assert_eq!(wish(&world, "Ann", "Cy"), 1.0, "she still knows that Cy was robbed");
}

#[test]
fn mistakes_are_named() {
    for (source, line, words) in [
        ("knowledge\n  common: frends\n", 2, "`frends`"),
        ("label odd\n  news 0.5\nknowledge\n  common: odd\n", 4, "neither news nor a secret"),
        ("label odd\n  news 0.5\n", 1, "nobody will pass this on"),
        ("label odd\n  news 0.5\n  grows into kind\nknowledge\n", 3, "`kind`"),
        ("exchange blab(x, y)\n  passes on news\n  accepted\n", 1, "needs the knowledge layer"),
        ("trait lied\nknowledge\n", 1, "needs this name"),
        ("knowledge\n  people remember 99999 things\n", 2, "10000 at most"),
    ] {
        assert_problem(&problems(&bundle(source)), &format!("own.parlour:{line}"), words);
    }
    let mut world = town("");
    for (fact, teller) in
        [("kind(Bo)", None), ("stole(anyone, Bo)", None), ("stole(Bo, Cy)", Some("Ann")), ("stole(Bo", None)]
    {
        assert!(world.plant(fact, "Ann", teller).is_err(), "{fact}");
    }
}

const OTHERS: [&str; 4] = ["Bo", "Cy", "Di", "Ed"];
const ASKED: [&str; 12] = [
    "stole(y, z)",
    "stole(anyone, y)",
    "stole(anyone, x)",
    "not mocked(z, y) within 40 turns",
    "dating(y, anyone)",
    "dating(z, w)",
    "liking(y, z) < 0",
    "liking(y, x) < 0",
    "trust(z, y) > trust(y, z)",
    "sad(y) or angry(y, x)",
    "at least 2 z with gossip(z, y)",
    "first mocked(y, z), then mean(z, y)",
];

proptest! {
    #![proptest_config(crate::mutations::seeded())]

    #[test]
    fn what_never_reaches_someone_changes_nothing_that_they_decide(
        rules in prop::collection::vec((0..ASKED.len(), 0..ASKED.len(), 1..6), 1..8),
        happenings in prop::collection::vec((0..7usize, 0..4usize, 1..4usize, 0..4usize), 1..10),
    ) {
        let rule = |(at, &(one, other, weight)): (usize, &(usize, usize, i32))| format!(
            "consider \"{at}\" when {}\n  x wants trust(x, y) up: +{weight}\n\
             exchange e{at}(x, y) to make trust(x, y) up\n  when {}\n  x prefers +1\n  accepted\n    label mean\n", ASKED[one], ASKED[other]);
        let mut quiet = town(&rules.iter().enumerate().map(rule).collect::<String>());
        quiet.raise(Incident::new("mocked", "Bo").target("Cy").seen_by(["Ann"])).unwrap();
        quiet.set_offstage("Ann", true).unwrap();
        let mut busy = quiet.fork();
        for (what, one, further, witness) in happenings {
            let (one, other) = (OTHERS[one], OTHERS[(one + further) % 4]);
            match what {
                0..3 => busy.raise(Incident::new(["stole", "mocked", "mean"][what], one).target(other).seen_by([OTHERS[witness]])),
                3 => busy.raise(Incident::new("stole", one).target("Ann").seen_by([other])),
                4 => busy.set(&format!("dating({one}, {other}), sad({one}), trust({one}, {other}) += 9")),
                5 => busy.plant(&format!("mocked(Ann, {one})"), other, None),
                _ => busy.raise(Incident::new("mean", one).effects(format!("angry({one}, Ann)"))),
            }.unwrap();
            (0..3).for_each(|_| drop((busy.step().unwrap(), quiet.wait().unwrap())));
        }
        let [quiet, busy] = [quiet, busy].map(|mut world| {
            world.set_offstage("Ann", false).unwrap();
            let decided = |own: parlour::Choice| (own.exchange, own.target, own.desire.to_bits());
            let open: Vec<_> = world.choices("Ann", None).unwrap().into_iter().map(decided).collect();
            (world.volitions("Ann").unwrap(), open, world.next_move("Ann", None).unwrap().map(decided))
        });
        prop_assert_eq!(quiet, busy);
    }
}

#[test]
fn the_host_can_ask_what_someone_goes_by() {
    // Whether or not any rule reads those facts.
    for rules in ["", WARY] {
        let mut world = town(&format!("{rules}trait tall\nat start\n  tall(Ann)\n  dating(Ann, Bo)\n"));
        rob(&mut world, &["Ann"]);
        world.plant("dating(Bo, Cy)", "Di", Some("Ann")).unwrap();
        // What is common, what is one's own, what was seen, and a lie.
        for (fact, expected) in [
            ("tall(Ann)", [true, true, true, true]),
            ("dating(Bo, Ann)", [true, true, false, false]),
            ("stole(Bo, Cy)", [true, true, false, false]),
            ("stole(Bo)", [true, true, false, false]),
            ("stole(anyone, Cy)", [true, true, false, false]),
            ("dating(Cy, Bo)", [false, false, false, true]),
        ] {
            let known = ["Ann", "Bo", "Cy", "Di"].map(|who| world.known(who, fact).unwrap().value);
            assert_eq!(known, expected.map(parlour::Value::Flag), "{fact}");
        }
        assert_eq!(world.known("Di", "dating(Cy, Bo)").unwrap().belief.unwrap().source.as_deref(), Some("Ann"));
    }
}
