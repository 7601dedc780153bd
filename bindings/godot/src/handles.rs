//! The fast door: numbers in place of names, conditions that are read once, and events without words.

use godot::prelude::*;

use crate::ParlourWorld;

#[godot_api(secondary)]
impl ParlourWorld {
    /// Plays a step, with no signals. It gives seven numbers for each event that the game has subscribed to: its id,
    /// its step, the `name_code` of its kind and of its name, the handles of its actor and its target, and 1 for
    /// accepted or -1 for rejected. Whatever is absent is 0.
    #[func]
    fn tick(&mut self) -> PackedInt64Array {
        self.attempt(|own| Ok(own.game()?.world.tick()?.flat_map(|brief| brief.row()).collect())).unwrap_or_default()
    }

    /// A fact of one person, or between two. True is 1, false is 0, and unset is NaN.
    #[func]
    fn read_fact(&mut self, fact: i64, first: i64, #[opt(default = 0)] second: i64) -> f64 {
        let [fact, first, second] = [fact, first, second].map(i64::cast_unsigned);
        self.attempt(|own| own.game()?.read_fact(fact, first, second)).unwrap_or(f64::NAN)
    }

    /// Reads some conditions once, such as `liking(x, y) > 0.3`. Prepare them again after a reload.
    #[func]
    fn prepare(&mut self, conditions: GString) -> i64 {
        self.attempt(|own| own.game()?.prepare(&conditions.to_string())).unwrap_or_default().cast_signed()
    }

    /// Whether prepared conditions hold. Give a handle for each of `x`, `y` and `z` that they have.
    #[func]
    fn test(
        &mut self,
        prepared: i64,
        #[opt(default = 0)] x: i64,
        #[opt(default = 0)] y: i64,
        #[opt(default = 0)] z: i64,
    ) -> bool {
        let people = [x, y, z].map(i64::cast_unsigned);
        self.attempt(|own| own.game()?.test(prepared.cast_unsigned(), people)).unwrap_or_default()
    }

    /// Says where some people are, in cells.
    #[func]
    fn move_people(&mut self, people: PackedInt64Array, coordinates: PackedVector2Array) -> bool {
        let people = people.as_slice().iter().map(|person| person.cast_unsigned());
        let points = coordinates.as_slice().iter().map(|point| (point.x.into(), point.y.into()));
        self.attempt(|own| own.game()?.move_people(people, points)).is_some()
    }
}
