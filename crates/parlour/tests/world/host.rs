use parlour::{Error, EventKind, Incident, Newcomer, Options, Value, Verdict, World, samples};

use crate::{load, play, world};

const GREETING: &str = "exchange greet(x, y)\n  x prefers +1\n  accepted\n    trust(y, x) += 1\n";

fn involves(events: &[parlour::Event], id: &str) -> bool {
    events.iter().any(|event| event.roles.values().any(|own| own == id))
}

#[test]
fn worlds_go_to_threads_and_do_not_disturb_each_other() {
    let game = |seed| load(&samples::bundle("tavern").unwrap(), &Options::new().seed(seed));
    let finish = |mut world: World| (play(&mut world, 50), world.hash());
    let threads = [1, 2, 1].map(game).map(|world| std::thread::spawn(move || finish(world)));
    assert_eq!(threads.map(|thread| thread.join().unwrap()), [1, 2, 1].map(game).map(finish));
}

#[test]
fn a_raised_event_reaches_its_witnesses_and_can_be_retold() {
    let mut world = world(
        "label stole\n  summary \"{x} robbed {y}\"\ntrigger \"witness\"\n  when z saw stole(x) just now\n  angry(z, x)\n\
         exchange accuse(x, y)\n  accepted when stole(y)\n    x: \"{retell stole(y)}!\"",
    );
    let theft =
        world.raise(Incident::new("stole", "Bo").target("Ann").seen_by(["Cy"]).effects("sad(Ann)")).unwrap().remove(0);
    assert_eq!(
        (theft.kind, &*theft.text, &theft.witnesses[..], world.now()),
        (EventKind::Raised, "Bo robbed Ann.", &["Cy".to_owned()][..], 0)
    );
    let turn = world.perform("accuse", "Ann", "Bo").unwrap();
    assert_eq!((&*turn[0].lines[0].text, &turn[1].causes), ("You robbed me!", &vec![theft.id]));
    assert_eq!(world.holds("sad(Ann), angry(Cy, Bo), not angry(Di, Bo)"), Ok(true));
    world.raise(Incident::new("stole", "Di").text("Di took the {spoons}")).unwrap();
    assert_eq!(world.perform("accuse", "Ann", "Di").unwrap()[0].lines[0].text, "Di took the {spoons}!");
}

#[test]
fn a_pinned_fact_yields_only_to_the_host() {
    let mut world = world(GREETING);
    world.pin("trust(Bo, Ann) = 7, sad(Ann)").unwrap();
    (0..5).for_each(|_| drop(world.perform("greet", "Ann", "Bo").unwrap()));
    assert_eq!(world.holds("trust(Bo, Ann) = 7, sad(Ann)"), Ok(true));
    world.set("trust(Bo, Ann) += 2").unwrap();
    world.perform("greet", "Ann", "Bo").unwrap();
    assert_eq!(world.fact("trust(Bo, Ann)"), Ok(Value::Number(9.0)));
    ["trust(Bo, Ann)", "sad(Ann)"].into_iter().for_each(|fact| world.unpin(fact).unwrap());
    (0..3).for_each(|_| drop(world.perform("greet", "Ann", "Bo").unwrap()));
    assert_eq!(world.holds("trust(Bo, Ann) = 12, not sad(Ann), sad(Ann) last turn"), Ok(true));
}

#[test]
fn a_veto_stops_an_action_before_it_applies_and_lasts_one_turn() {
    let mut world = world(GREETING);
    let (first, before) = (world.upcoming().unwrap().unwrap(), world.hash());
    assert_eq!(world.fork().step().unwrap()[0].target.as_ref(), Some(&first.target));
    assert_eq!(world.hash(), before);
    world.veto("greet", &first.actor, &first.target).unwrap();
    assert_eq!(world.why_not("greet", &first.actor, &first.target).unwrap().verdict, Verdict::Barred);
    for _ in 0..12 {
        let events = world.step_with_veto(|choice| choice.target == "Di").unwrap();
        assert_eq!(events[0].target.as_deref(), Some("Di"));
    }
    assert_eq!(world.step_with_veto(|_| false), Ok(Vec::new()));
    assert_ne!(world.why_not("greet", &first.actor, &first.target).unwrap().verdict, Verdict::Barred);
}

