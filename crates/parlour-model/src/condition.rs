use serde::{Deserialize, Serialize};

use crate::{Accord, Detail, Link, Name, Number, Sense, Span, Truth};

/// A person in a rule, or a thing, a place, a group or a guise.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Who {
    Role(Name),
    Character(Name),
    /// Some person, who need not be the same each time.
    Anyone,
}

impl Who {
    pub fn role(&self) -> Option<&Name> {
        match self {
            Self::Role(name) => Some(name),
            _ => None,
        }
    }

    pub fn same_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Role(a), Self::Role(b)) | (Self::Character(a), Self::Character(b)) => a.text == b.text,
            (Self::Anyone, Self::Anyone) => true,
            _ => false,
        }
    }
}

/// A fact about particular people. With a `link`, `name` is the thing that they are linked to, unless a role or a
/// thing that was made stands for that, as the second of its `people`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fact {
    pub name: Name,
    pub link: Option<Link>,
    pub people: Vec<Who>,
    /// Of a label.
    pub particulars: Vec<Detail>,
}

impl Fact {
    pub fn new(name: Name, people: Vec<Who>) -> Self {
        Self { name, link: None, people, particulars: Vec::new() }
    }

    pub fn linked(name: Name, link: Link, people: Vec<Who>) -> Self {
        Self { link: Some(link), ..Self::new(name, people) }
    }

