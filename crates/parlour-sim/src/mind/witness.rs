//! Who looks on at an event.

use parlour_core::{CharacterId, Key};
use parlour_model::{Link, Operation};
use parlour_rules::{Binding, Reader, Term};

use crate::act::Occasion;
use crate::program::{CANDIDATE, Impact, Onlookers};
use crate::record::Happening;
use crate::simulation::Simulation;

impl Simulation {
    /// What an event's scene and labels say of it, each with the people whom its roles stand for.
    pub(super) fn impacts<'a>(&'a self, occasion: &'a Occasion) -> impl Iterator<Item = (&'a Impact, Binding, bool)> {
        let has_actor = matches!(occasion.happening, Happening::Exchange(_));
        let own = occasion.scene.map(|scene| (&self.program.scenes[scene].impact, occasion.binding, has_actor));
        let of_label = |(key, _): &(Key, _)| {
            Some((self.program.mind.labels.get(&key.kind)?, Binding::of([key.first, key.second]), true))
        };
        own.into_iter().chain(occasion.writes.iter().filter_map(of_label))
    }

    /// Completes the list of witnesses, and marks each as having seen the event's labels.
    pub(crate) fn witness(&self, occasion: &mut Occasion) {
        let vocabulary = &self.program.vocabulary;
        let is_sighting = |key: &Key| vocabulary.kind(key.kind).link == Some(Link::Saw);
        let mut witnesses = self.audience(occasion);
        witnesses.append(&mut occasion.witnesses);
        self.put_in_order(&mut witnesses);
        let mut marks = Vec::new();
        for (label, _) in occasion.writes.iter().filter(|_| !witnesses.is_empty()) {
            let info = vocabulary.kind(label.kind);
            if let Some(kind) = vocabulary
                .link(Link::Saw, &info.declared.name)
                .ok()
                .filter(|_| info.link.is_none() && !info.is_exchange())
            {
                let others = witnesses.iter().filter(|&&witness| witness != label.first);
                marks.extend(others.map(|&first| (Key { kind, first, second: label.first }, Operation::START)));
            }
        }
        witnesses.extend(occasion.writes.iter().filter(|(key, _)| is_sighting(key)).map(|(key, _)| key.first));
        self.put_in_order(&mut witnesses);
        occasion.writes.extend(marks);
        occasion.witnesses = witnesses;
    }

    /// Those who fit, of the people whom the actor could meet.
    pub(crate) fn onlookers(
        &self,
        onlookers: &[Onlookers],
        mut people: Binding,
        actor: Option<CharacterId>,
    ) -> Vec<CharacterId> {
        let room = || actor.map_or_else(|| self.cast().collect(), |actor| self.company(actor));
        let (reader, mut found) = (Reader::new(self.facts()), Vec::new());
        for (who, guard) in onlookers {
            for person in if *who == Term::Role(CANDIDATE) { room() } else { vec![people.person(*who)] } {
                people[CANDIDATE] = person;
                let fits = guard.as_ref().is_none_or(|guard| self.passes(&reader, guard, &people).is_some());
                found.extend((fits && person.is_person() && self.is_onstage(person)).then_some(person));
            }
        }
        found
    }

    /// A scene's own word on who looks on comes before its labels', and theirs before the world's.
    fn audience(&self, occasion: &Occasion) -> Vec<CharacterId> {
        let is_public =
            self.program.model.settings.exchanges_public && matches!(occasion.happening, Happening::Exchange(_));
        let stated = self.impacts(occasion).find_map(|(impact, people, _)| Some((impact.audience.as_deref()?, people)));
        let everyone = [(Term::Role(CANDIDATE), None)];
        let Some((onlookers, people)) = stated.or(is_public.then_some((&everyone, Binding::EMPTY))) else {
            return Vec::new();
        };
        let mut audience = self.onlookers(onlookers, people, occasion.principals.get(0));
        audience.retain(|person| !occasion.principals.people().any(|principal| principal == *person));
        audience
    }
}
