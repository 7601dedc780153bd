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
/// Words by which a speaker vouches for the statement that follows, as in "I think that".
const VOUCHING: [&str; 26] = [
    "doubt",
    "certain",
    "positive",
    "imagine",
    "think",
    "thought",
    "know",
    "knew",
    "believe",
    "see",
    "saw",
    "seen",
    "reckon",
    "bet",
    "suspect",
    "notice",
    "noticed",
    "witness",
    "witnessed",
    "watched",
    "caught",
    "true",
    "sure",
    "guess",
    "suppose",
    "realise",
];
/// The same, where it is someone else's word.
const QUOTING: [&str; 19] = [
    "hear",
    "heard",
    "say",
    "says",
    "said",
    "saying",
    "tell",
    "tells",
    "told",
    "telling",
    "claims",
    "swears",
    "thinks",
    "knows",
    "reckons",
    "believes",
    "gather",
    "understand",
    "word",
];
/// Words that open a question whose "do you" or "have you" has been left out.
const CLIPPED: [&str; 10] = ["heard", "know", "seen", "got", "been", "want", "need", "remember", "fancy", "care"];

pub struct Clause {
    pub tokens: Vec<Token>,
    pub is_question: bool,
    /// It is put forward as hearsay or as a surmise.
    pub is_hedged: bool,
    /// It is one word beside a whole clause, and so may only be a form of address.
    pub is_aside: bool,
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

pub fn said(tokens: &[Token]) -> impl DoubleEndedIterator<Item = &Token> + Clone {
    tokens.iter().filter(|token| token.weight != Weight::Filler)
}

/// Whether it opens with a question word, or with a helping verb before its subject.
fn opens_a_question(tokens: &[Token]) -> bool {
    let mut words = tokens
        .iter()
        .skip_while(|token| token.weight == Weight::Filler || token.is(&["to", "with", "from", "by", "for"]));
    let Some(first) = words.next() else { return false };
    let next = words.find(|token| !token.is(&["not"]));
    let is_inverted = first.is(&["be", "was", "did", "can", "should"])
        && next.is_some_and(|next| !next.is(&["see", "believe", "wait", "mean", "quiet", "careful", "nice"]))
        || first.is(&HELPING_VERBS)
            && next.is_some_and(|next| is_subject(next) || !next.named.is_empty() || next.is(&["any"]));
    // "Be my friend" and "what a fool" ask nothing.
    let exclaims = first.is(&["what"]) && next.is_some_and(|next| next.is(&["a", "an"]));
    (first.is(&QUESTION_WORDS) && !exclaims)
        || first.is(&["any", "list", "name", "describe"])
        || first.is(&CLIPPED)
        || (super::lexicon::ENGLISH.is_past(&first.word)
            && next.is_some_and(|next| next.is(&["any", "something", "someone"])))
        || (first.is(&["you"]) && next.is_some_and(|next| next.is(&["been", "got", "seen", "heard", "ever"])))
        || is_inverted
        || (first.is(&["see"]) && next.is_some_and(|next| next.is(&["someone", "something"])))
        || (first.is(&["someone", "something"])
            && !tokens.iter().any(|token| {
                token.is(&["be", "was", "have", "had", "will"]) || super::lexicon::ENGLISH.is_past(&token.word)
            }))
}

/// Whether a new clause begins with the first of `right`.
fn is_joint(left: &[Token], right: &[Token]) -> bool {
    let (Some(last), Some(first)) = (said(left).next_back(), said(right).next()) else { return false };
    if right[0].follows_comma && said(left).count() == 1 && last.is_person() && opens_a_question(right) {
        return true;
    }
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
    } else if first.is(&["thanks", "goodbye"]) || (first.is(&["sorry"]) && right[0].follows_comma) {
        true
    } else if first.is(&QUESTION_WORDS) {
        // In "was it Tom who did it" and "I shan't tell what you said", the second half is no question of its own.
        let is_relative = !is_marked
            && said(right).nth(1).is_some_and(|next| {
                !next.is(&HELPING_VERBS) && !next.is(&["about", "happened", "else"])
                    || first.is(&["who"]) && left.iter().any(|token| token.is(&["it", "the"])) && opens_a_question(left)
            });
        is_manners
            || (is_whole
                && (is_marked || said(right).count() > 1)
                && !is_relative
                && (!is_embedded || (is_marked && !is_lead)))
    } else if opens_a_question(right) && first.is(&HELPING_VERBS) {
        let has_verb = said(left).any(|token| token.is(&HELPING_VERBS) || super::lexicon::ENGLISH.is_past(&token.word));
        let asks_you = said(right).nth(1).is_some_and(|next| next.is(&["you"]))
            && !last.is(&QUESTION_WORDS)
            && !(last.is(&["it", "that"]) && first.is(&["was", "be"]));
        is_manners
            || (is_whole
                && (is_marked
                    || (asks_you && has_verb && !last.is(&HELPING_VERBS) && !last.is(&VOUCHING) && !last.is(&QUOTING))))
    } else {
        let is_statement = said(right).count() > 1
            && (first.is(&["me", "you", "tell", "please"]) || right[0].follows_comma || first.is(&["he", "she"]));
        let goes_to = |token: &Token| token.is(&["will"]);
        let is_an_order = said(left)
            .next()
            .is_some_and(|first| first.is_content() || first.is(&["give", "tell", "say", "keep", "try", "do"]))
            && !opens_a_question(left);
        let is_threat = right.iter().take(2).any(|token| token.is(&["or"]))
            || (is_an_order && right[0].is(&["and"]) && right.iter().take(3).any(goes_to));
        let is_promise = first.is(&["me"])
            && said(right).nth(1).is_some_and(|next| next.is(&["will", "promise"]))
            && !last.is(&["or", "promise", "swear", "that", "else"]);
        (is_manners && is_marked)
            || (is_whole
                && !is_lead
                && !last.is(&["promise", "swear"])
                && is_marked
                && !is_threat
                && (is_statement || is_promise))
    }
}

