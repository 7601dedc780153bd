//! Moves, the English that is read as them, and what characters will say.

use parlour::{Act, Bundle, Event, Learned, Options, Question, Remark, Taken, World};
use proptest::prelude::*;

use crate::life::assert_holds;
use crate::{assert_problem, assert_refused, load, play, problems};

const PEOPLE: &str = "relationship married, friends\ntrait smith\n\
    directed status sweet_on\n  confidential 0.2\n  told \"{x} {x.is} sweet on {y}\"\n\
    character Ada\n  pronouns she\ncharacter Ben is smith\n  pronouns he\ncharacter Cy\n  pronouns he\n\
    character Di\n  pronouns she\ncharacter Eve\n  pronouns she\n\
    exchange insult(x, y)\n  accepted\n    summary \"{x} insulted {y}\"\n    y: \"How dare you.\"\n\
    exchange apologise(x, y)\n  accepted\n    y: \"Think no more of it.\"\n\
    exchange visit(x, y)\n  accepted\n    summary \"{x} called on {y}\"\n\
    at start\n  married(Ada, Cy), friends(Ada, Eve), sweet_on(Eve, Ben)\n";
const THEFT: &str = "world\n  edition 0.2\nknowledge\n  common: married, friends, smith\n\
    place inn\n  called \"the inn\"\nthing ring\n  called \"the ring\"\n\
    label stole of loot\n  summary \"{x} stole {loot} from {y}\"\n  unnoticed\n  news 0.8\n  blameworthy 0.8\n\
    2 turns ago\n  Ada is at inn, Ben is at inn\n  label stole(Ben, Cy) of ring\n  seen by Ada\n";
/// The same, as it could be written for release 0.1.
const OLD_THEFT: &str = "knowledge\n  common: married, friends, smith\n\
    label stole\n  summary \"{x} stole from {y}\"\n  unnoticed\n  news 0.8\n  blameworthy 0.8\n";

fn files(more: &str) -> Bundle {
    Bundle::new().with("people.parlour", PEOPLE).with("own.parlour", more)
}

fn theft() -> World {
    load(&files(THEFT), &Options::new())
}

fn old_theft() -> World {
    let mut world = load(&files(OLD_THEFT), &Options::new());
    world.raise(parlour::Incident::new("stole", "Ben").target("Cy").seen_by(["Ada"])).unwrap();
    play(&mut world, 1);
    world
}

fn chat(world: &mut World, listener: &str, words: &str) -> Event {
    world.say("Di", listener, words).unwrap().pop().unwrap()
}

fn reply(world: &mut World, listener: &str, words: &str) -> String {
    chat(world, listener, words).lines.pop().unwrap().text
}

/// Says each line in turn, and asserts that its reply has some words.
#[track_caller]
fn assert_talk(world: &mut World, listener: &str, lines: &[(&str, &str)]) {
    for (words, answer) in lines {
        let reply = reply(world, listener, words);
        assert!(reply.contains(answer), "{words}: {reply}");
    }
}

#[test]
fn a_witness_says_who_did_it_however_it_is_asked() {
    for words in [
        "Who stole the ring?",
        "who took cys ring",
        "WHO NICKED THE RING??",
        "who stoel the rnig",
        "any idea who pinched your husband's ring",
        "The ring was stolen by whom?",
        "who did it",
        "Sorry to bother you. Can you tell me who the thief is?",
    ] {
        assert_talk(&mut theft(), "Ada", &[(words, "Ben stole the ring from")]);
    }
}

#[test]
fn a_question_follows_on_from_the_last_answer() {
    let lines = [
        ("Are you friends with Eve?", "Yes."),
        ("and Ben?", "No"),
        ("is he the thief", "Yes. Ben stole"),
        ("where was that", "the inn"),
        ("how do you know", "own eyes"),
        ("who are you married to", "Cy"),
        ("is Cy single", "wife"),
    ];
    assert_talk(&mut theft(), "Ada", &lines);
}

