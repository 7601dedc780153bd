//! A role-playing game of twenty towns, one loaded at a time, in which a theft follows the player down the road.
//!
//! `cargo run -p parlour --example road` plays it, and `docs/your-game.md` explains it.

use parlour::{Bundle, Error, EventKind, Incident, Locations, Newcomer, Options, Stretch, World};

const TOWNS: [&str; 20] = [
    "Ashby", "Birkin", "Cleeve", "Dunmow", "Elstow", "Frome", "Goole", "Hythe", "Ide", "Jarrow", "Kelsall", "Looe",
    "Marlow", "Nairn", "Oundle", "Pinner", "Quorn", "Ripon", "Stowe", "Thame",
];
const TRADES: [&str; 8] = ["Baker", "Smith", "Cooper", "Glover", "Potter", "Tanner", "Weaver", "Brewer"];
const PLAYER: &str = "Rook";
/// The world has a step for each minute.
const HOUR: u32 = 60;

struct Traveller {
    id: String,
    town: usize,
}

struct Game {
    world: World,
    /// Everyone but the player. The last of them are the carters, who move on twice a day.
    people: Vec<Traveller>,
    loaded: usize,
    log: Vec<String>,
}

impl Game {
    fn new(seed: u64) -> Result<Self, Error> {
        let files = Bundle::new().with("road.parlour", include_str!("road.parlour"));
        let (mut world, mut people) = (World::load(&files, &Options::new().seed(seed))?, Vec::new());
        world.take_space()?;
        world.set_player(PLAYER, true)?;
        world.subscribe(Some(&[EventKind::Told]))?;
        for (trade, template) in TRADES.iter().map(|&trade| (trade, "townsfolk")).chain([("Carter", "haulier")]) {
            for (town, name) in TOWNS.iter().enumerate() {
                let id = format!("the {trade} of {name}");
                world.add(Newcomer::new(&id).template(template))?;
                people.push(Traveller { id, town });
            }
        }
        let mut game = Self { world, people, loaded: 0, log: Vec::new() };
        game.place_everyone()?;
        Ok(game)
    }

    fn ids_in(&self, town: usize) -> Vec<String> {
        self.people.iter().filter(|person| person.town == town).map(|person| person.id.clone()).collect()
    }

    /// Those in the loaded town are followed closely. The rest go on with their days coarsely, by themselves.
    fn place_everyone(&mut self) -> Result<(), Error> {
        let (ids, towns) =
            (self.people.iter().map(|person| &person.id), self.people.iter().map(|person| TOWNS[person.town]));
        self.world.locate(Locations::of(ids).areas(towns))?;
        self.world.locate(Locations::of([PLAYER]).all_in(TOWNS[self.loaded]).places(["market"]))?;
        for far in [true, false] {
            let some = self.people.iter().filter(|person| (person.town != self.loaded) == far);
            self.world.set_far(&some.map(|person| &*person.id).collect::<Vec<_>>(), far)?;
        }
        Ok(())
    }

    fn move_the_carters_on(&mut self) -> Result<(), Error> {
        for carter in self.people.iter_mut().rev().take(TOWNS.len()) {
            carter.town = (carter.town + 1) % TOWNS.len();
        }
        self.place_everyone()
    }

    /// The player spends a morning in the market, a frame at a time, and is hailed by whoever lives there.
    fn visit(&mut self) -> Result<usize, Error> {
        for _ in 0..4 * HOUR {
            self.world.step()?;
        }
        let (locals, knows) = (self.ids_in(self.loaded), self.world.prepare("x knows stole(Rook)")?);
        let mut wary = Vec::new();
        for id in &locals {
            if self.world.test(&knows, &[self.world.person_handle(id)?])? {
                wary.push(id);
            }
        }
        let (day, town) = (self.world.time().map_or(0, |time| time.day), TOWNS[self.loaded]);
        self.log.push(format!("Day {day}, {town}: {} of {} have heard of a theft.", wary.len(), locals.len()));
        let speaker = wary.first().copied().unwrap_or(&locals[0]);
        if let Some(line) = self.world.bark(speaker, Some(PLAYER))? {
            self.log.push(format!("  {speaker}: \"{}\"", line.text));
        }
        let heard = self.world.beliefs(speaker)?.into_iter().find(|belief| belief.fact.starts_with("stole"));
        self.log.extend(heard.and_then(|belief| belief.source).map(|source| format!("  That came from {source}.")));
        Ok(wary.len())
    }

    /// The rest of the day and the night go by on a loading screen.
    fn travel_to(&mut self, town: usize) -> Result<(), Error> {
        for hours in [6, 14] {
            self.move_the_carters_on()?;
            self.world.skip(Stretch::hours(hours))?;
        }
        self.loaded = town;
        self.place_everyone()
    }
}

/// Gives the log, and how many had heard in each town that the player came to.
fn play(seed: u64) -> Result<(Vec<String>, Vec<usize>), Error> {
    let mut game = Game::new(seed)?;
    let mut heard = vec![game.visit()?];
    let locals = game.ids_in(0);
    game.world.raise(Incident::new("stole", PLAYER).target(&locals[0]).seen_by(locals.last()))?;
    game.log.push(format!("  {PLAYER} takes the purse of {}, and a carter sees it.", locals[0]));
    for town in [1, 2, 3, 12] {
        game.travel_to(town)?;
        heard.push(game.visit()?);
    }
    Ok((game.log, heard))
}

fn main() -> Result<(), Error> {
    println!("{}", play(1)?.0.join("\n"));
    Ok(())
}

#[test]
fn the_guide_shows_what_it_prints() {
    assert!(include_str!("../../../../docs/your-game.md").contains(&play(1).unwrap().0.join("\n")));
}

#[test]
fn the_theft_is_known_down_the_road_but_not_beyond_where_any_carter_has_been() {
    for seed in 1..=3 {
        let (log, heard) = play(seed).unwrap();
        // A carter moves on twice a day, so in four days no news can be more than eight towns along.
        assert!(matches!(heard[..], [0, (1..), (1..), (1..), 0]), "seed {seed}: {log:#?}");
    }
}
