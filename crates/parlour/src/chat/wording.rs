//! Puts claims and moves into words.

use parlour_core::CharacterId;
use parlour_mind::beliefs::{Belief, Way};
use parlour_model::{Link, Reach};
use parlour_sim::knowledge;
use parlour_sim::text::claims::{claim_in_words, fact_in_its_own_words};

use super::english::shapes::{self, Shape};
use super::knower::Knower;
use super::meaning::{Matter, Meaning};
use crate::Act;

impl Knower<'_> {
    /// By name, or as "me" or "you".
    pub fn object(&self, one: CharacterId) -> String {
        self.talker().clause("subject", &[one], &[])
    }

    pub fn objects(&self, all: impl IntoIterator<Item = CharacterId>) -> String {
        self.talker().series(all.into_iter().map(|one| self.object(one)).collect())
    }

    /// Such as "Ann and I".
    fn subjects_together(&self, all: &[CharacterId]) -> String {
        let mut all = all.to_vec();
        all.sort_by_key(|&one| one == self.me);
        self.talker().series(all.into_iter().map(|one| self.clause("does", &[one], &[""])).collect())
    }

    fn toward(&self, clause: String, seconds: &[CharacterId]) -> String {
        if seconds.is_empty() {
            clause
        } else {
            self.clause("toward", &[], &[&clause, &self.objects(seconds.iter().copied())])
        }
    }

    /// A claim as a clause. Its second person may be joined by `more`, of whom the same holds.
    pub fn claim_clause(&self, claim: &Belief, more: &[CharacterId]) -> String {
        let (about, talker, program) = (claim.about, self.talker(), self.view.program);
        let (kind, name) = (program.vocabulary.kind(about.kind), program.lexicon.kind_name(about.kind));
        let is_whole = about.first.is_person() && knowledge::is_true(self.view, claim) && kind.is_label();
        let scene = || talker.retells(self.view.event(claim.deed.filter(|_| is_whole)?)?);
        if let Some(words) = fact_in_its_own_words(self.view, claim, talker.voices()).or_else(scene) {
            return if program.lexicon.is_english() { shapes::agreeing(words) } else { words };
        }
        let seconds = Vec::from_iter([about.second].iter().chain(more).copied().filter(|one| one.is_named()));
        let is_present = [self.me, self.asker].contains(&about.first);
        let shape = shapes::of_state(name, [!seconds.is_empty(), kind.declared.reach == Reach::Mutual, is_present]);
        let opening = match shape {
            _ if !program.lexicon.is_english() => return claim_in_words(self.view, claim, talker.voices()),
            _ if kind.is_exchange() => self.clause("did", &[about.first], &[name]),
            _ if kind.is_label() && shapes::is_past(name) => self.clause("does", &[about.first], &[name]),
            _ if kind.is_label() => return claim_in_words(self.view, claim, talker.voices()),
            Shape::Is(words) => self.clause("is", &[about.first], &[&words]),
            Shape::Does(words) => self.clause("does", &[about.first], &[&words]),
            Shape::Are => {
                return self.clause("are", &[], &[&self.subjects_together(&[about.first, about.second]), name]);
            }
            Shape::Relative => {
                return self.clause("relative", &[about.first, about.second], &[name.trim_end_matches(" of")]);
            }
        };
        self.toward(opening, &seconds)
    }

    /// A claim as they would tell it, with how they know if that is worth saying.
    pub fn claim_sentence(&self, claim: &Belief, more: &[CharacterId]) -> String {
        let (clause, about) = (self.claim_clause(claim, more), claim.about);
        let is_onlooker =
            ![about.first, about.second].contains(&self.me) && self.view.program.vocabulary.kind(about.kind).is_label();
        match (claim.way, claim.source) {
            _ if !claim.is_believed() => self.says("doubted", &[], &[&clause]),
            (Way::Told, Some(source)) => self.says("heard", &[source], &[&clause]),
            (Way::Told, None) => self.says("rumoured", &[], &[&clause]),
            (Way::Saw, _) if is_onlooker && self.view.has_beliefs() => self.says("saw", &[], &[&clause]),
            _ => self.talker().sentence(clause),
        }
    }

    /// Several claims, with those run together that differ only in one person and have no words of their own.
    pub fn claim_sentences(&self, claims: &[Belief]) -> Vec<String> {
        let (program, mut sentences, mut rest) = (self.view.program, Vec::new(), claims.to_vec());
        while !rest.is_empty() {
            let claim = rest.remove(0);
            let (kind, name) = (program.vocabulary.kind(claim.about.kind), program.lexicon.kind_name(claim.about.kind));
            let has_second = claim.about.second.is_named();
            let shape = shapes::of_state(name, [has_second, kind.declared.reach == Reach::Mutual, false]);
            let is_bare = program.lexicon.is_english()
                && !kind.is_label()
                && fact_in_its_own_words(self.view, &claim, None).is_none();
            let can_join = is_bare
                && claim.way != Way::Told
                && matches!((&shape, has_second), (Shape::Is(_), _) | (Shape::Does(_), true));
            let joins = |other: &mut Belief| {
                can_join
                    && other.way != Way::Told
                    && other.about.kind == claim.about.kind
                    && (!has_second || other.about.first == claim.about.first)
            };
            let others = Vec::from_iter(
                rest.extract_if(.., joins).map(|other| if has_second { other.about.second } else { other.about.first }),
            );
            sentences.push(if has_second || others.is_empty() {
                self.claim_sentence(&claim, &others)
            } else {
                let plural = if shapes::with_article(name) == name { name.to_owned() } else { shapes::plural(name) };
                self.says(
                    "are",
                    &[],
                    &[&self.subjects_together(&[&[claim.about.first], &others[..]].concat()), &plural],
                )
            });
        }
        sentences.dedup();
        sentences
    }

    pub fn emotion_words(&self, name: &str, who: CharacterId, toward: Option<CharacterId>) -> String {
        match toward {
            _ if self.view.program.emotions.is_none() => name.to_owned(),
            Some(toward) => self.talker().clause(&format!("{name}_at"), &[who, toward], &[]),
            None => self.talker().clause(name, &[who], &[]),
        }
    }

    /// What a move is about as a clause, with "somebody" or "something" for what it leaves out.
    fn matter_clause(&self, meaning: &Meaning) -> Option<String> {
        let (who, whom) = (meaning.who.unwrap_or(CharacterId::SOMEBODY), meaning.whom.unwrap_or(CharacterId::SOMEBODY));
        Some(match &meaning.matter {
            // An event's own summary may show more than the speaker knows.
            None => self.talker().retells(
                self.view
                    .event(meaning.event?)
                    .filter(|event| self.reversed().knows_of(event) || self.knows_of(event))?,
            )?,
            Some(Matter::Kinds(_)) => self.claim_clause(&self.speakers_version(meaning)?, &[]),
            Some(Matter::Score(kind)) => self.score_clause("score_some", *kind, who, meaning.whom),
            Some(Matter::Kin(kinship)) => self.clause("relative", &[whom, who], &[kinship.word]),
            Some(Matter::Emotion(emotion)) => {
                self.clause("feels", &[who], &[&self.emotion_words(emotion.name(), who, meaning.whom)])
            }
            Some(Matter::Link(link)) => {
                let unknown = if meaning.act == Act::AskWhom && *link != Link::Belongs {
                    whom
                } else {
                    CharacterId::unknown(parlour_model::Nature::Thing)
                };
                self.clause(link.name(), &[who], &[&self.object(meaning.whom.or(meaning.thing).unwrap_or(unknown))])
            }
        })
    }

    /// The claim of a move, with the scene behind it if the speaker knows that.
    fn speakers_version(&self, meaning: &Meaning) -> Option<Belief> {
        let supposed = self.supposed(meaning)?;
        let own = self.reversed().speakers_belief(meaning).filter(|own| own.about == supposed.about);
        Some(own.unwrap_or(supposed))
    }

    pub fn score_clause(
        &self,
        phrase: &str,
        kind: parlour_core::KindId,
        who: CharacterId,
        whom: Option<CharacterId>,
    ) -> String {
        let clause = self.clause(phrase, &[who], &[self.view.program.lexicon.kind_name(kind)]);
        whom.map_or(clause.clone(), |whom| self.clause("score_for", &[who, whom], &[&clause]))
    }

    fn what_words(&self, meaning: &Meaning) -> Option<String> {
        let (program, what) = (self.view.program, meaning.remark.what.as_ref());
        let topic = meaning.topic.as_ref().and_then(|topic| program.vocabulary.link(Link::Opinion, topic).ok());
        let entity = meaning.thing.or(meaning.place).map(|one| self.object(one));
        topic.map(|kind| program.lexicon.kind_name(kind).to_owned()).or(entity).or(what.map(|id| id.replace('_', " ")))
    }

    /// A move in the words of whoever makes it, who is `me` here.
    pub fn move_in_words(&self, meaning: &Meaning) -> String {
        let (act, listener) = (meaning.act, self.asker);
        let (who, what) = (meaning.who.unwrap_or(listener), self.what_words(meaning));
        let phrase = if act.is_question() { act.name() } else { format!("say_{}", act.name()) };
        let named =
            Vec::from_iter(meaning.who.into_iter().chain(meaning.whom).map(|one| self.object(one)).chain(what.clone()));
        let exchange =
            meaning.exchange.map(|at| self.view.program.lexicon.kind_name(self.view.program.exchanges[at].label));
        let says = |phrase: &str, words: &str| self.says(phrase, &[who, meaning.whom.unwrap_or(listener)], &[words]);
        match (act, self.matter_clause(meaning)) {
            (Act::AskAbout, Some(clause)) => says("ask_more", &clause),
            (Act::Accuse, None) => says("say_suspect", ""),
            (Act::Accuse, _) if meaning.who.is_none() => {
                self.move_in_words(&Meaning { who: Some(listener), ..meaning.clone() })
            }
            (
                Act::AskWho
                | Act::AskWhom
                | Act::AskWhat
                | Act::AskWhere
                | Act::AskWhen
                | Act::AskWhy
                | Act::AskWhether
                | Act::AskSource
                | Act::AskWitnesses,
                Some(clause),
            )
            | (Act::Tell | Act::Deny | Act::Accuse, Some(clause)) => says(&phrase, &clause),
            (Act::AskWho, None) => says("ask_who_is", ""),
            (Act::AskWhere, None) => {
                self.says("ask_where_is", &[meaning.thing.or(meaning.place).or(meaning.who).unwrap_or(self.me)], &[])
            }
            (Act::AskWhereabouts, _) => says("ask_where_was", ""),
            (Act::AskWhen, None) => says("ask_time", ""),
            (Act::AskWhy, None) => says("ask_why_so", ""),
            (Act::AskOpinion, _) => {
                says(&phrase, &meaning.whom.map(|whom| self.object(whom)).or(what).unwrap_or_default())
            }
            (
                Act::AskAbout
                | Act::AskWhat
                | Act::AskWhom
                | Act::AskWhether
                | Act::AskSource
                | Act::AskWitnesses
                | Act::AskUnknown,
                _,
            ) => match named.is_empty() {
                true => says("ask_news", ""),
                false => says("ask_about", &self.talker().series(named)),
            },
            (Act::Promise, _) if let Some(name) = exchange => says("say_promise_to", name),
            (Act::Play, _) => self.clause("say_play", &[], &[exchange.unwrap_or_default()]),
            (Act::Order, _) => says(
                &phrase,
                [meaning.remark.fact.clone(), what]
                    .into_iter()
                    .flatten()
                    .collect::<Vec<_>>()
                    .join(" ")
                    .trim_start_matches("do "),
            ),
            _ => says(&phrase, &what.unwrap_or_default()),
        }
    }
}
