//! Turns the model's conditions into ones that can be evaluated.

mod entities;

use parlour_core::{CharacterId, KindId, Roster, Value};
use parlour_model::{
    Accord, Claim, Comparison, Condition, Emotion, Fact, FactTest, Group, LEAST_MOOD, Link, MOOD_AXES, Name, Nature,
    Number, Problem, Reach, Span, Test, ThingQuery, Truth, Who, Window, limits, mood_octant, nature_among, natures_in,
    roles_in,
};

use crate::condition::{Atom, Check, Cond, Natures, Pattern, Query, Slot, Subquery, When};
use crate::roles::{ROLE_SLOTS, Role, Roles, Term};
use crate::vocabulary::{Vocabulary, unknown};

/// Voiced opinions agree within this, and disagree from that.
const AGREEMENT: Number = Number::from_thousandths(300);
const DISAGREEMENT: Number = Number::from_thousandths(700);

/// The roles in reach at some place in a rule.
#[derive(Clone, Debug)]
pub struct Scope<'a> {
    pub(crate) vocabulary: &'a Vocabulary,
    /// Without one, only the source's own characters can be named.
    roster: Option<&'a Roster>,
    roles: Vec<&'a str>,
    /// The roles of the counts around this place, outermost first.
    counted: Vec<&'a str>,
    natures: Natures,
}

impl<'a> Scope<'a> {
    pub fn new(vocabulary: &'a Vocabulary) -> Self {
        Self { vocabulary, roster: None, roles: Vec::new(), counted: Vec::new(), natures: Natures::default() }
    }

    /// This scope in a running game, where anyone who is or was in the cast can be named.
    pub fn among(self, roster: &'a Roster) -> Self {
        Self { roster: Some(roster), ..self }
    }

    /// This scope with more roles.
    pub fn with(&self, names: impl IntoIterator<Item = &'a Name>) -> Result<Self, Problem> {
        self.with_natures(names.into_iter().map(|name| (name, Nature::Person)))
    }

    /// The same, for roles of any nature.
    pub fn with_natures(&self, roles: impl IntoIterator<Item = (&'a Name, Nature)>) -> Result<Self, Problem> {
        let mut wider = self.clone();
        for (name, nature) in roles {
            if wider.find(&name.text).is_none() {
                if wider.roles.len() == limits::ROLES {
                    return Err(Problem::fatal(name.span, format!("a rule may have {} roles at most", limits::ROLES)));
                }
                wider.natures[wider.roles.len()] = nature;
                wider.roles.push(&name.text);
            }
        }
        Ok(wider)
    }

    pub fn of_roles(vocabulary: &'a Vocabulary, roles: &[&'a str]) -> Self {
        Self { roles: roles.to_vec(), ..Self::new(vocabulary) }
    }

    pub fn role_names(&self) -> Vec<String> {
        self.roles.iter().map(|&role| role.to_owned()).collect()
    }

    pub(crate) fn find(&self, name: &str) -> Option<Role> {
        let counted = self.counted.iter().rposition(|role| *role == name).map(|depth| limits::ROLES + depth);
        counted.or_else(|| self.roles.iter().position(|role| *role == name)).map(|role| role as Role)
    }

    pub fn term(&self, who: &Who) -> Result<Term, Problem> {
        match who {
            Who::Role(name) => self.find(&name.text).map(Term::Role).ok_or_else(|| unknown(name)),
            Who::Character(name) => match self.roster {
                Some(roster) => roster.find_named(&name.text).map(Term::Fixed).ok_or_else(|| unknown(name)),
                None => self.vocabulary.named(name).map(Term::Fixed),
            },
            Who::Anyone => Err(Problem::fatal(Span::NOWHERE, "`anyone` stands where one person is needed")),
        }
    }

