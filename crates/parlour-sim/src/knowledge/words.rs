//! Puts beliefs into words.

use parlour_core::{CharacterId, KindId, Stream};
use parlour_mind::beliefs::{Belief, Way};
use parlour_model::{Case, narration};
use parlour_rules::Binding;
use parlour_rules::text::Wording;

use crate::program::KnowledgeRules;
use crate::record::{Event, Happening, SpokenLine};
use crate::simulation::Simulation;

/// Who is speaking, and to whom.
pub(crate) type Voices = Option<(CharacterId, Option<CharacterId>)>;

impl Simulation {
    /// A true account has the details of the event itself. Any other keeps to those that it began with.
    pub(crate) fn claim_wording(&self, claim: &Belief) -> Option<(&Wording, Binding, Stream)> {
        let (about, program) = (claim.about, &self.program);
        let deed = claim.deed.and_then(|id| self.chronicle.get(id)).filter(|own| own.detail.labels == [about]);
        deed.and_then(|own| self.own_summary(own)).or_else(|| {
            let scene = program.label_scenes.get(&(about.kind, about.second.is_person().into()));
            let summary = scene.and_then(|&scene| program.scenes[scene].summary.as_ref());
            let wording = summary.or(program.mind.told.get(&about.kind).map(|own| &own.1))?;
            let choices = self.mix_people(Stream::new(self.seed, "claim"), [about.first]).with(claim.since as u64);
            Some((wording, Binding::of([about.first, about.second]), choices))
        })
    }

    /// A claim as a clause, for the middle of a sentence.
    pub fn claim_in_words(&self, claim: &Belief, voices: Voices) -> String {
        let about = claim.about;
        if let Some(wording) = self.claim_wording(claim) {
            return self.clause(wording, voices);
        }
        let phrases = match self.is_label(about) {
            true => [narration::RETOLD_ALONE, narration::RETOLD],
            false => [narration::CLAIM, narration::CLAIM_BETWEEN],
        };
        let (phrase, people) =
            (phrases[usize::from(about.second.is_person())], Binding::of([about.first, about.second]));
        self.stock_clause(phrase, people, &[self.program.lexicon.kind_name(about.kind)], voices)
    }

    /// A claim as a clause that follows some names, for which pronouns will do at its start and its end if they are clear.
    pub(crate) fn claim_after(&self, claim: &Belief, named: &[CharacterId]) -> String {
        let (lexicon, mut words) = (&self.program.lexicon, self.claim_in_words(claim, None));
        let pronoun = |person: CharacterId, case| lexicon.pronoun(Some(person), case);
        let everyone =
            || named.iter().copied().chain([claim.about.first, claim.about.second]).filter(|own| own.is_person());
        let is_clear = |me: &&CharacterId| {
            (named.len() == 1 && claim.about.first != **me)
                || everyone().all(|own| own == **me || pronoun(own, Case::Subject) != pronoun(**me, Case::Subject))
        };
        for &person in named.iter().filter(is_clear) {
            let name = lexicon.character_name(person);
            if let Some((rest, word)) =
                words.strip_prefix(name).filter(|rest| rest.starts_with(' ')).zip(pronoun(person, Case::Subject))
            {
                words = [word, rest].concat();
            } else if let Some((rest, word)) =
                words.strip_suffix(name).filter(|rest| rest.ends_with(' ')).zip(pronoun(person, Case::Object))
            {
                words = [rest, word].concat();
            }
        }
        words
    }

