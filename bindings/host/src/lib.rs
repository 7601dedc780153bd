//! What every binding needs besides the front door: files, options by name, and errors as JSON.

mod among;
mod game;
mod gather;
pub mod script;

use std::panic::{AssertUnwindSafe, catch_unwind};

use parlour::{Bundle, Error, Layer, Options, samples};
use serde_json::{Value, json};

pub use parlour_files::world as folder;

pub use self::among::world_among;
pub use self::game::Game;
pub use self::gather::Gathering;

/// How to load a world, in terms that any language has.
#[derive(Default)]
pub struct Settings {
    pub seed: u64,
    /// With 0, the world's own.
    pub cast: usize,
    pub skip_invalid: bool,
    /// Empty for the world's own language.
    pub locale: String,
    /// The names of layers, with commas between.
    pub without: String,
    /// `NAME=VALUE` for each parameter, a line each.
    pub set: String,
    /// For a city. With 0, one.
    pub threads: u16,
}

impl Settings {
    fn options(&self) -> Result<Options, Error> {
        let mut options = Options::new().seed(self.seed).skip_invalid(self.skip_invalid).threads(self.threads.into());
        if self.cast > 0 {
            options = options.cast(self.cast);
        }
        if !self.locale.is_empty() {
            options = options.locale(&self.locale);
        }
        for line in self.set.lines().filter(|line| !line.trim().is_empty()) {
            let unreadable = || Error::Request(format!("`{line}` does not set a parameter; write it as in `spite=3`"));
            let (name, value) = line.split_once('=').ok_or_else(unreadable)?;
            options = options.parameter(name.trim(), value.trim());
        }
        self.without.split(',').map(str::trim).filter(|name| !name.is_empty()).try_fold(options, |options, name| {
            let layer = Layer::all()
                .find(|own| own.1 == name)
                .ok_or_else(|| unknown("layer", name, Layer::all().map(|own| own.1)))?;
            Ok(options.without(layer.0))
        })
    }
}

fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Error {
    Error::Request(format!("there is no {what} named `{name}`; there are {}", known.collect::<Vec<_>>().join(", ")))
}

pub fn sample(name: &str) -> Result<Bundle, Error> {
    samples::bundle(name).ok_or_else(|| unknown("sample", name, samples::names()))
}

/// All that `parlour check` finds, warnings too.
pub fn problems(files: &Bundle) -> Value {
    json!(parlour::tools::check(&world_among(files), &Options::new()).problems)
}

/// A panic would be a fault in Parlour. It must not take the game down with it.
pub fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, Value> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref::<&str>().copied());
        json!({"error": "panic", "message": format!("a fault in Parlour itself: {}", cause.unwrap_or("no cause given"))})
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_becomes_an_error() {
        let error = super::guarded(|| panic!("out of {}", "order")).unwrap_err();
        assert_eq!(error["message"], "a fault in Parlour itself: out of order");
    }
}
