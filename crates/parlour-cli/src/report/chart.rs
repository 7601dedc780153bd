//! Line charts in SVG. Every layer's pictures go through here.

use std::fmt::Write;

use super::html::escaped;

const WIDTH: f64 = 560.0;
const HEIGHT: f64 = 270.0;
const RIGHT: f64 = WIDTH - 14.0;
const TOP: f64 = 26.0;
const BOTTOM: f64 = HEIGHT - 36.0;
/// About how wide a letter of a label is.
const LETTER: f64 = 6.6;
const RING: f64 = 6.5;
pub const COLOURS: usize = 8;
/// A series with more points than this has no dots, and more marks than this are not listed.
const MOST_DOTS: usize = 30;
const MOST_LISTED: usize = 12;

#[derive(Default)]
pub struct Series {
    /// A series without one is left out of the key.
    pub name: String,
    pub colour: usize,
    pub dashed: bool,
    /// It is one of a crowd.
    pub faint: bool,
    pub points: Vec<(f64, f64)>,
}

/// An event, at its place along the chart.
pub struct Mark {
    pub x: f64,
    pub event: u64,
    pub text: String,
}

#[derive(Default)]
pub struct Chart {
    pub title: String,
    /// What runs along the bottom, in whole numbers.
    pub across: &'static str,
    /// Values and their labels. The first and the last are the ends of the scale.
    pub scale: Vec<(f64, String)>,
    pub series: Vec<Series>,
    pub marks: Vec<Mark>,
    /// Shading behind the lines: each has a colour, and at each place along the chart a low and a high value.
    pub bands: Vec<(usize, Vec<[f64; 3]>)>,
    /// Outlines, each at one place from a low value to a high one.
    pub rings: Vec<[f64; 3]>,
}

/// Five even steps from one value to another.
pub fn numbered_scale(low: f64, high: f64) -> Vec<(f64, String)> {
    (0..=4).map(|at| low + (high - low) * f64::from(at) / 4.0).map(|value| (value, value.to_string())).collect()
}

/// Labels spread evenly from -1 to 1.
pub fn worded_scale(labels: &[String]) -> Vec<(f64, String)> {
    labels
        .iter()
        .zip(0..)
        .map(|(label, at)| (2.0 * f64::from(at) / (labels.len() - 1) as f64 - 1.0, label.clone()))
        .collect()
}

/// Where values fall on the page.
struct Frame {
    left: f64,
    across: (f64, f64),
    up: (f64, f64),
}

impl Frame {
    fn x(&self, value: f64) -> f64 {
        self.left + (RIGHT - self.left) * (value - self.across.0) / (self.across.1 - self.across.0)
    }

    fn y(&self, value: f64) -> f64 {
        BOTTOM - (BOTTOM - TOP) * (value - self.up.0) / (self.up.1 - self.up.0)
    }

    fn path(&self, points: impl Iterator<Item = (f64, f64)>) -> String {
        points.map(|(x, y)| format!("{:.1} {:.1}", self.x(x), self.y(y))).collect::<Vec<_>>().join("L")
    }
}

/// The least of 1, 2, 5, 10, 20 and so on that leaves at most ten steps.
fn tick_step(span: f64) -> f64 {
    (0..19)
        .flat_map(|power| [1.0, 2.0, 5.0].map(|lead| lead * 10_f64.powi(power)))
        .find(|step| span / step <= 10.0)
        .unwrap_or(span)
}

impl Chart {
    /// The chart with its caption, its key and its marks.
    pub fn figure(&self) -> String {
        let class = |series: &Series| {
            format!(
                "c{}{}",
                series.colour % COLOURS,
                if series.dashed {
                    " dashed"
                } else if series.faint {
                    " faint"
                } else {
                    ""
                }
            )
        };
        let named = self.series.iter().filter(|series| !series.name.is_empty());
        let key: String =
            named.map(|own| format!("<span><i class=\"{}\"></i>{}</span>", class(own), escaped(&own.name))).collect();
        let listed = self.marks.iter().filter(|_| self.marks.len() <= MOST_LISTED);
        let listed: String =
            listed.map(|own| format!("<li><a href=\"#e{0}\">{0}</a>{1}</li>", own.event, escaped(&own.text))).collect();
        let (title, frame) = (escaped(&self.title), self.frame());
        let mut svg = self.axes(&frame) + &self.marked(&frame) + &self.shaded(&frame);
        for series in self.series.iter().filter(|series| !series.points.is_empty()) {
            let (class, path) = (class(series), frame.path(series.points.iter().copied()));
            let _ = write!(svg, "<path class=\"line {class}\" d=\"M{path}\"/>");
            for &(x, y) in
                series.points.iter().filter(|_| series.points.len() <= MOST_DOTS && !series.dashed && !series.faint)
            {
                let _ = write!(
                    svg,
                    "<circle class=\"dot {class}\" cx=\"{:.1}\" cy=\"{:.1}\" r=\"2.6\"/>",
                    frame.x(x),
                    frame.y(y)
                );
            }
        }
        format!(
            "<figure><figcaption>{title}</figcaption><div class=\"key\">{key}</div>\
             <svg viewBox=\"0 0 {WIDTH} {HEIGHT}\" role=\"img\" aria-label=\"{title}\">{svg}</svg><ul class=\"marks\">{listed}</ul></figure>\n"
        )
    }

