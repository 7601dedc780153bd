//! For authors' tools: checking, compiling, importing, formatting, translating and timing.

mod inspection;

use std::borrow::Cow;

use parlour_lang::{Compiled, Sources};
use serde::{Deserialize, Serialize};

#[doc(hidden)]
pub use parlour_lang::editor;
#[doc(hidden)]
#[cfg(feature = "importers")]
pub use parlour_lang::{Picture, picture_of_map};

#[doc(hidden)]
pub use self::inspection::{fact_in_words, sequels};

pub use crate::counts::Counts;
use crate::load::attempt;
use crate::{Bundle, Error, Options, Problem, Severity, World};

/// Has commands give every event, whatever the game has subscribed to. Its saves keep the subscription.
#[doc(hidden)]
pub fn tell_all(world: &mut World) {
    world.tells_all = true;
}

/// What checking a world found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// How much the world holds.
    pub counts: Counts,
    /// Every problem, by file and line.
    pub problems: Vec<Problem>,
}

impl Report {
    /// Whether the world can run.
    pub fn is_sound(&self) -> bool {
        self.problems.iter().all(|problem| problem.severity != Severity::Error)
    }
}

/// Finds every problem of a world and of its translations, and plays one turn to see that its triggers settle.
pub fn check(bundle: &Bundle, options: &Options) -> Report {
    let attempt = attempt(bundle, options, None);
    let mut world = match attempt.world {
        Ok(world) => world,
        Err(error) => {
            return Report {
                counts: attempt.counts,
                problems: if let Error::Invalid(all) = error { all } else { Vec::new() },
            };
        }
    };
    let mut problems = world.problems().to_vec();
    if let Err(Error::Fault(fault)) = world.step() {
        problems.push(*fault);
    }
    for locale in bundle.files().filter_map(|(name, _)| parlour_lang::locale_of(name)) {
        let translated = World::load(bundle, &options.clone().locale(locale));
        let found: Vec<_> =
            translated.iter().flat_map(World::problems).filter(|new| !problems.contains(new)).cloned().collect();
        problems.extend(found);
    }
    Report { counts: attempt.counts, problems }
}

/// A world as the bytes of one `.parlourc` file, which a [`Bundle`] can hold in place of its source.
///
/// The options' locale and parameters are fixed in it. The seed, the size of the cast and the rest are not. Only this
/// release of Parlour can run it, but that needs neither the Cargo feature `compiler` nor `importers`.
pub fn compile(bundle: &Bundle, options: &Options) -> Result<Vec<u8>, Error> {
    if let [(name, _), ..] = parlour_lang::programs_among(&Vec::from_iter(bundle.files()))[..] {
        return Err(Error::Request(format!("{name} is compiled already")));
    }
    let mut options = options.clone();
    options.without.clear();
    let world = World::load(bundle, &options)?;
    let model = &world.simulation.program().model;
    if let Some(locale) = options.locale.as_ref().filter(|locale| !parlour_lang::is_told_in(model, locale)) {
        return Err(Error::Request(format!("there is no translation `{locale}.po` to compile")));
    }
    let chat = bundle.files().filter(|(name, _)| Bundle::is_chat(name));
    let program = Compiled {
        world: Cow::Borrowed(model),
        sources: Cow::Borrowed(&world.sources),
        skips_invalid: options.skip_invalid,

        parameters: options.set.into_iter().collect(),
        files: chat.map(|(name, bytes)| (name.to_owned(), bytes.to_vec())).collect(),
    };
    program.to_bytes().map_err(Error::request)
}

/// An Ensemble or Prom Week project as `.parlour` files that behave the same, with what the importer has to say.
#[cfg(feature = "importers")]
pub fn import(bundle: &Bundle, options: &Options) -> Result<(Bundle, Report), Error> {
    let attempt = attempt(bundle, options, None);
    let world = attempt.world?;
    if attempt.format == parlour_lang::Format::Parlour {
        return Err(Error::Request("this is already a Parlour world, so there is nothing to import".to_owned()));
    }
    let files = parlour_lang::print::files(&world.simulation.program().model).into_iter();
    let report = Report { counts: attempt.counts, problems: world.problems().to_vec() };
    Ok((files.fold(Bundle::new(), |bundle, (name, text)| bundle.with(name, text)), report))
}

/// One `.parlour` file laid out in the usual way, with its comments kept. A file with syntax errors is refused.
pub fn format(name: &str, bytes: &[u8]) -> Result<String, Error> {
    format_among(name, bytes, &Bundle::new())
}

/// Like [`format()`], for a file that needs the edition or the labels that the world's other files declare.
#[doc(hidden)]
pub fn format_among(name: &str, bytes: &[u8], world: &Bundle) -> Result<String, Error> {
    let (mut sources, mut problems) = (Sources::default(), Vec::new());
    let file = sources.add(name, bytes, &mut problems);
    let readable = problems.iter().all(|problem| problem.severity == parlour_model::Severity::Warning);
    let others = world.files().filter(|&(other, text)| other.ends_with(".parlour") && text != bytes);
    let others: Vec<_> = others.map(|(other, text)| sources.add(other, text, &mut Vec::new())).collect();
    let formatted = if readable { parlour_lang::format(&sources, file, &others) } else { Err(problems) };
    formatted.map_err(|problems| {
        Error::Invalid(
            problems
                .into_iter()
                .map(|problem| Problem { skippable: false, ..Problem::of(problem, &sources) })
                .collect(),
        )
    })
}

