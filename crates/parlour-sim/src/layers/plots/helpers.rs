//! Whether someone agrees to help with a scheme, and whether they give it away.

use parlour_core::{CharacterId, EventId};
use parlour_model::{Number, plot_words};
use parlour_rules::{Binding, Evidence};

use super::aims::Purpose;
use super::{Confidant, Plots, Thread, worded};
use crate::commit::Commit;
use crate::decision::{Move, Tally, searched_terms};
use crate::layers::knowledge;
use crate::program::scripts::Task;
use crate::view::View;

/// What it weighs to like someone as well as can be.
const LIKING: i64 = 4;
/// How much better someone must like a scheme's victim than its schemer to give it away, unless the author says when.
const LOYALTY: Number = Number::from_thousandths(200);

/// What it adds to an option that someone likes another who would gain by it, or with `sign` -1 who would lose.
pub(super) fn liking_term(tally: &mut impl Tally, view: View, (me, other): (CharacterId, CharacterId), sign: i64) {
    let liking = if other.is_person() { view.liking(me, other) } else { Number::ZERO };
    if liking != Number::ZERO {
        let (weight, phrase) = (
            liking.times(sign * LIKING),
            if liking > Number::ZERO { plot_words::THOUGHT_WELL } else { plot_words::THOUGHT_ILL },
        );
        tally.term(weight, || {
            worded(view, (phrase, &[]), Binding::of([me, other]), weight, likings(view, me, &[other]))
        });
    }
}

fn likings(view: View, me: CharacterId, others: &[CharacterId]) -> Vec<Evidence> {
    others.iter().filter_map(|&other| Evidence::of(view.facts(), view.liking_key(me, other)?)).collect()
}

impl Plots {
    /// Why someone would agree to help, if that is what a move asks.
    #[inline]
    pub(crate) fn response_terms(&self, tally: &mut impl Tally, view: View, made: Move) {
        let Some(&Purpose::Step(at)) = self.errands.get(&made) else { return };
        let (thread, me) = (&self.threads[at], made.target);
        if let (Task::Recruit { responses, .. }, Some(errand)) =
            (&thread.stages(view)[thread.stage].task, thread.errand)
        {
            liking_term(tally, view, (me, made.actor), 1);
            if is_hostile(view, thread) {
                liking_term(tally, view, (me, thread.status(view).second), -1);
            }
            searched_terms(tally, view, &view.reader(&view.outlook(me)), responses, &errand.binding);
        }
    }
}

/// Whether a scheme is against someone. One that is about a person whom the schemer likes is not.
fn is_hostile(view: View, thread: &Thread) -> bool {
    let status = thread.status(view);
    status.second.is_person() && view.liking(status.first, status.second) <= Number::ZERO
}

/// To whom someone would give a scheme away as things now stand, and on what grounds.
pub(super) fn would_betray(view: View, thread: &Thread, confidant: &Confidant) -> Option<(CharacterId, Vec<Evidence>)> {
    let (me, (plan, stage), status) = (confidant.who, confidant.place, thread.status(view));
    if let Task::Recruit { betrayal: Some((hearer, pattern)), .. } = &thread.script(view).plans[plan].1[stage].task {
        let outlook = view.outlook(me);
        let binding = view.reader(&outlook).first(pattern, &confidant.binding)?;
        return Some((binding.person(*hearer), view.reader(&outlook).evidence(pattern, &binding)));
    }
    (is_hostile(view, thread) && view.liking(me, status.second) >= view.liking(me, status.first) + LOYALTY)
        .then(|| (status.second, likings(view, me, &[status.first, status.second])))
}

/// Each who is in on a scheme makes up their mind again. A player makes up their own.
pub(super) fn waver(view: View, thread: &mut Thread) {
    for at in 0..thread.confidants.len() {
        let confidant = thread.confidants[at];
        let is_free = !confidant.has_told && view.is_onstage(confidant.who);
        let hearer = match thread.status(view).second {
            _ if !is_free => None,
            victim if view.is_player(confidant.who) && victim.is_person() => Some(victim),
            _ => would_betray(view, thread, &confidant).map(|(hearer, _)| hearer),
        };
        thread.confidants[at].hearer = hearer.filter(|&hearer| hearer.is_person() && hearer != confidant.who);
    }
}

pub(super) fn betray(commit: &mut Commit, thread: &mut Thread, who: usize, event: EventId) {
    let (status, confidant) = (thread.status(commit.view()), &mut thread.confidants[who]);
    confidant.has_told = true;
    if let Some(hearer) = confidant.hearer.take() {
        knowledge::give_away(commit, status, [confidant.who, hearer], event);
    }
    thread.note(commit.view(), event);
}
