//! Plays the beats of one of a world's tests.

use parlour_lang::print;
use parlour_model::{Beat, Condition, Expectation, Move, Number, Scenario, Span};

use crate::{Error, Event, Problem, World};

pub(crate) fn move_names(made: &Move) -> [&str; 3] {
    [&made.exchange.text, &made.actor.text, &made.target.as_ref().unwrap_or(&made.actor).text]
}

/// What a test has heard since its last beat that took any turns, and who else is listening.
pub(super) struct Hearing<'a> {
    pub events: Vec<Event>,
    pub watch: &'a mut dyn FnMut(&World, &Event),
}

impl Hearing<'_> {
    pub fn hear(&mut self, world: &World, events: Vec<Event>) {
        events.iter().for_each(|event| (self.watch)(world, event));
        self.events.extend(events);
    }
}

impl World {
    /// Each expectation that failed, and whether the script itself could not be played. An error is a fault of the world.
    pub(super) fn play_test(
        &mut self,
        scenario: &Scenario,
        watch: &mut dyn FnMut(&World, &Event),
    ) -> Result<(Vec<Problem>, bool), Error> {
        let (mut hearing, mut failures) = (Hearing { events: Vec::new(), watch }, Vec::new());
        for (beat, span) in &scenario.beats {
            let checkpoint = self.view().checkpoint();
            let played = self.beat(beat, *span, &mut hearing);
            self.checked(self.view().overrun_since(checkpoint))?;
            let failure = |message| Problem::of(parlour_model::Problem::fatal(*span, message), &self.sources);
            match played {
                Ok(unmet) => failures.extend(unmet.map(failure)),
                Err(Error::Request(message)) => {
                    failures.push(failure(message));
                    return Ok((
                        failures,
                        !matches!(
                            beat,
                            Beat::RunUntil(..) | Beat::RunKeeping(..) | Beat::Win(..) | Beat::WinInCharacter(..)
                        ),
                    ));
                }
                Err(fault) => return Err(fault),
            }
        }
        Ok((failures, false))
    }

    pub(super) fn heard_step(&mut self, hearing: &mut Hearing) -> Result<(), Error> {
        self.step().map(|events| hearing.hear(self, events))
    }

    /// Gives an unmet expectation, or an [`Error::Request`] if the test cannot go on.
    fn beat(&mut self, beat: &Beat, span: Span, hearing: &mut Hearing) -> Result<Option<String>, Error> {
        if !matches!(beat, Beat::Expect(_) | Beat::Given(_) | Beat::Player(_) | Beat::Order(..)) {
            hearing.events.clear();
        }
        let too_late = |unmet: Option<String>| {
            unmet.map_or(Ok(None), |unmet| Err(Error::Request(format!("the time ran out, and {unmet}"))))
        };
        match beat {
            Beat::Expect(expectation) => return self.unmet(expectation, span, &hearing.events),
            Beat::Given(effects) => {
                self.refuse_barred_courting(effects)?;
                let changed = self.simulation.change(effects, false);
                self.checked(changed)?;
            }
            Beat::Player(name) => {
                self.set_player(&name.text, true)?;
                if self.course().lead.is_none() && self.course().leads.contains(&name.text) {
                    self.set_lead(&name.text)?;
                }
            }
            Beat::Play(made) => {
                let [exchange, actor, target] = move_names(made);
                self.perform(exchange, actor, target).map(|events| hearing.hear(self, events))?;
            }
            Beat::Order(who, step, other) => {
                let other = other.as_ref().map(|other| self.find_character(&other.text)).transpose()?;
                self.give_order(self.find_character(&who.text)?, step, other)?;
            }
            Beat::RunUntil(conditions, turns) => {
                for _ in 0..*turns {
                    self.require_remembered(conditions, span)?;
                    if self.checked(self.view().test(conditions, span))?.is_none() {
                        return Ok(None);
                    }
                    self.heard_step(hearing)?;
                }
                return too_late(self.unmet(&Expectation::Holds(conditions.clone()), span, &[])?);
            }
            Beat::RunKeeping(conditions, must_hold, turns) => {
                for turn in 0..=*turns {
                    self.keep(conditions, *must_hold, span)?;
                    (turn < *turns).then(|| self.heard_step(hearing)).transpose()?;
                }
            }
            Beat::Win(goal, turns) | Beat::WinInCharacter(goal, turns) => {
                self.play_to_win(&goal.text, *turns, matches!(beat, Beat::WinInCharacter(..)), hearing)?;
                return too_late(self.unmet(&Expectation::Won(goal.clone()), span, &[])?);
            }
            Beat::History(years) => self.play_history(*years).map(drop)?,
            Beat::Run(turns) => (0..*turns).try_for_each(|_| self.heard_step(hearing))?,
            Beat::Wait(turns) => (0..*turns).try_for_each(|_| self.wait().map(|events| hearing.hear(self, events)))?,
        }
        Ok(None)
    }

