//! The host's own space: areas, places, rooms and coordinates.

use parlour::{Bundle, Command, Locations, NewPlace, Newcomer, Options, Outcome, Recording, Stretch, Tile, World};
use proptest::prelude::*;
use proptest::sample::select;

use crate::{assert_refused, bundle, load, play, play_until, world};

/// A minute is a step.
const CLOCK: &str = "world\n  edition 0.2\n  a day lasts 6 minutes\n";
const INN: &str = "place home for each household\nplace inn\nobject ale\n  starts with 1 in each inn\n\
                   action sup(x)\n  at inn\n  uses up ale there\n  takes 5 minutes\n";
const GREET: &str = "exchange greet(x, y)\n  x prefers +9\n  accepted\n    trust(y, x) += 1\n";

fn hosted(source: &str) -> World {
    let mut world = world(source);
    world.take_space().unwrap();
    world
}

fn partners(world: &World, id: &str) -> Vec<String> {
    let mut targets: Vec<_> = world.choices(id, None).unwrap().into_iter().map(|choice| choice.target).collect();
    targets.sort();
    targets
}

#[test]
fn in_a_world_of_turns_people_meet_only_those_they_are_with() {
    let mut world = hosted(GREET);
    assert!(play(&mut world, 4).is_empty());
    world
        .locate(Locations::of(["Ann", "Bo", "Cy", "Di"]).areas(["inn", "inn", "inn", "mill"]).rooms([1, 1, 2, 1]))
        .unwrap();
    assert_eq!([partners(&world, "Ann"), partners(&world, "Cy"), partners(&world, "Di")], [vec!["Bo"], vec![], vec![]]);
    world.add(Newcomer::new("Pia")).unwrap();
    world.add(Newcomer::new("Quin").lives_with("Di")).unwrap();
    assert_eq!([partners(&world, "Pia"), partners(&world, "Di")], [vec![], vec!["Quin"]]);
    world.locate(Locations::of(["Pia", "Cy"]).all_in("inn")).unwrap();
    assert_eq!(partners(&world, "Pia"), ["Cy"]);
}

#[test]
fn coordinates_can_be_anywhere_and_the_senses_keep_their_reach() {
    let mut world = hosted(CLOCK);
    let far = -400_000_000.5;
    let points = [(far, 0.0), (far + 3.0, 0.0), (far + 6.0, 0.0), (far, 12.0)];
    world.locate(Locations::of(["Ann", "Bo", "Cy", "Di"]).coordinates(points)).unwrap();
    assert!(
        world
            .holds("Ann is near Bo, not Ann is near Cy, Ann hears Cy, not Ann hears Di, Ann sees Di, not Bo sees Di")
            .unwrap()
    );
    assert_eq!(world.interaction("Ann").unwrap().visible, ["Bo", "Cy", "Di"]);
    // A wall of the game's has come between them.
    world.locate(Locations::of(["Bo"]).rooms([7]).coordinates([points[1]])).unwrap();
    world.place("Bo", (-400_000_000, 0)).unwrap();
    assert!(world.holds("not Ann hears Bo").unwrap());
}

#[test]
fn someone_who_is_nowhere_does_nothing_even_alone() {
    for clock in ["", CLOCK] {
        let mut world =
            hosted(&format!("{clock}exchange brood(x)\n  x prefers +9\n  accepted\n    summary \"{{x}} brooded\"\n"));
        assert!(play(&mut world, 300).is_empty() && world.skip(Stretch::steps(300)).unwrap().is_empty());
        world.locate(Locations::of(["Bo"]).all_in("Ely")).unwrap();
        assert_eq!(play(&mut world, 300)[0].text, "Bo brooded.");
    }
}