    /// The conditions as a pattern over this scope's roles and their own, and the scope that they leave.
    pub fn pattern(
        &self,
        conditions: impl IntoIterator<Item = &'a Condition> + Clone,
        span: Span,
    ) -> Result<(Pattern, Self), Problem> {
        let natures = natures_in(conditions.clone());
        let mut roles: Vec<_> =
            roles_in(conditions.clone()).into_iter().map(|role| (role, nature_among(&natures, &role.text))).collect();
        // A trigger's first roles are its actor and its target, so people come first.
        roles.sort_by_key(|&(_, nature)| nature != Nature::Person);
        let scope = self.with_natures(roles)?;
        let query = Query::new(scope.each(conditions)?, Roles::first(scope.roles.len())).of_natures(scope.natures);
        Ok((Pattern { query, span }, scope))
    }

    pub fn kind(&self, fact: &Fact) -> Result<KindId, Problem> {
        match fact.link {
            Some(link) if fact.linked_entity().is_some() => {
                // Any of the link's kinds will do, since `Vocabulary::plain` finds the right one.
                let first = self.vocabulary.links(link).find_map(|(_, kind)| kind);
                self.vocabulary.link_to_made(link).or(first).ok_or_else(|| unknown(&fact.name))
            }
            Some(link) => self.vocabulary.link(link, &fact.name),
            None => self.vocabulary.fact(&fact.name),
        }
    }

    pub fn slot(&self, fact: &Fact) -> Result<Slot, Problem> {
        let slot = self.slot_of(self.kind(fact)?, &fact.people)?;
        match fact.linked_entity() {
            Some((entity, nature)) => Ok(Slot { second: self.term_as(entity, nature)?, ..slot }),
            None => Ok(slot),
        }
    }

    fn slot_of(&self, kind: KindId, people: &[Who]) -> Result<Slot, Problem> {
        let info = self.vocabulary.kind(kind);
        let (first, second) = match people {
            [Who::Anyone, target] if info.is_label() => (self.term(target)?, Term::Fixed(CharacterId::FROM_ANYONE)),
            [actor, Who::Anyone] if info.is_label() => (self.term(actor)?, Term::Fixed(CharacterId::NOBODY)),
            [first, second] if info.declared.reach != Reach::Personal => (self.term(first)?, self.term(second)?),
            [first, ..] => (self.term(first)?, Term::Fixed(CharacterId::NOBODY)),
            [] => return Err(unknown(&info.declared.name)),
        };
        Ok(Slot { kind, first, second })
    }

    fn each(&self, conditions: impl IntoIterator<Item = &'a Condition>) -> Result<Vec<Cond>, Problem> {
        conditions.into_iter().map(|condition| self.condition(condition)).collect()
    }

