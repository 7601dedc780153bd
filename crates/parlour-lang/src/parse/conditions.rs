use parlour_model::{
    Change, Claim, Clock, Comparison, Condition, Fact, FactTest, Group, Intent, Link, Name, Number, Problem, Test,
    ThingQuery, Truth, Upshot, Who, Window, limits, opinion_group_id,
};
use rustc_hash::FxHashSet;

use super::Nouns;
use super::opinions::is_view;
use crate::syntax::{Cursor, Kind, Notes, Parsed};

const AFTER_A_FACT: [&str; 9] =
    ["within", "just now", "last turn", "ever", "between", "started", "ended", "rose", "fell"];

/// The parts of the language that can stand inside a line.
#[derive(Clone, Copy)]
pub(crate) struct Grammar<'a> {
    pub(super) cast: &'a FxHashSet<String>,
    pub(super) nouns: &'a Nouns,
    pub(super) clock: Option<Clock>,
    pub(super) notes: Option<&'a Notes>,
    depth: usize,
}

pub(super) fn link_at(cursor: &Cursor, ahead: usize) -> Option<Link> {
    let heard = (cursor.is(ahead, "heard") && cursor.is(ahead + 2, "(")).then_some(Link::Saw);
    Link::ALL.into_iter().chain([Link::Saw]).find(|link| cursor.is(ahead, link.name())).or(heard)
}

/// A verb of the mind, second on the line. It is no reserved word, so it counts only before a name.
pub(super) fn mental_link(cursor: &Cursor) -> Option<Link> {
    let link = [Link::Feels, Link::Shows, Link::Knows].into_iter().find(|link| cursor.is(1, link.name()));
    link.filter(|_| !cursor.is(2, "(") && !cursor.is(2, ",") && cursor.peek(2).is_some())
}

impl<'a> Grammar<'a> {
    pub fn new(cast: &'a FxHashSet<String>, nouns: &'a Nouns, clock: Option<Clock>) -> Self {
        Self { cast, nouns, clock, notes: None, depth: 0 }
    }

    pub(super) fn noting(self, notes: Option<&'a Notes>) -> Self {
        Self { notes, ..self }
    }

    pub(super) fn deeper(self, at: parlour_model::Span) -> Parsed<Self> {
        if self.depth == limits::NESTING {
            let message = format!("counts, brackets and braces may be nested {} deep at most", limits::NESTING);
            return Err(Problem::error(at, message));
        }
        Ok(Self { depth: self.depth + 1, ..self })
    }

    /// A word that starts with a small letter is a role, unless it is the name of a character or an entity.
    pub fn who(self, cursor: &mut Cursor) -> Parsed<Who> {
        if cursor.eat("anyone") {
            return Ok(Who::Anyone);
        }
        let bare = cursor.is_kind(0, Kind::Word);
        let name = cursor.name("a role or a character")?;
        let is_taken = self.cast.contains(&name.text) || self.nouns.is_entity(&name.text);
        let is_role = bare && name.text.starts_with(char::is_lowercase) && !is_taken;
        Ok(if is_role { Who::Role(name) } else { Who::Character(name) })
    }

    pub fn role(self, cursor: &mut Cursor) -> Parsed<Name> {
        match self.who(cursor)? {
            Who::Role(name) => Ok(name),
            _ => Err(Problem::error(cursor.previous, "expected a role here")
                .help("a role starts with a small letter and is the name of nothing else, such as `x` or `rival`")),
        }
    }

    pub fn people(self, cursor: &mut Cursor) -> Parsed<Vec<Who>> {
        cursor.expect("(")?;
        let people = cursor.list(|cursor| {
            if !cursor.is(1, "on") {
                return self.who(cursor);
            }
            let label = cursor.name("a label of a topic's scale")?;
            cursor.advance();
            let topic = cursor.name("a topic")?;
            Ok(Who::Character(Name::new(opinion_group_id(&label.text, &topic.text), label.span.to(topic.span))))
        })?;
        if cursor.eat(")") { Ok(people) } else { Err(cursor.expected_one_of(&[",", ")"])) }
    }

    /// Whom an emotion is toward, if that comes next.
    pub(super) fn toward(self, cursor: &mut Cursor) -> Parsed<Option<Who>> {
        let named = !cursor.is(1, "least") && ["at", "toward", "for", "because of"].iter().any(|word| cursor.eat(word));
        named.then(|| self.who(cursor)).transpose()
    }

