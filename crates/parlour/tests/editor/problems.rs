use parlour::study::Rehearsal;
use parlour::tools::editor::{Finding, Manuscript};
use parlour::{Options, World};

use crate::{OWN, bundle_of, manuscript};

fn errors(manuscript: &Manuscript) -> Vec<Finding> {
    manuscript.recheck(&Manuscript::default(), &[])
}

/// Each fix's title, and then the file after the first.
fn fixes(source: &str) -> (Vec<String>, String) {
    let manuscript = manuscript(source);
    let fixes = manuscript.fixes(&errors(&manuscript)[0]);
    let mended = manuscript.with_edits(&Vec::from_iter(fixes.first().map(|fix| fix.edit.clone())));
    assert_eq!(errors(&mended), [], "{fixes:?}");
    (fixes.into_iter().map(|fix| fix.title).collect(), mended.text(OWN).unwrap().to_owned())
}

#[test]
fn a_fix_is_offered_only_if_it_works() {
    let rule = |condition: &str| format!("trigger \"t\" when {condition}\n  kind(x)\n");
    let (titles, mended) = fixes(&rule("trsut(x, y) > 5"));
    assert_eq!(titles, ["Change to `trust`", "Declare `score trsut from 0 to 100`"]);
    assert_eq!(mended, rule("trust(x, y) > 5"));
    assert_eq!(fixes(&rule("mean(x, y) jsut now")).1, rule("mean(x, y) just now"));
    assert_eq!(fixes(&rule("bold(x)")).0, ["Declare `trait bold`", "Declare `status bold`", "Declare `label bold`"]);
    assert_eq!(fixes(&rule("friends(x, Perpetua)")).0, ["Declare `character Perpetua`"]);
    for (line, mended) in [
        ("x \"Hi.\"", "x: \"Hi.\""),
        ("x: Hi there", "x: \"Hi there\""),
        ("x: \"{x left {y}\"", "x: \"{x} left {y}\""),
        ("x: \"{y.she}\"", "x: \"{y.they}\""),
        ("kind(x", "kind(x)"),
        ("friends(x y)", "friends(x, y)"),
    ] {
        let rule = |line: &str| format!("trigger \"t\" when mean(x, y)\n  {line}\n");
        assert_eq!(fixes(&rule(line)).1, rule(mended));
    }
    assert_eq!(fixes("exchange a(x, y)\n  accepted:\n    kind(x)\n").0, ["Take out the `:`"]);
    assert_eq!(fixes("exhcange a(x, y)\n  accepted\n    kind(x)\n").0, ["Change to `exchange`"]);
    assert_eq!(fixes("trigger \"t\" when kind(x)\n  x: \"Hello.\n").0, ["Close the quotation"]);
}

#[test]
fn a_problem_moves_with_its_line_and_a_declaration_reaches_its_uses() {
    let rules = "trigger \"a\" when bold(x)\n  kind(x)\ntrigger \"b\" when hothead(x)\n  kind(x)\n";
    let lines =
        |findings: &[Finding]| Vec::from_iter(findings.iter().map(|own| own.place.as_ref().unwrap().range.start.line));
    let first = manuscript(rules);
    let moved = first.with_text(OWN, format!("# new\n\n{rules}"));
    let known = moved.recheck(&first, &errors(&first));
    assert_eq!(lines(&known), [2]);
    let swapped = moved.with_text("base.parlour", crate::BASE.replace("hothead", "bold"));
    assert_eq!(lines(&swapped.recheck(&moved, &known)), [4]);
}

#[test]
fn a_rehearsal_counts_rules_and_reads_lines_whether_or_not_they_came_up() {
    let source = "exchange greet(x, y)\n  when x is Ann, not greet(x, y) at least 3 times\n  x prefers +9\n  accepted\n    x: \"Hello, {y}.\"\n  \
                  accepted when hothead(x)\n    narrator: \"{x} scowled.\"\n";
    let world = World::load(&bundle_of(&manuscript(source)), &Options::new()).unwrap();
    let rehearsal = Rehearsal::of(world, &|| true);
    let counts =
        rehearsal.rules.iter().filter(|rule| rule.source.file == OWN).map(|rule| (rule.source.line, rule.times));
    assert_eq!(Vec::from_iter(counts), [(3, 3), (4, 3), (6, 0)]);
    let read = |line| {
        let (_, readings) = rehearsal.lines.iter().find(|(at, _)| (&*at.file, at.line) == (OWN, line)).unwrap();
        (readings[0].speaker.as_deref(), &*readings[0].text, readings[0].was_heard)
    };
    assert_eq!(read(5), (Some("Ann"), "Hello, Old Tom.", true));
    assert!([(None, "Ann scowled.", false), (None, "Old Tom scowled.", false)].contains(&read(7)));
}
