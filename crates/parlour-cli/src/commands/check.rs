use parlour::tools::Report;
use parlour::{Severity, World, tools};

use super::{health, session};
use crate::arguments::Check;
use crate::failure::{Failure, Outcome};
use crate::files;
use crate::output::{BAD, GOOD, Output, counted};
use crate::view::problems;

pub fn summary(report: &Report) -> String {
    let counts = report.counts;
    let held = [
        (counts.characters, "character"),
        (counts.rules, "rule"),
        (counts.exchanges, "exchange"),
        (counts.scenes, "scene"),
    ];
    let tally = |severity| report.problems.iter().filter(|problem| problem.severity == severity).count();
    let mut found: Vec<_> =
        [(Severity::Error, "error"), (Severity::Skipped, "skipped error"), (Severity::Warning, "warning")]
            .into_iter()
            .filter(|(severity, _)| tally(*severity) > 0)
            .map(|(severity, noun)| counted(tally(severity), noun))
            .collect();
    found.extend(found.is_empty().then(|| "no problems".to_owned()));
    let plotted = [
        (counts.schemes, "scheme"),
        (counts.gatherings, "gathering"),
        (counts.goals, "goal"),
        (counts.endings, "ending"),
    ];
    // Goals are worth a mention where they lead to endings.
    let plotted = plotted.into_iter().filter(|&(count, noun)| count > 0 && (noun != "goal" || counts.endings > 0));
    let held: Vec<_> = held.into_iter().chain(plotted).map(|(count, noun)| counted(count, noun)).collect();
    format!("{}: {}.", held.join(", "), found.join(", "))
}

pub fn check(arguments @ Check { world: choice, believability, .. }: &Check, out: &mut Output) -> Outcome {
    let bundle = files::bundle(&choice.world)?;
    let report = tools::check(&bundle, &choice.options());
    let mut json = serde_json::json!(report);
    if let Some(save) = choice.load.as_ref().filter(|_| report.is_sound()) {
        let restored = World::restore(&bundle, &choice.options(), &session::read_save(save)?);
        let (_, migration) = restored.map_err(session::about_file(save))?;
        session::report(&migration);
        json["migration"] = serde_json::json!(migration);
    }
    let lacks = (*believability && report.is_sound())
        .then(|| World::load(&bundle, &choice.options()).map(|world| world.lacks()))
        .transpose()?;
    lacks.iter().for_each(|lacks| json["lacks"] = serde_json::json!(lacks.iter().map(|own| own.0).collect::<Vec<_>>()));
    let found = (arguments.simulate && report.is_sound()).then(|| health::examine(&bundle, arguments)).transpose()?;
    found.iter().for_each(|found| json["health"] = serde_json::json!(found));
    // Errors come last, where a long list leaves them in sight.
    let (errors, others): (Vec<_>, Vec<_>) = report.problems.iter().partition(|p| p.severity == Severity::Error);
    others.into_iter().filter(|_| !out.json).chain(errors).for_each(problems::show);
    if out.json {
        out.value(&json)?;
    } else {
        problems::suggest_skipping(&report.problems);
        out.line(&[(if report.is_sound() { GOOD } else { BAD }, &summary(&report))])?;
        match lacks {
            Some(lacks) if lacks.is_empty() => out.say(GOOD, "Its characters have every part of believability.")?,
            Some(lacks) => out.table(
                ["Lacks", "To give it"],
                &lacks.iter().map(|own| [own.0, own.1].map(str::to_owned)).collect::<Vec<_>>(),
            )?,
            None => {}
        }
        found.iter().try_for_each(|found| health::show(found, arguments.all, out))?;
    }
    if report.is_sound() { Ok(()) } else { Err(Failure::Reported) }
}
