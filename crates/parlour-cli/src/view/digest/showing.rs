//! Runs a story's events together as a reader would have them, and leaves out those that only say a thing again.

use parlour::{Event, EventKind, World};

use super::threads::{answers, follows};
use crate::view::story::lying;

fn is_needless(scene: &Event, before: Option<&Event>, after: Option<&Event>) -> bool {
    match scene.kind {
        // The lines have shown the lie coming out.
        EventKind::Exposure => before.is_some_and(|before| before.step == scene.step),
        // Someone who has just come to the end of one scheme needs no introduction to the next.
        EventKind::Scheme if scene.outcome.is_none() => before.is_some_and(|before| {
            before.kind == EventKind::Scheme && before.outcome.is_some() && before.actor == scene.actor
        }),
        EventKind::Promise => after.is_some_and(|after| after.authored && after.causes.contains(&scene.id)),
        // It would only say that the gathering went on.
        EventKind::Gathering => {
            scene.lines.is_empty() && !scene.authored && after.is_some_and(|after| follows(after, scene))
        }
        _ => false,
    }
}

fn add_lines(world: &World, heading: &mut Event, scene: &Event) {
    if let Some(words) = lying(world, scene) {
        let mut aside = scene.lines[0].clone();
        (aside.speaker, aside.text) = (None, words);
        heading.lines.push(aside);
    }
    for line in &scene.lines {
        match heading.lines.last_mut().filter(|before| before.speaker == line.speaker) {
            Some(before) => before.text = format!("{} {}", before.text, line.text),
            None => heading.lines.push(line.clone()),
        }
    }
}

/// A telling or a reply goes on under the heading of what it follows.
pub fn joined(world: &World, scenes: &[Event]) -> Vec<Event> {
    let (mut shown, mut under_it) = (Vec::<Event>::new(), Vec::new());
    for (at, scene) in scenes.iter().enumerate() {
        let goes_on = |part: &&Event| (scene.kind == EventKind::Told && follows(scene, part)) || answers(scene, part);
        match shown.last_mut() {
            Some(heading) if !scene.lines.is_empty() && under_it.iter().any(goes_on) => {
                add_lines(world, heading, scene)
            }
            _ if is_needless(scene, scenes[..at].last(), scenes.get(at + 1)) => continue,
            _ => {
                shown.push(scene.clone());
                under_it.clear();
            }
        }
        under_it.push(scene);
    }
    shown
}
