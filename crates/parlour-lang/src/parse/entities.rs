//! Things, places, groups and guises: declaring them, linking people to them, and naming them as a deed's particulars.

use parlour_model::{
    AS, AT, Claim, Detail, Effect, Fact, FactKind, Guise, Link, MOST_PARTICULARS, Making, Name, NamedGroup, Nature,
    Operation, Particular, Problem, Scene, Text, Who,
};

use super::declarations::declared_names;
use super::nouns::role_of_particular;
use super::{Grammar, Parser, Took};
use crate::syntax::{Block, Cursor, Kind, Parsed, Token};

/// They have other meanings after a fact.
const RESERVED: [&str; 16] = [
    AS, "and", "or", "when", "because", "within", "between", "just", "last", "ever", "is", "then", "unless", "among",
    "up", "down",
];

/// The words of the links that edition 0.2 adds, as they follow a person.
const LINKS: [(&str, Link); 3] =
    [("owns", Link::Owns), ("belongs to", Link::Belongs), ("is disguised as", Link::Disguised)];

/// The link of `x owns ring`, `x belongs to guards` or `x is disguised as hood`, if one comes next.
pub(super) fn link_to_entity(cursor: &Cursor) -> Option<Link> {
    let mut ahead = *cursor;
    ahead.advance();
    let link = ahead.choose(&LINKS).filter(|_| ahead.peek(0).is_some_and(Token::is_name))?;
    // `x belongs to keen on railway` is of opinions.
    (link != Link::Belongs || !ahead.is(1, "on")).then_some(link)
}

/// Whether `x gives t to y`, or the like, comes next.
pub(super) fn is_transfer(cursor: &Cursor) -> bool {
    ["gives", "takes", "joins", "leaves"].iter().any(|verb| cursor.is(1, verb))
        && cursor.peek(2).is_some_and(Token::is_name)
}

