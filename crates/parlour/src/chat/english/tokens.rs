//! Cuts a sentence into words, and finds the stem and the senses of each.

use std::ops::Range;

use super::lexicon::{ENGLISH, Sense, Synonym, Weight};
use super::names::Referent;

const TITLES: [&str; 6] = ["mr", "mrs", "ms", "dr", "st", "prof"];
/// Relatives whose apostrophe is often left out, as in "your dads boat".
const OWNERS: [&str; 12] =
    ["dad", "mum", "mom", "father", "mother", "brother", "sister", "husband", "wife", "son", "daughter", "friend"];
const ARTICLES: [&str; 3] = ["a", "an", "the"];
pub const QUESTION_WORDS: [&str; 8] = ["who", "what", "which", "where", "when", "why", "how", "whose"];
pub const HELPING_VERBS: [&str; 10] = ["be", "was", "been", "do", "did", "have", "had", "will", "can", "should"];

#[derive(Clone, Debug)]
pub struct Token {
    /// In small letters and its usual spelling, so that "are" is "be" and "your" is "you" and then "'s".
    pub word: String,
    pub stem: String,
    pub senses: Vec<Sense>,
    pub weight: Weight,
    /// Whom or what it names. There are several if that is not clear.
    pub named: Vec<Referent>,
    /// Where it lies in the sentence.
    pub span: Range<usize>,
    pub is_capital: bool,
    pub follows_comma: bool,
    /// It was taken for a slip of the fingers, or it is a pronoun that could be for someone else.
    pub is_guess: bool,
}

impl Token {
    pub fn is(&self, words: &[&str]) -> bool {
        words.contains(&self.word.as_str())
    }

    pub fn means(&self, sense: &str) -> bool {
        self.senses.contains(&sense)
    }

    /// Whether it says something that a reading of the sentence should account for.
    pub fn is_content(&self) -> bool {
        self.weight == Weight::Content && self.named.is_empty()
    }

    pub fn is_person(&self) -> bool {
        self.named.first().is_some_and(Referent::is_person)
    }

    pub fn respelled(&self, word: &str) -> Self {
        Self { word: word.to_owned(), stem: ENGLISH.stem(word), weight: ENGLISH.weight(word), ..self.clone() }
    }
}

/// The sentences of a line, each with its stops.
pub fn sentences(line: &str) -> Vec<&str> {
    let (mut all, mut start) = (Vec::new(), 0);
    for (at, stop) in line.match_indices(['.', '?', '!', ';', '\n', '…']) {
        let (before, end) = (line[..at].rsplit(' ').next().unwrap_or_default(), at + stop.len());
        let goes_on =
            line[end..].starts_with(|next: char| "?!.".contains(next) || (stop == "." && next.is_ascii_digit()));
        let is_a_title = stop == "." && TITLES.contains(&before.to_lowercase().as_str());
        if !goes_on && !is_a_title {
            all.push(line[std::mem::replace(&mut start, end)..end].trim());
        }
    }
    all.push(line[start..].trim());
    all.retain(|sentence| sentence.contains(char::is_alphanumeric));
    all
}

/// A word with an apostrophe, as the words that it stands for.
fn spelled_out(word: &str) -> Vec<&str> {
    let Some((head, tail)) = word.rsplit_once('\'') else { return vec![word] };
    let takes_a_verb = QUESTION_WORDS.contains(&head) || ["he", "she", "it", "that", "there", "here"].contains(&head);
    match (head, tail) {
        ("can", "t") => vec!["can", "not"],
        ("won" | "shan", "t") => vec!["will", "not"],
        ("ain", "t") => vec!["is", "not"],
        (_, "t") if let Some(verb) = head.strip_suffix('n') => vec![verb, "not"],
        ("let", "s") => vec!["let", "us"],
        (_, "s") if takes_a_verb => vec![head, "is"],
        (_, "s" | "") => vec![head, "'s"],
        (_, "re" | "m") => vec![head, "are"],
        (_, "ve") => vec![head, "have"],
        (_, "d") if QUESTION_WORDS.contains(&head) => vec![head, "did"],
        (_, "d" | "ll") => vec![head, "would"],
        ("d", "you") => vec!["do", "you"],
        ("ma", "am") | ("y", "all") => vec![if head == "ma" { "madam" } else { "you" }],
        _ => vec![head, tail],
    }
}

