//! Whether a rewording says what our own words do, so far as that can be checked.

use std::collections::BTreeSet;

const DENIALS: [&str; 7] = ["no", "not", "never", "nobody", "nothing", "cannot", "none"];
/// A rewording may be twice as long, and so many bytes more.
const SLACK: usize = 60;

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Its words in small letters, with a space on each side of each.
fn spaced(text: &str) -> String {
    words(text).fold(" ".to_owned(), |all, word| all + &word.to_lowercase() + " ")
}

/// Words that have a capital in the middle of a sentence, and so are names whether or not the world has them.
fn capitals(text: &str) -> impl Iterator<Item = &str> {
    let sentences = text.split(['.', '!', '?', '“', '"']);
    sentences
        .flat_map(|sentence| words(sentence).skip(1))
        .filter(|word| *word != "I" && word.starts_with(char::is_uppercase))
}

pub fn is_faithful(ours: &str, theirs: &str, names: &[String]) -> bool {
    let gist = |text: &str| {
        let all = spaced(text);
        let named =
            BTreeSet::from_iter(names.iter().filter(|name| all.contains(&spaced(name.trim_start_matches("the ")))));
        // Whoever is named first is mostly the one who did it.
        let mut people = Vec::from_iter(named.iter().copied().filter(|name| name.starts_with(char::is_uppercase)));
        people.sort_by_key(|name| all.find(&spaced(name)));

        let numbers =
            BTreeSet::from_iter(words(text).filter(|word| word.contains(char::is_numeric)).map(str::to_owned));
        (named, people, numbers, all.contains("n t ") || DENIALS.iter().any(|word| all.contains(&spaced(word))))
    };
    let is_speech = theirs.contains(char::is_alphanumeric)
        && !theirs.contains(|letter: char| letter.is_control() || "{}<>[]`".contains(letter));
    let verdict = ["yes", "no"].into_iter().map(spaced).find(|word| spaced(ours).starts_with(word));
    is_speech
        && verdict.is_none_or(|word| spaced(theirs).contains(&word))
        && theirs.len() <= 2 * ours.len() + SLACK
        && gist(ours) == gist(theirs)
        && capitals(theirs).all(|name| words(ours).any(|word| word == name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rewording_keeps_names_numbers_and_denials() {
        let names = ["Ben", "Cy", "Di", "the ring"].map(str::to_owned);
        let ours = "Ben took the ring from Cy at 9:30.";
        assert!(is_faithful(ours, "It was Ben who had Cy's ring, at 9:30, so it was.", &names));
        for theirs in [
            "He took the ring from Cy at 9:30.",
            "Ben and Di took the ring from Cy at 9:30.",
            "Ben and Bob took the ring from Cy at 9:30.",
            "Ben took it from Cy at 9:30.",
            "Cy took the ring from Ben at 9:30.",
            "Ben didn't take the ring from Cy at 9:30.",
            "Ben took the ring from Cy at 10:30.",
            "Ben took the ring from Cy at 9:30.\u{1b}[2J",
            "",
        ] {
            assert!(!is_faithful(ours, theirs, &names), "{theirs}");
        }
        assert!(!is_faithful("No, I did not.", "I cannot lie, I took it.", &names));
    }
}
