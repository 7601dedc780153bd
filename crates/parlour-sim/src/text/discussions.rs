//! Tells a discussion in the words of its scale, from the record of its rounds.

use parlour_core::{CharacterId, Facts, KindId};
use parlour_mind::discussion::Branch;
use parlour_mind::views::View as Stance;
use parlour_model::narration;
use parlour_rules::Binding;
use parlour_rules::text::{Telling, Writer};

use super::draft;
use crate::program::ViewKinds;
use crate::record::{Discussion, Line, Round, SpokenLine};
use crate::view::View;

/// A longer list of people is cut short.
const NAMED: usize = 6;
/// A smaller move is not told.
const NOTICEABLE: f64 = 0.08;
const NOTICEABLY_SURER: f64 = 0.03;
/// These are told once of each person, and only of one of whom nothing else has been.
const MINOR: [&str; 3] = ["hold", "closer", "reassured"];

/// One of the layer's phrases, said of some people.
#[derive(Clone, PartialEq)]
pub(crate) struct Remark {
    phrase: &'static str,
    people: Vec<CharacterId>,
    words: [String; 2],
    by: Option<CharacterId>,
    round: Option<usize>,
    /// Something else has been told of them before it.
    is_later: bool,
}

impl Remark {
    pub fn new(phrase: &'static str, person: CharacterId, name: &str, other: &str) -> Self {
        let words = [name, other].map(str::to_owned);
        Self { phrase, people: vec![person], words, by: None, round: None, is_later: false }
    }

    fn says_the_same(&self, other: &Self) -> bool {
        (self.phrase, &self.words, self.by, self.is_later) == (other.phrase, &other.words, other.by, other.is_later)
    }
}

/// Such as "A, B and C".
fn listed(writer: &Writer<Facts>, telling: &Telling, mut words: Vec<String>) -> String {
    let last = words.pop().unwrap_or_default();
    let rest = words.into_iter().reduce(|list, next| writer.fragment(narration::LIST, &[&list, &next], telling));
    rest.map_or(last.clone(), |rest| writer.fragment(narration::PAIR, &[&rest, &last], telling))
}

/// The phrase for what someone did in a round, with the positions that it names.
fn account(
    me: usize,
    round: &Round,
    said: &[Stance],
    same: impl Fn(f64, f64) -> bool,
) -> Option<(&'static str, [f64; 2])> {
    let (before, answer) = (said[me], &round.answers[me]);
    let (after, is_divided) = (answer.view, said.iter().any(|own| !same(own.opinion, before.opinion)));
    // Clusters and labels need not agree, and the reader sees only labels.
    let another_said = |position: f64| said.iter().enumerate().any(|(at, own)| at != me && same(own.opinion, position));
    let has_moved = (after.attitude - before.attitude).abs().max((after.opinion - before.opinion).abs()) >= NOTICEABLE;
    Some(match answer.branch {
        _ if let Some(by) = answer.by => (answer.branch.name(), [0.0, said[by].opinion]),
        Branch::Comply if !same(after.attitude, after.opinion) => ("comply", [after.attitude, after.opinion]),
        Branch::Follow | Branch::Drift if has_moved && !same(before.attitude, after.attitude) => {
            (answer.branch.name(), [0.0, after.attitude])
        }
        Branch::Accept | Branch::Concede if has_moved && !same(before.attitude, after.attitude) => {
            (answer.branch.name(), [before.attitude, after.attitude])
        }
        Branch::Drift if !same(before.opinion, before.attitude) && same(after.opinion, before.attitude) => {
            ("spoke_up", [after.attitude, 0.0])
        }
        Branch::Hold if after.uncertainty > before.uncertainty => ("hold_shaken", [after.opinion, 0.0]),
        _ if has_moved && another_said(after.opinion) => ("closer", [0.0, after.opinion]),
        _ if before.uncertainty - after.uncertainty >= NOTICEABLY_SURER && another_said(after.attitude) => {
            ("reassured", [0.0, after.attitude])
        }
        _ if is_divided && same(before.opinion, after.opinion) => ("hold", [after.opinion, 0.0]),
        _ => return None,
    })
}

/// A topic's name, or an item's in quotes with its source's.
pub(crate) fn title(view: View, subject: ViewKinds, source: Option<KindId>, is_item: bool) -> String {
    let [name, source] =
        [Some(subject.attitude), source].map(|kind| kind.map_or("", |kind| view.program.lexicon.kind_name(kind)));
    let phrase = if source.is_empty() { narration::ITEM } else { narration::ITEM_FROM };
    if is_item {
        draft(view, Binding::EMPTY, |writer, telling| writer.fragment(phrase, &[name, source], telling))
    } else {
        name.to_owned()
    }
}

