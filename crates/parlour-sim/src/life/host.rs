//! Orders, and a host that does the navigating.

use std::sync::Arc;

use parlour_core::CharacterId;
use parlour_life::Cell;
use parlour_model::{HIGHEST_PRIORITY, PlanStep, Problem, narration};

use super::goals::Grounds;
use super::{Actor, Frame, Going, Hitch, Intention, Leg, Progress, Report};
use crate::simulation::Simulation;

impl Simulation {
    fn as_actor(&mut self, me: CharacterId, work: impl FnOnce(&mut Self, Actor)) -> Result<(), Problem> {
        let program = Arc::clone(&self.program);
        if let Some(town) = &program.town {
            work(self, self.actor(&program, town, me));
        }
        self.refresh()
    }

    /// It takes the place of any order that they already have.
    pub fn order(&mut self, me: CharacterId, step: &PlanStep, other: Option<CharacterId>) -> Result<(), Problem> {
        self.order_legs(me, vec![Leg::new(step, &self.program.model.life)?], other)
    }

    /// The legs are given last first.
    pub fn order_legs(&mut self, me: CharacterId, legs: Vec<Leg>, other: Option<CharacterId>) -> Result<(), Problem> {
        let mut frame = Frame { legs, ..Frame::new(None) };
        self.as_actor(me, |this, actor| {
            this.with_intentions(actor, |this, intentions| {
                intentions.iter_mut().filter(|own| own.is_order()).for_each(|own| this.end(actor, own));
                frame.event = this.tell_plan(actor, other, &frame, narration::ORDERED, None, Grounds::default());
                let order = Intention {
                    priority: HIGHEST_PRIORITY + 1,
                    alongside: false,
                    other,
                    since: this.now(),
                    frames: vec![frame],
                    progress: Progress::default(),
                    episode: None,
                };
                this.adopt(actor, order, intentions);
            });
        })
    }

    /// Moves and actions that are under way begin again under whoever now carries them out.
    pub fn set_hosted(&mut self, hosted: bool) -> Result<(), Problem> {
        if std::mem::replace(&mut self.life.hosted, hosted) == hosted {
            return Ok(());
        }
        self.cast().collect::<Vec<_>>().into_iter().try_for_each(|me| {
            self.as_actor(me, |this, actor| {
                this.with_intentions(actor, |this, all| all.iter_mut().for_each(|own| this.suspend(actor, own)))
            })
        })
    }

    /// Asks the host for the leg in hand, and goes by what it has said.
    pub(super) fn ask_host(&mut self, actor: Actor, intention: &mut Intention) -> Going {
        let asked = &mut self.life.errands_given;
        let new = || {
            *asked = asked.saturating_add(1);
            (*asked, None)
        };
        match intention.progress.errand.get_or_insert_with(new).1 {
            None => Ok(false),
            Some(Report::Done) => Ok(true),
            Some(Report::Failed) => Err(Hitch::Refused),
            Some(Report::Interrupted) => {
                self.interrupt(actor, intention);
                Ok(false)
            }
        }
    }

    /// Says whether there was such an errand. The answer takes effect in the next step.
    pub fn report(&mut self, errand: u64, report: Report) -> bool {
        let mut all = self
            .life
            .people
            .iter_mut()
            .flat_map(|own| &mut own.intentions)
            .filter_map(|own| own.progress.errand.as_mut());
        all.find(|own| **own == (errand, None)).map(|own| own.1 = Some(report)).is_some()
    }

    /// The cell must be open ground.
    pub fn place(&mut self, me: CharacterId, cell: Cell) -> Result<(), Problem> {
        self.as_actor(me, |this, actor| {
            this.put_at(actor, cell);
            let hosted = this.life.hosted;
            this.resident(me).intentions.iter_mut().filter(|_| !hosted).for_each(|own| own.progress.target = None);
        })
    }

    /// With `None`, the map decides again.
    pub fn set_near(&mut self, me: CharacterId, near: Option<Vec<CharacterId>>) {
        let Some(mut near) = near else { return drop(self.store.facts.surroundings.reported.remove(&me)) };
        near.retain(|&other| other != me);
        self.put_in_order(&mut near);
        self.store.facts.surroundings.reported.insert(me, near);
    }
}
