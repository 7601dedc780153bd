//! A game in progress, and what each request does to it.

mod answering;
mod talking;
mod telling;

use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

use parlour::{Bundle, Choice, Command, EventKind, Goal, Migration, Move, Offer, Prompt, Question, World};

use super::help::HELP;
use super::progress::{show_chapter, show_commitments, show_goal};
use super::words::Request;
use super::{about, prompts, surroundings};
use crate::failure::{Failure, Outcome};
use crate::output::{BOLD, DIM, Output, PLAIN};
use crate::view::story::{self, Calendar, Storyteller, heading, name};
use crate::view::{hearsay, reasons};
use crate::{moments, reach};

const UNDO_DEPTH: usize = 100;
/// With no one named, the list of options is cut to this many, and to `EACH_PERSON` for any one target.
const SHORT_LIST: usize = 9;
const EACH_PERSON: usize = 2;
/// In real time.
const TURNS_A_DAY: u32 = 144;

/// All that `undo` puts back.
#[derive(Clone)]
struct Position {
    world: World,
    won: BTreeSet<String>,
    /// What a bare `why` asks about.
    last_exchange: Option<u64>,
    calendar: Calendar,
    /// The source that the world was last given.
    source: Rc<Bundle>,
}

pub struct Game {
    now: Position,
    before: VecDeque<Position>,
    pub player: String,
    others: u32,
    /// Whose moves the player is making, in a chapter where they move everyone.
    mover: Option<String>,
    teller: Storyteller,
    listed: Vec<Choice>,
    asked: Option<Question>,
    /// Who was last spoken to.
    listener: Option<String>,
    /// The moves of a conversation, if those are what was last listed.
    offers: Vec<Offer>,
}

fn refuse<T>(message: impl Into<String>) -> Outcome<T> {
    Err(Failure::Message(message.into()))
}

fn ask_for_a_number(world: &World, prompt: &Prompt) -> Outcome {
    refuse(world.phrase("play.a_number", &[&prompt.responses.len()]))
}

impl Game {
    pub fn begin(mut world: World, source: Bundle, player: String, others: u32, out: &mut Output) -> Outcome<Self> {
        if world.characters().iter().any(|own| own.id == player && own.dead) {
            return Err(crate::failure::Failure::Message(format!("{player} is dead; name someone else with --as")));
        }
        for other in world.characters().into_iter().filter(|own| own.player && own.id != player) {
            world.set_player(&other.id, false)?;
        }
        world.set_player(&player, true)?;
        heading(&world, out)?;
        let (course, mut opening) = (world.course(), Vec::new());
        if course.lead.is_none() && course.leads.contains(&player) {
            opening = world.set_lead(&player)?;
        } else if world.now() == 0 {
            opening.extend(world.events(1).filter(|event| event.kind == EventKind::Chapter));
        }
        let (teller, now) = (
            Storyteller::new(&world, true),
            Position {
                world,
                won: BTreeSet::new(),
                last_exchange: None,
                calendar: Calendar::default(),
                source: Rc::new(source),
            },
        );
        let mut game = Self {
            now,
            before: VecDeque::new(),
            player,
            others,
            mover: None,
            teller,
            listed: Vec::new(),
            asked: None,
            listener: None,
            offers: Vec::new(),
        };
        let about = game.now.world.characters().into_iter().find(|own| own.id == game.player).and_then(|own| own.about);
        out.gap()?;
        out.say(
            PLAIN,
            &game.now.world.phrase("play.you_are", &[&name(&game.now.world, &game.player), &about.unwrap_or_default()]),
        )?;
        for goal in game.goals()? {
            out.gap()?;
            show_goal(&game.now.world, &goal, goal.won, out)?;
        }
        opening.extend(game.await_entrance()?);
        game.tell(&opening, out)?;
        out.gap()?;
        game.obey(Request::Options(None), out)?;
        Ok(game)
    }

    pub fn world(&self) -> &World {
        &self.now.world
    }

    /// Goes on with edited source. If that is faulty, or has lost the player's character, nothing changes.
    pub fn reload(&mut self, source: Bundle) -> Outcome<Migration> {
        let mut world = self.now.world.clone();
        let migration = world.reload(&source)?;
        let players: Vec<_> = world.characters().into_iter().filter(|own| own.player).map(|own| own.id).collect();
        let Some(player) = players.iter().find(|id| **id == self.player).or(players.first()) else {
            return refuse(format!("{} is no longer in the cast", self.player));
        };
        (self.player, self.teller) = (player.clone(), Storyteller::new(&world, true));
        (self.now.world, self.now.source) = (world, Rc::new(source));
        Ok(migration)
    }

