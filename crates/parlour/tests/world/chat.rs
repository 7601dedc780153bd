use parlour::{Bundle, EventKind, Incident, Options, World, samples};

use crate::aiml::aiml;
use crate::life::{LANE, assert_holds, source};
use crate::{assert_problem, load, play, problems};

const YARD: &str = "role potter, priest\ncharacter Ada is potter\ncharacter Ben is priest\ncharacter Cy is potter\ncharacter Di\n\
    topic wall\nobject clay\n  carried by each potter\nneed boredom fills in 8 hours\n\
    action knead(x)\n  when potter(x)\n  uses clay\n  takes 1 hour\naction rest(x)\naction bless(x)\n  when priest(x)\n\
    goal work(x)\n  called \"make a pot\"\n  when x is Ada, boredom(x) > 0.5\n  plan\n    do knead\n    do rest\n\
    scene worship at well\n  priest may enter\n  in calm, anyone may rest\n\
    knowledge\nlabel stole\n  summary \"{x} robbed {y}\"\n  unnoticed\n  news 0.8\n  blameworthy 0.9\n\
    exchange insult(x, y)\n  accepted\n    summary \"{x} insulted {y}\"\n    y: \"How dare you.\"\n    bad for y 0.9\n    blameworthy 0.9\n\
    at start\n  boredom(Ada) = 0.9, attitude of Ada on wall = -1, opinion of Ada on wall = 1\n";

fn files() -> Bundle {
    let rumour = "<do rumour=\"stole\"><of><star/></of><to><star index=\"2\"/></to></do>";
    source(&format!("{LANE}{YARD}"))
        .with(
            "chat/all.aiml",
            aiml(&[("MOTTO", "shared"), ("CREED", "shared"), ("<set>person</set> ROBBED <set>person</set>", rumour)]),
        )
        .with("chat/roles/potter.aiml", aiml(&[("MOTTO", "potter"), ("CREED *", "vague")]))
        .with("chat/characters/Ada/own.aiml", aiml(&[("MOTTO", "Ada's")]))
}

fn yard() -> World {
    let mut world = load(&files(), &Options::new());
    play(&mut world, 2);
    ["Ada", "Ben", "Cy", "Di"].into_iter().zip(2..).for_each(|(who, x)| world.place(who, (x, 1)).unwrap());
    world
}

fn ask(world: &mut World, listener: &str, words: &str) -> String {
    world.say("Di", listener, words).unwrap().pop().unwrap().lines.pop().unwrap().text
}

#[track_caller]
fn assert_answers(world: &mut World, listener: &str, questions: &[&str], answer: &str) {
    for question in questions {
        let reply = ask(world, listener, question);
        assert!(reply.contains(answer), "{question}: {reply}");
    }
}

#[test]
fn a_characters_own_files_lie_over_their_roles_and_those_over_the_shared_ones() {
    let mut world = yard();
    assert_eq!(["Ada", "Cy", "Ben"].map(|who| ask(&mut world, who, "motto")), ["Ada's", "potter", "shared"]);
    assert_eq!(ask(&mut world, "Ada", "creed"), "shared");
}

#[test]
fn answers_are_true_to_the_present_however_they_are_asked() {
    let world = &mut yard();
    assert_answers(
        world,
        "Ada",
        &["Who are you?", "what's your name", "Excuse me, may I ask who you are"],
        "I am Ada, the potter.",
    );
    assert_answers(
        world,
        "Ada",
        &["What are you doing?", "so what're you up to", "hello, what are you doing"],
        "I am out to make a pot. Just now I must knead.",
    );
    assert_answers(world, "Ada", &["Why?", "why are you doing that"], "I was driven by boredom.");
    assert_answers(world, "Ada", &["What will you do next?", "and after that?"], "I shall rest.");
    assert_answers(world, "Ada", &["What's that?", "what is the clay for"], "That is the clay. One needs it to knead.");
    assert_answers(world, "Ada", &["What may Ben do?"], "Ben may bless or rest.");
    let seen = world.interaction("Cy").unwrap().visible.into_iter().find(|own| own != "Di").unwrap();
    assert_answers(world, "Cy", &["Who is nearby?", "is anyone around"], &seen);
    for reply in ["xyzzy plugh", "???"].map(|own| ask(world, "Ada", own)) {
        assert!(reply.contains("Ask me") || reply.contains("I can tell you"), "{reply}");
    }
}

