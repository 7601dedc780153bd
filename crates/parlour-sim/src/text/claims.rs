//! Puts beliefs into words.

use parlour_core::{CharacterId, Key, KindId, Step, Stream, Value};
use parlour_mind::beliefs::{Belief, Way};
use parlour_model::{Case, Nature, Reach, narration, plot_words};
use parlour_rules::Binding;

use super::plots::aim_in_words;
use super::{Told, Voices, clause, draft, own_summary, stock_clause};
use crate::circumstances::roles_of_fact;
use crate::layers::knowledge::{beliefs, is_same_deed};
use crate::program::KnowledgeRules;
use crate::record::{Event, Happening, Line, SpokenLine};
use crate::shared::{Audience, dealing};
use crate::view::View;

/// A true account has the details of the event itself. Any other keeps to those that it began with.
pub(super) fn claim_wording<'a>(view: View<'a>, claim: &Belief) -> Option<Told<'a>> {
    let (about, program) = (claim.about, view.program);
    let deed = claim.deed.and_then(|id| view.event(id)).filter(|deed| deed.detail.labels == [about]);
    let has_all = |deed: &&Event| {
        let real = deed.detail.particulars_of(&program.vocabulary, about);
        program.vocabulary.particular_keys(about, real).eq(program.vocabulary.particular_keys(about, claim.particulars))
    };
    let deed = deed.filter(has_all);
    deed.and_then(|deed| own_summary(view, deed)).or_else(|| {
        // A deed that is always done to someone is told so, though the claim does not say to whom.
        let lacks_target = program.model.is_current()
            && !about.second.is_named()
            && !program.label_scenes.contains_key(&(about.kind, 0))
            && view.is_label(about);
        let about = if lacks_target { Key { second: CharacterId::SOMEBODY, ..about } } else { about };
        let scene = program.label_scenes.get(&(about.kind, about.second.is_named().into()));
        let summary = scene.and_then(|&scene| program.scenes[scene].summary.as_ref());
        let wording = summary.or(program.mind.told.get(&about.kind).map(|(_, wording)| wording))?;
        let choices = view.mix_people(Stream::new(view.seed(), "claim"), [about.first]).with(claim.since as u64);
        let people = 1 + usize::from(about.second.is_named());
        Some((wording, roles_of_fact(&program.vocabulary, about, people, claim.particulars), choices))
    })
}

/// A claim as a clause, for the middle of a sentence. It has its time if that was stated, and may be a denial.
pub fn claim_in_words(view: View, claim: &Belief, voices: Voices) -> String {
    let (about, rules) = (claim.about, view.program.knowledge.as_ref().filter(|rules| rules.is_current));
    let is_whereabouts = rules.is_some_and(|rules| rules.was_at == Some(about.kind));
    let clause = match claim.value == Value::FALSE && (rules.is_some() || view.is_label(about)) {
        true if is_whereabouts => {
            stock_clause(view, narration::NOT_AT, Binding::of([about.first, about.second]), &[], voices)
        }
        true => stock_clause(view, narration::NOT_SO, Binding::EMPTY, &[&fact_in_words(view, claim, voices)], None),
        false if about.second.is_unknown() && is_whereabouts => {
            stock_clause(view, narration::WAS_OUT, Binding::of([about.first]), &[], voices)
        }
        false => fact_in_words(view, claim, voices),
    };
    if claim.is_dated { at_time(view, &clause, claim.since) } else { clause }
}

/// A clause with a time of day, and with its day if that is not today.
pub fn at_time(view: View, clause: &str, step: Step) -> String {
    let Some(clock) = view.program.model.settings.clock else {
        return stock_clause(view, narration::AT_THE_TIME, Binding::EMPTY, &[clause], None);
    };
    let (day, minute) = clock.time(step);
    let phrase = if day == clock.time(view.now()).0 { narration::AT_TIME } else { narration::ON_DAY };
    stock_clause(
        view,
        phrase,
        Binding::EMPTY,
        &[clause, &format!("{}:{:02}", minute / 60, minute % 60), &day.to_string()],
        None,
    )
}

