//! Names' cases and genders, and the reasons of rules, in a PO file alone.

use parlour::{Bundle, Options, Question, World, tools};

use crate::{assert_problem, load, problems};

const WORLD: &str = r#"
world
  edition 0.2
knowledge
thing ring
  called "the ring"
label stole of loot
  summary "{x} stole {loot} from {y}"
  unnoticed
  news 1
phrase fool "fool"
character Anna
character Boris
character Vera
exchange rob(x, y)
  x prefers +1 because "{x} envied {y}"
  accepted
    summary "{x} robbed {y}"
    x: "{ring} is mine."
    y: "You {fool}."
    label stole(x, y) of ring
    seen by Vera
"#;

const RUSSIAN: [(&str, &str); 8] = [
    ("fool", "{{змея | instrumental: змеёй}|{змея | instrumental: змеёй}}"),
    ("You {fool}.", "Ты стала {fool in instrumental}."),
    ("Anna", "{Анна | genitive: Анны | dative: Анне | accusative: Анну | is she}"),
    ("Boris", "{Борис | dative: Борису | accusative: Бориса | is he}"),
    ("the ring", "{кольцо | is it}"),
    ("{x} robbed {y}", "{x.subject} {x is she: обокрала | обокрал} {y in accusative}"),
    ("{ring} is mine.", "{ring} {ring is it: моё | мой}."),
    ("{x} envied {y}", "{x.subject} {x is she: завидовала | завидовал} {y in dative}"),
];

fn translated(pairs: &[(&str, &str)]) -> Bundle {
    let source = Bundle::new().with("w.parlour", WORLD);
    let mut po = tools::strings(&load(&source, &Options::new()), Some("ru"), None).unwrap();
    for (original, translation) in pairs {
        let entry = |translation| format!("msgid \"{original}\"\nmsgstr \"{translation}\"");
        assert!(po.contains(&entry("")), "{original}");
        po = po.replace(&entry(""), &entry(translation));
    }
    source.with("ru.po", po)
}

fn russian() -> World {
    load(&translated(&RUSSIAN), &Options::new().locale("ru"))
}

#[test]
fn names_and_pronouns_are_declined_and_agreed_with() {
    let mut world = russian();
    let event = world.perform("rob", "Anna", "Boris").unwrap().remove(0);
    assert_eq!([&event.text, &event.lines[0].text], ["Анна обокрала Бориса.", "Кольцо моё."]);
    assert_eq!(event.lines[1].text, "Ты стала змеёй.");
    let told =
        world.perform("gossip", "Vera", "Boris").unwrap().into_iter().flat_map(|event| event.lines).next().unwrap();
    assert!(told.text.contains("Анна обокрала тебя"), "{told:?}");
    assert_eq!(world.perform("rob", "Boris", "Anna").unwrap()[0].text, "Борис обокрал Анну.");
    // A name with no forms is given as it is.
    assert_eq!(world.perform("rob", "Boris", "Vera").unwrap()[0].text, "Борис обокрал Vera.");
}

#[test]
fn reasons_are_translated() {
    let mut world = russian();
    let id = world.perform("rob", "Anna", "Boris").unwrap()[0].id;
    assert_eq!(world.why(id, 0).unwrap().desire.unwrap().reasons[0].rule, "Анна завидовала Борису");
    let text = world.explain(&Question::Event(id)).unwrap().text;
    assert!(
        text.ends_with("Анна завидовала Борису.") && !text.contains(|letter: char| letter.is_ascii_alphabetic()),
        "{text}"
    );
}

#[test]
fn a_compiled_program_keeps_its_cases() {
    let program = tools::compile(&translated(&RUSSIAN), &Options::new().locale("ru")).unwrap();
    let mut world = load(&Bundle::new().with("w.parlourc", program), &Options::new());
    assert_eq!(world.perform("rob", "Boris", "Anna").unwrap()[0].text, "Борис обокрал Анну.");
}

#[test]
fn a_slip_in_a_form_or_a_case_is_reported_at_its_line() {
    for (original, translation, words) in [
        ("Anna", "{Анна | Анне}", "is not a form of a name"),
        ("Anna", "{Анна | genetive: Анны}", "no text asks for a case `genetive`"),
        ("Anna", "Анна | dative: Анне", "no braces round them"),
        ("Anna", "{Анна | is shee}", "no set of pronouns named `shee`"),
        ("{x} robbed {y}", "{x} обокрал {y in acusative}", "no name or pronoun has a case `acusative`"),
    ] {
        let source = translated(&[(original, translation)]);
        let po = String::from_utf8_lossy(source.files().find(|file| file.0 == "ru.po").unwrap().1).into_owned();
        let line = po.lines().position(|line| line.contains(translation)).unwrap() + 1;
        assert_problem(&problems(&source), &format!("ru.po:{line}"), words);
    }
}