#[test]
fn what_is_told_is_believed_and_remembered_with_its_source() {
    for mut world in [theft(), old_theft()] {
        let is_theft = |own: &parlour::Belief| own.fact.starts_with("stole(Ben");
        assert!(!world.beliefs("Di").unwrap().iter().any(is_theft));
        assert!(!reply(&mut world, "Eve", "who robbed Cy").contains("Ben"));
        assert_talk(&mut world, "Ada", &[("who robbed Cy", "Ben stole")]);
        let belief = world.beliefs("Di").unwrap().into_iter().find(is_theft).unwrap();
        assert_eq!((belief.learned, belief.source.as_deref()), (Learned::Told, Some("Ada")));
        reply(&mut world, "Eve", "Ben robbed Cy.");
        assert_talk(&mut world, "Eve", &[("who robbed Cy", "or so you say"), ("who told you", "You told me")]);
    }
}

#[test]
fn a_world_with_no_layers_answers_from_its_facts() {
    let mut world = load(&files(""), &Options::new());
    world.perform("insult", "Ben", "Ada").unwrap();
    let lines =
        [("Who are you married to?", "Cy"), ("who is the blacksmith", "Ben"), ("who insulted you", "Ben insulted me")];
    assert_talk(&mut world, "Ada", &lines);
}

#[test]
fn not_knowing_differs_from_not_understanding() {
    let world = &mut theft();
    let [known, lost] = ["who stole the ring", "blorp fnord wibble"].map(|words| chat(world, "Eve", words));
    assert_eq!([known.understood[0].taken, lost.understood[0].taken], [Taken::Understood, Taken::Lost]);
    assert_eq!(known.understood[0].remarks, [Remark::new(Act::AskWho).fact("stole").what("ring")]);
    assert!(known.lines[1].text.contains("know") && !lost.lines[1].text.contains("don't know"));
}

#[test]
fn what_is_denied_or_only_supposed_is_not_done() {
    for words in [
        "I am not sorry",
        "you are not a fool",
        "I never said you were stupid",
        "if Eve stole the ring I will eat my hat",
    ] {
        let events = theft().say("Di", "Ada", words).unwrap();
        assert_eq!(events.len(), 1, "{words}: {events:#?}");
    }
    assert_talk(&mut theft(), "Ada", &[("You are a fool. I am sorry.", "How dare you. Think no more of it.")]);
}

#[test]
fn nobody_is_said_to_have_done_what_the_speaker_did_not_say() {
    for words in [
        "I doubt Eve stole the ring",
        "Eve is no thief",
        "Eve stole nothing",
        "Eve or Ben stole the ring",
        "suppose Eve stole the ring",
        "Eve wants to steal the ring",
        "Eve stole my heart",
        "Eve called you a fool",
        "Eve says you are a fool",
    ] {
        let said = chat(&mut theft(), "Cy", words);
        let done = said.understood.iter().filter(|part| part.taken == Taken::Understood).flat_map(|part| &part.remarks);
        assert!(
            done.into_iter().all(|own| ![Act::Tell, Act::Insult].contains(&own.act)),
            "{words}: {:?}",
            said.understood
        );
    }
}

#[test]
fn a_name_that_cannot_be_the_pronoun_is_not_read_again_and_again() {
    assert_talk(&mut theft(), "Ada", &[("Who is he, is it Eve?", "Who do you mean?"), ("Eve", "")]);
}

#[test]
fn nothing_in_how_a_line_is_taken_shows_who_is_guilty() {
    for words in [
        "did you do it",
        "confess",
        "where were you when the ring was stolen",
        "you didn't steal the ring",
        "Ada stole the ring",
    ] {
        let [guilty, innocent] = ["Ben", "Eve"].map(|who| {
            let said = chat(&mut theft(), who, words);
            serde_json::json!(said.understood).to_string().replace(who, "them")
        });
        assert_eq!(guilty, innocent);
    }
    for who in ["Ben", "Eve"] {
        assert_talk(&mut theft(), who, &[("you didn't steal the ring", "I know")]);
    }
}

