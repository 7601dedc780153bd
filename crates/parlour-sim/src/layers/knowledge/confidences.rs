//! How a scheme comes to be known: it is confided, and it is given away.

use parlour_core::{Cause, CharacterId, EventId, Key};
use parlour_mind::beliefs::{Belief, Way};
use parlour_model::{Number, Operation, Span};

use super::claims::{affirms, beliefs, discredits, held, marks, version_of};
use super::memory::{learn, mark_as_known};
use super::tell::{Disclosed, tell};
use crate::commit::Commit;
use crate::view::View;

/// Someone is let in on another's secret in the course of an event, and has no doubt of it.
pub(crate) fn confide(commit: &mut Commit, secret: Key, hearer: CharacterId, event: EventId) {
    let teller = Some(secret.first);
    let belief = Belief {
        source: teller,
        origin: teller,
        ..Belief::certain(secret, Way::Told, commit.view().now(), Some(event))
    };
    learn(commit, hearer, belief, vec![secret.first]);
    mark_as_known(commit, hearer, &belief, Cause::Event(event));
}

/// They tell it if they still believe it.
pub(crate) fn give_away(commit: &mut Commit, secret: Key, [teller, hearer]: [CharacterId; 2], scene: EventId) {
    let view = commit.view();
    if let Some(&claim) = beliefs(view, teller).filter(|belief| affirms(view, belief, secret)).last() {
        tell(commit, Disclosed::new(Some(teller), hearer, claim), Some(scene));
    }
}

/// Someone tells their heir the secrets that they have kept for life, their own among them.
pub(crate) fn hand_down_secrets(commit: &mut Commit, [keeper, heir]: [CharacterId; 2], scene: EventId) {
    let view = commit.view();
    let kept = held(view, keeper).filter(|held| held.is_lifelong).map(|held| held.belief);
    let is_news = |secret: &Belief| {
        version_of(view, heir, secret).is_none()
            && crate::layers::lives::still_matters(view, heir, secret.about)
            && !view.program.vocabulary.is_about(heir, secret.about)
    };
    let secrets = Vec::from_iter(
        kept.filter(|belief| belief.is_affirmed() && belief.confidentiality > Number::ZERO).filter(is_news),
    );
    for secret in secrets {
        tell(commit, Disclosed { is_wordless: true, ..Disclosed::new(Some(keeper), heir, secret) }, Some(scene));
    }
}

/// Whether someone believes a thing of another that is private, or that does them no credit.
pub(crate) fn knows_a_secret_of(view: View, me: CharacterId, other: CharacterId) -> bool {
    beliefs(view, me).any(|belief| {
        belief.is_affirmed()
            && view.program.vocabulary.is_about(other, belief.about)
            && belief.about.second != me
            && (belief.confidentiality > Number::ZERO || discredits(view, belief))
    })
}

/// Those who knew of someone's last scheme of a kind do not know of their next.
pub(crate) fn wipe_marks(commit: &mut Commit, scheme: Key) {
    if commit.view().facts().cells_of(scheme.first).all(|(key, _)| key.kind != scheme.kind) {
        return;
    }
    for holder in commit.view().roster().cast().to_vec() {
        for mark in marks(commit.view(), holder, scheme) {
            if commit.write(mark, Operation::End, Cause::given(Span::NOWHERE)).is_some() {
                commit.knowledge().drop_where(holder, |held| {
                    (held.belief.about.kind, held.belief.about.first) == (scheme.kind, scheme.first)
                });
            }
        }
    }
}