/// Takes a tag off a statement that no comma parts from it, as in "he is not angry is he". Says whether there was one.
fn drop_tag(tokens: &mut Vec<Token>) -> bool {
    if let [_, _, .., before, last] = &tokens[..]
        && last.is(&["right"])
        && !before.is(&["be", "was", "not", "me", "you", "it", "that", "the"])
    {
        return tokens.pop().is_some();
    }
    let length = if tokens.iter().rev().nth(1).is_some_and(|token| token.is(&["not"])) { 3 } else { 2 };
    let Some((body @ [_, _, last], tag)) = tokens
        .len()
        .checked_sub(length)
        .map(|at| tokens.split_at(at))
        .map(|(body, tag)| (&body[body.len().saturating_sub(3)..], tag))
    else {
        return false;
    };
    let is_tag = tag[0].is(&HELPING_VERBS)
        && tag[length - 1].is(&["you", "he", "she", "they"])
        && (last.weight != Weight::Grammar || last.is(&["you", "me", "he", "she", "someone", "something"]))
        && !body.iter().any(|token| token.is(&QUESTION_WORDS) || token.is(&["will"]))
        && !opens_a_question(tokens);
    if is_tag {
        tokens.truncate(tokens.len() - length);
    }
    is_tag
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
    let has_tag = (all.len() > 1 && all.pop_if(is_tag).is_some()) || all.last_mut().is_some_and(drop_tag);
    let count = all.len();
    for tokens in &mut all {
        if let [.., me, vow] = &tokens[..]
            && tokens.len() > 3
            && me.is(&["me"])
            && vow.is(&["swear", "promise", "hear", "heard", "think", "bet", "reckon", "suppose"])
            && !tokens.iter().any(|token| token.is(&["will"]))
        {
            tokens.truncate(tokens.len() - 2);
        }
    }
    let mut clauses = Vec::from_iter(
        (1..).zip(all).map(|(place, tokens)| Clause::of(tokens, (is_asked || has_tag) && place == count)),
    );
    for clause in &mut clauses {
        clause.is_aside = count > 1 && said(&clause.tokens).count() == 1 && !clause.is_question;
    }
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
        // As in "where you going".
        if let [word, subject, rest @ ..] = &tokens[..]
            && word.is(&["what", "where", "how", "why"])
            && (subject.is_person() || subject.is(&["you", "he", "she"]))
            && rest
                .first()
                .map_or(word.is(&["where"]), |next| next.word.ends_with("ing") || next.is(&["off", "headed", "up"]))
        {
            tokens.insert(1, word.respelled("be"));
        }
        let is_a_vow = matches!(&tokens[..], [me, will, ..] if me.is(&["me"]) && will.is(&["will"]));
        let lead = tokens
            .iter()
            .position(asks)
            .filter(|&at| at + 1 < tokens.len() || !tokens[0].is(&["says"]))
            .filter(|_| !is_a_vow)
            .filter(|&at| said(&tokens[..at]).all(|token| has_stem_of(token, &LEADS)));
        let is_led = lead.is_some_and(|at| {
            said(&tokens[..at])
                .any(|token| !token.is(&HELPING_VERBS) && !token.is(&["you", "me", "to", "about", "like"]))
        });
        if let Some(at) =
            lead.filter(|_| is_led && !tokens.iter().any(|token| token.is(&["live"]) && tokens[0].is(&["me"])))
        {
            tokens.drain(..at + usize::from(tokens[at].is(&["if", "whether"])));
            return Self { tokens, is_question: true, is_hedged: false, is_aside: false };
        }
        let is_hedged =
            tokens.iter().any(|token| token.is(&["maybe", "perhaps", "possibly", "probably", "apparently"]));
        // A last word that a comma sets off is a form of address.
        if let [_, _, .., last] = &mut tokens[..]
            && last.follows_comma
            && last.is_content()
            && last.senses.iter().all(|sense| super::NOUNS.contains(sense))
            && !last.is(&["thanks", "sorry", "goodbye", "promise"])
        {
            last.weight = Weight::Filler;
        }
        let is_request = said(&tokens)
            .next()
            .is_some_and(|first| first.is(&["tell", "describe"]) && said(&tokens).any(|token| token.is(&["about"])));
        Self { is_question: is_asked || is_request || opens_a_question(&tokens), is_hedged, is_aside: false, tokens }
    }

    /// Takes out such words as "do you think" or "Tom says that", if a clause follows. Says whether there were any.
    pub fn drop_vouching(&mut self) -> bool {
        let tokens = &self.tokens;
        let Some(verb) = tokens.iter().position(|token| token.is(&VOUCHING) || token.is(&QUOTING)) else {
            return false;
        };
        let is_quoted = tokens[verb].is(&QUOTING);
        let is_frame = |token: &Token| {
            let is_anyone =
                token.is(&["you", "me", "they", "people", "everyone", "someone", "it", "rumour", "word", "not"]);
            token.weight == Weight::Filler
                || token.is(&HELPING_VERBS)
                || is_anyone
                || (token.is_person() && (is_quoted || tokens[verb].is(&["saw", "watched", "caught"])))
        };
        let start = tokens[..verb].iter().rposition(|token| !is_frame(token)).map_or(0, |at| at + 1);
        let has_hearer = tokens[verb].stem == "tell"
            && tokens.get(verb + 1).is_some_and(|next| next.is(&["me", "you", "everyone", "people"]));
        let end = verb
            + 1
            + usize::from(
                has_hearer || (tokens[verb].is(&["word"]) && tokens.get(verb + 1).is_some_and(|next| next.is(&["be"]))),
            );
        // "Who says so" asks for the source.
        if start == verb && start > 0 && is_quoted {
            return false;
        }
        let mut rest = said(&tokens[end..]).filter(|token| !token.is(&["that"]));
        let opens_on_a_name = rest.next().is_some_and(|first| {
            is_subject(first)
                || !first.named.is_empty()
                || (start > 0 && !first.is(&["about", "of", "to", "with"]) && !is_quoted)
        });
        let has_predicate = (start > 0 && opens_on_a_name && said(&tokens[end..]).any(Token::is_content))
            || rest.any(|token| token.is_content() || token.is(&HELPING_VERBS) || !token.senses.is_empty());
        drop(rest);
        if !opens_on_a_name
            || !has_predicate
            || tokens[..start].iter().any(|token| !token.is(&QUESTION_WORDS) && token.weight != Weight::Filler)
        {
            return false;
        }
        let (is_negated, tells) = (
            tokens[start..verb].iter().any(|token| token.is(&["not"])),
            tokens[start].is(&["did"]) && tokens[verb].is(&["know"]),
        );
        let is_supposed = tokens[verb].is(&["thought", "doubt"])
            || (start == verb && tokens[verb].is(&["suppose", "imagine", "say"]));
        self.is_hedged |= is_quoted || tells || tokens[verb].is(&["guess", "suppose", "thought"]);
        self.is_question = (self.is_question && !tells) || is_negated || is_supposed;
        self.tokens.drain(start..end);
        true
    }

    /// Whether it leaves out the "you" that it asks about, as "married?" does.
    pub fn is_clipped(&self) -> bool {
        let is_object = |at: usize| {
            at > 0
                && self.tokens[at].is(&["someone", "something"])
                && !self.tokens[at - 1].is(&HELPING_VERBS)
                && self.tokens[at - 1].weight != Weight::Filler
        };
        let has_subject = self.tokens.iter().enumerate().filter(|(at, _)| !is_object(*at)).any(|(_, token)| {
            token.is_person()
                || token.is(&[
                    "you",
                    "me",
                    "he",
                    "she",
                    "we",
                    "someone",
                    "there",
                    "it",
                    "they",
                    "everyone",
                    "people",
                    "something",
                ])
        });
        self.is_question
            && !has_subject
            && self.question_word().is_none()
            && !said(&self.tokens).next().is_some_and(|first| first.is(&HELPING_VERBS) || first.is(&["any"]))
    }

    pub fn has(&self, words: &[&str]) -> bool {
        self.tokens.iter().any(|token| token.is(words))
    }

    /// The question word that it opens with.
    pub fn question_word(&self) -> Option<&str> {
        // In "was it Tom who did it", nothing is asked for but yes or no.
        let is_inverted = said(&self.tokens).next().is_some_and(|first| first.is(&HELPING_VERBS));
        self.tokens
            .iter()
            .find(|token| token.is(&QUESTION_WORDS))
            .filter(|_| self.is_question && !is_inverted)
            .map(|token| token.word.as_str())
    }
}
