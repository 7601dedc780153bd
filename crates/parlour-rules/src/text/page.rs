//! Text being written, with its capitals, spaces and articles.

use std::ops::Range;

use parlour_core::CharacterId;

const VOWELS: &str = "aeiouàáâãäåæèéêëìíîïòóôõöøœùúûü";

const USUAL_LINE: usize = 72;

#[derive(Default)]
pub(super) struct Page {
    pub text: String,
    /// Where the retelling being written began.
    pub clause: usize,
    /// Each person's latest mention as a possible subject: the pronoun set used, or `None` for a name.
    pub subjects: Vec<(CharacterId, Option<usize>)>,
    /// The case that the last word takes.
    pub case_taken: Option<String>,
    /// Words that change before a vowel: where each stands, and its other form.
    articles: Vec<(Range<usize>, String)>,
}

impl Page {
    /// With room for a line as long as most.
    pub fn after(opening: &str) -> Self {
        Self::of(String::with_capacity(USUAL_LINE) + opening)
    }

    pub fn of(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    pub fn add_article(&mut self, [usual, before_vowel]: &[String; 2]) {
        self.articles.push((self.text.len()..self.text.len() + usual.len(), before_vowel.clone()));
        self.text.push_str(usual);
    }

    /// The text, now that the word after each article is known.
    pub fn finish(mut self) -> String {
        while let Some((place, before_vowel)) = self.articles.pop() {
            let (Some(usual), Some(after)) = (self.text.get(place.clone()), self.text.get(place.end..)) else {
                continue;
            };
            if after.trim_start().starts_with(|c: char| c.to_lowercase().any(|c| VOWELS.contains(c))) {
                let gap =
                    if before_vowel.ends_with(['\'', '’']) { after.len() - after.trim_start().len() } else { 0 };
                let capital = usual.starts_with(char::is_uppercase);
                self.text.replace_range(place.start..place.end + gap, &before_vowel);
                if capital {
                    self.capitalise(place.start);
                }
            }
        }
        self.text.truncate(self.text.trim_end().len());
        self.text.drain(..self.text.len() - self.text.trim_start().len());
        self.text
    }

    /// The same, without the mark that kept it from opening a sentence.
    pub fn finish_aside(self) -> String {
        let mut text = self.finish();
        text.remove(0);
        text
    }

    pub fn opens_sentence(&self) -> bool {
        let before = self
            .text
            .trim_end_matches(|c: char| c.is_whitespace() || matches!(c, '"' | '“' | '‘' | '«' | '¿' | '¡' | '('));
        let stopped = before.ends_with(['.', '!', '?']) && !before.ends_with("..");
        before.is_empty() || (stopped && self.text[before.len()..].starts_with(char::is_whitespace))
    }

    /// Adds the words that follow a tag which came to nothing.
    pub fn close_gap(&mut self, words: &str) {
        let spaced = self.text.is_empty() || self.text.ends_with(' ');
        if self.text.ends_with(' ') && words.starts_with([',', '.', '!', '?']) {
            self.text.pop();
        }
        self.text.push_str(if spaced { words.trim_start_matches(' ') } else { words });
    }

    pub fn capitalise(&mut self, at: usize) {
        if let Some(letter) = self.text.get_mut(at..=at) {
            letter.make_ascii_uppercase();
        } else if let Some(first) = self.text.get(at..).and_then(|rest| rest.chars().next()) {
            self.text.replace_range(at..at + first.len_utf8(), &first.to_uppercase().to_string());
        }
    }
}
