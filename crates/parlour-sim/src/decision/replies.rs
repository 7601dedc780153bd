//! What someone can answer in the middle of a scene, and which answer they would give.

use parlour_core::{CharacterId, Facts};
use parlour_model::{Number, Problem, ReplyForm, limits};
use parlour_rules::{Binding, Evidence, Reader};

use super::terms::{fit_term, searched_terms};
use super::{Candidates, Decider, Move, Plan, Rank, Tally, best_filling, fillings};
use crate::layers::knowledge;
use crate::program::Node;
use crate::record::Reason;
use crate::view::View;

/// One reply that is open to someone.
#[derive(Clone, Debug)]
pub struct Reply {
    pub outcome: usize,
    pub binding: Binding,
    pub reasons: Vec<Reason>,
    pub(crate) evidence: Vec<Evidence>,
    rank: Rank,
}

fn reply_terms(
    tally: &mut impl Tally,
    view: View,
    reader: &Reader<parlour_core::Outlook>,
    (me, option): (CharacterId, &Node),
    binding: &Binding,
) {
    fit_term(tally, view, option, me);
    searched_terms(tally, view, reader, &option.leanings, binding);
}

impl Decider<'_> {
    /// The replies to an outcome that are open to the first of a pair, in the author's order.
    pub fn replies(
        self,
        outcome: usize,
        mut given: Binding,
        (me, other): (CharacterId, CharacterId),
    ) -> Result<Vec<Reply>, Problem> {
        let (view, Some(replies)) = (self.view, &self.view.program.outcomes[outcome].replies) else {
            return Ok(Vec::new());
        };
        for role in replies.given..limits::ROLES as u8 {
            given[role] = CharacterId::NOBODY;
        }
        let (ties, made) = (view.own_stream("reply", me), Move { exchange: 0, actor: me, target: other });
        let open = |reader: &Reader<Facts>, option: &Node| {
            reader.through(&view.outlook_on(me, other), |reader| {
                let (outcome, terms) = (option.outcome?, |weight: &mut Number, binding: &Binding| {
                    reply_terms(weight, view, reader, (me, option), binding)
                });
                let mut found = fillings(reader, &option.pattern, [given.into()], terms);
                found.retain(|own| {
                    self.can_speak(made, outcome, &own.binding)
                        && view.is_lucky(option.chance, option.fingerprint, &own.binding)
                });
                let (best, mut reasons) = (best_filling(view, &found)?, Vec::new());
                reply_terms(&mut reasons, view, reader, (me, option), &best.binding);
                let (evidence, rank) = (
                    reader.evidence(&option.pattern, &best.binding),
                    Rank::of(best.weight, ties.with(option.fingerprint).draw()),
                );
                Some(Reply { outcome, binding: best.binding, reasons, evidence, rank })
            })
        };
        view.read(|reader| replies.options.iter().filter_map(|option| open(reader, option)).collect())
    }

    /// The one that weighs most, even if that is less than nothing.
    pub(crate) fn best_reply(self, replies: Vec<Reply>) -> Option<Reply> {
        let mut candidates = Candidates::new();
        for reply in replies {
            if self.view.program.outcomes[reply.outcome].form != Some(ReplyForm::PlayersSilence) {
                candidates.offer(reply.rank, reply);
            }
        }
        candidates.best().map(|(_, reply)| reply)
    }

    /// How a move would turn out if it were accepted, and if it were rejected. `None` unless it could go either way.
    pub fn either_way(self, made: Move) -> Result<Option<[Plan; 2]>, Problem> {
        if made.actor == made.target || knowledge::is_wronged(self.view, made) {
            return Ok(None);
        }
        self.view.read(|reader| {
            let best = |answer| {
                self.plans_given(reader, made, Some(answer))
                    .into_iter()
                    .max_by(|one, other| one.ranks.cmp(&other.ranks))
            };
            Some([best(true)?, best(false)?])
        })
    }
}
