//! Watches a history as it is played, since the world itself forgets.

use std::collections::BTreeMap;

use parlour_core::{CharacterId, EventId, Value};
use parlour_sim::lives::{is_awaited, is_living};
use parlour_sim::text::{screens::is_quiet, text_of};
use parlour_sim::{Event, Happening, LivesRules, View};

use super::Census;
use super::feuds::Feuds;
use crate::World;

/// A deed is noted if it is news of this much, and its interest is so many times that.
const NEWSWORTHY: f64 = 0.5;
const INTEREST_OF_NEWS: f64 = 3.0;
const INTEREST_OF_A_MARRIAGE: f64 = 1.5;
/// A death has this much for each descendant who is living, up to a limit.
const INTEREST_OF_A_DESCENDANT: f64 = 0.3;
const MOST_INTEREST_OF_A_DEATH: f64 = 4.0;
/// What the author has fixed.
const INTEREST_OF_BACKSTORY: f64 = 10.0;

/// The sort of a death that has no scene to tell it.
pub(super) const DEATH: &str = "death";

/// Something that the chronicle may tell.
pub(super) struct Note {
    pub year: i64,
    pub text: String,
    pub people: Vec<CharacterId>,
    pub interest: f64,
    /// Its deed, or the rule that it came of. A second note of one sort is of less interest.
    pub sort: String,
    /// Those who married in it.
    pub couple: Option<[CharacterId; 2]>,
}

pub(super) struct Annals {
    next: EventId,
    /// The last is the year in hand.
    pub years: Vec<Census>,
    pub notes: BTreeMap<EventId, Note>,
    pub feuds: Feuds,
}

/// Whether someone is one of the author's own characters.
pub(super) fn is_written(view: View, person: CharacterId) -> bool {
    !view.roster().is_unwritten(person)
}

fn living_descendants(view: View, forebear: CharacterId) -> usize {
    let (mut found, mut waiting) = (Vec::new(), vec![forebear]);
    while let Some(parent) = waiting.pop() {
        for &child in view.lineage().of(parent).into_iter().flat_map(|own| &own.children) {
            if !found.contains(&child) {
                found.push(child);
                waiting.push(child);
            }
        }
    }
    found.into_iter().filter(|&person| is_living(view, person)).count()
}

fn own_interest(view: View, event: &Event) -> f64 {
    let (program, record) = (view.program, &event.detail);
    let stated = record.scene().map_or(0.0, |scene| program.scenes[scene].interest.to_f64());
    let news = record.labels.iter().filter_map(|label| program.vocabulary.secret(label.kind));
    let news = news.map(|secret| secret.news.to_f64()).fold(0.0, f64::max);
    match record.happening {
        _ if !record.authored || is_quiet(view, event) => 0.0,
        Happening::Story(interest) => interest.to_f64(),
        Happening::Backstory => INTEREST_OF_BACKSTORY,
        _ if stated > 0.0 => stated,
        _ if news >= NEWSWORTHY => INTEREST_OF_NEWS * news,
        _ => 0.0,
    }
}

/// An event in its own words.
pub(super) fn note_of(view: View, rules: &LivesRules, event: &Event, interest: f64) -> Note {
    let mut people = Vec::new();
    for person in event.actor.into_iter().chain(event.detail.binding.people()) {
        if person.is_person() && !people.contains(&person) {
            people.push(person);
        }
    }
    let deed = event.detail.labels.iter().find(|label| view.program.vocabulary.secret(label.kind).is_some());
    let sort = match deed {
        Some(deed) => view.program.vocabulary.kind(deed.kind).declared.name.text.clone(),
        None => event.detail.credit.as_ref().map(|credit| credit.id.clone()).unwrap_or_default(),
    };
    Note {
        year: rules.year_of(event.step),
        text: text_of(view, event).into_owned(),
        people,
        interest,
        sort,
        couple: None,
    }
}

impl Annals {
    pub fn new(world: &World) -> Self {
        let (view, year) = (world.view(), world.year().unwrap_or_default());
        let years = vec![Census { year, ..Census::default() }];
        Self { next: view.next_event(), years, notes: BTreeMap::new(), feuds: Feuds::new(view, year) }
    }

    /// Takes in what has happened since it last looked.
    pub fn observe(&mut self, world: &World) {
        let (view, Some(rules)) = (world.view(), &world.view().program.lives) else { return };
        for event in view.chronicle().from(self.next) {
            if let Some(note) = self.count(world, rules, event) {
                self.notes.insert(event.id, note);
            }
            self.feuds.observe(view, rules, event, &mut self.notes);
        }
        self.next = view.next_event();
        let year = rules.year_of(view.now());
        if let Some(census) = self.years.last_mut().filter(|census| census.year < year) {
            census.living = view.cast().filter(|&person| is_living(view, person) && !is_awaited(view, person)).count();
            self.feuds.review(view, census.year);
            self.years.push(Census { year, ..Census::default() });
        }
    }

    /// Adds an event to the year's figures, and gives a note of it if it is worth one.
    fn count(&mut self, world: &World, rules: &LivesRules, event: &Event) -> Option<Note> {
        let (view, census) = (world.view(), self.years.last_mut()?);
        let life = event.actor.and_then(|actor| view.lineage().of(actor));
        let name = |person| view.roster().name(person);
        let wedding =
            event.changes.iter().find(|change| change.key.kind == rules.married && change.after == Value::TRUE);
        match event.detail.happening {
            Happening::Arrival => {
                *if life?.parents.is_empty() { &mut census.arrivals } else { &mut census.births } += 1;
                return is_written(view, event.actor?).then(|| note_of(view, rules, event, INTEREST_OF_BACKSTORY));
            }
            Happening::Departure if !life?.end?.is_death => census.departures += 1,
            Happening::Death => {
                census.deaths += 1;
                let (dead, age) = (event.actor?, life?.end?.age);
                let descendants = living_descendants(view, dead);
                let interest = (1.0 + INTEREST_OF_A_DESCENDANT * descendants as f64).min(MOST_INTEREST_OF_A_DEATH);
                if let Some(cause) = event.causes.first().and_then(|cause| self.notes.get_mut(cause)) {
                    cause.interest += interest - 1.0;
                    return None;
                }
                let text = match descendants {
                    0 | 1 => world.phrase("history.died", &[&name(dead), &age]),
                    _ => world.phrase("history.died_leaving", &[&name(dead), &age, &descendants]),
                };
                return Some(Note {
                    text,
                    people: vec![dead],
                    sort: DEATH.to_owned(),
                    ..note_of(view, rules, event, interest)
                });
            }
            _ if let Some(wedding) = wedding => {
                census.marriages += 1;
                let couple = [wedding.key.first, wedding.key.second];
                let mut note = note_of(view, rules, event, own_interest(view, event).max(INTEREST_OF_A_MARRIAGE));
                // The words of a wedding are the same for everyone.
                if !event.detail.authored || matches!(event.detail.happening, Happening::Plot(_)) {
                    note.text = world.phrase("history.married", &[&name(couple[0]), &name(couple[1])]);
                }
                return Some(Note { people: couple.to_vec(), couple: Some(couple), ..note });
            }
            _ => {}
        }
        let interest = own_interest(view, event);
        (interest > 0.0).then(|| note_of(view, rules, event, interest))
    }
}
