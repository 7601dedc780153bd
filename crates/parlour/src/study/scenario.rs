//! Runs the scripted scenes that a world holds as its tests.

use parlour_lang::print;
use parlour_model::{Beat, Expectation, Layers, Move, Number, Span};
use serde::{Deserialize, Serialize};

use crate::{Error, Event, Problem, Source, World};

/// How one of a world's scenario tests went.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TestResult {
    /// The test's name.
    pub name: String,
    /// Where it is written.
    pub source: Option<Source>,
    /// Each expectation that failed, and what was found instead. The test passed if there is none.
    pub failures: Vec<Problem>,
}

pub(crate) fn names(made: &Move) -> [&str; 3] {
    [&made.exchange.text, &made.actor.text, &made.target.as_ref().unwrap_or(&made.actor).text]
}

impl World {
    /// The names of the world's scenario tests.
    pub fn tests(&self) -> Vec<String> {
        self.simulation.program().model.scenarios.iter().map(|scenario| scenario.name.text.clone()).collect()
    }

    /// Runs the scenario tests whose names contain `filter`, each on a fork of this world as it stands.
    /// One that is played `without` a layer begins again from the start.
    pub fn run_tests(&self, filter: &str) -> Vec<TestResult> {
        let scenarios = self.simulation.program().model.scenarios.iter().filter(|test| test.name.text.contains(filter));
        let run = |scenario: &parlour_model::Scenario| {
            let (mut world, mut events, mut failures) = (self.fork(), Vec::new(), Vec::new());
            let failure = |span, message| Problem::of(parlour_model::Problem::fatal(span, message), &self.sources);
            if scenario.without != Layers::default() {
                match self.simulation.again_without(scenario.without) {
                    Ok(simulation) => world.simulation = simulation,
                    Err(problem) => failures.push(Problem::of(problem, &self.sources)),
                }
            }
            for (beat, span) in &scenario.beats {
                match world.beat(beat, *span, &mut events) {
                    Ok(unmet) => failures.extend(unmet.map(|message| failure(*span, message))),
                    Err(error) => {
                        failures.push(failure(*span, error.to_string()));
                        break;
                    }
                }
            }
            TestResult { name: scenario.name.text.clone(), source: self.source(scenario.name.span), failures }
        };
        scenarios.map(run).collect()
    }

    /// Plays one beat. `events` holds those of the last beat that took any turns.
    fn beat(&mut self, beat: &Beat, span: Span, events: &mut Vec<Event>) -> Result<Option<String>, Error> {
        match beat {
            Beat::Expect(expectation) => return self.unmet(expectation, span, events),
            Beat::Given(effects) => {
                let changed = self.simulation.change(effects, false);
                self.checked(changed)?;
            }
            Beat::Player(name) => self.set_player(&name.text, true)?,
            Beat::Play(made) => {
                let [exchange, actor, target] = names(made);
                *events = self.perform(exchange, actor, target)?;
            }
            Beat::Order(who, step, other) => {
                let other = other.as_ref().map(|other| self.find_character(&other.text)).transpose()?;
                let ordered = self.simulation.order(self.find_character(&who.text)?, step, other);
                self.checked(ordered)?;
            }
            Beat::RunUntil(conditions, turns) => {
                events.clear();
                for _ in 0..*turns {
                    if self.checked(self.simulation.test(conditions, span))?.is_none() {
                        return Ok(None);
                    }
                    events.extend(self.step()?);
                }
                let unmet = self.unmet(&Expectation::Holds(conditions.clone()), span, events)?;
                return unmet.map_or(Ok(None), |unmet| Err(Error::Request(format!("the time ran out, and {unmet}"))));
            }
            Beat::Wait(turns) | Beat::Run(turns) => {
                events.clear();
                for _ in 0..*turns {
                    events.extend(if matches!(beat, Beat::Wait(_)) { self.wait() } else { self.step() }?);
                }
            }
        }
        Ok(None)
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
                self.checked(self.simulation.test(conditions, span))?.map(|(obstacle, roles)| {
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
                let reasons = self.checked(self.simulation.want_reasons(want))?;
                let total: Number = reasons.iter().map(|reason| reason.weight).sum();
                (!comparison.holds(total, want.weight)).then(|| {
                    let (sign, reasons) = (print::comparison(*comparison), listed(self.weighing(&reasons)));
                    format!("the volition is {total}, which is not {sign} {} ({reasons})", want.weight)
                })
            }
            Expectation::Chooses(made) => {
                let [exchange, actor, target] = names(made);
                Some(self.why_not(exchange, actor, target)?)
                    .filter(|why| why.verdict != crate::Verdict::Wanted)
                    .map(|why| why.text)
            }
            Expectation::Won(name) => {
                let needs = self.goals()?.into_iter().filter(|goal| goal.id == name.text).flat_map(|goal| goal.needs);
                let unmet: Vec<_> = needs.filter(|need| !need.met).map(|need| need.text).collect();
                (!unmet.is_empty()).then(|| format!("the goal still needs: {}", unmet.join("; ")))
            }
        })
    }
}
