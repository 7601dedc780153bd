//! Triggers, and the endings and epilogues that are triggers too.

use parlour_model::{Name, Number, Part, Problem, Text, Trigger};

use super::{Parser, Took};
use crate::syntax::{Block, Cursor, Kind, Parsed};

/// Reads `with a chance of 30%`, if it comes next.
pub(super) fn chance(cursor: &mut Cursor) -> Parsed<Option<Number>> {
    if !cursor.eat("with a chance of") {
        return Ok(None);
    }
    let percent = cursor.number_from(0, 100, "a chance")?;
    cursor.expect("%")?;
    Ok(Some(Number::rounded(percent.to_f64() / 100.0)))
}

impl Parser<'_> {
    pub(super) fn trigger(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let name = cursor.name("a name in \"double quotes\"")?;
        self.trigger_of(name, Part::Fallout, cursor, block)
    }

    pub(super) fn story_ending(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let name = cursor.name("a name in \"double quotes\"")?;
        self.trigger_of(name, Part::Ending, cursor, block)
    }

    pub(super) fn epilogue(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let name = cursor.quoted_name()?.unwrap_or_else(|| Name::new("epilogue", cursor.previous));
        self.trigger_of(name, Part::Epilogue(None), cursor, block)
    }

    fn trigger_of(&mut self, name: Name, part: Part, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let mut trigger = Trigger { called: Text::plain(&name.text, name.span), name, part, ..Trigger::default() };
        self.guarded(trigger.name.span, |parser| {
            parser.rest_of_line(cursor, |parser, cursor| parser.trigger_line(cursor, &mut trigger));
            parser.each_block(&block.children, |parser, cursor, block| {
                if trigger.part != Part::Ending || cursor.is(1, ":") || cursor.is(1, "(") || !cursor.eat("epilogue") {
                    return parser.trigger_line(cursor, &mut trigger).map(|()| Took::Line);
                }
                let name = cursor.quoted_name()?.unwrap_or_else(|| Name::new(&trigger.name.text, cursor.previous));
                parser.trigger_of(name, Part::Epilogue(Some(trigger.name.text.clone())), cursor, block)
            });
        });
        self.draft.world.triggers.push(trigger);
        Ok(Took::Block)
    }

    fn trigger_line(&self, cursor: &mut Cursor, trigger: &mut Trigger) -> Parsed<()> {
        if let Some(repeats) = cursor.choose(&[("when", false), ("while", true)]) {
            if !trigger.conditions.is_empty() && trigger.repeats != repeats {
                return Err(Problem::error(cursor.previous, "a trigger uses `when` or `while`, but not both"));
            } else if repeats && trigger.part != Part::Fallout {
                return Err(Problem::error(cursor.previous, "a story ends only once, so write `when`"));
            }
            trigger.repeats = repeats;
            trigger.conditions.extend(self.grammar.conditions(cursor)?);
        } else if cursor.peek(1).is_none() && cursor.eat("disabled") {
            trigger.disabled = true;
        } else if cursor.peek(1).is_none() && cursor.eat("quietly") {
            trigger.is_quiet = true;
        } else if cursor.eat("only once") {
            trigger.is_once = true;
        } else if let Some(chance) = chance(cursor)? {
            trigger.chance = Some(chance);
            trigger.is_yearly = ["a year", "each year", "per year"].iter().any(|words| cursor.eat(words));
        } else if cursor.is_kind(1, Kind::Number) && cursor.eat("interest") {
            trigger.interest = cursor.number_from(0, 100, "interest")?;
        } else if super::replies::is_replies(cursor) {
            return Err(Problem::error(cursor.here(), "only an exchange can have replies"));
        } else if !cursor.is_done() {
            self.scene_line(cursor, &mut trigger.scene)?;
        }
        Ok(())
    }
}
