//! Ages, kin, births and legacies, by the engine's own mechanisms and with no pack.

use parlour::{Bundle, Command, EventKind, Newcomer, Options, Question, Value, World};
use proptest::prelude::*;

use crate::{assert_problem, assert_refused, load, play, problems};

/// A year is 96 turns.
const LIVES: &str = "world\n  edition 0.2\n  a day lasts 24 turns\nlives\n  a year lasts 4 days\n\
                     names girls: Ada, Bea, Cora\ntemplate girl\n  named from girls as she\n";
const YEAR: usize = 96;
const FAMILY: &str = "character Gran\n  pronouns she\ncharacter Mum\n  pronouns she\n  called \"Mum Hart\"\ncharacter Aunt\n  pronouns she\n\
                      character Kid\n  pronouns he\ncharacter Coz\ncharacter Dad\n  pronouns he\ncharacter Stranger\n\
                      at start\n  parent(Gran, Mum), parent(Gran, Aunt), parent(Mum, Kid), parent(Dad, Kid), parent(Aunt, Coz)\n  \
                      married(Mum, Dad), age(Kid) = 17, age(Gran) = 70\n";

fn files(source: &str) -> Bundle {
    Bundle::new().with("lives.parlour", LIVES).with("own.parlour", source)
}

fn town(source: &str) -> World {
    load(&files(source), &Options::new())
}

#[track_caller]
fn assert_holds(world: &World, conditions: &str) {
    assert!(world.holds(conditions).unwrap(), "{conditions}");
}

#[test]
fn kinship_follows_from_parentage_and_outlasts_those_in_between() {
    let mut world = town(FAMILY);
    for is_whole in [true, false] {
        let word = |of, to| world.kinship(of, to).unwrap();
        let words =
            [word("Aunt", "Kid"), word("Kid", "Aunt"), word("Coz", "Kid"), word("Dad", "Kid"), word("Dad", "Aunt")];
        assert_eq!(
            words.each_ref().map(Option::as_deref),
            [Some("aunt"), Some("nephew"), Some("cousin"), Some("father"), None]
        );
        if is_whole {
            assert_holds(&world, "siblings(Mum, Aunt), grandparent(Gran, Coz), kin(Kid, Gran), not kin(Mum, Dad)");
            world.set("gone(Gran), gone(Mum)").unwrap();
        }
    }
    world.add(Newcomer::new("Baby").parents(["Aunt"])).unwrap();
    assert_holds(&world, "cousins(Baby, Kid), siblings(Baby, Coz), age(Baby) = 0, housemates(Baby, Aunt)");
    let explain = |fact: &str| world.explain(&Question::Fact(fact.to_owned())).unwrap().text;
    assert!(explain("kin(Aunt, Kid)").contains("Aunt is Kid's aunt."), "{}", explain("kin(Aunt, Kid)"));
    assert!(explain("age(Baby)").contains("Baby was born in 1800."));
}

proptest! {
    #![proptest_config(crate::mutations::costly(10))]

    /// Two people are kin if one is at most three generations below the other, or they have an ancestor in common who is at most
    /// four steps from the two together.
    #[test]
    fn kin_are_those_within_four_steps_by_way_of_an_ancestor(parents in prop::collection::vec(0..3_usize, 9), is_late in any::<bool>()) {
        let parent = |child: usize| child.checked_sub(1).map(|at| at.saturating_sub(parents[at]));
        let cast: String = (0..10).map(|person| format!("character P{person}\n")).collect();
        let ties = Vec::from_iter((1..10).rev().map(|child| format!("parent(P{}, P{child})", parent(child).unwrap())));
        let mut world = town(&if is_late { cast } else { format!("{cast}at start\n  {}\n", ties.join(", ")) });
        for tie in ties.iter().filter(|_| is_late) {
            world.set(tie).unwrap();
        }
        let line = |person| Vec::from_iter(std::iter::successors(Some(person), |&child| parent(child)));
        for (one, other) in (0..10).flat_map(|one| (0..one).map(move |other| (one, other))) {
            let (ours, theirs) = (line(one), line(other));
            let up = ours.iter().position(|ancestor| theirs.contains(ancestor)).unwrap();
            let down = theirs.iter().position(|&ancestor| ancestor == ours[up]).unwrap();
            let are_kin = up + down <= 4 && up.max(down) <= 3;
            prop_assert_eq!(world.holds(&format!("kin(P{one}, P{other})")).unwrap(), are_kin, "{} {}", one, other);
        }
    }
}