    /// `friends(x, y)`, `x likes cider`, `z saw stole(x)`, or `x feels anger at y`.
    pub fn fact(self, cursor: &mut Cursor) -> Parsed<Fact> {
        if let Some(fact) = self.view(cursor)? {
            return Ok(fact);
        } else if let Some(fact) = self.fact_of_life(cursor)? {
            return Ok(fact);
        } else if let Some(fact) = self.fact_of_entity(cursor)? {
            return Ok(fact);
        } else if let Some(link) = link_at(cursor, 1).or(mental_link(cursor)) {
            let mut people = vec![self.who(cursor)?];
            cursor.advance();
            if link.is_emotional() {
                let name = cursor.name("an emotion")?;
                people.extend(self.toward(cursor)?);
                return Ok(Fact::linked(name, link, people));
            } else if matches!(link, Link::Saw | Link::Knows) {
                let name = cursor.name(if link == Link::Saw { "a label" } else { "a confidential fact" })?;
                people.extend(self.people(cursor)?);
                return Ok(Fact::linked(name, link, people));
            }
            return self.linked(people.remove(0), link, cursor);
        }
        let name = cursor.name("a fact, such as `friends(x, y)`")?;
        if !cursor.is(0, "(") {
            let help = format!("say whom it is about, as in `{0}(x)` or `{0}(x, y)`", crate::print::name(&name.text));
            return Err(cursor.expected("`(`").help(help));
        }
        let people = self.people(cursor)?;
        Ok(Fact { particulars: self.particulars(&name, cursor)?, ..Fact::new(name, people) })
    }

    /// What follows `wants`, or the `to` of an exchange.
    pub fn intent(self, cursor: &mut Cursor) -> Parsed<Intent> {
        if let Some(up) = cursor.choose(&[("to start", true), ("to be", true), ("to end", false)]) {
            return Ok(Intent { fact: self.fact(cursor)?, up });
        }
        if cursor.eat("to") && !cursor.eat("make") {
            return Err(cursor.expected_one_of(&["start", "end", "be", "make"]));
        }
        let fact = self.fact(cursor)?;
        let up = cursor.expect_choice(&[("up", true), ("down", false)]).map_err(|problem| {
            problem
                .help("a score goes `up` or `down`; for anything else, put `to start`, `to end` or `to be` before it")
        })?;
        Ok(Intent { fact, up })
    }

    pub fn conditions(self, cursor: &mut Cursor) -> Parsed<Vec<Condition>> {
        let conditions = cursor.list(|cursor| self.either(cursor))?;
        if cursor.is_kind(0, Kind::Word) && !cursor.is(0, "because") {
            return Err(cursor.suggesting(cursor.expected("a comma or the end of the conditions"), &AFTER_A_FACT));
        }
        Ok(conditions)
    }

    fn either(self, cursor: &mut Cursor) -> Parsed<Condition> {
        let start = cursor.here();
        let mut parts = vec![self.single(cursor)?];
        while cursor.eat("or") {
            parts.push(self.single(cursor)?);
        }
        Ok(if parts.len() == 1 {
            parts.remove(0)
        } else {
            Condition::new(Claim::Either(parts), start.to(cursor.previous))
        })
    }

    fn single(self, cursor: &mut Cursor) -> Parsed<Condition> {
        let (start, mut negated) = (cursor.here(), cursor.eat("not"));
        let claim = if cursor.eat("(") {
            let mut parts = self.deeper(start)?.conditions(cursor)?;
            cursor.expect(")")?;
            if parts.len() == 1 {
                return Ok(parts.remove(0).negated_if(negated));
            }
            Claim::All(parts)
        } else if let Some(claim) = self.claim_of_course(cursor, &mut negated)? {
            claim
        } else if let Some(claim) = self.claim_of_life(cursor, &mut negated)? {
            claim
        } else if let Some(claim) = self.claim_of_entity(cursor, &mut negated)? {
            claim
        } else if cursor.is(1, "is") {
            let left = self.who(cursor)?;
            cursor.advance();
            negated ^= cursor.eat("not");
            Claim::Is(left, self.who(cursor)?)
        } else if cursor.is(1, "can") && !cursor.is(2, "(") {
            let teller = self.who(cursor)?;
            cursor.expect("can confide in")?;
            Claim::CanConfide(teller, self.who(cursor)?)
        } else if super::entities::link_to_entity(cursor).is_some() {
            self.claim_of_fact(cursor)?
        } else if let Some(claim) = self.standing_on(cursor)? {
            claim
        } else if let Some(claim) = self.claim_with_keyword(cursor)? {
            claim
        } else {
            self.claim_of_fact(cursor)?
        };
        Ok(Condition { negated, claim, span: start.to(cursor.previous) })
    }

