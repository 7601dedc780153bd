//! The cases and genders of names, and the titles of rules in another language.

use parlour_model::{Declension, Name, Piece, Problem, Span, Template, Title};

use super::names::unknown;
use super::{Checker, Context};

/// What the texts that have been checked so far have given and asked for.
#[derive(Default)]
pub(super) struct Declensions {
    given: Vec<Declension>,
    pub asked_for: Vec<Name>,
}

const EXAMPLE: &str = "write a name's forms as in `{Anna | dative: Annie | is she}`";

/// The parts of a text that is one tag, with a word and then its forms.
fn arms(template: &Template) -> Option<Vec<&str>> {
    let [Piece::Variants(choices)] = &template[..] else { return None };
    let mut arms = Vec::new();
    for choice in choices {
        let [Piece::Words(words)] = &choice[..] else { return None };
        arms.push(words.as_str());
    }
    Some(arms)
}

impl Checker<'_> {
    /// `None` if it is plain words, or has a fault.
    pub(super) fn declension(&mut self, template: &Template, span: Span) -> Option<Declension> {
        if template.iter().all(|piece| matches!(piece, Piece::Words(_))) {
            return None;
        }
        let Some(arms) = arms(template) else {
            self.report(Problem::error(span, "this text cannot have tags").help("for a plain brace, write `\\{`"));
            return None;
        };
        let mut declension = Declension { word: arms[0].to_owned(), ..Declension::default() };
        for arm in &arms[1..] {
            match (arm.split_once(':'), arm.split_once(' ')) {
                (Some((case, form)), _) if !case.trim().contains(' ') && !form.trim().is_empty() => {
                    declension.forms.push((case.trim().to_owned(), form.trim().to_owned()));
                }
                (None, Some(("takes", case))) => declension.takes = Some(case.trim().to_owned()),
                (None, Some(("is", set))) if self.names.pronouns.contains(set.trim()) => {
                    declension.gender = Some(set.trim().to_owned());
                }
                (None, Some(("is", set))) => {
                    self.report(unknown(&Name::new(set.trim(), span), "set of pronouns", &self.names.pronouns));
                    return None;
                }
                _ => {
                    let message = format!("this text cannot have variants, and `{arm}` is not a form of a name");
                    self.report(Problem::error(span, message).help(EXAMPLE));
                    return None;
                }
            }
        }
        Some(declension)
    }

    /// Takes the forms out of a sound text, and leaves its word.
    pub(super) fn keep_declension(&mut self, id: &str, template: &mut Template, span: Span) {
        if let Some(declension) = self.declension(template, span) {
            *template = vec![Piece::Words(declension.word.clone())];
            self.declensions.asked_for.extend(declension.takes.iter().map(|case| Name::new(case, span)));
            self.declensions.given.push(Declension { id: id.to_owned(), ..declension });
        }
    }

    /// A case that no word has is most likely misspelled.
    pub(super) fn all_declensions(&mut self) -> Vec<Declension> {
        let Declensions { given, asked_for } = std::mem::take(&mut self.declensions);
        let cases: std::collections::BTreeSet<_> =
            given.iter().flat_map(|word| &word.forms).map(|(case, _)| case.as_str()).collect();
        for case in asked_for.iter().filter(|case| !cases.contains(case.text.as_str())) {
            let problem = Problem::warning(case.span, format!("no name or pronoun has a case `{}`", case.text));
            self.report(crate::suggest::suggest(problem.help(EXAMPLE), &case.text, cases.iter().copied()));
        }
        given
    }

    /// Those that the translation has.
    pub(super) fn translated_titles(&mut self, mut titles: Vec<Title>) -> Vec<Title> {
        titles.retain_mut(|title| {
            let original = crate::print::template(&title.text.template);
            self.text(&mut title.text, &Context::default().with_roles(&title.roles), None);
            crate::print::template(&title.text.template) != original
        });
        titles
    }
}
