use parlour_model::{
    Audience, Category, Character, Domain, FactKind, Impact, Link, Name, Number, Problem, Pronouns, Reach, Rename,
    Renamed, Secret, Sort, Text, Thing,
};

use super::conditions::TRUTHS;
use super::knowledge::{SECRET_LINES, secret_line};
use super::{Parser, Took};
use crate::syntax::{Block, Cursor, Kind, Parsed};

pub(crate) const SORTS: [(&str, Sort); 5] = [
    ("trait", Sort::Trait),
    ("status", Sort::Status),
    ("relationship", Sort::Relationship),
    ("score", Sort::Score),
    ("label", Sort::Label),
];
pub(crate) const REACHES: [(&str, Reach); 3] =
    [("personal", Reach::Personal), ("directed", Reach::Directed), ("mutual", Reach::Mutual)];

/// Names with commas between them, up to a comma that leads to `usually` or `lasts`.
pub(super) fn declared_names(cursor: &mut Cursor, what: &str) -> Parsed<Vec<Name>> {
    let mut names = vec![cursor.name(what)?];
    while !super::AFTER_NAMES.iter().any(|word| cursor.is(1, word)) && cursor.eat(",") {
        names.push(cursor.name(what)?);
    }
    Ok(names)
}

/// The link of a line such as `likes cider` or `belongs to guards`, under a character or a template.
pub(super) fn own_link(cursor: &mut Cursor) -> Option<Link> {
    // A score of a template's may have the name `owns`.
    let is_owning = cursor.peek(1).is_some_and(|next| next.is_name() && !next.is("from")) && cursor.eat("owns");
    let belongs = || cursor.choose(&[("belongs to", Link::Belongs)]);
    is_owning
        .then_some(Link::Owns)
        .or_else(belongs)
        .or_else(|| cursor.choose(&Link::ALL.map(|link| (link.name(), link))))
}

fn domain(cursor: &mut Cursor, sort: Sort, domain: &mut Domain) -> Parsed<()> {
    let (start, mut stated) = (cursor.here(), None);
    while !cursor.is_done() {
        cursor.eat(",");
        match domain {
            Domain::Score { low, high, .. } if cursor.eat("from") => {
                *low = cursor.number()?;
                cursor.expect("to")?;
                *high = cursor.number()?;
            }
            Domain::Score { .. } if cursor.eat("usually") => stated = Some(cursor.number()?),
            Domain::Score { .. } => return Err(cursor.expected_one_of(&[",", "from", "usually"])),
            Domain::Flag { .. } if sort == Sort::Label => return Err(cursor.expected("a comma or the end of the line")),
            Domain::Flag { usually, .. } if cursor.eat("usually") => *usually = cursor.expect_choice(&TRUTHS)?,
            Domain::Flag { lasts, .. } if cursor.eat("lasts") => *lasts = Some(cursor.turns(1)?),
            Domain::Flag { .. } => return Err(cursor.expected_one_of(&[",", "lasts", "usually"])),
        }
    }
    if let Domain::Score { usually, low, high } = domain {
        let span = start.to(cursor.previous);
        if low > high {
            std::mem::swap(low, high);
            return Err(Problem::error(span, "the lower end of a range comes first"));
        }
        *usually = stated.unwrap_or(Number::ZERO).clamp(*low, *high);
        if let Some(stated) = stated.filter(|stated| stated != usually) {
            return Err(Problem::error(
                span,
                format!("the usual value, {stated}, is outside the range from {low} to {high}"),
            ));
        }
    }
    Ok(())
}

