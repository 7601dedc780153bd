//! The outward evaluator: fills a rule's roles one at a time, following the ties of the people already chosen.

use std::cell::Cell;
use std::ops::ControlFlow::{self, Break, Continue};

use parlour_core::{CharacterId, KindId, Viewpoint};
use parlour_model::{Comparison, Nature, Sense, Span, limits};

use crate::condition::{Cond, Pattern, Query, Subquery, When};
use crate::history::{in_sequence, together};
use crate::overruns::{Overrun, Overruns};
use crate::roles::{Binding, Role, Roles, Term};

/// An open role, and the people whom the written facts of one kind offer for it.
#[derive(Clone, Copy)]
struct Lead<'a> {
    role: Role,
    kind: KindId,
    people: &'a [(KindId, CharacterId)],
    /// Without those who have left.
    count: usize,
}

/// Evaluates conditions against someone's view of the facts. Reading changes nothing.
///
/// Once a search overruns, all later ones find nothing. Ask [`Reader::finish`], or the [`Overruns`] that it reports to,
/// before trusting any answer.
pub struct Reader<'a, V> {
    pub facts: &'a V,
    budget: Cell<u64>,
    searching: Cell<Span>,
    overrun: Cell<Option<Overrun>>,
    reports: Option<&'a Overruns>,
}

impl<'a, V: Viewpoint> Reader<'a, V> {
    pub fn new(facts: &'a V) -> Self {
        let (budget, searching) = (Cell::new(limits::TRIES), Cell::new(Span::NOWHERE));
        Self { facts, budget, searching, overrun: Cell::new(None), reports: None }
    }

    pub fn reporting(facts: &'a V, overruns: &'a Overruns) -> Self {
        Self { reports: Some(overruns), ..Self::new(facts) }
    }

    pub fn finish(&self) -> Result<(), Overrun> {
        self.overrun.get().map_or(Ok(()), Err)
    }

    /// Reads from another point of view. An overrun there counts here.
    #[inline]
    pub fn through<W: Viewpoint, T>(&self, facts: &W, read: impl FnOnce(&Reader<W>) -> T) -> T {
        let (budget, searching, overrun) = (self.budget.clone(), self.searching.clone(), self.overrun.clone());
        let inner = Reader { facts, budget, searching, overrun, reports: self.reports };
        let answer = read(&inner);
        self.budget.set(inner.budget.get());
        self.searching.set(inner.searching.get());
        self.overrun.set(inner.overrun.get());
        answer
    }

    /// Gives the work that follows a fresh budget, and a rule to blame.
    pub(crate) fn begin(&self, rule: Span) {
        if self.overrun.get().is_none() {
            self.budget.set(limits::TRIES);
            self.searching.set(rule);
        }
    }

    fn try_another(&self) -> ControlFlow<()> {
        let Some(left) = self.budget.get().checked_sub(1) else { return self.give_up() };
        self.budget.set(left);
        Continue(())
    }

    #[cold]
    fn give_up(&self) -> ControlFlow<()> {
        let overrun = Overrun(self.searching.get());
        self.budget.set(0);
        self.overrun.set(Some(overrun));
        if let Some(reports) = self.reports {
            reports.report(overrun);
        }
        Break(())
    }

    /// Visits each way of filling the roles that `given` leaves open.
    pub fn each(&self, pattern: &Pattern, given: &Binding, mut visit: impl FnMut(&Binding)) {
        self.begin(pattern.span);
        let mut matches = 0;
        let _ = self.search(&pattern.query, *given, &mut |binding| {
            if matches == limits::MATCHES {
                return self.give_up();
            }
            matches += 1;
            visit(binding);
            Continue(())
        });
    }

    pub fn first(&self, pattern: &Pattern, given: &Binding) -> Option<Binding> {
        self.begin(pattern.span);
        let mut found = None;
        let _ = self.search(&pattern.query, *given, &mut |binding| {
            found = Some(*binding);
            Break(())
        });
        found
    }

    /// Visits the matches of a count's own query.
    pub(crate) fn members(
        &self,
        group: &Subquery,
        given: &Binding,
        visit: &mut dyn FnMut(&Binding) -> ControlFlow<()>,
    ) {
        let mut binding = *given;
        group.inner.iter().for_each(|role| binding[role] = CharacterId::NOBODY);
        let _ = self.search(&group.query, binding, visit);
    }

    pub(crate) fn count(&self, group: &Subquery, given: &Binding, enough: u32) -> u32 {
        let mut count = 0;
        self.members(group, given, &mut |_| {
            count += 1;
            if count >= enough { Break(()) } else { Continue(()) }
        });
        count
    }

