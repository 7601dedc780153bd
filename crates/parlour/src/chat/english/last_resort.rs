//! Makes what can be made of a clause that fits no set phrase and none of the world's subjects.

use super::clauses::Clause;
use super::lexicon::{ENGLISH, Weight};
use super::reader::{Reader, Reading};
use super::tokens::Token;
use crate::chat::meaning::LONGEST_WORD;
use crate::{Act, Remark};

impl Reader<'_> {
    /// A clause that is about nothing which the listener knows of. With `is_understood`, its words are the world's own.
    pub(super) fn last_resort(&self, clause: &Clause, is_understood: bool) -> Reading {
        let (tokens, knower, me) = (&clause.tokens, self.knower(), Some(self.world.id_of(self.me)));
        let content = Vec::from_iter(tokens.iter().filter(|token| token.is_content()));
        let named = (0..tokens.len())
            .filter(|&at| !tokens[at].named.is_empty() && !super::recollection::is_only_manners(tokens, at));
        let is_an_owner = |at: usize| matches!(&tokens[at..], [one, mark, owned, ..] if one.is_person() && mark.is(&["'s"]) && !owned.named.is_empty());
        let named = Vec::from_iter(named.filter(|&at| !tokens[at].is(&["me"]) && !is_an_owner(at)));
        let mut about = named.iter().fold(Remark::new(Act::AskAbout), |remark, &at| self.naming(remark, &tokens[at]));
        about.whom = about.whom.filter(|whom| Some(whom) != about.who.as_ref());
        let grammar = tokens.iter().filter(|token| token.weight != Weight::Content || token.is(&["you", "me"])).count();
        let strange = Vec::from_iter(
            content.iter().filter(|token| !ENGLISH.has_stem(&token.stem) && !self.subjects.has_stem(&token.stem)),
        );
        let is_past = clause.has(&["did", "was", "been", "had", "have"])
            || tokens.iter().any(|token| ENGLISH.is_past(&token.word));
        if knower.topic(&about).is_some() && content.len() < 3 && !clause.has(&["when", "where", "time", "who"]) {
            let act = if clause.has(&["why"]) { Act::AskWhy } else { Act::AskOpinion };
            return Reading::Move(Remark { act, who: about.who.clone().or(me), whom: None, place: None, ..about });
        } else if grammar == 0 || strange.len() > grammar {
            return Reading::Lost;
        } else if !clause.is_question && is_past && about.who == me && about.what.is_some() {
            return Reading::Move(Remark { what: about.what, ..Remark::new(Act::AskAbout) });
        } else if !clause.is_question {
            // Whom it names is kept in mind.
            return Reading::Move(Remark { act: Act::Comment, ..about });
        } else if let Some(remark) = self.nearly_an_idiom(clause) {
            return Reading::Move(remark);
        } else if let [word] = content[..]
            && ["FLATTERING", "INSULTING", "HONEST"].iter().any(|sense| word.means(sense))
            && clause.has(&["be"])
            && clause.question_word().is_none()
            && about.who.is_some()
            && about.whom.is_none()
        {
            // Whether someone is honest, in a world that has no such trait, is answered by what they are like.
            return Reading::Move(Remark { who: about.who, ..Remark::new(Act::AskNature) });
        } else if about.who == me
            && about.whom.is_some()
            && !is_past
            && clause.has(&["do", "will", "can", "be"])
            && !clause.has(&["why", "where", "when", "who"])
        {
            // Whether they miss someone, or would forgive them, comes down to what they think of them.
            return Reading::Move(Remark { act: Act::AskOpinion, what: None, place: None, ..about });
        }
        let has_news = |remark: &Remark| knower.has_news_of(remark);
        let is_open = content.is_empty()
            && clause.has(&[
                "about",
                "know",
                "hear",
                "heard",
                "happened",
                "tell",
                "something",
                "with",
                "did",
                "said",
                "say",
            ]);
        let of_thing = Remark { what: about.what.clone(), ..Remark::new(Act::AskAbout) };
        let with_them = Remark { whom: me.clone(), ..about.clone() };
        // A question that names nobody new is likely to be about the event that has just been told.
        let in_mind = self.focus.claim.as_ref().and_then(|claim| claim.event).filter(|&id| {
            let has_part = |one: &String| {
                self.world
                    .find_event(id)
                    .ok()
                    .zip(self.world.ever_in_cast(one))
                    .is_some_and(|(event, one)| knower.has_part_in(event, one))
            };
            let points_back =
                clause.has(&["it", "that", "he", "she", "they", "you"]) && is_past || clause.has(&["who"]);
            let is_open = clause.question_word().is_some()
                && strange.is_empty()
                && knower.has_news_of(&Remark::default().event(id));
            points_back
                && is_open
                && content.len() < 3
                && about.what.is_none()
                && about.place.is_none()
                && [&about.who, &about.whom].into_iter().flatten().all(has_part)
        });
        let is_a_noun = |word: &Token| {
            let before = tokens
                .iter()
                .rev()
                .skip_while(|token| token.span.start >= word.span.start)
                .find(|token| token.weight != Weight::Light);
            before.is_some_and(|before| before.is(&["the", "a", "an", "any", "'s", "about", "of", "for"]))
        };
        // In "are you hungry", all is plain but the one word.
        let lone = content.first().copied().filter(|word| {
            content.len() == 1
                && !self.subjects.has_stem(&word.stem)
                && clause.has(&["be"])
                && clause.question_word().is_none_or(|word| word == "what")
        });
        match strange.last().map(|word| **word).or(content.iter().copied().rfind(|word| is_a_noun(word))).or(lone) {
            _ if let Some(event) =
                in_mind.filter(|_| content.is_empty() && clause.has(&["say", "said", "tell", "words"])) =>
            {
                Reading::Move(Remark::new(Act::AskAbout).event(event))
            }
            _ if is_open && !named.is_empty() && (about.who != me || named.len() > 1) => Reading::Move(about),
            _ if about.place.is_some() && about.who.is_some() && has_news(&about) => Reading::Rough(about),
            _ if about.what.is_some() && has_news(&of_thing) => Reading::Move(of_thing),
            _ if let Some(event) = in_mind.filter(|_| !content.iter().any(|word| is_a_noun(word))) => {
                Reading::Rough(Remark::new(Act::AskAbout).event(event))
            }
            _ if about.whom.is_some() && has_news(&about) => Reading::Rough(about),
            _ if about.whom.is_none()
                && about.who.is_some()
                && about.who != me
                && clause.has(&["why"])
                && has_news(&with_them) =>
            {
                Reading::Rough(with_them)
            }
            _ if is_understood => Reading::Move(Remark { act: Act::AskUnknown, what: None, ..about }),
            Some(word) => Reading::Move(Remark {
                act: Act::AskUnknown,
                what: Some(self.sentence[word.span.clone()].chars().take(LONGEST_WORD).collect()),
                ..about
            }),
            None => Reading::Lost,
        }
    }
}
