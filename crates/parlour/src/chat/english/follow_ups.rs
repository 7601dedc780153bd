//! Reads the words that lean on what has just been said, such as "and Pip?", "why?" and "the first".

use super::clauses::{Clause, said};
use super::names::Sort;
use super::reader::{Reader, Reading};
use crate::{Act, Remark};

impl Reader<'_> {
    /// "Yes", "the first", or a name, after the character has asked which was meant.
    pub(super) fn answer_to_a_doubt(&self, clause: &Clause) -> Option<Reading> {
        let (options, mut words) = (
            &self.focus.options,
            said(&clause.tokens).filter(|token| !token.is(&["me", "mean", "meant", "one", "do", "be", "that", "it"])),
        );
        let (word, is_brief) = (words.next(), words.next().is_none());
        let named = word.and_then(|word| word.named.first().filter(|_| word.named.len() == 1)).map(|own| &own.id);
        if let Some(id) = named.filter(|_| self.focus.unfinished.is_some() && is_brief) {
            return Some(Reading::Chosen(id.clone()));
        } else if options.is_empty() || !is_brief {
            return None;
        }
        let place = ["first", "second", "third"]
            .iter()
            .zip(["1", "2", "3"])
            .position(|(name, figure)| clause.has(&[name, figure]));
        let is_it = |option: &&Remark| {
            [&option.who, &option.whom, &option.what].into_iter().flatten().any(|id| Some(id) == named)
                || word.zip(option.fact.as_ref()).is_some_and(|(word, fact)| fact.contains(&word.stem))
        };
        let chosen = match Vec::from_iter(options.iter().filter(is_it))[..] {
            _ if let Some(place) = place => options.get(place),
            _ if clause.has(&["latter", "last"]) => options.last(),
            _ if word.is_none() && clause.has(&["no"]) => return Some(Reading::Declined),
            _ if options.len() == 1 && word.is_none_or(|word| word.is(&["sure", "correct", "indeed"])) => options
                .first()
                .filter(|_| clause.has(&["yes", "ok", "right", "sure", "correct", "indeed", "do", "exactly"])),
            [one] if options.len() > 1 => Some(one),
            _ => None,
        };
        chosen.cloned().map(Reading::Move)
    }

    /// "And Pip?" asks the last question again, of someone or something else.
    pub(super) fn ellipsis(&self, clause: &Clause) -> Option<Remark> {
        let mut words = said(&clause.tokens).filter(|token| {
            !token.is(&["what", "about", "of", "with", "for", "be", "do", "did", "was", "it", "not", "'s"])
        });
        let (word, last) = (words.next().filter(|_| words.next().is_none())?, self.focus.last.as_ref()?);
        let goes_on = (clause.tokens[0].is(&["and", "ok", "so", "but"])
            && !(clause.has(&["so"]) && clause.has(&["be"]) && clause.has(&["you"])))
            || (clause.has(&["what"]) && clause.has(&["about", "of"]))
            || ((clause.is_question || clause.has(&["not"]))
                && !clause.has(&["about", "what", "ok", "alright", "well", "fine"]));
        let referent =
            word.named.first().filter(|_| goes_on && last.act.is_question() && last.act != Act::AskUnknown)?;
        let (mut remark, id, me) =
            (Remark { event: None, ..last.clone() }, Some(referent.id.clone()), Some(self.world.id_of(self.me)));
        match (referent.sort, last.act) {
            _ if clause.has(&["it"]) && !self.knower().is_tie(last) => return None,
            (_, Act::AskOpinion | Act::AskPrivateOpinion) if id == me && last.who != me => remark.who = id,
            (Sort::Person, Act::AskOpinion | Act::AskPrivateOpinion) if id == me => return None,
            (Sort::Person, Act::AskOpinion | Act::AskPrivateOpinion) if last.what.is_some() => {
                return Some(Remark { who: id, act: Act::AskOpinion, ..remark });
            }
            (Sort::Person, Act::AskOpinion) => remark.whom = id,
            (_, Act::AskOpinion | Act::AskPrivateOpinion) => (remark.whom, remark.what) = (None, id),
            (_, Act::AskWhere | Act::AskAbout) if last.fact.is_none() => {
                remark = self.naming(Remark::new(last.act), word)
            }
            (Sort::Person, Act::AskWho) if last.fact.is_some() && last.whom.is_some() && self.knower().is_tie(last) => {
                remark.whom = id
            }
            (Sort::Person, Act::AskWho | Act::AskWhether) if last.fact.is_some() && last.who.is_none() => {
                (remark.act, remark.who) = (Act::AskWhether, id)
            }
            (Sort::Person, Act::AskWhether | Act::AskWhom)
                if clause.has(&["it"]) && last.who.is_some() && self.knower().is_tie(last) =>
            {
                (remark.act, remark.whom) = (Act::AskWhether, id)
            }
            _ if clause.has(&["it"]) => return None,
            (Sort::Person, _) if last.whom.is_some() && last.who == me && id != me => remark.whom = id,
            (Sort::Person, _)
                if last.who.is_some() && ![Act::AskSource, Act::AskWhy, Act::AskWhen].contains(&last.act) =>
            {
                remark.whom = remark.whom.filter(|whom| Some(whom) != id.as_ref());
                remark.who = id;
            }
            (Sort::Thing, Act::AskWhat) if last.fact.is_some() => (remark.act, remark.what) = (Act::AskWhether, id),
            (Sort::Thing, _) if last.what.is_some() => remark.what = id,
            _ => return None,
        }
        Some(remark)
    }

    /// "Who else is?" and "anyone else?" ask the last question of everyone.
    pub(super) fn who_else(&self, clause: &Clause) -> Option<Remark> {
        let is_bare =
            said(&clause.tokens).all(|token| token.is(&["who", "someone", "else", "be", "do", "did", "have"]));
        let last = self.focus.last.as_ref().filter(|last| {
            is_bare
                && last.fact.is_some()
                && (clause.has(&["else"])
                    || (clause.has(&["who"]) && clause.has(&["do", "be", "have"]) && self.knower().is_tie(last)))
        })?;
        // Deeds are told from the latest back.
        let until = self.knower().earliest_told(last).map(|step| step - 1);
        match last.act {
            Act::AskWho | Act::AskWhether => {
                Some(Remark { act: Act::AskWho, who: None, event: None, until, ..last.clone() })
            }
            Act::AskWhom => Some(Remark { event: None, until, ..last.clone() }),
            _ => None,
        }
    }

    /// The deed that "who did it" is about: the last that was spoken of, or one that has to do with the last thing, or the gravest.
    fn deed_in_mind(&self, is_a_charge: bool) -> Option<Remark> {
        let (knower, claim) = (self.knower(), self.focus.claim.clone());
        let is_deed = |claim: &Remark| claim.event.is_some() || knower.is_deed(claim);
        let of_thing = || knower.misdeed_over(self.focus.thing.as_ref()?);
        let latest = claim.clone().filter(|claim| {
            is_deed(claim)
                && (!is_a_charge || self.focus.misdeed.is_none() || knower.is_misdeed(claim) || claim.who.is_none())
        });
        latest.or_else(|| self.focus.misdeed.clone()).or_else(of_thing).or_else(|| knower.misdeed_in_mind())
    }

    /// Fills a move in from the last answer.
    pub(super) fn following_on(&self, remark: Remark) -> Option<Remark> {
        let (me, last) = (Some(self.world.id_of(self.me)), self.focus.claim.clone());
        // To ask for a detail of what has been refused is to ask for it again.
        let is_a_detail = [Act::AskSource, Act::AskWitnesses, Act::AskWhen, Act::AskWhere].contains(&remark.act);
        if is_a_detail && last.is_none() && self.focus.refused.is_some() {
            return self.focus.refused.clone();
        }
        let claim = match remark.act {
            Act::AskWhether | Act::Deny if remark.who.is_none() => last,
            Act::AskWhether | Act::Accuse if remark.who.is_none() || remark.who == me => {
                self.deed_in_mind(true).filter(|deed| remark.act != Act::Accuse || deed.whom != me)
            }
            Act::AskWho | Act::AskWhether | Act::Accuse | Act::Tell | Act::Deny => {
                self.deed_in_mind(remark.act != Act::AskWho)
            }
            Act::AskWitnesses
                if last.as_ref().is_some_and(|claim| claim.event.is_none() && self.knower().is_deed(claim))
                    && self.focus.misdeed.as_ref().is_some_and(|deed| deed.event.is_some()) =>
            {
                self.focus.misdeed.clone()
            }
            Act::AskWhere | Act::AskWhen | Act::AskWitnesses | Act::AskWhat => last
                .filter(|claim| {
                    (claim.fact.is_some() && (claim.what.is_none() || self.knower().is_deed(claim)))
                        || claim.event.is_some()
                })
                .or(self.focus.misdeed.clone()),
            _ => last,
        };
        let Some(mut claim) = claim else {
            return match remark.act {
                Act::AskWhy => Some(Remark::new(Act::AskWhy)),
                Act::AskWho | Act::AskAbout => Some(Remark::new(Act::AskAbout)),
                Act::AskWhether if remark.who.is_some() && remark.who != me => {
                    Some(Remark { act: Act::AskAbout, ..remark })
                }
                Act::Deny | Act::Tell => Some(Remark::new(Act::Comment)),
                Act::Accuse | Act::AskWhether if remark.act == Act::Accuse || remark.who == me => {
                    Some(Remark::new(Act::Accuse))
                }
                Act::AskOpinion | Act::AskPrivateOpinion | Act::AskWhat => None,
                Act::AskWhen if remark.who.is_some() => None,
                _ => Some(Remark::new(Act::AskSource)),
            };
        };
        match remark.act {
            Act::AskWho => claim.who = None,
            Act::AskWhom => claim.whom = None,
            Act::Accuse => claim.who = me,
            Act::AskWitnesses => {
                return Some(Remark { act: remark.act, whom: remark.who, who: None, ..claim })
                    .filter(|own| own.event.is_some())
                    .or(Some(Remark::new(Act::AskWitnesses)));
            }
            Act::AskAbout
                if claim.fact.is_some()
                    && claim.whom.is_none()
                    && claim.what.is_none()
                    && self.knower().is_tie(&claim) =>
            {
                return Some(Remark { act: Act::AskWhy, ..claim });
            }
            Act::AskAbout if claim.event.is_none() && !self.knower().is_deed(&claim) => {
                (claim.fact, claim.who) =
                    (None, claim.who.filter(|who| Some(who) != me.as_ref() || claim.whom.is_some()))
            }
            Act::Tell if remark.who.is_none() => claim.who = Some(self.world.id_of(self.asker)),
            Act::AskWhether | Act::Tell | Act::Deny => claim.who = remark.who.or(claim.who),
            Act::AskOpinion | Act::AskPrivateOpinion if self.knower().topic(&claim).is_some() => {
                claim.who = remark.who.or(me)
            }
            Act::AskOpinion | Act::AskPrivateOpinion => {
                let whom = [claim.who, claim.whom].into_iter().find(|one| one.is_some() && *one != me)?;
                return Some(Remark { who: remark.who.or(me), whom, ..Remark::new(Act::AskOpinion) })
                    .filter(|own| own.who != own.whom);
            }
            _ => {}
        }
        if [Act::AskWhether, Act::Accuse, Act::Tell, Act::Deny].contains(&remark.act) && claim.fact.is_some() {
            claim.event = None;
        }
        claim.whom = claim.whom.filter(|whom| Some(whom) != claim.who.as_ref());
        self.knower().completed(Remark { act: remark.act, ..claim })
    }
}
