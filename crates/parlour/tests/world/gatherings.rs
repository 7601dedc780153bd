//! Gatherings: who is cast, who speaks, and how sides are taken.

use parlour::{Bundle, Event, EventKind, Options, World};

use crate::schemes::assert_saves_change_nothing;
use crate::{bundle, load, play};

const TURNS: &str = "world \"W\"\n  edition 0.2\n";
const TOWN: &str = "world \"W\"\n  edition 0.2\n  a day lasts 24 minutes\n  1 step a second\n  the day starts at 17:30\n\
    map\n  \"hhh..............\"\n  \"hhh..............\"\n  \"h\" is hall\nplace hall\n";

fn source(setting: &str, gathering: &str) -> Bundle {
    bundle(&format!("{setting}{gathering}"))
}

fn held(setting: &str, gathering: &str) -> World {
    load(&source(setting, gathering), &Options::new())
}

fn said(events: &[Event]) -> Vec<String> {
    let lines = events.iter().flat_map(|event| &event.lines);
    lines.filter_map(|line| Some(format!("{}: {}", line.speaker.as_ref()?, line.text))).collect()
}

#[test]
fn the_best_is_cast_unless_a_later_part_needs_them() {
    let feast = |second: &str| {
        format!(
            "at start\n  trust(Ann, Di) = 90, trust(Bo, Di) = 80\ngathering feast\n  cast host, best by trust(host, Di)\n  cast cook when {second}\n  host: \"Eat.\"\n  cook: \"Do.\""
        )
    };
    assert_eq!(said(&play(&mut held(TURNS, &feast("cook is Cy")), 5)), ["Ann: Eat.", "Cy: Do."]);
    assert_eq!(said(&play(&mut held(TURNS, &feast("kind(cook)")), 5)), ["Bo: Eat.", "Ann: Do."]);
}

#[test]
fn nobody_absent_speaks_or_is_changed() {
    let wake = "knowledge\nstatus poor\n  news 1\ngathering wake when sad(widow)\n  cast host when kind(host)\n  cast bore if possible when hothead(bore)\n  \
        cast drunk if possible when hothead(drunk)\n  host: \"Come in.\"\n  bore: \"As I was saying.\"\n  widow: \"Thank you.\"\n  \
        angry(host, bore), sad(drunk)\n  label mean(bore, host)\n  bad for bore 0.5 by drunk\n  drunk feels joy 0.5\n  bore tells host poor(widow)\nat start\n  sad(Di)";
    let mut world = held(TURNS, wake);
    world.set_offstage("Di", true).unwrap();
    let events = world.step().unwrap();
    assert_eq!(said(&events), ["Ann: Come in."]);
    assert_eq!(events.len(), 1, "{events:#?}");
    assert!(events[0].changes.is_empty() && events[0].labels.is_empty());
    assert_eq!(events[0].witnesses, ["Ann", "Bo", "Cy"]);
}

#[test]
fn why_not_names_the_role() {
    let mut world = held(
        TURNS,
        "gathering trial\n  cast judge when kind(judge)\n  cast hangman when hothead(hangman)\n  judge: \"Order.\"",
    );
    assert!(play(&mut world, 3).is_empty());
    assert!(world.why_not("trial", "", "").unwrap().text.contains("the role `hangman`"));
    world.set("hothead(Cy)").unwrap();
    assert_eq!(said(&play(&mut world, 9)), ["Ann: Order."]);
}

#[test]
fn people_take_turns_and_interrupt() {
    let dinner = "at start\n  hothead(Di), trust(Bo, Ann) = 10\ngathering dinner\n  cast host when kind(host)\n  \
        in turn, up to 2 z when not hothead(z), best by trust(z, host)\n    z: \"Cheers.\"\n  \
        z interrupts when hothead(z)\n    z: \"Enough.\"\n  then when sad(host)\n    host: \"Alas.\"\n  otherwise\n    then\n      host: \"Pudding.\"";
    assert_eq!(
        said(&play(&mut held(TURNS, dinner), 1)),
        ["Cy: Cheers.", "Bo: Cheers.", "Di: Enough.", "Ann: Pudding."]
    );
}

const VOTE: &str = "  cast a when a is Ann\n  cast b when b is Bo\n  a: \"Order.\"\n  take sides between a and b\n    z backs a +1 when hothead(z)\n    \
    if a wins\n      a: \"Won.\"\n    if b wins\n      b: \"Won.\"\n";

#[test]
fn sides_are_taken_by_liking_and_by_rules() {
    // Liking weighs 4, and the rule 1. Whoever comes to 0 takes no side, and a tie goes to the second.
    for (facts, winner) in [
        ("sad(Cy)", "Bo"),
        ("hothead(Cy)", "Ann"),
        ("hothead(Cy), liking(Cy, Bo) = 0.3", "Bo"),
        ("hothead(Cy), liking(Cy, Bo) = 0.2", "Ann"),
        ("hothead(Cy), liking(Di, Ann) = -0.1", "Bo"),
    ] {
        let mut world = held(TURNS, &format!("at start\n  {facts}\ngathering vote\n{VOTE}"));
        assert_eq!(said(&play(&mut world, 1))[1], format!("{winner}: Won."), "{facts}");
    }
}

