//! A discussion round by round: what each person says and thinks, how sure they are, and the clusters.

use parlour::{Event, View, World};

use super::chart::{Chart, Series, worded_scale};
use crate::view::story::name;

/// In a larger meeting, nobody is named and only what is said is drawn.
const MOST_NAMED: usize = 12;
/// How far to each side of an attitude the shading of full uncertainty reaches.
const SHADING: f64 = 0.15;

pub const KEY: &str = "In each discussion's chart, a solid line is what someone says and a dotted one what they think. \
                       The shading is as wide as they are unsure, and the rings are the clusters that each round began with.";

pub fn figure(world: &World, event: &Event) -> Option<String> {
    let (discussion, topic) =
        (event.discussion.as_ref().filter(|own| !own.rounds.is_empty())?, world.topic_of(event.name.as_ref()?).ok()?);
    let states: Vec<&[View]> =
        std::iter::once(&discussion.start[..]).chain(discussion.rounds.iter().map(|round| &round.views[..])).collect();
    let mut chart = Chart { title: topic.name, across: "round", scale: worded_scale(&topic.scale), ..Chart::default() };
    for (colour, first) in discussion.start.iter().enumerate() {
        let own = || states.iter().zip(0..).map(move |(views, round)| (f64::from(round), &views[colour]));
        let points = |value: fn(&View) -> f64| own().map(|(round, view)| (round, value(view))).collect();
        if discussion.start.len() > MOST_NAMED {
            chart.series.push(Series {
                colour: usize::from(first.attitude < 0.0),
                faint: true,
                points: points(|view| view.opinion),
                ..Series::default()
            });
            continue;
        }
        chart.series.push(Series { colour, dashed: true, points: points(|view| view.attitude), ..Series::default() });
        chart.series.push(Series {
            name: name(world, &first.name).to_owned(),
            colour,
            points: points(|view| view.opinion),
            ..Series::default()
        });
        let band = |(round, view): (f64, &View)| {
            [round, view.attitude - SHADING * view.uncertainty, view.attitude + SHADING * view.uncertainty]
        };
        chart.bands.push((colour, own().map(band).collect()));
    }
    for ((round, before), number) in discussion.rounds.iter().zip(&states).zip(0..) {
        let said: std::collections::BTreeMap<_, _> = before.iter().map(|view| (&view.name, view.opinion)).collect();
        for cluster in &round.clusters {
            let opinions = || cluster.iter().filter_map(|member| said.get(member).copied());
            chart.rings.push([f64::from(number), opinions().fold(1.0, f64::min), opinions().fold(-1.0, f64::max)]);
        }
    }
    Some(chart.figure())
}
