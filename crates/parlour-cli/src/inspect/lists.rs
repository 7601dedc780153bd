//! The page's long lists. Each is searched here, and comes with the count of all that fit.

use std::collections::BTreeMap;
use std::sync::Arc;

use parlour::{Event, EventKind, World, tools};
use serde::Deserialize;
use serde_json::{Value, json};

use super::frame::dated;
use super::timeline::Timeline;

/// What the user has typed, and how many they are to be shown.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Page {
    search: String,
    most: usize,
}

impl Default for Page {
    fn default() -> Self {
        Self { search: String::new(), most: 200 }
    }
}

impl Page {
    fn fits(&self, text: impl FnOnce() -> String) -> bool {
        self.search.trim().is_empty() || {
            let text = text().to_lowercase();
            self.search.split_whitespace().all(|word| text.contains(&word.to_lowercase()))
        }
    }

    pub fn of<T>(
        &self,
        all: impl Iterator<Item = T>,
        text: impl Fn(&T) -> String,
        describe: impl Fn(&T) -> Value,
    ) -> Value {
        let fitting: Vec<_> = all.filter(|item| self.fits(|| text(item))).collect();
        json!({"total": fitting.len(), "items": fitting.iter().take(self.most).map(describe).collect::<Vec<_>>()})
    }

    pub fn of_events<'a>(&self, world: &World, events: impl Iterator<Item = &'a Event>) -> Value {
        // A designer knows an event by its name and its labels, however it was worded.
        let words = |event: &&Event| {
            let lines = event.lines.iter().map(|line| &line.text);
            let all = [&event.text]
                .into_iter()
                .chain(lines)
                .chain(&event.name)
                .chain(&event.labels)
                .chain(event.belief.iter().map(|belief| &belief.fact));
            Vec::from_iter(all.map(String::as_str)).join(" ")
        };
        self.of(events, words, |event| dated(world, event))
    }
}

/// The first and the last person of a fact such as `stole(Tom, Mara)`.
fn people_in(fact: &str) -> Option<[String; 2]> {
    tools::parse_move(fact).ok().map(|[_, first, second]| [first, second])
}

/// Whether someone takes part in it, or it is what another feels, plans or says about them.
fn involves(event: &Event, id: &str) -> bool {
    let named = [&event.target].into_iter().chain(event.triggered.iter().map(|feeling| &feeling.toward));
    let named = named.chain(event.lines.iter().flat_map(|line| [&line.speaker, &line.listener])).flatten();
    event.concerns(id)
        || named.chain(event.roles.values()).any(|person| person == id)
        || event
            .belief
            .as_ref()
            .and_then(|belief| people_in(&belief.fact))
            .is_some_and(|people| people.iter().any(|own| own == id))
}

/// The latest first.
pub fn feed(
    timeline: &Timeline,
    page: &Page,
    kind: Option<EventKind>,
    who: Option<&str>,
    topic: Option<&str>,
) -> Value {
    let (world, mut topics) = (&timeline.now.world, BTreeMap::new());
    // A discussion is named for its topic, or for an item of it.
    let mut is_on_topic = |event: &Event| {
        let name = event.name.clone().unwrap_or_default();
        let of_event = topics.entry(name).or_insert_with_key(|name| world.opinions(name).ok().map(|own| own.topic.id));
        of_event.as_deref() == topic
    };
    let fitting = timeline.feed.iter().rev().map(Arc::as_ref).filter(|event| {
        kind.is_none_or(|kind| kind == event.kind)
            && who.is_none_or(|id| involves(event, id))
            && (topic.is_none() || is_on_topic(event))
    });
    let mut list = page.of_events(world, fitting);
    list["whole_from"] = json!(timeline.whole_from);
    list
}

