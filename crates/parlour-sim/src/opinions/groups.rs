//! Opinion groups: the clusters of what everyone says of a topic, each named by the nearest label of its scale.

use std::collections::BTreeSet;

use parlour_core::CharacterId;
use parlour_mind::clusters::Clusters;
use parlour_model::{narration, nearest_label};
use parlour_rules::Binding;

use super::set;
use crate::act::Occasion;
use crate::program::OpinionRules;
use crate::record::Happening;
use crate::simulation::Simulation;

impl Simulation {
    /// Everyone, with the place of their group's label.
    pub(super) fn find_groups(&self, opinions: &OpinionRules, topic: usize) -> Vec<(CharacterId, usize)> {
        let (topic, tuning, mut clusters) =
            (&opinions.topics[topic], &self.program.model.opinions.tuning, Clusters::default());
        let mut people: Vec<_> = self.cast().collect();
        self.put_in_order(&mut people);
        let opinions: Vec<_> = people.iter().map(|&person| self.own(topic.view.opinion, person)).collect();
        clusters.find(people.len(), |at| opinions[at], tuning.fit);
        clusters.merge(tuning.merging);
        let (labels, mut groups) = (self.program.lexicon.labels(topic.scale).len(), Vec::new());
        clusters
            .iter()
            .for_each(|own| groups.extend(own.members.iter().map(|&at| (people[at], nearest_label(own.mean, labels)))));
        groups
    }

    pub(super) fn regroup(&mut self, opinions: &OpinionRules, topic: usize) {
        let (groups, topic) = (self.find_groups(opinions, topic), &opinions.topics[topic]);
        let mut writes: Vec<_> =
            groups.iter().map(|&(person, label)| set(topic.group, person, label as f64 + 1.0)).collect();
        writes.retain(|&(key, operation)| self.store.would_show(&self.program, key, operation));
        let Some((mover, _)) = writes.first() else { return };
        let (lexicon, labels) = (&self.program.lexicon, groups.iter().map(|own| own.1).collect::<BTreeSet<_>>());
        let evidence =
            self.evidence_of(topic.view.opinion, mover.first).filter(|_| writes.len() == 1).into_iter().collect();
        let (name, named) = (
            lexicon.kind_name(topic.group).to_owned(),
            self.draft(Binding::EMPTY, |writer, telling| {
                let quoted = labels
                    .iter()
                    .map(|&label| writer.fragment(narration::ITEM, &[&lexicon.labels(topic.scale)[label]], telling));
                super::narrate::listed(writer, telling, quoted.collect())
            }),
        );
        let occasion = Occasion::new(Happening::Regrouping, Binding::EMPTY, ("", ""));
        self.record(Occasion {
            writes,
            evidence,
            credit: self.credit_to(topic.group),
            stock: (narration::REGROUPED, [&name, &named, ""]),
            ..occasion
        });
    }
}
