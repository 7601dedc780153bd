//! `parlour chat`: a reply to each line of standard input.

use std::collections::BTreeMap;
use std::io::{BufRead, IsTerminal, Read};
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use parlour::{Act, Chatbot, Command, Error, Event, Newcomer, Offer, Taken, Understanding, World};
use serde::Serialize;
use serde_json::{Value, json};

use super::{load, play_silently, session};
use crate::arguments::Chat;
use crate::failure::{Failure, Outcome};
use crate::files;
use crate::model::Model;
use crate::output::{DIM, Output, PLAIN};
use crate::view::problems;
use crate::view::story::show_offers;

const STRANGER: &str = "Stranger";
/// By this share of a day after its start, people are about their business.
const SETTLING: u32 = 6;
/// The rest of a longer line is passed over. It is more than anyone will listen to.
const LONGEST_LINE: u64 = 1 << 16;

/// The answer to one line.
#[derive(Default, Serialize)]
struct Answer {
    reply: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    problem: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    understood: Vec<Understanding>,
    /// The id of its event, for `why`.
    #[serde(skip_serializing_if = "Option::is_none")]
    event: Option<u64>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    picked_by_model: bool,
    /// Ours, if the reply is the model's rewording of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    own_words: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    offers: Vec<Offer>,
}

fn show(answer: &Answer, out: &mut Output) -> Outcome {
    answer.problem.iter().for_each(|own| problems::note(own));
    if out.json {
        return out.value(&json!(answer));
    }
    out.line(&[(PLAIN, &answer.reply.replace('\n', " "))])?;
    show_offers(&answer.offers, out)
}

fn converse(out: &mut Output, mut answer: impl FnMut(&str) -> Outcome<Answer>) -> Outcome {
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
        show(&answer(String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim())?, out)?;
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
        Ok(Answer { reply: own.reply, problem: own.problem, ..Answer::default() })
    })
}

/// A conversation with one character.
struct Talk<'a> {
    world: World,
    speaker: &'a str,
    listener: &'a str,
    model: Option<Model>,
    arguments: &'a Chat,
}

/// Whether nothing in a line was made a move of, or asked about.
fn is_lost(events: &[Event]) -> bool {
    let is_unknown = |part: &Understanding| part.remarks.iter().any(|remark| remark.act == Act::AskUnknown);
    let parts = events.last().map_or(&[][..], |chat| &chat.understood);
    !parts.is_empty() && parts.iter().all(|part| part.taken == Taken::Lost || is_unknown(part))
}

impl Talk<'_> {
    fn offers(&self) -> Result<Vec<Offer>, Error> {
        if self.arguments.menu { self.world.remarks(self.speaker, self.listener) } else { Ok(Vec::new()) }
    }

    fn answer(&mut self, line: &str) -> Result<Answer, Error> {
        let (speaker, listener) = (self.speaker.to_owned(), self.listener.to_owned());
        let mut chosen = match line.parse::<usize>() {
            Ok(number) if self.arguments.menu => {
                let offer = self.offers()?.into_iter().nth(number.wrapping_sub(1));
                Some((offer.ok_or_else(|| Error::Request("that number is not on the list".to_owned()))?.remark, None))
            }
            _ => None,
        };
        // The line is tried on a copy, so that only the move that is made is recorded.
        if let Some(model) = self.model.as_mut().filter(|_| chosen.is_none() && !line.is_empty())
            && is_lost(&self.world.fork().say(&speaker, &listener, line)?)
        {
            chosen = model
                .pick(&self.world.briefing(&speaker, &listener)?, line)
                .map(|remark| (remark, Some(line.to_owned())));
        }
        let picked_by_model = matches!(chosen, Some((_, Some(_))));
        let mut events = self.world.execute(match chosen {
            Some((remark, text)) => Command::Converse { speaker, listener, remark, text },
            None => Command::Say { speaker, listener, text: line.to_owned() },
        })?;
        let mut answer = Answer { picked_by_model, offers: self.offers()?, ..Answer::default() };
        if let Some(mut chat) = events.pop() {
            answer.reply = chat.lines.pop().map(|own| own.text).unwrap_or_default();
            if chat.understood.iter().any(|part| part.taken != Taken::Scripted) {
                (answer.understood, answer.event) = (chat.understood, Some(chat.id));
            }
        }
        let is_settled = answer.understood.iter().all(|part| part.taken != Taken::Unsure) && !answer.reply.is_empty();
        if let Some(model) = self.model.as_mut().filter(|_| is_settled && !self.arguments.own_words)
            && let Some(words) = model.reword(&self.world.briefing(self.speaker, self.listener)?, &answer.reply)
        {
            answer.own_words = Some(std::mem::replace(&mut answer.reply, words));
        }
        Ok(answer)
    }
}

pub fn chat(arguments: &Chat, out: &mut Output) -> Outcome {
    let Some(listener) = &arguments.with else { return plain(arguments, out) };
    let model = arguments
        .model
        .as_ref()
        .map(|url| Model::at(url, &arguments.model_name, Duration::from_secs(arguments.model_wait)))
        .transpose()?;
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
    let mut talk = Talk { world, speaker, listener, model, arguments };
    match talk.offers()? {
        offers if out.json && arguments.menu => out.value(&json!({"offers": offers}))?,
        offers => show_offers(&offers, out)?,
    }
    converse(out, |line| {
        start.iter().for_each(|start| talk.world = start.clone());
        match talk.answer(line) {
            Err(error @ (Error::Request(_) | Error::Fault(_))) => {
                Ok(Answer { problem: Some(error.to_string()), ..Answer::default() })
            }
            answer => Ok(answer?),
        }
    })?;
    session::keep(&talk.world, &arguments.world)
}
