//! How a gathering is called, cast and played.

use std::collections::BTreeMap;
use std::sync::Arc;

use parlour_core::{Cause, CharacterId, EventId, Key, Step, Viewpoint};
use parlour_model::{self as model, MINUTES_A_DAY, Number, Operation, Upshot, limits, plot_words};
use parlour_rules::Binding;

use super::casting::{candidates, cast, grounds, narrowed, ranked};
use super::{Bounds, Errand, Plots, Thread, sides};
use crate::commit::{Commit, Occasion};
use crate::decision::Move;
use crate::layers::life::Life;
use crate::layers::prompts::Prompts;
use crate::program::scripts::{Script, Stage, Task};
use crate::record::{Gist, PlotSort, Twist};
use crate::text::plots::{names_of, series};
use crate::text::screens::phrase_in_words;
use crate::view::View;

/// Minutes before its time that people set out for a gathering, and minutes after it that they are waited for.
const NOTICE: u32 = 60;
const GRACE: u32 = 30;
/// A larger company is named by its cast alone.
const NAMED: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Hour {
    Soon,
    Come,
    Other,
}

/// What came of one part of a gathering.
pub(super) enum Beat {
    /// The stage in hand goes on.
    Played,
    Over {
        has_worked: bool,
    },
    /// It needs this exchange to be played.
    Calls(Errand),
}

fn written<'a>(view: View<'a>, script: &Script) -> &'a model::Script {
    &view.program.model.drama.scripts[script.source]
}

pub(super) fn hour(view: View, script: &Script) -> Hour {
    let Some((time, clock)) = written(view, script).time.zip(view.program.model.settings.clock) else {
        return Hour::Come;
    };
    match (clock.time(view.now()).1 + MINUTES_A_DAY - time) % MINUTES_A_DAY {
        late if late < GRACE => Hour::Come,
        late if late >= MINUTES_A_DAY - NOTICE => Hour::Soon,
        _ => Hour::Other,
    }
}

/// What marks a gathering as held for some people, if it is one that does not come round again.
fn occasion_id(view: View, script: &Script, binding: Binding) -> Option<String> {
    let (written, binding) = (written(view, script), narrowed(binding, script.gate.roles.len()));
    let ids: Vec<_> = binding.people().map(|person| view.roster().id(person)).collect();
    (written.rest.is_none() && !written.is_daily).then(|| format!("{}/{}", script.credit.id, ids.join("/")))
}

/// Whether something that is spent is such a mark, with someone among its people.
pub(super) fn was_held_for(spent: &str, person: &str) -> bool {
    spent.starts_with("gathering/") && spent.split('/').skip(2).any(|id| id == person)
}

/// In a history in turns, a gathering is of its own people and those whom they meet, and not of the whole town.
fn is_small(view: View, script: &Script) -> bool {
    view.era().is_some() && script.place.is_none()
}

fn small_company(view: View, given: Binding) -> Vec<CharacterId> {
    let mut people = Vec::from_iter(given.people().filter(|person| person.is_person()));
    if people.is_empty() {
        people.extend(view.stream("company").pick(view.roster().cast()));
    }
    let mut company = Vec::from_iter(people.into_iter().flat_map(|person| crate::space::room_of(view, person)));
    view.roster().put_in_order(&mut company);
    company
}

/// The ways of meeting its conditions for which it has not been held.
pub(super) fn occasions(view: View, script: &Script) -> Vec<Binding> {
    let found = ranked(view, CharacterId::NOBODY, &script.gate, vec![Binding::EMPTY], |_| Number::ZERO).into_iter();
    let is_new =
        |&binding: &Binding| occasion_id(view, script, binding).is_none_or(|id| !view.course().spent.contains(&id));
    found.map(|filling| filling.binding).filter(is_new).collect()
}

/// Those who are awake at each place of a gathering's kind, the largest company first.
pub(super) fn companies(view: View, life: &Life, script: &Script) -> Vec<Vec<CharacterId>> {
    let mut companies = BTreeMap::<_, Vec<_>>::new();
    let people: Vec<_> = match script.place {
        Some(at) => {
            view.facts().holders(at).iter().map(|&(_, person)| person).filter(|&person| view.has(at, person)).collect()
        }
        None => view.cast().collect(),
    };
    for person in
        people.into_iter().filter(|&person| person.is_person() && view.is_onstage(person) && !view.is_asleep(person))
    {
        let place = script.place.map(|_| {
            (view.pose(person).room.area().map(|area| area.0), life.resident(person).place.map(|place| place.0))
        });
        companies.entry(place).or_default().push(person);
    }
    let mut companies: Vec<_> = companies.into_values().collect();
    companies.iter_mut().for_each(|company| view.roster().put_in_order(company));
    companies.sort_by_key(|company| std::cmp::Reverse(company.len()));
    companies
}

