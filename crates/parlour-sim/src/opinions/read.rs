//! Reading, and what a view of an item does to the views of its topic and its source.

use std::cmp::Reverse;

use parlour_core::{CharacterId, EventId, Key, Stream, Viewpoint};
use parlour_mind::views::{View, WORTH_TAKING, regard_after};
use parlour_model::{Operation, narration};
use parlour_rules::Binding;

use super::narrate::Remark;
use super::{Writes, set, set_view};
use crate::act::Occasion;
use crate::program::{OpinionRules, Review, Subject};
use crate::record::Happening;
use crate::simulation::Simulation;

/// People bring up one of this many items that they heard of last.
const FRESH_ITEMS: usize = 3;

impl Simulation {
    fn draw_for(&self, purpose: &str, person: CharacterId) -> Stream {
        self.mix_people(self.stream(purpose).with(self.chronicle.next_id().0.into()), [person])
    }

    /// One of some reviews, from a source that the reader takes if there is any, and new to them if there is any.
    pub(super) fn pick_review(
        &self,
        opinions: &OpinionRules,
        reader: CharacterId,
        mut reviews: Vec<Review>,
    ) -> Option<Review> {
        let is_taken =
            |review: &Review| review.source.is_some_and(|source| self.has(opinions.sources[source].subscribes, reader));
        let is_new = |review: &Review| !self.has(opinions.items[review.item].heard, reader);
        for is_better in [&is_taken as &dyn Fn(&Review) -> bool, &is_new] {
            if reviews.iter().any(is_better) {
                reviews.retain(is_better);
            }
        }
        self.draw_for("reading", reader).pick(&reviews).copied()
    }

    pub(super) fn read_about(
        &mut self,
        opinions: &OpinionRules,
        reader: CharacterId,
        subject: Option<Subject>,
        cause: Option<EventId>,
    ) {
        if self.is_asleep(reader) {
            return;
        }
        let of_items = |items: &mut dyn Iterator<Item = usize>| {
            items.flat_map(|item| opinions.items[item].reviews.iter().copied()).collect()
        };
        let taken = || {
            opinions
                .sources
                .iter()
                .filter(|own| !own.reviews.is_empty() && self.has(own.subscribes, reader))
                .collect::<Vec<_>>()
        };
        let reviews = match subject {
            Some(Subject::Item(item)) => opinions.items[item].reviews.clone(),
            Some(Subject::Source(source)) => opinions.sources[source].reviews.clone(),
            Some(Subject::Topic(topic)) => of_items(&mut opinions.topics[topic].items.iter().copied()),
            None => match self.draw_for("source", reader).pick(&taken()) {
                Some(source) => source.reviews.clone(),
                None => of_items(&mut (0..opinions.items.len())),
            },
        };
        self.pick_review(opinions, reader, reviews)
            .into_iter()
            .for_each(|review| self.read_review(opinions, reader, review, cause));
    }

    pub(super) fn read_review(
        &mut self,
        opinions: &OpinionRules,
        reader: CharacterId,
        review: Review,
        cause: Option<EventId>,
    ) {
        let (item, source) = (&opinions.items[review.item], review.source.map(|source| &opinions.sources[source]));
        let (topic, before) = (&opinions.topics[item.topic], self.view_of_item(opinions, review.item, reader));
        let regard = source.map_or(0.0, |source| self.own(source.regard, reader));
        let (mut writes, mut remarks) = (Vec::new(), Vec::new());
        self.realign(
            opinions,
            reader,
            review,
            review.rating.map_or(before, |rating| before.after_reading(rating, regard)),
            &mut writes,
            &mut remarks,
        );
        let grounds = [opinions.bias, topic.bias, topic.view.attitude]
            .into_iter()
            .chain(source.into_iter().flat_map(|own| [own.regard, own.subscribes]));
        let title = self.title(item.view, review.source.map(|source| opinions.sources[source].regard), true);
        self.record(Occasion {
            writes,
            evidence: grounds.filter_map(|kind| self.evidence_of(kind, reader)).collect(),
            causes: cause.into_iter().collect(),
            lines: self.remarks(&remarks),
            credit: self.credit_to(item.heard),
            ..Occasion::new(Happening::Reading, Binding::of([reader]), (narration::READ, &title))
        });
    }

