//! Joins the links of an account into sentences.

use std::collections::BTreeSet;

use parlour_core::{CharacterId, Key};
use parlour_mind::beliefs::{Belief, Way};
use parlour_model::{Case, narration};
use parlour_rules::Binding;

use crate::record::{Event, Happening, Reason, Triggered};
use crate::text::claims::{claim_in_words, phrase_of_telling};
use crate::text::reasons::{Mention, name_as};
use crate::text::{self, draft, own_summary, stock_clause, text_of};
use crate::view::View;

/// Clauses in one sentence. With edition 0.2, none has two causes.
const LONGEST: usize = 3;
const LONGEST_NOW: usize = 2;

/// How a clause follows what came before it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Joint {
    Afresh,
    Because,
    /// It is a cause, in a sentence of its own.
    Resumed,
    /// It spells out the clause before.
    Namely,
    /// It is the event in which the whole thing began.
    Root,
}

pub(super) struct Prose<'a> {
    view: View<'a>,
    speaker: Option<CharacterId>,
    listener: Option<CharacterId>,
    sentences: Vec<String>,
    /// How many clauses the last sentence has.
    clauses: usize,
    /// The two people of the last clause, whom pronouns can now stand for.
    in_mind: [Option<CharacterId>; 2],
    /// Whichever of them it began with, who is meant if the next begins with a pronoun.
    subject: Option<CharacterId>,
    /// How many sentences have been opened as causes.
    resumptions: usize,
    /// The first sentence is complete, so the next cause stands by itself.
    pub has_led: bool,
}

impl<'a> Prose<'a> {
    pub fn new(view: View<'a>, speaker: Option<CharacterId>, listener: Option<CharacterId>) -> Self {
        Self {
            view,
            speaker,
            listener,
            sentences: Vec::new(),
            clauses: 0,
            in_mind: [None; 2],
            subject: None,
            resumptions: 0,
            has_led: false,
        }
    }

    pub fn sentence(&mut self, text: &str) {
        self.push(Joint::Afresh, text.to_owned());
    }

    fn voices(&self) -> text::Voices {
        self.speaker.map(|me| (me, self.listener))
    }

    fn phrase(&self, phrase: &str, people: Binding, words: &[&str]) -> String {
        stock_clause(self.view, phrase, people, words, self.voices())
    }

    fn push(&mut self, joint: Joint, clause: String) {
        let clause = if self.listener.is_some() { clause.replace("you was ", "you were ") } else { clause };
        let lexicon = &self.view.program.lexicon;
        let begins_with = |words: &str| clause.strip_prefix(words).is_some_and(|rest| rest.starts_with(' '));
        let named = self.in_mind.into_iter().flatten().find(|&own| begins_with(self.view.roster().name(own)));
        self.subject = named.or(self.subject.filter(|&own| {
            lexicon.pronoun(Some(self.view.roster().person(own)), Case::Subject).is_some_and(begins_with)
        }));
        let is_current = self.view.program.model.is_current();
        let has_room = self.clauses < if is_current { LONGEST_NOW } else { LONGEST };
        let joint = if std::mem::take(&mut self.has_led) { Joint::Afresh } else { joint };
        let last = self.sentences.pop_if(|_| joint != Joint::Afresh && joint != Joint::Resumed && has_room);
        self.clauses = if last.is_some() { self.clauses + 1 } else { 1 };
        let sentence = match last {
            Some(last) if joint == Joint::Namely => self.phrase(narration::NAMELY, Binding::EMPTY, &[&last, &clause]),
            Some(last) => self.phrase(narration::BECAUSE, Binding::EMPTY, &[&last, &clause]),
            None if joint == Joint::Afresh || self.sentences.is_empty() => clause,
            None => {
                self.resumptions += 1;
                let phrase = match joint {
                    Joint::Root => narration::BEGAN_WHEN,
                    _ if is_current && self.resumptions.is_multiple_of(2) => narration::BEHIND_THAT,
                    _ => narration::THAT_WAS_BECAUSE,
                };
                self.phrase(phrase, Binding::EMPTY, &[&clause])
            }
        };
        self.sentences.push(sentence);
    }

    pub fn stock(&mut self, joint: Joint, phrase: &str, people: Binding) {
        self.in_mind = [people.get(0), people.get(1)];
        self.push(joint, self.phrase(phrase, people, &[]));
    }

    /// Adds to the last clause.
    pub fn aside(&mut self, phrase: &str, people: Binding) {
        if let Some(last) = self.sentences.pop() {
            self.sentences.push(self.phrase(phrase, people, &[&last]));
        }
    }