#[test]
fn a_player_is_asked_for_their_side_across_a_save() {
    for (answer, winner) in [("accept", "Ann: Won."), ("reject", "Bo: Won.")] {
        let source = source(TURNS, &format!("gathering vote\n{VOTE}"));
        let mut world = load(&source, &Options::new());
        world.set_player("Di", true).and_then(|()| world.set_answering("Di", true)).unwrap();
        assert_eq!(said(&world.step().unwrap()), ["Ann: Order."]);
        let mut world = World::restore(&source, &Options::new(), &world.save()).unwrap().0;
        assert_eq!(said(&world.answer("Di", answer).unwrap()).last().unwrap(), winner);
    }
}

fn at_the_hall(guests: &str) -> String {
    format!("gathering vote at hall, each day at 19:00\n  attended by {guests}\n{VOTE}")
}

#[test]
fn people_come_to_it_on_each_day() {
    let mut world = held(TOWN, &at_the_hall("everyone"));
    let events = play(&mut world, 2 * 1440);
    let openings: Vec<_> =
        events.iter().filter(|event| event.kind == EventKind::Gathering && event.interest.is_some()).collect();
    // 19:00 is 90 minutes after the start, and a step is a minute.
    assert_eq!(
        openings.iter().map(|event| (event.step, event.witnesses.len())).collect::<Vec<_>>(),
        [(90, 4), (1530, 4)]
    );
    assert_saves_change_nothing(&source(TOWN, &at_the_hall("everyone")), 2, 110, 1);
}

#[test]
fn it_is_called_off_or_breaks_up_without_its_cast() {
    let outcomes = |events: Vec<Event>| {
        events.into_iter().filter(|event| event.outcome.as_deref() == Some("called off")).map(|event| event.text)
    };
    let mut world = held(TOWN, &at_the_hall("everyone"));
    world.set_offstage("Bo", true).unwrap();
    assert_eq!(
        outcomes(play(&mut world, 200)).collect::<Vec<_>>(),
        ["Vote was called off, since nobody there could be its b."]
    );
    assert!(world.why_not("vote", "", "").unwrap().text.contains("nobody there could be its b"));

    let mut world = held(TOWN, &at_the_hall("everyone"));
    play(&mut world, 91);
    world.set_offstage("Bo", true).unwrap();
    assert_eq!(outcomes(play(&mut world, 10)).collect::<Vec<_>>(), ["Vote broke up, since Bo was no longer there."]);
}

#[test]
fn nothing_is_said_of_an_empty_part() {
    let feast = "gathering feast\n  cast host when host is Ann\n  cast fool if possible when sad(fool)\n  \
        summary \"{host} sat by {fool}\"\n  host: \"Welcome, {fool}.\"\n  host: \"Eat.\"";
    let events = play(&mut held(TURNS, feast), 2);
    assert_eq!(said(&events), ["Ann: Eat."]);
    assert!(events[0].text.ends_with(" gathered for feast."), "{}", events[0].text);
}

const TOAST: &str = "exchange toast(x, y)\n  only as a step\n  y replies within 3 turns\n    \"Cheers.\"\n\
    gathering feast\n  cast host when host is Ann\n  cast guest when guest is Bo\n  toast(host, guest)\n  host: \"Good night.\"\n";

fn asking_bo(more: &str) -> World {
    let mut world = held(TURNS, &format!("{more}\n{TOAST}"));
    world.set_player("Bo", true).unwrap();
    world.wait().unwrap();
    world
}

#[test]
fn it_waits_for_a_question_that_was_open_already() {
    let ask = "exchange ask(x, y)\n  y replies within 9 turns\n    \"No.\"\n";
    let mut world = held(TURNS, &format!("{ask}{TOAST}"));
    world.set_player("Bo", true).unwrap();
    world.perform("ask", "Cy", "Bo").unwrap();
    assert!(world.plots().is_empty());
    world.answer("Bo", "No.").unwrap();
    world.wait().unwrap();
    assert_eq!(world.prompts().unwrap()[0].exchange, "toast");
}

#[test]
fn the_last_turn_waits_for_its_answer() {
    let mut world = asking_bo("chapter \"all\"\n  lasts 1 turn");
    assert!(world.ending().is_none());
    let events = world.answer("Bo", "Cheers.").unwrap();
    assert_eq!(said(&events), ["Bo: Cheers.", "Ann: Good night."]);
    assert!(world.ending().is_some() && world.now() == 1);
}

#[test]
fn one_that_is_edited_while_it_is_held_is_held_afresh() {
    let saved = asking_bo("").save();
    let edited = source(TURNS, &TOAST.replace("  toast(host, guest)\n", ""));
    let mut world = World::restore(&edited, &Options::new(), &saved).unwrap().0;
    world.set_player("Bo", false).unwrap();
    assert!(said(&play(&mut world, 3)).contains(&"Ann: Good night.".to_owned()));
}
