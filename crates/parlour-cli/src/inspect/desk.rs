//! Answers the page: the front door's commands and queries, and a few requests of the inspector's own.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parlour::{Bundle, Command, Error, EventKind, Move, World, tools};
use serde::Deserialize;
use serde_json::{Value, json};

use super::comparison::comparison;
use super::forks::Forks;
use super::frame;
use super::lists::{self, Page};
use super::timeline::Timeline;
use super::writing::{self, Writing};
use crate::{files, reach};

/// How often the world's files are read again, and how long one request may play for.
const GLANCE: Duration = Duration::from_millis(400);
const PATIENCE: Duration = Duration::from_millis(700);

const LATEST: usize = 24;
/// A map can name any file as an image, and only these are served.
const IMAGES: [(&str, &str); 6] = [
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("gif", "image/gif"),
    ("webp", "image/webp"),
    ("bmp", "image/bmp"),
];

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
    /// What came of an event.
    Aftermath {
        event: u64,
        #[serde(default)]
        page: Page,
    },
    Transcript {},
    /// Sends the player to someone. Time stops when they are near.
    Approach {
        other: String,
    },
    /// The map's own tiles, if it has any.
    Picture {},
    /// Keeps the game as it stands.
    Fork {},
    /// Keeps the game under the source from before the last edit, and takes both back to their first step.
    ForkAtEdit {},
    Cross {
        fork: String,
    },
    RenameFork {
        fork: String,
        name: String,
    },
    DropFork {
        fork: String,
    },
    Compare {
        fork: String,
        #[serde(default)]
        page: Page,
    },
}

pub struct Desk {
    here: Timeline,
    forks: Forks,
    before_edit: Option<Timeline>,
    /// Whom the player is walking up to.
    sought: Option<String>,
    path: PathBuf,
    /// The source that was last taken up, in any game, and the one that was last read.
    source: Arc<Bundle>,
    seen: Bundle,
    looked: Instant,
    /// Goes up whenever the outline, or what came of an edit, has changed.
    revision: u64,
    edit: Value,
    writing: Writing,
    /// The paths of those in the last picture.
    images: Vec<String>,
}

fn unreadable(error: serde_json::Error) -> Error {
    Error::Request(format!("this is not a request: {error}"))
}

fn sort_of_image(path: &Path) -> Option<&'static str> {
    IMAGES.iter().find(|(extension, _)| files::has_extension(path, extension) && path.is_file()).map(|&(_, sort)| sort)
}

fn as_reply(answer: Result<Value, Error>) -> Value {
    answer.map_or_else(|error| error.to_json(), |own| json!({"ok": own}))
}

