//! What survives an edit, and its undoing.

use parlour::{Bundle, Command, Error, Fate, Incident, Newcomer, Options, Question, Value, World, samples};
use proptest::prelude::*;
use proptest::sample::select;

use crate::{load, play};

fn file(source: &str) -> Bundle {
    Bundle::new().with("w.parlour", source)
}

const PAIR: &str = "trait dead\nscore trust from 0 to 100, usually 50\ncharacter A\ncharacter B\n";

fn pinned() -> World {
    let mut world = load(&file(PAIR), &Options::new());
    world.pin("not dead(A), trust(A, B) = 50, trust(B, A) = 90").unwrap();
    world
}

#[test]
fn a_pin_at_the_usual_value_outlasts_a_new_one_and_a_new_start() {
    let (mut world, edited) = (pinned(), PAIR.replace("usually 50", "usually 10") + "at start\n  dead(A), dead(B)\n");
    for source in [&edited, &edited, PAIR] {
        world.reload(&file(source)).unwrap();
        assert_eq!(world.holds("not dead(A), trust(A, B) = 50, trust(B, A) = 90"), Ok(true));
        assert_eq!(world.holds("dead(B)"), Ok(source != PAIR));
    }
}

#[test]
fn an_edit_that_would_undo_a_pin_is_refused_by_name() {
    for (from, to, named) in [
        ("to 100", "to 80", "`trust(B, A)` pinned, and its value of 90 is outside"),
        ("0 to 100, usually 50", "60 to 100, usually 60", "`trust(A, B)` pinned, and its value of 50 is outside"),
        ("trait dead", "trait gone", "`dead(A)` pinned"),
        ("trait dead", "personal score dead", "`dead(A)` pinned"),
        ("character B", "", "`B` is no longer in the source"),
    ] {
        let (mut world, before) = (pinned(), pinned().save());
        let Err(Error::Save(message)) = world.reload(&file(&PAIR.replace(from, to))) else { panic!("{to}") };
        assert!(message.contains(named) && world.save() == before, "{message}");
    }
}

#[test]
fn someone_added_outlasts_being_written_in_and_out() {
    let mut world = load(&file(PAIR), &Options::new());
    world.add(Newcomer::new("Quin")).unwrap();
    world.set("trust(Quin, A) = 7").unwrap();
    let written_in = format!("{PAIR}character Quin\n");
    assert_eq!(world.reload(&file(&written_in)).unwrap().notes.len(), 1);
    assert_eq!(world.reload(&file(&format!("{written_in}\n"))).unwrap().notes, []);
    world.reload(&file(PAIR)).unwrap();
    assert_eq!(world.fact("trust(Quin, A)"), Ok(Value::Number(7.0)));
}

#[test]
fn a_rename_can_be_undone() {
    let renamed = PAIR.replace("trust", "faith").replace("character B", "character Bo")
        + "renamed fact trust to faith\nrenamed character B to Bo";
    let mut world = pinned();
    world.reload(&file(&renamed)).unwrap();
    assert!(world.reload(&file(PAIR)).unwrap().notes.iter().all(|note| note.fate == Fate::Renamed));
    assert_eq!(world.hash(), pinned().hash());
}

#[test]
fn someone_cut_from_a_town_can_be_written_back_in() {
    let village = samples::bundle("village").unwrap();
    let edited = village.files().fold(Bundle::new(), |all, (name, bytes)| {
        all.with(name, String::from_utf8_lossy(bytes).replace("Finn", "Fin"))
    });
    let mut world = load(&village, &Options::new());
    play(&mut world, 60);
    for source in [&edited, &village, &edited, &village] {
        world.reload(source).unwrap();
        play(&mut world, 5);
    }
    assert!(world.whereabouts().unwrap().iter().any(|own| own.id == "Finn" && own.goal.is_some()));
}

const TOWN: &str = r#"
world "w"
  a day lasts 8 minutes
  1 step a second
  emotions halve in 2 hours
knowledge
map
  "hh....gg"
  "h" is home
  "g" is green
place home for each household
place green
trait kind
status ill lasts 2 days
score trust from 0 to 100, usually 50
need hunger fills in 10 hours
label hit
  summary "{x} hit {y}"
  news 0.5
  bad for y 0.5
character A is kind
character B
character C
at start
  trust(B, C) = 70
goal idle(x)
  plan
    do nap
    go to green
action nap(x)
  at home
  takes 12 hours
exchange chat(x, y)
  x prefers +2 because "it passes the time"
  accepted
    trust(y, x) += 1
"#;

/// The minutes from the first midnight.
fn minutes(world: &World, step: i64) -> i64 {
    world.time_at(step).map(|time| (time.day - 1) * 1440 + i64::from(time.minute)).unwrap()
}

