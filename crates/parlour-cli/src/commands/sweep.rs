use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use parlour::Bundle;
use parlour::study::{Sweep, Table};
use parlour_files::Journal;

use crate::failure::{Failure, Outcome};

use crate::output::{BOLD, DIM, GOOD, Output, counted};
use crate::report::experiment;
use crate::view::problems;
use crate::{arguments, files, parallel};

const MANIFEST: &str = "manifest.json";
const FAILURES_SHOWN: usize = 3;
const SUMMARIES_SHOWN: usize = 60;

/// The folder that a manifest lies in.
fn home_of_manifest(file: &Path) -> Option<PathBuf> {
    let path = file.canonicalize().ok().filter(|_| file.file_name().is_some_and(|own| own == MANIFEST))?;
    path.parent().map(Path::to_owned)
}

fn usual_folder(file: &Path) -> PathBuf {
    PathBuf::from(match home_of_manifest(file) {
        Some(home) => format!("{}-again", home.file_name().unwrap_or_default().to_string_lossy()),
        None => format!("{}-results", file.file_stem().unwrap_or_default().to_string_lossy()),
    })
}

fn play(sweep: &Sweep, journal: &mut Journal, arguments: &arguments::Sweep) -> Outcome {
    let left: Vec<_> = (0..sweep.runs()).filter(|run| !journal.rows.contains_key(run)).collect();
    if !journal.rows.is_empty() {
        problems::note(&format!("{} of {} are done already", journal.rows.len(), counted(sweep.runs(), "run")));
    }
    let (bar, mut failures) = (parallel::bar(journal.rows.len(), sweep.runs()), 0);
    let work = |run| {
        catch_unwind(AssertUnwindSafe(|| sweep.run(run)))
            .unwrap_or_else(|_| sweep.failed(run, "a fault in Parlour itself"))
    };
    parallel::each(&left, arguments.threads, work, |row| {
        bar.inc(1);
        if let Some(error) = row.error.as_ref().filter(|_| failures < FAILURES_SHOWN) {
            failures += 1;
            bar.suspend(|| problems::error(&format!("run {} failed, and the rest go on: {error}", row.run)));
        }
        Ok(journal.add(row)?)
    })
}

fn show(sweep: &Sweep, table: &Table, out: &mut Output) -> Outcome {
    sweep.title().map_or(Ok(()), |title| out.say(BOLD, title))?;
    let mut summaries = table.summaries();
    summaries.sort_by_key(|own| sweep.measures().iter().position(|name| *name == own.measure));
    let row = |own: &parlour::study::Summary| {
        let [mean, interval] = experiment::figures(own);
        [own.measure.clone(), own.cell.join(", "), mean, interval, own.runs.to_string()]
    };
    let axes = sweep.axes().iter().map(|own| own.0).collect::<Vec<_>>().join(", ");
    out.table(
        ["Measure", &axes, "Mean", "95% interval", "Runs"],
        &summaries.iter().take(SUMMARIES_SHOWN).map(row).collect::<Vec<_>>(),
    )?;
    if summaries.len() > SUMMARIES_SHOWN {
        out.say(DIM, &format!("and {} more in summary.csv", summaries.len() - SUMMARIES_SHOWN))?;
    }
    out.gap()
}

pub fn sweep(arguments: &arguments::Sweep, out: &mut Output) -> Outcome {
    let (file, folder) = (&arguments.file, arguments.output.clone().unwrap_or_else(|| usual_folder(&arguments.file)));
    if file.is_dir() {
        let hint = format!("name a .sweep file, or to repeat a sweep its {MANIFEST}");
        return Err(Failure::Message(format!("{} is a folder; {hint}", file.display())));
    } else if home_of_manifest(file).is_some_and(|home| folder.canonicalize().is_ok_and(|own| own == home)) {
        let cause = "a repeat would replace the results that it is to check; choose another folder with -o";
        return Err(Failure::Message(cause.to_owned()));
    }
    let bytes = files::read_up_to(file, 2 * Bundle::LIMIT)?;
    let sweep = Sweep::new(&file.to_string_lossy(), &bytes, |named| parlour_files::world_of_sweep(file, named))?;
    let mut journal = Journal::open(&folder, &sweep)?;
    if !folder.join(MANIFEST).exists() {
        files::replace(&folder.join(MANIFEST), sweep.manifest(None).as_bytes())?;
    }
    play(&sweep, &mut journal, arguments)?;
    let table = sweep.table(std::mem::take(&mut journal.rows).into_values().collect())?;
    let (chart, page) = experiment::report(&sweep, &table);
    let written = files::add_bundle(&table.files().with("chart.svg", chart).with("report.html", page), &folder, true)?;
    let (failed, is_same) =
        (table.rows().iter().filter(|own| own.error.is_some()).count(), sweep.repeats_exactly(&table));
    if out.json {
        let axes: Vec<_> = sweep.axes().iter().map(|own| own.0).collect();
        out.value(&serde_json::json!({
            "runs": sweep.runs(), "failed": failed, "axes": axes, "summaries": table.summaries(), "files": written, "repeats_exactly": is_same,
        }))?;
    } else {
        show(&sweep, &table, out)?;
        out.say(
            DIM,
            &format!("{}. The tables and report.html are in {}", counted(sweep.runs(), "run"), folder.display()),
        )?;
        is_same
            .filter(|own| *own)
            .map_or(Ok(()), |_| out.say(GOOD, "The results are exactly those that the manifest records."))?;
    }
    out.flush()?;
    match is_same {
        Some(false) => Err(Failure::Message(
            "the results are not those that the manifest records; it names the version that made them".to_owned(),
        )),
        _ if failed > 0 => Err(Failure::Message(format!(
            "{} failed; the `error` column of results.csv says why",
            counted(failed, "run")
        ))),
        _ => Ok(()),
    }
}