    /// Says whether to go on playing.
    pub fn obey(&mut self, request: Request, out: &mut Output) -> Outcome<bool> {
        let (asked, had_ended) = (prompts::of(&self.now.world, &self.player)?, self.now.world.ending().is_some());
        let is_reminder = matches!(request, Request::Options(None) | Request::Undo);
        match (request, &asked) {
            (Request::Quit, _) => return Ok(false),
            (Request::Pick(number), Some(prompt)) => {
                match number.checked_sub(1).and_then(|at| prompt.responses.get(at)) {
                    Some(response) => self.answer(&response.id, out),
                    None => ask_for_a_number(&self.now.world, prompt),
                }
            }
            (Request::Consent(_), Some(prompt)) if prompt.event.is_some() => ask_for_a_number(&self.now.world, prompt),
            (Request::Consent(accepts), Some(_)) => self.answer(if accepts { "accept" } else { "reject" }, out),
            (request @ (Request::Wait(_) | Request::Order(_) | Request::Do { .. }), Some(prompt)) => {
                self.keep_silent(prompt, out)?;
                if self.must_pause()? { Ok(()) } else { self.carry_on(request, out) }
            }
            (Request::Options(None), Some(_)) => Ok(()),
            (Request::Options(_) | Request::Wait(_) | Request::Order(_) | Request::Do { .. } | Request::Pick(_), _)
                if had_ended =>
            {
                refuse(self.now.world.phrase("play.has_ended", &[]))
            }
            (request, _) => self.carry_on(request, out),
        }?;
        if self.now.world.ending().is_some() && !had_ended {
            out.gap()?;
            out.say(BOLD, &self.now.world.phrase("play.the_end", &[]))?;
        } else if let Some(prompt) =
            prompts::of(&self.now.world, &self.player)?.filter(|now| is_reminder || Some(now) != asked.as_ref())
        {
            prompts::show(&self.now.world, &prompt, is_reminder, out)?;
        }
        Ok(true)
    }

