//! AIML against replies recorded from python-aiml, and against its own tests and Program-Y's.

use std::fs;
use std::path::Path;

use parlour::{Bundle, Chatbot};
use serde_json::Value;

use crate::{Trials, bundle};

/// The inputs whose replies differ from Program-Y's, by folder, each with the reason. `docs/aiml.md` sums them up.
const PROGRAM_Y: &[(&str, &[&str], &str)] = &[
    (
        "input_tests",
        &["PREVIOUS QUESTION", "2ND PREVIOUS QUESTION"],
        "in the specification, input 1 is the present one",
    ),
    (
        "pattern_ordering_tests",
        &["MY FAVORITE ANIMAL IS AN AARDVARK"],
        "`#` comes before a word, and our set has aardvarks",
    ),
    ("srai_tests", &["TEST PREDICATE SET"], UNSET),
    ("template_set_tests", &["VAR TEST STEP2"], UNSET),
    ("get_tests", &["NAME UNKNOWN"], UNSET),
    ("udc_tests/arrow", &["", " "], NO_WORDS),
    ("udc_tests/star", &[""], NO_WORDS),
    (
        "xml_tests",
        &["command1", "command2", "command3", "HELLO", "PICTURE", "GOOGLE AIML", "TEST2"],
        "a reply is text, with no markup",
    ),
];
const UNSET: &str = "what is unset is empty, where Program-Y's host says `unknown`";
const NO_WORDS: &str = "Program-Y turns an empty line into a word of its own";
/// The same for python-aiml's own tests.
const PYTHON_AIML: &[(&str, &str)] = &[
    ("test person", CAPITALS),
    ("test person2", CAPITALS),
    ("test person2 I Love Lucy", CAPITALS),
    ("test system", "`<system>` is never run"),
    ("test that", "it quotes what `<system>` printed"),
];
const CAPITALS: &str = "python-aiml takes `I` for a word in capitals, and turns it into `YOU`";

