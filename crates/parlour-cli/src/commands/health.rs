//! `check --simulate`.

use std::time::Instant;

use parlour::Bundle;
use parlour::study::{Checkup, Health, Symptom};

use crate::arguments::Check;
use crate::failure::Outcome;
use crate::output::{BOLD, DIM, GOOD, Output, PLAIN, counted};
use crate::parallel;
use crate::view::problems;

const SHOWN: usize = 10;
const COSTS_SHOWN: usize = 5;
/// Microseconds. Below this, the clock's own cost is most of the figure.
const NOTICEABLE: f64 = 0.5;

pub fn examine(bundle: &Bundle, arguments: &Check) -> Outcome<Health> {
    let (choice, began) = (&arguments.world, Instant::now());
    let checkup = Checkup::new(bundle, &choice.options(), arguments.runs, arguments.steps)?;
    let runs = parallel::all(checkup.runs(), choice.threads, |run| checkup.run(run, &|| began.elapsed()))?;
    if let Some(failed) = runs.iter().position(Result::is_err) {
        problems::note(&format!("this happened with --seed {}", choice.seed.wrapping_add(failed as u64)));
    }
    Ok(checkup.health(runs.into_iter().collect::<Result<_, _>>()?))
}

fn heading(symptom: Symptom) -> &'static str {
    match symptom {
        Symptom::Stalled => "A story that stops",
        Symptom::SilentRule => "Rules that never fire",
        Symptom::NeverChosen => "Things that nobody does",
        Symptom::SilentOutcome => "Outcomes that are never played",
        Symptom::SilentLine => "Lines that are never heard",
        Symptom::Dominant => "Exchanges that dominate",
        Symptom::WornLine => "Lines heard too often",
        Symptom::Pinned => "Scores pinned at a limit",
        Symptom::Ignored => "Characters who are ignored",
        Symptom::Stuck => "Characters who are stuck",
        Symptom::Alike => "Characters who cannot be told apart",
        Symptom::OutOfEarshot => "Lines spoken out of earshot",
        _ => "Other findings",
    }
}

fn show_variety(Health { variety, intended, .. }: &Health, out: &mut Output) -> Outcome {
    if let Some(distinct) = variety.distinct_lines {
        let repeat = variety
            .first_repeat
            .map_or("most runs repeat none".to_owned(), |step| format!("the first repeat comes at step {step}"));
        out.say(PLAIN, &format!("{:.0}% of a run's spoken lines are distinct, and {repeat}.", 100.0 * distinct))?;
    }
    if let Some(likeness) = variety.likeness {
        out.say(PLAIN, &format!("Two seeds share {:.0}% of their stories.", 100.0 * likeness))?;
    }
    if *intended > 0 {
        out.say(DIM, &format!("Marked as intended, and left out: {}.", counted(*intended, "finding")))?;
    }
    Ok(())
}

pub fn show(health: &Health, shows_all: bool, out: &mut Output) -> Outcome {
    let place = |source: &Option<parlour::Source>| source.as_ref().map(|own| format!("{own}  ")).unwrap_or_default();
    for findings in health.findings.chunk_by(|a, b| a.symptom == b.symptom) {
        out.gap()?;
        out.say(BOLD, &format!("{} ({})", heading(findings[0].symptom), findings.len()))?;
        for finding in findings.iter().take(if shows_all { usize::MAX } else { SHOWN }) {
            out.line(&[(PLAIN, "  "), (DIM, &place(&finding.source)), (PLAIN, &finding.text)])?;
        }
        if !shows_all && findings.len() > SHOWN {
            out.line(&[(DIM, &format!("  and {} more, which --all lists", findings.len() - SHOWN))])?;
        }
    }
    let costs: Vec<_> = health
        .costs
        .iter()
        .filter(|own| own.microseconds >= NOTICEABLE)
        .take(if shows_all { usize::MAX } else { COSTS_SHOWN })
        .collect();
    if !costs.is_empty() {
        out.gap()?;
        out.say(BOLD, "Rules that cost the most, for one character")?;
    }
    for cost in costs {
        let figures = format!("  {:>4.1}%  {:>7.1} µs  ", 100.0 * cost.share, cost.microseconds);
        out.line(&[(PLAIN, &figures), (DIM, &place(&cost.source)), (PLAIN, &cost.text)])?;
    }
    out.gap()?;
    show_variety(health, out)?;
    let played = format!("{} of {}", counted(health.runs, "run"), counted(health.steps as usize, "step"));
    match health.findings.len() {
        0 => out.say(GOOD, &format!("Nothing seems wrong in {played}.")),
        count => out.say(
            PLAIN,
            &format!(
                "{} in {played} with no player. What is rare may show with more --runs or --steps.",
                counted(count, "finding")
            ),
        ),
    }
}
