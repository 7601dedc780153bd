//! Random facts and conditions. Values and windows are small, so that edges are met often.

use parlour_core::Stream;
use parlour_model::{
    Change, Character, Claim, Comparison, Condition, Domain, Fact, FactKind, FactTest, Group, Name, Number, Reach,
    Sort, Span, Test, Truth, Who, Window, World,
};

pub fn name(text: &str) -> Name {
    Name::new(text, Span::NOWHERE)
}

pub fn character(person: usize) -> Who {
    Who::Character(name(&format!("P{person}")))
}

pub fn friends(first: &str, second: &str) -> Condition {
    let fact = Fact::new(name("friends"), [first, second].map(|role| Who::Role(name(role))).into());
    Condition::new(Claim::Fact(FactTest::new(fact, Test::Is(Truth::True))), Span::NOWHERE)
}

pub fn world(people: usize) -> World {
    let flag = |usually| Domain::Flag { usually, lasts: None };
    let score = Domain::Score { usually: Number::whole(2), low: Number::ZERO, high: Number::whole(4) };
    let kinds = [
        ("brave", Sort::Trait, Reach::Personal, flag(Truth::False)),
        ("known", Sort::Trait, Reach::Personal, flag(Truth::Unset)),
        ("angry", Sort::Status, Reach::Directed, flag(Truth::False)),
        ("civil", Sort::Status, Reach::Directed, flag(Truth::True)),
        ("friends", Sort::Relationship, Reach::Mutual, flag(Truth::False)),
        ("mean", Sort::Label, Reach::Directed, flag(Truth::False)),
        ("nice", Sort::Label, Reach::Directed, flag(Truth::False)),
        ("trust", Sort::Score, Reach::Directed, score),
        ("wealth", Sort::Score, Reach::Personal, score),
    ];
    World {
        facts: kinds
            .map(|(own, sort, reach, domain)| FactKind { domain, ..FactKind::new(name(own), sort, reach) })
            .into(),
        characters: (0..people).map(|person| Character::new(name(&format!("P{person}")))).collect(),
        ..World::default()
    }
}

pub struct Dice<'a> {
    pub stream: Stream,
    pub world: &'a World,
}

impl Dice<'_> {
    pub fn below(&mut self, count: usize) -> usize {
        self.stream = self.stream.with(1);
        self.stream.below(count)
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    fn comparison(&mut self) -> Comparison {
        use Comparison::*;
        self.pick(&[Less, AtMost, Equal, AtLeast, Greater])
    }

    fn who(&mut self, roles: &[&str]) -> Who {
        if self.below(12) == 0 {
            character(self.below(self.world.characters.len()))
        } else {
            Who::Role(name(self.pick(roles)))
        }
    }

    fn fact(&mut self, kind: &FactKind, roles: &[&str]) -> Fact {
        let people =
            if kind.reach == Reach::Personal || (kind.sort == Sort::Label && self.below(5) == 0) { 1 } else { 2 };
        Fact::new(kind.name.clone(), (0..people).map(|_| self.who(roles)).collect())
    }

    fn score(&mut self, roles: &[&str]) -> Fact {
        let kind = self.pick(&self.world.facts[7..]);
        self.fact(&kind, roles)
    }

    fn test(&mut self, roles: &[&str], alone: bool) -> FactTest {
        let kind = self.pick(&self.world.facts);
        let test = match (kind.sort, self.below(5)) {
            (Sort::Label, roll) => Test::Is(if roll == 0 { Truth::False } else { Truth::True }),
            (Sort::Score, 0) => Test::Changed(self.pick(&[Change::Rose, Change::Fell])),
            (Sort::Score, 1) if alone => Test::Compare(Comparison::Unequal, Number::whole(2)),
            (Sort::Score, _) => Test::Compare(self.comparison(), Number::whole(self.below(5) as i64)),
            (_, 0) => Test::Changed(self.pick(&[Change::Started, Change::Ended])),
            (_, 1) => Test::Is(self.pick(&[Truth::False, Truth::Unset])),
            _ => Test::Is(Truth::True),
        };
        let nearest = self.pick(&[0, 0, 1, 2]);
        let window =
            Window { nearest, farthest: self.pick(&[Some(nearest), Some(nearest + 1), Some(nearest + 3), None]) };
        let countable = matches!(test, Test::Changed(_)) || (kind.sort == Sort::Label && test == Test::Is(Truth::True));
        let times = if alone && countable { self.pick(&[1, 1, 2]) } else { 1 };
        let mut fact = self.fact(&kind, roles);
        if fact.people.len() == 2 && (alone || kind.sort == Sort::Label) && self.below(6) == 0 {
            fact.people[self.below(2)] = Who::Anyone;
        }
        FactTest { window: self.pick(&[None, Some(window)]), times, ..FactTest::new(fact, test) }
    }

    pub fn conditions(&mut self, roles: &[&str], depth: usize) -> Vec<Condition> {
        (0..=self.below(3 - depth.min(1))).map(|_| self.condition(roles, depth)).collect()
    }

    fn condition(&mut self, roles: &[&str], depth: usize) -> Condition {
        let counted = ["m", "n", "o"][depth];
        let inside = [self.pick(roles), self.pick(roles), counted, counted];
        let claim = match self.below(if depth < 2 { 20 } else { 12 }) {
            0 => Claim::Compare(self.score(roles), self.comparison(), self.score(roles), Number::ZERO),
            1 => Claim::Is(Who::Role(name(self.pick(roles))), character(self.below(2))),
            12 | 13 => Claim::Either(self.conditions(roles, depth + 1)),
            14 => Claim::All(self.conditions(roles, depth + 1)),
            15..=17 => {
                let group = Group { role: name(counted), conditions: self.conditions(&inside, depth + 1) };
                Claim::Count(self.comparison(), 1 + self.below(2) as u32, group)
            }
            18 => {
                let group = Group { role: name(counted), conditions: self.conditions(&inside, 2) };
                Claim::Average(self.score(&inside), self.comparison(), Number::whole(2), group)
            }
            19 => {
                let stages = (0..2 + self.below(2))
                    .map(|_| (0..self.pick(&[1, 1, 2])).map(|_| self.test(roles, false)).collect());
                Claim::Sequence { stages: stages.collect(), latest: self.below(3) == 0 }
            }
            _ => Claim::Fact(self.test(roles, true)),
        };
        Condition { negated: self.below(4) == 0, claim, span: Span::NOWHERE }
    }
}
