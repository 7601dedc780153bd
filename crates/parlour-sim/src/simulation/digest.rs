//! Gathers each part's digest. The order here is fixed: recordings hold the hash, and tests pin the full digest.

use parlour_core::{CharacterId, Standing, Step, Stream, Viewpoint};
use parlour_model::stable_hash;

use super::Simulation;
use crate::commit::fired_triggers;
use crate::digest::{NONE, event, mix, people, sum};
use crate::layers::life::Route;
use crate::view::View;

/// The facts that are not as usual, and what the host has set.
fn shared_hash(view: View) -> u64 {
    let (facts, roster, mut parts) = (view.facts(), view.roster(), Vec::new());
    let unusual = facts
        .cells()
        .filter(|(key, cell)| facts.value(*key) != facts.kind(key.kind).usually || cell.expires().is_some());
    let unusual = sum(unusual.map(|(key, cell)| {
        let value = view.mix_key(Stream::default(), key).with(facts.value(key).0.thousandths() as u64);
        value.with(cell.expires().unwrap_or(Step::MIN) as u64).draw()
    }));
    parts.extend(view.pins().map(|key| view.mix_key(Stream::new(0, "pinned"), key)));
    for person in roster.everyone().filter(|&person| roster.standing(person) != Standing::default()) {
        let Standing { presence, player, .. } = roster.standing(person);
        parts.push(view.mix_people(Stream::new(presence as u64, "standing").with(player.into()), [person]));
    }
    parts.extend(view.budget().map(|work| Stream::new(work.into(), "budget")));
    sum(parts.into_iter().map(Stream::draw).chain([unusual]))
}

fn histories(view: View) -> u64 {
    sum(view.facts().cells().map(|(key, cell)| {
        let entries = cell.entries().iter().map(|entry| {
            let fade = entry.fade.map_or(NONE, |fade| mix([fade.half_life.get().into(), fade.rest as u64]));
            mix([entry.step as u64, entry.value.0.thousandths() as u64, event(entry.cause.event()), fade])
        });
        view.mix_key(Stream::default().with(mix(entries)), key).draw()
    }))
}

impl Simulation {
    /// Covers the facts, the clock, whose turn is next, what the host has set and every event so far, but no wording.
    pub fn hash(&self) -> u64 {
        let (view, rounds) = (self.view(), self.schedule.rounds());
        let layers = view.space().hash(view)
            ^ self.life.hash(view)
            ^ self.learning.hash(view)
            ^ view.knowledge().hash(view)
            ^ self.prompts.hash(view)
            ^ self.plots.hash(view)
            ^ view.course().hash(view)
            ^ view.lineage().hash(view);
        let state = view.stream("state").with(sum([shared_hash(view), self.exchanges.hash(view), layers]));
        view.mix_people(state.with(view.chronicle().digest()).with(rounds.round), rounds.waiting.iter().copied()).draw()
    }

    /// All that [`Simulation::hash`] covers, with histories, intentions, beliefs in full and whatever else it leaves out.
    pub fn full_digest(&self) -> u64 {
        let (view, program) = (self.view(), self.program());
        let fired = fired_triggers(program, &self.shared.store).into_iter().map(|firing| {
            let id = &program.scenes[program.triggers[firing.trigger].scene].credit.id;
            mix([stable_hash(id), people(view, firing.binding.people())])
        });
        let ([played, in_the_air], [stocks, scenes, errands]) =
            (self.exchanges.digest(program), self.life.digest(view));
        let routes = self.life.lessons().routes.iter().map(Route::digest);
        let waiting = self.schedule.queue().waiting().zip(0..);
        let waiting =
            waiting.map(|(slot, at)| mix([at, people(view, [slot.person]), slot.span.into(), slot.glances.into()]));
        mix([
            waiting.fold(self.hash(), u64::wrapping_add),
            histories(view),
            sum(view.cast().map(|person| self.person_digest(person))),
            self.stories.digest(view),
            played,
            in_the_air,
            sum(fired),
            stocks,
            scenes,
            errands,
            mix(routes.chain(self.chat.corrections().iter().map(|text| stable_hash(text)))),
            self.chat.digest(view),
        ])
    }

    fn person_digest(&self, person: CharacterId) -> u64 {
        let (view, pace, [markers, context]) = (self.view(), self.schedule.pace(person), self.learning.digest(person));
        let (surroundings, demonstrations) =
            (&view.facts().surroundings, self.life.lessons().demonstrations.get(&person));
        let pose = surroundings.poses.get(person.index());
        mix([
            people(view, [person]),
            view.knowledge().digest(view, person),
            markers,
            context,
            pose.map_or(NONE, |pose| mix([pose.facing.0 as u64, pose.facing.1 as u64, pose.asleep.into()])),
            surroundings.reported.get(&person).map_or(NONE, |near| people(view, near.iter().copied())),
            self.life.resident_digest(view, person, pace.is_far, pace.skipped),
            u64::from(self.chat.teachers().contains(&person)) | u64::from(view.important().contains(&person)) << 1,
            mix(demonstrations.into_iter().flatten().map(Route::digest)),
        ])
    }
}