    fn condition(&self, condition: &'a Condition) -> Result<Cond, Problem> {
        let lowered = match &condition.claim {
            Claim::Fact(test) => self.fact_test(test)?,
            Claim::Compare(left, comparison, right, margin) => self
                .over_time(Cond::Compare(self.slot(left)?, *comparison, self.slot(right)?, *margin), &[left, right])?,
            Claim::Is(who, Who::Anyone) => Cond::Is(self.term(who)?, self.term(who)?),
            Claim::Is(left, right) => Cond::Is(self.term(left)?, self.term(right)?),
            Claim::Either(parts) => Cond::any(self.each(parts)?),
            Claim::All(parts) => Cond::all(self.each(parts)?),
            Claim::Count(comparison, count, group) => Cond::Count(*comparison, *count, self.group(group, None)?.0),
            Claim::Average(score, comparison, value, group) => {
                let (subquery, inside) = self.group(group, Some(score))?;
                self.over_time(Cond::Average(inside.slot(score)?, *comparison, *value, subquery), &[score])?
            }
            Claim::Sequence { latest, stages } => {
                let stage = |tests: &Vec<FactTest>| tests.iter().map(|test| self.past_atom(test)).collect();
                Cond::Sequence { latest: *latest, stages: stages.iter().map(stage).collect::<Result<_, _>>()? }
            }
            Claim::Things { at_least, query } => {
                Cond::AtLeast(*at_least, self.things(query)?.into_iter().map(|(_, fits)| fits).collect())
            }
            Claim::CanConfide(teller, hearer) => self.can_confide(teller, hearer)?,
            Claim::Accord(left, accord, right, subject) => self.accord([left, right], *accord, subject)?,
            Claim::Belongs { who, label, topic } => {
                let group = Test::Compare(Comparison::Equal, self.vocabulary.group_number(topic, label)?);
                self.kind_test(self.vocabulary.link(Link::Group, topic)?, std::slice::from_ref(who), group, None, 1)?
            }
            Claim::Senses(who, sense, other, within) => {
                Cond::Senses(self.term(who)?, *sense, self.term(other)?, *within)
            }
            Claim::Time(from, to) => {
                Cond::Time(self.vocabulary.clock.map_or(When::Ever, |clock| When::Between(clock, *from, *to)))
            }
            Claim::Juncture(juncture) => Cond::Time(self.vocabulary.when(juncture)?),
            Claim::Player(who) => Cond::Plays(self.term(who)?),
            Claim::During { who, scene, state } => {
                let state = Test::Compare(Comparison::Equal, self.vocabulary.state_number(scene, state)?);
                self.kind_test(self.vocabulary.link(Link::In, scene)?, std::slice::from_ref(who), state, None, 1)?
            }
            Claim::Relates(left, right, least) => self.relates([left, right], *least)?,
            Claim::IsA(who, sort) => self.is_a(who, sort)?,
            Claim::HasQuality(who, quality) => self.has_quality(who, quality)?,
            Claim::News(fact) => self.news(fact)?,
            Claim::Never => Cond::any(Vec::new()),
        };
        Ok(if condition.negated { Cond::Not(Box::new(lowered)) } else { lowered })
    }

    fn counting(&self, name: &'a str, span: Span) -> Result<(Self, Role), Problem> {
        let role = limits::ROLES + self.counted.len();
        if role == ROLE_SLOTS {
            return Err(Problem::fatal(span, "counts are nested too deeply"));
        }
        let mut inside = self.clone();
        inside.counted.push(name);
        inside.natures[role] = Nature::Person;
        Ok((inside, role as Role))
    }

    pub(crate) fn group(&self, group: &'a Group, score: Option<&Fact>) -> Result<(Subquery, Self), Problem> {
        let (mut inside, role) = self.counting(&group.role.text, group.role.span)?;
        inside.natures[usize::from(role)] = nature_among(&natures_in(&group.conditions), &group.role.text);
        let inner = Roles::default().with(role);
        let scored = score.into_iter().flat_map(Fact::roles).filter_map(|name| inside.find(&name.text));
        let query =
            Query::new(inside.each(&group.conditions)?, inner.union(scored.collect())).of_natures(inside.natures);
        Ok((Subquery { query, inner }, inside))
    }

    /// Each thing with the quality asked for, and the condition that people stand to it as asked.
    pub(crate) fn things(&self, query: &ThingQuery) -> Result<Vec<(usize, Cond)>, Problem> {
        let mut fitting = Vec::new();
        for (index, (qualities, first_link)) in self.vocabulary.things.iter().enumerate() {
            if query.quality.as_ref().is_none_or(|quality| qualities.contains(&quality.text)) {
                let linked = |(who, link): &(Who, _)| {
                    let kind = KindId(first_link.0 + *link as u32);
                    self.kind_test(kind, std::slice::from_ref(who), Test::Is(Truth::True), None, 1)
                };
                fitting.push((index, Cond::all(query.links.iter().map(linked).collect::<Result<_, _>>()?)));
            }
        }
        Ok(fitting)
    }

    fn fact_test(&self, whole @ FactTest { fact, test, window, times, .. }: &FactTest) -> Result<Cond, Problem> {
        if let Some(lowered) = self.test_with_entities(whole)? {
            return Ok(lowered);
        }
        if let Some(octant) = mood_octant(&fact.name.text).filter(|_| fact.link == Some(Link::Feels)) {
            return self.mood(octant, &fact.people);
        }
        let members = self.vocabulary.members(&fact.name.text).unwrap_or_default();
        let kinds = self.kind(fact).map(|kind| vec![kind]).or_else(|unknown| match members {
            [] => Err(unknown),
            members => Ok(members.to_vec()),
        })?;
        let tests = kinds.into_iter().map(|kind| self.kind_test(kind, &fact.people, *test, *window, *times));
        Ok(Cond::any(tests.collect::<Result<_, _>>()?))
    }

