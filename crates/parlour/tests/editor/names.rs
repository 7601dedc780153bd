use std::collections::BTreeSet;

use parlour::tools::editor::{Colour, Manuscript, Position};
use parlour::{Bundle, Options, World, samples};

use crate::{OWN, bundle_of, manuscript, of_bundle, sample, spelled, with_caret};

fn renamed(source: &str, new: &str) -> Result<(String, Option<String>), String> {
    let (manuscript, at) = with_caret(source);
    let renaming = manuscript.rename(OWN, at, new)?;
    Ok((manuscript.with_edits(&renaming.edits).text(OWN).unwrap().to_owned(), renaming.for_saves.map(|(_, line)| line)))
}

#[test]
fn a_name_leads_to_its_declaration_and_its_uses() {
    let (manuscript, at) =
        with_caret("trigger \"trust\" when tr¦ust(x, y) > 9  # trust\n  x: \"I trust {if trust(x, y) > 5: you}\"\n");
    assert_eq!(spelled(&manuscript.definitions(OWN, at)), ["base.parlour:6:7"]);
    assert_eq!(spelled(&manuscript.references(OWN, at)), ["base.parlour:6:7", "own.parlour:1:22", "own.parlour:2:19"]);
    let (_, what, source) = manuscript.describe(OWN, at).unwrap();
    assert_eq!(what, "A score from base.parlour:6");
    assert_eq!(source, "# How far one relies on another.\nscore trust from 0 to 100, usually 50");
}

#[test]
fn a_name_is_not_confused_with_a_keyword_a_role_or_another_sort() {
    let source = "trait ¦summary\nphrase summary \"s\"\ntrigger \"t\" when summary(summary)\n  summary \"{summary}\"\n";
    let (manuscript, at) = with_caret(source);
    assert_eq!(spelled(&manuscript.references(OWN, at)), ["own.parlour:1:7", "own.parlour:3:18"]);
}

#[test]
fn a_role_is_renamed_within_its_rule_and_in_its_words() {
    let rule = |role: &str| {
        format!(
            "exchange a({role}, y)\n  {role} prefers +1 because \"{{{role}'s}} x\"\n  accepted\n    {role}: \"{{{role}.they}}\"\n"
        )
    };
    let other = "trigger \"t\" when kind(x)\n  hothead(x)\n";
    assert_eq!(renamed(&(rule("x").replacen("x,", "¦x,", 1) + other), "suitor"), Ok((rule("suitor") + other, None)));
    assert!(renamed(&rule("x").replacen("x,", "¦x,", 1), "y").unwrap_err().contains("already"));
    assert!(renamed(&rule("x").replacen("x,", "¦x,", 1), "oath").unwrap_err().contains("already"));
}

#[test]
fn a_rename_offers_the_line_for_old_saves_and_can_be_taken_back() {
    let (text, line) = renamed("trigger \"t\" when kind(¦Ann)\n  Ann: \"I am {Ann}, Ann.\"\n", "Ann Lee").unwrap();
    assert_eq!(text, "trigger \"t\" when kind(\"Ann Lee\")\n  \"Ann Lee\": \"I am {\"Ann Lee\"}, Ann.\"\n");
    assert_eq!(line.as_deref(), Some("renamed character Ann to \"Ann Lee\""));
    assert_eq!(renamed("trait ¦meek\nrenamed fact shy to meek\n", "shy"), Ok(("trait shy\n".to_owned(), None)));
    assert!(renamed("trait ¦shy\n", "trust").unwrap_err().contains("already"));
    assert!(renamed("use gossip\ncharacter Bo is ¦nosy\n", "prying").unwrap_err().contains("built-in"));
}

#[test]
fn a_name_that_a_chat_needs_is_not_changed_behind_its_back() {
    let chat = "<aiml><category when='shy(x)'><pattern>MEEK</pattern><template>Hm.</template></category></aiml>";
    let manuscript = of_bundle(&Bundle::new().with(OWN, "trait shy\ntrait meek\n").with("all.aiml", chat));
    let rename = |line| manuscript.rename(OWN, Position { line, character: 7 }, "coy");
    assert!(rename(0).unwrap_err().contains("all.aiml"));
    assert!(rename(1).is_ok());
}

#[test]
fn places_are_right_in_any_script_and_with_any_line_ending() {
    // The first name has its accent apart, as some systems save it.
    for ending in ["\n", "\r\n", "\r"] {
        let source = |name: &str| {
            [
                "character Zoe\u{308}",
                &format!("trait {name}"),
                &format!("trigger \"😀 e\u{301}\" when {name}(Zoë)"),
                "  kind(Ann)",
                "",
            ]
            .join(ending)
        };
        let manuscript = manuscript(&source("добрый"));
        let at = parlour::tools::editor::Position { line: 2, character: 22 };
        assert_eq!(spelled(&manuscript.references(OWN, at)), ["own.parlour:2:7", "own.parlour:3:22"]);
        let edits = manuscript.rename(OWN, at, "優しい").unwrap().edits;
        assert_eq!(manuscript.with_edits(&edits).text(OWN).unwrap(), source("優しい"));
    }
}

