//! Cuts a sentence into the things that it says, and takes off what only leads up to each.

use super::lexicon::Weight;
use super::tokens::{HELPING_VERBS, QUESTION_WORDS, Token};

/// Words that can lead up to a question, as in "can you tell me who did it".
const LEADS: [&str; 44] = [
    "can",
    "will",
    "do",
    "did",
    "have",
    "be",
    "was",
    "you",
    "me",
    "any",
    "someone",
    "idea",
    "clue",
    "know",
    "tell",
    "see",
    "hear",
    "remember",
    "recall",
    "wonder",
    "want",
    "need",
    "to",
    "ask",
    "say",
    "happen",
    "let",
    "we",
    "explain",
    "think",
    "sure",
    "not",
    "curious",
    "find",
    "out",
    "mind",
    "notice",
    "try",
    "like",
    "go",
    "guess",
    "about",
    "remind",
    "understand",
];
/// Words after which a question word goes on with the same clause.
const EMBEDS: [&str; 23] = [
    "know", "tell", "wonder", "idea", "see", "remember", "about", "ask", "say", "hear", "of", "be", "was", "with",
    "to", "from", "for", "by", "sure", "out", "person", "guy", "one",
];
/// Words by which a speaker only vouches for the statement that follows, as in "I think that".
const VOUCHING: [&str; 12] =
    ["think", "know", "hear", "believe", "see", "reckon", "say", "bet", "suspect", "notice", "guess", "witness"];

pub struct Clause {
    pub tokens: Vec<Token>,
    pub is_question: bool,
    /// It is put forward as hearsay or as a surmise.
    pub is_hedged: bool,
}

fn has_stem_of(token: &Token, words: &[&str]) -> bool {
    token.is(words)
        || (token.named.is_empty() && words.iter().any(|word| super::lexicon::ENGLISH.stem(word) == token.stem))
}

fn is_subject(token: &Token) -> bool {
    token.is_person()
        || token.is(&[
            "you",
            "me",
            "he",
            "she",
            "they",
            "we",
            "it",
            "that",
            "there",
            "someone",
            "something",
            "this",
            "the",
            "everyone",
        ])
}

fn said(tokens: &[Token]) -> impl DoubleEndedIterator<Item = &Token> + Clone {
    tokens.iter().filter(|token| token.weight != Weight::Filler)
}

/// Whether it opens with a question word, or with a helping verb before its subject.
fn opens_a_question(tokens: &[Token]) -> bool {
    let mut words = tokens
        .iter()
        .skip_while(|token| token.weight == Weight::Filler || token.is(&["to", "with", "from", "by", "for"]));
    let Some(first) = words.next() else { return false };
    let next = words.find(|token| !token.is(&["not"]));
    let is_inverted = first.is(&HELPING_VERBS)
        && next.is_some_and(|next| is_subject(next) || !next.named.is_empty() || next.is(&["any"]));
    // "Be my friend" and "what a fool" ask nothing.
    let exclaims = first.is(&["what"]) && next.is_some_and(|next| next.is(&["a", "an"]));
    (first.is(&QUESTION_WORDS) && !exclaims) || first.is(&["any", "someone", "something"]) || is_inverted
}

/// Whether a new clause begins with the first of `right`.
fn is_joint(left: &[Token], right: &[Token]) -> bool {
    let (Some(last), Some(first)) = (said(left).next_back(), said(right).next()) else { return false };
    let is_marked = right[0].follows_comma || right[0].is(&["and", "but", "so", "also"]);
    let is_lead = said(left).all(|token| has_stem_of(token, &LEADS)) && said(left).count() < 8;
    let is_manners = said(left).all(|token| token.is(&["thanks", "sorry", "goodbye", "you", "me", "be"]))
        && last.is(&["thanks", "sorry", "goodbye"]);
    let is_whole = said(left).count() > 2
        || said(left).any(Token::is_content)
        || (is_marked && said(left).count() > 1)
        || opens_a_question(left) && is_marked;
    let is_embedded = has_stem_of(last, &EMBEDS)
        || (last.is(&["me", "you"]) && is_lead)
        || last.is(&["it", "that"]) && first.is(&["who"]) && !is_marked;
    let is_conditional = left.iter().any(|token| token.is(&["if", "unless"])) && !opens_a_question(left);
    if (right[0].weight == Weight::Filler && !is_marked) || is_conditional && !opens_a_question(right) {
        false
    } else if first.is(&["thanks", "goodbye"]) {
        true
    } else if first.is(&QUESTION_WORDS) {
        // In "was it Tom who did it", the second half is no question of its own.
        let is_relative = first.is(&["who", "which", "when"])
            && !is_marked
            && (last.is_person() || last.is(&["someone"]))
            && !said(right).nth(1).is_some_and(|next| next.is(&HELPING_VERBS));
        is_manners || (is_whole && !is_relative && (!is_embedded || (is_marked && !is_lead)))
    } else if opens_a_question(right) && first.is(&HELPING_VERBS) {
        let has_verb = said(left).any(|token| token.is(&HELPING_VERBS) || super::lexicon::ENGLISH.is_past(&token.word));
        let asks_you = said(right).nth(1).is_some_and(|next| next.is(&["you"])) && !last.is(&QUESTION_WORDS);
        is_manners || (is_whole && (is_marked || (asks_you && has_verb && !has_stem_of(last, &VOUCHING))))
    } else {
        let is_statement = said(right).count() > 1
            && (first.is(&["me", "you", "tell", "please"]) || right[0].follows_comma || first.is(&["he", "she"]));
        let is_promise = first.is(&["me"])
            && said(right).nth(1).is_some_and(|next| next.is(&["will", "promise"]))
            && !last.is(&["or", "promise", "swear", "that", "else"]);
        (is_manners && is_marked)
            || (is_whole
                && !is_lead
                && !last.is(&["promise", "swear"])
                && ((is_marked && is_statement && !first.is(&["or"])) || (is_promise && is_marked)))
    }
}

