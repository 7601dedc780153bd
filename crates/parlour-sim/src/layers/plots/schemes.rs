//! How a scheme is taken up, goes from step to step and from plan to plan, and ends.

use std::sync::Arc;

use parlour_core::{CharacterId, Key, Step, Stream, Value};
use parlour_model::{Number, Operation, Upshot, limits, plot_words};
use parlour_rules::{Binding, Evidence};

use super::casting::{grounds, narrowed, ranked};
use super::steps::{self, Progress};
use super::{Answer, Bounds, Plots, Thread, gatherings, helpers, plain_reason, review_steps};
use crate::commit::{Commit, Occasion};
use crate::decision::Filling;
use crate::layers::knowledge;
use crate::program::scripts::{Closing, Script, Task};
use crate::record::{Gist, PlotSort, Twist};
use crate::text::plots::aim_in_words;
use crate::text::stock_clause;
use crate::view::View;

/// Minutes from one time that someone thinks of taking up a scheme to the next, in real time.
const BROODING: f64 = 60.0;

/// Why something has come to nothing, in words.
pub(super) fn because(view: View, phrase: &str, person: Option<CharacterId>, name: &str) -> String {
    stock_clause(view, phrase, Binding::of(person), &[name], None)
}

/// How long a scheme may last.
fn length(view: View, script: &Script) -> u32 {
    view.program.model.drama.scripts[script.source].deadline(view.program.model.calendar(), view.cast().len())
}

/// The step from which someone may take up a scheme again.
pub(super) fn rested(view: View, script: &Script, me: CharacterId) -> Option<Step> {
    let cells = view.facts().cells_of(me).filter(|(key, _)| key.kind == script.kind);
    let ended = cells.filter_map(|(_, cell)| cell.entries().last()).map(|last| last.step).max()?;
    Some(ended + Step::from(view.program.model.drama.scripts[script.source].rest.unwrap_or(length(view, script))))
}

/// The way in which someone would best like to take up a scheme, however little that is.
pub(super) fn best_opening(view: View, script: &Script, given: Binding) -> Option<Filling> {
    let is_against_someone = script.credit.roles.len() > 1;
    let openings = ranked(view, given[0], &script.gate, vec![given], |_| Number::ZERO);
    openings.into_iter().find(|opening| !is_against_someone || view.is_onstage(opening.binding[1]))
}

fn occasion(view: View, thread: &Thread, twist: Twist, gist: Gist) -> Occasion {
    let status = thread.status(view);
    let people = Binding::of([status.first, status.second]);
    Occasion { credit: Some(Arc::clone(&thread.script(view).credit)), ..Occasion::new(twist.into(), people, gist) }
}

impl Plots {
    /// Some of those in `order` think of taking up a scheme, so that each does once in a round or an hour.
    pub(crate) fn take_up(&mut self, commit: &mut Commit, order: &[CharacterId]) {
        let every = commit
            .program
            .model
            .settings
            .clock
            .map_or(commit.view().cast().len().max(1), |clock| clock.minutes(BROODING) as usize);
        let thinkers = order.iter().skip(commit.view().now() as usize % every).step_by(every);
        self.let_think(commit, thinkers.copied());
    }

    /// Each of some people takes up the scheme that they want most, if any.
    pub(crate) fn let_think(&mut self, commit: &mut Commit, thinkers: impl IntoIterator<Item = CharacterId>) {
        let (program, before) = (commit.program, self.threads.len());
        self.adopt(commit);
        for me in thinkers {
            let view = commit.view();
            if !view.is_onstage(me) || view.is_asleep(me) || view.is_player(me) || self.scheme_of(view, me).is_some() {
                continue;
            }
            let open = program.drama.scripts.iter().enumerate().filter(|(_, script)| {
                script.is_scheme()
                    && !view.course().is_spent(&program.scenes[script.opening])
                    && rested(view, script, me) <= Some(view.now())
            });
            let wanted = open.filter_map(|(at, script)| Some((at, best_opening(view, script, Binding::of([me]))?)));
            let draw =
                |at: usize| view.own_stream("scheme", me).with(program.drama.scripts[at].gate.fingerprint).draw();
            if let Some((at, best)) =
                wanted.filter(|(_, best)| best.weight >= Number::ZERO).max_by_key(|(at, best)| (best.weight, draw(*at)))
            {
                self.open(commit, at, best.binding, None);
            }
        }
        if self.threads.len() > before {
            self.index(commit.view());
        }
    }

