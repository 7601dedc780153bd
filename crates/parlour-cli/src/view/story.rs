use parlour::{Change, Event, EventKind, Feeling, Value, World};
use unicode_width::UnicodeWidthStr;

use crate::failure::Outcome;
use crate::output::{ASIDE, BOLD, DIM, NAME, Output, PLAIN, padded};

/// The width of the column of event numbers.
pub const MARGIN: &str = "      ";

/// Such as `anger 0.6 at Tom, fear 0.2`.
pub fn feelings_text(world: &World, feelings: &[Feeling]) -> String {
    let text = |Feeling { emotion, intensity, toward, .. }: &Feeling| {
        format!(
            "{emotion} {intensity}{}",
            toward
                .as_ref()
                .map(|id| format!(" {}", world.phrase("play.felt_at", &[&name(world, id)])))
                .unwrap_or_default()
        )
    };
    feelings.iter().map(text).collect::<Vec<_>>().join(", ")
}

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

/// Announces each new day, in a world that has days.
#[derive(Clone, Default)]
pub struct Calendar(Option<i64>);

impl Calendar {
    pub fn turn_to(&mut self, world: &World, step: i64, out: &mut Output) -> Outcome {
        // In real time the clock is shown, so only a change of day is news.
        if world.time().is_some() && step >= 0 && self.0.is_none() {
            self.0 = world.day_at(step).map(|(day, _)| day);
        }
        match world.day_at(step).filter(|_| step >= 0) {
            Some((day, name)) if self.0.replace(day) != Some(day) => {
                out.gap()?;
                out.say(NAME, &name.unwrap_or(world.phrase("play.day", &[&world.day_number(day)])).to_uppercase())
            }
            _ => Ok(()),
        }
    }
}

fn number_of(world: &World, event: &Event) -> String {
    world.time_at(event.step).map_or(format!("{:>4}  ", event.id), |time| format!("{:>6}  {time}  ", event.id))
}

pub fn lying(world: &World, event: &Event) -> Option<String> {
    let is_a_lie = event.labels.iter().any(|label| label.starts_with("lied("));
    is_a_lie.then(|| world.phrase("play.lying", &[&name(world, event.actor.as_deref().unwrap_or_default())]))
}

fn lines(world: &World, lines: &[parlour::Line], margin: &str, out: &mut Output) -> Outcome {
    let speakers = lines.iter().filter_map(|line| line.speaker.as_deref());
    let width = speakers.map(|speaker| name(world, speaker).width() + 2).max().unwrap_or(0);
    for line in lines {
        match &line.speaker {
            Some(speaker) => {
                let name = padded(&format!("{}:", name(world, speaker)), width);
                out.wrapped(&[(PLAIN, margin), (NAME, &name)], PLAIN, &line.text)
            }
            None => out.wrapped(&[(PLAIN, margin)], ASIDE, &line.text),
        }?;
    }
    Ok(())
}

/// Prints an event as one character took it in.
pub fn show_scene(world: &World, scene: &parlour::Scene, out: &mut Output) -> Outcome {
    out.gap()?;
    match &scene.text {
        Some(text) if scene.kind == EventKind::Chapter => out.say(NAME, &text.trim_end_matches('.').to_uppercase())?,
        Some(text) => out.wrapped(&[(DIM, &format!("{:>4}  ", scene.event))], BOLD, text)?,
        None => {}
    }
    lines(world, &scene.lines, MARGIN, out)
}

impl Storyteller {
    pub fn new(world: &World, changes: bool) -> Self {
        Self { changes, mute: world.counts().lines == 0 }
    }

    /// Prints an event, unless it is mere bookkeeping. Says whether it did.
    pub fn tell(&self, world: &World, event: &Event, out: &mut Output) -> Outcome<bool> {
        let told = event.is_worth_telling() || (self.changes && event.kind != EventKind::Backstory);
        if told
            && matches!(
                event.kind,
                EventKind::Exchange | EventKind::Ending | EventKind::Scheme | EventKind::Gathering | EventKind::Promise
            )
            && world.time().is_none()
        {
            out.gap()?;
        }
        if told && event.kind == EventKind::Chapter && !event.authored {
            out.gap()?;
            out.say(NAME, &event.text.trim_end_matches('.').to_uppercase())?;
            for line in &event.lines {
                let speaker =
                    line.speaker.as_deref().map_or(String::new(), |speaker| format!("{}: ", name(world, speaker)));
                out.wrapped(&[(PLAIN, MARGIN), (NAME, &speaker)], ASIDE, &line.text)?;
            }
        } else if told {
            self.scene(world, event, out)?;
        }
        Ok(told)
    }

