//! Carries out commands. Every change to a world passes through here, so that a recording misses none.

use parlour_core::CharacterId;
use parlour_model::{Effect, Name, Who, limits};

use crate::{Choice, Command, Error, Event, EventKind, Incident, Move, Newcomer, World};

/// Vetoes in one call of [`World::step_with_veto`], after which nobody acts.
const MOST_VETOES: usize = 256;

impl World {
    /// Carries out a command, and returns those of the events that came of it which the game has subscribed to.
    ///
    /// A command that is refused changes nothing. After an [`Error::Fault`], what happened before the fault stands,
    /// and is in [`World::events`].
    pub fn execute(&mut self, command: Command) -> Result<Vec<Event>, Error> {
        let (mut first, mut events, is_said) =
            (self.next_event(), Vec::new(), matches!(command, Command::Say { .. } | Command::Converse { .. }));
        let mut gather = |world: &Self| {
            let is_reply = |event| is_said && EventKind::of(event) == EventKind::Chat;
            let wanted = world.remembered(first).filter(|event| world.is_wanted(event) || is_reply(event));
            events.extend(wanted.map(|event| world.event(event)));
            first = world.next_event();
        };
        // A long skip forgets its own start, and a game must not miss a death that it has asked to hear of.
        self.execute_watched(command, &mut |world| {
            if world.is_subscribed() {
                gather(world);
            }
        })?;
        gather(self);
        Ok(events)
    }

    /// Like [`World::execute`], but puts nothing into words, which saves time when nobody is reading.
    /// [`World::events`] can tell what happened later, and it reads as it would have at the time.
    pub fn execute_quietly(&mut self, command: Command) -> Result<(), Error> {
        self.execute_watched(command, &mut |_| {})
    }

    /// `watch` sees the world after each step that is skipped, or is part of a history.
    pub(crate) fn execute_watched(&mut self, command: Command, watch: &mut dyn FnMut(&Self)) -> Result<(), Error> {
        let checkpoint = self.view().checkpoint();
        let mut done = self.obey(&command, watch);
        if matches!(command, Command::StartRecording {} | Command::Replay { .. }) {
            // Neither is part of a recording, though what a replay plays is.
            return done;
        } else if matches!(done, Ok(()) | Err(Error::Fault(_))) {
            let settled = self.simulation.settle_fates();
            done = done.and(self.checked(settled));
        }
        self.update_glossary();
        // A reload begins a new count, and has checked it.
        if done.is_ok() && !matches!(command, Command::Reload { .. }) {
            done = self.checked(self.view().overrun_since(checkpoint));
        }
        if matches!(done, Ok(()) | Err(Error::Fault(_))) {
            self.note(command);
        }
        done
    }

    /// Plays one turn, in which the next character who wants something acts.
    pub fn step(&mut self) -> Result<Vec<Event>, Error> {
        self.execute(Command::Step {})
    }

    /// Plays one turn, and asks `allow` before the action applies. If it says no, the next best is offered.
    ///
    /// After 256 refusals, nobody acts.
    pub fn step_with_veto(&mut self, mut allow: impl FnMut(&Choice) -> bool) -> Result<Vec<Event>, Error> {
        for _ in 0..MOST_VETOES {
            match self.upcoming()?.filter(|choice| !allow(choice)) {
                Some(refused) => self.veto(&refused.exchange, &refused.actor, &refused.target)?,
                None => return self.step(),
            }
        }
        self.wait()
    }

    /// Rules an exchange out for the next turn. [`World::upcoming`] tells what would happen instead.
    pub fn veto(&mut self, exchange: &str, actor: &str, target: &str) -> Result<(), Error> {
        self.execute(Command::Veto(Move::new(exchange, actor, target))).map(drop)
    }

    /// Plays one turn in which `actor` does an exchange, wanted or not. For an action on oneself, `target` is `actor`.
    ///
    /// The other answers by their own rules. If the exchange is not possible, the error says why.
    pub fn perform(&mut self, exchange: &str, actor: &str, target: &str) -> Result<Vec<Event>, Error> {
        self.execute(Command::Perform(Move::new(exchange, actor, target)))
    }

    /// Plays one turn in which nobody acts. Triggers still fire, and statuses still run out.
    pub fn wait(&mut self) -> Result<Vec<Event>, Error> {
        self.execute(Command::Wait {})
    }

