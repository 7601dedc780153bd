//! Shows a player what they are being asked.

use parlour::{Prompt, World};

use crate::failure::Outcome;
use crate::output::{BOLD, DIM, NAME, Output, PLAIN};
use crate::view::story::{Storyteller, name};

pub fn of(world: &World, player: &str) -> Outcome<Option<Prompt>> {
    Ok(world.prompts()?.into_iter().find(|prompt| prompt.character == player))
}

/// As a reminder, it repeats what is to be answered.
pub fn show(world: &World, prompt: &Prompt, is_reminder: bool, out: &mut Output) -> Outcome {
    let asker = name(world, prompt.guise.as_ref().unwrap_or(&prompt.asker));
    if prompt.event.is_none() {
        let exchange = world.exchanges().into_iter().find(|own| own.id == prompt.exchange).map(|own| own.name);
        let answerer = name(world, &prompt.character);
        out.gap()?;
        out.say(BOLD, &world.phrase("play.tries", &[&asker, &answerer, &exchange.unwrap_or_default()]))?;
    }
    if let Some(event) = prompt.event.filter(|_| is_reminder).and_then(|id| world.events(id).next()) {
        Storyteller::new(world, false).scene(world, &event, out)?;
    }
    if let Some(line) = &prompt.line {
        out.wrapped(&[(PLAIN, "      "), (NAME, &format!("{asker}: "))], PLAIN, &line.text)?;
    }
    for (number, response) in (1..).zip(&prompt.responses) {
        let text = if response.spoken { format!("\"{}\"", response.text) } else { response.text.clone() };
        out.wrapped(&[(DIM, &format!("{number:>3}  "))], PLAIN, &text)?;
    }
    out.say(DIM, &world.phrase("play.answer_hint", &[]))
}
