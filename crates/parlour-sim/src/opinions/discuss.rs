//! A discussion as one event: its rounds, and what it leaves in views, relations and feelings.

use parlour_core::{CharacterId, EventId, Key};
use parlour_mind::discussion::{Branch, Floor, Speaker};
use parlour_mind::views::agreement;
use parlour_model::{Emotion, Number, Operation, narration};
use parlour_rules::Binding;

use super::{Writes, set_view};
use crate::act::Occasion;
use crate::program::{OpinionRules, Subject};
use crate::record::{Discussion, Happening, Round};
use crate::simulation::Simulation;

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

impl Simulation {
    /// The first of the people opens it. Whoever has not heard of an item reads it first.
    pub(super) fn hold_discussion(
        &mut self,
        opinions: &OpinionRules,
        subject: Subject,
        people: &[CharacterId],
        rounds: u32,
        cause: Option<EventId>,
    ) {
        let Some(((kinds, topic), &opener)) = opinions.viewed(subject).zip(people.first()) else { return };
        let review = if let Subject::Item(item) = subject {
            self.pick_review(opinions, opener, opinions.items[item].reviews.clone())
        } else {
            None
        };
        for (&person, review) in people.iter().filter_map(|person| Some((person, review?))) {
            if !self.has(opinions.items[review.item].heard, person) {
                self.read_review(opinions, person, review, cause);
            }
        }
        let liking = |me: usize, other: usize| self.liking(people[me], people[other]).to_f64();
        let speaker = |(at, &person): (usize, &CharacterId)| Speaker {
            view: review.map_or_else(
                || self.view(kinds, person),
                |review| self.view_of_item(opinions, review.item, person).rounded(),
            ),
            compliance_threshold: self.own(opinions.thresholds[0], person),
            acceptance_threshold: self.own(opinions.thresholds[1], person),
            knowledge: self.own(topic.knowledge, person),
            favourite: noticed(at, people.len()).max_by_key(|&other| self.liking(person, people[other])),
        };
        let (mut speakers, mut floor): (Vec<_>, _) =
            (people.iter().enumerate().map(speaker).collect(), Floor::default());
        let mut discussion = Discussion {
            people: people.to_vec(),
            start: speakers.iter().map(|own| own.view).collect(),
            rounds: Vec::new(),
        };
        for _ in 0..rounds {
            floor.round(&mut speakers, &self.program.model.opinions.tuning, liking);
            discussion.rounds.push(Round { consensus: floor.consensus, answers: floor.answers.clone() });
        }

        let (mut writes, mut remarks) = (Vec::new(), Vec::new());
        for (&person, Speaker { view, .. }) in people.iter().zip(&speakers) {
            match review {
                Some(review) => self.realign(opinions, person, review, *view, &mut writes, &mut remarks),
                None => writes.extend(set_view(kinds, person, *view)),
            }
        }
        writes.extend(self.bonds(people, &speakers).into_iter().chain(self.sting(&discussion)));
        let source = review.and_then(|review| review.source).map(|source| opinions.sources[source].regard);
        let (title, everyone) = (self.title(kinds, source, review.is_some()), self.names(people));
        self.happen(Occasion {
            writes,
            evidence: people
                .iter()
                .take(NOTICED + 1)
                .filter_map(|&person| self.evidence_of(kinds.attitude, person))
                .collect(),
            causes: cause.into_iter().collect(),
            witnesses: people.to_vec(),
            lines: [self.narrate(&discussion, topic.scale), self.remarks(&remarks)].concat(),
            credit: self.credit_to(kinds.attitude),
            stock: (narration::DISCUSSED, [&title, "", &everyone]),
            ..Occasion::new(Happening::Discussion(discussion), Binding::of([opener]), ("", ""))
        });
    }

    /// People set what they themselves think against what the others ended by saying.
    fn bonds(&self, people: &[CharacterId], speakers: &[Speaker]) -> Writes {
        let Some([liking, _, _, solidarity]) = self.program.vocabulary.relations else { return Vec::new() };
        let pairs = (0..people.len()).flat_map(|me| noticed(me, people.len()).map(move |other| (me, other)));
        let bond = |(me, other): (usize, usize)| {
            let agreement = agreement(speakers[me].view.attitude, speakers[other].view.opinion);
            [(liking, true, LIKING_PUSH * agreement), (solidarity, false, agreement)].map(|(kind, signed, push)| {
                let key = Key { kind, first: people[me], second: people[other] };
                (key, Operation::Set(self.turned(key, signed, push)))
            })
        };
        pairs.flat_map(bond).collect()
    }

    /// The feelings of those who were outnumbered and did not come round.
    fn sting(&self, discussion: &Discussion) -> Writes {
        let Some(emotions) = &self.program.emotions else { return Vec::new() };
        let mut writes = Vec::new();
        for (at, &person) in discussion.people.iter().enumerate() {
            let unmoved = discussion
                .rounds
                .iter()
                .map(|round| round.answers[at])
                .filter(|own| matches!(own.branch, Branch::Hold | Branch::Comply));
            let outnumbered = unmoved.clone().map(|own| own.outnumbered).fold(0.0, f64::max);
            let complied = unmoved.clone().any(|own| own.branch == Branch::Comply && own.outnumbered > 0.0);
            let felt =
                [(Emotion::Distress, DISTRESS * outnumbered), (Emotion::Shame, if complied { SHAME } else { 0.0 })];
            let stir = |(emotion, intensity): (Emotion, f64)| {
                (Key::personal(emotions.feels[emotion as usize], person), Operation::Stir(Number::rounded(intensity)))
            };
            writes.extend(felt.into_iter().filter(|own| own.1 > 0.0).map(stir));
        }
        writes
    }
}