#[test]
fn an_outline_has_the_parts_of_each_declaration_and_formatting_keeps_line_endings() {
    let manuscript = manuscript(
        "exchange greet( x,y ) when kind(x)\r\n\taccepted\r\n\t\tx: \"Hi.\"\r\n\r\ntest \"t\"\r\n  expect kind(Ann)\r\n",
    );
    let outline = manuscript.outline(OWN);
    assert_eq!(
        (&*outline[0].text, &*outline[0].parts[0].text, outline[0].whole.end.line),
        ("exchange greet(x, y)", "accepted", 2)
    );
    assert_eq!(
        Vec::from_iter(manuscript.tests(OWN).iter().map(|(name, lines)| (&**name, lines.start.line, lines.end.line))),
        [("t", 4, 5)]
    );
    let formatted = manuscript.with_edits(&[manuscript.format(OWN).unwrap()]);
    assert!(formatted.text(OWN).unwrap().starts_with("exchange greet(x, y) when kind(x)\r\n  accepted\r\n    x:"));
    assert_eq!(formatted.format(OWN), None);
    assert_eq!(formatted.with_text(OWN, "trait shy\n\0\0".to_owned()).format(OWN), None);
}

#[test]
fn a_renamed_scheme_keeps_its_past_in_a_save() {
    let source = |name: &str| {
        format!(
            "exchange nod(x, y)\n  only as a step\n  accepted\n    label mean\nscheme {name}(x, y)\n  when x is Ann, not mean(x, y)\n  x prefers +5\n  nod(x, y)\n"
        )
    };
    let mut world = World::load(&bundle_of(&manuscript(&source("plot"))), &Options::new()).unwrap();
    for _ in 0..10 {
        world.step().unwrap();
    }
    let (text, line) = renamed(&source("¦plot"), "ploy").unwrap();
    let (world, _) =
        World::restore(&bundle_of(&manuscript(&(text + &line.unwrap()))), &Options::new(), &world.save()).unwrap();
    assert!(world.holds("ploy(Ann, \"Old Tom\") succeeded").unwrap());
}

fn story(manuscript: &Manuscript) -> Vec<(u64, parlour::EventKind, usize)> {
    let mut world = World::load(&bundle_of(manuscript), &Options::new()).unwrap_or_else(|error| panic!("{error}"));
    let events = (0..12).flat_map(|_| world.step().unwrap());
    events.map(|event| (event.id, event.kind, event.changes.len())).collect()
}

/// The checker is the judge of whether every use was found. Of the names that are declared in a sample, it tries one in `stride`.
fn rename_throughout(name: &str, stride: usize) -> Vec<String> {
    let (manuscript, mut faults, mut met) = (sample(name), Vec::new(), BTreeSet::new());
    let (told, mut tried) = (story(&manuscript), 0);
    let known = parlour::tools::check(&bundle_of(&manuscript), &Options::new()).problems.len();
    for (file, _) in manuscript.files().filter(|(file, _)| file.ends_with(".parlour")) {
        for word in manuscript
            .colours(file)
            .iter()
            .filter(|word| [Colour::Fact, Colour::Character, Colour::Name].contains(&word.colour))
        {
            let text = manuscript.text(file).unwrap().lines().nth(word.range.start.line as usize).unwrap();
            let old = String::from_iter(
                text.chars().take(word.range.end.character as usize).skip(word.range.start.character as usize),
            );
            if !met.insert(old.clone())
                || met.len() % stride != 0
                || manuscript.name_to_change(file, word.range.start).is_err()
            {
                continue;
            }
            tried += 1;
            match manuscript.rename(file, word.range.start, &format!("{}_ii", old.trim_start_matches('$'))) {
                // A table, a chat or a layer such as learning may know it by its name.
                Err(refusal) if refusal.contains(".csv") || refusal.contains(".aiml") => {}
                Err(refusal) if ["fatigue", "company", "safety", "move"].contains(&&*old) => {
                    assert!(refusal.contains("an error"))
                }
                Err(refusal) => faults.push(format!("{name}: {old}: {refusal}")),
                Ok(renaming) => {
                    let mut after = manuscript.with_edits(&renaming.edits);
                    let Some((file, line)) = renaming.for_saves else { continue };
                    after = after.with_edits(after.appending(&file, &line).as_slice());
                    let report = parlour::tools::check(&bundle_of(&after), &Options::new());
                    let problems = Vec::from_iter(report.problems.iter().filter(|own| {
                        ![".po", ".aiml"].iter().any(|other| own.file.as_deref().unwrap_or_default().ends_with(other))
                    }));
                    if problems.len() > known {
                        faults.push(format!("{name}: {old}: {}", problems[0]));
                    } else if ["renamed fact", "renamed character", "renamed thing"]
                        .iter()
                        .any(|kept| line.starts_with(kept))
                        && !line.contains('\n')
                        && story(&after) != told
                    {
                        faults.push(format!("{name}: {old}: the story differs"));
                    }
                }
            }
        }
    }
    assert!(tried > 0, "{name}");
    faults
}

#[test]
fn a_sample_is_whole_after_a_rename() {
    for (name, stride) in [("tavern", 3), ("village", 24), ("market", 1)] {
        assert_eq!(rename_throughout(name, stride), [""; 0]);
    }
}

#[test]
#[ignore = "it takes some minutes"]
fn every_sample_is_whole_after_any_rename() {
    assert_eq!(Vec::from_iter(samples::names().flat_map(|name| rename_throughout(name, 1))), [""; 0]);
}
