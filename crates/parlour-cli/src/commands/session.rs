//! Beginning a game, from its start or from a save, and keeping it afterwards.

use std::path::Path;

use parlour::{Bundle, Migration, Options, Recording, Severity, World, tools};

use crate::arguments::WorldChoice;
use crate::failure::{Failure, Outcome};
use crate::files;
use crate::output::counted;
use crate::report::{self, Reporter};
use crate::view::problems;

/// More warnings than this would bury the result, so they are only counted.
const WARNINGS_SHOWN: usize = 3;

/// Names the file in an error about it.
pub fn about_file(path: &Path) -> impl Fn(parlour::Error) -> Failure {
    move |error| match error {
        parlour::Error::Save(cause) | parlour::Error::Replay(cause) => {
            Failure::Message(format!("{}: {cause}", path.display()))
        }
        other => other.into(),
    }
}

/// Something that is no save is refused by its first bytes, however large it is.
pub fn read_save(path: &Path) -> Outcome<Vec<u8>> {
    let start = files::read_up_to(path, 64)?;
    if tools::is_save(&start) { files::read_up_to(path, World::SAVE_LIMIT) } else { Ok(start) }
}

pub fn read_recording(path: &Path) -> Outcome<Recording> {
    let bytes = files::read_up_to(path, Bundle::LIMIT)?;
    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    serde_json::from_slice(json)
        .map_err(|error| Failure::Message(format!("{} is not a recording: {error}", path.display())))
}

pub fn report(migration: &Migration) {
    if migration.notes.is_empty() {
        return;
    }
    let carried = [(migration.characters, "character"), (migration.facts, "value"), (migration.events, "event")];
    problems::note(&format!(
        "the world has changed; carried over: {}",
        carried.map(|(n, noun)| counted(n, noun)).join(", ")
    ));
    for note in &migration.notes {
        let values = if note.values > 0 { format!(" ({})", counted(note.values, "value")) } else { String::new() };
        let fate = format!("{:?}", note.fate).to_lowercase();
        problems::detail(&format!("{fate}: {} `{}` {}{values}", note.what, note.name, note.detail));
    }
}

/// Loads a world, lists what was skipped, and mentions its warnings.
pub fn load(choice: &WorldChoice) -> Outcome<World> {
    open(choice, &files::bundle(&choice.world)?, &choice.options())
}

pub fn open(choice: &WorldChoice, bundle: &Bundle, options: &Options) -> Outcome<World> {
    let outputs: Vec<_> = [&choice.save, &choice.record, &choice.report].into_iter().flatten().collect();
    if (1..outputs.len()).any(|at| outputs[..at].contains(&outputs[at])) {
        return Err(Failure::Message("--save, --record and --report need different files".to_owned()));
    }
    // A mistake in where to save should show before the game is played, and not after.
    choice.save.iter().try_for_each(|path| refuse_to_replace(path, "a save", tools::is_save))?;
    let is_recording = |start: &[u8]| String::from_utf8_lossy(start).contains("\"recording\"");
    choice.record.iter().try_for_each(|path| refuse_to_replace(path, "a recording", is_recording))?;
    choice.report.iter().try_for_each(|path| refuse_to_replace(path, "a report", report::is_report))?;
    let mut world = match &choice.load {
        None => World::load(bundle, options)?,
        Some(path) => {
            let (world, migration) = World::restore(bundle, options, &read_save(path)?).map_err(about_file(path))?;
            report(&migration);
            world
        }
    };
    let (warnings, skipped): (Vec<_>, Vec<_>) = world.problems().iter().partition(|p| p.severity == Severity::Warning);
    skipped.into_iter().for_each(problems::show);
    if warnings.len() > WARNINGS_SHOWN {
        problems::note(&format!(
            "{}; `parlour check {}` lists them",
            counted(warnings.len(), "warning"),
            choice.as_typed()
        ));
    } else {
        warnings.into_iter().for_each(problems::show);
    }
    // A game's save may ask for fewer events than a story needs.
    tools::tell_all(&mut world);
    if choice.record.is_some() {
        world.start_recording();
    }
    if !choice.important.is_empty() {
        world.set_important(&Vec::from_iter(choice.important.iter().map(String::as_str)), true)?;
    }
    if let Some((_, time)) = choice.skip {
        world.execute_quietly(parlour::Command::Skip(time))?;
    }
    Ok(world)
}

pub fn refuse_to_replace(path: &Path, what: &str, is_ours: impl Fn(&[u8]) -> bool) -> Outcome {
    if path.exists()
        && !(path.is_file() && files::read_up_to(path, 64).is_ok_and(|start| start.is_empty() || is_ours(&start)))
    {
        return Err(Failure::Message(format!(
            "{} already exists and is not {what}, so it would be lost",
            path.display()
        )));
    }
    Ok(())
}

/// Writes the save, the recording and the report that were asked for. The report tells what is remembered.
pub fn keep(world: &World, choice: &WorldChoice) -> Outcome {
    keep_with(world, choice, Reporter::default())
}

/// Like [`keep`], with a reporter who has been watching.
pub fn keep_with(world: &World, choice: &WorldChoice, mut reporter: Reporter) -> Outcome {
    if let Some(path) = &choice.report {
        reporter.observe(world);
        files::replace(path, reporter.page(world, &choice.as_typed()).as_bytes())?;
    }
    choice.save.iter().try_for_each(|path| files::replace(path, &world.save()))?;
    let recording = world.recording().and_then(|recording| serde_json::to_string_pretty(&recording).ok());
    choice.record.as_ref().zip(recording).map_or(Ok(()), |(path, json)| files::replace(path, (json + "\n").as_bytes()))
}
