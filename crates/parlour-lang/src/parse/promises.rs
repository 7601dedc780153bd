//! Promises and debts, as lines of a scene.

use parlour_model::{
    Claim, Comparison, Condition, Effect, Fact, FactTest, Name, Number, Operation, Promise, Scene, Terms, Test, Truth,
    stock,
};

use super::Grammar;
use crate::syntax::{Cursor, Parsed, Token};

impl Grammar<'_> {
    /// Reads `x promises y to call_on(x, z) within 2 days` or `x owes y 10 within 3 days`, if one comes next.
    pub(super) fn promise(self, cursor: &mut Cursor, scene: &mut Scene) -> Parsed<bool> {
        let is_debt = cursor.is(1, "owes");
        if !(is_debt || cursor.is(1, "promises"))
            || !cursor.peek(2).is_some_and(Token::is_name)
            || ["not", "label"].iter().any(|word| cursor.is(0, word))
        {
            return Ok(false);
        }
        let (start, id, by) = (cursor.here(), format!("promise/{}", cursor.rest_as_code()), self.who(cursor)?);
        if !self.nouns.is_current {
            return Err(crate::check::needs_edition(cursor.here(), "a promise or a debt"));
        }
        cursor.advance();
        let to = self.who(cursor)?;
        let terms = match is_debt {
            true => Terms::Pay,
            false => cursor.expect_choice(&[("to", Terms::To), ("not to", Terms::NotTo), ("that", Terms::That)])?,
        };
        let word = if terms == Terms::NotTo { "for" } else { "within" };
        let Some(mut deadline) = cursor.split_off(word) else {
            let problem = parlour_model::Problem::error(start.to(cursor.previous), "this has no deadline");
            return Err(problem.help(format!("end the line as in `{word} 2 days` or `{word} 20 turns`")));
        };
        let (within, span) = (deadline.turns(1)?, start.to(deadline.previous));
        deadline.finish()?;

        let between_them = |name| Fact::new(Name::new(name, span), vec![by.clone(), to.clone()]);
        let holds = |fact, test| vec![Condition::new(Claim::Fact(FactTest::new(fact, test)), span)];
        let conditions = match terms {
            Terms::To | Terms::NotTo => holds(self.fact(cursor)?, Test::Is(Truth::True)),
            Terms::That => self.conditions(cursor)?,
            Terms::Pay => {
                let (amount, scores) = self.sum(cursor, 1)?;
                let debt = Effect::new(between_them(stock::OWES), Operation::Add(amount), span);
                scene.effects.push(Effect { terms: scores, ..debt });
                holds(between_them(stock::OWES), Test::Compare(Comparison::AtMost, Number::ZERO))
            }
        };
        scene.effects.push(Effect::new(between_them(stock::PROMISED), Operation::START, span));
        scene.promises.push(Promise { id, by, to, terms, conditions, within, span });
        Ok(true)
    }
}
