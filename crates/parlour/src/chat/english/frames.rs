//! Reads a clause by its parts: which of the world's subjects it is about, who does it to whom, and what is asked.

use parlour_core::KindId;
use parlour_model::{Reach, Sort as FactSort};
use parlour_sim::knowledge;

use super::clauses::Clause;
use super::lexicon::{ENGLISH, Weight};
use super::names::Sort;
use super::reader::{Reader, Reading};
use super::subjects::{Candidate, Subject};
use super::tokens::Token;
use crate::chat::meaning::LONGEST_WORD;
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

/// Who has which part.
#[derive(Default)]
struct Parts {
    subject: Option<String>,
    object: Option<String>,
    /// The question word stands for the second person.
    asks_whom: bool,
}

fn id_of(token: &Token) -> Option<String> {
    token.named.first().map(|referent| referent.id.clone())
}

/// The parts of the people round the word at `verb`.
fn parts_round(clause: &Clause, verb: usize, is_deed: bool) -> Parts {
    let tokens = &clause.tokens;
    // In "who paid you a compliment", the people stand round "paid".
    let is_a_noun = tokens[..verb].iter().rev().take(2).any(|token| token.is(&["a", "an"]));
    let carries = |token: &Token| {
        token.named.is_empty()
            && (ENGLISH.is_past(&token.word) || ["give", "pay", "do", "buy"].contains(&token.stem.as_str()))
    };
    let verb =
        tokens[..verb].iter().rposition(carries).filter(|&at| is_a_noun && tokens[at + 1].is_person()).unwrap_or(verb);
    let is_manners = |at: usize| super::recollection::is_only_manners(tokens, at);
    let people = Vec::from_iter((0..tokens.len()).filter(|&at| tokens[at].is_person() && !is_manners(at)));
    // In "Cy's ring was stolen", Cy is neither the thief nor beside the point.
    let owns = |at: usize| {
        tokens.get(at + 1).is_some_and(|next| next.is(&["'s"]))
            && at + 2 != verb
            && tokens.get(at + 2).is_some_and(|next| next.weight == Weight::Content || next.is(&["stuff", "things"]))
    };
    let (before, after): (Vec<usize>, Vec<usize>) =
        people.iter().copied().filter(|&at| !owns(at)).partition(|&at| at < verb);
    let owner = people.iter().copied().find(|&at| owns(at)).and_then(|at| id_of(&tokens[at]));
    let follows = |at: usize, words: &[&str]| {
        tokens[..at].iter().rfind(|token| token.weight != Weight::Filler).is_some_and(|token| token.is(words))
    };
    let helper = tokens[..verb].iter().rposition(|token| token.is(&["be", "was", "been", "get", "got"]));
    let is_passive = is_deed
        && (ENGLISH.is_past(&tokens[verb].word) || tokens[verb].is(&["hit", "cut", "hurt", "missing"]))
        && helper.is_some_and(|at| !tokens[at..verb].iter().any(|token| token.is(&["who", "that", "one"])))
        && after.first().is_none_or(|&at| follows(at, &["by", "from"]));
    let id = |at: Option<&usize>| at.and_then(|&at| id_of(&tokens[at]));
    let wh = tokens[..verb].iter().position(|token| token.is(&["who", "which"]));
    // Whoever has lost something is no thief.
    if clause.has(&["victim"])
        || (tokens[verb].is(&["missing", "lost", "gone", "went", "go", "going", "disappeared", "vanished"])
            && tokens[verb].means("STEAL"))
    {
        return Parts { object: id(people.first()), ..Parts::default() };
    } else if is_passive {
        let (by, from) =
            (after.iter().find(|&&at| follows(at, &["by"])), after.iter().find(|&&at| follows(at, &["from"])));
        let object = id(before.last().or(from)).or(owner);
        return Parts { asks_whom: object.is_none(), subject: id(by), object };
    }
    let has_blank_subject = tokens[..verb].iter().any(|token| token.is(&["someone", "everyone", "people"]));
    match (&before[..], &after[..]) {
        ([.., one, other], []) if *other <= one + 2 => {
            Parts { subject: id(Some(one)), object: id(Some(other)), asks_whom: false }
        }
        ([], [one, other, ..]) => Parts { subject: id(Some(one)), object: id(Some(other)), asks_whom: false },
        // As in "is the thief Tom".
        ([], [one])
            if wh.is_none()
                && !has_blank_subject
                && verb > 0
                && tokens[verb - 1].is(&["the"])
                && !follows(*one, &["from", "on", "of"]) =>
        {
            Parts { subject: id(Some(one)), ..Parts::default() }
        }
        _ => {
            let subject = id(before.last());
            let object = id(after.first()).or(owner).filter(|object| Some(object) != subject.as_ref());
            Parts {
                asks_whom: subject.is_some() && object.is_none() && wh.is_some_and(|wh| wh < before[before.len() - 1]),
                subject,
                object,
            }
        }
    }
}

