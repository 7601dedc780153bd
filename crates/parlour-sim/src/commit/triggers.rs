//! The fallout of a turn.

use std::collections::BTreeMap;

use parlour_core::{Cause, CharacterId, Stream};
use parlour_model::{Number, Operation, Part, Problem, limits, narration, stable_hash};
use parlour_rules::{Binding, Evidence};

use super::{Commit, Occasion};
use crate::layers::{emotion, lives, opinions};
use crate::program::{Program, Trigger, Write};
use crate::record::{Gist, Happening};
use crate::shared::Store;

/// Times that one trigger may fire for the same people in one turn, before it is held to be in a loop.
const MOST_REPEATS: u32 = 20;
const MOST_FIRINGS: usize = limits::MATCHES as usize;

/// A trigger that fired, whether or not it changed anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Firing {
    pub trigger: usize,
    pub binding: Binding,
}

#[derive(Default)]
struct Fallout {
    fired: Vec<Firing>,
    times: BTreeMap<Firing, u32>,
    /// The other triggers have had their turn.
    only_endings: bool,
}

/// The triggers that have fired for some people, and still hold for them.
pub(crate) fn fired_triggers(program: &Program, store: &Store) -> Vec<Firing> {
    let mut fired = Vec::new();
    for trigger in 0..program.triggers.len() {
        let seen = store.trigger_matches.after(trigger, None).filter(|(_, has_fired)| *has_fired);
        fired.extend(seen.map(|(binding, _)| Firing { trigger, binding }));
    }
    fired
}

