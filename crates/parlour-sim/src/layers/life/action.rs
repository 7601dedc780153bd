//! An action, from finding its place and its partner to its event.

use parlour_core::{CharacterId, Key};
use parlour_model::{Number, Operation, Sense, Verb, narration};
use parlour_rules::{Binding, Pattern};

use super::turn::spend;
use super::{Actor, Going, Hitch, Intention, Turn};
use crate::commit::Occasion;
use crate::decision::{best_filling, fillings};
use crate::layers::norms::forbidden;
use crate::program::{Action, PlanStep};
use crate::record::{Gist, Happening};
use crate::space;

/// Cells within which someone looks for a partner.
const PARTNER_REACH: u32 = 24;
/// So many onlookers cost a step about as much as one more action does.
const HEARERS_TO_AN_ENDING: usize = 16;

impl Actor<'_> {
    /// The nearest who is awake, fits some conditions, and has whatever the action gets from them.
    pub(super) fn partner_for(self, action: &Action, pattern: &Pattern) -> Option<CharacterId> {
        let view = self.view;
        let wanted = || action.handlings.iter().filter(|handling| handling.verb == Verb::Gets);
        let fitting = space::nearby(view, self.me, PARTNER_REACH).filter(|&other| {
            let pair = self.with(Some(other));
            !view.is_asleep(other)
                && wanted().all(|handling| view.has(self.town.objects[handling.object].carries, other))
                && view.fits(pattern, pair)
                && forbidden(view, action.label, pair).is_none()
        });
        space::nearest_first(view, self.me, fitting.collect()).first().copied()
    }

    /// An action can be done to a sleeper, unless they have something to say in it.
    fn waits_on_sleeper(self, action: &Action, people: Binding) -> bool {
        self.view.sleepers_in(action.scene, people).any(|sleeper| sleeper != self.me)
    }

    /// The actions that `judge` takes them to be able and allowed to do, those that are special to them first.
    pub fn open_actions(self, judge: CharacterId) -> Vec<usize> {
        let (outlook, actions) = (self.view.outlook(judge), &self.town.actions);
        let is_open = |&at: &usize| {
            self.view.reader(&outlook).first(&actions[at].pattern, &self.with(None)).is_some()
                && self.is_allowed(PlanStep::Do(at, false))
        };
        let mut open: Vec<_> = (0..actions.len()).filter(is_open).collect();
        let place = self.resident().place.map(|place| self.view.kind_of(place));
        open.sort_by_key(|&at| {
            let is_for_anyone =
                self.view.program.model.life.actions[at].conditions.iter().all(|condition| condition.negated);
            (place.is_none() || actions[at].place != place, is_for_anyone)
        });
        open
    }
}

