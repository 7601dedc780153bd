//! What each layer does as people arrive and leave. It costs the same however many others there are.

use parlour_core::{Cause, CharacterId, EventId, Key, Step, Value, Viewpoint};
use parlour_model::{Edition, Link, Operation, Problem, narration};
use parlour_rules::{Binding, Evidence};

use super::start::first_impressions;
use super::{Simulation, commit};
use crate::cast::{self, Newcomer};
use crate::commit::{Firing, Occasion};
use crate::layers::emotion;
use crate::layers::lives::{self, Arrival};
use crate::layers::opinions::Grouping;
use crate::program::LivesRules;
use crate::record::{Gist, Happening};
use crate::shared::Store;
use crate::text;

impl Simulation {
    /// Gives some people, who are in order, their place in each layer.
    pub(super) fn arrive(&mut self, people: &[CharacterId], grouping: Grouping, lives_with: Option<CharacterId>) {
        let mut commit = commit!(self);
        self.opinions.arrive(&mut commit, people, grouping);
        self.life.arrive(&mut commit, &mut self.learning, people, lives_with);
        commit.give(self.learning.arrive(commit.view(), people));
    }

    /// Whether one more person could well give a trigger too many ways to fill its roles.
    pub fn is_nearly_full(&self) -> bool {
        self.shared.store.trigger_matches.is_near_the_limit()
    }

    /// Adds a character, with the facts that their template draws. [`Program::refusal`](crate::Program::refusal) says
    /// beforehand whether there is room.
    pub fn add(
        &mut self,
        newcomer: Newcomer,
        parents: &[CharacterId],
        lives_with: Option<CharacterId>,
    ) -> Result<(), Problem> {
        let (model, store) = (&self.program.model, &mut self.shared.store);
        let person = cast::add(model, &mut store.facts.roster, newcomer);
        let indexed = store.arrive(person).map_err(|overrun| self.program.exploded(overrun));
        let (view, program) = (self.view(), &self.program);
        let mut drawn = cast::drawn_for((&program.model, &program.vocabulary), view.roster(), person, view.seed());
        drawn.extend(lives::inborn(view, person, parents));
        let writes = drawn.into_iter().map(|(key, operation, _)| (key, operation)).collect();
        self.welcome(Arrival { person, parents: parents.to_vec(), cause: None }, writes, lives_with);
        indexed.and(self.commit().finish())
    }

    /// The event in which someone who is on the roster is born or arrives, and their place in each layer.
    fn welcome(
        &mut self,
        Arrival { person, parents, cause }: Arrival,
        mut writes: Vec<(Key, Operation)>,
        lives_with: Option<CharacterId>,
    ) {
        let mut commit = commit!(self);
        if commit.view().space().is_hosts() {
            commit.open_map();
            if let Some(host) = lives_with {
                commit.move_in_with(person, host);
            }
        }
        self.schedule.arrive(commit.view(), person);
        self.forgetting.allow_for_cast(commit.view());

        let (view, program) = (commit.view(), commit.program);
        if let Some(kind) = program.fates.parent {
            writes.extend(parents.iter().map(|&first| (Key { kind, first, second: person }, Operation::START)));
        }
        if let Some((rules, host)) = program.lives.as_ref().zip(lives_with) {
            writes.extend(lives::moving(view, rules, person, Some(host)));
        }
        let arrival = Occasion::new(Happening::Arrival, Binding::of([person]), text::arrival(view, &parents));
        commit.happen(Occasion { writes, causes: Vec::from_iter(cause), ..arrival });
        lives::arrive(&mut commit, &[person]);
        commit.give(first_impressions(commit.view(), Some(person)));
        commit.give(emotion::resting_mood(commit.view(), person));
        if program.model.settings.edition >= Edition::V0_2 {
            self.arrive(&[person], Grouping::Nearest, lives_with);
        } else {
            // In release 0.1 an arrival went through the whole cast, and that is part of its stories.
            self.arrive(&[person], Grouping::Afresh, lives_with);
            let mut commit = commit!(self);
            commit.give(self.learning.arrive(commit.view(), commit.view().roster().cast()));
        }
    }

    /// Once an hour, birthdays are kept and the yearly chances are tried.
    pub(super) fn grow_older(&mut self, next: Step) -> Result<Vec<Firing>, Problem> {
        let (view, Some(&LivesRules { hour, year, .. })) = (self.view(), self.program.lives.as_ref()) else {
            return Ok(Vec::new());
        };
        if view.now() / hour == next / hour {
            return Ok(Vec::new());
        }
        let [before, date] = [next - hour, next].map(|step| view.era().map_or(step, |era| era.date_of(step)));
        let mut commit = commit!(self);
        lives::keep_birthdays(&mut commit, date);
        commit.fire_yearly((date - before) as f64 / year as f64)
    }

