//! Which exchange a character begins, with whom, and how it will turn out.

use parlour_core::{CharacterId, Facts, Outlook, Stream};
use parlour_model::Number;
use parlour_rules::{Binding, Evidence, Reader};

use super::terms::{Summed, Tally, searched_terms};
use super::{Candidates, Decider, Filling, Fillings, Move, Plan, Rank, best_filling, fillings, node_terms};
use crate::layers::{knowledge, lives, norms};
use crate::program::{Exchange, Node};
use crate::record::Decision;

impl<'a> Decider<'a> {
    /// Every move toward the targets, whether or not its conditions hold. A sleeper has none, and is offered none.
    pub(super) fn moves<T: IntoIterator<Item = CharacterId>>(
        self,
        actor: CharacterId,
        targets: T,
    ) -> impl Iterator<Item = Move> + use<'a, T> {
        let exchanges = &self.view.program.exchanges;
        self.moves_with_barks(actor, targets)
            .filter(move |&made| !exchanges[made.exchange].is_bark && !self.is_uncalled_for(made))
    }

    /// Whether it is only a step, and no plot calls for it now.
    #[inline]
    pub fn is_uncalled_for(self, made: Move) -> bool {
        self.view.program.exchanges[made.exchange].is_step && self.plots.aim(self.view, made).is_none()
    }

    pub(super) fn moves_with_barks<T: IntoIterator<Item = CharacterId>>(
        self,
        actor: CharacterId,
        targets: T,
    ) -> impl Iterator<Item = Move> + use<'a, T> {
        let view = self.view;
        let awake = targets.into_iter().filter(move |&target| !view.is_asleep(actor) && !view.is_asleep(target));
        awake.flat_map(move |target| {
            let all = view.program.exchanges.iter().enumerate();
            all.filter(move |(_, exchange)| exchange.directed != (target == actor)).map(move |(exchange, _)| Move {
                exchange,
                actor,
                target,
            })
        })
    }

    /// The possible move that the actor wants most, if they want any.
    pub(crate) fn choose(self, reader: &Reader<Facts>, actor: CharacterId, targets: Vec<CharacterId>) -> Option<Plan> {
        let (view, intent_first) = (self.view, self.view.program.model.settings.intent_first);
        let (ties, mut candidates) = (view.own_stream("choice", actor), Candidates::new());
        self.each_wish(reader, actor, targets, |made, wish| {
            if wish > Number::ZERO {
                let score = if intent_first { wish } else { wish - self.exchanges.repeat_cost(view, made) };
                let draw =
                    view.mix_people(ties.with(view.program.exchanges[made.exchange].root.fingerprint), [made.target]);
                candidates.offer(Rank::of(score, draw.draw()), made);
            }
        });

        // With the intent first, each person is offered only their strongest intent, and repeating just picks whom.
        let (mut best, mut settled) = (None::<(Number, Plan)>, Vec::new());
        for (rank, made) in candidates.best_first() {
            if best.as_ref().is_some_and(|(best, _)| *best >= rank.score) {
                break;
            } else if !settled.contains(&made.target)
                && self.norm_against(made).is_none()
                && let Some(plan) = self.best_plan(reader, made)
            {
                settled.push(made.target);
                let score = if intent_first { rank.score - plan.repeat_cost } else { rank.score };
                if best.as_ref().is_none_or(|(best, _)| *best < score) {
                    best = Some((score, plan));
                }
            }
        }
        best.map(|(_, plan)| plan)
    }

    /// Visits each move that is not vetoed or plainly impossible, with the actor's wish for it.
    fn each_wish(
        self,
        reader: &Reader<Facts>,
        actor: CharacterId,
        targets: Vec<CharacterId>,
        mut visit: impl FnMut(Move, Number),
    ) {
        let (view, outlook, mut sifted) = (self.view, self.view.outlook(actor), None);
        // Rows of bits have the totals already.
        if view.scores().is_dense() {
            let moves = self.moves(actor, targets).filter(|made| !self.exchanges.vetoes().contains(made));
            for made in moves {
                visit(made, self.wish(reader, made));
            }
            return;
        }
        let is_open =
            |exchange: &Exchange| view.reader(&outlook).might_hold(&exchange.root.pattern, &Binding::of([actor]));
        let mut open = vec![None; view.program.exchanges.len()];
        for target in targets {
            // Someone in disguise is seen otherwise than the rest, and a step of a plot is too rare to be in the sieve.
            let (is_disguised, mut totals) = (knowledge::guise_that_fools(view, actor, target).is_some(), None);
            for made in self.moves(actor, [target]).filter(|made| !self.exchanges.vetoes().contains(made)) {
                if is_disguised || view.program.exchanges[made.exchange].is_step {
                    visit(made, self.wish(reader, made));
                } else if *open[made.exchange].get_or_insert_with(|| is_open(&view.program.exchanges[made.exchange])) {
                    if totals.is_none() {
                        totals = Some(reader.through(&outlook, |reader| {
                            let sifted = sifted.get_or_insert_with(|| view.program.sieve().sift(reader, actor));
                            sifted.totals(reader, &view.program.scored.0, target)
                        }));
                    }
                    let mut wish = Summed { score: Number::ZERO, totals: totals.unwrap_or_default() };
                    let searched = self.wish_terms(&mut wish, reader, made);
                    visit(made, wish.score + searched);
                }
            }
        }
    }

    /// The name of the norm that forbids an exchange, if one does.
    pub(super) fn norm_against(self, made: Move) -> Option<&'a str> {
        let program = self.view.program;
        let breach = norms::forbidden(self.view, program.exchanges[made.exchange].label, made.binding())?;
        Some(&program.model.institution.norms[breach.norm(program)].name.text)
    }

    /// What must be above 0 for a move to be chosen.
    #[inline]
    pub(super) fn wish(self, reader: &Reader<Facts>, made: Move) -> Number {
        let mut wish = Number::ZERO;
        let searched = self.wish_terms(&mut wish, reader, made);
        wish + searched
    }

    /// Where the wish turns on a third party, it is not tallied but given back, for the best of them.
    #[inline]
    fn wish_terms(self, wish: &mut impl Tally, reader: &Reader<Facts>, made: Move) -> Number {
        let program = self.view.program;
        if program.model.settings.intent_first {
            self.intent_terms(wish, reader, made.exchange, made.pair());
            self.plot_terms(wish, made, |wish| self.intent_terms(wish, reader, made.exchange, made.pair()));
        } else if program.exchanges[made.exchange].root.leanings.searched.is_empty() {
            // Preconditions wait until a move is the best left, unless a third party's rules bear on its weight.
            self.desire_terms(wish, reader, (made, knowledge::topic(self.view, made)), None);
        } else {
            return self.openings(reader, made).iter().map(|filling| filling.weight).max().unwrap_or_default();
        }
        Number::ZERO
    }

    /// Whether an exchange has nothing to be about.
    pub(super) fn lacks_topic(self, made: Move) -> bool {
        self.view.program.exchanges[made.exchange].business.is_some() && knowledge::topic(self.view, made).is_none()
    }

    /// The ways of meeting an exchange's preconditions, each with the actor's desire for it.
    pub(super) fn openings(self, reader: &Reader<Facts>, made: Move) -> Fillings {
        let (view, Exchange { root, business, .. }) = (self.view, &self.view.program.exchanges[made.exchange]);
        // Finding a topic takes longer than anything else here.
        let is_hopeless =
            || !view.reader(&self.outlook_about(made.actor, made, None)).might_hold(&root.pattern, &made.binding());
        let topic = if business.is_some() && !is_hopeless() { knowledge::topic(view, made) } else { None };
        if business.is_some() && topic.is_none() {
            return Fillings::new();
        }
        let mut found = reader.through(&self.outlook_about(made.actor, made, topic), |reader| {
            fillings(reader, &root.pattern, [made.binding().into()], |weight, binding| {
                searched_terms(weight, view, reader, &root.leanings, binding)
            })
        });
        if !found.is_empty() {
            let mut desire = Number::ZERO;
            self.desire_terms(&mut desire, reader, (made, topic), None);
            for filling in &mut found {
                filling.weight += desire;
            }
        }
        found
    }

    /// What the responder's reasons come to, and whether that is enough.
    pub(super) fn response(self, reader: &Reader<Facts>, made: Move, binding: &Binding) -> (Number, bool) {
        let (program, mut response) = (self.view.program, Number::ZERO);
        self.response_terms(&mut response, reader, made, binding);
        let is_willing = || response >= program.model.settings.accept_from && !knowledge::is_wronged(self.view, made);
        (response, !program.exchanges[made.exchange].refusable || is_willing())
    }

    pub(crate) fn best_plan(self, reader: &Reader<Facts>, made: Move) -> Option<Plan> {
        self.plans(reader, made).into_iter().max_by(|one, other| one.ranks.cmp(&other.ranks))
    }

    /// Every outcome that a move could have now.
    pub(super) fn plans(self, reader: &Reader<Facts>, made: Move) -> Vec<Plan> {
        self.plans_given(reader, made, None)
    }

    /// The same, if the target's answer is not left to their rules.
    pub(super) fn plans_given(self, reader: &Reader<Facts>, made: Move, answer: Option<bool>) -> Vec<Plan> {
        let (view, exchange, mut plans) = (self.view, &self.view.program.exchanges[made.exchange], Vec::new());
        if !view.is_onstage(made.actor) || !view.is_onstage(made.target) {
            return plans;
        }
        let mut openings = self.openings(reader, made);
        let Some(best) = best_filling(view, &openings) else { return plans };
        if !exchange.responses.searched.is_empty() {
            // The answer depends on who the third party is, so the outcome may not bring in another.
            openings = Fillings::from([best]);
        }
        let (response, accepted) = self.response(reader, made, &best.binding);
        let accepted = answer.unwrap_or(accepted);
        let so_far = Plan {
            made,
            desire: best.weight,
            repeat_cost: self.exchanges.repeat_cost(view, made),
            response,
            accepted,
            outcome: 0,
            weight: best.weight,
            binding: best.binding,
            path: Vec::new(),
            ranks: Vec::new(),
        };
        let ties = view.mix_people(view.stream("outcome"), [made.actor, made.target]);
        self.descend(reader, &exchange.root, &openings, &so_far, ties, &mut plans);
        plans
    }

    fn descend(
        self,
        reader: &Reader<Facts>,
        node: &Node,
        above: &[Filling],
        so_far: &Plan,
        ties: Stream,
        plans: &mut Vec<Plan>,
    ) {
        let (view, program) = (self.view, self.view.program);
        for (at, child) in node.children.iter().enumerate() {
            if child.outcome.is_some_and(|outcome| program.outcomes[outcome].accepted != so_far.accepted) {
                continue;
            }
            let mut found = reader.through(&self.outlook_on(so_far.made, child), |reader| {
                let terms = |weight: &mut Number, binding: &Binding| node_terms(weight, view, reader, child, binding);
                fillings(reader, &child.pattern, above.iter().copied(), terms)
            });
            if let Some(outcome) = child.outcome {
                found.retain(|filling| self.can_speak(so_far.made, outcome, &filling.binding));
            }
            found.retain(|filling| view.is_lucky(child.chance, child.fingerprint, &filling.binding));
            let Some(Filling { binding, weight }) = best_filling(view, &found) else { continue };
            let salience = child.outcome.map_or(Number::ZERO, |outcome| self.exchanges.fresh_salience(view, outcome));
            let mut plan = Plan { binding, weight, ..so_far.clone() };
            plan.path.push(at);
            plan.ranks.push(Rank::of(weight + salience, ties.with(child.fingerprint).draw()));
            match child.outcome {
                None => self.descend(reader, child, &found, &plan, ties, plans),
                Some(_) if program.model.settings.intent_first && weight < Number::ZERO => {}
                Some(outcome) => plans.push(Plan { outcome, ..plan }),
            }
        }
    }

    /// A way is the actor's own choice. In an outcome the two meet, and each brings what is so of themselves.
    fn outlook_on(self, made: Move, node: &Node) -> Outlook<'a> {
        let outlook = self.outlook(made.actor, made);
        if node.outcome.is_some() { outlook.facing(made.target) } else { outlook }
    }

    /// Whether it is not spent, everyone who has a line in an outcome is on stage, and any third party who talks in it is awake.
    pub(super) fn can_speak(self, made: Move, outcome: usize, binding: &Binding) -> bool {
        let (view, scene) = (self.view, self.view.program.outcomes[outcome].scene);
        let mut speakers = view.program.scenes[scene].lines.iter().filter_map(|line| line.speaker);
        !view.course().is_spent(&view.program.scenes[scene])
            && !lives::is_scene_barred(view, scene, binding)
            && speakers.all(|speaker| view.is_onstage(binding.person(speaker)))
            && view.sleepers_in(scene, *binding).all(|sleeper| sleeper == made.actor || sleeper == made.target)
    }

    /// The reasons for a move and for its answer, with no outcome yet.
    pub(super) fn explain(self, reader: &Reader<Facts>, made: Move, binding: &Binding, accepted: bool) -> Decision {
        let mut decision =
            Decision { accepted, repeat_cost: self.exchanges.repeat_cost(self.view, made), ..Decision::default() };
        decision.desire.reserve(32);
        self.desire_terms(&mut decision.desire, reader, (made, knowledge::topic(self.view, made)), Some(binding));
        if self.view.program.exchanges[made.exchange].refusable {
            decision.response.reserve(32);
            self.response_terms(&mut decision.response, reader, made, binding);
        }
        decision
    }

    /// The whole record of a plan, and the facts that met its conditions.
    pub(crate) fn explain_plan(self, reader: &Reader<Facts>, plan: &Plan) -> (Decision, Vec<Evidence>) {
        let (view, made, binding) = (self.view, plan.made, &plan.binding);
        let mut decision = self.explain(reader, made, binding, plan.accepted);
        let mut node = &view.program.exchanges[made.exchange].root;
        let mut evidence =
            reader.through(&self.outlook(made.actor, made), |reader| reader.evidence(&node.pattern, binding));
        for &child in &plan.path {
            node = &node.children[child];
            reader.through(&self.outlook_on(made, node), |reader| {
                node_terms(&mut decision.desire, view, reader, node, binding);
                evidence.extend(reader.evidence(&node.pattern, binding));
            });
        }
        decision.desire.shrink_to_fit();
        decision.response.shrink_to_fit();
        (decision, evidence)
    }
}
