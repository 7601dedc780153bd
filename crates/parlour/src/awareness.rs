//! What a character is aware of, after equations 12 to 14 of I²B.

use std::collections::BTreeMap;

use parlour_core::{CharacterId, Key, Pose, Space, Viewpoint};
use parlour_life::Place;
use parlour_model::Sense;
use parlour_sim::life::{Hold, Intention, Item, Resident};
use serde::{Deserialize, Serialize};

use crate::{Belief, Error, Time, Whereabouts, World};

/// Some objects of one kind, in one spot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Thing {
    /// The id of their kind.
    pub object: String,
    /// How many.
    pub count: usize,
    /// `hand`, `stowed`, `worn`, `lying` or `claimed`.
    pub hold: String,
    /// The column and the row.
    pub position: (i32, i32),
    /// From the character, across and down.
    pub direction: (i32, i32),
    /// The actions that need one.
    pub uses: Vec<String>,
}

/// Someone in sight.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Avatar {
    /// Where they are, which way they face and what they are doing.
    pub whereabouts: Whereabouts,
    /// From the character, across and down.
    pub direction: (i32, i32),
}

/// Equation 12.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Environment {
    /// Those that lie at places in sight.
    pub objects: Vec<Thing>,
    /// The nearest first.
    pub avatars: Vec<Avatar>,
    /// The time.
    pub time: Option<Time>,
}

/// What is left of a plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Plan {
    /// An order has none.
    pub goal: Option<String>,
    /// That of the goal at its root.
    pub priority: u32,
    /// In words, the next first.
    pub steps: Vec<String>,
    /// The event in which it was made.
    pub event: u64,
}

/// What a character takes to lie at their place of a kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Expectation {
    /// The id of its kind.
    pub object: String,
    /// The id of the kind of place.
    pub place: String,
    /// What they believe, which may be wrong.
    pub there: bool,
}

/// Equation 13.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct SelfAwareness {
    /// Every goal and sub-goal that they have taken up.
    pub goals: Vec<String>,
    /// The plan for each, and for an order.
    pub plans: Vec<Plan>,
    /// What they have been told.
    pub beliefs: Vec<Belief>,
    /// What they believe of objects.
    pub expectations: Vec<Expectation>,
    /// Each from 0 to 1.
    pub needs: BTreeMap<String, f64>,
    /// The scene that they are in.
    pub scene: Option<String>,
    /// Its state.
    pub state: Option<String>,
    /// What they have with them, or have claimed.
    pub objects_used: Vec<Thing>,
    /// The roles that they play.
    pub roles: Vec<String>,
    /// What their body is doing.
    pub gestures: Vec<String>,
}

/// Equation 14.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Interaction {
    /// Those in sight, the nearest first.
    pub visible: Vec<String>,
    /// Those who have arrived at the same place.
    pub in_scene: Vec<String>,
    /// What each of those is doing.
    pub actions: BTreeMap<String, String>,
    /// What they could use: their own, and what lies unclaimed where they are.
    pub objects: Vec<Thing>,
    /// The state of their scene.
    pub state: Option<String>,
    /// The column and the row.
    pub position: (i32, i32),
    /// The way that they face.
    pub orientation: (i8, i8),
}

impl World {
    pub(crate) fn resident(&self, character: &str) -> Result<(CharacterId, &Resident), Error> {
        let me = self.town().and_then(|_| self.find_character(character))?;
        Ok((me, self.simulation.life().resident(me)))
    }