/// All of a world's text as a gettext PO file. The translations in an `earlier` file, given with its name, are kept.
pub fn strings(world: &World, locale: Option<&str>, earlier: Option<(&str, &[u8])>) -> Result<String, Error> {
    let (mut own, mut problems) = (Sources::default(), Vec::new());
    let (name, bytes) = earlier.unwrap_or_default();
    let file = own.add(name, bytes, &mut problems);
    problems.retain(|problem| problem.severity > parlour_model::Severity::Warning);
    let model = &world.simulation.program().model;
    let exported = parlour_lang::export_strings(model, &world.sources, locale, (&own, file), &mut problems);
    // Rewriting a file that was not understood would lose some of a translator's work.
    let refusal = |problem| Problem { severity: Severity::Error, skippable: false, ..Problem::of(problem, &own) };
    if problems.is_empty() { Ok(exported) } else { Err(Error::Invalid(problems.into_iter().map(refusal).collect())) }
}

/// The name and the bytes of the translation that a locale is played in, and whether that is its own and not a broader one's.
#[doc(hidden)]
pub fn translation<'a>(bundle: &'a Bundle, locale: &str) -> Option<((&'a str, &'a [u8]), bool)> {
    let (own, file) = parlour_lang::translation_for(&Vec::from_iter(bundle.files()), locale)?;
    Some((file, parlour_lang::is_same_locale(own, locale)))
}

/// A world of the people in a table of `name,attitude,opinion,uncertainty`, with one topic for them to discuss.
///
/// `preset` is `default` or `published`. With no `labels`, the scale goes from "strongly against" to "strongly for".
#[doc(hidden)]
#[cfg(feature = "importers")]
pub fn meeting(file: (&str, &[u8]), topic: &str, labels: &[String], preset: &str) -> Result<World, Error> {
    const TABLE: &str = "views.csv";
    let [topic, preset] = [topic, preset].map(parlour_lang::print::name);
    let labels: Vec<_> = labels.iter().map(|label| parlour_lang::print::name(label.trim())).collect();
    let scale = if labels.is_empty() { String::new() } else { format!("scale own: {}", labels.join(", ")) };
    let source = format!(
        "{scale}\ntopic {topic}\nopinions\n  preset {preset}\ntable \"{TABLE}\" of people\n  strict\n\
         table \"{TABLE}\" of views\n  strict\n  topic is {topic}\n  attitude from attitude\n  opinion from opinion\n  \
         uncertainty from uncertainty\n"
    );
    let name_file = |problem: &Problem| match problem.file.as_deref() {
        Some(TABLE) => Problem { file: Some(file.0.to_owned()), skippable: false, ..problem.clone() },
        _ => Problem { file: None, line: None, column: None, excerpt: None, skippable: false, ..problem.clone() },
    };
    match World::load(&Bundle::new().with("meeting.parlour", source).with(TABLE, file.1), &Options::new()) {
        Ok(world) => Ok(World { problems: world.problems.iter().map(name_file).collect(), ..world }),
        Err(Error::Invalid(mut problems)) => {
            // Whatever else is wrong follows from what is wrong with the table.
            if problems.iter().any(|own| own.severity == Severity::Error && own.file.as_deref() == Some(TABLE)) {
                problems.retain(|own| own.file.as_deref() == Some(TABLE));
            }
            Err(Error::Invalid(problems.iter().map(name_file).collect()))
        }
        Err(other) => Err(other),
    }
}

/// A save as JSON, for reading and comparing. It needs no world, and cannot be loaded back.
pub fn dump(save: &[u8]) -> Result<serde_json::Value, Error> {
    let damaged = |error| Error::Save(format!("this save is damaged: {error}"));
    let mut json = serde_json::json!({"format": parlour_sim::save::FORMAT_VERSION});
    json["sections"] = serde_json::to_value(crate::save::read(save)?).map_err(damaged)?;
    Ok(json)
}

/// Whether some bytes start as a save does.
pub fn is_save(bytes: &[u8]) -> bool {
    parlour_sim::save::is_save(bytes)
}

/// Reads `insult(Mara, Tom)` or `drink(Tom)` as an exchange, its actor and its target. A gathering is a name alone.
#[doc(hidden)]
#[cfg(feature = "studies")]
pub fn parse_move(text: &str) -> Result<[String; 3], Error> {
    if !text.trim().is_empty() && !text.contains(['(', ')', ',']) {
        return Ok([text.trim().trim_matches('"').to_owned(), String::new(), String::new()]);
    }
    let example = |problem: parlour_model::Problem| Error::request(problem.help("write it as in `insult(Mara, Tom)`"));
    let made = parlour_lang::parse_move(text).map_err(example)?;
    Ok(crate::study::move_names(&made).map(str::to_owned))
}

#[doc(hidden)]
pub mod bench;

/// A text file as a string, whether it was saved as UTF-8, UTF-16 or Windows-1252.
#[doc(hidden)]
pub fn decode(bytes: &[u8]) -> String {
    let mut sources = parlour_lang::Sources::default();
    let file = sources.add("", bytes, &mut Vec::new());
    sources.file(file).text.clone()
}
