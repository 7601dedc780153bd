//! A sweep's report. Its chart stands alone as SVG, so that it can go into a paper.

use std::fmt::Write;

use parlour::study::{Summary, Sweep, Table};

use super::html::{self, escaped, section};
use crate::output::counted;

const PANEL: f64 = 470.0;
const LABELS: f64 = 130.0;
const ROW: f64 = 11.0;
/// Okabe and Ito's, as in the other reports.
const COLOURS: [&str; 8] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8a7f00", "#777"];
/// A larger grid is left to the tables.
const MOST_DRAWN: usize = 240;
const MOST_LISTED: usize = 2000;

/// The mean and its interval, to about the precision that the interval allows.
pub fn figures(summary: &Summary) -> [String; 2] {
    let width = summary.interval.map(|own| own[1] - own[0]).filter(|&own| own > 0.0);
    let decimals = width.map(|own| (1.0 - own.log10().floor()).clamp(0.0, 6.0) as usize);
    let text = |value: f64| {
        decimals.map_or_else(|| ((value * 1e4).round() / 1e4).to_string(), |decimals| format!("{value:.decimals$}"))
    };
    [summary.mean.map(text), summary.interval.map(|own| own.map(text).join(" to "))].map(Option::unwrap_or_default)
}

/// Round values that enclose a range.
fn ticks(low: f64, high: f64) -> Vec<f64> {
    let (low, high) = if high - low > 1e-8 { (low, high) } else { (low - 1.0, high + 1.0) };
    let power = 10_f64.powf(((high - low) / 4.0).log10().floor());
    let step = [1.0, 2.0, 5.0, 10.0]
        .map(|lead| lead * power)
        .into_iter()
        .find(|step| (high - low) / step <= 5.0)
        .unwrap_or(10.0 * power);
    ((low / step).floor() as i64..=(high / step).ceil() as i64).take(12).map(|at| at as f64 * step).collect()
}

/// One measure: a row for each cell, with its runs, its mean and its interval. The last axis has the colours if there are two.
fn panel(sweep: &Sweep, table: &Table, measure: usize, summaries: &[&Summary]) -> (String, f64) {
    let axes = sweep.axes();
    let series = axes.last().filter(|own| axes.len() > 1 && own.1.len() <= COLOURS.len());
    let (colours, named) = (series.map_or(1, |own| own.1.len()), axes.len() - usize::from(series.is_some()));
    let values = |cell: usize| {
        let repeats = sweep.runs() / summaries.len();
        table.rows()[cell * repeats..][..repeats.min(200)].iter().filter_map(move |own| own.values[measure])
    };
    let all = || (0..summaries.len()).flat_map(values).chain(summaries.iter().flat_map(|own| own.interval).flatten());
    let ticks = ticks(all().reduce(f64::min).unwrap_or(0.0), all().reduce(f64::max).unwrap_or(0.0));
    let (first, last) = (ticks[0], ticks[ticks.len() - 1]);
    let x = |value: f64| LABELS + (PANEL - LABELS - 30.0) * (value - first) / (last - first);
    let y = |cell: usize| 52.0 + ROW * (cell + cell / colours) as f64;
    let bottom = y(summaries.len() - 1) + ROW;
    let rows = axes[..named].iter().map(|own| own.0).collect::<Vec<_>>().join(", ");
    let mut svg = format!(
        "<text x=\"12\" y=\"18\" font-size=\"14\" font-weight=\"600\" fill=\"#23201c\">{}</text><text x=\"{}\" y=\"36\" text-anchor=\"end\" font-style=\"italic\">{}</text>",
        escaped(&format!("{:.60}", summaries[0].measure)),
        LABELS - 10.0,
        escaped(&format!("{rows:.20}"))
    );
    for tick in &ticks {
        let label = format!("{tick:.9}").parse().unwrap_or(*tick) + 0.0;
        let _ = write!(
            svg,
            "<path d=\"M{0:.1} 42V{bottom}\" stroke=\"#e4e0d7\"/><text x=\"{0:.1}\" y=\"{1}\" text-anchor=\"middle\">{label}</text>",
            x(*tick),
            bottom + 13.0
        );
    }
    if let Some((name, labels)) = series {
        let key: String = labels
            .iter()
            .zip(COLOURS)
            .map(|(label, colour)| format!(" <tspan fill=\"{colour}\">● {}</tspan>", escaped(&format!("{label:.14}"))))
            .collect();
        let _ = write!(svg, "<text x=\"{LABELS}\" y=\"36\">{}:{key}</text>", escaped(&format!("{name:.16}")));
    }
    for (cell, own) in summaries.iter().enumerate() {
        let (colour, at) = (COLOURS[cell % colours], y(cell));
        if cell % colours == 0 {
            let (label, middle) = (
                escaped(&format!("{:.20}", own.cell[..named].join(", "))),
                at + 4.0 + ROW * (colours - 1) as f64 / 2.0,
            );
            let _ = write!(
                svg,
                "<text x=\"{}\" y=\"{middle}\" text-anchor=\"end\" fill=\"#23201c\">{label}</text>",
                LABELS - 10.0
            );
        }
        let runs: String = values(cell).map(|value| format!("M{:.1} {}v8", x(value), at - 4.0)).collect();
        let _ = write!(svg, "<g stroke=\"{colour}\" fill=\"{colour}\"><path d=\"{runs}\" opacity=\"0.3\"/>");
        svg.extend(
            own.interval
                .map(|[low, high]| format!("<path d=\"M{:.1} {at}H{:.1}\" stroke-width=\"2.5\"/>", x(low), x(high))),
        );
        svg.extend(own.mean.map(|mean| format!("<circle cx=\"{:.1}\" cy=\"{at}\" r=\"3.2\"/>", x(mean))));
        svg += "</g>";
    }
    (svg, bottom + 26.0)
}

