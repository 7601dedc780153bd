//! What a dialogue script may ask of a world, and do in it. Every bridge to ink or Yarn Spinner binds this one table.

use parlour::{Error, Event, EventKind, Incident, Move, Question, Value, World};
use serde_json::json;

use crate::unknown;

/// The sort of value that a function gives. These are all that both languages have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gives {
    Flag,
    Number,
    Text,
    /// It changes the world, so a script must not call it while looking ahead.
    Nothing,
}

/// Every parameter is text.
pub struct Function {
    pub name: &'static str,
    pub parameters: &'static [&'static str],
    pub gives: Gives,
}

const fn function(name: &'static str, parameters: &'static [&'static str], gives: Gives) -> Function {
    Function { name, parameters, gives }
}

const MOVE: &[&str] = &["exchange", "actor", "target"];

/// `docs/bindings/dialogue.md` says what each does.
pub const FUNCTIONS: [Function; 20] = [
    function("holds", &["conditions"], Gives::Flag),
    function("fact", &["fact"], Gives::Number),
    function("feeling", &["character", "emotion"], Gives::Number),
    function("chief_feeling", &["character"], Gives::Text),
    function("believes", &["character", "fact"], Gives::Flag),
    function("heard_from", &["character", "fact"], Gives::Text),
    function("recall", &["character", "about", "listener"], Gives::Text),
    function("standing", &["character", "group"], Gives::Number),
    function("can", MOVE, Gives::Flag),
    function("would_accept", MOVE, Gives::Flag),
    function("why", &["fact"], Gives::Text),
    function("why_not", MOVE, Gives::Text),
    function("perform", MOVE, Gives::Nothing),
    function("raise", &["label", "actor", "target"], Gives::Nothing),
    function("tell", &["teller", "hearer", "fact"], Gives::Nothing),
    function("change", &["effects"], Gives::Nothing),
    function("pass", &["steps"], Gives::Nothing),
    function("accepted", &[], Gives::Flag),
    function("said", &["character"], Gives::Text),
    function("reason", &[], Gives::Text),
];

/// A slip of the keyboard must not hang the game.
const MOST_STEPS: u32 = 100_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Flag(bool),
    Number(f64),
    Text(String),
    /// What came of an act, as far as the game has subscribed to it.
    Events(Vec<Event>),
}

impl Answer {
    pub fn to_json(&self) -> serde_json::Value {
        match self {
            Self::Flag(flag) => json!(flag),
            Self::Number(number) => json!(number),
            Self::Text(text) => json!(text),
            Self::Events(events) => json!(events),
        }
    }
}

/// A refusal names the call, since neither language says which line made it.
pub fn call(world: &mut World, name: &str, arguments: &[impl AsRef<str>]) -> Result<Answer, Error> {
    let arguments: Vec<&str> = arguments.iter().map(AsRef::as_ref).collect();
    answer(world, name, &arguments).map_err(|error| match error {
        Error::Request(cause) => {
            let given: Vec<_> = arguments.iter().map(|argument| quoted(argument)).collect();
            Error::Request(format!("{name}({}): {cause}", given.join(", ")))
        }
        other => other,
    })
}