    fn claim_with_keyword(self, cursor: &mut Cursor) -> Parsed<Option<Claim>> {
        use Comparison::{AtLeast, AtMost, Equal};
        if cursor.is(1, "(") || link_at(cursor, 1).is_some() {
            return Ok(None);
        }
        Ok(Some(if cursor.eat("never") {
            Claim::Never
        } else if let Some(latest) = cursor.choose(&[("first", false), ("latest", true)]) {
            Claim::Sequence { latest, stages: self.stages(cursor)? }
        } else if cursor.eat("something") {
            Claim::Things { at_least: 1, query: self.thing_query(cursor, false)? }
        } else if let Some((comparison, count)) = cursor.choose(&[("some", (AtLeast, 1)), ("no", (Equal, 0))]) {
            Claim::Count(comparison, count, self.group(cursor)?)
        } else if let Some(comparison) =
            cursor.choose(&[("at least", AtLeast), ("at most", AtMost), ("exactly", Equal)])
        {
            let count = cursor.count(u32::from(comparison == AtLeast))?;
            if comparison == AtLeast && (cursor.is(0, "things") || cursor.is(1, "things")) {
                Claim::Things { at_least: count, query: self.thing_query(cursor, true)? }
            } else {
                Claim::Count(comparison, count, self.group(cursor)?)
            }
        } else if cursor.eat("average") {
            let score = self.fact(cursor)?;
            let comparison = cursor.comparison().ok_or_else(|| cursor.expected("a comparison, such as `> 60`"))?;
            let value = cursor.number()?;
            cursor.expect("among")?;
            Claim::Average(score, comparison, value, self.group(cursor)?)
        } else {
            return Ok(None);
        }))
    }

    fn stages(self, cursor: &mut Cursor) -> Parsed<Vec<Vec<FactTest>>> {
        let mut stages = vec![vec![self.fact_test(cursor)?]];
        loop {
            if cursor.eat(", then") || cursor.eat("and then") || cursor.eat("then") {
                stages.push(Vec::new());
            } else if !cursor.eat("and") {
                break;
            }
            let last = stages.len() - 1;
            stages[last].push(self.fact_test(cursor)?);
        }
        if stages.len() < 2 { Err(cursor.expected("`, then`")) } else { Ok(stages) }
    }

    /// `z with friends(x, z) and kind(z)`. With no `with`, it is everyone else.
    pub fn group(self, cursor: &mut Cursor) -> Parsed<Group> {
        let (inside, role, mut conditions) = (self.deeper(cursor.here())?, self.role(cursor)?, Vec::new());
        if cursor.is(0, "(") {
            let help = format!("name a role to count, as in `at least 3 z with {}(x, z)`", role.text);
            return Err(Problem::error(role.span, "expected a role here, but found a fact").help(help));
        }
        while cursor.eat(if conditions.is_empty() { "with" } else { "and" }) {
            conditions.push(inside.either(cursor)?);
        }
        Ok(Group { role, conditions })
    }

    /// What follows `something`, or the number before `things`.
    pub fn thing_query(self, cursor: &mut Cursor, plural: bool) -> Parsed<ThingQuery> {
        let has_quality =
            cursor.peek(0).is_some_and(|t| t.is_name() && !["that", "things", "and", "or"].iter().any(|w| t.is(w)));
        let quality = has_quality.then(|| cursor.name("a quality")).transpose()?;
        if plural {
            cursor.expect("things")?;
        }
        // `and x likes cider` is a condition of its own, where `and x likes` belongs to this one.
        let links_again = |cursor: &Cursor| {
            let names_a_thing =
                cursor.peek(3).is_some_and(|t| t.is_name() && !["and", "or", "because"].iter().any(|w| t.is(w)));
            cursor.is(0, "and") && link_at(cursor, 2).is_some() && !names_a_thing
        };
        let mut links = Vec::new();
        while if links.is_empty() { cursor.eat("that") } else { links_again(cursor) && cursor.eat("and") } {
            links.push((self.who(cursor)?, cursor.expect_choice(&Link::ALL.map(|link| (link.name(), link)))?));
        }
        Ok(ThingQuery { quality, links })
    }

