//! First views: inherited bias, a view of each topic, a regard for each source, and subscriptions.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use parlour_core::{Cause, CharacterId, Key, KindId, Stream, Value, Viewpoint};
use parlour_mind::views::{WORTH_TAKING, agreement};
use parlour_model::{Number, Operation, Span};

use super::groups::{Grouping, find_groups, nearest_group};
use super::{bias, evidence_of, is_written, set};
use crate::commit::{Commit, Given};
use crate::program::OpinionRules;
use crate::view::View;

/// A first uncertainty is drawn between these, in thousandths.
const FIRST_UNCERTAINTY: std::ops::Range<usize> = 100..900;

/// Gives some people whatever views they lack. Someone who is in a topic's groups has had their views of it formed.
pub(super) fn form_views(commit: &mut Commit, people: &[CharacterId], grouping: Grouping) {
    let Some(rules) = &commit.program.opinions else { return };
    let lacking =
        |view: View, kind| people.iter().copied().filter(|&person| !is_written(view, kind, person)).collect::<Vec<_>>();
    let mut newcomers = people.to_vec();
    newcomers.retain(|&person| rules.topics.iter().all(|topic| !is_written(commit.view(), topic.group, person)));
    inherit(commit, rules, rules.bias, &newcomers);

    for (at, topic) in rules.topics.iter().enumerate() {
        let unformed = lacking(commit.view(), topic.group);
        if unformed.is_empty() {
            continue;
        }
        inherit(commit, rules, topic.bias, &unformed);
        for &person in &unformed {
            form_view(commit, rules, at, person);
        }
        let groups = match grouping {
            Grouping::Afresh => find_groups(commit.view(), topic),
            Grouping::Nearest => {
                unformed.iter().map(|&person| (person, nearest_group(commit.view(), topic, person))).collect()
            }
        };
        for (person, label) in groups {
            give_if_unset(commit, topic.group, person, label as f64 + 1.0);
        }
    }
    for source in rules.sources.iter().filter(|source| !source.reviews.is_empty()) {
        for person in lacking(commit.view(), source.regard) {
            let attitudes =
                source.topics.iter().map(|&topic| commit.view().score(rules.topics[topic].view.attitude, person));
            let regard = agreement(source.rating, attitudes.sum::<f64>() / source.topics.len() as f64);
            give_if_unset(commit, source.regard, person, regard);
        }
    }
    for person in newcomers {
        commit.give(subscriptions(commit.view(), rules, person));
    }
}

fn give(commit: &mut Commit, kind: KindId, person: CharacterId, value: f64) {
    let (key, operation) = set(kind, person, value);
    commit.give([(key, operation, Span::NOWHERE)]);
}

fn give_if_unset(commit: &mut Commit, kind: KindId, person: CharacterId, value: f64) {
    if !is_written(commit.view(), kind, person) {
        give(commit, kind, person, value);
    }
}

fn form_view(commit: &mut Commit, rules: &OpinionRules, topic: usize, person: CharacterId) {
    let (view, kinds) = (commit.view(), rules.topics[topic].view);
    let draw = view.mix_key(Stream::new(view.seed(), "uncertainty"), Key::personal(kinds.uncertainty, person));
    let uncertainty = (FIRST_UNCERTAINTY.start + draw.below(FIRST_UNCERTAINTY.len())) as f64 / 1000.0;
    give_if_unset(commit, kinds.attitude, person, bias(view, rules, topic, person));
    give_if_unset(commit, kinds.opinion, person, commit.view().score(kinds.attitude, person));
    give_if_unset(commit, kinds.uncertainty, person, uncertainty);
}

/// Gives each child among some people the mean of their parents' bias, the eldest generation first.
fn inherit(commit: &mut Commit, rules: &OpinionRules, bias: KindId, people: &[CharacterId]) {
    let (Some(kind), view) = (rules.parents, commit.view()) else { return };
    let mut waiting = BTreeMap::new();
    for &child in people {
        let is_parent = |&first: &CharacterId| {
            first != child && view.facts().value(Key { kind, first, second: child }) == Value::TRUE
        };
        let parents: Vec<_> =
            view.facts().ties_to(kind, child).iter().map(|&(_, other)| other).filter(is_parent).collect();
        if !parents.is_empty() && !is_stated_outright(view, bias, child) {
            waiting.insert(child, parents);
        }
    }
    let mut path: Vec<(CharacterId, Vec<CharacterId>)> = Vec::new();
    // Someone who is their own ancestor is no longer waiting when met again, so that ends too.
    while let Some((child, parents)) = path.pop().or_else(|| waiting.pop_first()) {
        if let Some(elder) = parents.iter().find_map(|parent| waiting.remove_entry(parent)) {
            path.extend([(child, parents), elder]);
        } else {
            let sum: Number =
                parents.iter().map(|&parent| commit.view().number(bias, parent, CharacterId::NOBODY)).sum();
            give(commit, bias, child, sum.to_f64() / parents.len() as f64);
        }
    }
}

/// Whether the author gives a written character's own value of something by name.
fn is_stated_outright(view: View, kind: KindId, person: CharacterId) -> bool {
    let Some(given @ Cause::Given(_)) = evidence_of(view, kind, person).map(|evidence| evidence.cause) else {
        return false;
    };
    let mut by_rule = view.program.mind.first_impressions.iter().flat_map(|(_, writes)| writes);
    !view.roster().is_unwritten(person) && !by_rule.any(|write| Cause::given(write.span) == given)
}

/// Someone for whom the author names no source takes some that they think well of, or any if choice is not partisan.
fn subscriptions(view: View, rules: &OpinionRules, person: CharacterId) -> Vec<Given> {
    let habits = &view.program.model.opinions.habits;
    if rules.sources.iter().any(|source| is_written(view, source.subscribes, person)) {
        return Vec::new();
    }
    let mut sources: Vec<_> = rules.sources.iter().filter(|source| !source.reviews.is_empty()).collect();
    let draws = Stream::new(view.seed(), "subscriptions");
    sources.sort_by_cached_key(|source| view.mix_key(draws, Key::personal(source.regard, person)).draw());
    if habits.partisan {
        // With nothing to their taste, they take the least bad.
        let regard = |kind| view.number(kind, person, CharacterId::NOBODY).min(Number::rounded(WORTH_TAKING));
        sources.sort_by_cached_key(|source| Reverse(regard(source.regard)));
        let best = sources.first().map(|source| regard(source.regard));
        sources.retain(|source| Some(regard(source.regard)) == best);
    }
    sources.truncate(habits.subscriptions as usize);
    sources
        .into_iter()
        .map(|source| (Key::personal(source.subscribes, person), Operation::START, Span::NOWHERE))
        .collect()
}
