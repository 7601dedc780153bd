//! The schemes and gatherings that are under way, in a save.

use std::collections::BTreeMap;

use parlour_core::CharacterId;
use parlour_model::Renamed;
use parlour_rules::Binding;
use serde::{Deserialize, Serialize};

use super::clock::Conversion;
use super::restore::{Checked, Restorer, require};
use super::{Fate, Migration};
use crate::layers::plots::{Answer, Call, Confidant, Errand, Plots, Thread};
use crate::program::scripts::Script;
use crate::view::View;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedThreads {
    threads: Vec<SavedThread>,
    calls: Vec<SavedCall>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedCall {
    gathering: String,
    is_out: bool,
    last: Option<(i64, u32)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedThread {
    script: String,
    shape: u64,
    people: Vec<u32>,
    /// When it began, when its stage did, and when it goes on.
    steps: [i64; 3],
    deadline: Option<i64>,
    events: Vec<u32>,
    plan: Option<u32>,
    tried: u64,
    stage: u32,
    approached: Vec<u32>,
    agreed: Vec<u32>,
    errand: Option<SavedErrand>,
    /// Its event, whether it was accepted, and whether that was taken back.
    answer: Option<(u32, bool, bool)>,
    is_private: bool,
    confidants: Vec<SavedConfidant>,
    setback: Option<String>,
    company: Vec<u32>,
    interrupted: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedErrand {
    pair: [u32; 2],
    exchange: Option<String>,
    people: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedConfidant {
    who: u32,
    place: [u32; 2],
    people: Vec<u32>,
    hearer: Option<u32>,
    has_told: bool,
}

fn numbers(people: impl IntoIterator<Item = CharacterId>) -> Vec<u32> {
    people.into_iter().map(|person| person.0).collect()
}

impl SavedThread {
    fn of(view: View, thread: &Thread) -> Self {
        let errand = |Errand { actor, target, exchange, binding }| SavedErrand {
            pair: [actor.0, target.0],
            exchange: exchange.map(|exchange| view.program.exchange_name(exchange).to_owned()),
            people: numbers(binding.people()),
        };
        let confidant = |&Confidant { who, place, binding, hearer, has_told }: &Confidant| SavedConfidant {
            who: who.0,
            place: [place.0 as u32, place.1 as u32],
            people: numbers(binding.people()),
            hearer: hearer.map(|hearer| hearer.0),
            has_told,
        };
        Self {
            script: thread.script(view).credit.name.clone(),
            shape: thread.script(view).shape,
            people: numbers(thread.binding.people()),
            steps: [thread.since, thread.stage_since, thread.resumes],
            deadline: thread.deadline,
            events: thread.events.iter().map(|event| event.0).collect(),
            plan: thread.plan.map(|plan| plan as u32),
            tried: thread.tried,
            stage: thread.stage as u32,
            approached: numbers(thread.approached.iter().copied()),
            agreed: numbers(thread.agreed.iter().copied()),
            errand: thread.errand.map(errand),
            answer: thread.answer.map(|answer| (answer.event.0, answer.is_accepted, answer.is_taken_back)),
            is_private: thread.is_private,
            confidants: thread.confidants.iter().map(confidant).collect(),
            setback: thread.setback.clone(),
            company: numbers(thread.company.iter().copied()),
            interrupted: thread.interrupted,
        }
    }
}

impl SavedThreads {
    pub fn of(view: View, plots: &Plots) -> Self {
        let call = |(&script, call): (&usize, &Call)| SavedCall {
            gathering: view.program.drama.scripts[script].credit.name.clone(),
            is_out: call.is_out,
            last: call.last.map(|(step, event)| (step, event.0)),
        };
        Self {
            threads: plots.threads().iter().map(|thread| SavedThread::of(view, thread)).collect(),
            calls: plots.calls().iter().map(call).collect(),
        }
    }

    pub fn convert(&mut self, conversion: &Conversion) {
        let threads = self.threads.iter_mut().flat_map(|thread| thread.steps.iter_mut().chain(&mut thread.deadline));
        threads
            .chain(self.calls.iter_mut().filter_map(|call| Some(&mut call.last.as_mut()?.0)))
            .for_each(|step| conversion.moment(step));
    }
}

impl Restorer<'_> {
    pub fn plots(&self, view: View, migration: &mut Migration) -> Checked<Plots> {
        let (saved, scripts) = (&self.snapshot.plot.threads, &self.program.drama.scripts);
        let find = |name: &str| {
            scripts.iter().position(|script| script.credit.name == self.renames.current(Renamed::Fact, name))
        };
        let (mut threads, mut calls, mut begun_again) = (Vec::new(), BTreeMap::new(), Vec::new());
        for thread in &saved.threads {
            let sort = if thread.deadline.is_some() { "scheme" } else { "gathering" };
            match find(&thread.script).filter(|&at| scripts[at].is_scheme() == thread.deadline.is_some()) {
                Some(at) if scripts[at].shape == thread.shape => threads.push(self.thread(thread, at, &scripts[at])?),
                Some(at) => {
                    begun_again.push(at);
                    migration.note(Fate::Dropped, sort, &thread.script, "has other steps now, so it begins again", 1)
                }
                None => migration.note(Fate::Dropped, sort, &thread.script, "was under way, and has gone", 1),
            }
        }
        threads.retain(|thread: &Thread| thread.deadline.is_none() || self.roster.is_present(thread.binding[0]));
        for SavedCall { gathering, is_out, last } in &saved.calls {
            let last =
                last.map(|(step, event)| Checked::Ok((self.step(step)?, self.past_event(event)?))).transpose()?;
            calls.extend(
                find(gathering)
                    .filter(|at| !scripts[*at].is_scheme() && !begun_again.contains(at))
                    .map(|at| (at, Call { is_out: *is_out, last })),
            );
        }
        Ok(Plots::resume(view, threads, calls))
    }

    fn thread(&self, saved: &SavedThread, at: usize, script: &Script) -> Checked<Thread> {
        let people = |numbers: &[u32]| numbers.iter().map(|&person| self.person(person)).collect::<Checked<Vec<_>>>();
        let stages = |plan: u32| script.plans.get(plan as usize).map(|(_, stages)| stages.len() as u32);
        let binding: Binding = self.binding(&saved.people)?;
        let has_its_people = match script.is_scheme() {
            true => {
                (0..script.credit.roles.len() as u8).all(|role| binding[role].is_person()) && saved.company.is_empty()
            }
            false => !saved.company.is_empty() && saved.plan == Some(0) && saved.confidants.is_empty(),
        };
        let length = saved.plan.map_or(Some(0), stages);
        let is_in_a_stage = Some(saved.stage) < length;
        let is_placed = (is_in_a_stage || (Some(saved.stage) == length && saved.errand.is_none()))
            && saved.confidants.iter().all(|own| Some(own.place[1]) < stages(own.place[0]));
        require(
            has_its_people && is_placed && !saved.events.is_empty(),
            "a scheme or a gathering does not fit its steps",
        )?;

        let errand = |SavedErrand { pair, exchange, people }: &SavedErrand| {
            let name = exchange.as_ref().map(|name| self.renames.current(Renamed::Exchange, name));
            let is_it = |&at: &usize| {
                Some(self.program.exchange_name(at)) == name
                    && self.program.exchanges[at].directed == (pair[0] != pair[1])
            };
            let exchange = (0..self.program.exchanges.len()).find(is_it);
            Checked::Ok(Errand {
                actor: self.person(pair[0])?,
                target: self.person(pair[1])?,
                exchange,
                binding: self.binding(people)?,
            })
        };
        let confidant = |&SavedConfidant { who, place, ref people, hearer, has_told }: &SavedConfidant| {
            let (who, hearer) = (self.person(who)?, hearer.map(|hearer| self.person(hearer)).transpose()?);
            Ok(Confidant {
                who,
                place: (place[0] as usize, place[1] as usize),
                binding: self.binding(people)?,
                hearer,
                has_told,
            })
        };
        let answer = |(event, is_accepted, is_taken_back)| {
            self.past_event(event).map(|event| Answer { event, is_accepted, is_taken_back })
        };
        Ok(Thread {
            script: at,
            binding,
            since: self.step(saved.steps[0])?,
            deadline: saved.deadline.map(|step| self.any_step(step)).transpose()?,
            events: saved.events.iter().map(|&event| self.past_event(event)).collect::<Checked<_>>()?,
            plan: saved.plan.map(|plan| plan as usize),
            tried: saved.tried,
            stage: saved.stage as usize,
            stage_since: self.step(saved.steps[1])?,
            approached: people(&saved.approached)?,
            agreed: people(&saved.agreed)?,
            errand: saved.errand.as_ref().map(errand).transpose()?,
            answer: saved.answer.map(answer).transpose()?,
            resumes: self.any_step(saved.steps[2])?,
            is_private: saved.is_private,
            confidants: saved.confidants.iter().map(confidant).collect::<Checked<_>>()?,
            setback: saved.setback.clone(),
            company: people(&saved.company)?,
            interrupted: saved.interrupted,
        })
    }
}
