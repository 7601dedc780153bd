//! Daily life in a report: the map with trails, one person's day, and how each role spends its hours.

use std::collections::{BTreeMap, VecDeque};

use parlour::{Map, Whereabouts, World};

use super::chart::COLOURS;
use super::html::{escaped, gallery, section};
use crate::view::story::name;

/// How often everyone is looked at, and how many trails and colours there are.
const LOOKS_A_DAY: u32 = 1440;
/// The width of a bar, and of the labels to its left.
const BAR: f64 = 800.0;
const LABELS: f64 = 130.0;
const ROW: f64 = 20.0;

#[derive(Default)]
pub struct Days {
    /// The last day of one person of each role, the followed one first. Each look has its minute.
    trails: Vec<VecDeque<(u32, Whereabouts)>>,
    /// By role and by what they were doing: how many looks.
    hours: BTreeMap<String, BTreeMap<String, u64>>,
}

fn doing(own: &Whereabouts) -> &str {
    own.action.as_deref().unwrap_or(if own.moving { "walking" } else { "standing" })
}

/// Each thing that is done, with its share of the day, unless that would show as no hours at all.
fn noticeable(looks: &BTreeMap<String, u64>) -> impl Iterator<Item = (&String, f64)> {
    let all = looks.values().sum::<u64>() as f64;
    looks.iter().map(move |(deed, &count)| (deed, count as f64 / all)).filter(|own| 24.0 * own.1 >= 0.05)
}

fn figure(caption: &str, key: &str, (width, height): (f64, f64), body: &str) -> String {
    format!(
        "<figure class=\"wide\"><figcaption>{}</figcaption><div class=\"key\">{key}</div><svg viewBox=\"0 0 {width} {height}\">{body}</svg></figure>",
        escaped(caption)
    )
}

fn key<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.enumerate().map(|(at, name)| format!("<span><i class=\"c{at}\"></i>{}</span>", escaped(name))).collect()
}

/// A path over the cells of one letter, a run at a time.
fn cells(map: &Map, letter: u8) -> String {
    let mut path = String::new();
    for (y, row) in map.rows.iter().enumerate() {
        let mut x = 0;
        for run in row.as_bytes().chunk_by(|a, b| a == b) {
            path.extend((run[0] == letter).then(|| format!("M{x} {y}h{0}v1h-{0}z", run.len())));
            x += run.len();
        }
    }
    path
}

fn label(row: usize, text: &str) -> String {
    format!(
        "<text x=\"{}\" y=\"{}\" text-anchor=\"end\">{}</text>",
        LABELS - 6.0,
        (row as f64 + 0.65) * ROW,
        escaped(&text.replace('_', " "))
    )
}

/// `from` and `length` are shares of the whole bar.
fn block(row: usize, from: f64, length: f64, colour: usize, title: &str) -> String {
    let (x, y, width) = (LABELS + BAR * from, row as f64 * ROW + 2.0, (BAR * length).max(1.0));
    format!(
        "<rect class=\"dot c{colour}\" x=\"{x:.1}\" y=\"{y}\" width=\"{width:.1}\" height=\"{}\"><title>{}</title></rect>",
        ROW - 4.0,
        escaped(title)
    )
}

impl Days {
    pub fn observe(&mut self, world: &World, followed: Option<&str>) {
        let Some(time) =
            world.time().filter(|time| world.now() % i64::from((time.steps_a_day / LOOKS_A_DAY).max(1)) == 0)
        else {
            return;
        };
        let (mut everyone, is_first) = (world.whereabouts().unwrap_or_default(), self.trails.is_empty());
        everyone.sort_by_key(|own| Some(&*own.id) != followed);
        for own in everyone {
            let role = own.roles.first().map_or("others", String::as_str);
            if is_first && self.trails.len() < COLOURS && (own.roles.is_empty() || !self.hours.contains_key(role)) {
                self.trails.push(VecDeque::from([(time.minute, own.clone())]));
            }
            *self.hours.entry(role.to_owned()).or_default().entry(doing(&own).to_owned()).or_default() += 1;
            if let Some(trail) = self.trails.iter_mut().find(|trail| !is_first && trail[0].1.id == own.id) {
                trail.push_back((time.minute, own));
                trail.drain(
                    ..trail.len().saturating_sub((time.steps_a_day / (time.steps_a_day / LOOKS_A_DAY).max(1)) as usize),
                );
            }
        }
    }

    pub fn section(&self, world: &World) -> String {
        let Some((map, first)) = world.map().ok().zip(self.trails.first()) else { return String::new() };
        section(
            "Daily life",
            "Trails and the timeline cover the last day. Dots are where everyone ended.",
            &gallery([self.map(world, &map), timeline(world, first), self.hours()]),
        )
    }

