//! Topics, sources and items, with their names resolved. Each list is in an order that owes nothing to the author's.

use std::collections::BTreeMap;

use parlour_core::KindId;
use parlour_model::{
    self as model, GENERAL_BIAS, Layer, Link, Name, Problem, Rating, Renamed, Span, THRESHOLDS, World, stable_hash,
};
use parlour_rules::{Scope, Term, Vocabulary};

use super::Onlookers;
use super::compile::Compiler;

#[derive(Clone, Copy, Debug)]
pub struct ViewKinds {
    pub attitude: KindId,
    pub opinion: KindId,
    pub uncertainty: KindId,
}

#[derive(Debug)]
pub struct Topic {
    pub view: ViewKinds,
    pub bias: KindId,
    pub knowledge: KindId,
    pub group: KindId,
    pub scale: usize,
    pub(crate) items: Vec<usize>,
}

#[derive(Debug)]
pub struct Source {
    pub regard: KindId,
    pub subscribes: KindId,
    /// Its own rating or, with none, the mean of those that it gives.
    pub(crate) rating: f64,
    pub(crate) reviews: Vec<Review>,
    pub(crate) topics: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Review {
    pub item: usize,
    pub source: Option<usize>,
    /// The item's own rating, or else its source's.
    pub rating: Option<f64>,
}

#[derive(Debug)]
pub struct Item {
    pub view: ViewKinds,
    pub heard: KindId,
    pub topic: usize,
    /// Never empty.
    pub(crate) reviews: Vec<Review>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Topic(usize),
    Source(usize),
    Item(usize),
}

#[derive(Debug)]
pub struct OpinionRules {
    pub topics: Vec<Topic>,
    pub sources: Vec<Source>,
    pub items: Vec<Item>,
    pub(crate) bias: KindId,
    pub(crate) thresholds: [KindId; 2],
    pub(crate) parents: Option<KindId>,

    subjects: BTreeMap<String, Subject>,
}

#[derive(Debug)]
pub(crate) struct Pursuit {
    pub subject: Option<String>,
    pub manner: Manner,
}

#[derive(Debug)]
pub(crate) enum Manner {
    Read(Term),
    Discuss { rounds: u32, others: Option<Onlookers>, most: usize },
}

fn in_order<'a, T>(model: &World, all: &'a [T], name: impl Fn(&T) -> &Name) -> Vec<&'a T> {
    let mut sorted: Vec<_> = all.iter().collect();
    sorted.sort_by_cached_key(|own| stable_hash(model.original_name(Renamed::Subject, &name(own).text)));
    sorted
}

fn number(rating: &Option<Rating>) -> Option<f64> {
    rating.as_ref().and_then(Rating::number).map(|rating| rating.to_f64())
}

impl OpinionRules {
    pub(super) fn new(model: &World, vocabulary: &Vocabulary) -> Result<Option<Self>, Problem> {
        if !model.layers.has(Layer::Opinions) {
            return Ok(None);
        }
        let (written, stock) = (&model.opinions, |name| vocabulary.fact(&Name::new(name, Span::NOWHERE)));
        let mut this = Self {
            topics: Vec::new(),
            sources: Vec::new(),
            items: Vec::new(),
            bias: stock(GENERAL_BIAS)?,
            thresholds: [stock(THRESHOLDS[0])?, stock(THRESHOLDS[1])?],
            parents: match &written.habits.parents {
                Some(name) => Some(vocabulary.fact(name)?),
                None => model.lives.as_ref().and(super::Fates::new(model, vocabulary).parent),
            },

            subjects: BTreeMap::new(),
        };
        this.add_subjects(model, vocabulary)?;
        Ok(Some(this))
    }

