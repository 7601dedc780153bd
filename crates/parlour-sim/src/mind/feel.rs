//! From what an event triggers in each person to what they feel and what they show.

use std::cmp::Reverse;
use std::sync::Arc;

use parlour_core::{CharacterId, EventId, FactChange, Key, Viewpoint};
use parlour_mind::appraisal::Stir;
use parlour_mind::feeling::{self, Emotions, FAINTEST, Mask, together};
use parlour_mind::personality::scaled_intensity;
use parlour_model::{Emotion, Number, Operation, narration};
use parlour_rules::{Binding, Evidence};

use super::interpret::{Appraised, Meaning};
use crate::act::Occasion;
use crate::program::{CANDIDATE, EmotionRules};
use crate::record::{Feeling, Happening, Reason, Triggered};
use crate::simulation::Simulation;

/// The intensities below and from which an emotion is told with a word for its degree.
const SLIGHT: Number = Number::from_thousandths(250);
const STRONG: Number = Number::from_thousandths(700);
/// From this intensity, a second emotion is told too.
const NOTABLE: Number = Number::from_thousandths(350);

type Writes = Vec<(Key, Operation)>;

/// How one person took an event, as far as relations need to know.
pub(crate) struct Reaction {
    pub person: CharacterId,
    pub engaged: bool,
    pub triggered: Vec<Stir>,
    /// In answer to this event. What lingers on their face from earlier ones is left out.
    pub expressed: Emotions,
    pub event: Option<EventId>,
}

fn set(key: Key, value: f64) -> (Key, Operation) {
    (key, Operation::Set(Number::rounded(value)))
}

impl Simulation {
    pub(crate) fn feel(&mut self, meaning: &Meaning, cause: EventId) -> Vec<Reaction> {
        let program = Arc::clone(&self.program);
        let Some(emotions) = &program.emotions else { return Vec::new() };
        let mut people = [meaning.present.as_slice(), &meaning.touched].concat();
        self.put_in_order(&mut people);
        // Those who take part come first, so that the story tells of them first.
        people.sort_by_key(|person| !meaning.engaged.contains(person));
        // Everyone appraises the world as the event left it, before anyone's feelings have changed it.
        let appraised: Vec<_> = people.into_iter().map(|person| (person, meaning.appraise(self, person))).collect();
        appraised.into_iter().map(|(person, own)| self.react(emotions, person, own, meaning, Some(cause))).collect()
    }

    /// The host sets what someone shows, or with `None` lets them show what they feel.
    pub(crate) fn put_on(&mut self, person: CharacterId, face: Option<&[(Emotion, Number)]>) {
        let program = Arc::clone(&self.program);
        let Some(emotions) = &program.emotions else { return };
        let Some(face) = face else {
            return drop(self.react(emotions, person, Appraised::default(), &Meaning::default(), None));
        };
        let mut shown = Emotions::default();
        face.iter().for_each(|(emotion, intensity)| shown[*emotion as usize] = intensity.to_f64());
        let writes = emotions.shows.iter().zip(shown).map(|(&kind, shown)| set(Key::personal(kind, person), shown));
        let feeling = Feeling { expressed: strongest_first(&shown), ..Feeling::default() };
        self.record_feeling(person, feeling, writes.collect(), Vec::new(), None);
    }

