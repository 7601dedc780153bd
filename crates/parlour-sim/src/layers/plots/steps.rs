//! How each sort of step in a scheme is getting on.

use parlour_core::{CharacterId, EventId, Step};
use parlour_life::HEARING;
use parlour_model::{Number, Sense, limits, plot_words};
use parlour_rules::{Binding, Term};

use super::casting::{candidates, narrowed};
use super::schemes::because;
use super::{Confidant, Errand, Thread};
use crate::commit::Commit;
use crate::layers::knowledge::{self, Question};
use crate::program::scripts::{Stage, Task};
use crate::space;
use crate::view::View;

/// How many people are asked for their help, and how many for what they know, before the step is given up.
const RECRUITS: usize = 3;
const INFORMANTS: usize = 4;
/// A step may take this part of its scheme's time, unless its author says.
const PATIENCE: Step = 4;

pub(super) enum Progress {
    Waiting,
    Done,
    /// With why, in words, unless nothing has been tried yet.
    Failed(Option<String>),
    GivenUp,
}

fn failed(view: View, phrase: &str, person: Option<CharacterId>) -> Progress {
    Progress::Failed(Some(because(view, phrase, person, "")))
}

pub(super) fn first_gone(view: View, people: impl IntoIterator<Item = CharacterId>) -> Option<CharacterId> {
    people.into_iter().find(|&own| own.is_person() && (view.is_dead(own) || view.roster().has_left(own)))
}

fn is_weary(view: View, thread: &Thread, patience: Option<u32>) -> bool {
    // In a world of turns everyone must have had one.
    let rounds = if view.program.town.is_some() { 0 } else { 2 * view.cast().len() as Step };
    let usual = rounds.max(thread.deadline.map_or(0, |deadline| deadline - thread.since) / PATIENCE);
    view.now() - thread.stage_since >= patience.map_or(usual, Step::from)
}

pub(super) fn wait(view: View, thread: &Thread, patience: Option<u32>, why: impl FnOnce() -> String) -> Progress {
    if is_weary(view, thread, patience) { Progress::Failed(Some(why())) } else { Progress::Waiting }
}

/// Whether two people are together on a map, and nobody else can hear them.
fn are_alone(view: View, (me, other): (CharacterId, CharacterId)) -> bool {
    let can_hear = |third| third != other && !view.is_asleep(third) && space::senses(view, third, Sense::Hearing, me);
    !view.is_asleep(other)
        && (me == other || space::senses(view, me, Sense::Nearness, other))
        && !space::nearby(view, me, HEARING).any(can_hear)
}