impl Turn<'_> {
    pub(super) fn work_at(&mut self, intention: &mut Intention, at: usize, is_to_other: bool) -> Going {
        let (action, written, resident) =
            (&self.town.actions[at], &self.program.model.life.actions[at], &self.life.people[self.me]);
        if intention.progress.is_acting && action.place.is_some_and(|kind| resident.place != Some(resident.own[kind])) {
            self.suspend(intention);
        }
        let has_begun = intention.progress.is_acting
            || (self.get_to(intention, action, is_to_other)? && self.begin_action(intention, at)?);
        if !has_begun {
            return Ok(false);
        }
        let is_over = if self.is_hosted() {
            let spent = if intention.progress.errand.is_some() { intention.progress.stride } else { 0 };
            intention.progress.stride = spent.saturating_add(self.span);
            self.ask_host(intention)?
        } else {
            let mut length = written.steps;
            if written.varies && intention.progress.left.is_none() {
                let quarter = length / 4;
                let extra = self.view().own_stream("duration", self.me).below(2 * quarter as usize + 1) as u32;
                length = (length - quarter).saturating_add(extra);
            }
            self.count_down(&mut intention.progress, length)
        };
        let is_cut_short = || {
            let fits = |until| self.view().fits(until, self.actor().with(intention.progress.partner));
            intention.progress.is_acting && action.until.as_ref().is_some_and(fits)
        };
        let is_done =
            (is_over || is_cut_short()) && spend(&mut self.life.endings_left, intention.is_order() || self.is_coarse);
        if is_done { self.finish_action(intention, at) } else { Ok(false) }
    }

    /// Whether they are where the action is done, with whomever it is done to.
    fn get_to(&mut self, intention: &mut Intention, action: &Action, is_to_other: bool) -> Going {
        if let Some(kind) = action.place
            && !self.go_to_place(intention, kind, false)?
        {
            return Ok(false);
        } else if !action.directed {
            return Ok(true);
        }
        let found = || if is_to_other { intention.whom() } else { self.actor().partner_for(action, &action.pattern) };
        let partner = intention.progress.partner.or_else(found).ok_or(Hitch::NoOne)?;
        intention.progress.partner = Some(partner);
        let shares_place = self.life.people[partner].place == self.life.people[self.me].place;
        match action.place {
            None => self.go_to_person(intention, partner, false),
            Some(_) if shares_place || space::senses(self.view(), self.me, Sense::Nearness, partner) => Ok(true),
            Some(_) => self.wait(&mut intention.progress),
        }
    }

    /// An action that was interrupted has been allowed already.
    fn begin_action(&mut self, intention: &mut Intention, at: usize) -> Going {
        let (actor, action, partner) = (self.actor(), &self.town.actions[at], intention.progress.partner);
        let (people, is_new) = (actor.with(partner), intention.progress.left.is_none());
        let breach = forbidden(actor.view, action.label, people).filter(|_| is_new);
        if !actor.view.fits(&action.pattern, people) {
            return Err(Hitch::Unfit(at));
        } else if breach.is_some() && !intention.is_order() {
            return Err(Hitch::Barred);
        } else if !actor.has_objects(action, partner)? || actor.waits_on_sleeper(action, people) {
            return self.wait(&mut intention.progress);
        } else if is_new && !self.may_do(intention, at)? {
            return Ok(false);
        }
        self.claim(action);
        self.meet_duties(action.label, partner);
        if let Some(breach) = breach {
            self.commit.happen(breach.occasion(self.program, intention.cause()));
        }
        intention.progress.is_acting = true;
        Ok(true)
    }

    fn finish_action(&mut self, intention: &mut Intention, at: usize) -> Going {
        let (actor, action, partner) = (self.actor(), &self.town.actions[at], intention.progress.partner);
        let (view, outlook, people) = (actor.view, actor.view.outlook(self.me), actor.with(partner));
        // The conditions held as it began. They are needed again only to cast a third person.
        let reader = view.reader(&outlook);
        let mut all = fillings(&reader, &action.pattern, [people.into()], |_, _| {});
        all.retain(|filling| !view.has_dead_speaker(action.scene, filling.binding));
        let found = best_filling(view, &all).map(|found| found.binding);
        let evidence = found.map(|binding| reader.evidence(&action.pattern, &binding)).unwrap_or_default();
        let needs_nobody_else = people.people().count() == action.pattern.role_count();
        let binding = found.or(needs_nobody_else.then_some(people)).ok_or(Hitch::Unfit(at))?;
        if partner.is_some_and(|partner| !view.is_onstage(partner))
            || !actor.has_objects(action, partner)?
            || actor.waits_on_sleeper(action, binding)
            || view.has_dead_speaker(action.scene, binding)
        {
            return Err(Hitch::Unfit(at));
        }
        if self.program.model.life.actions[at].asleep {
            // Its end is their waking, and what comes of it is theirs to notice.
            self.commit.set_asleep(self.me, false);
        }

        self.handle(action, partner);
        let mut writes = vec![(Key { kind: action.label, first: self.me, second: people[1] }, Operation::START)];
        for person in people.people() {
            for (kind, count) in
                action.handlings.iter().flat_map(|handling| self.life.holdings(self.town, person, handling.object))
            {
                writes.push((Key::personal(kind, person), Operation::Set(Number::whole(count as i64))));
            }
        }
        let event = self.commit.happen(Occasion {
            scene: Some(action.scene),
            principals: people,
            writes,
            evidence,
            causes: intention.cause().into_iter().collect(),
            ..Occasion::new(Happening::Activity, binding, Gist::naming(narration::DID, action.label))
        });
        let audience = self.view().event(event).map_or(0, |event| event.detail.witnesses.len());
        self.life.endings_left = self.life.endings_left.saturating_sub(audience / HEARERS_TO_AN_ENDING);
        self.life.converse(&mut self.commit, event);
        self.follow_action(at, event);
        Ok(true)
    }
}