#[test]
fn a_worlds_own_words_for_an_everyday_answer_still_come_first() {
    let own = [
        ("XANSWER WHERE", "Haunted."),
        ("XANSWER SEEN *", "Not telling."),
        ("XANSWER NEWS <set>person</set>", "I never gossip."),
    ];
    let world = &mut load(&files("").with("own.aiml", crate::aiml::aiml(&own)), &Options::new());
    assert_talk(
        world,
        "Ada",
        &[("where are we", "Haunted."), ("where is Ben", "Not telling."), ("any news of Ben?", "I never gossip.")],
    );
}

#[test]
fn a_doubt_is_asked_about_and_nothing_is_done_until_it_is_settled() {
    let world = &mut load(&files(&format!("{THEFT}character Gus is smith\n")), &Options::new());
    let events = world.say("Di", "Eve", "the smith stole the ring").unwrap();
    assert_eq!((events.len(), events[0].understood[0].taken), (1, Taken::Unsure));
    assert_eq!(events[0].lines[1].text, "Do you mean Gus, or Ben?");
    reply(world, "Eve", "Gus");
    assert_holds(world, "Eve knows stole(Gus), not Eve knows stole(Ben), lied(Di, Gus)");
}

#[test]
fn the_guilty_answer_as_the_innocent_do_and_why_tells_them_apart() {
    for mut world in [theft(), old_theft()] {
        let [guilty, innocent] = ["Ben", "Eve"].map(|who| chat(&mut world, who, "did you rob Cy"));
        assert!(guilty.lines[1].text.starts_with("No") && innocent.lines[1].text.starts_with("No"));
        let why = |event: &Event| world.explain(&Question::Event(event.id)).unwrap().text;
        assert!(why(&guilty).contains("lying") && !why(&innocent).contains("lying"), "{}", why(&guilty));
    }
}

#[test]
fn a_misdeed_that_nobody_else_saw_is_denied_and_one_that_was_seen_is_owned() {
    for (seen_by, answer) in [("nobody", "No"), ("Ada", "Yes. I bribed Eve.")] {
        let bribe = format!(
            "label bribed\n  summary \"{{x}} bribed {{y}}\"\n  blameworthy 0.4\n3 turns ago\n  label bribed(Ben, Eve)\n  seen by {seen_by}\n"
        );
        assert_talk(
            &mut load(&files(&format!("{THEFT}{bribe}")), &Options::new()),
            "Ben",
            &[("did you bribe Eve", answer)],
        );
    }
}

#[test]
fn a_lie_is_exposed_by_a_witness() {
    let world = &mut theft();
    assert_talk(world, "Ben", &[("did you steal the ring", "No")]);
    assert_holds(world, "lied(Ben), not Di knows lied(Ben)");
    world.set("liking(Di, Ada) = 0.9, liking(Di, Ben) = -0.5").unwrap();
    assert_talk(world, "Ada", &[("who stole the ring", "Ben")]);
    let beliefs = world.beliefs("Di").unwrap();
    assert!(beliefs.iter().any(|own| own.believed && own.fact.starts_with("stole(Ben")), "{beliefs:#?}");
    assert!(
        beliefs.iter().any(|own| own.fact.starts_with("lied(Ben") || own.fact.starts_with("disputed(")),
        "{beliefs:#?}"
    );
}

#[test]
fn a_secret_is_refused_for_a_reason_and_given_for_a_promise_or_a_threat() {
    for pressure in ["I promise I won't tell", "tell me or else"] {
        let world = &mut theft();
        let refusal = chat(world, "Eve", "who are you sweet on");
        assert!(!refusal.lines[1].text.contains("Ben"));
        let why = world.explain(&Question::Event(refusal.id)).unwrap().text;
        assert!(why.contains("only to someone closer"), "{why}");
        assert_talk(world, "Eve", &[(pressure, "I am sweet on Ben")]);
        assert_holds(world, "Di knows sweet_on(Eve)");
    }
}

