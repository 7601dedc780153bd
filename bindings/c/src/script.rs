//! The door for dialogue scripts.

use std::ffi::c_char;

use parlour_host::script;

use crate::border::{Outcome, ParlourStatus, list, place, text};
use crate::world::{ParlourWorld, with};

/// One of the functions that dialogue scripts have. The answer is JSON: its value, or its events if it acts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlour_call_from_script(
    world: *mut ParlourWorld,
    function: *const c_char,
    arguments: *const *const c_char,
    count: usize,
    answer: *mut *const c_char,
) -> ParlourStatus {
    unsafe {
        with(world, |own| {
            let (function, answer) = (text(function, "function")?, place(answer, "answer")?);
            let given =
                list(arguments, count, "arguments")?.iter().map(|&each| Ok(text(each, "arguments")?.to_owned()));
            let arguments: Vec<String> = given.collect::<Outcome<_>>()?;
            *answer = own.lent.text(&script::call(&mut own.game.world, function, &arguments)?.to_json().to_string());
            Ok(())
        })
    }
}
