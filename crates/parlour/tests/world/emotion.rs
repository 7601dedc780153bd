//! Expected values are worked by hand from the formulas in `docs/emotion.md`.

use std::collections::BTreeSet;

use parlour::{Bundle, Event, EventKind, Incident, Layer, Newcomer, Options, Value, World, samples};

use crate::{assert_problem, bundle, load, passes, play, problems, world};

/// Ann does something to Bo. Cy likes Bo, and Di dislikes him.
fn scene(lines: &str) -> World {
    let lines: String = lines.lines().map(|line| format!("    {line}\n")).collect();
    world(&format!(
        "at start\n  liking(Cy, Bo) = 0.5, liking(Di, Bo) = -0.5\nexchange act(x, y)\n  seen by everyone\n  accepted\n{lines}"
    ))
}

/// Each person's triggered emotions, such as `Bo joy 0.4 Ann`.
fn stirred(events: &[Event]) -> BTreeSet<String> {
    let all =
        events.iter().flat_map(|event| event.triggered.iter().map(move |own| (event.actor.clone().unwrap(), own)));
    all.map(|(who, own)| format!("{who} {} {} {}", own.emotion, own.intensity, own.toward.as_deref().unwrap_or("-")))
        .collect()
}

#[track_caller]
fn assert_stirs(lines: &str, expected: &[&str]) {
    let events = scene(lines).perform("act", "Ann", "Bo").unwrap();
    assert_eq!(stirred(&events), expected.iter().map(|own| (*own).to_owned()).collect());
}

#[test]
fn outcomes_stir_the_one_they_befall_and_onlookers_by_their_liking() {
    assert_stirs("good for y 0.4", &["Bo joy 0.4 Ann", "Cy happy_for 0.2 Bo", "Di resentment 0.2 Bo"]);
    assert_stirs("bad for y 0.4 by nobody", &["Bo distress 0.4 -", "Cy pity 0.2 Bo", "Di gloating 0.2 Bo"]);
    assert_stirs("bad for x 0.4\nbad for x 0.3 when kind(x)\nbad for x 0.2 when kind(y)", &["Ann distress 0.7 Bo"]);
}

#[test]
fn deeds_and_people_are_judged_by_each_in_their_own_way() {
    assert_stirs(
        "praiseworthy 0.6",
        &["Ann pride 0.6 -", "Bo admiration 0.6 Ann", "Cy admiration 0.6 Ann", "Di admiration 0.6 Ann"],
    );
    assert_stirs(
        "blameworthy 0.6 to z when kind(z)\nblameworthy 0.3 to Di",
        &["Ann shame 0.6 -", "Di reproach 0.3 Ann"],
    );
    assert_stirs("appealing 0.5 to y\nrepellent 0.7 of y to z when kind(z)", &["Bo love 0.5 Ann", "Ann hate 0.7 Bo"]);
}

#[test]
fn a_deed_with_an_outcome_makes_a_compound() {
    // Bo: √(0.8 × 0.2) = 0.4. Cy's stake is half of his: √0.08 = 0.283. Di's has the other sign.
    let others = |[plain, compound, own, friend, foe]: [&str; 5]| {
        [
            format!("Bo {compound} 0.4 Ann"),
            format!("Bo {plain} 0.4 Ann"),
            format!("Bo {own} 0.2 Ann"),
            format!("Cy {compound} 0.283 Ann"),
            format!("Cy {plain} 0.517 Ann"),
            format!("Cy {friend} 0.1 Bo"),
            format!("Di {plain} 0.8 Ann"),
            format!("Di {foe} 0.1 Bo"),
        ]
    };
    let [kind, cruel] = [
        ["admiration", "gratitude", "joy", "happy_for", "resentment"],
        ["reproach", "anger", "distress", "pity", "gloating"],
    ]
    .map(others);
    assert_stirs(
        "good for y 0.2\npraiseworthy 0.8",
        &[&kind.each_ref().map(String::as_str)[..], &["Ann pride 0.8 -"]].concat(),
    );
    assert_stirs(
        "bad for y 0.2\nblameworthy 0.8",
        &[&cruel.each_ref().map(String::as_str)[..], &["Ann shame 0.8 -"]].concat(),
    );
    assert_stirs("good for x 0.5 by x\npraiseworthy 0.5 to x", &["Ann joy 0.5 -", "Ann gratification 0.5 -"]);
    assert_stirs("bad for x 0.5 by x\nblameworthy 0.5 to x", &["Ann distress 0.5 -", "Ann remorse 0.5 -"]);
}