pub(super) fn progress(view: View, thread: &mut Thread, stage: &Stage) -> Progress {
    let (me, stock) = (thread.binding[0], &view.program.drama.stock);
    let answered = thread.errand.zip(thread.answer.take());
    if let Some((errand, answer)) = answered {
        thread.errand = None;
        let whose_turn = stage.role.map_or(errand.target, |role| errand.binding[role]);
        thread.approached.push(whose_turn);
        thread.agreed.extend(answer.is_yes().then_some(whose_turn));
    }
    thread.is_private &= matches!(stage.task, Task::Exchange(..));
    let best = |thread: &Thread| candidates(view, me, stage, thread.binding, None).first().copied();
    match stage.task {
        Task::Cast | Task::WaitUntil | Task::FindOut { is_any_secret: false, .. }
            if let Some(binding) = best(thread) =>
        {
            thread.binding = binding;
            Progress::Done
        }
        Task::Cast if stage.is_optional && is_weary(view, thread, stage.patience.or(Some(0))) => Progress::Done,
        Task::Cast => {
            wait(view, thread, stage.patience.or(Some(0)), || because(view, plot_words::NOBODY_FITTED, None, ""))
        }
        Task::WaitUntil => wait(view, thread, stage.patience.or(Some(u32::MAX)), || {
            because(view, plot_words::WAITED_IN_VAIN, None, "")
        }),
        Task::Wait if is_weary(view, thread, stage.patience) => Progress::Done,
        Task::Wait => Progress::Waiting,
        Task::FindOut { subject, is_any_secret: true }
            if knowledge::knows_a_secret_of(view, me, thread.binding.person(subject)) =>
        {
            Progress::Done
        }
        Task::FindOut { subject, .. } => find_out(view, thread, stage, thread.binding.person(subject)),
        Task::GetAlone(other) => get_alone(view, thread, stage, thread.binding.person(other)),
        Task::Recruit { .. } if let Some((errand, _)) = answered.filter(|(_, answer)| answer.is_yes()) => {
            thread.binding = errand.binding;
            Progress::Done
        }
        Task::Recruit { .. } => {
            let pair = [Term::Role(0), Term::Role(stage.role.unwrap_or_default())];
            let has_errand = thread.approached.len() < RECRUITS && seek(view, thread, stage, stock.recruit, pair);
            match thread.approached.is_empty() {
                _ if has_errand && !is_weary(view, thread, stage.patience) => Progress::Waiting,
                _ if stage.is_optional => Progress::Done,
                true => failed(view, plot_words::NOBODY_FITTED, None),
                false => failed(view, plot_words::NOBODY_WOULD, None),
            }
        }
        Task::Exchange(exchange, pair) => have_exchange(view, thread, stage, exchange, pair),
        Task::GiveUp | Task::Scene(_) | Task::Sides { .. } => Progress::GivenUp,
    }
}

/// Keeps to the errand in hand while its stage's conditions hold, or else finds another. It says whether there is one.
fn seek(view: View, thread: &mut Thread, stage: &Stage, exchange: Option<usize>, pair: [Term; 2]) -> bool {
    let can_be_done = |binding: &Binding| {
        pair.iter().all(|&term| binding.person(term).is_person() && view.is_onstage(binding.person(term)))
    };
    let in_hand = thread
        .errand
        .map(|errand| errand.binding)
        .filter(|binding| can_be_done(binding) && view.fits(&stage.gate.pattern, *binding));
    let is_new = |binding: &Binding| stage.role.is_none_or(|role| !thread.approached.contains(&binding[role]));
    let fresh = || {
        candidates(view, thread.binding[0], stage, thread.binding, None).into_iter().filter(is_new).find(can_be_done)
    };
    thread.errand = in_hand.or_else(fresh).map(|binding| {
        let [actor, target] = pair.map(|term| binding.person(term));
        let is_overheard = thread.is_private && view.program.town.is_some() && !are_alone(view, (actor, target));
        Errand { actor, target, exchange: exchange.filter(|_| !is_overheard), binding }
    });
    thread.errand.is_some()
}

fn have_exchange(view: View, thread: &mut Thread, stage: &Stage, exchange: Option<usize>, pair: [Term; 2]) -> Progress {
    let so_far = narrowed(thread.binding, stage.given.into());
    let people = pair.map(|term| so_far.person(term));
    if people.contains(&CharacterId::SOMEBODY) {
        return Progress::Done;
    } else if let Some(gone) = first_gone(view, people).filter(|_| thread.agreed.is_empty()) {
        return failed(view, plot_words::WAS_GONE, Some(gone));
    }
    let has_more = thread.approached.len() < stage.most.unwrap_or(1) as usize;
    // Until someone has been found, it is worth waiting for the conditions to hold.
    let goes_on = has_more && (seek(view, thread, stage, exchange, pair) || thread.approached.is_empty());
    match &thread.approached[..] {
        _ if goes_on && !is_weary(view, thread, stage.patience) => Progress::Waiting,
        _ if !thread.agreed.is_empty() || stage.is_optional => Progress::Done,
        [] if thread.errand.is_none() && people.contains(&CharacterId::NOBODY) => {
            failed(view, plot_words::NOBODY_FITTED, None)
        }
        [] if thread.is_private && view.program.town.is_some() => {
            failed(view, plot_words::NEVER_ALONE, Some(people[1]).filter(|own| own.is_named()))
        }
        [] => {
            let called =
                exchange.map_or("", |exchange| view.program.lexicon.kind_name(view.program.exchanges[exchange].label));
            Progress::Failed(Some(because(view, plot_words::HAD_NO_CHANCE, None, called)))
        }
        &[one] => failed(view, plot_words::HAD_REFUSED, Some(one)),
        _ => failed(view, plot_words::NOBODY_WOULD, None),
    }
}