#[test]
fn everyone_is_a_year_older_after_a_year_in_detail_or_in_a_history_and_the_dead_are_not() {
    let mut world = town(FAMILY);
    world.set("dead(Gran)").unwrap();
    play(&mut world, YEAR);
    assert_holds(&world, "age(Kid) = 18, age(Stranger) = 31, age(Gran) = 70, the year is 1801");
    world.play_history(10).unwrap();
    assert_holds(&world, "age(Kid) = 28, age(Stranger) = 41, age(Gran) = 70, the year is 1811");
    let gran = world.lineage().remove(0);
    assert_eq!((gran.died, gran.age, gran.children), (Some(1800), 70, vec!["Mum".to_owned(), "Aunt".to_owned()]));
}

const WOOING: &str = "knowledge\nrelationship dating\n  counts as courting\n  news 1\n  told \"{x} is seeing {y}\"\nstatus flushed\n\
                      trigger \"anyone\" when age(x) >= 0, age(y) >= 0\n  dating(x, y), flushed(x)\n";

#[test]
fn no_child_and_no_close_kin_court_or_are_rumoured_to() {
    let mut world = town(&format!("{FAMILY}{WOOING}"));
    play(&mut world, 1);
    assert_holds(&world, "dating(Stranger, Mum), dating(Dad, Aunt), not dating(Kid, anyone), not flushed(Kid)");
    assert!(!world.holds("dating(x, y), kin(x, y)").unwrap());
    for fact in ["dating(Kid, Stranger)", "dating(Coz, Gran)"] {
        assert_refused(&mut world, "no child and no close kin", |world| world.set(fact));
        assert_refused(&mut world, "no child and no close kin", |world| world.plant(fact, "Dad", None));
    }
    assert_refused(&mut world, "no child and no close kin", |world| world.set("married(Mum, Aunt)"));
    let wrong = files(&format!("{FAMILY}  married(Kid, Stranger)\n"));
    assert!(World::load(&wrong, &Options::new()).unwrap_err().to_string().contains("no child and no close kin"));
}

#[test]
fn a_child_has_only_the_parts_that_ask_about_age() {
    let exchanges = "exchange drink(x, y)\n  x prefers +1\n  accepted\n    summary \"{x} drank with {y}\"\n\
                     exchange tag(x, y)\n  when age(x) < 18\n  x prefers +1\n  accepted\n    summary \"{x} tagged {y}\"\n";
    let mut world = town(&format!("{FAMILY}{exchanges}").replace("= 17", "= 9"));
    let events = play(&mut world, 60);
    let kids = Vec::from_iter(events.iter().filter(|event| event.kind == EventKind::Exchange && event.concerns("Kid")));
    assert!(!kids.is_empty() && kids.iter().all(|event| event.name.as_deref() == Some("tag")), "{kids:?}");
}

#[test]
fn a_yearly_chance_comes_up_as_often_in_detail_as_in_a_history() {
    // 100 people for 10 years at 30% make 300, with a standard deviation of 17.
    let source = "personal score luck from 0 to 1000\ngenerate 100 girl\ntrigger \"luck\" when age(x) >= 0\n  with a chance of 30% a year\n  luck(x) += 1\n";
    let (mut detailed, mut coarse) = (town(source), town(&format!("{source}lives\n  history plays 1 day a year\n")));
    play(&mut detailed, 10 * YEAR);
    coarse.play_history(10).unwrap();
    for world in [detailed, coarse] {
        let luck = |id: &str| match world.fact(&format!("luck(\"{id}\")")).unwrap() {
            Value::Number(luck) => luck,
            other => panic!("{other}"),
        };
        let total: f64 = world.lineage().iter().map(|life| luck(&life.id)).sum();
        assert!((240.0..360.0).contains(&total), "{total}");
    }
}

#[test]
fn children_take_looks_biases_and_half_their_traits_from_their_parents() {
    let births = "trait musical\nfeature height from short to tall\ntopic tax\nlives\n  children take after their parents in musical\n\
                  exchange bear(x, y)\n  accepted\n    c is born to x and y as girl\n\
                  at start\n  musical(Mum), musical(Dad), height(Mum) = 0.8, height(Dad) = 0.9, bias(Mum) = 0.2, bias(Dad) = 0.8\n";
    let mut world = town(&format!("{FAMILY}{births}"));
    for _ in 0..80 {
        world.perform("bear", "Mum", "Dad").unwrap();
    }
    // Half of 80, with a standard deviation of 4.5. Looks mutate by 0.15 at most.
    assert_holds(
        &world,
        "at least 27 z with siblings(z, Kid) and musical(z), at most 53 z with siblings(z, Kid) and musical(z)",
    );
    // Some are born in a turn in which the opinion groups are found.
    for inborn in ["height(z) >= 0.65", "housemates(z, Dad)", "bias(z) = 0.5"] {
        assert_holds(&world, &format!("exactly 80 z with siblings(z, Kid) and {inborn}"));
    }
    assert!(world.lineage()[7..].iter().all(|life| life.name.ends_with(" Hart") && life.family == "Hart"));
    assert_holds(&world, "parent(Mum, \"Ada Hart\")");
}

