//! What never fired, and what stood in its way.

use parlour_model::{Claim, Problem};
use parlour_sim::Simulation;

use super::probes::{Probe, Sort};
use super::{Finding, Symptom, Vitals};
use crate::World;

/// The outcomes that fit the next move, each with the one that it will have.
pub(super) fn rivals(simulation: &Simulation) -> Result<Vec<(String, String)>, Problem> {
    let Some(next) = simulation.upcoming()? else { return Ok(Vec::new()) };
    let id = |outcome: usize| simulation.program().outcomes[outcome].id.clone();
    Ok(simulation.decider().outcomes_of(next.made)?.iter().map(|own| (id(own.outcome), id(next.outcome))).collect())
}

/// By probe: whether it, or anything under it, was ever played or counted.
fn played(probes: &[Probe], all: &Vitals) -> Vec<bool> {
    let mut played: Vec<_> =
        probes.iter().map(|own| all.used.contains(&own.id) || all.counts.plans.contains(&own.id)).collect();
    for (at, probe) in probes.iter().enumerate().rev() {
        if let Some(parent) = probe.parent.filter(|_| played[at] && probe.sort != Sort::Leaning) {
            played[parent] = true;
        }
    }
    played
}

fn root(probes: &[Probe], at: usize) -> usize {
    std::iter::successors(Some(at), |&at| probes[at].parent).last().unwrap_or(at)
}

/// A probe and all that lies under it, which follows it in the list.
fn family(probes: &[Probe], at: usize) -> std::ops::Range<usize> {
    at..at + 1 + probes[at + 1..].iter().take_while(|own| own.parent.is_some_and(|parent| parent >= at)).count()
}

/// Why something whose conditions do hold was still never played.
fn passed_over(probes: &[Probe], played: &[bool], at: usize, is_timed: bool) -> &'static str {
    match probes[at].sort {
        Sort::Exchange => "it is possible, but nobody wants it most",
        Sort::Outcome { accepted }
            if !family(probes, root(probes, at)).any(|own| played[own] && probes[own].sort == probes[at].sort) =>
        {
            if accepted {
                "the exchange is never accepted"
            } else {
                "the exchange is never rejected"
            }
        }
        Sort::Outcome { .. } if is_timed => {
            "it does not fit those who get that answer, or a more salient outcome does too"
        }
        Sort::Outcome { .. } => "its conditions hold at times, but never of two people as they get that answer",
        Sort::Scheme => "it is possible, but nobody takes it up",
        Sort::Gathering => "its conditions hold, but it is never cast at its time",
        Sort::Way | Sort::Plan | Sort::Reply => "it is possible, but another is always preferred",
        Sort::Goal => "it is possible, but nothing raises it, or another comes first",
        Sort::Action => "no plan calls for it, or it is never finished",
        Sort::Trigger => "whenever it holds, someone who speaks in it is asleep",
        _ => "its events never come about in order",
    }
}

fn lost_with(probes: &[Probe], at: usize) -> String {
    let under = &probes[family(probes, at)];
    let outcomes = under[1..].iter().filter(|own| matches!(own.sort, Sort::Outcome { .. })).count();
    let counts = [(outcomes, "outcome"), (under.iter().map(|own| own.lines.len()).sum(), "line")];
    let parts = counts
        .iter()
        .filter(|own| own.0 > 0)
        .map(|(count, noun)| format!("{count} {noun}{}", if *count == 1 { "" } else { "s" }));
    Some(parts.collect::<Vec<_>>().join(", "))
        .filter(|own| !own.is_empty())
        .map(|own| format!(" ({own})"))
        .unwrap_or_default()
}

pub(super) fn findings(world: &World, probes: &[Probe], all: &Vitals, steps: u64) -> Vec<Finding> {
    let (played, mut findings) = (played(probes, all), Vec::new());
    for (at, probe) in probes.iter().enumerate() {
        let unheard = probe
            .lines
            .iter()
            .filter(|own| played[at] && all.counts.scenes.contains(&probe.id) && !all.counts.line_ids.contains(&own.0));
        findings.extend(unheard.map(|(id, span)| Finding {
            symptom: Symptom::SilentLine,
            id: id.clone(),
            text: format!(
                "this line of {} always comes to nothing: the conditions in its text never hold",
                probe.title.replacen("this", "an", 1)
            ),
            blocked_by: None,
            source: world.source(*span),
        }));
        // What lies under something silent is told with it.
        if played[at] || probe.parent.is_some_and(|parent| !played[parent]) {
            continue;
        }
        let inherited = probe.parent.map_or(0, |parent| probes[parent].conditions.len());
        let depth = all.known_depths[at];
        let blocker = probe.conditions.get(depth).filter(|_| depth >= inherited && !all.beaten.contains_key(&probe.id));
        let (symptom, verb) = match probe.sort {
            // A rule that holds has fired, even if all that it did was to put someone off.
            Sort::Consideration | Sort::Leaning if blocker.is_none() => continue,
            Sort::Consideration | Sort::Leaning => (Symptom::SilentRule, "never counts"),
            Sort::Trigger | Sort::Story => (Symptom::SilentRule, "never fires"),
            Sort::Way | Sort::Outcome { .. } | Sort::Reply | Sort::Gathering => {
                (Symptom::SilentOutcome, "is never played")
            }
            Sort::Exchange | Sort::Goal | Sort::Plan | Sort::Action | Sort::Scheme => {
                (Symptom::NeverChosen, "is never done")
            }
        };
        let blocked_by = blocker.map(|own| world.condition_text(own, Default::default()));
        let looks_past_the_start = blocker.is_some_and(|own| {
            matches!(&own.claim, Claim::Fact(test) if test.window.and_then(|own| own.farthest).is_some_and(|turns| u64::from(turns) >= steps) && own.negated)
        });
        let winner = all.beaten.get(&probe.id).and_then(|id| probes.iter().find(|own| own.id == *id));
        let cause = match &blocked_by {
            _ if let Some(winner) = winner => {
                let line = world.source(winner.span).map(|own| format!(", on line {}", own.line)).unwrap_or_default();
                format!(
                    "whenever it fits, another is more salient, such as {}{line}",
                    winner.title.replacen("this", "the", 1)
                )
            }
            Some(text)
                if all.depths[at] > depth
                    && let Some(judge) = probe.judge.and_then(|role| probe.roles.get(usize::from(role))) =>
            {
                format!("`{text}` is true at times, but {} does not know it", judge.text)
            }
            Some(text) if looks_past_the_start => format!("`{text}` looks further back than a run is long"),
            Some(text) if depth == 0 => format!("`{text}` never holds"),
            Some(text) => format!("`{text}` never holds along with what comes before it"),
            None if let Some(cause) = all.approaches.cause(&probe.id) => cause,
            None => passed_over(probes, &played, at, world.time().is_some()).to_owned(),
        };
        let text = format!("{}{} {verb}: {cause}", probe.title, lost_with(probes, at));
        let source = blocker.and_then(|own| world.source(own.span)).or(world.source(probe.span));
        findings.push(Finding { symptom, id: probe.id.clone(), text, blocked_by, source });
    }
    findings
}