    /// The phrase in which a telling, a confrontation or an exposure was told.
    pub(crate) fn phrase_of_telling(&self, event: &Event, claim: &Belief) -> &'static str {
        let bears = |label: fn(&KnowledgeRules) -> KindId| {
            self.program
                .knowledge
                .as_ref()
                .is_some_and(|knowledge| event.detail.labels.iter().any(|own| own.kind == label(knowledge)))
        };
        match event.detail.happening {
            Happening::Exposure(_) => narration::FOUND_OUT,
            _ if bears(|knowledge| knowledge.confessed) => narration::ADMITTED,
            _ if bears(|knowledge| knowledge.denied) && claim.is_believed() => narration::DENIED_IN_VAIN,
            _ if bears(|knowledge| knowledge.denied) => narration::DENIED,
            _ if event.actor.is_some() => narration::TOLD_THAT,
            _ => narration::HEARD_THAT,
        }
    }

    pub(crate) fn clause(&self, (wording, people, choices): (&Wording, Binding, Stream), voices: Voices) -> String {
        self.draft(people, |writer, telling| {
            let mut telling = telling.spoken(voices.map(|own| own.0), voices.and_then(|own| own.1));
            telling.choices = choices;
            writer.clause(wording, &telling)
        })
    }

    pub(crate) fn stock_clause(&self, phrase: &str, people: Binding, words: &[&str], voices: Voices) -> String {
        self.draft(people, |writer, telling| {
            writer.stock_clause(phrase, words, &telling.spoken(voices.map(|own| own.0), voices.and_then(|own| own.1)))
        })
    }

    fn stock_line(&self, phrase: &str, speaker: CharacterId, listener: CharacterId, words: &[&str]) -> SpokenLine {
        let text = self.draft(Binding::of([speaker, listener]), |writer, telling| {
            writer.narration(phrase, words, &telling.spoken(Some(speaker), Some(listener)))
        });
        SpokenLine {
            id: format!("phrase/{phrase}"),
            speaker: Some(speaker),
            listener: Some(listener),
            text,
            tags: Vec::new(),
        }
    }

    fn claiming_line(
        &self,
        phrase: &str,
        speaker: CharacterId,
        listener: CharacterId,
        claim: &Belief,
        by: Option<CharacterId>,
    ) -> SpokenLine {
        let source = by.map_or("", |source| self.program.lexicon.character_name(source));
        self.stock_line(
            phrase,
            speaker,
            listener,
            &[&self.claim_in_words(claim, Some((speaker, Some(listener)))), source],
        )
    }

    pub(super) fn telling_lines(
        &self,
        teller: CharacterId,
        hearer: CharacterId,
        claim: &Belief,
        reply: &str,
    ) -> Vec<SpokenLine> {
        if self.program.knowledge.is_none() {
            let clause = self.claim_wording(claim).map(|wording| self.clause(wording, Some((teller, Some(hearer)))));
            let id = self.program.mind.told.get(&claim.about.kind).map(|own| own.0.clone());
            let line = |clause: String| {
                let text = self.draft(Binding::EMPTY, |writer, telling| writer.sentence(clause, telling));
                let id = id.unwrap_or_else(|| {
                    format!("fact/{}", self.program.vocabulary.kind(claim.about.kind).declared.name.text)
                });
                SpokenLine { id, speaker: Some(teller), listener: Some(hearer), text, tags: Vec::new() }
            };
            return clause.map(line).into_iter().collect();
        }
        let phrase = match claim.way {
            _ if [claim.about.first, claim.about.second].contains(&teller) => narration::TELLS_OWN,
            Way::Told if claim.source.is_some() => narration::TELLS_HEARD,
            Way::Told => narration::TELLS_RUMOUR,
            Way::Saw => narration::TELLS_SEEN,
            _ => narration::TELLS_OWN,
        };
        vec![
            self.claiming_line(phrase, teller, hearer, claim, claim.source),
            self.stock_line(reply, hearer, teller, &[]),
        ]
    }

    pub(super) fn accusing_lines(
        &self,
        accuser: CharacterId,
        accused: CharacterId,
        claim: &Belief,
        admits: bool,
    ) -> Vec<SpokenLine> {
        let origin = claim.origin.filter(|&own| own != accused);
        let phrase = if origin.is_some() { narration::ACCUSES } else { narration::ACCUSES_SEEN };
        let answer = if admits { narration::ADMITS } else { narration::DENIES };
        vec![
            self.claiming_line(phrase, accuser, accused, claim, origin),
            self.stock_line(answer, accused, accuser, &[]),
        ]
    }
}