fn get_alone(view: View, thread: &mut Thread, stage: &Stage, other: CharacterId) -> Progress {
    let (me, is_on_map) = (thread.binding[0], view.program.town.is_some());
    if !other.is_person() {
        return Progress::Done;
    } else if first_gone(view, [other]).is_some() {
        return failed(view, plot_words::WAS_GONE, Some(other));
    } else if !thread.agreed.is_empty() || (is_on_map && are_alone(view, (me, other))) {
        thread.is_private = true;
        return Progress::Done;
    } else if !thread.approached.is_empty() {
        return failed(view, plot_words::HAD_REFUSED, Some(other));
    }
    let exchange = view.program.drama.stock.take_aside.filter(|_| !is_on_map);
    thread.errand = Some(Errand { actor: me, target: other, exchange, binding: thread.binding });
    wait(view, thread, stage.patience, || because(view, plot_words::NEVER_ALONE, Some(other), ""))
}

/// They ask those whom they like, and who have had most to do with the subject.
fn find_out(view: View, thread: &mut Thread, stage: &Stage, subject: CharacterId) -> Progress {
    let me = thread.binding[0];
    let may_ask = |&other: &CharacterId| {
        ![me, subject].contains(&other)
            && view.is_onstage(other)
            && !thread.approached.contains(&other)
            && !crate::layers::lives::is_child(view, other)
    };
    let closeness = |other| {
        let is_related = |_: &_| subject.is_person();
        let known = view
            .program
            .vocabulary
            .relations
            .filter(is_related)
            .map_or(Number::ZERO, |[_, _, kind, _]| view.number(kind, other, subject));
        (view.liking(me, other) + known, view.mix_people(view.own_stream("informant", me), [other]).draw())
    };
    let best = || {
        let people =
            if view.cast().len() > limits::ROOM { view.facts().acquaintances(me) } else { view.cast().collect() };
        people.into_iter().filter(may_ask).max_by_key(|&other| closeness(other))
    };
    let informant = thread.errand.map(|errand| errand.target).filter(may_ask).or_else(best);
    let Some(target) = informant.filter(|_| thread.approached.len() < INFORMANTS && subject.is_known()) else {
        return failed(view, plot_words::NOBODY_KNEW, None);
    };
    thread.errand =
        Some(Errand { actor: me, target, exchange: view.program.drama.stock.sound_out, binding: thread.binding });
    wait(view, thread, stage.patience, || because(view, plot_words::NOBODY_KNEW, None, ""))
}

/// What comes at once of the exchange that a step has called for.
pub(super) fn follow_up(commit: &mut Commit, thread: &mut Thread, event: EventId) {
    let view = commit.view();
    let Some(((errand, plan), stage)) = thread.errand.zip(thread.plan).zip(thread.stages(view).get(thread.stage))
    else {
        return;
    };
    match stage.task {
        Task::Recruit { .. } => {
            let (place, status) = ((plan, thread.stage), thread.status(view));
            if thread.confidants.iter().all(|own| own.who != errand.target) {
                thread.confidants.push(Confidant {
                    who: errand.target,
                    place,
                    binding: errand.binding,
                    hearer: None,
                    has_told: false,
                });
                knowledge::confide(commit, status, errand.target, event);
            }
        }
        Task::FindOut { subject, .. } if thread.answer.is_some_and(|answer| answer.is_accepted) => {
            let question = Question::About(thread.binding.person(subject));
            knowledge::ask(commit, errand.actor, errand.target, question, Some(event));
        }
        _ => {}
    }
}
