//! Retelling, ids and translations. The tags themselves are tested from their table in `docs/text.md`.

use parlour::{Bundle, Options, tools};

use crate::{assert_problem, bundle, load, passes, play, world};

#[test]
fn a_retelling_takes_the_side_of_whoever_speaks() {
    passes(
        r#"
1 turn ago
  summary "{Ann} {Ann.was} cross with {Bo}, and {Ann and Bo.subject} lost {Ann.their} dog."
  label mean(Ann, Bo)
exchange recall(x, y)
  accepted
    x: "So {retell mean(Ann, Bo) | never}!"
test "each side"
  play recall(Ann, Bo)
  expect heard "So I was cross with you, and we lost my dog!"
  play recall(Bo, Ann)
  expect heard "So you were cross with me,"
  play recall(Cy, Di)
  expect heard "So Ann was cross with Bo, and Ann and Bo lost her dog!"
"#,
    );
}

#[test]
fn an_event_with_no_summary_is_retold_in_words_that_the_author_can_replace() {
    let source = "1 turn ago\n  label mean(Bo, Ann)\nexchange recall(x, y)\n  accepted when mean(y, x)\n    x: \"{retell mean(y, x)}.\"\n\
                  test \"t\"\n  play recall(Ann, Bo)\n";
    passes(&format!("{source}  expect heard \"You did something mean to me.\""));
    passes(&format!(
        "{source}  expect heard \"You were mean.\"\nphrase \"narration.retold\" \"{{x}} {{x.was}} {{name}}\""
    ));
}

#[test]
fn authors_can_declare_pronouns() {
    passes(
        "pronouns xe: xe, xem, xyr, xyrs, xemself\ncharacter Jo\n  pronouns xe\nexchange e(x)\n  accepted\n    \
         summary \"{x.they} {x: hums/hum} {x.their} song to {x.themself}\"\ntest \"t\"\n  play e(Jo)\n  \
         expect heard \"Xe hums xyr song to xemself.\"",
    );
}

#[test]
fn a_line_keeps_its_id_and_its_tags_when_things_around_it_move() {
    let line = |source: &str| world(source).perform("e", "Ann", "Bo").unwrap().remove(0).lines.pop().unwrap();
    let before = line("exchange e(x, y)\n  accepted\n    x: \"Hi.\" [waves both hands, happy]");
    let after = line(
        "exchange d(x)\n  accepted\nexchange e(x, y)\n  rejected\n  accepted when kind(x)\n    y: \"Oh.\"\n    x: \"Hi.\"",
    );
    assert_eq!(before.id, after.id);
    assert_eq!(before.tags, ["waves both hands", "happy"]);
}

const COUNTING: &str = "exchange e(x, y)\n  x prefers +1\n  accepted\n    x: \"{trust(x, y): one: # coin | # coins}\"\n    \
                        y: \"Ready, {x}?\"\n    x: \"Bye.\"\n    trust(x, y) -= 19\nat start\n  trust(Ann, Bo) = 22";

fn translated(pairs: &[(&str, &str)]) -> Bundle {
    let mut po = tools::strings(&world(COUNTING), Some("ru"), None).unwrap();
    for (source, translation) in pairs {
        let entry = |translation| format!("msgid \"{source}\"\nmsgstr \"{translation}\"");
        assert!(po.contains(&entry("")), "{source}");
        po = po.replace(&entry(""), &entry(translation));
    }
    bundle(COUNTING).with("locales/ru.po", po)
}

#[test]
fn a_translation_has_its_own_plurals_and_genders_and_changes_nothing_else() {
    let coins = ("{trust(x, y): one: # coin | # coins}", "{trust(x, y): one: # монета | few: # монеты | # монет}");
    let bundle = translated(&[coins, ("Ready, {x}?", "{x is she: Готова | Готов}?")]);
    let mut russian = load(&bundle, &Options::new().locale("ru_RU.UTF-8"));
    let mut said = |actor, target| {
        russian
            .perform("e", actor, target)
            .unwrap()
            .remove(0)
            .lines
            .into_iter()
            .map(|line| line.text)
            .collect::<Vec<_>>()
    };
    assert_eq!(said("Ann", "Bo"), ["22 монеты", "Готова?", "Bye."]);
    assert_eq!(said("Bo", "Ann"), ["50 монет", "Готов?", "Bye."]);
    assert_eq!(said("Bo", "Ann")[0], "31 монета");

    let [mut plain, mut russian] = [Options::new(), Options::new().locale("ru")].map(|options| load(&bundle, &options));
    assert_eq!(play(&mut plain, 9).len(), play(&mut russian, 9).len());
    assert_eq!(plain.hash(), russian.hash());
}

#[test]
fn a_missing_or_broken_translation_is_reported_and_falls_back() {
    let bundle = translated(&[("Ready, {x}?", "Готов, {z}?"), ("Bye.", "Пока\"!")]);
    let mut world = load(&bundle, &Options::new().locale("ru"));
    let lines = world.perform("e", "Ann", "Bo").unwrap().remove(0).lines;
    assert_eq!([&*lines[1].text, &*lines[2].text], ["Ready, Ann?", "Bye."]);
    let po = String::from_utf8_lossy(bundle.files().find(|file| file.0.ends_with(".po")).unwrap().1).into_owned();
    let place = |words| format!("locales/ru.po:{}", po.lines().position(|line| line.contains(words)).unwrap() + 1);
    assert_problem(world.problems(), &place("Готов"), "this translation is not used");
    assert_problem(world.problems(), &place("Пока\"!"), "cannot be read");
    assert!(world.problems().iter().any(|problem| problem.message.contains("have no translation")));
    assert!(load(&bundle, &Options::new().locale("de")).problems()[0].message.contains("no translation `de.po`"));
}

#[test]
fn updating_a_translation_loses_none_of_it() {
    let bundle = translated(&[("Bye.", "Пока."), ("Ready, {x}?", "Ну?")]);
    let earlier = bundle.files().find(|file| file.0.ends_with(".po")).unwrap();
    let updated = tools::strings(
        &world(&COUNTING.replace("Bye.", "Farewell.")),
        Some("ru"),
        Some((earlier.0, &[b"# Credits\n", earlier.1].concat())),
    )
    .unwrap();
    assert!(updated.starts_with("# Credits\n"));
    assert!(
        updated.contains("\nmsgstr \"Ну?\"")
            && updated.contains("#~ msgstr \"Пока.\"")
            && updated.contains("msgid \"Farewell.\"")
    );
}

#[test]
fn no_built_in_phrase_takes_the_name_of_another() {
    let mut names = std::collections::BTreeSet::new();
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../parlour-lang/src/built_in")).unwrap() {
        let text = std::fs::read_to_string(file.unwrap().path()).unwrap();
        for name in text.lines().filter_map(|line| line.strip_prefix("phrase \"")?.split('"').next()) {
            assert!(names.insert(name.to_owned()), "{name}");
        }
    }
    assert!(names.len() > 100);
}
