//! Why nobody has had an exchange, in a world that runs in real time.

use parlour::{Choice, Error, Event, EventKind, World};

/// A larger cast is not gone through pair by pair.
const MOST_WATCHED: usize = 60;

pub struct Silence {
    /// It still lasts, and the cast is small enough to ask about.
    is_watched: bool,
    have_met: bool,
    /// Nothing is known of the meetings before that.
    was_loaded: bool,
}

impl Silence {
    pub fn new(world: &World) -> Self {
        let counts = world.counts();
        let is_watched = world.time().is_some() && counts.exchanges > 0 && counts.characters <= MOST_WATCHED;
        Self { is_watched, have_met: false, was_loaded: world.now() > 1 }
    }

    pub fn observe(&mut self, world: &World, events: &[Event]) {
        self.is_watched &= events.iter().all(|event| event.kind != EventKind::Exchange);
        self.have_met = self.have_met || (self.is_watched && world.holds("x is near y") == Ok(true));
    }

    /// What keeps back the exchange that is most wanted.
    pub fn cause(&self, world: &World) -> Result<Option<String>, Error> {
        let (cast, mut wanted) = (world.characters(), Vec::<Choice>::new());
        for actor in cast.iter().filter(|actor| self.is_watched && !actor.player) {
            for target in &cast {
                wanted.extend(world.next_move(&actor.id, Some(&target.id))?);
            }
        }
        let Some(most) = wanted.iter().rev().max_by(|a, b| a.score.total_cmp(&b.score)) else { return Ok(None) };
        let Choice { exchange, actor, target, .. } = most;
        let is_returned = |own: &Choice| (&own.exchange, &own.actor, &own.target) == (exchange, target, actor);
        let never = if self.was_loaded { "in these steps never" } else { "never" };
        Ok(Some(if self.have_met || actor == target {
            world.why_not(exchange, actor, target)?.text
        } else if wanted.iter().any(is_returned) {
            format!("{actor} and {target} want `{exchange}`, but {never} come near each other")
        } else {
            format!("{actor} wants `{exchange}` with {target}, but they {never} come near each other")
        }))
    }
}