#[test]
fn hopes_and_fears_are_confirmed_or_dashed() {
    let source = "prospect prize(x) lasts 3 turns\n  good for x 0.8\n  comes true when hothead(x)\n\
                  prospect flogging(x) lasts 3 turns\n  bad for x 0.6\n  comes true when hothead(x)\n";
    let mut hopeful = world(source);
    assert_eq!(
        stirred(&hopeful.set("prize(Ann) = 0.5, flogging(Ann) = 0.5").unwrap()),
        ["Ann hope 0.4 -", "Ann fear 0.3 -"].map(String::from).into()
    );
    let mut confirmed = hopeful.fork();
    confirmed.set("hothead(Ann)").unwrap();
    let expected = ["Ann satisfaction 0.4 -", "Ann joy 0.8 -", "Ann fears_confirmed 0.3 -", "Ann distress 0.6 -"];
    assert_eq!(stirred(&confirmed.wait().unwrap()), expected.map(String::from).into());
    assert!(stirred(&play(&mut confirmed, 5)).is_empty(), "what has come true does not lapse");
    assert_eq!(
        stirred(&play(&mut hopeful, 3)),
        ["Ann disappointment 0.4 -", "Ann relief 0.3 -"].map(String::from).into()
    );
    for ended in [hopeful, confirmed] {
        assert!(ended.holds("Ann feels hope < 0.03, Ann feels fear < 0.03").unwrap());
    }
}

#[test]
fn someone_who_is_only_talked_about_feels_nothing() {
    let mut world = world(
        "exchange gossip(x, y)\n  when z is Cy\n  accepted\n    bad for z 0.8\nat start\n  liking(Bo, Cy) = 0.5\n",
    );
    assert_eq!(stirred(&world.perform("gossip", "Ann", "Bo").unwrap()), ["Bo pity 0.4 Cy".to_owned()].into());
}

#[test]
fn the_witnesses_of_a_hosts_event_appraise_its_label() {
    let mut world = world("label stole\n  bad for y 0.5\n  blameworthy 0.5 to z when kind(z)\n");
    let events = world.raise(Incident::new("stole", "Bo").target("Cy").seen_by(["Ann"])).unwrap();
    assert_eq!(stirred(&events), ["Ann reproach 0.5 Bo", "Cy distress 0.5 Bo"].map(String::from).into());
    assert!(stirred(&world.raise(Incident::new("stole", "Bo")).unwrap()).is_empty());
}

#[test]
fn feelings_build_up_fade_and_leave_a_slower_mood() {
    // Pleasure falls by 0.5 × 0.6 × 0.51, so a second 0.6 goes in as 0.6 × 1.0765, and fills that share of the 0.4 left.
    passes(
        "test \"fading\"\n  given Ann feels anger 0.6 at Bo\n  expect Ann feels anger = 0.6, Ann feels pleasure = -0.153, Ann feels hostile\n\
         \x20 wait 7 turns\n  expect Ann feels anger at Bo = 0.3, Ann shows anger = 0.3, Ann feels pleasure = -0.143\n\
         \x20 wait 63 turns\n  expect Ann feels anger < 0.002, Ann feels pleasure = -0.077, not Ann feels hostile\n\
         test \"building\"\n  given Ann feels anger 0.6 at Bo\n  given Ann feels anger 0.6 at Cy\n\
         \x20 expect Ann feels anger = 0.858, Ann feels anger at Bo = 0.6, Ann feels anger at Cy = 0.646\n\
         \x20 given not Ann feels anger at Cy\n  expect Ann feels anger = 0.6, Ann shows anger = 0.6\n\
         \x20 given not Ann feels anger\n  expect not Ann feels anger at anyone\n",
    );
}