#[test]
fn an_heir_gets_things_office_debts_secrets_and_grudges() {
    let will = "knowledge\nthing mill\ntrait mayor\nscore debt\nlabel killed\n  summary \"{x} killed {y}\"\n  unnoticed\n  news 1\n  confidential 0.9\n  remembered for life\n\
                1 turn ago\n  label killed(Gran, Stranger)\n\
                at start\n  Gran owns mill, mayor(Gran), debt(Gran, Dad) = 30, debt(Mum, Dad) = 5, debt(Gran, Mum) = 9, grudge(Gran, Stranger)\n\
                trigger \"will\" when dead(Gran)\n  only once\n  Mum inherits things, mayor, debt, secrets, grudge from Gran\n";
    let mut world = town(&format!("{FAMILY}{will}"));
    world.set("dead(Gran)").unwrap();
    world.wait().unwrap();
    assert_holds(
        &world,
        "Mum owns mill, not Gran owns mill, mayor(Mum), not mayor(Gran), debt(Mum, Dad) = 35, grudge(Mum, Stranger)",
    );
    assert_holds(&world, "Mum knows killed(Gran), not Aunt knows killed(Gran)");
}

const OLD_WRONG: &str = "knowledge\n\
    label cheated\n  summary \"{x} cheated {y}\"\n  news 0.7\n  remembered for life\n\
    exchange gossip(x, y)\n  passes on news\n  when never\n  accepted\n\
    exchange chat(x, y)\n  x prefers +0.1\n  accepted\n    summary \"{x and y} talked\"\n\
    exchange recall(x, y)\n  passes on memories\n  when parent(x, y), the year >= 1825\n  accepted\n\
    exchange snub(x, y)\n  x prefers +2 when grudge(x, y) because \"{x} bore {y} a grudge\"\n  accepted\n    summary \"{x} snubbed {y}\"\n\
    trigger \"will\" when the year is 1801\n  only once\n  summary \"the will was read, and {Stranger} had it all\"\n  grudge(Mum, Stranger)\n  label cheated(Stranger, Mum)\n  seen by Mum\n\
    trigger \"heir\" when the year is 1820, grudge(Mum, y)\n  summary \"{Kid} took up the quarrel\"\n  grudge(Kid, y), not grudge(Mum, y)\n";

#[test]
fn why_goes_from_a_snub_to_a_will_of_thirty_years_ago_and_a_child_has_it_by_hearsay() {
    let source = Bundle::new().with(
        "w.parlour",
        format!("{LIVES}{FAMILY}{OLD_WRONG}").replacen(
            '\n',
            "\n  remember 50 recent events\n  remember 0 memorable events\n",
            1,
        ),
    );
    let mut world = load(&source, &Options::new());
    world.play_history(31).unwrap();
    let mut world = World::restore(&source, &Options::new(), &world.save()).unwrap().0;
    let snub = world.perform("snub", "Kid", "Stranger").unwrap()[0].id;
    let account = world.explain(&Question::Event(snub)).unwrap().text;
    assert!(account.contains("took up the quarrel, in 1820") && account.contains("had it all, in 1801"), "{account}");
    crate::play_until(&mut world, "Kid knows cheated(Stranger)", 40);
    let belief = world.beliefs("Kid").unwrap().into_iter().find(|belief| belief.fact.starts_with("cheated")).unwrap();
    assert_eq!(belief.source.as_deref(), Some("Mum"));
}

