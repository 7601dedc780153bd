//! Scenes that branch, and what a player is asked in them.

use parlour::{Bundle, Event, Options, World};
use proptest::prelude::*;

use crate::{assert_problem, assert_refused, bundle, load, play, problems, world};

const DEMAND: &str = r#"
exchange demand(x, y)
  when x is Ann, y is Bo, not demand(x, y) within 50 turns
  x prefers +5
  x: "Pay up."
  y replies
    "How much?" +2 because "{y} wanted no trouble"
      x replies
        "Ten." +1
          trust(y, x) -= 10
        "Twenty." +3 when kind(x)
          trust(y, x) -= 20
    "Never!" +5 when hothead(y)
      angry(x, y)
    "I have friends." when friends(y, z)
    walks off
      sad(x)
"#;

const FAVOUR: &str = "exchange beg(x, y)\n  when x is Ann, y is Bo, not beg(x, y) within 50 turns\n  x prefers +5\n  \
                      y welcomes +5\n  accepted\n    x: \"Please.\"\n    friends(x, y)\n  rejected\n    x: \"Please.\"\n    sad(x)\n";

fn said(events: &[Event]) -> Vec<&str> {
    events.iter().flat_map(|event| &event.lines).map(|line| line.text.as_str()).collect()
}

fn asked(source: &str) -> World {
    let mut world = world(source);
    world.set_player("Bo", true).unwrap();
    world.set_answering("Bo", true).unwrap();
    world.step().unwrap();
    world
}

fn offers(world: &World) -> Vec<String> {
    world.prompts().unwrap().into_iter().flat_map(|prompt| prompt.responses).map(|own| own.text).collect()
}

