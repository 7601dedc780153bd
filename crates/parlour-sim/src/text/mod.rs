//! Puts events into words. Nothing here changes a world.
//!
//! An event keeps what it meant, and is worded when someone asks. Wording that asks the world anything, as a
//! condition or a retelling does, is settled as the event happens, since the answer may later differ.

mod account;
mod arguments;
pub mod claims;
pub(crate) mod discussions;
mod feelings;
pub mod memories;
mod plans;
pub mod plots;
mod reasons;
pub mod screens;
mod talk;

use std::borrow::Cow;

use parlour_core::{CharacterId, EventId, Facts, Key, KindId, Stream};
use parlour_mind::beliefs::{Belief, Way};
use parlour_model::{Emotion, narration};
use parlour_rules::Binding;
use parlour_rules::text::{Dealer, Past, Telling, Wording, Writer};

pub(crate) use self::account::{AIM, DIRECTED, PLAIN, TOPIC};
pub use self::account::{Account, Historian};
pub(crate) use self::arguments::argue;
pub(crate) use self::plans::hitch_in_words;
pub use self::plans::step_in_words;
pub use self::talk::Talker;
use crate::program::Scene;
use crate::record::{Event, Gist, Happening, Line, SpokenLine};
use crate::shared::{Audience, dealing};
use crate::view::View;

/// Who is speaking, and to whom.
pub type Voices = Option<(CharacterId, Option<CharacterId>)>;
/// Some wording, with its people and its own random choices.
type Told<'a> = (&'a Wording, Binding, Stream);

impl Past for View<'_> {
    fn summary(&self, event: EventId, label: KindId, speaker: Option<CharacterId>) -> Option<Told<'_>> {
        let event = self.event(event)?;
        let Some(belief) = event.detail.happening.belief() else {
            let (wording, people, choices) = own_summary(*self, event)?;
            return Some((wording, event.detail.circumstances().binding_seen_by(speaker, people), choices));
        };
        let is_asked_for =
            |key: &Key| key.kind == label || self.program.vocabulary.kind(key.kind).categories.contains(&label);
        if is_asked_for(&belief.about) {
            return claims::claim_wording(*self, belief);
        }
        let mark = event.detail.labels.iter().copied().find(is_asked_for)?;
        claims::claim_wording(*self, &Belief::certain(mark, Way::Saw, event.step, None))
    }

    fn as_told(&self, event: EventId, speaker: Option<CharacterId>) -> Option<&str> {
        let event = self.event(event).filter(|event| event.detail.authored && own_summary(*self, event).is_none())?;
        let is_fooled = speaker.is_some_and(|speaker| event.detail.circumstances().fools(speaker));
        if let (Gist::Sentence(words), false) = (&event.detail.gist, is_fooled) { Some(words) } else { None }
    }

    fn people(&self, event: EventId, speaker: Option<CharacterId>) -> Binding {
        let record = self.event(event).map(|event| &event.detail);
        let label =
            record.and_then(|record| record.happening.belief().map(|belief| &belief.about).or(record.labels.first()));
        let people = Binding::of(label.into_iter().flat_map(|key| [key.first, key.second]));
        record.map_or(people, |record| record.circumstances().binding_seen_by(speaker, people))
    }
}

fn own_summary<'a>(view: View<'a>, event: &Event) -> Option<Told<'a>> {
    let record = &event.detail;
    let summary = view.program.scenes[record.scene?].summary.as_ref()?;
    (!names_an_empty_part(event, summary)).then_some((summary, record.binding, record.choices))
}

/// A scheme or a gathering can go on with nobody in one of its roles.
fn names_an_empty_part(event: &Event, wording: &Wording) -> bool {
    matches!(event.detail.happening, Happening::Plot(_))
        && wording.names(&|term| event.detail.binding.person(term) == CharacterId::SOMEBODY)
}

/// The random choices of the next event's wording.
pub(crate) fn next_choices(view: View, deck: Option<u64>) -> Stream {
    match deck {
        Some(deck) => view.course().decks.next_hand(view.seed(), deck),
        None => view.stream("wording").with(view.next_event().0.into()),
    }
}

/// Words the parts of one event.
#[derive(Clone, Copy)]
struct Pen<'a> {
    view: View<'a>,
    choices: Stream,
    event: EventId,
}

impl<'a> Pen<'a> {
    fn of(view: View<'a>, event: &Event) -> Self {
        Self { view, choices: event.detail.choices, event: event.id }
    }

    /// For the event that is about to happen.
    fn next(view: View<'a>) -> Self {
        Self { view, choices: next_choices(view, None), event: view.next_event() }
    }

    fn draft<T>(self, people: Binding, write: impl FnOnce(&Writer<Facts>, &Telling) -> T) -> T {
        let reader = self.view.reader(self.view.facts());
        let writer = Writer { lexicon: &self.view.program.lexicon, reader: &reader, past: &self.view };
        write(&writer, &Telling::new(people, self.choices, self.event))
    }
}

