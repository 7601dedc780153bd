//! The terms of each sort of option, listed once. A [`Tally`] turns a list into a score, or into reasons.

use std::sync::Arc;

use parlour_core::{CharacterId, Facts, Outlook};
use parlour_model::{Number, limits};
use parlour_rules::{Binding, Evidence, Reader};

use super::{Decider, Move};
use crate::layers::knowledge::{self, Topic};
use crate::layers::learning::Pull;
use crate::layers::plots::direction;
use crate::program::{Node, Weights};
use crate::record::Reason;
use crate::view::View;

/// Matches of one rule that are kept apart. Any more are added to the last of them.
const MATCHES_KEPT: usize = 8;

type Pair = (CharacterId, CharacterId);

#[inline]
fn other_of((one, other): Pair, judge: CharacterId) -> CharacterId {
    if judge == one { other } else { one }
}

pub(crate) trait Tally {
    /// The rules whose totals are kept for a pair, as far as `judge` knows.
    fn table(&mut self, view: View, reader: &Reader<Facts>, judge: CharacterId, table: usize, pair: Pair);
    /// One match of a rule.
    fn rule(&mut self, view: View, reader: &Reader<Outlook>, rule: usize, binding: &Binding);
    /// A term that a layer has worked out.
    fn term(&mut self, weight: Number, reason: impl FnOnce() -> Reason);
}

impl Tally for Number {
    #[inline]
    fn table(&mut self, view: View, reader: &Reader<Facts>, judge: CharacterId, table: usize, pair: Pair) {
        *self += match view.has_beliefs() {
            true => reader.through(&view.outlook_on(judge, other_of(pair, judge)), |reader| {
                view.scores().total(reader, table, pair)
            }),
            false => view.scores().total(reader, table, pair),
        };
    }

    fn rule(&mut self, view: View, _: &Reader<Outlook>, rule: usize, _: &Binding) {
        *self += view.program.rules[rule].weight;
    }

    #[inline]
    fn term(&mut self, weight: Number, _: impl FnOnce() -> Reason) {
        *self += weight;
    }
}

/// A score, for a pair whose tables have been added up already.
pub(super) struct Summed<'a> {
    pub score: Number,
    pub totals: &'a [Number],
}

impl Tally for Summed<'_> {
    #[inline]
    fn table(&mut self, _: View, _: &Reader<Facts>, _: CharacterId, table: usize, _: Pair) {
        self.score += self.totals[table];
    }

    fn rule(&mut self, view: View, reader: &Reader<Outlook>, rule: usize, binding: &Binding) {
        self.score.rule(view, reader, rule, binding);
    }

    #[inline]
    fn term(&mut self, weight: Number, _: impl FnOnce() -> Reason) {
        self.score += weight;
    }
}

impl Tally for Vec<Reason> {
    fn table(&mut self, view: View, reader: &Reader<Facts>, judge: CharacterId, table: usize, pair: Pair) {
        reader.through(&view.outlook_on(judge, other_of(pair, judge)), |reader| {
            view.scores().explain(reader, table, pair, |at, binding| {
                self.rule(view, reader, view.program.scored.1[at], binding)
            });
        });
    }

    fn rule(&mut self, view: View, reader: &Reader<Outlook>, rule: usize, binding: &Binding) {
        let rule = &view.program.rules[rule];
        let is_crowded =
            self.len().checked_sub(MATCHES_KEPT).is_some_and(|first| Arc::ptr_eq(&self[first].rule, &rule.credit));
        if let Some(last) = self.last_mut().filter(|_| is_crowded) {
            last.matches += 1;
            last.weight += rule.weight;
        } else {
            let evidence = reader.evidence(&rule.pattern, binding);
            self.push(Reason {
                rule: Arc::clone(&rule.credit),
                binding: *binding,
                matches: 1,
                weight: rule.weight,
                evidence,
            });
        }
    }

    fn term(&mut self, _: Number, reason: impl FnOnce() -> Reason) {
        self.push(reason());
    }
}

/// The rules that depend on a third party, and so are searched for each.
pub(crate) fn searched_terms(
    tally: &mut impl Tally,
    view: View,
    reader: &Reader<Outlook>,
    weights: &Weights,
    given: &Binding,
) {
    for &at in &weights.searched {
        let (rule, mut given) = (&view.program.rules[at], *given);
        // Roles that a deeper node filled are not this rule's, though they have the same numbers.
        for role in rule.given..limits::ROLES as u8 {
            given[role] = CharacterId::NOBODY;
        }
        if !rule.once {
            reader.each(&rule.pattern, &given, |binding| tally.rule(view, reader, at, binding));
        } else if let Some(binding) = reader.first(&rule.pattern, &given) {
            tally.rule(view, reader, at, &binding);
        }
    }
}

/// How well an option's facets suit the actor, and how their needs urge it.
#[inline]
pub(super) fn fit_term(tally: &mut impl Tally, view: View, node: &Node, actor: CharacterId) {
    let Some(fit) = &node.fit else { return };
    let weight = Number::rounded(fit.blend.of(view.facts(), actor));
    if weight != Number::ZERO {
        tally.term(weight, || Reason {
            rule: Arc::clone(&view.program.rules[fit.rule].credit),
            binding: Binding::of([actor]),
            matches: 1,
            weight,
            evidence: fit.blend.keys(actor).filter_map(|key| Evidence::of(view.facts(), key)).collect(),
        });
    }
}