    /// Dates the last clause.
    pub fn in_year(&mut self, year: i64) {
        if let Some(last) = self.sentences.pop() {
            self.sentences.push(self.phrase(narration::IN_YEAR, Binding::EMPTY, &[&last, &year.to_string()]));
        }
    }

    /// Closes the first sentence with what is surprising about it.
    pub fn lead_with(&mut self, phrase: &str) {
        self.aside(phrase, Binding::EMPTY);
        self.has_led = true;
    }

    /// Closes it with a reason that was overridden.
    pub fn although(&mut self, reason: &Reason) {
        let clause = self.title(reason);
        if let Some(last) = self.sentences.pop() {
            self.sentences.push(self.phrase(narration::ALTHOUGH, Binding::EMPTY, &[&last, &clause]));
            self.clauses = LONGEST;
        }
    }

    fn title(&self, reason: &Reason) -> String {
        let translated = reason.translated(self.view, self.voices());
        translated.unwrap_or_else(|| reason.title_with(|person, mention| self.mention(person, mention)))
    }

    pub fn claim(&mut self, joint: Joint, claim: &Belief) {
        self.in_mind = [None; 2];
        self.push(joint, claim_in_words(self.view, claim, self.voices()));
    }

    /// A pronoun if it can be mistaken for nobody else, and otherwise a name.
    fn mention(&self, person: CharacterId, mention: Mention) -> String {
        let (lexicon, is_subject) = (&self.view.program.lexicon, mention == Mention::Subject);
        // Titles are in the past tense, where only English needs no other change than this and "were".
        if self.listener == Some(person) && lexicon.is_english() {
            return if mention == Mention::Possessive { "your" } else { "you" }.to_owned();
        }
        let case = match mention {
            Mention::Subject => Case::Subject,
            Mention::Possessive => Case::Possessive,
            Mention::Unclear if self.speaker != Some(person) => return name_as(self.view, person, mention),
            Mention::Object | Mention::Unclear => Case::Object,
        };
        let [one, other] = self.in_mind.map(|own| {
            own.filter(|&own| Some(own) != self.speaker)
                .map(|own| lexicon.pronoun(Some(self.view.roster().person(own)), case))
        });
        let pronoun = match self.speaker {
            Some(me) if me == person => lexicon.pronoun(None, case),
            _ if self.in_mind.contains(&Some(person))
                && (one != other || (is_subject && self.subject == Some(person))) =>
            {
                lexicon.pronoun(Some(self.view.roster().person(person)), case)
            }
            _ => None,
        };
        pronoun.map_or_else(|| name_as(self.view, person, mention), str::to_owned)
    }

    /// Returns how whatever lies behind it should follow.
    pub fn reason(&mut self, joint: Joint, reason: &Reason, who: Option<CharacterId>) -> Joint {
        if reason.is_a_clause(self.view) {
            let tags = reason.rule.name.split('{').skip(1).map(|tag| tag.split(['}', '\'', '’']).next());
            // With edition 0.2, it is the people who are counted, and not how often they are named.
            let is_pair =
                if self.view.program.model.is_current() { BTreeSet::from_iter(tags).len() } else { tags.count() } <= 2;
            self.in_mind = if is_pair { self.in_mind } else { [None; 2] };
            self.push(joint, self.title(reason));
            let named = |person: &CharacterId| {
                reason.title_with(|own, _| if own == *person { "\0".into() } else { String::new() }).contains('\0')
            };
            let others: Vec<_> = reason.binding.people().filter(named).collect();
            self.in_mind =
                if others.iter().all(|own| self.in_mind.contains(&Some(*own))) { self.in_mind } else { [None; 2] };
            return Joint::Because;
        }
        // Nobody talks in a rule's bare conditions.
        if self.listener.is_some()
            && (reason.rule.name.starts_with("when ")
                || reason.rule.name.contains(':')
                || !reason.rule.name.contains(' '))
        {
            return joint;
        }
        let people = Binding::of(who.or(reason.binding.get(0)));
        self.in_mind = [None; 2];
        self.push(
            Joint::Afresh,
            self.phrase(
                if self.listener.is_some() { narration::THOUGHT } else { narration::WEIGHED },
                people,
                &[&reason.title(self.view)],
            ),
        );
        Joint::Resumed
    }

    /// A reason that the engine has worded.
    pub fn worded(&mut self, joint: Joint, reason: &Reason) {
        let clause = self.with_pronouns(reason.rule.name.clone(), [reason.binding.get(0), None]);
        self.in_mind = [reason.binding.get(0), reason.binding.get(1)];
        self.push(joint, clause);
    }

