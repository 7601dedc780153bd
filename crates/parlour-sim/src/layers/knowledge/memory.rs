//! Taking beliefs in, and letting them go.

use parlour_core::{Cause, CharacterId, Key, Step, Value, Viewpoint};
use parlour_mind::beliefs::{Belief, Held, lifetime};
use parlour_model::{Domain, Number, Operation, Span};

use super::MOST_SHARED;
use super::claims::{beliefs, marks, minor, version_of};
use crate::commit::Commit;

/// What it adds to the importance of something, that it was done to oneself.
const PERSONAL: f64 = 0.2;

/// Adds a belief, and drops the least if there is no room for it. `shared` are those who are known to have heard it.
pub(super) fn learn(commit: &mut Commit, holder: CharacterId, mut belief: Belief, mut shared: Vec<CharacterId>) {
    let (program, view, about) = (commit.program, commit.view(), belief.about);
    let secret = program.vocabulary.secret(about.kind);
    belief.confidentiality = secret.map_or(Number::ZERO, |secret| secret.confidentiality);
    let importance = secret.map_or(0.0, |secret| secret.news.max(secret.confidentiality).to_f64())
        + if about.second == holder { PERSONAL } else { 0.0 };
    let rank = view.now() + lifetime(minor(view), importance).max(1);
    let until = match program.vocabulary.kind(about.kind).declared.domain {
        _ if !view.has_beliefs() => None,
        _ if view.is_label(about) || !belief.is_believed() => Some(rank),
        Domain::Flag { lasts, .. } => lasts.map(|turns| (belief.since + Step::from(turns)).max(view.now() + 1)),
        Domain::Score { .. } => {
            commit.knowledge().drop_where(holder, |held| held.belief.about == about);
            None
        }
    };
    shared.truncate(MOST_SHARED);
    commit.knowledge().hold(holder, Held { belief, until, rank, shared, times_told: 0 });
    make_room(commit, holder);
}

pub(crate) fn make_room(commit: &mut Commit, holder: CharacterId) {
    let capacity = commit.program.knowledge.as_ref().map_or(usize::MAX, |rules| rules.capacity);
    while let all = &commit.knowledge().minds[holder].held
        && all.len() > capacity
        && let Some(least) = all.iter().min_by_key(|held| held.rank).map(|held| held.belief)
    {
        unlearn(commit, holder, |held| held.belief == least);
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

/// Ends the facts of knowing that no belief supports any more. Forgetting is no event.
pub(super) fn review_marks(commit: &mut Commit, holder: CharacterId, about: Key) {
    for mark in marks(commit.view(), holder, about) {
        let view = commit.view();
        let supports = |belief: &Belief| {
            belief.about.kind == about.kind
                && belief.value == Value::TRUE
                && belief.is_believed()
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
    let Some(version) = version_of(commit.view(), holder, belief).map(|held| held.belief) else { return };
    for held in commit.knowledge().minds.entry(holder).held.iter_mut().filter(|held| held.belief == version) {
        held.times_told = held.times_told.saturating_add(was_told.into());
        if held.shared.len() < MOST_SHARED && !held.shared.contains(&with) {
            held.shared.push(with);
        }
    }
}

/// Drops the beliefs whose time is up.
pub(crate) fn let_lapse(commit: &mut Commit) {
    let now = commit.view().now();
    while let Some(&(_, person)) = commit.knowledge().lapses.first().filter(|&&(step, _)| step <= now) {
        unlearn(commit, person, |held| held.until.is_some_and(|until| until <= now));
    }
}
