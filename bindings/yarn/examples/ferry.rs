use parlour_yarn::Bridge;
use parlour_yarn::parlour::{Options, World};
use parlour_yarn::yarnspinner::prelude::*;
use parlour_yarn::yarnspinner::runtime::{MemoryVariableStorage, StringTableTextProvider};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::load(&parlour_yarn::folder("ferry".as_ref())?, &Options::new())?;
    world.set_player("Bram", true)?;
    let bridge = Bridge::new(world);

    let compiled = YarnCompiler::new().try_read_file("ferry.yarn")?.extend_library(bridge.library()).compile()?;
    let mut texts = StringTableTextProvider::new();
    texts.extend_base_language(compiled.string_table.into_iter().map(|(id, line)| (id, line.text)));
    let mut dialogue = Dialogue::new(Box::new(MemoryVariableStorage::new()), Box::new(texts));
    dialogue.library_mut().import(bridge.library());
    dialogue.add_program(compiled.program.ok_or("the script is empty")?).set_node("Bank")?;

    while dialogue.can_continue() {
        for event in dialogue.continue_()? {
            bridge.check()?;
            match event {
                DialogueEvent::Line(line) => println!("{}", line.text),
                DialogueEvent::Command(command) => _ = bridge.run(&command)?,
                DialogueEvent::Options(options) => {
                    let first = options.iter().find(|option| option.is_available).ok_or("nothing can be chosen")?;
                    println!("> {}", first.line.text);
                    dialogue.set_selected_option(first.id)?;
                }
                _ => {}
            }
        }
    }
    println!("{:016x}", bridge.world().hash());
    Ok(())
}
