//! What a player is shown is what their character knows, and no more.

use parlour::{EventKind, Learned, World};

use crate::{assert_problem, bundle, passes, play, problems, world};

const THEFT: &str = r#"
world "Theft"
  edition 0.2
knowledge
  people remember where they were for 100 turns
place inn
  called "the inn"
place mill
  called "the mill"
guise hood
  called "a man in a hood"
label stole
  summary "{x} robbed {y}"
  unnoticed
  news 0.9
  blameworthy 0.6
at start
  Ann is at inn, Bo is at inn, Cy is at inn, Di is at inn
exchange go(x)
  accepted
    x is at mill
exchange rob(x, y)
  seen by Cy
  accepted
    summary "{x} robbed {y}"
    label stole
exchange hold_up(x, y)
  seen by Cy
  accepted
    summary "{x} held {y} up"
    narrator: "{x} is enjoying this."
    x: "Your purse."
    label stole(x, y) as hood
exchange slander(x, y)
  accepted
    x: "It was Di, you know."
    x tells y stole(Di, Ann) quietly
exchange excuse(x, y)
  accepted
    x tells y x was at inn quietly
exchange own_up(x, y)
  accepted
    x tells y x was at mill quietly
"#;

fn all_shown(world: &World, viewer: &str) -> String {
    let (scenes, notebook) = (world.scenes(viewer, 1).unwrap(), world.notebook(viewer).unwrap());
    serde_json::json!([scenes, notebook]).to_string()
}

#[test]
fn a_deed_is_shown_to_its_doer_and_its_witness_but_not_to_its_victim() {
    let mut world = world(THEFT);
    world.perform("rob", "Bo", "Ann").unwrap();
    let is_shown = |viewer| all_shown(&world, viewer).contains("Bo robbed Ann");
    assert_eq!(["Ann", "Bo", "Cy", "Di"].map(is_shown), [false, true, true, false]);
    assert_eq!(world.revelations("Ann").unwrap()[0].text.as_deref(), Some("Bo robbed Ann."));
    assert_eq!(world.revelations("Cy").unwrap(), []);
}

#[test]
fn someone_in_disguise_is_shown_as_the_guise() {
    let mut world = world(THEFT);
    world.perform("hold_up", "Bo", "Ann").unwrap();
    let scene = world.scenes("Cy", 1).unwrap().pop().unwrap();
    assert_eq!(scene.text.as_deref(), Some("A man in a hood robbed Ann."));
    assert_eq!(Vec::from_iter(scene.lines.iter().map(|line| line.speaker.as_deref())), [Some("hood")]);
    assert!(!all_shown(&world, "Cy").contains("Bo"));

    world.set("Bo is disguised as hood").unwrap();
    let in_sight =
        Vec::from_iter(world.faces("Cy").unwrap().into_iter().filter(|face| face.in_sight).map(|face| face.id));
    assert_eq!(in_sight, ["Cy", "Ann", "Di", "hood"]);
}

#[test]
fn a_lie_looks_like_the_truth_until_it_is_revealed() {
    let mut world = world(THEFT);
    let told =
        world.perform("slander", "Bo", "Ann").unwrap().into_iter().find(|event| event.kind == EventKind::Told).unwrap();
    assert_eq!(told.lines, [], "the scene has the words for a quiet telling");
    let scenes = world.scenes("Ann", 1).unwrap();
    assert_eq!((scenes.len(), &*scenes[0].lines[0].text, scenes[0].lie), (1, "It was Di, you know.", false));
    let jotting = world.notebook("Ann").unwrap().remove(0);
    assert_eq!((&*jotting.text, jotting.learned, jotting.believed), ("Di robbed Ann.", Learned::Told, true));
    assert_eq!((jotting.about, jotting.sources), (vec!["Di".to_owned()], vec!["Bo".to_owned()]));
    assert!(world.revelations("Ann").unwrap().iter().any(|scene| scene.lie && scene.event == told.id));
}

#[test]
fn a_notebook_names_everyone_who_said_so_and_whose_word_it_rests_on() {
    let mut world = world(THEFT);
    world.perform("rob", "Bo", "Di").unwrap();
    world.plant("stole(Bo, Di)", "Di", Some("Cy")).unwrap();
    world.plant("stole(Bo, Di)", "Ann", Some("Di")).unwrap();
    let jotting = world.notebook("Ann").unwrap().remove(0);
    assert_eq!((jotting.sources, jotting.origin), (vec!["Di".to_owned()], Some("Cy".to_owned())));
    world.plant("stole(Bo, Di)", "Ann", Some("Cy")).unwrap();
    let notebook = world.notebook("Ann").unwrap();
    assert_eq!(
        (notebook.len(), &notebook[0].sources, &notebook[0].origin),
        (1, &vec!["Di".to_owned(), "Cy".to_owned()], &None)
    );
}

