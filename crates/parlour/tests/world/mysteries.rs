//! Who comes to know what of a crime, over many seeds. The people go about a real day, and gossip as they please.

use std::collections::BTreeSet;

use parlour::{Bundle, Event, EventKind, Incident, Locations, Options, World};

use crate::{load, play};

const SEEDS: std::ops::RangeInclusive<u64> = 1..=12;
const HOUR: usize = 20;

const TOWN: &str = r#"
world "Two towns"
  edition 0.2
  a day lasts 8 minutes
  1 step a second
  the day starts at 8:00
  people talk every 30 minutes
knowledge
  people remember where they were for 2 days
  details drift 0%
place market
place inn
place mill
thing ring
thing knife
guise hood
  called "a man in a hood"
group guards
label stole of loot
  summary "{x} stole {loot} from {y}"
  unnoticed
  news 1
  bad for y 0.6
  blameworthy 0.6
label bribed over loot
display "paid"
  when bribed(z, x) over t
  x hides stole(z) of t
character Rook
character Vera
  owns ring, knife
character Wit
character Kay
character Al
character Bea
character Gil
  belongs to guards
character Hal
  belongs to guards
"#;
const FOLK: [&str; 5] = ["Vera", "Wit", "Kay", "Al", "Bea"];

/// The guards are in the next town, and everyone else is at the market. Rook is the player's, and says nothing.
fn town(seed: u64) -> World {
    let mut world = load(&Bundle::new().with("town.parlour", TOWN), &Options::new().seed(seed));
    world.take_space().unwrap();
    world.set_player("Rook", true).unwrap();
    send(&mut world, &[&FOLK[..], &["Rook"]].concat(), "Ashby", "market");
    send(&mut world, &["Gil", "Hal"], "Birkin", "market");
    world
}

fn send(world: &mut World, people: &[&str], town: &str, place: &str) {
    let locations = Locations::of(people.iter().copied()).all_in(town).places(vec![place; people.len()]);
    world.locate(locations).unwrap();
}

fn theft(loot: &str) -> Incident {
    Incident::new("stole", "Rook").target("Vera").role("loot", loot)
}

/// Those besides Rook who believe that he stole a thing.
fn accusers(world: &World, loot: &str) -> BTreeSet<String> {
    let accuses = |id: &String| {
        let is_charge = |own: &parlour::Belief| own.believed && own.fact == "stole(Rook, Vera)";
        world.beliefs(id).unwrap().iter().any(|own| is_charge(own) && own.roles["loot"] == loot)
    };
    world.characters().into_iter().map(|own| own.id).filter(|id| id != "Rook").filter(accuses).collect()
}

fn ancestors(world: &World, event: u64) -> BTreeSet<u64> {
    let causes = world.why(event, 0).unwrap().event.causes;
    causes.into_iter().flat_map(|cause| ancestors(world, cause)).chain([event]).collect()
}

#[test]
fn a_hooded_theft_is_traced_to_its_doer_only_through_someone_who_could_know() {
    for seed in SEEDS {
        let mut world = town(seed);
        world.raise(theft("ring").guise("hood").seen_by(["Wit", "Vera"])).unwrap();
        let mut unseen = world.fork();
        play(&mut unseen, 24 * HOUR);
        assert!(accusers(&unseen, "ring").is_empty(), "seed {seed}");
        for id in FOLK {
            assert!(unseen.relation(id, "hood").unwrap().liking < 0.0, "seed {seed}: {id}");
            assert_eq!(unseen.relation(id, "Rook").unwrap().liking, 0.0, "seed {seed}: {id}");
        }

        let glimpse = world.raise(Incident::new("wore", "Rook").target("hood").seen_by(["Kay"])).unwrap()[0].id;
        play(&mut world, 8 * HOUR);
        let accusers = accusers(&world, "ring");
        assert!(accusers.contains("Vera") && accusers.len() >= 3, "seed {seed}: {accusers:?}");
        for id in accusers {
            let charge = world.beliefs(&id).unwrap().into_iter().find(|own| own.fact == "stole(Rook, Vera)").unwrap();
            assert!(ancestors(&world, charge.event.unwrap()).contains(&glimpse), "seed {seed}: {id}");
            assert!(world.relation(&id, "Rook").unwrap().liking < 0.0, "seed {seed}: {id}");
        }
    }
}

#[test]
fn a_bribed_witness_keeps_that_secret_alone() {
    for seed in SEEDS {
        let mut world = town(seed);
        for loot in ["ring", "knife"] {
            world.raise(theft(loot).seen_by(["Wit"])).unwrap();
        }
        let mut unbribed = world.fork();
        world.raise(Incident::new("bribed", "Rook").target("Wit").role("loot", "ring")).unwrap();
        play(&mut world, 12 * HOUR);
        assert_eq!(accusers(&world, "ring"), BTreeSet::from(["Wit".to_owned()]), "seed {seed}");
        assert_eq!(accusers(&world, "knife").len(), FOLK.len(), "seed {seed}");
        assert_eq!(world.ask("Vera", "Wit", "ring").unwrap()[0].labels, ["withheld(Wit, Vera)"], "seed {seed}");
        assert_eq!(world.recall("Wit", Some("ring"), .., None).unwrap().len(), 1);
        assert!(world.recall("Wit", Some("ring"), .., Some("Vera")).unwrap().is_empty());

        play(&mut unbribed, 12 * HOUR);
        assert_eq!(accusers(&unbribed, "ring").len(), FOLK.len(), "seed {seed}");
    }
}

