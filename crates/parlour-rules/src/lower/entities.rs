//! Lowers the conditions that are about things, places, groups, guises and the news.

use parlour_core::{CharacterId, KindId};
use parlour_model::{
    AS, Comparison, DEAD, Detail, Fact, FactTest, Link, Name, Nature, Number, Problem, Span, Test, Truth, Who, Window,
};

use super::Scope;
use crate::condition::{Cond, Query, Slot, Subquery};
use crate::roles::{Roles, Term};
use crate::vocabulary::unknown;

const IS_TRUE: Test = Test::Is(Truth::True);

impl Scope<'_> {
    /// A role, or whatever of a nature has a name. Two of different natures may share one.
    pub fn term_as(&self, who: &Who, nature: Nature) -> Result<Term, Problem> {
        match (who, self.roster) {
            (Who::Character(name), Some(roster)) if let Some(found) = roster.find_as(nature, &name.text) => {
                Ok(Term::Fixed(found))
            }
            (Who::Character(name), None) if let Ok(found) = self.vocabulary.entity(nature, name) => {
                Ok(Term::Fixed(found))
            }
            _ => self.term(who),
        }
    }

    fn nature(&self, who: &Who) -> Nature {
        match self.term(who) {
            Ok(Term::Role(role)) => self.natures[usize::from(role)],
            Ok(Term::Fixed(named)) => named.nature(),
            Err(_) => Nature::Person,
        }
    }

    /// The further label that says of a label's doer what a particular was. `None` if the label has no such particular.
    pub fn kind_of_detail(&self, label: KindId, detail: &Detail) -> Option<KindId> {
        match &*detail.word.text {
            AS => self.vocabulary.guise_of_deed(),
            word => self.vocabulary.kind(label).particular(word).map(|particular| particular.kind),
        }
    }

    /// A label, or each label of a category.
    fn labels(&self, fact: &Fact) -> Result<Vec<KindId>, Problem> {
        match self.vocabulary.members(&fact.name.text) {
            Some(members) => Ok(members.to_vec()),
            None => Ok(vec![self.kind(fact)?]),
        }
    }

    /// `None` if it is a test of people alone, or of entities as if they were people.
    pub(super) fn test_with_entities(&self, test: &FactTest) -> Result<Option<Cond>, Problem> {
        let fact = &test.fact;
        if let Some((link, (entity, nature))) = fact.link.zip(fact.linked_entity()) {
            let (entity, holder) = (self.term_as(entity, nature)?, &fact.people[..1]);
            self.linked(link, holder, entity, test).map(Some)
        } else if !fact.particulars.is_empty() {
            let parts =
                self.labels(fact)?.into_iter().filter_map(|label| self.with_particulars(label, test).transpose());
            Ok(Some(Cond::any(parts.collect::<Result<_, _>>()?)))
        } else if let (Test::Compare(comparison, value), [group, other]) = (test.test, &fact.people[..])
            && let Some([liking, ..]) = self.vocabulary.relations
            && self.kind(fact).ok() == Some(liking)
            && self.nature(group) == Nature::Group
        {
            self.standing(liking, [group, other], comparison, value).map(Some)
        } else {
            Ok(None)
        }
    }

    fn linked(&self, link: Link, holder: &[Who], entity: Term, test: &FactTest) -> Result<Cond, Problem> {
        let mut parts = Vec::new();
        for (declared, kind) in self.vocabulary.links(link) {
            parts.push(match (kind, self.vocabulary.opinion_group(declared).filter(|_| link == Link::Belongs)) {
                (Some(kind), _) => self.kind_test(kind, holder, test.test, test.window, test.times)?,
                (None, Some((kind, number))) if test.test == IS_TRUE => {
                    let is_in = Test::Compare(Comparison::Equal, Number::whole(number as i64));
                    self.kind_test(kind, holder, is_in, test.window, 1)?
                }
                (None, _) => Cond::any(Vec::new()),
            });
        }
        parts.push(match self.vocabulary.link_to_made(link) {
            Some(kind) => self.kind_test(kind, &test.fact.people, test.test, test.window, test.times)?,
            None => Cond::any(Vec::new()),
        });
        Ok(Cond::ByEntity(entity, parts))
    }

    fn with_particulars(&self, label: KindId, test: &FactTest) -> Result<Option<Cond>, Problem> {
        let (fact, window) = (&test.fact, test.window.unwrap_or(Window::EVER));
        let mut slots = Vec::new();
        if fact.people.iter().any(|who| !matches!(who, Who::Anyone)) {
            slots.push(self.slot_of(label, &fact.people)?);
        }
        for detail in &fact.particulars {
            let Some(kind) = self.kind_of_detail(label, detail) else { return Ok(None) };
            let particular = self.term_as(&detail.who, detail.nature)?;
            slots.push(match &fact.people[0] {
                Who::Anyone => Slot { kind, first: particular, second: Term::Fixed(CharacterId::FROM_ANYONE) },
                doer => Slot { kind, first: self.term(doer)?, second: particular },
            });
        }
        Ok(Some(Cond::Together(slots.into_iter().map(|slot| self.atom(slot, IS_TRUE, window, test.times)).collect())))
    }

    /// A group's liking for someone is the mean of its living members', other than their own.
    fn standing(
        &self,
        liking: KindId,
        [group, other]: [&Who; 2],
        comparison: Comparison,
        value: Number,
    ) -> Result<Cond, Problem> {
        const MEMBER: &str = "(member)";
        let (inside, role) = self.counting(MEMBER, Span::NOWHERE)?;
        let member = [Who::Role(Name::new(MEMBER, Span::NOWHERE))];
        let belongs = FactTest::new(Fact::new(Name::default(), Vec::new()), IS_TRUE);
        let (group, other) = (self.term(group)?, self.term(other)?);
        let mut parts = vec![
            inside.linked(Link::Belongs, &member, group, &belongs)?,
            Cond::Not(Box::new(Cond::Is(Term::Role(role), other))),
        ];
        if let Ok(dead) = self.vocabulary.fact(&Name::new(DEAD, Span::NOWHERE)) {
            parts.push(Cond::Not(Box::new(inside.kind_test(dead, &member, IS_TRUE, None, 1)?)));
        }
        let inner = Roles::default().with(role);
        let members = Subquery { query: Query::new(parts, inner).of_natures(inside.natures), inner };
        Ok(Cond::Average(Slot { kind: liking, first: Term::Role(role), second: other }, comparison, value, members))
    }

    pub(super) fn is_a(&self, who: &Who, sort: &Name) -> Result<Cond, Problem> {
        let term = self.term(who)?;
        if Nature::named(&sort.text).is_some() {
            // The role's nature sees to it.
            return Ok(Cond::Is(term, term));
        }
        let thing = self.vocabulary.entity(Nature::Thing, sort)?;
        Ok(Cond::Like(term, Vec::from_iter(thing.place_among_its_like())))
    }

    pub(super) fn has_quality(&self, who: &Who, quality: &Name) -> Result<Cond, Problem> {
        let things = self.vocabulary.things.iter().enumerate();
        let fitting = things.filter(|(_, (qualities, _))| qualities.contains(&quality.text));
        Ok(Cond::Like(self.term_as(who, Nature::Thing)?, fitting.map(|(place, _)| place).collect()))
    }

    pub(super) fn news(&self, fact: &Fact) -> Result<Cond, Problem> {
        let mut parts = Vec::new();
        'kinds: for kind in self.labels(fact)? {
            let mut terms = Vec::new();
            for (part, who) in fact.people.iter().enumerate().filter(|(_, who)| !matches!(who, Who::Anyone)) {
                terms.push((part, self.term(who)?));
            }
            if self.vocabulary.kind(kind).declared.reach == parlour_model::Reach::Mutual {
                parts.push(Cond::News(kind, terms.iter().map(|&(part, term)| (1 - part, term)).collect()));
            }
            for detail in &fact.particulars {
                let Some(particular) = self.vocabulary.kind(kind).particular(&detail.word.text) else {
                    continue 'kinds;
                };
                terms.push((2 + particular.slot, self.term_as(&detail.who, detail.nature)?));
            }
            parts.push(Cond::News(kind, terms));
        }
        if parts.is_empty() { Err(unknown(&fact.name)) } else { Ok(Cond::any(parts)) }
    }
}
