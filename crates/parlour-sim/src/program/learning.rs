//! Temperaments and the options that they learn among, with their names resolved.

use parlour_core::KindId;
use parlour_model::{self as model, Link, Name, Problem, Way, narration};
use parlour_rules::{Pattern, Scope, Slot};

use super::compile::Compiler;

#[derive(Default)]
pub(crate) struct LearningRules {
    pub ways: Vec<NamedWay>,
    /// In the order of the model's.
    pub temperaments: Vec<Temperament>,
}

pub(crate) struct NamedWay {
    pub way: Way,
    pub name: Name,
    /// The fact of having it as a habit.
    pub habit: KindId,
}

impl LearningRules {
    pub fn way_named(&self, name: &str) -> Option<usize> {
        self.ways.iter().position(|way| way.name.text == name)
    }
}

pub(crate) struct Temperament {
    pub pattern: Pattern,
    pub measures: Vec<Measure>,
    /// Places among [`LearningRules::ways`].
    pub ways: Vec<usize>,
}

pub(crate) enum Measure {
    /// The first role is the one who judges. Any second is everyone for whom it has been set.
    Score(Slot, bool),
    Holds(Pattern),
    /// To whoever fits the second role.
    Nearness(Pattern),
}

impl Compiler<'_> {
    pub(super) fn learning(&mut self) -> Result<LearningRules, Problem> {
        let (model, one, mut learning) =
            (self.model, Scope::of_roles(self.vocabulary, &narration::ROLES[..1]), LearningRules::default());
        for (way, name) in model.ways() {
            learning.ways.push(NamedWay { way, habit: self.vocabulary.link(Link::Habit, &name)?, name });
        }
        for written in &model.learning.temperaments {
            let (mut measures, own) = (Vec::new(), model.ways_of(written));
            for goal in &written.goals {
                measures.push(match &goal.measure {
                    model::Measure::Score(fact, up) => Measure::Score(one.with(fact.roles())?.slot(fact)?, *up),
                    model::Measure::Nearness(role, conditions) => {
                        Measure::Nearness(self.asked(conditions, &one.with([role])?, goal.name.span)?.0)
                    }
                    model::Measure::Holds(conditions) => {
                        Measure::Holds(self.asked(conditions, &one, goal.name.span)?.0)
                    }
                });
            }
            let ways =
                (0..learning.ways.len()).filter(|&at| own.iter().any(|own| own.0 == learning.ways[at].way)).collect();
            learning.temperaments.push(Temperament {
                pattern: self.asked(&written.conditions, &one, written.name.span)?.0,
                measures,
                ways,
            });
        }
        Ok(learning)
    }
}
