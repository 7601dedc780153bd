//! Conditions that a host, a test or a tool asks about.

use parlour_core::{CharacterId, Outlook};
use parlour_model::{Condition, Name, Problem, Span, roles_in};
use parlour_rules::{Binding, Pattern, Scope};

use super::View;
use crate::decision::{Obstacle, obstacle};

impl<'a> View<'a> {
    /// Some people for whom some conditions hold now, and the names of their roles.
    pub fn example(self, conditions: &[Condition], span: Span) -> Result<Option<(Binding, Vec<String>)>, Problem> {
        let (pattern, scope) = self.scope().pattern(conditions, span)?;
        Ok(self.read(|reader| reader.first(&pattern, &Binding::EMPTY))?.map(|found| (found, scope.role_names())))
    }

    /// The first way in which a pattern holds in truth.
    pub fn first_match(self, pattern: &Pattern, given: &Binding) -> Result<Option<Binding>, Problem> {
        self.read(|reader| reader.first(pattern, given))
    }

    /// What stops some conditions from holding now, if anything, and the names of their roles.
    pub fn test(self, conditions: &[Condition], span: Span) -> Result<Option<(Obstacle, Vec<String>)>, Problem> {
        let (pattern, scope) = self.scope().pattern(conditions, span)?;
        let truth = Outlook::omniscient(self.facts());
        let found = self.read(|reader| {
            reader.through(&truth, |truth| obstacle(truth, &pattern, conditions.len(), Binding::EMPTY))
        })?;
        Ok(found.map(|obstacle| (obstacle, scope.role_names())))
    }

    /// Visits the ways of meeting some conditions, as far as someone knows.
    pub fn each_known(
        self,
        judge: CharacterId,
        pattern: &Pattern,
        given: &Binding,
        visit: impl FnMut(&Binding),
    ) -> Result<(), Problem> {
        self.read(|reader| reader.through(&self.outlook(judge), |reader| reader.each(pattern, given, visit)))
    }

    /// Whether some conditions hold as far as someone knows.
    pub fn is_known(self, judge: CharacterId, pattern: &Pattern, given: &Binding) -> Result<bool, Problem> {
        self.read(|reader| reader.through(&self.outlook(judge), |reader| reader.first(pattern, given).is_some()))
    }

    /// Whether some conditions hold as far as the first of the people knows. Those fill `x`, `y` and `z`.
    pub fn takes_to_hold(self, conditions: &[Condition], people: Binding) -> bool {
        let mentioned = roles_in(conditions);
        // Only those that are mentioned are cast, so that the others' people are free to fill further roles.
        let is_mentioned = |role: &str| mentioned.iter().any(|name| name.text == role);
        let (roles, cast): (Vec<_>, Vec<_>) =
            ["x", "y", "z"].into_iter().zip(people.people()).filter(|(role, _)| is_mentioned(role)).unzip();
        let scope = Scope::of_roles(&self.program.vocabulary, &roles).among(self.roster());
        scope.pattern(conditions, Span::NOWHERE).is_ok_and(|(pattern, _)| {
            self.reader(&self.outlook(people[0])).first(&pattern, &Binding::of(cast)).is_some()
        })
    }

    /// People know only what reaches them.
    pub fn has_beliefs(self) -> bool {
        self.program.knowledge.is_some()
    }

    /// Whether someone has the trait of this name.
    pub(crate) fn plays(self, role: &Name, person: CharacterId) -> bool {
        self.program.vocabulary.fact(role).is_ok_and(|kind| self.has(kind, person))
    }

    /// The names of someone's roles.
    pub fn roles_held(self, person: CharacterId) -> impl Iterator<Item = &'a Name> + use<'a> {
        self.program.model.institution.roles.iter().filter(move |role| self.plays(role, person))
    }
}