    fn react(
        &mut self,
        emotions: &EmotionRules,
        person: CharacterId,
        own: Appraised,
        meaning: &Meaning,
        cause: Option<EventId>,
    ) -> Reaction {
        let Appraised { stirs, spent, reasons, mut evidence } = own;
        let triggered = self.tempered(emotions, person, stirs, &mut evidence);
        let (mut writes, felt) = self.felt_after(emotions, person, &triggered, &spent);
        writes.extend(self.shaped(emotions, person, &triggered));
        let company = if meaning.present.contains(&person) { meaning.present.as_slice() } else { &[] };
        let (mut mask, displays) = self.mask(person, company);
        for (_, emotion, intensity) in meaning.shown.iter().filter(|own| own.0 == person) {
            mask.faked[*emotion as usize] = mask.faked[*emotion as usize].max(*intensity);
        }
        let mut expressed = Emotions::default();
        triggered.iter().for_each(|stir| {
            expressed[stir.emotion as usize] = together(expressed[stir.emotion as usize], stir.intensity)
        });
        for (at, emotion) in Emotion::ALL.into_iter().enumerate() {
            let key = Key::personal(emotions.shows[at], person);
            let (before, after) = (self.facts().value(key).0.to_f64(), mask.shown(emotion, felt[at]));
            let held = self.is_pinned(key);
            writes.extend(
                (!held && (expressed[at] > 0.0 || (after - before).abs() >= FAINTEST)).then(|| set(key, after)),
            );
            expressed[at] = if held { before } else { mask.shown(emotion, expressed[at]) };
        }
        let listed = |stir: &Stir| Triggered {
            emotion: stir.emotion,
            intensity: Number::rounded(stir.intensity),
            toward: stir.toward,
        };
        let event = (!writes.is_empty()).then(|| {
            let triggered = triggered.iter().map(listed).collect();
            let feeling = Feeling { triggered, expressed: strongest_first(&expressed), appraisals: reasons, displays };
            self.record_feeling(person, feeling, writes, evidence, cause)
        });
        Reaction { person, engaged: meaning.engaged.contains(&person), triggered, expressed, event }
    }

    /// The triggered emotions, scaled by personality, with the strongest first.
    fn tempered(
        &self,
        emotions: &EmotionRules,
        person: CharacterId,
        stirs: Vec<Stir>,
        evidence: &mut Vec<Evidence>,
    ) -> Vec<Stir> {
        let mut merged: Vec<Stir> = Vec::new();
        for stir in stirs {
            match merged.iter_mut().find(|own| (own.emotion, own.toward) == (stir.emotion, stir.toward)) {
                Some(same) => same.intensity = together(same.intensity, stir.intensity),
                None => merged.push(stir),
            }
        }
        for stir in &mut merged {
            let blend = &emotions.strengthens[stir.emotion as usize];
            stir.intensity = Number::rounded(scaled_intensity(stir.intensity, blend.of(self.facts(), person))).to_f64();
        }
        merged.retain(|stir| stir.intensity >= FAINTEST);
        merged.sort_by_key(|stir| Reverse(Number::rounded(stir.intensity)));
        for key in merged.iter().flat_map(|stir| emotions.strengthens[stir.emotion as usize].keys(person)) {
            evidence.extend(Evidence::of(self.facts(), key).filter(|found| !evidence.contains(found)));
        }
        merged
    }

    /// The writes to someone's emotions and mood, and all that they will then feel.
    fn felt_after(
        &self,
        emotions: &EmotionRules,
        person: CharacterId,
        triggered: &[Stir],
        spent: &[(Emotion, f64)],
    ) -> (Writes, Emotions) {
        let own = |kind| self.number(kind, person, CharacterId::NOBODY).to_f64();
        let (before, mood): (Emotions, [f64; 3]) =
            (std::array::from_fn(|at| own(emotions.feels[at])), std::array::from_fn(|axis| own(emotions.mood[axis])));
        let mut after = before;
        spent.iter().for_each(|&(emotion, lost)| after[emotion as usize] = (after[emotion as usize] - lost).max(0.0));
        triggered
            .iter()
            .for_each(|stir| after[stir.emotion as usize] = feeling::felt(after[stir.emotion as usize], stir, mood[0]));
        let changed = (0..after.len()).filter(|&at| after[at] != before[at]);
        let mut writes: Writes = changed.map(|at| set(Key::personal(emotions.feels[at], person), after[at])).collect();
        for (stir, second) in triggered.iter().filter_map(|stir| Some((stir, stir.toward?))) {
            let key = Key { kind: emotions.feels[stir.emotion as usize], first: person, second };
            writes.push(set(key, feeling::felt(self.facts().value(key).0.to_f64(), stir, mood[0])));
        }
        let moved = emotions.mood.iter().zip(feeling::mood_after(mood, triggered)).filter(|_| !triggered.is_empty());
        writes.extend(moved.map(|(&kind, value)| set(Key::personal(kind, person), value)));
        (writes, after)
    }

