//! Questions about what people want, and how a move would go.

use parlour_core::{CharacterId, Facts, Outlook};
use parlour_model::{Number, Problem, Want};
use parlour_rules::{Binding, Reader};

use super::{Decider, Move, Obstacle, Plan, Tally, best_filling};
use crate::program::target_of;
use crate::record::{Decision, Reason};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Volition {
    pub from: CharacterId,
    pub to: CharacterId,
    pub intent: usize,
    pub weight: Number,
}

impl Decider<'_> {
    /// A character's volitions that are not zero, toward everyone in their company.
    pub fn volitions(self, from: CharacterId) -> Result<Vec<Volition>, Problem> {
        self.view.read(|reader| {
            let mut volitions = Vec::new();
            for to in self.company(from) {
                for (intent, info) in self.view.program.intents.iter().enumerate() {
                    let mut weight = Number::ZERO;
                    weight.table(self.view, reader, from, info.table, (from, to));
                    if weight != Number::ZERO {
                        volitions.push(Volition { from, to, intent, weight });
                    }
                }
            }
            volitions
        })
    }

    /// The considerations behind a want that names its characters.
    pub fn want_reasons(self, want: &Want) -> Result<Vec<Reason>, Problem> {
        let (program, scope, mut reasons) = (self.view.program, self.view.scope(), Vec::new());
        let kind = scope.kind(&want.intent.fact)?;
        let (target, theirs) = target_of(&want.who, &want.intent, program.vocabulary.kind(kind).declared.reach);
        let person = |who| scope.term(who).map(|term| Binding::EMPTY.person(term));
        let pair = (person(&want.who)?, person(target.unwrap_or(&want.who))?);
        if let Some(intent) =
            program.intents.iter().find(|known| (known.kind, known.up, known.theirs) == (kind, want.intent.up, theirs))
        {
            self.view.read(|reader| reasons.table(self.view, reader, pair.0, intent.table, pair))?;
        }
        Ok(reasons)
    }

    /// How each possible move toward the targets would turn out: every outcome it could have, or just the one it would.
    pub fn options(self, actor: CharacterId, targets: Vec<CharacterId>, every: bool) -> Result<Vec<Plan>, Problem> {
        self.view.read(|reader| {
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
    fn has_intent(self, reader: &Reader<Facts>, made: Move) -> bool {
        if !self.view.program.model.settings.intent_first || self.plots.aim(self.view, made).is_some() {
            return true;
        }
        let mut reasons = Vec::new();
        self.intent_terms(&mut reasons, reader, made.exchange, made.pair());
        !reasons.is_empty()
    }

    /// What the actor would do to one of the targets, if it were their turn.
    pub fn preference(self, actor: CharacterId, targets: Vec<CharacterId>) -> Result<Option<Plan>, Problem> {
        self.view.read(|reader| self.choose(reader, actor, targets))
    }

    /// How a move would turn out, if it is possible.
    pub fn plan(self, made: Move) -> Result<Option<Plan>, Problem> {
        let is_bark = self.view.program.exchanges[made.exchange].is_bark;
        if is_bark || self.is_uncalled_for(made) || self.view.is_asleep(made.actor) || self.view.is_asleep(made.target)
        {
            return Ok(None);
        }
        self.view.read(|reader| self.best_plan(reader, made))
    }

    /// Whether someone would own up to a true charge, by the rules of the first exchange that `confronts`.
    pub fn would_own_up(self, actor: CharacterId, target: CharacterId) -> Result<bool, Problem> {
        let program = self.view.program;
        let confronts = |own: &crate::program::Exchange| own.business == Some(parlour_model::Business::Confrontation);
        let Some(exchange) = program.exchanges.iter().position(confronts) else { return Ok(false) };
        let (made, mut response) = (Move { exchange, actor, target }, Number::ZERO);
        self.view.read(|reader| self.response_terms(&mut response, reader, made, &made.binding()))?;
        Ok(!program.exchanges[exchange].refusable || response >= program.model.settings.accept_from)
    }

    /// Every outcome that fits a move, and not just the most salient.
    pub fn outcomes_of(self, made: Move) -> Result<Vec<Plan>, Problem> {
        self.view.read(|reader| self.plans(reader, made))
    }

    /// The reasons for and against a move, or the precondition that rules it out.
    pub fn assess(self, made: Move) -> Result<Result<Decision, Obstacle>, Problem> {
        self.view.read(|reader| {
            if let Some(plan) = self.best_plan(reader, made) {
                return Ok(self.explain_plan(reader, &plan).0);
            } else if let Some(obstacle) = self.failed_precondition(reader, made) {
                return Err(obstacle);
            }
            let binding =
                best_filling(self.view, &self.openings(reader, made)).map_or(made.binding(), |opening| opening.binding);
            Ok(self.explain(reader, made, &binding, self.response(reader, made, &binding).1))
        })
    }

    /// What must be above 0 for the actor to choose a move.
    pub fn wish_for(self, made: Move) -> Result<Number, Problem> {
        self.view.read(|reader| self.wish(reader, made))
    }

    /// The weightiest rule that would speak for a move if its actor knew the truth.
    pub fn unknown_reason(self, made: Move, known: &[Reason]) -> Result<Option<Reason>, Problem> {
        let (program, mut reasons) = (self.view.program, Vec::<Reason>::new());
        let exchange = &program.exchanges[made.exchange];
        let tables = [exchange.intent.map(|intent| program.intents[intent].table), exchange.root.leanings.table];
        for table in tables.into_iter().flatten() {
            self.view.read(|reader| reasons.table(self.view, reader, CharacterId::NOBODY, table, made.pair()))?;
        }
        reasons
            .retain(|reason| reason.weight > Number::ZERO && known.iter().all(|known| known.rule.id != reason.rule.id));
        Ok(reasons.into_iter().max_by_key(|reason| reason.weight))
    }

    /// Reads every total that is not kept up to date, for every pair who can meet. For benchmarks.
    pub(crate) fn search_lazy_totals(self) -> Result<(), Problem> {
        self.view.read(|reader| {
            for table in self.view.scores().lazy_tables() {
                for from in self.view.cast() {
                    for to in self.company(from) {
                        std::hint::black_box(self.view.scores().total(reader, table, (from, to)));
                    }
                }
            }
        })
    }

    pub(super) fn failed_precondition(self, reader: &Reader<Facts>, made: Move) -> Option<Obstacle> {
        let exchange = &self.view.program.exchanges[made.exchange];
        let conditions = self.view.program.model.exchanges[exchange.source].root.conditions.len();
        let find =
            |reader: &Reader<Outlook>| super::obstacle(reader, &exchange.root.pattern, conditions, made.binding());
        reader.through(&self.outlook(made.actor, made), find)
    }
}
