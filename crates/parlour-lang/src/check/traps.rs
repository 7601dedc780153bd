//! Warns of what is sound, but does not do what it seems to.

use parlour_model::{
    Branch, Claim, Condition, Effect, Exchange, Fact, Link, Operation, Problem, Reach, Scene, Secret, Sense, Sort, Who,
    World,
};

use super::Checker;
use crate::print::Inline;

fn is_same_fact(world: &World, one: &Fact, other: &Fact) -> bool {
    let is_mutual = || world.facts.iter().any(|fact| fact.name.text == one.name.text && fact.reach == Reach::Mutual);
    let is_in_order = one.people.iter().zip(&other.people).all(|(a, b)| a.same_as(b));
    let is_reversed = one.people.iter().rev().zip(&other.people).all(|(a, b)| a.same_as(b));
    let is_alike = one.name.text == other.name.text && one.link == other.link && one.people.len() == other.people.len();
    is_alike && (is_in_order || (is_reversed && is_mutual()))
}

fn starts(world: &World, effects: &[Effect], fact: &Fact) -> bool {
    effects
        .iter()
        .any(|effect| matches!(effect.operation, Operation::Start { .. }) && is_same_fact(world, &effect.fact, fact))
}

/// The facts that must hold, and not just may.
fn required(conditions: &[Condition]) -> Vec<(&Fact, &Condition)> {
    let mut facts = Vec::new();
    for condition in conditions.iter().filter(|condition| !condition.negated) {
        match &condition.claim {
            Claim::Fact(test) => facts.push((&test.fact, condition)),
            Claim::All(parts) => facts.extend(required(parts)),
            _ => {}
        }
    }
    facts
}