    fn map(&self, world: &World, map: &Map) -> String {
        let mut body = format!(
            "<path class=\"water\" d=\"{}\"/><path class=\"wall\" d=\"{}\"/>",
            cells(map, b'~'),
            cells(map, b'#')
        );
        let (mut labels, mut named) = (String::new(), Vec::new());
        for place in &map.places {
            let squares: String = place.cells.iter().map(|(x, y)| format!("M{x} {y}h1v1h-1z")).collect();
            body += &format!("<path class=\"place\" d=\"{squares}\"><title>{}</title></path>", escaped(&place.name));
            if !named.contains(&&place.kind) {
                let [(left, top), (right, bottom)] = [place.cells[0], place.cells[place.cells.len() - 1]];
                labels += &format!(
                    "<text class=\"sign\" x=\"{}\" y=\"{}\">{}</text>",
                    f64::from(left + right + 1) / 2.0,
                    f64::from(top + bottom + 2) / 2.0,
                    escaped(&place.kind)
                );
                named.push(&place.kind);
            }
        }
        for Whereabouts { position: (x, y), .. } in world.whereabouts().unwrap_or_default() {
            body += &format!("<circle class=\"dot c7\" cx=\"{x}.5\" cy=\"{y}.5\" r=\"0.25\"/>");
        }
        for (at, trail) in self.trails.iter().enumerate().rev() {
            let mut points: Vec<_> = trail.iter().map(|own| own.1.position).collect();
            points.dedup();
            // Trails that share a street lie side by side.
            let aside = 0.15 + 0.1 * at as f64;
            let points: String = points
                .iter()
                .map(|&(x, y)| format!("{:.2},{:.2} ", f64::from(x) + aside, f64::from(y) + aside))
                .collect();
            body += &format!("<polyline class=\"trail c{at}\" points=\"{points}\"/>");
        }
        let title = |own: &Whereabouts| {
            std::iter::once(name(world, &own.id))
                .chain(own.roles.first().map(String::as_str))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let titles: Vec<_> = self.trails.iter().map(|trail| title(&trail[0].1)).collect();
        figure(
            "The map",
            &key(titles.iter().map(String::as_str)),
            (map.rows[0].len() as f64, map.rows.len() as f64),
            &(body + &labels),
        )
    }

    /// One row for each thing that is done, and one column for each role.
    fn hours(&self) -> String {
        let mut deeds: Vec<_> = self.hours.values().flat_map(noticeable).map(|own| own.0).collect();
        deeds.sort();
        deeds.dedup();
        let (column, mut body) = (1.0 / self.hours.len() as f64, String::new());
        deeds.iter().enumerate().for_each(|(row, deed)| body += &label(row + 1, deed));
        for (at, (role, looks)) in self.hours.iter().enumerate() {
            let from = at as f64 * column;
            body += &format!("<text x=\"{:.0}\" y=\"13\">{}</text>", LABELS + BAR * from, escaped(role));
            for (deed, share) in noticeable(looks) {
                let row = 1 + deeds.partition_point(|own| *own < deed);
                let length = 0.75 * column * (2.0 * share).min(1.0);
                body += &block(row, from, length, at % COLOURS, role);
                body += &format!(
                    "<text x=\"{:.0}\" y=\"{}\">{:.1}</text>",
                    LABELS + BAR * (from + length) + 4.0,
                    (row as f64 + 0.7) * ROW,
                    24.0 * share
                );
            }
        }
        figure("Hours in a day, by role", "", (LABELS + BAR, (deeds.len() + 1) as f64 * ROW), &body)
    }
}

/// One row for each goal, in the order in which they first come.
fn timeline(world: &World, trail: &VecDeque<(u32, Whereabouts)>) -> String {
    let (looks, mut goals, mut body, mut at) = (Vec::from_iter(trail), Vec::new(), String::new(), 0);
    let share = |at: usize| at as f64 / looks.len() as f64;
    for run in looks.chunk_by(|a, b| (&a.1.goal, doing(&a.1)) == (&b.1.goal, doing(&b.1))) {
        let ((minute, own), goal) = (run[0], run[0].1.goal.as_deref().unwrap_or("no goal"));
        if !goals.contains(&goal) {
            body += &label(goals.len(), goal);
            goals.push(goal);
        }
        let (row, colour) = (
            goals.iter().position(|own| *own == goal).unwrap_or(0),
            if own.action.is_some() {
                0
            } else if own.moving {
                1
            } else {
                2
            },
        );
        body += &block(
            row,
            share(at),
            share(run.len()),
            colour,
            &format!("{}:{:02} {}", minute / 60, minute % 60, doing(own)),
        );
        at += run.len();
    }
    let bottom = goals.len() as f64 * ROW;
    for at in
        (0..looks.len()).filter(|&at| at.checked_sub(1).is_none_or(|before| looks[before].0 / 120 != looks[at].0 / 120))
    {
        let (x, minute) = (LABELS + BAR * share(at), looks[at].0);
        body += &format!(
            "<path class=\"mark\" d=\"M{x:.0} 0v{bottom}\"/><text x=\"{x:.0}\" y=\"{}\" text-anchor=\"middle\">{}:{:02}</text>",
            bottom + 14.0,
            minute / 60,
            minute % 60
        );
    }
    figure(
        &format!("A day of {}, by goal", name(world, &looks[0].1.id)),
        &key(["acting", "walking", "standing"].into_iter()),
        (LABELS + BAR + 20.0, bottom + ROW),
        &body,
    )
}
