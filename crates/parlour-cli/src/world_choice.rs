//! Turns the flags that choose a world into the library's options, and back into words.

use std::path::PathBuf;

use parlour::{Layer, Options};

use crate::arguments::{Compilation, WorldChoice};
use crate::files::shell_word;

/// What the flags fix as a world is compiled.
fn compiling(skip_invalid: bool, locale: Option<&String>, set: &[(String, String)]) -> Options {
    let mut options = Options::new().skip_invalid(skip_invalid);
    if let Some(locale) = locale {
        options = options.locale(locale);
    }
    for (name, value) in set {
        options = options.parameter(name, value);
    }
    options
}

impl Compilation {
    pub fn options(&self) -> Options {
        compiling(self.skip_invalid, self.locale.as_ref(), &self.set)
    }
}

impl WorldChoice {
    pub fn options(&self) -> Options {
        let mut options = compiling(self.skip_invalid, self.locale.as_ref(), &self.set)
            .seed(self.seed)
            .threads(self.threads.threads.map_or(1, usize::from));
        if let Some(size) = self.cast {
            options = options.cast(size);
        }
        for &layer in &self.without {
            options = options.without(layer);
        }
        options
    }

    /// Whether any file is asked for that only a game which is played can give.
    pub fn asks_for_files(&self) -> bool {
        self.save.is_some() || self.record.is_some() || self.report.is_some()
    }

    /// The arguments that bring this world back, for a command that the reader can paste.
    pub fn as_typed(&self) -> String {
        self.as_typed_from(self.load.as_ref())
    }

    /// The same, for the game in some save.
    pub fn as_typed_from(&self, load: Option<&PathBuf>) -> String {
        let mut words = vec![shell_word(&self.world)];
        words.extend((self.seed != Options::DEFAULT_SEED && load.is_none()).then(|| format!("--seed {}", self.seed)));
        words.extend(self.cast.iter().filter(|_| load.is_none()).map(|size| format!("--cast {size}")));
        words.extend(load.iter().map(|save| format!("--load {}", shell_word(save))));
        words
            .extend(Layer::all().filter(|own| self.without.contains(&own.0)).map(|own| format!("--without {}", own.1)));
        words.extend(
            self.set.iter().map(|(name, value)| format!("--set {}", shell_word(format!("{name}={value}").as_ref()))),
        );
        let skip = self.skip.iter().filter(|_| load == self.load.as_ref());
        words.extend(skip.map(|(typed, _)| format!("--skip {}", shell_word(typed.as_ref()))));
        words.extend(self.skip_invalid.then(|| "--skip-invalid".to_owned()));
        words.extend(self.locale.iter().map(|locale| format!("--locale {locale}")));
        words.join(" ")
    }
}