impl Grammar<'_> {
    /// What follows a link: a declared entity, or a role or a made thing as the fact's second.
    pub(super) fn linked(self, holder: Who, link: Link, cursor: &mut Cursor) -> Parsed<Fact> {
        let is_bare = cursor.is_kind(0, Kind::Word);
        let name = cursor.name(&format!("a {}", link.leads_to().map_or("name", Nature::word)))?;
        let entity = match link.leads_to() {
            Some(_) if self.nouns.made.contains(&name.text) => Some(Who::Character(name.clone())),
            Some(_) if is_bare && self.nouns.can_be_role(&name.text) => Some(Who::Role(name.clone())),
            _ => None,
        };
        Ok(Fact::linked(name, link, [holder].into_iter().chain(entity).collect()))
    }

    pub(super) fn fact_of_entity(self, cursor: &mut Cursor) -> Parsed<Option<Fact>> {
        let Some(link) = link_to_entity(cursor) else { return Ok(None) };
        let holder = self.who(cursor)?;
        cursor.choose(&LINKS);
        self.linked(holder, link, cursor).map(Some)
    }

    /// `of watch at mill`, after a label.
    pub(super) fn particulars(self, label: &Name, cursor: &mut Cursor) -> Parsed<Vec<Detail>> {
        let mut details = Vec::new();
        while let Some(word) = cursor.peek(0).filter(|word| word.kind == Kind::Word)
            && let Some(nature) = self.nouns.particular(&label.text, word.text)
            && cursor.peek(1).is_some_and(|next| next.is_name() && !next.is("least"))
        {
            let word = cursor.name("a word")?;
            let who = match self.who(cursor)? {
                Who::Role(name) if nature != Nature::Person && !self.nouns.can_be_role(&name.text) => {
                    Who::Character(name)
                }
                who => who,
            };
            details.push(Detail { word, who, nature });
        }
        Ok(details)
    }

    /// `t is a thing`, `t is something costly` or `the news is stole(z)`, if one comes next.
    pub(super) fn claim_of_entity(self, cursor: &mut Cursor, negated: &mut bool) -> Parsed<Option<Claim>> {
        let mut ahead = *cursor;
        let is_news = ahead.eat("the news");
        let subject = if is_news { None } else { self.who(&mut ahead).ok() };
        let Some(is_denied) = ahead.choose(&[("is not", true), ("is", false)]) else { return Ok(None) };
        let is_named = ahead.peek(1).is_some_and(|next| next.is_name() && !next.is("or") && !next.is("and"));
        let claim = match subject {
            None if is_news => Claim::News(self.fact(&mut ahead)?),
            Some(who) if is_named && (ahead.eat("a") || ahead.eat("an")) => Claim::IsA(who, ahead.name("a nature")?),
            Some(who) if is_named && ahead.eat("something") => Claim::HasQuality(who, ahead.name("a quality")?),
            Some(who) if ahead.eat("disguised as") => {
                let fact = self.linked(who, Link::Disguised, &mut ahead)?;
                Claim::Fact(self.test_of(fact, &mut ahead)?)
            }
            _ => return Ok(None),
        };
        (*cursor, *negated) = (ahead, *negated ^ is_denied);
        Ok(Some(claim))
    }

    /// `x gives t to y`, `x takes t from y`, `x joins guards` or `x leaves guards`, as the changes that it makes.
    pub(super) fn transfer(self, cursor: &mut Cursor) -> Parsed<Vec<Effect>> {
        let (start, who) = (cursor.here(), self.who(cursor)?);
        if let Some(operation) = cursor.choose(&[("joins", Operation::START), ("leaves", Operation::End)]) {
            let fact = self.linked(who, Link::Belongs, cursor)?;
            return Ok(vec![Effect::new(fact, operation, start.to(cursor.previous))]);
        }
        let gives = cursor.expect_choice(&[("gives", true), ("takes", false)])?;
        let had = self.linked(who.clone(), Link::Has, cursor)?;
        cursor.expect(if gives { "to" } else { "from" })?;
        let other = self.who(cursor)?;
        let (from, to) = if gives { (who, other) } else { (other, who) };
        let mut effects = Vec::new();
        for link in [Link::Has, Link::Owns].into_iter().filter(|&link| gives || link == Link::Has) {
            let of = |holder: &Who| {
                let people = [holder].into_iter().chain(had.people.get(1)).cloned().collect();
                Fact::linked(had.name.clone(), link, people)
            };
            for (holder, operation) in [(&from, Operation::End), (&to, Operation::START)] {
                effects.push(Effect {
                    only_if: Some(of(&from)),
                    ..Effect::new(of(holder), operation, start.to(cursor.previous))
                });
            }
        }
        Ok(effects)
    }

    /// `x makes ring as t`. The maker has it and owns it.
    pub(super) fn making(self, cursor: &mut Cursor, scene: &mut Scene) -> Parsed<()> {
        let (start, maker) = (cursor.here(), self.who(cursor)?);
        cursor.expect("makes")?;
        let like = cursor.name("a thing")?;
        let unnamed = Name::new(format!("({} {})", like.text, scene.makings.len() + 1), like.span);
        let role = if cursor.eat(AS) { self.role(cursor)? } else { unnamed };
        for link in [Link::Has, Link::Owns] {
            let fact = Fact::linked(role.clone(), link, vec![maker.clone(), Who::Role(role.clone())]);
            scene.effects.push(Effect::new(fact, Operation::START, start.to(cursor.previous)));
        }
        scene.makings.push(Making { like, role });
        Ok(())
    }
}

