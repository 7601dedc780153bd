//! Mends slips of the fingers.

use super::lexicon::{ENGLISH, Weight};
use super::names::Names;
use super::subjects::Subjects;
use super::tokens::Token;

const KEYBOARD: [&str; 3] = ["qwertyuiop", "asdfghjkl", "zxcvbnm"];
/// No word that is worth mending is longer.
const LONGEST: usize = 24;

fn are_confused(one: u8, other: u8) -> bool {
    let key = |letter: u8| {
        (0..).zip(KEYBOARD).find_map(|(row, keys): (usize, _)| Some((row, keys.find(char::from(letter))?)))
    };
    let are_neighbours = key(one)
        .zip(key(other))
        .is_some_and(|(one, other)| one.0.abs_diff(other.0) <= 1 && one.1.abs_diff(other.1) <= 1);
    are_neighbours
        || ["aeiouy", "csz", "ck"]
            .iter()
            .any(|alike| alike.as_bytes().contains(&one) && alike.as_bytes().contains(&other))
}

/// How unlikely it is that one word was typed for another, if it is likely at all.
fn cost(typed: &str, meant: &str) -> Option<usize> {
    let (one, other) = (typed.as_bytes(), meant.as_bytes());
    let is_swapped = matches!((one, other), ([a, b, ..], [c, d, ..]) if (a, b) == (d, c));
    if one.len().abs_diff(other.len()) > 2 || other.len() < 3 || (one[0] != other[0] && !is_swapped) {
        return None;
    }
    let differences = || one.iter().zip(other).filter(|(one, other)| one != other);
    match strsim::osa_distance(typed, meant) {
        1 if one.len() == other.len() && differences().count() == 2 => Some(0),
        1 if one.len() < other.len() => Some(1),
        1 if one.len() < 4 => None,
        1 if one.len() > other.len() => Some(if one.windows(2).any(|pair| pair[0] == pair[1]) { 1 } else { 2 }),
        1 if one.len() > 4 && differences().all(|(one, other)| are_confused(*one, *other)) => Some(2),

        2 if one.len() > 7 => Some(4),
        _ => None,
    }
}

/// A word that is neither English, so far as we know, nor the world's becomes the one that it is nearest.
pub fn mend(tokens: &mut Vec<Token>, names: &Names, subjects: &Subjects) {
    // As in "key card".
    let is_parted = |pair: &[Token]| {
        let whole = pair[0].respelled(&[&*pair[0].word, &pair[1].word].concat());
        pair.iter().all(Token::is_content) && (names.has_word(&whole) || subjects.has_stem(&whole.stem))
    };
    if let Some(at) = tokens.windows(2).position(is_parted) {
        let next = tokens.remove(at + 1);
        tokens[at] = Token {
            span: tokens[at].span.start..next.span.end,
            ..tokens[at].respelled(&[&*tokens[at].word, &next.word].concat())
        };
    }
    for at in (0..tokens.len()).rev() {
        let token = &tokens[at];
        let is_known =
            |token: &Token| ENGLISH.has_stem(&token.stem) || subjects.has_stem(&token.stem) || names.has_word(token);
        if is_known(token)
            || !(3..=LONGEST).contains(&token.word.len())
            || !token.word.bytes().all(|letter| letter.is_ascii_lowercase())
        {
            continue;
        }
        // "The shyest" is asked of as "shy".
        let plain = [("iest", "y"), ("est", ""), ("est", "e")]
            .into_iter()
            .filter_map(|(ending, own)| Some([token.word.strip_suffix(ending)?, own].concat()));
        if let Some(plain) = plain.map(|word| token.respelled(&word)).find(|own| subjects.has_stem(&own.stem)) {
            tokens[at] = plain;
            continue;
        }
        // The world's own words come first, and of two English ones the plainer.
        let own = names.words_like(&token.word).map(|word| (word, 0));
        // Our lists have "stay", and not "staying".
        let inflected = ["ing", "ed"].map(|ending| ENGLISH.inflected(&token.word, ending));
        let inflected = Vec::from_iter(inflected.into_iter().flatten());
        let english = ENGLISH.words.iter().map(|&word| (word, 1));
        let all = own
            .chain(subjects.words.iter().map(|word| (word.as_str(), 2)))
            .chain(english)
            .chain(inflected.iter().map(|word| (word.as_str(), 3)));
        let is_content = |word: &str| ENGLISH.weight(word) == Weight::Content;
        // A capital in the middle of a sentence marks a name.
        let is_a_name = at > 0 && token.is_capital && tokens.iter().any(|other| !other.is_capital);
        let best = all
            .filter(|(_, rank)| *rank == 0 || !is_a_name)
            .filter_map(|(word, rank)| Some((cost(&token.word, word)?, rank > 0 && is_content(word), rank, word)))
            .min();
        let halves = |at: usize| {
            [token.respelled(&token.word[..at]), Token { follows_comma: false, ..token.respelled(&token.word[at..]) }]
        };
        // Our lists have "suspect", and not "suspects".
        let singular = token.word.strip_suffix('s').filter(|bare| bare.len() > 4 && !is_a_name);
        let best = best
            .or_else(|| ENGLISH.words.iter().filter_map(|&word| Some((cost(singular?, word)?, true, 1, word))).min());
        if let Some((cost, _, rank, word)) = best {
            tokens[at] = Token { is_guess: cost > 2 || (rank == 0 && cost > 1), ..token.respelled(word) };
        } else if let Some(pair) = (3..token.word.len() - 2).map(halves).find(|pair| {
            pair.iter()
                .all(|half| names.has_word(half) || subjects.has_stem(&half.stem) || half.weight == Weight::Grammar)
        }) {
            // As in "cashbox" or "whodid".
            tokens.splice(at..=at, pair);
        }
    }
}
