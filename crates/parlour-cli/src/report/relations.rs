//! The four variables of each relation over time, as in figure 4 of Ochs, Sabouret and Corruble.

use std::collections::BTreeMap;

use parlour::{Event, Value, World};

use super::chart::{Chart, Mark, Series, numbered_scale};
use super::html::{gallery, section};
use crate::view::story::name;

const VARIABLES: [&str; 4] = ["liking", "dominance", "familiarity", "solidarity"];
const MOST_CHARTS: usize = 12;
/// Past this many shifts of one relation, every other one is dropped.
const MOST_SHIFTS: usize = 400;

/// The variables that one scene moved: what each was, and what it became.
struct Shift {
    step: i64,
    scene: (u64, String),
    moved: [Option<(f64, f64)>; 4],
}

#[derive(Default)]
struct History {
    shifts: Vec<Shift>,
    distance: f64,
}

#[derive(Default)]
pub struct Relations(BTreeMap<(String, String), History>);

impl Shift {
    /// Takes in a later shift.
    fn absorb(&mut self, later: Self) {
        let moved = std::array::from_fn(|at| match (self.moved[at], later.moved[at]) {
            (Some(first), Some(last)) => Some((first.0, last.1)),
            (first, last) => first.or(last),
        });
        *self = Self { moved, ..later };
    }
}

impl History {
    fn add(&mut self, shift: Shift) {
        match self.shifts.last_mut().filter(|last| last.scene.0 == shift.scene.0) {
            Some(last) => last.absorb(shift),
            None => self.shifts.push(shift),
        }
        if self.shifts.len() > MOST_SHIFTS {
            let mut all = std::mem::take(&mut self.shifts).into_iter();
            while let Some(mut first) = all.next() {
                all.next().into_iter().for_each(|second| first.absorb(second));
                self.shifts.push(first);
            }
        }
    }

    /// A turn's changes are drawn at its end, so that the first point is how things stood before.
    fn series(&self, variable: usize, unmoved: f64, (first, last): (i64, i64)) -> Series {
        let mut value = self.shifts.iter().find_map(|shift| shift.moved[variable]).map_or(unmoved, |moved| moved.0);
        let mut points = vec![(first as f64, value)];
        for shift in &self.shifts {
            let step = shift.step as f64;
            points.extend(points.last().is_some_and(|point| point.0 < step).then_some((step, value)));
            value = shift.moved[variable].map_or(value, |moved| moved.1);
            points.pop_if(|point| point.0 > step);
            points.push((step + 1.0, value));
        }
        points.extend(points.last().is_some_and(|point| point.0 < last as f64).then_some((last as f64, value)));
        Series { name: VARIABLES[variable].to_owned(), colour: variable, points, ..Series::default() }
    }
}

impl Relations {
    /// `scene` is the event that this one came of, or this one itself.
    pub fn observe(&mut self, event: &Event, scene: &(u64, String)) {
        for change in &event.changes {
            if let Some(variable) = VARIABLES.iter().position(|name| *name == change.name)
                && let ([from, to], Value::Number(before), Value::Number(after)) =
                    (&change.people[..], change.before, change.after)
            {
                let history = self.0.entry((from.clone(), to.clone())).or_default();
                let moved = std::array::from_fn(|at| (at == variable).then_some((before, after)));
                history.distance += (after - before).abs();
                history.add(Shift { step: event.step, scene: scene.clone(), moved });
            }
        }
    }

    pub fn section(&self, world: &World, steps: (i64, i64)) -> String {
        let mut pairs: Vec<_> =
            self.0.iter().filter_map(|(pair, own)| Some((pair, own, world.relation(&pair.0, &pair.1).ok()?))).collect();
        pairs.sort_by(|a, b| b.1.distance.total_cmp(&a.1.distance));
        let charts = pairs.iter().take(MOST_CHARTS).map(|((from, to), history, now)| {
            let now = [now.liking, now.dominance, now.familiarity, now.solidarity];
            let mark =
                |shift: &Shift| Mark { x: shift.step as f64 + 1.0, event: shift.scene.0, text: shift.scene.1.clone() };
            Chart {
                title: format!("{} toward {}", name(world, from), name(world, to)),
                across: "turn",
                scale: numbered_scale(-1.0, 1.0),
                series: (0..4).map(|variable| history.series(variable, now[variable], steps)).collect(),
                marks: history.shifts.iter().map(mark).collect(),
                ..Chart::default()
            }
            .figure()
        });
        let which = match pairs.len() > MOST_CHARTS {
            true => format!("The {MOST_CHARTS} that moved most, of {}. ", pairs.len()),
            false => String::new(),
        };
        section(
            "Relations",
            &format!("{which}The numbers along the top are the events that moved them."),
            &gallery(charts),
        )
    }
}
