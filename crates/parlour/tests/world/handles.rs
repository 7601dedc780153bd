//! The fast door, against the easy one.

use parlour::{Command, FactHandle, Newcomer, Options, PersonHandle, Query, World, samples};

use crate::{assert_refused, bundle, load, play, world};

#[test]
fn briefs_facts_and_conditions_agree_with_the_easy_door() {
    let mut slow = load(&samples::bundle("village").unwrap(), &Options::new().seed(2));
    let mut fast = slow.fork();
    let handle = |id: &Option<String>, world: &World| id.as_ref().map(|id| world.person_handle(id).unwrap());
    for _ in 0..300 {
        let events = slow.step().unwrap();
        let briefs: Vec<_> = fast.tick().unwrap().collect();
        assert_eq!(events.len(), briefs.len());
        for (event, brief) in events.iter().zip(briefs) {
            assert_eq!(
                (event.id, event.kind, event.name.as_deref(), event.accepted),
                (brief.id, brief.kind, brief.name, brief.accepted)
            );
            assert_eq!([handle(&event.actor, &slow), handle(&event.target, &slow)], [brief.actor, brief.target]);
            assert_eq!(serde_json::json!(event.kind), event.kind.name());
            assert_eq!(brief.row()[2] as u64, slow.name_code(event.kind.name()));
        }
    }
    let (liking, fond) = (fast.fact_handle("liking").unwrap(), fast.prepare("liking(y, x) > 0.2").unwrap());
    for tie in slow.ties("liking").unwrap() {
        let [from, to] = [&tie.from, &tie.to].map(|id| fast.person_handle(id).unwrap());
        let value = fast.read_fact(liking, from, Some(to)).unwrap();
        assert_eq!(parlour::Value::Number(value), tie.value);
        assert_eq!(fast.test(&fond, &[to, from]).unwrap(), value > 0.2);
    }
}

#[test]
fn a_handle_that_is_stale_or_made_up_is_refused() {
    let mut world = world("world\n  a day lasts 6 minutes");
    world.add(Newcomer::new("Pia")).unwrap();
    let [ann, bo, pia] = ["Ann", "Bo", "Pia"].map(|id| world.person_handle(id).unwrap());
    let (trust, kind) = (world.fact_handle("trust").unwrap(), world.prepare("kind(x)").unwrap());
    world.remove("Bo").unwrap();
    assert_eq!(world.person_id(bo).unwrap(), "Bo");
    assert_refused(&mut world, "has left", |world| world.move_people(&[ann, bo], &[(0.0, 7.0), (1.0, 7.0)]));
    for made_up in [0, 1, ann.0 + 1, u64::MAX, trust.0] {
        assert_refused(&mut world, "not the handle of a character", |world| {
            world.test(&kind, &[PersonHandle(made_up)])
        });
    }
    assert_refused(&mut world, "not the handle of a fact", |world| world.read_fact(FactHandle(ann.0), ann, None));
    assert_refused(&mut world, "a fact of two people", |world| world.read_fact(trust, ann, None));
    assert_refused(&mut world, "take 1 of", |world| world.test(&kind, &[ann, pia]));
    // Ed takes the place in the cast that Pia had.
    world.reload(&bundle("world\n  a day lasts 6 minutes\ncharacter Ed")).unwrap();
    assert_eq!(world.person_id(ann).unwrap(), "Ann");
    assert!(world.person_id(pia).is_err());
    assert_refused(&mut world, "before a reload", |world| world.test(&kind, &[ann]));
}

#[test]
fn a_game_is_recorded_and_replayed_through_requests_alone() {
    let source = "world\n  a day lasts 6 minutes\nexchange greet(x, y)\n  x prefers +1\n  accepted";
    let (mut game, mut again, mut other) = (world(source), world(source), world(source));
    game.execute(Command::StartRecording {}).unwrap();
    game.take_space().unwrap();
    let people = ["Ann", "Bo"].map(|id| game.person_handle(id).unwrap());
    game.move_people(&people, &[(-5.5, 0.0), (-4.0, 0.0)]).unwrap();
    assert!(!play(&mut game, 200).is_empty());
    let recording = game.query(&Query::Recording {}).unwrap().as_str().unwrap().to_owned();
    again.execute(Command::Replay { recording: recording.clone() }).unwrap();
    assert!(again.save() == game.save() && again.query(&Query::Now {}).unwrap() == 200);
    other.wait().unwrap();
    assert_refused(&mut other, "another state", |world| world.execute(Command::Replay { recording }));
    assert_refused(&mut other, "not a recording", |world| {
        world.execute(Command::Replay { recording: "{}".to_owned() })
    });
}

#[test]
fn conditions_that_name_a_newcomer_are_refused_in_a_fork_that_has_another() {
    let parent = crate::world("");
    let (mut one, mut other) = (parent.fork(), parent.fork());
    one.add(parlour::Newcomer::new("Pia")).unwrap();
    other.add(parlour::Newcomer::new("Quin")).unwrap();
    let (named, unnamed) =
        (one.prepare("not friends(Ann, Pia)").unwrap(), one.prepare("not friends(Ann, Bo)").unwrap());
    assert!(one.test(&named, &[]).unwrap() && other.test(&unnamed, &[]).unwrap());
    assert!(other.test(&named, &[]).is_err() && parent.test(&named, &[]).is_err());
}