impl Commit<'_> {
    pub fn fire_triggers(&mut self) -> Result<Vec<Firing>, Problem> {
        self.fire_all(Fallout::default())
    }

    /// Tries the triggers that have a yearly chance, for some share of a year. Each person who is lucky has the first
    /// role, and the rest are drawn from those who fit.
    pub fn fire_yearly(&mut self, share: f64) -> Result<Vec<Firing>, Problem> {
        let (program, mut fallout) = (self.program, Fallout::default());
        for (at, trigger) in program.triggers.iter().enumerate() {
            let (view, written) = (self.view(), &program.model.triggers[trigger.source]);
            let Some(chance) = written.chance.filter(|_| written.is_yearly) else { continue };
            let (draws, odds) = (view.stream("yearly").with(stable_hash(&written.id)), chance.to_f64() * share);
            let is_lucky = |draws: Stream| (draws.draw() as f64) < odds * u64::MAX as f64;
            let mut lucky = Vec::from_iter(is_lucky(draws).then_some(CharacterId::NOBODY));
            if trigger.pattern.role_count() > 0 && trigger.pattern.admits(&Binding::of([CharacterId(0)])) {
                lucky = view.cast().filter(|&person| is_lucky(view.mix_people(draws, [person]))).collect();
                lucky.sort_by_key(|&person| view.roster().fingerprint(person));
            }
            for first in lucky {
                let (view, mut found) = (self.view(), Vec::new());
                view.read(|reader| {
                    reader.each(&trigger.pattern, &Binding::of([first]), |&binding| found.push(binding))
                })?;
                found.retain(|&binding| self.can_fire(Firing { trigger: at, binding }));
                if let Some(binding) =
                    found.into_iter().min_by_key(|binding| view.mix_people(draws.with(1), binding.people()).draw())
                {
                    let firing = Firing { trigger: at, binding };
                    self.fire(firing, self.trigger_evidence(firing), &mut fallout)?;
                }
            }
        }
        Ok(fallout.fired)
    }

    /// For after a turn's triggers, when a goal has been won or a chapter is over.
    pub fn fire_endings(&mut self) -> Result<Vec<Firing>, Problem> {
        self.fire_all(Fallout { only_endings: true, ..Fallout::default() })
    }

    fn fire_all(&mut self, mut fallout: Fallout) -> Result<Vec<Firing>, Problem> {
        let (settings, count) = (&self.program.model.settings, self.program.triggers.len());
        loop {
            let (before, had_ended) = (fallout.fired.len(), self.shared.course.ending.is_some());
            self.refresh_triggers()?;
            if settings.triggers_together {
                (0..count).for_each(|trigger| self.draw_lots(trigger, &fallout));
                let due = (0..count).flat_map(|trigger| self.due(trigger, None, &fallout));
                let due: Vec<_> = due.map(|firing| (firing, self.trigger_evidence(firing))).collect();
                for (firing, evidence) in due {
                    self.fire(firing, evidence, &mut fallout)?;
                }
            } else {
                for trigger in 0..count {
                    self.draw_lots(trigger, &fallout);
                    let mut last = None;
                    while let Some(firing) = { self.due(trigger, last, &fallout).next() } {
                        last = Some(firing.binding);
                        self.fire(firing, self.trigger_evidence(firing), &mut fallout)?;
                        self.refresh_triggers()?;
                    }
                }
            }
            let has_just_ended = !had_ended && self.shared.course.ending.is_some();
            if (!settings.triggers_cascade && !has_just_ended) || fallout.fired.len() == before {
                self.refresh_triggers()?;
                return Ok(fallout.fired);
            }
        }
    }

    /// Leaves a trigger that fires only once with one of the sets of people that fit it, which the seed picks.
    fn draw_lots(&mut self, trigger: usize, fallout: &Fallout) {
        let written = &self.program.model.triggers[self.program.triggers[trigger].source];
        if !written.is_once || written.repeats {
            return;
        }
        let (view, due) = (self.view(), Vec::from_iter(self.due(trigger, None, fallout)));
        let lots = view.stream("only once").with(stable_hash(&written.id));
        let drawn = due.iter().copied().min_by_key(|firing| view.mix_people(lots, firing.binding.people()).draw());
        for firing in due.into_iter().filter(|&firing| Some(firing) != drawn) {
            self.shared.store.trigger_matches.mark(trigger, &firing.binding);
        }
    }

    fn refresh_triggers(&mut self) -> Result<(), Problem> {
        let store = &mut self.shared.store;
        store.trigger_matches.refresh(&store.facts).map_err(|overrun| self.program.exploded(overrun))
    }

    /// A `when` trigger is due once each time that it comes to hold, and a `while` trigger once a turn.
    /// Either waits for whoever talks in it to wake, unless its moment would have passed by then.
    fn due(&self, trigger: usize, after: Option<Binding>, fallout: &Fallout) -> impl Iterator<Item = Firing> {
        let Trigger { scene, source, .. } = self.program.triggers[trigger];
        let (view, &parlour_model::Trigger { repeats, ref part, .. }) =
            (self.view(), &self.program.model.triggers[source]);
        let is_its_time = match (part, &view.course().ending) {
            (Part::Epilogue(of), Some((name, event))) => {
                of.as_ref().is_none_or(|of| of == name)
                    && view.event(*event).is_some_and(|event| event.step == view.now())
            }
            (Part::Epilogue(_), None) | (_, Some(_)) => false,
            // No story ends before it has begun.
            (Part::Ending, None) => view.era().is_none(),
            (_, None) => !fallout.only_endings,
        };
        let is_open = is_its_time && !view.course().is_spent(&self.program.scenes[scene]);
        self.shared.store.trigger_matches.after(trigger, after).take_while(move |_| is_open).filter_map(
            move |(binding, seen)| {
                let firing = Firing { trigger, binding };
                let has_fired = if repeats { fallout.times.contains_key(&firing) } else { seen };
                (!has_fired && self.can_fire(firing)).then_some(firing)
            },
        )
    }

    fn can_fire(&self, Firing { trigger, binding }: Firing) -> bool {
        let (view, &Trigger { scene, is_fleeting, ref living, .. }) = (self.view(), &self.program.triggers[trigger]);
        !living.iter().any(|&term| view.is_dead(binding.person(term)))
            && (is_fleeting || view.sleepers_in(scene, binding).next().is_none())
            && !lives::is_scene_barred(view, scene, &binding)
    }

    fn trigger_evidence(&self, firing: Firing) -> Vec<Evidence> {
        let view = self.view();
        view.reader(view.facts()).evidence(&self.program.triggers[firing.trigger].pattern, &firing.binding)
    }

    fn fire(&mut self, firing: Firing, evidence: Vec<Evidence>, fallout: &mut Fallout) -> Result<(), Problem> {
        let times = fallout.times.entry(firing).or_default();
        *times += 1;
        if *times > MOST_REPEATS || fallout.fired.len() == MOST_FIRINGS {
            return Err(endless(self.program, firing, fallout));
        }
        fallout.fired.push(firing);
        self.shared.store.trigger_matches.mark(firing.trigger, &firing.binding);

        let (program, view) = (self.program, self.view());
        let trigger = &program.triggers[firing.trigger];
        let (scene, written) = (&program.scenes[trigger.scene], &program.model.triggers[trigger.source]);
        // Where triggers fire together, an earlier one may have been the last.
        let is_late = view.course().is_spent(scene)
            || (view.course().ending.is_some() && !matches!(written.part, Part::Epilogue(_)));
        let chance = written.chance.filter(|_| !written.is_yearly);
        if is_late || chance.is_some() && !view.is_lucky(chance, stable_hash(&written.id), &firing.binding) {
            return Ok(());
        } else if self.shared.store.arrived.len() >= limits::ARRIVALS && !scene.passages.is_empty() {
            let message = format!("more than {} people were born or arrived in one turn", limits::ARRIVALS);
            return Err(Problem::fatal(written.name.span, message)
                .help("give this trigger a line such as `with a chance of 20% a year`"));
        }
        let only_tells =
            (scene.writes.is_empty() && scene.summary.is_some()) || written.part == Part::Ending || written.is_once;
        let shows = |write: &Write| {
            write.bound(view, &firing.binding).is_some_and(|(key, operation)| view.would_show(key, operation))
        };
        let means = !scene.disclosures.is_empty()
            || !scene.makings.is_empty()
            || !scene.passages.is_empty()
            || !scene.promises.is_empty()
            || (opinions::rules(program).is_some() && !scene.pursuits.is_empty())
            || (emotion::rules(program).is_some() && !scene.impact.appraisals.is_empty());
        if only_tells || means || !scene.lines.is_empty() || scene.writes.iter().any(shows) {
            let gist = match scene.writes.first().filter(|_| written.ends_prospect) {
                Some(ending) if ending.operation == Operation::Set(Number::ONE) => {
                    Gist::naming(narration::CAME_TRUE, ending.slot.kind)
                }
                Some(ending) => Gist::naming(narration::LAPSED, ending.slot.kind),
                None => Gist::handed(narration::TRIGGER, [written.called.as_plain().unwrap_or_default()]),
            };
            let occasion = Occasion::new(Happening::Trigger, firing.binding, gist);
            let principals = Binding::of(firing.binding.people().take(2).filter(|filler| filler.is_person()));
            let causes = Vec::from_iter(view.course().ending.as_ref().map(|&(_, event)| event));
            let event = self.happen(Occasion { scene: Some(trigger.scene), evidence, principals, causes, ..occasion });
            if written.part == Part::Ending {
                self.shared.course.ending = Some((written.name.text.clone(), event));
            }
        } else {
            // It only renews what already holds, which is no event.
            for write in &scene.writes {
                if let Some((key, operation)) = write.bound(self.view(), &firing.binding) {
                    self.write(key, operation, Cause::given(write.span));
                }
            }
        }
        Ok(())
    }
}

fn endless(program: &Program, last: Firing, fallout: &Fallout) -> Problem {
    let most = fallout.times.values().copied().max().unwrap_or(0);
    let mut looping: Vec<_> =
        fallout.times.iter().filter(|(_, times)| **times * 2 >= most).map(|(firing, _)| firing.trigger).collect();
    looping.dedup();
    let name = |trigger: usize| &program.model.triggers[program.triggers[trigger].source].name;
    let names = looping.into_iter().map(|trigger| format!("\"{}\"", name(trigger).text)).collect::<Vec<_>>().join(", ");
    if most > MOST_REPEATS {
        Problem::fatal(name(last.trigger).span, format!("these triggers set each other off without end: {names}"))
            .help("give one a condition that its own effects make false, or say `triggers run once` under `world`")
    } else {
        let message = format!("triggers fired more than {MOST_FIRINGS} times in one turn: {names}");
        Problem::fatal(name(last.trigger).span, message).help("narrow their conditions, so that they fit fewer people")
    }
}
