use parlour_model::{
    Beat, Expectation, Layer, Layers, Move, Need, Number, Odds, Problem, Scenario, StoryGoal, Text, limits,
};

use super::{Parser, Took};
use crate::syntax::{Block, Cursor, Kind, Parsed};

/// `insult(Mara, Tom)`.
pub(super) fn named_move(cursor: &mut Cursor) -> Parsed<Move> {
    let exchange = cursor.name("an exchange")?;
    cursor.expect("(")?;
    let actor = cursor.name("a character")?;
    let target = cursor.eat(",").then(|| cursor.name("a character")).transpose()?;
    cursor.expect(")").map(|()| Move { exchange, actor, target })
}

pub(super) fn test_turns(cursor: &mut Cursor) -> Parsed<u32> {
    let (start, turns) = (cursor.here(), cursor.turns(1)?);
    if turns > limits::TEST_TURNS {
        return Err(Problem::error(start, format!("a test may play {} turns at a time at most", limits::TEST_TURNS)));
    }
    Ok(turns)
}

pub(super) fn layers(cursor: &mut Cursor) -> Parsed<Vec<Layer>> {
    cursor.list(layer)
}

pub(super) fn layer(cursor: &mut Cursor) -> Parsed<Layer> {
    let layers = Layer::ALL.into_iter().filter(|layer| *layer != Layer::Personality);
    cursor.expect_choice(&layers.map(|layer| (layer.name(), layer)).collect::<Vec<_>>())
}

pub(super) fn runs(cursor: &mut Cursor) -> Parsed<u32> {
    match cursor.count(1)? {
        count @ ..=limits::RUNS => Ok(count),
        _ => Err(Problem::error(cursor.previous, format!("there may be {} runs at most", limits::RUNS))),
    }
}

/// What follows `in`, as in `20% to 60% of 200 runs`.
fn odds(cursor: &mut Cursor) -> Parsed<Odds> {
    let (none, all, start) = (Number::ZERO, Number::whole(100), cursor.here());
    let percent = |cursor: &mut Cursor| -> Parsed<Number> {
        let number = cursor.number_from(0, 100, "a percentage")?;
        cursor
            .expect("%")
            .map(|()| number)
            .map_err(|problem| problem.help("write it as in `in at least 75% of 40 runs` or `in all of 40 runs`"))
    };
    let range = if let Some(range) =
        cursor.choose(&[("all", Some((all, all))), ("none", Some((none, none))), ("some", None)])
    {
        range
    } else if cursor.eat("at least") {
        Some((percent(cursor)?, all))
    } else if cursor.eat("at most") {
        Some((none, percent(cursor)?))
    } else if cursor.is_kind(0, Kind::Number) {
        let low = percent(cursor)?;
        cursor.expect("to").map_err(|problem| problem.help("give a range, as in `20% to 60%` or `at least 20%`"))?;
        Some((low, percent(cursor)?))
    } else {
        return Err(cursor.expected_one_of(&["all", "none", "some", "at least", "at most", "20% to 60%"]));
    };
    if range.is_some_and(|(low, high)| low > high) {
        return Err(Problem::error(start.to(cursor.previous), "the smaller percentage comes first"));
    }
    cursor.expect("of")?;
    let runs = runs(cursor)?;
    cursor.expect_choice(&[("runs", ()), ("run", ())]).map(|()| Odds { runs, range })
}

