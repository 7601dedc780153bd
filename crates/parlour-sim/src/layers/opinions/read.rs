//! Reading, and what a view of an item does to the views of its topic and its source.

use std::cmp::Reverse;

use parlour_core::{CharacterId, EventId, Key, Stream, Viewpoint};
use parlour_mind::views::{WORTH_TAKING, regard_after};
use parlour_model::{Operation, narration};
use parlour_rules::Binding;

use super::{Stance, Writes, bias, credit_to, evidence_of, is_written, set, set_stance, stance};
use crate::commit::Occasion;
use crate::program::{OpinionRules, Review, Subject};
use crate::record::{Gist, Happening};
use crate::text::discussions::{Remark, remarks_as_lines, title};
use crate::view::View;

/// People bring up one of this many items that they heard of last.
const FRESH_ITEMS: usize = 3;

/// What reading or discussing comes to.
#[derive(Default)]
pub(super) struct Upshot {
    pub writes: Writes,
    pub remarks: Vec<Remark>,
}

fn draw_for(view: View, purpose: &str, person: CharacterId) -> Stream {
    view.mix_people(view.stream(purpose).with(view.next_event().0.into()), [person])
}

/// One of some reviews, from a source that the reader takes if there is any, and new to them if there is any.
pub(super) fn pick_review(
    view: View,
    rules: &OpinionRules,
    reader: CharacterId,
    mut reviews: Vec<Review>,
) -> Option<Review> {
    let is_taken =
        |review: &Review| review.source.is_some_and(|source| view.has(rules.sources[source].subscribes, reader));
    let is_new = |review: &Review| !view.has(rules.items[review.item].heard, reader);
    for is_better in [&is_taken as &dyn Fn(&Review) -> bool, &is_new] {
        if reviews.iter().any(is_better) {
            reviews.retain(is_better);
        }
    }
    draw_for(view, "reading", reader).pick(&reviews).copied()
}

/// With no subject it is the news.
pub(crate) fn read_about(
    view: View,
    reader: CharacterId,
    subject: Option<Subject>,
    cause: Option<EventId>,
) -> Option<Occasion> {
    let rules = super::rules(view.program).filter(|_| !view.is_asleep(reader))?;
    let reviews_of = |item: usize| rules.items[item].reviews.iter().copied();
    let reviews = match subject {
        Some(Subject::Item(item)) => reviews_of(item).collect(),
        Some(Subject::Source(source)) => rules.sources[source].reviews.clone(),
        Some(Subject::Topic(topic)) => rules.topics[topic].items.iter().copied().flat_map(reviews_of).collect(),
        None => {
            let taken: Vec<_> = rules
                .sources
                .iter()
                .filter(|source| !source.reviews.is_empty() && view.has(source.subscribes, reader))
                .collect();
            match draw_for(view, "source", reader).pick(&taken) {
                Some(source) => source.reviews.clone(),
                None => (0..rules.items.len()).flat_map(reviews_of).collect(),
            }
        }
    };
    Some(read_review(view, rules, reader, pick_review(view, rules, reader, reviews)?, cause))
}

pub(super) fn read_review(
    view: View,
    rules: &OpinionRules,
    reader: CharacterId,
    review: Review,
    cause: Option<EventId>,
) -> Occasion {
    let (item, source) = (&rules.items[review.item], review.source.map(|source| &rules.sources[source]));
    let (topic, before) = (&rules.topics[item.topic], stance_on_item(view, rules, review.item, reader));
    let regard = source.map_or(0.0, |source| view.score(source.regard, reader));
    let mut upshot = Upshot::default();
    upshot.realign(
        view,
        rules,
        reader,
        review,
        review.rating.map_or(before, |rating| before.after_reading(rating, regard)),
    );
    let of_source = source.into_iter().flat_map(|source| [source.regard, source.subscribes]);
    let grounds = [rules.bias, topic.bias, topic.view.attitude].into_iter().chain(of_source);
    let gist = Gist::handed(narration::READ, [title(view, item.view, source.map(|source| source.regard), true)]);
    Occasion {
        writes: upshot.writes,
        evidence: grounds.filter_map(|kind| evidence_of(view, kind, reader)).collect(),
        causes: cause.into_iter().collect(),
        lines: remarks_as_lines(view, &upshot.remarks),
        credit: credit_to(view.program, item.heard),
        ..Occasion::new(Happening::Reading, Binding::of([reader]), gist)
    }
}

