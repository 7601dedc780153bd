//! Answers the page: the front door's commands and queries, and a few requests of the inspector's own.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parlour::{Bundle, Command, Error, EventKind, Move, World};
use serde::Deserialize;
use serde_json::{Value, json};

use super::frame;
use super::lists::{self, Page};
use super::timeline::Timeline;
use crate::failure::Failure;
use crate::{files, reach};

/// How often the world's files are read again, and how long one request may play for.
const GLANCE: Duration = Duration::from_millis(400);
const PATIENCE: Duration = Duration::from_millis(700);

const LATEST: usize = 24;

#[derive(Deserialize)]
#[serde(tag = "inspector", rename_all = "snake_case", deny_unknown_fields)]
enum Request {
    Outline {},
    /// The present, after going to some step if one is given.
    Frame {
        step: Option<i64>,
    },
    Feed {
        #[serde(default)]
        page: Page,
        kind: Option<EventKind>,
        who: Option<String>,
        topic: Option<String>,
    },
    Rumours {
        #[serde(default)]
        page: Page,
        picked: Option<u64>,
    },
    History {
        fact: String,
    },
    Rules {},
    Source {
        file: String,
        line: usize,
    },
    /// With a game kept already, it is refused unless that one is to be dropped.
    Fork {
        #[serde(default)]
        drop_kept: bool,
    },
    Swap {},
    Compare {
        #[serde(default)]
        page: Page,
    },
}

pub struct Desk {
    here: Timeline,
    /// The other side of a fork, and the step at which they parted.
    other: Option<(Timeline, i64)>,
    path: PathBuf,
    /// The source that was last taken up, on either side, and the one that was last read.
    source: Arc<Bundle>,
    seen: Bundle,
    looked: Instant,
    /// Goes up whenever the outline, or what came of an edit, has changed.
    revision: u64,
    edit: Value,
}

fn unreadable(error: serde_json::Error) -> Error {
    Error::Request(format!("this is not a request: {error}"))
}

impl Desk {
    pub fn new(world: World, seen: Bundle, path: PathBuf) -> Self {
        let source = Arc::new(seen.clone());
        Self {
            here: Timeline::new(world, Arc::clone(&source)),
            other: None,
            path,
            source,
            seen,
            looked: Instant::now(),
            revision: 0,
            edit: Value::Null,
        }
    }

    pub fn save(&self) -> Vec<u8> {
        self.here.now.world.save()
    }

    /// A list of requests gets a list of answers.
    pub fn answer(&mut self, bytes: &[u8]) -> Value {
        self.look_for_edits();
        let mut one = |request: Result<Value, Error>| {
            request.and_then(|own| self.obey(own)).map_or_else(|error| error.to_json(), |own| json!({"ok": own}))
        };
        match serde_json::from_slice(bytes).map_err(unreadable) {
            Ok(Value::Array(requests)) => requests.into_iter().map(Ok).map(one).collect(),
            request => one(request),
        }
    }

    fn look_for_edits(&mut self) {
        if self.looked.elapsed() < GLANCE {
            return;
        }
        let edit = match files::bundle(&self.path) {
            Ok(read) if read == self.seen => None,
            Ok(read) => {
                let source = Arc::new(read.clone());
                let taken = self.here.take_edit(&source);
                (self.seen, self.revision) = (read, self.revision + 1);
                taken.iter().for_each(|_| self.source = Arc::clone(&source));
                Some(taken.map_or_else(|error| error.to_json(), |migration| json!({"ok": migration})))
            }
            Err(failure) => {
                // So that the files are taken up again even if they come back as they were.
                self.seen = Bundle::new();
                let message = if let Failure::Message(message) = failure {
                    message
                } else {
                    "the world cannot be read".to_owned()
                };
                Some(Error::Request(message).to_json())
            }
        };
        if let Some(edit) = edit.filter(|own| *own != self.edit) {
            (self.edit, self.revision) = (edit, self.revision + 1);
        }
        self.looked = Instant::now();
    }

    fn obey(&mut self, request: Value) -> Result<Value, Error> {
        if request.get("inspector").is_some() {
            return self.inspect(Request::deserialize(request).map_err(unreadable)?);
        }
        match parlour::Request::from_json(request)? {
            parlour::Request::Query(query) => self.here.now.world.query(&query),
            parlour::Request::Command(command) => self.carry_out(command),
        }
    }

