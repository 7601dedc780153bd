//! A `.sweep` file. Its grid is read first, and what it observes is read against the world of each run.

use std::collections::BTreeSet;

use parlour_model::{Axis, Level, Name, Number, Problem, Seeds, Setting, Span, Sweep, limits};
use rustc_hash::FxHashSet;

use super::scenarios::{layer, layers, runs};
use crate::syntax::{Block, Cursor, Kind, Parsed, blocks};

const USUAL_RUNS: u32 = 10;
const OBSERVING: [&str; 3] = ["run", "measure", "transcripts"];
const LINES: [&str; 12] =
    ["sweep", "world", "run", "runs", "seeds", "cast", "without", "set", "vary", "case", "measure", "transcripts"];
/// The table's own columns.
const COLUMNS: [&str; 4] = ["run", "seed", "hash", "error"];

/// The statements of a file, which may be indented under its title.
pub(super) fn statements<'a>(text: &'a str, file: u32, problems: &mut Vec<Problem>) -> Vec<Block<'a>> {
    let flattened = |mut block: Block<'a>| {
        let under = if block.tokens[0].is("sweep") { std::mem::take(&mut block.children) } else { Vec::new() };
        std::iter::once(block).chain(under)
    };
    blocks(text, file, problems).into_iter().flat_map(flattened).collect()
}

pub(super) fn is_observing(block: &Block) -> bool {
    OBSERVING.iter().any(|word| block.tokens[0].is(word))
}

pub(super) fn ended(cursor: &Cursor, under: &[Block]) -> Parsed<()> {
    cursor.finish()?;
    under
        .first()
        .map_or(Ok(()), |child| Err(Problem::error(child.span(), "only `sweep` and `case` take lines under them")))
}

fn cast(cursor: &mut Cursor) -> Parsed<Setting> {
    cursor.count(1).map(Setting::Cast)
}

/// All that comes before the next comma.
fn value(cursor: &mut Cursor) -> Parsed<String> {
    let mut tokens = Vec::new();
    while !cursor.is(0, ",") && !cursor.is_done() {
        if cursor.is_kind(0, Kind::Stray) || cursor.is_kind(0, Kind::UnclosedQuote) {
            return Err(cursor.expected("a value"));
        }
        tokens.extend(cursor.advance());
    }
    if tokens.is_empty() { Err(cursor.expected("a value")) } else { Ok(crate::format::code(&tokens)) }
}

fn settings(cursor: &mut Cursor) -> Parsed<Option<Vec<Setting>>> {
    Ok(Some(if cursor.eat("cast") {
        vec![cast(cursor)?]
    } else if cursor.eat("without") {
        layers(cursor)?.into_iter().map(Setting::Without).collect()
    } else if cursor.eat("set") {
        let name = cursor.name("a parameter")?;
        cursor.expect("=")?;
        vec![Setting::Parameter(name, value(cursor)?)]
    } else {
        return Ok(None);
    }))
}

fn level(axis: &Name, cursor: &mut Cursor) -> Parsed<Level> {
    let label = value(&mut cursor.clone())?;
    let settings = match &*axis.text {
        "cast" => vec![cast(cursor)?],
        "without" if cursor.eat("nothing") || cursor.eat("none") => Vec::new(),
        "without" => {
            let mut off = vec![layer(cursor)?];
            while cursor.eat("and") {
                off.push(layer(cursor)?);
            }
            off.into_iter().map(Setting::Without).collect()
        }
        _ => vec![Setting::Parameter(axis.clone(), value(cursor)?)],
    };
    let unquoted = label.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).filter(|rest| !rest.contains('"'));
    Ok(Level { label: unquoted.unwrap_or(&label).to_owned(), settings })
}

