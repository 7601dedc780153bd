//! Puts questions, and where someone was, into words.

use parlour_core::CharacterId;
use parlour_model::narration;
use parlour_rules::Binding;

use super::claims::{at_time, claim_in_words, stock_line};
use super::{Voices, names_in_words, stock_clause};
use crate::layers::knowledge::{Question, Recalled};
use crate::record::Line;
use crate::view::View;

/// What is asked about, as it follows "asked about".
pub(crate) fn subject_in_words(view: View, question: Question) -> String {
    match question {
        Question::About(subject) => view.roster().name(subject).to_owned(),
        Question::Whereabouts(who, step) => {
            at_time(view, &stock_clause(view, narration::WHERE_WAS, Binding::of([who]), &[], None), step)
        }
    }
}

pub(crate) fn asking_line(view: View, [asker, asked]: [CharacterId; 2], question: Question) -> Line {
    let (voices, pair) = (Some((asker, Some(asked))), [asker, asked]);
    match question {
        Question::About(subject) => {
            let name = stock_clause(view, narration::SUBJECT, Binding::of([subject]), &[], voices);
            stock_line(view, narration::ASKS_ABOUT, pair, &[&name])
        }
        Question::Whereabouts(who, step) => {
            let clause = stock_clause(view, narration::ASKS_WHERE, Binding::of([who]), &[], voices);
            stock_line(view, narration::QUESTION, pair, &[&at_time(view, &clause, step)])
        }
    }
}

/// A memory as a clause.
pub fn memory_in_words(view: View, memory: &Recalled, voices: Voices) -> String {
    let about = memory.belief.about;
    let clause = match memory.is_asleep && about.second.is_known() {
        true => {
            let clause = stock_clause(view, narration::SLEPT, Binding::of([about.first, about.second]), &[], voices);
            at_time(view, &clause, memory.belief.since)
        }
        false => claim_in_words(view, &memory.belief, voices),
    };
    if memory.saw.is_empty() {
        return clause;
    }
    stock_clause(view, narration::WAS_WITH, Binding::EMPTY, &[&clause, &names_in_words(view, &memory.saw)], None)
}
