use parlour::{Change, Event, EventKind, Value, World};
use unicode_width::UnicodeWidthStr;

use crate::failure::Outcome;
use crate::output::{ASIDE, BOLD, DIM, NAME, Output, PLAIN, padded};

/// The width of the column of event numbers.
pub const MARGIN: &str = "      ";

/// Prints events as a story.
pub struct Storyteller {
    changes: bool,
    /// Nobody in this world ever speaks.
    mute: bool,
}

pub fn change_text(Change { fact, before, after, .. }: &Change) -> String {
    match after {
        Value::Flag(true) => fact.clone(),
        Value::Flag(false) => format!("not {fact}"),
        _ => format!("{fact} {before} → {after}"),
    }
}

pub fn name<'a>(world: &'a World, id: &'a str) -> &'a str {
    world.name_of(id).unwrap_or(id)
}

pub fn heading(world: &World, out: &mut Output) -> Outcome {
    world.title().map_or(Ok(()), |title| out.say(BOLD, title))?;
    world.about().map_or(Ok(()), |about| out.say(ASIDE, about))
}

impl Storyteller {
    pub fn new(world: &World, changes: bool) -> Self {
        Self { changes, mute: world.counts().lines == 0 }
    }

    /// Prints an event, unless it is mere bookkeeping. Says whether it did.
    pub fn tell(&self, world: &World, event: &Event, out: &mut Output) -> Outcome<bool> {
        let told = match event.kind {
            EventKind::Backstory => event.authored || !event.lines.is_empty(),
            EventKind::Expiry | EventKind::Change => self.changes,
            _ => true,
        };
        if told && event.kind == EventKind::Exchange {
            out.gap()?;
        }
        if told {
            self.scene(world, event, out)?;
        }
        Ok(told)
    }

    pub fn scene(&self, world: &World, event: &Event, out: &mut Output) -> Outcome {
        let number = format!("{:>4}  ", event.id);
        match event.kind {
            EventKind::Exchange => out.wrapped(&[(DIM, &number)], BOLD, &event.text),
            EventKind::Trigger => out.wrapped(&[(DIM, &number), (DIM, "↳ ")], PLAIN, &event.text),
            EventKind::Expiry | EventKind::Change => out.wrapped(&[(DIM, &number)], DIM, &event.text),
            _ => out.wrapped(&[(DIM, &number)], PLAIN, &event.text),
        }?;
        let speakers = event.lines.iter().filter_map(|line| line.speaker.as_deref());
        let width = speakers.map(|speaker| name(world, speaker).width() + 2).max().unwrap_or(0);
        for line in &event.lines {
            match &line.speaker {
                Some(speaker) => {
                    let name = padded(&format!("{}:", name(world, speaker)), width);
                    out.wrapped(&[(PLAIN, MARGIN), (NAME, &name)], PLAIN, &line.text)
                }
                None => out.wrapped(&[(PLAIN, MARGIN)], ASIDE, &line.text),
            }?;
        }
        // Where nobody speaks, the changes are most of what there is to tell.
        let wordless = self.mute || (event.lines.is_empty() && !event.authored);
        if (self.changes || wordless)
            && !event.changes.is_empty()
            && !matches!(event.kind, EventKind::Expiry | EventKind::Backstory)
        {
            out.wrapped(
                &[(PLAIN, MARGIN)],
                DIM,
                &event.changes.iter().map(change_text).collect::<Vec<_>>().join(", "),
            )?;
        }
        Ok(())
    }
}