/// Someone's view of an item or, if they have formed none, what they would expect to think.
pub(super) fn stance_on_item(view: View, rules: &OpinionRules, item: usize, person: CharacterId) -> Stance {
    let (kinds, topic) = (rules.items[item].view, rules.items[item].topic);
    let expected = stance(view, rules.topics[topic].view, person).prejudice(bias(view, rules, topic, person));
    let held = |kind| is_written(view, kind, person).then(|| view.score(kind, person));
    Stance {
        attitude: held(kinds.attitude).unwrap_or(expected.attitude),
        opinion: held(kinds.opinion).or_else(|| held(kinds.attitude)).unwrap_or(expected.opinion),
        uncertainty: held(kinds.uncertainty).unwrap_or(expected.uncertainty),
    }
}

impl Upshot {
    /// Adds a new view of an item, and all that follows from it.
    pub fn realign(&mut self, view: View, rules: &OpinionRules, person: CharacterId, review: Review, new: Stance) {
        let item = &rules.items[review.item];
        let topic = &rules.topics[item.topic];
        let knowledge = view.score(topic.knowledge, person);
        self.writes.extend(set_stance(item.view, person, new));
        self.writes.extend(set_stance(topic.view, person, stance(view, topic.view, person).realigned(new, knowledge)));
        if !view.has(item.heard, person) {
            self.writes.push((Key::personal(item.heard, person), Operation::START));
            self.writes.push(set(topic.knowledge, person, knowledge + 1.0));
        }
        let Some((source, rating)) = review.source.zip(review.rating) else { return };
        let regard = regard_after(view.score(rules.sources[source].regard, person), rating, new.attitude);
        self.writes.push(set(rules.sources[source].regard, person, regard));
        for (source, takes) in subscription_changes(view, rules, person, source, regard) {
            let kind = rules.sources[source].subscribes;
            let (operation, phrase) =
                if takes { (Operation::START, "subscribed") } else { (Operation::End, "unsubscribed") };
            self.writes.push((Key::personal(kind, person), operation));
            self.remarks.push(Remark::new(phrase, person, view.program.lexicon.kind_name(kind), ""));
        }
    }
}

/// The sources that someone takes up and drops, when their regard for one has come to this.
fn subscription_changes(
    view: View,
    rules: &OpinionRules,
    person: CharacterId,
    source: usize,
    regard: f64,
) -> Vec<(usize, bool)> {
    let habits = &view.program.model.opinions.habits;
    let takes = |at: &usize| view.has(rules.sources[*at].subscribes, person);
    if habits.partisan && takes(&source) && regard <= -WORTH_TAKING {
        return vec![(source, false)];
    } else if !habits.partisan || takes(&source) || regard < WORTH_TAKING {
        return Vec::new();
    }
    let taken: Vec<_> =
        (0..rules.sources.len()).filter(takes).map(|at| (view.score(rules.sources[at].regard, person), at)).collect();
    match taken.iter().min_by(|one, other| one.0.total_cmp(&other.0)) {
        _ if taken.len() < habits.subscriptions as usize => vec![(source, true)],
        Some(&(least, worst)) if regard >= least + WORTH_TAKING => vec![(worst, false), (source, true)],
        _ => Vec::new(),
    }
}

/// What someone brings up when the talk is of the news or of a topic: an item that they heard of lately, if any.
pub(super) fn talking_point(
    view: View,
    rules: &OpinionRules,
    opener: CharacterId,
    subject: Option<Subject>,
) -> Option<Subject> {
    let items = match subject {
        None => (0..rules.items.len()).collect(),
        Some(Subject::Topic(topic)) => rules.topics[topic].items.clone(),
        Some(_) => return subject,
    };
    let heard_at = |item: usize| {
        let kind = rules.items[item].heard;
        let cell = view.facts().cell(Key::personal(kind, opener)).filter(|_| view.has(kind, opener))?;
        Some((Reverse(cell.entries().last()?.step), item))
    };
    let (mut heard, draw): (Vec<_>, _) =
        (items.into_iter().filter_map(heard_at).collect(), draw_for(view, "subject", opener));
    heard.sort_unstable();
    let fresh = draw.pick(&heard[..heard.len().min(FRESH_ITEMS)]).map(|&(_, item)| Subject::Item(item));
    fresh.or(subject).or((!rules.topics.is_empty()).then(|| Subject::Topic(draw.below(rules.topics.len()))))
}