/// Words a part of the next event, which is about these people.
fn draft<T>(view: View, people: Binding, write: impl FnOnce(&Writer<Facts>, &Telling) -> T) -> T {
    Pen::next(view).draft(people, write)
}

fn voiced<'a>(telling: &Telling<'a>, voices: Voices) -> Telling<'a> {
    telling.spoken(voices.map(|(speaker, _)| speaker), voices.and_then(|(_, listener)| listener))
}

fn clause(view: View, (wording, people, choices): Told, voices: Voices) -> String {
    Pen { choices, ..Pen::next(view) }.draft(people, |writer, telling| writer.clause(wording, &voiced(telling, voices)))
}

pub(crate) fn stock_clause(view: View, phrase: &str, people: Binding, words: &[&str], voices: Voices) -> String {
    draft(view, people, |writer, telling| writer.stock_clause(phrase, words, &voiced(telling, voices)))
}

pub(crate) fn stock_sentence(view: View, phrase: &str, people: Binding, words: &[&str]) -> String {
    draft(view, people, |writer, telling| match writer.narration(phrase, words, telling) {
        nothing if nothing.is_empty() => nothing,
        clause => writer.sentence(clause, telling),
    })
}

/// One of the phrases of `why` and `play`, by its name after `narration.`, with the words that it names.
pub fn words(view: View, name: &str, handed: &[&str]) -> String {
    let name = [narration::PREFIX, name].concat();
    debug_assert!(view.program.lexicon.has_phrase(&name), "there is no phrase {name}");
    draft(view, Binding::EMPTY, |writer, telling| writer.fragment(&name, handed, telling))
}

/// Such as "Ann and Bo".
pub(crate) fn names_in_words(view: View, people: &[CharacterId]) -> String {
    let names = people.iter().map(|&person| view.roster().name(person).to_owned());
    names
        .reduce(|some, last| stock_clause(view, narration::PAIR, Binding::EMPTY, &[&some, &last], None))
        .unwrap_or_default()
}

/// How it is told that someone was born, or with no parents that they arrived.
pub(crate) fn arrival(view: View, parents: &[CharacterId]) -> Gist {
    match parents {
        [] => Gist::phrase(narration::ARRIVAL),
        _ => Gist::handed(narration::BIRTH, [names_in_words(view, parents)]),
    }
}

/// What one person is to another, such as "aunt".
pub fn kinship(view: View, one: CharacterId, other: CharacterId) -> String {
    draft(view, Binding::of([one, other]), |writer, telling| writer.fragment(narration::KINSHIP, &[], telling))
}

/// What lies behind an age, or behind a kinship that holds.
fn lives_in_words(view: View, key: Key) -> Option<String> {
    let (rules, pair) = (view.program.lives.as_ref()?, Binding::of([key.first, key.second]));
    if key.kind == rules.age {
        let born = rules.year_of(view.lineage().of(key.first)?.born);
        return Some(stock_sentence(view, narration::BORN_IN, pair, &[&born.to_string()]));
    }
    let is_kinship =
        rules.is_of_family(key.kind) && key.kind != rules.housemates && view.value(key) == parlour_core::Value::TRUE;
    is_kinship.then(|| stock_sentence(view, narration::IS_KIN, pair, &[&kinship(view, key.first, key.second)]))
}

/// Such as "angry".
pub fn emotion_in_words(view: View, emotion: Emotion) -> String {
    stock_clause(view, &[narration::PREFIX, emotion.name()].concat(), Binding::EMPTY, &[], None)
}

fn principals(event: &Event) -> Binding {
    Binding::of([event.actor, event.target].map(|person| person.unwrap_or(CharacterId::NOBODY)))
}

fn sentence(view: View, event: &Event, clause: String) -> String {
    Pen::of(view, event).draft(principals(event), |writer, telling| writer.sentence(clause, telling))
}

/// An event in a sentence, as it read at the time.
pub fn text_of<'a>(view: View, event: &'a Event) -> Cow<'a, str> {
    let (pen, record) = (Pen::of(view, event), &event.detail);
    let narrate = |phrase, words: &[&str]| {
        pen.draft(principals(event), |writer, telling| writer.narration(phrase, words, telling))
    };
    let clause = match (&record.gist, &record.happening) {
        (Gist::Sentence(words), _) => return Cow::Borrowed(words),
        _ if let Some((summary, ..)) = own_summary(view, event) => {
            pen.draft(record.binding, |writer, telling| writer.line(summary, telling))
        }
        (Gist::Phrase(phrase, kind), _) => {
            narrate(phrase, &[kind.map_or("", |kind| view.program.lexicon.kind_name(kind))])
        }
        (Gist::Handed(phrase, words), _) => narrate(phrase, &words.iter().map(String::as_str).collect::<Vec<_>>()),
        (Gist::Purpose(phrase, step, toward), _) => narrate(phrase, &[&plans::step_with(pen, *step, *toward)]),
        (Gist::Feeling { surfacing }, Happening::Emotion(feeling)) => {
            let (phrase, [first, second]) = feelings::in_words(pen, feeling, record.binding, *surfacing);
            narrate(phrase, &[&first, &second])
        }
        (Gist::Feeling { .. }, _) => String::new(),
    };
    Cow::Owned(sentence(view, event, clause))
}