#[test]
fn personality_scales_what_is_felt_how_long_it_lasts_and_where_mood_rests() {
    passes(
        "dimension grudging\n  prolongs anger by 1\ncharacter Ed\n  personality neuroticism 1, extraversion -0.5\n\
         character Flo\n  personality grudging 1\n\
         test \"scaling\"\n  expect Ed feels pleasure = -0.295, Ed feels arousal = 0.57, Ed feels control = -0.3, Ed feels anxious\n\
         \x20 given Ed feels pleasure = 0\n  given Ed feels fear 0.4, Ed feels joy 0.4, Flo feels anger 0.8\n\
         \x20 expect Ed feels fear = 0.6, Ed feels joy = 0.3\n  wait 14 turns\n  expect Flo feels anger = 0.4\n\
         \x20 wait 900 turns\n  expect Ed feels pleasure = -0.295\n",
    );
}

#[test]
fn the_fit_with_a_personality_is_a_term_of_the_decision() {
    let world = world(
        "character Ed\n  personality extraversion 0.5, agreeableness -1\n\
         exchange boast(x, y)\n  facets assertiveness 0.8, modesty -0.5\n  accepted\n\
         exchange help(x, y)\n  facets altruism 1\n  x prefers +4\n  accepted\n",
    );
    assert_eq!(["Ed", "Ann"].map(|who| world.next_move(who, None).unwrap().unwrap().exchange), ["boast", "help"]);
    // 3 × (0.5 × 0.8 + 1 × 0.5)
    let reason = &world.why_not("boast", "Ed", "Ann").unwrap().desire.unwrap().reasons[0];
    assert_eq!((reason.weight, reason.facts.len()), (2.7, 2));
    assert!(reason.rule.starts_with("fit with personality"));
}

const BAD_NEWS: &str = "exchange share(x, y)\n  accepted\n    bad for x 0.6 by nobody\n    bad for y 0.6 by nobody\n";

#[test]
fn others_react_only_to_what_is_expressed() {
    let solidarity = |display: &str| {
        let mut world = world(&format!("{BAD_NEWS}at start\n  solidarity(Bo, Ann) = 0.5\n{display}"));
        world.perform("share", "Ann", "Bo").unwrap();
        assert!(world.holds("Ann feels distress = 0.6 last turn").unwrap());
        world.relation("Bo", "Ann").unwrap().solidarity
    };
    // (1 + sin(0.5 d)) / 2, for d of 0.6, 0.3, 0 and -0.4.
    assert_eq!(solidarity(""), 0.648);
    assert_eq!(solidarity("display \"d\" when kind(x)\n  x hides distress 50%\n"), 0.575);
    assert_eq!(solidarity("display \"d\" when kind(x)\n  x hides unpleasant from Bo\n"), 0.5);
    assert_eq!(solidarity("display \"d\" when kind(x)\n  x hides unpleasant from Cy\n"), 0.648);
    assert_eq!(solidarity("display \"d\" when kind(x)\n  x hides everything\n  x fakes joy 0.4\n"), 0.401);
}

#[test]
fn a_mask_comes_off_in_other_company() {
    passes(
        "display \"d\" when kind(y)\n  x hides anger from y\nexchange meet(x, y)\n  accepted\n    y feels anger 0.8 at x\n\
         exchange chat(x, y)\n  accepted\n\
         test \"t\"\n  play meet(Ann, Bo)\n  expect not Bo shows anger\n  expect heard \"Bo was deeply angry with Ann, but hid it\"\n\
         \x20 play chat(Cy, Bo)\n  expect Bo shows anger > 0.6\n",
    );
}