    pub fn scheme_of(&self, view: View, me: CharacterId) -> Option<&Thread> {
        self.threads.iter().find(|thread| thread.binding[0] == me && thread.script(view).is_scheme())
    }

    /// Begins the schemes whose statuses an effect has started.
    fn adopt(&mut self, commit: &mut Commit) {
        let mut statuses = commit.take_plotted();
        statuses.sort_by_cached_key(|&key| commit.view().mix_key(Stream::default(), key).draw());
        for status in statuses {
            let view = commit.view();
            let is_new =
                !self.threads.iter().any(|thread| thread.script(view).is_scheme() && thread.status(view) == status);
            let fact = Evidence::of(view.facts(), status)
                .filter(|fact| fact.value == Value::TRUE && is_new && !view.is_fixed(status));
            if let Some((at, fact)) = view.program.drama.scheme_of(status.kind).zip(fact) {
                let (script, pair) = (&view.program.drama.scripts[at], Binding::of([status.first, status.second]));
                let binding = best_opening(view, script, pair).map_or(pair, |opening| opening.binding);
                self.open(commit, at, narrowed(binding, script.gate.roles.len()), Some(fact));
            }
        }
    }

    /// `given` is its status, if that has started already.
    fn open(&mut self, commit: &mut Commit, at: usize, binding: Binding, given: Option<Evidence>) {
        let (view, script) = (commit.view(), &commit.program.drama.scripts[at]);
        let (mut thread, length) = (Thread::new(at, binding, view.now(), view.next_event()), length(view, script));
        thread.deadline = Some(view.now() + Step::from(length));
        let (reasons, evidence) = match given {
            Some(status) => (Vec::new(), vec![status]),
            None => grounds(view, binding[0], &script.gate, &binding),
        };
        let status = thread.status(view);
        let twist = Twist { is_opening: true, reasons, ..Twist::of(PlotSort::Scheme) };
        let gist = Gist::handed(plot_words::RESOLVED, [aim_in_words(view, status, None)]);
        // The status outlasts the review that finds the deadline passed.
        let lasts = Some(length.saturating_add(review_steps(view.program) + 1));
        let writes = vec![(status, Operation::Start { lasts, renews: true })];
        let opening = Occasion {
            scene: Some(script.opening),
            credit: None,
            binding,
            writes,
            evidence,
            ..occasion(view, &thread, twist, gist)
        };
        if given.is_none() {
            knowledge::wipe_marks(commit, status);
        }
        thread.events[0] = commit.happen(opening);
        self.threads.push(thread);
    }

    /// Ends the scheme of someone who is about to leave the world.
    pub(crate) fn depart(&mut self, commit: &mut Commit, leaver: CharacterId) {
        self.threads.retain(|thread| {
            let is_theirs = thread.script(commit.view()).is_scheme() && thread.binding[0] == leaver;
            if is_theirs {
                let why = because(commit.view(), plot_words::WAS_GONE, Some(leaver), "");
                close(commit, thread, Upshot::Failed, None, Some(why));
            }
            !is_theirs
        });
        self.index(commit.view());
        if commit.program.lives.is_some() {
            let id = commit.view().roster().id(leaver).to_owned();
            commit.course().spent.retain(|held| !gatherings::was_held_for(held, &id));
        }
    }

    /// Takes each scheme as far as it can go.
    pub(crate) fn review_schemes(&mut self, commit: &mut Commit, bounds: Bounds) {
        self.threads.retain_mut(|thread| !thread.script(commit.view()).is_scheme() || review(commit, thread, bounds));
        self.index(commit.view());
    }
}