/// The part that must be cast, and whoever has it.
fn leads(script: &Script, binding: Binding) -> impl Iterator<Item = CharacterId> {
    script.casting.iter().filter(|part| !part.is_optional).filter_map(move |part| Some(binding[part.role?]))
}

/// One of a gathering's events, which everyone who is there sees.
pub(super) fn occasion(view: View, thread: &Thread, twist: Twist, gist: Gist) -> Occasion {
    let script = thread.script(view);
    Occasion {
        credit: Some(Arc::clone(&script.credit)),
        principals: Binding::of(leads(script, thread.binding).filter(|lead| thread.company.contains(lead)).take(1)),
        witnesses: thread.company.clone(),
        company: Some(thread.company.clone()),
        causes: thread.events.first().copied().filter(|_| !twist.is_opening).into_iter().collect(),
        ..Occasion::new(twist.into(), Binding::EMPTY, gist)
    }
}

impl Plots {
    /// Whether a gathering has been held or called off too lately to be held now.
    pub(super) fn is_resting(&self, view: View, at: usize) -> bool {
        let Some((last, _)) = self.calls.get(&at).and_then(|call| call.last) else { return false };
        let (written, calendar) = (written(view, &view.program.drama.scripts[at]), view.program.model.calendar());
        let is_same_day = calendar.is_some_and(|clock| match written.time {
            Some(_) => view.now() - last < Step::from(clock.steps_a_day / 2),
            None => written.is_daily && clock.time(last).0 == clock.time(view.now()).0,
        });
        is_same_day || written.rest.is_some_and(|rest| view.now() - last < Step::from(rest))
    }

    /// Casts a gathering from the first company that can play it. If none can, it gives the part that is missing.
    pub(super) fn cast(
        &self,
        view: View,
        life: &Life,
        script: &Script,
        occasions: &[Binding],
    ) -> Result<(Binding, Vec<CharacterId>), usize> {
        let mut missing = script.casting.iter().position(|part| !part.is_optional).unwrap_or(0);
        let is_small = is_small(view, script);
        let occasions = &occasions[..if is_small { occasions.len().min(1) } else { occasions.len() }];
        let small = occasions.iter().map(|&given| small_company(view, given));
        for mut company in if is_small { small.collect() } else { companies(view, life, script) } {
            company.retain(|&person| !self.holds(person));
            for &given in occasions {
                match cast(view, &script.casting, given, &company) {
                    Ok(binding) => return Ok((binding, company)),
                    Err(part) => missing = missing.max(part),
                }
            }
        }
        Err(missing)
    }

    /// Calls people to the gatherings whose time is near, and begins or calls off those whose time has come.
    pub(crate) fn call_gatherings(&mut self, commit: &mut Commit, Bounds { life, prompts }: Bounds) {
        for (at, script) in commit.program.drama.scripts.iter().enumerate().filter(|(_, script)| !script.is_scheme()) {
            let (view, was_out) = (commit.view(), self.calls.get(&at).is_some_and(|call| call.is_out));
            let hour = hour(view, script);
            if self.threads.iter().any(|thread| thread.script == at) || (hour == Hour::Other && !was_out) {
                continue;
            }
            let is_open = !self.is_resting(view, at) && !view.course().is_spent(&view.program.scenes[script.opening]);
            let occasions = if is_open { occasions(view, script) } else { Vec::new() };
            let is_out = !occasions.is_empty() && hour != Hour::Other && written(view, script).time.is_some();
            if is_out != was_out {
                self.calls.entry(at).or_default().is_out = is_out;
            }
            if occasions.is_empty() || hour == Hour::Soon {
                continue;
            }
            let event = match self.cast(view, life, script, &occasions) {
                Ok((_, company)) if hour == Hour::Come && is_waiting_for_an_answer(prompts, &company) => continue,
                Ok((binding, company)) => self.begin(commit, at, binding, company),
                Err(part) if hour == Hour::Other => {
                    let words = [view.program.lexicon.kind_name(script.kind), part_name(script, part)];
                    let twist = Twist { outcome: Some(Upshot::CalledOff), ..Twist::of(PlotSort::Gathering) };
                    let occasion =
                        Occasion::new(twist.into(), Binding::EMPTY, Gist::handed(plot_words::CALLED_OFF, words));
                    commit.record(Occasion { credit: Some(Arc::clone(&script.credit)), ..occasion })
                }
                Err(_) => continue,
            };
            self.calls.entry(at).or_default().last = Some((commit.view().now(), event));
        }
    }

