//! What a character knows as they answer: the properties, sets and conditions that their AIML can reach.

use parlour_core::{CharacterId, Key, KindId, Viewpoint};
use parlour_model::{Emotion, Link, Name, Number, Problem, Sense};
use parlour_rules::Binding;
use parlour_sim::PlanStep;
use parlour_sim::life::{Frame, Intention, foremost};
use parlour_talk::{Deed, Host, simplified};

use super::english::{Names, epithet, shapes};
use crate::World;

/// Lists are cut to this many, which is as many as anyone would name.
const MOST_NAMED: usize = 4;
/// Fainter feelings go unmentioned.
pub(super) const NOTICEABLE: Number = Number::from_thousandths(100);

pub(super) struct Wits<'a> {
    pub world: &'a mut World,
    pub me: CharacterId,
    pub speaker: CharacterId,
    /// How the last `<do>` turned out.
    pub outcome: &'static str,
    pub fault: Option<Problem>,
    names: &'a Names,
}

impl<'a> Wits<'a> {
    pub fn new(world: &'a mut World, names: &'a Names, me: CharacterId, speaker: CharacterId) -> Self {
        Self { world, me, speaker, outcome: "", fault: None, names }
    }

    pub fn person(&self, words: &str) -> Option<CharacterId> {
        self.names.person(words)
    }

    fn name(&self, person: CharacterId) -> String {
        self.world.view().roster().name(person).to_owned()
    }

    fn called(&self, link: Link, name: &Name) -> Option<String> {
        let program = self.world.simulation.program();
        Some(program.lexicon.kind_name(program.vocabulary.link(link, name).ok()?).to_owned())
    }

    /// Everything of the sort that a set holds, in the model's order, and the link by which each is called.
    fn members(&self, set: &str) -> Option<(Vec<&Name>, Link)> {
        let model = &self.world.simulation.program().model;
        Some(match set {
            "place" => (model.life.places.iter().map(|own| &own.name).collect(), Link::At),
            "object" => (model.life.objects.iter().map(|own| &own.name).collect(), Link::Carries),
            "action" => (model.life.actions.iter().map(|own| &own.name).collect(), Link::Doing),
            "topic" => (model.opinions.topics.iter().map(|own| &own.name).collect(), Link::Opinion),
            _ => return None,
        })
    }

    /// The one that some words name, by its id or by what it is called.
    pub fn find(&self, set: &str, words: &str) -> Option<(usize, &Name)> {
        let ((names, link), words) = (self.members(set)?, simplified(words));
        let is_it = |name: &&Name| {
            simplified(&name.text) == words || self.called(link, name).is_some_and(|own| simplified(&own) == words)
        };
        names.into_iter().enumerate().find(|own| is_it(&own.1))
    }

    fn number(&self, kind: KindId) -> Number {
        self.world.view().facts().value(Key::personal(kind, self.me)).0
    }

    fn intention(&self, person: CharacterId) -> Option<&Intention> {
        let all = &self.world.simulation.life().resident(person).intentions;
        foremost(all).map(|at| &all[at])
    }

    fn in_sight(&self) -> Vec<CharacterId> {
        self.world
            .town()
            .map(|_| parlour_sim::space::sensed_by(self.world.view(), self.me, Sense::Sight))
            .unwrap_or_default()
    }

    fn listed(&self, words: impl IntoIterator<Item = String>, last: &str) -> String {
        let mut words: Vec<_> = words.into_iter().take(MOST_NAMED).collect();
        let end = words.pop().unwrap_or_default();
        if words.is_empty() { end } else { format!("{} {last} {end}", words.join(", ")) }
    }

