//! Temperaments with their soft goals, and markers to start with.

use parlour_model::{MOST_SOFT_GOALS, Measure, Number, Problem, Raised, SoftGoal, Temperament};

use super::{Parser, Took};
use crate::syntax::{Block, Cursor, Kind, Parsed};

impl Parser<'_> {
    pub(super) fn temperament(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let name = cursor.name("a name for the temperament")?;
        let mut own = Temperament {
            name,
            conditions: Vec::new(),
            goals: Vec::new(),
            learns: Vec::new(),
            weight: Number::whole(5),
            rewards_at_random: false,
        };
        self.header_when(cursor, &mut own.conditions);
        let mut has_rewards = false;
        self.each_line(block, |parser, cursor| {
            match cursor.expect_choice(&["values", "learns", "habits weigh", "rewards are"].map(|word| (word, word)))? {
                "values" if own.goals.len() == MOST_SOFT_GOALS => {
                    return Err(Problem::error(
                        cursor.previous,
                        format!("a temperament may have {MOST_SOFT_GOALS} soft goals at most"),
                    ));
                }
                "values" => own.goals.push(parser.soft_goal(cursor)?),
                "learns" => own.learns.extend(cursor.list(|cursor| {
                    let is_answer = cursor.eat("answering");
                    Ok((cursor.name("a goal or an exchange")?, is_answer))
                })?),
                "habits weigh" => own.weight = cursor.number_from(0, 1000, "this weight")?,
                _ if std::mem::replace(&mut has_rewards, true) => {
                    return Err(Problem::error(
                        cursor.previous,
                        "this temperament has already said what its rewards are",
                    ));
                }
                _ => own.rewards_at_random = cursor.expect_choice(&[("random", true), ("earned", false)])?,
            }
            Ok(())
        });
        self.draft.world.learning.temperaments.push(own);
        Ok(Took::Block)
    }

    fn soft_goal(&self, cursor: &mut Cursor) -> Parsed<SoftGoal> {
        let name = cursor.name("a name in \"double quotes\"")?;
        let is_weighed = cursor.is_kind(0, Kind::Number) || cursor.is(0, "-") || cursor.is(0, "+");
        let weight = is_weighed.then(|| cursor.weight()).transpose()?.filter(|&weight| weight > Number::ZERO);
        let weight = weight.ok_or_else(|| {
            Problem::error(name.span, "this soft goal has no weight").help("put a number above 0 after its name")
        })?;
        let measure = if cursor.expect_choice(&[("when", true), ("by", false)])? {
            Measure::Holds(self.grammar.conditions(cursor)?)
        } else if cursor.eat("nearness to") {
            let (role, mut conditions) = (self.grammar.role(cursor)?, Vec::new());
            self.when(cursor, &mut conditions)?;
            Measure::Nearness(role, conditions)
        } else {
            Measure::Score(self.grammar.fact(cursor)?, cursor.expect_choice(&[("up", true), ("down", false)])?)
        };
        Ok(SoftGoal { name, weight, measure })
    }

    pub(super) fn raised(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        cursor.expect("of")?;
        let who = cursor.name("a character")?;
        self.each_line(block, |parser, cursor| {
            let (way, marker) =
                (cursor.name("a plan, an exchange or an answer")?, cursor.number_from(-1, 1, "a marker")?);
            let met = cursor
                .eat("given")
                .then(|| cursor.list(|cursor| cursor.name("a soft goal")))
                .transpose()?
                .unwrap_or_default();
            parser.draft.world.learning.raised.push(Raised { who: who.clone(), way, marker, met });
            Ok(())
        });
        Ok(Took::Block)
    }
}
