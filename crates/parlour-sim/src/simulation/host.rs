//! What a game can do to a world besides stepping it. None of it takes a turn.

use std::sync::Arc;

use parlour_core::{CharacterId, EventId, Key, Particulars, Step};

use parlour_model::{self as model, Effect, Emotion, Link, Number, Operation, Problem, narration};
use parlour_rules::Binding;

use super::{Simulation, commit};
use crate::circumstances::{Circumstances, roles_of_fact};
use crate::commit::{Commit, Occasion};
use crate::decision::Move;
use crate::layers::chat::{self, Chat, Pair};
use crate::layers::knowledge::{Question, Scope, Speech};
use crate::layers::life::Report;
use crate::layers::{emotion, knowledge, opinions};
use crate::program::{Assertion, PlanStep, Subject, Write};
use crate::record::{Credit, Gist, Happening};
use crate::view::View;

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

/// The effects name characters and no roles.
fn bind(view: View, effects: &[Effect]) -> Result<Vec<(Key, Operation)>, Problem> {
    Ok(Write::all_bound(&Write::all(effects, &view.scope(), 0)?, view, &Binding::EMPTY))
}

impl Simulation {
    pub(super) fn with_commit(&mut self, work: impl FnOnce(&mut Commit)) -> Result<(), Problem> {
        let mut commit = self.commit();
        work(&mut commit);
        commit.finish()
    }

    /// The first fact that some effects would make so against the rule that no child and no close kin may court.
    pub fn barred_courting(&self, effects: &[Effect]) -> Result<Option<Key>, Problem> {
        let is_barred =
            |&(key, operation): &(Key, Operation)| crate::lives::is_courting_barred(self.view(), key, operation);
        Ok(bind(self.view(), effects)?.into_iter().find(is_barred).map(|(key, _)| key))
    }

    /// Lets so many threads share a city's decisions.
    pub fn set_threads(&mut self, count: usize) {
        self.schedule.set_threads(count);
    }

    pub fn set_player(&mut self, character: CharacterId, is_player: bool) {
        self.shared.store.facts.roster.set_player(character, is_player);
        self.shared.store.trigger_matches.stir();
    }

    pub fn set_offstage(&mut self, character: CharacterId, is_offstage: bool) {
        self.commit().set_offstage(character, is_offstage);
    }

    /// Rules a move out for the next turn.
    pub fn veto(&mut self, made: Move) {
        self.exchanges.veto(made);
    }

    /// Changes facts from outside, as an event of its own, pinned or not.
    ///
    /// With `pin`, no rule and no lapse of time can then change those facts.
    pub fn change(&mut self, effects: &[Effect], pin: bool) -> Result<(), Problem> {
        let (writes, vocabulary, mut held) = (bind(self.view(), effects)?, &self.program.vocabulary, Vec::new());
        for &(key, _) in writes.iter().filter(|(key, _)| !vocabulary.kind(key.kind).is_label()) {
            vocabulary.filings(key, |key| {
                if self.shared.store.pinned.remove(&key) || pin {
                    held.push(key);
                }
            });
        }
        self.commit().happen(Occasion {
            writes,
            ..Occasion::new(Happening::Change, Binding::EMPTY, Gist::phrase(narration::CHANGE))
        });
        for key in held {
            self.shared.store.pin(&self.program, key);
        }
        self.commit().finish()
    }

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
        self.with_commit(|commit| knowledge::ask(commit, asker, asked, question, None))
    }

    pub fn speak(&mut self, pair: [CharacterId; 2], speech: Speech) -> Result<(), Problem> {
        self.with_commit(|commit| knowledge::speak(commit, pair, speech))
    }

    pub fn forget(&mut self, person: CharacterId, scope: Scope) -> Result<(), Problem> {
        self.with_commit(|commit| knowledge::forget(commit, person, scope))
    }

    pub fn unpin(&mut self, key: Key) -> Result<(), Problem> {
        self.shared.store.unpin(&self.program, key);
        self.commit().finish()
    }

    /// Sets what someone shows, whatever they feel, until it is set again. With `None` they show what they feel.
    pub fn express(&mut self, person: CharacterId, face: Option<&[(Emotion, Number)]>) -> Result<(), Problem> {
        let Some(rules) = emotion::rules(&self.program) else { return Ok(()) };
        let keys = || rules.shows.iter().map(|&kind| Key::personal(kind, person));
        for key in keys() {
            self.shared.store.unpin(&self.program, key);
        }
        let mut commit = commit!(self);
        commit.record_all(emotion::put_on(commit.view(), person, face));
        for key in keys().filter(|_| face.is_some()) {
            self.shared.store.pin(&self.program, key);
        }
        self.commit().finish()
    }

    /// With no subject it is the news.
    pub fn have_read(&mut self, reader: CharacterId, subject: Option<Subject>) -> Result<(), Problem> {
        self.with_commit(|commit| commit.record_all(opinions::read_about(commit.view(), reader, subject, None)))
    }

    /// The subject is a topic or an item.
    pub fn have_discuss(&mut self, subject: Subject, people: &[CharacterId], rounds: u32) -> Result<(), Problem> {
        self.with_commit(|commit| opinions::discuss(commit, subject, people, rounds, None))
    }

    /// The steps are given last first. The order takes the place of any that they already have.
    pub fn order(
        &mut self,
        person: CharacterId,
        steps: Vec<PlanStep>,
        other: Option<CharacterId>,
    ) -> Result<(), Problem> {
        self.with_turn(person, |turn| turn.take_order(steps, other));
        self.commit().finish()
    }

    /// Has the host move people and carry out their actions, or hands that back.
    pub fn set_hosted(&mut self, hosted: bool) -> Result<(), Problem> {
        if self.life.set_hosted(hosted) {
            for person in self.view().roster().cast().to_vec() {
                self.with_turn(person, |turn| turn.begin_again());
            }
        }
        self.commit().finish()
    }

    /// Says whether there was such an errand.
    pub fn report(&mut self, errand: u64, report: Report) -> bool {
        self.life.report(errand, report)
    }

    /// With `None`, the map decides again.
    pub fn set_near(&mut self, person: CharacterId, near: Option<Vec<CharacterId>>) {
        self.commit().set_near(person, near);
    }

    pub fn set_unwanted_events(&mut self, bits: u64) {
        self.shared.unwanted_events = bits;
    }

    pub fn chat_mut(&mut self) -> &mut Chat {
        &mut self.chat
    }

    /// Puts something that was said, and its reply, in the chronicle. Its tags are for its first line.
    pub fn record_chat(
        &mut self,
        pair: Pair,
        lines: [&str; 2],
        tags: Vec<String>,
        cause: Option<EventId>,
    ) -> Result<(), Problem> {
        let mut commit = commit!(self);
        let event = commit.record(Occasion { causes: Vec::from_iter(cause), ..chat::occasion(pair, lines, tags) });
        self.life.converse(&mut commit, event);
        commit.finish()
    }

    /// Someone who may no longer teach drops what they were showing.
    pub fn authorise(&mut self, person: CharacterId, is_teacher: bool) {
        self.chat.authorise(person, is_teacher);
        if !is_teacher {
            self.life.drop_demonstrations(person);
        }
    }

    pub fn demonstrate(&mut self, teacher: CharacterId, task: &str) -> Result<(), String> {
        self.life.demonstrate(View::new(&self.program, &self.shared), teacher, task)
    }

    pub fn conclude_demonstration(&mut self, teacher: CharacterId) -> Result<(), String> {
        self.life.conclude_demonstration(teacher)
    }
}