fn is_past(clause: &Clause, verb: usize) -> bool {
    clause.has(&["did", "was", "been", "had"]) || ENGLISH.is_past(&clause.tokens[verb].word)
}

impl Reader<'_> {
    fn kind(&self, kind: KindId) -> &parlour_rules::KindInfo {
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
                if !self.kind(kind).is_label() && has(Sort::Thing) && things == 0 && !candidate.is_named =>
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
                clause.has(&["who"]) && is_whole && names_all && content > 0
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
            // An exchange or a few words of a summary are too slight a match to say "no" on.
            let is_firm = candidate.is_named
                && !matches!(candidate.subject, Subject::Kind(kind) if self.kind(kind).is_exchange() || self.world.view().program.drama.scheme_of(kind).is_some());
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
        let answered = readings
            .iter()
            .filter(is_enough)
            .find(|found| (found.is_firm || found.merit.0 >= best) && knower.has_answer(&found.remark));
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
        let is_clear = (rivals.len() == 1 || believed.is_some())
            && (first.is_firm || first.merit.0 == content)
            && content - first.merit.0 <= 2;
        match event.filter(|event| (event.merit.0 > first.merit.0 && first.remark.act != Act::Accuse) || !is_clear) {
            _ if first.remark.act == Act::Comment => Reading::Move(first.remark.clone()),
            Some(event) => Reading::Move(event.remark),
            None if is_clear => Reading::Move(believed.unwrap_or(&first.remark).clone()),
            None if content - first.merit.0 > 2 => self.last_resort(clause, false),
            None => Reading::Unsure(rivals.into_iter().take(3).collect()),
        }
    }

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
            None if clause.has(&["about"]) && clause.has(&["tell", "know", "hear", "heard", "something"]) => {
                Act::AskAbout
            }
            None => Act::AskWhether,
        }
    }

    /// The clause as a move about one kind of fact.
    fn read_as(&self, clause: &Clause, candidate: &Candidate) -> Option<Remark> {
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
            remark.who =
                remark.who.or(remark.whom.take()).filter(|_| ![Act::AskWho, Act::AskWhom].contains(&remark.act));
            (remark.whom, remark.act) = (None, if remark.act == Act::AskWhom { Act::AskWho } else { remark.act });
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
        let is_negated = tokens[..verb].iter().any(|token| token.is(&["not"]));
        let is_playable = kind.is_some_and(|kind| self.knower().playable(kind).is_some()) && candidate.is_named;
        let offers =
            !clause.is_question || (clause.has(&["can", "let", "want", "will"]) && clause.question_word().is_none());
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
        if is_negated && clause.is_question && kind.is_none() {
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
            .has(&["if", "will", "should", "can", "want", "hope", "wish", "unless", "going", "must", "better", "let"]);
        let is_bare = tokens.iter().filter(|token| token.weight != Weight::Filler).count() <= 3 && !is_negated;
        let is_theirs = self.knower().has_answer(&Remark { act: Act::AskWhether, ..remark.clone() });
        remark.act = match () {
            () if is_supposed
                || (remark.who == asker && !(is_secret && candidate.is_named && can_be_stated))
                || (remark.who.is_none() && !is_bare && !is_past(clause, verb)) =>
            {
                return Some(Remark::new(Act::Comment));
            }
            () if remark.who.is_none() => Act::AskAbout,
            // What is offered as hearsay, to someone who has it already, is put to them to confirm.
            () if !can_be_stated || (clause.is_hedged && is_theirs && !is_negated) => Act::AskWhether,
            () if is_negated => Act::Deny,
            () if remark.who == me && kind.is_some_and(|kind| knowledge::is_misdeed(view, kind)) => Act::Accuse,
            () if remark.who == me => Act::AskWhether,
            () => Act::Tell,
        };
        self.knower().completed(remark)
    }

    /// A clause that is about nothing which the listener knows of. With `is_understood`, its words are the world's own.
    fn last_resort(&self, clause: &Clause, is_understood: bool) -> Reading {
        let (tokens, knower, me) = (&clause.tokens, self.knower(), Some(self.world.id_of(self.me)));
        let content = Vec::from_iter(tokens.iter().filter(|token| token.is_content()));
        let named = (0..tokens.len())
            .filter(|&at| !tokens[at].named.is_empty() && !super::recollection::is_only_manners(tokens, at));
        let named = Vec::from_iter(named.filter(|&at| {
            !tokens[at].is(&["me"])
                && !(tokens[at].is_person()
                    && tokens.get(at + 2).is_some_and(|owned| !owned.named.is_empty() && tokens[at + 1].is(&["'s"])))
        }));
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
            before.is_some_and(|before| before.is(&["the", "a", "an", "any", "'s", "about", "of"]))
        };
        match strange.last().map(|word| **word).or(content.iter().copied().rfind(|word| is_a_noun(word))) {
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