    fn carry_on(&mut self, request: Request, out: &mut Output) -> Outcome {
        if matches!(
            request,
            Request::Options(_)
                | Request::Wait(_)
                | Request::Order(_)
                | Request::Do { .. }
                | Request::Say(..)
                | Request::Undo
        ) {
            self.offers.clear();
        }
        let world = &self.now.world;
        match request {
            Request::Quit => Ok(()),
            Request::Consent(_) => refuse(self.now.world.phrase("play.not_asked", &[])),
            Request::Help => out.table(
                [&self.now.world.phrase("play.column_type", &[]), &self.now.world.phrase("play.column_for", &[])],
                &HELP.map(|[typed, phrase]| [typed.to_owned(), world.phrase(phrase, &[])]),
            ),
            Request::Options(None) if world.time().is_some() => {
                surroundings::show(world, &self.player, out).and_then(|()| self.options(None, out))
            }
            Request::Options(target) => self.options(target.as_deref(), out),
            Request::Pick(number) if !self.offers.is_empty() => self.converse(number, out),
            Request::Talk(person) => self.list_offers(person, out),
            Request::Pick(number) => match number.checked_sub(1).and_then(|at| self.listed.get(at)).cloned() {
                Some(choice) => {
                    self.approach(&choice.target, out)?;
                    self.advance(Some((&choice.exchange, &choice.target)), self.others, out)
                }
                None => refuse(self.now.world.phrase("play.not_listed", &[])),
            },
            Request::Do { exchange, target } => {
                let target = target.unwrap_or_else(|| self.mover());
                self.approach(&target, out)?;
                self.advance(Some((&exchange, &target)), self.others, out)
            }
            Request::Order(order) => self.carry_out(&order, out),
            Request::Wait(turns) => self.advance(None, turns, out),
            Request::Show(emotions) => {
                let (before, character) = (self.now.clone(), self.player.clone());
                let events = self.now.world.execute(Command::Express {
                    character,
                    emotions: emotions.map(Vec::into_iter).map(Iterator::collect),
                })?;
                self.remember(before);
                out.say(
                    PLAIN,
                    &events
                        .first()
                        .map_or_else(|| self.now.world.phrase("play.same_face", &[]), |event| event.text.clone()),
                )
            }
            Request::Undo => match self.before.pop_back() {
                Some(mut earlier) => {
                    // An edit is not a move, and is not taken back.
                    if earlier.source != self.now.source {
                        earlier.world.reload(&self.now.source)?;
                        earlier.source = Rc::clone(&self.now.source);
                    }
                    self.now = earlier;
                    out.say(PLAIN, &self.now.world.phrase("play.undone", &[]))
                }
                None => refuse(self.now.world.phrase("play.nothing_to_undo", &[])),
            },
            Request::People => about::show_cast(world, out),
            Request::About(person) if self.must_keep_secrets()? => {
                about::show_as_known(world, &self.player, person.as_deref().unwrap_or(&self.player), out)
            }
            Request::About(person) => about::show(world, &self.player, person.as_deref().unwrap_or(&self.player), out),
            Request::As(person) if self.is_directed() => {
                self.mover = Some(person);
                self.options(None, out)
            }
            Request::As(_) => refuse(self.now.world.phrase("play.own_moves", &[])),
            Request::Goals => {
                let goals = self.goals()?;
                match goals.as_slice() {
                    [] => out.say(PLAIN, &self.now.world.phrase("play.no_goals", &[])),
                    goals => goals
                        .iter()
                        .try_for_each(|goal| show_goal(world, goal, goal.won || self.now.won.contains(&goal.id), out)),
                }?;
                show_commitments(world, &self.player, &goals, out)?;
                show_chapter(world, out)
            }
            Request::WhyEvent(event) => match event.or(self.now.last_exchange) {
                Some(event) => self.explain(Question::Event(event), out),
                None => refuse(self.now.world.phrase("play.no_move_yet", &[])),
            },
            Request::WhyFact(fact) => self.explain(Question::Fact(fact), out),
            Request::WhyNot { actor, exchange, target } => {
                let actor = actor.unwrap_or_else(|| self.mover());
                self.explain(Question::Not(Move::new(exchange, &actor, target.as_ref().unwrap_or(&actor))), out)
            }
            Request::Say(person, words) => self.say(person, &words, out),
            Request::Teach(task) => {
                self.teach(Command::Demonstrate { teacher: self.player.clone(), task }, "play.show_how", out)
            }
            Request::Done => self.teach(Command::Conclude { teacher: self.player.clone() }, "play.shown", out),
            Request::Correct(reply) => match self.listener.clone() {
                Some(pupil) => {
                    self.approach(&pupil, out)?;
                    let correction = Command::Correct { teacher: self.player.clone(), pupil, reply, when: None };
                    self.teach(correction, "play.corrected", out)
                }
                None => refuse(self.now.world.phrase("play.say_first", &[])),
            },
            Request::Tree => match &self.asked {
                Some(question) => reasons::tree(world, question, 2, out),
                None => refuse(self.now.world.phrase("play.why_first", &[])),
            },
            Request::Ask(person, event) => {
                self.approach(&person, out)?;
                match event {
                    Some(event) => hearsay::account(&self.now.world, &person, event, out),
                    None => hearsay::beliefs(&self.now.world, &person, Some(&self.player), out),
                }
            }
            Request::AskAbout(asked, about) => {
                self.have_word(&asked.clone(), Command::Ask { asker: self.player.clone(), asked, about }, out)
            }
            Request::AskWhere(asked, who, time) => {
                let when = time.map(|time| moments::step_of(world, &time)).transpose()?;
                self.have_word(&asked.clone(), Command::AskWhere { asker: self.player.clone(), asked, who, when }, out)
            }
            Request::Tell(hearer, fact) => {
                self.have_word(&hearer.clone(), Command::Plant { fact, hearer, teller: Some(self.player.clone()) }, out)
            }
        }
    }

    /// Walks over to someone if need be, and refuses if they are still out of reach.
    fn approach(&mut self, person: &str, out: &mut Output) -> Outcome {
        if !reach::is_near(&self.now.world, &self.player, person)? {
            self.carry_out(&reach::going_to(person), out)?;
        }
        Ok(reach::require(&self.now.world, &self.player, person)?)
    }

    fn goals(&self) -> Outcome<Vec<Goal>> {
        let mut goals = self.now.world.goals()?;
        goals.retain(|goal| goal.player.as_ref().is_none_or(|player| *player == self.player));
        Ok(goals)
    }

    fn is_directed(&self) -> bool {
        self.now.world.course().chapter.is_some_and(|chapter| chapter.directed)
    }

