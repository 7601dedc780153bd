//! Questions about a running world. None of them changes it.

use parlour_core::{CharacterId, Facts, Outlook};
use parlour_model::{Condition, Number, Problem, Span, Want};
use parlour_rules::{Binding, Reader, Scope};

use crate::decide::{Move, Plan};
use crate::hurdle::{Obstacle, obstacle};
use crate::program::target_of;
use crate::record::{Decision, Reason};
use crate::simulation::Simulation;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Volition {
    pub from: CharacterId,
    pub to: CharacterId,
    pub intent: usize,
    pub weight: Number,
}

impl Simulation {
    /// A character's volitions that are not zero, toward everyone in their company.
    pub fn volitions(&self, from: CharacterId) -> Result<Vec<Volition>, Problem> {
        self.read(|reader| {
            let mut volitions = Vec::new();
            for to in self.company(from) {
                for (intent, info) in self.program.intents.iter().enumerate() {
                    let weight = self.total(reader, from, Some(info.table), (from, to));
                    volitions.extend((weight != Number::ZERO).then_some(Volition { from, to, intent, weight }));
                }
            }
            volitions
        })
    }

    /// The considerations behind one volition.
    pub fn volition_reasons(&self, intent: usize, pair: (CharacterId, CharacterId)) -> Result<Vec<Reason>, Problem> {
        let mut reasons = Vec::new();
        let table = Some(self.program.intents[intent].table);
        self.read(|reader| {
            reader.through(&self.outlook(pair.0), |own| self.add_tabled(own, table, pair, &mut reasons))
        })?;
        Ok(reasons)
    }

    /// The considerations behind a want that names its characters.
    pub fn want_reasons(&self, want: &Want) -> Result<Vec<Reason>, Problem> {
        let scope = Scope::new(&self.program.vocabulary);
        let kind = scope.kind(&want.intent.fact)?;
        let (target, theirs) = target_of(&want.who, &want.intent, self.program.vocabulary.kind(kind).declared.reach);
        let person = |who| scope.term(who).map(|term| Binding::EMPTY.person(term));
        let pair = (person(&want.who)?, person(target.unwrap_or(&want.who))?);
        let intent =
            self.program.intents.iter().position(|i| (i.kind, i.up, i.theirs) == (kind, want.intent.up, theirs));
        intent.map_or(Ok(Vec::new()), |intent| self.volition_reasons(intent, pair))
    }

    /// How each possible move toward the targets would turn out: every outcome it could have, or just the one it would.
    pub fn options(&self, actor: CharacterId, targets: Vec<CharacterId>, every: bool) -> Result<Vec<Plan>, Problem> {
        self.read(|reader| {
            let mut plans = Vec::new();
            for made in self.moves(actor, targets).filter(|made| self.has_intent(reader, *made)) {
                if every {
                    plans.extend(self.plans(reader, made));
                } else {
                    plans.extend(self.best_plan(reader, made));
                }
            }
            plans
        })
    }

    /// When the intent is picked first, an exchange comes to mind only if some consideration bears on its intent.
    fn has_intent(&self, reader: &Reader<Facts>, made: Move) -> bool {
        let mut reasons = Vec::new();
        let table = self.program.exchanges[made.exchange].intent.map(|intent| self.program.intents[intent].table);
        !self.program.model.settings.intent_first || {
            reader.through(&self.outlook(made.actor), |own| self.add_tabled(own, table, made.pair(), &mut reasons));
            !reasons.is_empty()
        }
    }

    /// What the actor would do to one of the targets, if it were their turn.
    pub fn preference(&self, actor: CharacterId, targets: Vec<CharacterId>) -> Result<Option<Plan>, Problem> {
        self.read(|reader| self.choose(reader, actor, targets))
    }

    /// How a move would turn out, if it is possible.
    pub fn plan(&self, made: Move) -> Result<Option<Plan>, Problem> {
        if self.is_asleep(made.actor) || self.is_asleep(made.target) {
            return Ok(None);
        }
        self.read(|reader| self.best_plan(reader, made))
    }

    /// Every outcome that fits a move, and not just the most salient.
    pub fn outcomes_of(&self, made: Move) -> Result<Vec<Plan>, Problem> {
        self.read(|reader| self.plans(reader, made))
    }

    /// The reasons for and against a move, or the precondition that rules it out.
    pub fn assess(&self, made: Move) -> Result<Result<Decision, Obstacle>, Problem> {
        let exchange = &self.program.exchanges[made.exchange];
        let conditions = self.program.model.exchanges[exchange.source].root.conditions.len();
        self.read(|reader| {
            if let Some(plan) = self.best_plan(reader, made) {
                return Ok(self.weigh_plan(reader, &plan).0);
            }
            let outlook = self.outlook(made.actor);
            if let Some(obstacle) =
                reader.through(&outlook, |own| obstacle(own, &exchange.root.pattern, conditions, made.binding()))
            {
                return Err(obstacle);
            }
            let opening = self.best_filling(&self.openings(reader, made));
            Ok(self.weigh(reader, made, &opening.map_or(made.binding(), |filling| filling.binding)))
        })
    }

    /// Some people for whom some conditions hold now, and the names of their roles.
    pub fn example(&self, conditions: &[Condition], span: Span) -> Result<Option<(Binding, Vec<String>)>, Problem> {
        let (pattern, scope) = Scope::new(&self.program.vocabulary).pattern(conditions, span)?;
        Ok(self.read(|reader| reader.first(&pattern, &Binding::EMPTY))?.map(|found| (found, scope.role_names())))
    }

    /// What stops some conditions from holding now, if anything, and the names of their roles.
    pub fn test(&self, conditions: &[Condition], span: Span) -> Result<Option<(Obstacle, Vec<String>)>, Problem> {
        let (pattern, scope) = Scope::new(&self.program.vocabulary).pattern(conditions, span)?;
        let truth = Outlook::omniscient(self.facts());
        let found = self.read(|reader| {
            reader.through(&truth, |truth| obstacle(truth, &pattern, conditions.len(), Binding::EMPTY))
        })?;
        Ok(found.map(|obstacle| (obstacle, scope.role_names())))
    }
}
