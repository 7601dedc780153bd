//! From a bundle of files to a checked world.

use parlour_model::{Problem, Severity, Span, World, limits};

use crate::locale::Translation;
use crate::parse::{Draft, unknown_parameter};
use crate::table::Table;
use crate::{Sources, built_in, check, compiled, ids, import, packs};

/// What a world was written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Parlour,
    Ensemble,
    PromWeek,
}

/// A world with whatever had an error taken out. It can run unless a problem is fatal.
#[derive(Default)]
pub struct Loaded {
    pub world: World,
    pub format: Format,
    pub sources: Sources,
    pub problems: Vec<Problem>,
}

/// The one parameter of a Prom Week project, which picks its state file.
const STATE: &str = "state";
const EXTENSIONS: [(&str, Format); 3] =
    [("parlour", Format::Parlour), ("json", Format::Ensemble), ("xml", Format::PromWeek)];

pub(crate) fn stem<'a>(name: &'a str, extension: &str) -> Option<&'a str> {
    let (stem, own) = name.rsplit(['/', '\\']).next()?.rsplit_once('.')?;
    own.eq_ignore_ascii_case(extension).then_some(stem)
}

/// Whether a file of this name could be part of a world.
pub fn is_world_file(name: &str) -> bool {
    EXTENSIONS
        .iter()
        .map(|(extension, _)| *extension)
        .chain(["po", compiled::EXTENSION])
        .any(|extension| stem(name, extension).is_some())
}

/// The compiled programs among some files, unless there is source, which comes first.
pub fn programs_among<'a>(files: &[(&'a str, &'a [u8])]) -> Vec<(&'a str, &'a [u8])> {
    let has_source = files.iter().any(|(name, _)| stem(name, "parlour").is_some());
    files.iter().copied().filter(|(name, _)| !has_source && stem(name, compiled::EXTENSION).is_some()).collect()
}

/// Reads the files in the order of their names. With a `locale`, text comes from the file `LOCALE.po` among them.
/// `set` gives values to parameters.
pub fn load(files: &[(&str, &[u8])], locale: Option<&str>, set: &[(&str, &str)]) -> Loaded {
    // Nothing else leads to the parser of declarations or to their checker, so the linker then leaves them out.
    if cfg!(not(feature = "compiler")) {
        let problem = Problem::fatal(Span::NOWHERE, "this build of Parlour runs only compiled programs")
            .help("give it a file from `parlour compile`, under a name that ends in `.parlourc`, or switch on its Cargo feature `compiler`");
        return Loaded { problems: vec![problem], ..Loaded::default() };
    }
    let mut files = files.to_vec();
    files.sort_by_key(|(name, _)| *name);
    let (mut sources, mut problems) = (Sources::default(), Vec::new());
    let format = detect(&files);
    let extension = EXTENSIONS.iter().find(|(_, own)| *own == format).map_or("", |(extension, _)| extension);
    let mut own: Vec<_> = files.iter().filter(|(name, _)| stem(name, extension).is_some()).collect();
    if own.iter().map(|(_, bytes)| bytes.len()).sum::<usize>() > limits::WORLD_BYTES {
        own.clear();
        problems.push(Problem::fatal(
            Span::NOWHERE,
            format!("this world is larger than {} MiB", limits::WORLD_BYTES >> 20),
        ));
    }
    let numbers: Vec<_> = own.iter().map(|(name, bytes)| sources.add(name, bytes, &mut problems)).collect();
    let Draft { mut world, faulty, tables, tiled } = match format {
        Format::Parlour => packs::read(&mut sources, &numbers, set, None, None, &mut problems),
        Format::Ensemble => {
            Draft { world: import::read_ensemble(&sources, &numbers, &mut problems), ..Draft::default() }
        }
        Format::PromWeek => {
            let state = set.iter().find(|(name, _)| *name == STATE).map(|(_, value)| *value);
            Draft { world: import::read_prom_week(&sources, &numbers, state, &mut problems), ..Draft::default() }
        }
    };
    let known = (format == Format::PromWeek).then_some(STATE);
    for (name, _) in set.iter().filter(|(name, _)| format != Format::Parlour && Some(*name) != known) {
        problems.push(unknown_parameter(name, Span::NOWHERE, known.into_iter()));
    }
    let has_topics = world.opinions.subjects().next().is_some() || tables.iter().any(Table::has_ratings);
    let stock = built_in::add(&mut world, has_topics, &mut sources, &mut problems);
    import::read_tables(tables, &files, &mut world, &mut sources, &mut problems);
    if let Some(tiled) = &tiled {
        import::read_tiled(tiled, &files, &mut world.life, &mut sources, &mut problems);
    }
    if world.characters.is_empty()
        && world.population.archetypes.is_empty()
        && !problems.iter().any(|problem| problem.severity == Severity::Fatal)
    {
        problems.push(emptiness(&world, numbers.first().copied(), &problems));
    }
    ids::assign(&mut world);
    let mut translation =
        locale.and_then(|locale| Translation::find(&files, locale, &mut world, &mut sources, &mut problems));
    let titles = if translation.is_some() { ids::titles(&world) } else { Vec::new() };
    check::check(&mut world, (stock, titles), &faulty, translation.as_mut(), &mut problems);
    translation.into_iter().for_each(|translation| translation.finish(&mut problems));
    problems.sort_by(|a, b| (a.span, &a.message).cmp(&(b.span, &b.message)));
    problems.dedup();
    Loaded { world, format, sources, problems }
}

/// Parlour's own files win. Otherwise it is Prom Week if some XML says so, and Ensemble if there is any JSON.
fn detect(files: &[(&str, &[u8])]) -> Format {
    let with = |extension: &'static str| files.iter().filter(move |(name, _)| stem(name, extension).is_some());
    let mentions = |bytes: &[u8], word: &[u8]| bytes.windows(word.len()).take(1 << 16).any(|part| part == word);
    if with("parlour").next().is_some() {
        Format::Parlour
    } else if with("xml").any(|(_, bytes)| mentions(bytes, b"<CiF") || with("json").next().is_none()) {
        Format::PromWeek
    } else if with("json").next().is_some() {
        Format::Ensemble
    } else {
        Format::Parlour
    }
}

fn emptiness(world: &World, first_file: Option<u32>, problems: &[Problem]) -> Problem {
    let Some(file) = first_file else {
        return Problem::fatal(Span::NOWHERE, "there is no world here")
            .help("a world is made of `.parlour` files, Ensemble's `.json` files or Prom Week's `.xml` files");
    };
    let blank = world.facts.is_empty() && world.exchanges.is_empty() && problems.is_empty();
    Problem::fatal(Span::new(file, 0..0), if blank { "this world is empty" } else { "this world has no characters" })
        .help("add one with a line such as `character Mara`, or start from a sample with `parlour new`")
}