    /// A condition that sets scores against each other must be tested at every step if one of them fades.
    fn over_time(&self, condition: Cond, scores: &[&Fact]) -> Result<Cond, Problem> {
        let kinds = scores.iter().map(|score| self.kind(score)).collect::<Result<Vec<_>, _>>()?;
        Ok(if kinds.iter().any(|&kind| self.vocabulary.kind(kind).fades()) { condition.restless() } else { condition })
    }

    fn relates(&self, people: [&Who; 2], least: Number) -> Result<Cond, Problem> {
        let plays = |kind, who| self.kind_test(kind, std::slice::from_ref(who), Test::Is(Truth::True), None, 1);
        let related = self.vocabulary.role_pairs.iter().filter(|pair| pair.2 >= least);
        related
            .map(|pair| Ok(Cond::all(vec![plays(pair.0, people[0])?, plays(pair.1, people[1])?])))
            .collect::<Result<_, _>>()
            .map(Cond::any)
    }

    fn mood(&self, octant: [bool; 3], people: &[Who]) -> Result<Cond, Problem> {
        let axis = |at: usize| {
            let test = match (at, octant[at]) {
                (0, true) => Test::Compare(Comparison::AtLeast, LEAST_MOOD),
                (0, false) => Test::Compare(Comparison::AtMost, -LEAST_MOOD),
                (_, true) => Test::Compare(Comparison::AtLeast, Number::ZERO),
                (_, false) => Test::Compare(Comparison::Less, Number::ZERO),
            };
            let kind = self.vocabulary.link(Link::Feels, &Name::new(MOOD_AXES[at], Span::NOWHERE))?;
            self.kind_test(kind, people, test, None, 1)
        };
        (0..3).map(axis).collect::<Result<_, _>>().map(Cond::all)
    }

    fn accord(&self, people: [&Who; 2], accord: Accord, subject: &Name) -> Result<Cond, Problem> {
        let kind = self.vocabulary.link(if accord == Accord::Sides { Link::Group } else { Link::Opinion }, subject)?;
        let people = people.map(std::slice::from_ref);
        let (left, right) = (self.slot_of(kind, people[0])?, self.slot_of(kind, people[1])?);
        let both_ways = |comparison, margin| {
            vec![Cond::Compare(left, comparison, right, margin), Cond::Compare(right, comparison, left, margin)]
        };
        let mut parts = vec![match accord {
            Accord::Agrees => Cond::all(both_ways(Comparison::AtMost, AGREEMENT)).restless(),
            Accord::Disagrees => Cond::any(both_ways(Comparison::AtLeast, DISAGREEMENT)).restless(),
            Accord::Sides => Cond::Compare(left, Comparison::Equal, right, Number::ZERO),
        }];
        // Nobody has an opinion of an item that they have not heard of.
        if let Ok(heard) = self.vocabulary.link(Link::Heard, subject) {
            for who in people {
                parts.push(self.kind_test(heard, who, Test::Is(Truth::True), None, 1)?);
            }
        }
        Ok(Cond::all(parts))
    }

    fn can_confide(&self, teller: &Who, hearer: &Who) -> Result<Cond, Problem> {
        let [liking, ..] = self.vocabulary.relations.ok_or_else(|| unknown(&Name::new("liking", Span::NOWHERE)))?;
        let (pair, is_true) = ([teller.clone(), hearer.clone()], Test::Is(Truth::True));
        let tellable = |secret: &crate::Confidence| {
            Ok(Cond::all(vec![
                self.kind_test(secret.kind, &pair[..1], is_true, None, 1)?,
                self.kind_test(liking, &pair, Test::Compare(Comparison::AtLeast, secret.confidentiality), None, 1)?,
                self.kind_test(secret.known, &[hearer.clone(), teller.clone()], Test::Is(Truth::False), None, 1)?,
            ]))
        };
        self.vocabulary.confidences().map(tellable).collect::<Result<_, _>>().map(Cond::any)
    }