    fn add_subjects(&mut self, model: &World, vocabulary: &Vocabulary) -> Result<(), Problem> {
        let (written, kind) = (&model.opinions, |link, name| vocabulary.link(link, name));
        let view = |name| {
            Ok(ViewKinds {
                attitude: kind(Link::Attitude, name)?,
                opinion: kind(Link::Opinion, name)?,
                uncertainty: kind(Link::Uncertainty, name)?,
            })
        };
        for model::Topic { name, .. } in in_order(model, &written.topics, |own| &own.name) {
            self.subjects.insert(name.text.clone(), Subject::Topic(self.topics.len()));
            let (bias, knowledge, group) =
                (kind(Link::Bias, name)?, kind(Link::Knowledge, name)?, kind(Link::Group, name)?);
            let scale = vocabulary.scale_of(name).unwrap_or_default();
            self.topics.push(Topic { view: view(name)?, bias, knowledge, group, scale, items: Vec::new() });
        }
        let sources = in_order(model, &written.sources, |own| &own.name);
        for model::Source { name, .. } in &sources {
            self.subjects.insert(name.text.clone(), Subject::Source(self.sources.len()));
            let (regard, subscribes) = (kind(Link::Attitude, name)?, kind(Link::Subscribes, name)?);
            self.sources.push(Source { regard, subscribes, rating: 0.0, reviews: Vec::new(), topics: Vec::new() });
        }
        for model::Item { name, topic, reviews, .. } in in_order(model, &written.items, |own| &own.name) {
            let (Some(Subject::Topic(topic)), item) = (self.subject(&topic.text), self.items.len()) else { continue };
            let review = |own: &model::Review| {
                let source = match own.source.as_ref().and_then(|source| self.subject(&source.text)) {
                    Some(Subject::Source(source)) => Some(source),
                    _ => None,
                };
                Review { item, source, rating: number(&own.rating).or_else(|| number(&sources[source?].rating)) }
            };
            let mut reviews: Vec<_> = reviews.iter().map(review).collect();
            reviews.sort_by_key(|review| review.source);
            reviews.extend(reviews.is_empty().then_some(Review { item, source: None, rating: None }));
            for (review, source) in reviews.iter().filter_map(|review| Some((review, review.source?))) {
                self.sources[source].reviews.push(*review);
                self.sources[source].topics.push(topic);
            }
            self.topics[topic].items.push(item);
            self.subjects.insert(name.text.clone(), Subject::Item(item));
            self.items.push(Item { view: view(name)?, heard: kind(Link::Heard, name)?, topic, reviews });
        }
        for (source, written) in self.sources.iter_mut().zip(sources) {
            let given = || source.reviews.iter().filter_map(|review| review.rating);
            source.rating = number(&written.rating).unwrap_or(given().sum::<f64>() / given().count().max(1) as f64);
            source.topics.sort_unstable();
            source.topics.dedup();
        }
        Ok(())
    }

    pub fn subject(&self, name: &str) -> Option<Subject> {
        self.subjects.get(name).copied()
    }

    /// The views of a topic or an item, and its topic.
    pub fn viewed(&self, subject: Subject) -> Option<(ViewKinds, &Topic)> {
        match subject {
            Subject::Topic(topic) => Some((self.topics[topic].view, &self.topics[topic])),
            Subject::Item(item) => Some((self.items[item].view, &self.topics[self.items[item].topic])),
            Subject::Source(_) => None,
        }
    }
}

impl Compiler<'_> {
    pub(super) fn pursuit(&mut self, written: &model::Pursuit, scope: &Scope) -> Result<Pursuit, Problem> {
        let manner = match &written.manner {
            model::Manner::Read(who) => Manner::Read(scope.term(who)?),
            model::Manner::Discuss { rounds, others, most } => {
                let others = others.as_ref().map(|others| self.onlookers(others, scope)).transpose()?.flatten();
                Manner::Discuss { rounds: *rounds, others, most: *most as usize }
            }
        };
        Ok(Pursuit { subject: written.subject.as_ref().map(|name| name.text.clone()), manner })
    }
}
