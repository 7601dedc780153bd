//! Taking beliefs in, and letting them go.

use parlour_core::{Cause, CharacterId, Key, Step, Value, Viewpoint};
use parlour_mind::beliefs::{Belief, Held, lifetime};
use parlour_model::{Domain, Number, Operation, Span};

use super::MOST_SHARED;
use super::claims::{beliefs, current_rules, is_same_claim, marks, minor, said, version_of};
use crate::circumstances::roles_of_fact;
use crate::commit::{Commit, is_among};
use crate::layers::lives;

/// What it adds to the importance of something, that it was done to oneself.
const PERSONAL: f64 = 0.2;
/// The least importance of something that one has said, which keeps it for four days.
const STORY: f64 = 1.0 / 3.0;

/// Adds a belief, and drops the least if there is no room for it. `shared` are those who are known to have heard it.
pub(super) fn learn(commit: &mut Commit, holder: CharacterId, belief: Belief, shared: Vec<CharacterId>) {
    if lives::is_told_in_vain(commit.view(), &belief) {
        return;
    }
    let held = as_held(commit, holder, belief, shared);
    commit.knowledge().hold(holder, held);
    make_room(commit, holder);
}

fn as_held(commit: &mut Commit, holder: CharacterId, mut belief: Belief, mut shared: Vec<CharacterId>) -> Held {
    let (program, view, about) = (commit.program, commit.view(), belief.about);
    let secret = program.vocabulary.secret(about.kind);
    belief.confidentiality = secret.map_or(Number::ZERO, |secret| secret.confidentiality);
    let importance = secret.map_or(0.0, |secret| secret.news.max(secret.confidentiality).to_f64())
        + if about.second == holder { PERSONAL } else { 0.0 };
    let rank = view.now() + lifetime(minor(view), importance).max(1);
    let rememberers = program.mind.lifelong.get(&about.kind).filter(|_| view.has_beliefs() && belief.is_affirmed());
    let is_lifelong = rememberers.is_some_and(|all| {
        // What is handed down is kept for as long as it matters.
        (lives::is_long_ago(view, belief.since) && lives::still_matters(view, holder, about))
            || is_among(view, holder, all, roles_of_fact(&program.vocabulary, about, 2, belief.particulars))
    });
    let until = match program.vocabulary.kind(about.kind).declared.domain {
        _ if !view.has_beliefs() || (is_lifelong && view.is_label(about)) => None,
        _ if view.is_label(about) || !belief.is_believed() => Some(rank),
        Domain::Flag { lasts, .. } => lasts.map(|turns| (belief.since + Step::from(turns)).max(view.now() + 1)),
        Domain::Score { .. } => {
            commit.knowledge().drop_where(holder, |held| held.belief.about == about);
            None
        }
    };
    shared.truncate(MOST_SHARED);
    Held { is_lifelong, ..Held::new(belief, until, rank, shared) }
}

/// What is remembered for life has as much room again, to itself.
pub(crate) fn make_room(commit: &mut Commit, holder: CharacterId) {
    let capacity = commit.program.knowledge.as_ref().map_or(usize::MAX, |rules| rules.capacity);
    for is_lifelong in [false, true] {
        while let all = &commit.knowledge().minds[holder].held
            && all.len() > capacity
            && let rivals = all.iter().filter(|held| held.is_lifelong == is_lifelong)
            && rivals.clone().count() > capacity
            && let Some(least) = rivals.min_by_key(|held| held.rank).map(|held| held.belief)
        {
            unlearn(commit, holder, |held| held.belief == least);
        }
    }
}

/// What someone had earlier believed of a state goes too, or it would stand again.
pub(super) fn unlearn(commit: &mut Commit, holder: CharacterId, goes: impl Fn(&Held) -> bool) {
    let vocabulary = &commit.program.vocabulary;
    for Held { belief: gone, .. } in commit.knowledge().drop_where(holder, goes) {
        if !commit.view().is_label(gone.about) && gone.is_believed() {
            let is_older =
                |held: &Held| vocabulary.is_same_fact(held.belief.about, gone.about) && held.belief.since < gone.since;
            commit.knowledge().drop_where(holder, is_older);
        }
        review_marks(commit, holder, gone.about);
    }
}

