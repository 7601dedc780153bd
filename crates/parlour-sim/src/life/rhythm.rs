//! Who has a turn in a step.
//!
//! In a town everyone does, one after another. In a city people take their turns in shifts, decide on the state as the
//! step found it, and wait for a later turn if the step has done its share of work.

use std::cmp::Reverse;
use std::hint::black_box;
use std::sync::Arc;

use parlour_core::CharacterId;
use parlour_model::{Clock, Layer};
use parlour_rules::Overrun;

use super::{Actor, Leg};
use crate::city::map_on_threads;
use crate::decide::Move;
use crate::program::{Program, Town};
use crate::simulation::Simulation;

/// Seconds of play between glances, and in a city between turns.
const GLANCE: f64 = 0.5;
const BEAT: f64 = 0.25;
/// How many times less often those who are far off have either.
const FAR: u32 = 8;
/// Seconds of play in which a whole city could take up a goal, or find a path, or finish an action.
const RUSH: f64 = 15.0;

pub(crate) struct Rhythm {
    /// In steps. The second is a multiple of the first.
    beat: u32,
    glance: u32,
    /// By step of a beat: who has a turn, each with their own offset from the clock.
    shifts: Vec<Vec<(CharacterId, u64)>>,
}

impl Rhythm {
    pub fn new(clock: Clock, is_city: bool, order: &[CharacterId], fingerprint: impl Fn(CharacterId) -> u64) -> Self {
        let beat = if is_city { clock.seconds(BEAT) } else { 1 };
        let (glance, mut shifts) = (clock.seconds(GLANCE).next_multiple_of(beat), vec![Vec::new(); beat as usize]);
        for &person in order {
            let offset = fingerprint(person) % u64::from(glance * FAR);
            shifts[(u64::from(beat) - offset % u64::from(beat)) as usize % beat as usize].push((person, offset));
        }
        Self { beat, glance, shifts }
    }
}

/// What is left of a step's share of each sort of work.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Quotas {
    pub paths: usize,
    pub endings: usize,
}

/// Takes one from a quota, if any is left. An order does not wait.
pub(super) fn spend(quota: &mut usize, is_order: bool) -> bool {
    quota.checked_sub(1).map(|left| *quota = left).is_some() || is_order
}

enum Impulse {
    Look(CharacterId, u32),
    Talk(CharacterId, Option<Move>),
}

impl Simulation {
    pub(super) fn actor<'a>(&self, program: &'a Program, town: &'a Town, me: CharacterId) -> Actor<'a> {
        let is_far = self.life.people.get(me.index()).is_some_and(|own| own.is_far);
        Actor { program, town, me, span: self.rhythm(town).beat * if is_far { FAR } else { 1 } }
    }