/// The words as they were typed, but with contractions spelled out.
pub fn cut(sentence: &str) -> Vec<Token> {
    let is_apostrophe = |letter: char| ['\'', '’', '`'].contains(&letter);
    let (mut tokens, mut start) = (Vec::new(), 0);
    let mut follows_comma = false;
    while let Some(found) = sentence[start..].find(char::is_alphanumeric) {
        let gap = &sentence[start..start + found];
        follows_comma |= gap.contains([',', '—', '–', ':']) || gap.contains(" -");
        let (from, mut end) = (start + found, sentence.len());
        for (at, letter) in sentence[from..].char_indices() {
            let is_in_a_time = [':', '.'].contains(&letter)
                && sentence[from + at + 1..].starts_with(|next: char| next.is_ascii_digit());
            if !letter.is_alphanumeric() && !is_apostrophe(letter) && !is_in_a_time {
                end = from + at;
                break;
            }
        }
        let typed = sentence[from..end].to_lowercase().replace(is_apostrophe, "'");
        let typed = if typed.ends_with("s'") { &typed } else { typed.trim_end_matches('\'') };
        for word in spelled_out(typed) {
            tokens.push(Token {
                word: word.to_owned(),
                stem: ENGLISH.stem(word),
                senses: Vec::new(),
                weight: ENGLISH.weight(word),
                named: Vec::new(),
                span: from..end,
                is_capital: sentence[from..].starts_with(char::is_uppercase),
                follows_comma: std::mem::take(&mut follows_comma),
                is_guess: false,
            });
        }
        start = end;
    }
    tokens
}

/// Gives each word its usual spelling. Names are left alone.
pub fn respell(tokens: &[Token]) -> Vec<Token> {
    let (mut all, mut at) = (Vec::<Token>::new(), 0);
    while let Some(token) = tokens.get(at) {
        let fits = |typed: &[&str]| {
            let words = tokens.get(at..at + typed.len()).unwrap_or_default();
            words.len() == typed.len()
                && words.iter().zip(typed).all(|(own, word)| own.word == *word && own.named.is_empty())
        };
        let spelling = ENGLISH.spellings.get(token.word.as_str()).into_iter().flatten().find(|own| fits(&own.typed));
        let opens =
            all.last().is_none_or(|last| last.weight == Weight::Filler || last.is(&["or"]) || token.follows_comma);
        let owns = tokens.get(at + 1).is_some_and(|next| next.weight == Weight::Content && !next.follows_comma);
        let (length, read): (usize, &[&str]) = match (spelling, token.word.as_str()) {
            (Some(spelling), _) => (spelling.typed.len(), &spelling.read),
            (None, "ill" | "id") if opens && at + 1 < tokens.len() => (1, &["me", "will"]),
            (None, "miss" | "master" | "constable" | "doctor" | "captain" | "father" | "old" | "young")
                if tokens.get(at + 1).is_some_and(|next| next.is_person() && !next.follows_comma) && opens =>
            {
                (1, &[])
            }
            (None, "mate" | "pal" | "buddy" | "chum")
                if all.last().is_some_and(|last| last.is(&["'s", "a", "any", "good", "best"])) =>
            {
                (1, &["friend"])
            }
            (None, word @ ("boy" | "lad" | "girl" | "lass")) if all.last().is_some_and(|last| last.is(&["'s"])) => {
                (1, if ["boy", "lad"].contains(&word) { &["son"] } else { &["daughter"] })
            }
            (None, word)
                if let Some(owner) = word.strip_suffix('s').filter(|bare| {
                    owns && OWNERS.contains(bare) && all.last().is_some_and(|last| last.is(&["'s"]))
                }) =>
            {
                let read = ENGLISH.spellings.get(owner).map_or(owner, |all| all[0].read[0]);
                (1, &[read, "'s"])
            }
            (None, "own") if all.last().is_some_and(|last| last.is(&["'s"])) => (1, &[]),
            (None, "well") if at > 0 && !opens && owns && all.last().is_some_and(|last| last.is(&["and", "or"])) => {
                (1, &["we", "will"])
            }
            (None, "her") => (1, if owns { &["she", "'s"] } else { &["she"] }),
            (None, word) => (1, &[word]),
        };
        let span = token.span.start..tokens[at + length - 1].span.end;
        for (place, word) in read.iter().enumerate() {
            all.push(Token {
                span: span.clone(),
                follows_comma: token.follows_comma && place == 0,
                ..token.respelled(word)
            });
        }
        at += length;
    }
    all
}

