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
use crate::{Act, Remark};

/// So many of the best subjects are tried, to see which the character knows something of.
const MOST_TRIED: usize = 6;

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
    let is_manners = |at: usize| {
        let is_asked = tokens[at].is(&["you"])
            && tokens[at + 1..]
                .iter()
                .take(2)
                .any(|next| next.is(&["know", "tell", "hear", "heard", "see", "seen", "think", "remember"]));
        (is_asked && at < verb) || (at > 0 && tokens[at - 1].is(&["tell"]))
    };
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
    if is_passive {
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
    fn merit(&self, clause: &Clause, candidate: &Candidate) -> Option<(usize, usize)> {
        let (tokens, places) = (&clause.tokens, &candidate.places);
        let content = places.iter().filter(|&&at| tokens[at].is_content()).count();
        let things = places.iter().filter(|&&at| !tokens[at].named.is_empty()).count();
        let is_whole = content == tokens.iter().filter(|token| token.is_content()).count();
        let has = |sort: Sort| tokens.iter().any(|token| token.named.first().is_some_and(|own| own.sort == sort));
        let is_apt = match candidate.subject {
            Subject::Standing("has" | "owns" | "wants" | "belongs") => {
                has(Sort::Thing) || clause.has(&["what", "it"]) && is_whole
            }
            Subject::Standing(_) => true,
            Subject::Kind(_) if candidate.is_named => content > 0 || (is_whole && things < places.len()),
            Subject::Kind(_) => (is_whole && things < places.len()) || content > 1,
            Subject::Scene(_) => content > 0 || (things > 0 && is_whole),
            Subject::Person(_) => {
                clause.has(&["who"])
                    && is_whole
                    && places.len() > usize::from(content == 0)
                    && !tokens.iter().any(|token| token.is_person() && !token.is(&["you"]))
            }
        };
        let rank = match candidate.subject {
            Subject::Kind(kind) if candidate.is_named => {
                12 + usize::from(self.world.view().program.vocabulary.secret(kind).is_some())
                    - usize::from(self.kind(kind).is_exchange())
            }
            Subject::Standing(_) => 8,
            Subject::Person(_) => 5 + 4 * things,
            Subject::Kind(_) => 4,
            Subject::Scene(_) => 2 + 4 * things,
        };
        is_apt.then_some((content, rank + 2 * candidate.exactness))
    }

    pub(super) fn frame(&self, clause: &Clause) -> Reading {
        let candidates = self.subjects.candidates(&clause.tokens);
        let mut ranked =
            Vec::from_iter(candidates.iter().filter_map(|candidate| Some((self.merit(clause, candidate)?, candidate))));
        ranked.sort_by_key(|(merit, _)| std::cmp::Reverse(*merit));
        let scene = self.best_event(clause, &ranked);
        let mut readings = Vec::new();
        for &(merit, candidate) in &ranked {
            let remark = match candidate.subject {
                Subject::Scene(at) => scene.clone().filter(|(best, _)| *best == at).map(|(_, remark)| remark),
                Subject::Person(person) => self
                    .world
                    .view()
                    .roster()
                    .is_present(person)
                    .then(|| Remark::new(Act::AskWho).who(self.world.id_of(person))),
                _ if readings.len() < MOST_TRIED => self.read_as(clause, candidate),
                _ => None,
            };
            readings.extend(remark.map(|remark| (merit, candidate, remark)));
        }
        let Some(&(best, first, ref remark)) = readings.first() else { return self.last_resort(clause) };
        let unread = clause.tokens.iter().filter(|token| token.is_content()).count() - best.0;
        if !remark.act.is_question() && remark.act != Act::Comment {
            let rivals =
                readings.iter().filter(|own| own.0 == best && own.2.act == remark.act).map(|own| own.2.clone());
            let rivals = Vec::from_iter(rivals);
            let meant = rivals.iter().find(|own| self.knower().speaker_believes(own)).unwrap_or(remark).clone();
            let is_clear = rivals.len() == 1 || meant != *remark || self.knower().speaker_believes(remark);
            return match is_clear && (first.is_named || unread == 0) && unread <= 2 {
                true => Reading::Move(meant),
                false => Reading::Unsure(rivals.into_iter().take(3).collect()),
            };
        }
        // Of subjects that fit about as well, the one that they know something of is the one that is meant.
        let fits = |own: &&((usize, usize), &Candidate, Remark)| own.0.0 == best.0 || (own.1.is_named && own.0.0 > 0);
        let is_answered = |own: &&((usize, usize), &Candidate, Remark)| self.knower().has_answer(&own.2);
        let (merit, _, mut remark) = readings.iter().filter(fits).find(is_answered).unwrap_or(&readings[0]).clone();
        let unread = unread + best.0 - merit.0;
        if unread > 2 * merit.0.max(1) {
            return self.last_resort(clause);
        } else if unread > 0 && remark.act == Act::AskWhether && self.knower().is_deed(&remark) {
            // "Yes" would vouch for the words that were not understood.
            remark.act = Act::AskAbout;
        }
        Reading::Move(remark)
    }

    fn asked(&self, clause: &Clause, asks_whom: bool) -> Act {
        match clause.question_word() {
            Some("why") => Act::AskWhy,
            Some("when") => Act::AskWhen,
            Some("where") => Act::AskWhere,
            Some("how") if clause.has(&["know", "sure", "hear", "find"]) => Act::AskSource,
            Some("how") if clause.has(&["long"]) => Act::AskWhen,
            Some("who") if clause.has(&["told", "said", "says"]) => Act::AskSource,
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
        let is_its_own_word = |at: usize| kind.is_some() && candidate.places.contains(&at) && !is_deed;
        for (_, token) in tokens.iter().enumerate().filter(|&(at, token)| !token.is_person() && !is_its_own_word(at)) {
            remark = self.naming(remark, token);
        }
        if declared.is_some_and(|declared| declared.reach == Reach::Personal) {
            remark.who = remark.who.or(remark.whom.take());
            (remark.whom, remark.act) = (None, if remark.act == Act::AskWhom { Act::AskWho } else { remark.act });
        }
        let points_back =
            tokens[verb..].iter().any(|token| token.is(&["it", "that", "they"]) && token.named.is_empty())
                || (clause.has(&["it"]) && !clause.has(&["true"]) && remark.who.is_none());
        match &self.focus.claim {
            Some(claim) if claim.fact == remark.fact && points_back => {
                remark.whom = remark.whom.or(claim.whom.clone()).filter(|whom| Some(whom) != remark.who.as_ref());
                remark.what = remark.what.or(claim.what.clone());
            }
            _ if points_back && kind.is_none() && remark.whom.is_none() => {
                remark.what = remark.what.or(self.focus.thing.clone())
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
                && (remark.who.is_some() || !clause.is_question)
            {
                return Some(Remark::new(Act::Play).fact(name));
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
        if clause.is_question {
            return self.knower().completed(remark);
        }
        let is_secret = kind.is_some_and(|kind| view.program.vocabulary.secret(kind).is_some());
        let can_be_stated = declared.is_some_and(|declared| declared.sort != FactSort::Score)
            && kind.is_some_and(|kind| !self.kind(kind).is_exchange());
        let is_supposed =
            clause.has(&["if", "will", "should", "can", "want", "hope", "wish", "unless", "going"]) && is_deed;
        remark.act = match () {
            () if remark.who == asker && (!is_secret || is_supposed) => return Some(Remark::new(Act::Comment)),
            () if remark.who.is_none() => Act::AskAbout,
            () if !can_be_stated || is_supposed => Act::AskWhether,
            () if is_negated => Act::Deny,
            () if remark.who == me
                && kind.is_some_and(|kind| knowledge::is_misdeed(view, kind))
                && !clause.is_hedged =>
            {
                Act::Accuse
            }
            () if remark.who == me || tokens.iter().any(|token| token.is(&["maybe", "perhaps", "possibly"])) => {
                Act::AskWhether
            }
            () => Act::Tell,
        };
        self.knower().completed(remark)
    }

    /// The latest event that the listener would speak of, among those of the scenes that fit best.
    fn best_event(&self, clause: &Clause, ranked: &[((usize, usize), &Candidate)]) -> Option<(usize, Remark)> {
        let (view, mut merits) = (self.world.view(), rustc_hash::FxHashMap::default());
        let content = clause.tokens.iter().filter(|token| token.is_content()).count();
        for (merit, candidate) in ranked.iter().filter(|(merit, _)| 2 * merit.0 >= content || merit.0 > 1) {
            if let Subject::Scene(at) = candidate.subject {
                merits.insert(at, *merit);
            }
        }
        let is_named = |token: &&Token| {
            token.is_person()
                && !(token.is(&["you", "me"])
                    && clause.has(&["tell", "know", "hear", "heard", "think", "see", "remember"]))
        };
        let people = Vec::from_iter(
            clause.tokens.iter().filter(is_named).filter_map(|token| view.roster().find_named(&token.named[0].id)),
        );
        let mut best: Option<((usize, usize), usize, u64)> = None;
        for event in
            view.chronicle().from(parlour_core::EventId(0)).rev().take(if merits.is_empty() { 0 } else { usize::MAX })
        {
            let Some((scene, &merit)) = event.detail.scene().and_then(|at| Some((at, merits.get(&at)?))) else {
                continue;
            };
            if best.is_none_or(|best| best.0 < merit)
                && people.iter().all(|&person| self.knower().has_part_in(event, person))
                && self.knower().knows_of(event)
            {
                best = Some((merit, scene, event.id.0.into()));
            }
        }
        let act = match self.asked(clause, false) {
            act @ (Act::AskWhy | Act::AskWhen | Act::AskWhere | Act::AskSource) => act,
            _ => Act::AskAbout,
        };
        let is_own_news = !clause.is_question
            && clause.tokens.iter().find(|token| token.weight != Weight::Filler).is_some_and(|first| first.is(&["me"]));
        best.filter(|_| !is_own_news).map(|(_, scene, event)| (scene, Remark::new(act).event(event)))
    }

    /// A clause that is about none of the world's subjects.
    fn last_resort(&self, clause: &Clause) -> Reading {
        let content = Vec::from_iter(clause.tokens.iter().filter(|token| token.is_content()));
        let named =
            Vec::from_iter(clause.tokens.iter().filter(|token| !token.named.is_empty() && !token.is(&["you", "me"])));
        let about = named.iter().fold(Remark::new(Act::AskAbout), |remark, token| self.naming(remark, token));
        let first = clause.tokens.iter().find(|token| token.weight != Weight::Filler);
        let has_form = clause.question_word().is_some()
            || clause.has(&super::tokens::HELPING_VERBS)
            || clause.has(&["any", "about"]);
        let remark = if self.knower().topic(&about).is_some() {
            let act = if clause.has(&["why"]) { Act::AskWhy } else { Act::AskOpinion };
            Remark { act, who: about.who.clone().or(Some(self.world.id_of(self.me))), whom: None, place: None, ..about }
        } else if !clause.is_question
            && first.is_some_and(|first| first.is(&["me", "we"]))
            && clause.tokens.len() > 1
            && !clause.has(&["will", "if"])
        {
            Remark::new(Act::Comment)
        } else if !clause.is_question || !has_form {
            return Reading::Lost;
        } else if let Some(word) = content.iter().rfind(|token| !ENGLISH.has_stem(&token.stem)).or(content.last()) {
            Remark { act: Act::AskUnknown, what: Some(self.sentence[word.span.clone()].to_owned()), ..about }
        } else if named.is_empty() {
            return Reading::Lost;
        } else {
            about
        };
        Reading::Move(remark)
    }
}
