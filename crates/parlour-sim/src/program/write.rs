//! Effects with their names resolved.

use parlour_core::{CharacterId, Key, Value, Viewpoint};
use parlour_model::{Effect, Number, Operation, Problem};
use parlour_rules::{Binding, Scope, Slot, Term};

use super::Write;
use crate::view::View;

/// A sum is held within this, which is past the range of any score.
const FARTHEST: f64 = 1e12;

impl Write {
    /// The writes of some effects: one for each, and one more for each particular of a label. `principals` are whom a
    /// label with no people of its own runs between.
    pub(crate) fn all(effects: &[Effect], scope: &Scope, principals: usize) -> Result<Vec<Self>, Problem> {
        let mut writes = Vec::new();
        for &Effect { ref fact, operation, ref only_if, ref terms, span } in effects {
            let slot = if fact.people.is_empty() && principals > 0 {
                let second = if principals > 1 { Term::Role(1) } else { Term::Fixed(CharacterId::NOBODY) };
                Slot { kind: scope.kind(fact)?, first: Term::Role(0), second }
            } else {
                scope.slot(fact)?
            };
            let only_if = only_if.as_ref().map(|fact| scope.slot(fact)).transpose()?;
            let terms = terms
                .iter()
                .map(|(score, factor)| Ok((scope.slot(score)?, *factor)))
                .collect::<Result<_, Problem>>()?;
            writes.push(Self { slot, operation, only_if, terms, span });
            for detail in &fact.particulars {
                let unknown = || Problem::fatal(detail.word.span, "this label has no such particular");
                let kind = scope.kind_of_detail(slot.kind, detail).ok_or_else(unknown)?;
                let second = scope.term_as(&detail.who, detail.nature)?;
                writes.push(Self {
                    slot: Slot { kind, second, ..slot },
                    operation,
                    only_if,
                    terms: Box::default(),
                    span,
                });
            }
        }
        Ok(writes)
    }

    /// What some writes do for some people. A thing can be given on by a later line than the one that brings it.
    pub(crate) fn all_bound(writes: &[Self], view: View, binding: &Binding) -> Vec<(Key, Operation)> {
        let (mut done, mut earlier_lines): (Vec<(Key, Operation)>, _) = (Vec::with_capacity(writes.len()), 0);
        for (at, write) in writes.iter().enumerate() {
            if at > 0 && writes[at - 1].span != write.span {
                earlier_lines = done.len();
            }
            let needed = write.only_if.and_then(|slot| view.program.vocabulary.plain(slot.key(binding)));
            let settled = needed.and_then(|needed| done[..earlier_lines].iter().rfind(|(key, _)| *key == needed));
            done.extend(match settled {
                Some((_, Operation::End)) => None,
                Some(_) => Self { only_if: None, ..write.clone() }.bound(view, binding),
                None => write.bound(view, binding),
            });
        }
        done
    }

    /// What it does for some people, if anything.
    #[inline]
    pub(crate) fn bound(&self, view: View, binding: &Binding) -> Option<(Key, Operation)> {
        let key_of = |slot: Slot| view.program.vocabulary.plain(slot.key(binding));
        let holds = |slot| key_of(slot).is_some_and(|key| view.facts().value(key) >= Value::TRUE);
        let is_there = |&key: &Key| {
            view.program.vocabulary.linked_entity(key).is_none_or(|entity| view.roster().is_present(entity))
        };
        key_of(self.slot)
            .filter(is_there)
            .filter(|_| self.only_if.is_none_or(holds))
            .map(|key| (key, self.worked_out(view, binding)))
    }

    /// Its scores are read as its scene begins, so two effects can swap two values.
    #[inline]
    fn worked_out(&self, view: View, binding: &Binding) -> Operation {
        let sum = |number: Number| {
            let terms = self
                .terms
                .iter()
                .map(|(score, factor)| view.facts().value(score.key(binding)).0.to_f64() * factor.to_f64());
            Number::rounded(terms.fold(number.to_f64(), |sum, term| sum + term).clamp(-FARTHEST, FARTHEST))
        };
        match self.operation {
            Operation::Set(number) if !self.terms.is_empty() => Operation::Set(sum(number)),
            Operation::Add(number) if !self.terms.is_empty() => Operation::Add(sum(number)),
            operation => operation,
        }
    }
}
