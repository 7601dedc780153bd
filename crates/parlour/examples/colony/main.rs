//! A colony game that keeps its own map and clock. Walls go up, a child is born and someone dies.
//!
//! `cargo run -p parlour --example colony` plays it, and `docs/your-game.md` explains it.

mod land;

use std::collections::BTreeMap;

use land::{Cell, Land};
use parlour::{
    Bundle, Errand, Error, Event, EventKind, Incident, Locations, NewPlace, Newcomer, Options, Outcome, World,
};

/// The game has a frame for each minute, from 6:00, and the world a step.
const DAY: u32 = 24 * 60;
const FIRE: Cell = (0, 0);
const FIELD: Cell = (-9, 4);
const HUT: Cell = (7, -5);

#[derive(Default)]
struct Colonist {
    cell: Cell,
    /// The action in hand, and the frames that it has had.
    work: (u64, u32),
}

struct Game {
    world: World,
    land: Land,
    colonists: BTreeMap<String, Colonist>,
    log: Vec<String>,
}

impl Game {
    fn new(seed: u64) -> Result<Self, Error> {
        let files = Bundle::new().with("colony.parlour", include_str!("colony.parlour"));
        let mut world = World::load(&files, &Options::new().seed(seed))?;
        world.take_space()?;
        world.set_navigation(true)?;
        world.set_budget(500)?;
        world.subscribe(Some(&[
            EventKind::Exchange,
            EventKind::Told,
            EventKind::Raised,
            EventKind::Arrival,
            EventKind::Death,
        ]))?;
        let colonists = world.characters().into_iter().map(|person| (person.id, Colonist::default())).collect();
        Ok(Self { world, land: Land::default(), colonists, log: Vec::new() })
    }

    fn frame(&mut self) -> Result<(), Error> {
        for errand in self.world.errands()? {
            if let Some(outcome) = self.work_at(&errand) {
                self.world.report(errand.id, outcome)?;
            }
        }
        let cells = || self.colonists.values().map(|colonist| colonist.cell);
        let rooms = cells().map(|cell| self.land.room_at(cell));
        let points = cells().map(|(x, y)| (x.into(), y.into()));
        self.world.locate(Locations::of(self.colonists.keys()).rooms(rooms).coordinates(points))?;
        let events = self.world.step()?;
        self.tell(events);
        Ok(())
    }

    /// One frame of a walk or an action that the engine has asked for. It gives the outcome once there is one.
    fn work_at(&mut self, errand: &Errand) -> Option<Outcome> {
        let colonist = self.colonists.get_mut(&errand.character)?;
        if let Some(steps) = errand.steps {
            let done = if colonist.work.0 == errand.id { colonist.work.1 + 1 } else { 1 };
            colonist.work = (errand.id, done);
            return (done >= steps).then_some(Outcome::Done);
        }
        let goal = match (errand.place_id.as_deref(), errand.place.as_deref()) {
            (Some("first hut"), _) => HUT,
            (_, Some("field")) => FIELD,
            // Whoever has no hut sleeps by the fire.
            _ => FIRE,
        };
        let Some(next) = self.land.step_toward(colonist.cell, goal) else { return Some(Outcome::Failed) };
        colonist.cell = next;
        (next == goal).then_some(Outcome::Done)
    }

    fn build_hut(&mut self) -> Result<(), Error> {
        self.land.build_hut(HUT);
        self.world.add_place(NewPlace::new("first hut", "hut"))?;
        self.world.give_place("first hut", &["Ada", "Bram"])?;
        self.note("The first hut has its walls, and goes to Ada and Bram.");
        Ok(())
    }

    fn deliver_any_baby(&mut self) -> Result<(), Error> {
        if self.world.holds("expecting(Ada) or expecting(Bram)")? {
            self.world.set("not expecting(Ada), not expecting(Bram)")?;
            let events = self.world.add(Newcomer::new("Fen").template("baby").parents(["Ada", "Bram"]))?;
            self.colonists.insert("Fen".to_owned(), Colonist { cell: HUT, ..Colonist::default() });
            self.tell(events);
        }
        Ok(())
    }

    /// The game's own combat would decide these. Parlour is told only how it came out.
    fn wolf_attack(&mut self) -> Result<(), Error> {
        for incident in [
            Incident::new("rescued", "Cora").target("Dov").seen_by(["Bram"]),
            Incident::new("mauled", "Edda").effects("dead(Edda)").seen_by(["Cora", "Dov"]),
        ] {
            let events = self.world.raise(incident)?;
            self.tell(events);
        }
        Ok(())
    }

    /// What the player sees on pointing at someone.
    fn show_tooltip(&mut self, id: &str, about: &str) -> Result<(), Error> {
        let (bark, regard) = (self.world.bark(id, None)?, self.world.regard(id, about, None)?);
        self.log.push(format!("\n{id}: \"{}\"", bark.map(|line| line.text).unwrap_or_default()));
        self.log.push(format!("  Likes {about} {:+.2}", regard.value));
        self.log.extend(regard.shares.iter().map(|share| format!("    {share}")));
        Ok(())
    }

    fn note(&mut self, text: &str) {
        let time = self.world.time().map(|time| format!("Day {}, {time}", time.day));
        self.log.push(format!("{}  {text}", time.unwrap_or_default()));
    }

    fn tell(&mut self, events: Vec<Event>) {
        for event in events.into_iter().filter(|event| event.name.as_deref() != Some("gossip")) {
            self.note(&event.text);
            self.log.extend(
                event
                    .lines
                    .iter()
                    .map(|line| format!("{:14}{}: {}", "", line.speaker.as_deref().unwrap_or(""), line.text)),
            );
        }
    }
}

fn play(seed: u64) -> Result<Game, Error> {
    let mut game = Game::new(seed)?;
    for frame in 0..3 * DAY + 12 * 60 {
        match (frame / DAY + 1, 6 * 60 + frame % DAY) {
            (2, 540) => game.build_hut()?,
            (3, 420) => game.deliver_any_baby()?,
            (4, 600) => game.wolf_attack()?,
            _ => {}
        }
        game.frame()?;
    }
    for (id, about) in [("Dov", "Cora"), ("Cora", "Dov"), ("Bram", "Dov")] {
        game.show_tooltip(id, about)?;
    }
    Ok(game)
}

fn main() -> Result<(), Error> {
    println!("{}", play(1)?.log.join("\n"));
    Ok(())
}

#[test]
fn the_guide_shows_what_it_prints() {
    let (guide, log) = (include_str!("../../../../docs/your-game.md"), play(1).unwrap().log.join("\n"));
    assert!(guide.contains(log.split("\n\n").nth(2).unwrap()), "{log}");
}

#[test]
fn a_hut_is_built_a_child_is_born_and_a_friend_is_mourned() {
    for seed in 1..=5 {
        let game = play(seed).unwrap();
        let log = game.log.join("\n");
        for told in [
            "Fen was born to Ada and Bram.",
            "Edda died.",
            "I keep setting out a bowl for Edda.",
            "Cora dragged me away",
        ] {
            assert!(log.contains(told), "seed {seed} lacks {told}:\n{log}");
        }
        assert!(!log.split("Edda died.").nth(1).unwrap().contains("Edda: "));
        assert!(!log.contains("Fen: "), "seed {seed}: the baby speaks");
        assert!(game.world.holds("parent(Ada, Fen), liking(Ada, Fen) > 0.5, Ada knows died(Edda)").unwrap());
    }
}
