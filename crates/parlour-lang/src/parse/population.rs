use parlour_model::{Archetype, Circle, Draw, Fact, Link, Name, NameList, Number, Problem, Quota, Who, limits};

use super::{Parser, Took};
use crate::syntax::{Block, Cursor, Kind, Parsed};

const CERTAIN: Number = Number::whole(100);

/// `30%`, or certainty if no chance is given.
fn chance(cursor: &mut Cursor) -> Parsed<Number> {
    if !cursor.is_kind(0, Kind::Number) {
        return Ok(CERTAIN);
    }
    let (start, chance) = (cursor.here(), cursor.number()?);
    cursor.expect("%")?;
    if chance > CERTAIN { Err(Problem::error(start, "a chance goes from 0% to 100%")) } else { Ok(chance) }
}

/// `2`, or `0 to 3`.
fn count_range(cursor: &mut Cursor, least: u32) -> Parsed<(u32, u32)> {
    let low = cursor.count(least)?;
    let high = if cursor.eat("to") { cursor.count(low)? } else { low };
    if high > limits::CIRCLE {
        return Err(Problem::error(cursor.previous, format!("this may be {} at most", limits::CIRCLE)));
    }
    Ok((low, high))
}

/// What follows a fact's name: a range if it is a score, and a chance.
fn draw(cursor: &mut Cursor, fact: Fact) -> Parsed<Draw> {
    let mut range = None;
    if cursor.eat("from") {
        let low = cursor.number()?;
        cursor.expect("to")?;
        range = Some((low, cursor.number()?));
    } else if cursor.eat("=") {
        range = cursor.number().map(|value| Some((value, value)))?;
    }
    Ok(Draw { chance: chance(cursor)?, span: fact.name.span.to(cursor.previous), fact, range, fine: false })
}

/// A line about each person alone: `is kind 30%`, `likes cider`, or `wealth from 10 to 40`.
fn personal_draws(cursor: &mut Cursor, keywords: &[&str]) -> Parsed<Vec<Draw>> {
    let on_topic = Link::VIEWS.into_iter().find(|link| cursor.eat(&format!("{} on", link.name())));
    let link = on_topic.or_else(|| super::declarations::own_link(cursor));
    if link.is_none() && !cursor.eat("is") && !cursor.is(1, "from") && !cursor.is(1, "=") {
        return Err(cursor.expected_one_of(&[keywords, &["is", "likes", "has", "SCORE from 1 to 9"]].concat()));
    }
    cursor.list(|cursor| {
        let fact = Fact { link, ..Fact::new(cursor.name("a name")?, Vec::new()) };
        draw(cursor, fact)
    })
}

fn tie(cursor: &mut Cursor) -> Parsed<Draw> {
    let name = cursor.name("a fact")?;
    cursor.expect("(")?;
    let people = cursor.list(|cursor| cursor.name("a template, or `member`").map(Who::Role))?;
    cursor.expect(")")?;
    draw(cursor, Fact::new(name, people))
}

impl Parser<'_> {
    pub(super) fn name_list(&mut self, cursor: &mut Cursor, _: &Block) -> Parsed<Took> {
        let name = cursor.name("a name for the list")?;
        cursor.expect(":")?;
        let names = cursor.list(|cursor| cursor.name("a name"))?;
        self.draft.world.population.name_lists.push(NameList { name, names });
        Ok(Took::Line)
    }

    pub(super) fn archetype(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let mut archetype = Archetype { name: cursor.name("a name for the template")?, ..Archetype::default() };
        self.each_line(block, |parser, cursor| {
            if cursor.eat("named from") {
                let list = cursor.name("a list of names")?;
                archetype
                    .naming
                    .push((list, cursor.eat("as").then(|| cursor.name("pronouns, such as `she`")).transpose()?));
            } else if cursor.eat("surnamed from") {
                archetype.surnames = Some(cursor.name("a list of surnames")?);
            } else if cursor.eat("about") {
                archetype.about = Some(parser.text(cursor)?);
            } else if cursor.eat("bred from") {
                archetype.ancestors.extend(cursor.list(|cursor| cursor.name("an ancestor"))?);
            } else if cursor.eat("says") {
                archetype.locutions.push(parser.phrase(cursor)?);
            } else {
                archetype
                    .draws
                    .extend(personal_draws(cursor, &["named from", "surnamed from", "about", "says", "bred from"])?);
            }
            Ok(())
        });
        self.draft.world.population.archetypes.push(archetype);
        Ok(Took::Block)
    }

    pub(super) fn household(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let name = cursor.name("a name for the household")?;
        self.circle(name, None, block)
    }

    pub(super) fn group(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let name = cursor.name("a name for the group")?;
        cursor.expect("of")?;
        let size = count_range(cursor, 2)?;
        self.circle(name, Some(size), block)
    }

    fn circle(&mut self, name: Name, group_size: Option<(u32, u32)>, block: &Block) -> Parsed<Took> {
        let (mut circle, is_group) = (Circle { name, group_size, ..Circle::default() }, group_size.is_some());
        self.each_line(block, |_, cursor| {
            if cursor.eat("ties") {
                circle.ties.extend(cursor.list(tie)?);
            } else if is_group && cursor.eat("takes") {
                let taken = |cursor: &mut Cursor| {
                    Ok(Quota { archetype: cursor.name("a template")?, count: (0, 0), chance: chance(cursor)? })
                };
                circle.quotas.extend(cursor.list(taken)?);
            } else if !is_group && cursor.is_kind(0, Kind::Number) {
                let made = |cursor: &mut Cursor| {
                    Ok(Quota { count: count_range(cursor, 0)?, archetype: cursor.name("a template")?, chance: CERTAIN })
                };
                circle.quotas.extend(cursor.list(made)?);
            } else if !is_group && cursor.eat("named from") {
                circle.surnames = Some(cursor.name("a list of surnames")?);
            } else {
                circle.draws.extend(personal_draws(
                    cursor,
                    if is_group { &["takes", "ties"] } else { &["2 TEMPLATE", "named from", "ties"] },
                )?);
            }
            Ok(())
        });
        self.draft.world.population.circles.push(circle);
        Ok(Took::Block)
    }

    pub(super) fn generate(&mut self, cursor: &mut Cursor, _: &Block) -> Parsed<Took> {
        let orders = cursor.list(|cursor| Ok((cursor.count(1)?, cursor.name("a template or a household")?)))?;
        self.draft.world.population.orders.extend(orders);
        Ok(Took::Line)
    }
}
