//! The `lives` block, the lines of a scene that turn someone's life, and what is fixed for the end of a history.

use parlour_model::{DAYS_A_YEAR, Lives, Moment, Name, Passage, Problem, Scene, Turning, limits};

use super::{Grammar, Parser, Took};
use crate::syntax::{Block, Cursor, Parsed};

const YEAR: &str = "a year lasts";
const MOST_DAYS_A_YEAR: u32 = 10_000;
const OLDEST_CHILD: u32 = 1000;
const LATEST_FIRST_YEAR: u32 = 1_000_000;

fn count_up_to(cursor: &mut Cursor, least: u32, most: u32) -> Parsed<u32> {
    match cursor.count(least)? {
        count if count <= most => Ok(count),
        _ => Err(Problem::error(cursor.previous, format!("this may be {most} at most"))),
    }
}

fn days(cursor: &mut Cursor) -> Parsed<u32> {
    let days = count_up_to(cursor, 1, MOST_DAYS_A_YEAR)?;
    cursor.expect_choice(&[("days", days), ("day", days)])
}

pub(super) fn years(cursor: &mut Cursor) -> Parsed<u32> {
    let years = count_up_to(cursor, 1, limits::YEARS)?;
    cursor.expect_choice(&[("years", years), ("year", years)])
}

/// It is read first, since lengths of time depend on it.
pub(super) fn days_a_year(blocks: &[Block]) -> u32 {
    let lines = blocks.iter().filter(|block| block.tokens[0].is("lives")).flat_map(|block| &block.children);
    let mut stated = lines.map(Block::cursor).filter_map(|mut line| line.eat(YEAR).then(|| days(&mut line).ok())?);
    stated.next_back().unwrap_or(DAYS_A_YEAR)
}

/// `as girl or boy`.
fn templates(cursor: &mut Cursor) -> Parsed<Vec<Name>> {
    cursor
        .expect("as")
        .map_err(|problem| problem.help("say which templates they may be drawn from, as in `as girl or boy`"))?;
    let mut templates = vec![cursor.name("a template")?];
    while cursor.eat("or") {
        templates.push(cursor.name("a template")?);
    }
    Ok(templates)
}

impl Grammar<'_> {
    /// `c is born to x and y as girl or boy`, `n arrives as pedlar`, `x moves in with y`, `x moves out` or
    /// `x inherits things from y`, if one comes next.
    pub(super) fn passage(self, cursor: &mut Cursor) -> Parsed<Option<Passage>> {
        let start = cursor.here();
        // A world may have facts of its own with these names.
        let turning = if cursor.is(0, "not") || cursor.is(0, "label") || cursor.is(2, "(") {
            return Ok(None);
        } else if cursor.is(1, "arrives") || (cursor.is(1, "is") && cursor.is(2, "born")) {
            let (role, mut parents) = (self.role(cursor)?, Vec::new());
            if !cursor.eat("arrives") {
                cursor.expect("is born to")?;
                parents = cursor.list(|cursor| self.who(cursor))?;
            }
            Turning::Arrival { role, parents, templates: templates(cursor)? }
        } else if cursor.is(1, "moves") {
            let mover = self.who(cursor)?;
            cursor.advance();
            let has_host = cursor.expect_choice(&[("in with", true), ("out", false)])?;
            Turning::Move { mover, host: has_host.then(|| self.who(cursor)).transpose()? }
        } else if cursor.is(1, "inherits") {
            let heir = self.who(cursor)?;
            cursor.advance();
            let estate = cursor.list(|cursor| cursor.name("a fact, a category, `things` or `secrets`"))?;
            cursor.expect("from")?;
            Turning::Legacy { heir, estate, from: self.who(cursor)? }
        } else {
            return Ok(None);
        };
        Ok(Some(Passage { turning, span: start.to(cursor.previous) }))
    }
}

impl Parser<'_> {
    /// Every `lives` block adds to the one before.
    pub(super) fn lives(&mut self, _: &mut Cursor, block: &Block) -> Parsed<Took> {
        let mut lives = self.draft.world.lives.take().unwrap_or(Lives::new(block.span()));
        self.each_line(block, |_, cursor| {
            if cursor.eat(YEAR) {
                lives.days_a_year = days(cursor)?;
            } else if cursor.eat("the first year is") {
                lives.first_year = count_up_to(cursor, 0, LATEST_FIRST_YEAR)?;
            } else if cursor.eat("people come of age at") {
                lives.adulthood = count_up_to(cursor, 1, OLDEST_CHILD)?;
            } else if cursor.eat("children take part from") {
                lives.infancy = count_up_to(cursor, 0, OLDEST_CHILD)?;
            } else if cursor.eat("children take after their parents in") {
                lives.hereditary.extend(cursor.list(|cursor| cursor.name("a trait or a personal score"))?);
            } else if cursor.eat("history plays") {
                lives.days_played = days(cursor)?;
                cursor.expect("a year")?;
            } else {
                return Err(cursor.expected_one_of(&[
                    YEAR,
                    "the first year is",
                    "people come of age at",
                    "children take part from",
                    "children take after their parents in",
                    "history plays",
                ]));
            }
            Ok(())
        });
        self.draft.world.lives = Some(lives);
        Ok(Took::Block)
    }

    /// What follows `at the end` or `30 years before the end`.
    pub(super) fn fixed_moment(&mut self, turns: u32, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        cursor.expect("of history")?;
        let mut moment = Moment { turns_ago: Some(turns), scene: Scene::default(), span: block.span() };
        self.each_line(block, |parser, cursor| parser.scene_line(cursor, &mut moment.scene));
        self.draft.world.lives.get_or_insert(Lives::new(block.span())).fixed.push(moment);
        Ok(Took::Block)
    }
}
