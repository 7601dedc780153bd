use std::cell::Cell;

use parlour_core::Stream;
use parlour_model::{
    Amount, Case, Fact, Form, Link, Lookup, Name, Phrase, Piece, Problem, Span, Template, Test, Text, Truth, Who,
    stable_hash,
};

use super::{Arms, Lexicon, Measure, Part, Wording};
use crate::lower::Scope;
use crate::roles::Term;
use crate::vocabulary::unknown;

/// The phrases of one scene.
#[derive(Debug, Default)]
pub struct Locals(Vec<(String, Wording)>);

impl Locals {
    pub(super) fn handed(words: Vec<String>) -> Self {
        let word = |(at, name): (usize, String)| (name, Wording([Part::Handed(at)].into()));
        Self(words.into_iter().enumerate().map(word).collect())
    }
}

impl Lexicon {
    pub fn locals<'a>(&self, phrases: &'a [Phrase], scope: &Scope<'a>) -> Result<Locals, Problem> {
        let local =
            |phrase: &'a Phrase| Ok((phrase.name.text.clone(), self.wording(&phrase.text, scope, &Locals::default())?));
        phrases.iter().map(local).collect::<Result<_, _>>().map(Locals)
    }

    pub fn wording<'a>(&self, text: &'a Text, scope: &Scope<'a>, locals: &Locals) -> Result<Wording, Problem> {
        let salt = Cell::new(Stream::new(0, &text.id));
        Compiler { lexicon: self, locals, salt, span: text.span }.template(&text.template, scope)
    }
}

struct Compiler<'c> {
    lexicon: &'c Lexicon,
    locals: &'c Locals,
    salt: Cell<Stream>,
    span: Span,
}

/// The same for every mention of one lookup, so that they all find the same thing.
fn salt_of<'a>(name: Option<&Name>, people: impl Iterator<Item = &'a Who>) -> u64 {
    let names = people.filter_map(|who| match who {
        Who::Role(name) | Who::Character(name) => Some(name),
        Who::Anyone => None,
    });
    names.map(|name| stable_hash(&name.text)).fold(name.map_or(0, |name| stable_hash(&name.text)), u64::wrapping_add)
}

/// The same for the same variants, wherever they stand.
fn salt_of_words(choices: &[Template]) -> Stream {
    let mut salt = Stream::new(choices.len() as u64, "variants");
    for piece in choices.iter().flatten() {
        salt = salt.with(match piece {
            Piece::Words(words) => stable_hash(words),
            Piece::Name(name) => stable_hash(&name.text),
            Piece::Variants(inner) => salt_of_words(inner).draw(),
            _ => 0,
        });
    }
    salt
}