#[test]
fn a_new_step_rate_or_length_of_day_keeps_game_time() {
    for (from, to) in [("1 step a", "7 steps a"), ("8 minutes", "24 minutes"), ("8 minutes", "4 minutes")] {
        let mut world = load(&file(TOWN), &Options::new());
        play(&mut world, 120);
        world.set("ill(A), hunger(B) = 0, B feels joy = 0.8").unwrap();
        let hit = world.raise(Incident::new("hit", "A").target("C")).unwrap()[0].id;
        assert_eq!(world.reload(&file(&TOWN.replace(from, to))).unwrap().notes.len(), 1);
        // It is noon: 120 steps of three minutes from 6:00.
        assert_eq!(
            [world.now(), world.why(hit, 0).unwrap().event.step].map(|step| minutes(&world, step)),
            [720; 2],
            "{to}"
        );
        let hour = world.time().unwrap().steps_a_day as usize / 24;
        play(&mut world, 2 * hour);
        assert_eq!(world.holds("hunger(B) = 0.2, B feels joy = 0.4, hit(A, C) 2 hours ago"), Ok(true), "{to}");
        play(&mut world, 3 * hour);
        assert_eq!(world.holds("A is doing nap"), Ok(true), "{to}");
        play(&mut world, 2 * hour);
        assert_eq!(world.holds("nap(A) within 90 minutes"), Ok(true), "a nap of twelve hours ends at 18:00: {to}");
        play(&mut world, 41 * hour - 1);
        assert_eq!(world.holds("ill(A)"), Ok(true), "{to}");
        play(&mut world, 1);
        assert_eq!(world.holds("ill(A)"), Ok(false), "{to}");
    }
}

/// Every explanation of the latest events, and of some people's facts.
fn explanations(world: &World) -> Vec<String> {
    let mut all = Vec::new();
    for event in world.events(1).rev().take(250) {
        all.push(format!("{:?} {:?}", world.why(event.id, 1), world.explain(&Question::Event(event.id))));
    }
    let cast = world.characters();
    for person in cast.iter().take(2).chain(cast.iter().rev().take(2)) {
        for ground in world.facts_about(&person.id).unwrap() {
            all.push(format!("{ground:?} {:?}", world.why_fact(&ground.fact, 0)));
        }
    }
    all
}

#[test]
fn a_loaded_game_explains_itself_as_an_unbroken_one_does() {
    for name in samples::names() {
        let (bundle, is_large) = (samples::bundle(name).unwrap(), ["uruk", "town-hall"].contains(&name));
        let options = if is_large { Options::new().seed(5).cast(60) } else { Options::new().seed(5) };
        let mut straight = load(&bundle, &options);
        for steps in [1, 90] {
            play(&mut straight, steps);
            let (loaded, migration) = World::restore(&bundle, &options, &straight.save()).unwrap();
            assert_eq!((migration.notes, loaded.full_digest()), (Vec::new(), straight.full_digest()), "{name}");
            for (after, before) in explanations(&loaded).iter().zip(explanations(&straight)) {
                assert_eq!(*after, before, "{name}");
            }
        }
    }
}

#[test]
fn a_source_line_is_followed_through_an_edit() {
    let source = "trait bold\ncharacter A\ntemplate t\n  is bold 100%\ngenerate 1 t\n";
    let mut world = load(&file(source), &Options::new());
    let id = world.characters()[1].id.clone();
    world.reload(&file(&format!("# two\n# more\n{source}"))).unwrap();
    assert_eq!(world.facts_about(&id).unwrap()[0].source.as_ref().map(|source| source.line), Some(6));
}

#[test]
fn only_backstory_that_is_new_is_reported() {
    let source = format!(
        "{PAIR}world\n  remember 2 recent events\n  remember 0 memorable events\n3 turns ago\n  summary \"it rained\"\n"
    );
    let mut world = load(&file(&source), &Options::new());
    let added = format!("{source}5 turns ago\n  summary \"it snowed\"\n");
    let mut edited = world.fork();
    assert_eq!(edited.reload(&file(&added)).unwrap().notes[0].name, "It snowed.");
    assert_eq!(edited.reload(&file(&added)).unwrap().notes, [], "once");
    for _ in 0..20 {
        world.set("trust(A, B) += 1").and_then(|_| world.wait()).unwrap();
    }
    assert!(world.why(1, 0).is_err());
    assert_eq!(world.reload(&file(&format!("{source}# a comment"))).unwrap().notes, []);
}

/// Each can be made, and undone, whatever others are in force.
const EDITS: [(&str, &str); 15] = [
    ("1 step a", "3 steps a"),
    ("8 minutes", "2 minutes"),
    ("usually 50", "usually 10"),
    ("to 100", "to 75"),
    ("character A is kind", "character A"),
    ("= 70\n", "= 70\n  kind(B), ill(B)\n"),
    ("trait kind", "character Quin\ntrait kind"),
    ("\ncharacter B\n", "\ncharacter B\ncharacter Extra\n"),
    ("hh....gg", "gg.#..hh\"\n  \"........"),
    ("action nap(x)", "action yawn(x)\n  takes 1 hour\naction nap(x)"),
    ("knowledge\n", "\n"),
    ("status ill", "relationship rivals\nstatus ill"),
    ("passes the time", "is pleasant"),
    ("trust", "faith"),
    ("hunger fills in 10", "hunger fills in 3"),
];