#[test]
fn a_history_is_counted_recorded_and_refused_where_it_cannot_be() {
    let fates = "trigger \"a\" when the year is 1801\n  only once\n  c is born to Mum and Dad as girl\n\
                 trigger \"b\" when the year is 1802\n  only once\n  dead(Gran), gone(Coz), married(Aunt, Stranger)\n  n arrives as girl\n";
    let (mut world, mut told) = (town(&format!("{FAMILY}{fates}")), Vec::new());
    let mut again = world.fork();
    world.start_recording();
    let history = world.play_history_watched(4, |played| told.push(played)).unwrap();
    assert_eq!((told, history.first_year, history.last_year), (vec![1, 2, 3, 4], 1800, 1804));
    assert_eq!([history.births, history.deaths, history.marriages, history.arrivals, history.departures], [1; 5]);
    assert_eq!(Vec::from_iter(history.years.iter().map(|year| year.living)), [7, 8, 7, 7]);
    again.replay(&world.recording().unwrap(), |_, _| {}).unwrap();
    assert_eq!((again.hash(), again.history()), (world.hash(), Some(&history)));

    assert_refused(&mut world, "1 to 1000 years", |world| world.execute(Command::PlayHistory { years: 0 }));
    world.set_player("Kid", true).unwrap();
    assert_refused(&mut world, "Kid is a player's character", |world| world.play_history(1));
    assert_refused(&mut crate::world(""), "use generations", |world| world.play_history(1));
}

#[test]
fn what_is_fixed_holds_at_the_end_however_deadly_the_times() {
    let fixed = "character Ann\ncharacter Bo\ncharacter Cy\ncharacter Di\ngenerate 6 girl\n\
                 trigger \"plague\" when age(x) >= 0\n  with a chance of 50% a year\n  dead(x)\n\
                 trigger \"match\" when age(x) >= 0, age(y) >= 0, not married(x, anyone), not married(y, anyone)\n  married(x, y)\n\
                 5 years before the end of history\n  dead(Di)\n\
                 at the end of history\n  age(Ann) = 40, age(Bo) = 35, age(Cy) = 10, married(Ann, Bo), parent(Ann, Cy)\n";
    for seed in 1..=4 {
        let mut world = load(&files(fixed), &Options::new().seed(seed));
        let history = world.play_history(30).unwrap();
        assert_holds(&world, "age(Ann) = 40, age(Bo) = 35, age(Cy) = 10, married(Ann, Bo), parent(Ann, Cy), dead(Di)");
        let lives = world.lineage();
        assert_eq!((history.living, history.births, lives[3].died), (3, 1, Some(1825)));
        assert_eq!(lives[0].spouses, ["Bo"]);
    }
}

#[test]
fn a_town_on_a_map_has_a_history_and_then_goes_on_from_its_save() {
    let source = "world\n  edition 0.2\n  a day lasts 1 minute\nuse generations\nlives\n  history plays 2 days a year\n\
                  generate 3 young_family, 3 old_family\nplace home for each household\nplace chapel\n\
                  extend gathering wedding at chapel at 14:00\n  attended by everyone\nextend gathering funeral at chapel at 10:00\n  attended by everyone\n";
    let source = Bundle::new().with("w.parlour", source);
    let mut world = load(&source, &Options::new());
    let history = world.play_history(20).unwrap();
    assert!(history.births > 0 && history.deaths > 0 && history.marriages > 0, "{history:?}");
    let mut restored = World::restore(&source, &Options::new(), &world.save()).unwrap().0;
    assert_eq!(play(&mut world, 240), play(&mut restored, 240));
    assert_eq!(world.lineage(), restored.lineage());
}

#[test]
fn mistakes_are_named_at_their_lines() {
    for (source, line, words) in [
        ("character Ann\ntrigger \"t\" when age(x) > 1\n  c is born to x as boy\n", 3, "boy"),
        (
            "character Ann\ntrigger \"t\" when age(x) > 1, age(y) > 1\n  x inherits age from y\n",
            3,
            "cannot be inherited",
        ),
        ("character Ann\ntrigger \"t\" when age(x) > 1\n  x arrives as girl\n", 3, "filled already"),
        ("character Ann\nlives\n  children take after their parents in grudge\n", 3, "a trait or a personal score"),
        ("character Ann\nlives\n  a year lasts 0 days\n", 3, "1"),
        ("character Ann\ntrait age\n", 2, "needs the name `age`"),
    ] {
        assert_problem(&problems(&files(source)), &format!("own.parlour:{line}"), words);
    }
    let ageless = crate::bundle("trigger \"t\" when kind(x)\n  x moves out\n");
    assert_problem(&problems(&ageless), "own.parlour:2", "nobody in this world grows older");
}

#[test]
fn a_world_may_have_facts_named_like_the_lines_of_lives() {
    let source = "status moves\ndirected status inherits\nlabel arrives\nexchange go(x, y)\n  accepted\n    not moves(x)\n    not inherits(x, y)\n    label arrives\n";
    assert!(problems(&crate::bundle(source)).iter().all(|problem| problem.severity == parlour::Severity::Warning));
}