#[test]
fn someone_off_stage_takes_no_part_but_still_counts() {
    let mut world = world(&format!(
        "{GREETING}  accepted when kind(z)\n    z: \"Hello!\"\nconsider \"c\"\n  when kind(z)\n  x wants trust(x, y) up: +1"
    ));
    world.set_offstage("Ann", true).unwrap();
    assert!(!involves(&play(&mut world, 20), "Ann"));
    assert_eq!(world.perform("greet", "Bo", "Ann"), Err(Error::Request("Ann is off stage".to_owned())));
    assert_eq!(world.volitions("Bo").unwrap().len(), 2);
    world.set_offstage("Ann", false).unwrap();
    assert!(involves(&play(&mut world, 8), "Ann"));
}

#[test]
fn a_removed_character_is_gone_from_every_rule_and_their_id_is_never_anyone_elses() {
    let source = format!(
        "{GREETING}at start\n  friends(Ann, Bo)\nconsider \"each other person\"\n  when not hothead(z)\n  x wants trust(x, y) up: +1"
    );
    let mut world = world(&source);
    let past = world.perform("greet", "Ann", "Bo").unwrap();
    world.remove("Ann").unwrap();
    assert_eq!(world.volitions("Bo").unwrap().iter().map(|each| each.weight).collect::<Vec<_>>(), [1.0, 1.0]);
    assert_eq!(world.holds("friends(Bo, anyone) or kind(anyone)"), Ok(false));
    assert_eq!(world.add(Newcomer::new("Ed").pronouns("he")).unwrap()[0].text, "Ed arrived.");
    assert_eq!(world.volitions("Bo").unwrap().iter().map(|each| each.weight).collect::<Vec<_>>(), [2.0; 3]);
    let events = play(&mut world, 12);
    assert!(involves(&events, "Ed") && !involves(&events, "Ann"));
    assert_eq!(world.why(1, 0).unwrap().event, past[0]);

    let (mut resumed, _) = World::restore(&crate::bundle(&source), &Options::new(), &world.save()).unwrap();
    for game in [&mut world, &mut resumed] {
        let before = game.hash();
        let refusals = [
            game.perform("greet", "Ann", "Bo"),
            game.set("sad(Ann)"),
            game.add(Newcomer::new("Ann")),
            game.remove("Mara"),
        ];
        assert!(refusals.iter().all(|refusal| matches!(refusal, Err(Error::Request(_)))) && game.hash() == before);
    }
}

#[test]
fn a_fork_goes_its_own_way_and_the_differences_say_how() {
    let mut world = world(GREETING);
    world.perform("greet", "Cy", "Di").unwrap();
    let mut fork = world.fork();
    world.perform("greet", "Ann", "Bo").unwrap();
    fork.wait().unwrap();
    [&mut world, &mut fork].into_iter().for_each(|each| drop(each.perform("greet", "Di", "Cy").unwrap()));
    let differences = world.differences(&fork);
    let facts: Vec<_> = differences.facts.iter().map(|each| (&*each.fact, each.here, each.there)).collect();
    assert_eq!(facts, [("trust(Bo, Ann)", Some(Value::Number(51.0)), Some(Value::Number(50.0)))]);
    assert_eq!(
        (differences.only_here.iter().map(|event| event.id).collect::<Vec<_>>(), differences.only_there),
        (vec![2], vec![])
    );
}

#[test]
fn every_request_in_the_manual_is_answered_and_a_wrong_one_says_why() {
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/embedding.md")).unwrap();
    let mut world = load(&samples::bundle("tavern").unwrap().with("flood.parlour", "topic flood"), &Options::new());
    let (of_turns, of_life) = page.split_once("## Daily life").unwrap();
    let requests = |page: &str| -> Vec<_> {
        let starting = |start: &'static str| page.split('`').filter(move |text| text.starts_with(start));
        starting("{\"query\"").chain(starting("{\"command\"")).map(str::to_owned).collect()
    };
    for request in requests(of_turns) {
        assert!(world.request(&request).starts_with("{\"ok\":"), "{request}");
    }
    let mut city = load(&samples::bundle("uruk").unwrap(), &Options::new().cast(5));
    for request in requests(of_life) {
        assert!(city.request(&request).starts_with("{\"ok\":"), "{request}");
        request.contains("set_navigation").then(|| city.step().unwrap());
    }
    assert_eq!([requests(of_turns).len(), requests(of_life).len()], [64, 24]);
    for (request, words) in [
        ("{", "EOF"),
        (r#"{"command": "step", "steps": 2}"#, "steps"),
        (r#"{"query": "volitions", "character": "Tim"}"#, "`Tom`"),
    ] {
        let answer: serde_json::Value = serde_json::from_str(&world.request(request)).unwrap();
        assert!(answer["error"] == "request" && answer["message"].as_str().unwrap().contains(words), "{answer}");
    }
}