    fn claim_of_fact(self, cursor: &mut Cursor) -> Parsed<Claim> {
        let mut ahead = *cursor;
        let left = self.fact(&mut ahead)?;
        match ahead.comparison().filter(|_| ahead.is(1, "(") || mental_link(&ahead).is_some() || is_view(&ahead)) {
            Some(comparison) => {
                *cursor = ahead;
                let (right, has_margin) = (self.fact(cursor)?, cursor.is(0, "+") || cursor.is(0, "-"));
                Ok(Claim::Compare(left, comparison, right, if has_margin { cursor.number()? } else { Number::ZERO }))
            }
            None => self.fact_test(cursor).map(Claim::Fact),
        }
    }

    pub fn fact_test(self, cursor: &mut Cursor) -> Parsed<FactTest> {
        self.test_of(self.fact(cursor)?, cursor)
    }

    pub(super) fn test_of(self, mut fact: Fact, cursor: &mut Cursor) -> Parsed<FactTest> {
        use Change::{Ended, Fell, Rose, Started};
        cursor.clock = self.clock;
        if let Some(upshot) = cursor.choose(&Upshot::OF_SCHEMES.map(|upshot| (upshot.name(), upshot))) {
            fact.name = upshot.label_of(&fact.name);
        }
        let test = if let Some(comparison) = cursor.comparison() {
            Test::Compare(comparison, cursor.number()?)
        } else if cursor.eat("is") {
            Test::Is(cursor.expect_choice(&TRUTHS)?)
        } else {
            let change = cursor.choose(&[("started", Started), ("ended", Ended), ("rose", Rose), ("fell", Fell)]);
            change.map_or(Test::Is(Truth::True), Test::Changed)
        };
        let mut times = 1;
        if cursor.eat("at least") {
            times = cursor.count(1)?;
            cursor.expect_choice(&[("times", ()), ("time", ())])?;
        }
        let (before, window) = (*cursor, window(cursor)?);
        Ok(FactTest { fact, test, times, window, window_words: cursor.time_as_written(before) })
    }
}

pub(super) const TRUTHS: [(&str, Truth); 3] = [("true", Truth::True), ("false", Truth::False), ("unset", Truth::Unset)];

fn window(cursor: &mut Cursor) -> Parsed<Option<Window>> {
    let (start, between) = (cursor.here(), |nearest, farthest| Window { nearest, farthest: Some(farthest) });
    let named = cursor.choose(&[("just now", Window::NOW), ("last turn", between(1, 1)), ("ever", Window::EVER)]);
    if named.is_some() {
        return Ok(named);
    }
    if cursor.eat("within") {
        return cursor.turns(0).map(|turns| Some(Window::within(turns)));
    }
    let window = if cursor.eat("between") {
        // The one unit is that of both numbers.
        let nearest = cursor.turns_before_unit(3)?;
        cursor.expect("and")?;
        let farthest = cursor.turns(0)?;
        if farthest < nearest {
            let problem = Problem::error(start.to(cursor.previous), "the smaller number comes first");
            return Err(problem.help("write it as in `between 2 and 5 turns ago`"));
        }
        between(nearest, farthest)
    } else if cursor.is_kind(0, Kind::Number) && cursor.is(1, "or") {
        let nearest = cursor.turns_before_unit(3)?;
        cursor.expect("or more")?;
        if cursor.is_unit_of_time(0) {
            cursor.advance();
        } else {
            cursor.expect("turns")?;
        }
        Window { nearest, farthest: None }
    } else if cursor.is_kind(0, Kind::Number) {
        cursor.turns(0).map(|turns| between(turns, turns))?
    } else {
        return Ok(None);
    };
    cursor.expect("ago").map(|()| Some(window))
}