impl Parser<'_> {
    /// `of loot at scene`, after the name of a label.
    pub(super) fn declared_particulars(&self, cursor: &mut Cursor, label: &mut FactKind) -> Parsed<()> {
        while cursor.is_kind(0, Kind::Word) && cursor.peek(1).is_some() {
            let word = cursor.name("a word such as `of`")?;
            if !self.grammar.nouns.is_current {
                return Err(crate::check::needs_edition(word.span, "a label with particulars"));
            }
            let mut role = self.grammar.role(cursor)?;
            role.text = role_of_particular(&role.text).to_owned();
            let is_same = |other: &Particular| other.word.text == word.text || other.role.text == role.text;
            let named = label.particulars.iter().filter(|other| other.word.text != AT).count();
            if RESERVED.contains(&&*word.text) {
                let problem = Problem::error(word.span, format!("`{}` has another meaning after a label", word.text));
                return Err(problem.help("use a word such as `of`, `with`, `about` or `at`"));
            } else if label.particulars.iter().any(is_same) || ["x", "y"].contains(&&*role.text) {
                let problem = Problem::error(word.span.to(role.span), "this label already has that word, or that role");
                return Err(problem.help("`x` is who does it, and `y` is to whom"));
            } else if named == MOST_PARTICULARS && word.text != AT {
                let message = format!("a label may have {MOST_PARTICULARS} particulars at most, besides its place");
                return Err(Problem::error(word.span, message));
            }
            let nature = self.grammar.nouns.particular(&label.name.text, &word.text).unwrap_or(Nature::Thing);
            label.particulars.push(Particular { word, role, nature });
        }
        Ok(())
    }

    /// `victim is a person`, under a label. It has been heeded already, and is only checked here.
    pub(super) fn nature_of_particular(cursor: &mut Cursor, label: &FactKind) -> Parsed<()> {
        let role = cursor.name("a role")?;
        cursor.expect("is a")?;
        let nature = cursor.expect_choice(&Nature::ALL.map(|nature| (nature.word(), nature)))?;
        match label.particulars.iter().find(|particular| particular.role.text == role.text) {
            Some(particular) if particular.nature == nature => Ok(()),
            Some(particular) => {
                Err(Problem::error(role.span, format!("`{}` is a {}", role.text, particular.nature.word())))
            }
            None => Err(Problem::error(role.span, format!("this label has no particular `{}`", role.text))
                .help(format!("declare it after the name, as in `label {} with {}`", label.name.text, role.text))),
        }
    }

    /// Reads `called` or `pronouns`, if one comes next.
    fn naming_line(&self, cursor: &mut Cursor, called: &mut Text, pronouns: &mut Option<Name>) -> Parsed<bool> {
        if cursor.eat("called") {
            *called = self.text(cursor)?;
        } else if cursor.eat("pronouns") {
            *pronouns = Some(cursor.name("`he`, `she`, `it`, `they` or pronouns of your own")?);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    pub(super) fn named_groups(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let group = |name| NamedGroup { called: Text::naming(&name), name, pronouns: None, opinion: None };
        let mut groups: Vec<_> = declared_names(cursor, "a name for the group")?.into_iter().map(group).collect();
        if !self.grammar.nouns.is_current {
            let help = "give its size, as in `group choir of 4 to 8`; a group that people can join needs `edition 0.2`";
            return Err(cursor.expected_one_of(&["of"]).help(help));
        }
        self.each_line(block, |parser, cursor| {
            let [group] = &mut groups[..] else {
                return Err(Problem::error(cursor.here(), "this line needs a declaration of one name alone"));
            };
            if parser.naming_line(cursor, &mut group.called, &mut group.pronouns)? {
                return Ok(());
            }
            let help = "to put someone in it, write `belongs to` and its name under their `character` or `template`";
            Err(cursor.expected_one_of(&["called", "pronouns"]).help(help))
        });
        self.draft.world.groups.extend(groups);
        Ok(Took::Block)
    }

    pub(super) fn guise(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let name = cursor.name("a name for the guise")?;
        if !self.grammar.nouns.is_current {
            return Err(crate::check::needs_edition(name.span, "a guise"));
        }
        let mut guise = Guise { called: Text::naming(&name), name, pronouns: None, seen_through_by: Vec::new() };
        self.each_line(block, |parser, cursor| {
            if cursor.eat("seen through by") {
                guise.seen_through_by.push(parser.audience(cursor)?);
            } else if !parser.naming_line(cursor, &mut guise.called, &mut guise.pronouns)? {
                return Err(cursor.expected_one_of(&["called", "pronouns", "seen through by"]));
            }
            Ok(())
        });
        self.draft.world.guises.push(guise);
        Ok(Took::Block)
    }
}
