//! Who looks on at an event.

use parlour_core::{CharacterId, Key};
use parlour_model::{Link, Operation};
use parlour_rules::{Binding, Term};

use crate::act::Occasion;
use crate::program::{CANDIDATE, Impact, Onlookers};
use crate::record::Happening;
use crate::simulation::Simulation;

/// In real time, this many of the nearest who can see a deed look on, unless the author says who does.
const BYSTANDERS: usize = 8;

impl Simulation {
    /// What an event's scene and labels say of it, each with the people whom its roles stand for.
    pub(super) fn impacts<'a>(&'a self, occasion: &'a Occasion) -> impl Iterator<Item = (&'a Impact, Binding, bool)> {
        let has_actor = occasion.happening.is_deed();
        let own = occasion.scene.map(|scene| (&self.program.scenes[scene].impact, occasion.binding, has_actor));
        let of_label = |(key, operation): &(Key, Operation)| {
            let impact = self.program.mind.labels.get(&key.kind).filter(|_| *operation != Operation::End)?;
            Some((impact, Binding::of([key.first, key.second]), true))
        };
        own.into_iter().chain(occasion.writes.iter().filter_map(of_label))
    }

    /// Completes the list of witnesses, and marks each as having seen the event's labels.
    pub(crate) fn witness(&self, occasion: &mut Occasion) {
        let vocabulary = &self.program.vocabulary;
        let is_sighting = |key: &Key| vocabulary.kind(key.kind).link == Some(Link::Saw);
        let mut witnesses = self.audience(occasion);
        witnesses.append(&mut occasion.witnesses);
        witnesses.retain(|&witness| !self.is_asleep(witness));
        self.put_in_order(&mut witnesses);
        occasion.writes.retain(|(key, _)| !is_sighting(key) || !self.is_asleep(key.first));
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
        let room = || match actor {
            Some(actor) if self.is_on_map(actor) => self.watchers_of(actor).chain([actor]).collect(),
            Some(actor) => self.company(actor),
            None => self.cast().collect(),
        };
        let mut found = Vec::new();
        for (who, guard) in onlookers {
            for person in if *who == Term::Role(CANDIDATE) { room() } else { vec![people.person(*who)] } {
                people[CANDIDATE] = person;
                let fits =
                    guard.as_ref().is_none_or(|guard| self.passes(CharacterId::NOBODY, guard, &people).is_some());
                found.extend(
                    (fits && person.is_person() && self.is_onstage(person) && !self.is_asleep(person))
                        .then_some(person),
                );
            }
        }
        found
    }

    /// Plain work leaves no mark on anyone who sees it.
    fn is_worth_a_look(&self, occasion: &Occasion) -> bool {
        let is_label = |(key, _): &(Key, _)| {
            Some(self.program.vocabulary.kind(key.kind)).is_some_and(|kind| kind.is_label() && !kind.is_exchange())
        };
        !matches!(occasion.happening, Happening::Activity)
            || occasion.writes.iter().any(is_label)
            || self.impacts(occasion).any(|(impact, ..)| !impact.appraisals.is_empty())
    }

    /// A scene's own word on who looks on comes before its labels', and theirs before the world's.
    fn audience(&self, occasion: &Occasion) -> Vec<CharacterId> {
        let (happening, actor) = (&occasion.happening, occasion.principals.get(0));
        let is_public = match happening {
            Happening::Exchange(_) => self.program.model.settings.exchanges_public,
            _ => matches!(happening, Happening::Breach),
        };
        let stated = self.impacts(occasion).find(|(impact, ..)| impact.audience.is_some());
        let on_map = actor.filter(|&actor| self.is_on_map(actor));
        let mut audience = match (stated, on_map) {
            (Some((impact, people, _)), _) => {
                let hearers =
                    on_map.zip(impact.earshot).into_iter().flat_map(|(actor, cells)| self.within(actor, cells));
                hearers.chain(self.onlookers(impact.audience.as_deref().unwrap_or_default(), people, actor)).collect()
            }
            (None, Some(actor)) if happening.is_deed() && self.is_worth_a_look(occasion) => {
                let others = self.watchers_of(actor).filter(|&own| occasion.principals.get(1) != Some(own));
                others.take(BYSTANDERS).collect()
            }
            (None, None) if is_public => self.onlookers(&[(Term::Role(CANDIDATE), None)], Binding::EMPTY, actor),
            _ => Vec::new(),
        };
        audience.retain(|person| !occasion.principals.people().any(|principal| principal == *person));
        audience
    }
}
