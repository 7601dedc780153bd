//! The facts by which people are born, die and leave.

use parlour_core::{Key, KindId};
use parlour_model::{Claim, Condition, DEAD, DIED, Fact, GONE, Link, Name, PARENT, Problem, Reach, Sort, Span, World};
use parlour_rules::{Role, Scope, Vocabulary};

/// Each is absent from a world that lacks it, or means something else by its name.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fates {
    pub dead: Option<KindId>,
    pub gone: Option<KindId>,
    pub died: Option<KindId>,
    pub parent: Option<KindId>,
}

impl Fates {
    pub(super) fn new(model: &World, vocabulary: &Vocabulary) -> Self {
        let find = |name| vocabulary.fact(&Name::new(name, Span::NOWHERE)).ok();
        let built_in = |name| find(name).filter(|_| model.fates.iter().any(|fate| fate == name));
        let is_tie = |&kind: &KindId| {
            let declared = &vocabulary.kind(kind).declared;
            declared.reach == Reach::Directed && !matches!(declared.sort, Sort::Score | Sort::Label)
        };
        let is_own_label = |&kind: &KindId| vocabulary.kind(kind).is_label() && !vocabulary.kind(kind).is_exchange();
        Self {
            dead: built_in(DEAD),
            gone: built_in(GONE),
            died: find(DIED).filter(is_own_label),
            parent: find(PARENT).filter(is_tie),
        }
    }

    pub fn is_death(self, fact: Key) -> bool {
        self.dead.is_some() && Some(fact.kind) == self.died
    }

    /// The roles of a trigger that the dead may fill, each with whether it asks for them to be dead.
    /// The others are those that it finds in a deed.
    pub(super) fn roles_for_the_dead(
        self,
        conditions: &[Condition],
        scope: &Scope,
        vocabulary: &Vocabulary,
    ) -> Result<Vec<(Role, bool)>, Problem> {
        let mut roles = Vec::new();
        for condition in conditions.iter().filter(|condition| self.dead.is_some() && !condition.negated) {
            let facts: Vec<&Fact> = match &condition.claim {
                Claim::Either(parts) | Claim::All(parts) => {
                    roles.extend(self.roles_for_the_dead(parts, scope, vocabulary)?);
                    continue;
                }
                Claim::Fact(test) => vec![&test.fact],
                Claim::Sequence { stages, .. } => stages.iter().flatten().map(|test| &test.fact).collect(),
                _ => continue,
            };
            for fact in facts {
                let Ok(kind) = scope.kind(fact) else { continue };
                let is_dead = Some(kind) == self.dead;
                let people = match fact.link {
                    Some(Link::Saw | Link::Knows) => fact.people.get(1..).unwrap_or_default(),
                    _ if is_dead || vocabulary.kind(kind).is_label() => &fact.people,
                    _ => continue,
                };
                roles.extend(people.iter().filter_map(|who| Some((scope.term(who).ok()?.role()?, is_dead))));
            }
        }
        Ok(roles)
    }
}