/// `None` unless its author has given it words, or it is a scheme.
pub fn fact_in_its_own_words(view: View, claim: &Belief, voices: Voices) -> Option<String> {
    let about = claim.about;
    if let Some(wording) = claim_wording(view, claim) {
        return Some(clause(view, wording, voices));
    }
    view.program.drama.scheme_of(about.kind)?;
    let phrase = if voices.is_some() { plot_words::IS_OUT_TO } else { plot_words::WAS_OUT_TO };
    Some(stock_clause(view, phrase, Binding::of([about.first]), &[&aim_in_words(view, about, voices)], voices))
}

fn fact_in_words(view: View, claim: &Belief, voices: Voices) -> String {
    if let Some(words) = fact_in_its_own_words(view, claim, voices) {
        return words;
    }
    let about = claim.about;
    let phrase = match (view.is_label(about), about.second.is_named()) {
        (true, false) => narration::RETOLD_ALONE,
        (true, true) => narration::RETOLD,
        (false, false) => narration::CLAIM,
        (false, true) => narration::CLAIM_BETWEEN,
    };
    stock_clause(
        view,
        phrase,
        Binding::of([about.first, about.second]),
        &[view.program.lexicon.kind_name(about.kind)],
        voices,
    )
}

/// A claim as a clause that follows some names, for which pronouns will do at its start and its end if they are clear.
pub(crate) fn claim_after(view: View, claim: &Belief, named: &[CharacterId]) -> String {
    let (roster, mut words) = (view.roster(), claim_in_words(view, claim, None));
    let pronoun = |person: CharacterId, case| view.program.lexicon.pronoun(Some(roster.person(person)), case);
    let everyone =
        || named.iter().copied().chain([claim.about.first, claim.about.second]).filter(|person| person.is_person());
    let is_clear = |&&me: &&CharacterId| {
        (named.len() == 1 && claim.about.first != me)
            || everyone().all(|other| other == me || pronoun(other, Case::Subject) != pronoun(me, Case::Subject))
    };
    for &person in named.iter().filter(is_clear) {
        let name = roster.name(person);
        if let Some(rest) = words.strip_prefix(name).filter(|rest| rest.starts_with(' '))
            && let Some(word) = pronoun(person, Case::Subject)
        {
            words = [word, rest].concat();
        } else if let Some(rest) = words.strip_suffix(name).filter(|rest| rest.ends_with(' '))
            && let Some(word) = pronoun(person, Case::Object)
        {
            words = [rest, word].concat();
        }
    }
    words
}

/// The phrase in which a telling, a confrontation or an exposure was told.
pub(super) fn phrase_of_telling(view: View, event: &Event, claim: &Belief) -> &'static str {
    let bears = |label: fn(&KnowledgeRules) -> KindId| {
        view.program
            .knowledge
            .as_ref()
            .is_some_and(|rules| event.detail.labels.iter().any(|key| key.kind == label(rules)))
    };
    match event.detail.happening {
        Happening::Exposure(_) => narration::FOUND_OUT,
        _ if bears(|rules| rules.confessed) => narration::ADMITTED,
        _ if bears(|rules| rules.denied) && claim.is_believed() => narration::DENIED_IN_VAIN,
        _ if bears(|rules| rules.denied) => narration::DENIED,
        _ if event.actor.is_some() => narration::TOLD_THAT,
        _ => narration::HEARD_THAT,
    }
}

fn spoken(id: String, [speaker, listener]: [CharacterId; 2], (text, decks): (String, Vec<u64>)) -> Line {
    let line = SpokenLine { id, speaker: Some(speaker), listener: Some(listener), text, tags: Vec::new() };
    Line::Dealt(Box::new((line, decks)))
}

pub(crate) fn stock_line(
    view: View,
    phrase: &str,
    pair @ [speaker, listener]: [CharacterId; 2],
    words: &[&str],
) -> Line {
    let dealt = dealing(view, Audience::of(view, pair), None, |dealer| {
        draft(view, Binding::of(pair), |writer, telling| {
            writer.narration(phrase, words, &telling.spoken(Some(speaker), Some(listener)).dealt_by(dealer))
        })
    });
    spoken(format!("phrase/{phrase}"), pair, dealt)
}