    fn mover(&self) -> String {
        let is_onstage = |id: &String| self.now.world.characters().iter().any(|own| own.id == *id && !own.offstage);
        self.mover.clone().filter(|id| self.is_directed() && is_onstage(id)).unwrap_or_else(|| self.player.clone())
    }

    fn options(&mut self, target: Option<&str>, out: &mut Output) -> Outcome {
        self.listed.clear();
        let mover = self.mover();
        for choice in self.now.world.choices(&mover, target)? {
            let alike = self.listed.iter().filter(|listed| listed.target == choice.target).count();
            if target.is_some() || (alike < EACH_PERSON && self.listed.len() < SHORT_LIST) {
                self.listed.push(choice);
            }
        }
        if self.listed.is_empty() {
            return out.say(PLAIN, &self.now.world.phrase("play.no_options", &[]));
        }
        let exchanges = self.now.world.exchanges();
        let row = |(at, choice): (usize, &Choice)| {
            let name = exchanges.iter().find(|own| own.id == choice.exchange).map_or(&choice.exchange, |own| &own.name);
            let target = if choice.target == mover {
                &self.now.world.phrase("play.alone", &[])
            } else {
                story::name(&self.now.world, &choice.target)
            };
            [format!("{:>3}", at + 1), name.clone(), target.to_owned(), format!("{:>+4}", choice.desire)]
        };
        let who = if mover == self.player {
            self.now.world.phrase("play.you_could", &[])
        } else {
            self.now.world.phrase("play.they_could", &[&name(&self.now.world, &mover)])
        };
        out.table(
            ["", &who, &self.now.world.phrase("play.column_to", &[]), &self.now.world.phrase("play.column_wish", &[])],
            &self.listed.iter().enumerate().map(row).collect::<Vec<_>>(),
        )?;
        let hint = if target.is_some() {
            &self.now.world.phrase("play.number_hint", &[])
        } else {
            &self.now.world.phrase("play.options_hint", &[])
        };
        out.say(DIM, hint)
    }

    /// Plays the player's move if there is one, and then some turns of the others'.
    fn advance(&mut self, made: Option<(&str, &str)>, others: u32, out: &mut Output) -> Outcome {
        let (before, mut goals) = (self.now.clone(), self.goals()?);
        let (mut told, mover) = (false, self.mover());
        let others = if made.is_some() && self.is_directed() { 0 } else { others };
        let in_steps = |steps_a_day: u32| {
            (u64::from(others) * u64::from(steps_a_day) / u64::from(TURNS_A_DAY)).max(others.min(1).into())
        };
        let steps = self.now.world.time().map_or(others.into(), |time| in_steps(time.steps_a_day));
        for turn in u64::from(made.is_none())..=steps {
            let events = match made.filter(|_| turn == 0) {
                Some((exchange, target)) => self.now.world.perform(exchange, &mover, target),
                None => self.now.world.step(),
            }?;
            let exchange = events.iter().find(|event| event.kind == EventKind::Exchange).map(|event| event.id);
            if turn == 0 || made.is_none() {
                self.now.last_exchange = exchange.or(self.now.last_exchange);
            }
            told |= self.tell(&events, out)?;
            goals = self.report_progress(&goals, out)?;
            if self.must_pause()? {
                told = true;
                break;
            }
        }
        let unattended = self.await_entrance()?;
        told |= self.tell(&unattended, out)?;
        self.remember(before);
        match self.now.world.time() {
            _ if told => Ok(()),
            Some(time) => out.say(DIM, &self.now.world.phrase("play.nothing_near", &[&time])),
            None => out.say(DIM, &self.now.world.phrase("play.nothing_happens", &[])),
        }
    }

    /// Plays until an order is over, for a day at most.
    fn carry_out(&mut self, order: &str, out: &mut Output) -> Outcome {
        let (before, goals) = (self.now.clone(), self.goals()?);
        self.now.world.order(&self.player, order)?;
        for _ in 0..self.now.world.time().map_or(0, |time| time.steps_a_day) {
            let events = self.now.world.step()?;
            self.tell(&events, out)?;
            if self.must_pause()?
                || self.now.world.self_awareness(&self.player)?.plans.iter().all(|plan| plan.goal.is_some())
            {
                break;
            }
        }
        self.remember(before);
        self.report_progress(&goals, out)?;
        surroundings::show(&self.now.world, &self.player, out)
    }

    fn remember(&mut self, before: Position) {
        self.before.push_back(before);
        self.before.drain(..self.before.len().saturating_sub(UNDO_DEPTH));
    }
}
