//! What people say on hearing some news, with its names resolved.

use parlour_core::KindId;
use parlour_model::{self as model, Name, Nature, Problem, Reach};
use parlour_rules::Pattern;
use parlour_rules::text::{Locals, Wording};

use super::compile::Compiler;

/// Its roles are its fact's, and then the hearer, unless that is `y`.
#[derive(Debug)]
pub struct Reaction {
    pub id: String,
    pub is_targets: bool,
    pub pattern: Pattern,
    pub wording: Wording,
}

impl Compiler<'_> {
    /// In the order in which they are tried: those with the most conditions, and of those the latest.
    pub(super) fn reactions(&mut self, kind: KindId, written: &[model::Reaction]) -> Result<Vec<Reaction>, Problem> {
        let (fact, mut by_salience) = (&self.vocabulary.kind(kind).declared, Vec::from_iter(written));
        by_salience.sort_by_key(|own| own.conditions.len());
        let mut reactions = Vec::new();
        for own @ model::Reaction { is_targets, conditions, text } in by_salience.into_iter().rev() {
            let hearer = Name::new(own.role(), text.span);
            let scope = self.scope_of_fact(fact, if fact.reach == Reach::Personal { 1 } else { 2 })?;
            let (pattern, scope) = scope.with_natures([(&hearer, Nature::Person)])?.pattern(conditions, text.span)?;
            let wording = self.lexicon.wording(text, &scope, &Locals::default())?;
            self.memory.note(&pattern);
            wording.note(self.memory);
            reactions.push(Reaction { id: text.id.clone(), is_targets: *is_targets, pattern, wording });
        }
        Ok(reactions)
    }
}
