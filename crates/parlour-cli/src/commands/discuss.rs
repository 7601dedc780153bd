use parlour::{Discussion, Event, View, tools};

use super::session::refuse_to_replace;
use crate::arguments::Discuss;
use crate::failure::{Failure, Outcome};
use crate::files;
use crate::output::{BOLD, DIM, Output, PLAIN};
use crate::report::{self, Reporter};
use crate::view::problems;

pub fn discuss(arguments: &Discuss, out: &mut Output) -> Outcome {
    let Discuss { views, rounds, preset, topic, scale, report } = arguments;
    report.iter().try_for_each(|path| refuse_to_replace(path, "a report", report::is_report))?;
    let name = views.display().to_string();
    let mut world = tools::meeting((&name, &files::read(views)?), topic, scale, preset)?;
    world.problems().iter().for_each(problems::show);
    let (cast, subject) =
        (world.characters(), world.topics().into_iter().next().map(|topic| topic.id).unwrap_or_default());
    let events = world.discuss(&subject, &cast.iter().map(|own| &*own.id).collect::<Vec<_>>(), *rounds)?;
    let held = events.iter().find_map(|event| Some((event, event.discussion.as_ref()?)));
    let (event, discussion) = held.ok_or_else(|| Failure::Message("nothing was discussed".to_owned()))?;
    if let Some(path) = report {
        let mut reporter = Reporter::default();
        reporter.observe(&world);
        files::replace(
            path,
            reporter.discussion_page(&world, &format!("{name}, with the {preset} preset")).as_bytes(),
        )?;
    }
    if out.json {
        let narration: Vec<_> = event.lines.iter().map(|line| &line.text).collect();
        return out.value(
            &serde_json::json!({"start": discussion.start, "rounds": discussion.rounds, "narration": narration}),
        );
    }
    tell(event, discussion, out)
}

fn tell(event: &Event, discussion: &Discussion, out: &mut Output) -> Outcome {
    out.say(BOLD, &event.text)?;
    for (round, number) in discussion.rounds.iter().zip(1..) {
        let (tag, clusters) =
            (format!("round {number}"), round.clusters.iter().map(|own| own.join(", ")).collect::<Vec<_>>());
        let verdict = if round.consensus { "consensus" } else { "no consensus" };
        out.gap()?;
        out.wrapped(&[(BOLD, &format!("Round {number}  "))], DIM, &format!("{} ({verdict})", clusters.join(" | ")))?;
        let mut lines = event.lines.iter().filter(|line| line.tags.contains(&tag));
        lines.try_for_each(|line| out.wrapped(&[(PLAIN, "  ")], PLAIN, &line.text))?;
    }
    let change =
        |before: f64, after: f64| if before == after { before.to_string() } else { format!("{before} → {after}") };
    let row = |(first, last): (&View, &View)| {
        [
            first.name.clone(),
            change(first.attitude, last.attitude),
            change(first.opinion, last.opinion),
            change(first.uncertainty, last.uncertainty),
        ]
    };
    let rows: Vec<_> =
        discussion.start.iter().zip(discussion.rounds.last().map_or(&[][..], |last| &last.views)).map(row).collect();
    out.gap()?;
    out.table(["name", "attitude", "opinion", "uncertainty"], &rows)
}
