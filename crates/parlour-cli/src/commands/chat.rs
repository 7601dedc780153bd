//! `parlour chat`: a reply to each line of standard input.

use std::collections::BTreeMap;
use std::io::{BufRead, IsTerminal, Read};
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use parlour::{Chatbot, Error, Newcomer, World};
use serde_json::{Value, json};

use super::{load, play_silently, session};
use crate::arguments::Chat;
use crate::failure::{Failure, Outcome};
use crate::files;
use crate::output::{DIM, Output, PLAIN};
use crate::view::problems;

const STRANGER: &str = "Stranger";
/// By this share of a day after its start, people are about their business.
const SETTLING: u32 = 6;
/// The rest of a longer line is passed over. It is more than anyone will listen to.
const LONGEST_LINE: u64 = 1 << 16;

/// `answer` gives a reply, and whatever went wrong with it.
fn converse(out: &mut Output, mut answer: impl FnMut(&str) -> Outcome<(String, Option<String>)>) -> Outcome {
    let mut input = std::io::stdin().lock();
    let unreadable = |error| Failure::Message(format!("cannot read what is typed: {error}"));
    if input.is_terminal() && !out.json {
        out.say(DIM, if cfg!(windows) { "Type a line. Ctrl-Z and Enter end." } else { "Type a line. Ctrl-D ends." })?;
    }
    loop {
        out.flush()?;
        let mut line = Vec::new();
        match input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).map_err(unreadable)? {
            0 => return Ok(()),
            _ if line.ends_with(b"\n") || (line.len() as u64) < LONGEST_LINE => {}
            _ => _ = input.skip_until(b'\n').map_err(unreadable)?,
        }
        let (reply, problem) = answer(String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim())?;
        problem.iter().for_each(|own| problems::note(own));
        match problem {
            _ if !out.json => out.line(&[(PLAIN, &reply.replace('\n', " "))]),
            None => out.value(&json!({"reply": reply})),
            Some(problem) => out.value(&json!({"reply": reply, "problem": problem})),
        }?;
    }
}

fn text_of(path: &Path) -> Outcome<String> {
    Ok(parlour::tools::decode(&files::read(path)?))
}

fn plain(arguments: &Chat, out: &mut Output) -> Outcome {
    let mut bot = Chatbot::load(&files::chat_bundle(&arguments.world.world)?);
    bot.problems().iter().for_each(problems::show);
    bot.set_seed(arguments.world.seed);
    if let Some(path) = &arguments.bot {
        let properties: BTreeMap<String, Value> = serde_json::from_str(&text_of(path)?).map_err(|error| {
            Failure::Message(format!("{}: this is not a JSON object of properties: {error}", path.display()))
        })?;
        for (name, value) in properties.into_iter().filter(|own| !own.1.is_null()) {
            bot.set_property(&name, &value.as_str().map_or_else(|| value.to_string(), str::to_owned));
        }
    }
    if let Some(path) = &arguments.substitutions {
        bot.set_substitutions(&text_of(path)?)
            .map_err(|error| Failure::Message(format!("{}: {error}", path.display())))?;
    }
    converse(out, |line| {
        arguments.fresh.then(|| bot.restart());
        bot.set_time(SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |own| own.as_secs() as i64));
        let own = bot.reply(line);
        Ok((own.reply, own.problem))
    })
}

pub fn chat(arguments: &Chat, out: &mut Output) -> Outcome {
    let Some(listener) = &arguments.with else { return plain(arguments, out) };
    let (mut world, speaker) = (load(&arguments.world)?, arguments.speaker.as_deref().unwrap_or(STRANGER));
    arguments.speaker.iter().chain([listener]).try_for_each(|id| world.facts_about(id).map(drop))?;
    let settling = world
        .time()
        .filter(|_| arguments.world.load.is_none())
        .map_or(0, |time| (time.steps_a_day / SETTLING).min(2000));
    play_silently(&mut world, arguments.steps.unwrap_or(settling.into()))?;
    if world.name_of(speaker).is_none() {
        world.add(Newcomer::new(speaker))?;
        world.set_player(speaker, true)?;
    }
    let start: Option<World> = arguments.fresh.then(|| world.clone());
    converse(out, |line| {
        start.iter().for_each(|start| world = start.clone());
        match world.say(speaker, listener, line) {
            Ok(mut events) => {
                Ok((events.pop().and_then(|mut own| own.lines.pop()).map(|own| own.text).unwrap_or_default(), None))
            }
            Err(error @ (Error::Request(_) | Error::Fault(_))) => Ok((String::new(), Some(error.to_string()))),
            Err(error) => Err(error.into()),
        }
    })?;
    session::keep(&world, &arguments.world)
}