    pub fn need(&mut self, joint: Joint, need: Key) {
        let words = [&self.mention(need.first, Mention::Subject), self.view.program.lexicon.kind_name(need.kind)];
        self.push(joint, self.phrase(narration::DRIVEN, Binding::of([need.first]), &words));
    }

    /// One of the emotions of an event, where its own text may tell of another.
    pub fn feeling(&mut self, joint: Joint, person: CharacterId, felt: &Triggered) {
        let people = Binding::of([person].into_iter().chain(felt.toward));
        let text = draft(self.view, people, |writer, telling| {
            let word = writer.fragment(&[narration::PREFIX, felt.emotion.name(), "_at"].concat(), &[], telling);
            writer.narration(narration::FEELS, &[&word, ""], telling)
        });
        let clause = self.with_pronouns(text, [Some(person), felt.toward]);
        self.in_mind = [Some(person), felt.toward];
        self.push(joint, clause);
    }

    pub fn event(&mut self, joint: Joint, event: &Event) {
        let (view, record, voices) = (self.view, &event.detail, self.voices());
        self.in_mind = if joint == Joint::Afresh { [None; 2] } else { self.in_mind };
        let mark = record
            .labels
            .first()
            .filter(|_| !record.authored && matches!(record.happening, Happening::Backstory | Happening::Change));
        let clause = match (own_summary(self.view, event).filter(|_| voices.is_some()), record.happening.belief()) {
            (Some(summary), _) => text::clause(self.view, summary, voices),
            (_, Some(claim)) if voices.is_some() && view.program.model.knowledge.is_some() => {
                let people = Binding::of([event.actor, event.target].map(|own| own.unwrap_or(CharacterId::NOBODY)));
                self.phrase(
                    phrase_of_telling(self.view, event, claim),
                    people,
                    &[&claim_in_words(self.view, claim, voices)],
                )
            }
            _ if let Some(&mark) = mark => {
                let particulars = record.particulars_of(&view.program.vocabulary, mark);
                claim_in_words(
                    view,
                    &Belief { particulars, ..Belief::certain(mark, Way::Saw, event.step, None) },
                    voices,
                )
            }
            _ => self.as_recorded(event),
        };
        let is_about_two = record.happening.belief().is_none() && record.binding.get(2).is_none();
        self.in_mind = if is_about_two { [event.actor, event.target] } else { [None; 2] };
        self.push(joint, clause);
    }

    /// The event's own sentence as a clause.
    fn as_recorded(&self, event: &Event) -> String {
        let text = text_of(self.view, event);
        let mut clause = text.strip_suffix('.').unwrap_or(&text).to_owned();
        let is_name = |person: CharacterId| clause.starts_with(self.view.roster().name(person));
        if !event.actor.into_iter().chain(self.view.roster().everyone()).any(is_name) {
            let first = clause.chars().next().map_or(0, char::len_utf8);
            clause.replace_range(..first, &clause[..first].to_lowercase());
        }
        // In an author's words, or in an exposure, a name may be the subject of a clause within the clause.
        let is_plain = !event.detail.authored && !matches!(event.detail.happening, Happening::Exposure(_));
        self.with_pronouns(clause, [event.actor.filter(|_| !event.detail.authored), event.target.filter(|_| is_plain)])
    }

    /// Puts pronouns for the first mention of a subject and of an object.
    fn with_pronouns(&self, mut clause: String, people: [Option<CharacterId>; 2]) -> String {
        for (person, is_subject) in people.into_iter().zip([true, false]).filter_map(|own| Some((own.0?, own.1))) {
            let name = self.view.roster().name(person);
            let stands_alone = |at: &usize| {
                let (before, after) = (clause[..*at].chars().next_back(), clause[at + name.len()..].chars().next());
                before.is_none_or(|own| own == ' ') && after.is_none_or(|own| [' ', ','].contains(&own))
            };
            if let Some(at) = clause.find(name).filter(stands_alone).filter(|&at| (at == 0) == is_subject) {
                clause.replace_range(
                    at..at + name.len(),
                    &self.mention(person, if is_subject { Mention::Subject } else { Mention::Object }),
                );
            }
        }
        clause
    }

    pub fn finish(self) -> Vec<String> {
        let close =
            |clause: String| draft(self.view, Binding::EMPTY, |writer, telling| writer.sentence(clause, telling));
        self.sentences.iter().cloned().map(close).collect()
    }
}