    /// How far some emotions move a personality, which stays within reach of where it began.
    fn shaped(&self, emotions: &EmotionRules, person: CharacterId, triggered: &[Stir]) -> Writes {
        let (most, mut shifts) =
            (self.program.model.settings.personality_shift, std::collections::BTreeMap::<_, f64>::new());
        for stir in triggered.iter().filter(|_| most > Number::ZERO) {
            emotions.shapes[stir.emotion as usize]
                .iter()
                .for_each(|&(kind, by)| *shifts.entry(kind).or_default() += by * stir.intensity * stir.intensity);
        }
        let shift = |(kind, by): (_, f64)| {
            let key = Key::personal(kind, person);
            let given = self
                .facts()
                .cell(key)
                .and_then(|cell| cell.entries().iter().take_while(|own| own.cause.event().is_none()).last());
            let (began, now) = (given.map_or(Number::ZERO, |entry| entry.value.0), self.facts().value(key).0);
            (key, Operation::Set((now + Number::rounded(by)).clamp(now.min(began - most), now.max(began + most))))
        };
        shifts.into_iter().map(shift).collect()
    }

    /// What the display rules make of someone's face in some company, and the rules that hold.
    fn mask(&self, person: CharacterId, company: &[CharacterId]) -> (Mask, Vec<Reason>) {
        let (mut mask, mut reasons) = (Mask::default(), Vec::new());
        for pretence in &self.program.mind.pretences {
            let mut people = Binding::of([person]);
            let reason = match pretence.company {
                None => self.passes(person, &pretence.guard, &people),
                Some(who) => company.iter().filter(|other| **other != person).find_map(|&other| {
                    people[CANDIDATE] = other;
                    (people.person(who) == other).then(|| self.passes(person, &pretence.guard, &people))?
                }),
            };
            let Some(reason) = reason else { continue };
            let amounts = if pretence.fakes { &mut mask.faked } else { &mut mask.hidden };
            for amount in pretence.emotions.iter().map(|&emotion| emotion as usize) {
                amounts[amount] = amounts[amount].max(reason.weight.abs().to_f64());
            }
            reasons.push(reason);
        }
        (mask, reasons)
    }

    /// What keeps an emotion as a whole in step with its parts toward each person, after one of them has changed.
    pub(crate) fn knock_on(&self, &FactChange { key, before, after }: &FactChange) -> Writes {
        if self.program.emotions.as_ref().and_then(|emotions| emotions.felt_as(key.kind)).is_none() {
            return Vec::new();
        }
        let parts = self.facts().ties_from(key.kind, key.first).iter().map(|&(_, second)| Key { second, ..key });
        let (value, whole) = (|key| self.facts().value(key).0, Key::personal(key.kind, key.first));
        if !key.second.is_person() {
            return parts.filter(|&part| value(part) > after.0).map(|part| (part, Operation::Set(after.0))).collect();
        }
        let eased = value(whole) - (before.0 - after.0).max(Number::ZERO);
        vec![(whole, Operation::Set(parts.map(value).fold(eased, Number::max)))]
    }

    /// What someone shows of an emotion that they start with.
    pub(crate) fn shown_at_first(&self, FactChange { key, after, .. }: &FactChange) -> Option<(Key, Operation)> {
        let emotions = self.program.emotions.as_ref()?;
        let emotion = emotions.felt_as(key.kind)?;
        let felt = self.number(key.kind, key.first, CharacterId::NOBODY).max(after.0).to_f64();
        Some(set(
            Key::personal(emotions.shows[emotion as usize], key.first),
            self.mask(key.first, &[]).0.shown(emotion, felt),
        ))
    }

