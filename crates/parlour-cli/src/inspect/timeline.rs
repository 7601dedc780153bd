//! One game, with the means to go back in it: copies of the world now and then, and every command since the start.

use std::sync::Arc;

use parlour::study::Tally;
use parlour::{Bundle, Command, Error, Event, EventKind, Migration, World};

/// Past this many copies, every other one is dropped and they are made half as often.
const MOST_COPIES: usize = 24;
const FIRST_SPACING: i64 = 16;
const LONGEST_FEED: usize = 50_000;

#[derive(Clone)]
pub struct Moment {
    pub world: World,
    pub tally: Tally,
    /// How many commands of the log have been carried out.
    done: usize,
    source: Arc<Bundle>,
}

#[derive(Clone)]
pub struct Timeline {
    pub now: Moment,
    /// The events that belong in the story, the earliest first.
    pub feed: Vec<Arc<Event>>,
    /// The id from which the feed lacks none of them.
    pub whole_from: u64,
    /// The furthest step that has been played, of which the log holds the commands.
    pub last: i64,
    /// As it was last edited on this side of a fork.
    pub source: Arc<Bundle>,
    /// Whom the user plays. It stays so when they go back to before they took them over.
    players: Vec<String>,
    log: Vec<Command>,
    copies: Vec<Arc<Moment>>,
    spacing: i64,
    has_gone_back: bool,
}

fn takes_a_turn(command: &Command) -> bool {
    matches!(command, Command::Step {} | Command::Wait {})
}

fn is_told(event: &Event) -> bool {
    event.is_worth_telling() && (event.kind != EventKind::Goal || event.authored)
}

impl Moment {
    /// If the source cannot be used, nothing changes.
    fn take_source(&mut self, source: &Arc<Bundle>) -> Result<Option<Migration>, Error> {
        if Arc::ptr_eq(source, &self.source) {
            return Ok(None);
        }
        let migration = self.world.reload(source)?;
        self.source = Arc::clone(source);
        self.tally.take_edit(&self.world);
        Ok(Some(migration))
    }
}

impl Timeline {
    pub fn new(world: World, source: Arc<Bundle>) -> Self {
        Self::beginning_at(Moment { tally: Tally::new(&world), world, done: 0, source })
    }

    fn beginning_at(now: Moment) -> Self {
        let (mut feed, mut whole_from, mut next) = (Vec::new(), 1, 1);
        for event in now.world.events(1) {
            if event.id != next {
                whole_from = event.id;
            }
            next = event.id + 1;
            if is_told(&event) {
                feed.push(Arc::new(event));
            }
        }
        let (last, source, copies) = (now.world.now(), Arc::clone(&now.source), vec![Arc::new(now.clone())]);
        let players = now.world.characters().into_iter().filter(|own| own.player).map(|own| own.id).rev().collect();
        Self {
            feed,
            whole_from,
            last,
            source,
            players,
            log: Vec::new(),
            copies,
            spacing: FIRST_SPACING,
            has_gone_back: false,
            now,
        }
    }

    pub fn first(&self) -> i64 {
        self.copies[0].world.now()
    }

    pub fn steps_a_day(&self) -> Option<u32> {
        self.now.world.time().map(|time| time.steps_a_day)
    }

    /// If the source cannot be used, nothing changes.
    pub fn take_edit(&mut self, source: &Arc<Bundle>) -> Result<Option<Migration>, Error> {
        let steps_a_day = self.steps_a_day();
        let migration = self.now.take_source(source)?;
        self.source = Arc::clone(source);
        if self.steps_a_day() != steps_a_day {
            // The steps so far were of another length, so they can be neither dated nor played again.
            *self = Self::beginning_at(Moment { done: 0, ..self.now.clone() });
        }
        Ok(migration)
    }

    fn carry_out(&mut self, command: Command) -> Result<Vec<Event>, Error> {
        let (first, now) = (self.now.world.next_event(), &mut self.now);
        let done = now.world.execute(command);
        now.tally.count(&now.world, first);
        self.feed.extend(done.iter().flatten().filter(|event| is_told(event)).cloned().map(Arc::new));
        if self.feed.len() > LONGEST_FEED {
            self.feed.drain(..LONGEST_FEED / 10);
            self.whole_from = self.feed[0].id;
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
        // A command that is refused must leave the future as it was.
        let before = self.has_gone_back.then(|| self.clone());
        let recast = if let Command::SetPlayer { character, player } = &command {
            Some((character.clone(), *player))
        } else {
            None
        };
        let done = self.take_over_again().and_then(|()| self.log_and_carry_out(command));
        if let Some(before) = before.filter(|_| done.is_err()) {
            *self = before;
        } else if let Some((character, is_player)) = recast.filter(|_| done.is_ok()) {
            self.players.retain(|other| *other != character);
            self.players.extend(is_player.then_some(character));
        }
        done
    }

    /// The one who was taken over last.
    pub fn player(&self) -> Option<String> {
        self.players.last().cloned()
    }

    /// At the step that has been gone back to, someone else may have been played, or nobody.
    fn take_over_again(&mut self) -> Result<(), Error> {
        if !std::mem::take(&mut self.has_gone_back) {
            return Ok(());
        }
        for own in self.now.world.characters() {
            let is_wanted = self.players.contains(&own.id) && !own.dead;
            if is_wanted && !own.player {
                self.log_and_carry_out(Command::SetAnswering { character: own.id.clone(), answering: true })?;
            }
            if is_wanted != own.player {
                self.log_and_carry_out(Command::SetPlayer { character: own.id, player: is_wanted })?;
            }
        }
        Ok(())
    }

    fn log_and_carry_out(&mut self, command: Command) -> Result<Vec<Event>, Error> {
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

    /// Goes back or on to a step, for as long as `goes_on` holds. The past is played again under this side's source.
    pub fn seek(&mut self, step: i64, goes_on: impl Fn(&World) -> bool) -> Result<(), Error> {
        if step < self.now.world.now() {
            self.has_gone_back = true;
            self.copies.truncate(self.copies.partition_point(|copy| copy.world.now() <= step).max(1));
            self.now = self.copies.last().map_or_else(|| self.now.clone(), |copy| Moment::clone(copy));
            self.feed.truncate(self.feed.partition_point(|event| event.id < self.now.world.next_event()));
            self.whole_from = self.whole_from.min(self.now.world.next_event());
        }
        // The edit may clash with a pin that is let go later on, so it is tried again at the end.
        let _ = self.now.take_source(&self.source);
        while self.now.world.now() < step && goes_on(&self.now.world) {
            let is_new = self.now.world.now() == self.last;
            self.go_on()?;
            // A player must have the chance to answer.
            if is_new && !self.now.world.prompts()?.is_empty() {
                break;
            }
        }
        // At the far end, whatever was done since the last turn belongs to the present.
        while self.now.world.now() == self.last && self.log.get(self.now.done).is_some_and(|own| !takes_a_turn(own)) {
            self.go_on()?;
        }
        self.now.take_source(&self.source).map(drop)
    }
}