fn line_of<'d>(view: View, event: &Event, line: &Line, dealer: Option<&'d Dealer<'d>>) -> Option<SpokenLine> {
    let record = &event.detail;
    Some(match line {
        Line::Worded(line) => SpokenLine::clone(line),
        Line::Dealt(dealt) => dealt.0.clone(),
        Line::Plan(plan) => plans::line_of(Pen::of(view, event), plan),
        &Line::Scripted { at, speaker, listener } => {
            let line = &view.program.scenes[record.scene?].lines[at as usize];
            let outlook = view.outlook(speaker.unwrap_or(CharacterId::NOBODY));
            let writer = Writer { lexicon: &view.program.lexicon, reader: &view.reader(&outlook), past: &view };
            let seen = |people| record.circumstances().binding_seen_by(speaker, people);
            let addressed = listener.map(|listener| seen(Binding::of([listener]))[0]);
            let text = writer.line(
                &line.wording,
                &Telling::new(seen(record.binding), record.choices, event.id)
                    .spoken(speaker, addressed)
                    .dealt_by(dealer),
            );
            SpokenLine { id: line.id.clone(), speaker, listener, text, tags: line.tags.clone() }
        }
    })
}

/// An event's lines, as they read at the time.
pub fn lines_of<'a>(view: View<'a>, event: &'a Event) -> impl Iterator<Item = SpokenLine> + 'a {
    event.detail.lines.iter().filter_map(move |line| line_of(view, event, line, None))
}

/// Gives an event that is about to be recorded its scene's lines, and settles whatever wording cannot wait.
/// Returns the decks that its lines drew on.
pub(crate) fn capture(
    view: View,
    event: &mut Event,
    hosts_words: Option<String>,
    company: Option<&[CharacterId]>,
    audience: Option<Audience>,
) -> Vec<u64> {
    let mut decks = Vec::new();
    for line in &mut event.detail.lines {
        if let Line::Dealt(dealt) = line {
            decks.append(&mut dealt.1);
            *line = dealt.0.clone().into();
        }
    }
    let scene = event.detail.scene.map(|scene| &view.program.scenes[scene]);
    let stock_can_wait = view.program.lexicon.is_stock_timeless();
    if let Some(words) = hosts_words {
        event.detail.gist = Gist::Sentence(sentence(view, event, words).into());
    } else if !stock_can_wait || scene.is_some_and(|scene| !scene.summary_can_wait) {
        event.detail.gist = Gist::Sentence(text_of(view, event).into());
    }
    if !stock_can_wait {
        event.detail.lines = lines_of(view, event).map(Line::from).collect();
    }

    if let Some(scene) = scene {
        decks.extend(
            dealing(view, audience, scene.summary.as_ref(), |dealer| add_lines(view, event, scene, company, dealer)).1,
        );
    }
    decks
}

fn add_lines<'d>(
    view: View,
    event: &mut Event,
    scene: &Scene,
    company: Option<&[CharacterId]>,
    dealer: Option<&'d Dealer<'d>>,
) {
    for (at, script) in (0..).zip(&scene.lines) {
        let [speaker, listener] =
            [script.speaker, script.listener].map(|term| term.map(|term| event.detail.binding.person(term)));
        let must_be_awake = script.speaker.is_some_and(|speaker| scene.talkers.contains(&speaker));

        let is_silent = |speaker: CharacterId| match event.detail.happening {
            _ if company.is_some_and(|company| !company.contains(&speaker)) => true,
            Happening::Plot(_) => !speaker.is_person() || !view.is_onstage(speaker) || view.is_asleep(speaker),
            Happening::Trigger => {
                let is_missed = script.speaker.is_some_and(|term| scene.spared_if_dead.contains(&term));
                (must_be_awake && view.is_asleep(speaker)) || (is_missed && view.is_dead(speaker))
            }
            _ => false,
        };
        if speaker.is_some_and(is_silent) || names_an_empty_part(event, &script.wording) {
            continue;
        }
        let line = Line::Scripted { at, speaker, listener };
        if script.can_wait {
            event.detail.lines.push(line);
        } else if let Some(worded) = line_of(view, event, &line, dealer).filter(|line| !line.text.is_empty()) {
            // A line that is all conditional text may have come to nothing.
            event.detail.lines.push(worded.into());
        }
    }
}
