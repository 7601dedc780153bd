//! Works out whom each word of a clause stands for: "you", "him", "the smith" or "your wife".

use parlour_core::CharacterId;
use parlour_model::Case;

use super::clauses::Clause;
use super::lexicon::Weight;
use super::names::{Referent, join};
use super::reader::{Reader, Reading};
use crate::chat::kin::Kinship;

/// A character asks which of at most so many was meant.
const MOST_CHOICES: usize = 4;

impl Reader<'_> {
    fn referent(&self, person: CharacterId) -> Referent {
        Referent::person(self.world.id_of(person))
    }

    /// Whether a pronoun could be for someone. Anyone may be taken for a "they", and one whose pronouns are "they" for anything.
    pub(super) fn goes_by(&self, person: CharacterId, pronoun: &str) -> bool {
        let view = self.world.view();
        let own = view.program.lexicon.pronoun(Some(view.roster().person(person)), Case::Subject);
        pronoun == "they" || own.is_none_or(|own| own == pronoun || !["he", "she"].contains(&own))
    }

    /// The people whom a pronoun could be for, the likeliest first, and whether that is only a guess.
    fn antecedents(&self, clause: &Clause, at: usize) -> (Vec<CharacterId>, bool) {
        let (roster, pronoun) = (self.world.view().roster(), clause.tokens[at].word.as_str());
        let in_clause = |places: std::ops::Range<usize>| {
            let named = clause.tokens[places].iter().filter(|token| token.is_person());
            Vec::from_iter(named.filter_map(|token| roster.find_named(&token.named[0].id)))
        };
        let fits = |person: &CharacterId| ![self.me, self.asker].contains(person) && self.goes_by(*person, pronoun);
        let is_possessive = clause.tokens.get(at + 1).is_some_and(|next| next.is(&["'s"]));
        let earlier = Vec::from_iter(in_clause(0..at).into_iter().filter(fits));
        let is_quoted = at > 1
            && clause.tokens[at - 2].is_person()
            && clause.tokens[at - 1].is(&["say", "says", "said", "swears", "claims", "thinks"])
            || at > 2 && clause.tokens[at - 2].is(&["told"]) && clause.tokens[at - 3].is_person();
        if (is_possessive || is_quoted) && earlier.len() == 1 {
            return (earlier, false);
        }
        // In "does she like him" and "did Tom hit him", the two are different people.
        let others = if is_possessive { Vec::new() } else { in_clause(0..clause.tokens.len()) };
        let lately =
            self.focus.people.iter().enumerate().filter_map(|(place, id)| Some((place, roster.find_named(id)?)));
        let found = Vec::from_iter(lately.filter(|(_, person)| fits(person) && !others.contains(person)));
        let is_guess = found.get(1).is_some_and(|(place, _)| *place < self.focus.fresh);
        let mut found = Vec::from_iter(found.into_iter().map(|(_, person)| person));

        if found.is_empty()
            && clause.tokens[..at].iter().any(|token| token.is(&["when", "after", "before", "because", "if"]))
        {
            found.extend(earlier.first());
        }
        if found.is_empty() {
            found.extend(
                others.iter().filter(|&person| fits(person) && clause.tokens.iter().any(|token| token.is(&["'s"]))),
            );
        }
        if found.is_empty() && clause.is_question {
            found.extend(self.nearest().filter(fits));
        }
        (found, is_guess)
    }

    /// Gives each pronoun and each shared name one referent. It fails with the question that the character must ask.
    pub(super) fn resolve(&self, clause: &mut Clause) -> Result<(), Box<Reading>> {
        self.drop_address(clause);
        self.mark_roles(clause);
        // In "your Lettie", the name says all.
        let is_fond = |own: &[super::tokens::Token]| own[0].is(&["you"]) && own[1].is(&["'s"]) && own[2].is_person();
        if let Some(at) = clause.tokens.windows(3).position(is_fond) {
            clause.tokens.drain(at..at + 2);
        }
        if clause.is_clipped()
            && super::idioms::fitting(clause, None)
                .iter()
                .all(|fit| fit.is_loose || fit.idiom.act == crate::Act::Comment || !fit.slots.is_empty())
            && let Some(first) = clause.tokens.first()
            && clause.tokens.iter().any(|token| token.weight != Weight::Filler && token.named.is_empty())
        {
            let you = super::tokens::Token {
                senses: Vec::new(),
                named: Vec::new(),
                is_guess: false,
                ..first.respelled("you")
            };
            clause.tokens.insert(0, you);
        }
        let mut at = 0;
        while let Some(token) = clause.tokens.get(at) {
            if token.named.len() > 1 {
                let is_in_mind = |id: &String| token.named.iter().find(|own| own.id == *id);
                let chosen = self.focus.people.iter().chain(&self.focus.thing).find_map(is_in_mind).cloned();
                let choices = || token.named.iter().take(MOST_CHOICES).map(|own| own.id.clone()).collect();
                clause.tokens[at].named = vec![chosen.ok_or_else(|| Reading::Which(choices()))?];
            } else if token.is(&["you", "me"]) {
                clause.tokens[at].named = vec![self.referent(if token.is(&["you"]) { self.me } else { self.asker })];
            } else if token.is(&["he", "she", "they"]) && token.named.is_empty() {
                let (found, is_guess) = self.antecedents(clause, at);
                let is_pair = token.is(&["they"])
                    && self.focus.fresh > 1
                    && found.len() > 1
                    && !clause.tokens.iter().any(|own| own.is_person() && !own.is(&["you", "me"]));
                let says = clause.tokens.get(at + 1).is_some_and(|next| next.is(&["say", "saying", "call"]));
                match found[..] {
                    _ if token.is(&["they"]) && (says || found.is_empty() || clause.has(&["someone"])) => {}
                    [] if self.focus.thing.is_some() && token.is(&["she"]) => clause.tokens[at] = token.respelled("it"),
                    [] if !clause.is_question && clause.tokens.iter().any(|own| own.is(&["you", "me"])) => {}
                    [] => return Err(Reading::Which(Vec::new()).into()),
                    [one, other, ..] if is_pair => {
                        let pair = [one, other]
                            .map(|person| super::tokens::Token { named: vec![self.referent(person)], ..token.clone() });
                        clause.tokens.splice(at..=at, pair);
                        at += 1;
                    }
                    [one, ..] => {
                        (clause.tokens[at].named, clause.tokens[at].is_guess) = (vec![self.referent(one)], is_guess)
                    }
                }
            }
            at += 1;
        }
        Ok(())
    }

    /// Whether a word is for the listener's role, or is how their author describes them.
    pub(super) fn has_trade(&self, token: &super::tokens::Token) -> bool {
        let (view, keys) = (self.world.view(), [token.stem.as_str()].into_iter().chain(token.senses.iter().copied()));
        let mut holders = keys
            .flat_map(|key| self.subjects.kinds_meaning(key))
            .filter_map(|kind| crate::chat::meaning::trade_holders(view, kind));
        super::epithet(view, self.me) == Some(&token.word) || holders.any(|all| all.contains(&self.me))
    }

    /// The listener's own name, where it only calls for their attention.
    fn drop_address(&self, clause: &mut Clause) {
        let me = self.referent(self.me);
        let said = Vec::from_iter((0..clause.tokens.len()).filter(|&at| clause.tokens[at].weight != Weight::Filler));
        for at in [said.last(), said.first()].into_iter().flatten().copied().filter(|_| said.len() > 1) {
            let (token, next) = (&clause.tokens[at], clause.tokens.get(at + 1));
            if at > 0 && clause.tokens[at - 1].is(&["the"]) {
                continue;
            }
            let is_set_off = token.follows_comma
                || next.is_some_and(|next| next.follows_comma || next.is(&super::tokens::QUESTION_WORDS));
            let is_object = (said.get(1) == Some(&at) && clause.tokens[said[0]].is(&["you"]))
                || at > 0 && clause.tokens[at - 1].is(&["you", "name", "called"]) && clause.tokens[0].is(&["be"]);
            let speaks_to_them = clause.has(&["you", "thanks", "sorry", "goodbye"])
                && !is_object
                && !next.is_some_and(|next| next.is(&["'s"]));
            let is_governed = at > 0
                && (clause.tokens[at - 1].weight == Weight::Grammar
                    || clause.tokens[at - 1].is(&["know", "called", "the", "a", "an"]));
            let is_last = said.last() == Some(&at) && !is_governed;
            let is_their_trade = token.is_content()
                && (is_last || is_set_off)
                && !clause.tokens[at.saturating_sub(1)].is(&["a", "an", "the", "you"])
                && self.has_trade(token);
            if is_their_trade
                || !token.is(&["you"]) && token.named == [me.clone()] && (is_set_off || speaks_to_them || is_last)
            {
                clause.tokens.remove(at);
                return;
            }
        }
    }

    /// "The constable" is whoever has that role, unless the clause only asks who has it.
    fn mark_roles(&self, clause: &mut Clause) {
        let (view, content) =
            (self.world.view(), clause.tokens.iter().filter(|token| token.weight == Weight::Content).count());
        let asks_who = content == 1
            && !clause.has(&["where", "think", "about", "like", "know", "find", "seen"])
            && clause.has(&["who", "you"]);
        for at in 1..clause.tokens.len() {
            let token = &clause.tokens[at];
            // The apostrophe of "the parson's hat" is often left out.
            let owns = token.word.ends_with('s')
                && clause.tokens.get(at + 1).is_some_and(|next| !next.named.is_empty() && !next.is_person());
            if asks_who
                || !token.is_content()
                || !clause.tokens[at - 1].is(&["the"])
                || (token.word.ends_with('s') && !owns)
            {
                continue;
            }
            let keys = [token.stem.as_str()].into_iter().chain(token.senses.iter().copied());
            let kinds = keys.flat_map(|key| self.subjects.kinds_meaning(key));
            let holders =
                kinds.filter_map(|kind| crate::chat::meaning::trade_holders(view, kind)).find(|all| !all.is_empty());
            if let Some(holders) = holders {
                let mark = super::tokens::Token { senses: Vec::new(), ..token.respelled("'s") };
                join(&mut clause.tokens, at, 1, holders.into_iter().map(|person| self.referent(person)).collect());
                clause.tokens.splice(at + 1..at + 1, owns.then_some(mark));
            }
        }
    }

    /// Puts a person in place of "your wife". Says whether there was one, and fails with the relative that they lack.
    pub(super) fn resolve_relative(&self, clause: &mut Clause) -> Result<bool, Box<Reading>> {
        for at in 0..clause.tokens.len() {
            let [owner, mark, word, rest @ ..] = &clause.tokens[at..] else { break };
            let Some(kinship) =
                Kinship::named(&word.word).filter(|_| owner.is_person() && mark.is(&["'s"]) && word.named.is_empty())
            else {
                continue;
            };
            let (roster, owner) = (self.world.view().roster(), &owner.named[0].id);
            let Some(person) = roster.find_named(owner) else { continue };
            // In "your brother Pip", the name says who.
            if rest.first().is_some_and(|next| next.is_person() && !next.is(&["you", "me"]))
                && clause.tokens.len() > at + 4
            {
                clause.tokens.drain(at..at + 3);
                return Ok(true);
            }
            let possible = self.knower().possible_relatives(person, kinship);
            let (is_guess, relatives) =
                (possible.is_some(), possible.unwrap_or_else(|| self.knower().relatives(person, kinship)));
            let found = Vec::from_iter(relatives.into_iter().map(|(one, _)| self.referent(one)));
            if found.is_empty()
                || (found.len() > 1
                    && clause.is_question
                    && (word.word.ends_with('s') || word.is(&["family", "child"])))
            {
                return Err(Reading::Move(crate::Remark::new(crate::Act::AskWhom).fact(kinship.word).who(owner)).into());
            }
            join(&mut clause.tokens, at, 3, found);
            clause.tokens[at].word = kinship.word.to_owned();
            clause.tokens[at].is_guess |= is_guess;
            return self.resolve(clause).map(|()| true);
        }
        Ok(false)
    }
}
