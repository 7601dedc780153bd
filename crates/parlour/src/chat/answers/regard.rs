//! Answers about what someone thinks: of a person, of a topic, or by one of the world's scores.

use parlour_core::{CharacterId, Key, KindId, Viewpoint};
use parlour_model::{Domain, Link, Name, Reach, Sort};
use parlour_sim::knowledge;
use parlour_talk::simplified;

use super::{Answer, MOST_NAMED, MOST_TOLD};
use crate::chat::english::shapes;
use crate::chat::knower::Knower;
use crate::chat::meaning::Meaning;
use crate::{Act, Remark};

/// From these shares of a score's range on, it is worth remarking, and it is great.
const SOME: f64 = 0.1;
const MUCH: f64 = 0.5;

impl Knower<'_> {
    /// A score as they know it, from -1 to 1 with 0 for its usual value. `None` if they have no way of knowing.
    fn level(&self, key: Key) -> Option<f64> {
        let Domain::Score { usually, low, high } = self.view.program.vocabulary.kind(key.kind).declared.domain else {
            return None;
        };
        let outlook = self.view.outlook(self.me);
        let is_known = key.first == self.me || knowledge::is_common(self.view, key.kind) || outlook.cell(key).is_some();
        let above = (outlook.value(key).0 - usually).to_f64();
        let range = if above < 0.0 { usually - low } else { high - usually }.to_f64();
        is_known.then(|| if range > 0.0 { above / range } else { 0.0 })
    }

    /// The engine's liking, and any score of the world's own that means the same. Failing those, trust will do.
    fn kinds_of_regard(&self) -> Vec<KindId> {
        let vocabulary = &self.view.program.vocabulary;
        let is_score = |&kind: &KindId| {
            vocabulary.kind(kind).declared.sort == Sort::Score
                && vocabulary.kind(kind).declared.reach != Reach::Personal
        };
        let scores = |senses: &[&str]| {
            Vec::from_iter(senses.iter().flat_map(|sense| self.subjects.kinds_meaning(sense)).filter(is_score))
        };
        let mut kinds = scores(&["REGARD", "FRIEND", "LIKE"]);
        kinds.extend(vocabulary.relations.map(|[liking, ..]| liking));
        if kinds.is_empty() { scores(&["TRUST", "RESPECT"]) } else { kinds }
    }

    /// Whichever of those says most.
    fn regard(&self, kinds: &[KindId], first: CharacterId, second: CharacterId) -> Option<(f64, Key)> {
        let levels =
            kinds.iter().map(|&kind| Key { kind, first, second }).filter_map(|key| Some((self.level(key)?, key)));
        levels.max_by(|one, other| one.0.abs().total_cmp(&other.0.abs()))
    }

    pub fn regard_in_words(&self, who: CharacterId, whom: CharacterId) -> Answer {
        let phrase = match self.regard(&self.kinds_of_regard(), who, whom) {
            None if who != self.me => "unread",
            Some((level, _)) if level > MUCH => "fond",
            Some((level, _)) if level > SOME => "friendly",
            Some((level, _)) if level < -MUCH => "hostile",
            Some((level, _)) if level < -SOME => "cool",
            _ => "indifferent",
        };
        let claim = Remark::default().who(self.world.id_of(who)).whom(self.world.id_of(whom));
        let (answer, ties) =
            (Answer::of(self.says(phrase, &[who, whom], &[])).about(claim.clone()), self.ties(who, Some(whom)));
        // A tie says more than that they have no view.
        if !ties.says.is_empty() && ["unread", "indifferent"].contains(&phrase) { ties } else { answer.then(ties) }
    }

    /// That they do not like someone, if they do not.
    pub(super) fn ill_will(&self, whom: CharacterId) -> Option<Answer> {
        let (level, _) = self.regard(&self.kinds_of_regard(), self.me, Some(whom).filter(|whom| whom.is_person())?)?;
        (level < -SOME).then(|| self.regard_in_words(self.me, whom))
    }

    pub(super) fn opinion(&self, meaning: &Meaning, who: CharacterId) -> Answer {
        match (meaning.whom, &meaning.topic) {
            (Some(whom), _) => self.regard_in_words(who, whom),
            (None, Some(topic)) => self.view_on(topic, who, meaning.act == Act::AskPrivateOpinion),
            (None, None) => {
                let meaning = Meaning { who: Some(who), act: Act::AskWhat, ..meaning.clone() };
                let stated = [Link::Likes, Link::Dislikes, Link::Wants]
                    .into_iter()
                    .find(|&link| meaning.thing.is_some() && !self.linked(&meaning, link).is_empty());
                stated.map_or_else(|| self.phrase("no_view"), |link| self.link(&meaning, link))
            }
        }
    }

    pub fn view_in_words(&self, topic: &Name, who: CharacterId) -> Option<String> {
        let program = self.view.program;
        let kind = program.vocabulary.link(Link::Opinion, topic).ok()?;
        let label = program
            .lexicon
            .label(program.vocabulary.scale_of(topic)?, self.view.facts().value(Key::personal(kind, who)).0.to_f64());
        Some(self.says("view", &[who], &[program.lexicon.kind_name(kind), label]))
    }

    /// Those who speak up most for a topic, or with a sign of -1 against it.
    pub(super) fn partisans(&self, topic: &Name, sign: f64) -> Answer {
        let Ok(kind) = self.view.program.vocabulary.link(Link::Opinion, topic) else { return self.phrase("unknown") };
        let strength = |one: &CharacterId| self.view.facts().value(Key::personal(kind, *one)).0.to_f64() * sign;
        let mut people = Vec::from_iter(self.view.cast().filter(|one| *one != self.asker && strength(one) > SOME));
        people.sort_by(|one, other| strength(other).total_cmp(&strength(one)));
        people.truncate(MOST_TOLD);
        match Vec::from_iter(people.iter().filter_map(|&one| self.view_in_words(topic, one))) {
            says if says.is_empty() => self.phrase("nobody_known"),
            says => Answer { says, people, ..Answer::default() },
        }
    }

    fn view_on(&self, topic: &Name, who: CharacterId, is_private: bool) -> Answer {
        let answer = match who == self.me {
            true => Answer::everyday(&format!(
                "{}VIEW {}",
                if is_private { "PRIVATE " } else { "" },
                simplified(&topic.text)
            )),
            false => self.view_in_words(topic, who).map_or_else(|| self.phrase("unknown"), Answer::of),
        };
        answer.about(Remark::default().who(self.world.id_of(who)).what(&topic.text))
    }

    /// "Why?" with no fact: of a view, of a regard, or of what they are doing.
    pub(super) fn why(&self, meaning: &Meaning) -> Answer {
        let (who, program) = (meaning.who.unwrap_or(self.me), self.view.program);
        let parts = Remark { act: Act::default(), ..meaning.remark.clone() };
        let is_of_doing =
            self.focus.last.as_ref().is_none_or(|last| [Act::AskDoing, Act::AskNext, Act::AskWhy].contains(&last.act));
        match (meaning.whom, &meaning.topic) {
            (Some(whom), _) => match self.regard(&self.kinds_of_regard(), who, whom) {
                Some((_, key)) if self.focus.claim.as_ref() == Some(&parts) => {
                    self.grounds(key).then(Answer::default().about(parts))
                }
                Some((_, key)) => Answer { claim: None, ..self.regard_in_words(who, whom) }
                    .then(self.grounds(key))
                    .then(Answer::default().about(parts)),
                None if who == self.me => self.phrase("no_reason"),
                None => Answer::of(self.says("ask_them", &[who], &[])),
            },
            (None, Some(_)) if who != self.me => Answer::of(self.says("ask_them", &[who], &[])),
            (None, Some(topic)) => {
                let Ok(kind) = program.vocabulary.link(Link::Opinion, topic) else { return self.phrase("no_reason") };
                let side =
                    if self.view.facts().value(Key::personal(kind, who)).0.to_f64() < 0.0 { "against" } else { "for" };
                let case = self.talker().argues(&format!("{}.{side}", topic.text));
                case.map_or_else(|| self.phrase("conviction"), Answer::of).about(parts)
            }
            _ if meaning.who == Some(self.me) && self.focus.claim.is_none() => Answer::everyday("WHY"),
            _ if self.focus.refused.is_some() => self.phrase("own_reasons"),
            _ if is_of_doing && self.focus.claim.is_none() => {
                Answer { category: Some("WHY".to_owned()), ..Answer::default() }
            }
            _ => self.phrase("no_reason"),
        }
    }

    /// Those of whom the other of a question's people thinks most, or least, or who think so of them.
    fn extremes(&self, meaning: &Meaning, kinds: &[KindId], sign: f64) -> Vec<CharacterId> {
        let (Some(one), facts) = (meaning.who.or(meaning.whom), self.view.facts()) else { return Vec::new() };
        let ties = kinds.iter().flat_map(|&kind| {
            if meaning.who.is_some() { facts.ties_from(kind, one) } else { facts.ties_to(kind, one) }
        });
        let mut found = Vec::new();
        for &(_, other) in
            ties.filter(|(_, other)| other.is_person() && *other != one && self.view.roster().is_present(*other))
        {
            let (first, second) = if meaning.who.is_some() { (one, other) } else { (other, one) };
            found.extend(
                self.regard(kinds, first, second).map(|(level, _)| (level * sign, other)).filter(|own| own.0 > SOME),
            );
        }
        found.sort_by(|one, other| {
            other.0.total_cmp(&one.0).then_with(|| self.view.roster().id(one.1).cmp(self.view.roster().id(other.1)))
        });
        found.dedup();
        found.into_iter().take(MOST_NAMED - 2).map(|own| own.1).collect()
    }

    /// Whom someone likes or dislikes, or who does them. `None` if it is nobody.
    pub(super) fn regarded(&self, meaning: &Meaning, link: Link) -> Option<Answer> {
        if let Some((who, whom)) = meaning.who.zip(meaning.whom) {
            return Some(if meaning.act == Act::AskWhy { self.why(meaning) } else { self.regard_in_words(who, whom) });
        }
        let people = self.extremes(meaning, &self.kinds_of_regard(), if link == Link::Likes { 1.0 } else { -1.0 });
        let (&first, one) = (people.first()?, meaning.who.or(meaning.whom)?);
        let (says, pair) = match meaning.who {
            Some(_) => (vec![self.says(link.name(), &[one], &[&self.objects(people.clone())])], [one, first]),
            None => (
                people.iter().map(|&other| self.says(link.name(), &[other], &[&self.object(one)])).collect(),
                [first, one],
            ),
        };
        Some(
            Answer { says, people, ..Answer::default() }
                .about(Remark::default().who(self.world.id_of(pair[0])).whom(self.world.id_of(pair[1]))),
        )
    }

    pub(super) fn score(&self, meaning: &Meaning, kind: KindId) -> Answer {
        let is_personal = self.view.program.vocabulary.kind(kind).declared.reach == Reach::Personal;
        let pair = match (meaning.who, meaning.whom) {
            (None, _) if is_personal && meaning.act == Act::AskWho => {
                let level = |first| Some((self.level(Key::personal(kind, first))?, first));
                self.view
                    .cast()
                    .filter_map(level)
                    .max_by(|one, other| one.0.total_cmp(&other.0))
                    .map(|own| (own.1, CharacterId::NOBODY))
            }
            (who, _) if is_personal => Some((who.unwrap_or(self.me), CharacterId::NOBODY)),
            (Some(who), Some(whom)) => Some((who, whom)),
            // "Is Tom to be trusted?" asks what the listener thinks.
            (Some(other), None) if meaning.act == Act::AskWhether && other != self.me => Some((self.me, other)),
            (Some(who), None) => self.extremes(meaning, &[kind], 1.0).first().map(|&other| (who, other)),
            (None, whom) => whom.zip(self.extremes(meaning, &[kind], 1.0).first()).map(|(whom, &other)| (other, whom)),
        };
        let Some((first, second)) = pair else { return self.phrase("nobody_known") };
        let key = Key { kind, first, second };
        let phrase = match self.level(key) {
            None => return self.phrase("unknown"),
            Some(_) if meaning.act == Act::AskWhy => return self.grounds(key),
            Some(_) if meaning.act == Act::AskSource => {
                return self.phrase(if first == self.me { "by_doing" } else { "by_repute" });
            }
            Some(level) if level > MUCH => "score_high",
            Some(level) if level > SOME => "score_some",
            Some(level) if level < -SOME => "score_low",
            Some(_) => "score_usual",
        };
        let second = Some(second).filter(|second| second.is_named());
        let name = self.view.program.lexicon.kind_name(kind);
        // A score may be named by a verb, as `owes` is.
        let verb = shapes::after_i(name)
            .filter(|_| second.is_some() && !name.contains(' ') && self.view.program.lexicon.is_english());
        let words = match verb.zip(second) {
            Some(_) if self.level(key).is_none_or(|level| level <= 0.0) => {
                self.clause(if first == self.me { "no" } else { "not_known" }, &[], &[])
            }
            Some((bare, second)) => {
                let verb = if [self.me, self.asker].contains(&first) { &bare } else { name };
                self.clause("toward", &[], &[&self.clause("does", &[first], &[verb]), &self.object(second)])
            }
            None => self.score_clause(phrase, kind, first, second),
        };
        let claim = Remark {
            fact: meaning.remark.fact.clone(),
            whom: second.map(|one| self.world.id_of(one)),
            ..Remark::default().who(self.world.id_of(first))
        };
        Answer::of(self.talker().sentence(words)).about(claim)
    }
}