    fn record_feeling(
        &mut self,
        person: CharacterId,
        feeling: Feeling,
        writes: Writes,
        evidence: Vec<Evidence>,
        cause: Option<EventId>,
    ) -> EventId {
        let people = Binding::of(std::iter::once(person).chain(feeling.triggered.first().and_then(|own| own.toward)));
        let (phrase, words) = self.feeling_in_words(&feeling, people, &writes);
        self.record(Occasion {
            writes,
            evidence,
            causes: cause.into_iter().collect(),
            stock: (phrase, [&words[0], &words[1], ""]),
            ..Occasion::new(Happening::Emotion(feeling), people, ("", ""))
        })
    }

    /// The phrase that tells the strongest emotion and what is shown of it, with the words to hand to that.
    fn feeling_in_words(&self, feeling: &Feeling, people: Binding, writes: &Writes) -> (&'static str, [String; 2]) {
        self.draft(people, |writer, telling| {
            let word = |emotion: Emotion, directed: bool| {
                writer.fragment(
                    &[narration::PREFIX, emotion.name(), if directed { "_at" } else { "" }].concat(),
                    &[],
                    telling,
                )
            };
            let Some(felt) = feeling.triggered.first() else {
                let rises = |(key, operation): &(Key, Operation)| {
                    let emotion = self.program.emotions.as_ref()?.shown_as(key.kind)?;
                    matches!(operation, Operation::Set(after) if *after > self.facts().value(*key).0).then_some(emotion)
                };
                return match feeling.expressed.first().map(|own| own.0).or_else(|| writes.iter().find_map(rises)) {
                    Some(emotion) => (narration::SHOWS, [word(emotion, false), String::new()]),
                    None => (narration::COMPOSED, Default::default()),
                };
            };
            let degree =
                [(felt.intensity < SLIGHT, narration::SLIGHTLY), (felt.intensity >= STRONG, narration::STRONGLY)];
            let degree = degree.into_iter().find(|own| own.0).map(|own| writer.fragment(own.1, &[], telling));
            let (first, pleasant) = (word(felt.emotion, felt.toward.is_some()), felt.emotion.is_pleasant());
            let is_second = |own: &&Triggered| {
                own.emotion != felt.emotion && own.emotion.is_pleasant() == pleasant && own.intensity >= NOTABLE
            };
            let second = feeling
                .triggered
                .iter()
                .find(is_second)
                .filter(|own| own.toward.is_none() || own.toward == felt.toward);
            let both =
                second.map(|own| writer.fragment(narration::ALSO, &[&first, &word(own.emotion, false)], telling));
            let words = [both.unwrap_or(first), degree.unwrap_or_default()];
            let clause = || writer.narration(narration::FEELS, &words.each_ref().map(String::as_str), telling);
            let shown = feeling.expressed.iter().find(|own| own.0 == felt.emotion).map_or(Number::ZERO, |own| own.1);
            match feeling.expressed.first().map(|own| own.0) {
                Some(faked)
                    if faked.is_pleasant() != pleasant && feeling.triggered.iter().all(|own| own.emotion != faked) =>
                {
                    (narration::FAKED, [clause(), word(faked, false)])
                }
                _ if shown.times(2) > felt.intensity => (narration::FEELS, words),
                _ => (narration::HIDDEN, [clause(), String::new()]),
            }
        })
    }
}

fn strongest_first(emotions: &Emotions) -> Vec<(Emotion, Number)> {
    let all = Emotion::ALL.into_iter().zip(emotions.map(Number::rounded));
    let mut listed: Vec<_> = all.filter(|own| own.1 > Number::ZERO).collect();
    listed.sort_by_key(|own| Reverse(own.1));
    listed
}