impl Compiler<'_> {
    fn template<'a>(&self, template: &'a Template, scope: &Scope<'a>) -> Result<Wording, Problem> {
        let mut parts = template.iter().map(|piece| self.piece(piece, scope)).collect::<Result<Vec<_>, _>>()?;
        for at in 0..parts.len() {
            if let [Part::People(people, form @ Form::Name(None)), Part::Words(_), Part::Verb(who, _), ..] =
                &mut parts[at..]
                && people[..] == [*who]
            {
                *form = Form::Name(Some(Case::Subject));
            }
        }
        Ok(Wording(parts.into()))
    }

    fn arms<'a>(&self, arms: &'a parlour_model::Arms, scope: &Scope<'a>) -> Result<Arms, Problem> {
        let arm = |(key, template): &'a (Option<Name>, Template)| {
            Ok((key.as_ref().map(|key| key.text.clone()), self.template(template, scope)?))
        };
        arms.iter().map(arm).collect()
    }

    fn piece<'a>(&self, piece: &'a Piece, scope: &Scope<'a>) -> Result<Part, Problem> {
        let phrase = |name: &Name| self.lexicon.phrase_numbers.get(&name.text).copied();
        Ok(match piece {
            Piece::Words(words) => Part::Words(words.clone()),
            Piece::Name(name) => {
                if let Some(role) = scope.find(&name.text) {
                    Part::People(vec![Term::Role(role)], Form::Name(None))
                } else if let Some((_, wording)) = self.locals.0.iter().find(|local| local.0 == name.text) {
                    Part::Include(wording.clone())
                } else if let Some(number) = phrase(name) {
                    Part::Phrase(number, None)
                } else {
                    Part::People(vec![Term::Fixed(scope.vocabulary.named(name)?)], Form::Name(None))
                }
            }
            Piece::People(people, form) => {
                Part::People(people.iter().map(|who| scope.term(who)).collect::<Result<_, _>>()?, *form)
            }
            Piece::Locution(who, name) => {
                Part::Phrase(phrase(name).ok_or_else(|| unknown(name))?, Some(scope.term(who)?))
            }
            Piece::Kinship(one, other) => Part::Kinship(scope.term(one)?, scope.term(other)?),
            Piece::Verb(who, forms) => Part::Verb(scope.term(who)?, forms.clone()),
            Piece::Article(forms) => Part::Article(forms.clone()),
            Piece::Variants(choices) => Part::Variants {
                salt: match self.lexicon.is_current {
                    true => salt_of_words(choices).draw(),
                    false => self.salt.replace(self.salt.get().with(1)).draw(),
                },
                choices: choices.iter().map(|choice| self.template(choice, scope)).collect::<Result<_, _>>()?,
            },
            Piece::If(arms) => {
                let mut compiled = Vec::new();
                for (conditions, template) in arms {
                    let (pattern, inside) = scope.pattern(conditions, self.span)?;
                    compiled.push((pattern, self.template(template, &inside)?));
                }
                Part::If(compiled)
            }
            Piece::Select(who, arms) => Part::Select(scope.term(who)?, self.arms(arms, scope)?),
            Piece::Amount(Amount::Score(fact), arms)
                if let (Some(Link::Attitude | Link::Opinion | Link::Bias), []) = (fact.link, &arms[..])
                    && let Some(scale) = scope.vocabulary.scale_of(&fact.name) =>
            {
                Part::Label(scope.slot(fact)?, scale)
            }
            Piece::Amount(amount, arms) => {
                let measure = match amount {
                    Amount::Score(fact) => Measure::Score(scope.slot(fact)?),
                    Amount::Conviction(fact) => {
                        let uncertainty = Fact { link: Some(Link::Uncertainty), ..fact.clone() };
                        Measure::Conviction(scope.slot(fact)?, scope.slot(&uncertainty)?)
                    }
                    Amount::Count(group) => Measure::Count(scope.group(group, None)?.0),
                };
                Part::Amount(measure, self.arms(arms, scope)?)
            }
            Piece::Figure => Part::Figure,
            Piece::InCase(subject, case) => {
                Part::InCase(Wording([self.piece(subject, scope)?].into()), case.text.clone())
            }
            Piece::Lookup(lookup, fallback) => {
                let fallback = fallback.as_ref().map(|template| self.template(template, scope)).transpose()?;
                self.lookup(lookup, fallback, scope)?
            }
        })
    }

    fn lookup(&self, lookup: &Lookup, fallback: Option<Wording>, scope: &Scope) -> Result<Part, Problem> {
        Ok(match lookup {
            Lookup::Retelling(test) => {
                let salt = salt_of(Some(&test.fact.name), test.fact.people.iter());
                Part::Retelling { salt, label: scope.past_atom(test)?, fallback }
            }
            Lookup::Thing(query) => {
                let named = |(thing, fits): (usize, _)| (fits, self.lexicon.things[thing].clone());
                let salt = salt_of(query.quality.as_ref(), query.links.iter().map(|link| &link.0));
                Part::Pick { salt, choices: scope.things(query)?.into_iter().map(named).collect(), fallback }
            }
            Lookup::Member(fact) => {
                let mut choices = Vec::new();
                for &kind in scope.vocabulary.members(&fact.name.text).ok_or_else(|| unknown(&fact.name))? {
                    let holds = scope.kind_test(kind, &fact.people, Test::Is(Truth::True), None, 1)?;
                    choices.push((holds, self.lexicon.kind_name(kind).to_owned()));
                }
                Part::Pick { salt: salt_of(Some(&fact.name), fact.people.iter()), choices, fallback }
            }
        })
    }
}