/// `from 0 to 1 by 0.25`.
fn range(axis: &Name, cursor: &mut Cursor) -> Parsed<Vec<Level>> {
    let (start, first) = (cursor.here(), cursor.number()?);
    let last = cursor.expect("to").and_then(|()| cursor.number())?;
    let step = if cursor.eat("by") { cursor.number()? } else { Number::ONE };
    let refusal = |message: String| Err(Problem::error(start.to(cursor.previous), message));
    if step <= Number::ZERO || last < first {
        return refusal("a range goes upward, by a step that is more than 0".to_owned());
    }
    let steps = (last - first).thousandths() / step.thousandths();
    if steps >= i64::from(limits::RUNS) {
        return refusal(format!("there may be {} runs at most", limits::RUNS));
    }
    let level = |at| {
        let label = (first + step.times(at)).to_string();
        let setting = match (&*axis.text, label.parse()) {
            ("cast", Ok(size @ 1..)) => Setting::Cast(size),
            ("cast" | "without", _) => return Err(Problem::error(start, format!("`{}` cannot be {label}", axis.text))),
            _ => Setting::Parameter(axis.clone(), label.clone()),
        };
        Ok(Level { label, settings: vec![setting] })
    };
    (0..=steps).map(level).collect()
}

fn axis(cursor: &mut Cursor) -> Parsed<Axis> {
    let name = cursor.name("a parameter, `cast` or `without`")?;
    if cursor.expect_choice(&[(":", false), ("=", false), ("from", true)])? {
        return Ok(Axis { levels: range(&name, cursor)?, name });
    }
    let (mut levels, mut gaps) = (vec![level(&name, cursor)?], Vec::new());
    while cursor.eat(",") {
        gaps.push((cursor.previous, cursor.here().start > cursor.previous.end));
        levels.push(level(&name, cursor)?);
    }
    // `1,2,3` is a list, but `500, 1,000` and `0,25, 0,5` are not what they would be taken for.
    let is_padded = |own: &Level| own.label.len() > 1 && own.label.starts_with('0') && own.label.parse::<u64>().is_ok();
    if let Some((comma, _)) = gaps.iter().find(|own| !own.1)
        && (gaps.iter().any(|own| own.1) || levels.iter().any(is_padded))
    {
        let help = "write numbers as in `1000` and `0.25`, and put a space after each comma of the list";
        return Err(Problem::error(*comma, "this comma may be inside a number").help(help));
    }
    Ok(Axis { name, levels })
}

fn case(cursor: &mut Cursor, block: &Block, sweep: &mut Sweep) -> Parsed<()> {
    let mut level = Level { label: cursor.name("a name for the case")?.text, settings: Vec::new() };
    cursor.finish()?;
    for line in &block.children {
        let mut cursor = line.cursor();
        level
            .settings
            .extend(settings(&mut cursor)?.ok_or_else(|| cursor.expected_one_of(&["set", "without", "cast"]))?);
        ended(&cursor, &line.children)?;
    }
    match sweep.axes.iter_mut().find(|own| own.name.text == "case") {
        Some(cases) if level.settings.is_empty() && cases.levels.iter().any(|own| own.settings.is_empty()) => {
            let problem = Problem::error(block.span(), "this case changes nothing, and nor does an earlier one");
            return Err(problem.help("a case's own lines are indented under it"));
        }
        Some(cases) => cases.levels.push(level),
        None => sweep.axes.push(Axis { name: Name::new("case", block.tokens[0].span), levels: vec![level] }),
    }
    Ok(())
}

fn grid_line(block: &Block, sweep: &mut Sweep) -> Parsed<()> {
    let cursor = &mut block.cursor();
    if let Some(settings) = settings(cursor)? {
        sweep.settings.extend(settings);
    } else if cursor.eat("case") {
        return case(cursor, block, sweep);
    } else if cursor.eat("sweep") {
        sweep.title = cursor.quoted_name()?.map(|name| name.text);
    } else if cursor.eat("world") {
        sweep.world = Some(cursor.name("a sample's name, or a path in \"double quotes\"")?);
        cursor.finish().map_err(|problem| problem.help("a path goes in \"double quotes\""))?;
    } else if cursor.eat("runs") {
        sweep.seeds = Seeds::Own(runs(cursor)?);
    } else if cursor.eat("seeds") {
        let first = cursor.count(0)?;
        cursor.expect("to").map_err(|problem| problem.help("write `seeds 1 to 20`, or `runs 20`"))?;
        sweep.seeds = Seeds::Shared(first, cursor.count(first)?);
    } else if cursor.eat("vary") {
        sweep.axes.push(axis(cursor)?);
    } else {
        return Err(cursor.expected_one_of(&LINES));
    }
    ended(cursor, &block.children)
}

