//! The slow, obvious evaluator. It keeps a whole copy of the world for every step, reads the model's conditions
//! directly, and tries every person in every role. It shares no code with the real ones.

use std::collections::BTreeMap;

use parlour_model::{Change, Claim, Condition, Domain, Fact, FactKind, FactTest, Group, Reach, Sort, Test, Truth, Who};

/// A fact's name, its first person and its second.
pub type Place = (String, usize, Option<usize>);
pub type Cast = BTreeMap<String, usize>;
/// `None` is unset, and flags are 0 or 1.
pub type Amount = Option<i64>;

#[derive(Clone, Default)]
struct Snapshot {
    /// Each written value, and the step of the write.
    values: BTreeMap<Place, (Amount, usize)>,
    labels: Vec<Place>,
    changes: Vec<(Place, Change)>,
}

pub struct Plain {
    pub kinds: Vec<FactKind>,
    pub people: usize,
    steps: Vec<Snapshot>,
}

fn amount(truth: Truth) -> Amount {
    (truth != Truth::Unset).then_some(i64::from(truth == Truth::True))
}

impl Plain {
    pub fn new(kinds: Vec<FactKind>, people: usize) -> Self {
        Self { kinds, people, steps: vec![Snapshot::default()] }
    }

    fn kind(&self, name: &str) -> &FactKind {
        self.kinds.iter().find(|kind| kind.name.text == name).unwrap()
    }

    fn now(&self) -> usize {
        self.steps.len() - 1
    }

    pub fn tick(&mut self) {
        self.steps.push(Snapshot { values: self.steps[self.now()].values.clone(), ..Snapshot::default() });
    }

    fn usually(&self, name: &str) -> Amount {
        match self.kind(name).domain {
            Domain::Flag { usually, .. } => amount(usually),
            Domain::Score { usually, .. } => usually.as_whole(),
        }
    }

    fn value(&self, step: usize, place: &Place) -> Amount {
        self.steps[step].values.get(place).map_or(self.usually(&place.0), |written| written.0)
    }

    pub fn write(&mut self, place: Place, value: i64) {
        let (now, kind) = (self.now(), self.kind(&place.0).clone());
        if kind.sort == Sort::Label {
            return self.steps[now].labels.push(place);
        }
        let mirror =
            place.2.filter(|_| kind.reach == Reach::Mutual).map(|second| (place.0.clone(), second, Some(place.1)));
        for place in std::iter::once(place).chain(mirror) {
            let before = self.value(now, &place);
            let change = match kind.sort {
                _ if before == Some(value) => None,
                Sort::Score => Some(if Some(value) > before { Change::Rose } else { Change::Fell }),
                _ if value == 1 => Some(Change::Started),
                _ => (before == Some(1)).then_some(Change::Ended),
            };
            self.steps[now].changes.extend(change.map(|change| (place.clone(), change)));
            self.steps[now].values.insert(place, (Some(value), now));
        }
    }

    fn person(who: &Who, cast: &Cast) -> Option<usize> {
        match who {
            Who::Role(role) => Some(cast[&role.text]),
            Who::Character(name) => name.text[1..].parse().ok(),
            Who::Anyone => None,
        }
    }

    fn place(fact: &Fact, cast: &Cast) -> Place {
        let person = |at: usize| fact.people.get(at).and_then(|who| Self::person(who, cast));
        (fact.name.text.clone(), person(0).unwrap(), person(1))
    }

    fn window(&self, test: &FactTest, past_by_default: bool) -> Vec<usize> {
        let (nearest, farthest) = match test.window {
            Some(window) => (window.nearest, window.farthest),
            None => (0, (!past_by_default).then_some(0)),
        };
        let age = |step: usize| (self.now() - step) as u32;
        (0..=self.now()).filter(|&step| age(step) >= nearest && farthest.is_none_or(|most| age(step) <= most)).collect()
    }

    fn passes(test: Test, value: Amount) -> bool {
        match test {
            Test::Is(truth) => value == amount(truth),
            Test::Compare(comparison, number) => comparison.holds(value, number.as_whole()),
            Test::Changed(_) => false,
        }
    }

    /// For each time that the test passes at a step: when that came about, unless it was always so.
    fn occurrences(&self, test: &FactTest, cast: &Cast, step: usize) -> Vec<Option<usize>> {
        let snapshot = &self.steps[step];
        if self.kind(&test.fact.name.text).sort == Sort::Label {
            let wanted = |at: usize| test.fact.people.get(at).and_then(|who| Self::person(who, cast));
            let fits = |label: &&Place| {
                label.0 == test.fact.name.text
                    && wanted(0).is_none_or(|first| first == label.1)
                    && wanted(1).is_none_or(|second| Some(second) == label.2)
            };
            let count = snapshot.labels.iter().filter(fits).count();
            return if test.test == Test::Is(Truth::True) {
                vec![Some(step); count]
            } else {
                vec![None; usize::from(count == 0)]
            };
        }
        let place = Self::place(&test.fact, cast);
        match test.test {
            Test::Changed(change) => {
                snapshot.changes.iter().filter(|made| **made == (place.clone(), change)).map(|_| Some(step)).collect()
            }
            _ if Self::passes(test.test, self.value(step, &place)) => {
                vec![snapshot.values.get(&place).map(|written| written.1)]
            }
            _ => Vec::new(),
        }
    }

