use parlour_yarn::Bridge;
use parlour_yarn::parlour::{Options, World, samples};
use parlour_yarn::yarnspinner::prelude::*;
use parlour_yarn::yarnspinner::runtime::{MemoryVariableStorage, StringTableTextProvider};

/// The lines, and the names of the commands that were left to the game.
fn play(body: &str) -> (Vec<String>, Bridge) {
    let bridge = Bridge::new(World::load(&samples::bundle("tavern").unwrap(), &Options::new()).unwrap());
    let file = YarnFile { file_name: "a.yarn".into(), source: format!("title: A\n---\n{body}\n===\n") };
    let compiled = YarnCompiler::new().add_file(file).extend_library(bridge.library()).compile().unwrap();
    let mut texts = StringTableTextProvider::new();
    texts.extend_base_language(compiled.string_table.into_iter().map(|(id, line)| (id, line.text)));
    let mut dialogue = Dialogue::new(Box::new(MemoryVariableStorage::new()), Box::new(texts));
    dialogue.library_mut().import(bridge.library());
    dialogue.add_program(compiled.program.unwrap()).set_node("A").unwrap();
    let mut shown = Vec::new();
    while dialogue.can_continue() {
        for event in dialogue.continue_().unwrap() {
            match event {
                DialogueEvent::Line(line) => shown.push(line.text),
                DialogueEvent::Command(command) if bridge.run(&command).unwrap().is_none() => shown.push(command.name),
                _ => {}
            }
        }
    }
    (shown, bridge)
}

#[test]
fn a_function_sees_what_the_command_before_it_did() {
    let (shown, bridge) =
        play("<<change \"trust(Tom, Odo) = {20 + 5}\">>\n{fact(\"trust(Tom, Odo)\") * 2}\n<<fade out>>");
    assert_eq!(shown, ["50", "fade"]);
    assert_eq!(bridge.check(), Ok(()));
}

#[test]
fn a_refusal_is_kept_for_the_game() {
    let (shown, bridge) = play("{fact(\"trsut(Tom, Odo)\")}");
    assert_eq!(shown, ["0"]);
    assert!(bridge.check().unwrap_err().to_string().contains("did you mean `trust`"));
    assert_eq!(bridge.check(), Ok(()));
}

#[test]
fn someone_may_be_seen_to_act_alone() {
    let (shown, _) = play("<<raise foolish Odo \"\">>\n{holds(\"foolish(Odo)\")}");
    assert_eq!(shown[0].to_lowercase(), "true");
}