#[inline]
pub(crate) fn habit_term(tally: &mut impl Tally, view: View, pull: Option<Pull>) {
    if let Some(pull) = pull {
        tally.term(pull.weight, || pull.reason(view));
    }
}

/// What weighs for a way, an outcome, a goal or a plan.
pub(crate) fn node_terms(tally: &mut impl Tally, view: View, reader: &Reader<Outlook>, node: &Node, binding: &Binding) {
    fit_term(tally, view, node, binding[0]);
    searched_terms(tally, view, reader, &node.leanings, binding);
}

impl<'a> Decider<'a> {
    /// What one of an exchange's two people goes by: whom they take the other for, and any news that it is about.
    #[inline]
    pub(super) fn outlook(self, judge: CharacterId, made: Move) -> Outlook<'a> {
        let reads_news = self.view.program.exchanges[made.exchange].reads_news;
        self.outlook_about(judge, made, if reads_news { knowledge::topic(self.view, made) } else { None })
    }

    #[inline]
    pub(super) fn outlook_about(self, judge: CharacterId, made: Move, topic: Option<Topic<'a>>) -> Outlook<'a> {
        let outlook = self.view.outlook_on(judge, other_of(made.pair(), judge));
        topic.map_or(outlook, |Topic { belief, .. }| outlook.with_news(&belief.about, &belief.particulars))
    }

    /// One person's volition toward another for an exchange's intent.
    #[inline]
    pub(super) fn intent_terms(self, tally: &mut impl Tally, reader: &Reader<Facts>, exchange: usize, pair: Pair) {
        if let Some(intent) = self.view.program.exchanges[exchange].intent {
            tally.table(self.view, reader, pair.0, self.view.program.intents[intent].table, pair);
        }
    }

    /// An exchange's own rules for one of its two people. With no `binding`, those that need a third party are left out.
    #[inline]
    fn own_terms(
        self,
        tally: &mut impl Tally,
        reader: &Reader<Facts>,
        (judge, weights): (CharacterId, &Weights),
        made: Move,
        binding: Option<&Binding>,
    ) {
        if let Some(table) = weights.table {
            tally.table(self.view, reader, judge, table, made.pair());
        }
        if let Some(binding) = binding {
            reader.through(&self.outlook(judge, made), |reader| {
                searched_terms(tally, self.view, reader, weights, binding)
            });
        }
    }

    /// Why the actor would begin an exchange.
    #[inline]
    pub(super) fn desire_terms(
        self,
        tally: &mut impl Tally,
        reader: &Reader<Facts>,
        about: (Move, Option<Topic>),
        binding: Option<&Binding>,
    ) {
        self.own_desire_terms(tally, reader, about, binding);
        self.plot_terms(tally, about.0, |own| self.own_desire_terms(own, reader, about, None));
    }

    /// What a plot and the director add to it. `own` adds up the rest.
    #[inline]
    pub(super) fn plot_terms(self, tally: &mut impl Tally, made: Move, own: impl FnOnce(&mut Number)) {
        let (view, drama) = (self.view, &self.view.program.drama);
        if !drama.is_used && drama.peaks.is_empty() {
            return;
        }
        let aim = self.plots.aim(view, made);
        if let Some(aim) = aim {
            tally.term(aim.weight, || self.plots.reason(view, aim, made.pair()));
        }
        if let Some(cue) = direction(view, self.stories, made, aim.map(|aim| (self.plots, aim))) {
            let mut wish = aim.map_or(Number::ZERO, |aim| aim.weight);
            own(&mut wish);
            if wish > Number::ZERO {
                tally.term(cue.weight, || cue.reason(view, made));
            }
        }
    }

    #[inline]
    fn own_desire_terms(
        self,
        tally: &mut impl Tally,
        reader: &Reader<Facts>,
        (made, topic): (Move, Option<Topic>),
        binding: Option<&Binding>,
    ) {
        let (view, root) = (self.view, &self.view.program.exchanges[made.exchange].root);
        self.intent_terms(tally, reader, made.exchange, made.pair());
        self.own_terms(tally, reader, (made.actor, &root.leanings), made, binding);
        fit_term(tally, view, root, made.actor);
        if let Some(topic) = topic {
            tally.term(topic.weight, || topic.reason(view, made));
        }
        habit_term(tally, view, self.learning.pull_to_begin(view, made));
    }

    /// Why the target would accept it. They begin with their own wish for the same thing from the actor.
    pub(super) fn response_terms(self, tally: &mut impl Tally, reader: &Reader<Facts>, made: Move, binding: &Binding) {
        let responses = &self.view.program.exchanges[made.exchange].responses;
        self.intent_terms(tally, reader, made.exchange, (made.target, made.actor));
        self.own_terms(tally, reader, (made.target, responses), made, Some(binding));
        habit_term(tally, self.view, self.learning.pull_to_answer(self.view, made));
        self.plots.response_terms(tally, self.view, made);
    }
}