    fn begin(&mut self, commit: &mut Commit, at: usize, binding: Binding, company: Vec<CharacterId>) -> EventId {
        let (view, script) = (commit.view(), &commit.program.drama.scripts[at]);
        let mut thread = Thread { plan: Some(0), company, ..Thread::new(at, binding, view.now(), view.next_event()) };
        let mut names = names_of(view, &thread.company);
        if names.len() > NAMED {
            names = names_of(view, &leads(script, binding).collect::<Vec<_>>());
            names.push(phrase_in_words(view, plot_words::THE_REST));
        }
        let words = [view.program.lexicon.kind_name(script.kind).to_owned(), String::new(), series(view, names)];
        let (reasons, evidence) = grounds(view, CharacterId::NOBODY, &script.gate, &binding);
        let twist = Twist {
            is_opening: true,
            reasons,
            interest: written(view, script).interest,
            ..Twist::of(PlotSort::Gathering)
        };
        let plain = occasion(view, &thread, twist, Gist::handed(plot_words::GATHERED, words));
        let event = commit.happen(Occasion { scene: Some(script.opening), credit: None, binding, evidence, ..plain });
        for &person in &thread.company {
            commit.write(Key::personal(script.kind, person), Operation::START, Cause::Event(event));
        }
        thread.events[0] = event;
        thread.pause_for(commit.view(), event);
        self.threads.push(thread);
        self.index(commit.view());
        event
    }

    /// Plays the gatherings on until each must wait, or one calls for an exchange. It is to be asked again after that.
    pub(crate) fn hold_gatherings(&mut self, commit: &mut Commit, bounds: Bounds) -> Option<Move> {
        if self.gathered.is_empty() {
            return None;
        }
        let (mut called, calls) = (None, &mut self.calls);
        self.threads.retain_mut(|thread| {
            let goes_on = called.is_some() || thread.company.is_empty() || hold(commit, thread, bounds, &mut called);
            if !goes_on {
                calls.entry(thread.script).or_default().is_out = false;
                // It is marked only now, so that one that an edit has cut short is held afresh.
                let id = occasion_id(commit.view(), thread.script(commit.view()), thread.binding);
                commit.course().spent.extend(id);
            }
            goes_on
        });
        self.index(commit.view());
        called
    }
}

fn is_waiting_for_an_answer(prompts: &Prompts, company: &[CharacterId]) -> bool {
    prompts.open().iter().any(|prompt| company.contains(&prompt.asked) || company.contains(&prompt.asker))
}

pub(super) fn part_name(script: &Script, part: usize) -> &str {
    let part = &script.casting[part];
    &part.gate.roles[usize::from(part.role.unwrap_or_default())]
}

/// Says whether it goes on.
fn hold(commit: &mut Commit, thread: &mut Thread, bounds: Bounds, called: &mut Option<Move>) -> bool {
    let script = &commit.program.drama.scripts[thread.script];
    loop {
        let view = commit.view();
        if view.now() < thread.resumes || is_waiting_for_an_answer(bounds.prompts, &thread.company) {
            return true;
        } else if !gather_round(commit, thread, bounds.life) {
            return false;
        } else if thread.errand.is_none() && interrupt(commit, thread) {
            continue;
        }
        let Some(stage) = script.plans[0].1.get(thread.stage) else { return false };
        if let Some(errand) = thread.errand.take() {
            let whose_turn = stage.role.and_then(|role| errand.binding.get(role)).unwrap_or(errand.target);
            thread.approached.push(whose_turn);
            thread.agreed.extend(thread.answer.take().filter(|answer| answer.is_yes()).map(|_| whose_turn));
        }
        match beat(commit, thread, stage, bounds) {
            Beat::Played => {}
            Beat::Over { has_worked: true } => thread.enter(commit.view(), thread.after_success(commit.view())),
            Beat::Over { has_worked: false } => thread.enter(commit.view(), thread.after_failure(commit.view()).0),
            Beat::Calls(errand) => {
                (thread.errand, *called) = (Some(errand), errand.made());
                return true;
            }
        }
    }
}