#[test]
fn only_the_game_can_bring_someone_within_reach_of_another_in_its_coordinates() {
    let mut world = hosted(&format!("{CLOCK}action punch(x, y)\n  takes 1 minute\n"));
    world.locate(Locations::of(["Ann", "Bo"]).rooms([1, 2]).coordinates([(0.0, 0.0), (5000.0, 0.0)])).unwrap();
    world.order("Ann", "do punch to Bo").unwrap();
    play(&mut world, 60);
    assert!(world.holds("not punch(Ann, Bo)").unwrap());
    world.locate(Locations::of(["Bo"]).rooms([1]).coordinates([(1.0, 0.0)])).unwrap();
    world.order("Ann", "do punch to Bo").unwrap();
    play_until(&mut world, "punch(Ann, Bo)", 3);
}

#[test]
fn an_errand_keeps_the_time_that_it_has_had_from_the_game_and_in_a_skip() {
    let mut world = hosted(&format!("{CLOCK}action doze(x)\n  takes 8 hours\n"));
    world.set_navigation(true).unwrap();
    world.locate(Locations::of(["Ann"]).all_in("Ely")).unwrap();
    world.order("Ann", "do doze").unwrap();
    play(&mut world, 60);
    assert_eq!(world.errands().unwrap()[0].steps, Some(480));
    world.skip(Stretch::hours(5)).unwrap();
    world.step().unwrap();
    assert_eq!(world.errands().unwrap()[0].steps, Some(120));
}

#[test]
fn nobody_is_sent_to_a_place_that_is_walled_up() {
    let (files, options) = (town(), Options::new());
    let cells =
        |world: &World| world.map().unwrap().places.into_iter().find(|place| place.kind == "inn").unwrap().cells;
    for is_far in [false, true] {
        let mut world = load(&files, &options);
        world.set_navigation(true).unwrap();
        world.set_far(&["Ann"], is_far).unwrap();
        world.build(&cells(&world), Tile::Wall).unwrap();
        world.order("Ann", "go to inn").unwrap();
        for _ in 0..40 {
            world.step().unwrap();
            World::restore(&files, &options, &world.save()).unwrap();
        }
        assert!(world.holds("not Ann is at inn").unwrap());
    }
}

#[test]
fn each_area_has_its_own_places_with_their_own_stocks() {
    let mut world = hosted(&format!("{CLOCK}{INN}"));
    world.locate(Locations::of(["Ann", "Bo", "Cy"]).areas(["Ely", "Ely", "Rye"])).unwrap();
    for id in ["Ann", "Cy"] {
        world.order(id, "do sup").unwrap();
    }
    // Ten minutes to get there, and the first minute of the action is in the last of those.
    assert_eq!(play_until(&mut world, "sup(Ann), sup(Cy)", 30), 14);
    assert!(world.holds("Ann is at inn, Cy is at inn, not Ann sees Cy, not Ann sees Bo").unwrap());
    world.order("Bo", "do sup").unwrap();
    assert!(play(&mut world, 12).iter().any(|event| event.text.contains("found no ale")));
    assert!(world.holds("Ann is near Bo").unwrap());
}

#[test]
fn a_host_that_navigates_is_asked_for_places_by_name() {
    let mut world = hosted(&format!("{CLOCK}{INN}"));
    world.set_navigation(true).unwrap();
    world.add_place(NewPlace::new("The Bell", "inn").area("Ely")).unwrap();
    world.add_place(NewPlace::new("Rose Cottage", "home").area("Ely")).unwrap();
    world.give_place("Rose Cottage", &["Ann"]).unwrap();
    world.locate(Locations::of(["Ann", "Bo"]).all_in("Ely").places(["home", "home"])).unwrap();
    assert!(world.holds("Ann is at home, Bo is at home, not Ann hears Bo").unwrap());
    world.order("Ann", "do sup").unwrap();
    play(&mut world, 30);
    let walk = world.errands().unwrap().remove(0);
    assert_eq!((walk.to, walk.place.as_deref(), walk.place_id.as_deref()), (None, Some("inn"), Some("The Bell")));
    world.locate(Locations::of(["Ann"]).places(["The Bell"])).unwrap();
    play(&mut world, 1);
    let action = world.errands().unwrap().remove(0);
    assert_eq!((action.action.as_deref(), action.steps, action.id > walk.id), (Some("sup"), Some(5), true));
    world.report(action.id, Outcome::Done).unwrap();
    assert_eq!(play_until(&mut world, "sup(Ann)", 1), 1);
}

