//! Orders, and a host that does the navigating.

use parlour_core::CharacterId;
use parlour_life::Cell;
use parlour_model::{HIGHEST_PRIORITY, narration};

use super::goals::Motive;
use super::{Frame, Going, Hitch, Intention, Life, Progress, Report, Turn};
use crate::program::PlanStep;

impl Life {
    /// Says whether that is a change.
    pub(crate) fn set_hosted(&mut self, hosted: bool) -> bool {
        std::mem::replace(&mut self.grounds.hosted, hosted) != hosted
    }

    /// Says whether there was such an errand. The answer takes effect in the next step.
    pub(crate) fn report(&mut self, errand: u64, report: Report) -> bool {
        for intention in self.people.rows_mut().iter_mut().flat_map(|resident| &mut resident.intentions) {
            if intention.progress.errand == Some((errand, None)) {
                intention.progress.errand = Some((errand, Some(report)));
                return true;
            }
        }
        false
    }
}

impl Turn<'_> {
    /// The steps are given last first. The order takes the place of any that they already have.
    pub fn take_order(&mut self, steps: Vec<PlanStep>, other: Option<CharacterId>) {
        self.with_intentions(|turn, intentions| {
            for earlier in intentions.iter_mut().filter(|intention| intention.is_order()) {
                turn.end(earlier);
            }
            let mut frame = Frame { steps, ..Frame::new(None) };
            frame.event = turn.tell_plan(other, &frame, narration::ORDERED, None, Motive::default());
            let order = Intention {
                priority: HIGHEST_PRIORITY + 1,
                alongside: false,
                other,
                since: turn.view().now(),
                frames: vec![frame],
                progress: Progress::default(),
                episode: None,
            };
            turn.adopt(order, intentions);
            turn.end_calm();
        });
    }

    /// Moves and actions that are under way begin again, under whoever now carries them out.
    pub fn begin_again(&mut self) {
        self.with_intentions(|turn, intentions| {
            for intention in intentions {
                turn.suspend(intention);
            }
        });
    }

    /// They have died. Nothing is learned from what they leave undone.
    pub fn drop_everything(&mut self) {
        self.with_intentions(|turn, intentions| {
            for intention in intentions {
                turn.suspend(intention);
                intention.frames.clear();
            }
        });
        let resident = self.resident();
        (resident.duties, resident.conversation) = (Vec::new(), None);
    }

    /// The cell must be open ground.
    pub fn be_placed(&mut self, cell: Cell) {
        self.put_at(cell);
        if !self.is_hosted() {
            for intention in &mut self.resident().intentions {
                intention.progress.target = None;
            }
        }
    }

    /// Asks the host for the step in hand, and goes by what it has said.
    pub(super) fn ask_host(&mut self, intention: &mut Intention) -> Going {
        let given = &mut self.life.grounds.errands_given;
        let (_, report) = *intention.progress.errand.get_or_insert_with(|| {
            *given = given.saturating_add(1);
            (*given, None)
        });
        match report {
            None => Ok(false),
            Some(Report::Done) => Ok(true),
            Some(Report::Failed) => Err(Hitch::Refused),
            Some(Report::Interrupted) => {
                self.interrupt(intention);
                Ok(false)
            }
        }
    }
}
