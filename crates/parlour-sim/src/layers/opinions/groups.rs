//! Opinion groups: the clusters of what everyone says of a topic, each named by the nearest label of its scale.

use std::collections::BTreeSet;

use parlour_core::CharacterId;
use parlour_mind::clusters::Clusters;
use parlour_model::{narration, nearest_label};
use parlour_rules::Binding;

use super::{credit_to, evidence_of, set};
use crate::commit::Occasion;
use crate::program::{OpinionRules, Topic};
use crate::record::{Gist, Happening};
use crate::text::discussions::quoted_labels;
use crate::view::View;

/// A newcomer compares their opinion with those of about so many people.
const SOUNDED_OUT: usize = 16;

/// How someone who is in no group finds theirs.
#[derive(Clone, Copy)]
pub(crate) enum Grouping {
    /// The whole cast is clustered again.
    Afresh,
    /// It is that of whoever says most nearly the same, of a few people.
    Nearest,
}

/// Everyone, with the place of their group's label.
pub(super) fn find_groups(view: View, topic: &Topic) -> Vec<(CharacterId, usize)> {
    let (tuning, mut clusters) = (&view.program.model.opinions.tuning, Clusters::default());
    let mut people: Vec<_> = view.cast().collect();
    view.roster().put_in_order(&mut people);
    let opinions: Vec<_> = people.iter().map(|&person| view.score(topic.view.opinion, person)).collect();
    clusters.find(people.len(), |at| opinions[at], tuning.fit);
    clusters.merge(tuning.merging);
    let (labels, mut groups) = (view.program.lexicon.labels(topic.scale).len(), Vec::new());
    for cluster in clusters.iter() {
        groups.extend(cluster.members.iter().map(|&at| (people[at], nearest_label(cluster.mean, labels))));
    }
    groups
}

/// The place of the label of the group that a newcomer joins, until the groups are next found.
pub(super) fn nearest_group(view: View, topic: &Topic, newcomer: CharacterId) -> usize {
    let (cast, opinion) = (view.roster().cast(), view.score(topic.view.opinion, newcomer));
    let others = cast.iter().step_by(cast.len().div_ceil(SOUNDED_OUT)).filter(|&&other| other != newcomer);
    let distances = others.map(|&other| ((view.score(topic.view.opinion, other) - opinion).abs(), other));
    match distances.min_by(|one, other| one.0.total_cmp(&other.0)) {
        Some((_, nearest)) => (view.score(topic.group, nearest) as usize).saturating_sub(1),
        None => nearest_label(opinion, view.program.lexicon.labels(topic.scale).len()),
    }
}

/// `None` if everyone is in the group that they were in.
pub(super) fn regroup(view: View, rules: &OpinionRules, topic: usize) -> Option<Occasion> {
    let topic = &rules.topics[topic];
    let groups = find_groups(view, topic);
    let mut writes: Vec<_> =
        groups.iter().map(|&(person, label)| set(topic.group, person, label as f64 + 1.0)).collect();
    writes.retain(|&(key, operation)| view.would_show(key, operation));
    let evidence = match &writes[..] {
        [] => return None,
        [(mover, _)] => evidence_of(view, topic.view.opinion, mover.first),
        _ => None,
    };
    let labels: BTreeSet<_> = groups.iter().map(|&(_, label)| label).collect();
    let words = [view.program.lexicon.kind_name(topic.group).to_owned(), quoted_labels(view, topic.scale, labels)];
    Some(Occasion {
        writes,
        evidence: evidence.into_iter().collect(),
        credit: credit_to(view.program, topic.group),
        ..Occasion::new(Happening::Regrouping, Binding::EMPTY, Gist::handed(narration::REGROUPED, words))
    })
}
