//! What a host can ask of a world. Asking changes nothing.

use std::collections::BTreeMap;

use parlour_core::{CharacterId, Presence, Viewpoint};
use parlour_rules::Evidence;
use parlour_sim::Plan;
use serde::{Deserialize, Serialize};

use crate::event::plain_number;
use crate::{Error, Ground, World};

/// A member of the cast.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Character {
    /// Their name in the source, by which the host names them.
    pub id: String,
    /// What the story calls them.
    pub name: String,
    /// The author's description.
    pub about: Option<String>,
    /// They act only when the host says so.
    pub player: bool,
    /// They take no part in exchanges for now.
    pub offstage: bool,
    /// They neither act, feel nor answer.
    #[serde(default)]
    pub dead: bool,
}

/// An exchange that the world has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Exchange {
    /// Its name in the source.
    pub id: String,
    /// What a menu would call it.
    pub name: String,
    /// It is done to another character, and not alone.
    pub directed: bool,
    /// Nobody chooses it, and it is there for `bark`.
    #[serde(default)]
    pub bark: bool,
}

/// How much one character wants something of another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Volition {
    /// Who wants it.
    pub from: String,
    /// Of whom. It equals `from` for oneself.
    pub to: String,
    /// Such as `start dating`, `trust up`, or `their trust down` when the fact is the other person's.
    pub intent: String,
    /// The sum of the considerations. Below zero, they would rather not.
    #[serde(serialize_with = "plain_number")]
    pub weight: f64,
}

/// An exchange that a character could do now, and one way in which it could turn out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Choice {
    /// The exchange's id.
    pub exchange: String,
    /// Who would do it.
    pub actor: String,
    /// To whom. It equals `actor` for an action on oneself.
    pub target: String,
    /// How much the actor wants the exchange.
    #[serde(serialize_with = "plain_number")]
    pub desire: f64,
    /// The desire, less the cost of having done the same lately. Characters choose by this.
    #[serde(serialize_with = "plain_number")]
    pub score: f64,
    /// The sum of the other's reasons to accept.
    #[serde(serialize_with = "plain_number")]
    pub response: f64,
    /// How it would be answered.
    pub accepted: bool,
    /// The outcome's name or, if it has none, its id.
    pub outcome: String,
    /// The desire, with the rules of the outcome and of the ways that lead to it.
    #[serde(serialize_with = "plain_number")]
    pub weight: f64,
    /// Who would fill each role, third parties included.
    pub roles: BTreeMap<String, String>,
}

/// A story goal, and how near it is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Goal {
    /// Its name in the source.
    pub id: String,
    /// What the story calls it.
    pub name: String,
    /// The author's description.
    pub about: Option<String>,
    /// The character whose goal it is, if it is not everyone's.
    pub player: Option<String>,
    /// What must hold at once.
    pub needs: Vec<Need>,
    /// All its needs hold now, or did before its deadline.
    pub won: bool,
    /// The step by which it must be won, if there is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deadline: Option<i64>,
    /// That has passed, and it was not won.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lost: bool,
}

/// One part of a goal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Need {
    /// The author's words for it.
    pub text: String,
    /// It holds now.
    pub met: bool,
}

pub(crate) fn plain(text: &parlour_model::Text) -> String {
    text.as_plain().unwrap_or_default().to_owned()
}

impl World {
    /// The cast, in the author's order.
    pub fn characters(&self) -> Vec<Character> {
        let roster = self.view().roster();
        let describe = |id: CharacterId| {
            let (person, standing) = (roster.person(id), roster.standing(id));
            Character {
                id: person.id.to_string(),
                name: person.called.to_string(),
                about: self.description_of(id),
                player: standing.player,
                offstage: standing.presence == Presence::Offstage,
                dead: standing.is_dead,
            }
        };
        self.view().cast().map(describe).collect()
    }

    pub(crate) fn description_of(&self, person: CharacterId) -> Option<String> {
        let (model, template) = (&self.simulation.program().model, self.view().roster().person(person).template);
        let about = match model.characters.get(person.index()) {
            Some(written) => written.about.as_ref(),
            None => template.and_then(|at| model.population.archetypes[at as usize].about.as_ref()),
        };
        about.map(plain)
    }

    /// What the story calls a character, even one who has left, or a thing, a place, a group or a guise.
    pub fn name_of(&self, character: &str) -> Option<&str> {
        self.view().roster().find_named(character).map(|found| self.view().roster().name(found))
    }

    /// What the next step would do, if anything.
    pub fn upcoming(&self) -> Result<Option<Choice>, Error> {
        Ok(self.checked(self.simulation.upcoming())?.map(|plan| self.choice(&plan)))
    }

    /// The exchanges that can be played.
    pub fn exchanges(&self) -> Vec<Exchange> {
        let program = self.simulation.program();
        let describe = |exchange: &parlour_sim::Exchange| {
            let written = &program.model.exchanges[exchange.source];
            Exchange {
                id: written.name.text.clone(),
                name: plain(&written.called),
                directed: exchange.directed,
                bark: exchange.is_bark,
            }
        };
        program.exchanges.iter().map(describe).collect()
    }