/// Says whether it goes on.
fn review(commit: &mut Commit, thread: &mut Thread, bounds: Bounds) -> bool {
    for _ in 0..=limits::STEPS {
        let view = commit.view();
        let (script, status) = (&commit.program.drama.scripts[thread.script], thread.status(view));
        let is_overdue = thread.deadline <= Some(view.now());
        if !is_overdue && thread.errand.is_some_and(|errand| bounds.prompts.involves(errand.actor)) {
            return true;
        } else if let Some((closing, binding)) =
            script.closings.iter().find_map(|closing| Some((closing, met(view, thread, closing)?)))
        {
            let reason =
                (closing.upshot == Upshot::Failed).then(|| because(view, plot_words::THINGS_CHANGED, None, ""));
            return close(commit, thread, closing.upshot, Some((closing, binding)), reason);
        }
        let is_through = thread.plan.is_some() && thread.stage == thread.stages(view).len();
        if is_through && script.closings.iter().any(|own| own.upshot == Upshot::Succeeded && own.pattern.is_none()) {
            return close(commit, thread, Upshot::Succeeded, None, None);
        }
        // A step that has worked counts, even if it was the end of its victim or came at the last moment.
        let has_just_worked = thread.answer.is_some_and(Answer::is_yes);
        let stop = match steps::first_gone(view, [status.first, status.second]) {
            Some(gone) => Some(because(view, plot_words::WAS_GONE, Some(gone), "")),
            None if view.value(status) != Value::TRUE => Some(because(view, plot_words::WAS_STOPPED, None, "")),
            None => is_overdue.then(|| because(view, plot_words::OUT_OF_TIME, None, "")),
        };
        if stop.is_some() && !has_just_worked {
            return close(commit, thread, Upshot::Failed, None, stop);
        }
        helpers::waver(view, thread);
        if stop.is_none() && (view.is_asleep(status.first) || !view.is_onstage(status.first)) {
            return true;
        }
        let progress = match thread.stages(view).get(thread.stage) {
            Some(stage) => steps::progress(view, thread, stage),
            None if thread.plan.is_none() => Progress::Failed(None),
            None => steps::wait(view, thread, None, || because(view, plot_words::WAITED_IN_VAIN, None, "")),
        };
        match progress {
            Progress::Waiting => return true,
            Progress::Done => thread.enter(view, thread.after_success(view)),
            Progress::GivenUp => return give_up(commit, thread),
            Progress::Failed(why) if !try_another_way(commit, thread, why.clone()) => return give_up(commit, thread),
            Progress::Failed(_) => {}
        }
    }
    true
}

/// They give up by what they know. The other ends go by the truth.
fn met(view: View, thread: &Thread, closing: &Closing) -> Option<Binding> {
    let judge = if closing.upshot == Upshot::Failed { thread.binding[0] } else { CharacterId::NOBODY };
    let (given, mut found) = (narrowed(thread.binding, thread.script(view).gate.roles.len()), None);
    view.reader(&view.outlook(judge)).each(closing.pattern.as_ref()?, &given, |&binding| {
        // Nobody finds out what the schemer has told them.
        let was_told =
            closing.finder.is_some_and(|finder| thread.confidants.iter().any(|own| own.who == binding.person(finder)));
        if !was_told && closing.scene.is_none_or(|scene| view.sleepers_in(scene, binding).next().is_none()) {
            found = found.or(Some(binding));
        }
    });
    found
}

