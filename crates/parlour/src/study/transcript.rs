//! The end of a run as plain text, for people to rate without knowing which run it was.

use std::collections::VecDeque;

use crate::{Event, EventKind, World};

pub(super) struct Transcript<'a> {
    pub length: usize,
    pub about: Option<&'a str>,
    pub scenes: VecDeque<String>,
}

impl Transcript<'_> {
    /// It has no numbers, times or plans, which would tell of the machinery and not of the people.
    pub fn hear(&mut self, world: &World, events: &[Event]) {
        let is_scene = |own: &&Event| {
            own.is_worth_telling() && !matches!(own.kind, EventKind::Goal | EventKind::Story | EventKind::Habit)
        };
        for event in events.iter().filter(is_scene).filter(|own| self.about.is_none_or(|id| own.concerns(id))) {
            let lines = event.lines.iter().map(|line| match &line.speaker {
                Some(id) => format!("    {}: {}\n", world.name_of(id).unwrap_or(id), super::table::plain(&line.text)),
                None => format!("    {}\n", super::table::plain(&line.text)),
            });
            self.scenes.push_back(format!("{}\n{}", super::table::plain(&event.text), lines.collect::<String>()));
            self.scenes.drain(..self.scenes.len().saturating_sub(self.length));
        }
    }

    pub fn text(self) -> String {
        Vec::from(self.scenes).join("\n")
    }
}
