//! Events as one character took them in, and those that were kept from them.

use parlour_core::{CharacterId, EventId};
use parlour_mind::beliefs::Flaw;
use parlour_sim::text::screens::text_as_seen;
use parlour_sim::text::{lines_of, text_of};
use parlour_sim::{Happening, SpokenLine, knowledge};
use serde::{Deserialize, Serialize};

use crate::{Error, EventKind, Line, World};

/// So many of the events that were kept from someone are revealed at most.
const MOST_REVEALED: usize = 60;

/// An event, with nothing in it that its viewer would not know.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Scene {
    /// The event's id.
    pub event: u64,
    /// The step at which it happened.
    pub step: i64,
    /// What sort of thing it was.
    pub kind: EventKind,
    /// It in a sentence, unless the lines say it all.
    pub text: Option<String>,
    /// The dialogue. Someone in disguise speaks as their guise.
    pub lines: Vec<Line>,
    /// It was a lie, which only a revelation says.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lie: bool,
}

impl World {
    /// The remembered events from the id `first` on that a character saw or heard, as they seemed to that character.
    pub fn scenes(&self, character: &str, first: u64) -> Result<Vec<Scene>, Error> {
        let (view, me) = (self.view(), self.find_character(character)?);
        let mut scenes: Vec<Scene> = Vec::new();
        self.searching(|| {
            for event in self.remembered(first).filter(|event| knowledge::is_aware_of(view, me, event)) {
                // Words that play an exchange are recorded after the turn that it takes.
                let is_at_once =
                    |scene: &Scene| scene.step == event.step || matches!(event.detail.happening, Happening::Chat);
                let cause = |scene: &Scene| event.causes.contains(&EventId(scene.event as u32)) && is_at_once(scene);
                let (scene, cause) = (self.scene_seen_by(me, event), scenes.iter().position(cause));
                match (scene.kind, cause) {
                    // The scene that some words set off stands for them.
                    (EventKind::Chat, Some(at)) if scenes[at].kind == EventKind::Exchange => {}
                    // The words stand for the tellings that they are made of.
                    (EventKind::Chat, Some(at)) => {
                        let later = scenes.split_off(at);
                        scenes.push(scene);
                        scenes.extend(later.into_iter().filter(|scene| scene.kind != EventKind::Told));
                    }
                    (EventKind::Told, Some(_)) if scene.lines.is_empty() => {}
                    _ if scene.text.is_none() && scene.lines.is_empty() => {}
                    _ => scenes.push(scene),
                }
            }
            Ok(scenes)
        })
    }

    fn scene_seen_by(&self, me: CharacterId, event: &parlour_sim::Event) -> Scene {
        let (view, circumstances, kind) = (self.view(), event.detail.circumstances(), EventKind::of(event));
        let (is_fooled, mut lines) = (circumstances.fools(me), Vec::new());
        let is_whole = knowledge::knows_the_whole_of(view, me, event);
        let is_heard = |line: &SpokenLine| match line.speaker {
            // A narrator knows who is under a hood, and an aside is for one reader.
            None => !is_fooled && line.listener.map_or(is_whole, |listener| listener == me),
            Some(speaker) => is_whole || speaker == me || line.listener == Some(me),
        };
        for line in lines_of(view, event).filter(is_heard) {
            let [speaker, listener] = [line.speaker, line.listener].map(|one| Some(circumstances.seen_by(me, one?)));
            let tags = if kind == EventKind::Chat { Vec::new() } else { line.tags };
            lines.push(self.line(SpokenLine { speaker, listener, tags, ..line }));
        }
        let is_heading = event.detail.authored || matches!(kind, EventKind::Chapter | EventKind::Ending);
        let is_plain_work = matches!(kind, EventKind::Activity | EventKind::Trigger) && event.actor != Some(me);
        let needs_text = is_whole && (is_heading || (lines.is_empty() && !is_plain_work));
        let text = if needs_text { text_as_seen(view, me, event) } else { None };
        Scene { event: event.id.0.into(), step: event.step, kind, text, lines, lie: false }
    }

    /// What really happened: the secrets, schemes and lies that were kept from a character, the earliest first.
    ///
    /// It is for the end of a game. Of more than 60, it gives those that are most worth telling.
    pub fn revelations(&self, character: &str) -> Result<Vec<Scene>, Error> {
        let (view, me) = (self.view(), self.find_character(character)?);
        let worth = |event| Some((knowledge::worth_revealing(view, me, event)?, event));
        let mut events = Vec::from_iter(self.remembered(1).filter_map(worth));
        events.sort_by_key(|(worth, _)| std::cmp::Reverse(*worth));
        events.truncate(MOST_REVEALED);
        events.sort_by_key(|(_, event)| event.id);
        let reveal = |event: &parlour_sim::Event| Scene {
            event: event.id.0.into(),
            step: event.step,
            kind: EventKind::of(event),
            text: Some(text_of(view, event).into_owned()),
            lines: lines_of(view, event).filter(|_| event.detail.authored).map(|line| self.line(line)).collect(),
            lie: matches!(event.detail.happening, Happening::Told(_, Some(Flaw::Lie))),
        };
        self.searching(|| Ok(events.into_iter().map(|(_, event)| reveal(event)).collect()))
    }
}