    /// Tests one kind of fact. `anyone`, or a second person left out, becomes a search for someone who fits.
    pub(crate) fn kind_test(
        &self,
        kind: KindId,
        people: &[Who],
        test: Test,
        window: Option<Window>,
        times: u32,
    ) -> Result<Cond, Problem> {
        const STAND_INS: [&str; 2] = ["(first)", "(second)"];
        let info = self.vocabulary.kind(kind);
        let mut people = people.to_vec();
        // An emotion is filed under the one who feels it, as well as under whoever caused it.
        if !info.is_emotional() {
            people.resize(if info.declared.reach == Reach::Personal { 1 } else { 2 }, Who::Anyone);
        }
        let (mut inside, mut inner) = (self.clone(), Roles::default());
        for (at, stand_in) in STAND_INS.into_iter().enumerate().take(people.len()) {
            // The store files a label under each of its people alone, so one `anyone` needs no search.
            let filed = info.is_label() && people.iter().any(|who| !matches!(who, Who::Anyone));
            if matches!(people[at], Who::Anyone) && !filed {
                let role;
                (inside, role) = inside.counting(stand_in, info.declared.name.span)?;
                inner = inner.with(role);
                people[at] = Who::Role(Name::new(stand_in, Span::NOWHERE));
            }
        }
        let past = info.is_label() || matches!(test, Test::Changed(_));
        let window = window.unwrap_or(if past { Window::EVER } else { Window::NOW });
        let slot = inside.slot_of(kind, &people)?;
        let atom = |test| Cond::Atom(self.atom(slot, test, window, times));
        let tested = match test {
            Test::Is(_) if matches!(info.link, Some(Link::Carries | Link::In)) => {
                atom(Test::Compare(Comparison::AtLeast, Number::ONE))
            }
            Test::Is(_) if info.is_emotional() => atom(Test::Compare(Comparison::AtLeast, Emotion::NOTICEABLE)),
            Test::Compare(Comparison::Unequal, value) => {
                Cond::any([Comparison::Less, Comparison::Greater].map(|side| atom(Test::Compare(side, value))).into())
            }
            _ => atom(test),
        };
        Ok(if inner.is_empty() { tested } else { Cond::exists(inner, Roles::default(), vec![tested]) })
    }

    /// A test in a sequence or a retelling, which looks at all of the past unless it says otherwise.
    pub(crate) fn past_atom(&self, test: &FactTest) -> Result<Atom, Problem> {
        Ok(self.atom(self.slot(&test.fact)?, test.test, test.window.unwrap_or(Window::EVER), test.times))
    }

    fn atom(&self, slot: Slot, test: Test, window: Window, times: u32) -> Atom {
        let tick = Number::from_thousandths(1);
        let (least, most) = (Value::UNSET.0 + tick, Number::from_thousandths(i64::MAX));
        let between = |low, high| Check::Between(Value(low), Value(high));
        let check = match test {
            Test::Changed(change) => Check::Changed(change),
            Test::Is(truth) => Check::Between(truth.into(), truth.into()),
            Test::Compare(Comparison::Less, value) => between(least, value - tick),
            Test::Compare(Comparison::AtMost, value) => between(least, value),
            Test::Compare(Comparison::Equal | Comparison::Unequal, value) => between(value, value),
            Test::Compare(Comparison::AtLeast, value) => between(value, most),
            Test::Compare(Comparison::Greater, value) => between(value + tick, most),
        };
        let usually = self.vocabulary.kind(slot.kind).usually();
        let sparse = !matches!(check, Check::Between(low, high) if (low..=high).contains(&usually));
        Atom { slot, check, window, times, sparse }
    }
}
