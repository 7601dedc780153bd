//! What can be told of some conditions without a search: that they fail, and for how long they are sure to.

use parlour_core::{CharacterId, KindId, Step, Viewpoint};
use parlour_model::{Clock, Window};

use crate::condition::{Atom, Check, Cond, Pattern, When};
use crate::roles::{Binding, Roles, Term};
use crate::search::Reader;

impl Atom {
    /// Whether it is of the first role and of nobody else.
    fn is_personal(&self) -> bool {
        (self.slot.first, self.slot.second) == (Term::Role(0), Term::Fixed(CharacterId::NOBODY))
    }
}

impl Pattern {
    /// The kinds of the personal facts that [`Reader::not_before`] may rely on.
    pub fn personal_kinds(&self) -> Vec<KindId> {
        let mut kinds = Vec::new();
        for condition in self.query.parts() {
            condition.walk(&mut |part| match part {
                Cond::Atom(atom) if atom.is_personal() => kinds.push(atom.slot.kind),
                _ => {}
            });
        }
        kinds
    }
}

/// The first step after `now` that is at a minute of the day.
fn next_time(clock: Clock, now: Step, minute: u32) -> Step {
    let (day, current) = clock.time(now);
    u32::try_from(day + i64::from(minute <= current)).map_or(now + 1, |day| clock.step_at(day, minute).max(now + 1))
}

impl<V: Viewpoint> Reader<'_, V> {
    /// A step before which a pattern cannot hold with someone in its first role, unless one of their personal facts is
    /// written. It is the present step if that cannot be foreseen.
    pub fn not_before(&self, pattern: &Pattern, me: CharacterId) -> Step {
        self.failing_until(pattern, Binding::of([me]), Roles::first(1))
    }

    /// The same, whoever fills its roles and whatever is written.
    pub fn not_before_by_the_clock(&self, pattern: &Pattern) -> Step {
        self.failing_until(pattern, Binding::EMPTY, Roles::default())
    }

    /// False if one of a pattern's plain conditions fails for the roles that are `given`, whoever fills the rest.
    pub fn might_hold(&self, pattern: &Pattern, given: &Binding) -> bool {
        let filled = pattern.query.roles.iter().filter(|&role| given[role].is_named()).collect();
        let mut plain =
            pattern.query.conditions.iter().filter(|(condition, needs)| needs.within(filled) && condition.is_plain());
        plain.all(|(condition, _)| self.holds(condition, given))
    }

    fn failing_until(&self, pattern: &Pattern, binding: Binding, filled: Roles) -> Step {
        let mut step = self.facts.now();
        for (condition, needs) in &pattern.query.conditions {
            if step < Step::MAX
                && needs.within(filled)
                && self.can_foresee(condition)
                && !self.holds(condition, &binding)
            {
                step = step.max(self.next_change(condition, &binding));
            }
        }
        step
    }

    fn can_foresee(&self, condition: &Cond) -> bool {
        match condition {
            Cond::Atom(atom @ Atom { check: Check::Between(..), window, .. }) if atom.is_personal() => {
                match self.facts.kind(atom.slot.kind).momentary {
                    true => atom.sparse && window.nearest == 0,
                    false => *window == Window::NOW,
                }
            }
            Cond::Not(inner) => self.can_foresee(inner),
            Cond::AtLeast(_, parts) => parts.iter().all(|part| self.can_foresee(part)),
            Cond::Time(When::Between(..) | When::Day(..) | When::Weekday(..)) => true,
            _ => false,
        }
    }

    /// The first step at which a condition might give another answer.
    fn next_change(&self, condition: &Cond, binding: &Binding) -> Step {
        let now = self.facts.now();
        match *condition {
            Cond::Atom(ref atom) => self.next_change_of(atom, binding).unwrap_or(Step::MAX),
            Cond::Not(ref inner) => self.next_change(inner, binding),
            Cond::AtLeast(_, ref parts) => {
                parts.iter().map(|part| self.next_change(part, binding)).min().unwrap_or(Step::MAX)
            }
            Cond::Time(When::Between(clock, from, to)) => next_time(clock, now, from).min(next_time(clock, now, to)),
            Cond::Time(When::Day(clock, ..) | When::Weekday(clock, ..)) => next_time(clock, now, 0),
            _ => now + 1,
        }
    }

    fn next_change_of(&self, atom: &Atom, binding: &Binding) -> Option<Step> {
        let (now, last) = (self.facts.now(), self.facts.cell(atom.slot.key(binding))?.entries().last()?);
        match atom.check {
            _ if last.step > now => Some(now + 1),
            _ if self.facts.kind(atom.slot.kind).momentary => {
                let earliest = atom.occurrences(self.facts, binding).first()?;
                Some(earliest.step + Step::from(atom.window.farthest?) + 1)
            }
            Check::Between(low, high) => last.crossings(low, high).filter(|&step| step > now).min(),
            Check::Changed(_) => Some(now + 1),
        }
    }
}
