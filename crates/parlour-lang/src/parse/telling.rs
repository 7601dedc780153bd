//! What a scene has one person tell, ask or find out.

use parlour_model::{Assertion, Disclosure, Fact, Matter, Name, WAS_AT, Who};

use super::Grammar;
use crate::syntax::{Cursor, Kind, Parsed};

/// `2 hours ago`, if that comes next.
fn turns_ago(cursor: &mut Cursor) -> Parsed<Option<u32>> {
    if !cursor.is_kind(0, Kind::Number) {
        return Ok(None);
    }
    let turns = cursor.turns(0)?;
    cursor.expect("ago").map(|()| Some(turns))
}

impl Grammar<'_> {
    /// `x tells y sweet_on(x, z)`, `x confides in y`, `x asks y about z` or `x learns stole(z)`, if one comes next.
    pub(super) fn disclosure(self, cursor: &mut Cursor) -> Parsed<Option<Disclosure>> {
        if !["tells", "confides", "asks", "learns"].iter().any(|verb| cursor.is(1, verb))
            || ["not", "label"].iter().any(|word| cursor.is(0, word))
        {
            return Ok(None);
        }
        let (start, first) = (cursor.here(), self.who(cursor)?);
        let (teller, hearer, matter) = if cursor.eat("learns") {
            (None, first, Matter::Assertion(self.assertion(cursor)?))
        } else if cursor.eat("asks") {
            (Some(self.who(cursor)?), first, self.question(cursor)?)
        } else if cursor.eat("tells") {
            (Some(first), self.who(cursor)?, Matter::Assertion(self.assertion(cursor)?))
        } else {
            cursor.expect("confides in")?;
            (Some(first), self.who(cursor)?, Matter::Confidence)
        };
        let is_quiet = teller.is_some() && matches!(matter, Matter::Assertion(_)) && cursor.eat("quietly");
        Ok(Some(Disclosure { teller, hearer, matter, is_quiet, span: start.to(cursor.previous) }))
    }

    fn question(self, cursor: &mut Cursor) -> Parsed<Matter> {
        if cursor.expect_choice(&[("about", true), ("where", false)])? {
            return self.who(cursor).map(Matter::Subject);
        }
        let who = self.who(cursor)?;
        cursor.expect("was")?;
        Ok(Matter::Whereabouts(who, turns_ago(cursor)?))
    }

    /// `stole(z, w) of ring 2 hours ago`, `not stole(x)` or `x was at inn`.
    pub fn assertion(self, cursor: &mut Cursor) -> Parsed<Assertion> {
        if !cursor.is(1, "(") {
            cursor.eat("that");
        }
        let mut is_denial = !cursor.is(1, "(") && cursor.eat("not");
        let fact = if cursor.is(1, "was") {
            let who = self.who(cursor)?;
            let verb = cursor.name("`was`")?;
            is_denial ^= cursor.eat("not");
            cursor.expect("at")?;
            let place = match self.who(cursor)? {
                Who::Role(name) if !self.nouns.can_be_role(&name.text) => Who::Character(name),
                place => place,
            };
            Fact::new(Name::new(WAS_AT, verb.span), vec![who, place])
        } else {
            self.fact(cursor)?
        };
        Ok(Assertion { fact, is_denial, turns_ago: turns_ago(cursor)? })
    }
}