#[test]
fn a_bad_position_or_place_changes_nothing() {
    let mut world = world(&format!("{CLOCK}{INN}"));
    let two = || Locations::of(["Ann", "Bo"]);
    assert_refused(&mut world, "call `take_space` first", |world| world.locate(two().all_in("Ely")));
    assert_refused(&mut world, "not open ground", |world| world.locate(two().coordinates([(0.0, 0.0), (-1.0, 0.0)])));
    world.take_space().unwrap();
    world.add_place(NewPlace::new("The Bell", "inn").area("Ely")).unwrap();
    for (words, locations) in [
        ("is no position", two().all_in("Rye").coordinates([(0.0, 0.0), (f64::NAN, 0.0)])),
        ("is no position", two().coordinates([(0.0, 0.0), (0.0, 6e8)])),
        ("did you mean `The Bell`", two().all_in("Rye").places(["inn", "The Bel"])),
        ("`The Bell` is in `Ely`, and not in `Rye`", two().all_in("Rye").places(["inn", "The Bell"])),
        ("`areas` has 1 entries, but there are 2", two().areas(["Rye"])),
        ("no character named `Zed`", Locations::of(["Ann", "Zed"]).all_in("Rye")),
    ] {
        assert_refused(&mut world, words, |world| world.locate(locations));
    }
    assert_refused(&mut world, "will not do", |world| world.add_place(NewPlace::new("The Bell", "inn").area("Rye")));
    assert_refused(&mut world, "no cells of ours", |world| world.build(&[(1, 1)], Tile::Wall));
}

#[test]
fn where_people_are_outlasts_an_edit_of_the_places() {
    let mut world = hosted(&format!("{CLOCK}{INN}"));
    world.add_place(NewPlace::new("The Bell", "inn").area("Ely")).unwrap();
    world.locate(Locations::of(["Ann", "Bo"]).places(["The Bell", "The Bell"])).unwrap();
    world.reload(&bundle(&format!("{CLOCK}place well\n{INN}"))).unwrap();
    assert!(world.holds("Ann is at inn, Ann is near Bo, not Ann sees Cy").unwrap());
    let changes = world.reload(&bundle(&format!("{CLOCK}place well"))).unwrap();
    assert!(changes.notes.iter().any(|note| note.name == "The Bell"));
    assert_eq!(world.whereabouts().unwrap()[0].area.as_deref(), Some("Ely"));
}

/// A small town with something of everything that a host's commands can touch.
fn town() -> Bundle {
    let days = "knowledge\nneed thirst fills in 3 hours\n\
                goal drink(x)\n  when thirst(x) > 0.3\n  priority 3\n  plan\n    do sup\n  plan\n    go to inn\n    do doze\n\
                action doze(x)\n  at home\n  asleep\n  takes 20 minutes\n  thirst(x) = 0\n\
                goal roam(x)\n  priority 1\n  plan\n    wander\n    go to someone\n    wait 5 minutes\n\
                scene bar at inn\n  in quiet, after 20 minutes, then loud\n  in loud, after 10 minutes, then quiet\n\
                label jeered\n  summary \"{x} jeered at {y}\"\n  news 0.8\n  bad for y 0.5\n\
                exchange jeer(x, y)\n  x prefers +2\n  accepted\n    label jeered\n    trust(y, x) -= 3\n\
                at start when kind(x), not hothead(y)\n  liking(x, y) = 0.5\n";
    bundle(&format!("{CLOCK}  people talk every 20 minutes\n  remember 60 recent events\n{INN}{days}"))
}