/// Goes on to a fallback, or else to the best plan that is left, and says whether there was either.
fn try_another_way(commit: &mut Commit, thread: &mut Thread, why: Option<String>) -> bool {
    let (view, script) = (commit.view(), &commit.program.drama.scripts[thread.script]);
    (thread.setback, thread.is_private) = (why.clone(), false);
    match thread.after_failure(view) {
        (fallback, true) => thread.enter(view, fallback),
        _ => {
            let given = narrowed(thread.binding, script.gate.roles.len());
            let untried = script.plans.iter().enumerate().filter(|&(at, _)| thread.tried >> at & 1 == 0);
            let open = untried.filter_map(|(at, (gate, _))| {
                Some((at, *ranked(view, given[0], gate, vec![given], |_| Number::ZERO).first()?))
            });
            // Of two that weigh the same, the one that is written first is tried first.
            let Some((at, best)) = open.min_by_key(|(_, best)| -best.weight) else { return false };
            (thread.plan, thread.binding) = (Some(at), best.binding);
            thread.tried |= 1 << at;
            thread.enter(view, 0);
        }
    }
    let gives_up = thread.stages(view).get(thread.stage).is_some_and(|stage| matches!(stage.task, Task::GiveUp));
    if let Some(why) = why.filter(|_| !gives_up) {
        let gist = Gist::handed(plot_words::TRIED_AGAIN, [aim_in_words(view, thread.status(view), None), why]);
        let causes = Vec::from_iter(thread.events.last().copied());
        let event = commit.record(Occasion { causes, ..occasion(view, thread, Twist::of(PlotSort::Scheme), gist) });
        thread.note(commit.view(), event);
    }
    true
}

fn give_up(commit: &mut Commit, thread: &Thread) -> bool {
    let why = thread.setback.clone().unwrap_or_else(|| because(commit.view(), plot_words::NO_WAY_LEFT, None, ""));
    close(commit, thread, Upshot::Failed, None, Some(why))
}

/// It gives `false`, since the scheme does not go on.
fn close(
    commit: &mut Commit,
    thread: &Thread,
    upshot: Upshot,
    met: Option<(&Closing, Binding)>,
    why: Option<String>,
) -> bool {
    let (view, script) = (commit.view(), thread.script(commit.view()));
    let (status, aim) = (thread.status(view), aim_in_words(view, thread.status(view), None));
    let usual =
        script.closings.iter().find(|own| own.upshot == upshot && own.pattern.is_none()).and_then(|own| own.scene);
    let (scene, binding) = match met.filter(|(closing, _)| closing.scene.is_some()) {
        Some((closing, binding)) => (closing.scene, binding),
        None => (usual, narrowed(thread.binding, usual.map_or(script.credit.roles.len(), |_| script.gate.roles.len()))),
    };
    let finder = met.and_then(|(closing, binding)| Some(binding.person(closing.finder?)));
    let gist = match (&why, finder) {
        (Some(why), _) => Gist::handed(plot_words::ABANDONED, [aim, why.clone()]),
        (_, Some(finder)) => Gist::handed(plot_words::UNCOVERED, [&aim, view.roster().name(finder)]),
        _ => Gist::handed(plot_words::MANAGED, [aim]),
    };
    let judge = view.outlook(if upshot == Upshot::Failed { status.first } else { CharacterId::NOBODY });
    let evidence = match met.and_then(|(closing, binding)| Some((closing.pattern.as_ref()?, binding))) {
        Some((pattern, binding)) => view.reader(&judge).evidence(pattern, &binding),
        None => Vec::from_iter(Evidence::of(view.facts(), status).filter(|fact| fact.value != Value::TRUE)),
    };
    let reasons = Vec::from_iter(
        why.filter(|_| met.is_none()).map(|why| plain_reason(why, Binding::EMPTY, Number::ONE, Vec::new())),
    );
    // To give up is half the story that to get one's way or to be caught is.
    let interest =
        Number::rounded(thread.written(view).interest.to_f64() * if upshot == Upshot::Failed { 0.5 } else { 1.0 });
    let twist = Twist { outcome: Some(upshot), reasons, interest, ..Twist::of(PlotSort::Scheme) };
    let label = Upshot::OF_SCHEMES.iter().zip(&script.upshots).find(|(own, _)| **own == upshot);
    let label = label.map(|(_, &kind)| (Key { kind, ..status }, Operation::START));
    let writes = [(status, Operation::End)].into_iter().chain(label).collect();
    let plain = occasion(view, thread, twist, gist);
    let credit = plain.credit.clone().filter(|_| scene.is_none());
    commit.happen(Occasion { scene, credit, binding, writes, evidence, causes: thread.events.clone(), ..plain });
    false
}
