//! Parlour for Godot 4: the node `ParlourWorld`. Records are dictionaries, with the keys of the library's JSON.

#[rustfmt::skip]
mod calls;
mod handles;
mod source;
mod variants;

use godot::prelude::*;
use parlour::{Bundle, Error};
use parlour_host::script::{self, Answer};
use parlour_host::{Game, Settings, guarded, sample};
use serde_json::{Value, json};

use self::source::{Folders, ParlourSource};
use self::variants::{json_of, table_of, variant_of};

/// Stands for a whole number that is left out, as 0 is a step like any other.
const NO_NUMBER: i64 = i64::MIN;

struct Extension;

#[gdextension]
unsafe impl ExtensionLibrary for Extension {}

/// A call that fails gives null or false, and emits `failed`.
#[derive(GodotClass)]
#[class(base = Node, init)]
struct ParlourWorld {
    /// Any `.parlour` file of the world.
    #[export]
    file: Option<Gd<ParlourSource>>,
    /// Where there is no `file`: a folder such as `user://mods/town`, or the name of a sample.
    #[export]
    source: GString,
    #[export]
    #[init(val = 1)]
    seed: i64,
    /// The size of a generated cast, or 0 for the world's own.
    #[export]
    cast: u32,
    #[export]
    locale: GString,
    /// Layers to switch off, with commas between.
    #[export]
    without: GString,
    /// `NAME=VALUE` for each of the world's parameters that is to change, a line each.
    #[export(multiline)]
    parameters: GString,
    #[export]
    skip_invalid: bool,
    /// How many a city may use, which changes no result.
    #[export]
    #[init(val = 1)]
    threads: u16,
    game: Option<Game>,
    base: Base<Node>,
}

impl ParlourWorld {
    fn files(&self) -> Result<Bundle, Error> {
        let mut folders = Folders::new();
        let world = self.file.as_ref().map_or(self.source.clone(), |file| folders.world_of(&file.get_path()));
        if world.is_empty() {
            return Err(Error::Request("the node has neither a `file` nor a `source`".to_owned()));
        } else if !folders.exists(&world) && !world.contains("/") {
            return sample(&world.to_string());
        }
        let (_, files) = folders.read(&world);
        if files == Bundle::new() {
            let help = "an exported game has one only if the Parlour plugin was on when it was exported";
            return Err(Error::Request(format!("there is no world in {world}; {help}")));
        }
        Ok(files)
    }

    fn game(&mut self) -> Result<&mut Game, Error> {
        self.game.as_mut().ok_or_else(|| Error::Request("no world is running: call `start` first".to_owned()))
    }

    fn fail(&mut self, error: &Value) {
        if self.base().get_signal_connection_list("failed").is_empty() {
            godot_error!("Parlour: {}", error["message"].as_str().unwrap_or_default());
        }
        self.base_mut().emit_signal("failed", &[variant_of(error)]);
    }

    fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Error>) -> Option<T> {
        guarded(|| work(self))
            .and_then(|own| own.map_err(|error| error.to_json()))
            .map_err(|error| self.fail(&error))
            .ok()
    }

    fn open(&mut self, save: Option<&[u8]>) -> bool {
        let (locale, without) = (self.locale.to_string(), self.without.to_string());
        let settings = Settings {
            seed: self.seed.cast_unsigned(),
            cast: self.cast as usize,
            skip_invalid: self.skip_invalid,
            threads: self.threads,
            locale,
            without,
            set: self.parameters.to_string(),
        };
        self.attempt(|own| Game::open(&own.files()?, &settings, save).map(|game| own.game = Some(game))).is_some()
    }

    fn send(&mut self, (key, tag): (&str, &str), under: Option<&str>, fields: &[(&str, Variant)]) -> Variant {
        let given = fields
            .iter()
            .map(|(name, value)| (*name, json_of(value, 0)))
            .filter(|own| own.1 != NO_NUMBER && (own.1 != "" || (tag, own.0) == ("say", "text")));
        let mut request = under.iter().fold(
            Value::Object(given.map(|own| (own.0.to_owned(), own.1)).collect()),
            |fields, under| json!({*under: fields}),
        );
        request[key] = json!(tag);
        let answer = self.attempt(|own| {
            let (world, unreadable) =
                (&mut own.game()?.world, |error: serde_json::Error| Error::Request(error.to_string()));
            if key == "query" {
                return world.query(&serde_json::from_value(request).map_err(unreadable)?);
            }
            Ok(json!(world.execute(serde_json::from_value(request).map_err(unreadable)?)?))
        });
        let answer = answer.as_ref().map(variant_of).unwrap_or_default();
        if key == "command"
            && let Ok(events) = answer.try_to::<VarArray>()
        {
            events.iter_shared().for_each(|event| self.announce(&event));
        }
        answer
    }

    fn announce(&mut self, event: &Variant) {
        self.base_mut().emit_signal("happened", std::slice::from_ref(event));
        let field = |of: &Variant, key: &str| of.to::<VarDictionary>().get(key).filter(|own| !own.is_nil());
        for line in field(event, "lines").map(|own| own.to::<VarArray>()).unwrap_or_default().iter_shared() {
            if let (Some(speaker), Some(text)) = (field(&line, "speaker"), field(&line, "text")) {
                self.base_mut().emit_signal("spoke", &[speaker, text]);
            }
        }
    }
}

