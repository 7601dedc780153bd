//! Carries a game over to a day with another number of steps, keeping all that is measured in game time.

use std::num::NonZeroU32;

use parlour_core::Step;
use parlour_model::Clock;

use super::Snapshot;
use super::restore::{Checked, LATEST_STEP, require};
use super::snapshot::{Belief, Happening};

/// From the steps of a save to today's.
pub(super) struct Conversion {
    old_day: i128,
    new_day: i128,
    old_now: Step,
    new_now: Step,
}

impl Conversion {
    fn new(old: Clock, new: Clock, old_now: Step) -> Self {
        let (old_day, new_day) = (old.steps_a_day.into(), new.steps_a_day.into());
        let mut this = Self { old_day, new_day, old_now, new_now: 0 };
        let later = this.scaled(old_now);
        let is_same_minute = |step: &Step| new.time(*step) == old.time(old_now);
        this.new_now = [later, later - 1].into_iter().find(is_same_minute).unwrap_or(later).max(old_now.min(1));
        this
    }

    /// It rounds away from 0, so that nothing that took time comes to take none.
    pub fn scaled(&self, steps: Step) -> Step {
        let size = (i128::from(steps).abs() * self.new_day + self.old_day - 1) / self.old_day;
        size.min(4 * i128::from(LATEST_STEP)) as Step * steps.signum()
    }

    /// The past stays in the past, and the future in the future.
    pub fn moment(&self, step: &mut Step) {
        *step = match (*step).cmp(&self.old_now) {
            std::cmp::Ordering::Less => self.scaled(*step).min(self.new_now - 1),
            std::cmp::Ordering::Equal => self.new_now,
            std::cmp::Ordering::Greater => self.scaled(*step).max(self.new_now + 1),
        };
    }

    pub fn length(&self, steps: &mut u32) {
        *steps = self.scaled((*steps).into()).try_into().unwrap_or(u32::MAX);
    }

    pub fn belief(&self, belief: &mut Belief) {
        self.moment(&mut belief.since);
    }
}

impl Snapshot {
    /// `None` if its days have as many steps as the clock's.
    pub(super) fn converted_to(&self, clock: Option<Clock>) -> Checked<Option<Self>> {
        let Some((new, town)) = clock.zip(self.town.as_ref()) else { return Ok(None) };
        let old = Clock { steps_a_day: town.clock.0, ..new };
        if old == new {
            return Ok(None);
        }
        require(old.steps_a_day > 0, "its day has no steps")?;
        let (mut this, conversion) = (self.clone(), Conversion::new(old, new, self.game.now));
        for step in [&mut this.game.now, &mut this.game.beginning] {
            conversion.moment(step);
        }
        require(this.game.now <= LATEST_STEP && this.game.beginning >= -LATEST_STEP, "its clock is out of range")?;
        this.facts.cells.revise(|cell| {
            if let Some(step) = &mut cell.expires {
                conversion.moment(step);
            }
            for entry in &mut cell.entries {
                conversion.moment(&mut entry.step);
                if let Some((half_life, _)) = &mut entry.fade {
                    let mut steps = half_life.get();
                    conversion.length(&mut steps);
                    *half_life = NonZeroU32::new(steps).unwrap_or(NonZeroU32::MIN);
                }
            }
        })?;
        this.chronicle.events.revise(|event| {
            conversion.moment(&mut event.step);
            if let Happening::Told { belief: Some(belief), .. } | Happening::Exposure(Some(belief)) =
                &mut event.happening
            {
                conversion.belief(belief);
            }
        })?;
        this.beliefs.revise(|held| held.convert(&conversion))?;
        for storyline in &mut this.stories {
            conversion.moment(&mut storyline.since);
        }
        for (_, step) in &mut this.exchanges.last_played {
            conversion.moment(step);
        }
        for loss in this.forgotten.iter_mut().flatten() {
            conversion.moment(&mut loss.until);
        }
        this.talk.convert(&conversion);
        this.particulars.convert(&conversion);
        this.host.convert(&conversion);
        this.plot.convert(&conversion);
        this.lives.convert(&conversion);
        if let Some(town) = &mut this.town {
            town.convert(&conversion);
        }
        Ok(Some(this))
    }
}