fn subject(setting: &Setting) -> String {
    match setting {
        Setting::Parameter(name, _) => name.text.clone(),
        Setting::Without(layer) => format!("without {}", layer.name()),
        Setting::Cast(_) => "cast".to_owned(),
    }
}

/// Lines that would overrule each other, and names that would be mistaken for each other in the table.
fn clashes(all: &[Block], sweep: &Sweep, problems: &mut Vec<Problem>) {
    for words in [&["sweep"][..], &["world"], &["run"], &["runs", "seeds"], &["cast"], &["transcripts"]] {
        let again = all.iter().filter(|block| words.iter().any(|word| block.tokens[0].is(word))).skip(1);
        problems.extend(
            again.map(|own| Problem::error(own.span(), format!("a sweep has one `{}` line", words.join("` or `")))),
        );
    }
    let measures = all.iter().filter(|block| block.tokens[0].is("measure")).filter_map(|block| block.tokens.get(1));
    let names =
        sweep.axes.iter().map(|own| (&*own.name.text, own.name.span)).chain(measures.map(|own| (own.text, own.span)));
    let mut taken = FxHashSet::from_iter(COLUMNS);
    for (name, span) in names.filter(|own| !taken.insert(own.0)) {
        problems.push(Problem::error(span, format!("the table already has a column named `{name}`")));
    }
    let (mut fixed, mut varied) = (FxHashSet::default(), FxHashSet::default());
    for setting in &sweep.settings {
        match setting {
            Setting::Parameter(name, _) if !fixed.insert(&name.text) => {
                problems.push(Problem::error(name.span, format!("`{}` is set twice", name.text)));
            }
            // Nothing can switch it on again.
            Setting::Without(_) => drop(varied.insert(subject(setting))),
            _ => {}
        }
    }
    for Axis { name, levels } in &sweep.axes {
        let own: BTreeSet<_> = levels.iter().flat_map(|own| &own.settings).map(subject).collect();
        for twice in own.into_iter().filter(|own| !varied.insert(own.clone())) {
            problems.push(Problem::error(
                name.span,
                format!("another line has a say in `{twice}` too, and one would overrule the other"),
            ));
        }
        let mut seen = FxHashSet::default();
        let twice = levels.iter().find(|own| !seen.insert(&own.label));
        problems.extend(twice.map(|own| Problem::error(name.span, format!("`{}` is listed twice", own.label))));
    }
}

/// The grid of a sweep.
pub fn parse_sweep(text: &str, file: u32, problems: &mut Vec<Problem>) -> Sweep {
    let all = statements(text, file, problems);
    let mut sweep =
        Sweep { title: None, world: None, seeds: Seeds::Own(USUAL_RUNS), settings: Vec::new(), axes: Vec::new() };
    problems.extend(all.iter().filter(|own| !is_observing(own)).filter_map(|own| grid_line(own, &mut sweep).err()));
    clashes(&all, &sweep, problems);
    let (start, count) = (Span::new(file, 0..0), |word| all.iter().filter(|own| own.tokens[0].is(word)).count());
    let runs = sweep
        .axes
        .iter()
        .fold(u64::from(sweep.seeds.count()), |runs, own| runs.saturating_mul(own.levels.len() as u64));
    if runs > limits::RUNS.into() {
        problems
            .push(Problem::error(start, format!("this sweep has {runs} runs, and may have {} at most", limits::RUNS)));
    } else if count("measure") > limits::MEASURES {
        problems.push(Problem::error(start, format!("a sweep may have {} measures at most", limits::MEASURES)));
    } else if problems.is_empty() && count("run") == 0 {
        problems.push(
            Problem::error(start, "this sweep does not say how long a run is")
                .help("add a line such as `run 200 turns`"),
        );
    } else if problems.is_empty() && count("measure") + count("transcripts") == 0 {
        let help = "add a line such as `measure friendships = count when friends(x, y)`";
        problems.push(Problem::error(start, "this sweep measures nothing").help(help));
    }
    sweep
}
