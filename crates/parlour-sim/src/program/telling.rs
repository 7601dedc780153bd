//! What scenes tell and ask, and what people keep to themselves, with their names resolved.

use parlour_core::Particulars;
use parlour_model::{self as model, Nature, Number, Problem, WAS_AT, Who, World};
use parlour_rules::{Scope, Slot, Term, Vocabulary};

use super::Guard;
use super::compile::{Compiler, credit};
use super::mind::term_or_candidate;

#[derive(Debug)]
pub(crate) struct Disclosure {
    pub teller: Option<Term>,
    pub hearer: Term,
    pub matter: Matter,
    pub is_quiet: bool,
}

#[derive(Debug)]
pub(crate) enum Matter {
    Confidence,
    Assertion(Assertion),
    Subject(Term),
    Whereabouts(Term, Option<u32>),
}

#[derive(Debug)]
pub(crate) struct Assertion {
    pub slot: Slot,
    /// Each with its place in [`Particulars`].
    pub particulars: Vec<(usize, Term)>,
    pub is_denial: bool,
    pub turns_ago: Option<u32>,
}

/// A display rule that keeps someone from passing some news on.
#[derive(Debug)]
pub(crate) struct Silence {
    /// From whom, if not from everyone.
    pub company: Option<Term>,
    pub guard: Guard,
}

impl Assertion {
    pub fn new(
        written: &model::Assertion,
        scope: &Scope,
        (model, vocabulary): (&World, &Vocabulary),
    ) -> Result<Self, Problem> {
        let (fact, mut particulars) = (&written.fact, Vec::new());
        let mut slot = scope.slot(fact)?;
        if let [_, place] = &fact.people[..]
            && fact.name.text == WAS_AT
            && model.fates.contains(&fact.name.text)
        {
            slot.second = scope.term_as(place, Nature::Place)?;
        }
        for detail in &fact.particulars {
            let slot =
                vocabulary.kind(slot.kind).particular(&detail.word.text).map_or(Particulars::PLACE, |own| own.slot);
            particulars.push((slot, scope.term_as(&detail.who, detail.nature)?));
        }
        Ok(Self { slot, particulars, is_denial: written.is_denial, turns_ago: written.turns_ago })
    }
}

impl Compiler<'_> {
    pub(super) fn disclosure(&self, written: &model::Disclosure, scope: &Scope) -> Result<Disclosure, Problem> {
        let matter = match &written.matter {
            model::Matter::Confidence => Matter::Confidence,
            model::Matter::Assertion(assertion) => {
                Matter::Assertion(Assertion::new(assertion, scope, (self.model, self.vocabulary))?)
            }
            model::Matter::Subject(subject) => Matter::Subject(scope.term(subject)?),
            model::Matter::Whereabouts(who, turns_ago) => Matter::Whereabouts(scope.term(who)?, *turns_ago),
        };
        let teller = written.teller.as_ref().map(|teller| scope.term(teller)).transpose()?;
        Ok(Disclosure { teller, hearer: scope.term(&written.hearer)?, matter, is_quiet: written.is_quiet })
    }

    pub(super) fn silences(&mut self) -> Result<Vec<Silence>, Problem> {
        let mut silences = Vec::new();
        for display in &self.model.mind.displays {
            for model::Silence { who, news, company } in &display.silences {
                let (scope, name) = (Scope::new(self.vocabulary).with([who])?, &display.name);
                let conditions = [std::slice::from_ref(news), &display.conditions].concat();
                let credit = credit(&format!("display/{}", name.text), &name.text, name.span);
                let company: Option<&Who> = company.as_ref();
                if let Some(guard) = self.guard(&conditions, &scope, company, -Number::ONE, credit)? {
                    silences.push(Silence { company: company.map(|who| term_or_candidate(Some(who), &scope)), guard });
                }
            }
        }
        Ok(silences)
    }
}
