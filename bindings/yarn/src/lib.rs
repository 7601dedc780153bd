//! Lets a Yarn Spinner script question a Parlour world, and act in it. `docs/bindings/dialogue.md` lists what it can say.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use parlour;
use parlour::{Error, Event, World};
pub use parlour_host::folder;
use parlour_host::script::{self, Answer, FUNCTIONS, Function, Gives};
pub use yarnspinner;
use yarnspinner::prelude::{IntoYarnValueFromNonYarnValue, YarnCommand, YarnLibrary};

/// Holds a world for the script and the game to share. Its clones hold the same one.
#[derive(Clone)]
pub struct Bridge {
    world: Arc<Mutex<World>>,
    refusal: Arc<Mutex<Option<Error>>>,
}

fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Bridge {
    pub fn new(world: World) -> Self {
        Self { world: Arc::new(Mutex::new(world)), refusal: Arc::default() }
    }

    /// Let go of it before the dialogue goes on.
    pub fn world(&self) -> MutexGuard<'_, World> {
        locked(&self.world)
    }

    /// The functions that ask. Give them to the compiler, and to the dialogue.
    pub fn library(&self) -> YarnLibrary {
        let mut library = YarnLibrary::new();
        for function in &FUNCTIONS {
            match function.gives {
                Gives::Flag => self.add(&mut library, function, |answer| answer == Answer::Flag(true)),
                Gives::Number => {
                    self.add(
                        &mut library,
                        function,
                        |answer| if let Answer::Number(number) = answer { number } else { 0.0 },
                    )
                }
                Gives::Text => {
                    self.add(
                        &mut library,
                        function,
                        |answer| if let Answer::Text(text) = answer { text } else { String::new() },
                    )
                }
                Gives::Nothing => {}
            }
        }
        library
    }

    /// Carries out a command and gives its events, or gives `None` if the command is one of the game's own.
    pub fn run(&self, command: &YarnCommand) -> Result<Option<Vec<Event>>, Error> {
        if !FUNCTIONS.iter().any(|function| function.name == command.name && function.gives == Gives::Nothing) {
            return Ok(None);
        }
        let arguments: Vec<_> = command.parameters.iter().map(String::from).collect();
        let answer = script::call(&mut self.world(), &command.name, &arguments)?;
        Ok(Some(if let Answer::Events(events) = answer { events } else { Vec::new() }))
    }

    /// A function of Yarn's cannot fail, so one that is refused gives false, 0 or no text. This gives the first such refusal since it was last called.
    pub fn check(&self) -> Result<(), Error> {
        locked(&self.refusal).take().map_or(Ok(()), Err)
    }

    /// Yarn learns a function's types from its closure's.
    fn add<T>(&self, library: &mut YarnLibrary, function: &'static Function, value: fn(Answer) -> T)
    where
        T: IntoYarnValueFromNonYarnValue + Clone + Default + 'static,
    {
        let bridge = self.clone();
        let ask = move |arguments: &[String]| {
            script::call(&mut bridge.world(), function.name, arguments).map(value).unwrap_or_else(|error| {
                locked(&bridge.refusal).get_or_insert(error);
                T::default()
            })
        };
        match function.parameters.len() {
            0 => library.add_function(function.name, move || ask(&[])),
            1 => library.add_function(function.name, move |a: String| ask(&[a])),
            2 => library.add_function(function.name, move |a: String, b: String| ask(&[a, b])),
            _ => library.add_function(function.name, move |a: String, b: String, c: String| ask(&[a, b, c])),
        };
    }
}