pub(crate) fn names(view: View, people: &[CharacterId]) -> String {
    draft(view, Binding::EMPTY, |writer, telling| {
        let named = if people.len() > NAMED { NAMED / 2 } else { NAMED };
        let mut names: Vec<_> =
            people.iter().take(named).map(|&person| view.roster().name(person).to_owned()).collect();
        names.extend((people.len() > NAMED).then(|| writer.fragment(narration::OTHERS, &[], telling)));
        listed(writer, telling, names)
    })
}

/// The remarks as lines, with those that say the same of different people as one.
pub(crate) fn remarks_as_lines(view: View, remarks: &[Remark]) -> Vec<Line> {
    let mut merged: Vec<Remark> = Vec::new();
    for remark in remarks {
        let mut same_round = merged.iter_mut().rev().take_while(|own| own.round == remark.round);
        match same_round.find(|own| own.says_the_same(remark)) {
            Some(same) => same.people.extend(&remark.people),
            None => merged.push(remark.clone()),
        }
    }
    let line = |(Remark { phrase, people, words: [name, other], by, round, is_later }, place): (Remark, u64)| {
        let (phrase, everyone) = ([narration::PREFIX, phrase].concat(), names(view, &people));
        let text = draft(view, Binding::of(people.first().copied().into_iter().chain(by)), |writer, telling| {
            let mut telling = *telling;
            telling.choices = telling.choices.with(place);
            let told = writer.narration(&phrase, &[&name, &other, &everyone], &telling);
            match told.is_empty() {
                true => told,
                false if is_later => writer.sentence(writer.narration(narration::LATER, &[&told], &telling), &telling),
                false => writer.sentence(told, &telling),
            }
        });
        let tags = round.map(|round| format!("round {}", round + 1)).into_iter().collect();
        SpokenLine { id: format!("phrase/{phrase}"), speaker: None, listener: None, text, tags }
    };
    merged.into_iter().zip(0..).map(line).filter(|line| !line.text.is_empty()).map(Line::from).collect()
}

/// Who says what as it opens, and then each change in what someone does.
pub(crate) fn narrate(view: View, Discussion { people, start, rounds }: &Discussion, scale: usize) -> Vec<Line> {
    let label = |value: f64| view.program.lexicon.label(scale, value);
    let mut remarks = Vec::from_iter(rounds.first().map(|first| opening(view, people, start, first, scale)));
    let (mut said, mut told) = (start.clone(), vec![None::<Remark>; people.len()]);
    for (number, round) in rounds.iter().enumerate() {
        for (at, answer) in round.answers.iter().enumerate() {
            let Some((phrase, [name, other])) = account(at, round, &said, |a, b| label(a) == label(b)) else {
                continue;
            };
            let remark = Remark {
                by: answer.by.map(|by| people[by]),
                round: Some(number),
                is_later: told[at].is_some(),
                ..Remark::new(phrase, people[at], label(name), label(other))
            };
            let is_stale = |last: &Remark| MINOR.contains(&phrase) || (last.phrase, last.by) == (phrase, remark.by);
            if !told[at].as_ref().is_some_and(is_stale) {
                remarks.push(remark.clone());
                told[at] = Some(remark);
            }
        }
        said = round.answers.iter().map(|answer| answer.view).collect();
    }
    remarks_as_lines(view, &remarks)
}

fn opening(view: View, people: &[CharacterId], start: &[Stance], first: &Round, scale: usize) -> Remark {
    let label = |stance: &Stance| view.program.lexicon.label(scale, stance.opinion);
    let camps = view.program.lexicon.labels(scale).iter().filter_map(|name| {
        let members: Vec<_> = people.iter().zip(start).filter(|own| label(own.1) == name).map(|own| *own.0).collect();
        (!members.is_empty()).then(|| (name, names(view, &members)))
    });
    let camps: Vec<_> = camps.collect();
    let (phrase, words) = match &camps[..] {
        [(only, _)] if people.len() > 2 => ("unanimous", (*only).clone()),
        _ => draft(view, Binding::EMPTY, |writer, telling| {
            let each =
                camps.iter().map(|(name, members)| writer.fragment(narration::CAMP, &[name, "", members], telling));
            let all = each.reduce(|all, next| writer.fragment(narration::CAMPS, &[&all, &next], telling));
            (if first.consensus || camps.len() < 3 { "opening" } else { "divided" }, all.unwrap_or_default())
        }),
    };
    Remark { round: Some(0), ..Remark::new(phrase, people[0], &words, "") }
}

/// Some of a scale's labels, as a list.
pub(crate) fn quoted_labels(view: View, scale: usize, labels: impl IntoIterator<Item = usize>) -> String {
    draft(view, Binding::EMPTY, |writer, telling| {
        let quote =
            |label: usize| writer.fragment(narration::ITEM, &[&view.program.lexicon.labels(scale)[label]], telling);
        listed(writer, telling, labels.into_iter().map(quote).collect())
    })
}