    /// A player's command, which the timeline remembers.
    fn carry_out(&mut self, command: Command) -> Result<Value, Error> {
        match &command {
            Command::Reload { .. } => {
                return Err(Error::Request("the inspector reloads a world when its files are saved".to_owned()));
            }
            Command::Say { speaker: player, listener: other, .. }
            | Command::Converse { speaker: player, listener: other, .. }
            | Command::Plant { teller: Some(player), hearer: other, .. }
            | Command::Ask { asker: player, asked: other, .. }
            | Command::AskWhere { asker: player, asked: other, .. }
            | Command::Perform(Move { actor: player, target: other, .. }) => {
                reach::require(&self.here.now.world, player, other)?
            }
            _ => {}
        }
        let is_recast = matches!(command, Command::Add(_) | Command::Remove { .. } | Command::SetPlayer { .. });
        let events = self.here.execute(command)?;
        self.revision += u64::from(is_recast);
        Ok(json!(events))
    }

    fn frame(&mut self, step: Option<i64>) -> Result<Value, Error> {
        let start = Instant::now();
        if let Some(step) = step {
            // Going over the past can change who is in the cast, and who is played.
            self.revision += u64::from(step < self.here.now.world.now());
            self.here.seek(step, || start.elapsed() < PATIENCE)?;
        }
        let Timeline { now, feed, last, .. } = &self.here;
        let world = &now.world;
        Ok(json!({
            "step": world.now(),
            "first": self.here.first(),
            "last": last,
            "next_event": world.next_event(),
            "time": world.time(),
            "revision": self.revision,
            "forked": self.other.as_ref().map(|own| own.1),
            "people": frame::people(world),
            "prompts": world.prompts()?,
            "latest": feed[feed.len().saturating_sub(LATEST)..].iter().map(|own| frame::dated(world, own)).collect::<Vec<_>>(),
        }))
    }

    fn compare(&mut self, page: &Page) -> Result<Value, Error> {
        let (mut step, start) = (self.here.now.world.now(), Instant::now());
        let (other, _) = self.other.as_mut().ok_or_else(|| Error::Request("there is no fork".to_owned()))?;
        // An edit on one side may have changed the length of a step.
        if let Some((here, there)) = self.here.steps_a_day().zip(other.steps_a_day()) {
            step = step * i64::from(there) / i64::from(here);
        }
        other.seek(step, || start.elapsed() < PATIENCE)?;
        Ok(if other.now.world.now() == step { lists::comparison(&self.here, other, page) } else { Value::Null })
    }

    /// How this side of a fork stands to the last edit, if the two sides run different sources.
    fn side(&self) -> Option<&str> {
        let (other, _) = self.other.as_ref().filter(|(other, _)| other.source != self.here.source)?;
        Some(if other.source == self.source { "behind" } else { "ahead" })
    }

    fn inspect(&mut self, request: Request) -> Result<Value, Error> {
        let now = &self.here.now;
        let world = &now.world;
        Ok(match request {
            Request::Frame { step } => self.frame(step)?,
            Request::Compare { page } => self.compare(&page)?,
            Request::Outline {} => {
                let mut outline = frame::outline(world);
                (outline["edit"], outline["problems"]) = (self.edit.clone(), json!(world.problems()));
                (outline["is_on_disk"], outline["side"]) = (json!(self.path.exists()), json!(self.side()));
                outline
            }
            Request::Feed { page, kind, who, topic } => {
                lists::feed(&self.here, &page, kind, who.as_deref(), topic.as_deref())
            }
            Request::Rumours { page, picked } => lists::rumours(&self.here, &page, picked),
            Request::History { fact } => world.history(&fact)?,
            Request::Rules {} => json!({"rules": world.rules(), "tally": now.tally}),
            Request::Source { file, line } => frame::excerpt(world, &file, line)
                .ok_or_else(|| Error::Request("that is not a file of this world".to_owned()))?,
            Request::Fork { drop_kept: false } if self.other.is_some() => {
                return Err(Error::Request("a game is kept already, and another fork would drop it".to_owned()));
            }
            Request::Fork { .. } => {
                self.revision += 1;
                self.other = Some((self.here.clone(), world.now()));
                self.here.drop_future();
                Value::Null
            }
            Request::Swap {} => {
                self.other.iter_mut().for_each(|own| std::mem::swap(&mut self.here, &mut own.0));
                self.revision += 1;
                Value::Null
            }
        })
    }
}
