//! How far one scheme or one gathering has got.

use parlour_core::{CharacterId, EventId, Key, Step};
use parlour_model::{self as model, Resort, limits, stable_hash};
use parlour_rules::Binding;

use super::aims::Purpose;
use super::casting::narrowed;
use crate::decision::Move;
use crate::digest::{mix, number, people};
use crate::layers::life::LINE;
use crate::program::scripts::{Script, Stage};
use crate::view::View;

#[derive(Clone, Debug)]
pub struct Thread {
    /// Its place among the drama's.
    pub script: usize,
    /// Whoever has a role in it so far.
    pub binding: Binding,
    pub since: Step,
    /// A scheme is given up at this step.
    pub deadline: Option<Step>,
    /// Its opening, and the latest of what has come of it.
    pub events: Vec<EventId>,
    pub plan: Option<usize>,
    /// The plans that have been tried, as bits.
    pub(crate) tried: u64,
    pub stage: usize,
    pub(crate) stage_since: Step,
    /// In this stage: whose turn has come, and which of them said yes.
    pub(crate) approached: Vec<CharacterId>,
    pub(crate) agreed: Vec<CharacterId>,
    pub(crate) errand: Option<Errand>,
    pub(crate) answer: Option<Answer>,
    /// Nothing more happens before this step, while lines are spoken.
    pub(crate) resumes: Step,

    /// These three are a scheme's. It has got someone alone, for its next exchanges.
    pub(crate) is_private: bool,
    pub(crate) confidants: Vec<Confidant>,
    /// Why the last step came to nothing, in words.
    pub(crate) setback: Option<String>,

    /// These two are a gathering's.
    pub company: Vec<CharacterId>,
    /// The interruptions that have come, as bits.
    pub(crate) interrupted: u64,
}

/// Whom someone has to find next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Errand {
    pub actor: CharacterId,
    pub target: CharacterId,
    /// With none, it is only to be near them.
    pub exchange: Option<usize>,
    /// The stage's roles.
    pub binding: Binding,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Answer {
    /// The exchange, or its latest reply.
    pub event: EventId,
    pub is_accepted: bool,
    pub is_taken_back: bool,
}

/// Someone who was asked to help with a scheme, whatever they said.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Confidant {
    pub who: CharacterId,
    /// The plan and the stage in which they were asked, with its roles.
    pub place: (usize, usize),
    pub binding: Binding,
    /// To whom they mean to give it away.
    pub hearer: Option<CharacterId>,
    pub has_told: bool,
}

impl Answer {
    pub fn is_yes(self) -> bool {
        self.is_accepted && !self.is_taken_back
    }
}

impl Errand {
    pub fn made(self) -> Option<Move> {
        Some(Move { exchange: self.exchange?, actor: self.actor, target: self.target })
    }
}

impl Thread {
    pub(crate) fn new(script: usize, binding: Binding, since: Step, opening: EventId) -> Self {
        Self {
            script,
            binding,
            since,
            deadline: None,
            events: vec![opening],
            plan: None,
            tried: 0,
            stage: 0,
            stage_since: since,
            approached: Vec::new(),
            agreed: Vec::new(),
            errand: None,
            answer: None,
            resumes: since,
            is_private: false,
            confidants: Vec::new(),
            setback: None,
            company: Vec::new(),
            interrupted: 0,
        }
    }

