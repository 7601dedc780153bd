//! Variants that are dealt, and what is made of the lines that a world speaks.

use std::collections::BTreeSet;

use parlour::study::{Checkup, Health, voice_script};
use parlour::{Bundle, Options, samples, tools};

use crate::{bundle, load, play};

fn talking(line: &str) -> Bundle {
    bundle(&format!("world\n  edition 0.2\nexchange talk(x, y)\n  x prefers +1\n  accepted\n    x: \"{line}\"\n"))
}

fn health(source: &Bundle, steps: u64) -> Health {
    let checkup = Checkup::new(source, &Options::new(), Some(2), Some(steps)).unwrap();
    checkup.health((0..2).map(|run| checkup.run(run, &Default::default).unwrap()).collect())
}

#[test]
fn no_variant_comes_again_while_fresh_ones_remain() {
    for (line, size) in [("{A|B|C|D|E}", 5), ("{{A|B|C}|{D|E|F}}", 6)] {
        for seed in 1..=10 {
            let events = play(&mut load(&talking(line), &Options::new().seed(seed)), 4 * size);
            let lines: Vec<_> = events.iter().flat_map(|event| &event.lines).map(|line| &line.text).collect();
            assert_eq!(lines.len(), 4 * size);
            assert!(lines.chunks(size).all(|round| BTreeSet::from_iter(round).len() == size), "{lines:?}");
        }
    }
    crate::schemes::assert_saves_change_nothing(&talking("{A|B|C|D|E}"), 2, 20, 1);
}

#[test]
fn what_others_say_does_not_use_up_a_players_variants() {
    let mut world = load(&talking("{A|B|C|D|E}"), &Options::new());
    world.set_player("Ann", true).unwrap();
    let mut heard = BTreeSet::new();
    for _ in 0..5 {
        heard.insert(world.perform("talk", "Ann", "Bo").unwrap()[0].lines[0].text.clone());
        world.perform("talk", "Cy", "Di").unwrap();
        world.perform("talk", "Di", "Cy").unwrap();
    }
    assert_eq!(heard.len(), 5);
}

#[test]
fn the_health_report_measures_variety_with_names_masked() {
    // Five lines in twenty steps: the sixth step, which is step 5, has the first repeat.
    let variety = health(&talking("{A|B|C|D|E}, {y}."), 20).variety;
    assert_eq!((variety.distinct_lines, variety.first_repeat, variety.likeness), (Some(0.25), Some(5), None));
    let same_every_time = "world\n  edition 0.2\nscheme nap(x)\n  when x is Ann\n  only once\n  wait 1 turn";
    assert_eq!(health(&bundle(same_every_time), 20).variety.likeness, Some(1.0));
}

#[test]
fn a_finding_can_be_marked_as_intended() {
    let rules = |comment: &str| bundle(&format!("trigger \"never\" when sad(x)  {comment}\n  hothead(x)"));
    let (plain, marked) = (health(&rules("# rare"), 5), health(&rules("# intended: the game sets it"), 5));
    assert_eq!((plain.findings.len() - 1, plain.intended, marked.intended), (marked.findings.len(), 0, 1));
}

#[test]
fn a_script_has_each_speakers_lines_once_with_ids_that_last() {
    let rows = |source: &Bundle, seed| {
        let script = String::from_utf8(voice_script(source, &Options::new().seed(seed), 2, 60).unwrap()).unwrap();
        script.lines().skip(1).map(|row| row.split(',').take(3).collect::<Vec<_>>().join(",")).collect::<Vec<_>>()
    };
    let script = rows(&talking("{a|foobar|=1}"), 1);
    assert!(script.len() == 12 && script.is_sorted_by_key(|row| row.split('/').next()));
    assert_eq!(script, rows(&talking("{a|foobar|=1}"), 9));
    assert!(script[0].ends_with(",Ann,'=1"), "{script:?}");
    // The published FNV-1a hash of "a".
    assert!(rows(&talking("a"), 1)[0].ends_with("/af63dc4c8601ec8c,Ann,a"));
}

#[test]
fn voices_and_reactions_are_checked() {
    for (source, words) in [
        ("voice gruff when hothead(x)\n  says no \"No.\"", "does not say whose it is"),
        ("voice gruff when hothead(speaker)\n  says \"narration.knwe\" \"No.\"", "no phrase of this name"),
        ("status ill\n  on hearing it as y: \"Oh.\"", "nobody can hear it `as y`"),
        ("label bit\n  on hearing it, when sda(hearer): \"Oh.\"", "no fact named `sda`"),
    ] {
        let found = tools::check(&bundle(source), &Options::new()).problems;
        assert!(found.iter().any(|problem| problem.message.contains(words)), "{found:?}");
    }
}

#[test]
fn a_french_file_need_not_have_the_engines_own_phrases() {
    for name in ["village", "uruk", "town-hall", "school"] {
        let source = samples::bundle(name).unwrap().with("fr.po", "");
        let problems = tools::check(&source, &Options::new().locale("fr")).problems;
        assert!(problems.iter().all(|problem| !problem.message.contains("is not used")), "{problems:?}");
        let exported = tools::strings(&load(&source, &Options::new()), Some("fr"), None).unwrap();
        let mut engines = exported.split("\n\n").filter(|entry| entry.starts_with("msgctxt \"phrase/narration."));
        assert_eq!(engines.find(|entry| entry.trim_end().ends_with("msgstr \"\"")), None);
    }
    let dying = bundle("world\n  edition 0.2\ntrigger \"t\" when x is Ann\n  dead(x)").with("fr.po", "");
    let events = play(&mut load(&dying, &Options::new().locale("fr")), 1);
    assert!(events.iter().any(|event| event.text == "Ann a rendu l'âme."), "{events:?}");
}
