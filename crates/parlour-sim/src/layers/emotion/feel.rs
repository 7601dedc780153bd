//! From what an event triggers in each person to what they feel and what they show.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use parlour_core::{CharacterId, EventId, FactChange, Key, Viewpoint};
use parlour_mind::appraisal::Stir;
use parlour_mind::feeling::{self, Emotions, FAINTEST, Mask, together};
use parlour_mind::personality::scaled_intensity;
use parlour_model::{Emotion, Number, Operation};
use parlour_rules::{Binding, Evidence};

use super::Writes;
use super::interpret::{Appraised, Meaning};
use crate::commit::Occasion;
use crate::program::{CANDIDATE, EmotionRules};
use crate::record::{Feeling, Gist, Happening, Reason, Triggered};
use crate::view::View;

/// How one person took an event, as far as relations need to know.
pub(crate) struct Reaction {
    pub person: CharacterId,
    pub is_engaged: bool,
    pub triggered: Vec<Stir>,
    /// In answer to this event. What lingers on their face from earlier ones is left out.
    pub expressed: Emotions,
    /// Once their feeling is on record.
    pub event: Option<EventId>,
}

fn set(key: Key, value: f64) -> (Key, Operation) {
    (key, Operation::Set(Number::rounded(value)))
}

/// The host sets what someone shows, or with `None` lets them show what they feel.
pub(crate) fn put_on(view: View, person: CharacterId, face: Option<&[(Emotion, Number)]>) -> Option<Occasion> {
    let rules = super::rules(view.program)?;
    let Some(face) = face else { return react(view, Appraised::unmoved(person), &Meaning::default())?.1 };
    let mut shown = Emotions::default();
    for (emotion, intensity) in face {
        shown[*emotion as usize] = intensity.to_f64();
    }
    let writes = rules.shows.iter().zip(shown).map(|(&kind, shown)| set(Key::personal(kind, person), shown));
    let feeling = Feeling { expressed: strongest_first(&shown), ..Feeling::default() };
    Some(occasion(view, rules, person, feeling, writes.collect()))
}

/// How someone takes an event, and the event of their feeling if it changes anything.
pub(crate) fn react(view: View, appraised: Appraised, meaning: &Meaning) -> Option<(Reaction, Option<Occasion>)> {
    let (rules, Appraised { person, stirs, spent, reasons, mut evidence }) = (super::rules(view.program)?, appraised);
    let triggered = tempered(view, rules, person, stirs, &mut evidence);
    let (mut writes, felt) = felt_after(view, rules, person, &triggered, &spent);
    writes.extend(shaped(view, rules, person, &triggered));

    let company = if meaning.is_present(view, person) { meaning.present.as_slice() } else { &[] };
    let (mut mask, displays) = mask(view, person, company);
    for &(_, emotion, intensity) in meaning.shown.iter().filter(|(shower, ..)| *shower == person) {
        mask.faked[emotion as usize] = mask.faked[emotion as usize].max(intensity);
    }
    let mut expressed = Emotions::default();
    for stir in &triggered {
        expressed[stir.emotion as usize] = together(expressed[stir.emotion as usize], stir.intensity);
    }
    for (at, emotion) in Emotion::ALL.into_iter().enumerate() {
        let key = Key::personal(rules.shows[at], person);
        let (before, after) = (view.score(key.kind, person), mask.shown(emotion, felt[at]));
        let is_held = view.is_pinned(key);
        if !is_held && (expressed[at] > 0.0 || (after - before).abs() >= FAINTEST) {
            writes.push(set(key, after));
        }
        expressed[at] = if is_held { before } else { mask.shown(emotion, expressed[at]) };
    }

    let listed = |&Stir { emotion, intensity, toward }: &Stir| Triggered {
        emotion,
        intensity: Number::rounded(intensity),
        toward,
    };
    let event = (!writes.is_empty()).then(|| {
        let triggered = triggered.iter().map(listed).collect();
        let feeling = Feeling { triggered, expressed: strongest_first(&expressed), appraisals: reasons, displays };
        Occasion { evidence, ..occasion(view, rules, person, feeling, writes) }
    });
    Some((Reaction { person, is_engaged: meaning.engaged.contains(&person), triggered, expressed, event: None }, event))
}

/// The triggered emotions, scaled by personality, with the strongest first.
fn tempered(
    view: View,
    rules: &EmotionRules,
    person: CharacterId,
    stirs: Vec<Stir>,
    evidence: &mut Vec<Evidence>,
) -> Vec<Stir> {
    let mut merged: Vec<Stir> = Vec::new();
    for stir in stirs {
        match merged.iter_mut().find(|earlier| (earlier.emotion, earlier.toward) == (stir.emotion, stir.toward)) {
            Some(same) => same.intensity = together(same.intensity, stir.intensity),
            None => merged.push(stir),
        }
    }
    for stir in &mut merged {
        let strengthening = rules.strengthens[stir.emotion as usize].of(view.facts(), person);
        stir.intensity = Number::rounded(scaled_intensity(stir.intensity, strengthening)).to_f64();
    }
    merged.retain(|stir| stir.intensity >= FAINTEST);
    merged.sort_by_key(|stir| Reverse(Number::rounded(stir.intensity)));
    for key in merged.iter().flat_map(|stir| rules.strengthens[stir.emotion as usize].keys(person)) {
        evidence.extend(Evidence::of(view.facts(), key).filter(|found| !evidence.contains(found)));
    }
    merged
}