    /// Tells the layers of those whom scenes have brought into the world, of new kin, and of those who have moved house.
    pub(super) fn settle_lives(&mut self) {
        let (arrived, moved) =
            (std::mem::take(&mut self.shared.store.arrived), std::mem::take(&mut self.shared.store.moved));
        // The ties of those who have no biography yet are taken in as they get one.
        lives::settle_kin(&mut commit!(self));
        for arrival in arrived {
            let host =
                moved.iter().rfind(|own| own.0 == arrival.person).map_or(arrival.parents.last().copied(), |own| own.1);
            self.commit().set_offstage(arrival.person, false);
            self.welcome(arrival, Vec::new(), host);
        }
        for (mover, host) in moved.into_iter().filter(|_| self.program.town.is_some()) {
            self.life.rehouse(self.shared.view(&self.program), mover, host);
        }
    }

    /// Tells the layers of objects that have changed hands and of those who have been born or died, and takes out those who
    /// are `gone`. It must end every step and command.
    pub fn settle_fates(&mut self) -> Result<(), Problem> {
        let Store { fated, handed, kindred, arrived, moved, .. } = &self.shared.store;
        if fated.is_empty() && handed.is_empty() && kindred.is_empty() && arrived.is_empty() && moved.is_empty() {
            return Ok(());
        }
        self.settle_lives();
        while let Some(person) = self.shared.store.handed.pop() {
            if let Some(town) =
                self.program.town.as_ref().filter(|_| person.is_person() && self.view().roster().is_present(person))
            {
                self.life.match_holdings(self.shared.view(&self.program), town, person, false);
                self.with_turn(person, |turn| turn.show_holdings());
            }
        }
        while !self.shared.store.fated.is_empty() {
            let person = self.shared.store.fated.remove(0);
            if self.view().roster().is_present(person) {
                lives::note_fate(&mut commit!(self), person, false);
            }
            let view = self.view();
            let gone = self.program.fates.gone.and_then(|gone| Evidence::of(view.facts(), Key::personal(gone, person)));
            if let Some(gone) = gone.filter(|gone| gone.value == Value::TRUE) {
                if person.is_person() {
                    self.remove(person, gone.cause.event())?
                } else {
                    self.remove_thing(person, gone.cause)?
                }
            } else if view.is_dead(person) {
                self.with_turn(person, |turn| turn.drop_everything());
            }
        }
        self.commit().finish()
    }

    /// The past and people's beliefs still name it.
    fn remove_thing(&mut self, thing: CharacterId, cause: Cause) -> Result<(), Problem> {
        let mut commit = commit!(self);
        for link in Link::TO_THINGS {
            let declared = commit.program.vocabulary.link_key(link, thing, thing).filter(|key| !key.second.is_named());
            for (kind, holder) in declared.map_or(Vec::new(), |key| commit.view().facts().holders(key.kind).to_vec()) {
                commit.write(Key::personal(kind, holder), Operation::End, cause);
            }
        }
        self.shared.store.depart(&self.program, thing).map_err(|overrun| self.program.exploded(overrun))
    }

    /// Takes a character out for good, with their facts. The past still names them, and so do others' beliefs.
    pub fn remove(&mut self, leaver: CharacterId, cause: Option<EventId>) -> Result<(), Problem> {
        let mut commit = commit!(self);
        self.plots.depart(&mut commit, leaver);
        lives::note_fate(&mut commit, leaver, true);
        let phrase = if commit.view().is_dead(leaver) { narration::LAID_TO_REST } else { narration::DEPARTURE };
        let departure = Occasion::new(Happening::Departure, Binding::of([leaver]), Gist::phrase(phrase));
        commit.happen(Occasion { causes: Vec::from_iter(cause), ..departure });
        self.schedule.depart(commit.view(), leaver);
        self.exchanges.depart(leaver);
        self.opinions.depart(commit.view(), leaver);
        self.life.depart(&mut commit, leaver);
        commit.take_off_map(leaver, false);
        commit.alter_space(|space| space.take_places_back(leaver));
        self.learning.depart(commit.view(), leaver);
        crate::layers::knowledge::end_trail(&mut commit, leaver);
        commit.knowledge().depart(leaver);
        self.stories.depart(leaver);
        self.chat.depart(leaver);
        self.prompts.depart(leaver);
        if self.view().important().contains(&leaver) {
            self.set_important(leaver, false);
        }
        self.shared.store.depart(&self.program, leaver).map_err(|overrun| self.program.exploded(overrun))
    }
}
