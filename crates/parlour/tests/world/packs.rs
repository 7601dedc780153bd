//! Packs: the library, their order, and what a world or a mod can do to them.

use parlour::study::Suite;
use parlour::{Bundle, EventKind, Options, World, tools};

use crate::{load, play};

const DUELS: &str = "pack duels\n  version 1.2\n  own secret\nparameter zeal = 2\ntrait bold, secret\n\
    exchange duel(x, y)\n  x prefers $zeal\n  x prefers +1 when secret(x)\n  accepted\n    summary \"{x} fought {y}\"\n";
const CAST: &str = "character Ann\ncharacter Bo\n";

fn with_duels(world: &str, mods: &[&str]) -> Bundle {
    let own = Bundle::new().with("w/world.parlour", format!("{world}\n{CAST}")).with("w/packs/d/duels.parlour", DUELS);
    mods.iter().enumerate().fold(own, |bundle, (at, text)| bundle.with(format!("w/mods/{at}/mod.parlour"), *text))
}

fn desire(source: &Bundle, options: &Options) -> f64 {
    load(source, options).why_not("duel", "Ann", "Bo").unwrap().desire.unwrap().total
}

fn faults(source: &Bundle) -> String {
    let problems = tools::check(source, &Options::new()).problems;
    problems.iter().map(|problem| format!("{problem}\n")).collect()
}

