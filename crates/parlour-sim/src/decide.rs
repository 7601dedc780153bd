//! The one decision: which exchange a character begins, with whom, and how it will turn out.

use std::collections::BinaryHeap;

use parlour_core::{CharacterId, Facts, Key, Outlook, Step, Stream, Viewpoint};
use parlour_model::Number;
use parlour_rules::{Binding, Overrun, Reader};

use crate::host::Presence;
use crate::program::{Node, Weights};
use crate::simulation::Simulation;
use crate::turns::Turns;

/// In a larger cast, a character meets those they have ties with and a few strangers.
pub(crate) const LARGEST_ROOM: usize = 1024;
const STRANGERS: u64 = 8;
/// How long a character remembers having done something, for the cost of repeating it.
const REPEAT_ROUNDS: u32 = 6;
/// How many of the latest exchanges, whoever did them, the audience still has in mind.
pub(crate) const IN_THE_AIR: usize = 6;

/// In real time, a round is the time between one person's exchanges.
pub(crate) fn repeat_window(settings: &parlour_model::Settings, cast: usize) -> u32 {
    REPEAT_ROUNDS.saturating_mul(settings.clock.map_or(cast as u32, |_| settings.talk_turns))
}

/// An exchange between particular people. For an action on oneself, the target is the actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Move {
    pub exchange: usize,
    pub actor: CharacterId,
    pub target: CharacterId,
}

/// A move, and one way in which it can turn out.
#[derive(Clone, Debug)]
pub struct Plan {
    pub made: Move,
    /// The actor's wish for the exchange as a whole, before the cost of repeating it.
    pub desire: Number,
    pub repeat_cost: Number,
    pub response: Number,
    pub accepted: bool,
    pub outcome: usize,
    /// The desire, with the rules of the ways and of the outcome added.
    pub weight: Number,
    pub binding: Binding,
    /// Which child is taken at each level of the exchange's tree.
    pub(crate) path: Vec<usize>,
    /// What decides among the outcomes at each level: the highest wins, and the draw breaks ties.
    ranks: Vec<(Number, u64)>,
}

/// One way of filling a node's roles, and the weight gathered on the way down to it.
#[derive(Clone, Copy)]
pub(crate) struct Filling {
    pub binding: Binding,
    pub weight: Number,
}

impl Move {
    pub(crate) fn pair(self) -> (CharacterId, CharacterId) {
        (self.actor, self.target)
    }

    pub fn binding(self) -> Binding {
        Binding::of(std::iter::once(self.actor).chain((self.target != self.actor).then_some(self.target)))
    }
}

impl Plan {
    pub fn score(&self) -> Number {
        self.desire - self.repeat_cost
    }
}

impl Simulation {
    /// Passes the turn along until someone wants to do something.
    pub(crate) fn decide(&self, turns: &mut Turns) -> Result<Option<Plan>, Overrun> {
        if self.program.town.is_some() {
            return Ok(None);
        }
        let mut asked: Vec<_> =
            self.standings.iter().map(|own| own.player || own.presence != Presence::Onstage).collect();
        let mut unasked = asked.iter().filter(|asked| !**asked).count();
        while unasked > 0
            && let Some(actor) = turns.next(self.seed, &self.program.fingerprints)
        {
            if !std::mem::replace(&mut asked[actor.index()], true) {
                unasked -= 1;
                if let Some(plan) = self.try_read(|reader| self.choose(reader, actor, self.company(actor)))? {
                    return Ok(Some(plan));
                }
            }
        }
        Ok(None)
    }

    /// The people whom a character can act on now, themselves included.
    pub fn company(&self, actor: CharacterId) -> Vec<CharacterId> {
        if self.is_on_map(actor) {
            return self.company_in_town(actor);
        } else if self.cast_count() <= LARGEST_ROOM {
            return self.cast().filter(|&person| self.is_onstage(person)).collect();
        }
        let meetings = self.mix_people(self.stream("strangers"), [actor]);
        let mut people = self.facts().acquaintances(actor);
        for at in 0..STRANGERS {
            let draws = std::iter::successors(Some(meetings.with(at)), |draw| Some(draw.with(0)));
            let mut strangers = draws.map(|draw| CharacterId(draw.below(self.standings.len()) as u32));
            people.extend(strangers.find(|&person| self.facts().is_present(person)));
        }
        people.push(actor);
        people.retain(|&person| self.is_onstage(person));
        people.sort_unstable();
        people.dedup();
        people
    }

