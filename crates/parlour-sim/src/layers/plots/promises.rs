//! Promises and debts: how much someone means to keep one, and whether they have.

use std::sync::Arc;

use parlour_core::{Cause, CharacterId, EventId, Key, Step, Value};
use parlour_model::{Number, Operation, Span, Terms, Upshot, limits, plot_words};
use parlour_rules::{Binding, Evidence};

use super::worded;
use crate::commit::{Commit, Occasion};
use crate::decision::Move;
use crate::record::{Credit, Gist, PlotSort, Twist};
use crate::shared::Pledge;
use crate::view::View;

/// The will to keep a promise, and what it adds to be as conscientious, and as fond of the other, as can be.
const WILL: f64 = 2.0;
const CONSCIENCE: f64 = 4.0;
const FONDNESS: f64 = 4.0;
/// What the deadline has added to a will by the time that it comes.
const URGENCY: f64 = 8.0;
/// The share of its time that goes by before someone sees to a promise, and to a debt.
const PROMISES_WAIT: f64 = 0.25;
const DEBTS_WAIT: f64 = 0.5;
const INTEREST: Number = Number::whole(5);

/// Takes note of the promises that a scene has made.
pub(crate) fn note_promises(commit: &mut Commit, scene: usize, binding: Binding, event: EventId) {
    let (program, since) = (commit.program, commit.view().now());
    for &at in &program.scenes[scene].promises {
        let promise = &program.drama.promises[at];
        let (by, to) = (binding.person(promise.by), binding.person(promise.to));
        if by.is_person() && to.is_person() && by != to {
            let open = commit.course().promises.entry(by).or_default();
            // To promise again does not put off the day.
            if open.len() < limits::PROMISES
                && !open.iter().any(|pledge| (pledge.promise, pledge.binding) == (at, binding))
            {
                open.push(Pledge {
                    promise: at,
                    binding,
                    by,
                    to,
                    since,
                    due: since + Step::from(promise.within),
                    event,
                });
            }
        }
    }
}

/// Everyone who has a promise to keep, in order.
pub(super) fn promisers(view: View) -> Vec<CharacterId> {
    let mut people: Vec<_> = view.course().promises.keys().copied().collect();
    view.roster().put_in_order(&mut people);
    people
}

/// Someone's promises that they could keep by an exchange, each with that.
pub(super) fn pledges_for(view: View<'_>, by: CharacterId) -> impl Iterator<Item = (Move, &Pledge)> {
    view.course().promises.get(&by).into_iter().flatten().filter_map(move |pledge| Some((pledge.errand(view)?, pledge)))
}

fn status(view: View, pledge: &Pledge) -> Option<Key> {
    view.program.drama.stock.promised.map(|kind| Key { kind, first: pledge.by, second: pledge.to })
}

pub(super) fn evidence_of(view: View, pledge: &Pledge) -> Option<Evidence> {
    Some(Evidence { key: status(view, pledge)?, value: Value::TRUE, cause: Cause::Event(pledge.event) })
}

fn goodwill(view: View, pledge: &Pledge) -> f64 {
    let conscience =
        view.program.drama.stock.conscientiousness.map_or(0.0, |kind| view.score(kind, pledge.by).clamp(-1.0, 1.0));
    WILL + CONSCIENCE * conscience + FONDNESS * view.liking(pledge.by, pledge.to).to_f64()
}

/// What a promise adds to the desire for a move, if the move would keep one. A player may keep theirs at once.
#[inline]
pub(super) fn will(view: View, made: Move) -> Option<Number> {
    let (_, pledge) = pledges_for(view, made.actor).find(|&(own, _)| own == made)?;
    let gone = (view.now() - pledge.since) as f64 / (pledge.due - pledge.since).max(1) as f64;
    let wait = if view.program.drama.promises[pledge.promise].terms == Terms::Pay { DEBTS_WAIT } else { PROMISES_WAIT };
    let will = goodwill(view, pledge);
    (gone >= wait || view.is_player(made.actor))
        .then(|| Number::rounded(if will > 0.0 { will + URGENCY * gone } else { will }))
}