/// The tales, the most told first, and every telling of the one that is picked by the id of its first.
pub fn rumours(timeline: &Timeline, page: &Page, picked: Option<u64>) -> Value {
    // Versions of one tale share its time, and its doer or, if it has particulars and so may lack that, its target.
    let mut tales = BTreeMap::<_, Vec<_>>::new();
    for event in timeline.feed.iter().filter(|event| event.kind == EventKind::Told) {
        let is_answer =
            event.labels.iter().any(|label| label.starts_with("denied(") || label.starts_with("confessed("));
        if let Some(belief) = event.belief.as_ref().filter(|_| !is_answer) {
            let about =
                people_in(&belief.fact).map(|[first, second]| if belief.roles.is_empty() { first } else { second });
            tales
                .entry((-belief.since, about))
                .or_default()
                .push((event, belief.text.as_ref().unwrap_or(&belief.fact)));
        }
    }
    let mut tales: Vec<_> = tales.into_values().collect();
    tales.sort_by_key(|tellings| std::cmp::Reverse(tellings.len()));
    tales.retain(|tellings| page.fits(|| tellings.iter().map(|(event, _)| format!("{} ", event.text)).collect()));
    let outline = |tellings: &Vec<(&Arc<Event>, &String)>| json!({"id": tellings[0].0.id, "text": tellings[0].1, "times": tellings.len()});
    let current = tales.iter().find(|tellings| Some(tellings[0].0.id) == picked).or(tales.first()).map(|tellings| {
        let mut tale = outline(tellings);
        tale["tellings"] = tellings.iter().map(|(event, _)| dated(&timeline.now.world, event)).collect();
        tale
    });
    let items: Vec<_> = tales.iter().take(page.most).map(outline).collect();
    json!({"total": tales.len(), "items": items, "current": current, "whole_from": timeline.whole_from})
}

/// How many causes may lie between an event and what is said to have come of it.
const REMOVES: usize = 3;
/// A conversation shows so many of its latest events.
const TRANSCRIPT: usize = 30;

/// Who felt what because of an event, the strongest first.
fn feelings_about(world: &World, event: u64) -> Vec<Value> {
    let mut felt = Vec::new();
    for (_, sequel) in tools::sequels(world, event, 0).filter(|(_, sequel)| sequel.kind == EventKind::Emotion) {
        felt.extend(sequel.triggered.first().map(|feeling| (feeling.clone(), sequel.actor, sequel.id, sequel.text)));
    }
    felt.sort_by(|one, other| other.0.intensity.total_cmp(&one.0.intensity));
    felt.into_iter()
        .map(|(feeling, who, id, text)| json!({"id": id, "who": who, "feeling": feeling, "text": text}))
        .collect()
}

/// What an event made people feel, how their relations moved, and what later came of it.
pub fn aftermath(world: &World, event: u64, page: &Page) -> Value {
    let (mut moved, mut later) = (Vec::new(), Vec::new());
    for (remove, sequel) in tools::sequels(world, event, REMOVES) {
        match sequel.kind {
            EventKind::Relation if remove <= 1 => moved.extend(sequel.changes),
            EventKind::Emotion if remove == 0 => {}
            _ if sequel.is_worth_telling() && sequel.kind != EventKind::Emotion => later.push(sequel),
            _ => {}
        }
    }
    json!({"felt": feelings_about(world, event), "moved": moved, "later": page.of_events(world, later.iter())})
}

/// What a player has done and has had done to them, the earliest first, each with who minded.
pub fn transcript(timeline: &Timeline, player: &str) -> Value {
    let is_shown = |event: &&Arc<Event>| {
        let is_spoken_to = event.lines.iter().any(|line| line.listener.as_deref() == Some(player));
        ![EventKind::Emotion, EventKind::Goal, EventKind::Story].contains(&event.kind)
            && (event.concerns(player) || is_spoken_to)
    };
    let (world, mut shown, mut said) = (&timeline.now.world, Vec::new(), Vec::new());
    for event in timeline.feed.iter().rev().filter(is_shown).take(TRANSCRIPT) {
        // What was typed comes after the moves that it made, and has their words already.
        let moves = if event.kind == EventKind::Chat { &event.causes[..] } else { &[] };
        if !said.contains(&event.id) {
            let mut entry = dated(world, event);
            entry["felt"] = moves.iter().chain([&event.id]).flat_map(|&id| feelings_about(world, id)).collect();
            shown.push(entry);
        }
        said.extend(moves);
    }
    shown.into_iter().rev().collect()
}
