//! One game, with the means to go back in it: copies of the world now and then, and every command since the start.

use std::collections::BTreeMap;
use std::sync::Arc;

use parlour::{Bundle, Command, Error, Event, EventKind, World};

/// Past this many copies, every other one is dropped and they are made half as often.
const MOST_COPIES: usize = 24;
const FIRST_SPACING: i64 = 16;
const LONGEST_FEED: usize = 50_000;

#[derive(Clone)]
pub struct Moment {
    pub world: World,
    /// By id: how often each rule has counted.
    pub uses: BTreeMap<String, u64>,
    /// How many commands of the log have been carried out.
    done: usize,
    source: Arc<Bundle>,
}

#[derive(Clone)]
pub struct Timeline {
    pub now: Moment,
    /// The events that belong in the story, the earliest first.
    pub feed: Vec<Arc<Event>>,
    /// The furthest step that has been played, of which the log holds the commands.
    pub last: i64,
    log: Vec<Command>,
    copies: Vec<Arc<Moment>>,
    spacing: i64,
}

fn takes_a_turn(command: &Command) -> bool {
    matches!(command, Command::Step {} | Command::Wait {})
}

impl Timeline {
    pub fn new(world: World, source: Arc<Bundle>) -> Self {
        let feed = world.events(1).filter(Event::is_worth_telling).map(Arc::new).collect();
        let now = Moment { uses: world.rule_uses(1), world, done: 0, source };
        Self {
            feed,
            last: now.world.now(),
            log: Vec::new(),
            copies: vec![Arc::new(now.clone())],
            spacing: FIRST_SPACING,
            now,
        }
    }

    pub fn first(&self) -> i64 {
        self.copies[0].world.now()
    }

    /// If the source cannot be used, nothing changes.
    pub fn take_source(&mut self, source: &Arc<Bundle>) -> Result<Option<parlour::Migration>, Error> {
        let migration = (!Arc::ptr_eq(source, &self.now.source)).then(|| self.now.world.reload(source)).transpose()?;
        self.now.source = Arc::clone(source);
        Ok(migration)
    }

    fn carry_out(&mut self, command: Command) -> Result<Vec<Event>, Error> {
        let (first, now) = (self.now.world.next_event(), &mut self.now);
        let done = now.world.execute(command);
        now.world.rule_uses(first).into_iter().for_each(|(id, count)| *now.uses.entry(id).or_default() += count);
        let is_told = |event: &&Event| event.is_worth_telling() && (event.kind != EventKind::Goal || event.authored);
        self.feed.extend(done.iter().flatten().filter(is_told).cloned().map(Arc::new));
        if self.feed.len() > LONGEST_FEED {
            self.feed.drain(..LONGEST_FEED / 10);
        }
        done
    }

    fn note_done(&mut self) {
        let step = self.now.world.now();
        (self.now.done, self.last) = (self.now.done + 1, self.last.max(step));
        if self.copies.last().is_some_and(|copy| step - copy.world.now() >= self.spacing) {
            self.copies.push(Arc::new(self.now.clone()));
        }
        if self.copies.len() > MOST_COPIES {
            (self.copies, self.spacing) = (self.copies.iter().step_by(2).cloned().collect(), 2 * self.spacing);
        }
    }

    /// Something new is done, so whatever had followed from here is dropped.
    pub fn execute(&mut self, command: Command) -> Result<Vec<Event>, Error> {
        let events = self.carry_out(command.clone())?;
        self.drop_future();
        self.log.push(command);
        self.note_done();
        Ok(events)
    }

    pub fn drop_future(&mut self) {
        self.log.truncate(self.now.done);
        self.last = self.now.world.now();
    }

    /// Does the next thing that was done from here before, or else plays a new step.
    fn go_on(&mut self) -> Result<(), Error> {
        match self.log.get(self.now.done).cloned() {
            // An edit may have made it impossible since.
            Some(command) if self.carry_out(command.clone()).is_ok() || !takes_a_turn(&command) => self.note_done(),
            _ => drop(self.execute(Command::Step {})?),
        }
        Ok(())
    }

    /// Goes back or on to a step, as far as `has_time` allows. The past is played again under today's source.
    pub fn seek(&mut self, step: i64, source: &Arc<Bundle>, has_time: impl Fn() -> bool) -> Result<(), Error> {
        if step < self.now.world.now() {
            self.copies.truncate(self.copies.partition_point(|copy| copy.world.now() <= step).max(1));
            self.now = self.copies.last().map_or_else(|| self.now.clone(), |copy| Moment::clone(copy));
            self.feed.truncate(self.feed.partition_point(|event| event.id < self.now.world.next_event()));
        }
        self.take_source(source)?;
        while self.now.world.now() < step && has_time() {
            self.go_on()?;
        }
        // At the far end, whatever was done since the last turn belongs to the present.
        while self.now.world.now() == self.last && self.log.get(self.now.done).is_some_and(|own| !takes_a_turn(own)) {
            self.go_on()?;
        }
        Ok(())
    }
}
