//! `run --views`: one row for each character and topic, every so many turns.

use std::path::Path;

use parlour::study::inert;
use parlour::{Layer, World};

use super::session::refuse_to_replace;
use crate::failure::{Failure, Outcome};
use crate::files;

const HEADING: [&str; 7] = ["step", "name", "topic", "attitude", "opinion", "uncertainty", "group"];

pub struct ViewLog<'a> {
    path: &'a Path,
    every: u32,
    rows: csv::Writer<Vec<u8>>,
    last_step: Option<i64>,
}

fn unwritable(error: impl std::fmt::Display) -> Failure {
    Failure::Message(format!("cannot write the views: {error}"))
}

impl<'a> ViewLog<'a> {
    pub fn new(world: &World, path: &'a Path, every: u32) -> Outcome<Self> {
        if !world.uses(Layer::Opinions) {
            return Err(Failure::Message("this world has no topics, so there are no views to write".to_owned()));
        }
        refuse_to_replace(path, "a table of views over time", |start| start.starts_with(HEADING.join(",").as_bytes()))?;
        let mut rows = csv::Writer::from_writer(Vec::new());
        rows.write_record(HEADING).map_err(unwritable)?;
        Ok(Self { path, every, rows, last_step: None })
    }

    pub fn observe(&mut self, world: &World) -> Outcome {
        if self.last_step.is_none_or(|last| world.now() >= last + i64::from(self.every)) {
            self.take(world)
        } else {
            Ok(())
        }
    }

    pub fn finish(mut self, world: &World) -> Outcome {
        if self.last_step != Some(world.now()) {
            self.take(world)?;
        }
        files::replace(self.path, &self.rows.into_inner().map_err(unwritable)?)
    }

    fn take(&mut self, world: &World) -> Outcome {
        self.last_step = Some(world.now());
        for topic in world.topics() {
            for view in world.opinions(&topic.id)?.views {
                let [name, topic, group] =
                    [&view.name, &topic.id, &view.group.unwrap_or_default()].map(|text| inert(text));
                let [attitude, opinion, uncertainty] =
                    [view.attitude, view.opinion, view.uncertainty].map(|value| value.to_string());
                self.rows
                    .write_record([world.now().to_string(), name, topic, attitude, opinion, uncertainty, group])
                    .map_err(unwritable)?;
            }
        }
        Ok(())
    }
}
