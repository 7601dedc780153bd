//! Schemes: their motives, their plans and their ends.

use parlour_model::{
    Approach, Claim, Closing, Condition, Fact, FactTest, Impact, Link, Name, Number, Problem, Scene, Script, Span,
    Task, Test, Text, Truth, Upshot, Who,
};

use super::knowledge::secret_line;
use super::plans::gate;
use super::stages::Setting;
use super::triggers::chance;
use super::{Parser, Took};
use crate::syntax::{Block, Cursor, Parsed};

const USUAL_WEIGHT: Number = Number::whole(10);
const USUAL_INTEREST: Number = Number::whole(10);
const CLOSINGS: [(&str, Upshot); 4] = [
    ("succeeds", Upshot::Succeeded),
    ("fails", Upshot::Failed),
    ("give up", Upshot::Failed),
    ("found out", Upshot::FoundOut),
];
#[rustfmt::skip]
const KNOWN: [&str; 19] = [
    "when", "called", "summary", "within", "at most once in", "interest", "steps weigh", "plan", "succeeds", "fails",
    "give up when", "found out by", "cast", "recruit", "wait", "find out", "get", "in turn", "if refused",
];

pub(super) fn bare_script(name: Name, roles: Vec<Name>) -> Script {
    Script {
        called: Text::naming(&name),
        gate: gate(None, name.span),
        name,
        roles,
        opening: Scene::default(),
        rest: None,
        interest: USUAL_INTEREST,
        plans: Vec::new(),
        within: None,
        weight: USUAL_WEIGHT,
        secret: None,
        closings: Vec::new(),
        place: None,
        time: None,
        is_daily: false,
        casting: Vec::new(),
        interruptions: Vec::new(),
    }
}

fn bare_closing(upshot: Upshot, span: Span) -> Closing {
    Closing { upshot, finder: None, conditions: Vec::new(), scene: Scene::default(), span }
}

/// The closing in which someone has come to know of a scheme.
fn found_out_by(finder: Who, scheme: &Script, span: Span) -> Closing {
    let people = vec![finder.clone(), Who::Role(scheme.roles[0].clone())];
    let knows =
        FactTest::new(Fact::linked(Name::new(&scheme.name.text, span), Link::Knows, people), Test::Is(Truth::True));
    let conditions = vec![Condition::new(Claim::Fact(knows), span)];
    Closing { finder: Some(finder), conditions, ..bare_closing(Upshot::FoundOut, span) }
}

/// Gives a scheme the ends that its author has left unsaid.
fn add_usual_closings(scheme: &mut Script) {
    let (span, has) = (scheme.name.span, |upshot| scheme.closings.iter().any(|own| own.upshot == upshot));
    let is_secret = scheme.secret.as_ref().is_some_and(|secret| secret.confidentiality > Number::ZERO)
        || scheme.stages().any(|stage| matches!(stage.task, Task::Recruit { .. }));
    let victim = scheme.roles.get(1).filter(|_| is_secret && !has(Upshot::FoundOut));
    let mut usual = Vec::from_iter(victim.map(|victim| found_out_by(Who::Role(victim.clone()), scheme, span)));
    if !has(Upshot::Succeeded) {
        usual.push(bare_closing(Upshot::Succeeded, span));
    }
    if !scheme.closings.iter().any(|own| own.upshot == Upshot::Failed && own.conditions.is_empty()) {
        usual.push(bare_closing(Upshot::Failed, span));
    }
    scheme.closings.extend(usual);
}