    /// What can be seen of someone: themselves, or anyone in sight.
    fn of_person(&self, name: &str, person: CharacterId) -> Option<String> {
        let (simulation, is_seen) = (&self.world.simulation, || person == self.me || self.in_sight().contains(&person));
        let (program, resident) = (simulation.program(), || {
            (simulation.program().town.is_some() && is_seen()).then(|| simulation.life().resident(person))
        });
        let life = &program.model.life;
        match name {
            "name" => Some(self.name(person)),
            "age" => program
                .lives
                .as_ref()
                .map(|rules| parlour_sim::lives::age_of(simulation.view(), rules, person).to_string()),
            "role" if let Some(epithet) = epithet(simulation.view(), person) => Some(epithet.to_owned()),
            "role" => {
                let called = |name: &Name| {
                    program.vocabulary.fact(name).ok().map(|kind| (kind, program.lexicon.kind_name(kind)))
                };
                let traits = program
                    .model
                    .characters
                    .get(person.index())
                    .into_iter()
                    .flat_map(|own| &own.traits)
                    .filter_map(called);
                let mut trades = traits.filter(|&(kind, name)| {
                    shapes::is_trade(name) && parlour_sim::knowledge::is_common(simulation.view(), kind)
                });
                simulation
                    .view()
                    .roles_held(person)
                    .find_map(called)
                    .or_else(|| trades.next())
                    .map(|(_, name)| name.to_owned())
            }
            "seen" => resident().map(|_| self.name(person)),
            "place" => self.called(Link::At, &life.places[self.world.view().kind_of(resident()?.place?)].name),
            "doing" => {
                self.called(Link::Doing, &life.actions[resident()?.intentions.iter().find_map(Intention::action)?].name)
            }
            "may" => {
                let open = simulation
                    .actor(person)
                    .map_or_else(Vec::new, |actor| actor.open_actions(self.me))
                    .into_iter()
                    .filter_map(|at| self.called(Link::Doing, &life.actions[at].name));
                Some(
                    self.listed(
                        open.fold(Vec::new(), |mut all, own| {
                            all.extend((!all.contains(&own)).then_some(own));
                            all
                        })
                        .into_iter()
                        .take(3),
                        "or",
                    ),
                )
            }
            "grounds" => {
                let key = Key { kind: program.vocabulary.relations?[0], first: self.me, second: person };
                Some(simulation.historian().to(self.speaker).grounds_for(self.me, key).text)
            }
            _ => None,
        }
    }

    fn of_plans(&self, name: &str) -> Option<String> {
        let (simulation, intention) = (&self.world.simulation, self.intention(self.me)?);
        let in_words = |leg: PlanStep| parlour_sim::text::step_in_words(simulation.view(), leg, intention.whom());
        // Outside the innermost frame, the leg in hand is the sub-goal itself.
        let mut ahead = intention
            .frames
            .iter()
            .rev()
            .flat_map(|frame: &Frame| frame.steps.iter().rev().skip(1))
            .map(|&leg| in_words(leg));
        let (step, goal) =
            (intention.step().map(in_words), intention.goal().map(|goal| in_words(PlanStep::Pursue(goal))));
        match name {
            "goal" => goal,
            "step" => step.filter(|own| Some(own) != goal.as_ref()),
            "next" => ahead.find(|own| Some(own) != step.as_ref()),
            _ => intention
                .frames
                .first()
                .map(|frame| simulation.historian().to(self.speaker).motive(self.me, frame.event).text),
        }
    }

    /// Their strongest feeling of those that they let show.
    fn of_feelings(&self, name: &str) -> Option<String> {
        let simulation = &self.world.simulation;
        let emotions = simulation.program().emotions.as_ref()?;
        let shown = (0..Emotion::ALL.len())
            .map(|at| (self.number(emotions.shows[at]), at))
            .filter(|own| own.0 >= NOTICEABLE)
            .max();
        match name {
            "mood" => self.world.feelings(&self.world.id_of(self.me)).ok()?.mood.name,
            "feeling" => Some(parlour_sim::text::emotion_in_words(simulation.view(), Emotion::ALL[shown?.1])),
            _ => {
                let key = Key::personal(emotions.feels[shown?.1], self.me);
                (self.number(key.kind) > Number::ZERO)
                    .then(|| simulation.historian().to(self.speaker).grounds_for(self.me, key).text)
            }
        }
    }