/// What an author has given this hearer to say on hearing just this news.
fn reaction_line(view: View, claim: &Belief, [hearer, teller]: [CharacterId; 2]) -> Option<Line> {
    let (about, vocabulary) = (claim.about, &view.program.vocabulary);
    let reactions = view.program.mind.reactions.get(&about.kind).filter(|_| hearer != about.first)?;
    let is_personal = vocabulary.kind(about.kind).declared.reach == Reach::Personal;
    let second = if about.second.is_named() { about.second } else { CharacterId::SOMEBODY };
    let roles = roles_of_fact(vocabulary, Key { second, ..about }, if is_personal { 1 } else { 2 }, claim.particulars);
    let (given, outlook) =
        (Binding::of(roles.people().chain((hearer != second).then_some(hearer))), view.outlook(hearer));
    let mut open = reactions.iter().filter(|own| own.is_targets == (hearer == about.second));
    let (reaction, binding) = open.find_map(|own| {
        let binding = view.reader(&outlook).first(&own.pattern, &given)?;
        // What is said about someone will not do to say to them.
        (!own.wording.names(&|term| binding.person(term) == teller)).then_some((own, binding))
    })?;
    let dealt = dealing(view, Audience::of(view, [hearer, teller]), None, |dealer| {
        draft(view, binding, |writer, telling| {
            writer.reported(&reaction.wording, &telling.spoken(Some(hearer), Some(teller)).dealt_by(dealer))
        })
    });
    Some(spoken(reaction.id.clone(), [hearer, teller], dealt))
}

/// A shorter way to tell someone what they have heard all or most of.
fn abridged_line(view: View, pair @ [teller, hearer]: [CharacterId; 2], claim: &Belief, reply: &str) -> Option<Line> {
    let about = claim.about;
    let voices = Some((teller, Some(hearer)));
    let called = |one: CharacterId| stock_clause(view, narration::SUBJECT, Binding::of([one]), &[], voices);
    if claim.value != Value::TRUE || claim.is_dated || !about.first.is_person() || pair.contains(&about.first) {
        return None;
    }
    if [narration::KNEW, narration::SAW_IT_TOO].contains(&reply) {
        let people = match about.second.is_person() {
            true => stock_clause(
                view,
                narration::PAIR,
                Binding::EMPTY,
                &[&called(about.first), &called(about.second)],
                None,
            ),
            false => called(about.first),
        };
        return Some(stock_line(view, narration::BROACHES, pair, &[&people]));
    }
    let lacks_only_the_name = |known: &&Belief| {
        known.about.first.is_entity()
            && known.is_affirmed()
            && known.about.kind == about.kind
            && is_same_deed(view, known, claim)
    };
    let known = beliefs(view, hearer).find(lacks_only_the_name)?;
    let mut particulars = view.program.vocabulary.particular_keys(known.about, known.particulars).map(|key| key.second);
    let thing = particulars.find(|thing| thing.is_known() && thing.is_a(Nature::Thing))?;
    Some(stock_line(view, narration::TELLS_WHO, pair, &[&called(about.first), &called(thing)]))
}

pub(crate) fn claiming_line(
    view: View,
    phrase: &str,
    pair: [CharacterId; 2],
    claim: &Belief,
    source: Option<CharacterId>,
) -> Line {
    let source = source.map_or("", |source| view.roster().name(source));
    stock_line(view, phrase, pair, &[&claim_in_words(view, claim, Some((pair[0], Some(pair[1])))), source])
}

/// What has led up to a telling.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Opening {
    None,
    Question,
    /// The teller has had a line in its scene, and so needs no more introduction.
    Authors,
}

