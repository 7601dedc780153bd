//! Who knows what, what can be told, and stories.

use parlour_model::{Business, Knowledge, Number, Problem, Secret, Story, limits};

use super::{Parser, Took};
use crate::syntax::{Block, Cursor, Parsed};

pub(super) const BUSINESSES: [(&str, Business); 3] = [
    ("passes on news", Business::News),
    ("confronts", Business::Confrontation),
    ("passes on memories", Business::Memories),
];
pub(super) const SECRET_LINES: [&str; 4] = ["confidential", "news", "unnoticed", "grows into"];

/// Reads a line about how a fact is known or told, if one comes next.
pub(super) fn secret_line(cursor: &mut Cursor, secret: &mut Option<Secret>) -> Parsed<bool> {
    if cursor.eat("confidential") {
        secret.get_or_insert_default().confidentiality = cursor.number_from(0, 1, "confidentiality")?;
    } else if cursor.eat("news") {
        secret.get_or_insert_default().news = cursor.number_from(0, 1, "the worth of news")?;
    } else if cursor.eat("unnoticed") {
        secret.get_or_insert_default().unnoticed = true;
    } else if cursor.eat("grows into") {
        secret.get_or_insert_default().grows_into = Some(cursor.name("what it becomes")?);
    } else {
        return Ok(false);
    }
    Ok(true)
}

impl Parser<'_> {
    pub(super) fn knowledge(&mut self, _: &mut Cursor, block: &Block) -> Parsed<Took> {
        let mut own = self.draft.world.knowledge.take().unwrap_or(Knowledge {
            span: block.span(),
            common: Vec::new(),
            capacity: 60,
            minor_turns: self.grammar.clock.map_or(100, |clock| clock.minutes(24.0 * 60.0)),
            drift: Number::from_thousandths(100),
            whereabouts_turns: None,
        });
        self.each_line(block, |_, cursor| {
            if cursor.eat("common") {
                cursor.expect(":")?;
                own.common.extend(cursor.list(|cursor| cursor.name("a fact"))?);
            } else if cursor.eat("people remember where they were for") {
                own.whereabouts_turns = Some(cursor.turns(1)?);
            } else if cursor.eat("people remember") {
                let count = cursor.count(1)?;
                if count > limits::BELIEFS {
                    return Err(Problem::error(cursor.previous, format!("this may be {} at most", limits::BELIEFS)));
                }
                own.capacity = count;
                cursor.expect("things")?;
            } else if cursor.eat("minor things fade in") {
                own.minor_turns = cursor.turns(1)?;
            } else if cursor.eat("details drift") {
                own.drift = Number::rounded(cursor.number_from(0, 100, "a percentage")?.to_f64() / 100.0);
                cursor.expect("%")?;
            } else {
                return Err(cursor.expected_one_of(&[
                    "common",
                    "people remember",
                    "people remember where they were for",
                    "minor things fade in",
                    "details drift",
                ]));
            }
            Ok(())
        });
        self.draft.world.knowledge = Some(own);
        Ok(Took::Block)
    }

    pub(super) fn story(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let name = cursor.name("a name in \"double quotes\"")?;
        let mut story = Story { name, interest: Number::ONE, ..Story::default() };
        self.guarded(story.name.span, |parser| {
            parser.each_line(block, |parser, cursor| {
                let opening = if story.stages.is_empty() { "first" } else { "then" };
                if cursor.eat(opening) {
                    story.stages.push(parser.grammar.conditions(cursor)?);
                } else if cursor.eat("unless") {
                    story.spoilers.extend(parser.grammar.conditions(cursor)?);
                } else if cursor.eat("summary") {
                    story.summary = Some(parser.text(cursor)?);
                } else if cursor.eat("interest") {
                    story.interest = cursor.number_from(0, 100, "interest")?;
                } else if cursor.eat("within") {
                    story.within = Some(cursor.turns(1)?);
                } else {
                    return Err(cursor.expected_one_of(&[opening, "unless", "within", "summary", "interest"]));
                }
                Ok(())
            })
        });
        self.draft.world.stories.push(story);
        Ok(Took::Block)
    }
}