#[test]
fn the_host_says_what_a_player_expresses() {
    let mut world = world(&format!("{BAD_NEWS}at start\n  solidarity(Bo, Ann) = 0.5\n"));
    world.express("Ann", &[("joy", 0.4)]).unwrap();
    play(&mut world, 30);
    let mut world = World::restore(
        &bundle(&format!("{BAD_NEWS}at start\n  solidarity(Bo, Ann) = 0.5\n")),
        &Options::new(),
        &world.save(),
    )
    .unwrap()
    .0;
    world.perform("share", "Ann", "Bo").unwrap();
    assert_eq!(world.relation("Bo", "Ann").unwrap().solidarity, 0.401);
    let shown =
        |world: &World| world.feelings("Ann").unwrap().shown.into_iter().map(|own| own.emotion).collect::<Vec<_>>();
    assert_eq!(shown(&world), ["joy"]);
    world.stop_expressing("Ann").unwrap();
    assert_eq!(shown(&world), ["distress"]);
    for bad in [("joy", 1.5), ("joy", f64::NAN), ("glee", 0.5)] {
        assert!(world.express("Ann", &[bad]).is_err());
    }
    assert!(crate::world("").express("Ann", &[]).unwrap_err().to_string().contains("does not use the emotion layer"));
}

#[test]
fn relations_are_directed_and_stand_still_between_events() {
    let mut world = scene("y feels anger 0.6 at x");
    world.perform("act", "Ann", "Bo").unwrap();
    play(&mut world, 200);
    let [hurt, other] = [("Bo", "Ann"), ("Ann", "Bo")].map(|(from, to)| world.relation(from, to).unwrap());
    assert_eq!([hurt.liking, hurt.dominance, other.liking, other.dominance], [-0.296, 0.296, 0.0, 0.0]);
}

#[test]
fn pairs_of_roles_give_starting_values_that_the_backstory_moves() {
    let mut world = world(
        "template brute\n  is hothead\nat start when kind(x), hothead(y)\n  liking(x, y) = -0.5\n\
         2 turns ago\n  Ann feels fear 0.9 at Cy\nat start\n  hothead(Bo), hothead(Cy), hothead(Di), liking(Ann, Di) = 0\n",
    );
    world.add(Newcomer::new("Ed").template("brute")).unwrap();
    assert_eq!(["Bo", "Cy", "Di", "Ed"].map(|to| world.relation("Ann", to).unwrap().liking), [-0.5, -0.827, 0.0, -0.5]);
    assert_eq!(world.relation("Bo", "Ann").unwrap().liking, 0.0);
}

#[test]
fn the_burglar_comes_round_as_worked_by_hand() {
    let mut world = load(&samples::bundle("interrogation").unwrap(), &Options::new());
    let mut angle = (-0.5_f64).asin();
    for push in [-0.9, 0.2, 0.2, 0.35, 0.6, 1.4, 0.8] {
        world.step().unwrap();
        angle += 0.5 * push;
        assert!((world.relation("Dunn", "Hale").unwrap().liking - angle.sin()).abs() < 0.002);
    }
    let why = world.why_fact("liking(Dunn, Hale)", 2).unwrap().because.remove(0);
    let (emotion, scene) = (&why.because[0], &why.because[0].because[0]);
    assert_eq!(
        [why.event.kind, emotion.event.kind, scene.event.kind],
        [EventKind::Relation, EventKind::Emotion, EventKind::Exchange]
    );
}

