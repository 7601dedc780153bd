use parlour::{Event, EventKind, Incident, Options, World};

use crate::{assert_problem, bundle, load, problems, world};

const FEUD: &str = "label sorry\nstory \"feud\"\n  summary \"{x} and {y} fell out, and {z} joined in\"\n  interest 7\n  within 5 turns\n  \
    first mean(x, y)\n  then mean(y, x)\n  then angry(z, x) started, friends(z, y)\n  unless sorry(x, y)\nat start\n  friends(Cy, Bo)\n";

fn raise(world: &mut World, label: &str, actor: &str, target: &str) -> u64 {
    world.raise(Incident::new(label, actor).target(target)).unwrap()[0].id
}

fn stories(events: Vec<Event>) -> Vec<Event> {
    events.into_iter().filter(|own| own.kind == EventKind::Story).collect()
}

fn two_stages() -> (World, [u64; 2]) {
    let mut world = world(FEUD);
    let first = raise(&mut world, "mean", "Ann", "Bo");
    raise(&mut world, "mean", "Di", "Ann");
    let second = raise(&mut world, "mean", "Bo", "Ann");
    (world, [first, second])
}

#[test]
fn a_story_is_offered_while_it_is_near_its_end_and_told_once() {
    let (mut world, [first, second]) = two_stages();
    let nearest = &world.storylines()[0];
    assert_eq!(
        (&nearest.events[..], &nearest.awaits[..], nearest.until),
        (&[first, second][..], &["angry(z, Ann) started, friends(z, Bo)".to_owned()][..], Some(5))
    );
    assert!(stories(world.set("angry(Di, Ann)").unwrap()).is_empty());
    let events = world.set("angry(Cy, Ann)").unwrap();
    let (last, told) = (events[0].id, stories(events));
    assert_eq!(
        (&*told[0].text, &told[0].causes[..], told[0].interest),
        ("Ann and Bo fell out, and Cy joined in.", &[first, second, last][..], Some(7.0))
    );
    world.set("not angry(Cy, Ann)").unwrap();
    assert!(told.len() == 1 && stories(world.set("angry(Cy, Ann)").unwrap()).is_empty());
}

#[test]
fn time_or_a_spoiler_ends_a_story_and_a_save_does_not() {
    let (world, _) = two_stages();
    let ends = |prepare: &dyn Fn(&mut World)| {
        let mut world = world.fork();
        prepare(&mut world);
        stories(world.set("angry(Cy, Ann)").unwrap()).len()
    };
    let wait = |turns| move |world: &mut World| (0..turns).for_each(|_| drop(world.wait().unwrap()));
    assert_eq!([ends(&wait(5)), ends(&wait(6))], [1, 0]);
    assert_eq!([("Ann", "Bo"), ("Ann", "Di")].map(|(x, y)| ends(&|world| _ = raise(world, "sorry", x, y))), [0, 1]);
    assert_eq!(ends(&|world| *world = World::restore(&bundle(FEUD), &Options::new(), &world.save()).unwrap().0), 1);
    let mut edited = load(&bundle(FEUD), &Options::new());
    raise(&mut edited, "mean", "Ann", "Bo");
    assert!(
        edited
            .reload(&bundle(&FEUD.replace("\"feud\"", "\"row\"")))
            .unwrap()
            .notes
            .iter()
            .any(|own| own.name == "feud")
    );
}

#[test]
fn mistakes_are_named() {
    for (lines, line, words) in [
        ("  summary \"nothing\"", 1, "from 1 to 16 stages"),
        ("  first friends(x, y)", 2, "not something that happens"),
        ("  first mean(x, y) within 2 turns", 2, "not something that happens"),
        ("  then mean(x, y)", 2, "first"),
        ("  first mean(x, y)\n  unless mean(q, y)", 3, "none of the stages"),
    ] {
        assert_problem(&problems(&bundle(&format!("story \"s\"\n{lines}\n"))), &format!("own.parlour:{line}"), words);
    }
}
