use parlour::{Bundle, Event, Options, World, samples};

use crate::{load, play, world};

const FORGETFUL: &str = "  remember 10 recent events\n  remember 2 memorable events\n";

/// Without its causes, since a sequence of labels may come to cite a later occurrence than the one forgotten.
fn story(world: &mut World) -> Vec<Event> {
    let mut events = play(world, 700);
    events.iter_mut().for_each(|event| event.causes.clear());
    events
}

fn remembering(name: &str, settings: &str) -> Bundle {
    samples::bundle(name).unwrap().files().fold(Bundle::new(), |bundle, (file, bytes)| {
        let line = |line: &str| format!("{line}\n{}", if line.starts_with("world") { settings } else { "" });
        bundle.with(file, String::from_utf8_lossy(bytes).lines().map(line).collect::<String>())
    })
}

#[test]
fn forgetting_changes_no_decision_and_no_line_and_survives_saving() {
    for name in samples::names() {
        let bundle = remembering(name, FORGETFUL);
        let (mut all, mut little) = (
            load(&remembering(name, "  remember 999999 recent events\n"), &Options::new()),
            load(&bundle, &Options::new()),
        );
        for _ in 0..3 {
            assert!(story(&mut little) == story(&mut all), "{name}");
            little = World::restore(&bundle, &Options::new(), &little.save()).unwrap().0;
        }
        assert_eq!(little.hash(), all.hash(), "{name}");
        // In a town's first morning, a large cast's or a short story, most events are still the latest word on some fact.
        let saving =
            if all.time().is_some() || all.counts().characters > 100 || all.next_event() < 400 { 1 } else { 2 };
        assert!(all.next_event() <= 100 || saving * little.save().len() < all.save().len(), "{name}");
    }
}

#[test]
fn what_rules_can_test_and_what_mattered_most_are_kept() {
    let asked = [
        "mean(Ann, Bo) at least 3 times",
        "trust(Ann, Bo) > 90 ever",
        "trust(Ann, Bo) fell",
        "first mean(Cy, Bo), then mean(Ann, Bo)",
    ];
    let rules: String =
        asked.iter().map(|text| format!("consider \"c\"\n  when {text}\n  x wants trust(x, y) up: +1\n")).collect();
    let mut world = world(&format!("world\n{FORGETFUL}{rules}"));
    let mut turn = |effects: &str| (world.set(effects).unwrap(), world.wait());
    let friendship = turn("friends(Cy, Di)").0[0].id;
    for effects in ["label mean(Cy, Bo)", "trust(Ann, Bo) = 60", "trust(Ann, Bo) = 95", "trust(Ann, Bo) = 1"]
        .into_iter()
        .chain(["label mean(Ann, Bo)"; 4])
    {
        drop(turn(effects));
    }
    (0..300).for_each(|_| drop(turn("trust(Ann, Bo) += 0.1, label mean(Cy, Bo)")));
    assert!(asked.iter().all(|text| world.holds(text) == Ok(true)));
    assert!(world.events(1).count() < 20 && !world.why(friendship, 0).unwrap().faded);
}

#[test]
fn an_explanation_says_when_it_reaches_something_forgotten() {
    let mut world = load(&remembering("tavern", FORGETFUL), &Options::new());
    let mut fork = world.fork();
    fork.wait().unwrap();
    assert!(!world.differences(&fork).partly_forgotten);
    play(&mut world, 500);
    assert!(world.differences(&fork).partly_forgotten);
    let answers: Vec<_> = (1..world.next_event()).map(|id| world.why(id, 1)).collect();
    assert!(
        answers
            .iter()
            .filter_map(|answer| answer.as_ref().err())
            .all(|error| error.to_string().contains("is forgotten"))
    );
    let known: Vec<_> = answers.iter().flatten().collect();
    assert!(known.iter().all(|why| why.because.len() + why.forgotten.len() == why.event.causes.len()));
    assert!(known.len() < answers.len() && known.iter().any(|why| why.faded && why.desire.is_none()));
    assert!(world.why_fact("trust(Odo, Mara)", 0).unwrap().partly_forgotten);
}

/// Two games are given the same random changes. One forgets, and must never contradict the other.
#[test]
fn a_question_about_the_past_is_answered_truly_or_called_forgotten() {
    let [mut all, mut little] =
        ["  remember 999999 recent events\n", FORGETFUL].map(|setting| world(&format!("world\n{setting}")));
    let effects = [
        "kind(Bo)",
        "not kind(Bo)",
        "trust(Ann, Bo) += 30",
        "trust(Ann, Bo) -= 30",
        "label mean(Ann, Bo)",
        "label mean(Cy, Bo)",
        "sad(Cy)",
    ];
    for step in 0..300_usize {
        for game in [&mut all, &mut little] {
            game.set(effects[(step * step / 3 + step / 5) % effects.len()]).and_then(|_| game.wait()).unwrap();
        }
    }
    let tests = [
        "kind(Bo)",
        "not kind(x)",
        "kind(Bo) started",
        "trust(Ann, Bo) > 70",
        "trust(x, y) fell",
        "mean(Ann, Bo)",
        "mean(x, Bo) at least 9 times",
        "sad(anyone)",
    ];
    let (mut answered, mut forgotten) = (0, 0);
    for test in tests {
        for ago in (1..302).step_by(3) {
            for window in [
                format!("{ago} turns ago"),
                format!("between {ago} and {} turns ago", ago + 9),
                format!("{ago} or more turns ago"),
            ] {
                let question = format!("{test} {window}");
                match little.holds(&question) {
                    Err(error) => forgotten += usize::from(error.to_string().contains("forgotten") && ago > 1),
                    answer => {
                        assert_eq!(answer, all.holds(&question), "{question}");
                        answered += 1;
                    }
                }
            }
        }
    }
    assert!(answered > 300 && forgotten > 300, "{answered} {forgotten}");
    assert_eq!(
        little.holds("kind(Bo) 3 turns ago, mean(Ann, Bo), kind(Ann) 200 turns ago"),
        all.holds("kind(Bo) 3 turns ago")
    );
    let bundle = crate::bundle(&format!("world\n{FORGETFUL}"));
    let loaded = World::restore(&bundle, &Options::new(), &little.save()).unwrap().0;
    assert!(loaded.holds("kind(Bo) 200 turns ago").unwrap_err().to_string().contains("forgotten"));
}