#[test]
fn a_layer_that_is_off_keeps_its_starting_values() {
    let source = bundle(
        "at start\n  Bo feels fear 0.5, liking(Bo, Ann) = 0.2\nexchange act(x, y)\n  accepted\n    bad for y 0.5\n    liking(x, y) += 0.1\n",
    );
    let after = |layer| {
        let mut world = load(&source, &Options::new().without(layer));
        world.perform("act", "Ann", "Bo").unwrap();
        play(&mut world, 6);
        ["Bo feels fear", "Bo feels distress", "liking(Bo, Ann)", "liking(Ann, Bo)"]
            .map(|fact| world.fact(fact).unwrap())
    };
    assert_eq!(after(Layer::Emotion), [0.5, 0.0, 0.2, 0.1].map(Value::Number));
    assert_eq!(after(Layer::Relations), [0.25, 0.25, 0.2, 0.0].map(Value::Number));
}

#[test]
fn a_world_keeps_its_own_names_and_takes_on_only_what_it_uses() {
    let own =
        world("score liking, familiarity\nstatus anger, openness\ntrigger \"t\" when anger(x)\n  x feels anger 0.5\n");
    assert!(own.uses(Layer::Emotion) && !own.uses(Layer::Relations));
    assert!(!world("").uses(Layer::Emotion) && world("at start\n  liking(Ann, Bo) = 1\n").uses(Layer::Relations));
    assert!(world("").set("Ann feels joy 0.5").is_err());
    assert_problem(
        &problems(&bundle("score liking\nat start\n  solidarity(Ann, Bo) = 1\n")),
        "own.parlour:1",
        "has a fact named `liking`",
    );
}

#[test]
fn mistakes_are_refused_with_their_line() {
    for (line, words) in [
        ("y feels anger 1.5 at x", "goes from 0 to 1, so it cannot be 1.5"),
        ("y feels anger NaN", "a number from 0 to 1"),
        ("y feels anger at x", "expected an intensity"),
        ("y feels angre 0.5", "did you mean `anger`"),
        ("y feels hostile 0.5", "a mood comes of emotions"),
        ("y shows anger 0.5 at x", "toward nobody"),
        ("bad for y -0.2", "cannot be -0.2"),
        ("bad for y 0,5", "cannot have a comma"),
        ("bad for z 0.2", "nobody fills the role `z`"),
        ("blameworthy inf", "a number from 0 to 1"),
        ("facets altruism 2", "goes from -1 to 1"),
        ("facets altrusim 1", "did you mean `altruism`"),
        ("liking(x, y) = 2", "goes from -1 to 1"),
        ("x tells y kind(x)", "no secret or piece of news named `kind`"),
        ("seen by z", "nobody fills the role `z`"),
    ] {
        assert_problem(
            &problems(&bundle(&format!("exchange act(x, y)\n  accepted\n    {line}\n"))),
            "own.parlour:3",
            words,
        );
    }
    for (source, words) in [
        ("character Ed\n  personality openness 1.1", "cannot be 1.1"),
        ("character Ed\n  personality trust 1", "no dimension of personality"),
        ("display \"d\"\n  x hides fear 120%", "from 0 to 100"),
        ("dimension grit\n  prolongs anger by 9", "from -3 to 3"),
        ("trigger \"t\" when sad(x)\n  blameworthy 0.5", "of whom"),
        ("world\n  emotions halve in 0 turns", "1 or more"),
        ("consider \"c\"\n  when y feels anger\n  x wants trust(y, x) up: +1", "what someone else feels"),
    ] {
        assert_problem(&problems(&bundle(source)), "own.parlour:2", words);
    }
}

#[test]
fn the_order_of_the_cast_changes_nothing() {
    let story = |cast: &str| {
        let source = format!(
            "{cast}world\n  exchanges are public\nexchange jeer(x, y)\n  x prefers +1\n  accepted\n    bad for y 0.5\n    blameworthy 0.3\n"
        );
        let mut world = load(&Bundle::new().with("w.parlour", source), &Options::new());
        (play(&mut world, 12).into_iter().map(|event| event.text).collect::<Vec<_>>(), world.hash())
    };
    assert_eq!(
        story("character A\ncharacter B\ncharacter C\ncharacter D\n"),
        story("character D\ncharacter B\ncharacter A\ncharacter C\n")
    );
}