impl Parser<'_> {
    pub(super) fn scheme(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let mut scheme = self.signature(cursor).map(|(name, roles)| bare_script(name, roles))?;
        if !self.grammar.nouns.is_current {
            return Err(crate::check::needs_edition(scheme.name.span, "a scheme"));
        }
        let (mut steps, mut impact, roles) = (Vec::new(), Impact::default(), scheme.roles.clone());
        self.guarded(scheme.name.span, |parser| {
            parser.header_when(cursor, &mut scheme.gate.conditions);
            parser.each_block(&block.children, |parser, cursor, block| {
                if parser.script_line(cursor, &mut scheme)?
                    || parser.scheme_line(cursor, &mut scheme, &mut impact)?
                    || parser.gate_line(cursor, block, &mut scheme.gate, &roles[0])?
                {
                    Ok(Took::Line)
                } else if cursor.eat_keyword("plan") {
                    scheme.plans.push(parser.approach(cursor, block, &roles)?);
                    Ok(Took::Block)
                } else if !cursor.is(1, "(")
                    && let Some(upshot) = cursor.choose(&CLOSINGS)
                {
                    scheme.closings.push(parser.closing(cursor, block, upshot, &scheme)?);
                    Ok(Took::Block)
                } else {
                    let took = parser.stage_line(cursor, block, Setting::Scheme(&roles), &mut steps)?;
                    took.ok_or_else(|| {
                        cursor.suggesting(cursor.expected("a step, or another line of a scheme"), &KNOWN)
                    })
                }
            });
        });
        if let Some(first) = steps.first() {
            if !scheme.plans.is_empty() {
                let problem =
                    Problem::error(first.gate.span, "this scheme has plans, so each of its steps belongs under one");
                self.problems.push(problem.help("indent it under a line `plan`"));
            }
            scheme.plans.push(Approach { gate: gate(None, first.gate.span), stages: steps });
        }
        add_usual_closings(&mut scheme);
        if !impact.appraisals.is_empty() {
            self.draft.world.mind.labels.push((scheme.name.clone(), impact));
        }
        self.draft.world.drama.scripts.push(scheme);
        Ok(Took::Block)
    }

    /// Reads a line that schemes and gatherings both have, if one comes next.
    pub(super) fn script_line(&self, cursor: &mut Cursor, script: &mut Script) -> Parsed<bool> {
        if cursor.is(1, "(") || cursor.is(1, ":") {
            return Ok(false);
        } else if cursor.eat("called") {
            script.called = self.text(cursor)?;
        } else if cursor.eat("at most once in") {
            script.rest = Some(cursor.turns(1)?);
        } else if cursor.eat("only once") {
            script.gate.is_once = true;
        } else if cursor.eat("interest") {
            script.interest = cursor.number_from(0, 100, "interest")?;
        } else if cursor.peek(1).is_none() && cursor.eat("disabled") {
            script.gate.disabled = true;
        } else if let Some(chance) = chance(cursor)? {
            script.gate.chance = Some(chance);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn scheme_line(&self, cursor: &mut Cursor, scheme: &mut Script, impact: &mut Impact) -> Parsed<bool> {
        if cursor.is(1, "(") {
            return Ok(false);
        } else if cursor.is(0, "summary") || cursor.is(1, ":") {
            self.scene_line(cursor, &mut scheme.opening)?;
        } else if cursor.eat("within") {
            scheme.within = Some(cursor.turns(1)?);
        } else if cursor.eat("steps weigh") {
            scheme.weight = cursor.weight()?;
        } else if cursor.eat("told") {
            scheme.secret.get_or_insert_default().told = Some(self.text(cursor)?);
        } else if cursor.eat("on hearing it") {
            scheme.secret.get_or_insert_default().reactions.push(self.reaction(cursor)?);
        } else {
            return Ok(secret_line(cursor, &mut scheme.secret)? || self.impact_line(cursor, impact)?);
        }
        Ok(true)
    }

    fn approach(&mut self, cursor: &mut Cursor, block: &Block, roles: &[Name]) -> Parsed<Approach> {
        let name = cursor.quoted_name()?.map(|name| name.text);
        let mut plan = Approach { gate: gate(name, block.span()), stages: Vec::new() };
        self.header_when(cursor, &mut plan.gate.conditions);
        self.each_block(&block.children, |parser, cursor, block| {
            if parser.gate_line(cursor, block, &mut plan.gate, &roles[0])? {
                return Ok(Took::Line);
            }
            let took = parser.stage_line(cursor, block, Setting::Scheme(roles), &mut plan.stages)?;
            took.ok_or_else(|| {
                cursor.suggesting(cursor.expected("a step, such as `threaten(x, y)` or `wait 2 hours`"), &KNOWN)
            })
        });
        Ok(plan)
    }

    fn closing(&mut self, cursor: &mut Cursor, block: &Block, upshot: Upshot, scheme: &Script) -> Parsed<Closing> {
        let mut closing = bare_closing(upshot, block.span());
        if upshot == Upshot::FoundOut {
            cursor.expect("by").map_err(|problem| problem.help("say who must not know, as in `found out by y`"))?;
            closing = found_out_by(self.grammar.who(cursor)?, scheme, block.span());
        }
        self.header_when(cursor, &mut closing.conditions);
        self.each_line(block, |parser, cursor| match parser.when(cursor, &mut closing.conditions)? {
            true => Ok(()),
            false => parser.scene_line(cursor, &mut closing.scene),
        });
        Ok(closing)
    }
}