#[test]
fn characters_give_the_replies_with_most_behind_them_and_why_has_the_reasons() {
    let mut world = world(DEMAND);
    let events = world.step().unwrap();
    assert_eq!(said(&events), ["Pay up.", "How much?", "Twenty."]);
    assert!(world.holds("trust(Bo, Ann) = 30").unwrap());
    assert!(events[1].causes.contains(&events[0].id) && events[2].causes.contains(&events[1].id));
    let why = world.request(&format!(r#"{{"query": "why", "event": {}}}"#, events[1].id));
    assert!(why.contains("Bo wanted no trouble"), "{why}");

    let mut hot = crate::world(&format!("{DEMAND}\nat start\n  hothead(Bo)"));
    assert_eq!(said(&hot.step().unwrap()), ["Pay up.", "Never!"]);
}

#[test]
fn a_player_is_offered_what_is_open_and_answering_takes_no_turn() {
    let mut world = asked(DEMAND);
    assert_eq!(offers(&world), ["How much?", "Never!", "Walk away", "Say nothing"]);
    assert_refused(&mut world, "cannot answer `Maybe`", |world| world.answer("Bo", "Maybe"));
    assert_refused(&mut world, "is not being asked", |world| world.answer("Cy", "Never!"));
    let now = world.now();
    assert_eq!(said(&world.answer("Bo", "How much?").unwrap()), ["How much?", "Twenty."]);
    assert_eq!((world.now(), offers(&world).len()), (now, 0));
}

#[test]
fn going_on_without_an_answer_is_silence() {
    let mut world = asked(DEMAND);
    assert_eq!(world.step().unwrap()[0].text, "Bo said nothing to Ann.");
    assert!(world.holds("trust(Bo, Ann) = 50, not sad(Ann), not angry(Ann, Bo)").unwrap());

    let mut patient = asked(&DEMAND.replace("y replies", "y replies within 3 turns"));
    play(&mut patient, 2);
    assert_eq!(offers(&patient).len(), 4);
    play(&mut patient, 2);
    assert_eq!(offers(&patient).len(), 0);
}

#[test]
fn someone_handed_back_answers_for_themself() {
    let mut world = asked(DEMAND);
    world.set_player("Bo", false).unwrap();
    assert_eq!(said(&world.step().unwrap()), ["How much?", "Twenty."]);
}

#[test]
fn a_player_is_asked_for_a_plain_answer_only_once_the_game_says_so() {
    let mut unasked = world(FAVOUR);
    unasked.set_player("Bo", true).unwrap();
    unasked.step().unwrap();
    assert!(unasked.holds("friends(Ann, Bo)").unwrap());

    let mut world = asked(FAVOUR);
    assert_eq!(offers(&world), ["Accept", "Refuse"]);
    assert!(world.holds("not friends(Ann, Bo), not sad(Ann)").unwrap());
    let (mut refusing, mut silent) = (world.clone(), world.clone());
    world.answer("Bo", "accept").unwrap();
    refusing.answer("Bo", "reject").unwrap();
    silent.step().unwrap();
    assert!(world.holds("friends(Ann, Bo), not sad(Ann)").unwrap());
    assert!([refusing, silent].iter().all(|world| world.holds("not friends(Ann, Bo), sad(Ann)").unwrap()));
}

#[test]
fn in_real_time_the_rest_of_the_world_goes_on_while_a_player_thinks() {
    let mut world = load(&parlour::samples::bundle("village").unwrap(), &Options::new());
    let player = "Wren";
    world.set_player(player, true).unwrap();
    world.set_answering(player, true).unwrap();
    world.order(player, "go to shop").unwrap();
    let prompt = (0..3000).find_map(|_| world.step().map(|_| world.prompts().unwrap().pop()).unwrap()).unwrap();
    assert!(prompt.character == player && prompt.until >= world.now());
    let next = world.next_event();
    while world.now() <= prompt.until {
        world.step().unwrap();
    }
    assert!(world.next_event() > next && !world.prompts().unwrap().contains(&prompt));
}

#[test]
fn a_prompt_is_dropped_when_the_story_ends_or_an_edit_puts_it_to_someone_else() {
    let ended = asked(&format!("{DEMAND}\nending \"Over\"\n  when demand(x, y) just now"));
    assert!(ended.ending().is_some() && ended.prompts().unwrap().is_empty());

    let edited = bundle(&DEMAND.replace("\n  y replies", "\n  x replies"));
    let restored = World::restore(&edited, &Options::new(), &asked(DEMAND).save()).unwrap().0;
    assert!(restored.prompts().unwrap().is_empty());
}

#[test]
fn mistakes_in_replies_are_placed_and_explained() {
    let start = "exchange ask(x, y)\n  y replies\n";
    for (rest, line, words) in [
        ("", 2, "no replies here"),
        ("    sad(y)", 3, "a reply in \"double quotes\""),
        ("    \"No.\"\n  y replies\n    \"Yes.\"", 4, "already has its replies"),
        ("    \"No.\"\n  sad(y)", 4, "come last"),
    ] {
        assert_problem(&problems(&bundle(&format!("{start}{rest}"))), &format!("own.parlour:{line}"), words);
    }
    let deep: String =
        (1..=20).map(|at| format!("{0}y replies\n{0}  \"No {at}.\"\n", " ".repeat(4 * at - 2))).collect();
    let found = problems(&Bundle::new().with("deep.parlour", format!("exchange ask(x, y)\n{deep}")));
    assert!(found.iter().any(|problem| problem.to_string().contains("deep")), "{found:?}");
}

proptest! {
    #![proptest_config(crate::mutations::costly(10))]

    #[test]
    fn a_game_saved_in_mid_scene_goes_on_as_it_would_have(seed in any::<u64>(), picks in prop::collection::vec(0..6_usize, 1..12)) {
        let again = |source: &str| source.replace("within 50 turns", "within 2 turns");
        let (files, options) = (bundle(&(again(DEMAND) + &again(FAVOUR))), Options::new().seed(seed));
        let mut world = load(&files, &options);
        world.set_player("Bo", true).unwrap();
        world.set_answering("Bo", true).unwrap();
        for pick in picks {
            let mut restored = World::restore(&files, &options, &world.save()).unwrap().0;
            prop_assert_eq!(world.prompts().unwrap(), restored.prompts().unwrap());
            let act = |world: &mut World| match offers(world).get(pick) {
                Some(text) => world.answer("Bo", text).unwrap(),
                None => world.step().unwrap(),
            };
            prop_assert_eq!(act(&mut world), act(&mut restored));
            prop_assert_eq!(world.hash(), restored.hash());
        }
    }
}
