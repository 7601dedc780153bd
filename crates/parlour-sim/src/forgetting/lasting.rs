//! What still matters to someone living, in a world of whole lives.

use std::collections::BTreeSet;

use parlour_core::{EventId, Key, Value};
use parlour_model::{Link, Name, Sort, Span, stock};

use crate::program::LivesRules;
use crate::record::Event;
use crate::view::View;

/// How many causes back such a thing is kept. An account goes no further.
const DEPTH: usize = 10;

/// Whether a fact is a deed or a lasting state. Scores and feelings come of a great many small events.
fn is_weighty(view: View, rules: &LivesRules, key: Key) -> bool {
    let kind = view.program.vocabulary.kind(key.kind);
    kind.declared.sort != Sort::Score && matches!(kind.link, None | Some(Link::Owns)) && !rules.is_of_family(key.kind)
}

/// An event's causes, but for those that only moved a score which it read.
fn weighty_causes(view: View, rules: &LivesRules, event: &Event) -> Vec<EventId> {
    let grounds = event.detail.happening.reasons().flat_map(|reason| &reason.evidence).chain(&event.detail.evidence);
    let (weighty, slight): (Vec<_>, Vec<_>) = grounds.partition(|fact| is_weighty(view, rules, fact.key));
    let is_among = |facts: &[&parlour_rules::Evidence], id| facts.iter().any(|fact| fact.cause.event() == Some(id));
    event.causes.iter().copied().filter(|&id| is_among(&weighty, id) || !is_among(&slight, id)).collect()
}

/// The events behind each tie, possession, debt and lifelong memory of the living, with what led to those.
pub(super) fn lasting(view: View) -> BTreeSet<EventId> {
    let (Some(rules), mut kept) = (&view.program.lives, BTreeSet::new()) else { return BTreeSet::new() };
    let owes = view.program.vocabulary.fact(&Name::new(stock::OWES, Span::NOWHERE)).ok();
    let mut frontier = Vec::new();
    for (key, cell) in view.facts().cells().filter(|(key, _)| !view.is_dead(key.first) && !view.is_label(*key)) {
        let is_debt = owes == Some(key.kind) && view.value(key) > Value::FALSE;
        if is_debt || (is_weighty(view, rules, key) && view.value(key) == Value::TRUE) {
            frontier.extend(cell.entries().last().and_then(|entry| entry.cause.event()));
        }
    }
    let memories = view.knowledge().all().filter(|(holder, held)| held.is_lifelong && !view.is_dead(*holder));
    frontier.extend(memories.filter_map(|(_, held)| held.belief.deed));
    for _ in 0..DEPTH {
        frontier.retain(|&id| kept.insert(id));
        frontier = frontier
            .iter()
            .filter_map(|&id| view.event(id))
            .flat_map(|event| weighty_causes(view, rules, event))
            .collect();
    }
    kept
}
