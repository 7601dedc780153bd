//! The page of a history: a timeline, the chronicle, and family trees.

use std::collections::BTreeMap;

use parlour::{Entry, History, World};

use super::family_tree::family_tree;
use super::html::{self, escaped, section};
use crate::view::chronicle::{Chronicle, Part};

pub(super) const ROW: f64 = 22.0;
const WIDTH: f64 = 1000.0;
const HEIGHT_OF_THE_CENSUS: f64 = 110.0;
const HEIGHT_OF_THE_BARS: f64 = 50.0;

/// The years, from left to right.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    first: i64,
    last: i64,
    left: f64,
    right: f64,
}

impl Axis {
    /// The room for the years' labels.
    pub const TOP: f64 = 16.0;

    /// With the room that is left for words on either side.
    pub fn new(first: i64, last: i64, before: f64, after: f64) -> Self {
        Self { first, last: last.max(first + 1), left: before + 16.0, right: WIDTH - after - 16.0 }
    }

    pub fn x(self, year: i64) -> f64 {
        self.left + (self.right - self.left) * (year - self.first) as f64 / (self.last - self.first) as f64
    }

    /// A drawing with the years ruled behind it.
    pub fn svg(self, title: &str, height: f64, marks: &str) -> String {
        let apart =
            [1, 2, 5, 10, 20, 50].into_iter().find(|apart| (self.last - self.first) / apart <= 14).unwrap_or(100);
        let (height, mut grid) = (height + Self::TOP, String::new());
        for year in (self.first..=self.last).filter(|year| year % apart == 0) {
            let x = self.x(year);
            grid += &format!(
                "<path class=\"grid\" d=\"M{x:.1} {}V{height}\"/><text x=\"{x:.1}\" y=\"11\" text-anchor=\"middle\">{year}</text>",
                Self::TOP
            );
        }
        format!(
            "<figure class=\"years\"><svg viewBox=\"0 0 {WIDTH} {height}\" role=\"img\" aria-label=\"{}\">{grid}{marks}</svg></figure>",
            escaped(title)
        )
    }
}

fn row_label(text: &str, y: f64) -> String {
    format!("<text class=\"who\" x=\"0\" y=\"{}\">{}</text>", y + 4.0, escaped(text))
}

/// How many were living, over each year's births and deaths.
fn census(history: &History, axis: Axis) -> String {
    let most = history.years.iter().map(|year| year.living).max().unwrap_or(0).max(1);
    let (floor, mut marks, mut line) = (Axis::TOP + HEIGHT_OF_THE_CENSUS, String::new(), String::new());
    let y = |count: usize| floor - (HEIGHT_OF_THE_CENSUS - 12.0) * count as f64 / most as f64;
    let busiest = history.years.iter().map(|year| year.births.max(year.deaths)).max().unwrap_or(0).max(1);
    let half = (axis.x(1) - axis.x(0)) / 2.0;
    for year in &history.years {
        line +=
            &format!("{}{:.1} {:.1}", if line.is_empty() { 'M' } else { 'L' }, axis.x(year.year + 1), y(year.living));
        for (count, what, colour, offset) in [(year.births, "born", 2, 0.0), (year.deaths, "died", 0, half)] {
            let height = HEIGHT_OF_THE_BARS * count as f64 / busiest as f64;
            marks += &format!(
                "<rect class=\"dot c{colour}\" x=\"{:.1}\" y=\"{:.1}\" width=\"{:.1}\" height=\"{:.1}\"><title>{}: {count} {what}</title></rect>",
                axis.x(year.year) + offset,
                floor - height,
                0.8 * half,
                height,
                year.year
            );
        }
    }
    let labels = [
        row_label(&format!("Living ({most} at most)"), y(most)),
        row_label("Born (green) and died (red)", floor - 6.0),
    ];
    format!("{marks}<path class=\"line c1\" d=\"{line}\"/>{}", labels.concat())
}

fn dots(entries: &[Entry], axis: Axis, y: f64) -> String {
    let dots = entries.iter().map(|Entry { year, event, text, .. }| {
        format!(
            "<a href=\"#e{event}\"><circle class=\"dot\" cx=\"{:.1}\" cy=\"{y}\" r=\"4\"><title>{year}: {}</title></circle></a>",
            axis.x(*year), escaped(text)
        )
    });
    dots.collect()
}

fn timeline(history: &History, chronicle: &Chronicle) -> String {
    let axis = Axis::new(history.first_year, history.last_year, 170.0, 0.0);
    let (mut marks, mut y) = (census(history, axis), Axis::TOP + HEIGHT_OF_THE_CENSUS);
    for part in chronicle.times.iter().chain(&chronicle.families).chain(&chronicle.feuds) {
        y += ROW;
        let (label, colour, span) = match (part.family, part.feud) {
            (Some(family), _) => (family.name.clone(), 1, String::new()),
            (_, Some(feud)) => {
                let [left, right] = [feud.began, feud.ended.unwrap_or(history.last_year)].map(|year| axis.x(year));
                (feud.families.join(" against "), 0, format!("<path class=\"span\" d=\"M{left:.1} {y}H{right:.1}\"/>"))
            }
            _ => (part.heading.clone(), 7, String::new()),
        };
        marks += &format!("{}<g class=\"c{colour}\">{span}{}</g>", row_label(&label, y), dots(part.entries, axis, y));
    }
    axis.svg("A timeline", y - Axis::TOP + ROW / 2.0, &marks)
}

fn told(part: &Part, drawing: &str) -> String {
    let mut body = String::new();
    for Entry { year, event, text, .. } in part.entries {
        body += &format!(
            "<div class=\"event\" id=\"e{event}\"><span class=\"id\">{year}</span><p>{}</p></div>\n",
            escaped(text)
        );
    }
    section(&part.heading, part.close.as_deref().unwrap_or_default(), &(body + drawing))
}

pub fn page(world: &World, history: &History, chronicle: &Chronicle, typed: &str) -> String {
    let lineage = world.lineage();
    let lives = BTreeMap::from_iter(lineage.iter().map(|life| (&*life.id, life)));
    let mut body = section("The years", &chronicle.figures, &timeline(history, chronicle));
    for part in chronicle.times.iter().chain(&chronicle.families).chain(&chronicle.feuds) {
        body += &told(part, &part.family.map(|family| family_tree(history, family, &lives)).unwrap_or_default());
    }
    let origin =
        format!("{} years of {typed}. {}", history.years.len(), chronicle.left_out.as_deref().unwrap_or_default());
    html::page(&chronicle.title, world.about().unwrap_or_default(), &origin, &body)
}