#[test]
fn a_story_that_is_taken_back_is_crossed_out() {
    let mut world = world(THEFT);
    world.set("not Ann is at inn").unwrap();
    world.perform("go", "Bo", "Bo").unwrap();
    world.perform("rob", "Bo", "Di").unwrap();
    world.plant("stole(anyone, Di)", "Ann", None).unwrap();
    world.perform("excuse", "Bo", "Ann").unwrap();
    world.perform("own_up", "Bo", "Ann").unwrap();
    let stories = world.notebook("Ann").unwrap().into_iter().filter(|jotting| jotting.about == ["Bo"]);
    let stories = Vec::from_iter(stories.map(|jotting| (jotting.text, jotting.believed)));
    assert_eq!(
        stories,
        [("Bo was at the inn at the time.".to_owned(), false), ("Bo was at the mill at the time.".to_owned(), true)]
    );
}

#[test]
fn a_wrong_conclusion_is_not_said_to_be_wrong() {
    let source = "knowledge\nlabel stole\n  summary \"{x} robbed {y}\"\n  unnoticed\n  news 0.9\n  blameworthy 0.6\n\
        1 turn ago\n  label stole(Bo, Di)\n  seen by Cy\n";
    let mut world = world(source);
    world.plant("stole(Bo, Di)", "Ann", Some("Cy")).unwrap();
    world.set("liking(Ann, Di) = 0.9, liking(Ann, Bo) = 1").unwrap();
    let events = world.perform("have_it_out", "Ann", "Bo").unwrap();
    assert!(events.iter().any(|event| event.text.contains("wrongly")), "{events:#?}");
    let shown = all_shown(&world, "Ann");
    assert!(shown.contains("Ann found out that Cy lied") && !shown.contains("wrongly"), "{shown}");
}

#[test]
fn nobody_is_shown_as_dead_to_one_who_has_not_heard() {
    let mut world = world(THEFT);
    world.set("dead(Di)").unwrap();
    let face = |world: &World| world.faces("Ann").unwrap().pop().map(|face| (face.dead, face.at_hand));
    assert_eq!(face(&world), Some((false, false)));
    world.plant("died(Di)", "Ann", Some("Bo")).unwrap();
    assert_eq!(face(&world), Some((true, false)));
}

#[test]
fn with_no_knowledge_layer_all_but_secrets_are_common() {
    let source = r#"
directed status sweet_on
  confidential 0.6
  told "{x} {x.is} sweet on {y}"
at start
  friends(Bo, Cy), trust(Bo, Ann) = 70
exchange wave(x, y)
  accepted
    summary "{x} waved at {y}"
exchange pine(x, y)
  accepted
    summary "{x} pined for {y}"
    sweet_on(x, y)
"#;
    let mut world = world(source);
    world.perform("wave", "Bo", "Cy").unwrap();
    world.perform("pine", "Bo", "Cy").unwrap();
    let shown = all_shown(&world, "Ann");
    assert!(shown.contains("Bo waved at Cy") && shown.contains("Bo is friends with Cy."), "{shown}");
    assert!(!shown.contains("pined") && !shown.contains("sweet"), "{shown}");
    let gauges = &world.faces("Ann").unwrap()[1].gauges;
    assert!(gauges.iter().any(|gauge| (&*gauge.name, gauge.value, gauge.high) == ("trust", 70.0, 100.0)));
}

#[test]
fn a_chapter_without_the_player_is_not_shown() {
    let mut world = world(
        "world\n  edition 0.2\nchapter \"One\"\n  lasts 1 turn\n  cast Bo, Cy\nchapter \"Two\"\n\
        exchange plot(x, y)\n  only once\n  x prefers +5\n  accepted\n    summary \"there was a plot\"\n",
    );
    play(&mut world, 2);
    let shown = |viewer| Vec::from_iter(world.scenes(viewer, 1).unwrap().into_iter().filter_map(|scene| scene.text));
    assert_eq!(shown("Ann"), ["Two."]);
    assert_eq!(shown("Bo"), ["One.", "There was a plot.", "Two."]);
}

#[test]
fn a_renamed_chapter_keeps_its_place_and_its_deadline() {
    let source = "world\n  edition 0.2\nchapter \"Dusk\"\n  lasts 2 turns\nchapter \"Night\"\n  lasts 9 turns\n";
    let mut world = world(source);
    play(&mut world, 4);
    let left = world.course().chapter.unwrap().steps_left;
    world.reload(&bundle(&source.replace("Night", "The night"))).unwrap();
    let chapter = world.course().chapter.unwrap();
    assert_eq!((&*chapter.name, chapter.steps_left), ("The night", left));
}

