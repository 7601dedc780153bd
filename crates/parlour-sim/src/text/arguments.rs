//! Tells a discussion as people arguing, from the record of its rounds.

use parlour_core::CharacterId;
use parlour_mind::discussion::Branch;
use parlour_model::narration;
use parlour_rules::Binding;
use parlour_rules::text::Dealer;

use super::draft;
use crate::program::Topic;
use crate::record::{Discussion, Line, SpokenLine};
use crate::shared::{Audience, dealing};
use crate::view::View;

/// An opinion nearer the middle than this takes no side.
const UNDECIDED: f64 = 0.15;
/// A smaller move is not spoken of.
const NOTICEABLE: f64 = 0.08;
/// However many are there, this many answer the opening arguments.
const MOST_ANSWERS: usize = 3;

/// What one person says to another, by their places in the discussion.
struct Speech {
    phrase: &'static str,
    speaker: usize,
    listener: usize,
    round: usize,
    /// The opinion that they go on to argue for.
    case: Option<f64>,
}

fn side(opinion: f64) -> i8 {
    if opinion.abs() < UNDECIDED { 0 } else { opinion.signum() as i8 }
}

/// Whoever is furthest from an opinion.
fn opponent(opinions: &[f64], of: usize) -> usize {
    let distance = |&at: &usize| (opinions[at] - opinions[of]).abs();
    (0..opinions.len()).filter(|&at| at != of).max_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(of)
}

/// The first person states a case, and whoever is furthest from it answers.
fn opening(opinions: &[f64]) -> [Speech; 2] {
    let other = opponent(opinions, 0);
    let (mine, theirs) = (opinions[0], opinions[other]);
    let first = if side(mine) == 0 { "argues_neither" } else { "argues_first" };
    let second = match (side(mine), side(theirs)) {
        (_, 0) => "argues_neither",
        (0, _) => "argues_first",
        (one, other) if one == other => "argues_too",
        _ => "argues_back",
    };
    [
        Speech { phrase: first, speaker: 0, listener: other, round: 0, case: Some(mine) },
        Speech { phrase: second, speaker: other, listener: 0, round: 0, case: Some(theirs) },
    ]
}

/// The most that each person gave way, or else that they stood firm against someone.
fn answers(Discussion { start, rounds, .. }: &Discussion, opinions: &[f64]) -> Vec<Speech> {
    let (mut answers, mut firm) = (Vec::new(), None);
    for speaker in 0..start.len() {
        let (mut before, mut most) = (start[speaker], None::<(f64, Speech)>);
        for (round, answer) in rounds.iter().map(|round| round.answers[speaker]).enumerate() {
            let (shift, said) = (answer.view.opinion - before.opinion, answer.view.opinion);
            let nearest = |a: &usize, b: &usize| (opinions[*a] - said).abs().total_cmp(&(opinions[*b] - said).abs());
            let ally = (0..opinions.len()).filter(|&at| at != speaker).min_by(nearest).unwrap_or(speaker);
            let phrase = match answer.branch {
                Branch::SwayedByConfidence => "yields_to_confidence",
                Branch::SwayedByLiking => "yields_to_liking",
                Branch::SwayedByKnowledge => "yields_to_knowledge",
                Branch::Follow | Branch::Comply => "goes_along",
                Branch::Accept | Branch::Concede if side(said) != side(before.opinion) => "comes_round",
                Branch::Accept | Branch::Concede | Branch::Drift | Branch::Hold => "gives_ground",
            };
            let listener = answer.by.unwrap_or(ally);
            // Nobody gives way to someone who is on their side already, or on none.
            let is_yielding = ![0, side(opinions[speaker])].contains(&side(opinions[listener]));
            if is_yielding && shift.abs() >= most.as_ref().map_or(NOTICEABLE, |most| most.0) {
                most = Some((shift.abs(), Speech { phrase, speaker, listener, round, case: None }));
            }
            before = answer.view;
        }
        let listener = opponent(opinions, speaker);
        let is_opposed = side(before.opinion) * side(opinions[listener]) < 0;
        match most {
            Some(most) => answers.push(most),
            None if is_opposed && firm.as_ref().is_none_or(|(strength, _)| before.opinion.abs() > *strength) => {
                let last = Speech { phrase: "stands_firm", speaker, listener, round: rounds.len() - 1, case: None };
                firm = Some((before.opinion.abs(), last));
            }
            None => {}
        }
    }
    answers.sort_by(|a, b| b.0.total_cmp(&a.0));
    answers.truncate(MOST_ANSWERS - 1);
    answers.sort_by_key(|(_, speech)| speech.round);
    answers.into_iter().chain(firm).map(|(_, speech)| speech).collect()
}

fn line_of<'d>(
    view: View,
    speech: &Speech,
    people: &[CharacterId],
    topic: &Topic,
    dealer: Option<&'d Dealer<'d>>,
) -> SpokenLine {
    let (lexicon, [speaker, listener]) =
        (&view.program.lexicon, [speech.speaker, speech.listener].map(|at| people[at]));
    let (phrase, name) = ([narration::PREFIX, speech.phrase].concat(), lexicon.kind_name(topic.view.attitude));
    let text = draft(view, Binding::of([speaker, listener]), |writer, telling| {
        let telling = telling.spoken(Some(speaker), Some(listener)).dealt_by(dealer);
        let case = speech.case.filter(|&opinion| side(opinion) != 0).map(|opinion| {
            let way = if opinion > 0.0 { "for" } else { "against" };
            let authors = format!("{}.{way}", view.program.vocabulary.kind(topic.view.attitude).declared.name.text);
            let phrase =
                if lexicon.has_phrase(&authors) { authors } else { format!("{}case_{way}", narration::PREFIX) };
            writer.narration(&phrase, &[name], &telling)
        });
        writer.narration(&phrase, &[name, &case.unwrap_or_default()], &telling)
    });
    let tags = vec![format!("round {}", speech.round + 1)];
    SpokenLine { id: format!("phrase/{phrase}"), speaker: Some(speaker), listener: Some(listener), text, tags }
}

pub(crate) fn argue(view: View, discussion: &Discussion, topic: &Topic) -> Vec<Line> {
    let (people, opinions) = (&discussion.people, Vec::from_iter(discussion.start.iter().map(|stance| stance.opinion)));
    if people.len() < 2 || discussion.rounds.is_empty() {
        return Vec::new();
    }
    let mut speeches = Vec::from(opening(&opinions));
    for answer in answers(discussion, &opinions) {
        let has_yielded = |speech: &Speech| {
            speech.speaker == answer.listener && speech.case.is_none() && speech.phrase != "stands_firm"
        };
        if speeches.iter().any(has_yielded) {
            continue;
        }
        // Nobody answers someone who has not spoken, or answers themself.
        if speeches.iter().all(|speech| speech.speaker != answer.listener) {
            let (case, phrase) = (opinions[answer.listener], "argues_first");
            speeches.push(Speech {
                phrase,
                speaker: answer.listener,
                listener: answer.speaker,
                round: answer.round,
                case: Some(case),
            });
        }
        if speeches.last().is_some_and(|last| last.speaker != answer.speaker) {
            speeches.push(answer);
        }
    }
    let (lines, mut decks) = dealing(view, Audience::of(view, people.iter().copied()), None, |dealer| {
        Vec::from_iter(speeches.iter().map(|speech| line_of(view, speech, people, topic, dealer)))
    });
    let spoken = lines.into_iter().filter(|line| !line.text.is_empty());
    spoken.map(|line| Line::Dealt(Box::new((line, std::mem::take(&mut decks))))).collect()
}