/// The facts by which a promise's conditions hold as far as someone knows. A deed counts only if it has come since.
fn shown(view: View, judge: CharacterId, pledge: &Pledge) -> Option<Vec<Evidence>> {
    let (promise, outlook, mut matches) =
        (&view.program.drama.promises[pledge.promise], view.outlook(judge), Vec::new());
    let reader = view.reader(&outlook);
    reader.each(&promise.pattern, &pledge.binding, |&binding| matches.push(binding));
    let is_deed = matches!(promise.terms, Terms::To | Terms::NotTo);
    let mut all = matches.iter().map(|binding| reader.evidence(&promise.pattern, binding));
    all.find(|facts| !is_deed || facts.iter().any(|fact| fact.cause.event() > Some(pledge.event)))
}

/// Whether a promise has been kept or broken, and by what facts. What was not to be done must be known to have been.
fn verdict(view: View, pledge: &Pledge) -> Option<(Upshot, Vec<Evidence>)> {
    let (done, is_due) = (shown(view, CharacterId::NOBODY, pledge), view.now() >= pledge.due);
    match view.program.drama.promises[pledge.promise].terms {
        Terms::NotTo if let Some(known) = done.as_ref().and_then(|_| shown(view, pledge.to, pledge)) => {
            Some((Upshot::Broken, known))
        }
        Terms::NotTo => is_due.then_some((Upshot::Kept, Vec::new())),
        _ => done.map(|facts| (Upshot::Kept, facts)).or(is_due.then_some((Upshot::Broken, Vec::new()))),
    }
}

pub(crate) fn review_promises(commit: &mut Commit) {
    for by in promisers(commit.view()) {
        for pledge in commit.view().course().promises[&by].clone() {
            let view = commit.view();
            let Some(status) = status(view, &pledge) else { continue };
            let is_void = view.value(status) != Value::TRUE || view.is_dead(by) || view.is_dead(pledge.to);
            // Whoever it was made to must be awake to take it in.
            let verdict = if is_void || view.is_asleep(pledge.to) { None } else { verdict(view, &pledge) };
            if !is_void && verdict.is_none() {
                continue;
            }
            let open = commit.course().promises.entry(by).or_default();
            open.retain(|own| (own.promise, own.event) != (pledge.promise, pledge.event));
            let ending = open.iter().all(|own| own.to != pledge.to).then_some((status, Operation::End));
            match verdict {
                Some((upshot, evidence)) => settle(commit, &pledge, upshot, evidence, ending),
                None => _ = ending.map(|(key, end)| commit.write(key, end, Cause::given(Span::NOWHERE))),
            }
        }
    }
    commit.course().promises.retain(|_, open| !open.is_empty());
}

fn settle(
    commit: &mut Commit,
    pledge: &Pledge,
    upshot: Upshot,
    evidence: Vec<Evidence>,
    ending: Option<(Key, Operation)>,
) {
    let (view, promise) = (commit.view(), &commit.program.drama.promises[pledge.promise]);
    let (kind, pair) = (promise.labels[usize::from(upshot == Upshot::Broken)], Binding::of([pledge.by, pledge.to]));
    let was_careless = upshot == Upshot::Broken
        && promise.errand.is_some()
        && !view.is_player(pledge.by)
        && goodwill(view, pledge) <= 0.0;
    let liking = view
        .liking_key(pledge.by, pledge.to)
        .and_then(|key| Evidence::of(view.facts(), key))
        .filter(|fact| fact.value.0 < Number::ZERO);
    let reasons =
        was_careless.then(|| worded(view, (plot_words::CARED_LITTLE, &[]), pair, Number::ONE, Vec::from_iter(liking)));
    let interest = if upshot == Upshot::Broken { INTEREST } else { Number::ZERO };
    let twist =
        Twist { outcome: Some(upshot), reasons: Vec::from_iter(reasons), interest, ..Twist::of(PlotSort::Promise) };
    let (scene, name) =
        (view.program.label_scenes.get(&(kind, 1)).copied(), &view.program.vocabulary.kind(kind).declared.name);
    commit.happen(Occasion {
        scene,
        credit: scene.is_none().then(|| Arc::new(Credit { name: name.text.clone(), ..Credit::default() })),
        writes: [(Key { kind, first: pledge.by, second: pledge.to }, Operation::START)]
            .into_iter()
            .chain(ending)
            .collect(),
        evidence,
        causes: vec![pledge.event],
        ..Occasion::new(twist.into(), pair, Gist::naming(parlour_model::narration::ACCEPTED, kind))
    });
}
