//! The calls that a game makes all the time, with no JSON.

use std::ffi::c_char;

use parlour::{Event, Incident, Question, Value, World};

use crate::border::{Outcome, ParlourStatus, optional_text, place, text};
use crate::world::{Lent, ParlourWorld, with};

#[repr(C)]
pub struct ParlourLine {
    /// Null for narration.
    pub speaker: *const c_char,
    pub text: *const c_char,
}

#[repr(C)]
pub struct ParlourEvent {
    pub id: u64,
    pub step: i64,
    /// Such as `exchange`, `emotion`, `told` or `story`.
    pub kind: *const c_char,
    /// The exchange, action or story. This and the next two may be null.
    pub name: *const c_char,
    pub actor: *const c_char,
    pub target: *const c_char,
    pub text: *const c_char,
    pub lines: *const ParlourLine,
    pub line_count: usize,
}

/// What a command brought about. Wherever one is asked for, null will do.
#[repr(C)]
pub struct ParlourEvents {
    pub items: *const ParlourEvent,
    pub count: usize,
}

#[repr(C)]
pub struct ParlourCharacter {
    pub id: *const c_char,
    pub name: *const c_char,
    pub is_player: bool,
    pub is_offstage: bool,
}

#[repr(C)]
pub struct ParlourChoice {
    pub exchange: *const c_char,
    pub target: *const c_char,
    pub desire: f64,
    pub would_be_accepted: bool,
}

#[repr(C)]
pub struct ParlourCell {
    pub x: i32,
    pub y: i32,
}

fn lend(event: &Event, lent: &mut Lent) -> ParlourEvent {
    let line = |own: &parlour::Line| ParlourLine {
        speaker: lent.optional_text(own.speaker.as_deref()),
        text: lent.text(&own.text),
    };
    let lines = event.lines.iter().map(line).collect();
    let (lines, line_count) = lent.list(lines);
    ParlourEvent {
        id: event.id,
        step: event.step,
        kind: lent.text(event.kind.name()),
        name: lent.optional_text(event.name.as_deref()),
        actor: lent.optional_text(event.actor.as_deref()),
        target: lent.optional_text(event.target.as_deref()),
        text: lent.text(&event.text),
        lines,
        line_count,
    }
}

unsafe fn command(
    world: *mut ParlourWorld,
    events: *mut ParlourEvents,
    work: impl FnOnce(&mut World) -> Outcome<Vec<Event>>,
) -> ParlourStatus {
    let give = |(items, count)| {
        if !events.is_null() {
            unsafe { events.write(ParlourEvents { items, count }) };
        }
    };
    give((std::ptr::null(), 0));
    unsafe {
        with(world, |own| {
            let happened = work(&mut own.game.world)?;
            let items = happened.iter().filter(|_| !events.is_null()).map(|event| lend(event, &mut own.lent)).collect();
            give(own.lent.list(items));
            Ok(())
        })
    }
}

unsafe fn listing<T: 'static>(
    world: *mut ParlourWorld,
    items: *mut *const T,
    count: *mut usize,
    work: impl FnOnce(&World, &mut Lent) -> Outcome<Vec<T>>,
) -> ParlourStatus {
    unsafe {
        with(world, |own| {
            let (items, count) = (place(items, "items")?, place(count, "count")?);
            let all = work(&own.game.world, &mut own.lent)?;
            (*items, *count) = own.lent.list(all);
            Ok(())
        })
    }
}

/// Plays a step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlour_step(world: *mut ParlourWorld, events: *mut ParlourEvents) -> ParlourStatus {
    if events.is_null() {
        return unsafe { with(world, |own| Ok(own.game.advance(1)?)) };
    }
    unsafe { command(world, events, |own| Ok(own.step()?)) }
}

/// Has a character do an exchange. For one done alone, the target is the actor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlour_perform(
    world: *mut ParlourWorld,
    exchange: *const c_char,
    actor: *const c_char,
    target: *const c_char,
    events: *mut ParlourEvents,
) -> ParlourStatus {
    unsafe {
        command(world, events, |own| {
            Ok(own.perform(text(exchange, "exchange")?, text(actor, "actor")?, text(target, "target")?)?)
        })
    }
}

