//! One compiled world for a page's script, which is its only caller.
//!
//! The script writes its bytes into `room`, calls a function, and reads `answer_length` bytes from where that returns.

use std::cell::RefCell;

use parlour::{Bundle, Error, Options, World};
use serde_json::json;

#[derive(Default)]
struct Runtime {
    program: Bundle,
    world: Option<World>,
    /// What the script has written, and then what it is to read.
    bytes: Vec<u8>,
}

thread_local!(static RUNTIME: RefCell<Runtime> = RefCell::default());

fn answering(work: impl FnOnce(&mut Runtime, Vec<u8>) -> Vec<u8>) -> *mut u8 {
    RUNTIME.with_borrow_mut(|runtime| {
        let given = std::mem::take(&mut runtime.bytes);
        runtime.bytes = work(runtime, given);
        runtime.bytes.as_mut_ptr()
    })
}

impl Runtime {
    /// The world in hand stays if the new one is refused.
    fn take_up(&mut self, opened: Result<World, Error>) -> Vec<u8> {
        let answer = match opened {
            Ok(world) => {
                self.world = Some(world);
                json!({"ok": null})
            }
            Err(error) => error.to_json(),
        };
        answer.to_string().into_bytes()
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn room(length: usize) -> *mut u8 {
    answering(|_, _| vec![0; length])
}

#[unsafe(no_mangle)]
pub extern "C" fn answer_length() -> usize {
    RUNTIME.with_borrow(|runtime| runtime.bytes.len())
}

/// Takes a compiled program.
#[unsafe(no_mangle)]
pub extern "C" fn install() -> *mut u8 {
    answering(|runtime, program| {
        runtime.program = Bundle::new().with("game.parlourc", program);
        Vec::new()
    })
}

/// With a `cast` of 0, the world has its own.
#[unsafe(no_mangle)]
pub extern "C" fn begin(seed: u32, cast: usize) -> *mut u8 {
    let options = if cast == 0 { Options::new() } else { Options::new().cast(cast) };
    answering(|runtime, _| runtime.take_up(World::load(&runtime.program, &options.seed(seed.into()))))
}

/// Takes a save.
#[unsafe(no_mangle)]
pub extern "C" fn restore() -> *mut u8 {
    answering(|runtime, save| {
        runtime.take_up(World::restore(&runtime.program, &Options::new(), &save).map(|(world, _)| world))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn save() -> *mut u8 {
    answering(|runtime, _| runtime.world.as_ref().map(World::save).unwrap_or_default())
}

/// Takes a command or a query as JSON.
#[unsafe(no_mangle)]
pub extern "C" fn request() -> *mut u8 {
    answering(|runtime, request| {
        runtime
            .world
            .as_mut()
            .map(|world| world.request(&String::from_utf8_lossy(&request)))
            .unwrap_or_default()
            .into_bytes()
    })
}

/// Takes a JSON list of a phrase's name and the words to hand it.
#[unsafe(no_mangle)]
pub extern "C" fn phrase() -> *mut u8 {
    answering(|runtime, list| {
        let list: Vec<String> = serde_json::from_slice(&list).unwrap_or_default();
        let (Some(world), Some((name, handed))) = (&runtime.world, list.split_first()) else { return Vec::new() };
        let handed = Vec::from_iter(handed.iter().map(|word| word as &dyn std::fmt::Display));
        world.phrase(name, &handed).into_bytes()
    })
}

/// Plays a step without putting its events into words.
#[unsafe(no_mangle)]
pub extern "C" fn pass() -> *mut u8 {
    answering(|runtime, _| {
        let played = runtime.world.as_mut().map_or(Ok(()), |world| world.execute_quietly(parlour::Command::Step {}));
        played.map_or_else(|error| error.to_json(), |()| json!({"ok": null})).to_string().into_bytes()
    })
}