    /// Every move toward the targets, whether or not its conditions hold. A sleeper has none, and is offered none.
    pub(crate) fn moves(&self, actor: CharacterId, mut targets: Vec<CharacterId>) -> impl Iterator<Item = Move> {
        targets.retain(|&target| !self.is_asleep(actor) && !self.is_asleep(target));
        targets.into_iter().flat_map(move |target| {
            let fitting =
                self.program.exchanges.iter().enumerate().filter(move |(_, e)| e.directed != (target == actor));
            fitting.map(move |(exchange, _)| Move { exchange, actor, target })
        })
    }

    /// The possible move that the actor wants most, if they want any.
    pub(crate) fn choose(&self, reader: &Reader<Facts>, actor: CharacterId, targets: Vec<CharacterId>) -> Option<Plan> {
        let intent_first = self.program.model.settings.intent_first;
        let ties = self.mix_people(self.stream("choice"), [actor]);
        let mut wanted = Vec::new();
        for made in self.moves(actor, targets).filter(|made| !self.vetoes.contains(made)) {
            let exchange = &self.program.exchanges[made.exchange];
            let wish = self.wish(reader, made);
            if wish > Number::ZERO {
                let rank = if intent_first { wish } else { wish - self.repeat_cost(made) };
                let draw = self.mix_people(ties.with(exchange.root.fingerprint), [made.target]).draw();
                wanted.push((rank, draw, made));
            }
        }
        // With the intent first, each person is offered only their strongest intent, and repeating just picks whom.
        let (mut wanted, mut best, mut settled) = (BinaryHeap::from(wanted), None::<(Number, Plan)>, Vec::new());
        while let Some((rank, _, made)) = wanted.pop().filter(|next| best.as_ref().is_none_or(|best| best.0 < next.0)) {
            if !settled.contains(&made.target)
                && self.norm_against(made).is_none()
                && let Some(plan) = self.best_plan(reader, made)
            {
                settled.push(made.target);
                let score = if intent_first { rank - plan.repeat_cost } else { rank };
                if best.as_ref().is_none_or(|best| best.0 < score) {
                    best = Some((score, plan));
                }
            }
        }
        best.map(|(_, plan)| plan)
    }

    /// What must be above 0 for a move to be chosen.
    #[inline]
    pub(crate) fn wish(&self, reader: &Reader<Facts>, made: Move) -> Number {
        if self.program.model.settings.intent_first {
            self.volition_for(reader, made.exchange, made.pair())
        } else if self.program.exchanges[made.exchange].root.leanings.searched.is_empty() {
            // Preconditions wait until a move is the best left, unless a third party's rules bear on its weight.
            self.pair_desire(reader, made)
        } else {
            self.openings(reader, made).iter().map(|filling| filling.weight).max().unwrap_or_default()
        }
    }

    /// The volition from one person to another for an exchange's intent.
    pub(crate) fn volition_for(
        &self,
        reader: &Reader<Facts>,
        exchange: usize,
        pair: (CharacterId, CharacterId),
    ) -> Number {
        let table = self.program.exchanges[exchange].intent.map(|intent| self.program.intents[intent].table);
        self.total(reader, pair.0, table, pair)
    }

    /// A table's total for a pair, by what one of them believes.
    #[inline]
    pub(crate) fn total(
        &self,
        reader: &Reader<Facts>,
        judge: CharacterId,
        table: Option<usize>,
        pair: (CharacterId, CharacterId),
    ) -> Number {
        let Some(table) = table else { return Number::ZERO };
        match self.program.knowledge {
            None => self.store.scores.total(reader, table, pair),
            Some(_) => reader.through(&self.outlook(judge), |reader| self.store.scores.total(reader, table, pair)),
        }
    }

