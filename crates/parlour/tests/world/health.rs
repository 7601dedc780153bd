//! Faults that are planted in a sound world must be found, and nothing else.

use std::time::Instant;

use parlour::study::{Checkup, Finding, Health, Symptom};
use parlour::{Bundle, Options};

/// Five people, each of whom favours one of five exchanges and does the rest now and then.
fn sound() -> String {
    let each = ["Ann", "Bo", "Cy", "Di", "Ed"].iter().enumerate().map(|(at, name)| {
        format!(
            "character {name}\nexchange talk{at}(x, y)\n  when not shunned(y), not inert(x)\n  x prefers +2\n  x prefers +6 when x is {name}\n  accepted\n    \
             x: \"{{Well|Now|So}}, {{y}}: {at}.\"\n"
        )
    });
    "trait shunned, inert, rich\nscore trust from 0 to 100, usually 50\n".to_owned() + &each.collect::<String>()
}

fn health(source: &str) -> Health {
    let (bundle, began) = (Bundle::new().with("own.parlour", source).with("base.parlour", sound()), Instant::now());
    let checkup = Checkup::new(&bundle, &Options::new(), Some(3), Some(300)).unwrap_or_else(|error| panic!("{error}"));
    checkup.health((0..checkup.runs()).map(|run| checkup.run(run, &|| began.elapsed()).unwrap()).collect())
}

/// The one finding of a sort.
#[track_caller]
fn found(symptom: Symptom, source: &str) -> Finding {
    let mut findings = health(source).findings;
    findings.retain(|own| own.symptom == symptom);
    assert_eq!(findings.len(), 1, "{findings:#?}");
    findings.remove(0)
}

const SPARE: &str = "exchange spare(x, y)\n  x prefers +2\n";

#[test]
fn a_sound_world_has_no_findings() {
    assert_eq!(health("").findings, []);
}

#[test]
fn a_dead_rule_is_found_with_the_condition_that_blocks_it() {
    let rule =
        "consider \"envy\"\n  when trust(x, y) > 10,\n    rich(y), trust(y, x) > 10\n  x wants trust(y, x) down: +1\n";
    let finding = found(Symptom::SilentRule, rule);
    assert_eq!(
        (finding.blocked_by.unwrap(), finding.source.unwrap().to_string()),
        ("rich(y)".into(), "own.parlour:3".into())
    );
    let trigger = "trigger \"t\"\n  when talk1(x, y) just now, trust(x, y) < 9\n  rich(x)\n";
    assert_eq!(found(Symptom::SilentRule, trigger).blocked_by.unwrap(), "trust(x, y) < 9");
    let own_rule = format!("{SPARE}  x prefers +1 when rich(x)\n  accepted\n");
    assert_eq!(found(Symptom::SilentRule, &own_rule).blocked_by.unwrap(), "rich(x)");
}

#[test]
fn a_rule_that_only_puts_people_off_has_fired() {
    let findings = health("exchange kick(x, y)\n  x avoids 5 when trust(x, y) > 10\n  accepted\n").findings;
    assert!(
        matches!(&findings[..], [Finding { symptom: Symptom::NeverChosen, blocked_by: None, .. }]),
        "{findings:#?}"
    );
}

#[test]
fn dead_outcomes_and_lines_are_found_with_their_causes() {
    let outcome = |rest: &str| found(Symptom::SilentOutcome, &format!("{SPARE}  accepted\n{rest}"));
    assert_eq!(outcome("  accepted when rich(y)\n    x: \"Hm.\"\n").blocked_by.unwrap(), "rich(y)");
    assert!(outcome("  rejected\n").text.ends_with("the exchange is never rejected"));
    assert!(outcome("  accepted \"dull\"\n    salience -500\n").text.contains("more salient"));
    let line = found(Symptom::SilentLine, &format!("{SPARE}  accepted\n    y: \"{{if rich(x): Lend me a pound.}}\"\n"));
    assert_eq!(line.source.unwrap().line, 4);
    let exchange = found(Symptom::NeverChosen, &format!("{SPARE}  when rich(x)\n  accepted\n    x: \"Hm.\"\n"));
    assert!(exchange.text.contains("(1 outcome, 1 line)") && exchange.blocked_by.is_some());
}

#[test]
fn a_story_that_stops_is_found() {
    let lull = "trigger \"sleep\"\n  when talk1(x, y) just now, z is anyone\n  inert(x), inert(y), inert(z)\n";
    assert!(found(Symptom::Stalled, lull).text.starts_with("in 3 of 3 runs"));
}

#[test]
fn excess_is_found() {
    assert_eq!(found(Symptom::Dominant, "exchange hog(x, y)\n  x prefers +90\n  accepted\n").id, "hog");
    assert!(found(Symptom::WornLine, &format!("{SPARE}  accepted\n    x: \"Nice day.\"\n")).text.contains("Nice day."));
    let pinned = found(Symptom::Pinned, &format!("{SPARE}  accepted\n    trust(y, x) += 50\n"));
    assert!(pinned.id == "trust" && pinned.text.contains("100%") && pinned.text.contains("the top"));
}

#[test]
fn the_ignored_the_stuck_and_the_alike_are_found() {
    assert_eq!(found(Symptom::Ignored, "character Flo is shunned\n").id, "Flo");
    assert_eq!(found(Symptom::Stuck, "character Flo is inert\n").id, "Flo");
    let rut = "character Flo is inert\nexchange hum(x)\n  when inert(x)\n  x prefers +1\n  accepted\n";
    assert!(found(Symptom::Stuck, rut).text.contains("`hum` 100%"));
    assert!(found(Symptom::Alike, "character Flo\ncharacter Gus\n").text.starts_with("Flo and Gus"));
}

/// The clock here counts its own readings, so that the test times nothing: every rule then costs the same.
#[test]
fn costs_are_shares_of_the_hosts_clock() {
    let (bundle, ticks) = (Bundle::new().with("base.parlour", sound()), std::cell::Cell::new(0));
    let checkup = Checkup::new(&bundle, &Options::new(), Some(1), Some(10)).unwrap();
    let clock = || std::time::Duration::from_micros(ticks.replace(ticks.get() + 8));
    let costs = checkup.health(vec![checkup.run(0, &clock).unwrap()]).costs;
    // Five exchanges with two rules each, and four characters timed at once.
    assert!(
        costs.len() == 10
            && costs.iter().all(|own| (own.share - 1.0 / 15.0).abs() + (own.microseconds - 2.0).abs() < 1e-9)
    );
}
