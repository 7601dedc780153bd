//! What stands between someone and an exchange, in the order in which the decision comes to it.

use parlour_core::{CharacterId, Facts, Outlook};
use parlour_model::{Number, Problem, Sense};
use parlour_rules::{Binding, Evidence, Pattern, Reader};

use crate::decide::Move;
use crate::life::Occupation;
use crate::record::Reason;
use crate::simulation::Simulation;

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
    Offstage(CharacterId),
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

impl Simulation {
    /// `None` if it is for the actor to choose.
    pub fn hurdle(&self, made: Move) -> Result<Option<Hurdle>, Problem> {
        self.read(|reader| self.first_hurdle(reader, made))
    }

    fn first_hurdle(&self, reader: &Reader<Facts>, made: Move) -> Option<Hurdle> {
        let (exchange, pair) = (&self.program.exchanges[made.exchange], [made.actor, made.target]);
        if let Some(absent) = pair.into_iter().find(|&person| !self.is_onstage(person)) {
            return Some(Hurdle::Offstage(absent));
        } else if self.lacks_topic(made) {
            return Some(Hurdle::NoTopic);
        }
        let Some(opening) = self.best_filling(&self.openings(reader, made)) else {
            let conditions = self.program.model.exchanges[exchange.source].root.conditions.len();
            let find = |own: &Reader<Outlook>| obstacle(own, &exchange.root.pattern, conditions, made.binding());
            return reader.through(&self.outlook(made.actor), find).map(Hurdle::Condition);
        };
        if self.best_plan(reader, made).is_none() {
            return Some(Hurdle::NoOutcome { accepted: self.response(reader, made, &opening.binding).1 });
        } else if let Some(norm) = self.norm_against(made) {
            return Some(Hurdle::Forbidden(norm.to_owned()));
        } else if let Some(sleeper) = pair.into_iter().find(|&person| self.is_asleep(person)) {
            return Some(Hurdle::Asleep(sleeper));
        } else if !self.can_meet(made.actor, made.target) {
            return Some(Hurdle::Apart);
        }
        for person in [made.target, made.actor].into_iter().filter(|&person| self.is_on_map(person)) {
            if let Some(occupation) = self.occupation(person) {
                return Some(Hurdle::Occupied(person, occupation));
            }
        }
        if !self.company(made.actor).contains(&made.target) {
            return Some(Hurdle::Occupied(made.actor, Occupation::Crowd));
        }
        self.is_vetoed(made).then_some(Hurdle::Vetoed)
    }

    pub fn can_meet(&self, actor: CharacterId, target: CharacterId) -> bool {
        match self.is_on_map(actor) {
            true => actor == target || self.senses(actor, Sense::Nearness, target),
            false => self.company(actor).contains(&target),
        }
    }

    /// What must be above 0 for the actor to choose a move.
    pub fn wish_for(&self, made: Move) -> Result<Number, Problem> {
        self.read(|reader| self.wish(reader, made))
    }

    /// The weightiest rule that would speak for a move if its actor knew the truth.
    pub fn unknown_reason(&self, made: Move, known: &[Reason]) -> Result<Option<Reason>, Problem> {
        let (exchange, mut reasons) = (&self.program.exchanges[made.exchange], Vec::new());
        let intent = exchange.intent.map(|intent| self.program.intents[intent].table);
        self.read(|reader| {
            reader.through(&Outlook::omniscient(self.facts()), |truth| {
                for table in [intent, exchange.root.leanings.table] {
                    self.add_tabled(truth, table, made.pair(), &mut reasons);
                }
            })
        })?;
        reasons.retain(|reason| reason.weight > Number::ZERO && known.iter().all(|own| own.rule.id != reason.rule.id));
        Ok(reasons.into_iter().max_by_key(|reason| reason.weight))
    }

    /// Visits the ways of meeting some conditions, as far as someone knows.
    pub fn each_known(
        &self,
        judge: CharacterId,
        pattern: &Pattern,
        given: &Binding,
        visit: impl FnMut(&Binding),
    ) -> Result<(), Problem> {
        self.read(|reader| reader.through(&self.outlook(judge), |own| own.each(pattern, given, visit)))
    }

    /// Whether some conditions hold as far as someone knows.
    pub fn is_known(&self, judge: CharacterId, pattern: &Pattern, given: &Binding) -> Result<bool, Problem> {
        self.read(|reader| reader.through(&self.outlook(judge), |own| own.first(pattern, given).is_some()))
    }

    /// People know only what reaches them.
    pub fn has_beliefs(&self) -> bool {
        self.program.knowledge.is_some()
    }
}
