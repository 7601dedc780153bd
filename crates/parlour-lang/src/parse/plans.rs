//! Goals, their plans, and orders.

use parlour_model::{
    Branch, Destination, Goal, HIGHEST_PRIORITY, Name, Plan, PlanStep, Problem, Sequel, Span, Text, USUAL_PRIORITY,
    Wish, limits,
};
use rustc_hash::FxHashSet;

use super::{Parser, Took};
use crate::syntax::{Block, Cursor, Parsed};

const STEPS: [&str; 7] = ["go to", "run to", "flee from", "wander", "wait", "do", "pursue"];

pub(super) fn expect_second(role: &Name, roles: &[Name]) -> Parsed<()> {
    match roles.get(1) {
        Some(second) if second.text == role.text => Ok(()),
        _ => Err(Problem::error(role.span, "expected the second role here")
            .help("name it in the heading, as in `ask(x, y)`")),
    }
}

pub(super) fn priority(cursor: &mut Cursor) -> Parsed<u32> {
    match cursor.count(0)? {
        priority @ ..=HIGHEST_PRIORITY => Ok(priority),
        _ => Err(Problem::error(cursor.previous, format!("a priority goes from 0 to {HIGHEST_PRIORITY}"))),
    }
}

/// A step, and whom it is toward.
fn step(cursor: &mut Cursor, is_person: impl Fn(&Name) -> bool) -> Parsed<(PlanStep, Option<Name>)> {
    let go = |to, runs| PlanStep::Go { to, runs };
    Ok(match cursor.expect_choice(&STEPS.map(|word| (word, word)))? {
        "flee from" => (go(Destination::Away, true), Some(cursor.name("someone")?)),
        "wander" => (go(Destination::Anywhere, false), None),
        "wait" => (PlanStep::Wait(cursor.turns(1)?), None),
        "pursue" => (PlanStep::Pursue(cursor.name("a goal")?), None),
        "do" => {
            let (action, other) =
                (cursor.name("an action")?, cursor.eat("to").then(|| cursor.name("someone")).transpose()?);
            (PlanStep::Do(action, other.is_some()), other)
        }
        verb if cursor.eat("someone") => (go(Destination::Someone, verb == "run to"), None),
        verb => match cursor.name("a place, or someone")? {
            other if is_person(&other) => (go(Destination::Other, verb == "run to"), Some(other)),
            place => (go(Destination::Place(place), verb == "run to"), None),
        },
    })
}

pub(crate) fn order(cursor: &mut Cursor, cast: &FxHashSet<String>) -> Parsed<(PlanStep, Option<Name>)> {
    step(cursor, |name| cast.contains(&name.text) || name.text.starts_with(char::is_uppercase))
}

pub(super) fn gate(name: Option<String>, span: Span) -> Branch {
    Branch::new(name, Sequel::Branches(Vec::new()), span)
}

pub(super) fn bare_goal(name: Name, roles: Vec<Name>) -> Goal {
    Goal {
        called: Text::naming(&name),
        gate: gate(None, name.span),
        name,
        roles,
        priority: USUAL_PRIORITY,
        rest: 0,
        resumes: true,
        give_up: Vec::new(),
        alongside: false,
        is_passive: false,
        summary: None,
        plans: Vec::new(),
        wishes: Vec::new(),
    }
}

impl Parser<'_> {
    pub(super) fn goal(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let mut goal = self.signature(cursor).map(|(name, roles)| bare_goal(name, roles))?;
        self.header_when(cursor, &mut goal.gate.conditions);
        self.each_block(&block.children, |parser, cursor, block| {
            if cursor.eat("plan") {
                return parser.plan(cursor, block, &mut goal);
            } else if cursor.eat("priority") {
                goal.priority = priority(cursor)?;
            } else if cursor.eat("at most once in") {
                goal.rest = cursor.turns(1)?;
            } else if cursor.eat("given up if interrupted") {
                goal.resumes = false;
            } else if cursor.eat("give up when") {
                goal.give_up.extend(parser.grammar.conditions(cursor)?);
            } else if cursor.eat("alongside") {
                goal.alongside = true;
            } else if cursor.eat("only as a step") {
                goal.is_passive = true;
            } else if cursor.eat("summary") {
                goal.summary = Some(parser.text(cursor)?);
            } else if cursor.eat("called") {
                goal.called = parser.text(cursor)?;
            } else if cursor.eat("achieve") {
                goal.wishes.extend(cursor.list(|cursor| {
                    let (start, denied, fact) = (cursor.here(), cursor.eat("not"), parser.grammar.fact(cursor)?);
                    let up = cursor.choose(&[("up", true), ("down", false)]).unwrap_or(true) != denied;
                    Ok(Wish { fact, up, span: start.to(cursor.previous) })
                })?);
            } else if !parser.gate_line(cursor, block, &mut goal.gate, &goal.roles[0])? {
                let known = [
                    "when",
                    "plan",
                    "achieve",
                    "priority",
                    "urged by",
                    "at most once in",
                    "give up when",
                    "given up if interrupted",
                    "alongside",
                    "summary",
                ];
                return Err(cursor.expected_one_of(&known));
            }
            Ok(Took::Line)
        });
        self.draft.world.life.goals.push(goal);
        Ok(Took::Block)
    }

    fn plan(&mut self, cursor: &mut Cursor, block: &Block, goal: &mut Goal) -> Parsed<Took> {
        if goal.plans.len() == limits::PLANS {
            return Err(Problem::error(block.span(), format!("a goal may have {} plans at most", limits::PLANS)));
        }
        let mut plan =
            Plan { gate: gate(cursor.quoted_name()?.map(|name| name.text), block.span()), steps: Vec::new() };
        self.header_when(cursor, &mut plan.gate.conditions);
        self.each_block(&block.children, |parser, cursor, block| {
            if !parser.gate_line(cursor, block, &mut plan.gate, &goal.roles[0])? {
                let roles = plan.roles(&goal.roles);
                let (step, other) = step(cursor, |name| roles.iter().any(|role| role.text == name.text))?;
                other.iter().try_for_each(|other| expect_second(other, &roles))?;
                plan.steps.push((step, block.span()));
            }
            Ok(Took::Line)
        });
        goal.plans.push(plan);
        Ok(Took::Block)
    }
}
