//! Where the whole cast stands on each topic, over time.

use parlour::{Opinions, Topic, World};

use super::chart::{Chart, Series, numbered_scale, worded_scale};
use super::html::{gallery, section};

const MOST_TOPICS: usize = 6;
/// How many people have a line of their own.
const FOLLOWED: usize = 60;
/// Past this many samples, every other one is dropped and they are taken half as often.
const MOST_SAMPLES: usize = 160;

struct Sample {
    step: i64,
    attitudes: Vec<(String, f64)>,
    polarisation: f64,
    gap: f64,
    /// The share of people in the group of each label.
    shares: Vec<f64>,
}

#[derive(Default)]
pub struct Population {
    topics: Vec<(Topic, Vec<Sample>)>,
    topic_count: usize,
    thinnings: u32,
}

impl Sample {
    fn new(step: i64, Opinions { topic, views, polarisation, gap, .. }: Opinions) -> Self {
        let share = |label| {
            views.iter().filter(|own| own.group.as_ref() == Some(label)).count() as f64 / views.len().max(1) as f64
        };
        let followed = views.iter().step_by(views.len().div_ceil(FOLLOWED).max(1));
        let attitudes = followed.map(|own| (own.name.clone(), own.attitude)).collect();
        Self { step, attitudes, polarisation, gap, shares: topic.scale.iter().map(share).collect() }
    }
}

fn charts(topic: &Topic, samples: &[&Sample]) -> [Chart; 3] {
    let series = |name: &str, colour, value: &dyn Fn(&Sample) -> Option<f64>| Series {
        name: name.to_owned(),
        colour,
        points: samples.iter().filter_map(|sample| Some((sample.step as f64, value(sample)?))).collect(),
        ..Series::default()
    };
    let chart = |what: &str, scale, series| Chart {
        title: format!("{}: {what}", topic.name),
        across: "turn",
        scale,
        series,
        ..Chart::default()
    };
    let person = |(name, first): &(String, f64)| {
        let attitude = |sample: &Sample| sample.attitudes.iter().find(|own| own.0 == *name).map(|own| own.1);
        Series { faint: true, ..series("", usize::from(*first < 0.0), &attitude) }
    };
    let measures = vec![
        series("polarisation", 0, &|own| Some(own.polarisation)),
        series("gap between private and public", 1, &|own| Some(own.gap)),
    ];
    let groups =
        topic.scale.iter().enumerate().map(|(at, label)| series(label, at, &|own| own.shares.get(at).copied()));
    [
        chart(
            "private attitudes",
            worded_scale(&topic.scale),
            samples.iter().take(1).flat_map(|first| &first.attitudes).map(person).collect(),
        ),
        chart("polarisation", numbered_scale(0.0, 1.0), measures),
        chart(
            "each group's share",
            numbered_scale(0.0, 1.0),
            groups.filter(|own| own.points.iter().any(|point| point.1 > 0.0)).collect(),
        ),
    ]
}

impl Population {
    pub fn observe(&mut self, world: &World) {
        if self.topics.is_empty() {
            let topics = world.topics();
            self.topic_count = topics.len();
            self.topics = topics.into_iter().take(MOST_TOPICS).map(|topic| (topic, Vec::new())).collect();
        }
        let (interval, mut thinned) = (1 << self.thinnings, false);
        for (topic, samples) in &mut self.topics {
            if samples.last().is_none_or(|last| world.now() >= last.step + interval) {
                samples.extend(world.opinions(&topic.id).map(|own| Sample::new(world.now(), own)));
            }
            if samples.len() > MOST_SAMPLES {
                (*samples, thinned) = (std::mem::take(samples).into_iter().step_by(2).collect(), true);
            }
        }
        self.thinnings += u32::from(thinned);
    }

    pub fn section(&self, world: &World) -> String {
        let figures = self.topics.iter().filter(|own| own.1.len() > 1).flat_map(|(topic, samples)| {
            let last = world.opinions(&topic.id).ok().map(|own| Sample::new(world.now(), own));
            charts(topic, &samples.iter().chain(&last).collect::<Vec<_>>()).map(|chart| chart.figure())
        });
        let which = if self.topic_count > MOST_TOPICS {
            format!("The first {MOST_TOPICS} topics, of {}. ", self.topic_count)
        } else {
            String::new()
        };
        let note = format!(
            "{which}Up to {FOLLOWED} people have a line, coloured by the side that they began on. Polarisation is the standard deviation of everyone's attitudes."
        );
        section("Opinions", &note, &gallery(figures))
    }
}
