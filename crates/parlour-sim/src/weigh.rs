//! Lists the rules behind a decision's totals, with the facts that they relied on.

use std::sync::Arc;

use parlour_core::{CharacterId, Facts, Outlook};
use parlour_model::Number;
use parlour_rules::{Binding, Evidence, Reader};

use crate::decide::{Move, Plan};
use crate::program::{Node, Weights};
use crate::record::{Decision, Reason};
use crate::simulation::Simulation;

/// Matches of one rule that are kept apart. Any more are added to the last of them.
const MATCHES_KEPT: usize = 8;

impl Simulation {
    pub(crate) fn each_searched(
        &self,
        reader: &Reader<Outlook>,
        weights: &Weights,
        given: &Binding,
        mut visit: impl FnMut(usize, &Binding),
    ) {
        for &at in &weights.searched {
            let rule = &self.program.rules[at];
            let mut given = *given;
            // Roles that a deeper node filled are not this rule's, though they have the same numbers.
            (rule.given..parlour_model::limits::ROLES as u8).for_each(|role| given[role] = CharacterId::NOBODY);
            if rule.once {
                reader.first(&rule.pattern, &given).iter().for_each(|binding| visit(at, binding));
            } else {
                reader.each(&rule.pattern, &given, |binding| visit(at, binding));
            }
        }
    }

    fn note(&self, reader: &Reader<Outlook>, reasons: &mut Vec<Reason>, rule: usize, binding: &Binding) {
        let info = &self.program.rules[rule];
        let crowded = reasons
            .len()
            .checked_sub(MATCHES_KEPT)
            .is_some_and(|first| Arc::ptr_eq(&reasons[first].rule, &info.credit));
        match reasons.last_mut().filter(|_| crowded) {
            Some(last) => {
                last.matches += 1;
                last.weight += info.weight;
            }
            None => {
                let evidence = reader.evidence(&info.pattern, binding);
                reasons.push(Reason {
                    rule: Arc::clone(&info.credit),
                    binding: *binding,
                    matches: 1,
                    weight: info.weight,
                    evidence,
                });
            }
        }
    }

    pub(crate) fn add_tabled(
        &self,
        reader: &Reader<Outlook>,
        table: Option<usize>,
        pair: (CharacterId, CharacterId),
        reasons: &mut Vec<Reason>,
    ) {
        if let Some(table) = table {
            let rules = &self.program.scored.1;
            self.store
                .scores
                .explain(reader, table, pair, |at, binding| self.note(reader, reasons, rules[at], binding));
        }
    }

    fn fit_reason(&self, node: &Node, actor: CharacterId) -> Option<Reason> {
        let (fit, weight) = (node.fit.as_ref()?, self.fit(node, actor));
        (weight != Number::ZERO).then(|| Reason {
            rule: Arc::clone(&self.program.rules[fit.rule].credit),
            binding: Binding::of([actor]),
            matches: 1,
            weight,
            evidence: fit.blend.keys(actor).filter_map(|key| Evidence::of(self.facts(), key)).collect(),
        })
    }

    /// What weighs for a way, an outcome, a goal or a plan.
    pub(crate) fn add_node_reasons(
        &self,
        reader: &Reader<Outlook>,
        node: &Node,
        binding: &Binding,
        reasons: &mut Vec<Reason>,
    ) {
        reasons.extend(self.fit_reason(node, binding[0]));
        self.each_searched(reader, &node.leanings, binding, |rule, found| self.note(reader, reasons, rule, found));
    }

    /// The reasons for a move and for its answer, with no outcome yet.
    pub(crate) fn weigh(&self, reader: &Reader<Facts>, made: Move, binding: &Binding) -> Decision {
        let exchange = &self.program.exchanges[made.exchange];
        let intent = exchange.intent.map(|intent| self.program.intents[intent].table);
        let reasons = |wisher: (CharacterId, CharacterId), own: &Weights| {
            let mut reasons = Vec::with_capacity(32);
            reader.through(&self.outlook(wisher.0), |reader| {
                self.add_tabled(reader, intent, wisher, &mut reasons);
                self.add_tabled(reader, own.table, made.pair(), &mut reasons);
                self.each_searched(reader, own, binding, |rule, found| self.note(reader, &mut reasons, rule, found));
            });
            reasons.shrink_to_fit();
            reasons
        };
        let mut response =
            if exchange.refusable { reasons((made.target, made.actor), &exchange.responses) } else { Vec::new() };
        response.extend(self.pull_to_answer(made).map(|own| self.pull_reason(own)));
        let mut desire = reasons(made.pair(), &exchange.root.leanings);
        desire.extend(self.fit_reason(&exchange.root, made.actor));
        desire.extend(self.topic(made).map(|own| self.topic_reason(made, &own)));
        desire.extend(self.pull_to_begin(made).map(|own| self.pull_reason(own)));
        Decision {
            chosen: false,
            desire,
            repeat_cost: self.repeat_cost(made),
            response,
            accepted: self.response(reader, made, binding).1,
        }
    }

    /// The whole record of a plan, and the facts that met its conditions.
    pub(crate) fn weigh_plan(&self, reader: &Reader<Facts>, plan: &Plan) -> (Decision, Vec<Evidence>) {
        let mut decision = self.weigh(reader, plan.made, &plan.binding);
        let mut node: &Node = &self.program.exchanges[plan.made.exchange].root;
        let mut evidence =
            reader.through(&self.outlook(plan.made.actor), |own| own.evidence(&node.pattern, &plan.binding));
        for &child in &plan.path {
            node = &node.children[child];
            reader.through(&self.outlook_on(plan.made, node), |reader| {
                self.add_node_reasons(reader, node, &plan.binding, &mut decision.desire);
                evidence.extend(reader.evidence(&node.pattern, &plan.binding));
            });
        }
        (decision, evidence)
    }
}
