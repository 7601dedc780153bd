//! A world's life: loading, saving, forking, and the door for JSON.

use std::any::Any;
use std::ffi::c_char;

use parlour_host::{Game, Settings};

use crate::border::{Outcome, ParlourStatus, c_string, call, given, given_mut, list, optional_text, place, text};
use crate::files::ParlourFiles;
use crate::handles::ParlourBrief;

/// A running world.
pub struct ParlourWorld {
    pub(crate) game: Game,
    pub(crate) lent: Lent,
    /// Kept from one tick to the next, for its room.
    pub(crate) briefs: Vec<ParlourBrief>,
}

/// What the results of the last call point into.
#[derive(Default)]
pub struct Lent(Vec<Box<dyn Any>>);

impl Lent {
    pub fn list<T: 'static>(&mut self, items: Vec<T>) -> (*const T, usize) {
        let lent = (items.as_ptr(), items.len());
        self.0.push(Box::new(items));
        lent
    }

    pub fn text(&mut self, text: &str) -> *const c_char {
        self.list(c_string(text).into_bytes_with_nul()).0.cast()
    }

    pub fn optional_text(&mut self, text: Option<&str>) -> *const c_char {
        text.map_or(std::ptr::null(), |own| self.text(own))
    }
}

/// The earlier results are let go only afterwards, since an argument may be one of them.
pub unsafe fn with(world: *mut ParlourWorld, work: impl FnOnce(&mut ParlourWorld) -> Outcome) -> ParlourStatus {
    call(|| {
        let own = unsafe { given_mut(world, "world") }?;
        let _earlier = std::mem::take(&mut own.lent);
        work(own)
    })
}

/// How to load a world. Apart from the seed, zeroes are the defaults.
#[repr(C)]
pub struct ParlourOptions {
    /// Picks the story. Where no options are given, it is 1.
    pub seed: u64,
    /// A translation, or null.
    pub locale: *const c_char,
    /// Layers to switch off, such as `"emotion,learning"`, or null.
    pub without: *const c_char,
    /// Values for the world's parameters, such as `"spite=3"`, a line each, or null.
    pub set: *const c_char,
    /// The size of a generated cast.
    pub cast: u32,
    /// Leaves out what has errors, and runs the rest.
    pub skip_invalid: bool,
    /// How many threads a city may use, which changes no result. With 0, one.
    pub threads: u16,
}

unsafe fn settings(options: *const ParlourOptions) -> Outcome<Settings> {
    let Some(own) = (unsafe { options.as_ref() }) else { return Ok(Settings { seed: 1, ..Settings::default() }) };
    Ok(Settings {
        seed: own.seed,
        cast: own.cast as usize,
        skip_invalid: own.skip_invalid,
        threads: own.threads,
        locale: unsafe { optional_text(own.locale, "locale") }?.unwrap_or_default().to_owned(),
        without: unsafe { optional_text(own.without, "without") }?.unwrap_or_default().to_owned(),
        set: unsafe { optional_text(own.set, "set") }?.unwrap_or_default().to_owned(),
    })
}

fn handle(game: Game) -> *mut ParlourWorld {
    Box::into_raw(Box::new(ParlourWorld { game, lent: Lent::default(), briefs: Vec::new() }))
}

/// Starts a game. `options` may be null. Free the world with `parlour_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlour_load(
    files: *const ParlourFiles,
    options: *const ParlourOptions,
    world: *mut *mut ParlourWorld,
) -> ParlourStatus {
    call(|| unsafe {
        let world = place(world, "world")?;
        *world = handle(Game::open(&given(files, "files")?.0, &settings(options)?, None)?);
        Ok(())
    })
}

/// Goes on from a save, even if the source has been edited since.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlour_restore(
    files: *const ParlourFiles,
    options: *const ParlourOptions,
    save: *const u8,
    length: usize,
    world: *mut *mut ParlourWorld,
) -> ParlourStatus {
    call(|| unsafe {
        let world = place(world, "world")?;
        *world = handle(Game::open(&given(files, "files")?.0, &settings(options)?, Some(list(save, length, "save")?))?);
        Ok(())
    })
}

/// Goes on with edited source. If that has errors, the world is as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlour_reload(world: *mut ParlourWorld, files: *const ParlourFiles) -> ParlourStatus {
    unsafe { with(world, |own| Ok(own.game.reload(&given(files, "files")?.0)?)) }
}

/// A copy that goes its own way. Free it too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlour_fork(world: *mut ParlourWorld, fork: *mut *mut ParlourWorld) -> ParlourStatus {
    unsafe { with(world, |own| place(fork, "fork").map(|fork| *fork = handle(own.game.fork()))) }
}

/// Null is passed over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlour_free(world: *mut ParlourWorld) {
    if !world.is_null() {
        drop(unsafe { Box::from_raw(world) });
    }
}

/// The game as bytes, which open in any language.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlour_save(
    world: *mut ParlourWorld,
    save: *mut *const u8,
    length: *mut usize,
) -> ParlourStatus {
    unsafe {
        with(world, |own| {
            (*place(save, "save")?, *place(length, "length")?) = own.lent.list(own.game.world.save());
            Ok(())
        })
    }
}

/// Equal for two games that have gone the same way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlour_hash(world: *mut ParlourWorld, hash: *mut u64) -> ParlourStatus {
    unsafe { with(world, |own| place(hash, "hash").map(|hash| *hash = own.game.world.hash())) }
}

/// As JSON: the source's warnings under `problems`, and what the last restore or reload changed under `migration`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlour_notes(world: *mut ParlourWorld, json: *mut *const c_char) -> ParlourStatus {
    unsafe {
        with(world, |own| {
            *place(json, "json")? = own.lent.text(&own.game.notes().to_string());
            Ok(())
        })
    }
}

/// Any command or query, as JSON. If the world refuses it, the call succeeds and the answer holds the `error`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlour_request(
    world: *mut ParlourWorld,
    request: *const c_char,
    answer: *mut *const c_char,
) -> ParlourStatus {
    unsafe {
        with(world, |own| {
            let answer = place(answer, "answer")?;
            *answer = own.lent.text(&own.game.world.request(text(request, "request")?));
            Ok(())
        })
    }
}
