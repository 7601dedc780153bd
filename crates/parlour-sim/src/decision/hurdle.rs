//! What stands between someone and an exchange, in the order in which the decision comes to it.

use parlour_core::{CharacterId, Facts, Outlook};
use parlour_model::{Problem, Sense};
use parlour_rules::{Binding, Evidence, Pattern, Reader};

use super::{Decider, Move, best_filling};
use crate::layers::life::Occupation;
use crate::space;

/// The first condition of a list that cannot be met together with those before it.
#[derive(Clone, Debug)]
pub struct Obstacle {
    pub condition: usize,
    /// Who filled the roles when the conditions before it held.
    pub binding: Binding,
    pub evidence: Vec<Evidence>,
    /// It is true, and the one who decides does not know it.
    pub is_unknown: bool,
}

#[derive(Clone, Debug)]
pub enum Hurdle {
    /// They may be dead.
    Offstage(CharacterId),
    OnlyABark,
    OnlyAStep,
    NoTopic,
    Condition(Obstacle),
    /// With the answer that it would get.
    NoOutcome {
        accepted: bool,
    },
    /// With the norm's name.
    Forbidden(String),
    Asleep(CharacterId),
    Apart,
    Occupied(CharacterId, Occupation),
    Vetoed,
}

pub(crate) fn obstacle(
    reader: &Reader<Outlook>,
    pattern: &Pattern,
    conditions: usize,
    given: Binding,
) -> Option<Obstacle> {
    let mut binding = given;
    for condition in 0..conditions {
        let so_far = pattern.prefix(condition + 1, given.people().count());
        if let Some(found) = reader.first(&so_far, &given) {
            binding = found;
            continue;
        }
        let in_truth = reader.facts.hidden_truth().and_then(|facts| {
            reader.through(facts, |truth| {
                truth.first(&pattern.only(condition, &binding), &binding).or_else(|| truth.first(&so_far, &given))
            })
        });
        let binding = in_truth.unwrap_or(binding);
        let evidence = reader.evidence_for(pattern, condition, &binding);
        return Some(Obstacle { condition, binding, evidence, is_unknown: in_truth.is_some() });
    }
    None
}

impl Decider<'_> {
    /// `None` if it is for the actor to choose.
    pub fn hurdle(self, made: Move) -> Result<Option<Hurdle>, Problem> {
        self.view.read(|reader| self.first_hurdle(reader, made))
    }

    fn first_hurdle(self, reader: &Reader<Facts>, made: Move) -> Option<Hurdle> {
        let (view, pair) = (self.view, [made.actor, made.target]);
        if let Some(absent) = pair.into_iter().find(|&person| !view.is_onstage(person)) {
            return Some(Hurdle::Offstage(absent));
        } else if view.program.exchanges[made.exchange].is_bark {
            return Some(Hurdle::OnlyABark);
        } else if self.is_uncalled_for(made) {
            return Some(Hurdle::OnlyAStep);
        } else if self.lacks_topic(made) {
            return Some(Hurdle::NoTopic);
        }
        let Some(opening) = best_filling(view, &self.openings(reader, made)) else {
            return self.failed_precondition(reader, made).map(Hurdle::Condition);
        };
        if self.best_plan(reader, made).is_none() {
            return Some(Hurdle::NoOutcome { accepted: self.response(reader, made, &opening.binding).1 });
        } else if let Some(norm) = self.norm_against(made) {
            return Some(Hurdle::Forbidden(norm.to_owned()));
        } else if let Some(sleeper) = pair.into_iter().find(|&person| view.is_asleep(person)) {
            return Some(Hurdle::Asleep(sleeper));
        } else if !self.can_meet(made.actor, made.target) {
            return Some(Hurdle::Apart);
        }
        for person in [made.target, made.actor].into_iter().filter(|&person| view.space().is_on_map(person)) {
            if let Some(occupation) =
                self.plots.holds(person).then_some(Occupation::Gathering).or(self.life.occupation(view, person))
            {
                return Some(Hurdle::Occupied(person, occupation));
            }
        }
        if !self.company(made.actor).contains(&made.target) {
            return Some(Hurdle::Occupied(made.actor, Occupation::Crowd));
        }
        self.exchanges.vetoes().contains(&made).then_some(Hurdle::Vetoed)
    }

    pub fn can_meet(self, actor: CharacterId, target: CharacterId) -> bool {
        match self.view.space().is_on_map(actor) {
            true => actor == target || space::senses(self.view, actor, Sense::Nearness, target),
            false => self.company(actor).contains(&target),
        }
    }
}