impl Desk {
    pub fn new(world: World, seen: Bundle, path: PathBuf) -> Self {
        let source = Arc::new(seen.clone());
        Self {
            here: Timeline::new(world, Arc::clone(&source)),
            forks: Forks::new(),
            before_edit: None,
            sought: None,
            writing: Writing::default(),
            images: Vec::new(),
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

    /// One of the images that the map's tiles come from.
    pub fn image(&self, number: usize) -> Option<(&'static str, Vec<u8>)> {
        let path = Path::new(self.images.get(number)?);
        Some((sort_of_image(path)?, files::read(path).ok()?))
    }

    pub fn answer_editor(&mut self, bytes: &[u8]) -> Value {
        as_reply(
            serde_json::from_slice(bytes)
                .map_err(unreadable)
                .and_then(|request| self.writing.answer(&self.path, request)),
        )
    }

    /// A list of requests gets a list of answers.
    pub fn answer(&mut self, bytes: &[u8]) -> Value {
        self.look_for_edits();
        let mut one = |request: Result<Value, Error>| {
            let mut reply = as_reply(request.and_then(|own| self.obey(own)));
            frame::word_facts(&self.here.now.world, &mut reply);
            reply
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
        let edit = match writing::read(&self.path) {
            Ok(read) if read == self.seen => None,
            Ok(read) => {
                let source = Arc::new(read.clone());
                let before = self.here.clone();
                let taken = self.here.take_edit(&source);
                (self.seen, self.revision) = (read, self.revision + 1);
                if taken.is_ok() {
                    (self.source, self.before_edit) = (source, Some(before));
                }
                Some(taken.map_or_else(|error| error.to_json(), |migration| json!({"ok": migration})))
            }
            Err(error) => {
                // So that the files are taken up again even if they come back as they were.
                self.seen = Bundle::new();
                Some(error.to_json())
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
        self.sought = None;
        self.revision += u64::from(is_recast);
        Ok(json!(events))
    }

    fn player(&self) -> Result<String, Error> {
        self.here.player().ok_or_else(|| Error::Request("nobody is being played".to_owned()))
    }

    fn frame(&mut self, step: Option<i64>) -> Result<Value, Error> {
        let (start, pair) = (Instant::now(), self.here.player().zip(self.sought.clone()));
        let is_near = |world: &World| {
            pair.as_ref().is_some_and(|(player, other)| reach::is_near(world, player, other).unwrap_or(true))
        };
        let mut reached = None;
        if let Some(step) = step {
            if step < self.here.now.world.now() {
                // Going over the past can change who is in the cast.
                (self.revision, self.sought) = (self.revision + 1, None);
            }
            let is_walking = self.sought.is_some();
            self.here.seek(step, |world| start.elapsed() < PATIENCE && !(is_walking && is_near(world)))?;
            reached = self.sought.take_if(|_| is_near(&self.here.now.world));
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
            "forks": self.forks.outline(),
            "player": self.here.player(),
            "sought": self.sought,
            "reached": reached,
            "people": frame::people(world),
            "prompts": world.prompts()?,
            "latest": feed[feed.len().saturating_sub(LATEST)..].iter().map(|own| frame::dated(world, own)).collect::<Vec<_>>(),
        }))
    }

    /// It is null until the other game has been brought to the same time.
    fn compare(&mut self, fork: &str, page: &Page) -> Result<Value, Error> {
        let (mut step, start) = (self.here.now.world.now(), Instant::now());
        let other = &mut self.forks.named(fork)?.timeline;
        // An edit on one side may have changed the length of a step.
        if let Some((here, there)) = self.here.steps_a_day().zip(other.steps_a_day()) {
            step = step * i64::from(there) / i64::from(here);
        }
        other.seek(step, |_| start.elapsed() < PATIENCE)?;
        Ok(if other.now.world.now() == step { comparison(&self.here, other, page) } else { Value::Null })
    }

    fn fork_at_edit(&mut self) -> Result<String, Error> {
        let mut before = self.before_edit.clone().ok_or_else(|| Error::Request("there has been no edit".to_owned()))?;
        let first = before.first();
        before.seek(first, |_| true)?;
        let name = self.forks.keep("Before the edit", before, first)?;
        self.frame(Some(self.here.first())).map(|_| name)
    }

    fn inspect(&mut self, request: Request) -> Result<Value, Error> {
        let now = &self.here.now;
        let world = &now.world;
        Ok(match request {
            Request::Frame { step } => self.frame(step)?,
            Request::Compare { fork, page } => self.compare(&fork, &page)?,
            Request::Outline {} => {
                let mut outline = frame::outline(world);
                (outline["edit"], outline["problems"]) = (self.edit.clone(), json!(world.problems()));
                outline["is_on_disk"] = json!(self.path.exists());
                outline["home"] =
                    json!(self.path.canonicalize().unwrap_or_else(|_| self.path.clone()).to_string_lossy());
                outline["is_behind"] = json!(self.here.source != self.source);
                outline["can_compare_edit"] = json!(self.before_edit.is_some());
                let files =
                    if self.seen == Bundle::new() { &self.source } else { &self.seen }.files().map(|(name, _)| name);
                outline["files"] = files.filter(|name| files::has_extension(Path::new(name), "parlour")).collect();
                outline
            }
            Request::Aftermath { event, page } => lists::aftermath(world, event, &page),
            Request::Transcript {} => lists::transcript(&self.here, &self.player()?),
            Request::Approach { other } => {
                let events =
                    self.carry_out(Command::Order { character: self.player()?, order: reach::going_to(&other) })?;
                self.sought = Some(other);
                events
            }
            Request::Picture {} => {
                let picture = tools::picture_of_map(&Vec::from_iter(self.here.source.files()));
                self.images = picture.iter().flat_map(|picture| picture.images.clone()).collect();
                let is_there = Vec::from_iter(self.images.iter().map(|path| sort_of_image(Path::new(path)).is_some()));
                json!(
                    picture.map(|picture| json!({"images": is_there, "stamps": picture.stamps, "size": picture.size}))
                )
            }
            Request::Feed { page, kind, who, topic } => {
                lists::feed(&self.here, &page, kind, who.as_deref(), topic.as_deref())
            }
            Request::Rumours { page, picked } => lists::rumours(&self.here, &page, picked),
            Request::History { fact } => world.fact_history(&fact)?,
            Request::Rules {} => json!({"rules": world.rules(), "tally": now.tally}),
            Request::Source { file, line } => frame::excerpt(world, &file, line)
                .ok_or_else(|| Error::Request("that is not a file of this world".to_owned()))?,
            Request::Fork {} => {
                let name = self.forks.keep(&format!("Kept at step {}", world.now()), self.here.clone(), world.now())?;
                self.here.drop_future();
                json!(name)
            }
            Request::ForkAtEdit {} => json!(self.fork_at_edit()?),
            Request::Cross { fork } => {
                let left = self.forks.cross(&fork, &mut self.here)?;
                (self.revision, self.sought, self.before_edit) = (self.revision + 1, None, None);
                json!(left)
            }
            Request::RenameFork { fork, name } => json!(self.forks.rename(&fork, name.trim())?),
            Request::DropFork { fork } => {
                self.forks.drop(&fork);
                Value::Null
            }
        })
    }
}
