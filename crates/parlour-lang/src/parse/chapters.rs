//! Chapters, the director, and conditions on how far the story has run.

use parlour_model::{Chapter, Claim, Comparison, Director, Juncture, Mark, Name, Number, Problem, Text};

use super::{Grammar, Parser, Took};
use crate::syntax::{Block, Cursor, Kind, Parsed};

/// What the director takes off a desire during a rest, and adds to one after a lull, unless the author says.
const HOLDING_BACK: Number = Number::whole(20);
const FAVOUR: Number = Number::whole(3);

fn day(cursor: &mut Cursor, negated: &mut bool) -> Parsed<Juncture> {
    if let Some(comparison) = cursor.comparison() {
        return Ok(Juncture::Day(comparison, cursor.count(1)?));
    }
    cursor.expect("is")?;
    *negated ^= cursor.eat("not");
    day_named(cursor)
}

/// `3` or `Saturday`.
pub(super) fn day_named(cursor: &mut Cursor) -> Parsed<Juncture> {
    match cursor.is_kind(0, Kind::Number) {
        true => Ok(Juncture::Day(Comparison::Equal, cursor.count(1)?)),
        false => cursor.name("a day, by its number or its name").map(Juncture::DayNamed),
    }
}

/// `2 hours, by 5`.
fn span_and_weight(cursor: &mut Cursor, usual: Number) -> Parsed<(u32, Number)> {
    let turns = cursor.turns(1)?;
    cursor.eat(",");
    Ok((turns, if cursor.eat("by") { cursor.number_from(0, 1000, "this weight")? } else { usual }))
}

impl Grammar<'_> {
    /// `the day is 3`, `the chapter is "Friday"`, `won "Peace"` or `x is a player`, if one comes next.
    pub(super) fn claim_of_course(self, cursor: &mut Cursor, negated: &mut bool) -> Parsed<Option<Claim>> {
        if cursor.eat("the year") {
            let comparison = cursor.comparison().map_or_else(|| cursor.expect("is").map(|()| Comparison::Equal), Ok)?;
            *negated ^= cursor.eat("not");
            return Ok(Some(Claim::Juncture(Juncture::Year(comparison, cursor.count(0)?))));
        } else if cursor.eat("the day") {
            return day(cursor, negated).map(|day| Some(Claim::Juncture(day)));
        }
        let mut ahead = *cursor;
        let claim = match ahead.choose(&Mark::ALL.map(|mark| (mark.words(), mark))) {
            // A role can be called `time`, and a character `up`.
            Some(Mark::TimeUp) if !self.cast.contains("up") => {
                Claim::Juncture(Juncture::Mark(Mark::TimeUp, Name::new("", ahead.previous)))
            }
            Some(mark @ (Mark::Won | Mark::Lost)) if ahead.is_kind(0, Kind::Quoted) => {
                Claim::Juncture(Juncture::Mark(mark, ahead.name("a goal")?))
            }
            Some(mark @ (Mark::Chapter | Mark::Lead)) => {
                *negated ^= ahead.eat("not");
                Claim::Juncture(Juncture::Mark(mark, ahead.name("a name")?))
            }
            None if !self.nouns.is_entity("player")
                && let Ok(who) = self.who(&mut ahead)
                && let Some(is_denied) = ahead.choose(&[("is a player", false), ("is not a player", true)]) =>
            {
                *negated ^= is_denied;
                Claim::Player(who)
            }
            _ => return Ok(None),
        };
        *cursor = ahead;
        Ok(Some(claim))
    }
}

impl Parser<'_> {
    pub(super) fn chapter(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let name = cursor.name("a name in \"double quotes\"")?;
        let needs_a_lead = cursor.eat("for anyone");
        let lead = cursor.eat("for").then(|| cursor.name("a character")).transpose()?;
        let mut chapter =
            Chapter { called: Text::plain(&name.text, name.span), name, lead, needs_a_lead, ..Chapter::default() };
        self.guarded(chapter.name.span, |parser| {
            parser.each_line(block, |parser, cursor| {
                if cursor.eat_keyword("lasts") {
                    chapter.lasts = Some(cursor.turns(1)?);
                } else if cursor.eat("until") {
                    chapter.until.extend(parser.grammar.conditions(cursor)?);
                } else if cursor.eat_keyword("cast") {
                    chapter.cast.extend(cursor.list(|cursor| cursor.name("a character"))?);
                } else if cursor.eat("the player moves everyone") {
                    chapter.is_directed = true;
                } else {
                    parser.scene_line(cursor, &mut chapter.scene)?;
                }
                Ok(())
            })
        });
        self.draft.world.drama.chapters.push(chapter);
        Ok(Took::Block)
    }

    pub(super) fn director(&mut self, _: &mut Cursor, block: &Block) -> Parsed<Took> {
        if self.draft.world.drama.director.is_some() {
            return Err(Problem::error(block.span(), "there is already a `director`").help("merge the two"));
        }
        let mut director = Director { span: block.span(), ..Director::default() };
        self.each_line(block, |_, cursor| {
            match cursor
                .expect_choice(&["peaks", "rests for", "brings stories on after"].map(|words| (words, words)))?
            {
                "peaks" => {
                    cursor.expect(":")?;
                    director.peaks.extend(cursor.list(|cursor| cursor.name("a label or an exchange"))?);
                }
                "rests for" => director.rest = Some(span_and_weight(cursor, HOLDING_BACK)?),
                _ => director.lull = Some(span_and_weight(cursor, FAVOUR)?),
            }
            Ok(())
        });
        self.draft.world.drama.director = Some(director);
        Ok(Took::Block)
    }
}