    /// Adds an event of the game's own. It takes no turn: triggers see it as `just now` in the next.
    pub fn raise(&mut self, incident: Incident) -> Result<Vec<Event>, Error> {
        self.execute(Command::Raise(incident))
    }

    /// Changes facts, pinned or not, as in `trust(Tom, Mara) += 10, not friends(Tom, Odo)`. It takes no turn.
    pub fn set(&mut self, effects: &str) -> Result<Vec<Event>, Error> {
        self.execute(Command::Set { effects: effects.to_owned() })
    }

    /// Like [`World::set`], and then neither a rule nor time can change those facts.
    pub fn pin(&mut self, effects: &str) -> Result<Vec<Event>, Error> {
        self.execute(Command::Pin { effects: effects.to_owned() })
    }

    /// Lets a pinned fact change again. A status starts its usual time from here.
    pub fn unpin(&mut self, fact: &str) -> Result<(), Error> {
        self.execute(Command::Unpin { fact: fact.to_owned() }).map(drop)
    }

    /// Sets what a character shows, such as `[("distress", 0.7)]`, until it is set again. An empty list is a blank face.
    pub fn express(&mut self, character: &str, emotions: &[(&str, f64)]) -> Result<Vec<Event>, Error> {
        let emotions = Some(emotions.iter().map(|&(name, intensity)| (name.to_owned(), intensity)).collect());
        self.execute(Command::Express { character: character.to_owned(), emotions })
    }

    /// Undoes [`World::express`], so that the character shows what they feel.
    pub fn stop_expressing(&mut self, character: &str) -> Result<Vec<Event>, Error> {
        self.execute(Command::Express { character: character.to_owned(), emotions: None })
    }

    /// Has a character read an item, or something on a topic or from a source, or with `None` the news. It takes no turn.
    pub fn read(&mut self, character: &str, subject: Option<&str>) -> Result<Vec<Event>, Error> {
        self.execute(Command::Read { character: character.to_owned(), subject: subject.map(str::to_owned) })
    }

    /// Has some characters discuss a topic or an item. It takes no turn.
    pub fn discuss(&mut self, subject: &str, participants: &[&str], rounds: u32) -> Result<Vec<Event>, Error> {
        let participants = participants.iter().map(|&id| id.to_owned()).collect();
        self.execute(Command::Discuss { subject: subject.to_owned(), participants, rounds })
    }

    /// Hands a character to a player, or back. A player's character acts only through [`World::perform`].
    pub fn set_player(&mut self, character: &str, player: bool) -> Result<(), Error> {
        self.execute(Command::SetPlayer { character: character.to_owned(), player }).map(drop)
    }

    /// Off stage, a character takes no part in exchanges, but rules still count them and others can speak of them.
    pub fn set_offstage(&mut self, character: &str, offstage: bool) -> Result<(), Error> {
        self.execute(Command::SetOffstage { character: character.to_owned(), offstage }).map(drop)
    }

    /// Adds a character, who acts from the next round on.
    pub fn add(&mut self, newcomer: Newcomer) -> Result<Vec<Event>, Error> {
        self.execute(Command::Add(newcomer))
    }

    /// Takes a character out for good, with their facts. Past events still name them, and others still remember them.
    pub fn remove(&mut self, character: &str) -> Result<Vec<Event>, Error> {
        self.execute(Command::Remove { character: character.to_owned() })
    }

