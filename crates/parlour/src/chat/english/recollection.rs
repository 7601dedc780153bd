//! Finds the very event that a clause describes, among those that the listener knows of.

use parlour_core::EventId;
use rustc_hash::FxHashMap;

use super::clauses::Clause;
use super::frames::{Found, Merit};
use super::lexicon::Weight;
use super::reader::Reader;
use super::subjects::{Candidate, Subject, VERBS};
use super::tokens::{self, Token};
use crate::{Act, Remark};

/// So many events are put into words and compared with the clause.
const MOST_COMPARED: usize = 5;
const RARE: usize = 2;

/// As in "do you know" or "tell me", where they have no part in what is asked about.
pub fn is_only_manners(tokens: &[Token], at: usize) -> bool {
    let is_asked = tokens[at + 1..].iter().take(2).any(|next| {
        next.is(&[
            "know", "hear", "heard", "see", "seen", "think", "remember", "describe", "explain", "recall", "name",
            "notice", "noticed", "reckon", "mean",
        ])
    });
    let is_telling = matches!(&tokens[at + 1..], [tell, me, ..] if tell.is(&["tell"]) && me.is(&["me"]));
    // As in "were you mean to him".
    let is_unkind =
        at > 0 && tokens[at - 1].is(&["be", "was"]) && tokens.get(at + 1).is_some_and(|next| next.is(&["mean"]));
    !is_unkind
        && tokens[at].is(&["you", "me"])
        && (is_asked
            || is_telling
            || (at > 0 && tokens[at - 1].is(&["tell"]) || at == 2 && tokens[0].is(&["who"]) && tokens[1].is(&["told"])))
}

/// As "are you the goalie" does.
pub fn asks_who_they_are(clause: &Clause) -> bool {
    clause.is_question
        && clause.tokens.windows(3).any(|own| own[0].is(&["be"]) && own[1].is(&["you"]) && own[2].is(&["the"]))
}

impl Reader<'_> {
    /// A scene has many wordings, so those that may fit are found by all of them, and then judged by the one that it had.
    pub(super) fn remembered(&self, clause: &Clause, ranked: &[(Merit, &Candidate)]) -> Option<Found> {
        let (view, knower, tokens) = (self.world.view(), self.knower(), &clause.tokens);
        let scene = |(merit, candidate): &(Merit, &Candidate)| {
            if let Subject::Scene(at) = candidate.subject { Some((at, *merit)) } else { None }
        };
        let merits = FxHashMap::from_iter(ranked.iter().filter_map(scene));
        let is_own_news = !clause.is_question
            && tokens.iter().find(|token| token.weight != Weight::Filler).is_some_and(|first| first.is(&["me"]));
        let is_past = (0..tokens.len()).any(|at| super::parts::is_past(clause, at));
        if merits.is_empty()
            || is_own_news
            || asks_who_they_are(clause)
            || (!clause.is_question && !is_past)
            || (!clause.is_question && clause.has(&["should", "will", "if"]))
        {
            return None;
        }
        let named = (0..tokens.len()).filter(|&at| tokens[at].is_person() && !is_only_manners(tokens, at));
        let people = Vec::from_iter(named.filter_map(|at| view.roster().find_named(&tokens[at].named[0].id)));
        let mut events = Vec::new();
        for event in view.chronicle().from(EventId(0)).rev() {
            let merit = event.detail.scene().and_then(|at| merits.get(&at));
            events.extend(
                merit
                    .filter(|_| people.iter().all(|&person| knower.has_part_in(event, person)))
                    .map(|merit| (*merit, event)),
            );
        }
        events.sort_by_key(|(merit, _)| std::cmp::Reverse(*merit));
        let retold =
            events.iter().filter_map(|&(_, event)| Some((event, knower.retelling(event)?))).take(MOST_COMPARED);
        let verb = tokens.iter().position(|token| token.is_content() || token.is(&VERBS)).unwrap_or(0);
        let doer = (0..verb)
            .rfind(|&at| tokens[at].is_person() && !is_only_manners(tokens, at))
            .and_then(|at| view.roster().find_named(&tokens[at].named[0].id));
        let judged = retold.map(|(event, words)| {
            let (content, rest) = overlap(tokens, &tokens::of_author(&words));
            let has_its_doer = doer
                .map_or(people.first().is_none_or(|&one| event.actor != Some(one)), |doer| event.actor == Some(doer));
            (event.id, (content, rest), has_its_doer)
        });
        let (event, merit, has_its_doer) =
            judged.min_by_key(|&(_, merit, has_its_doer)| std::cmp::Reverse((merit.0, has_its_doer, merit.1)))?;
        let content = tokens.iter().filter(|token| token.is_content()).count();
        // A word that few scenes have is as good as a name.
        let is_rare = |token: &Token| token.is_content() && (1..=RARE).contains(&self.subjects.count_of(&token.stem));
        let is_anchored =
            tokens.iter().any(is_rare) || merit.0 > 1 || merit.1 > 4 || !people.is_empty() || content == 1;
        let act = match self.asked(clause, false) {
            act @ (Act::AskWhy | Act::AskWhen | Act::AskWhere | Act::AskSource | Act::AskWitnesses) => act,
            _ => Act::AskAbout,
        };
        // "Did you hit him back" is not about the first blow.
        let is_another_deed = doer.is_some() && !has_its_doer && clause.has(&["back"]);
        let fits = !is_another_deed
            && merit.1 > 2
            && (merit.0 > 0 || content == 0 || (merit.1 > 5 && content == 1 && (is_past || !clause.has(&["who"]))))
            && is_anchored
            && (act != Act::AskWhere || clause.has(&["did", "was"]));
        fits.then(|| Found { merit, is_firm: false, remark: Remark::new(act).event(event.0.into()) })
    }
}

/// The content words of a clause that a retelling has, and a figure for those and any others that it shares.
fn overlap(asked: &[Token], told: &[Token]) -> Merit {
    let mut merit = (0, 2);
    for token in asked.iter().filter(|token| {
        !token.is_person() && (token.weight == Weight::Content || token.is(&VERBS) || token.means("STEAL"))
    }) {
        let is_exact = told.iter().any(|own| own.stem == token.stem);
        let shares_a_sense = |own: &Token| {
            own.is_content()
                && own.senses.iter().any(|sense| token.means(sense) && !super::ONLY_FOR_IDIOMS.contains(sense))
        };
        if is_exact || told.iter().any(shares_a_sense) {
            merit.0 += usize::from(token.is_content());
            merit.1 += if token.named.is_empty() { 1 + usize::from(is_exact) } else { 4 };
        }
    }
    merit
}