    fn pair_desire(&self, reader: &Reader<Facts>, made: Move) -> Number {
        let root = &self.program.exchanges[made.exchange].root;
        self.volition_for(reader, made.exchange, made.pair())
            + self.total(reader, made.actor, root.leanings.table, made.pair())
            + self.topic(made).map_or(Number::ZERO, |own| own.weight)
            + self.fit(root, made.actor)
            + self.pull_to_begin(made).map_or(Number::ZERO, |own| own.weight)
    }

    /// How well the facets of an exchange, a way or an outcome suit the actor.
    pub(crate) fn fit(&self, node: &Node, actor: CharacterId) -> Number {
        node.fit.as_ref().map_or(Number::ZERO, |fit| Number::rounded(fit.blend.of(self.facts(), actor)))
    }

    /// The cost is paid for each recent time that the actor did this, again for each time it was to this person, and
    /// for each time that anyone did it just now.
    pub(crate) fn repeat_cost(&self, made: Move) -> Number {
        let since = self.now() - Step::from(repeat_window(&self.program.model.settings, self.cast_count()));
        let recent = |second| {
            let key = Key { kind: self.program.exchanges[made.exchange].label, first: made.actor, second };
            self.facts().cell(key).map_or(0, |cell| cell.entries().iter().rev().take_while(|e| e.step >= since).count())
        };
        let times = match recent(CharacterId::NOBODY) {
            0 => 0,
            to_anyone if made.actor == made.target => 2 * to_anyone,
            to_anyone => to_anyone + recent(made.target),
        };
        // Where people know only what reaches them, what others have just done elsewhere cannot put them off.
        let heard = self.in_the_air.iter().filter(|_| self.program.knowledge.is_none());
        let by_anyone = heard.filter(|&&exchange| exchange == made.exchange).count();
        self.program.model.settings.repeat_cost.times((times + by_anyone) as i64)
    }

    fn searched_weight(&self, reader: &Reader<Outlook>, weights: &Weights, binding: &Binding) -> Number {
        let mut total = Number::ZERO;
        self.each_searched(reader, weights, binding, |rule, _| total += self.program.rules[rule].weight);
        total
    }

    pub(crate) fn fillings(&self, reader: &Reader<Outlook>, node: &Node, parents: &[Filling]) -> Vec<Filling> {
        let mut fillings = Vec::new();
        for parent in parents {
            reader.each(&node.pattern, &parent.binding, |&binding| fillings.push(Filling { binding, ..*parent }));
        }
        for filling in &mut fillings {
            filling.weight += self.searched_weight(reader, &node.leanings, &filling.binding);
        }
        fillings
    }

    /// The ways of meeting an exchange's preconditions, each with the actor's desire for it.
    pub(crate) fn openings(&self, reader: &Reader<Facts>, made: Move) -> Vec<Filling> {
        let exchange = &self.program.exchanges[made.exchange];
        if exchange.business.is_some() && self.topic(made).is_none() {
            return Vec::new();
        }
        let pair = Filling { binding: made.binding(), weight: self.pair_desire(reader, made) };
        reader.through(&self.outlook(made.actor), |reader| self.fillings(reader, &exchange.root, &[pair]))
    }

    pub(crate) fn best_filling(&self, fillings: &[Filling]) -> Option<Filling> {
        let ties = self.stream("casting");
        fillings.iter().max_by_key(|f| (f.weight, self.mix_people(ties, f.binding.people()).draw())).copied()
    }

    /// The responder's own wish for the same thing from the actor, with the exchange's rules for them.
    /// Also says whether that is enough.
    pub(crate) fn response(&self, reader: &Reader<Facts>, made: Move, binding: &Binding) -> (Number, bool) {
        let exchange = &self.program.exchanges[made.exchange];
        let own = self.total(reader, made.target, exchange.responses.table, made.pair());
        let wish = self.volition_for(reader, made.exchange, (made.target, made.actor));
        let habit = self.pull_to_answer(made).map_or(Number::ZERO, |own| own.weight);
        let searched =
            reader.through(&self.outlook(made.target), |own| self.searched_weight(own, &exchange.responses, binding));
        let response = wish + own + habit + searched;
        (
            response,
            !exchange.refusable || (response >= self.program.model.settings.accept_from && !self.is_wronged(made)),
        )
    }

