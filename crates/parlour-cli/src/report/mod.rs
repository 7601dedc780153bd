//! `--report`: the story and its charts, as one page that stands alone.

mod chart;
pub mod choices;
mod days;
mod discussions;
pub mod experiment;
mod family_tree;
pub mod history;
pub mod html;
mod population;
mod relations;

use std::collections::VecDeque;

use parlour::{Event, EventKind, Layer, World};

use self::html::section;
pub use self::html::{escaped, is_report};
use self::population::Population;
use self::relations::Relations;
use crate::output::counted;
use crate::view::story::name;

/// A longer story is cut to its end.
const LONGEST_STORY: usize = 3000;

/// Watches a game, since the world itself forgets.
#[derive(Default)]
pub struct Reporter {
    /// The id after that of the last event seen.
    next: u64,
    /// The step from which every event was seen.
    first_step: Option<i64>,
    /// The step after the last in which anything happened.
    last_step: i64,
    /// The latest event that was no reaction to another.
    scene: (u64, String),
    story: VecDeque<Event>,
    passed_over: usize,
    relations: Relations,
    population: Population,
    days: days::Days,
    followed: Option<String>,
}

impl Reporter {
    /// With someone to follow, the story and the relations are theirs alone.
    pub fn following(followed: Option<String>) -> Self {
        Self { followed, ..Self::default() }
    }

    /// Takes in what has happened since it last looked.
    pub fn observe(&mut self, world: &World) {
        let mut events: Vec<_> = world.events(self.next).collect();
        // Charts cannot be drawn across what is forgotten.
        let whole_from = (1..events.len()).rfind(|&at| events[at - 1].id + 1 != events[at].id).unwrap_or(0);
        self.passed_over += events.drain(..whole_from).len();
        self.first_step.get_or_insert(events.first().filter(|first| first.id > 1).map_or(0, |first| first.step.max(0)));
        for event in events {
            if !matches!(event.kind, EventKind::Emotion | EventKind::Relation | EventKind::Told) {
                self.scene = (event.id, event.text.clone());
            }
            self.last_step = event.step + 1;
            if self.followed.as_ref().is_some_and(|own| !event.concerns(own)) {
                continue;
            }
            if event.step >= 0 && world.uses(Layer::Relations) {
                self.relations.observe(&event, &self.scene);
            }
            self.story.extend(event.is_worth_telling().then_some(event));
        }
        self.passed_over += self.story.drain(..self.story.len().saturating_sub(LONGEST_STORY)).len();
        self.population.observe(world);
        self.days.observe(world, self.followed.as_deref());
        self.next = world.next_event();
    }

    /// `typed` is the arguments that bring the world back.
    pub fn page(&self, world: &World, typed: &str) -> String {
        let steps = (self.first_step.unwrap_or(0), self.last_step);
        let body = [
            self.days.section(world),
            self.population.section(world),
            self.relations.section(world, steps),
            self.story(world),
        ]
        .concat();
        let origin = format!(
            "{} of {typed}",
            counted(world.now() as usize, if world.time().is_some() { "step" } else { "turn" })
        );
        html::page(world.title().unwrap_or(typed), world.about().unwrap_or_default(), &origin, &body)
    }

    /// The page of a world in which nothing has happened but one discussion.
    pub fn discussion_page(&self, world: &World, origin: &str) -> String {
        html::page("A discussion", "", origin, &self.story(world))
    }

    fn story(&self, world: &World) -> String {
        let cut = (self.passed_over > 0).then_some("The earliest events are left out.");
        let key = self.story.iter().any(|event| event.discussion.is_some()).then_some(discussions::KEY);
        let note = cut.into_iter().chain(key).collect::<Vec<_>>().join(" ");
        section("The story", &note, &self.story.iter().map(|event| told(world, event)).collect::<String>())
    }
}

fn told(world: &World, event: &Event) -> String {
    let class = match event.kind {
        EventKind::Exchange | EventKind::Raised => " scene",
        EventKind::Emotion => " emotion",
        _ => "",
    };
    let line = |line: &parlour::Line| match &line.speaker {
        Some(speaker) => {
            format!("<p><span class=\"speaker\">{}</span> {}</p>", escaped(name(world, speaker)), escaped(&line.text))
        }
        None => format!("<p class=\"aside\">{}</p>", escaped(&line.text)),
    };
    let (id, text, lines) = (event.id, escaped(&event.text), event.lines.iter().map(line).collect::<String>());
    let text =
        world.time_at(event.step).map_or(text.clone(), |time| format!("<span class=\"note\">{time}</span> {text}"));
    let figure = discussions::figure(world, event).unwrap_or_default();
    format!(
        "<div class=\"event{class}\" id=\"e{id}\"><span class=\"id\">{id}</span><p class=\"text\">{text}</p>{lines}{figure}</div>\n"
    )
}