#[test]
fn one_who_is_only_spoken_to_gets_only_those_words() {
    let source = r#"
exchange poison(x, y)
  seen by nobody
  accepted
    summary "{x} poisoned {y}"
    narrator: "It was in the wine."
    x: "Drink up."
    label stole
exchange toast(x, y)
  seen by Ann
  accepted
    x: "Your health."
    narrator to x: "You have the antidote."
"#;
    let mut world = world(&[THEFT, source].concat());
    world.perform("poison", "Bo", "Ann").unwrap();
    world.perform("toast", "Bo", "Cy").unwrap();
    let scenes = world.scenes("Ann", 1).unwrap();
    assert!(scenes.iter().all(|scene| scene.text.is_none()));
    assert_eq!(
        Vec::from_iter(scenes.iter().flat_map(|scene| &scene.lines).map(|line| &*line.text)),
        ["Drink up.", "Your health."]
    );
    assert!(all_shown(&world, "Bo").contains("antidote"));
    assert_eq!(world.revelations("Ann").unwrap()[0].text.as_deref(), Some("Bo poisoned Ann."));
}

#[test]
fn what_a_guise_does_or_asks_is_put_down_to_the_guise() {
    let source = "exchange shove(x, y)\n  accepted\n    summary \"{x} shoved {y}\"\n\
        exchange demand(x, y)\n  x prefers +5 when x is Bo, y is Ann\n  accepted\n  rejected\n";
    let mut world = world(&[THEFT, source].concat());
    world.set("Bo is disguised as hood").unwrap();
    world.perform("shove", "Bo", "Ann").unwrap();
    assert_eq!(world.scenes("Ann", 1).unwrap().pop().unwrap().text.as_deref(), Some("A man in a hood shoved Ann."));
    world.set_player("Ann", true).unwrap();
    world.set_answering("Ann", true).unwrap();
    world.perform("demand", "Bo", "Ann").unwrap();
    assert_eq!(world.prompts().unwrap()[0].guise.as_deref(), Some("hood"));
}

#[test]
fn a_private_scene_is_revealed_though_it_bears_no_news() {
    let mut world =
        world(&[THEFT, "exchange sink(x)\n  seen by x\n  accepted\n    summary \"{x} sank the can\"\n"].concat());
    world.perform("sink", "Bo", "Bo").unwrap();
    assert_eq!(world.revelations("Ann").unwrap()[0].text.as_deref(), Some("Bo sank the can."));
}

#[test]
fn an_account_passes_over_a_quiet_trigger_or_ends_with_its_summary() {
    let why = |summary: &str| {
        let mut world = world(&format!(
            "world\n  edition 0.2\nstatus soaked, marked\nexchange drench(x, y)\n  accepted\n    summary \"{{y}} got wet\"\n    soaked(y)\n\
            trigger \"the tally\" when soaked(x)\n  quietly\n{summary}  marked(x)\n\
            trigger \"a\" when marked(x)\n  summary \"{{x}} sneezed\"\n  sad(x)\n"
        ));
        let sneeze =
            world.perform("drench", "Bo", "Ann").unwrap().into_iter().find(|event| event.text == "Ann sneezed.");
        world.explain(&parlour::Question::Event(sneeze.unwrap().id)).unwrap().text
    };
    assert!(why("").starts_with("Ann sneezed, because Ann got wet"), "{}", why(""));
    assert_eq!(why("  summary \"it was winter\"\n"), "Ann sneezed, because it was winter.");
}

#[test]
fn the_guilty_understand_a_question_no_better_than_the_innocent() {
    let source = "label doused\n  summary \"{x} put out the lamp\"\n  unnoticed\n  confidential 1\n  blameworthy 0.7\n\
        1 turn ago\n  label doused(Bo)\n  seen by Bo\n";
    let world = world(&[THEFT, source].concat());
    for question in ["Did you put out the lamp?", "Who put out the lamp?"] {
        let reply = |listener| world.fork().say("Ann", listener, question).unwrap().pop().unwrap().lines.remove(1).text;
        assert_eq!(reply("Bo"), reply("Cy"), "{question}");
    }
}

#[test]
fn a_stand_in_who_is_in_character_does_only_what_the_character_would() {
    let source = |wish: &str, claim: &str| {
        format!(
            "exchange befriend(x, y)\n  {wish}\n  accepted\n    friends(x, y)\ngoal \"A friend\" for Ann\n  needs \"one\" when friends(Ann, anyone)\n\
            test \"t\" in {claim} of 2 runs\n  win \"A friend\" in character within 4 turns\n"
        )
    };
    passes(&source("x prefers +1 when kind(x)", "all"));
    passes(&source("x avoids +1", "none"));
    passes(&source("x avoids +1", "all").replace(" in character", ""));
}

#[test]
fn a_status_of_things_is_not_looked_for_among_people_in_silence() {
    let source = "world\n  edition 0.2\nthing pipe\ndirected status fond\nat start\n  fond(Ann, pipe)\n\
        trigger \"a\" when fond(x, t)\n  sad(x)\ntrigger \"b\" when fond(x, anyone)\n  sad(x)\ntrigger \"c\" when fond(x, t), t is a thing\n  sad(x)\n";
    let found = problems(&bundle(source));
    assert_problem(&found, "own.parlour:7", "`t` stands for a person, but `fond` only ever has a thing there");
    assert_problem(&found, "own.parlour:9", "`anyone` stands for a person");
    assert_eq!(found.len(), 2);
}
