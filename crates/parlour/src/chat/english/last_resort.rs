//! Makes what can be made of a clause that fits no set phrase and none of the world's subjects.

use super::clauses::{Clause, said};
use super::lexicon::{ENGLISH, Weight};
use super::reader::{Reader, Reading};
use super::subjects::{Candidate, Subject};
use super::tokens::Token;
use crate::chat::meaning::{LONGEST_WORD, trade_holders};
use crate::{Act, Remark};

/// The senses of some places, each with that of whoever keeps it.
const KEEPERS: [(&str, &str); 4] =
    [("INN", "PUBLICAN"), ("FORGE", "SMITH"), ("CHURCH", "CLERIC"), ("SHOP", "SHOPKEEPER")];

/// As in "throw him out", "you should leave her" or "can you make me some tea".
fn is_a_request(clause: &Clause) -> bool {
    let words = Vec::from_iter(said(&clause.tokens));
    let is_a_verb = |token: &Token| {
        let is_plain = token.is_content()
            || token.is(&["go", "take", "put", "ask", "make", "give", "bring", "keep", "get", "find", "try"]);
        is_plain
            && ENGLISH.has_stem(&token.stem)
            && !ENGLISH.is_past(&token.word)
            && !token.word.ends_with(['s', 'g', 'y'])
    };
    match words[..] {
        [can, you, verb, _, ..] if can.is(&["can"]) && you.is(&["you"]) => is_a_verb(verb),
        [you, should, ..] if you.is(&["you"]) && should.is(&["should", "must"]) => {
            !clause.is_question && !clause.has(&["be", "have"])
        }
        [verb, object, ..] => {
            !clause.is_question
                && is_a_verb(verb)
                && (!object.named.is_empty() || object.is(&["it", "that", "he", "she"]))
        }
        _ => false,
    }
}

impl Reader<'_> {
    /// "Would you like some lunch" has a word of the exchange `invite_to_lunch`.
    fn offer(&self, clause: &Clause) -> Option<Remark> {
        let is_offered = clause.question_word().is_none()
            && clause.has(&["will", "want", "can", "let"])
            && !clause.has(&["did", "was"]);
        let exchange = |candidate: &Candidate| match candidate.subject {
            Subject::Kind(kind) if candidate.places.iter().any(|&at| clause.tokens[at].is_content()) => {
                self.knower().playable(kind)
            }
            _ => None,
        };
        let at = self.subjects.candidates(&clause.tokens).iter().filter(|_| is_offered).find_map(exchange)?;
        Some(Remark::new(Act::Play).fact(self.world.view().program.exchange_name(at)))
    }

    /// "Who runs the bakery" asks who the baker is.
    fn keeper(&self, clause: &Clause) -> Option<Remark> {
        let asks = clause.question_word() == Some("who")
            && clause.tokens.iter().any(|token| ["RUN", "WORK"].iter().any(|sense| token.means(sense)));
        let place = clause.tokens.last().filter(|_| asks)?;
        let by_sense = KEEPERS.iter().filter(|pair| place.means(pair.0)).map(|pair| pair.1.to_owned());
        let keys = by_sense.chain([
            format!("{}er", place.stem),
            format!("{}master", place.word),
            format!("{}keeper", place.word),
            place.stem.trim_end_matches('y').to_owned(),
        ]);
        let view = self.world.view();
        let trade =
            keys.flat_map(|key| self.subjects.kinds_meaning(&key)).find(|&kind| trade_holders(view, kind).is_some())?;
        Some(Remark::new(Act::AskWho).fact(&self.kind(trade).declared.name.text))
    }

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
        } else if super::recollection::asks_who_they_are(clause) {
            return Reading::Move(Remark { who: me, ..Remark::new(Act::AskWho) });
        } else if is_a_request(clause) {
            return Reading::Move(Remark::new(Act::Play));
        } else if !clause.is_question && is_past && about.who == me && about.what.is_some() {
            return Reading::Move(Remark { what: about.what, ..Remark::new(Act::AskAbout) });
        } else if !clause.is_question {
            // Whom it names is kept in mind.
            return Reading::Move(Remark { act: Act::Comment, ..about });
        } else if let Some(remark) = self.nearly_an_idiom(clause).or_else(|| self.keeper(clause)) {
            return Reading::Move(remark);
        } else if let Some(offer) = self.offer(clause) {
            return Reading::Unsure(vec![offer]);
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
            && !clause.has(&["why", "where", "when", "who", "about", "with"])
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
        let is_foreign = |word: &&Token| {
            !self.subjects.has_stem(&word.stem) && word.senses.iter().all(|sense| !self.subjects.has_stem(sense))
        };
        let lone = content.first().copied().filter(|_| content.len() == 1).filter(is_foreign);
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