    fn frame(&self) -> Frame {
        let all = || self.series.iter().flat_map(|series| &series.points).map(|point| point.0);
        let first = all().reduce(f64::min).unwrap_or_default();
        let widest = self.scale.iter().map(|(_, label)| label.chars().count().min(24)).max().unwrap_or(0);
        let end = |tick: Option<&(f64, String)>, usual| tick.map_or(usual, |tick| tick.0);
        Frame {
            left: 14.0 + LETTER * widest as f64,
            across: (first, all().fold(first + 1.0, f64::max)),
            up: (end(self.scale.first(), 0.0), end(self.scale.last(), 1.0)),
        }
    }

    fn axes(&self, frame: &Frame) -> String {
        let (mut svg, left, (first, last)) = (String::new(), frame.left, frame.across);
        for (value, label) in &self.scale {
            let (y, label) = (frame.y(*value), escaped(&format!("{label:.24}")));
            let _ = write!(svg, "<path class=\"grid\" d=\"M{left:.1} {y:.1}H{RIGHT}\"/>");
            let _ =
                write!(svg, "<text x=\"{:.1}\" y=\"{:.1}\" text-anchor=\"end\">{label}</text>", left - 10.0, y + 4.0);
        }
        let step = tick_step(last - first);
        for tick in (0..=10).map(|at| ((first / step).ceil() + f64::from(at)) * step).take_while(|tick| *tick <= last) {
            let _ = write!(
                svg,
                "<text x=\"{:.1}\" y=\"{}\" text-anchor=\"middle\">{tick}</text>",
                frame.x(tick),
                BOTTOM + 16.0
            );
        }
        let middle = (left + RIGHT) / 2.0;
        svg + &format!("<text x=\"{middle:.1}\" y=\"{}\" text-anchor=\"middle\">{}</text>", HEIGHT - 4.0, self.across)
    }

    fn shaded(&self, frame: &Frame) -> String {
        let mut svg = String::new();
        for (colour, band) in &self.bands {
            let outline = frame
                .path(band.iter().map(|own| (own[0], own[1])).chain(band.iter().rev().map(|own| (own[0], own[2]))));
            let _ = write!(svg, "<path class=\"band c{}\" d=\"M{outline}Z\"/>", colour % COLOURS);
        }
        for &[x, low, high] in &self.rings {
            let (x, y, height) = (frame.x(x) - RING, frame.y(high) - RING, frame.y(low) - frame.y(high) + 2.0 * RING);
            let _ = write!(
                svg,
                "<rect class=\"ring\" x=\"{x:.1}\" y=\"{y:.1}\" width=\"{}\" height=\"{height:.1}\" rx=\"{RING}\"/>",
                2.0 * RING
            );
        }
        svg
    }

    /// A mark too near the one before it is left out.
    fn marked(&self, frame: &Frame) -> String {
        let (mut svg, mut free_from) = (String::new(), 0.0);
        for Mark { x, event, text } in &self.marks {
            let (x, reach) = (frame.x(*x), LETTER * event.to_string().len() as f64 / 2.0 + 2.0);
            if x - reach >= free_from {
                free_from = x + reach;
                let _ = write!(
                    svg,
                    "<a href=\"#e{event}\"><title>{}</title><path class=\"mark\" d=\"M{x:.1} {}V{BOTTOM}\"/>\
                     <text x=\"{x:.1}\" y=\"{}\" text-anchor=\"middle\">{event}</text></a>",
                    escaped(text),
                    TOP - 6.0,
                    TOP - 10.0
                );
            }
        }
        svg
    }
}