#[test]
fn courting_ends_when_an_age_a_kinship_or_an_edit_comes_to_bar_it() {
    for change in ["age(Dad) = 8", "siblings(Mum, Dad)", "parent(Gran, Dad)", "parent(Aunt, Dad)"] {
        let mut world = town(FAMILY);
        world.set(change).unwrap();
        assert_holds(&world, "not married(Mum, Dad)");
        assert!(world.lineage().iter().all(|life| life.spouses.is_empty()), "{change}");
    }
    let mut world = town(FAMILY);
    world.set("age(Stranger) = 8, married(Stranger, Aunt)").unwrap();
    assert_holds(&world, "not married(Stranger, Aunt)");
    world.reload(&files(&format!("{FAMILY}lives\n  people come of age at 31\n"))).unwrap();
    assert_holds(&world, "not married(Mum, Dad)");
}

#[test]
fn what_would_have_a_child_or_kin_court_is_refused_at_its_line() {
    let kissed = "label kissed\n  counts as courting\n";
    for (source, words) in [
        (format!("{kissed}3 turns ago\n  label kissed(Stranger, Kid)\n"), "no child and no close kin"),
        ("exchange e(x)\n  accepted\n    c is born to x as girl\n    married(c, Dad)\n".to_owned(), "may be a child"),
        ("at the end of history\n  married(Aunt, Coz)\n".to_owned(), "no child and no close kin"),
        (
            "at the end of history\n  age(Stranger) = 9, age(Coz) = 1, parent(Stranger, Coz)\n".to_owned(),
            "would be 8 when Coz",
        ),
        (
            "at the end of history\n  age(Kid) = 1\n3 years before the end of history\n  grudge(Kid, Dad)\n".to_owned(),
            "has not been born",
        ),
    ] {
        let played = World::load(&files(&format!("{FAMILY}{source}")), &Options::new())
            .and_then(|mut world| world.play_history(5));
        let refusal = played.expect_err(&source).to_string();
        assert!(refusal.contains(words) && refusal.contains("own.parlour"), "{refusal}");
    }
}

#[test]
fn kin_have_no_child_together_and_a_barred_end_of_a_scheme_is_not_told() {
    let source = "relationship dating\n  counts as courting\ntrigger \"b\" when siblings(x, y)\n  c is born to x and y as girl\n\
                  scheme woo(x, y)\n  when x is Stranger, y is Kid, age(y) > 0\n  wait 1 turn\n  succeeds\n    summary \"they began dating\"\n    dating(x, y)\n";
    let mut world = town(&format!("{FAMILY}{source}").replace("= 17", "= 9"));
    let events = play(&mut world, 30);
    assert!(events.iter().any(|event| event.outcome.as_deref() == Some("succeeded")));
    assert!(
        events.iter().all(|event| !event.text.contains("dating") && event.kind != EventKind::Arrival),
        "{events:?}"
    );
}

#[test]
fn a_couple_who_are_made_younger_marry_when_they_come_of_age() {
    let source = "at the end of history\n  age(Mum) = 40, age(Dad) = 42, age(Kid) = 5\n\
                  trigger \"too young\" while married(x, y), age(x) < 18\n  dead(Stranger)\n";
    let mut world = town(&format!("{FAMILY}{source}"));
    let history = world.play_history(30).unwrap();
    assert_holds(&world, "married(Mum, Dad), not dead(Stranger), age(Kid) = 5");
    assert_eq!((history.marriages, history.births), (1, 1));
    assert!(history.years.iter().any(|year| year.marriages == 1 && (1808..=1809).contains(&year.year)));
}

#[test]
fn an_infant_comes_on_stage_however_they_come_to_be_old_enough() {
    let (source, tag) =
        (FAMILY.replace("= 17", "= 2"), "exchange tag(x, y)\n  when age(x) < 18\n  accepted\n    summary \"tag\"\n");
    let (mut older, mut edited) = (town(&format!("{source}{tag}")), town(&format!("{source}{tag}")));
    assert!(older.perform("tag", "Kid", "Mum").is_err());
    older.set("age(Kid) = 10").unwrap();
    edited.reload(&files(&format!("{source}{tag}lives\n  children take part from 1\n"))).unwrap();
    assert!(older.perform("tag", "Kid", "Mum").is_ok() && edited.perform("tag", "Kid", "Mum").is_ok());
}
