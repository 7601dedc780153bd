use std::time::Instant;

use parlour::study::{Rate, Suite, TestResult};

use super::{junit, session};
use crate::arguments::{Test, WorldChoice};
use crate::failure::{Failure, Outcome};
use crate::output::{BAD, DIM, GOOD, Output, PLAIN};
use crate::view::problems;
use crate::view::story::Storyteller;
use crate::{files, parallel};

const MARGIN: &str = "        ";

pub fn rate_text(Rate { claim, held, runs, interval, .. }: &Rate) -> String {
    let [rate, low, high] =
        [*held as f64 / *runs as f64, interval[0], interval[1]].map(|own| (1000.0 * own).round() / 10.0);
    format!("{held} of {runs} runs: {rate}% (95% interval {low}% to {high}%), claimed {claim}")
}

/// The command that tells the story of a result's seed.
pub fn opening(choice: &WorldChoice, result: &TestResult) -> Option<String> {
    let choice = WorldChoice {
        seed: result.seed?,
        load: choice.load.clone().filter(|_| result.rate.is_none()),
        ..choice.clone()
    };
    Some(format!("parlour test {} --only={} --show", choice.as_typed(), files::shell_word(result.name.as_ref())))
}

fn list(choice: &WorldChoice, result: &TestResult, out: &mut Output) -> Outcome {
    out.line(&[
        if result.failures.is_empty() { (GOOD, "ok      ") } else { (BAD, "FAILED  ") },
        (PLAIN, &result.name),
    ])?;
    if let Some(rate) = &result.rate {
        let doubt = if rate.close { "; the interval crosses the claim, and more --runs would narrow it" } else { "" };
        out.wrapped(&[(PLAIN, MARGIN)], DIM, &(rate_text(rate) + doubt))?;
    }
    if let Some((seed, command)) = result.seed.zip(opening(choice, result)) {
        let lead = if result.failures.is_empty() { "It holds on" } else { "It goes wrong on" };
        out.line(&[(PLAIN, MARGIN), (DIM, &format!("{lead} seed {seed}: ")), (PLAIN, &command)])?;
    }
    out.flush()?;
    result.failures.iter().for_each(problems::show);
    Ok(())
}

fn show(suite: &Suite, choice: &WorldChoice, out: &mut Output) -> Outcome {
    if suite.runs() > 1 {
        return Err(Failure::Message(format!("--show tells one test, and {} have that in their names", suite.runs())));
    }
    let (mut told, mut teller) = (Ok(()), None);
    let (trial, world) = suite.watch(0, |world, event| {
        let teller = teller.get_or_insert_with(|| Storyteller::new(world, false));
        if told.is_ok() {
            told = if out.json { out.value(event) } else { teller.tell(world, event, out).map(drop) };
        }
    });
    world.iter().try_for_each(|world| session::keep(world, choice))?;
    told?;
    if out.json {
        return out.value(&serde_json::json!({"kind": "end", "failures": trial.failures()}));
    }
    out.gap()?;
    out.flush()?;
    trial.failures().iter().for_each(problems::show);
    let next = match &choice.save {
        Some(save) => format!(
            "Look into it with: parlour inspect {}",
            WorldChoice { load: Some(save.clone()), ..choice.clone() }.as_typed()
        ),
        None => "Add --save FILE to keep the game as it stands, for `why` or `inspect`.".to_owned(),
    };
    out.say(
        DIM,
        &format!("On this seed it {}. {next}", if trial.failures().is_empty() { "holds" } else { "does not hold" }),
    )
}

pub fn test(Test { world: choice, only, runs, junit: xml, show: shows }: &Test, out: &mut Output) -> Outcome {
    let (bundle, options) = (files::bundle(&choice.world)?, choice.options());
    let game = session::open(choice, &bundle, &options)?;
    xml.iter().try_for_each(|path| session::refuse_to_replace(path, "a file of test results", junit::is_ours))?;
    let runs = if *shows { Some(1) } else { *runs };
    let suite = Suite::new(&bundle, &options, only.as_deref().unwrap_or_default(), runs)?.starting_from(game);
    if let Some(only) = only.as_ref().filter(|_| suite.runs() == 0) {
        return Err(Failure::Message(format!("no test has `{only}` in its name")));
    } else if *shows {
        return show(&suite, choice, out);
    }
    let began = Instant::now();
    let results = suite.results(parallel::all(suite.runs(), choice.threads, |run| suite.run(run))?);
    xml.iter()
        .try_for_each(|path| files::replace(path, junit::report(choice, &results, began.elapsed()).as_bytes()))?;
    let failed = results.iter().filter(|own| !own.failures.is_empty()).count();
    if out.json {
        out.value(&serde_json::json!({"passed": results.len() - failed, "failed": failed, "tests": results}))?;
    } else if results.is_empty() {
        out.say(
            PLAIN,
            "This world has no tests. Add one with `test \"name\"`, and `play` and `expect` lines under it.",
        )?;
    } else {
        results.iter().try_for_each(|result| list(choice, result, out))?;
        out.line(&[(PLAIN, &format!("{} passed, {failed} failed", results.len() - failed))])?;
    }
    if failed == 0 { Ok(()) } else { Err(Failure::Reported) }
}
