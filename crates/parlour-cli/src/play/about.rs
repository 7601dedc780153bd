//! Shows a player how things stand with someone.

use parlour::{Feelings, Layer, Nature, Value, World};
use unicode_width::UnicodeWidthStr;

use crate::failure::Outcome;
use crate::output::{ASIDE, BOLD, NAME, Output, PLAIN, padded};
use crate::view::story::{feelings_text, name};

/// Fainter emotions and standings are left out.
const FAINT: f64 = 0.05;

pub fn show_cast(world: &World, out: &mut Output) -> Outcome {
    let cast = world.characters();
    let width = cast.iter().map(|person| person.name.width() + 2).fold(12, usize::max);
    for person in &cast {
        out.wrapped(&[(NAME, &padded(&person.name, width))], PLAIN, person.about.as_deref().unwrap_or_default())?;
    }
    Ok(())
}

fn introduce(world: &World, person: &str, out: &mut Output) -> Outcome {
    let about = world.characters().into_iter().find(|own| own.id == person).and_then(|own| own.about);
    out.wrapped(&[(BOLD, name(world, person)), (PLAIN, "  ")], ASIDE, &about.unwrap_or_default())
}

/// Only what is in the player's notebook.
pub fn show_as_known(world: &World, player: &str, person: &str, out: &mut Output) -> Outcome {
    introduce(world, person, out)?;
    for jotting in world.notebook(player)? {
        if jotting.believed && jotting.about.iter().any(|id| id == person) {
            out.wrapped(&[(PLAIN, "  ")], PLAIN, &jotting.text)?;
        }
    }
    Ok(())
}

pub fn show(world: &World, player: &str, person: &str, out: &mut Output) -> Outcome {
    introduce(world, person, out)?;
    let (mut flags, mut scores) = (Vec::new(), Vec::new());
    let is_feeling =
        |fact: &str| world.uses(Layer::Emotion) && [" feels ", " shows "].iter().any(|verb| fact.contains(verb));
    for ground in world.facts_about(person)?.into_iter().filter(|ground| !is_feeling(&ground.fact)) {
        match ground.value {
            Value::Flag(true) => flags.push(ground.fact),
            Value::Flag(false) => flags.push(format!("not {}", ground.fact)),
            value => scores.push(format!("{} {value}", ground.fact)),
        }
    }
    let next = world.next_move(person, None)?.filter(|_| person != player);
    let next =
        next.iter().map(|next| world.phrase("play.in_mind", &[&next.exchange, &name(world, &next.target)])).collect();
    let Feelings { mut felt, mut shown, mood, .. } = world.feelings(person)?;
    for list in [&mut felt, &mut shown] {
        list.retain(|own| own.intensity >= FAINT);
    }
    let feelings = [
        ("play.mood", mood.name.unwrap_or_default()),
        ("play.feels", feelings_text(world, &felt)),
        ("play.shows", feelings_text(world, &shown)),
    ];
    let [mood, felt, shown] =
        feelings.map(|(phrase, text)| Vec::from_iter((!text.is_empty()).then(|| world.phrase(phrase, &[&text]))));
    let mut standings = Vec::new();
    for group in world.entities().into_iter().filter(|own| own.nature == Nature::Group && world.uses(Layer::Relations))
    {
        let standing = world.standing(person, &group.id)?.value;
        standings.extend(
            (standing.abs() >= FAINT)
                .then(|| world.phrase("play.standing", &[&group.name, &format!("{:+.2}", standing)])),
        );
    }
    let lists = [flags, scores, standings, mood, felt, shown, next].into_iter().filter(|list| !list.is_empty());
    lists.map(|list| list.join(", ")).try_for_each(|line| out.wrapped(&[(PLAIN, "  ")], PLAIN, &line))
}
