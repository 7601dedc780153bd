//! What someone would have in a notebook: all that they hold, with everyone who said so, and what they have crossed out.

use parlour_core::{CharacterId, EventId, KindId, Value};
use parlour_mind::beliefs::{Belief, Way};
use parlour_model::Sort;

use super::accounts::conflict;
use super::claims::{beliefs, is_same_claim, is_whereabouts};
use super::confront::lie_of;
use super::inquiry::{Inquiry, known};
use crate::record::Happening;
use crate::text::claims::fact_in_its_own_words;
use crate::view::View;

pub struct Noted {
    pub claim: Belief,
    /// Those who told them, the earliest first.
    pub sources: Vec<CharacterId>,
    pub is_believed: bool,
}

/// What they have been told comes in the order in which they heard it.
pub fn notebook(view: View, me: CharacterId) -> Vec<Noted> {
    let has_words = |claim: &Belief| is_whereabouts(view, claim) || fact_in_its_own_words(view, claim, None).is_some();
    let is_worth_noting = |claim: &&Belief| {
        let is_over = claim.value != Value::TRUE && !view.is_label(claim.about);
        claim.way != Way::Did
            && !is_over
            && view.program.vocabulary.secret(claim.about.kind).is_some()
            && has_words(claim)
    };
    let mut notes: Vec<Noted> = Vec::new();
    let mut note = |claim: &Belief, is_believed: bool| {
        let at = notes.iter().position(|noted| is_same_claim(view, &noted.claim, claim)).unwrap_or(notes.len());
        if at == notes.len() {
            notes.push(Noted { claim: *claim, sources: Vec::new(), is_believed });
        }
        let noted = &mut notes[at];
        (noted.claim, noted.is_believed) = (*claim, is_believed);
        if let Some(source) = claim.source.filter(|source| !noted.sources.contains(source)) {
            noted.sources.push(source);
        }
    };
    let is_held = |claim: &Belief| beliefs(view, me).any(|held| is_same_claim(view, held, claim));
    for event in view.chronicle().from(EventId(0)).filter(|event| event.target == Some(me)) {
        if let Happening::Told(Some(claim), _) = &event.detail.happening
            && is_worth_noting(&claim)
            && (is_held(claim) || is_discredited(view, me, claim))
        {
            note(claim, false);
        }
    }
    for belief in beliefs(view, me).filter(is_worth_noting) {
        note(belief, belief.is_believed());
    }
    for kind in plain_states(view) {
        for state in known(view, me, &Inquiry { kinds: vec![kind], ..Inquiry::default() }) {
            note(&state, state.is_believed());
        }
    }
    notes
}

/// Whether a claim that they no longer hold was dropped for a reason, and has not just been forgotten.
fn is_discredited(view: View, me: CharacterId, claim: &Belief) -> bool {
    let rules = view.program.knowledge.as_ref();
    let lie = rules.zip(claim.origin).map(|(rules, origin)| lie_of(view, rules, origin, claim.about));
    let is_taken_back = |held: &Belief| held.about == claim.about && held.value != claim.value;
    !claim.is_believed()
        || beliefs(view, me).any(|held| {
            held.is_believed() && (Some(held.about) == lie || is_taken_back(held) || conflict(view, held, claim))
        })
}

/// The kinds of state that go in without anyone's telling. Where people have beliefs, those are the ones that have words.
fn plain_states(view: View) -> Vec<KindId> {
    let kinds = view.program.vocabulary.kinds().filter(|(id, kind)| {
        let is_plain = matches!(kind.declared.sort, Sort::Status | Sort::Relationship) && kind.link.is_none();
        let is_authors =
            !view.program.model.fates.contains(&kind.declared.name.text) && view.program.drama.scheme_of(*id).is_none();
        view.program.mind.told.contains_key(id) || (is_plain && is_authors && !view.has_beliefs())
    });
    kinds.map(|(id, _)| id).collect()
}