fn chart(sweep: &Sweep, table: &Table, summaries: &[Summary]) -> String {
    let measures = sweep.measures().len();
    let (mut panels, mut height, across) = (String::new(), 0.0, measures.clamp(1, 2));
    for measure in (0..measures).filter(|_| summaries.len() <= MOST_DRAWN * measures) {
        let (svg, tall) =
            panel(sweep, table, measure, &summaries.iter().skip(measure).step_by(measures).collect::<Vec<_>>());
        let (left, top) = (PANEL * (measure % across) as f64, tall * (measure / across) as f64);
        let _ = writeln!(panels, "<g transform=\"translate({left} {top})\">{svg}</g>");
        height = top + tall;
    }
    let note = if panels.is_empty() && measures > 0 {
        "The grid is too large to draw."
    } else {
        "Dots are means, bars are 95% intervals, and faint ticks are single runs."
    };
    let (width, height) = (PANEL * across as f64, height + 22.0);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" width=\"{width}\" role=\"img\" font-family=\"sans-serif\" font-size=\"11\" fill=\"#6f695f\">\
         <title>{}</title><rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{panels}<text x=\"12\" y=\"{}\">{note}</text></svg>\n",
        escaped(sweep.title().unwrap_or("A sweep")),
        height - 9.0
    )
}

fn listing(heading: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let cells = |tag: &str, row: &mut dyn Iterator<Item = &str>| {
        row.map(|own| format!("<{tag}>{}</{tag}>", escaped(own))).collect::<String>()
    };
    let rows: String = rows
        .take(MOST_LISTED)
        .map(|row| format!("<tr>{}</tr>\n", cells("td", &mut row.iter().map(String::as_str))))
        .collect();
    if rows.is_empty() {
        rows
    } else {
        format!(
            "<figure><table class=\"figures\"><tr>{}</tr>\n{rows}</table></figure>",
            cells("th", &mut heading.iter().copied())
        )
    }
}

/// The chart, and the page.
pub fn report(sweep: &Sweep, table: &Table) -> (String, String) {
    let mut summaries = table.summaries();
    let chart = chart(sweep, table, &summaries);
    summaries.sort_by_key(|own| sweep.measures().iter().position(|name| *name == own.measure));
    let heading: Vec<_> = ["measure"]
        .into_iter()
        .chain(sweep.axes().iter().map(|own| own.0))
        .chain(["mean", "95% interval", "runs"])
        .collect();
    let means = summaries.into_iter().map(|own| {
        [vec![own.measure.clone()], own.cell.clone(), figures(&own).into(), vec![own.runs.to_string()]].concat()
    });
    let failures = table.rows().iter().filter_map(|own| Some(vec![own.run.to_string(), own.error.clone()?]));
    let body = section("Failed runs", "They are left out of the means.", &listing(&["run", "error"], failures))
        + &section("Chart", "", &format!("<div class=\"drawn\">{chart}</div>"))
        + &section(
            "Means",
            "The intervals are Student's. results.csv has each run, and summary.csv all of this table.",
            &listing(&heading, means),
        );
    let origin = "To repeat it exactly: parlour sweep manifest.json";
    (chart, html::page(sweep.title().unwrap_or("A sweep"), &counted(sweep.runs(), "run"), origin, &body))
}