/// The places of a synonym's words, if it begins here. An article or one person may stand between them.
fn places_of(synonym: &Synonym, tokens: &[Token], start: usize) -> Option<Vec<usize>> {
    let (mut places, mut at) = (Vec::new(), start);
    for part in &synonym.parts {
        let fits = |token: &Token| token.stem == part.stem && part.form.is_none_or(|form| form == token.word);
        let is_between = |token: &Token| {
            token.is(&ARTICLES) || token.is_person() || token.is(&["me", "you", "he", "she", "they", "someone", "'s"])
        };
        while !places.is_empty() && tokens.get(at).is_some_and(|token| !fits(token) && is_between(token)) {
            at += 1;
        }
        tokens.get(at).filter(|token| fits(token) && !token.is_person())?;
        places.push(at);
        at += 1;
    }
    Some(places)
}

/// Gives each word its senses. The words of a phrase such as "make fun" become one.
pub fn add_senses(tokens: &mut Vec<Token>) {
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        // There is nothing unkind in "I did not mean to".
        let is_intent =
            token.is(&["mean"]) && tokens[..at].iter().rev().take(2).any(|before| before.is(&["did", "do"]));
        let synonyms = ENGLISH.synonyms.get(&token.stem).filter(|_| !is_intent).into_iter().flatten();
        let found = Vec::from_iter(synonyms.filter_map(|own| Some((own.sense, places_of(own, tokens, at)?))));
        if let Some((_, longest)) = found.first() {
            tokens[at].senses = found.iter().filter(|own| own.1.len() == longest.len()).map(|own| own.0).collect();
            for &place in longest[1..].iter().rev() {
                let next = tokens.remove(place);
                let first = &mut tokens[at];
                (first.stem, first.weight) = (format!("{} {}", first.stem, next.stem), Weight::Content);
                first.span.end = if place == at + 1 { next.span.end } else { first.span.end };
                // What is left must not be taken for the helping verb or the name that it began with.
                first.word =
                    if first.is(&HELPING_VERBS) { first.stem.clone() } else { std::mem::take(&mut first.word) };
                first.named.clear();
            }
        }
        at += 1;
    }
    for at in 0..tokens.len() {
        let (before, after) = (at.checked_sub(1).map(|at| &tokens[at]), &tokens[at + 1..]);
        let compares = before.is_some_and(|word| {
            word.is(&[
                "thing",
                "things",
                "something",
                "stuff",
                "look",
                "looks",
                "sound",
                "sounds",
                "seem",
                "seems",
                "feel",
                "be",
                "was",
                "just",
            ])
        });
        // As in "what is the weather like".
        let is_of_nature =
            after.is_empty() && tokens[0].is(&["what"]) && tokens.get(1).is_some_and(|verb| verb.is(&["be", "was"]));
        // Neither "he is broke" nor "he broke the law" is of damage.
        let breaks_nothing = tokens[at].stem == "break"
            && !after.iter().take(4).any(|next| next.is(&["it"]) || (!next.named.is_empty() && !next.is_person()));
        let is_a_measure = before.is_some_and(|word| word.is(&["how"])) && tokens[at].is(&["old", "big", "good"]);
        let is_name_calling = tokens[at].stem == "call"
            && (after.iter().take(3).any(|next| next.is(&["a", "an"]))
                || tokens[..at].iter().any(|word| word.is(&["what"]))
                    && tokens.iter().filter(|own| own.is_person() || own.is(&["you", "he", "she"])).count() > 1
                    && (tokens.iter().any(|own| own.is(&["did"])) || tokens[at].is(&["called"])))
            && !after.is_empty();
        if (tokens[at].word == "like" && (compares || is_of_nature))
            || (tokens[at].is(&["have", "got"]) && after.first().is_some_and(|next| next.is(&["to", "been", "not"])))
        {
            tokens[at].senses.clear();
        } else if breaks_nothing {
            tokens[at].senses.retain(|sense| *sense != "SABOTAGE");
        } else if is_a_measure {
            tokens[at].weight = Weight::Content;
        } else if is_name_calling {
            (tokens[at].stem, tokens[at].senses) = ("call name".to_owned(), vec!["MOCK"]);
            tokens[at].weight = Weight::Content;
        }
    }
}

/// An author's words, read as a player's would be.
pub fn of_author(words: &str) -> Vec<Token> {
    let mut tokens = respell(&cut(&words.replace('_', " ")));
    add_senses(&mut tokens);
    tokens
}