    fn obey(&mut self, command: &Command, watch: &mut dyn FnMut(&Self)) -> Result<(), Error> {
        let done = match command {
            Command::Perform(_)
            | Command::Answer { .. }
            | Command::SetLead { .. }
            | Command::Say { .. }
            | Command::Converse { .. }
            | Command::Ask { .. }
            | Command::AskWhere { .. }
                if self.view().course().ending.is_some() =>
            {
                return Err(Error::Request("the story has ended".to_owned()));
            }
            Command::Step {} => self.simulation.step().map(drop),
            Command::Wait {} => self.simulation.perform(None).map(drop),
            Command::Perform(Move { exchange, actor, target }) => {
                let plan =
                    self.simulation.decider().plan(self.find_move(exchange, actor, target)?).map_err(Error::request)?;
                let Some(plan) = plan else { return Err(Error::Request(self.why_not(exchange, actor, target)?.text)) };
                self.simulation.perform(Some(&plan)).map(drop)
            }
            Command::Veto(Move { exchange, actor, target }) => {
                return self.find_move(exchange, actor, target).map(|made| self.simulation.veto(made));
            }
            Command::Raise(incident) => return self.raise_now(incident),
            Command::Set { effects } | Command::Pin { effects } => {
                let effects = self.find_effects(effects)?;
                self.refuse_barred_courting(&effects)?;
                self.simulation.change(&effects, matches!(command, Command::Pin { .. }))
            }
            Command::Unpin { fact } => self.find_fact(fact).map(|key| self.simulation.unpin(key))?,
            Command::SetPlayer { character, player } => {
                return self.find_character(character).map(|found| self.simulation.set_player(found, *player));
            }
            Command::SetAnswering { character, answering } => {
                return self.find_character(character).map(|found| self.simulation.set_answering(found, *answering));
            }
            Command::SetLead { character } => return self.set_lead_now(character),
            Command::Answer { character, response } => return self.answer_now(character, response),
            Command::SetOffstage { character, offstage } => {
                return self.find_character(character).map(|found| self.simulation.set_offstage(found, *offstage));
            }
            Command::Express { character, emotions } => return self.express_now(character, emotions.as_ref()),
            Command::Plant { fact, hearer, teller } => return self.plant_now(fact, hearer, teller.as_deref()),
            Command::Ask { asker, asked, about } => return self.ask_now(asker, asked, about),
            Command::AskWhere { asker, asked, who, when } => return self.ask_where_now(asker, asked, who, *when),
            Command::Forget { character, about, from, until } => {
                return self.forget_now(character, about.as_deref(), (*from, *until));
            }
            Command::Say { speaker, listener, text } => return self.say_now([speaker, listener], Some(text), None),
            Command::Converse { speaker, listener, remark, text } => {
                return self.say_now([speaker, listener], text.as_deref(), Some(remark));
            }
            Command::Authorise { character, teacher } => return self.authorise_now(character, *teacher),
            Command::Demonstrate { teacher, task } => return self.demonstrate_now(teacher, task),
            Command::Conclude { teacher } => return self.conclude_now(teacher),
            Command::Correct { teacher, pupil, reply, when } => {
                return self.correct_now(teacher, pupil, reply, when.as_deref());
            }
            Command::Read { character, subject } => return self.read_now(character, subject.as_deref()),
            Command::Discuss { subject, participants, rounds } => {
                return self.discuss_now(subject, participants, *rounds);
            }
            Command::Order { character, order } => return self.order_now(character, order),
            Command::SetNavigation { host } => self.town().map(drop).map(|()| self.simulation.set_hosted(*host))?,
            Command::Report { errand, outcome } => return self.report_now(*errand, *outcome),
            Command::Place { character, x, y } => return self.place_now(character, (*x, *y)),
            Command::SetNear { character, near } => return self.set_near_now(character, near.as_deref()),
            Command::SetFar { characters, far } => return self.set_far_now(characters, *far),
            Command::SetImportant { characters, important } => return self.set_important_now(characters, *important),
            Command::Add(newcomer) => return self.add_now(newcomer),
            Command::AddThing(thing) => return self.add_thing_now(thing),
            Command::Remove { character } => {
                self.find_character(character).map(|found| self.simulation.remove(found, None))?
            }
            Command::Reload { files } => return self.reload_now(files).map(drop),
            Command::TakeSpace {} => self.simulation.take_space(),
            Command::Locate(locations) => return self.locate_now(locations),
            Command::Build { cells, tile } => return self.build_now(cells, *tile),
            Command::AddPlace(place) => return self.add_place_now(place),
            Command::GivePlace { place, characters } => return self.give_place_now(place, characters),
            Command::SetBudget { work } => {
                self.simulation.set_budget(Some(*work).filter(|&work| work > 0));
                Ok(())
            }
            Command::Skip(time) => return self.skip_now(*time, watch),
            Command::PlayHistory { years } => return self.play_history_now(*years, watch),
            Command::Subscribe { kinds } => {
                self.subscribe_now(kinds.as_deref());
                Ok(())
            }
            Command::StartRecording {} => {
                self.start_recording();
                Ok(())
            }
            Command::Replay { recording } => return self.replay_text(recording),
        };
        self.checked(done)
    }