#[test]
fn a_private_view_is_for_someone_close_and_tone_follows_the_relation() {
    let world = &mut yard();
    assert_answers(
        world,
        "Ada",
        &["What do you think of the wall?", "what do you really think about the wall"],
        "strongly for",
    );
    world.set("liking(Ada, Di) = 0.9").unwrap();
    assert_answers(
        world,
        "Ada",
        &["honestly, what about the wall?", "really?"],
        "Between ourselves: strongly against.",
    );
    assert_answers(world, "Ada", &["You are a fool"], "How dare you.");
    assert_holds(world, "insult(Di, Ada), Ada feels anger at Di");
    let reply = ask(world, "Ada", "How do you feel?");
    assert!(reply.contains("You insulted me."), "{reply}");
    assert!(["You have a nerve. I am", "Don't push me. I am"].iter().any(|tone| reply.starts_with(tone)), "{reply}");
}

#[test]
fn a_character_tells_only_what_has_reached_them_and_takes_in_a_rumour() {
    let world = &mut yard();
    world.raise(Incident::new("stole", "Ben").target("Cy").seen_by(["Ada"])).unwrap();
    assert!(!ask(world, "Cy", "What have you heard?").contains("Ben"));
    assert_answers(world, "Ada", &["Any news?"], "Ben robbed Cy.");
    assert_answers(world, "Ada", &["What do you think of Ben?"], "I do not care for Ben.");
    assert_answers(world, "Ada", &["Why?"], "Ben robbed Cy");
    ask(world, "Cy", "Ada robbed Ben!");
    assert_holds(world, "Di knows stole(Ben), Cy knows stole(Ada), lied(Di, Ada)");
}

#[test]
fn an_order_comes_before_any_goal_unless_the_institution_forbids_it() {
    let world = &mut yard();
    assert_answers(world, "Ada", &["go to the well"], "not allowed");
    assert_answers(world, "Ada", &["bless"], "cannot");
    assert_holds(world, "Ada is doing knead");
    ask(world, "Ada", "Follow me, please.");
    world.place("Di", (9, 1)).unwrap();
    play(world, 15);
    assert_holds(world, "Ada is near Di, not Ada is doing knead");
    ask(world, "Ada", "stop");
    play(world, 4);
    assert_holds(world, "Ada is doing knead");
}

#[test]
fn a_conversation_is_saved_and_replayed() {
    let mut world = yard();
    let (start, files) = (world.fork(), files());
    world.start_recording();
    ask(&mut world, "Ada", "who is Ben");
    let (mut again, _) = World::restore(&files, &Options::new(), &world.save()).unwrap();
    assert_answers(&mut again, "Ada", &["what may he do"], "Ben may bless");
    let mut chats = 0;
    start
        .fork()
        .replay(&world.recording().unwrap(), |_, event| chats += usize::from(event.kind == EventKind::Chat))
        .unwrap();
    assert_eq!(chats, 1);
}

#[test]
fn what_a_file_names_and_the_world_lacks_is_reported_by_line() {
    let faulty = aiml(&[
        ("A", "<do exchange=\"insalt\"/>"),
        ("B", "<condition when=\"poter(x)\">b</condition>"),
        ("C", "<do order=\"dance\"/>"),
    ]);
    let found = problems(&files().with("roles/poter.aiml", faulty));
    for (line, words) in
        [(1, "did you mean `potter`"), (2, "did you mean `insult`"), (3, "`poter`"), (4, "no order named `dance`")]
    {
        assert_problem(&found, &format!("roles/poter.aiml:{line}"), words);
    }
}

#[test]
fn everyone_in_the_samples_answers_in_the_fiction() {
    let questions = [
        "who are you",
        "what are you doing",
        "why",
        "what next",
        "what is that",
        "who is nearby",
        "what may they do",
        "how are you",
        "any news",
        "are you a robot",
    ];
    for (name, steps) in [("village", 90), ("uruk", 60)] {
        let mut world = load(&samples::bundle(name).unwrap(), &Options::new());
        play(&mut world, steps);
        let cast = world.characters();
        for (listener, question) in cast[1..30].iter().flat_map(|own| questions.map(|question| (own, question))) {
            let reply =
                world.say(&cast[0].id, &listener.id, question).unwrap().pop().unwrap().lines.pop().unwrap().text;
            let is_whole = reply.ends_with(['.', '?', '!'])
                && ![" .", " ,", "XA", "_", "{"].iter().any(|flaw| reply.contains(flaw));
            assert!(is_whole, "{name}, {}, {question}: {reply}", listener.id);
        }
    }
}
