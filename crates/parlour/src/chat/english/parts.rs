//! Works out who does what to whom in a clause.

use super::clauses::Clause;
use super::lexicon::{ENGLISH, Weight};
use super::tokens::Token;

/// Who has which part.
#[derive(Default)]
pub struct Parts {
    pub subject: Option<String>,
    pub object: Option<String>,
    /// The question word stands for the second person.
    pub asks_whom: bool,
}

fn id_of(token: &Token) -> Option<String> {
    token.named.first().map(|referent| referent.id.clone())
}

/// The parts of the people round the word at `verb`.
pub fn parts_round(clause: &Clause, verb: usize, is_deed: bool) -> Parts {
    let tokens = &clause.tokens;
    // In "who paid you a compliment", the people stand round "paid".
    let is_a_noun = tokens[..verb].iter().rev().take(2).any(|token| token.is(&["a", "an"]));
    let carries = |token: &Token| {
        token.named.is_empty()
            && (ENGLISH.is_past(&token.word) || ["give", "pay", "do", "buy"].contains(&token.stem.as_str()))
    };
    let verb = tokens[..verb]
        .iter()
        .rposition(carries)
        .filter(|&at| {
            is_a_noun && tokens[at + 1].is_person() && tokens.get(at + 2).is_some_and(|next| next.is(&["a", "an"]))
        })
        .unwrap_or(verb);
    let is_manners = |at: usize| super::recollection::is_only_manners(tokens, at);
    // In "who saved you when you fell", the second half is beside the point.
    let end = (verb..tokens.len()).find(|&at| tokens[at].is(&["when", "because", "while"])).unwrap_or(tokens.len());
    let people = Vec::from_iter((0..end).filter(|&at| tokens[at].is_person() && !is_manners(at)));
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
    // Whoever takes a bribe has been bribed.
    let is_received = is_a_noun
        && tokens[verb].means("BRIBE")
        && tokens[..verb].iter().any(|token| ["take", "accept", "get"].contains(&token.stem.as_str()));
    if is_received {
        return Parts { subject: id(after.first()), object: id(before.last()), asks_whom: before.is_empty() };
    }
    let had_it_done = verb > 1
        && ENGLISH.is_past(&tokens[verb].word)
        && tokens[..verb - 1].iter().any(|token| token.is(&["had", "have"]))
        && (tokens[verb - 1].is(&["something"])
            || (!tokens[verb - 1].named.is_empty() && !tokens[verb - 1].is_person()));
    if had_it_done {
        return Parts { object: id(before.last()).or(owner), ..Parts::default() };
    } else if clause.has(&["victim"])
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
        // As in "whose side are you on".
        ([], [one]) if clause.has(&["whose"]) && follows(*one, &["be", "was"]) => {
            Parts { subject: id(Some(one)), object: None, asks_whom: true }
        }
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

pub fn is_past(clause: &Clause, verb: usize) -> bool {
    clause.has(&["did", "was", "been", "had"])
        || (clause.tokens[verb].is(&["hit", "cut", "put"])
            && verb > 0
            && clause.tokens[verb - 1].is_person()
            && !clause.has(&["will", "can", "do", "let"])
            && !clause.tokens[verb - 1].is(&["me"]))
        || ENGLISH.is_past(&clause.tokens[verb].word)
}
