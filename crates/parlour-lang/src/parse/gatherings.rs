//! Gatherings: when and where they are held, who comes, and what is played at them.

use parlour_model::{
    Approach, Claim, Comparison, Condition, Destination, Goal, Juncture, MINUTES_A_DAY, Mark, Name, Plan, PlanStep,
    Problem, Scene, Script, Stage, Task, Text, USUAL_PRIORITY, Who,
};

use super::chapters::day_named;
use super::plans::{bare_goal, gate};
use super::schemes::bare_script;
use super::stages::{Setting, bare_stage};
use super::{Parser, Took};
use crate::syntax::{Block, Cursor, Kind, Parsed};

/// Minutes for which people wait at a gathering, at most.
const STAY: f64 = 240.0;

/// `at dining_room, each day at 19:00`, or `on Saturday`.
fn occasion(cursor: &mut Cursor, gathering: &mut Script) -> Parsed<()> {
    while !cursor.is_done() && !cursor.is(0, "when") {
        let start = cursor.here();
        match cursor.expect_choice(&["at", "on day", "on", "each day"].map(|words| (words, words)))? {
            "at" if cursor.is_kind(0, Kind::Number) => {
                cursor.minutes(1.0)?;
                gathering.time = Some(cursor.time_of_day()? % MINUTES_A_DAY);
            }
            "at" => gathering.place = Some(cursor.name("a place")?),
            "each day" => {
                gathering.is_daily = true;
                let any_day = Claim::Juncture(Juncture::Day(Comparison::AtLeast, 1));
                gathering.gate.conditions.push(Condition::new(any_day, start.to(cursor.previous)));
            }
            _ => {
                gathering.is_daily = true;
                let day = Claim::Juncture(day_named(cursor)?);
                gathering.gate.conditions.push(Condition::new(day, start.to(cursor.previous)));
            }
        }
        cursor.eat(",");
    }
    Ok(())
}

/// The scene that a line outside any step adds to. Each summary and each discussion ends one.
fn running_scene<'a>(
    gathering: &'a mut Script,
    stages: &'a mut Vec<Stage>,
    is_running: bool,
    block: &Block,
) -> &'a mut Scene {
    let last =
        stages.last().map_or(Some(&gathering.opening), |stage| stage.task.scenes().first()).filter(|_| is_running);
    let is_summary = block.tokens[0].is("summary");
    let is_over = |scene: &Scene| {
        !scene.pursuits.is_empty() || (is_summary && (scene.summary.is_some() || !scene.lines.is_empty()))
    };
    if last.is_none_or(is_over) {
        stages.push(bare_stage(Task::Scene(Box::default()), block.span()));
    }
    stages.last_mut().and_then(|stage| stage.task.scenes_mut().first_mut()).unwrap_or(&mut gathering.opening)
}