    /// Under a story's heading, a scene needs no emphasis of its own.
    pub fn within_story(&self, world: &World, event: &Event, out: &mut Output) -> Outcome {
        self.styled(world, event, PLAIN, out)
    }

    pub fn scene(&self, world: &World, event: &Event, out: &mut Output) -> Outcome {
        self.styled(world, event, BOLD, out)
    }

    fn styled(&self, world: &World, event: &Event, emphasis: anstyle::Style, out: &mut Output) -> Outcome {
        let number = number_of(world, event);
        let margin = &*world.time().map_or(MARGIN.to_owned(), |_| " ".repeat(number.len()));
        match event.kind {
            EventKind::Told
                if let [line] = &event.lines[..]
                    && !self.changes =>
            {
                let teller = format!("{}: ", name(world, line.speaker.as_deref().unwrap_or_default()));
                return out.wrapped(&[(DIM, &number), (NAME, &teller)], PLAIN, &line.text);
            }
            // The lines say what was told, so the heading need only say who was talking.
            EventKind::Told if !event.lines.is_empty() && !self.changes => {
                let [speaker, listener] = [&event.lines[0].speaker, &event.lines[0].listener]
                    .map(|id| name(world, id.as_deref().unwrap_or_default()));
                let lie = lying(world, event).map(|aside| format!(" {aside}")).unwrap_or_default();
                out.wrapped(&[(DIM, &number)], ASIDE, &world.phrase("play.speaking", &[&speaker, &listener, &lie]))
            }
            EventKind::Chat => out.line(&[(DIM, &number)]),
            EventKind::Story => out.wrapped(&[(DIM, &number), (DIM, "★ ")], BOLD, &event.text),
            EventKind::Scheme | EventKind::Promise => {
                out.wrapped(&[(DIM, &number), (DIM, "◆ ")], emphasis, &event.text)
            }
            EventKind::Exchange | EventKind::Breach | EventKind::Ending | EventKind::Gathering => {
                out.wrapped(&[(DIM, &number)], emphasis, &event.text)
            }
            EventKind::Trigger => out.wrapped(&[(DIM, &number), (DIM, "↳ ")], PLAIN, &event.text),
            EventKind::Emotion => out.wrapped(&[(DIM, &number), (DIM, "~ ")], ASIDE, &event.text),
            EventKind::Expiry | EventKind::Change | EventKind::Relation => {
                out.wrapped(&[(DIM, &number)], DIM, &event.text)
            }
            _ => out.wrapped(&[(DIM, &number)], PLAIN, &event.text),
        }?;
        // A plan that is only what its goal says tells nothing more.
        if event.kind != EventKind::Goal || self.changes || event.lines.iter().any(|line| line.text.contains(',')) {
            lines(world, &event.lines, margin, out)?;
        }
        if event.kind == EventKind::Emotion {
            let lists = [("triggered", &event.triggered), ("expressed", &event.expressed)].into_iter();
            let lists = lists.filter(|own| self.changes && !own.1.is_empty());
            let lists: Vec<_> = lists.map(|(title, list)| format!("{title}: {}", feelings_text(world, list))).collect();
            return if lists.is_empty() { Ok(()) } else { out.wrapped(&[(PLAIN, margin)], DIM, &lists.join("; ")) };
        }
        // Where nobody speaks, the changes are most of what there is to tell.
        let wordless = !matches!(
            event.kind,
            EventKind::Told
                | EventKind::Exposure
                | EventKind::Discussion
                | EventKind::Reading
                | EventKind::Habit
                | EventKind::Scheme
                | EventKind::Gathering
        ) && (self.mute || (event.lines.is_empty() && !event.authored));
        if (self.changes || wordless)
            && !event.changes.is_empty()
            && !matches!(event.kind, EventKind::Expiry | EventKind::Backstory)
        {
            out.wrapped(
                &[(PLAIN, margin)],
                DIM,
                &event.changes.iter().map(change_text).collect::<Vec<_>>().join(", "),
            )?;
        }
        Ok(())
    }
}

/// The moves of a conversation, by number.
pub fn show_offers(offers: &[parlour::Offer], out: &mut Output) -> Outcome {
    (1..).zip(offers).try_for_each(|(number, offer): (usize, _)| {
        out.wrapped(&[(DIM, &format!("{number:>4}  "))], PLAIN, &offer.text)
    })
}
