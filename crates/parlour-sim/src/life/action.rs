//! An action, from finding its place and its partner to its event.

use parlour_core::{CharacterId, Key};
use parlour_model::{Number, Operation, Sense, Verb, narration};
use parlour_rules::Pattern;

use super::rhythm::spend;
use super::{Actor, Going, Hitch, Intention};
use crate::act::Occasion;
use crate::decide::Filling;
use crate::record::Happening;
use crate::simulation::Simulation;

/// Cells within which someone looks for a partner.
const PARTNER_REACH: u32 = 24;
/// So many onlookers cost a step about as much as one more action does.
const HEARERS_TO_AN_ENDING: usize = 16;

impl Simulation {
    /// The nearest who is awake, fits some conditions, and has whatever the action gets from them.
    pub(super) fn partner_for(&self, actor: Actor, at: usize, pattern: &Pattern) -> Option<CharacterId> {
        let action = &actor.town.actions[at];
        let wanted = || action.handlings.iter().filter(|own| own.0 == Verb::Gets);
        let fitting = self.nearby(actor.me, PARTNER_REACH).filter(|&other| {
            let pair = actor.with(Some(other));
            !self.pose(other).asleep
                && wanted().all(|own| self.has(actor.town.objects[own.1][0], other))
                && self.fits(pattern, pair)
                && self.forbidden(action.label, pair).is_none()
        });
        self.nearest_first(actor.me, fitting).first().copied()
    }

    pub(super) fn work_at(&mut self, actor: Actor, intention: &mut Intention, at: usize, to_other: bool) -> Going {
        let (action, written) = (&actor.town.actions[at], &actor.program.model.life.actions[at]);
        let own = &self.life.people[actor.me.index()];
        if intention.progress.is_acting && action.place.is_some_and(|kind| own.place != Some(own.own[kind])) {
            self.suspend(actor, intention);
        }
        let is_under_way = intention.progress.is_acting
            || (self.get_to(actor, intention, at, to_other)? && self.begin_action(actor, intention, at)?);
        if !is_under_way {
            return Ok(false);
        }
        let is_over = if self.life.hosted {
            self.ask_host(actor, intention)?
        } else {
            let quarter = if written.varies && intention.progress.left.is_none() { written.steps / 4 } else { 0 };
            let extra = if quarter > 0 {
                self.own_stream("duration", actor.me).below(2 * quarter as usize + 1) as u32
            } else {
                0
            };
            intention.progress.count_down((written.steps - quarter).saturating_add(extra), actor.span)
        };
        let is_cut_short = || {
            intention.progress.is_acting
                && action.until.as_ref().is_some_and(|until| self.fits(until, actor.with(intention.progress.partner)))
        };
        let is_done = (is_over || is_cut_short()) && spend(&mut self.quotas.endings, intention.is_order());
        if is_done { self.finish_action(actor, intention, at) } else { Ok(false) }
    }

    /// Whether they are where the action is done, with whomever it is done to.
    fn get_to(&mut self, actor: Actor, intention: &mut Intention, at: usize, to_other: bool) -> Going {
        let action = &actor.town.actions[at];
        if let Some(kind) = action.place
            && !self.go_to_place(actor, intention, kind, false)?
        {
            return Ok(false);
        } else if !action.directed {
            return Ok(true);
        }
        let found = || if to_other { intention.whom() } else { self.partner_for(actor, at, &action.pattern) };
        let partner = intention.progress.partner.or_else(found).ok_or(Hitch::NoOne)?;
        intention.progress.partner = Some(partner);
        let shares_place = || self.life.people[partner.index()].place == self.life.people[actor.me.index()].place;
        match action.place {
            None => self.go_to_person(actor, intention, partner, false),
            Some(_) if shares_place() || self.senses(actor.me, Sense::Nearness, partner) => Ok(true),
            Some(_) => actor.wait(&mut intention.progress),
        }
    }

    /// An action that was interrupted has been allowed already.
    fn begin_action(&mut self, actor: Actor, intention: &mut Intention, at: usize) -> Going {
        let (action, people) = (&actor.town.actions[at], actor.with(intention.progress.partner));
        let is_new = intention.progress.left.is_none();
        let breach = self.forbidden(action.label, people).filter(|_| is_new);
        if !self.fits(&action.pattern, people) {
            return Err(Hitch::Unfit(at));
        } else if breach.is_some() && !intention.is_order() {
            return Err(Hitch::Barred);
        } else if !self.has_objects(actor, action, intention.progress.partner)? || self.waits_on_sleeper(action, people)
        {
            return actor.wait(&mut intention.progress);
        } else if is_new && !self.may_do(actor, intention, at)? {
            return Ok(false);
        }
        self.claim(actor, action);
        self.meet_duties(actor, action.label, intention.progress.partner);
        breach.into_iter().for_each(|breach| self.breach(breach, intention.cause()));
        intention.progress.is_acting = true;
        Ok(true)
    }

    fn finish_action(
        &mut self,
        actor @ Actor { program, town, me, .. }: Actor,
        intention: &mut Intention,
        at: usize,
    ) -> Going {
        let (action, partner) = (&town.actions[at], intention.progress.partner);
        let outlook = self.outlook(me);
        let (reader, people) = (self.reader(&outlook), actor.with(partner));
        // The conditions held as it began. They are needed again only to cast a third person.
        let mut castings = Vec::new();
        reader.each(&action.pattern, &people, |&binding| castings.push(Filling { binding, weight: Number::ZERO }));
        let found = self.best_filling(&castings).map(|own| own.binding);
        let evidence = found.iter().flat_map(|binding| reader.evidence(&action.pattern, binding)).collect();
        let binding = found
            .or(Some(people).filter(|own| own.people().count() == action.pattern.role_count()))
            .ok_or(Hitch::Unfit(at))?;
        if partner.is_some_and(|partner| !self.is_onstage(partner))
            || !self.has_objects(actor, action, partner)?
            || self.waits_on_sleeper(action, binding)
        {
            return Err(Hitch::Unfit(at));
        }
        if program.model.life.actions[at].asleep {
            // Its end is their waking, and what comes of it is theirs to notice.
            self.store.facts.surroundings.poses[me.index()].asleep = false;
        }
        self.handle(actor, action, partner);
        let mut writes = vec![(Key { kind: action.label, first: me, second: people[1] }, Operation::START)];
        for (person, &(_, object, _)) in
            people.people().flat_map(|person| action.handlings.iter().map(move |own| (person, own)))
        {
            let set =
                |(kind, count): (_, usize)| (Key::personal(kind, person), Operation::Set(Number::whole(count as i64)));
            writes.extend(self.holdings(town, person, object).map(set));
        }
        let event = self.chronicle.next_id();
        let occasion =
            Occasion::new(Happening::Activity, binding, (narration::DID, program.lexicon.kind_name(action.label)));
        self.happen(Occasion {
            scene: Some(action.scene),
            principals: people,
            writes,
            evidence,
            causes: intention.cause().into_iter().collect(),
            ..occasion
        });
        let audience = self.chronicle.get(event).map_or(0, |own| own.detail.witnesses.len());
        self.quotas.endings = self.quotas.endings.saturating_sub(audience / HEARERS_TO_AN_ENDING);
        self.converse(event);
        self.follow_action(actor, at, event);
        Ok(true)
    }
}