    fn keep(&self, conditions: &[Condition], must_hold: bool, span: Span) -> Result<(), Error> {
        self.require_remembered(conditions, span)?;
        let found = if must_hold {
            self.unmet(&Expectation::Holds(conditions.to_vec()), span, &[])?
        } else {
            self.checked(self.view().example(conditions, span))?.map(|(binding, roles)| {
                let texts = conditions.iter().map(|own| self.condition_text(own, self.roles(&roles, &binding)));
                format!("`{}` holds", texts.collect::<Vec<_>>().join(", "))
            })
        };
        found.map_or(Ok(()), |found| Err(Error::Request(format!("as step {} begins, {found}", self.now()))))
    }

    /// What was found instead, if the expectation does not hold.
    fn unmet(&self, expectation: &Expectation, span: Span, events: &[Event]) -> Result<Option<String>, Error> {
        let exchange = || {
            let last = events.iter().rfind(|event| event.accepted.is_some());
            last.ok_or_else(|| Error::Request("no exchange was played just before this".to_owned()))
        };
        let listed = |weighing: crate::Weighing| {
            let reasons: Vec<_> =
                weighing.reasons.iter().map(|reason| format!("{:+} {}", reason.weight, reason.rule)).collect();
            if reasons.is_empty() { "no rule counts".to_owned() } else { reasons.join("; ") }
        };
        Ok(match expectation {
            Expectation::Holds(conditions) => {
                self.require_remembered(conditions, span)?;
                self.checked(self.view().test(conditions, span))?.map(|(obstacle, roles)| {
                    let failed =
                        self.condition_text(&conditions[obstacle.condition], self.roles(&roles, &obstacle.binding));
                    let found = self
                        .grounds(&obstacle.evidence)
                        .into_iter()
                        .map(|ground| format!("; {} is {}", ground.fact, ground.value));
                    format!("`{failed}` does not hold{}", found.collect::<String>())
                })
            }
            Expectation::Accepted(accepted) if exchange()?.accepted == Some(*accepted) => None,
            Expectation::Accepted(accepted) => {
                let reasons = self.why(exchange()?.id, 0)?.response.map(listed).unwrap_or_default();
                Some(format!("it was {} ({reasons})", if *accepted { "rejected" } else { "accepted" }))
            }
            Expectation::Outcome(name) => {
                let played = exchange()?.outcome.clone().unwrap_or_default();
                let outcomes = &self.simulation.program().outcomes;
                let is_it =
                    outcomes.iter().any(|outcome| outcome.id == played && outcome.name.as_ref() == Some(&name.text));
                (!is_it).then(|| format!("the outcome was `{played}`"))
            }
            Expectation::Heard(words) => {
                let all = events
                    .iter()
                    .flat_map(|event| std::iter::once(&event.text).chain(event.lines.iter().map(|line| &line.text)));
                let said = all.map(String::as_str).collect::<Vec<_>>().join(" / ");
                (!said.contains(words)).then(|| format!("those words were not heard in: {said:.400}"))
            }
            Expectation::Wants(want, comparison) => {
                let reasons = self.checked(self.simulation.decider().want_reasons(want))?;
                let total: Number = reasons.iter().map(|reason| reason.weight).sum();
                (!comparison.holds(total, want.weight)).then(|| {
                    let (sign, reasons) = (print::comparison(*comparison), listed(self.weighing(&reasons)));
                    format!("the volition is {total}, which is not {sign} {} ({reasons})", want.weight)
                })
            }
            Expectation::Chooses(made) => {
                let [exchange, actor, target] = move_names(made);
                Some(self.why_not(exchange, actor, target)?)
                    .filter(|why| why.verdict != crate::Verdict::Wanted)
                    .map(|why| why.text)
            }
            Expectation::Won(name) => {
                let open: Vec<_> = self.goals()?.into_iter().filter(|goal| goal.id == name.text && !goal.won).collect();
                if open.iter().any(|goal| goal.lost) {
                    return Ok(Some("the goal is lost, since its deadline has passed".to_owned()));
                }
                let needs = open.into_iter().flat_map(|goal| goal.needs);
                let unmet: Vec<_> = needs.filter(|need| !need.met).map(|need| need.text).collect();
                (!unmet.is_empty()).then(|| format!("the goal still needs: {}", unmet.join("; ")))
            }
        })
    }
}