    fn fact_holds(&self, test: &FactTest, cast: &Cast) -> bool {
        let is_label = self.kind(&test.fact.name.text).sort == Sort::Label;
        if let Some(at) = test.fact.people.iter().position(|who| matches!(who, Who::Anyone)).filter(|_| !is_label) {
            let other = Self::person(&test.fact.people[1 - at], cast);
            let tied_to_role = test.fact.people[1 - at].role().is_some();
            return (0..self.people).filter(|&person| !tied_to_role || Some(person) != other).any(|person| {
                let mut test = test.clone();
                test.fact.people[at] = super::generate::character(person);
                self.fact_holds(&test, cast)
            });
        }
        let steps = self.window(test, is_label || matches!(test.test, Test::Changed(_)));
        if steps.is_empty() {
            return Self::passes(test.test, self.usually(&test.fact.name.text));
        }
        steps.into_iter().flat_map(|step| self.occurrences(test, cast, step)).count() >= test.times as usize
    }

    fn in_order(&self, latest: bool, stages: &[Vec<FactTest>], cast: &Cast) -> bool {
        let mut last: Option<usize> = None;
        for stage in stages {
            let after = last;
            for test in stage {
                let steps = self.window(test, true);
                let before_history =
                    latest && steps.is_empty() && Self::passes(test.test, self.usually(&test.fact.name.text));
                let steps = steps.into_iter().filter(|&step| latest || Some(step) > after);
                let mut found =
                    steps.flat_map(|step| self.occurrences(test, cast, step)).chain(before_history.then_some(None));
                match if latest { found.next_back() } else { found.next() } {
                    Some(when) if !latest || when >= after => last = last.max(when),
                    _ => return false,
                }
            }
        }
        true
    }

    fn members(&self, group: &Group, score: Option<&Fact>, cast: &Cast) -> Vec<Cast> {
        let mentioned = group.outer_roles().into_iter().chain(score.into_iter().flat_map(Fact::roles));
        let taken: Vec<_> =
            mentioned.filter(|role| role.text != group.role.text).map(|role| cast[&role.text]).collect();
        let with = |person| cast.clone().into_iter().chain([(group.role.text.clone(), person)]).collect();
        (0..self.people)
            .filter(|person| !taken.contains(person))
            .map(with)
            .filter(|cast| self.all(&group.conditions, cast))
            .collect()
    }

    fn holds(&self, condition: &Condition, cast: &Cast) -> bool {
        let value = |fact, cast| self.value(self.now(), &Self::place(fact, cast)).unwrap();
        let holds = match &condition.claim {
            Claim::Fact(test) => self.fact_holds(test, cast),
            Claim::Compare(left, comparison, right, margin) => {
                comparison.holds(value(left, cast), value(right, cast) + margin.as_whole().unwrap())
            }
            Claim::Is(left, right) => Self::person(left, cast) == Self::person(right, cast),
            Claim::Either(parts) => parts.iter().any(|part| self.holds(part, cast)),
            Claim::All(parts) => self.all(parts, cast),
            Claim::Count(comparison, count, group) => {
                comparison.holds(self.members(group, None, cast).len(), *count as usize)
            }
            Claim::Average(score, comparison, number, group) => {
                let members = self.members(group, Some(score), cast);
                let sum: i64 =
                    members.iter().map(|member| self.value(self.now(), &Self::place(score, member)).unwrap()).sum();
                !members.is_empty() && comparison.holds(sum, number.as_whole().unwrap() * members.len() as i64)
            }
            Claim::Sequence { latest, stages } => self.in_order(*latest, stages, cast),
            Claim::Senses(..)
            | Claim::Time(..)
            | Claim::Juncture(_)
            | Claim::Player(_)
            | Claim::During { .. }
            | Claim::Relates(..)
            | Claim::Accord(..)
            | Claim::Belongs { .. }
            | Claim::CanConfide(..)
            | Claim::Things { .. }
            | Claim::IsA(..)
            | Claim::HasQuality(..)
            | Claim::News(_)
            | Claim::Never => false,
        };
        holds != condition.negated
    }

    fn all(&self, conditions: &[Condition], cast: &Cast) -> bool {
        conditions.iter().all(|condition| self.holds(condition, cast))
    }

    /// Every way of filling the roles with different people so that the conditions hold, in order.
    pub fn matches(&self, roles: &[String], conditions: &[Condition]) -> Vec<Vec<usize>> {
        let mut tuples = vec![Vec::new()];
        for _ in roles {
            let longer = |tuple: &Vec<usize>| {
                (0..self.people)
                    .filter(|person| !tuple.contains(person))
                    .map(|p| [&tuple[..], &[p]].concat())
                    .collect::<Vec<_>>()
            };
            tuples = tuples.iter().flat_map(longer).collect();
        }
        tuples.retain(|tuple| self.all(conditions, &roles.iter().cloned().zip(tuple.iter().copied()).collect()));
        tuples
    }
}