    /// Someone's view of an item or, if they have formed none, what they would expect to think.
    pub(super) fn view_of_item(&self, opinions: &OpinionRules, item: usize, person: CharacterId) -> View {
        let (item, topic) = (&opinions.items[item], opinions.items[item].topic);
        let expected = self.view(opinions.topics[topic].view, person).prejudice(self.bias(opinions, topic, person));
        let held = |kind, otherwise| if self.is_written(kind, person) { self.own(kind, person) } else { otherwise };
        let attitude = held(item.view.attitude, expected.attitude);
        let opinion = held(
            item.view.opinion,
            if self.is_written(item.view.attitude, person) { attitude } else { expected.opinion },
        );
        View { attitude, opinion, uncertainty: held(item.view.uncertainty, expected.uncertainty) }
    }

    /// Adds the writes for a new view of an item, and for all that follows from it.
    pub(super) fn realign(
        &self,
        opinions: &OpinionRules,
        person: CharacterId,
        review: Review,
        view: View,
        writes: &mut Writes,
        remarks: &mut Vec<Remark>,
    ) {
        let item = &opinions.items[review.item];
        let (topic, is_new) = (&opinions.topics[item.topic], !self.has(item.heard, person));
        let knowledge = self.own(topic.knowledge, person);
        writes.extend(set_view(item.view, person, view));
        writes.extend(set_view(topic.view, person, self.view(topic.view, person).realigned(view, knowledge)));
        writes.extend(
            [(Key::personal(item.heard, person), Operation::START), set(topic.knowledge, person, knowledge + 1.0)]
                .into_iter()
                .filter(|_| is_new),
        );
        let Some((source, rating)) = review.source.zip(review.rating) else { return };
        let regard = regard_after(self.own(opinions.sources[source].regard, person), rating, view.attitude);
        writes.push(set(opinions.sources[source].regard, person, regard));
        for (source, takes) in self.subscription_changes(opinions, person, source, regard) {
            let kind = opinions.sources[source].subscribes;
            writes.push((Key::personal(kind, person), if takes { Operation::START } else { Operation::End }));
            remarks.push(Remark::new(
                if takes { "subscribed" } else { "unsubscribed" },
                person,
                self.program.lexicon.kind_name(kind),
                "",
            ));
        }
    }

    /// The sources that someone takes up and drops, when their regard for one has come to this.
    fn subscription_changes(
        &self,
        opinions: &OpinionRules,
        person: CharacterId,
        source: usize,
        regard: f64,
    ) -> Vec<(usize, bool)> {
        let (habits, takes) =
            (&self.program.model.opinions.habits, |at: &usize| self.has(opinions.sources[*at].subscribes, person));
        if !habits.partisan || takes(&source) || regard < WORTH_TAKING {
            return Vec::from_iter(
                (habits.partisan && takes(&source) && regard <= -WORTH_TAKING).then_some((source, false)),
            );
        }
        let taken: Vec<_> = (0..opinions.sources.len())
            .filter(takes)
            .map(|at| (self.own(opinions.sources[at].regard, person), at))
            .collect();
        match taken.iter().min_by(|a, b| a.0.total_cmp(&b.0)) {
            _ if taken.len() < habits.subscriptions as usize => vec![(source, true)],
            Some(&(least, worst)) if regard >= least + WORTH_TAKING => vec![(worst, false), (source, true)],
            _ => Vec::new(),
        }
    }

    /// What someone brings up when the talk is of the news or of a topic: an item that they heard of lately, if any.
    pub(super) fn talking_point(
        &self,
        opinions: &OpinionRules,
        opener: CharacterId,
        subject: Option<Subject>,
    ) -> Option<Subject> {
        let items = match subject {
            None => (0..opinions.items.len()).collect(),
            Some(Subject::Topic(topic)) => opinions.topics[topic].items.clone(),
            Some(_) => return subject,
        };
        let heard_at = |item: usize| {
            let cell = self
                .facts()
                .cell(Key::personal(opinions.items[item].heard, opener))
                .filter(|_| self.has(opinions.items[item].heard, opener))?;
            Some((Reverse(cell.entries().last()?.step), item))
        };
        let (mut heard, draw): (Vec<_>, _) =
            (items.into_iter().filter_map(heard_at).collect(), self.draw_for("subject", opener));
        heard.sort_unstable();
        let fresh = draw.pick(&heard[..heard.len().min(FRESH_ITEMS)]).map(|own| Subject::Item(own.1));
        fresh.or(subject).or((!opinions.topics.is_empty()).then(|| Subject::Topic(draw.below(opinions.topics.len()))))
    }
}