    fn of_things(&self, name: &str, of: &str) -> Option<String> {
        let (id, life) = (self.world.id_of(self.me), &self.world.simulation.program().model.life);
        let called = |set, link, id: &str| self.called(link, self.find(set, id)?.1);
        let mut in_sight = self.world.environment(&id).ok()?.objects;
        in_sight.sort_by_key(|own| own.direction.0.pow(2) + own.direction.1.pow(2));
        let own = self.world.self_awareness(&id).ok()?.objects_used;
        let mut things = own.iter().chain(&in_sight);
        match name {
            "thing" => called("object", Link::Carries, &things.next()?.object),
            "carrying" => Some(
                self.listed(
                    own.iter()
                        .filter(|own| own.hold != "claimed")
                        .filter_map(|own| called("object", Link::Carries, &own.object)),
                    "and",
                ),
            ),
            _ => {
                let (object, makes) = (self.find("object", of)?.1, name == "making");
                let handles = |own: &parlour_model::Handling| {
                    own.object.text == object.text && matches!(own.verb, parlour_model::Verb::Makes(_)) == makes
                };
                let mut actions: Vec<_> = life.actions.iter().filter(|own| own.handlings.iter().any(handles)).collect();
                // What a thing is used for says more than that it can be picked up or put down.
                actions.sort_by_key(|own| {
                    !own.handlings.iter().any(|each| {
                        handles(each) && matches!(each.verb, parlour_model::Verb::Uses | parlour_model::Verb::UsesUp)
                    })
                });
                self.called(Link::Doing, &actions.first()?.name)
            }
        }
    }

    fn view(&self, link: Link, of: &str) -> Option<String> {
        let (program, topic) = (self.world.simulation.program(), self.find("topic", of)?.1);
        let value = self.number(program.vocabulary.link(link, topic).ok()?).to_f64();
        Some(program.lexicon.label(program.vocabulary.scale_of(topic)?, value).to_owned())
    }
}

impl Host for Wits<'_> {
    fn property(&self, name: &str, of: &str) -> Option<String> {
        let simulation = &self.world.simulation;
        match name {
            "listener" => Some(self.name(self.speaker)),
            "world" => self.world.title().map(str::to_owned),
            "outcome" => Some(self.outcome.to_owned()),
            "time" => self.world.time().map(|own| own.to_string()),
            "year" => self.world.year().map(|year| year.to_string()),
            "asleep" => {
                self.world.town().ok().filter(|_| simulation.view().pose(self.me).asleep).map(|_| "yes".to_owned())
            }
            "scene" | "state" => simulation
                .life()
                .scene_and_state(simulation.view(), self.me)
                .map(|own| own[usize::from(name == "state")].replace('_', " ")),
            "nearest" => self.in_sight().into_iter().find(|&own| own != self.speaker).map(|own| self.name(own)),
            "nearby" => {
                let company =
                    if self.world.town().is_ok() { self.in_sight() } else { simulation.decider().company(self.me) };
                Some(self.listed(
                    company.into_iter().filter(|own| ![self.me, self.speaker].contains(own)).map(|own| self.name(own)),
                    "and",
                ))
            }
            "goal" | "step" | "next" | "motive" => self.of_plans(name),
            "mood" | "feeling" | "cause" => self.of_feelings(name),
            "thing" | "carrying" | "use" | "making" => self.of_things(name, of),
            "topic" => self.called(Link::Opinion, self.find("topic", of)?.1),
            "opinion" => self.view(Link::Opinion, of),
            "attitude" => self.view(Link::Attitude, of),
            _ => self.of_person(name, if of.is_empty() { self.me } else { self.person(of)? }),
        }
    }

    fn is_member(&self, set: &str, words: &str) -> bool {
        if set == "person" { self.person(words).is_some() } else { self.find(set, words).is_some() }
    }

    fn holds(&self, conditions: &str, of: &str) -> bool {
        let third = (!of.is_empty()).then(|| self.person(of));
        let people = Binding::of([self.me, self.speaker].into_iter().chain(third.flatten()));
        third != Some(None)
            && self
                .world
                .glossary()
                .conditions(conditions)
                .is_ok_and(|own| self.world.view().takes_to_hold(&own, people))
    }

    fn act(&mut self, deed: Deed) -> String {
        self.carry_out(deed)
    }

    fn now(&self) -> Option<i64> {
        self.world.time().map(|own| 60 * ((own.day - 1) * 24 * 60 + i64::from(own.minute)))
    }
}