    /// The facts that have a character as their first person and are not at their usual value.
    pub fn facts_about(&self, character: &str) -> Result<Vec<Ground>, Error> {
        let (character, facts) = (self.find_character(character)?, self.view().facts());
        let own = facts.cells_of(character).filter_map(|(key, _)| Evidence::of(facts, key));
        let unusual = own.filter(|own| own.value != facts.kind(own.key.kind).usually);
        Ok(self.grounds(&unusual.collect::<Vec<_>>()))
    }

    /// What a character wants of whom, the strongest first. Volitions of zero are left out.
    pub fn volitions(&self, character: &str) -> Result<Vec<Volition>, Error> {
        let mut volitions = self.checked(self.simulation.decider().volitions(self.find_character(character)?))?;
        volitions.retain(|volition| !self.view().is_dead(volition.from));
        volitions.sort_by_key(|volition| std::cmp::Reverse(volition.weight));
        let describe = |volition: parlour_sim::Volition| Volition {
            from: self.id_of(volition.from),
            to: self.id_of(volition.to),
            intent: self.intent_text(self.simulation.program().intents[volition.intent]),
            weight: volition.weight.to_f64(),
        };
        Ok(volitions.into_iter().map(describe).collect())
    }

    /// A character's prospective memory: each exchange that they could do now, to `target` or to anyone, the most
    /// wanted first, with the outcome that it would have. [`World::why_not`] gives the reasons for any of them.
    pub fn choices(&self, actor: &str, target: Option<&str>) -> Result<Vec<Choice>, Error> {
        self.options(actor, target, false)
    }

    /// Like [`World::choices`], with every outcome that fits and not just the most salient.
    pub fn outcomes(&self, actor: &str, target: Option<&str>) -> Result<Vec<Choice>, Error> {
        self.options(actor, target, true)
    }

    /// What a character would do if it were their turn, to `target` or to anyone.
    pub fn next_move(&self, actor: &str, target: Option<&str>) -> Result<Option<Choice>, Error> {
        let (actor, targets) = self.actor_and_targets(actor, target)?;
        Ok(self.checked(self.simulation.decider().preference(actor, targets))?.map(|plan| self.choice(&plan)))
    }

    /// The story goals, and how near each is.
    pub fn goals(&self) -> Result<Vec<Goal>, Error> {
        let mut goals = Vec::new();
        for (at, goal) in self.simulation.program().model.story_goals.iter().enumerate() {
            let mut needs = Vec::new();
            for need in &goal.needs {
                let obstacle = self.checked(self.view().test(&need.conditions, need.text.span))?;
                needs.push(Need { text: plain(&need.text), met: obstacle.is_none() });
            }
            goals.push(Goal {
                id: goal.name.text.clone(),
                name: plain(&goal.called),
                about: goal.about.as_ref().map(plain),
                player: goal.player.as_ref().map(|player| player.text.clone()),
                won: if goal.within.is_some() {
                    self.view().course().won.contains(&at)
                } else {
                    needs.iter().all(|need| need.met)
                },
                deadline: goal.within.map(i64::from),
                lost: parlour_sim::plots::is_lost(self.view(), at),
                needs,
            });
        }
        Ok(goals)
    }

    fn actor_and_targets(&self, actor: &str, target: Option<&str>) -> Result<(CharacterId, Vec<CharacterId>), Error> {
        let (actor, target) =
            (self.find_character(actor)?, target.map(|target| self.find_character(target)).transpose()?);
        Ok((actor, target.map_or_else(|| self.simulation.decider().company(actor), |target| vec![target])))
    }

    fn options(&self, actor: &str, target: Option<&str>, every: bool) -> Result<Vec<Choice>, Error> {
        let (actor, targets) = self.actor_and_targets(actor, target)?;
        let mut plans = self.checked(self.simulation.decider().options(actor, targets, every))?;
        plans.sort_by_key(|plan| std::cmp::Reverse((plan.score(), plan.weight)));
        Ok(plans.iter().map(|plan| self.choice(plan)).collect())
    }

    fn choice(&self, plan: &Plan) -> Choice {
        let program = self.simulation.program();
        let outcome = &program.outcomes[plan.outcome];
        Choice {
            exchange: program.exchange_name(plan.made.exchange).to_owned(),
            actor: self.id_of(plan.made.actor),
            target: self.id_of(plan.made.target),
            desire: plan.desire.to_f64(),
            score: plan.score().to_f64(),
            response: plan.response.to_f64(),
            accepted: plan.accepted,
            outcome: outcome.name.clone().unwrap_or_else(|| outcome.id.clone()),
            weight: plan.weight.to_f64(),
            roles: self.roles(&program.scenes[outcome.scene].credit.roles, &plan.binding),
        }
    }
}
