//! Words for a conversation, in its speaker's own voice.

use parlour_core::CharacterId;
use parlour_model::narration;
use parlour_rules::Binding;

use super::{draft, own_summary, voiced};
use crate::record::Event;
use crate::view::View;

/// One person talking to another.
#[derive(Clone, Copy)]
pub struct Talker<'a> {
    pub view: View<'a>,
    pub speaker: CharacterId,
    pub listener: CharacterId,
}

impl Talker<'_> {
    pub fn voices(self) -> super::Voices {
        Some((self.speaker, Some(self.listener)))
    }

    /// One of the engine's phrases, by its name after `narration.`, to go in the middle of a sentence.
    pub fn clause(self, name: &str, people: &[CharacterId], words: &[&str]) -> String {
        let name = [narration::PREFIX, name].concat();
        debug_assert!(self.view.program.lexicon.has_phrase(&name), "there is no phrase {name}");
        draft(self.view, Binding::of(people.iter().copied()), |writer, telling| {
            writer.stock_speech(&name, words, &voiced(telling, self.voices()))
        })
    }

    /// The same as a sentence, or as several.
    pub fn says(self, name: &str, people: &[CharacterId], words: &[&str]) -> String {
        self.sentence(self.clause(name, people, words))
    }

    pub fn sentence(self, clause: String) -> String {
        draft(self.view, Binding::EMPTY, |writer, telling| writer.sentence(clause, telling))
    }

    /// The author's own case for a side of a topic, if there is one.
    pub fn argues(self, phrase: &str) -> Option<String> {
        let words = self.view.program.lexicon.has_phrase(phrase).then(|| {
            draft(self.view, Binding::EMPTY, |writer, telling| {
                writer.narration(phrase, &[], &voiced(telling, self.voices()))
            })
        });
        words.filter(|words| !words.is_empty()).map(|words| self.sentence(words))
    }

    /// An event's own summary as a clause, if it has one.
    pub fn retells(self, event: &Event) -> Option<String> {
        Some(super::clause(self.view, own_summary(self.view, event)?, self.voices()))
    }

    /// Such as "Ann, Bo and Cy".
    pub fn series(self, words: Vec<String>) -> String {
        super::plots::series(self.view, words)
    }
}
