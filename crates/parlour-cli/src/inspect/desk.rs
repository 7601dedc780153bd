//! Answers the page: the front door's commands and queries, and a few requests of the inspector's own.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parlour::{Bundle, Command, Error, EventKind, Query, World};
use serde::Deserialize;
use serde_json::{Value, json};

use super::frame;
use super::timeline::Timeline;
use crate::failure::Failure;
use crate::files;

/// How often the world's files are read again, and how long one request may play for.
const GLANCE: Duration = Duration::from_millis(400);
const PATIENCE: Duration = Duration::from_millis(700);
const MOST_LISTED: usize = 200;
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
        search: String,
        kind: Option<EventKind>,
        who: Option<String>,
    },
    Rumours {},
    Rules {},
    Source {
        file: String,
        line: usize,
    },
    Fork {},
    Swap {},
    Compare {},
}

pub struct Desk {
    here: Timeline,
    /// The other side of a fork, and the step at which they parted.
    other: Option<(Timeline, i64)>,
    path: PathBuf,
    /// The source that is running, and the one that was last read.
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
                let taken = self.here.take_source(&source);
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
        if request.get("query").is_some() {
            return self.here.now.world.query(&Query::deserialize(request).map_err(unreadable)?);
        } else if request.get("inspector").is_some() {
            return self.inspect(Request::deserialize(request).map_err(unreadable)?);
        }
        let command = Command::deserialize(request).map_err(unreadable)?;
        if matches!(command, Command::Reload { .. }) {
            return Err(Error::Request("the inspector reloads a world when its files are saved".to_owned()));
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
            self.here.seek(step, &self.source, || start.elapsed() < PATIENCE)?;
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
            "latest": feed[feed.len().saturating_sub(LATEST)..].iter().map(|own| frame::dated(world, own)).collect::<Vec<_>>(),
        }))
    }

    fn compare(&mut self) -> Result<Value, Error> {
        let (world, start) = (&self.here.now.world, Instant::now());
        let (other, _) = self.other.as_mut().ok_or_else(|| Error::Request("there is no fork".to_owned()))?;
        other.seek(world.now(), &self.source, || start.elapsed() < PATIENCE)?;
        if other.now.world.now() < world.now() {
            return Ok(Value::Null);
        }
        let (differences, lists) = (world.differences(&other.now.world), [&self.here, other]);
        let [here, there] =
            [(&differences.only_here, lists[0]), (&differences.only_there, lists[1])].map(|(events, side)| {
                let is_told = |id: u64| side.feed.binary_search_by_key(&id, |own| own.id).is_ok();
                events
                    .iter()
                    .filter(|own| is_told(own.id))
                    .take(MOST_LISTED)
                    .map(|own| frame::dated(world, own))
                    .collect::<Vec<_>>()
            });
        let facts = &differences.facts[..differences.facts.len().min(10 * MOST_LISTED)];
        Ok(json!({"only_here": here, "only_there": there, "facts": facts, "differing": differences.facts.len()}))
    }

    fn inspect(&mut self, request: Request) -> Result<Value, Error> {
        let Timeline { now, feed, .. } = &self.here;
        let world = &now.world;
        Ok(match request {
            Request::Frame { step } => self.frame(step)?,
            Request::Compare {} => self.compare()?,
            Request::Outline {} => {
                let mut outline = frame::outline(world);
                (outline["edit"], outline["problems"]) = (self.edit.clone(), json!(world.problems()));
                outline["is_on_disk"] = json!(self.path.exists());
                outline
            }
            Request::Feed { search, kind, who } => {
                let words: Vec<_> = search.split_whitespace().map(str::to_lowercase).collect();
                let fitting = feed.iter().rev().filter(|own| {
                    kind.is_none_or(|kind| kind == own.kind) && who.as_ref().is_none_or(|id| own.concerns(id))
                });
                fitting
                    .filter(|own| words.is_empty() || frame::mentions(own, &words))
                    .take(MOST_LISTED)
                    .map(|own| frame::dated(world, own))
                    .collect()
            }
            Request::Rumours {} => frame::rumours(world, feed),
            Request::Rules {} => json!({"rules": world.rules(), "uses": now.uses}),
            Request::Source { file, line } => frame::excerpt(world, &file, line)
                .ok_or_else(|| Error::Request("that is not a file of this world".to_owned()))?,
            Request::Fork {} => {
                self.other = Some((self.here.clone(), world.now()));
                self.here.drop_future();
                Value::Null
            }
            Request::Swap {} => {
                self.other.iter_mut().for_each(|own| std::mem::swap(&mut self.here, &mut own.0));
                self.revision += 1;
                self.here.take_source(&self.source).map(|_| Value::Null)?
            }
        })
    }
}
