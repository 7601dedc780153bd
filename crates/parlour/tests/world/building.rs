//! Walls, doors and places that a host adds to the map in play.

use parlour::tools::bench::decisions_and_paths;
use parlour::{NewPlace, Options, Tile, World};

use crate::{assert_refused, bundle, load, play, play_until, world};

/// Two lanes lead from the hut to the well: the upper is the shorter. A minute is a step, and a step half a cell.
const LANES: &str = r#"
world
  a day lasts 6 minutes
map
  "h..........w"
  ".##########."
  "............"
  "h" is hut
  "w" is well
place hut for each household
place well
"#;

fn cell_of(world: &World, at: usize) -> (i32, i32) {
    world.positions().unwrap()[at]
}

#[test]
fn a_wall_turns_back_only_those_whom_it_blocks() {
    let mut world = world(LANES);
    for (id, cell) in [("Ann", (1, 0)), ("Bo", (3, 2)), ("Cy", (8, 0)), ("Di", (9, 0))] {
        world.place(id, cell).unwrap();
    }
    world.order("Ann", "go to well").unwrap();
    world.order("Bo", "go to well").unwrap();
    play(&mut world, 2);
    let (_, paths) = decisions_and_paths(&world);
    world.build(&[(6, 0)], Tile::Wall).unwrap();
    // From column 2, Ann goes 2 back, 2 down, 11 along and 2 up, and waits half a second to squeeze in beside Bo.
    assert_eq!(play_until(&mut world, "Ann is at well", 60), 2 * 17 + 2);
    assert!(world.holds("Bo is at well").unwrap());
    assert_eq!(decisions_and_paths(&world).1, paths + 1);
}

#[test]
fn a_door_stops_walking_and_sight_until_it_opens() {
    let mut world = world(LANES);
    let before = world.hash();
    world.build(&[(6, 0), (6, 2)], Tile::Wall).unwrap();
    assert!(world.hash() != before && world.map().unwrap().rows[0] == "......#.....");
    world.build(&[(6, 0), (6, 2)], Tile::Ground).unwrap();
    assert_eq!(world.hash(), before);

    world.build(&[(6, 0), (6, 2)], Tile::Wall).unwrap();
    world.place("Ann", (4, 0)).unwrap();
    world.place("Bo", (7, 0)).unwrap();
    world.order("Ann", "go to well").unwrap();
    assert!(play(&mut world, 2).iter().any(|event| event.text.contains("there was no way there")));
    assert!(world.holds("not Ann is near Bo").unwrap());
    world.build(&[(6, 0)], Tile::Ground).unwrap();
    assert!(world.holds("Ann is near Bo").unwrap());
}

#[test]
fn whoever_is_in_the_way_steps_aside_or_the_wall_is_refused() {
    let mut world = world(LANES);
    world.place("Ann", (5, 2)).unwrap();
    world.build(&[(5, 2), (4, 2)], Tile::Water).unwrap();
    assert_eq!(cell_of(&world, 0), (6, 2));
    let everywhere: Vec<_> = (0..12).flat_map(|x| [(x, 0), (x, 1), (x, 2)]).collect();
    assert_refused(&mut world, "Ann is in the way", |world| world.build(&everywhere, Tile::Wall));
    assert_refused(&mut world, "column 12, row 0 is off the map", |world| world.build(&[(1, 0), (12, 0)], Tile::Wall));
}

#[test]
fn a_new_place_draws_those_who_live_nearer_to_it_and_a_new_home_must_be_given() {
    let mut world = world(LANES);
    world.order("Ann", "go to well").unwrap();
    play(&mut world, 1);
    world.add_place(NewPlace::new("spring", "well").cells([(0, 2)])).unwrap();
    play_until(&mut world, "Ann is at well", 20);
    assert_eq!(world.whereabouts().unwrap()[0].place_id.as_deref(), Some("spring"));

    world.add_place(NewPlace::new("lodge", "hut").cells([(9, 2), (10, 2)])).unwrap();
    world.give_place("lodge", &["Bo"]).unwrap();
    for id in ["Ann", "Bo"] {
        world.order(id, "go to hut").unwrap();
    }
    play(&mut world, 60);
    assert!(cell_of(&world, 0).0 < 2 && cell_of(&world, 1).0 > 8);
    assert_refused(&mut world, "belongs to another place", |world| {
        world.add_place(NewPlace::new("pond", "well").cells([(9, 2)]))
    });
}

#[test]
fn what_was_built_is_saved_and_goes_with_a_note_if_the_map_is_redrawn() {
    let mut world = world(LANES);
    world.build(&[(6, 0)], Tile::Wall).unwrap();
    let (same, _) = World::restore(&bundle(LANES), &Options::new(), &world.save()).unwrap();
    assert_eq!(same.map().unwrap(), world.map().unwrap());
    let redrawn = bundle(&LANES.replace(".##########.", ".####.#####."));
    let (other, changes) = World::restore(&redrawn, &Options::new(), &world.save()).unwrap();
    assert_eq!(other.map().unwrap(), load(&redrawn, &Options::new()).map().unwrap());
    assert!(changes.notes.iter().any(|note| note.detail.contains("what the game had built")));
}
