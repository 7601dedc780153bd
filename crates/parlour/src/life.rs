//! The time, the map and people's whereabouts, as a host sees them.

use std::fmt;

use parlour_core::{CharacterId, Key, Value, Viewpoint};
use parlour_model::Tile;
use parlour_sim::Town;
use parlour_sim::life::{Hold, Intention, foremost};
use serde::{Deserialize, Serialize};

use crate::{Error, World};

/// A time on a world's own clock.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Time {
    /// Counted from 1.
    pub day: i64,
    /// From midnight.
    pub minute: u32,
    /// How many steps a whole day takes.
    pub steps_a_day: u32,
    /// How many a second of play should take.
    pub steps_a_second: f64,
}

/// A map, with all its copies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Map {
    /// From the top. A cell is `#` for a wall, `~` for water or `.` for open ground.
    pub rows: Vec<String>,
    /// Every place on it.
    pub places: Vec<Place>,
}

/// One home, one market.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Place {
    /// The id of its kind.
    pub kind: String,
    /// What the story calls it.
    pub name: String,
    /// Each as a column and a row.
    pub cells: Vec<(i32, i32)>,
    /// The game's own name for it, if the game added it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// In the host's space: its area.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub area: Option<String>,
}

/// Where someone is, and what they are about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Whereabouts {
    /// Theirs.
    pub id: String,
    /// The column and the row.
    pub position: (i32, i32),
    /// The way that they face, as a step across and down.
    pub facing: (i8, i8),
    /// They are on their way somewhere.
    pub moving: bool,
    /// The roles that they play.
    pub roles: Vec<String>,
    /// The kind of place at which they have arrived.
    pub place: Option<String>,
    /// That place's id, if the game added it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place_id: Option<String>,
    /// In the host's space: their area, unless they are nowhere.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub area: Option<String>,
    /// Their foremost goal. Under orders, they have none.
    pub goal: Option<String>,
    /// They have an order to carry out.
    pub under_orders: bool,
    /// The action that is under way.
    pub action: Option<String>,
    /// The kinds of object that they have with them and do not wear, whatever is in their hand first.
    pub carries: Vec<String>,
    /// They do nothing else, and notice nothing.
    pub asleep: bool,
}

/// How someone holds themself. Each part is absent while it is at rest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Body {
    /// The strongest that they show, from which the next three come.
    pub emotion: Option<String>,
    /// Such as `scowl`.
    pub face: Option<String>,
    /// Such as `slumped`.
    pub posture: Option<String>,
    /// Such as `point`.
    pub gesture: Option<String>,
    /// Whom they look at.
    pub gaze: Option<String>,
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:02}:{:02}", self.minute / 60, self.minute % 60)
    }
}

impl World {
    pub(crate) fn town(&self) -> Result<&Town, Error> {
        self.simulation
            .program()
            .town
            .as_ref()
            .ok_or_else(|| Error::Request("this world does not run in real time".to_owned()))
    }

    /// The time now, in a world that runs in real time.
    pub fn time(&self) -> Option<Time> {
        self.time_at(self.now())
    }

    /// The time at a step, such as an event's.
    pub fn time_at(&self, step: i64) -> Option<Time> {
        let clock = self.simulation.program().model.settings.clock?;
        let (day, minute) = clock.time(step);
        Some(Time { day, minute, steps_a_day: clock.steps_a_day, steps_a_second: clock.steps_a_second.to_f64() })
    }

    /// The first step of a time of day, where days count from 1 and `minute` from midnight.
    pub fn step_at(&self, day: u32, minute: u32) -> Result<i64, Error> {
        let turns = || Error::Request("this world does not run in real time".to_owned());
        if minute >= 1440 {
            return Err(Error::Request(format!("a day has the minutes 0 to 1439, and not {minute}")));
        }
        Ok(self.simulation.program().model.settings.clock.ok_or_else(turns)?.step_at(day, minute))
    }

