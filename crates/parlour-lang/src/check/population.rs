use std::collections::BTreeSet;

use parlour_model::{
    ANY_MEMBER, Circle, Domain, Draw, Effect, Fact, Name, Number, Operation, Population, Problem, Sort, Span, Who,
    limits,
};

use super::names::{Shape, keep_first, unknown};
use super::{Checker, Context};

impl Checker<'_> {
    pub(super) fn population(&mut self, population: &mut Population) {
        let (mut lists, mut archetypes) = (BTreeSet::new(), BTreeSet::new());
        keep_first(&mut population.name_lists, |list| &list.name, "a list", &mut lists, self.problems);
        keep_first(&mut population.archetypes, |each| &each.name, "a template", &mut archetypes, self.problems);
        keep_first(
            &mut population.circles,
            |each| &each.name,
            "a template, household or group",
            &mut archetypes.clone(),
            self.problems,
        );
        let pronouns = self.names.pronouns.clone();
        for archetype in &mut population.archetypes {
            archetype.naming.retain(|(list, set)| {
                self.is_among(list, "list of names", &lists)
                    && set.iter().all(|set| self.is_among(set, "set of pronouns", &pronouns))
            });
            archetype.surnames.take_if(|list| !self.is_among(list, "list of names", &lists));
            archetype.about.iter_mut().for_each(|about| self.plain_text(about));
            archetype.locutions.iter_mut().for_each(|phrase| self.shared_phrase(phrase));
            archetype.draws.retain_mut(|draw| self.draw(draw, 1));
        }
        population.circles.iter_mut().for_each(|circle| self.circle(circle, &lists, &archetypes));
        let households = population.circles.iter().filter(|circle| circle.group_size.is_none());
        archetypes.extend(households.map(|household| household.name.text.clone()));
        population.orders.retain(|(_, name)| self.is_among(name, "template or household", &archetypes));
    }

    pub(super) fn is_among(&mut self, name: &Name, what: &str, known: &BTreeSet<String>) -> bool {
        self.problems.extend((!known.contains(&name.text)).then(|| unknown(name, what, known)));
        known.contains(&name.text)
    }

    fn circle(&mut self, circle: &mut Circle, lists: &BTreeSet<String>, archetypes: &BTreeSet<String>) {
        circle.surnames.take_if(|list| !self.is_among(list, "list of names", lists));
        circle.quotas.retain(|quota| self.is_among(&quota.archetype, "template", archetypes));
        let most: u64 = circle.quotas.iter().map(|quota| u64::from(quota.count.1)).sum();
        if most > u64::from(limits::CIRCLE) {
            self.report(Problem::error(
                circle.name.span,
                format!("a household may have {} members at most", limits::CIRCLE),
            ));
            circle.quotas.clear();
        } else if circle.quotas.is_empty() {
            let help = "a household has lines such as `2 adult`, and a group such as `takes adult 50%`";
            self.report(Problem::warning(circle.name.span, "this has no members").help(help));
        }
        circle.draws.retain_mut(|draw| self.draw(draw, 1));
        let members =
            circle.quotas.iter().map(|quota| quota.archetype.text.clone()).chain([ANY_MEMBER.to_owned()]).collect();
        circle.ties.retain_mut(|tie| {
            if tie.fact.people.len() != 2 {
                self.report(Problem::error(tie.span, "a tie is between two members"));
                return false;
            }
            tie.fact.roles().all(|end| self.is_among(end, "member of this", &members)) && self.draw(tie, 2)
        });
    }

    /// Checks a draw as the effects that it could come to.
    fn draw(&mut self, draw: &mut Draw, people: usize) -> bool {
        let roles: Vec<_> = ["x", "y"][..people].iter().map(|role| Name::new(*role, draw.span)).collect();
        let fact = Fact { people: roles.iter().cloned().map(Who::Role).collect(), ..draw.fact.clone() };
        let operations =
            draw.range.map_or(vec![Operation::START], |(low, high)| vec![Operation::Set(low), Operation::Set(high)]);
        let (context, shape) =
            (Context { roles, ..Context::default() }, self.names.facts.get(&fact.name.text).cloned());
        let view =
            fact.link.filter(|link| link.is_of_opinions()).map(|link| Shape::of(&link.view_of(fact.name.clone())));
        let shape = shape.filter(|_| fact.link.is_none()).or(view);
        draw.fine = shape
            .as_ref()
            .is_some_and(|own| matches!(own.domain, Domain::Score { low, high, .. } if high - low <= Number::whole(2)));
        self.sound(Span::NOWHERE, |checker| match (shape, draw.range) {
            (_, Some((low, high))) if low > high => {
                checker.report(Problem::error(draw.span, "the lower end of a range comes first"))
            }
            (Some(shape), _) if shape.sort == Sort::Label => {
                checker.report(Problem::error(draw.span, "a label needs an event, and cannot be drawn"))
            }
            (Some(shape), None) if matches!(shape.domain, Domain::Score { .. }) => {
                checker.report(Problem::error(draw.span, "a score needs a range, as in `from 10 to 40`"));
            }
            _ => operations
                .into_iter()
                .for_each(|operation| checker.effect(&Effect::new(fact.clone(), operation, draw.span), &context, 0)),
        })
    }
}
