//! A `.sweep` file. Its grid is read first, and what it observes is read against the world of each run.

use parlour_model::{
    Axis, Census, Clock, Gauge, Level, Name, Number, Observations, Problem, Quantity, Seeds, Setting, Span, Statistic,
    Sweep, limits,
};
use rustc_hash::FxHashSet;

use super::Grammar;
use super::scenarios::{layer, layers, runs, test_turns};
use crate::syntax::{Block, Cursor, Kind, Parsed, blocks};

const USUAL_RUNS: u32 = 10;
const OBSERVING: [&str; 3] = ["run", "measure", "transcripts"];
const LINES: [&str; 12] =
    ["sweep", "world", "run", "runs", "seeds", "cast", "without", "set", "vary", "case", "measure", "transcripts"];
/// The table's own columns.
const COLUMNS: [&str; 4] = ["run", "seed", "hash", "error"];

/// The statements of a file, which may be indented under its title.
fn statements<'a>(text: &'a str, file: u32, problems: &mut Vec<Problem>) -> Vec<Block<'a>> {
    let flattened = |mut block: Block<'a>| {
        let under = if block.tokens[0].is("sweep") { std::mem::take(&mut block.children) } else { Vec::new() };
        std::iter::once(block).chain(under)
    };
    blocks(text, file, problems).into_iter().flat_map(flattened).collect()
}

fn is_observing(block: &Block) -> bool {
    OBSERVING.iter().any(|word| block.tokens[0].is(word))
}

fn ended(cursor: &Cursor, under: &[Block]) -> Parsed<()> {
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
        "without" if cursor.eat("nothing") => Vec::new(),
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
    let mut levels = vec![level(&name, cursor)?];
    while cursor.eat(",") {
        levels.push(level(&name, cursor)?);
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
    for Axis { name, levels } in &sweep.axes {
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

fn census(grammar: Grammar, cursor: &mut Cursor) -> Parsed<Census> {
    use Statistic::*;
    let statistic = cursor.choose(&[
        ("count", Count),
        ("share", Share),
        ("mean", Mean),
        ("spread", Spread),
        ("lowest", Lowest),
        ("highest", Highest),
        ("total", Total),
        ("movement", Movement),
    ]);
    let statistic = statistic.ok_or_else(|| {
        cursor.expected_one_of(&[
            "count",
            "share",
            "mean",
            "spread",
            "lowest",
            "highest",
            "total",
            "movement",
            "change in",
            "times",
            "time until",
            "pairs who meet",
            "individuality",
            "achievement",
        ])
    })?;
    if matches!(statistic, Count | Share) {
        cursor.expect("when")?;
        return Ok(Census { statistic, score: None, conditions: grammar.conditions(cursor)? });
    }
    cursor.eat("of");
    let score = Some(grammar.fact(cursor)?);
    let conditions = if cursor.eat("when") { grammar.conditions(cursor)? } else { Vec::new() };
    Ok(Census { statistic, score, conditions })
}

fn quantity(grammar: Grammar, cursor: &mut Cursor) -> Parsed<Quantity> {
    let quantity = if cursor.eat("times") {
        let name = cursor.name("an exchange, a trigger, an action, a goal, a plan, a label, a norm or a story")?;
        let accepted = cursor.choose(&[("accepted", true), ("rejected", false)]);
        Quantity::Times { name, accepted, from: if cursor.eat("after") { cursor.turns(0)? } else { 0 } }
    } else if cursor.eat("time until") {
        Quantity::Until(grammar.conditions(cursor)?)
    } else if cursor.eat("pairs who meet") {
        Quantity::Meetings
    } else if cursor.eat("individuality") {
        Quantity::Individuality
    } else if cursor.eat("achievement") {
        Quantity::Achievement
    } else if cursor.eat("change in") {
        Quantity::Change(census(grammar, cursor)?)
    } else {
        Quantity::Final(census(grammar, cursor)?)
    };
    cursor.finish().map(|()| quantity)
}

fn observing_line(grammar: Grammar, block: &Block, found: &mut Observations) -> Parsed<()> {
    let cursor = &mut block.cursor();
    cursor.clock = grammar.clock;
    if cursor.eat("run") {
        found.steps = test_turns(cursor)?;
    } else if cursor.eat("measure") {
        let name = cursor.name("a name for the measure")?;
        cursor.expect_choice(&[("=", ()), (":", ())])?;
        let first = quantity(grammar, &mut cursor.take_until_last("per"))?;
        let per = cursor.eat("per").then(|| quantity(grammar, cursor)).transpose()?;
        found.measures.push(Gauge { name, quantity: first, per });
    } else {
        cursor.expect("transcripts of")?;
        let scenes = cursor.number_from(1, 1000, "the number of scenes")?.to_f64() as u32;
        cursor.expect("scenes")?;
        found.transcript = Some((scenes, cursor.eat("about").then(|| cursor.name("a character")).transpose()?));
    }
    ended(cursor, &block.children)
}

pub(crate) fn parse_observations(
    (text, file): (&str, u32),
    cast: &FxHashSet<String>,
    clock: Option<Clock>,
    problems: &mut Vec<Problem>,
) -> Observations {
    let (mut found, grammar) = (Observations::default(), Grammar::new(cast, clock));
    for block in statements(text, file, problems).iter().filter(|own| is_observing(own)) {
        problems.extend(observing_line(grammar, block, &mut found).err());
    }
    found
}
