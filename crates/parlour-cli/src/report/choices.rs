//! The page of `individuality`: each character's choices over time, and by context.

use std::collections::{BTreeMap, BTreeSet};

use parlour::{Individuality, Marker, World};

use super::chart::COLOURS;
use super::chart::{Chart, Series, numbered_scale};
use super::html::{self, escaped, gallery, section};
use crate::view::story::name;

const PEOPLE: usize = 24;
const LINES: usize = 16;

/// One row for each option and one column for each context, shaded by how often it was chosen there.
fn by_context(markers: &[Marker]) -> Option<String> {
    let (mut totals, options): (_, BTreeSet<_>) =
        (BTreeMap::<_, f64>::new(), markers.iter().map(|own| &own.option).collect());
    markers.iter().for_each(|own| *totals.entry(&own.context).or_default() += f64::from(own.times));
    let heading = |context: &&Vec<String>| {
        format!("<th>{}</th>", escaped(&if context.is_empty() { "none met".to_owned() } else { context.join(", ") }))
    };
    let row = |option: &String| {
        let cell = |(context, total): (&&Vec<String>, &f64)| match markers
            .iter()
            .find(|own| own.option == *option && own.context == **context)
        {
            Some(own) => format!(
                "<td style=\"background: rgba(0, 114, 178, {:.2})\">{} <small>{:+.2}</small></td>",
                f64::from(own.times) / total.max(1.0),
                own.times,
                own.value
            ),
            None => "<td></td>".to_owned(),
        };
        format!("<tr><th>{}</th>{}</tr>", escaped(option), totals.iter().map(cell).collect::<String>())
    };
    let (headings, rows): (String, String) =
        (totals.keys().map(heading).collect(), options.into_iter().map(row).collect());
    (!rows.is_empty()).then(|| format!("<figure><figcaption>By the soft goals that were met</figcaption><table><tr><th></th>{headings}</tr>{rows}</table></figure>"))
}

pub fn page(world: &World, study: &Individuality, typed: &str) -> String {
    let options: BTreeSet<_> = study.counts.values().flat_map(BTreeMap::keys).collect();
    let person = |(id, counts): (&String, &BTreeMap<String, Vec<f64>>)| {
        let share = |window: usize, count: f64| count / counts.values().map(|own| own[window]).sum::<f64>().max(1.0);
        let series = options.iter().enumerate().filter_map(|(at, &option)| {
            let points = counts
                .get(option)?
                .iter()
                .enumerate()
                .map(|(window, &count)| ((window as u64 * study.window) as f64, share(window, count)));
            Some(Series {
                name: option.clone(),
                colour: at % COLOURS,
                dashed: at / COLOURS % 2 == 1,
                faint: false,
                points: points.collect(),
            })
        });
        let mut series: Vec<_> = series.collect();
        series.sort_by(|a, b| counts[&b.name].iter().sum::<f64>().total_cmp(&counts[&a.name].iter().sum()));
        series.truncate(LINES);
        let chart = Chart {
            title: "Share of choices".to_owned(),
            across: "step",
            scale: numbered_scale(0.0, 1.0),
            series,
            ..Chart::default()
        };
        let table = world.habits(id).ok().and_then(|own| by_context(&own.markers));
        section(name(world, id), "", &gallery(std::iter::once(chart.figure()).chain(table)))
    };
    let about = format!(
        "{:.0}% of pairs differ. The tables give how often each option was chosen, and its marker at the end.",
        100.0 * study.share
    );
    html::page("Individuality", &about, typed, &study.counts.iter().take(PEOPLE).map(person).collect::<String>())
}
