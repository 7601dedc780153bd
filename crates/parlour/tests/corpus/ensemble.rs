use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use parlour::{Bundle, Error, Options, Severity, World, tools};
use serde_json::Value;

use crate::{Trials, both_forms, bundle, replay};

#[rustfmt::skip]
const RECORDED: [&str; 9] = [
    "ai-comp-story", "lovers-and-rivals", "party-time", "recursion", "sherizad-tavern2", "sherizad-tavern3",
    "tool-default", "vespace", "yarn",
];

/// Candidates that differ from Ensemble's, and the quirk behind each.
const EXCUSED: [(&str, &str, u8); 2] = [
    // It has no `influenceRules`, at which Ensemble raises an error and offers nothing.
    ("ai-comp-story", "IncScoreJohn", 4),
    // Its rule has a role that nothing fills.
    ("sherizad-tavern3", "offeradvice_success", 10),
];

fn folder(corpus: &Path, name: &str) -> PathBuf {
    corpus.join("ensemble/worlds").join(name)
}

fn expected(corpus: &Path, name: &str) -> Value {
    serde_json::from_slice(&fs::read(corpus.join(format!("ensemble/expected/{name}.json"))).unwrap()).unwrap()
}

pub fn add(trials: &mut Trials) {
    let generated = (1..=12).map(|number| format!("generated-{number:02}"));
    for name in RECORDED.into_iter().chain(["vespace-full"]).map(str::to_owned).chain(generated) {
        trials.add(format!("ensemble::{name}::volitions"), move |corpus| {
            for form in both_forms(&folder(corpus, &name)) {
                volitions(&form, &expected(corpus, &name)["volitions"]);
            }
        });
    }
    for name in RECORDED {
        trials.add(format!("ensemble::{name}::recorded_game"), move |corpus| {
            both_forms(&folder(corpus, name))
                .iter()
                .for_each(|form| replay::replay(form, &expected(corpus, name)["turns"]));
        });
        trials.add(format!("ensemble::{name}::actions"), move |corpus| {
            let forms = both_forms(&folder(corpus, name));
            let warnings = tools::check(&forms[0], &Options::new()).problems;
            let excuse = EXCUSED.iter().find(|excuse| excuse.0 == name);
            let warned = |quirk| warnings.iter().any(|warning| warning.message.contains(&format!("quirk {quirk})")));
            assert!(excuse.is_none_or(|excuse| warned(excuse.2)), "the importer must warn of the quirk");
            forms
                .iter()
                .for_each(|form| actions(form, &expected(corpus, name)["actions"], excuse.map(|excuse| excuse.1)));
        });
    }
    for name in RECORDED.into_iter().chain(["vespace-full", "insimul-adapted"]) {
        trials.add(format!("ensemble::{name}::same_story_after_import"), move |corpus| {
            same_story(&both_forms(&folder(corpus, name)))
        });
    }
    trials.add("ensemble::insimul-adapted::six_rules_are_refused", refused_rules);
    trials.add("ensemble::paradise::has_no_cast", |corpus| {
        let error = World::load(&bundle(&folder(corpus, "paradise")), &Options::new()).unwrap_err();
        assert!(error.to_string().starts_with("cast.json:2: the cast is empty"), "{error}");
    });
}

fn volitions(form: &Bundle, expected: &Value) {
    let mut wanted = BTreeMap::new();
    for row in expected.as_array().unwrap() {
        let text = |at: usize| row[at].as_str().unwrap().to_owned();
        wanted.insert((text(0), text(1), text(3), row[4] == true), row[5].as_f64().unwrap());
    }
    for outward in [false, true] {
        let world = World::load(form, &Options::new().outward(outward)).unwrap();
        let all = world.characters().into_iter().flat_map(|character| world.volitions(&character.id).unwrap());
        let found = all.map(|volition| {
            let intent = &volition.intent;
            let rising = intent.strip_suffix(" up").or(intent.strip_prefix("start ")).or(intent.strip_prefix("be "));
            let fact = rising.or(intent.strip_suffix(" down")).or(intent.strip_prefix("end ")).unwrap();
            ((volition.from, volition.to, fact.to_owned(), rising.is_some()), volition.weight)
        });
        assert_eq!(found.collect::<BTreeMap<_, _>>(), wanted);
    }
}

fn actions(form: &Bundle, expected: &Value, excused: Option<&str>) {
    let worlds: Vec<_> = (1..=40).map(|seed| World::load(form, &Options::new().seed(seed)).unwrap()).collect();
    let cast = worlds[0].characters();
    for (from, to) in cast.iter().flat_map(|from| cast.iter().map(move |to| (&*from.id, &*to.id))) {
        let record = expected.as_array().unwrap().iter().find(|pair| pair["from"] == from && pair["to"] == to);
        let all = record.into_iter().flat_map(|record| record["all"].as_array().unwrap());
        let mut wanted: Vec<_> = all.map(|row| (row[0].as_str().unwrap().to_owned(), row[1].to_string())).collect();
        let outcomes = worlds[0].outcomes(from, Some(to)).unwrap();
        let mut found: Vec<_> =
            outcomes.iter().map(|choice| (choice.outcome.clone(), choice.weight.to_string())).collect();
        for list in [&mut wanted, &mut found] {
            list.retain(|(name, _)| Some(name.as_str()) != excused);
            list.sort();
        }
        assert_eq!(found, wanted, "{from} to {to}");

        // Seeds differ only in how ties fall, so one of them must fall as Ensemble's did.
        let picks: Vec<_> = worlds.iter().filter_map(|world| world.next_move(from, Some(to)).unwrap()).collect();
        if picks.iter().any(|pick| Some(pick.outcome.as_str()) == excused) {
            continue;
        }
        match record.and_then(|record| record["best"].as_str()) {
            Some(best) if !picks.is_empty() => {
                assert!(picks.iter().any(|pick| pick.outcome == best), "{from} to {to}: {best}")
            }
            _ => assert!(picks.is_empty() && outcomes.iter().all(|choice| choice.desire <= 0.0), "{from} to {to}"),
        }
    }
}

pub fn same_story([direct, imported]: &[Bundle; 2]) {
    let mut original = World::load(direct, &Options::new().skip_invalid(true)).unwrap();
    let mut copy = World::load(imported, &Options::new()).unwrap();
    for _ in 0..60 {
        assert_eq!(original.step().unwrap(), copy.step().unwrap());
    }
    assert_eq!(original.hash(), copy.hash());
    for (name, bytes) in imported.files() {
        assert_eq!(tools::format(name, bytes).unwrap().as_bytes(), bytes, "{name} is not laid out as `fmt` would");
    }
}

fn refused_rules(corpus: &Path) {
    let project = bundle(&folder(corpus, "insimul-adapted"));
    let Err(Error::Invalid(problems)) = World::load(&project, &Options::new()) else { panic!("it should be refused") };
    let errors: Vec<_> = problems.iter().filter(|problem| problem.severity == Severity::Error).collect();
    assert_eq!(errors.len(), 6);
    assert!(errors.iter().all(|error| error.message.starts_with("Ensemble refuses the rule") && error.line > Some(1)));
    let world = World::load(&project, &Options::new().skip_invalid(true)).unwrap();
    assert_eq!(world.problems().iter().filter(|problem| problem.severity == Severity::Skipped).count(), 6);
}
