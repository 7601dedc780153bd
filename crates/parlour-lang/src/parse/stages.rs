//! The steps that schemes and gatherings are made of.

use parlour_model::{Name, Number, Problem, Resort, Scene, Span, Stage, Task, Who, limits};

use super::plans::gate;
use super::{Parser, Took};
use crate::syntax::{Block, Cursor, Parsed};

const FALLBACKS: [&str; 4] = ["if refused", "if rejected", "if that fails", "otherwise"];

pub(super) fn bare_stage(task: Task, span: Span) -> Stage {
    let (role, best_by, most, patience) = Default::default();
    Stage { task, gate: gate(None, span), role, best_by, most, is_optional: false, resort: Resort::Always, patience }
}

/// Takes `for up to 2 days` off the end of a line.
fn patience(cursor: &mut Cursor) -> Parsed<Option<u32>> {
    let Some(mut tail) = cursor.split_off("for up to") else { return Ok(None) };
    let turns = tail.turns(1)?;
    tail.finish().map(|()| Some(turns))
}

/// What the lines around a step say of it.
#[derive(Clone, Copy)]
pub(super) enum Setting<'a> {
    /// With its roles.
    Scheme(&'a [Name]),
    Gathering,
}

impl Parser<'_> {
    /// Reads a step, with any lines under it, if one comes next.
    pub(super) fn stage_line(
        &mut self,
        cursor: &mut Cursor,
        block: &Block,
        setting: Setting,
        stages: &mut Vec<Stage>,
    ) -> Parsed<Option<Took>> {
        if !FALLBACKS.iter().any(|words| cursor.eat_keyword(words)) {
            let read = self.stage(cursor, block, setting)?;
            return Ok(read.map(|(stage, took)| {
                stages.push(stage);
                took
            }));
        } else if stages.is_empty() {
            return Err(Problem::error(block.span(), "there is no step before this that could fail"));
        }
        cursor.eat(",");
        let first = stages.len();
        let mut add = |parser: &mut Self, cursor: &mut Cursor, block: &Block| {
            let (stage, took) = parser.stage(cursor, block, setting)?.ok_or_else(|| cursor.expected("a step"))?;
            let resort = if stages.len() == first { Resort::Fallback } else { Resort::Sequel };
            stages.push(Stage { resort, ..stage });
            Ok(took)
        };
        if !cursor.is_done() || block.children.is_empty() {
            return add(self, cursor, block).map(Some);
        }
        self.each_block(&block.children, add);
        Ok(Some(Took::Block))
    }

    fn stage(&mut self, cursor: &mut Cursor, block: &Block, setting: Setting) -> Parsed<Option<(Stage, Took)>> {
        let mut stage = bare_stage(Task::Cast, block.span());
        if cursor.is(1, ":") {
            return Ok(None);
        } else if cursor.eat("in turn") {
            self.in_turn(cursor, block, setting, &mut stage)?;
            return Ok(Some((stage, Took::Block)));
        }
        let is_scheme = matches!(setting, Setting::Scheme(_));
        if cursor.is(1, "(") && (is_scheme || cursor.peek(0).is_some_and(|name| self.exchanges.contains(name.text))) {
            stage.patience = patience(cursor)?;
            stage.task = Task::Exchange(cursor.name("an exchange")?, self.grammar.people(cursor)?);
            self.when(cursor, &mut stage.gate.conditions)?;
            return Ok(Some((stage, Took::Line)));
        }
        let took = match setting {
            Setting::Scheme(roles) => self.step_of_scheme(cursor, block, roles, &mut stage)?,
            Setting::Gathering => self.step_of_gathering(cursor, block, &mut stage)?,
        };
        Ok(took.map(|took| (stage, took)))
    }

    fn step_of_scheme(
        &mut self,
        cursor: &mut Cursor,
        block: &Block,
        roles: &[Name],
        stage: &mut Stage,
    ) -> Parsed<Option<Took>> {
        if !["cast", "recruit", "wait", "find", "get", "give"].iter().any(|verb| cursor.is(0, verb)) {
            return Ok(None);
        }
        stage.patience = patience(cursor)?;
        if cursor.eat("cast") {
            return self.casting(cursor, block, stage).map(Some);
        } else if cursor.eat("recruit") {
            self.recruiting(cursor, block, roles, stage)?;
            return Ok(Some(Took::Block));
        }
        let steps = ["wait until", "wait", "find out a secret of", "find out about", "get", "give up"];
        stage.task = match cursor.expect_choice(&steps.map(|words| (words, words)))? {
            "wait until" => {
                stage.gate.conditions = self.grammar.conditions(cursor)?;
                Task::WaitUntil
            }
            "wait" => {
                stage.patience = Some(cursor.turns(1)?);
                Task::Wait
            }
            "find out a secret of" => Task::FindOut(self.grammar.who(cursor)?),
            "find out about" => {
                let subject = self.grammar.who(cursor)?;
                cursor
                    .expect("until")
                    .map_err(|problem| problem.help("say what is to be found, as in `until stole(z, x)`"))?;
                stage.gate.conditions = self.grammar.conditions(cursor)?;
                Task::FindOut(subject)
            }
            "get" => {
                let other = self.grammar.who(cursor)?;
                cursor.expect("alone").map(|()| Task::GetAlone(other))?
            }
            _ => Task::GiveUp,
        };
        Ok(Some(Took::Line))
    }

    /// `z when kind(z), best by liking(z, x) up`.
    pub(super) fn part(&self, cursor: &mut Cursor, stage: &mut Stage) -> Parsed<()> {
        if let Some(mut tail) = cursor.split_off("best by") {
            self.best_by(&mut tail, stage)?;
            tail.finish()?;
        }
        let help = "name a role, and say who fits it, as in `cast host when host is Maud`";
        stage.role = Some(self.grammar.role(cursor).map_err(|problem| problem.help(help))?);
        cursor.eat(",");
        stage.is_optional = cursor.eat("if possible");
        cursor.eat(",");
        self.when(cursor, &mut stage.gate.conditions).map(drop)
    }

    fn best_by(&self, cursor: &mut Cursor, stage: &mut Stage) -> Parsed<()> {
        let score = self.grammar.fact(cursor)?;
        stage.best_by = Some((score, cursor.choose(&[("up", true), ("down", false)]).unwrap_or(true)));
        Ok(())
    }

    /// Reads a line under a step that says whom it suits, if one comes next.
    pub(super) fn part_line(&self, cursor: &mut Cursor, block: &Block, stage: &mut Stage) -> Parsed<bool> {
        if cursor.eat("best by") {
            self.best_by(cursor, stage)?;
        } else if let Some(weight) = self.weighing(cursor, ["prefers", "avoids"])? {
            stage.gate.leanings.push(self.reason(cursor, block, weight)?);
        } else if let Some(chance) = super::triggers::chance(cursor)? {
            stage.gate.chance = Some(chance);
        } else {
            return self.when(cursor, &mut stage.gate.conditions);
        }
        Ok(true)
    }

    /// Reads `z welcomes +2` or the like, if that comes next. The second verb counts against.
    fn weighing(&self, cursor: &mut Cursor, verbs: [&str; 2]) -> Parsed<Option<Number>> {
        let Some(verb) = verbs.iter().position(|verb| cursor.is(1, verb)) else { return Ok(None) };
        self.grammar.role(cursor)?;
        cursor.advance();
        cursor.weight().map(|weight| Some(if verb == 0 { weight } else { -weight }))
    }

    /// What follows `cast`.
    pub(super) fn casting(&mut self, cursor: &mut Cursor, block: &Block, stage: &mut Stage) -> Parsed<Took> {
        self.part(cursor, stage)?;
        self.each_block(&block.children, |parser, cursor, block| match parser.part_line(cursor, block, stage)? {
            true => Ok(Took::Line),
            false => Err(cursor.expected_one_of(&["when", "best by", "x prefers", "x avoids"])),
        });
        Ok(Took::Block)
    }

    fn recruiting(&mut self, cursor: &mut Cursor, block: &Block, roles: &[Name], stage: &mut Stage) -> Parsed<()> {
        self.part(cursor, stage)?;
        let (mut responses, mut betrayal) = (Vec::new(), None);
        self.each_block(&block.children, |parser, cursor, block| {
            if let Some(weight) = parser.weighing(cursor, ["welcomes", "resists"])? {
                responses.push(parser.reason(cursor, block, weight)?);
            } else if cursor.is(1, "betrays") {
                betrayal = Some(parser.betrayal(cursor, roles)?);
            } else if !parser.part_line(cursor, block, stage)? {
                return Err(cursor.expected_one_of(&[
                    "when",
                    "best by",
                    "x prefers",
                    "z welcomes",
                    "z resists",
                    "z betrays",
                ]));
            }
            Ok(Took::Line)
        });
        stage.task = Task::Recruit { responses, betrayal };
        Ok(())
    }

    /// `z betrays x to w when …`.
    fn betrayal(&self, cursor: &mut Cursor, roles: &[Name]) -> Parsed<(Who, Vec<parlour_model::Condition>)> {
        self.grammar.role(cursor)?;
        cursor.expect("betrays")?;
        cursor.eat(&roles[0].text);
        let hearer = match roles.get(1) {
            _ if cursor.eat("to") => self.grammar.who(cursor)?,
            Some(second) => Who::Role(second.clone()),
            None => return Err(cursor.expected("`to`").help("this scheme is against nobody, so say who is told")),
        };
        cursor.expect("when")?;
        Ok((hearer, self.grammar.conditions(cursor)?))
    }

    /// What follows `in turn`, and the exchange or the scene under it.
    fn in_turn(&mut self, cursor: &mut Cursor, block: &Block, setting: Setting, stage: &mut Stage) -> Parsed<()> {
        cursor.eat(",");
        stage.patience = patience(cursor)?;
        cursor.expect("up to").map_err(|problem| problem.help("write it as in `in turn, up to 3 z when kind(z)`"))?;
        stage.most = Some(cursor.count(1)?);
        if stage.most > Some(limits::IN_TURN) {
            return Err(Problem::error(cursor.previous, format!("this may be {} at most", limits::IN_TURN)));
        }
        self.part(cursor, stage)?;
        let (mut scene, mut exchange, mut has_scene) = (Scene::default(), None, false);
        self.each_block(&block.children, |parser, cursor, block| {
            if parser.part_line(cursor, block, stage)? {
            } else if cursor.is(1, "(")
                && let Some((inner, _)) = parser.stage(cursor, block, setting)?
            {
                stage.gate.conditions.extend(inner.gate.conditions);
                if exchange.replace(inner.task).is_some() {
                    return Err(Problem::error(block.span(), "only one exchange can be taken in turn"));
                }
            } else if matches!(setting, Setting::Gathering) {
                has_scene = true;
                parser.scene_line(cursor, &mut scene)?;
            } else {
                return Err(cursor.expected("an exchange, such as `canvass(x, z)`"));
            }
            Ok(Took::Line)
        });
        stage.task = match (exchange, has_scene) {
            (Some(exchange), false) => exchange,
            (None, true) => Task::Scene(Box::new(scene)),
            _ => {
                return Err(Problem::error(
                    block.span(),
                    "this needs one exchange under it, or in a gathering a scene",
                ));
            }
        };
        Ok(())
    }
}
