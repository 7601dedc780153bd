use parlour::{Bundle, Newcomer, Options, World};

use crate::{assert_problem, load, problems};

/// The example in the manual.
pub fn village(more: &str) -> Bundle {
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/casts.md")).unwrap();
    Bundle::new()
        .with("village.parlour", page.split("```parlour").nth(1).unwrap().split("```").next().unwrap())
        .with("own.parlour", more)
}

fn ids(world: &World) -> Vec<String> {
    world.characters().into_iter().map(|character| character.id).collect()
}

#[test]
fn households_and_groups_come_out_as_declared() {
    for seed in 0..10 {
        let world = load(&village(""), &Options::new().seed(seed));
        // Four families of two adults each, and two adults alone.
        assert_eq!(world.holds("exactly 10 z with not child(z), exactly 8 z with married(z, anyone)"), Ok(true));
        for broken in [
            "child(x), not exactly 2 z with parent(z, x)",
            "parent(x, y), trust(y, x) < 60 or trust(y, x) > 90",
            "not child(x), wealth(x) < 10 or wealth(x) > 40",
            "friends(x, y), not singer(x)",
            "singer(x), child(x)",
        ] {
            assert_eq!(world.holds(broken), Ok(false), "{broken}");
        }
    }
}

#[test]
fn a_cast_scales_to_any_size_and_chances_come_up_as_often_as_they_say() {
    let [small, large] = [7, 3000].map(|size| load(&village("character Mayor"), &Options::new().cast(size)));
    assert_eq!((ids(&small).len(), ids(&large).len(), &ids(&large)[..7]), (7, 3000, &ids(&small)[..]));
    let count =
        |fact: &str| ids(&large).iter().filter(|id| large.holds(&format!("{fact}(\"{id}\")")).unwrap()).count() as f64;
    // Four families have 8 adults and 6 children on average, beside 2 adults alone. Both bounds are over 3 deviations.
    let adults = 2999.0 - count("child");
    assert!((adults / 2999.0 - 10.0 / 16.0).abs() < 0.03 && (count("kind") / adults - 0.3).abs() < 0.04);
}

#[test]
fn a_save_keeps_its_people_whatever_becomes_of_the_templates() {
    let mut world = load(&village(""), &Options::new().seed(3).cast(40));
    world.add(Newcomer::new("Pedlar").template("adult")).unwrap();
    assert_eq!(world.holds("wealth(Pedlar) >= 10"), Ok(true));
    let edited = village("generate 99 youngster");
    let (resumed, migration) = World::restore(&edited, &Options::new(), &world.save()).unwrap();
    assert_eq!((resumed.characters(), resumed.hash(), migration.notes), (world.characters(), world.hash(), Vec::new()));
}

#[test]
fn mistakes_in_templates_and_sizes_are_reported() {
    for (source, line, words) in [
        ("template t\n  is knd 30%", 2, "did you mean `kind`?"),
        ("template t\n  is kind 130%", 2, "from 0% to 100%"),
        ("template t\n  wealth from 10 to 400", 2, "cannot be 400"),
        ("template t\n  named from woman", 2, "did you mean `women`?"),
        ("household h\n  2 adult\n  ties parent(adult, youngster)", 3, "no member of this named `youngster`"),
        ("generate 3 familly", 1, "did you mean `family`?"),
    ] {
        assert_problem(&problems(&village(source)), &format!("own.parlour:{line}"), words);
    }
    for (bundle, size, words) in [
        (village(""), 900_000, "200000 characters at most"),
        (village(""), 0, "no characters"),
        (crate::bundle(""), 9, "generates nobody"),
        (crate::bundle(""), 2, "too small"),
    ] {
        assert!(World::load(&bundle, &Options::new().cast(size)).unwrap_err().to_string().contains(words), "{words}");
    }
}
