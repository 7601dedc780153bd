//! The host's own events and things, and what it has people hear, ask and forget. None of it takes a turn.

use std::sync::Arc;

use parlour_core::{CharacterId, EventId, Key, Particulars, Step};
use parlour_model::{self as model, Effect, Link, Operation, Problem, narration};
use parlour_rules::Binding;

use super::Simulation;
use super::host::bind;
use crate::circumstances::{Circumstances, roles_of_fact};
use crate::commit::Occasion;
use crate::layers::knowledge::{self, Question, Scope};
use crate::program::Assertion;
use crate::record::{Credit, Gist, Happening};

/// An event of the host's own, which bears one label.
pub struct Incident<'a> {
    pub label: Key,
    /// Their place is the event's, whether or not the label declares one.
    pub particulars: Particulars,
    pub guise: Option<CharacterId>,
    pub witnesses: Vec<CharacterId>,
    pub glimpsers: Vec<CharacterId>,
    pub effects: &'a [Effect],
    pub text: Option<&'a str>,
    pub cause: Option<EventId>,
    /// A step that has passed.
    pub happened: Option<Step>,
}

impl Simulation {
    pub fn raise(&mut self, incident: Incident) -> Result<(), Problem> {
        let Incident { label, mut particulars, guise, witnesses, glimpsers, effects, text, cause, happened } = incident;
        let (view, vocabulary) = (self.view(), &self.program.vocabulary);
        let (name, targets) = (&vocabulary.kind(label.kind).declared.name, usize::from(label.second.is_named()));
        let scene = self.program.label_scenes.get(&(label.kind, targets)).copied().filter(|_| text.is_none());
        let principals = Binding::of([label.first, label.second]);
        let mut occasion = Occasion {
            scene,
            credit: scene.is_none().then(|| Arc::new(Credit { name: name.text.clone(), ..Credit::default() })),
            witnesses,
            glimpsers,
            text: text.map(str::to_owned),
            causes: Vec::from_iter(cause),
            circumstances: Circumstances { happened, ..Circumstances::default() },
            ..Occasion::new(
                Happening::Raised,
                principals,
                Gist::naming([narration::ALONE, narration::ACCEPTED][targets], label.kind),
            )
        };
        occasion.place = particulars.place().or_else(|| occasion.where_it_happens(view));
        particulars.0[Particulars::PLACE] = occasion.place.unwrap_or(CharacterId::NOBODY);
        occasion.binding = roles_of_fact(vocabulary, label, targets + 1, particulars);
        let guise = vocabulary.guise_of_deed().zip(guise).map(|(kind, second)| Key { kind, second, ..label });
        let marks = [label].into_iter().chain(vocabulary.particular_keys(label, particulars)).chain(guise);
        occasion.writes = marks.map(|key| (key, Operation::START)).chain(bind(view, effects)?).collect();
        self.with_commit(|commit| _ = commit.happen(occasion))
    }

    /// A thing like another, with its id and perhaps its name. Whoever is given it has it and owns it.
    pub fn add_thing(
        &mut self,
        like: CharacterId,
        names: [Option<&str>; 2],
        holder: Option<CharacterId>,
    ) -> Result<(), Problem> {
        self.with_commit(|commit| {
            let (thing, vocabulary) = (commit.make_thing(like, names), &commit.program.vocabulary);
            let Some(holder) = holder else { return };
            let links = [Link::Has, Link::Owns].into_iter().filter_map(|link| vocabulary.link_key(link, holder, thing));
            commit.happen(Occasion {
                writes: links.map(|key| (key, Operation::START)).collect(),
                ..Occasion::new(Happening::Change, Binding::of([holder]), Gist::phrase(narration::CHANGE))
            });
        })
    }

    /// Has someone hear that a thing is so, from another or from nobody in particular.
    pub fn plant(
        &mut self,
        written: &model::Assertion,
        hearer: CharacterId,
        teller: Option<CharacterId>,
    ) -> Result<(), Problem> {
        let program = &*self.program;
        let assertion = Assertion::new(written, &self.view().scope(), (&program.model, &program.vocabulary))?;
        self.with_commit(|commit| knowledge::plant(commit, &assertion, hearer, teller))
    }

    /// Someone who is asked tells the best news that they have for the asker, of some person or of anyone.
    pub fn share_news(&mut self, me: CharacterId, asker: CharacterId, of: Option<CharacterId>) -> Result<(), Problem> {
        self.with_commit(|commit| knowledge::share_news(commit, me, asker, of))
    }

    pub fn ask(&mut self, asker: CharacterId, asked: CharacterId, question: Question) -> Result<(), Problem> {
        self.with_commit(|commit| knowledge::ask(commit, asker, asked, question))
    }

    pub fn forget(&mut self, person: CharacterId, scope: Scope) -> Result<(), Problem> {
        self.with_commit(|commit| knowledge::forget(commit, person, scope))
    }
}
