//! The scenes that make up one story, scheme or gathering.

use parlour::{Event, EventKind, Question, World};

/// So many of the scenes that lie behind a scheme are told before it.
const MOST_BEHIND: usize = 2;

pub struct Thread {
    /// The event that closes a story or a scheme, or opens a gathering.
    pub story: Event,
    pub scenes: Vec<Event>,
}

fn event(world: &World, id: u64) -> Option<Event> {
    world.events(id).next().filter(|event| event.id == id)
}

/// Whether an event is a part of another's scene.
pub fn follows(event: &Event, scene: &Event) -> bool {
    matches!(event.kind, EventKind::Told | EventKind::Discussion | EventKind::Exposure | EventKind::Death)
        && event.step == scene.step
        && event.causes.contains(&scene.id)
}

/// Whether an event is a reply to another.
pub fn answers(event: &Event, scene: &Event) -> bool {
    [event.kind, scene.kind] == [EventKind::Exchange; 2]
        && event.name == scene.name
        && event.step == scene.step
        && event.causes.contains(&scene.id)
}

/// The whole of the scene that an event is in, with what was said or answered, and any lie that came out.
fn whole_scene(world: &World, mut scene: Event) -> Vec<Event> {
    while let Some(before) = scene.causes.iter().filter_map(|&id| event(world, id)).find(|cause| answers(&scene, cause))
    {
        scene = before;
    }
    let (first, step) = (scene.id, scene.step);
    let mut whole = vec![scene];
    for event in world.events(first + 1).take_while(|event| event.step == step) {
        let is_first_exposure = event.kind == EventKind::Exposure && whole.iter().all(|part| part.kind != event.kind);
        let has_words = !event.lines.is_empty() || is_first_exposure;
        if whole.iter().any(|part| answers(&event, part) || (has_words && follows(&event, part))) {
            whole.push(event);
        } else if event.kind == EventKind::Exchange {
            break;
        }
    }
    whole
}

impl Thread {
    fn of(world: &World, story: Event, scenes: impl IntoIterator<Item = Event>) -> Self {
        let mut scenes: Vec<_> = scenes.into_iter().flat_map(|scene| whole_scene(world, scene)).collect();
        scenes.retain(|scene| !scene.quiet);
        scenes.sort_by_key(|scene| scene.id);
        scenes.dedup_by_key(|scene| scene.id);
        Self { story, scenes }
    }

    pub fn of_story(world: &World, story: Event) -> Self {
        let scenes: Vec<_> = story.causes.iter().filter_map(|&id| event(world, id)).collect();
        Self::of(world, story, scenes)
    }

    pub fn of_gathering(world: &World, opening: Event) -> Self {
        let mut scenes: Vec<_> = opening.causes.iter().filter_map(|&id| event(world, id)).collect();
        for death in scenes.iter_mut().filter(|cause| cause.kind == EventKind::Death) {
            if let Some(dying) = death.causes.last().and_then(|&id| event(world, id)) {
                *death = dying;
            }
        }
        scenes.retain(|cause| cause.authored);
        scenes.push(opening.clone());
        Self::of(world, opening, scenes)
    }

    /// From what gave rise to it, to its end.
    pub fn of_scheme(world: &World, last: Event) -> Self {
        let is_its_own =
            |event: &Event| event.kind == EventKind::Scheme && event.name == last.name && event.actor == last.actor;
        let steps = last.causes.iter().filter_map(|&id| event(world, id));
        let mut scenes: Vec<_> = steps.skip_while(|step| !is_its_own(step)).filter(Event::is_worth_telling).collect();
        if let Some(opening) = scenes.first_mut()
            && let Ok(account) = world.explain(&Question::Event(opening.id))
        {
            if !opening.authored {
                opening.text = account.gist;
            }
            let behind = account.events.iter().skip(1).filter_map(|&id| event(world, id));
            let shown =
                behind.filter(|cause| cause.authored || (cause.kind == EventKind::Told && !cause.lines.is_empty()));
            scenes.extend(shown.take(MOST_BEHIND));
        }
        // A setback in the engine's own words only says again what the scene before it has shown.
        let opening = scenes.first().map(|opening| opening.id);
        scenes.retain(|scene| scene.authored || !is_its_own(scene) || Some(scene.id) == opening);
        scenes.retain(|scene| scene.kind != EventKind::Told || !scene.lines.is_empty());
        scenes.push(last.clone());
        Self::of(world, last, scenes)
    }

    /// Whether it is a gathering of which an event is the next part.
    pub fn goes_on_with(&self, world: &World, event: &Event) -> bool {
        let Some(last) = self.scenes.last().filter(|_| self.story.kind == EventKind::Gathering) else { return false };
        let is_going_on =
            || event.step == last.step || world.plots().iter().any(|plot| plot.events.first() == Some(&self.story.id));
        match event.kind {
            EventKind::Gathering => event.name == self.story.name,
            EventKind::Exchange => [self.story.id, last.id].iter().any(|id| event.causes.contains(id)) && is_going_on(),
            _ => follows(event, last),
        }
    }

    pub fn lines(&self) -> usize {
        self.scenes.iter().map(|scene| 1 + scene.lines.len()).sum()
    }
}