impl Parser<'_> {
    pub(super) fn facts(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let reach = cursor.choose(&REACHES);
        let sort = cursor.expect_choice(&SORTS)?;
        if reach.is_some() && matches!(sort, Sort::Relationship | Sort::Label) {
            let help = "a relationship is always mutual, and a label may be used with a target or without";
            self.problems.push(Problem::error(block.tokens[0].span, "this word does not apply here").help(help));
        }
        let reach = reach.filter(|_| !matches!(sort, Sort::Relationship | Sort::Label)).unwrap_or(sort.usual_reach());
        let mut facts: Vec<_> =
            declared_names(cursor, "a name")?.into_iter().map(|name| FactKind::new(name, sort, reach)).collect();
        if let ([label], Sort::Label) = (&mut facts[..], sort) {
            self.rest_of_line(cursor, |parser, cursor| {
                parser.declared_particulars(cursor, label).and_then(|()| domain(cursor, sort, &mut label.domain))
            });
        }
        let mut shared = facts[0].domain;
        self.rest_of_line(cursor, |_, cursor| domain(cursor, sort, &mut shared));
        facts.iter_mut().for_each(|fact| fact.domain = shared);
        match &mut facts[..] {
            [alone] if sort != Sort::Score => self.fact_lines(block, alone),
            _ => self.called(block, facts.iter_mut().map(|fact| &mut fact.called).collect()),
        }
        self.draft.world.facts.extend(facts);
        Ok(Took::Block)
    }

    fn fact_lines(&mut self, block: &Block, fact: &mut FactKind) {
        let (mut impact, mut secret, is_label) = (Impact::default(), None::<Secret>, fact.sort == Sort::Label);
        self.each_line(block, |parser, cursor| {
            if cursor.eat("called") {
                fact.called = parser.text(cursor)?;
            } else if cursor.eat("counts as courting") {
                fact.is_courting = true;
            } else if is_label && let Some(targets) = cursor.choose(&[("summary alone", 0), ("summary", 1)]) {
                fact.summaries[targets] = Some(parser.text(cursor)?);
            } else if is_label && cursor.is(1, "is") && cursor.is(2, "a") {
                Self::nature_of_particular(cursor, fact)?;
            } else if cursor.eat("remembered for life") {
                let by = if cursor.eat("by") { parser.audience(cursor)? } else { Audience::Everyone };
                secret.get_or_insert_default().lifelong.push(by);
            } else if cursor.eat("on hearing it") {
                secret.get_or_insert_default().reactions.push(parser.reaction(cursor)?);
            } else if !is_label && cursor.eat("told") {
                secret.get_or_insert_default().told = Some(parser.text(cursor)?);
            } else if !secret_line(cursor, &mut secret)? && !parser.shared_impact_line(cursor, &mut impact)? {
                let wording = if is_label { "summary" } else { "told" };
                let known = [
                    "called",
                    wording,
                    "good for",
                    "bad for",
                    "praiseworthy",
                    "blameworthy",
                    "remembered for life",
                    "on hearing it",
                    "glimpsed by",
                ];
                return Err(cursor.expected_one_of(&[&known[..], &SECRET_LINES].concat()));
            }
            Ok(())
        });
        if !impact.appraisals.is_empty()
            || !impact.audience.is_empty()
            || !impact.glimpses.is_empty()
            || !impact.stated.is_empty()
        {
            self.draft.world.mind.labels.push((fact.name.clone(), impact));
        }
        self.draft.world.mind.secrets.extend(secret.map(|own| Secret { name: fact.name.clone(), ..own }));
    }

    /// Reads a `called` line under a declaration of one name.
    pub(super) fn called(&mut self, block: &Block, mut texts: Vec<&mut Text>) {
        self.each_line(block, |parser, cursor| {
            cursor.expect("called").map_err(|problem| match problem.help {
                None => {
                    problem.help("other lines go under a trait, status, relationship or label that is declared alone")
                }
                Some(_) => problem,
            })?;
            match texts.as_mut_slice() {
                [only] => parser.text(cursor).map(|text| **only = text),
                _ => Err(Problem::error(cursor.previous, "`called` needs a declaration of one name alone")),
            }
        });
    }

    pub(super) fn rename(&mut self, cursor: &mut Cursor, _: &Block) -> Parsed<Took> {
        let (what, old) =
            (cursor.expect_choice(&Renamed::ALL.map(|what| (what.word(), what)))?, cursor.name("the old name")?);
        cursor.expect("to")?;
        self.draft.world.renames.push(Rename { what, old, new: cursor.name("the new name")? });
        Ok(Took::Line)
    }

    pub(super) fn category(&mut self, cursor: &mut Cursor, _: &Block) -> Parsed<Took> {
        let name = cursor.name("a name for the category")?;
        cursor.expect(":")?;
        let members = cursor.list(|cursor| cursor.name("a member"))?;
        self.draft.world.categories.push(Category { name, members });
        Ok(Took::Line)
    }

    pub(super) fn things(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let (names, mut qualities) = (declared_names(cursor, "a name for the thing")?, Vec::new());
        self.rest_of_line(cursor, |_, cursor| {
            if cursor.eat("is") || cursor.eat("are") {
                qualities = cursor.list(|cursor| cursor.name("a quality"))?;
            }
            Ok(())
        });
        let thing = |name| Thing { called: Text::naming(&name), name, qualities: qualities.clone() };
        let mut things: Vec<_> = names.into_iter().map(thing).collect();
        self.called(block, things.iter_mut().map(|thing| &mut thing.called).collect());
        self.draft.world.things.extend(things);
        Ok(Took::Block)
    }

    pub(super) fn pronouns(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let (name, plural) = (cursor.name("a name for the pronouns")?, cursor.eat("plural"));
        cursor.expect(":")?;
        let words = cursor.list(|cursor| cursor.name("a pronoun").map(|word| Text::plain(word.text, word.span)))?;
        if words.len() != 5 {
            let help = "give them as in `pronouns she: she, her, her, hers, herself`";
            return Err(
                Problem::error(block.span(), format!("expected 5 pronouns, but found {}", words.len())).help(help)
            );
        }
        self.draft.world.pronouns.push(Pronouns { name, words, plural, built_in: false });
        Ok(Took::Line)
    }

    pub(super) fn character(&mut self, cursor: &mut Cursor, block: &Block) -> Parsed<Took> {
        let mut character = Character::new(cursor.name("the character's name")?);
        self.rest_of_line(cursor, |parser, cursor| {
            if cursor.is_kind(0, Kind::Word) && !cursor.is(0, "is") && cursor.peek(1).is_none_or(|next| next.is("is")) {
                return Err(cursor
                    .expected("`is`")
                    .help("a name with spaces goes in quotes, as in `character \"Old Tom\"`"));
            }
            if cursor.is_done() { Ok(()) } else { parser.character_line(cursor, &mut character) }
        });
        self.each_line(block, |parser, cursor| parser.character_line(cursor, &mut character));
        self.draft.world.characters.push(character);
        Ok(Took::Block)
    }

    fn character_line(&self, cursor: &mut Cursor, character: &mut Character) -> Parsed<()> {
        if let Some(link) = own_link(cursor) {
            for name in cursor.list(|cursor| cursor.name("a name"))? {
                // They start with what they own in their own hands.
                character.things.extend((link == Link::Owns).then(|| (Link::Has, name.clone())));
                character.things.push((link, name));
            }
        } else if cursor.eat("is") {
            character.traits.extend(cursor.list(|cursor| cursor.name("a trait"))?);
        } else if cursor.eat("called") {
            character.called = self.text(cursor)?;
        } else if cursor.eat("about") {
            character.about = Some(self.text(cursor)?);
        } else if cursor.eat("pronouns") {
            character.pronouns = Some(cursor.name("`he`, `she`, `they` or pronouns of your own")?);
        } else if cursor.eat("personality") {
            character.personality.extend(super::mind::degrees(cursor, "a dimension")?);
        } else if cursor.eat("looks") {
            character.looks.extend(super::bodies::looks(cursor)?);
        } else if cursor.eat("lives with") {
            character.lives_with = Some(cursor.name("a character")?);
        } else if cursor.eat("says") {
            character.locutions.push(self.phrase(cursor)?);
        } else {
            let known = [
                "is",
                "called",
                "about",
                "pronouns",
                "personality",
                "looks",
                "lives with",
                "says",
                "likes",
                "dislikes",
                "wants",
                "has",
                "owns",
                "belongs to",
            ];
            return Err(cursor.expected_one_of(&known));
        }
        Ok(())
    }
}