    fn things<'a>(&self, items: impl IntoIterator<Item = &'a Item>, (x, y): (i32, i32), from: Pose) -> Vec<Thing> {
        let (life, mut counts) = (&self.simulation.program().model.life, BTreeMap::<_, usize>::new());
        for item in items {
            let hold = match item.hold {
                Hold::Hand => "hand",
                Hold::Stowed => "stowed",
                Hold::Worn => "worn",
                Hold::Lying(claimant) => claimant.map_or("lying", |_| "claimed"),
            };
            *counts.entry((&life.objects[item.object].name.text, hold)).or_default() += 1;
        }
        let thing = |((object, hold), count): ((&String, &str), usize)| {
            let needs = |own: &parlour_model::Handling| {
                own.object.text == *object && !matches!(own.verb, parlour_model::Verb::Makes(_))
            };
            let uses = life
                .actions
                .iter()
                .filter(|own| own.handlings.iter().any(needs))
                .map(|own| own.name.text.clone())
                .collect();
            Thing {
                object: object.clone(),
                count,
                hold: hold.to_owned(),
                position: (x, y),
                direction: (x - from.x, y - from.y),
                uses,
            }
        };
        counts.into_iter().map(thing).collect()
    }

    fn stock(&self, place: Place) -> &[Item] {
        &self.simulation.life().grounds().stocks[place.0 as usize]
    }

    /// What someone has with them, and what lies where they are with a certain claim on it.
    fn at_hand(&self, me: CharacterId, own: &Resident, claimant: Option<CharacterId>) -> Vec<Thing> {
        let (pose, lying) = (self.view().pose(me), own.place.into_iter().flat_map(|place| self.stock(place)));
        self.things(
            own.items.iter().chain(lying.filter(|own| own.hold == Hold::Lying(claimant))),
            (pose.x, pose.y),
            pose,
        )
    }

    fn scene_of(&self, own: &Resident) -> Option<(String, String)> {
        let scene = &self.simulation.program().model.institution.scenes[self.view().scene_at(own.place?)?];
        Some((
            scene.name.text.clone(),
            scene.states[self.simulation.life().grounds().scenes[own.place?.0 as usize].0].text.clone(),
        ))
    }

    /// The objects and the people that a character can see, and the time.
    pub fn environment(&self, character: &str) -> Result<Environment, Error> {
        let (me, own) = self.resident(character)?;
        let from = self.view().pose(me);
        let in_sight = |place| {
            if self.is_hosts_space() {
                return (own.place == Some(place)).then(|| self.things(self.stock(place), (from.x, from.y), from));
            }
            let seen = self
                .view()
                .terrain()
                .cells_of(place)
                .map(|(x, y)| Pose { x, y, ..from })
                .filter(|&to| self.view().terrain().reaches(Sense::Sight, from, to));
            seen.min_by_key(|&to| from.squared_distance(to))
                .map(|to| self.things(self.stock(place), (to.x, to.y), from))
        };
        let avatar = |other| {
            let whereabouts = self.whereabouts_of(other);
            Avatar { direction: (whereabouts.position.0 - from.x, whereabouts.position.1 - from.y), whereabouts }
        };
        Ok(Environment {
            objects: self
                .view()
                .terrain()
                .places()
                .filter(|&place| !self.stock(place).is_empty())
                .filter_map(in_sight)
                .flatten()
                .collect(),
            avatars: parlour_sim::space::sensed_by(self.view(), me, Sense::Sight).into_iter().map(avatar).collect(),
            time: self.time(),
        })
    }

    pub(crate) fn score_of(&self, name: &parlour_model::Name, person: CharacterId) -> f64 {
        let kind = self.simulation.program().vocabulary.fact(name);
        kind.map_or(0.0, |kind| self.view().facts().value(Key::personal(kind, person)).0.to_f64())
    }

    /// A character's own goals, plans, beliefs, scene, objects, roles and gestures.
    pub fn self_awareness(&self, character: &str) -> Result<SelfAwareness, Error> {
        let ((me, own), model) = (self.resident(character)?, &self.simulation.program().model);
        let plans = |intention: &Intention| -> Vec<_> {
            let plans = intention.frames.iter().map(|frame| Plan {
                goal: frame.goal.map(|goal| model.life.goals[goal].name.text.clone()),
                priority: intention.priority,
                steps: frame
                    .steps
                    .iter()
                    .rev()
                    .map(|&leg| parlour_sim::text::step_in_words(self.view(), leg, frame.about.or(intention.other)))
                    .collect(),
                event: frame.event.0.into(),
            });
            plans.collect()
        };
        let plans: Vec<_> = self.searching(|| Ok(own.intentions.iter().flat_map(plans).collect()))?;
        let mut expectations = Vec::new();
        for (object, place) in (0..model.life.objects.len())
            .flat_map(|object| (0..model.life.places.len()).map(move |place| (object, place)))
        {
            let there = parlour_sim::knowledge::expects(self.view(), me, object, place);
            if there
                || parlour_sim::knowledge::findings(self.view(), me)
                    .iter()
                    .any(|own| (own.object, own.place) == (object, place))
            {
                expectations.push(Expectation {
                    object: model.life.objects[object].name.text.clone(),
                    place: model.life.places[place].name.text.clone(),
                    there,
                });
            }
        }
        let (scene, state) = self.scene_of(own).unzip();
        Ok(SelfAwareness {
            goals: plans.iter().filter_map(|plan| plan.goal.clone()).collect(),
            beliefs: self.beliefs(character)?,
            needs: model
                .facts
                .iter()
                .filter(|own| own.fills.is_some())
                .map(|own| (own.name.text.clone(), self.score_of(&own.name, me)))
                .collect(),
            objects_used: self.at_hand(me, own, Some(me)),
            roles: self.whereabouts_of(me).roles,
            gestures: self.body(character)?.gesture.into_iter().collect(),
            plans,
            expectations,
            scene,
            state,
        })
    }

    /// Whom and what a character could deal with now.
    pub fn interaction(&self, character: &str) -> Result<Interaction, Error> {
        let ((me, own), simulation) = (self.resident(character)?, &self.simulation);
        let is_with_them = |&other: &CharacterId| {
            other != me
                && !simulation.view().is_asleep(me)
                && own.place.is_some()
                && simulation.life().resident(other).place == own.place
        };
        let (visible, in_scene): (_, Vec<_>) = (
            parlour_sim::space::sensed_by(simulation.view(), me, Sense::Sight),
            simulation.view().cast().filter(is_with_them).collect(),
        );
        let (pose, ids) =
            (simulation.view().pose(me), |people: &[CharacterId]| people.iter().map(|&own| self.id_of(own)).collect());
        Ok(Interaction {
            actions: visible
                .iter()
                .chain(&in_scene)
                .map(|&other| self.whereabouts_of(other))
                .filter_map(|own| Some((own.id, own.action?)))
                .collect(),
            visible: ids(&visible),
            in_scene: ids(&in_scene),
            objects: self.at_hand(me, own, None),
            state: self.scene_of(own).map(|own| own.1),
            position: (pose.x, pose.y),
            orientation: pose.facing,
        })
    }
}