fn command() -> impl Strategy<Value = Command> {
    let who = || select(&["Ann", "Bo", "Cy", "Di", "Pia"][..]).prop_map(str::to_owned);
    let (area, place) = (|| select(&["", "Ely", "Rye"][..]), || select(&["", "inn", "home", "Bell", "Nook"][..]));
    let cell = || (0..12, 0..9);
    let tile = select(&[Tile::Wall, Tile::Ground, Tile::Water][..]);
    let kind = || select(&["inn", "home"][..]);
    let effect = select(&["dead(@)", "not dead(@)", "gone(@)", "thirst(@) = 1"][..]);
    prop_oneof![
        20 => Just(Command::Step {}),
        3 => (1..90_u32).prop_map(|steps| Command::Skip(Stretch::steps(steps))),
        1 => Just(Command::TakeSpace {}),
        1 => any::<bool>().prop_map(|host| Command::SetNavigation { host }),
        1 => (1..9_u64).prop_map(|errand| Command::Report { errand, outcome: Outcome::Done }),
        4 => (who(), who(), area(), place()).prop_map(|(a, b, area, place)| Command::Locate(Locations::of([a, b]).all_in(area).places([place, ""]))),
        2 => (who(), cell()).prop_map(|(id, (x, y))| Command::Locate(Locations::of([id]).coordinates([(f64::from(x), f64::from(y))]))),
        1 => (who(), who(), 0..2_u32).prop_map(|(a, b, group)| Command::Locate(Locations::of([a, b]).rooms([group, 1]))),
        4 => (prop::collection::vec(cell(), 1..5), tile).prop_map(|(cells, tile)| Command::Build { cells, tile }),
        2 => (place(), kind(), 0..12).prop_map(|(id, kind, x)| Command::AddPlace(NewPlace::new(id, kind).cells([(x, 7), (x, 8)]))),
        2 => (place(), kind(), area()).prop_map(|(id, kind, area)| Command::AddPlace(NewPlace::new(id, kind).area(area))),
        2 => (place(), who()).prop_map(|(place, id)| Command::GivePlace { place: place.to_owned(), characters: vec![id] }),
        2 => (who(), any::<bool>()).prop_map(|(id, far)| Command::SetFar { characters: vec![id], far }),
        2 => select(&[0, 1, 40][..]).prop_map(|work| Command::SetBudget { work }),
        1 => (who(), effect).prop_map(|(id, effect)| Command::Set { effects: effect.replace('@', &id) }),
        1 => who().prop_map(|parent| Command::Add(Newcomer::new("Pia").parents([parent]))),
    ]
}

proptest! {
    #![proptest_config(crate::mutations::costly(4))]

    /// One game is played straight. Its twin is saved and restored after every command.
    #[test]
    fn any_of_a_hosts_commands_give_one_game_that_saves_and_replays(seed in any::<u64>(), commands in prop::collection::vec(command(), 1..50)) {
        let (files, options) = (town(), Options::new().seed(seed));
        let (mut world, mut twin) = (load(&files, &options), load(&files, &options));
        world.start_recording();
        for command in commands {
            let (before, answer) = (world.save(), world.execute(command.clone()));
            prop_assert_eq!(&answer, &twin.execute(command.clone()));
            prop_assert!(answer.is_ok() || world.save() == before, "a refusal changed the world");
            let (restored, changes) = World::restore(&files, &options, &twin.save()).unwrap();
            twin = restored;
            prop_assert_eq!((world.full_digest(), &changes.notes[..]), (twin.full_digest(), &[][..]), "after {:?}", command);
        }
        prop_assert!(world.save() == twin.save());
        let recording: Recording = serde_json::from_str(&serde_json::to_string(&world.recording()).unwrap()).unwrap();
        prop_assert_eq!(load(&files, &options).replay(&recording, |_, _| {}), Ok(()));
    }
}