#[godot_api]
impl ParlourWorld {
    /// For each event of any command.
    #[signal]
    fn happened(event: VarDictionary);

    /// For each line of dialogue.
    #[signal]
    fn spoke(speaker: GString, text: GString);

    /// It has `error`, `message`, and for faulty source each problem under `detail`.
    #[signal]
    fn failed(error: VarDictionary);

    /// Starts a game.
    #[func]
    fn start(&mut self) -> bool {
        self.open(None)
    }

    /// Goes on from a save, even if the source has been edited since.
    #[func]
    fn restore(&mut self, save: PackedByteArray) -> bool {
        self.open(Some(save.as_slice()))
    }

    /// Reads the files again. If they have errors, the world is as it was.
    #[func]
    fn reload(&mut self) -> bool {
        self.attempt(|own| own.files().and_then(|files| own.game()?.reload(&files))).is_some()
    }

    #[func]
    fn save(&mut self) -> PackedByteArray {
        self.attempt(|own| Ok(own.game()?.world.save())).unwrap_or_default().into()
    }

    /// A new node, outside the tree, whose game goes its own way.
    #[func]
    fn fork(&mut self) -> Option<Gd<Self>> {
        let game = self.attempt(|own| Ok(own.game()?.fork()))?;
        let [source, locale, without, parameters] =
            [&self.source, &self.locale, &self.without, &self.parameters].map(GString::clone);
        let Self { seed, cast, skip_invalid, threads, .. } = *self;
        Some(Gd::from_init_fn(|base| Self {
            file: self.file.clone(),
            source,
            seed,
            cast,
            locale,
            without,
            parameters,
            skip_invalid,
            threads,
            game: Some(game),
            base,
        }))
    }

    /// The source's warnings under `problems`, and what the last restore or reload changed under `migration`.
    #[func]
    fn notes(&mut self) -> Variant {
        self.attempt(|own| own.game().map(|game| variant_of(&game.notes()))).unwrap_or_default()
    }

    /// Plays some steps, with no signals.
    #[func]
    fn advance(&mut self, steps: u32) -> bool {
        self.attempt(|own| own.game()?.advance(steps.into())).is_some()
    }

    /// One of the functions that dialogue scripts have. One that acts emits the usual signals, and gives its events.
    #[func]
    fn call_from_script(&mut self, function: GString, arguments: AnyArray) -> Variant {
        let arguments: Vec<_> = arguments.iter_shared().map(|argument| argument.to_string()).collect();
        let answer = self.attempt(|own| script::call(&mut own.game()?.world, &function.to_string(), &arguments));
        if let Some(Answer::Events(events)) = &answer {
            for event in events {
                self.announce(&variant_of(&json!(event)));
            }
        }
        answer.map(|answer| variant_of(&answer.to_json())).unwrap_or_default()
    }

    /// Everyone's cell, in the order of `characters`.
    #[func]
    fn positions(&mut self) -> PackedVector2Array {
        let cells = self.attempt(|own| own.game()?.world.positions()).unwrap_or_default();
        cells.into_iter().map(|(x, y)| Vector2i::new(x, y).to_vector2()).collect()
    }
}