#[test]
fn each_built_in_pack_has_no_problems_and_meets_its_claims() {
    for name in [
        "gossip",
        "friendship",
        "courtship",
        "quarrels",
        "crime",
        "work",
        "family",
        "generations",
        "inheritance",
        "feuds",
    ] {
        let claims = std::fs::read(format!("{}/tests/packs/{name}.parlour", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let source = Bundle::new().with("claims.parlour", claims);
        assert_eq!(faults(&source), "", "{name}");
        let suite = Suite::new(&source, &Options::new(), "", None).unwrap();
        let results = suite.results((0..suite.runs()).map(|run| suite.run(run)).collect());
        assert!(results.len() > 1 && results.iter().all(|result| result.failures.is_empty()), "{name}: {results:?}");
    }
}

fn tutorials_street() -> String {
    let page = include_str!("../../../../docs/tutorial.md");
    page.split("```parlour\n").nth(1).unwrap().split("```").next().unwrap().to_owned()
}

#[test]
fn twenty_five_lines_tell_a_story_with_a_scheme_and_a_payoff_in_turns_and_in_real_time() {
    let street = tutorials_street();
    assert!(street.lines().count() <= 25);
    let timed = street.replacen('\n', "\n  a day lasts 2 minutes\n", 1)
        + "map\n  \"hh....\"\n  \"hh....\"\n  \"h\" is hall\nplace hall\n"
        + &["wedding", "hearing", "funeral"]
            .map(|name| format!("extend gathering {name} at hall at 14:00\n  attended by everyone\n"))
            .concat();
    for (source, steps) in [(street, 72), (timed, 1440)] {
        for seed in 1..=8 {
            let events = play(&mut load(&Bundle::new().with("w.parlour", &*source), &Options::new().seed(seed)), steps);
            let pays_off = |event: &parlour::Event| {
                event.kind == EventKind::Scheme && event.outcome.as_deref() == Some("succeeded")
            };
            assert!(events.iter().any(pays_off), "seed {seed}, {steps} steps");
        }
    }
    crate::schemes::assert_saves_change_nothing(&Bundle::new().with("w.parlour", tutorials_street()), 5, 150, 7);
}

#[test]
fn layers_apply_in_order() {
    let replacing = |name: &str, after: &str, weight: u8| {
        format!(
            "pack {name}\n  comes after the world\n{after}replace exchange duel(x, y)\n  x prefers +{weight}\n  accepted\n"
        )
    };
    let (first, second) = (replacing("a", "  comes after b\n", 7), replacing("b", "", 8));
    for (world, mods, expected) in [
        ("use duels", &[][..], 2.0),
        ("use duels 1.1\n  zeal = 5", &[], 5.0),
        ("parameter mine = 6\nuse duels\n  zeal = $mine", &[], 6.0),
        ("use duels\nextend exchange duel(x, y)\n  x prefers +1 when bold(x)\nextend character Ann is bold", &[], 3.0),
        ("use duels\ntrait bold, secret\nat start\n  secret(Ann)", &[], 2.0),
        ("use duels\nat start\n  \"duels.secret\"(Ann)", &[], 3.0),
        ("use duels\nextend exchange duel\n  x prefers +1", &[&*second], 8.0),
        ("use duels", &[&first, &second], 7.0),
    ] {
        assert_eq!(desire(&with_duels(world, mods), &Options::new()), expected, "{world}");
    }
    assert_eq!(desire(&with_duels("use duels\n  zeal = 5", &[]), &Options::new().parameter("duels.zeal", "9")), 9.0);
    assert_eq!(load(&with_duels("use duels\nremove exchange duel", &[]), &Options::new()).counts().exchanges, 0);
}

#[test]
fn a_fault_names_its_places() {
    let replacing = |name: &str| format!("pack {name}\n  comes after the world\nreplace trait bold\n");
    let (first, second) = (replacing("a"), replacing("b"));
    for (world, mods, words) in [
        (
            "use duels\nexchange duel(x, y)\n  accepted",
            &[][..],
            "`duel` is declared here, and also at w/packs/d/duels.parlour:6",
        ),
        ("use duels", &[&*first, &second], "this undoes what is done to `bold` at w/mods/0/mod.parlour:3"),
        ("use duels", &["pack a\n  comes after the world\nextend trait bold\n  unnoticed", &second], "this undoes"),
        (
            "use duels",
            &["pack a\n  comes after the world\n  comes after b", "pack b\n  comes after the world\n  comes after a"],
            "itself comes after",
        ),
        ("use duels, a", &[&first], "only a mod can use a mod"),
        ("use duels, a", &["pack a\n  own hungy\nstatus hungry"], "nothing named `hungy`"),
        ("use duels\nremove trait bold, brave", &[], "takes one whole declaration"),
        ("use duels", &["pack duels"], "another pack of this name, at w/mods/0/mod.parlour:1"),
        ("use duel", &[], "did you mean `duels`"),
        ("use duels 1.3", &[], "is at version 1.2, and this asks for 1.3"),
        ("use duels 2", &[], "asks for 2.0"),
        ("use duels\n  zael = 1", &[], "no parameter named `zael`"),
        ("use duels\nextend exchange dule", &[], "there is no exchange `dule` to extend"),
        ("use duels\nextend exchange duel(a, b)", &[], "it reads `exchange duel(x, y)`"),
        ("use duels\nremove", &[], "nothing here to remove"),
        ("use", &[], "the name of a pack"),
        ("", &[], "nothing uses this pack"),
        ("pack all", &[], "a pack here, but no world"),
    ] {
        let found = faults(&with_duels(world, mods));
        assert!(found.contains(words), "{world}: {found}");
    }
}

#[test]
fn words_and_rules_of_one_name_are_told_apart() {
    let pack = "pack a\n  own news\nstatus news\n  unnoticed\nphrase hi \"one\"\nphrase bye \"-\"\n\
        voice v when not bold(speaker)\n  says bye \"old\"\ntrigger \"t\" when x is Ann\n  narrator: \"theirs\"";
    let world = "world\n  edition 0.2\nuse duels, a\nextend phrase hi \"two\"\nextend voice v\n  says bye \"new\"\nremove trigger \"t\"\n\
        trigger \"t\" when x is Ann\n  narrator: \"mine\"\nreplace exchange duel(x, y)\n  x prefers +1\n  accepted\n    x: \"{hi} {bye}\"";
    let events = play(&mut load(&with_duels(world, &[pack]), &Options::new()), 2);
    let mut lines: Vec<_> = events.into_iter().flat_map(|event| event.lines).map(|line| line.text).collect();
    lines.sort();
    assert_eq!(lines, ["One new", "Two new", "mine"]);
}

#[test]
fn packs_can_use_each_other() {
    let source = with_duels("use a, duels", &["pack a\nuse b\ntrait one", "pack b\nuse a\ntrait two"]);
    assert_eq!(faults(&source), "");
}

#[test]
fn an_old_save_opens_with_a_pack_added() {
    let before = format!(
        "{CAST}character Cy\ntrait greedy, wealthy\nexchange nod(x, y)\n  x prefers +1\n  accepted\nat start\n  greedy(Ann), wealthy(Bo)\n"
    );
    let mut world = load(&Bundle::new().with("w.parlour", &*before), &Options::new());
    play(&mut world, 10);
    let after = Bundle::new().with("w.parlour", before + "use crime");
    let mut world = World::restore(&after, &Options::new(), &world.save()).unwrap().0;
    play(&mut world, 200);
    assert!(world.holds("robbed(Ann, Bo)").unwrap());
}

#[test]
fn a_library_pack_that_only_a_mod_uses_gives_defaults_to_the_world() {
    let source =
        with_duels("world\n  a day lasts 10 turns\nuse duels", &["pack more\n  comes after the world\nuse gossip\n"]);
    assert_eq!(load(&source, &Options::new()).day_at(25), Some((3, None)));
}

#[test]
fn a_pack_can_be_formatted_by_itself() {
    assert_eq!(tools::format("duels.parlour", DUELS.replace("trait ", "trait   ").as_bytes()).unwrap(), DUELS);
}