/// Says any words to a character. The last line of the last event is their reply.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlour_say(
    world: *mut ParlourWorld,
    speaker: *const c_char,
    listener: *const c_char,
    words: *const c_char,
    events: *mut ParlourEvents,
) -> ParlourStatus {
    unsafe {
        command(world, events, |own| {
            Ok(own.say(text(speaker, "speaker")?, text(listener, "listener")?, text(words, "words")?)?)
        })
    }
}

/// Adds an event of the game's own, such as `stole`. `target` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlour_raise(
    world: *mut ParlourWorld,
    label: *const c_char,
    actor: *const c_char,
    target: *const c_char,
    events: *mut ParlourEvents,
) -> ParlourStatus {
    unsafe {
        command(world, events, |own| {
            let incident = Incident::new(text(label, "label")?, text(actor, "actor")?);
            Ok(own.raise(optional_text(target, "target")?.into_iter().fold(incident, Incident::target))?)
        })
    }
}

/// Changes facts, as by `trust(Tom, Mara) += 10`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlour_set(
    world: *mut ParlourWorld,
    effects: *const c_char,
    events: *mut ParlourEvents,
) -> ParlourStatus {
    unsafe { command(world, events, |own| Ok(own.set(text(effects, "effects")?)?)) }
}

/// Gives an order, such as `go to river`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlour_order(
    world: *mut ParlourWorld,
    character: *const c_char,
    order: *const c_char,
    events: *mut ParlourEvents,
) -> ParlourStatus {
    unsafe { command(world, events, |own| Ok(own.order(text(character, "character")?, text(order, "order")?)?)) }
}

/// Hands a character to a player, or back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlour_set_player(
    world: *mut ParlourWorld,
    character: *const c_char,
    is_player: bool,
) -> ParlourStatus {
    unsafe { with(world, |own| Ok(own.game.world.set_player(text(character, "character")?, is_player)?)) }
}

/// Any fact of any layer, such as `liking(Wren, Jory)`. True is 1, false is 0, and unset is NaN.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlour_fact(world: *mut ParlourWorld, fact: *const c_char, value: *mut f64) -> ParlourStatus {
    unsafe {
        with(world, |own| {
            *place(value, "value")? = match own.game.world.fact(text(fact, "fact")?)? {
                Value::Number(number) => number,
                Value::Flag(flag) => f64::from(flag),
                _ => f64::NAN,
            };
            Ok(())
        })
    }
}

/// Why an event happened, in a paragraph.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlour_explain(
    world: *mut ParlourWorld,
    event: u64,
    account: *mut *const c_char,
) -> ParlourStatus {
    unsafe {
        with(world, |own| {
            let account = place(account, "account")?;
            *account = own.lent.text(&own.game.world.explain(&Question::Event(event))?.text);
            Ok(())
        })
    }
}

/// Everyone in the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlour_characters(
    world: *mut ParlourWorld,
    items: *mut *const ParlourCharacter,
    count: *mut usize,
) -> ParlourStatus {
    let lend = |own: parlour::Character, lent: &mut Lent| ParlourCharacter {
        id: lent.text(&own.id),
        name: lent.text(&own.name),
        is_player: own.player,
        is_offstage: own.offstage,
    };
    unsafe {
        listing(world, items, count, |world, lent| {
            Ok(world.characters().into_iter().map(|own| lend(own, lent)).collect())
        })
    }
}

/// Where everyone stands, in the order of `parlour_characters`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlour_positions(
    world: *mut ParlourWorld,
    items: *mut *const ParlourCell,
    count: *mut usize,
) -> ParlourStatus {
    unsafe {
        listing(world, items, count, |world, _| {
            Ok(world.positions()?.into_iter().map(|(x, y)| ParlourCell { x, y }).collect())
        })
    }
}

/// The exchanges that are open to a character, the most wanted first. `target` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlour_choices(
    world: *mut ParlourWorld,
    actor: *const c_char,
    target: *const c_char,
    items: *mut *const ParlourChoice,
    count: *mut usize,
) -> ParlourStatus {
    let lend = |own: parlour::Choice, lent: &mut Lent| ParlourChoice {
        exchange: lent.text(&own.exchange),
        target: lent.text(&own.target),
        desire: own.desire,
        would_be_accepted: own.accepted,
    };
    unsafe {
        listing(world, items, count, |world, lent| {
            let all = world.choices(text(actor, "actor")?, optional_text(target, "target")?)?;
            Ok(all.into_iter().map(|own| lend(own, lent)).collect())
        })
    }
}
