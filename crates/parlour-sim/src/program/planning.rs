//! Turns actions and wishes into the planner's bits.

use parlour_core::KindId;
use parlour_life::planner::{Literals, Operator};
use parlour_model::{
    self as model, Claim, Condition, Domain, FactTest, Link, Name, Number, Operation, Problem, Sort, Span, Test, Truth,
    Verb, limits,
};
use parlour_rules::Scope;

use super::Handling;
use super::compile::Compiler;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Planned {
    /// A fact of the planner's own holds, or they carry one or more.
    Holds(KindId),
    /// They believe that an object lies at their place of a kind.
    Lies { object: usize, place: usize },
    /// The plan has moved a score of theirs up, or down.
    Moved(KindId, bool),
}

fn bit(planned: &mut Vec<Planned>, fact: Planned, span: Span) -> Result<usize, Problem> {
    if let Some(at) = planned.iter().position(|own| *own == fact) {
        return Ok(at);
    } else if planned.len() == limits::PLANNED_FACTS {
        return Err(Problem::fatal(span, format!("a world may plan with {} facts at most", limits::PLANNED_FACTS)));
    }
    planned.push(fact);
    Ok(planned.len() - 1)
}

impl<'a> Compiler<'a> {
    fn kind_named(&self, link: Option<Link>, name: &Name) -> Result<KindId, Problem> {
        link.map_or_else(|| self.vocabulary.fact(name), |link| self.vocabulary.link(link, name))
    }

    fn is_flag(&self, kind: KindId) -> bool {
        let info = self.vocabulary.kind(kind);
        matches!(info.declared.sort, Sort::Trait | Sort::Status) || info.link == Some(Link::Carries)
    }

    /// The facts that some action starts or ends for whoever does it.
    pub(super) fn planned_flags(&self) -> Result<Vec<Planned>, Problem> {
        let mut planned = Vec::new();
        for (link, name, _) in self.model.life.actions.iter().flat_map(model::Action::results) {
            let kind = self.kind_named(link, name)?;
            self.is_flag(kind).then(|| bit(&mut planned, Planned::Holds(kind), name.span)).transpose()?;
        }
        Ok(planned)
    }

    /// What an action needs and makes, and those of its conditions that are left over.
    pub(super) fn operator(
        &self,
        action: &'a model::Action,
        place: Option<usize>,
        handlings: &[Handling],
        planned: &mut Vec<Planned>,
    ) -> Result<(Operator, Vec<&'a Condition>), Problem> {
        let (mut operator, mut unplanned, span) =
            (Operator { cost: action.steps.into(), ..Operator::default() }, Vec::new(), action.name.span);
        for condition in &action.conditions {
            let known = match &condition.claim {
                Claim::Fact(FactTest { fact, test: Test::Is(Truth::True), times: 1, window: None, .. })
                    if fact.is_only_about(&action.roles[0]) =>
                {
                    self.kind_named(fact.link, &fact.name)
                        .ok()
                        .and_then(|kind| planned.iter().position(|own| *own == Planned::Holds(kind)))
                }
                _ => None,
            };
            match known {
                Some(at) => operator.needs.set(at, !condition.negated),
                None => unplanned.push(condition),
            }
        }
        for &Handling { verb, object, there } in handlings {
            let of = |link| self.vocabulary.link(link, &self.model.life.objects[object].name).map(Planned::Holds);
            let lies = place.filter(|_| there).map(|place| Planned::Lies { object, place });
            let needed = match verb {
                Verb::Uses | Verb::UsesUp | Verb::PicksUp => Some(lies.map_or_else(|| of(Link::Carries), Ok)?),
                Verb::Drops | Verb::Stows | Verb::Wears | Verb::Gives => Some(of(Link::Carries)?),
                Verb::TakesOff => Some(of(Link::Wears)?),
                Verb::Makes(_) | Verb::Gets => None,
            };
            if let Some(needed) = needed {
                operator.needs.set(bit(planned, needed, span)?, true);
            }
            if let Some(lies) = lies.filter(|_| matches!(verb, Verb::Makes(_) | Verb::Drops)) {
                operator.makes.set(bit(planned, lies, span)?, true);
            }
        }
        for (link, name, up) in action.results() {
            let kind = self.kind_named(link, name)?;
            if self.is_flag(kind) {
                operator.makes.set(bit(planned, Planned::Holds(kind), span)?, up == Some(true));
            } else if self.vocabulary.kind(kind).declared.sort == Sort::Score {
                let up = up.unwrap_or_else(|| self.sets_high(action, name, kind));
                operator.makes.set(bit(planned, Planned::Moved(kind, up), span)?, true);
            }
        }
        Ok((operator, unplanned))
    }

    /// Whether an action sets a score to the upper half of its range.
    fn sets_high(&self, action: &model::Action, name: &Name, kind: KindId) -> bool {
        let Domain::Score { low, high, .. } = self.vocabulary.kind(kind).declared.domain else { return false };
        let is_high = |value: Number| value - low > high - value;
        action.scene.effects.iter().any(|own| {
            own.fact.name.text == name.text && matches!(own.operation, Operation::Set(value) if is_high(value))
        })
    }

    pub(super) fn wishes(
        &self,
        goal: &model::Goal,
        scope: &Scope,
        planned: &mut Vec<Planned>,
    ) -> Result<Literals, Problem> {
        let mut wishes = Literals::default();
        for wish in &goal.wishes {
            let kind = scope.kind(&wish.fact)?;
            let (fact, holds) = if self.is_flag(kind) {
                (Planned::Holds(kind), wish.up)
            } else {
                (Planned::Moved(kind, wish.up), true)
            };
            wishes.set(bit(planned, fact, wish.span)?, holds);
        }
        Ok(wishes)
    }
}
