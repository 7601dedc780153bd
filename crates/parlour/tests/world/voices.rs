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
fn nor_does_what_a_player_only_overhears_come_again() {
    let source = "world\n  edition 0.2\nphrase no \"A\", \"B\", \"C\", \"D\", \"E\", \"F\"\n\
        exchange aloud(x, y)\n  seen by Ann\n  accepted\n    x: \"{no}\"\n\
        exchange direct(x, y)\n  accepted\n    x: \"{if kind(y): {no}}\"\n\
        exchange aside(x, y)\n  accepted\n    x: \"{no}\"\n";
    for seed in 1..=10 {
        let mut world = load(&bundle(source), &Options::new().seed(seed));
        world.set_player("Ann", true).unwrap();
        let mut heard = BTreeSet::new();
        for _ in 0..3 {
            heard.insert(world.perform("aloud", "Cy", "Di").unwrap()[0].lines[0].text.clone());
            world.perform("aside", "Di", "Cy").unwrap();
            heard.insert(world.perform("direct", "Bo", "Ann").unwrap()[0].lines[0].text.clone());
        }
        assert_eq!(heard.len(), 6);
    }
}

#[test]
fn a_reply_does_not_echo_and_a_choice_stays_made() {
    let source = "world\n  edition 0.2\nphrase fool \"ass\", \"ox\", \"eel\"\nexchange row(x, y)\n  x prefers +1\n  accepted\n    \
        summary \"{x.fool} {hat|boot|cup}\"\n    x: \"{fool} {hat|boot|cup}\"\n    x: \"{Yes|No}\"\n    y: \"{Yes|No}\"\n    x: \"{Yes|No}\"\n";
    for seed in 1..=10 {
        for event in play(&mut load(&bundle(source), &Options::new().seed(seed)), 12) {
            let [first, mine, theirs, again] = &Vec::from_iter(event.lines.iter().map(|line| &line.text))[..] else {
                panic!()
            };
            assert_eq!(event.text, format!("{first}."));
            assert!(mine != theirs && mine == again, "{:?}", event.lines);
        }
    }
}

#[test]
fn a_prompt_has_the_words_that_are_then_spoken() {
    let source = "world\n  edition 0.2\nphrase hue \"Red\", \"Blue\", \"Green\"\nexchange ask(x, y)\n  accepted\n    \
        narrator: \"{hue}\"\n    x: \"{hue}\"\n  rejected\n";
    for seed in 1..=6 {
        let mut world = load(&bundle(source), &Options::new().seed(seed));
        world.set_player("Bo", true).unwrap();
        world.set_answering("Bo", true).unwrap();
        world.perform("ask", "Ann", "Bo").unwrap();
        let shown = world.prompts().unwrap().remove(0).line.unwrap().text;
        assert_eq!(world.answer("Bo", "accept").unwrap()[0].lines[1].text, shown);
    }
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
        ("label bit\n  on hearing it, when kind(listener): \"Oh.\"", "means nobody in particular"),
        ("character Ed\n  says \"narration.knwe\" \"No.\"", "no phrase of this name"),
        ("phrase fool \"ass\"\nvoice v when kind(speaker)\n  says fol \"ox\"", "no phrase `fol`"),
        ("world\n  edition 0.2\ntopic dam\nphrase \"dam.pro\" \"Yes.\"", "nobody will argue"),
        ("label bit\n  on hearing it, when sda(hearer): \"Oh.\"", "no fact named `sda`"),
    ] {
        let found = tools::check(&bundle(source), &Options::new()).problems;
        assert!(found.iter().any(|problem| problem.message.contains(words)), "{found:?}");
    }
}

#[test]
fn a_french_or_a_russian_file_need_not_have_the_engines_own_phrases() {
    for (name, locale) in
        ["village", "uruk", "town-hall", "school"].into_iter().flat_map(|name| [(name, "fr"), (name, "ru")])
    {
        let source = samples::bundle(name).unwrap().with(format!("{locale}.po"), "");
        let problems = tools::check(&source, &Options::new().locale(locale)).problems;
        assert!(problems.iter().all(|problem| !problem.message.contains("is not used")), "{problems:?}");
    }
    let dying = bundle("world\n  edition 0.2\ntrigger \"t\" when x is Ann\n  dead(x)").with("fr.po", "");
    let events = play(&mut load(&dying, &Options::new().locale("fr")), 1);
    assert!(events.iter().any(|event| event.text == "Ann a rendu l'âme."), "{events:?}");
}
