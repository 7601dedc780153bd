//! Checks scales, topics, sources and items, and what refers to them.

use std::collections::{BTreeMap, BTreeSet};

use parlour_model::{
    Layer, Link, Manner, Name, Opinions, Problem, Pursuit, Rating, Reach, Scale, Sort, SubjectSort, limits,
};

use super::names::{Shape, keep_first, unknown};
use super::{Checker, Context};

/// Turns a label into its position, on the first of the scales that has it. Any others that do must agree.
fn resolve<'a>(
    rating: &mut Option<Rating>,
    scales: impl Iterator<Item = &'a Scale> + Clone,
    problems: &mut Vec<Problem>,
) {
    let Some(Rating::Label(label)) = rating else { return };
    let position = |scale: &Scale| Some(scale.position(scale.labels.iter().position(|own| own.0.text == label.text)?));
    let positions: BTreeSet<_> = scales.clone().filter_map(position).collect();
    problems.extend(match positions.len() {
        0 => Some(unknown(label, "label on the scale", scales.flat_map(|scale| &scale.labels).map(|own| &own.0.text))),
        1 => None,
        _ => Some(
            Problem::error(label.span, "the scales put this label in different places")
                .help("give a number from -1 to 1"),
        ),
    });
    *rating = positions.first().copied().map(Rating::Number);
}

/// Takes out what is declared twice or refers to nothing, and turns labels into numbers.
pub(super) fn declare(opinions: &mut Opinions, problems: &mut Vec<Problem>) {
    let (mut subjects, what) = (BTreeSet::new(), "a topic, a source or an item");
    keep_first(&mut opinions.scales, |own| &own.name, "a scale", &mut BTreeSet::new(), problems);
    keep_first(&mut opinions.topics, |own| &own.name, what, &mut subjects, problems);
    keep_first(&mut opinions.sources, |own| &own.name, what, &mut subjects, problems);
    keep_first(&mut opinions.items, |own| &own.name, what, &mut subjects, problems);
    for scale in &opinions.scales {
        keep_first(&mut scale.labels.clone(), |own| &own.0, "a label on this scale", &mut BTreeSet::new(), problems);
    }
    let mut scale_of = BTreeMap::new();
    for topic in &opinions.topics {
        match (opinions.scale_of(topic), &topic.scale) {
            (Some(scale), _) => drop(scale_of.insert(topic.name.text.clone(), scale)),
            (None, Some(name)) => {
                problems.push(unknown(name, "scale", opinions.scales.iter().map(|own| &own.name.text)))
            }
            (None, None) => problems.push(
                Problem::error(topic.name.span, "this world has several scales, and this topic names none")
                    .help("add one after its name, as in `on politics`, or in a table with `scale is politics`"),
            ),
        }
    }
    let Opinions { scales, topics, sources, items, .. } = opinions;
    let declared: BTreeSet<_> = topics.iter().map(|topic| topic.name.text.clone()).collect();
    topics.retain(|topic| scale_of.contains_key(&topic.name.text));
    sources.iter_mut().for_each(|source| resolve(&mut source.rating, scales.iter(), problems));
    let known: BTreeSet<_> = sources.iter().map(|source| &source.name.text).collect();
    if let Some(extra) = items.get(limits::ROWS) {
        problems.push(Problem::fatal(extra.name.span, format!("a world may have {} items at most", limits::ROWS)));
    }
    items.retain_mut(|item| {
        let Some(&scale) = scale_of.get(&item.topic.text) else {
            problems.extend((!declared.contains(&item.topic.text)).then(|| unknown(&item.topic, "topic", &declared)));
            return false;
        };
        for review in &mut item.reviews {
            resolve(&mut review.rating, std::iter::once(&scales[scale]), problems);
            let missing = review.source.take_if(|source| !known.contains(&source.text));
            problems.extend(missing.map(|source| unknown(&source, "source", known.iter().copied())));
        }
        true
    });
}

impl Checker<'_> {
    pub(super) fn opinions(&mut self, opinions: &mut Opinions) {
        let Opinions { scales, topics, sources, items, habits, .. } = opinions;
        if !topics.is_empty() || !sources.is_empty() {
            self.used.add(Layer::Opinions);
        }
        let labels = scales.iter_mut().flat_map(|scale| &mut scale.labels).map(|label| &mut label.1);
        let called = topics.iter_mut().map(|own| &mut own.called).chain(sources.iter_mut().map(|own| &mut own.called));
        labels.chain(called).chain(items.iter_mut().map(|own| &mut own.called)).for_each(|text| self.plain_text(text));
        let is_tie = |shape: &Shape| {
            shape.reach == Reach::Directed
                && shape.members.is_empty()
                && matches!(shape.sort, Sort::Trait | Sort::Status)
        };
        let ties = self.names.facts.iter().filter(|own| is_tie(own.1)).map(|own| own.0);
        if let Some(name) = habits.parents.take_if(|name| !ties.clone().any(|own| *own == name.text)) {
            self.report(unknown(&name, "directed trait or status", ties));
        }
    }

    fn subject(&mut self, name: &Name, sorts: &[SubjectSort], what: &str) -> bool {
        let is_known = self.names.subjects.get(&name.text).is_some_and(|sort| sorts.contains(sort));
        if !is_known {
            self.report(unknown(
                name,
                what,
                self.names.subjects.iter().filter(|own| sorts.contains(own.1)).map(|own| own.0),
            ));
        }
        is_known
    }

    pub(super) fn view(&mut self, link: Link, subject: &Name) -> Option<Shape> {
        use SubjectSort::{Item, Source, Topic};
        let (sorts, what): (&[_], _) = match link {
            Link::Attitude => (&[Topic, Item, Source], "topic, item or source"),
            Link::Opinion | Link::Uncertainty => (&[Topic, Item], "topic or item"),
            Link::Subscribes => (&[Source], "source"),
            Link::Heard => (&[Item], "item"),
            _ => (&[Topic], "topic"),
        };
        self.subject(subject, sorts, what).then(|| Shape::of(&link.view_of(subject.clone())))
    }

    pub(super) fn group_label(&mut self, label: &Name, topic: &Name) {
        if self.view(Link::Group, topic).is_some()
            && let Some(labels) = self.names.labels.get(&topic.text).filter(|labels| !labels.contains(&label.text))
        {
            let mut problem = unknown(label, "label on this topic's scale", labels);
            problem.help.get_or_insert_with(|| format!("choose from: {}", labels.join(", ")));
            self.report(problem);
        }
    }

    /// `principals` is how many roles the scene has, and backstory has none.
    pub(super) fn pursuit(
        &mut self,
        Pursuit { subject, manner, span }: &Pursuit,
        context: &Context,
        principals: usize,
    ) {
        let link = match manner {
            Manner::Read(who) => {
                self.person(who, context, *span);
                Link::Attitude
            }
            Manner::Discuss { others, .. } => {
                others.iter().for_each(|others| self.audience(others, context));
                Link::Opinion
            }
        };
        subject.iter().for_each(|subject| drop(self.view(link, subject)));
        if principals == 0 && context.roles.is_empty() {
            let help = "nobody has views yet in the backstory; set them under `at start`";
            self.report(Problem::error(*span, "reading and discussing need a scene with roles").help(help));
        } else if self.names.labels.is_empty() && subject.is_none() {
            self.report(Problem::error(*span, "this world has no topics").help("declare one, as in `topic bridge`"));
        }
    }
}