impl Parser<'_> {
    pub(super) fn story_goal(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let name = cursor.name("a name in \"double quotes\"")?;
        let player = cursor.eat("for").then(|| cursor.name("a character")).transpose()?;
        let mut goal = StoryGoal {
            called: Text::plain(&name.text, name.span),
            name,
            about: None,
            player,
            needs: Vec::new(),
            within: None,
        };
        self.guarded(goal.name.span, |parser| {
            parser.each_line(block, |parser, cursor| {
                if cursor.eat("within") {
                    goal.within = Some(cursor.turns(1)?);
                } else if cursor.expect_choice(&[("about", true), ("needs", false)])? {
                    goal.about = Some(parser.text(cursor)?);
                } else {
                    let text = parser.text(cursor)?;
                    cursor.expect("when")?;
                    goal.needs.push(Need { text, conditions: parser.grammar.conditions(cursor)? });
                }
                Ok(())
            });
        });
        self.draft.world.story_goals.push(goal);
        Ok(Took::Block)
    }

    pub(super) fn scenario(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let mut scenario = Scenario {
            name: cursor.name("a name in \"double quotes\"")?,
            without: Layers::default(),
            odds: None,
            beats: Vec::new(),
        };
        for _ in 0..2 {
            if cursor.eat("without") {
                layers(cursor)?.into_iter().for_each(|layer| scenario.without.add(layer));
            } else if scenario.odds.is_none() && cursor.eat("in") {
                scenario.odds = Some(odds(cursor)?);
            }
        }
        self.guarded(scenario.name.span, |parser| {
            parser.each_line(block, |parser, cursor| {
                let start = cursor.here();
                scenario.beats.push((parser.beat(cursor)?, start.to(cursor.previous)));
                Ok(())
            });
        });
        self.draft.world.scenarios.push(scenario);
        Ok(Took::Block)
    }

    fn beat(&self, cursor: &mut Cursor) -> Parsed<Beat> {
        if cursor.eat("given") {
            self.grammar.effects(cursor).map(Beat::Given)
        } else if cursor.eat("as") {
            cursor.name("a character").map(Beat::Player)
        } else if cursor.is_kind(1, Kind::Number) && cursor.eat("play") {
            let years = super::lives::years(cursor)?;
            cursor.expect("of history").map(|()| Beat::History(years))
        } else if cursor.eat("play") {
            named_move(cursor).map(Beat::Play)
        } else if cursor.eat("wait") {
            test_turns(cursor).map(Beat::Wait)
        } else if cursor.eat("run until") {
            let mut before = cursor.take_until_last("within");
            let conditions = self.grammar.conditions(&mut before)?;
            before.finish().and_then(|()| cursor.expect("within"))?;
            test_turns(cursor).map(|turns| Beat::RunUntil(conditions, turns))
        } else if cursor.eat("order") {
            let who = cursor.name("a character")?;
            cursor.expect("to")?;
            super::order(cursor, self.grammar.cast).map(|(step, other)| Beat::Order(who, step, other))
        } else if cursor.eat("run") {
            let turns = test_turns(cursor)?;
            if !cursor.eat(",") {
                return Ok(Beat::Run(turns));
            }
            let holds = cursor.expect_choice(&[("always", true), ("never", false)])?;
            Ok(Beat::RunKeeping(self.grammar.conditions(cursor)?, holds, turns))
        } else if cursor.eat("win") {
            let goal = cursor.name("a goal")?;
            let win = if cursor.eat("in character") { Beat::WinInCharacter } else { Beat::Win };
            cursor.expect("within")?;
            test_turns(cursor).map(|turns| win(goal, turns))
        } else if cursor.eat("expect") {
            self.expectation(cursor).map(Beat::Expect)
        } else {
            Err(cursor.expected_one_of(&["given", "as", "play", "wait", "run", "win", "order", "expect"]))
        }
    }

    fn expectation(&self, cursor: &mut Cursor) -> Parsed<Expectation> {
        let before_text = |cursor: &mut Cursor, word| cursor.is_kind(1, Kind::Quoted) && cursor.eat(word);
        Ok(if cursor.eat_keyword("accepted") {
            Expectation::Accepted(true)
        } else if cursor.eat_keyword("rejected") {
            Expectation::Accepted(false)
        } else if before_text(cursor, "outcome") {
            Expectation::Outcome(cursor.name("an outcome")?)
        } else if before_text(cursor, "won") {
            Expectation::Won(cursor.name("a goal")?)
        } else if before_text(cursor, "heard") {
            Expectation::Heard(cursor.name("some words")?.text)
        } else if cursor.is(2, "(") && cursor.eat("choice") {
            Expectation::Chooses(named_move(cursor)?)
        } else if cursor.is(1, "wants") && (cursor.is(2, "to") || cursor.is(3, "(")) {
            let mut want = self.want(cursor)?;
            let comparison =
                cursor.comparison().ok_or_else(|| cursor.expected("a comparison, such as `= 6` or `> 0`"))?;
            want.weight = cursor.number()?;
            Expectation::Wants(want, comparison)
        } else {
            Expectation::Holds(self.grammar.conditions(cursor)?)
        })
    }
}
