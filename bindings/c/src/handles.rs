//! The fast door: numbers in place of names, conditions that are read once, and events without words.

use std::ffi::c_char;

use parlour::PersonHandle;

use crate::border::{ParlourStatus, list, place, text};
use crate::world::{ParlourWorld, with};

/// An event without its words. Whatever is absent is 0.
#[repr(C)]
pub struct ParlourBrief {
    pub id: i64,
    pub step: i64,
    /// The `parlour_name_code` of its kind, such as `exchange`.
    pub kind: i64,
    /// The `parlour_name_code` of its exchange, trigger, goal, action, norm or label.
    pub name: i64,
    /// A handle.
    pub actor: i64,
    /// A handle.
    pub target: i64,
    /// 1 for an exchange that was accepted, and -1 for one that was rejected.
    pub accepted: i64,
}

/// Plays a step, and gives the events that the game has subscribed to.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlour_tick(
    world: *mut ParlourWorld,
    items: *mut *const ParlourBrief,
    count: *mut usize,
) -> ParlourStatus {
    unsafe {
        with(world, |own| {
            let (items, count) = (place(items, "items")?, place(count, "count")?);
            own.briefs.clear();
            for brief in own.game.world.tick()? {
                let [id, step, kind, name, actor, target, accepted] = brief.row();
                own.briefs.push(ParlourBrief { id, step, kind, name, actor, target, accepted });
            }
            (*items, *count) = (own.briefs.as_ptr(), own.briefs.len());
            Ok(())
        })
    }
}

/// The number of the next step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlour_now(world: *mut ParlourWorld, step: *mut i64) -> ParlourStatus {
    unsafe { with(world, |own| place(step, "step").map(|step| *step = own.game.world.now())) }
}

/// The number that stands for a kind of event, or for an event's name, in a `ParlourBrief`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlour_name_code(
    world: *mut ParlourWorld,
    name: *const c_char,
    code: *mut i64,
) -> ParlourStatus {
    unsafe {
        with(world, |own| {
            let code = place(code, "code")?;
            *code = own.game.world.name_code(text(name, "name")?).cast_signed();
            Ok(())
        })
    }
}

/// The handle of a character. It is never 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlour_person_handle(
    world: *mut ParlourWorld,
    character: *const c_char,
    person: *mut i64,
) -> ParlourStatus {
    unsafe {
        with(world, |own| {
            let person = place(person, "person")?;
            *person = own.game.world.person_handle(text(character, "character")?)?.0.cast_signed();
            Ok(())
        })
    }
}

/// The id of the character whom a handle stands for, even if they have left.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlour_person_id(
    world: *mut ParlourWorld,
    person: i64,
    character: *mut *const c_char,
) -> ParlourStatus {
    unsafe {
        with(world, |own| {
            let character = place(character, "character")?;
            *character = own.lent.text(own.game.world.person_id(PersonHandle(person.cast_unsigned()))?);
            Ok(())
        })
    }
}

/// The handle of a kind of fact, such as `trust`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlour_fact_handle(
    world: *mut ParlourWorld,
    kind: *const c_char,
    fact: *mut i64,
) -> ParlourStatus {
    unsafe {
        with(world, |own| {
            let fact = place(fact, "fact")?;
            *fact = own.game.world.fact_handle(text(kind, "kind")?)?.0.cast_signed();
            Ok(())
        })
    }
}

/// A fact between two people, or of one if `second` is 0. True is 1, false is 0, and unset is NaN.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlour_read_fact(
    world: *mut ParlourWorld,
    fact: i64,
    first: i64,
    second: i64,
    value: *mut f64,
) -> ParlourStatus {
    unsafe {
        with(world, |own| {
            let value = place(value, "value")?;
            *value = own.game.read_fact(fact.cast_unsigned(), first.cast_unsigned(), second.cast_unsigned())?;
            Ok(())
        })
    }
}

/// Reads some conditions once, such as `liking(x, y) > 0.3`. Prepare them again after a reload.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlour_prepare(
    world: *mut ParlourWorld,
    conditions: *const c_char,
    prepared: *mut i64,
) -> ParlourStatus {
    unsafe {
        with(world, |own| {
            let prepared = place(prepared, "prepared")?;
            *prepared = own.game.prepare(text(conditions, "conditions")?)?.cast_signed();
            Ok(())
        })
    }
}

/// Whether prepared conditions hold. Give a handle for each of `x`, `y` and `z` that they have, and then zeroes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlour_test(
    world: *mut ParlourWorld,
    prepared: i64,
    x: i64,
    y: i64,
    z: i64,
    holds: *mut bool,
) -> ParlourStatus {
    unsafe {
        with(world, |own| {
            let holds = place(holds, "holds")?;
            *holds = own.game.test(prepared.cast_unsigned(), [x, y, z].map(i64::cast_unsigned))?;
            Ok(())
        })
    }
}

/// Says where `count` people are. `coordinates` has an x and then a y for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlour_move_people(
    world: *mut ParlourWorld,
    people: *const i64,
    coordinates: *const f64,
    count: usize,
) -> ParlourStatus {
    unsafe {
        with(world, |own| {
            let people = list(people, count, "people")?.iter().map(|person| person.cast_unsigned());
            let points = list(coordinates.cast::<[f64; 2]>(), count, "coordinates")?;
            Ok(own.game.move_people(people, points.iter().map(|&[x, y]| (x, y)))?)
        })
    }
}
