//! Births, deaths, and scenes that make someone leave.

use parlour::{Event, EventKind, Incident, Locations, Newcomer, Options, Question, World};

use crate::{assert_problem, assert_refused, bundle, play, play_until, problems, world};

const NEW: &str = "world\n  edition 0.2\n";
const STAB: &str = "label stabbed\n  summary \"{x} stabbed {y}\"\nexchange stab(x, y)\n  accepted\n    label stabbed\n    dead(y)\n    seen by Cy\n";

fn texts(events: &[Event]) -> Vec<&str> {
    events
        .iter()
        .filter(|event| event.is_worth_telling() && event.kind != EventKind::Emotion)
        .map(|event| &*event.text)
        .collect()
}

fn distress(world: &World, id: &str) -> f64 {
    world
        .feelings(id)
        .unwrap()
        .felt
        .iter()
        .find(|feeling| feeling.emotion == "distress")
        .map_or(0.0, |feeling| feeling.intensity)
}

#[test]
fn a_scene_can_kill_and_the_death_has_its_cause() {
    let mut world = world(&format!("{NEW}{STAB}"));
    let events = world.perform("stab", "Ann", "Bo").unwrap();
    let death = events.iter().find(|event| event.kind == EventKind::Death).unwrap();
    assert_eq!(
        (&*death.text, &death.causes[..], &death.witnesses[..]),
        ("Bo died.", &[events[0].id][..], &["Ann", "Cy"].map(String::from)[..])
    );
    assert_eq!(world.explain(&Question::Event(death.id)).unwrap().events[..2], [death.id, events[0].id]);
    let (world, _) = World::restore(&bundle(&format!("{NEW}{STAB}")), &Options::new(), &world.save()).unwrap();
    assert!(world.characters()[1].dead && world.holds("dead(Bo), stabbed(Ann, Bo), Cy saw died(Bo)").unwrap());
}

#[test]
fn the_dead_neither_act_feel_nor_answer() {
    let source =
        "exchange jeer(x, y)\n  x prefers +9\n  bad for y 0.8\n  seen by everyone\n  accepted\n    label mean\n";
    let mut world = world(&format!("{NEW}{source}"));
    world.perform("jeer", "Ann", "Bo").unwrap();
    assert!(world.holds("Bo feels distress").unwrap());
    world.set("dead(Bo)").unwrap();
    world.raise(Incident::new("mean", "Ann").target("Bo").seen_by(["Bo"]).effects("Bo feels fear 0.5")).unwrap();
    for event in play(&mut world, 30) {
        assert!(!event.concerns("Bo") && !event.witnesses.iter().any(|id| id == "Bo"), "{}", event.text);
    }
    assert!(
        world.holds("not Bo feels distress, not Bo feels fear").unwrap() && world.bark("Bo", None).unwrap().is_none()
    );
    assert_refused(&mut world, "Bo is dead", |world| world.say("Ann", "Bo", "How do you feel?"));
    assert_refused(&mut world, "Bo is dead", |world| world.perform("jeer", "Ann", "Bo"));
    assert_refused(&mut world, "Bo is dead", |world| world.account("Bo", 1));
    world.set("not dead(Bo)").unwrap();
    assert!(play(&mut world, 8).iter().any(|event| event.concerns("Bo")));
}

#[test]
fn a_trigger_casts_the_dead_only_where_it_asks_for_them_or_finds_them_in_a_deed() {
    let triggers = r#"
trigger "pals"
  when trust(x, y) > 90
  summary "{x} took up with {y}"
trigger "guilt"
  when stabbed(x, y) just now
  summary "{x} could not forget {y}"
trigger "last word"
  when stabbed(x, y) just now
  y: "Ow."
trigger "grave"
  when friends(x, y), dead(y)
  summary "{x} dug a grave for {y}"
"#;
    let mut world = world(&format!("{NEW}{STAB}{triggers}at start\n  friends(Di, Bo)"));
    let mut events = world.perform("stab", "Ann", "Bo").unwrap();
    world.set("trust(Di, Bo) = 95, trust(Bo, Di) = 95").unwrap();
    events.extend(world.wait().unwrap());
    assert_eq!(texts(&events)[1..], ["Bo died.", "Ann could not forget Bo.", "Di dug a grave for Bo."]);
}

#[test]
fn people_mourn_as_much_as_they_liked_and_talk_of_it() {
    let fond =
        "knowledge\ncharacter Ed\nat start\n  liking(Cy, Bo) = 0.8, liking(Di, Bo) = 0.4, liking(Ed, Bo) = 0.2\n";
    let mut world = world(&format!("{NEW}{STAB}{fond}"));
    let events = world
        .execute(parlour::Command::Raise(
            Incident::new("stabbed", "Ann").target("Bo").effects("dead(Bo)").seen_by(["Cy"]),
        ))
        .unwrap();
    assert_eq!(
        texts(&events),
        ["Ann stabbed Bo.", "Bo died.", "Di heard that Bo died.", "Di heard that Ann stabbed Bo."]
    );
    // A rumour is believed at 0.75.
    assert_eq!(["Ann", "Cy", "Di", "Ed"].map(|id| distress(&world, id)), [0.0, 0.8, 0.3, 0.0]);
    play_until(&mut world, "Ed knows died(Bo)", 10);
    assert!(distress(&world, "Ed") > 0.0);
}

