//! Reads a clause as a move about one given subject: what is asked or said of it, and of whom.

use parlour_model::{Reach, Sort as FactSort};
use parlour_sim::knowledge;

use super::clauses::Clause;
use super::lexicon::Weight;
use super::parts::{Parts, is_past, parts_round};
use super::reader::Reader;
use super::subjects::{Candidate, Subject};
use crate::{Act, Remark};

impl Reader<'_> {
    pub(super) fn asked(&self, clause: &Clause, asks_whom: bool) -> Act {
        match clause.question_word() {
            Some("why") => Act::AskWhy,
            Some("when") => Act::AskWhen,
            Some("where") => Act::AskWhere,
            Some("how") if clause.has(&["know", "sure", "hear", "find"]) => Act::AskSource,
            Some("how") if clause.has(&["long"]) => Act::AskWhen,
            Some("who") if clause.has(&["told", "said", "says"]) => Act::AskSource,
            Some("who") if clause.has(&["else"]) && clause.has(&["saw", "see", "knows", "there"]) => Act::AskWitnesses,
            Some("who") if clause.has(&["witnessed", "saw"]) => Act::AskWitnesses,
            Some("whose") => Act::AskWhom,
            Some("who" | "which") if asks_whom => Act::AskWhom,
            Some("who" | "which") => Act::AskWho,
            Some("what")
                if clause.has(&["for", "about", "over"])
                    && clause.tokens.last().is_some_and(|last| last.is(&["for", "about", "over"])) =>
            {
                Act::AskWhy
            }
            Some("what") if !clause.has(&["about", "happened", "know", "heard", "with", "between"]) => Act::AskWhat,
            Some(_) => Act::AskAbout,
            None if clause.has(&["why"]) => Act::AskWhy,
            None if clause.has(&["about"]) && clause.has(&["tell", "know", "hear", "heard", "something"]) => {
                Act::AskAbout
            }
            None => Act::AskWhether,
        }
    }

    /// The clause as a move about one kind of fact.
    pub(super) fn read_as(&self, clause: &Clause, candidate: &Candidate) -> Option<Remark> {
        let (view, tokens) = (self.world.view(), &clause.tokens);
        let verb = candidate.places.iter().copied().min_by_key(|&at| (!tokens[at].named.is_empty(), at))?;
        let (name, kind) = match candidate.subject {
            Subject::Kind(kind) => (self.kind(kind).declared.name.text.as_str(), Some(kind)),
            Subject::Standing(name) => (name, None),
            _ => return None,
        };
        let declared = kind.map(|kind| &self.kind(kind).declared);
        let is_deed = declared.is_some_and(|declared| declared.sort == FactSort::Label);
        let Parts { subject, object, asks_whom } = parts_round(clause, verb, is_deed);
        let mut remark = Remark { who: subject, whom: object, ..Remark::new(self.asked(clause, asks_whom)).fact(name) };
        // In "whom does the teacher fancy", the one word that matters has not been understood.
        let is_a_stranger = |at: usize| {
            tokens[at].is_content()
                && tokens[at - 1].is(&["the"])
                && !candidate.places.contains(&at)
                && clause.has(&["do", "did"])
        };
        if remark.who.is_none() && (1..verb).any(is_a_stranger) {
            return None;
        } else if let Some(last) =
            self.focus.last.as_ref().filter(|_| tokens[0].is(&["and"]) && remark.who.is_none() && remark.whom.is_none())
        {
            (remark.who, remark.whom) = (last.who.clone(), last.whom.clone());
        }
        let is_its_own_word = |at: usize| kind.is_some() && candidate.places.contains(&at) && !is_deed;
        for (_, token) in tokens.iter().enumerate().filter(|&(at, token)| !token.is_person() && !is_its_own_word(at)) {
            remark = self.naming(remark, token);
        }
        if declared.is_some_and(|declared| declared.reach == Reach::Personal) {
            if remark.act == Act::AskWhat && declared.is_some_and(|declared| declared.sort == FactSort::Trait) {
                return None;
            }
            // "Who broke your heart" and "did you curse him" ask how they came to be so.
            if remark.whom.is_some()
                && is_past(clause, verb)
                && (remark.act == Act::AskWho
                    || (remark.who.is_some() && tokens.get(verb + 1).is_some_and(|next| next.is_person())))
            {
                return Some(Remark { act: Act::AskWhy, who: remark.whom, whom: None, ..remark })
                    .filter(|_| clause.is_question);
            }
            remark.who =
                remark.who.or(remark.whom.take()).filter(|_| ![Act::AskWho, Act::AskWhom].contains(&remark.act));
            (remark.whom, remark.act) = (None, if remark.act == Act::AskWhom { Act::AskWho } else { remark.act });
        }
        // Whoever is "your apprentice" is the apprentice of you.
        if verb > 0
            && tokens[verb - 1].is(&["'s"])
            && declared.is_some_and(|own| own.reach == Reach::Directed)
            && name.ends_with("_of")
        {
            let owner = tokens[..verb - 1].last().and_then(|owner| owner.named.first()).map(|own| own.id.clone());
            remark.who =
                [remark.who.take(), remark.whom.take()].into_iter().flatten().find(|one| Some(one) != owner.as_ref());
            (remark.whom, remark.act) = (owner, if remark.act == Act::AskWhom { Act::AskWho } else { remark.act });
        }
        // In "you stabbed him", he is whoever has been spoken of as stabbed.
        if let Some(pronoun) = tokens.get(verb + 1).filter(|next| is_deed && next.is(&["he", "she"]))
            && let Some(victim) =
                self.focus.misdeed.as_ref().filter(|deed| deed.fact == remark.fact).and_then(|deed| deed.whom.as_ref())
            && view
                .roster()
                .find(victim)
                .is_some_and(|one| self.goes_by(one, &pronoun.word) && ![self.me, self.asker].contains(&one))
            && remark.who.as_ref() != Some(victim)
        {
            remark.whom = Some(victim.clone());
        }
        // Whether someone is single is answered by whom they are with.
        if kind.is_none() && tokens[verb].means("SINGLE") {
            return remark.who.is_some().then_some(Remark { act: Act::AskWhom, ..remark });
        }
        // "Did Tom or Ann take it" asks who did, whether or not it is put as a question.
        if tokens[..verb].windows(3).any(|own| own[0].is_person() && own[1].is(&["or"]) && own[2].is_person()) {
            return self.knower().completed(Remark { act: Act::AskWho, who: None, whom: None, ..remark });
        }
        if is_deed && remark.whom == remark.who {
            remark.whom = None;
        }
        let points_back =
            tokens[verb..].iter().any(|token| token.is(&["it", "that", "they", "one"]) && token.named.is_empty())
                || (clause.has(&["it"]) && !clause.has(&["true"]) && remark.who.is_none());
        match &self.focus.claim {
            Some(claim) if claim.fact == remark.fact && points_back => {
                remark.whom = remark.whom.or(claim.whom.clone()).filter(|whom| Some(whom) != remark.who.as_ref());
                remark.what = remark.what.or(claim.what.clone());
            }
            _ if points_back
                && kind.is_none()
                && remark.whom.is_none()
                && ["likes", "dislikes", "wants", "has", "owns"].contains(&name) =>
            {
                remark.what = Some(remark.what.or(self.focus.thing.clone())?)
            }
            _ => {}
        }
        let (me, asker) = (Some(self.world.id_of(self.me)), Some(self.world.id_of(self.asker)));
        // "He is no thief" and "he stole nothing" deny it too.
        let is_negated = tokens[..verb].iter().any(|token| token.is(&["not"]))
            || (verb > 1 && tokens[verb - 1].is(&["no"]))
            || (!clause.is_question && tokens[verb..].iter().any(|token| token.is(&["not"])));
        let is_playable = kind.is_some_and(|kind| self.knower().playable(kind).is_some()) && candidate.is_named;
        let offers = (!clause.is_question && !clause.has(&["can", "should"]))
            || (clause.is_question && clause.has(&["can", "let", "want", "will"]) && clause.question_word().is_none());
        let is_between_them = [&remark.who, &remark.whom].into_iter().all(|one| [&None, &me, &asker].contains(&one));
        if is_playable && offers && !is_past(clause, verb) && !is_negated && !clause.has(&["if"]) {
            let is_to_another = remark.who == asker && remark.whom.is_some() && remark.whom != me;
            if is_to_another && clause.has(&["will"]) {
                return Some(Remark { whom: remark.whom, ..Remark::new(Act::Promise).fact(name) });
            } else if is_between_them
                && (remark.who != me || clause.is_question)
                && (remark.who == asker
                    || remark.whom == me
                    || remark.whom == asker
                    || (self.sentence.contains('*') && remark.who.is_none()))
            {
                return Some(Remark::new(Act::Play).fact(name));
            }
        }
        // "Will you go to prom with me" is the exchange that would make it so.
        let invites = (clause.is_question && clause.has(&["will", "want"])
            || tokens[0].is(&["go", "come", "be"]) && !clause.is_question)
            && clause.question_word().is_none()
            && remark.whom == asker
            && is_between_them;
        if let Some(exchange) = kind
            .filter(|_| invites && !is_deed)
            .and_then(|kind| self.knower().exchange_to_start(kind).map(str::to_owned))
        {
            return Some(Remark::new(Act::Play).fact(exchange));
        } else if ["likes", "dislikes"].contains(&name)
            && kind.is_none()
            && remark.whom.is_none()
            && remark.what.is_none()
        {
            let names_a_sort = tokens
                .iter()
                .any(|token| token.is_content() && !candidate.places.iter().any(|&at| tokens[at].span == token.span));
            if names_a_sort && (remark.act == Act::AskWhether && !clause.has(&["any"]) || !clause.is_question) {
                return None;
            } else if names_a_sort || clause.has(&["something"]) {
                remark.act = Act::AskWhat;
            }
        }
        if is_negated && clause.is_question && ["likes", "dislikes"].contains(&name) && kind.is_none() {
            let opposite = [("likes", "dislikes"), ("dislikes", "likes")]
                .into_iter()
                .find(|pair| pair.0 == name && remark.act != Act::AskWhether);
            remark.fact = Some(opposite.map_or(name, |pair| pair.1).to_owned());
        } else if is_negated && clause.is_question && [Act::AskWho, Act::AskWhom, Act::AskWhat].contains(&remark.act) {
            return None;
        }
        if clause.is_question
            && kind.is_none()
            && remark.who.is_none()
            && remark.whom.is_none()
            && remark.what.is_none()
            && !clause.has(&["who", "someone"])
        {
            remark.who.clone_from(&me);
        }
        // "Would you forgive him" is about nothing that has happened.
        let is_hypothetical = is_deed
            && (clause.has(&["will", "should"])
                || tokens.windows(2).any(|pair| pair[0].is(&["going"]) && pair[1].is(&["to"])))
            && !clause.has(&["why", "who", "have"]);
        if clause.is_question {
            return self.knower().completed(remark).filter(|_| !is_hypothetical);
        }
        let is_secret = kind.is_some_and(|kind| view.program.vocabulary.secret(kind).is_some());
        let can_be_stated = declared.is_some_and(|declared| declared.sort != FactSort::Score)
            && kind.is_some_and(|kind| !self.kind(kind).is_exchange() && view.program.drama.scheme_of(kind).is_none());
        let is_supposed = clause
            .has(&["if", "will", "should", "can", "unless", "going", "must", "better", "let", "nearly", "almost"])
            || tokens[..verb]
                .iter()
                .any(|token| token.is(&["to"]) || token.means("WANT") || token.is(&["hope", "hopes"]));
        let is_bare = tokens.iter().filter(|token| token.weight != Weight::Filler).count() <= 3 && !is_negated;

        remark.act = match () {
            () if is_supposed
                || (remark.who == asker && !(is_secret && candidate.is_named && can_be_stated))
                || (remark.who.is_none()
                    && (tokens[0].is(&["that", "it", "this"]) || (!is_bare && !is_past(clause, verb)))) =>
            {
                return Some(Remark::new(Act::Comment));
            }
            () if remark.who.is_none() => Act::AskAbout,

            () if !can_be_stated => Act::AskWhether,
            () if is_negated => Act::Deny,
            () if remark.who == me && kind.is_some_and(|kind| knowledge::is_misdeed(view, kind)) => Act::Accuse,
            () if remark.who == me => Act::AskWhether,
            () => Act::Tell,
        };
        self.knower().completed(remark)
    }
}