fn json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn lines(path: &Path) -> Vec<Value> {
    fs::read_to_string(path).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn collapsed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn alice(folder: &Path) -> Chatbot {
    let mut bot = Chatbot::load(&bundle(&folder.join("alice")));
    let properties = json(&folder.join("bot_predicates.json"));
    properties.as_object().unwrap().iter().for_each(|(name, value)| bot.set_property(name, text(value)));
    bot
}

fn recorded_replies(folder: &Path) {
    let (mut bot, mut wrong, mut compared) = (alice(folder), Vec::new(), 0);
    bot.set_substitutions(&fs::read_to_string(folder.join("substitutions.json")).unwrap()).unwrap();
    let dialogues =
        lines(&folder.join("alice_dialogues.jsonl")).into_iter().map(|own| own["turns"].as_array().unwrap().clone());
    for turns in lines(&folder.join("alice_pairs.jsonl")).into_iter().map(|pair| vec![pair]).chain(dialogues) {
        bot.restart();
        for turn in turns {
            let reply = bot.reply(text(&turn["input"])).reply;
            if turn["caveats"].as_array().unwrap().is_empty() {
                compared += 1;
                wrong.extend((reply != collapsed(text(&turn["reply"]))).then(|| format!("{turn}: {reply}")));
            }
        }
    }
    assert!(compared > 180 && wrong.is_empty(), "{}", wrong.join("\n"));
}

/// Where the recording has a caveat, these are worked from the files by the specification.
fn specified_replies(folder: &Path) {
    let mut bot = alice(folder);
    assert_eq!(bot.reply("I lost my keys").reply, "Where did you last see your keys.");
    bot.reply("My name is Sam");
    assert!(bot.reply("What is my name?").reply.contains("Sam"));
}

/// Program-Y capitalises each sentence, ends it with a stop, and puts a space between any two elements.
fn as_program_y(reply: &str) -> String {
    reply.to_lowercase().chars().filter(|own| !own.is_whitespace() && *own != '.').collect()
}

fn program_y(folder: &Path) {
    let sets = [("color.set", "red\ngreen"), ("animal.set", "dolphin\naardvark")];
    let (mut surprises, mut passed) = (Vec::new(), 0);
    for case in json(&folder.join("expected.json")).as_array().unwrap() {
        let own = text(&case["dir"]);
        let mut bot =
            Chatbot::load(&sets.into_iter().fold(bundle(&folder.join(own)), |all, (name, text)| all.with(name, text)));
        for step in case["steps"].as_array().unwrap() {
            let (input, reply) = (text(&step["input"]), bot.reply(text(&step["input"])).reply);
            let is_listed = PROGRAM_Y.iter().any(|(folder, inputs, _)| *folder == own && inputs.contains(&input));
            let is_same = as_program_y(&reply) == as_program_y(text(&step["reply"]));
            passed += usize::from(is_same);
            surprises.extend((!is_same && !is_listed).then(|| format!("{own} {step}: {reply}")));
        }
    }
    println!("{passed} replies are Program-Y's");
    assert!(passed > 200 && surprises.is_empty(), "{}", surprises.join("\n"));
}

fn python_aiml(folder: &Path) {
    let mut surprises = Vec::new();
    for case in json(&folder.join("python-aiml-selftest/expected.json")).as_array().unwrap() {
        let file = text(&case["file"]);
        let mut bot =
            Chatbot::load(&Bundle::new().with(file, fs::read(folder.join("python-aiml-selftest").join(file)).unwrap()));
        bot.set_substitutions(&fs::read_to_string(folder.join("substitutions.json")).unwrap()).unwrap();
        bot.set_property("name", "Nameless");
        bot.set_property("listener", "_global");
        for step in case["steps"].as_array().unwrap() {
            step["set"]
                .as_object()
                .into_iter()
                .flatten()
                .for_each(|(name, value)| bot.set_predicate(name, text(value)));
            let Some((input, expected)) = step["input"].as_str().zip(step["any_of"].as_array()) else { continue };
            let reply = bot.reply(input).reply;
            let is_listed = PYTHON_AIML.iter().any(|own| own.0 == input);
            surprises
                .extend((!is_listed && expected.iter().all(|own| *own != reply)).then(|| format!("{step}: {reply:?}")));
        }
    }
    assert!(surprises.is_empty(), "{}", surprises.join("\n"));
}

fn oddities(folder: &Path) {
    for (name, bytes) in bundle(folder).files() {
        let bot = Chatbot::load(&Bundle::new().with(name, bytes));
        let (written, problems) = (String::from_utf8_lossy(bytes).matches("<category>").count(), bot.problems());
        // A few repeat a path, or are inside comments or `<learn>`.
        assert!(bot.categories() * 10 >= written * 6, "{name}: {} of {written}", bot.categories());
        assert!(problems.iter().all(|own| own.file.as_deref() == Some(name) && own.line.is_some()));
        assert!(
            name != "dev-translation.aiml"
                || problems.iter().any(|own| own.line == Some(98) && own.message.contains('&')),
            "{problems:#?}"
        );
    }
}

pub fn add(trials: &mut Trials) {
    trials.add("aiml::alice_gives_the_recorded_replies", |corpus| recorded_replies(&corpus.join("aiml")));
    trials.add("aiml::alice_follows_the_specification_where_the_recording_does_not", |corpus| {
        specified_replies(&corpus.join("aiml"))
    });
    trials.add("aiml::program_y_cases_pass_or_are_listed", |corpus| program_y(&corpus.join("aiml/program-y")));
    trials.add("aiml::python_aiml_cases_pass_or_are_listed", |corpus| python_aiml(&corpus.join("aiml")));
    trials.add("aiml::odd_files_load_as_far_as_they_can", |corpus| oddities(&corpus.join("aiml/oddities")));
}
