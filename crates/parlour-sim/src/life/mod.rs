//! Daily life: in each step, everyone looks about, carries on with their plans, and may talk.

mod action;
mod body;
mod duties;
mod goals;
mod hindrance;
mod host;
mod imitation;
mod objects;
mod planning;
mod pursue;
mod rhythm;
mod scenes;
mod settle;
mod sleep;
mod state;
mod talk;
mod walk;

use parlour_core::{Cause, CharacterId, Key, KindId, Pose, Step, Stream, Viewpoint};
use parlour_model::{Number, Operation, Sense, Span};
use parlour_rules::Binding;

pub use self::body::Body;
pub use self::hindrance::{Hindrance, Undertaking};
pub use self::imitation::{Route, Shown};
pub(crate) use self::rhythm::{Quotas, Rhythm};
pub use self::state::*;
pub use self::talk::Occupation;
use crate::program::{Program, Town};
use crate::simulation::Simulation;

/// Minutes for which anyone waits on anything.
const PATIENCE: f64 = 120.0;

/// Why a plan cannot go on.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Hitch {
    /// An object is not at a kind of place.
    Missing(usize, usize),
    Lacks(KindId),
    NoPlan,
    NoPath,
    NoOne,
    Unfit(usize),
    Barred,
    Waited,
    Refused,
}

/// Whether a leg is over. It is `Ok(false)` while it goes on.
type Going = Result<bool, Hitch>;

/// One person's turn within a step.
#[derive(Clone, Copy)]
struct Actor<'a> {
    program: &'a Program,
    town: &'a Town,
    me: CharacterId,
    /// The steps that this turn stands for.
    span: u32,
}

impl Actor<'_> {
    fn with(self, other: Option<CharacterId>) -> Binding {
        Binding::of(std::iter::once(self.me).chain(other))
    }

    /// Counts a turn of waiting, until there have been too many.
    fn wait(self, progress: &mut Progress) -> Going {
        progress.waited = progress.waited.saturating_add(self.span);
        if progress.waited > self.town.clock.minutes(PATIENCE) { Err(Hitch::Waited) } else { Ok(false) }
    }
}

/// Changes whenever the goals or the actions that are under way do.
fn outline(intentions: &[Intention]) -> u64 {
    let parts = intentions.iter().flat_map(|own| own.frames.iter().map(|frame| frame.goal).chain([None, own.action()]));
    parts.fold(Stream::default(), |mixed, part| mixed.with(part.map_or(0, |part| part as u64 + 1))).draw()
}

impl Simulation {
    pub fn life(&self) -> &Life {
        &self.life
    }

    pub fn pose(&self, person: CharacterId) -> Pose {
        self.store.facts.surroundings.poses[person.index()]
    }

    /// Nobody is, during the backstory or as they arrive.
    pub(crate) fn is_on_map(&self, person: CharacterId) -> bool {
        self.life.people.get(person.index()).is_some_and(|own| own.is_settled)
    }

    fn resident(&mut self, person: CharacterId) -> &mut Resident {
        &mut self.life.people[person.index()]
    }

    /// Works on someone's intentions, and then brings the facts about those up to date.
    fn with_intentions(&mut self, actor: Actor, work: impl FnOnce(&mut Self, &mut Vec<Intention>)) {
        let mut intentions = std::mem::take(&mut self.resident(actor.me).intentions);
        let before = outline(&intentions);
        work(self, &mut intentions);
        intentions.retain(|own| !own.frames.is_empty());
        let has_changed = outline(&intentions) != before;
        self.resident(actor.me).intentions = intentions;
        if has_changed {
            let slept_from = self.asleep_since(actor);
            self.show_intentions(actor);
            if let Some(slept_from) = slept_from.filter(|_| !self.is_asleep(actor.me)) {
                self.read_on_waking(actor.me, slept_from);
            }
        }
    }

    /// If looking about would come to anything, how urgent that is. It changes nothing.
    fn urge(&self, actor @ Actor { program, town, me, .. }: Actor) -> Option<u32> {
        let own = &self.life.people[me.index()];
        let is_pressed = own.is_bulky != self.has(town.bulky, me)
            || self.has_duty_to_mind(actor, &own.duties)
            || own.intentions.iter().any(|intention| self.is_given_up(actor, intention));
        let goal = || self.best_goal(actor, &own.intentions).filter(|_| !self.standing(me).player);
        if is_pressed { Some(u32::MAX) } else { goal().map(|own| program.model.life.goals[own.0].priority) }
    }

    fn look_about(&mut self, actor: Actor, intentions: &mut Vec<Intention>) {
        self.count_bulk(actor);
        self.mind_duties(actor, intentions);
        self.give_up(actor, intentions);
        if !self.standing(actor.me).player {
            self.take_up_goal(actor, intentions);
        }
    }