    fn search(
        &self,
        query: &Query,
        mut binding: Binding,
        visit: &mut dyn FnMut(&Binding) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut filled = Roles::default();
        for role in query.roles.iter().filter(|&role| binding[role].is_named()) {
            // Any number of parts can be left uncast.
            if filled.iter().any(|other| binding[other] == binding[role] && binding[role] != CharacterId::SOMEBODY) {
                return Continue(());
            }
            filled = filled.with(role);
        }
        let mut testable = query.conditions.iter().filter(|(_, needs)| needs.within(filled));
        if testable.all(|(condition, _)| self.holds(condition, &binding)) {
            self.fill(query, &mut binding, filled, visit)?;
        }
        Continue(())
    }

    fn fill(
        &self,
        query: &Query,
        binding: &mut Binding,
        filled: Roles,
        visit: &mut dyn FnMut(&Binding) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Some(first_open) = query.roles.without(filled).iter().next() else { return visit(binding) };
        if !query.is_plain
            && let Some((role, fillers)) = self.fillers_apart(query, binding, filled)
        {
            for filler in fillers {
                self.try_filler(query, binding, filled, (role, filler), visit)?;
            }
            binding[role] = CharacterId::NOBODY;
            return Continue(());
        }
        let lead = self.shortest_lead(query, binding, filled);
        let role = lead.map_or(first_open, |own| own.role);
        let cast = self.facts.roster().cast();
        let listed = lead.map_or(cast.len(), |own| own.people.len());
        let mut unlisted = lead.map(|own| self.facts.unlisted(own.kind)).unwrap_or_default();
        unlisted.retain(|&mut person| lead.is_some_and(|own| own.people.binary_search(&(own.kind, person)).is_err()));
        for at in 0..listed + unlisted.len() {
            let person = match lead {
                Some(lead) if at < listed => lead.people[at].1,
                Some(_) => unlisted[at - listed],
                None => cast[at],
            };
            self.try_filler(query, binding, filled, (role, person), visit)?;
        }
        binding[role] = CharacterId::NOBODY;
        Continue(())
    }

    #[inline(always)]
    fn try_filler(
        &self,
        query: &Query,
        binding: &mut Binding,
        filled: Roles,
        (role, filler): (Role, CharacterId),
        visit: &mut dyn FnMut(&Binding) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if !filler.is_a(query.nature(role)) || !self.facts.is_present(filler) {
            return Continue(());
        }
        self.try_another()?;
        if filled.iter().any(|other| binding[other] == filler) {
            return Continue(());
        }
        binding[role] = filler;
        let filled = filled.with(role);
        let mut testable = query.conditions.iter().filter(|(_, needs)| needs.has(role) && needs.within(filled));
        if testable.all(|(condition, _)| self.holds(condition, binding)) {
            self.fill(query, binding, filled, visit)?;
        }
        Continue(())
    }

    /// An open role with all that could fill it, where those come from the news, or are entities that no tie leads to.
    fn fillers_apart(&self, query: &Query, binding: &Binding, filled: Roles) -> Option<(Role, Vec<CharacterId>)> {
        let open = |term: Term| term.role().filter(|&role| !filled.has(role));
        for condition in query.parts() {
            if let Cond::News(_, terms) = condition
                && let Some((part, role)) = terms.iter().find_map(|&(part, term)| Some((part, open(term)?)))
            {
                return Some((role, Vec::from_iter(self.part_of_news(part))));
            }
        }
        let role = query.roles.without(filled).iter().next().filter(|&role| query.nature(role) != Nature::Person)?;
        if self.shortest_lead(query, binding, filled).is_some() {
            return None;
        }
        let all = self.facts.roster().entities(query.nature(role));
        // Of the things that were made, which may be thousands, only those that someone is tied to need be tried.
        for condition in query.parts() {
            if let Cond::ByEntity(term, parts) = condition
                && let Some((Cond::Atom(made), declared)) = parts.split_last()
                && *term == Term::Role(role)
                && made.sparse
                && open(made.slot.first).is_none()
            {
                let tied = self.facts.ties_from(made.slot.kind, binding.person(made.slot.first)).iter();
                let mut fillers: Vec<_> = all.take(declared.len()).chain(tied.map(|tie| tie.1)).collect();
                fillers.extend(self.facts.unlisted(made.slot.kind));
                fillers.sort_unstable();
                fillers.dedup();
                return Some((role, fillers));
            }
        }
        Some((role, self.facts.roster().present_entities(query.nature(role)).collect()))
    }

    fn part_of_news(&self, part: usize) -> Option<CharacterId> {
        let (about, particulars) = self.facts.news()?;
        [about.first, about.second].into_iter().chain(particulars.0).nth(part)
    }