fn answer(world: &mut World, name: &str, arguments: &[&str]) -> Result<Answer, Error> {
    Ok(match (name, arguments) {
        // For something done alone, the target may be nobody or the actor.
        ("can" | "would_accept" | "why_not" | "perform", [exchange, actor, ""]) if !actor.is_empty() => {
            answer(world, name, &[exchange, actor, actor])?
        }
        ("raise", [label, actor, target]) if target.is_empty() || target == actor => {
            Answer::Events(world.raise(Incident::new(*label, *actor))?)
        }

        ("holds", [conditions]) => Answer::Flag(world.holds(&rounded(conditions))?),
        ("fact", [fact]) => Answer::Number(number(world.fact(fact)?)),
        ("feeling", [character, emotion]) => {
            Answer::Number(number(world.fact(&format!("{} feels {emotion}", quoted(character)))?))
        }
        ("chief_feeling", [character]) => {
            let strongest =
                world.feelings(character)?.felt.into_iter().max_by(|a, b| a.intensity.total_cmp(&b.intensity));
            Answer::Text(strongest.map(|feeling| feeling.emotion).unwrap_or_default())
        }
        ("believes", [character, fact]) => match world.known(character, fact)?.value {
            Value::Number(_) => {
                return Err(Error::Request("that is a number, which is neither true nor false".to_owned()));
            }
            value => Answer::Flag(value == Value::Flag(true)),
        },
        ("heard_from", [character, fact]) => {
            Answer::Text(world.known(character, fact)?.belief.and_then(|belief| belief.source).unwrap_or_default())
        }
        ("recall", [character, subject, listener]) => {
            let latest = world.recall(character, Some(subject), .., Some(listener))?.pop();
            Answer::Text(latest.map(|memory| memory.text).unwrap_or_default())
        }
        ("standing", [character, group]) => Answer::Number(world.standing(character, group)?.value),
        ("can", [exchange, actor, target]) => Answer::Flag(answer_to(world, exchange, actor, target)?.is_some()),
        ("would_accept", [exchange, actor, target]) => {
            Answer::Flag(answer_to(world, exchange, actor, target)? == Some(true))
        }
        ("why", [fact]) => Answer::Text(world.explain(&Question::Fact((*fact).to_owned()))?.text),
        ("why_not", [exchange, actor, target]) => {
            Answer::Text(world.explain(&Question::Not(Move::new(*exchange, *actor, *target)))?.text)
        }
        ("perform", [exchange, actor, target]) => Answer::Events(world.perform(exchange, actor, target)?),
        ("raise", [label, actor, target]) => {
            Answer::Events(world.raise(Incident::new(*label, *actor).target(*target))?)
        }
        ("tell", [teller, hearer, fact]) => Answer::Events(world.plant(fact, hearer, Some(teller))?),
        ("change", [effects]) => Answer::Events(world.set(&rounded(effects))?),
        ("pass", [steps]) => Answer::Events(pass(world, steps)?),
        ("accepted", []) => Answer::Flag(last_performed(world)?.accepted == Some(true)),
        ("said", [character]) => Answer::Text(said(world, character)?),
        ("reason", []) => Answer::Text(world.explain(&Question::Event(last_performed(world)?.id))?.text),
        _ => return Err(misuse(name)),
    })
}

/// From the chronicle, so that it is the same after a save, and whatever the game has subscribed to.
fn last_performed(world: &World) -> Result<Event, Error> {
    for event in world.events(1).rev() {
        if event.kind == EventKind::Exchange && !world.why(event.id, 0)?.chosen {
            return Ok(event);
        }
    }
    Err(Error::Request("no exchange that was performed is remembered; call `perform` first".to_owned()))
}

fn said(world: &World, character: &str) -> Result<String, Error> {
    world.person_handle(character)?;
    let lines = last_performed(world)?.lines.into_iter().filter(|line| line.speaker.as_deref() == Some(character));
    Ok(lines.map(|line| line.text).collect::<Vec<_>>().join(" "))
}

/// A script's arithmetic gives many decimals, and the language takes three.
fn rounded(text: &str) -> String {
    let word = |word: &str| {
        let number = word.trim_end_matches([' ', ',']);
        match (number.parse::<f64>(), number.split_once('.')) {
            (Ok(value), Some((_, decimals))) if decimals.len() > 3 => format!("{value:.3}{}", &word[number.len()..]),
            _ => word.to_owned(),
        }
    };
    text.split_inclusive([' ', ',', '=', '<', '>']).map(word).collect()
}

fn misuse(name: &str) -> Error {
    match FUNCTIONS.iter().find(|function| function.name == name) {
        Some(function) => Error::Request(format!("write it as `{name}({})`", function.parameters.join(", "))),
        None => unknown("function", name, FUNCTIONS.iter().map(|function| function.name)),
    }
}

/// An id may have spaces, or be a word of the language.
fn quoted(id: &str) -> String {
    format!("\"{}\"", id.replace('\\', "\\\\").replace('"', "\\\""))
}

fn number(value: Value) -> f64 {
    match value {
        Value::Number(number) => number,
        Value::Flag(true) => 1.0,
        _ => 0.0,
    }
}

/// How an exchange would be answered, if it can be played.
fn answer_to(world: &World, exchange: &str, actor: &str, target: &str) -> Result<Option<bool>, Error> {
    // Only this refuses an unknown name, which would otherwise pass for "no".
    world.why_not(exchange, actor, target)?;
    Ok(world
        .choices(actor, Some(target))?
        .iter()
        .find(|choice| choice.exchange == exchange)
        .map(|choice| choice.accepted))
}

fn pass(world: &mut World, steps: &str) -> Result<Vec<Event>, Error> {
    let Some(steps) = steps.trim().parse::<u32>().ok().filter(|&steps| steps <= MOST_STEPS) else {
        return Err(Error::Request(format!(
            "`pass` takes a whole number of steps up to {MOST_STEPS}, and not `{steps}`"
        )));
    };
    let mut events = Vec::new();
    for _ in 0..steps {
        events.extend(world.step()?);
    }
    Ok(events)
}