fn edited(in_force: &[bool]) -> Bundle {
    let mut source = TOWN.to_owned();
    for ((from, to), _) in EDITS.iter().zip(in_force).filter(|own| *own.1) {
        source = source.replace(from, to);
    }
    file(&if source.contains("faith") { source + "renamed fact trust to faith\n" } else { source })
}

#[derive(Clone, Debug)]
enum Deed {
    Toggle(usize),
    Pin(String, String),
    Do(Box<Command>),
}

fn does(command: Command) -> Deed {
    Deed::Do(Box::new(command))
}

fn deed() -> impl Strategy<Value = Deed> {
    let who = || select(&["A", "B", "C", "Quin", "Extra"][..]).prop_map(str::to_owned);
    let pin = (
        select(
            &[
                ("kind(@)", ""),
                ("not ill(@)", ""),
                ("trust(@, C)", " = 50"),
                ("trust(@, C)", " = 90"),
                ("rivals(@, C)", ""),
            ][..],
        ),
        who(),
    );
    prop_oneof![
            6 => (0..EDITS.len()).prop_map(Deed::Toggle),
            8 => Just(does(Command::Step {})),
            2 => pin.prop_map(|((fact, value), who)| Deed::Pin(fact.replace('@', &who), value.to_owned())),
            1 => who().prop_map(|id| does(Command::Add(Newcomer::new(id)))),
            1 => who().prop_map(|character| does(Command::Remove { character })),
            1 => who().prop_map(|id| does(Command::SetFar { characters: vec![id], far: true })),
            1 => who().prop_map(|character| does(Command::SetPlayer { character, player: true })),
            1 => who().prop_map(|character| does(Command::SetOffstage { character, offstage: true })),
    1 => who().prop_map(|character| does(Command::Order { character, order: "wait 3 hours".to_owned() })),
            1 => (who(), who()).prop_map(|(a, b)| does(Command::Raise(Incident::new("hit", a).target(b)))),
        ]
}

proptest! {
    #![proptest_config(crate::mutations::costly(4))]

    #[test]
    fn any_edits_and_their_undoing_keep_what_the_host_has_set(seed in any::<u64>(), deeds in prop::collection::vec(deed(), 1..60)) {
        let (mut in_force, options) = ([false; EDITS.len()], Options::new().seed(seed));
        let (mut world, mut pins, mut added) = (load(&edited(&in_force), &options), std::collections::BTreeMap::new(), Vec::new());
        for deed in deeds {
            let named = |text: &str, in_force: &[bool]| if in_force[13] { text.replace("trust", "faith") } else { text.to_owned() };
            match deed {
                Deed::Toggle(at) => {
                    let (mut next, before, save) = (in_force, minutes(&world, world.now()), world.save());
                    next[at] = !next[at];
                    let cast = world.characters();
                    match world.reload(&edited(&next)) {
                        Ok(_) => in_force = next,
                        Err(Error::Save(clash)) if clash.contains("pinned") && !pins.is_empty() => prop_assert!(world.save() == save),
                        Err(other) => prop_assert!(false, "{other}"),
                    }
                    for person in world.characters() {
                        let earlier = cast.iter().find(|earlier| earlier.id == person.id);
                        prop_assert!(earlier.is_none_or(|earlier| (earlier.player, earlier.offstage) == (person.player, person.offstage)));
                    }
// The longest step here is of twelve minutes.
                    prop_assert!((minutes(&world, world.now()) - before).abs() < 12);
                }
                Deed::Pin(fact, value) => {
                    if world.pin(&named(&format!("{fact}{value}"), &in_force)).is_ok() {
                        let fact = fact.trim_start_matches("not ").to_owned();
                        pins.insert(fact.clone(), world.fact(&named(&fact, &in_force)).unwrap());
                    }
                }
                Deed::Do(command) => match (world.execute((*command).clone()), *command) {
                    (Ok(events), Command::Add(_)) => added.extend(events[0].actor.clone()),
                    (Ok(_), Command::Remove { character }) => {
                        added.retain(|id| *id != character);
                        pins.retain(|fact, _| !fact.split(['(', ',', ' ', ')']).any(|word| word == character));
                    }
                    (answer, _) => prop_assert!(matches!(answer, Ok(_) | Err(Error::Request(_)))),
                },
            }
            for (fact, value) in &pins {
                prop_assert_eq!(world.fact(&named(fact, &in_force)), Ok(*value), "{}", fact);
            }
            prop_assert!(added.iter().all(|id| world.characters().iter().any(|own| own.id == *id)));
            let (loaded, migration) = World::restore(&edited(&in_force), &options, &world.save()).unwrap();
            prop_assert_eq!((migration.notes, loaded.full_digest()), (Vec::new(), world.full_digest()));
        }
    }
}