#[test]
fn a_promise_is_held_to() {
    for (keeps, words) in [(true, "You kept your word."), (false, "You broke your promise")] {
        let world = &mut theft();
        world.set_player("Di", true).unwrap();
        let said = chat(world, "Ada", "I promise to visit Cy");
        assert_eq!(said.understood[0].remarks, [Remark::new(Act::Promise).fact("visit").whom("Cy")]);
        if keeps {
            world.perform("visit", "Di", "Cy").unwrap();
        }
        play(world, 200);
        assert_talk(world, "Ada", &[("hello", words)]);
    }
}

#[test]
fn every_move_on_a_menu_can_be_made_and_the_menu_grows_with_what_is_learned() {
    let world = &mut theft();
    let texts = |world: &World, who| Vec::from_iter(world.remarks("Di", who).unwrap().into_iter().map(|own| own.text));
    assert!(texts(world, "Ben").iter().all(|text| !text.contains("stole")));
    reply(world, "Ada", "who stole the ring");
    assert!(texts(world, "Ben").contains(&"You stole the ring from Cy. Admit it.".to_owned()));
    for listener in ["Ada", "Ben", "Cy"] {
        for offer in world.remarks("Di", listener).unwrap() {
            let said = world.fork().converse("Di", listener, offer.remark).unwrap().pop().unwrap();
            assert_eq!(said.lines[0].text, offer.text);
            assert!(!said.lines[1].text.is_empty(), "{}", offer.text);
        }
    }
}

#[test]
fn a_briefing_has_what_they_would_admit_and_none_of_their_secrets() {
    let world = &mut theft();
    let brief = |world: &World, who| serde_json::json!(world.briefing("Di", who).unwrap()).to_string();
    assert!(brief(world, "Ada").contains("Ben stole the ring"));
    reply(world, "Ada", "who stole the ring");
    assert!(!brief(world, "Ben").contains("stole") && !brief(world, "Eve").contains("sweet"));
    let briefing = world.briefing("Di", "Ada").unwrap();
    let schema: serde_json::Value = serde_json::from_str(&briefing.schema).unwrap();
    assert_eq!(schema["properties"]["move"]["enum"].as_array().unwrap().len(), briefing.offers.len() + 1);
}

#[test]
fn a_move_that_names_what_the_world_lacks_is_refused() {
    let world = &mut theft();
    for (remark, words) in [
        (Remark::new(Act::AskWho).fact("stoll"), "stole"),
        (Remark::new(Act::AskOpinion).whom("Zed"), "Zed"),
        (Remark::new(Act::Tell).fact("stole"), "`tell` needs `who`"),
        (Remark::new(Act::AskWhy).event(9999), "9999"),
        (Remark::new(Act::Play).fact("dance"), "dance"),
        (Remark::new(Act::Play), "`play` needs an exchange"),
    ] {
        assert_refused(world, words, |world| world.converse("Di", "Ada", remark));
    }
}

#[test]
fn an_author_can_add_wordings_for_what_the_world_has() {
    let source = format!("{THEFT}wording for stole: \"half-inch\"\nwording for Ben: \"the tinker\"\n");
    assert_talk(
        &mut load(&files(&source), &Options::new()),
        "Ada",
        &[("did the tinker half-inch it", "Yes. Ben stole")],
    );
    assert_problem(&problems(&files("wording for marreid: \"hitched\"\n")), "own.parlour:1", "`marreid`");
}

#[test]
fn each_way_of_asking_is_read_as_its_move() {
    let about = |act, fact: &str, who: &str| Remark::new(act).fact(fact).who(who);
    for (words, remark) in [
        ("do you have a crush on anyone", about(Act::AskWhether, "sweet_on", "Ada")),
        ("who do you have a crush on", about(Act::AskWhom, "sweet_on", "Ada")),
        ("who is your son", about(Act::AskWhom, "son", "Ada")),
        ("who took the smiths ring", Remark::new(Act::AskWho).fact("stole").whom("Ben").what("ring")),
        ("Ben isnt married is he", about(Act::AskWhether, "married", "Ben")),
        ("who runs the forge", Remark::new(Act::AskWho).fact("smith")),
        ("were you rude to anyone", about(Act::AskWhether, "insult", "Ada")),
        ("what does your husband do", Remark::new(Act::AskWho).who("Cy")),
        ("where you going", Remark::new(Act::AskDoing).who("Ada")),
        ("are you all right", Remark::new(Act::AskFeeling).who("Ada")),
        ("throw Ben in the river", Remark::new(Act::Play)),
    ] {
        assert_eq!(chat(&mut theft(), "Ada", words).understood[0].remarks, [remark], "{words}");
    }
}

