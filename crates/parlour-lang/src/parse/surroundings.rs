//! Conditions on where people are, what they sense, do and carry, and what time it is.

use parlour_model::{Claim, Fact, Link, Sense};

use super::Grammar;
use crate::syntax::{Cursor, Kind, Parsed, Token};

fn is_name(cursor: &Cursor, ahead: usize) -> bool {
    cursor.peek(ahead).is_some_and(Token::is_name)
}

fn standing_at(cursor: &Cursor, ahead: usize) -> Option<Link> {
    Link::STANDINGS.into_iter().find(|link| cursor.is(ahead, link.name()) && is_name(cursor, ahead + 1))
}

/// The link of `x is at river` or of `x carries pot`, if one comes next.
pub(super) fn link_of_life(cursor: &Cursor) -> Option<Link> {
    if ["has", "a", "habit", "of"].into_iter().zip(1..).all(|(word, at)| cursor.is(at, word)) {
        return Some(Link::Habit);
    }
    let handled = [Link::Carries, Link::Wears].into_iter().find(|link| cursor.is(1, link.name()) && is_name(cursor, 2));
    handled.or_else(|| cursor.is(1, "is").then(|| standing_at(cursor, 2))?)
}

impl Grammar<'_> {
    pub(super) fn fact_of_life(self, cursor: &mut Cursor) -> Parsed<Option<Fact>> {
        let Some(link) = link_of_life(cursor) else { return Ok(None) };
        let who = self.who(cursor)?;
        let _ = cursor.eat("is") || cursor.eat("has a habit");
        cursor.advance();
        self.linked(who, link, cursor).map(Some)
    }

    pub(super) fn claim_of_life(self, cursor: &mut Cursor, negated: &mut bool) -> Parsed<Option<Claim>> {
        if cursor.eat("it is between") {
            let from = cursor.time_of_day()?;
            cursor.expect("and")?;
            return Ok(Some(Claim::Time(from, cursor.time_of_day()?)));
        }
        let mut ahead = *cursor;
        let Ok(who) = self.who(&mut ahead) else { return Ok(None) };
        let denied = ahead.choose(&[("is not", true), ("is", false)]);
        let senses: &[_] = match denied {
            Some(_) => &[("near", Sense::Nearness)],
            None => &[("sees", Sense::Sight), ("hears", Sense::Hearing)],
        };
        let claim = if let Some(link) = standing_at(&ahead, 0).filter(|_| denied.is_some()) {
            ahead.advance();
            let fact = self.linked(who.clone(), link, &mut ahead)?;
            if link == Link::In && ahead.eat("during") {
                Claim::During { who, scene: fact.name, state: ahead.name("a state")? }
            } else {
                Claim::Fact(self.test_of(fact, &mut ahead)?)
            }
        } else if is_name(&ahead, 1)
            && let Some(sense) = ahead.choose(senses)
        {
            let other = self.who(&mut ahead)?;
            let is_distance = ahead.is_kind(1, Kind::Number) && !ahead.is_unit_of_time(2) && ahead.eat("within");
            Claim::Senses(who, sense, other, is_distance.then(|| ahead.count(1)).transpose()?)
        } else if denied.is_none() && ahead.eat("relates to") {
            let other = self.who(&mut ahead)?;
            ahead.expect("by")?;
            Claim::Relates(who, other, ahead.number_from(0, 1, "a strength")?)
        } else {
            return Ok(None);
        };
        (*cursor, *negated) = (ahead, *negated ^ (denied == Some(true)));
        Ok(Some(claim))
    }
}