impl Parser<'_> {
    pub(super) fn gathering(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let mut gathering = bare_script(cursor.name("a name for the gathering")?, Vec::new());
        if !self.grammar.nouns.is_current {
            return Err(crate::check::needs_edition(gathering.name.span, "a gathering"));
        }
        let (mut stages, mut guests, mut is_running) = (Vec::new(), Vec::new(), true);
        self.guarded(gathering.name.span, |parser| {
            parser.rest_of_line(cursor, |parser, cursor| {
                occasion(cursor, &mut gathering)?;
                parser.when(cursor, &mut gathering.gate.conditions).map(drop)
            });
            parser.each_block(&block.children, |parser, cursor, block| {
                if parser.script_line(cursor, &mut gathering)? || parser.when(cursor, &mut gathering.gate.conditions)? {
                } else if cursor.eat("attended by") {
                    guests.push(parser.guests(cursor)?);
                } else if !cursor.is(1, ":") && cursor.eat_keyword("cast") {
                    let mut part = bare_stage(Task::Cast, block.span());
                    parser.casting(cursor, block, &mut part)?;
                    gathering.casting.push(part);
                    return Ok(Took::Block);
                } else if cursor.is(1, "interrupts") {
                    gathering.interruptions.push((stages.len(), parser.interruption(cursor, block)?));
                    is_running = false;
                    return Ok(Took::Block);
                } else if let Some(took) = parser.stage_line(cursor, block, Setting::Gathering, &mut stages)? {
                    is_running = false;
                    return Ok(took);
                } else {
                    let scene =
                        running_scene(&mut gathering, &mut stages, std::mem::replace(&mut is_running, true), block);
                    parser.scene_line(cursor, scene)?;
                }
                Ok(Took::Line)
            });
            for (at, (guest, conditions)) in guests.into_iter().enumerate() {
                match parser.attendance(&gathering, at, guest, conditions) {
                    Ok(goal) => parser.draft.world.life.goals.push(goal),
                    Err(problem) => parser.problems.push(problem),
                }
            }
        });
        gathering.plans.push(Approach { gate: gate(None, gathering.name.span), stages });
        self.draft.world.drama.scripts.push(gathering);
        Ok(Took::Block)
    }

    /// `everyone`, or `z when kind(z)`.
    fn guests(&self, cursor: &mut Cursor) -> Parsed<(Name, Vec<Condition>)> {
        if cursor.eat("everyone") {
            return Ok((Name::new("(guest)", cursor.previous), Vec::new()));
        }
        let (guest, mut conditions) = (self.grammar.role(cursor)?, Vec::new());
        self.when(cursor, &mut conditions)?;
        Ok((guest, conditions))
    }

    /// The goal that brings some people to a gathering.
    fn attendance(&self, gathering: &Script, at: usize, guest: Name, conditions: Vec<Condition>) -> Parsed<Goal> {
        let span = guest.span;
        let Some(((place, _), clock)) = gathering.place.clone().zip(gathering.time).zip(self.grammar.clock) else {
            let problem = Problem::error(span, "people can come only to a gathering that has a place and a time");
            return Err(problem.help("write them as in `gathering dinner at hall, each day at 19:00`"));
        };
        let number = if at == 0 { String::new() } else { format!(" {}", at + 1) };
        let mut goal = bare_goal(Name::new(format!("attend {}{number}", gathering.name.text), span), vec![guest]);
        goal.called = Text::plain(format!("attend {}", gathering.called.as_plain().unwrap_or_default()), span);
        goal.priority = USUAL_PRIORITY + 1;
        let is_called = Condition::new(Claim::Juncture(Juncture::Mark(Mark::Called, gathering.name.clone())), span);
        goal.give_up = vec![Condition { negated: true, ..is_called.clone() }];
        goal.gate.conditions = [vec![is_called], conditions].concat();
        let steps = [PlanStep::Go { to: Destination::Place(place), runs: false }, PlanStep::Wait(clock.minutes(STAY))];
        goal.plans.push(Plan { gate: gate(None, span), steps: steps.map(|step| (step, span)).into() });
        Ok(goal)
    }

    /// The lines under a step that is a scene, with any that say whom it suits.
    fn scene_under(&mut self, block: &Block, stage: &mut Stage) {
        let mut scene = Scene::default();
        self.each_block(&block.children, |parser, cursor, block| {
            if !parser.part_line(cursor, block, stage)? {
                parser.scene_line(cursor, &mut scene)?;
            }
            Ok(Took::Line)
        });
        stage.task = Task::Scene(Box::new(scene));
    }

    /// `z interrupts when hothead(z)`.
    fn interruption(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Stage> {
        let mut stage = bare_stage(Task::Cast, block.span());
        stage.role = Some(self.grammar.role(cursor)?);
        cursor.expect("interrupts")?;
        self.header_when(cursor, &mut stage.gate.conditions);
        self.scene_under(block, &mut stage);
        Ok(stage)
    }

    pub(super) fn step_of_gathering(
        &mut self,
        cursor: &mut Cursor,
        block: &Block,
        stage: &mut Stage,
    ) -> Parsed<Option<Took>> {
        if cursor.eat_keyword("then") {
            self.header_when(cursor, &mut stage.gate.conditions);
            self.scene_under(block, stage);
        } else if cursor.eat("take sides") {
            self.sides(cursor, block, stage)?;
        } else {
            return Ok(None);
        }
        Ok(Some(Took::Block))
    }

    /// `between a and b on railway`, with `z backs a +2 when …` and `if a wins` under it.
    fn sides(&mut self, cursor: &mut Cursor, block: &Block, stage: &mut Stage) -> Parsed<()> {
        cursor.expect("between")?;
        let first = self.grammar.who(cursor)?;
        cursor.expect("and")?;
        let between = [first, self.grammar.who(cursor)?];
        let topic = cursor.eat("on").then(|| cursor.name("a topic")).transpose()?;
        let mut wins = Box::<[Scene; 2]>::default();
        let side = |parser: &Self, cursor: &mut Cursor| {
            let who: Who = parser.grammar.who(cursor)?;
            let side = between.iter().position(|own| own.same_as(&who));
            side.ok_or_else(|| Problem::error(cursor.previous, "this is neither of the two sides"))
        };
        self.each_block(&block.children, |parser, cursor, block| {
            if cursor.eat("if") {
                let winner = side(parser, cursor)?;
                cursor.expect("wins")?;
                parser.each_line(block, |parser, cursor| parser.scene_line(cursor, &mut wins[winner]));
                return Ok(Took::Block);
            } else if !cursor.is(1, "backs") {
                return Err(cursor.expected("a line such as `if x wins` or `z backs x +2 when …`"));
            }
            let backer = parser.grammar.role(cursor)?;
            if stage.role.get_or_insert_with(|| backer.clone()).text != backer.text {
                return Err(Problem::error(backer.span, "use the same role in each of these lines"));
            }
            cursor.advance();
            let (backed, weight) = (side(parser, cursor)?, cursor.weight()?);
            stage.gate.leanings.push(parser.reason(cursor, block, if backed == 0 { weight } else { -weight })?);
            Ok(Took::Line)
        });
        stage.task = Task::Sides { between, topic, wins };
        Ok(())
    }
}