/// Takes note of who is there now. Without someone whose part must be cast, it breaks up, and this gives `false`.
fn gather_round(commit: &mut Commit, thread: &mut Thread, life: &Life) -> bool {
    let (view, script) = (commit.view(), thread.script(commit.view()));
    let has_a_lead = |company: &Vec<_>| leads(script, thread.binding).any(|lead| company.contains(&lead));
    if is_small(view, script) {
        thread.company.retain(|&person| view.is_onstage(person));
    } else {
        thread.company = companies(view, life, script).into_iter().find(has_a_lead).unwrap_or_default();
    }
    let Some(missing) = leads(script, thread.binding).find(|lead| !thread.company.contains(lead)) else { return true };
    if thread.stage < thread.stages(view).len() {
        let gist = Gist::handed(
            plot_words::BROKE_UP,
            [view.program.lexicon.kind_name(script.kind), view.roster().name(missing)],
        );
        let twist = Twist { outcome: Some(Upshot::CalledOff), ..Twist::of(PlotSort::Gathering) };
        commit.record(occasion(view, thread, twist, gist));
    }
    false
}

/// Says whether anyone has broken in.
fn interrupt(commit: &mut Commit, thread: &mut Thread) -> bool {
    const _: () = assert!(limits::STEPS <= u64::BITS as usize);
    for (at, (after, stage)) in commit.program.drama.scripts[thread.script].interruptions.iter().enumerate() {
        if *after <= thread.stage
            && thread.interrupted >> at & 1 == 0
            && let Task::Scene(scene) = stage.task
            && let Some(&binding) =
                candidates(commit.view(), CharacterId::NOBODY, stage, thread.binding, Some(&thread.company)).first()
        {
            thread.interrupted |= 1 << at;
            play(commit, thread, (stage, scene), binding, plot_words::INTERRUPTED);
            return true;
        }
    }
    false
}

fn play(
    commit: &mut Commit,
    thread: &mut Thread,
    (stage, scene): (&Stage, usize),
    binding: Binding,
    phrase: &'static str,
) {
    let view = commit.view();
    let (reasons, evidence) = grounds(view, CharacterId::NOBODY, &stage.gate, &binding);
    let twist = Twist { reasons, ..Twist::of(PlotSort::Gathering) };
    let plain = occasion(view, thread, twist, Gist::naming(phrase, thread.script(view).kind));
    let principals = stage.role.map_or(plain.principals, |role| Binding::of([binding[role]]));
    let event = commit.happen(Occasion { scene: Some(scene), credit: None, binding, principals, evidence, ..plain });
    thread.note(commit.view(), event);
}

fn beat(commit: &mut Commit, thread: &mut Thread, stage: &Stage, bounds: Bounds) -> Beat {
    let view = commit.view();
    if let Task::Sides { .. } = stage.task {
        return sides::take_sides(commit, thread, stage, bounds.prompts);
    }
    let is_new = |binding: &Binding| stage.role.is_none_or(|role| !thread.approached.contains(&binding[role]));
    let is_playable = |binding: &Binding| match stage.task {
        Task::Exchange(_, pair) => pair.iter().all(|&term| thread.company.contains(&binding.person(term))),
        Task::Scene(scene) => !crate::layers::lives::is_scene_barred(view, scene, binding),
        _ => true,
    };
    let has_more = thread.approached.len() < stage.most.unwrap_or(1) as usize;
    let found = if has_more {
        candidates(view, CharacterId::NOBODY, stage, thread.binding, Some(&thread.company))
    } else {
        Vec::new()
    };
    match (found.into_iter().filter(is_new).find(is_playable), &stage.task) {
        (Some(binding), &Task::Exchange(exchange @ Some(_), pair)) => {
            let [actor, target] = pair.map(|term| binding.person(term));
            Beat::Calls(Errand { actor, target, exchange, binding })
        }
        (Some(binding), &Task::Scene(scene)) => {
            let whose_turn = stage.role.map_or(thread.company[0], |role| binding[role]);
            thread.approached.push(whose_turn);
            thread.agreed.push(whose_turn);
            let phrase = if stage.role.is_some() { plot_words::HAD_THE_FLOOR } else { plot_words::WENT_ON };
            play(commit, thread, (stage, scene), binding, phrase);
            Beat::Played
        }
        _ => Beat::Over { has_worked: !thread.agreed.is_empty() },
    }
}