    fn rhythm<'a>(&self, town: &'a Town) -> &'a Rhythm {
        &town.rhythms[usize::from(self.is_city())]
    }

    pub fn set_far(&mut self, me: CharacterId, is_far: bool) {
        self.resident(me).is_far = is_far;
    }

    /// Everyone on stage whose turn it is, and whether they look about in it.
    fn turns_due<'a>(&self, program: &'a Program, town: &'a Town) -> Vec<(Actor<'a>, bool)> {
        let (Rhythm { beat, glance, shifts }, now) = (self.rhythm(town), self.now() as u64);
        let turn = |&(me, offset): &(CharacterId, u64)| {
            let (actor, phase) = (self.actor(program, town, me), now + offset);
            let glances = phase.is_multiple_of((glance / beat * actor.span).into());
            (self.is_onstage(me) && phase.is_multiple_of(actor.span.into())).then_some((actor, glances))
        };
        shifts[(now % u64::from(*beat)) as usize].iter().filter_map(turn).collect()
    }

    pub(crate) fn live(&mut self) -> Result<(), Overrun> {
        let program = Arc::clone(&self.program);
        let Some(town) = &program.town else { return Ok(()) };
        let lives = !program.model.without.has(Layer::Life);
        let quota =
            if self.is_city() { self.cast_count().div_ceil(town.clock.seconds(RUSH) as usize) } else { usize::MAX };
        self.quotas = Quotas { paths: quota, endings: quota };
        lives.then(|| self.move_scenes_on(town));
        let turns = self.turns_due(&program, town);
        self.effort.decisions +=
            turns.iter().filter(|own| lives && own.1 && !self.pose(own.0.me).asleep).count() as u64;
        if self.is_city() {
            return self.live_in_city(&turns, quota, lives);
        }
        for (actor, glances) in turns {
            if lives {
                self.take_turn(actor, glances)?;
            }
            if glances && self.is_ready_to_talk(actor) {
                self.store.refresh()?;
                let plan = self.try_read(|reader| self.choose(reader, actor.me, self.company_in_town(actor.me)))?;
                self.talk(actor, plan)?;
            }
        }
        Ok(())
    }

    fn take_turn(&mut self, actor: Actor, looks: bool) -> Result<(), Overrun> {
        let checkpoint = self.checkpoint();
        self.with_intentions(actor, |this, intentions| {
            if looks {
                this.look_about(actor, intentions);
            }
            this.carry_on(actor, intentions);
        });
        self.overruns.since(checkpoint)
    }

    /// All that needs no writing, which threads can share. Talk comes first, since it takes longest.
    fn impulses(&self, turns: &[(Actor, bool)], lives: bool) -> Result<Vec<Impulse>, Overrun> {
        let glancing = || turns.iter().filter(|own| own.1).map(|own| own.0);
        let mut talkers: Vec<_> = glancing().filter(|&own| self.is_ready_to_talk(own)).collect();
        talkers.sort_by_key(|own| self.life.people[own.me.index()].talks_at);
        talkers.truncate(self.cast_count().div_ceil(self.program.model.settings.talk_turns as usize));
        let talks = talkers.into_iter().map(|own| (own, true));
        let tasks: Vec<_> = talks.chain(glancing().filter(|_| lives).map(|own| (own, false))).collect();
        let checkpoint = self.checkpoint();
        let impulses = map_on_threads(self.threads, &tasks, |&(actor @ Actor { me, .. }, talks)| {
            // One search that overruns is enough to wait for.
            self.overruns.since(checkpoint).ok()?;
            if talks {
                let plan = self.choose(&self.reader(self.facts()), me, self.company_in_town(me));
                Some(Impulse::Talk(me, plan.map(|plan| plan.made)))
            } else {
                self.urge(actor).map(|urgency| Impulse::Look(me, urgency))
            }
        });
        self.overruns.since(checkpoint).map(|()| impulses)
    }

    /// Reads what each turn will need, a pointer deeper in each pass. The processor can wait for many at once this way,
    /// where a turn would wait for one after another.
    fn fetch(&self, turns: &[(Actor, bool)]) {
        let intentions = || turns.iter().flat_map(|own| &self.life.people[own.0.me.index()].intentions);
        let frames = || intentions().flat_map(|own| own.frames.last());
        black_box(
            intentions()
                .map(|own| own.frames.len() + own.priority as usize + own.progress.stride as usize)
                .sum::<usize>(),
        );
        black_box(frames().map(|own| own.legs.len()).sum::<usize>());
        black_box(frames().filter(|own| matches!(own.legs.last(), Some(Leg::Wait(_)))).count());
    }

    fn live_in_city(&mut self, turns: &[(Actor, bool)], quota: usize, lives: bool) -> Result<(), Overrun> {
        self.fetch(turns);
        let mut stirred = Vec::new();
        for impulse in self.impulses(turns, lives)? {
            match impulse {
                Impulse::Look(me, urgency) => stirred.push((Reverse(urgency), me)),
                Impulse::Talk(me, made) => {
                    // An earlier exchange of this step may have taken either of them, or changed how this one goes.
                    let made = made.filter(|own| [own.actor, own.target].iter().all(|&own| self.is_free_to_talk(own)));
                    let plan = self.try_read(|reader| self.best_plan(reader, made?))?;
                    self.talk(Actor { me, ..turns[0].0 }, plan)?;
                }
            }
        }
        stirred.sort_by_key(|own| own.0);
        let mut stirred: Vec<_> = stirred.into_iter().take(quota).map(|own| own.1).collect();
        stirred.sort_unstable();
        for &(actor, _) in turns.iter().filter(|_| lives) {
            self.take_turn(actor, stirred.binary_search(&actor.me).is_ok())?;
        }
        Ok(())
    }
}