/// The clauses of a sentence. One that ends in a question mark asks something, in its last clause if in no other.
pub fn split(tokens: Vec<Token>, is_asked: bool) -> Vec<Clause> {
    let (mut all, mut start) = (Vec::new(), 0);
    for at in 1..tokens.len() {
        if is_joint(&tokens[start..at], &tokens[at..]) {
            all.push(tokens[std::mem::replace(&mut start, at)..at].to_vec());
        }
    }
    all.push(tokens[start..].to_vec());
    // A tag such as "didn't you" only makes a question of what came before.
    let is_tag = |tokens: &mut Vec<Token>| {
        tokens.len() <= 3 && tokens[0].is(&HELPING_VERBS) && tokens.iter().all(|token| token.weight == Weight::Grammar)
    };
    let has_tag = all.len() > 1 && all.pop_if(is_tag).is_some();
    let count = all.len();
    let mut clauses = Vec::from_iter(
        (1..).zip(all).map(|(place, tokens)| Clause::of(tokens, (is_asked || has_tag) && place == count)),
    );
    // "Sorry" before a question is no apology.
    let is_excuse = |clause: &Clause| {
        said(&clause.tokens).all(|token| {
            token.is(&["sorry", "me", "be", "to", "you", "bother", "interrupt", "disturb", "trouble", "ask"])
        })
    };
    if count > 1 && is_excuse(&clauses[0]) && clauses[1].is_question {
        clauses.remove(0);
    }
    clauses
}

impl Clause {
    fn of(mut tokens: Vec<Token>, is_asked: bool) -> Self {
        let asks = |token: &Token| token.is(&QUESTION_WORDS) || token.is(&["if", "whether"]);
        let lead =
            tokens.iter().position(asks).filter(|&at| said(&tokens[..at]).all(|token| has_stem_of(token, &LEADS)));
        let is_led = lead.is_some_and(|at| {
            said(&tokens[..at])
                .any(|token| !token.is(&HELPING_VERBS) && !token.is(&["you", "me", "to", "about", "like"]))
        });
        if let Some(at) =
            lead.filter(|_| is_led && !tokens.iter().any(|token| token.is(&["live"]) && tokens[0].is(&["me"])))
        {
            tokens.drain(..at + usize::from(tokens[at].is(&["if", "whether"])));
            return Self { tokens, is_question: true, is_hedged: false };
        }
        let is_hedged =
            tokens.iter().any(|token| token.is(&["maybe", "perhaps", "possibly", "probably", "apparently"]));
        let is_request = said(&tokens)
            .next()
            .is_some_and(|first| first.is(&["tell", "describe"]) && said(&tokens).any(|token| token.is(&["about"])));
        Self { is_question: is_asked || is_request || opens_a_question(&tokens), is_hedged, tokens }
    }

    /// Takes out such words as "do you think" or "I heard that", if a subject of its own follows. Says whether there were any.
    pub fn drop_vouching(&mut self) -> bool {
        let tokens = &self.tokens;
        let Some(verb) =
            tokens.iter().position(|token| has_stem_of(token, &VOUCHING) || token.is(&["true", "tell", "told"]))
        else {
            return false;
        };
        let is_frame = |token: &Token| {
            token.weight == Weight::Filler
                || token.is(&HELPING_VERBS)
                || token.is(&["you", "me", "they", "people", "everyone", "someone", "it", "rumour", "word", "not"])
        };
        let start = tokens[..verb].iter().rposition(|token| !is_frame(token)).map_or(0, |at| at + 1);
        let end = verb
            + 1
            + usize::from(
                tokens[verb].is(&["tell", "told"]) && tokens.get(verb + 1).is_some_and(|token| token.is(&["me"])),
            );
        let is_clause = said(&tokens[end..]).count() > 1 || start > 0;
        if !is_clause || tokens[..start].iter().any(|token| token.weight == Weight::Content && !token.is_person()) {
            return false;
        }
        let (is_negated, tells) = (
            tokens[start..verb].iter().any(|token| token.is(&["not"])),
            tokens[start].is(&["did"]) && tokens[verb].is(&["know"]),
        );
        self.is_hedged |= is_negated || has_stem_of(&tokens[verb], &["hear", "say", "tell", "guess"]) || start > 0;
        self.is_question = (self.is_question && !tells) || is_negated;
        // Whoever is quoted has no part in what they are said to have said.
        let start = if start > 0 && tokens[start - 1].is_person() && has_stem_of(&tokens[verb], &["say", "tell"]) {
            start - 1
        } else {
            start
        };
        self.tokens.drain(start..end);
        true
    }

    pub fn has(&self, words: &[&str]) -> bool {
        self.tokens.iter().any(|token| token.is(words))
    }

    /// The question word that it opens with.
    pub fn question_word(&self) -> Option<&str> {
        self.tokens
            .iter()
            .find(|token| token.is(&QUESTION_WORDS))
            .filter(|_| self.is_question)
            .map(|token| token.word.as_str())
    }
}
