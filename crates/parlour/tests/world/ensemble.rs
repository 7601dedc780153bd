//! A small project of our own in Ensemble's format, sound and damaged. The corpus tests cover real ones.

use parlour::{Bundle, Options, tools};

use crate::{assert_problem, load, play, problems};

const SCHEMA: &str = r#"{"schema": [
{"category": "trait", "types": ["Bold"], "isBoolean": true, "directionType": "undirected"},
{"category": "net", "types": ["regard"], "isBoolean": false, "directionType": "directed", "defaultValue": 5, "actionable": true}]}"#;
const CAST: &str = r#"{"cast": {"x": {"name": "Ex \"{the}\" Y"}, "bo": {}, "7": {}}}"#;
const HISTORY: &str =
    r#"{"history": [{"pos": 0, "data": [{"category": "trait", "type": "bold", "first": "x", "value": false}]}]}"#;
const RULES: &str = r#"{"type": "volition", "rules": [
{"name": "timid", "conditions": [{"category": "trait", "type": "bold", "first": "Bo", "value": false}],
 "effects": [{"category": "net", "type": "regard", "first": "Bo", "second": "not", "intentType": "increase", "weight": 2}]}]}"#;
const ACTIONS: &str = r#"{"actions": [
{"name": "root", "intent": {"category": "net", "type": "regard", "intentType": true}, "conditions": [], "influenceRules": [], "leadsTo": ["wave"]},
{"name": "wave", "displayName": "Wave | {x}: \"hi\"", "conditions": [], "influenceRules": [],
 "effects": [{"category": "net", "type": "regard", "first": "initiator", "second": "responder", "operator": "+", "value": 1}]}]}"#;

pub fn project() -> Bundle {
    let files = [
        ("schema", SCHEMA),
        ("cast", CAST),
        ("data/history", HISTORY),
        ("rules", RULES),
        ("actions", ACTIONS),
        ("package", "[1]"),
    ];
    files.into_iter().fold(Bundle::new(), |bundle, (name, text)| bundle.with(format!("{name}.json"), text))
}

#[test]
fn awkward_names_and_unset_facts_survive_import() {
    let imported = tools::import(&project(), &Options::new()).unwrap().0;
    let [mut direct, mut copy] = [project(), imported].map(|form| load(&form, &Options::new()));
    assert_eq!(direct.characters().iter().map(|character| &*character.id).collect::<Vec<_>>(), ["7", "x", "bo"]);
    // Only x was ever set to false. For the others the trait is neither true nor false.
    assert_eq!(["7", "x", "bo"].map(|id| copy.volitions(id).unwrap().len()), [0, 2, 0]);
    assert_eq!(play(&mut direct, 5), play(&mut copy, 5));
    assert_eq!(copy.problems(), []);
}

#[test]
fn the_older_spelling_means_the_same() {
    let respelt = project().files().fold(Bundle::new(), |bundle, (name, bytes)| {
        let text = String::from_utf8_lossy(bytes).replace("category", "class").replace("intentType", "intentDirection");
        bundle.with(name, text.replace("actionable", "allowIntent"))
    });
    assert_eq!(play(&mut load(&respelt, &Options::new()), 5), play(&mut load(&project(), &Options::new()), 5));
}

#[test]
fn each_fault_gets_its_file_line_and_cause() {
    let cases = [
        ("rules.json", RULES.replace("\"bold\"", "\"blod\""), 2, "did you mean `bold`?"),
        ("rules.json", RULES.replace("\"bold\"", "\"Bold\""), 2, "small letters"),
        ("rules.json", RULES.replace("\"weight\"", "\"wieght\""), 3, "did you mean `weight`?"),
        ("rules.json", RULES.replace("\"value\": false", "\"operator\": \">=\""), 2, "but not `>=`"),
        ("rules.json", RULES.replace("2}]}]}", "2,}]}]}"), 3, "not valid JSON"),
        ("rules.json", format!("{{\"rules\": {}", "[".repeat(100_000)), 1, "nesting depth"),
        ("rules.json", RULES.replace("\"rules\"", "\"rule\""), 1, "did you mean `rules`?"),
        ("cast.json", r#"{"cast": {}}"#.to_owned(), 1, "the cast is empty"),
        ("data/history.json", HISTORY.replace("\"x\"", "\"b0\""), 1, "did you mean `bo`?"),
        ("actions.json", ACTIONS.replace("[\"wave\"]", "[\"root\"]"), 2, "leads back to itself"),
        ("actions.json", ACTIONS.replace("[\"wave\"]", "[\"wavy\"]"), 2, "did you mean `wave`?"),
    ];
    for (file, text, line, words) in cases {
        assert_problem(&problems(&project().with(file, text)), &format!("{file}:{line}"), words);
    }
    assert_problem(&problems(&project().with("schema.json", "{}")), "actions.json:1", "has no schema");
}

#[test]
fn a_root_with_effects_and_a_wrapped_file_are_told_the_cause() {
    let flat = project().with("actions.json", ACTIONS.replace(r#""leadsTo": ["wave"]"#, r#""effects": [{}]"#));
    assert_problem(&problems(&flat), "actions.json:2", "Ensemble ignores a root action's `effects`");
    let wrapped = |name: &str, text: &str| problems(&project().with(name, format!("{{\"data\": {text}}}")));
    assert_problem(&wrapped("schema.json", SCHEMA), "schema.json:1", "does not look under the top key `data`");
    assert_problem(&wrapped("rules.json", RULES), "rules.json:1", "take `rules` out of `data`");
}
