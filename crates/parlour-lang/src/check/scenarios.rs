use std::collections::BTreeSet;

use parlour_model::{Beat, Condition, Expectation, Move, Problem, Span, World, roles_in};

use super::names::unknown;
use super::{Checker, Context};

/// For conditions that are tested when one turn is over and the next has not begun.
pub(super) fn between_turns(conditions: &[Condition]) -> Result<(), Problem> {
    conditions.iter().find_map(Condition::just_now).map_or(Ok(()), |span| {
        Err(Problem::error(span, "this is tested between turns, when nothing is `just now`").help("write `last turn`"))
    })
}

impl Checker<'_> {
    pub(super) fn goals_and_scenarios(&mut self, world: &mut World) {
        let top = Context::default();
        world.story_goals.retain_mut(|goal| {
            self.sound(goal.name.span, |checker| {
                goal.player.iter().for_each(|player| checker.character(player));
                std::iter::once(&mut goal.called).chain(&mut goal.about).for_each(|text| checker.plain_text(text));
                for need in &mut goal.needs {
                    checker.plain_text(&mut need.text);
                    checker.conditions(&need.conditions, &top);
                }
                if goal.needs.is_empty() && !checker.incomplete {
                    let help = "add a line such as `needs \"Find a date\" when dating(Mara, anyone)`";
                    checker.report(Problem::error(goal.name.span, "this goal needs nothing").help(help));
                }
            })
        });
        let mut scenarios = std::mem::take(&mut world.scenarios);
        scenarios.retain(|scenario| {
            self.sound(scenario.name.span, |checker| {
                scenario.beats.iter().for_each(|(beat, span)| checker.beat(beat, *span, world));
                if !scenario.beats.iter().any(|(beat, _)| {
                    matches!(
                        beat,
                        Beat::Expect(_)
                            | Beat::RunUntil(..)
                            | Beat::RunKeeping(..)
                            | Beat::Win(..)
                            | Beat::WinInCharacter(..)
                    )
                }) && !checker.incomplete
                {
                    checker.report(
                        Problem::error(scenario.name.span, "this test expects nothing").help("add an `expect` line"),
                    );
                }
            })
        });
        world.scenarios = scenarios;
    }

    fn beat(&mut self, beat: &Beat, span: Span, world: &World) {
        let top = Context::default();
        match beat {
            Beat::Player(name) => self.character(name),
            Beat::Given(effects) => effects.iter().for_each(|effect| self.effect(effect, &top, 0)),
            Beat::Play(made) | Beat::Expect(Expectation::Chooses(made)) => self.named_move(made, span, world),
            Beat::Order(who, step, other) => {
                self.character(who);
                self.order(step, other.as_ref(), span);
            }
            Beat::RunKeeping(conditions, true, _) if let Some(role) = roles_in(conditions).first() => {
                let problem = Problem::error(
                    role.span,
                    format!("after `always`, `{}` could mean everyone or just someone", role.text),
                );
                let help = "for everyone, write `never` and the opposite, as in `never trust(x, y) < 20`; for someone, `always some x with …`";
                self.report(problem.help(help));
            }
            Beat::RunUntil(conditions, _) | Beat::RunKeeping(conditions, ..) => {
                between_turns(conditions).unwrap_or_else(|problem| self.report(problem));
                self.conditions(conditions, &top);
            }
            Beat::Expect(Expectation::Holds(conditions)) => drop(self.conditions(conditions, &top)),
            Beat::Expect(Expectation::Wants(want, _)) => self.intent(&want.who, &want.intent, &top, span),
            Beat::Win(goal, _) | Beat::WinInCharacter(goal, _) | Beat::Expect(Expectation::Won(goal))
                if !world.story_goals.iter().any(|known| known.name.text == goal.text) =>
            {
                self.report(unknown(goal, "goal", world.story_goals.iter().map(|goal| &goal.name.text)));
            }
            Beat::Expect(Expectation::Outcome(outcome)) => {
                let branches = world.exchanges.iter().flat_map(|exchange| exchange.root.descendants());
                let known: BTreeSet<_> = branches.filter_map(|branch| branch.name.as_ref()).collect();
                // A faulty exchange has lost its outcomes, and has been reported already.
                if !known.contains(&outcome.text) && !world.exchanges.iter().any(|e| e.root.branches().is_empty()) {
                    self.report(unknown(outcome, "outcome", known));
                }
            }
            Beat::History(_) => self.with_lives(span),
            Beat::Wait(_) | Beat::Run(_) | Beat::Win(..) | Beat::WinInCharacter(..) | Beat::Expect(_) => {}
        }
    }

    fn named_move(&mut self, made: &Move, span: Span, world: &World) {
        std::iter::once(&made.actor).chain(&made.target).for_each(|name| self.character(name));
        let problem = match world.exchanges.iter().find(|exchange| exchange.name.text == made.exchange.text) {
            None => unknown(&made.exchange, "exchange", world.exchanges.iter().map(|exchange| &exchange.name.text)),
            Some(exchange) if exchange.target.is_some() != made.target.is_some() => {
                let people = if exchange.target.is_some() { "two characters" } else { "one character" };
                Problem::error(span, format!("`{}` takes {people}", made.exchange.text))
            }
            Some(_) if made.target.as_ref().is_some_and(|target| target.text == made.actor.text) => {
                Problem::error(span, "an exchange needs two different characters")
            }
            Some(_) => return,
        };
        self.report(problem);
    }
}