    pub(crate) fn best_plan(&self, reader: &Reader<Facts>, made: Move) -> Option<Plan> {
        self.plans(reader, made).into_iter().max_by(|a, b| a.ranks.cmp(&b.ranks))
    }

    /// Every outcome that a move could have now.
    pub(crate) fn plans(&self, reader: &Reader<Facts>, made: Move) -> Vec<Plan> {
        let exchange = &self.program.exchanges[made.exchange];
        if !self.is_onstage(made.actor) || !self.is_onstage(made.target) {
            return Vec::new();
        }
        let mut openings = self.openings(reader, made);
        let Some(best) = self.best_filling(&openings) else { return Vec::new() };
        if !exchange.responses.searched.is_empty() {
            // The answer depends on who the third party is, so the outcome may not bring in another.
            openings = vec![best];
        }
        let (response, accepted) = self.response(reader, made, &best.binding);
        let so_far = Plan {
            made,
            desire: best.weight,
            repeat_cost: self.repeat_cost(made),
            response,
            accepted,
            outcome: 0,
            weight: best.weight,
            binding: best.binding,
            path: Vec::new(),
            ranks: Vec::new(),
        };
        let mut plans = Vec::new();
        let ties = self.mix_people(self.stream("outcome"), [made.actor, made.target]);
        self.descend(reader, &exchange.root, &openings, &so_far, ties, &mut plans);
        plans
    }

    fn descend(
        &self,
        reader: &Reader<Facts>,
        node: &Node,
        above: &[Filling],
        so_far: &Plan,
        ties: Stream,
        plans: &mut Vec<Plan>,
    ) {
        let settings = &self.program.model.settings;
        for (at, child) in node.children.iter().enumerate() {
            if child.outcome.is_some_and(|outcome| self.program.outcomes[outcome].accepted != so_far.accepted) {
                continue;
            }
            let mut fillings =
                reader.through(&self.outlook_on(so_far.made, child), |own| self.fillings(own, child, above));
            if let Some(outcome) = child.outcome {
                fillings.retain(|filling| self.can_speak(so_far.made, outcome, &filling.binding));
            }
            let fit = self.fit(child, so_far.made.actor);
            fillings.iter_mut().for_each(|filling| filling.weight += fit);
            let Some(Filling { binding, weight }) = self.best_filling(&fillings) else { continue };
            let mut plan = Plan { binding, weight, ..so_far.clone() };
            let rank = weight + child.outcome.map_or(Number::ZERO, |outcome| self.fresh_salience(outcome));
            plan.path.push(at);
            plan.ranks.push((rank, ties.with(child.fingerprint).draw()));
            match child.outcome {
                None => self.descend(reader, child, &fillings, &plan, ties, plans),
                Some(_) if settings.intent_first && weight < Number::ZERO => {}
                Some(outcome) => plans.push(Plan { outcome, ..plan }),
            }
        }
    }

    /// A way is the actor's own choice. In an outcome the two meet, and each brings what is so of themselves.
    pub(crate) fn outlook_on(&self, made: Move, node: &Node) -> Outlook<'_> {
        let own = self.outlook(made.actor);
        if node.outcome.is_some() { own.facing(made.target) } else { own }
    }

    /// Whether everyone who has a line in an outcome is on stage, and any third party who talks in it is awake.
    fn can_speak(&self, made: Move, outcome: usize, binding: &Binding) -> bool {
        let scene = self.program.outcomes[outcome].scene;
        let mut speakers = self.program.scenes[scene].lines.iter().filter_map(|line| line.speaker);
        speakers.all(|speaker| self.is_onstage(binding.person(speaker)))
            && self.sleepers_in(scene, *binding).all(|sleeper| sleeper == made.actor || sleeper == made.target)
    }

    /// An outcome's salience, less a point for each turn until it is no longer stale.
    fn fresh_salience(&self, outcome: usize) -> Number {
        let stale_for = Step::from(self.program.model.settings.stale_turns);
        let staleness = self.last_played[outcome].map_or(0, |played| (played + stale_for - self.now()).max(0));
        self.program.outcomes[outcome].salience - Number::whole(staleness)
    }
}
