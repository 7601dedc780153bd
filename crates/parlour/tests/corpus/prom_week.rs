use std::path::Path;

use parlour::{Bundle, EventKind, Options, Severity, World, tools};

use crate::{Trials, both_forms, bundle, ensemble};

/// Desire and response at the start, as `checks/prom_week_sums.py` works them out from the XML.
const SUMS: [(&str, &str, &str, f64, f64); 15] = [
    ("Confide In", "Zack", "Simon", 25.0, 5.0),
    ("Back Me Up!", "Doug", "Chloe", 19.0, 32.0),
    ("Annoy", "Zack", "Simon", 4.0, 2.0),
    ("Annoy", "Doug", "Gunter", 4.0, 1.0),
    ("Ask Out", "Doug", "Chloe", 5.0, 22.0),
    ("Pick-Up Line", "Simon", "Monica", 4.0, -7.0),
    ("Brag", "Oswald", "Kate", 17.0, 2.0),
    ("Flirt", "Mave", "Gunter", 18.0, -3.0),
    ("Bully", "Zack", "Lil", 19.0, 2.0),
    ("Make Up", "Zack", "Doug", -11.0, 11.0),
    ("It's Over!", "Buzz", "Naomi", 3.0, -7.0),
    ("Blow Off Plans", "Monica", "Cassandra", -1.0, -16.0),
    ("Turn Off", "Naomi", "Buzz", -8.0, 8.0),
    ("Weird Out", "Kate", "Monica", 4.0, 3.0),
    ("Reminisce", "Phoebe", "Mave", 41.0, -8.0),
];

fn forms(corpus: &Path) -> [Bundle; 2] {
    both_forms(&corpus.join("prom-week"))
}

pub fn add(trials: &mut Trials) {
    trials.add("prom_week::desires_and_responses", |corpus| forms(corpus).iter().for_each(sums));
    trials.add("prom_week::same_story_after_import", |corpus| ensemble::same_story(&forms(corpus)));
    trials
        .add("prom_week::three_hundred_turns_of_whole_dialogue", |corpus| dialogue(&bundle(&corpus.join("prom-week"))));
    trials.add("prom_week::every_story_comes_to_an_ending", |corpus| endings(&bundle(&corpus.join("prom-week"))));
    trials.add("prom_week::three_stories_can_be_won", |corpus| forms(corpus).iter().for_each(wins));
    trials.add("prom_week::nothing_is_dropped_unreported", |corpus| accounts(&bundle(&corpus.join("prom-week"))));
}

fn sums(form: &Bundle) {
    let world = World::load(form, &Options::new()).unwrap();
    for (exchange, actor, target, desire, response) in SUMS {
        let choice =
            world.choices(actor, Some(target)).unwrap().into_iter().find(|choice| choice.exchange == exchange).unwrap();
        assert_eq!(
            (choice.desire, choice.response, choice.accepted),
            (desire, response, response >= 0.0),
            "{exchange}"
        );
    }
}

/// Each lead, with the turns that the `timeLimit`s of their levels come to.
const STORIES: [(&str, i64); 10] = [
    ("Chloe", 8),
    ("Doug", 20),
    ("Edward", 40),
    ("Kate", 51),
    ("Lil", 75),
    ("Monica", 40),
    ("Naomi", 30),
    ("Oswald", 30),
    ("Simon", 30),
    ("Zack", 15),
];

/// A lead, the ending that takes two of their goals, and the moves that lead there.
type Win = (&'static str, &'static str, &'static [[&'static str; 3]]);
const WINS: [Win; 3] = [
    (
        "Chloe",
        "Perfect Night",
        &[["Pick-Up Line", "Doug", "Chloe"], ["Embarrass Self", "Chloe", "Doug"], ["Concede", "Buzz", "Chloe"]],
    ),
    ("Zack", "Dream Come True", &[["Confide In", "Zack", "Naomi"], ["Ask Out", "Zack", "Lil"]]),
    (
        "Doug",
        "All Around Cool Kid",
        &[["Confide In", "Doug", "Cassandra"], ["Give Advice", "Doug", "Chloe"], ["Give Advice", "Doug", "Jordan"]],
    ),
];

fn endings(project: &Bundle) {
    let start = World::load(project, &Options::new()).unwrap();
    assert_eq!(start.course().leads, STORIES.map(|(lead, _)| lead));
    for (lead, turns) in STORIES {
        let mut world = start.fork();
        world.set_lead(lead).unwrap();
        assert!(world.goals().unwrap().iter().all(|goal| !goal.won), "{lead}");
        while world.ending().is_none() {
            world.step().unwrap();
        }
        let ending = world.events(world.ending().unwrap().event).next().unwrap();
        assert!(world.now() == turns && !ending.lines.is_empty(), "{lead}: {ending:?}");
    }
}

fn wins(form: &Bundle) {
    let start = World::load(form, &Options::new()).unwrap();
    for (lead, ending, moves) in WINS {
        let mut world = start.fork();
        world.set_lead(lead).unwrap();
        for [exchange, actor, target] in moves {
            world.perform(exchange, actor, target).unwrap();
        }
        while world.ending().is_none() {
            world.wait().unwrap();
        }
        assert_eq!(world.ending().unwrap().name, ending);
    }
}

fn dialogue(project: &Bundle) {
    let mut world = World::load(project, &Options::new()).unwrap();
    for _ in 0..300 {
        let events = world.step().unwrap();
        assert_eq!(events[0].kind, EventKind::Exchange);
        assert!(!events[0].lines.is_empty(), "{:?}", events[0].outcome);
        for text in events.iter().flat_map(|event| event.lines.iter().map(|line| &line.text).chain([&event.text])) {
            let is_percentage = |(at, _): (usize, &str)| text[..at].ends_with(|c: char| c.is_ascii_digit());
            assert!(
                text.match_indices('%').all(is_percentage)
                    && !["{", "SFDB", "CKB"].iter().any(|tag| text.contains(tag)),
                "{text}"
            );
        }
    }
}

fn uncommented(xml: &str) -> String {
    xml.split("<!--").map(|part| part.split_once("-->").map_or(part, |(_, rest)| rest)).collect()
}

/// Counts the XML's own elements, and finds each of them in the world or in a warning.
fn accounts(project: &Bundle) {
    let report = tools::check(project, &Options::new());
    let games = || {
        project
            .files()
            .filter(|(name, _)| name.starts_with("Games"))
            .map(|(name, bytes)| (name, String::from_utf8_lossy(bytes)))
    };
    let elements = |tag: &str, triggers: bool| -> usize {
        games()
            .filter(|(name, _)| name.contains("Trigger") == triggers)
            .map(|(_, text)| uncommented(&text).matches(tag).count())
            .sum()
    };
    let counts = report.counts;
    assert!(report.problems.iter().all(|problem| problem.severity == Severity::Warning));
    assert_eq!((counts.characters, counts.exchanges, counts.theories), (18, 39, 146));
    assert_eq!(counts.rules - counts.endings, elements("<InfluenceRule ", false) + elements("<Effect ", true));
    assert_eq!(counts.scenes, elements("<Effect ", false));
    let warnings = |words: &str| report.problems.iter().filter(|problem| problem.message.contains(words)).count();
    assert_eq!(warnings("`EnemyOpinion`"), 12);
    assert!(warnings("stray or missing `%`") > 0 && warnings("plays the scene") > 0);
}