    pub fn roles(&self) -> impl Iterator<Item = &Name> {
        self.people.iter().chain(self.particulars.iter().map(|detail| &detail.who)).filter_map(Who::role)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Comparison {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

impl Comparison {
    pub fn holds<T: Ord>(self, left: T, right: T) -> bool {
        match self {
            Self::Less => left < right,
            Self::AtMost => left <= right,
            Self::Equal => left == right,
            Self::Unequal => left != right,
            Self::AtLeast => left >= right,
            Self::Greater => left > right,
        }
    }
}

/// A span of the past, in turns ago, with both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Window {
    pub nearest: u32,
    /// `None` reaches back to the beginning.
    pub farthest: Option<u32>,
}

impl Window {
    pub const NOW: Self = Self::within(0);
    pub const EVER: Self = Self { nearest: 0, farthest: None };

    pub const fn within(turns: u32) -> Self {
        Self { nearest: 0, farthest: Some(turns) }
    }

    pub fn contains(self, inner: Self) -> bool {
        self.nearest <= inner.nearest && self.farthest.unwrap_or(u32::MAX) >= inner.farthest.unwrap_or(u32::MAX)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Change {
    Started,
    Ended,
    Rose,
    Fell,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Test {
    Is(Truth),
    Compare(Comparison, Number),
    Changed(Change),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FactTest {
    pub fact: Fact,
    pub test: Test,
    /// Without one, a state is tested now, and a label or a change at any time.
    pub window: Option<Window>,
    /// The window in the author's own words, if those give it in minutes, hours or days.
    pub window_words: Option<String>,
    /// How often a label or a change must have happened, at least.
    pub times: u32,
}

impl FactTest {
    pub fn new(fact: Fact, test: Test) -> Self {
        Self { fact, test, window: None, window_words: None, times: 1 }
    }
}

/// The things with a quality, to which people stand in given ways.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ThingQuery {
    pub quality: Option<Name>,
    pub links: Vec<(Who, Link)>,
}

/// The people who could fill a role.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Group {
    pub role: Name,
    pub conditions: Vec<Condition>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Claim {
    Fact(FactTest),
    /// The number is added to the second.
    Compare(Fact, Comparison, Fact, Number),
    Is(Who, Who),
    Either(Vec<Condition>),
    All(Vec<Condition>),
    Count(Comparison, u32, Group),
    /// The mean of a score over a group. False when the group is empty.
    Average(Fact, Comparison, Number, Group),
    /// Stages that came about in order. With `latest`, it is the last occurrences that must be in order.
    Sequence {
        latest: bool,
        stages: Vec<Vec<FactTest>>,
    },
    Things {
        at_least: u32,
        query: ThingQuery,
    },
    /// The first has a secret that they like the second well enough to tell.
    CanConfide(Who, Who),
    /// How two people stand on a subject.
    Accord(Who, Accord, Who, Name),
    /// Someone is in the opinion group with this label on this topic.
    Belongs {
        who: Who,
        label: Name,
        topic: Name,
    },
    /// The first senses the second, within so many cells if that is less than the sense's own reach.
    Senses(Who, Sense, Who, Option<u32>),
    /// From one minute of the day up to another, which may be in the next.
    Time(u32, u32),
    Juncture(crate::Juncture),
    /// They are a player's character.
    Player(Who),
    /// Someone is in a scene, in one of its states.
    During {
        who: Who,
        scene: Name,
        state: Name,
    },
    /// Their roles are related this strongly, or more.
    Relates(Who, Who, Number),
    /// `t is a thing`, with a nature or with a declared thing that it is one of.
    IsA(Who, Name),
    /// `t is something costly`.
    HasQuality(Who, Name),
    /// It is what the exchange would pass on, or put to the other.
    News(Fact),
    Never,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Condition {
    pub negated: bool,
    pub claim: Claim,
    pub span: Span,
}

impl Condition {
    pub fn new(claim: Claim, span: Span) -> Self {
        Self { negated: false, claim, span }
    }

    pub fn negated_if(self, negate: bool) -> Self {
        Self { negated: self.negated != negate, ..self }
    }

    /// The first part of it that says `just now`.
    pub fn just_now(&self) -> Option<Span> {
        match &self.claim {
            Claim::Fact(test) => (test.window == Some(Window::NOW)).then_some(self.span),
            Claim::Either(parts) | Claim::All(parts) | Claim::Count(_, _, Group { conditions: parts, .. }) => {
                parts.iter().find_map(Self::just_now)
            }
            _ => None,
        }
    }

    /// Whether any part of it asks what the news is.
    pub fn reads_news(&self) -> bool {
        match &self.claim {
            Claim::News(_) => true,
            Claim::Either(parts) | Claim::All(parts) => parts.iter().any(Self::reads_news),
            Claim::Count(_, _, group) | Claim::Average(_, _, _, group) => group.conditions.iter().any(Self::reads_news),
            _ => false,
        }
    }

    /// Adds the facts that it tests by name.
    pub fn collect_facts<'a>(&'a self, facts: &mut Vec<&'a Fact>) {
        match &self.claim {
            Claim::Fact(test) => facts.push(&test.fact),
            Claim::Compare(left, _, right, _) => facts.extend([left, right]),
            Claim::Sequence { stages, .. } => facts.extend(stages.iter().flatten().map(|test| &test.fact)),
            Claim::Either(parts) | Claim::All(parts) | Claim::Count(_, _, Group { conditions: parts, .. }) => {
                parts.iter().for_each(|part| part.collect_facts(facts));
            }
            Claim::Average(fact, ..) | Claim::News(fact) => facts.push(fact),
            _ => {}
        }
    }

    /// Adds the roles that the rule around this condition must fill, in order of first appearance.
    pub fn collect_roles<'a>(&'a self, roles: &mut Vec<&'a Name>) {
        match &self.claim {
            Claim::Fact(test) => add_roles(roles, test.fact.roles()),
            Claim::Compare(left, _, right, _) => add_roles(roles, left.roles().chain(right.roles())),
            Claim::Is(left, right)
            | Claim::CanConfide(left, right)
            | Claim::Senses(left, _, right, _)
            | Claim::Relates(left, right, _)
            | Claim::Accord(left, _, right, _) => add_roles(roles, left.role().into_iter().chain(right.role())),
            Claim::Either(parts) | Claim::All(parts) => parts.iter().for_each(|part| part.collect_roles(roles)),
            Claim::Count(_, _, group) => add_roles(roles, group.outer_roles()),
            Claim::Average(score, _, _, group) => {
                add_roles(roles, score.roles().filter(|role| role.text != group.role.text));
                add_roles(roles, group.outer_roles());
            }
            Claim::Sequence { stages, .. } => add_roles(roles, stages.iter().flatten().flat_map(|t| t.fact.roles())),
            Claim::Things { query, .. } => add_roles(roles, query.links.iter().filter_map(|(who, _)| who.role())),
            Claim::Player(who)
            | Claim::Belongs { who, .. }
            | Claim::During { who, .. }
            | Claim::IsA(who, _)
            | Claim::HasQuality(who, _) => add_roles(roles, who.role()),
            Claim::News(fact) => add_roles(roles, fact.roles()),
            Claim::Time(..) | Claim::Juncture(_) | Claim::Never => {}
        }
    }
}

impl Group {
    pub fn outer_roles(&self) -> Vec<&Name> {
        let mut roles = roles_in(&self.conditions);
        roles.retain(|role| role.text != self.role.text);
        roles
    }
}

/// The roles that some conditions need filled, in order of first appearance.
pub fn roles_in<'a>(conditions: impl IntoIterator<Item = &'a Condition>) -> Vec<&'a Name> {
    let mut roles = Vec::new();
    conditions.into_iter().for_each(|condition| condition.collect_roles(&mut roles));
    roles
}

pub fn add_roles<'a>(roles: &mut Vec<&'a Name>, more: impl IntoIterator<Item = &'a Name>) {
    for role in more {
        // Past the limit the rule is refused anyway, and an unbounded list would make this quadratic.
        if roles.len() <= 4 * crate::limits::ROLES && !roles.iter().any(|known| known.text == role.text) {
            roles.push(role);
        }
    }
}
