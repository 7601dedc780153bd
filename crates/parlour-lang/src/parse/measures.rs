//! What a sweep observes: how long a run is, its measures and its transcripts.

use parlour_model::{Census, Clock, Counted, Gauge, Observations, Problem, Quantity, Statistic};
use rustc_hash::FxHashSet;

use super::Grammar;
use super::scenarios::test_turns;
use super::sweep::{ended, is_observing, statements};
use crate::syntax::{Block, Cursor, Parsed};

/// `others` could have stood here too.
fn census(grammar: Grammar, cursor: &mut Cursor, others: &[&str]) -> Parsed<Census> {
    use Statistic::*;
    let statistic = cursor.choose(&[
        ("count", Count),
        ("share", Share),
        ("mean", Mean),
        ("average", Mean),
        ("spread", Spread),
        ("lowest", Lowest),
        ("highest", Highest),
        ("total", Total),
        ("movement", Movement),
    ]);
    let own = ["count", "share", "mean", "spread", "lowest", "highest", "total", "movement"];
    let statistic = statistic.ok_or_else(|| cursor.expected_one_of(&[&own, others].concat()))?;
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
        let is_qualified =
            cursor.peek(1).is_some() && !["accepted", "rejected", "after"].iter().any(|word| cursor.is(1, word));
        let sort = if is_qualified { cursor.choose(&Counted::ALL) } else { None };
        let name = cursor.name("an exchange, a trigger, an action, a goal, a plan, a label, a norm or a story")?;
        let accepted = cursor.choose(&[("accepted", true), ("rejected", false)]);
        Quantity::Times { sort, name, accepted, from: if cursor.eat("after") { cursor.turns(0)? } else { 0 } }
    } else if cursor.eat("time until") {
        Quantity::Until(grammar.conditions(cursor)?)
    } else if cursor.eat("pairs who meet") {
        Quantity::Meetings
    } else if cursor.eat("individuality") {
        Quantity::Individuality
    } else if cursor.eat("achievement") {
        Quantity::Achievement
    } else if cursor.eat("change in") {
        Quantity::Change(census(grammar, cursor, &[])?)
    } else {
        let others = ["change in", "times", "time until", "pairs who meet", "individuality", "achievement"];
        Quantity::Final(census(grammar, cursor, &others)?)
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
    (cast, nouns): (&FxHashSet<String>, &super::Nouns),
    clock: Option<Clock>,
    problems: &mut Vec<Problem>,
) -> Observations {
    let (mut found, grammar) = (Observations::default(), Grammar::new(cast, nouns, clock));
    for block in statements(text, file, problems).iter().filter(|own| is_observing(own)) {
        problems.extend(observing_line(grammar, block, &mut found).err());
    }
    found
}