    /// The open role for which the written facts offer the fewest people.
    #[inline(always)]
    fn shortest_lead(&self, query: &Query, binding: &Binding, filled: Roles) -> Option<Lead<'a>> {
        let open = |term: Term| term.role().filter(|&role| !filled.has(role));
        let leads = query.parts().flat_map(Cond::leads).filter_map(|atom| {
            let (kind, key) = (atom.slot.kind, atom.slot.key(binding));
            let (role, people) = match (open(atom.slot.first), open(atom.slot.second)) {
                (None, None) => None,
                (None, Some(role)) => Some((role, self.facts.ties_from(kind, key.first))),
                (Some(role), None) if key.second.is_named() => Some((role, self.facts.ties_to(kind, key.second))),
                (Some(role), _) => {
                    return Some(Lead {
                        role,
                        kind,
                        people: self.facts.holders(kind),
                        count: self.facts.holder_count(kind),
                    });
                }
            }?;
            Some(Lead { role, kind, people, count: people.len() })
        });
        let mut shortest = None::<Lead>;
        for lead in leads {
            if lead.count == 0 {
                return Some(lead);
            } else if shortest.is_none_or(|shortest| lead.count < shortest.count) {
                shortest = Some(lead);
            }
        }
        shortest
    }

    pub(crate) fn holds(&self, condition: &Cond, binding: &Binding) -> bool {
        match condition {
            Cond::Atom(atom) => atom.latest(self.facts, binding).is_some(),
            Cond::Not(inner) => !self.holds(inner, binding),
            Cond::Compare(left, comparison, right, margin) => comparison
                .holds(self.facts.value(left.key(binding)).0, self.facts.value(right.key(binding)).0 + *margin),
            Cond::Senses(who, sense, other, within) => {
                self.facts.surroundings().senses(binding.person(*who), *sense, binding.person(*other), *within)
                    && (*sense == Sense::Nearness || !self.facts.roster().is_dead(binding.person(*who)))
            }
            &Cond::Time(when) => match when {
                When::Ever => true,
                When::Between(clock, from, to) => {
                    let minute = clock.time(self.facts.now()).1;
                    if from <= to { (from..to).contains(&minute) } else { !(to..from).contains(&minute) }
                }
                When::Day(clock, comparison, day) => comparison.holds(clock.time(self.facts.now()).0, day.into()),
                When::Year(clock, comparison, years) => {
                    comparison.holds(self.facts.now().div_euclid(clock.steps_a_year()), years)
                }
                When::Weekday(clock, at, week) => {
                    (clock.time(self.facts.now()).0 - 1).rem_euclid(week.into()) == at.into()
                }
                When::Marked(mark) => self.facts.surroundings().marks.contains(&mark),
            },
            Cond::Plays(who) => self.facts.roster().standing(binding.person(*who)).player,
            Cond::Is(left, right) => {
                let taken_for = |term: Term| {
                    if term.role().is_some() {
                        self.facts.taken_for(binding.person(term))
                    } else {
                        binding.person(term)
                    }
                };
                taken_for(*left) == taken_for(*right)
            }
            Cond::AtLeast(count, parts) if *count as usize == parts.len() => {
                parts.iter().all(|part| self.holds(part, binding))
            }
            Cond::AtLeast(count, parts) => {
                let wanted = *count as usize;
                parts.iter().filter(|part| self.holds(part, binding)).take(wanted).count() == wanted
            }
            Cond::Count(comparison, count, group) => {
                let enough = if *comparison == Comparison::AtLeast { *count } else { count.saturating_add(1) };
                comparison.holds(self.count(group, binding, enough), *count)
            }
            Cond::Average(score, comparison, value, group) => {
                let (mut sum, mut count) = (0_i128, 0_i128);
                self.members(group, binding, &mut |member| {
                    sum += i128::from(self.facts.value(score.key(member)).0.thousandths());
                    count += 1;
                    Continue(())
                });
                count > 0 && comparison.holds(sum, i128::from(value.thousandths()) * count)
            }
            Cond::Sequence { latest, stages } => in_sequence(self.facts, binding, *latest, stages, |_, _| {}),
            Cond::Together(atoms) => together(self.facts, binding, atoms).is_some(),
            Cond::ByEntity(term, parts) => {
                Cond::part_for(binding.person(*term), parts).is_some_and(|part| self.holds(part, binding))
            }
            Cond::Like(term, things) => {
                let like = self.facts.roster().entity(binding.person(*term)).and_then(|thing| thing.like);
                like.is_some_and(|like| things.contains(&like))
            }
            Cond::News(kind, terms) => {
                self.facts.news().is_some_and(|(about, _)| about.kind == *kind)
                    && terms.iter().all(|&(part, term)| self.part_of_news(part) == Some(binding.person(term)))
            }
        }
    }
}