impl Checker<'_> {
    pub(super) fn traps(&mut self, world: &World) {
        for trigger in &world.triggers {
            self.out_of_earshot(&trigger.scene, &trigger.conditions, &roles_of(&trigger.conditions));
        }
        for exchange in &world.exchanges {
            self.outcomes(world, exchange, &exchange.root, &[]);
        }
        if world.knowledge.is_some() {
            self.told_too_soon(world);
            self.stock_exchanges(world);
        }
    }

    fn outcomes(&mut self, world: &World, exchange: &Exchange, branch: &Branch, above: &[Condition]) {
        let conditions = [above, &branch.conditions].concat();
        for child in branch.branches().iter().chain(branch.replies()) {
            self.outcomes(world, exchange, child, &conditions);
        }
        let Some(outcome) = branch.outcome() else { return };
        self.out_of_earshot(
            &outcome.scene,
            &conditions,
            &exchange.principals().cloned().map(Who::Role).collect::<Vec<_>>(),
        );
        // A reply goes by what its speaker knows.
        if world.knowledge.is_some() && outcome.form.is_none() {
            self.reads_the_truth(&world.mind.secrets, exchange, &outcome.scene, &branch.conditions, above);
        }
    }

    /// An outcome reads what is so of the responder, which suits their answer but not the actor's opening words.
    fn reads_the_truth(
        &mut self,
        secrets: &[Secret],
        exchange: &Exchange,
        scene: &Scene,
        own: &[Condition],
        above: &[Condition],
    ) {
        let (actor, Some(responder)) = (Who::Role(exchange.actor.clone()), exchange.target.clone().map(Who::Role))
        else {
            return;
        };
        if !scene.lines.iter().find_map(|line| line.speaker.as_ref()).is_some_and(|speaker| speaker.same_as(&actor)) {
            return;
        }
        for (fact, condition) in required(own).into_iter().filter(|(fact, _)| fact.link.is_none()) {
            let Some(secret) = secrets.iter().find(|secret| secret.name.text == fact.name.text) else { continue };
            let is_laid_open = match &fact.people[..] {
                [first] | [first, Who::Anyone] => first.same_as(&responder),
                [first, second] => first.same_as(&responder) && second.same_as(&actor) && secret.unnoticed,
                _ => false,
            };
            let is_it = |other: &Fact| other.name.text == fact.name.text;
            let is_known = required(above).iter().any(|(other, _)| is_it(other))
                || required(own)
                    .iter()
                    .any(|(other, _)| is_it(other) && matches!(other.link, Some(Link::Knows | Link::Saw)));
            let is_told = scene.disclosures.iter().any(|told| {
                told.teller.as_ref().is_some_and(|teller| teller.same_as(&responder)) && told.fact().is_none_or(is_it)
            });
            if is_laid_open && !is_known && !is_told {
                let [actor, responder] = [&actor, &responder].map(|who| Inline::default().who(who));
                let message = format!(
                    "an outcome reads the truth about {responder}, so {actor} says this whether or not they know of it"
                );
                let help = format!(
                    "write `{actor} knows {}({responder})` if they must know; if {responder} gives it away, let {responder} speak first",
                    crate::print::name(&fact.name.text)
                );
                self.report(Problem::warning(condition.span, message).help(help));
            }
        }
    }

    /// `principals` are whom a line with no `to` goes between.
    fn out_of_earshot(&mut self, scene: &Scene, conditions: &[Condition], principals: &[Who]) {
        for line in &scene.lines {
            let Some(speaker) = &line.speaker else { continue };
            let usual = principals.get(usize::from(principals.first().is_some_and(|first| first.same_as(speaker))));
            let Some(listener) = line.listener.as_ref().or(usual) else { continue };
            let is_pair = |one: &Who, other: &Who| {
                (one.same_as(speaker) && other.same_as(listener)) || (one.same_as(listener) && other.same_as(speaker))
            };
            let parts = |own: &&Condition| {
                own.negated
                    && matches!(&own.claim, Claim::Senses(who, Sense::Hearing, other, None) if is_pair(who, other))
            };
            if let Some(condition) = conditions.iter().find(parts) {
                let (inline, help) =
                    (Inline::default(), "ask for `x is near y` instead, or give the words to the `narrator`");
                let message = format!(
                    "{} cannot hear this line, since the scene is played only when `{}`",
                    inline.who(listener),
                    inline.condition(condition)
                );
                return self.report(Problem::warning(line.text.span, message).help(help));
            }
        }
    }

    /// What is told is set against the world as its scene begins, and is a lie if it is not so yet.
    fn told_too_soon(&mut self, world: &World) {
        for moment in &world.backstory {
            let Some(turns_ago) = moment.turns_ago else { continue };
            for told in &moment.scene.disclosures {
                let Some(fact) = told.fact().filter(|_| told.teller.is_some()) else { continue };
                let makers = || world.backstory.iter().filter(|other| starts(world, &other.scene.effects, fact));
                let is_earlier = |other: &&parlour_model::Moment| {
                    other.turns_ago.is_some_and(|own| own > turns_ago || (own == turns_ago && other.span < moment.span))
                };
                let is_born_so = world.characters.iter().any(|character| {
                    matches!(&fact.people[..], [Who::Character(name)] if name.text == character.name.text)
                        && character.traits.iter().any(|name| name.text == fact.name.text)
                });
                let Some(maker) = makers().next().filter(|_| !is_born_so && !makers().any(|other| is_earlier(&other)))
                else {
                    continue;
                };
                let when = if maker.turns_ago.is_none() {
                    "`at start` comes after all the backstory"
                } else {
                    "it is made so only afterwards"
                };
                let is_label = self.names.facts.get(&fact.name.text).is_some_and(|shape| shape.sort == Sort::Label);
                let effect = format!("{}{}", if is_label { "label " } else { "" }, Inline::default().fact(fact));
                let help =
                    format!("if it is meant to be true, move `{effect}` under a line `{} turns ago`", turns_ago + 1);
                self.report(Problem::warning(told.span, format!("this is told as a lie, since {when}")).help(help));
            }
        }
        let outcomes =
            world.exchanges.iter().flat_map(|exchange| exchange.root.descendants()).filter_map(Branch::outcome);
        let scenes = outcomes.map(|outcome| &outcome.scene).chain(world.triggers.iter().map(|trigger| &trigger.scene));
        for scene in scenes.chain(world.life.actions.iter().map(|action| &action.scene)) {
            for told in scene.disclosures.iter().filter(|told| {
                told.teller.is_some() && told.fact().is_some_and(|fact| starts(world, &scene.effects, fact))
            }) {
                let message =
                    "unless it was so already, this is told as a lie, since a scene's effects come after its words";
                self.report(
                    Problem::warning(told.span, message).help("tell it in a trigger that waits for it to be so"),
                );
            }
        }
    }

    /// An exchange that takes the name of one of the layer's own takes its place.
    fn stock_exchanges(&mut self, world: &World) {
        use parlour_model::Business::{Confrontation, News};
        for (name, business, line, loss) in [
            ("gossip", News, "passes on news", "nobody will pass on any news"),
            ("have_it_out", Confrontation, "confronts", "nobody will be confronted with anything"),
        ] {
            let namesake = world.exchanges.iter().find(|exchange| exchange.name.text == name);
            if let Some(own) =
                namesake.filter(|_| world.exchanges.iter().all(|exchange| exchange.business != Some(business)))
            {
                let message = format!("this name switches off the knowledge layer's own `{name}`, so {loss}");
                self.report(
                    Problem::warning(own.name.span, message)
                        .help(format!("add the line `{line}`, or choose another name")),
                );
            }
        }
    }
}

fn roles_of(conditions: &[Condition]) -> Vec<Who> {
    parlour_model::roles_in(conditions).into_iter().cloned().map(Who::Role).collect()
}
