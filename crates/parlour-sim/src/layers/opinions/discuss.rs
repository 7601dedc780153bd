//! A discussion as one event: its rounds, and what it leaves in views, relations and feelings.

use parlour_core::{CharacterId, EventId, Key};
use parlour_mind::discussion::{Branch, Floor, Speaker};
use parlour_mind::views::agreement;
use parlour_model::{Emotion, Number, Operation, narration};
use parlour_rules::Binding;

use super::read::{Upshot, pick_review, read_review, stance_on_item};
use super::{Writes, credit_to, evidence_of, set_stance, stance};
use crate::commit::{Commit, Occasion};
use crate::layers::relations::turned;
use crate::program::{OpinionRules, Review, Subject, Topic, ViewKinds};
use crate::record::{Discussion, Gist, Happening, Round};
use crate::text::argue;
use crate::text::discussions::{names, narrate, remarks_as_lines, title};
use crate::view::View;

/// In a larger meeting, each person takes notice of this many others: those who sit after them.
const NOTICED: usize = 11;
/// The push to liking of full agreement, where that to solidarity is 1.
const LIKING_PUSH: f64 = 0.1;
/// The distress of being alone against a whole room, and the shame of saying what one does not think.
const DISTRESS: f64 = 0.6;
const SHAME: f64 = 0.25;

/// The places of those whom one person takes notice of.
fn noticed(me: usize, count: usize) -> impl Iterator<Item = usize> {
    (1..count.min(NOTICED + 1)).map(move |ahead| (me + ahead) % count)
}

/// The first of the people opens it. Whoever has not heard of an item reads it first.
pub(crate) fn discuss(
    commit: &mut Commit,
    subject: Subject,
    people: &[CharacterId],
    rounds: u32,
    cause: Option<EventId>,
) {
    let Some(rules) = super::rules(commit.program) else { return };
    let Some((viewed, &opener)) = rules.viewed(subject).zip(people.first()) else { return };
    let review = match subject {
        Subject::Item(item) => pick_review(commit.view(), rules, opener, rules.items[item].reviews.clone()),
        _ => None,
    };
    if let Some(review) = review {
        for &person in people {
            if !commit.view().has(rules.items[review.item].heard, person) {
                commit.record(read_review(commit.view(), rules, person, review, cause));
            }
        }
    }
    let meeting = meeting(commit.view(), rules, viewed, review, people, rounds);
    commit.happen(Occasion { causes: cause.into_iter().collect(), ..meeting });
}

fn meeting(
    view: View,
    rules: &OpinionRules,
    (kinds, topic): (ViewKinds, &Topic),
    review: Option<Review>,
    people: &[CharacterId],
    rounds: u32,
) -> Occasion {
    let speaker = |(at, &person): (usize, &CharacterId)| Speaker {
        view: match review {
            Some(review) => stance_on_item(view, rules, review.item, person).rounded(),
            None => stance(view, kinds, person),
        },
        compliance_threshold: view.score(rules.thresholds[0], person),
        acceptance_threshold: view.score(rules.thresholds[1], person),
        knowledge: view.score(topic.knowledge, person),
        favourite: noticed(at, people.len()).max_by_key(|&other| view.liking(person, people[other])),
    };
    let (mut speakers, mut floor): (Vec<_>, _) = (people.iter().enumerate().map(speaker).collect(), Floor::default());
    let start = speakers.iter().map(|speaker| speaker.view).collect();
    let mut discussion = Discussion { people: people.to_vec(), start, rounds: Vec::new() };
    let liking = |me: usize, other: usize| view.liking(people[me], people[other]).to_f64();
    for _ in 0..rounds {
        floor.round(&mut speakers, &view.program.model.opinions.tuning, liking);
        discussion.rounds.push(Round { consensus: floor.consensus, answers: floor.answers.clone() });
    }

    let mut upshot = Upshot::default();
    for (&person, speaker) in people.iter().zip(&speakers) {
        match review {
            Some(review) => upshot.realign(view, rules, person, review, speaker.view),
            None => upshot.writes.extend(set_stance(kinds, person, speaker.view)),
        }
    }
    upshot.writes.extend(bonds(view, people, &speakers).into_iter().chain(sting(view, &discussion)));
    let source = review.and_then(|review| review.source).map(|source| rules.sources[source].regard);
    let told = match view.program.model.is_current() {
        true => argue(view, &discussion, topic),
        false => narrate(view, &discussion, topic.scale),
    };
    let words = [title(view, kinds, source, review.is_some()), String::new(), names(view, people)];
    Occasion {
        writes: upshot.writes,
        evidence: people
            .iter()
            .take(NOTICED + 1)
            .filter_map(|&person| evidence_of(view, kinds.attitude, person))
            .collect(),
        witnesses: people.to_vec(),
        lines: [told, remarks_as_lines(view, &upshot.remarks)].concat(),
        credit: credit_to(view.program, kinds.attitude),
        ..Occasion::new(
            Happening::Discussion(discussion),
            Binding::of([people[0]]),
            Gist::handed(narration::DISCUSSED, words),
        )
    }
}

/// People set what they themselves think against what the others ended by saying.
fn bonds(view: View, people: &[CharacterId], speakers: &[Speaker]) -> Writes {
    let (Some([liking, _, _, solidarity]), mut writes) = (view.program.vocabulary.relations, Vec::new()) else {
        return Vec::new();
    };
    for me in 0..people.len() {
        for other in noticed(me, people.len()) {
            let agreement = agreement(speakers[me].view.attitude, speakers[other].view.opinion);
            for (kind, is_signed, push) in [(liking, true, LIKING_PUSH * agreement), (solidarity, false, agreement)] {
                let key = Key { kind, first: people[me], second: people[other] };
                writes.push((key, Operation::Set(turned(view, key, is_signed, push))));
            }
        }
    }
    writes
}

/// The feelings of those who were outnumbered and did not come round.
fn sting(view: View, discussion: &Discussion) -> Writes {
    let (Some(rules), mut writes) = (&view.program.emotions, Vec::new()) else { return Vec::new() };
    for (at, &person) in discussion.people.iter().enumerate() {
        let answers = discussion.rounds.iter().map(|round| round.answers[at]);
        let mut unmoved = answers.filter(|answer| matches!(answer.branch, Branch::Hold | Branch::Comply));
        let outnumbered = unmoved.clone().map(|answer| answer.outnumbered).fold(0.0, f64::max);
        let complied = unmoved.any(|answer| answer.branch == Branch::Comply && answer.outnumbered > 0.0);
        let felt = [(Emotion::Distress, DISTRESS * outnumbered), (Emotion::Shame, if complied { SHAME } else { 0.0 })];
        for (emotion, intensity) in felt.into_iter().filter(|&(_, intensity)| intensity > 0.0) {
            writes.push((
                Key::personal(rules.feels[emotion as usize], person),
                Operation::Stir(Number::rounded(intensity)),
            ));
        }
    }
    writes
}