    fn show_intentions(&mut self, actor @ Actor { town, program, me, .. }: Actor) {
        let own = std::mem::take(&mut self.resident(me).intentions);
        for (at, goal) in town.goals.iter().enumerate() {
            let frame = own.iter().flat_map(|own| &own.frames).find(|frame| frame.goal == Some(at));
            self.mark(actor, goal.pursuing, frame.is_some().into(), frame.map(|frame| frame.event));
        }
        for (at, action) in town.actions.iter().enumerate() {
            let doing = own.iter().find(|own| own.action() == Some(at));
            self.mark(actor, action.doing, doing.is_some().into(), doing.and_then(Intention::cause));
        }
        self.store.facts.surroundings.poses[me.index()].asleep =
            own.iter().filter_map(Intention::action).any(|action| program.model.life.actions[action].asleep);
        self.resident(me).intentions = own;
    }

    /// Keeps a fact in step with the town. It is no event.
    fn mark(&mut self, actor: Actor, kind: KindId, count: usize, event: Option<parlour_core::EventId>) {
        let (key, value) = (Key::personal(kind, actor.me), Number::whole(count as i64));
        if self.facts().value(key).0 != value {
            self.store.apply(
                actor.program,
                key,
                Operation::Set(value),
                event.map_or(Cause::given(Span::NOWHERE), Cause::Event),
            );
        }
    }

    fn after(&self, town: &Town, minutes: f64) -> Step {
        self.now() + Step::from(town.clock.minutes(minutes))
    }

    /// The others on stage within some cells, in no order that means anything.
    pub(crate) fn within(&self, me: CharacterId, cells: u32) -> impl Iterator<Item = CharacterId> {
        let here = self.pose(me);
        self.crowd.around((here.x, here.y), cells).filter(move |&other| self.is_within(me, other, cells))
    }

    fn is_within(&self, me: CharacterId, other: CharacterId, cells: u32) -> bool {
        other != me
            && self.pose(other).squared_distance(self.pose(me)) <= i64::from(cells).saturating_mul(cells.into())
            && self.is_onstage(other)
    }

    /// Those whom someone could sense within some cells. The host's word is taken over the map's.
    fn nearby(&self, me: CharacterId, cells: u32) -> impl Iterator<Item = CharacterId> {
        let reported = self.store.facts.surroundings.reported.get(&me);
        let said = reported.into_iter().flatten().copied().filter(|&other| self.is_onstage(other));
        said.chain(reported.is_none().then(|| self.within(me, cells)).into_iter().flatten())
    }

    pub(crate) fn senses(&self, who: CharacterId, sense: Sense, other: CharacterId) -> bool {
        self.store.facts.surroundings.senses(who, sense, other, None)
    }

    fn nearest_first(&self, me: CharacterId, people: impl Iterator<Item = CharacterId>) -> Vec<CharacterId> {
        let mut people: Vec<_> = people.collect();
        // Ties fall afresh at each step, so that nobody is always picked first.
        let ties = self.own_stream("nearest", me);
        people.sort_by_cached_key(|&other| {
            (self.pose(other).squared_distance(self.pose(me)), self.mix_people(ties, [other]).draw())
        });
        people
    }

    /// Whom someone senses, the nearest first.
    pub fn sensed_by(&self, me: CharacterId, sense: Sense) -> Vec<CharacterId> {
        let reach = if sense == Sense::Nearness { parlour_life::NEAR } else { parlour_life::SIGHT };
        self.nearest_first(me, self.nearby(me, reach).filter(|&other| self.senses(me, sense, other)))
    }

    /// Who can see someone, the nearest first.
    pub(crate) fn watchers_of(&self, me: CharacterId) -> impl Iterator<Item = CharacterId> {
        let reported = &self.store.facts.surroundings.reported;
        let others = self.within(me, parlour_life::SIGHT).filter(|other| !reported.contains_key(other));
        let others = others.chain(reported.keys().copied().filter(|&other| other != me && self.is_onstage(other)));
        // A line of sight costs more than a place in the order, and most callers want only the first few.
        self.nearest_first(me, others).into_iter().filter(move |&other| self.senses(other, Sense::Sight, me))
    }

    /// Where everyone stands, and what lies where.
    pub(crate) fn life_digest(&self) -> u64 {
        let poses = self.store.facts.surroundings.poses.iter().zip(self.cast_ids()).map(|(pose, person)| {
            self.mix_people(Stream::new(pose.x as u64, "pose").with(pose.y as u64), [person]).draw()
        });
        let stocks = self
            .life
            .stocks
            .iter()
            .zip(0..)
            .map(|(items, place)| Stream::new(place, "stock").with(items.len() as u64).draw());
        poses.chain(stocks).fold(0, u64::wrapping_add)
    }
}
