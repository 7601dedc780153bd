//! How two games differ at one step, with what matters most first.

use std::collections::BTreeMap;

use parlour::tools::editor::as_typed;
use parlour::{Bundle, Differences, Event, EventKind, FactDifference, Kind, Value as FactValue, tools};
use serde_json::{Value, json};

use super::frame::dated;
use super::lists::Page;
use super::timeline::Timeline;

/// So many lead the page, of each sort of difference.
const HEADLINES: usize = 5;
const MOST_LINES_CHANGED: usize = 40;
/// From the weightiest down.
const TURNING_POINTS: [EventKind; 7] = [
    EventKind::Ending,
    EventKind::Death,
    EventKind::Story,
    EventKind::Scheme,
    EventKind::Exposure,
    EventKind::Promise,
    EventKind::Gathering,
];

/// A lasting tie or trait counts for more than any score, and a score for its share of its range. What passes counts least.
fn weight(kinds: &BTreeMap<&str, &Kind>, fact: &FactDifference) -> f64 {
    let kind = fact.fact.split_once('(').and_then(|(name, _)| kinds.get(name.trim_matches('"')));
    let gap = match (fact.here, fact.there) {
        (Some(FactValue::Number(here)), Some(FactValue::Number(there))) => (here - there).abs(),
        _ => 1.0,
    };
    match kind {
        Some(Kind { range: Some([low, _, high]), people, .. }) => {
            f64::from(*people) / 2.0 * gap / (high - low).max(gap)
        }
        Some(Kind { sort, people, .. }) => f64::from(*people) + f64::from(u8::from(sort != "status")),
        None => -1.0 / (1.0 + gap),
    }
}

/// The lines that only one side's source has, each marked `+` if it is this side's.
fn changed_lines(here: &Bundle, there: &Bundle) -> Vec<Value> {
    let mut texts = BTreeMap::<_, [String; 2]>::new();
    for (side, bundle) in [there, here].into_iter().enumerate() {
        for (name, bytes) in bundle.files() {
            texts.entry(name).or_default()[side] = as_typed(bytes);
        }
    }
    let mut changed = Vec::new();
    for (file, [old, new]) in texts.iter().filter(|(_, [old, new])| old != new) {
        let sides = [old, new].map(|text| Vec::from_iter(text.lines()));
        for hunk in diffy::DiffOptions::new().set_context_len(0).create_patch(old, new).hunks() {
            for (lines, range, sign) in [(&sides[0], hunk.old_range(), '-'), (&sides[1], hunk.new_range(), '+')] {
                for number in range.range().take(MOST_LINES_CHANGED) {
                    let Some((text, above)) = lines.get(..number).and_then(<[_]>::split_last) else { continue };
                    let within = above
                        .iter()
                        .rfind(|line| line.starts_with(char::is_alphanumeric) && text.starts_with(char::is_whitespace));
                    changed.push(
                        json!({"file": file, "line": number, "within": within, "sign": sign, "text": text.trim()}),
                    );
                }
            }
        }
    }
    changed.into_iter().take(MOST_LINES_CHANGED).collect()
}

/// How often each exchange was played on each side, where that differs most.
fn habits(sides: [&Timeline; 2]) -> Vec<Value> {
    let mut counts = BTreeMap::<_, [usize; 2]>::new();
    for (side, timeline) in sides.into_iter().enumerate() {
        for event in timeline.feed.iter().filter(|event| event.kind == EventKind::Exchange) {
            counts.entry(&event.name).or_default()[side] += 1;
        }
    }
    let mut counts = Vec::from_iter(counts.into_iter().filter(|(_, [here, there])| here != there));
    // By chance alone, a gap grows with the root of the count.
    let surprise = |[here, there]: [usize; 2]| here.abs_diff(there) as f64 / ((here + there) as f64).sqrt();
    counts.sort_by(|one, other| surprise(other.1).total_cmp(&surprise(one.1)));
    counts
        .into_iter()
        .take(HEADLINES)
        .map(|(name, [here, there])| json!({"exchange": name, "here": here, "there": there}))
        .collect()
}

fn own_events(events: &[Event], side: &Timeline, page: &Page) -> Value {
    let is_told = |event: &&Event| side.feed.binary_search_by_key(&event.id, |own| own.id).is_ok();
    let (told, world) = (Vec::from_iter(events.iter().filter(is_told)), &side.now.world);
    let mut weighty = Vec::new();
    for kind in TURNING_POINTS {
        weighty.extend(told.iter().filter(|event| event.kind == kind).map(|event| dated(world, event)));
    }
    let mut list = page.of_events(world, told.iter().copied());
    list["first"] = json!(told.first().map(|event| dated(world, event)));
    list["turning_points"] = weighty.into_iter().take(HEADLINES).collect();
    list
}

pub fn comparison(here: &Timeline, other: &Timeline, page: &Page) -> Value {
    let world = &here.now.world;
    let Differences { mut facts, only_here, only_there, partly_forgotten, .. } = world.differences(&other.now.world);
    let kinds = world.kinds();
    let kinds = BTreeMap::from_iter(kinds.iter().map(|kind| (kind.id.as_str(), kind)));
    facts.sort_by_cached_key(|fact| std::cmp::Reverse((1e6 * weight(&kinds, fact)) as i64));
    let in_words = |fact: &&FactDifference| {
        format!("{} {}", fact.fact, tools::fact_in_words(world, &fact.fact).unwrap_or_default())
    };
    json!({
        "source": changed_lines(&here.source, &other.source),
        "exchanges": habits([here, other]),
        "only_here": own_events(&only_here, here, page),
        "only_there": own_events(&only_there, other, page),
        "facts": page.of(facts.iter(), in_words, |fact| json!(fact)),
        "partly_forgotten": partly_forgotten,
    })
}