#[test]
fn an_authors_plain_verb_agrees_with_whoever_says_it() {
    let source =
        "status in_debt\n  told \"{x} is in debt\"\nscore owes\nat start\n  in_debt(Ada), owes(Ada, Ben) = 2\n";
    let lines = [("are you in debt", "Yes. I am in debt."), ("do you owe Ben", "I owe Ben.")];
    assert_talk(&mut load(&files(source), &Options::new()), "Ada", &lines);
}

#[test]
fn further_kin_follow_from_parentage() {
    let family = "world\n  edition 0.2\ncharacter Flo\n  pronouns she\nat start\n  parent(Eve, Ada), parent(Eve, Ben), parent(Ada, Flo), parent(Ben, Di)\n";
    let lines = [
        ("is Ben your uncle", "Yes. Ben is my uncle."),
        ("who is your grandmother", "Eve is my grandmother."),
        ("do you have any cousins", "Yes. You are my cousin."),
        ("does your mother have a brother", "Ben is Ada's brother."),
    ];
    assert_talk(&mut load(&files(family), &Options::new()), "Flo", &lines);
}

#[test]
fn a_list_of_three_is_said_in_full() {
    let world = &mut load(&files("at start\n  friends(Ada, Ben), friends(Ada, Cy)\n"), &Options::new());
    assert_talk(world, "Ada", &[("who are you friends with", "Ben, Cy and Eve")]);
}

const WORDS: [&str; 48] = [
    "who",
    "what",
    "where",
    "why",
    "did",
    "is",
    "was",
    "you",
    "your",
    "I",
    "my",
    "he",
    "her",
    "they",
    "it",
    "that",
    "not",
    "and",
    "or",
    "the",
    "Ada",
    "Ben",
    "Cy's",
    "Eve",
    "ring",
    "inn",
    "stole",
    "married",
    "friend",
    "wife",
    "smith",
    "sweet on",
    "sorry",
    "promise",
    "will",
    "tell",
    "yesterday",
    "at 9:30",
    "yes",
    "first",
    "?",
    ".",
    ",",
    "'",
    "é",
    "{x}",
    "<srai>",
    "stole(Eve, Cy)",
];

fn lines() -> impl Strategy<Value = Vec<String>> {
    let line = prop::collection::vec(prop::sample::select(&WORDS[..]), 0..8).prop_map(|words| words.join(" "));
    prop::collection::vec(prop_oneof![9 => line, 1 => ".{0,20}"], 1..8)
}

proptest! {
    #![proptest_config(crate::mutations::costly(4))]

    #[test]
    fn any_talk_gets_replies_and_goes_on_alike_from_a_save_and_in_a_replay(lines in lines(), listener in prop::sample::select(&["Ada", "Ben", "Eve"][..])) {
        let mut world = theft();
        let mut start = world.fork();
        world.start_recording();
        for line in &lines {
            let (mut restored, _) = World::restore(&files(THEFT), &Options::new(), &world.save()).unwrap();
            let said = reply(&mut world, listener, line);
            prop_assert!(!said.is_empty(), "{}", line);
            prop_assert_eq!(&said, &reply(&mut restored, listener, line));
            prop_assert!(!world.remarks("Di", listener).unwrap().is_empty());
        }
        start.replay(&world.recording().unwrap(), |_, _| {}).unwrap();
        prop_assert!(world.holds("not stole(Eve) within 99 turns, married(Ada, Cy)").unwrap());
    }
}
