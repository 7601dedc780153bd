//! The cases and genders of names, the titles of rules in another language, and the phrases of arguments.

use std::collections::BTreeSet;

use parlour_model::{Declension, Name, Nature, Phrase, Piece, Problem, Span, Template, Title, World, narration};

use super::names::unknown;
use super::{Checker, Context};
use crate::suggest::suggest;

/// What the texts that have been checked so far have given and asked for.
#[derive(Default)]
pub(super) struct Declensions {
    given: Vec<Declension>,
    /// Each case that has been given, and where.
    offered: Vec<Name>,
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

/// Such as `dative: Annie`.
fn is_a_form(arm: &str) -> bool {
    arm.trim().split_once(": ").is_some_and(|(case, _)| case.chars().all(|letter| letter.is_ascii_lowercase()))
}

impl Checker<'_> {
    /// `None` if it is plain words, or has a fault.
    pub(super) fn declension(&mut self, template: &Template, span: Span) -> Option<Declension> {
        if template.iter().all(|piece| matches!(piece, Piece::Words(_))) {
            if template
                .iter()
                .any(|piece| matches!(piece, Piece::Words(words) if words.split('|').skip(1).any(is_a_form)))
            {
                self.report(Problem::warning(span, "this has a name's forms, but no braces round them").help(EXAMPLE));
            }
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
        self.declensions.offered.extend(declension.forms.iter().map(|(case, _)| Name::new(case, span)));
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

    /// The same for each tag of a phrase that has a word's forms, and not variants.
    pub(super) fn keep_declensions_within(&mut self, id: &str, template: &mut Template, span: Span) {
        for piece in template {
            let mut tag = vec![piece.clone()];
            if arms(&tag).is_some_and(|arms| arms[1..].iter().any(|arm| is_a_form(arm))) {
                self.keep_declension(id, &mut tag, span);
                *piece = tag.remove(0);
            } else if let Piece::Variants(choices) = piece {
                choices.iter_mut().for_each(|choice| self.keep_declensions_within(id, choice, span));
            }
        }
    }

    /// A case that no word has is most likely misspelled.
    pub(super) fn all_declensions(&mut self) -> Vec<Declension> {
        let Declensions { given, offered, asked_for } = std::mem::take(&mut self.declensions);
        let cases: BTreeSet<_> = given.iter().flat_map(|word| &word.forms).map(|(case, _)| case.as_str()).collect();
        for case in asked_for.iter().filter(|case| !cases.contains(case.text.as_str())) {
            let problem = Problem::warning(case.span, format!("no name or pronoun has a case `{}`", case.text));
            self.report(crate::suggest::suggest(problem.help(EXAMPLE), &case.text, cases.iter().copied()));
        }
        let asked = BTreeSet::from_iter(asked_for.iter().map(|case| case.text.as_str()));
        for case in offered.iter().filter(|case| !asked.contains(case.text.as_str())) {
            let is_slip = |meant: &&str| cases.contains(meant) && strsim::osa_distance(meant, &case.text) == 1;
            if let Some(meant) = asked.iter().copied().find(is_slip) {
                let problem = Problem::warning(case.span, format!("no text asks for a case `{}`", case.text));
                self.report(problem.help(format!("did you mean `{meant}`?")));
            }
        }
        given
    }

    /// A `wording` must be for something that a player could speak of.
    pub(super) fn wordings(&mut self, world: &World) {
        let mut known: Vec<&Name> = world.facts.iter().map(|fact| &fact.name).collect();
        known.extend(world.exchanges.iter().map(|exchange| &exchange.name));
        known.extend(world.characters.iter().map(|character| &character.name));
        known.extend(world.opinions.topics.iter().map(|topic| &topic.name));
        known.extend(world.life.objects.iter().map(|object| &object.name));
        known.extend(world.life.actions.iter().map(|action| &action.name));
        known.extend(Nature::OF_ENTITIES.into_iter().flat_map(|nature| world.entities(nature)).map(|(name, _)| name));
        for Phrase { name, .. } in &world.phrases {
            let Some(meant) = name.text.strip_prefix(narration::WORDING) else { continue };
            if known.iter().all(|own| own.text != meant) {
                let problem =
                    Problem::error(name.span, format!("nothing that a player could speak of is named `{meant}`"));
                self.report(suggest(problem, meant, known.iter().map(|own| own.text.as_str())));
            }
        }
    }

    /// A phrase such as `"bridge.for"` is of no use unless there is such a topic.
    pub(super) fn arguments(&mut self, world: &World) {
        let topics = || world.opinions.topics.iter().map(|topic| topic.name.text.as_str());
        for Phrase { name, .. } in world.phrases.iter().chain(world.voices.iter().flat_map(|voice| &voice.locutions)) {
            let Some((topic, side)) = name.text.rsplit_once('.').filter(|_| world.is_current()) else { continue };
            if ["for", "against"].contains(&side) != topics().any(|known| known == topic)
                && !name.text.starts_with(narration::PREFIX)
                && !name.text.starts_with(narration::WORDING)
            {
                let problem = Problem::warning(name.span, "nobody will argue with this phrase");
                self.report(
                    problem.help("name it for a topic and a side, as in `\"bridge.for\"` or `\"bridge.against\"`"),
                );
            }
        }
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
