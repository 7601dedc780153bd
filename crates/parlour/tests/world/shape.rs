//! Things that happen once, by chance or quietly, sums in effects, and endings.

use parlour::{EventKind, Options, World};

use crate::{assert_refused, bundle, load, play, world};

const GREET: &str = "exchange greet(x, y)\n  x prefers +1\n  accepted\n    label mean\n";

#[test]
fn what_plays_once_is_not_played_again_after_a_save() {
    let source = "exchange toast(x, y)\n  only once\n  x prefers +5\n  accepted\n    sad(y)\n";
    let mut world = world(source);
    assert_eq!(play(&mut world, 10).iter().filter(|own| own.kind == EventKind::Exchange).count(), 1);
    let mut restored = World::restore(&bundle(source), &Options::new(), &world.save()).unwrap().0;
    assert!(play(&mut restored, 10).iter().all(|own| own.kind != EventKind::Exchange));
}

#[test]
fn a_chance_comes_up_about_as_often_as_it_says() {
    let source = "trigger \"a sneeze\"\n  while kind(x)\n  with a chance of 30%\n  summary \"{x} sneezed\"\n";
    for seed in 1..4 {
        let sneezes = play(&mut load(&bundle(source), &Options::new().seed(seed)), 1000).len();
        // 300, give or take four standard deviations of √(1000 × 0.3 × 0.7) = 14.5.
        assert!((242..=358).contains(&sneezes), "{sneezes}");
    }
}

#[test]
fn a_sum_reads_scores_and_stays_in_range() {
    for (effect, value) in [
        ("= trust(y, x) * 0.5 + 3", 13),
        ("= trust(y, x) * 2 - 1", 39),
        ("+= 2 * trust(y, x) - trust(x, y)", 40),
        ("-= trust(y, x) - 5", 35),
        ("+= trust(y, x) * 9", 100),
    ] {
        let mut world = world(&format!(
            "at start\n  trust(Bo, Ann) = 20\nexchange weigh(x, y)\n  accepted\n    trust(x, y) {effect}"
        ));
        world.perform("weigh", "Ann", "Bo").unwrap();
        assert!(world.holds(&format!("trust(Ann, Bo) = {value}")).unwrap(), "{effect}");
    }
}

#[test]
fn a_quiet_trigger_does_its_work_and_is_marked() {
    let mut world = world("trigger \"mope\"\n  when kind(x)\n  quietly\n  sad(x)\n");
    assert!(world.step().unwrap()[0].quiet && world.holds("sad(Ann)").unwrap());
}

#[test]
fn the_first_ending_has_its_epilogues_and_then_nothing_happens() {
    let source = format!(
        "{GREET}ending \"First\"\n  when mean(x, y) just now\n  summary \"it was over\"\n  epilogue\n    when kind(z)\n    \
         summary \"{{z}} moved away\"\nending \"Second\"\n  when mean(x, y) just now\n  epilogue\n    when kind(z)\n    \
         summary \"{{z}} stayed\"\nepilogue\n  when z is Di\n  summary \"{{z}} wrote it down\"\n"
    );
    let mut world = world(&source);
    let events = play(&mut world, 5);
    let mut texts: Vec<_> = events[1..].iter().map(|own| own.text.as_str()).collect();
    texts[1..].sort_unstable();
    assert_eq!(texts, ["It was over.", "Ann moved away.", "Di wrote it down."]);
    assert_eq!(events[1].kind, EventKind::Ending);
    let mut restored = World::restore(&bundle(&source), &Options::new(), &world.save()).unwrap().0;
    assert_eq!(restored.ending().map(|own| (own.name, own.event)), Some(("First".to_owned(), events[1].id)));
    assert!(play(&mut restored, 5).is_empty());
    assert_refused(&mut world, "ended", |world| world.perform("greet", "Ann", "Bo"));
}

const CHAPTERS: &str = "world \"W\"\n  a day lasts 2 turns\n  the days are Mon, Tue\n\
    chapter \"One\" for Ann\n  lasts 1 day\n  cast Bo\nchapter \"Two\" for Ann\n  lasts 3 turns\n  until friends(Ann, Bo)\n\
    goal \"Sulk\" for Ann\n  within 3 turns\n  needs \"Be sad\" when sad(Ann)\n\
    ending \"Sulked\" when time is up, won \"Sulk\"\n";

fn milestones(world: &mut World, steps: usize) -> Vec<(i64, String)> {
    let events =
        play(world, steps).into_iter().filter(|event| matches!(event.kind, EventKind::Chapter | EventKind::Ending));
    events.map(|event| (event.step, event.name.unwrap())).collect()
}

#[test]
fn chapters_run_for_their_lead_and_end_the_story() {
    assert!(milestones(&mut world(CHAPTERS), 20).is_empty());
    for (effects, step, ending) in
        [("hothead(Cy)", 4, "Time is up"), ("sad(Ann)", 4, "Sulked"), ("friends(Ann, Bo)", 2, "Time is up")]
    {
        let mut world = world(CHAPTERS);
        assert_eq!(world.set_lead("Ann").unwrap()[0].name.as_deref(), Some("One"));
        assert_eq!(world.characters().iter().filter(|own| own.offstage).count(), 2);
        world.set(effects).unwrap();
        let mut world = World::restore(&bundle(CHAPTERS), &Options::new(), &world.save()).unwrap().0;
        assert_eq!(milestones(&mut world, 20), [(1, "Two".to_owned()), (step, ending.to_owned())], "{effects}");
        assert!(world.characters().iter().all(|own| !own.offstage));
        assert_eq!(world.goals().unwrap()[0].lost, ending != "Sulked");
    }
}

#[test]
fn the_days_go_round() {
    let mut world = world(CHAPTERS);
    for (day, name) in [(1, "Mon"), (2, "Tue"), (3, "Mon")] {
        assert!(world.holds(&format!("the day is {day}, the day is {name}, not the day > {day}")).unwrap());
        assert_eq!((world.course().day, world.course().day_name.as_deref()), (Some(day), Some(name)));
        play(&mut world, 2);
    }
    world.set_lead("Ann").unwrap();
    assert_refused(&mut world, "Ann's story already", |world| world.set_lead("Bo"));
}

#[test]
fn an_ending_is_played_without_the_lines_of_the_dead() {
    let source = "world \"W\"\n  edition 0.2\nchapter \"all\"\n  lasts 2 turns\n  dead(Bo)\n\
        ending \"parting\" when time is up\n  Ann: \"Farewell.\"\n  Bo: \"Goodbye.\"";
    let mut world = load(&bundle(source), &Options::new());
    let lines: Vec<_> = play(&mut world, 2).into_iter().flat_map(|event| event.lines).map(|line| line.text).collect();
    assert_eq!((world.ending().unwrap().name.as_str(), lines), ("parting", vec!["Farewell.".to_owned()]));
}