/// The writes to someone's emotions and mood, and all that they will then feel.
fn felt_after(
    view: View,
    rules: &EmotionRules,
    person: CharacterId,
    triggered: &[Stir],
    spent: &[(Emotion, f64)],
) -> (Writes, Emotions) {
    let before: Emotions = std::array::from_fn(|at| view.score(rules.feels[at], person));
    let mood: [f64; 3] = std::array::from_fn(|axis| view.score(rules.mood[axis], person));
    let mut after = before;
    for &(emotion, lost) in spent {
        after[emotion as usize] = (after[emotion as usize] - lost).max(0.0);
    }
    for stir in triggered {
        after[stir.emotion as usize] = feeling::felt(after[stir.emotion as usize], stir, mood[0]);
    }

    let changed = (0..after.len()).filter(|&at| after[at] != before[at]);
    let mut writes: Writes = changed.map(|at| set(Key::personal(rules.feels[at], person), after[at])).collect();
    for stir in triggered {
        let Some(second) = stir.toward else { continue };
        let key = Key { kind: rules.feels[stir.emotion as usize], first: person, second };
        writes.push(set(key, feeling::felt(view.facts().value(key).0.to_f64(), stir, mood[0])));
    }
    if !triggered.is_empty() {
        let moved = rules.mood.iter().zip(feeling::mood_after(mood, triggered));
        writes.extend(moved.map(|(&kind, value)| set(Key::personal(kind, person), value)));
    }
    (writes, after)
}

/// How far some emotions move a personality, which stays within reach of where it began.
fn shaped(view: View, rules: &EmotionRules, person: CharacterId, triggered: &[Stir]) -> Writes {
    let (most, mut shifts) = (view.program.model.settings.personality_shift, BTreeMap::<_, f64>::new());
    for stir in triggered.iter().filter(|_| most > Number::ZERO) {
        for &(kind, by) in &rules.shapes[stir.emotion as usize] {
            *shifts.entry(kind).or_default() += by * stir.intensity * stir.intensity;
        }
    }
    let shift = |(kind, by): (_, f64)| {
        let key = Key::personal(kind, person);
        let entries = view.facts().cell(key).map_or(&[][..], |cell| cell.entries());
        let given = entries.iter().take_while(|entry| entry.cause.event().is_none()).last();
        let (began, now) = (given.map_or(Number::ZERO, |entry| entry.value.0), view.facts().value(key).0);
        (key, Operation::Set((now + Number::rounded(by)).clamp(now.min(began - most), now.max(began + most))))
    };
    shifts.into_iter().map(shift).collect()
}

/// What the display rules make of someone's face in some company, and the rules that hold.
fn mask(view: View, person: CharacterId, company: &[CharacterId]) -> (Mask, Vec<Reason>) {
    let (mut mask, mut reasons) = (Mask::default(), Vec::new());
    for pretence in &view.program.mind.pretences {
        let mut people = Binding::of([person]);
        let reason = match pretence.company {
            None => view.passes(person, &pretence.guard, &people),
            Some(who) => company.iter().filter(|other| **other != person).find_map(|&other| {
                people[CANDIDATE] = other;
                (people.person(who) == other).then(|| view.passes(person, &pretence.guard, &people))?
            }),
        };
        let Some(reason) = reason else { continue };
        let amounts = if pretence.fakes { &mut mask.faked } else { &mut mask.hidden };
        for &emotion in &pretence.emotions {
            amounts[emotion as usize] = amounts[emotion as usize].max(reason.weight.abs().to_f64());
        }
        reasons.push(reason);
    }
    (mask, reasons)
}

/// What someone shows of an emotion that they start with.
pub(crate) fn shown_at_first(view: View, FactChange { key, after, .. }: &FactChange) -> Option<(Key, Operation)> {
    let rules = view.program.emotions.as_ref()?;
    let emotion = rules.felt_as(key.kind)?;
    let felt = view.number(key.kind, key.first, CharacterId::NOBODY).max(after.0).to_f64();
    let (mask, _) = mask(view, key.first, &[]);
    Some(set(Key::personal(rules.shows[emotion as usize], key.first), mask.shown(emotion, felt)))
}

fn occasion(view: View, rules: &EmotionRules, person: CharacterId, feeling: Feeling, writes: Writes) -> Occasion {
    let people = Binding::of(std::iter::once(person).chain(feeling.triggered.first().and_then(|felt| felt.toward)));
    let rises = |&(key, operation): &(Key, Operation)| {
        let emotion = rules.shown_as(key.kind)?;
        matches!(operation, Operation::Set(after) if after > view.facts().value(key).0).then_some(emotion)
    };
    let surfacing = if feeling.triggered.is_empty() { writes.iter().find_map(rises) } else { None };
    Occasion { writes, ..Occasion::new(Happening::Emotion(feeling), people, Gist::Feeling { surfacing }) }
}

fn strongest_first(emotions: &Emotions) -> Vec<(Emotion, Number)> {
    let all = Emotion::ALL.into_iter().zip(emotions.map(Number::rounded));
    let mut listed: Vec<_> = all.filter(|&(_, intensity)| intensity > Number::ZERO).collect();
    listed.sort_by_key(|&(_, intensity)| Reverse(intensity));
    listed
}