pub(crate) fn telling_lines(
    view: View,
    teller: CharacterId,
    hearer: CharacterId,
    (claim, opening): (&Belief, Opening),
    (reply, rival): (&str, Option<&Belief>),
) -> Vec<Line> {
    let (program, about, is_answer) = (view.program, claim.about, opening == Opening::Question);
    if !view.has_beliefs() {
        let Some(clause) = fact_in_its_own_words(view, claim, Some((teller, Some(hearer)))) else { return Vec::new() };
        let id = match program.mind.told.get(&about.kind) {
            Some((id, _)) => id.clone(),
            None => format!("fact/{}", program.vocabulary.kind(about.kind).declared.name.text),
        };
        let sentence = draft(view, Binding::EMPTY, |writer, telling| writer.sentence(clause, telling));
        return vec![spoken(id, [teller, hearer], (sentence, Vec::new()))];
    }
    let is_current = program.model.is_current();
    if let Some(rules) = program.lives.as_ref().filter(|_| !is_answer && rival.is_none() && view.is_label(about))
        && crate::layers::lives::is_long_ago(view, claim.since)
        && reply != narration::KNEW
    {
        let words = [claim_in_words(view, claim, Some((teller, Some(hearer)))), rules.year_of(claim.since).to_string()];
        return vec![
            stock_line(view, narration::TELLS_MEMORY, [teller, hearer], &[&words[0], &words[1]]),
            stock_line(view, narration::HEARS_MEMORY, [hearer, teller], &[]),
        ];
    }
    let is_own = [about.first, about.second].contains(&teller);
    let phrase = match claim.way {
        Way::Told if is_answer && claim.source.is_some() => narration::ANSWERS_HEARD,
        Way::Saw if is_answer && !is_own && claim.value == Value::TRUE => narration::ANSWERS_SEEN,
        _ if is_answer || (is_current && (claim.value != Value::TRUE || claim.is_dated)) => narration::TELLS_PLAINLY,
        Way::Inferred if is_current && !is_own => narration::TELLS_PLAINLY,
        _ if program.fates.is_death(about) => narration::TELLS_DEATH,
        Way::Told if is_current && claim.source.is_some() && about.first == hearer => narration::ACCUSES,
        Way::Told if is_current && claim.source.is_some() => narration::TELLS_HEARD,
        _ if is_current && opening == Opening::Authors => narration::TELLS_PLAINLY,
        _ if is_own => narration::TELLS_OWN,
        Way::Told if claim.source.is_some() => narration::TELLS_HEARD,
        Way::Told => narration::TELLS_RUMOUR,
        Way::Saw => narration::TELLS_SEEN,
        _ => narration::TELLS_OWN,
    };
    // A player's own words are never cut short.
    let can_abridge = is_current && opening == Opening::None && rival.is_none() && !view.is_player(teller);
    let abridged = can_abridge.then(|| abridged_line(view, [teller, hearer], claim, reply)).flatten();
    // The question has given the time.
    let undated = Belief { is_dated: claim.is_dated && !is_answer, ..*claim };
    vec![
        abridged.unwrap_or_else(|| claiming_line(view, phrase, [teller, hearer], &undated, claim.source)),
        match rival {
            Some(rival) => claiming_line(view, reply, [hearer, teller], rival, None),
            None if [narration::SHOCKED, narration::BELIEVES].contains(&reply)
                && let Some(line) = reaction_line(view, claim, [hearer, teller]) =>
            {
                line
            }
            None if is_current && reply == narration::CONTRADICTS && about.first == hearer => {
                stock_line(view, narration::DENIES, [hearer, teller], &[])
            }
            None => stock_line(view, reply, [hearer, teller], &[]),
        },
    ]
}

pub(crate) fn accusing_lines(
    view: View,
    accuser: CharacterId,
    accused: CharacterId,
    claim: &Belief,
    admits: bool,
) -> Vec<Line> {
    let is_named_twice = |origin| view.program.model.is_current() && origin == claim.about.second;
    let origin = claim.origin.filter(|&origin| origin != accused && !is_named_twice(origin));
    let phrase = if origin.is_some() { narration::ACCUSES } else { narration::ACCUSES_SEEN };
    let answer = if admits { narration::ADMITS } else { narration::DENIES };
    vec![
        claiming_line(view, phrase, [accuser, accused], claim, origin),
        stock_line(view, answer, [accused, accuser], &[]),
    ]
}
