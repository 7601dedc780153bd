//! Where C's pointers are checked, and Rust's errors and panics stop.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};

use parlour_host::guarded;
use serde_json::{Value, json};

/// How a call went. After any but the first, `parlour_error` says why.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum ParlourStatus {
    Ok,
    /// The world's source has errors.
    Invalid,
    /// The rules went wrong during a turn. What happened before that stands.
    Fault,
    /// The world refuses: an id is unknown or stale, say. Nothing has changed.
    Request,
    /// The save cannot be opened.
    Save,
    /// A pointer is null, or some text is not UTF-8.
    Argument,
    /// A fault in Parlour itself. Free the world, and go on from a save.
    Panic,
    /// A recording cannot be read, or the game parts from it.
    Replay,
}

/// An error as JSON.
pub struct Refusal(Value);
pub type Outcome<T = ()> = Result<T, Refusal>;

impl From<parlour::Error> for Refusal {
    fn from(error: parlour::Error) -> Self {
        Self(error.to_json())
    }
}

thread_local! {
    /// Its message, and its JSON.
    static LAST_ERROR: RefCell<[CString; 2]> = RefCell::default();
}

/// C cannot hold a zero byte in a string.
pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

pub fn call(work: impl FnOnce() -> Outcome) -> ParlourStatus {
    let error = match guarded(work) {
        Ok(Ok(())) => return ParlourStatus::Ok,
        Ok(Err(Refusal(error))) | Err(error) => error,
    };
    LAST_ERROR.set([error["message"].as_str().unwrap_or_default(), &error.to_string()].map(c_string));
    match error["error"].as_str() {
        Some("invalid") => ParlourStatus::Invalid,
        Some("fault") => ParlourStatus::Fault,
        Some("save") => ParlourStatus::Save,
        Some("replay") => ParlourStatus::Replay,
        Some("argument") => ParlourStatus::Argument,
        Some("panic") => ParlourStatus::Panic,
        _ => ParlourStatus::Request,
    }
}

fn bad(name: &str, fault: &str) -> Refusal {
    Refusal(json!({"error": "argument", "message": format!("`{name}` is {fault}")}))
}

pub unsafe fn given<'a, T>(pointer: *const T, name: &str) -> Outcome<&'a T> {
    unsafe { pointer.as_ref() }.ok_or_else(|| bad(name, "null"))
}

pub unsafe fn given_mut<'a, T>(pointer: *mut T, name: &str) -> Outcome<&'a mut T> {
    unsafe { pointer.as_mut() }.ok_or_else(|| bad(name, "null"))
}

/// Somewhere to put a result. It is cleared first, so that a failed call leaves nothing stale in it.
pub unsafe fn place<'a, T: Default>(pointer: *mut T, name: &str) -> Outcome<&'a mut T> {
    if !pointer.is_null() {
        unsafe { pointer.write(T::default()) };
    }
    unsafe { given_mut(pointer, name) }
}

pub unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Outcome<&'a str> {
    unsafe { optional_text(pointer, name) }?.ok_or_else(|| bad(name, "null"))
}

pub unsafe fn optional_text<'a>(pointer: *const c_char, name: &str) -> Outcome<Option<&'a str>> {
    let text = (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }.to_str());
    text.transpose().map_err(|_| bad(name, "not UTF-8"))
}

pub unsafe fn list<'a, T>(pointer: *const T, length: usize, name: &str) -> Outcome<&'a [T]> {
    match length {
        0 => Ok(&[]),
        _ if pointer.is_null() => Err(bad(name, "null")),
        _ if length > isize::MAX as usize / size_of::<T>() => Err(bad(name, "too long")),
        _ => Ok(unsafe { std::slice::from_raw_parts(pointer, length) }),
    }
}

/// Why this thread's last failed call failed. It lasts until the next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn parlour_error() -> *const c_char {
    LAST_ERROR.with_borrow(|error| error[0].as_ptr())
}

/// The same as JSON: `error`, `message`, and for faulty source each problem under `detail`.
#[unsafe(no_mangle)]
pub extern "C" fn parlour_error_json() -> *const c_char {
    LAST_ERROR.with_borrow(|error| error[1].as_ptr())
}

/// Zeroed room for JavaScript's arguments, aligned for any of them.
#[cfg(target_arch = "wasm32")]
#[unsafe(no_mangle)]
extern "C" fn parlour_borrow_room(words: usize) -> *mut u64 {
    Box::into_raw(vec![0u64; words].into_boxed_slice()).cast()
}

#[cfg(target_arch = "wasm32")]
#[unsafe(no_mangle)]
unsafe extern "C" fn parlour_return_room(room: *mut u64, words: usize) {
    drop(unsafe { Box::from_raw(std::ptr::slice_from_raw_parts_mut(room, words)) });
}