#[test]
fn word_of_a_death_waits_for_a_sleeper_and_does_not_leave_its_town() {
    let source = "  a day lasts 6 minutes\n  people talk every 9 hours\nknowledge\naction doze(x)\n  asleep\n  takes 10 minutes\n\
                  at start\n  liking(Ann, Bo) = 0.8, liking(Cy, Bo) = 0.8";
    let mut world = world(&format!("{NEW}{source}"));
    world.take_space().unwrap();
    world.locate(Locations::of(["Ann", "Bo", "Cy"]).areas(["Ely", "Ely", "Rye"])).unwrap();
    for id in ["Ann", "Bo"] {
        world.order(id, "do doze").unwrap();
    }
    play(&mut world, 2);
    world.set("dead(Bo)").unwrap();
    assert_eq!(play_until(&mut world, "Ann knows died(Bo)", 20), 8);
    assert!(
        world.holds("not Cy knows died(Bo), not Bo is doing doze, not doze(Bo), not Bo sees Ann, Ann sees Bo").unwrap()
    );
}

#[test]
fn a_death_that_the_author_keeps_quiet_is_known_to_nobody_else() {
    let quiet = "knowledge\nlabel died\n  summary alone \"{x} was no more\"\n  news 1\n  seen by nobody\nat start\n  liking(Ann, Bo) = 1";
    let mut world = world(&format!("{NEW}{quiet}"));
    assert_eq!(texts(&world.set("dead(Bo)").unwrap()), ["Bo was no more."]);
}

#[test]
fn a_scene_can_make_someone_leave() {
    let mut world = world(&format!("{NEW}exchange banish(x, y)\n  accepted\n    gone(y)"));
    let events = world.perform("banish", "Ann", "Bo").unwrap();
    assert_eq!((&*events[1].text, &events[1].causes[..]), ("Bo left for good.", &[events[0].id][..]));
    assert_eq!(world.characters().len(), 3);
    assert_eq!(texts(&world.set("dead(Cy), gone(Cy)").unwrap()), ["Cy died.", "Cy was laid to rest."]);
}

#[test]
fn a_child_is_born_into_a_household() {
    let homes = "  a day lasts 6 minutes\nmap\n  \"h.h.h.h.h\"\n  \"h\" is home\nplace home for each household\n\
                 at start when parent(x, y)\n  trust(y, x) = 99";
    let mut world = world(&format!("{NEW}{homes}"));
    let born = world.add(Newcomer::new("Pia").pronouns("she").parents(["Cy", "Ann"])).unwrap();
    world.add(Newcomer::new("Quin").lives_with("Bo")).unwrap();
    assert_eq!(born[0].text, "Pia was born to Cy and Ann.");
    assert!(world.holds("parent(Ann, Pia), parent(Cy, Pia), trust(Pia, Ann) = 99, not parent(Bo, Quin)").unwrap());
    let cells = world.positions().unwrap();
    assert_eq!([cells[4], cells[5]], [cells[2], cells[1]]);
    assert_refused(&mut world, "no character named `Zed`", |world| {
        world.add(Newcomer::new("Rex").parents(["Ann", "Zed"]))
    });
    assert_refused(&mut world, "each parent once", |world| world.add(Newcomer::new("Rex").parents(["Ann", "Ann"])));
}

#[test]
fn a_worlds_own_dead_keeps_its_meaning() {
    for edition in ["", NEW] {
        let mut world = world(&format!("{edition}status dead\nexchange wave(x, y)\n  accepted"));
        assert_eq!(world.set("dead(Bo)").unwrap().len(), 1);
        assert!(world.perform("wave", "Bo", "Ann").is_ok());
    }
    assert_problem(
        &problems(&bundle(&format!("{NEW}status dead"))),
        "own.parlour:3",
        "hides the engine's own, so nobody can die",
    );
    assert_refused(&mut world(""), "edition 0.2", |world| world.set("dead(Bo)"));
}

#[test]
fn the_dead_have_no_line_in_an_action_and_see_nobody() {
    let toast = "  a day lasts 6 minutes\naction toast(x)\n  when friends(x, z)\n  takes 1 minute\n  z: \"Cheers!\"\n";
    let mut world = world(&format!("{NEW}{toast}"));
    world.take_space().unwrap();
    world.locate(Locations::of(["Ann", "Bo", "Cy"]).all_in("Ely")).unwrap();
    world.set("friends(Ann, Cy), dead(Cy)").unwrap();
    assert!(world.interaction("Cy").unwrap().visible.is_empty());
    let mut speakers = |effects| {
        world.set(effects).unwrap();
        world.order("Ann", "do toast").unwrap();
        play(&mut world, 5)
            .into_iter()
            .flat_map(|event| event.lines)
            .filter_map(|line| line.speaker)
            .collect::<Vec<_>>()
    };
    assert!(speakers("dead(Cy)").is_empty());
    assert_eq!(speakers("friends(Ann, Bo)"), ["Bo"]);
}

#[test]
fn a_friend_is_told_who_did_it_and_is_not_told_twice_as_if_it_were_new() {
    let mut world = world(&format!("{NEW}knowledge\n{STAB}at start\n  liking(Di, Bo) = 0.8\n"));
    assert_refused(&mut world, "set `dead(Bo)`", |world| world.raise(Incident::new("died", "Bo")));
    let events = world.perform("stab", "Ann", "Bo").unwrap();
    assert!(texts(&events).contains(&"Di heard that Ann stabbed Bo."), "{:?}", texts(&events));
    assert!(world.holds("Di knows died(Bo)").unwrap());
    assert!(world.beliefs("Di").unwrap().iter().any(|belief| belief.fact == "stabbed(Ann, Bo)" && belief.believed));
    let told = world.plant("died(Bo)", "Di", Some("Cy")).unwrap();
    let reply = &told[0].lines.last().unwrap().text;
    assert!(["I know.", "Yes. I know.", "You needn't tell me."].contains(&&**reply), "{reply}");
    assert_refused(&mut world, "Bo is dead", |world| world.raise(Incident::new("stabbed", "Bo").target("Ann")));
}