    pub(crate) fn find_effects(&self, text: &str) -> Result<Vec<Effect>, Error> {
        let effects = self.glossary().effects(text).map_err(Error::request)?;
        let scores = effects.iter().flat_map(|effect| &effect.terms).map(|(score, _)| score);
        let facts = effects.iter().map(|effect| &effect.fact).chain(scores);
        self.all_present(facts.flat_map(|fact| &fact.people)).map(|()| effects)
    }

    pub(crate) fn all_present<'a>(&self, mut people: impl Iterator<Item = &'a Who>) -> Result<(), Error> {
        people.try_for_each(|who| {
            let Who::Character(Name { text: id, .. }) = who else { return Ok(()) };
            let nature = self.view().roster().find_named(id).map(CharacterId::nature);
            self.find_as(nature.unwrap_or_default(), id).map(drop)
        })
    }

    /// Someone's parents, each once, and whose household they join.
    fn find_family(
        &self,
        Newcomer { parents, lives_with, .. }: &Newcomer,
    ) -> Result<(Vec<CharacterId>, Option<CharacterId>), Error> {
        let parents = self.find_characters(parents)?;
        if parents.len() > limits::PARENTS || (1..parents.len()).any(|at| parents[..at].contains(&parents[at])) {
            return Err(Error::Request(format!("name each parent once, and {} at most", limits::PARENTS)));
        } else if !parents.is_empty() && self.simulation.program().fates.parent.is_none() {
            let help = "add `edition 0.2` under `world`, or declare `directed trait parent`";
            return Err(Error::Request(format!("this world has no fact `parent(x, y)`; {help}")));
        }
        let host = lives_with.as_deref().map(|id| self.find_character(id)).transpose()?.or(parents.first().copied());
        Ok((parents, host))
    }

    /// A released world may give a character the id of a thing or a place, which it can never mistake for one.
    fn is_taken(&self, id: &str) -> bool {
        let is_current = self.simulation.program().model.is_current();
        self.view().roster().find_named(id).is_some_and(|named| named.is_person() || is_current)
    }

    fn add_now(&mut self, newcomer @ Newcomer { id, name, pronouns, template, .. }: &Newcomer) -> Result<(), Error> {
        let (parents, host) = self.find_family(newcomer)?;
        let model = &self.simulation.program().model;
        let known = |what, wanted: &Option<String>, names: Vec<&Name>| match wanted {
            Some(wanted) if !names.iter().any(|name| name.text == *wanted) => {
                Err(Error::unknown(what, wanted, names.iter().map(|name| &*name.text)))
            }
            _ => Ok(()),
        };
        known("set of pronouns", pronouns, model.pronouns.iter().map(|set| &set.name).collect())?;
        known("template", template, model.population.archetypes.iter().map(|each| &each.name).collect())?;
        if id.trim().is_empty() {
            return Err(Error::Request("a character needs an id".to_owned()));
        } else if self.view().cast().len() >= limits::CAST {
            return Err(Error::Request(format!("a world may have {} characters at most", limits::CAST)));
        } else if self.is_taken(id) || model.current_name(parlour_model::Renamed::Character, id) != id {
            return Err(Error::Request(format!("`{id}` is or was someone else's id, and ids are never used again")));
        }
        if let Some(problem) = self.simulation.program().refusal(self.view().cast().len() + 1) {
            return Err(Error::request(problem));
        }
        // A copy to go back to costs as much as the whole cast, and so is kept only if it may be needed.
        let (before, checkpoint) =
            (self.simulation.is_nearly_full().then(|| self.simulation.clone()), self.view().checkpoint());
        let (called, pronouns, template) = (name.as_ref().unwrap_or(id), pronouns.as_deref(), template.as_deref());
        let added = self.simulation.add(parlour_sim::Newcomer { id, called, pronouns, template }, &parents, host);
        let added = added.and(self.view().overrun_since(checkpoint));
        if let (Err(problem), Some(before)) = (&added, before) {
            self.simulation = before;
            return Err(Error::request(problem.clone()));
        }

        self.checked(added)
    }
}
