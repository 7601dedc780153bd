//! Finds which of the world's subjects a clause is about.

use parlour_core::KindId;

use super::clauses::Clause;
use super::names::Sort;
use super::parts::is_past;
use super::reader::{Reader, Reading};
use super::subjects::{Candidate, Subject};
use super::tokens::Token;
use crate::{Act, Remark};

/// So many of the best subjects are tried, to see which the character knows something of.
const MOST_TRIED: usize = 6;

/// The content words that a reading accounts for, and then its other merits.
pub type Merit = (usize, usize);

/// One way to read a clause.
pub struct Found {
    pub merit: Merit,
    /// It goes by the very name of a fact.
    pub is_firm: bool,
    pub remark: Remark,
}

impl Reader<'_> {
    pub(super) fn kind(&self, kind: KindId) -> &parlour_rules::KindInfo {
        self.world.view().program.vocabulary.kind(kind)
    }

    /// How well a subject fits: the content words that it accounts for, and then its other merits.
    fn merit(&self, clause: &Clause, candidate: &Candidate) -> Option<Merit> {
        let (tokens, places, vocabulary) = (&clause.tokens, &candidate.places, &self.world.view().program.vocabulary);
        let content = places.iter().filter(|&&at| tokens[at].is_content()).count();
        let things = places.iter().filter(|&&at| !tokens[at].named.is_empty()).count();
        let is_whole = content == tokens.iter().filter(|token| token.is_content()).count();
        let has = |sort: Sort| tokens.iter().any(|token| token.named.first().is_some_and(|own| own.sort == sort));
        let has_a_sense = places.iter().any(|&at| !tokens[at].senses.is_empty() && tokens[at].named.is_empty());
        let is_apt = match candidate.subject {
            Subject::Standing("has" | "owns" | "wants" | "belongs") => {
                has(Sort::Thing)
                    || (is_whole
                        && (clause.has(&["it", "one"])
                            || (clause.has(&["what"]) && candidate.subject != Subject::Standing("has"))))
            }
            // "Does he love her" is of liking only if there is nothing more to it, and "is he in love" never.
            Subject::Standing("likes") if places.iter().all(|&at| tokens[at].means("LOVE")) => {
                clause.has(&["do"]) && (has(Sort::Thing) || tokens.iter().filter(|token| token.is_person()).count() > 1)
            }
            Subject::Standing("likes" | "dislikes") => true,
            Subject::Standing("partner") if has(Sort::Thing) || clause.has(&["crush", "fancy", "sweet"]) => false,
            Subject::Standing(_) => content > 0 || is_whole,
            Subject::Kind(kind)
                if self.kind(kind).is_label()
                    && !is_past(clause, places[0])
                    && !clause.has(&["flirt", "flirting"])
                    && places.iter().all(|&at| tokens[at].means("LOVE")) =>
            {
                false
            }
            Subject::Kind(kind) if !self.kind(kind).is_label() && clause.has(&["done"]) => false,
            // A state has nothing to do with a thing that its own words do not name.
            Subject::Kind(kind)
                if !self.kind(kind).is_label()
                    && has(Sort::Thing)
                    && things == 0
                    && (!candidate.is_named || places.iter().all(|&at| tokens[at].means("LOVE"))) =>
            {
                false
            }
            Subject::Kind(kind) if self.kind(kind).is_exchange() && !candidate.is_named => false,
            Subject::Kind(_) if candidate.is_named => content > 0 || (is_whole && has_a_sense),
            Subject::Kind(kind) => {
                (is_whole && (content > 0 || has_a_sense))
                    || content > 1
                    || (!self.kind(kind).is_label() && content > 0 && candidate.exactness > 0)
            }
            Subject::Scene(_) => content > 0 || ((is_whole || things > 0) && !has(Sort::Topic)),
            Subject::Person(_) => {
                let names_all = tokens
                    .iter()
                    .enumerate()
                    .all(|(at, token)| token.named.is_empty() || token.is(&["you"]) || places.contains(&at));
                clause.has(&["who"]) && !clause.has(&["on", "else", "against"]) && is_whole && names_all && content > 0
            }
        };
        let rank = match candidate.subject {
            Subject::Kind(kind) if candidate.is_named => {
                let takes_a_thing = has(Sort::Thing) && !self.kind(kind).particulars.is_empty();
                12 + usize::from(vocabulary.secret(kind).is_some()) + 4 * usize::from(takes_a_thing)
                    - 2 * usize::from(self.kind(kind).is_exchange() && clause.is_question)
            }
            Subject::Standing(_) => 8,
            Subject::Person(_) => 5 + 4 * things,
            Subject::Kind(_) => 4,
            Subject::Scene(_) => 2 + 4 * things,
        };
        is_apt.then_some((content, rank + 2 * candidate.exactness))
    }

    pub(super) fn frame(&self, clause: &Clause) -> Reading {
        let (candidates, knower) = (self.subjects.candidates(&clause.tokens), self.knower());
        let mut ranked =
            Vec::from_iter(candidates.iter().filter_map(|candidate| Some((self.merit(clause, candidate)?, candidate))));
        ranked.sort_by_key(|(merit, _)| std::cmp::Reverse(*merit));
        let (content, mut readings) = (clause.tokens.iter().filter(|token| token.is_content()).count(), Vec::new());
        for &(merit, candidate) in
            ranked.iter().filter(|own| !matches!(own.1.subject, Subject::Scene(_))).take(MOST_TRIED)
        {
            let remark = match candidate.subject {
                Subject::Person(person) => self
                    .world
                    .view()
                    .roster()
                    .is_present(person)
                    .then(|| Remark::new(Act::AskWho).who(self.world.id_of(person))),
                _ => self.read_as(clause, candidate),
            };
            // A few words of a summary are too slight a match to say "no" on, and so is an exchange that is not all of the question.
            let is_whole = merit.0 == content
                && clause.is_question
                && is_past(clause, candidate.places[0])
                && !clause.has(&["what", "why", "how"]);
            let is_firm = candidate.is_named
                && !matches!(candidate.subject, Subject::Kind(kind) if (self.kind(kind).is_exchange() && !is_whole) || self.world.view().program.drama.scheme_of(kind).is_some());
            let is_loose = |remark: &Remark| {
                !candidate.is_named && knower.is_deed(remark) && [Act::AskWhether, Act::AskWhat].contains(&remark.act)
            };
            let remark =
                remark.map(|remark| if is_loose(&remark) { Remark { act: Act::AskAbout, ..remark } } else { remark });
            readings.extend(remark.map(|remark| Found { merit, is_firm, remark }));
        }
        if let Some(first) = readings.first().filter(|first| !first.remark.act.is_question()) {
            return self.statement(clause, first, &readings, self.remembered(clause, &ranked));
        }
        readings.retain(|found| found.remark.act.is_question());
        readings.extend(self.remembered(clause, &ranked));
        readings.sort_by_key(|found| std::cmp::Reverse(found.merit));
        // Of subjects that fit about as well, the one that they know something of is the one that is meant.
        let is_enough = |found: &&Found| content - found.merit.0 <= found.merit.0.max(1);
        let best = readings.iter().filter(is_enough).find(|found| found.is_firm).map_or(0, |found| found.merit.0);
        // A question in the present is about how things stand, though some event may have more of its words.
        let is_present =
            !(0..clause.tokens.len()).any(|at| is_past(clause, at) || clause.tokens[at].word.ends_with("ing"));
        let answered = |is_apt: &dyn Fn(&Found) -> bool| {
            readings.iter().filter(is_enough).find(|found| is_apt(found) && knower.has_answer(&found.remark))
        };
        let answered = answered(&|found| is_present && found.is_firm && found.merit.0 >= best)
            .or_else(|| answered(&|found| found.is_firm || found.merit.0 >= best));
        let is_of_a_deed = |found: &Found| knower.is_deed(&found.remark);
        let unanswered = || {
            readings.iter().filter(is_enough).find(|found| {
                found.is_firm
                    && (found.merit.0 == content
                        || is_of_a_deed(found)
                        || clause.tokens.iter().any(Token::is_person)
                            && found.merit.0 + 1 == content
                            && found.remark.act != Act::AskWhether)
            })
        };
        let is_understood =
            readings.iter().any(|found| found.is_firm && knower.is_deed(&found.remark) && content - found.merit.0 <= 2);
        let Some(found) = answered.or_else(unanswered) else {
            if let Some(remark) = self.news_of_a_scene(clause, &ranked) {
                return Reading::Move(remark);
            }
            return self.last_resort(clause, is_understood);
        };
        // "Yes" would vouch for the words that were not understood.
        let is_partial =
            found.merit.0 < content && found.remark.act == Act::AskWhether && (is_of_a_deed(found) || !found.is_firm);
        Reading::Move(Remark { act: if is_partial { Act::AskAbout } else { found.remark.act }, ..found.remark.clone() })
    }

    /// A statement in the words of a scene that bears one piece of news tells that news.
    fn news_of_a_scene(&self, clause: &Clause, ranked: &[(Merit, &Candidate)]) -> Option<Remark> {
        let (program, content) =
            (self.world.view().program, clause.tokens.iter().filter(|token| token.is_content()).count());
        let is_whole =
            |(merit, candidate): &&(Merit, &Candidate)| merit.0 == content && content > 0 && candidate.places.len() > 1;
        let (candidate, scene) = ranked
            .iter()
            .filter(is_whole)
            .find_map(|own| if let Subject::Scene(at) = own.1.subject { Some((own.1, at)) } else { None })?;
        let kinds = program.scenes[scene].writes.iter().map(|write| write.slot.kind);
        let [kind] = Vec::from_iter(
            kinds.filter(|&kind| program.vocabulary.secret(kind).is_some() && self.kind(kind).is_label()),
        )[..] else {
            return None;
        };
        self.read_as(clause, &Candidate { subject: Subject::Kind(kind), is_named: true, ..candidate.clone() })
            .filter(|remark| !clause.is_question && remark.act != Act::Comment)
    }

    /// A move that does something is made only if it is clear which is meant.
    fn statement(&self, clause: &Clause, first: &Found, readings: &[Found], event: Option<Found>) -> Reading {
        let (knower, content) = (self.knower(), clause.tokens.iter().filter(|token| token.is_content()).count());
        let rivals = Vec::from_iter(
            readings
                .iter()
                .filter(|own| own.merit == first.merit && own.remark.act == first.remark.act)
                .map(|own| own.remark.clone()),
        );
        // Of two words for one deed, a charge or a denial is of whichever the listener knows it by.
        let is_a_plea = [Act::Accuse, Act::Deny].contains(&first.remark.act);
        let known = || rivals.iter().find(|own| knower.has_answer(own)).or(rivals.first()).filter(|_| is_a_plea);
        let believed = rivals.iter().find(|own| knower.speaker_believes(own)).or_else(known);
        // "He is a violent brute" tells of no blow.
        let is_plain = !knower.is_deed(&first.remark) || (0..clause.tokens.len()).any(|at| is_past(clause, at));
        // Nor does "she stole my heart" tell of a theft.
        let has_a_strange_object = (1..clause.tokens.len()).map(|at| &clause.tokens[at - 1..]).any(|own| {
            own.get(2).is_none_or(|next| next.senses.is_empty())
                && own[0].is(&["'s", "the", "a", "an"])
                && own[1].is_content()
                && own[1].senses.is_empty()
                && !self.subjects.has_stem(&own[1].stem)
        });
        let is_clear = (rivals.len() == 1 || believed.is_some())
            && ((first.is_firm && is_plain) || first.merit.0 == content)
            && content - first.merit.0 <= 2
            && !has_a_strange_object;
        match event.filter(|event| (event.merit.0 > first.merit.0 && first.remark.act != Act::Accuse) || !is_clear) {
            _ if first.remark.act == Act::Comment => Reading::Move(first.remark.clone()),
            Some(event) => Reading::Move(event.remark),
            None if is_clear => Reading::Move(believed.unwrap_or(&first.remark).clone()),
            None if content - first.merit.0 > 2 => self.last_resort(clause, false),
            None => Reading::Unsure(rivals.into_iter().take(3).collect()),
        }
    }
}