#[test]
fn an_alibi_holds_until_a_witness_is_asked() {
    for seed in SEEDS {
        let mut world = town(seed);
        // Rook leaves the inn for the mill, where Wit works. Kay keeps the inn.
        send(&mut world, &["Rook", "Kay"], "Ashby", "inn");
        send(&mut world, &["Wit"], "Ashby", "mill");
        play(&mut world, HOUR);
        send(&mut world, &["Rook"], "Ashby", "mill");
        play(&mut world, HOUR + seed as usize);
        let when = world.raise(theft("ring")).unwrap()[0].step;
        play(&mut world, HOUR);
        world.plant(&format!("stole(Rook, Vera) of ring {HOUR} turns ago"), "Gil", None).unwrap();

        let answer = world.ask_where("Gil", "Rook", "Rook", Some(when)).unwrap();
        assert_eq!(answer[0].belief.as_ref().unwrap().fact, "was_at(Rook, inn)", "seed {seed}");
        play(&mut world, 6 * HOUR);
        let believes_alibi =
            |world: &World| {
                world.beliefs("Gil").unwrap().iter().any(|own| {
                    own.believed && own.fact == "was_at(Rook, inn)" && own.value == parlour::Value::Flag(true)
                })
            };
        assert!(believes_alibi(&world) && !world.holds("Gil knows lied(Rook)").unwrap(), "seed {seed}");

        // Someone who was at the market all day can say nothing against it.
        world.ask_where("Gil", "Al", "Rook", Some(when)).unwrap();
        assert!(believes_alibi(&world), "seed {seed}");
        for witness in ["Wit", "Kay"] {
            let mut world = world.fork();
            world.ask_where("Gil", witness, "Rook", Some(when)).unwrap();
            assert!(!believes_alibi(&world) && world.holds("exposed(Gil, Rook)").unwrap(), "seed {seed}: {witness}");
        }
    }
}

#[test]
fn guards_in_the_next_town_turn_cold_only_after_the_news_has_reached_them() {
    for seed in SEEDS {
        let mut world = town(seed);
        world.raise(theft("ring").seen_by(["Wit"])).unwrap();
        play(&mut world, 6 * HOUR);
        assert!(accusers(&world, "ring").len() > 2, "seed {seed}");
        assert_eq!(world.standing("Rook", "guards").unwrap().value, 0.0, "seed {seed}");

        send(&mut world, &["Vera"], "Birkin", "market");
        let mut has_reached_them = false;
        for _ in 0..6 * HOUR {
            let is_to_a_guard =
                |own: &Event| own.kind == EventKind::Told && matches!(own.target.as_deref(), Some("Gil" | "Hal"));
            has_reached_them |= world.step().unwrap().iter().any(is_to_a_guard);
            assert_eq!(world.standing("Rook", "guards").unwrap().value < 0.0, has_reached_them, "seed {seed}");
        }
        let [gil, hal] = ["Gil", "Hal"].map(|id| world.relation(id, "Rook").unwrap().liking);
        assert!(gil < 0.0 && hal < 0.0, "seed {seed}");
        assert!((world.standing("Rook", "guards").unwrap().value - (gil + hal) / 2.0).abs() < 1e-9);
        let shares = world.regard("guards", "Rook", None).unwrap().shares;
        assert_eq!((&*shares[0].text, shares[0].times), ("Rook stole ring from Vera", 2), "seed {seed}");
    }
}

/// Each exchange that someone began, with its step and its target.
fn choices(events: &[Event], id: &str) -> Vec<(i64, Option<String>, Option<String>)> {
    let own = events.iter().filter(|own| own.kind == EventKind::Exchange && own.actor.as_deref() == Some(id));
    own.map(|own| (own.step, own.name.clone(), own.target.clone())).collect()
}

#[test]
fn who_was_under_the_hood_changes_nothing_that_those_who_were_fooled_decide() {
    for seed in SEEDS {
        let [one, other] = ["Rook", "Gil"].map(|thief| {
            let mut world = town(seed);
            let deed = Incident::new("stole", thief).target("Vera").role("loot", "ring").place("market");
            world.raise(deed.guise("hood").seen_by(["Wit"]).glimpsed_by(["Kay"])).unwrap();
            let events = play(&mut world, 8 * HOUR);
            FOLK.map(|id| {
                (choices(&events, id), world.beliefs(id).unwrap().into_iter().map(|own| own.text).collect::<Vec<_>>())
            })
        });
        assert!(one.iter().any(|(choices, _)| !choices.is_empty()));
        assert_eq!(one, other, "seed {seed}");
    }
}

#[test]
fn nobody_tells_anyone_the_same_thing_twice_or_goes_on_about_stale_news() {
    for seed in 1..=3 {
        let mut world = load(&parlour::samples::bundle("village").unwrap(), &Options::new().seed(seed));
        let (mut told, mut stale) = (BTreeSet::new(), Vec::new());
        let events = play(&mut world, 48 * HOUR);
        for pair in events.windows(2).filter(|pair| pair[0].name.as_deref() == Some("gossip")) {
            let Event { actor, target, step, belief: Some(belief), .. } = pair[1].clone() else { continue };
            let tale = (actor, belief.fact, belief.roles, belief.since);
            assert!(told.insert((tale.clone(), target)), "seed {seed}: {}", pair[1].text);
            if step - belief.since > HOUR as i64 {
                let lately = stale.iter().filter(|(earlier, then)| *earlier == tale && step - then < HOUR as i64);
                assert!(lately.count() < 4, "seed {seed}: {}", pair[1].text);
                stale.push((tale, step));
            }
        }
    }
}
