//! Puts schemes and gatherings into words.

use parlour_core::{CharacterId, Key};
use parlour_model::{narration, plot_words};
use parlour_rules::Binding;

use super::{Voices, stock_clause};
use crate::shared::Pledge;
use crate::view::View;

/// What a scheme's status stands for, such as "get even with Jory".
pub fn aim_in_words(view: View, scheme: Key, voices: Voices) -> String {
    let called = view.program.lexicon.kind_name(scheme.kind);
    match scheme.second.is_named() {
        true => stock_clause(view, plot_words::AIM_AT, Binding::of([scheme.first, scheme.second]), &[called], voices),
        false => called.to_owned(),
    }
}

/// The scene in which a promise was made, in a sentence.
pub fn promise_in_words(view: View, pledge: &Pledge) -> String {
    match view.event(pledge.event).filter(|event| event.detail.authored) {
        Some(event) => super::text_of(view, event).into_owned(),
        None => super::stock_sentence(view, plot_words::HAD_PROMISED, Binding::of([pledge.by, pledge.to]), &[]),
    }
}

/// Such as "Ann, Bo and Cy".
pub(crate) fn series(view: View, mut words: Vec<String>) -> String {
    let (last, join) = (words.pop().unwrap_or_default(), |phrase, one: &str, other: &str| {
        stock_clause(view, phrase, Binding::EMPTY, &[one, other], None)
    });
    let others = words.into_iter().reduce(|some, next| join(plot_words::SERIES, &some, &next));
    others.map_or(last.clone(), |others| join(narration::PAIR, &others, &last))
}

pub(crate) fn names_of(view: View, people: &[CharacterId]) -> Vec<String> {
    people.iter().map(|&person| view.roster().name(person).to_owned()).collect()
}