/// Changes a belief, and leaves it its place in memory.
pub(super) fn revise(commit: &mut Commit, holder: CharacterId, belief: &Belief, change: impl Fn(&mut Belief)) {
    for mut held in commit.knowledge().drop_where(holder, |held| held.belief == *belief) {
        change(&mut held.belief);
        commit.knowledge().hold(holder, held);
    }
    review_marks(commit, holder, belief.about);
}

/// Starts the facts of knowing that a belief supports.
pub(super) fn mark_as_known(commit: &mut Commit, holder: CharacterId, belief: &Belief, cause: Cause) {
    for mark in marks(commit.view(), holder, belief.about).filter(|_| belief.is_affirmed()) {
        commit.write(mark, Operation::START, cause);
    }
}

/// Ends the facts of knowing that no belief supports any more. Forgetting is no event.
pub(super) fn review_marks(commit: &mut Commit, holder: CharacterId, about: Key) {
    for mark in marks(commit.view(), holder, about) {
        let view = commit.view();
        let supports = |belief: &Belief| {
            belief.about.kind == about.kind
                && belief.is_affirmed()
                && view.program.vocabulary.is_about(mark.second, belief.about)
        };
        if view.facts().value(mark) == Value::TRUE && !beliefs(view, holder).any(supports) {
            commit.write(mark, Operation::End, Cause::given(Span::NOWHERE));
        }
    }
}

/// Notes that someone has put a belief of theirs to another.
pub(super) fn note_shared(
    commit: &mut Commit,
    holder: CharacterId,
    belief: &Belief,
    with: CharacterId,
    was_told: bool,
) {
    let (now, hour) = (commit.view().now(), current_rules(commit.view()).map(|rules| rules.hour));
    for held in versions_mut(commit, holder, belief) {
        held.times_told = held.times_told.saturating_add(was_told.into());
        if let Some(hour) = hour.filter(|_| was_told) {
            held.told_lately = held.told_within(hour, now).saturating_add(1);
            if held.told_lately == 1 {
                held.lately_from = now as u32;
            }
        }
        share(held, with);
    }
}

fn versions_mut<'a>(
    commit: &'a mut Commit,
    holder: CharacterId,
    belief: &Belief,
) -> impl Iterator<Item = &'a mut Held> {
    let version = version_of(commit.view(), holder, belief).map(|held| held.belief);
    let all = commit.knowledge().minds.get_mut(holder).into_iter().flat_map(|mind| &mut mind.held);
    all.filter(move |held| Some(held.belief) == version)
}

fn share(held: &mut Held, with: CharacterId) {
    if held.shared.len() < MOST_SHARED && !held.shared.contains(&with) {
        held.shared = [&held.shared[..], &[with]].concat().into();
    }
}

/// Keeps what someone has said, if it is no belief of theirs.
pub(super) fn note_said(commit: &mut Commit, teller: CharacterId, claim: &Belief, hearer: CharacterId) {
    let view = commit.view();
    if current_rules(view).is_none() || version_of(view, teller, claim).is_some() {
        return;
    }
    let earlier = said(view, teller).map(|held| held.belief).find(|earlier| is_same_claim(view, earlier, claim));
    if let Some(earlier) = earlier {
        for held in commit.knowledge().minds.entry(teller).held.iter_mut().filter(|held| held.belief == earlier) {
            share(held, hearer);
        }
        return;
    }
    let held =
        as_held(commit, teller, Belief { confidence: Number::ZERO, event: None, deed: None, ..*claim }, vec![hearer]);
    // A story must be kept up for as long as anyone may ask about it.
    let until = held.until.max(commit.view().now() + lifetime(minor(commit.view()), STORY));
    commit.knowledge().hold(teller, Held { is_only_said: true, until, rank: until, ..held });
    make_room(commit, teller);
}

/// Drops the beliefs whose time is up.
pub(crate) fn let_lapse(commit: &mut Commit) {
    let now = commit.view().now();
    while let Some(&(_, person)) = commit.knowledge().lapses.first().filter(|&&(step, _)| step <= now) {
        unlearn(commit, person, |held| held.until <= now);
    }
}