    pub(crate) fn actor(&self, character: &str) -> Result<parlour_sim::life::Actor<'_>, Error> {
        let found = self.town().and_then(|_| self.find_character(character))?;
        self.simulation.actor(found).ok_or_else(|| Error::Request("this world has no map".to_owned()))
    }

    /// The map as it stands, with every place. The host's space has places and no rows.
    pub fn map(&self) -> Result<Map, Error> {
        let (town, program) = (self.town()?, self.simulation.program());
        let (width, height) = self.view().terrain().size();
        let letter = |cell| match self.view().terrain().tile(cell) {
            Tile::Ground => '.',
            Tile::Wall => '#',
            Tile::Water => '~',
        };
        let place = |place| Place {
            kind: program.model.life.places[self.view().kind_of(place)].name.text.clone(),
            name: program.lexicon.kind_name(town.place_fact(self.view().kind_of(place))).to_owned(),
            cells: self.view().terrain().cells_of(place).collect(),
            id: self.place_id(place),
            area: self.area_name(self.view().space().area_of(place)),
        };
        Ok(Map {
            rows: (0..height).map(|y| (0..width).map(|x| letter((x, y))).collect()).collect(),
            places: self.view().terrain().places().map(place).collect(),
        })
    }

    /// Where everyone is, and what they are doing.
    pub fn whereabouts(&self) -> Result<Vec<Whereabouts>, Error> {
        self.town()?;
        Ok(self.view().cast().map(|person| self.whereabouts_of(person)).collect())
    }

    /// Only the cells, in the order of [`World::characters`]. It is cheap enough for every frame.
    pub fn positions(&self) -> Result<Vec<(i32, i32)>, Error> {
        self.town()?;
        Ok(self.view().cast().map(|person| self.view().pose(person)).map(|pose| (pose.x, pose.y)).collect())
    }

    pub(crate) fn whereabouts_of(&self, person: CharacterId) -> Whereabouts {
        let (program, pose, own) =
            (self.simulation.program(), self.view().pose(person), &self.simulation.life().resident(person));
        let (life, first) = (&program.model.life, foremost(&own.intentions).map(|at| &own.intentions[at]));
        let plays = |role: &&_| {
            program
                .vocabulary
                .fact(role)
                .is_ok_and(|kind| self.view().facts().value(Key::personal(kind, person)) == Value::TRUE)
        };
        let mut items: Vec<_> = own
            .items
            .iter()
            .filter(|own| own.hold != Hold::Worn)
            .map(|own| (own.hold != Hold::Hand, own.object))
            .collect();
        items.sort_unstable();
        let is_first = |(at, own): &(usize, &(bool, usize))| items[..*at].iter().all(|earlier| earlier.1 != own.1);
        Whereabouts {
            carries: items
                .iter()
                .enumerate()
                .filter(is_first)
                .map(|(_, own)| life.objects[own.1].name.text.clone())
                .collect(),
            asleep: pose.asleep,
            place_id: own.place.and_then(|place| self.place_id(place)),
            area: self.area_name(pose.room.area()),
            id: self.id_of(person),
            position: (pose.x, pose.y),
            facing: pose.facing,
            moving: own.intentions.iter().any(|own| own.progress.target.is_some()),
            roles: program.model.institution.roles.iter().filter(plays).map(|role| role.text.clone()).collect(),
            place: own.place.map(|place| life.places[self.view().kind_of(place)].name.text.clone()),
            goal: first.and_then(Intention::goal).map(|goal| life.goals[goal].name.text.clone()),
            under_orders: first.is_some_and(|own| own.goal().is_none()),
            action: first
                .into_iter()
                .chain(&own.intentions)
                .find_map(Intention::action)
                .map(|action| life.actions[action].name.text.clone()),
        }
    }

    /// A character's face, posture, gesture and gaze.
    pub fn body(&self, character: &str) -> Result<Body, Error> {
        let body = self.searching(|| Ok(self.actor(character)?.body()))?;
        let [face, posture, gesture] = body.channels.map(|own| own.map(str::to_owned));
        Ok(Body {
            emotion: body.emotion.map(|own| own.name().to_owned()),
            face,
            posture,
            gesture,
            gaze: body.gaze.map(|own| self.id_of(own)),
        })
    }
}