    pub fn script<'a>(&self, view: View<'a>) -> &'a Script {
        &view.program.drama.scripts[self.script]
    }

    pub fn written<'a>(&self, view: View<'a>) -> &'a model::Script {
        &view.program.model.drama.scripts[self.script(view).source]
    }

    /// Of a scheme.
    pub fn status(&self, view: View) -> Key {
        let second = if self.written(view).roles.len() > 1 { self.binding[1] } else { CharacterId::NOBODY };
        Key { kind: self.script(view).kind, first: self.binding[0], second }
    }

    /// The names of the roles that have been cast so far, with whoever is in each.
    pub fn roles<'a>(&self, view: View<'a>) -> impl Iterator<Item = (&'a String, CharacterId)> {
        let gate = self
            .stages(view)
            .get(self.stage)
            .or(self.stages(view).last())
            .map_or(&self.script(view).gate, |stage| &stage.gate);
        gate.roles.iter().zip(self.binding.people()).filter(|(_, filler)| filler.is_known())
    }

    /// Who is to have which exchange with whom, if that is the step in hand.
    pub fn next_move(&self) -> Option<Move> {
        self.errand.filter(|_| self.answer.is_none())?.made()
    }

    pub(super) fn stages<'a>(&self, view: View<'a>) -> &'a [Stage] {
        self.plan.map_or(&[], |plan| &self.script(view).plans[plan].1)
    }

    pub(super) fn errands(&self, view: View, at: usize) -> Vec<(Move, Purpose)> {
        let mut errands = Vec::from_iter(self.next_move().map(|made| (made, Purpose::Step(at))));
        for (who, confidant) in self.confidants.iter().enumerate() {
            if let Some((exchange, target)) = view.program.drama.stock.inform.zip(confidant.hearer) {
                errands.push((Move { exchange, actor: confidant.who, target }, Purpose::Betrayal(at, who)));
            }
        }
        errands
    }

    /// On a map, to be alone is a matter of where people stand.
    pub(super) fn audience(&self, view: View) -> Option<Vec<CharacterId>> {
        match self.errand {
            _ if !self.company.is_empty() => Some(self.company.clone()),
            Some(errand) if self.is_private && view.program.town.is_none() => Some(vec![errand.actor, errand.target]),
            _ => None,
        }
    }

    pub(super) fn note(&mut self, view: View, event: EventId) {
        if self.events.len() == limits::STEPS {
            self.events.remove(1);
        }
        self.events.push(event);
        self.pause_for(view, event);
    }

    pub(super) fn pause_for(&mut self, view: View, event: EventId) {
        let lines = view.event(event).map_or(0, |event| event.detail.voices().count()).max(1);
        let line = view.program.model.settings.clock.map_or(0, |clock| clock.seconds(LINE));
        self.resumes = self.resumes.max(view.now()) + lines as Step * Step::from(line);
    }

    pub(super) fn enter(&mut self, view: View, stage: usize) {
        (self.stage, self.stage_since, self.errand, self.answer) = (stage, view.now(), None, None);
        self.approached.clear();
        self.agreed.clear();
        if let Some(stage) = self.stages(view).get(stage) {
            self.binding = narrowed(self.binding, stage.given.into());
        }
    }

    /// The stage that follows this one if it has worked.
    pub(super) fn after_success(&self, view: View) -> usize {
        let later = &self.stages(view)[self.stage + 1..];
        let is_sequel = later.first().is_some_and(|next| next.resort == Resort::Sequel);
        self.stage + 1 + later.iter().take_while(|next| !is_sequel && next.resort != Resort::Always).count()
    }

    /// The stage that follows it if it has failed, and whether that is one for just this case.
    pub(super) fn after_failure(&self, view: View) -> (usize, bool) {
        let stages = self.stages(view);
        let next = self.stage
            + 1
            + stages.iter().skip(self.stage + 1).take_while(|next| next.resort == Resort::Sequel).count();
        (next, stages.get(next).is_some_and(|next| next.resort == Resort::Fallback))
    }

    pub(super) fn hash(&self, view: View) -> u64 {
        let errand = self.errand.into_iter().flat_map(|errand| [errand.actor, errand.target]);
        let confidants = self.confidants.iter().flat_map(|own| [own.who].into_iter().chain(own.hearer));
        let everyone = self
            .binding
            .people()
            .chain(errand)
            .chain(confidants)
            .chain(self.approached.iter().chain(&self.company).copied());
        let times = [self.since, self.stage_since, self.resumes].map(|step| step as u64);
        let place = [number(self.plan), self.stage as u64, self.tried, self.interrupted, self.agreed.len() as u64];
        mix([stable_hash(&self.script(view).credit.id), people(view, everyone)].into_iter().chain(times).chain(place))
    }
}
